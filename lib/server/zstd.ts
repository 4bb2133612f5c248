// TypeSafe's client packs each body of 1 KiB or more with zstd, which not every runtime can unpack.
import { Decompress } from "fzstd";
import { UserError } from "../base/errors.ts";
import { DamagedData } from "../base/gunzip.ts";
import { sizeText } from "../base/limits.ts";
import { concatBytes } from "../base/streams.ts";

const MAGIC = 0xfd2fb528;
const MOST_BLOCKS = 512;

/** Stops as soon as the result passes `limit` bytes. `what` names the data in messages. */
export function unzstd(bytes: Uint8Array, limit: number, what: string): Uint8Array {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    const { window, blocks } = frameOf(bytes);
    // The decoder allocates the whole window at once, and moves it for every block.
    if (window > limit || blocks > MOST_BLOCKS) {
      throw new UserError(
        `${what} needs more than the limit of ${sizeText(limit)}; split it up, or use a lower zstd level`,
      );
    }
    new Decompress((chunk) => {
      if ((size += chunk.length) > limit) {
        throw new UserError(`${what} is larger than the limit of ${sizeText(limit)}; split it up`);
      }
      chunks.push(chunk);
    }).push(bytes, true);
  } catch (error) {
    throw error instanceof UserError ? error : new DamagedData(`${what} is not one whole zstd frame`);
  }
  return concatBytes(chunks);
}

/** Walks the headers (RFC 8878, section 3.1.1), and throws unless the bytes are exactly one frame. */
function frameOf(bytes: Uint8Array): { window: number; blocks: number } {
  let at = 0;
  const take = (count: number): number => {
    if (at + count > bytes.length) throw new RangeError("the frame ends early");
    return bytes.subarray(at, at += count).reduceRight((value, byte) => value * 256 + byte, 0);
  };
  if (take(4) !== MAGIC) throw new RangeError("no frame");
  const flags = take(1);
  const isSingleSegment = (flags >> 5) & 1;
  const descriptor = isSingleSegment ? 0 : take(1);
  take([0, 1, 2, 4][flags & 3]);
  const contentSize = take([isSingleSegment, 2, 4, 8][flags >> 6]);
  const window = isSingleSegment ? contentSize : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  let blocks = 0;
  for (let isLast = 0; !isLast; blocks++) {
    const header = take(3);
    const isOneRepeatedByte = ((header >> 1) & 3) === 1;
    isLast = header & 1;
    at += isOneRepeatedByte ? 1 : header >> 3;
  }
  const checksumLength = flags & 4;
  if (at + checksumLength !== bytes.length) throw new RangeError("bytes follow the frame");
  return { window, blocks };
}
