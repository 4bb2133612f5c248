// A real llama-server with a small instruct model, on a free loopback port.
//
//   await using llama = await startLlamaServer();   … baseUrl: llama.url, model: llama.model …
//
// The first run installs llama.cpp with micromamba and converts the model with uv, into ~/.cache/mm-live (about 6 GB
// with the download). MM_LIVE_SERVER names a llama-server to use instead, MM_LIVE_GGUF a model file with its own chat
// template, MM_LIVE_MODEL another size of SmolLM2, and MM_LIVE_THREADS the threads.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { homeDir } from "../../lib/os/paths.ts";

const CACHE = join(Deno.env.get("XDG_CACHE_HOME") ?? join(homeDir(), ".cache"), "mm-live");
const REPOSITORY = Deno.env.get("MM_LIVE_MODEL") ?? "HuggingFaceTB/SmolLM2-1.7B-Instruct";
const START_MS = 180_000;

export interface LlamaServer extends AsyncDisposable {
  /** Ends in /v1. */
  url: string;
  model: string;
}

export async function startLlamaServer({ contextTokens = 2048 } = {}): Promise<LlamaServer> {
  Deno.mkdirSync(CACHE, { recursive: true });
  const ownFile = Deno.env.get("MM_LIVE_GGUF");
  const file = ownFile ?? await convertedModel();
  const port = freePort();
  const args = [
    ["--model", file, "--host", "127.0.0.1", "--port", port, "--ctx-size", contextTokens, "--parallel", 1],
    ["--threads", Deno.env.get("MM_LIVE_THREADS") ?? 1, "--no-warmup", "--log-file", join(CACHE, "server.log")],
    ownFile ? [] : ["--chat-template-file", join(import.meta.dirname!, "smollm2_tools.jinja")],
  ].flat().map(String);
  const program = Deno.env.get("MM_LIVE_SERVER") ?? await installedServer();
  const child = new Deno.Command(program, { args, stdin: "null", stdout: "null", stderr: "null" }).spawn();
  let exited = false;
  const status = child.status.then(() => exited = true);
  const stop = async () => {
    if (!exited) child.kill("SIGKILL");
    await status;
  };

  const deadline = Date.now() + START_MS;
  while (!await isHealthy(port)) {
    if (exited || Date.now() > deadline) {
      await stop();
      throw new Error(`llama-server did not start; see ${join(CACHE, "server.log")}`);
    }
    await sleep(300);
  }
  return { url: `http://127.0.0.1:${port}/v1`, model: basename(file, ".gguf"), [Symbol.asyncDispose]: stop };
}

async function installedServer() {
  const prefix = join(CACHE, "llama.cpp");
  const program = join(prefix, "bin", "llama-server");
  if (!existsSync(program)) {
    await run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "llama.cpp=*=cpu*");
  }
  return program;
}

async function convertedModel() {
  const file = join(CACHE, `${basename(REPOSITORY)}.gguf`);
  if (!existsSync(file)) await run("uv", "run", join(import.meta.dirname!, "convert_model.py"), REPOSITORY, file);
  return file;
}

async function run(program: string, ...args: string[]) {
  const { success } = await new Deno.Command(program, { args, stdin: "null" }).spawn().status;
  if (!success) throw new Error(`${program} ${args.join(" ")} failed`);
}

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

async function isHealthy(port: number) {
  const response = await fetch(`http://127.0.0.1:${port}/health`).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok;
}
