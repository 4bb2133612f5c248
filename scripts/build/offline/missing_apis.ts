// What the current Deno has and 1.41 lacks, as far as mm or its packages use it.
import { Buffer } from "node:buffer";
import process from "node:process";
import { clearImmediate, clearInterval, clearTimeout, setImmediate, setInterval, setTimeout } from "node:timers";

Object.assign(globalThis, { Buffer, process, global: globalThis });

// Packages call `.unref()` on a timer.
Object.assign(globalThis, { clearImmediate, clearInterval, clearTimeout, setImmediate, setInterval, setTimeout });
