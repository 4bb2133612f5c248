// The word pieces as a ready-made hash table, so that start-up parses nothing.
// Layout: slots (u16, an id or 0), each piece's offset (u32), the pieces (UTF-8).

const SLOTS = 1 << 16;
export const VOCABULARY_SIZE = 30522;
const OFFSETS_AT = SLOTS * 2;
const PIECES_AT = OFFSETS_AT + (VOCABULARY_SIZE + 1) * 4;

function firstSlot(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ bytes[index], 0x01000193);
  return (hash ^ (hash >>> 16)) & (SLOTS - 1);
}

export class Vocabulary {
  private readonly slots: Uint16Array;
  private readonly offsets: Uint32Array;
  private readonly pieces: Uint8Array;

  constructor(readonly bytes: Uint8Array) {
    this.slots = new Uint16Array(bytes.buffer, bytes.byteOffset, SLOTS);
    this.offsets = new Uint32Array(bytes.buffer, bytes.byteOffset + OFFSETS_AT, VOCABULARY_SIZE + 1);
    this.pieces = bytes.subarray(PIECES_AT);
  }

  static of(pieces: string[]): Vocabulary {
    const encoded = pieces.map((piece) => new TextEncoder().encode(piece));
    const table = new Vocabulary(new Uint8Array(encoded.reduce((size, piece) => size + piece.length, PIECES_AT)));
    encoded.forEach((piece, id) => {
      table.pieces.set(piece, table.offsets[id]);
      table.offsets[id + 1] = table.offsets[id] + piece.length;
      let slot = firstSlot(piece, 0, piece.length);
      while (table.slots[slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
      table.slots[slot] = id;
    });
    return table;
  }

  /** The id of the piece `bytes[start..end)`, or 0. */
  find(bytes: Uint8Array, start: number, end: number): number {
    for (let slot = firstSlot(bytes, start, end);; slot = (slot + 1) & (SLOTS - 1)) {
      const id = this.slots[slot];
      if (id === 0) return 0;
      const offset = this.offsets[id];
      if (this.offsets[id + 1] - offset !== end - start) continue;
      let same = 0;
      while (start + same < end && this.pieces[offset + same] === bytes[start + same]) same++;
      if (start + same === end) return id;
    }
  }
}
