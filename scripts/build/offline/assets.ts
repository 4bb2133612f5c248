// Stands in for lib/base/assets.ts: reads what the build appended to the runtime.

/** The offset and size of each file in the executable. */
declare const APPENDED_FILES: Record<string, [number, number]>;

// /proc/self/exe is still this program after an upgrade has replaced its file.
const executable = Deno.openSync(Deno.build.os === "linux" && hasProc() ? "/proc/self/exe" : Deno.execPath());

function hasProc(): boolean {
  try {
    return Deno.statSync("/proc/self/exe").isFile;
  } catch {
    return false;
  }
}

export function readAsset(name: string, target: Uint8Array, position: number = 0): void {
  const damaged = (): Error => new Error(`${name} ends early: this copy of mm is damaged, so install it again`);
  if (position + target.length > assetSize(name)) throw damaged();
  executable.seekSync(APPENDED_FILES[name][0] + position, Deno.SeekMode.Start);
  for (let filled = 0, count; filled < target.length; filled += count) {
    if ((count = executable.readSync(target.subarray(filled))) === null) throw damaged();
  }
}

export function assetSize(name: string): number {
  if (!(name in APPENDED_FILES)) throw new Error(`this copy of mm was built without ${name}`);
  return APPENDED_FILES[name][1];
}
