// The only reader of files that ship inside the executable. The offline build replaces this module.

/** Fills `target` from byte `position` of a file in lib/model/assets. */
export function readAsset(name: string, target: Uint8Array, position: number = 0): void {
  const file = open(name);
  file.seekSync(position, Deno.SeekMode.Start);
  for (let filled = 0; filled < target.length;) {
    const count = file.readSync(target.subarray(filled));
    if (count === null) throw new Error(`${name} ends early: this copy of mm is damaged, so install it again`);
    filled += count;
  }
}

export function assetSize(name: string): number {
  return open(name).seekSync(0, Deno.SeekMode.End);
}

// Files stay open because word embeddings are fetched a row at a time.
const files = new Map<string, Deno.FsFile>();

function open(name: string): Deno.FsFile {
  let file = files.get(name);
  if (!file) files.set(name, file = Deno.openSync(new URL(`../model/assets/${name}`, import.meta.url)));
  return file;
}
