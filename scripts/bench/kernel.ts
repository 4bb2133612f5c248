// The encoder on 128 tokens: whole and in parts, on both runtimes, against native code.
// PEERS_PYTHON names an interpreter with scripts/peers/requirements.txt.
import { join } from "node:path";
import { installOldDeno } from "../build/route.ts";
import { output, ROOT } from "../build/tools.ts";
import { compileKernel } from "../kernel.ts";
import type { Bench } from "./support/bench.ts";

/** Each part as often as six layers run it. A layer's four products come to three of its largest. */
const PARTS = `
export function whole(): void {
  begin(128);
  for (let times = 0; times < 6; times++) layer(128, 128);
  pool(128);
}
export function products(): void {
  for (let times = 0; times < 18; times++) linear(WEIGHTS, STATE, WIDTH, WIDE, INNER, 128);
}
export function attention(): void {
  for (let head: usize = 0; head < ROW * 6; head += HEAD * 4) attend(head % ROW, 128, 128);
}
export function activation(): void { for (let times = 0; times < 6; times++) gelu(WIDE, 128 * INNER * 4); }
`;
const PRODUCT_OPERATIONS = 18 * 2 * 128 * 384 * 1536;

export async function run(bench: Bench): Promise<void> {
  const python = Deno.env.get("PEERS_PYTHON");
  const native = python ? Number(await output([python, join(ROOT, "scripts/peers/native_encoder.py")])) : undefined;
  bench.report("onnxruntime, int8, one thread", native ? `${native.toFixed(1)} ms` : "set PEERS_PYTHON");

  const kernel = join(bench.folder, "kernel.wasm");
  await Deno.writeFile(kernel, await compileKernel(PARTS));
  const runtimes = { "current Deno": Deno.execPath(), "offline build's Deno": await installOldDeno() };
  for (const [name, deno] of Object.entries(runtimes)) {
    const timer = [join(ROOT, "scripts/bench/support/time_kernel.ts"), kernel, join(ROOT, "lib/model/assets")];
    const flags = ["-A", "--no-config", "--v8-flags=--no-liftoff"];
    const { whole, ...parts }: Record<string, number> = JSON.parse(await output([deno, "run", ...flags, ...timer]));
    bench.report(name, `${whole.toFixed(1)} ms${native ? `, ${(whole / native).toFixed(1)}x` : ""}`, "4x native");
    for (const [part, ms] of Object.entries(parts)) bench.report(`  ${part}`, `${ms.toFixed(1)} ms`);
    bench.report("  rate of the products", `${(PRODUCT_OPERATIONS / parts.products / 1e6).toFixed(0)} GOPS`);
  }
}
