// Compiles lib/model/kernel.as. The result is committed, so that a clone runs without this step; a test keeps them equal.
import asc from "assemblyscript/asc";

export const KERNEL = new URL("../lib/model/assets/kernel.wasm", import.meta.url);

export async function compileKernel(): Promise<Uint8Array> {
  const source = await Deno.readTextFile(new URL("../lib/model/kernel.as", import.meta.url));
  const { binary, error, stderr } = await asc.compileString(source, {
    optimizeLevel: 3,
    runtime: "stub",
    noAssert: true,
    enable: ["simd", "relaxed-simd"],
  });
  if (error || !binary) throw new Error(`the kernel does not compile:\n${stderr.toString()}`);
  return binary;
}

if (import.meta.main) await Deno.writeFile(KERNEL, await compileKernel());
