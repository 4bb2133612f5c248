// `mm mcp`: reads which server is meant, and hands over to the scan or the proxy.
import { didYouMean } from "../../base/suggest.ts";
import { type OpenCheck, openChecks, type OpenOptions, readDecider, refuseFaults } from "../../checks/open.ts";
import type { McpServerConfig } from "../../config/mcp_config.ts";
import { type Args, usageError } from "../args.ts";

export interface McpJob {
  args: Args;
  server: McpServerConfig;
  injection: OpenCheck;
  /** With these, a worker opens the same check. */
  options: OpenOptions;
}

const SCAN_FLAGS = ["json", "format", "baseline", "quiet", "timeout"];

export async function run(args: Args): Promise<number> {
  const [action = "", ...extra] = args.operands;
  if (action !== "scan" && action !== "proxy") refuse(`say scan or proxy.${didYouMean(action, ["scan", "proxy"])}`);
  if (extra.length > 0) refuse(`put -- before the server's command: mm mcp ${action} -- CMD ARG ...`);
  const misplaced = action === "proxy" && SCAN_FLAGS.find((flag) => args.has(flag));
  if (misplaced) refuse(`--${misplaced} goes with scan only.`);
  if (args.has("format") && args.has("json")) refuse("--format and --json do not go together.");

  const server = serverOf(args);
  const threshold = args.number("threshold", { min: 0, max: 1 });
  const options = { config: await readDecider(args.value("config")), threshold };
  const [injection] = refuseFaults(await openChecks(["injection"], options));
  const job = { args, server, injection, options };
  return action === "scan" ? (await import("./scan.ts")).scan(job) : (await import("./proxy.ts")).proxy(job);
}

function serverOf(args: Args): McpServerConfig {
  const url = args.value("url");
  const [command, ...rest] = args.rest ?? [];
  if (!url === !command) refuse("name one server: either --url URL, or its command after --.");
  const seconds = args.number("timeout", { min: 1, max: 3600 });
  const timeout = seconds && seconds * 1000;
  if (!url) return args.has("header") ? refuse("--header goes with --url only.") : { command, args: rest, timeout };
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) refuse("--url takes an http or https URL.");
  return { url, headers: Object.fromEntries(args.values("header").map(headerOf)), timeout };
}

/** The complaint quotes nothing, since the text may be a bare token. */
function headerOf(text: string): [name: string, value: string] {
  const [, name, value] = /^([\w-]+):(.*)$/s.exec(text) ?? refuse('--header takes "Name: value".');
  return [name, value.trim()];
}

function refuse(message: string): never {
  throw usageError("mcp", message);
}
