// Compiles lib/model/kernel.as. The result is committed, so that a clone runs without this step; a test keeps them equal.
import asc from "assemblyscript/asc";

export const KERNEL = new URL("../lib/model/assets/kernel.wasm", import.meta.url);

/** 16 MiB. V8 checks each load against the memory's size, which is cheaper where that is a constant. */
const PAGES = 256;

/** `appended` is more source, such as a benchmark's entry points. */
export async function compileKernel(appended: string = ""): Promise<Uint8Array> {
  const source = await Deno.readTextFile(new URL("../lib/model/kernel.as", import.meta.url));
  const { binary, error, stderr } = await asc.compileString(source + appended, {
    optimizeLevel: 3,
    runtime: "stub",
    initialMemory: PAGES,
    maximumMemory: PAGES,
    noAssert: true,
    enable: ["simd", "relaxed-simd"],
  });
  if (error || !binary) throw new Error(`the kernel does not compile:\n${stderr.toString()}`);
  return binary;
}

if (import.meta.main) await Deno.writeFile(KERNEL, await compileKernel());
