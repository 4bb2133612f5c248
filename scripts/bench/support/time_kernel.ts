// Prints the median milliseconds of each entry point that ../kernel.ts adds. It runs on both runtimes.
import { median } from "./bench.ts";

const RUNS = 21;
const [kernelPath, assets] = Deno.args;
const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Deno.readFileSync(kernelPath)));
const address = (name: string): number => (exports[name] as WebAssembly.Global).value;
const memory = new Uint8Array((exports.memory as WebAssembly.Memory).buffer);
memory.set(Deno.readFileSync(`${assets}/encoder.bin`), address("WEIGHTS"));
memory.set(Deno.readFileSync(`${assets}/words.bin`).subarray(-128 * address("WORD_SIZE")), address("TOKEN_WORDS"));

function millisecondsOf(name: string): number {
  const start = performance.now();
  (exports[name] as () => void)();
  return performance.now() - start;
}

const names = ["whole", "attention", "activation", "products"];
const rounds = Array.from({ length: RUNS }, () => names.map(millisecondsOf));
const medians = names.map((name, index) => [name, median(rounds.map((round) => round[index]))]);
console.log(JSON.stringify(Object.fromEntries(medians)));
