// A scan meets the same licence or notice in many files, and a session reads a file again and again.
import type { EncoderInput } from "./tokens.ts";

const REMEMBERED = 4096;

/** What the encoder made of a thread's last few thousand inputs. */
export class Remembered<Value> {
  private readonly known = new Map<string, Value>();

  /** `setting` is whatever else the value depends on. */
  of({ ids, segments }: EncoderInput, compute: () => Value, setting: number = 0): Value {
    const key = `${setting} ${String.fromCharCode(...ids, ...segments)}`;
    if (this.known.size === REMEMBERED) this.known.clear();
    if (!this.known.has(key)) this.known.set(key, compute());
    return this.known.get(key)!;
  }
}
