// A six-layer BERT encoder in AssemblyScript. `deno task kernel` compiles it to assets/kernel.wasm.
// scripts/train/export.py writes the weights in the order in which `encode` walks through them.

const WIDTH: usize = 384;
const INNER: usize = 1536;
const HEAD: usize = 32;
const LAYERS = 6;
const SEGMENTS: usize = 6;
const ROW: usize = WIDTH * 4;
const QKV_ROW: usize = ROW * 3;
export const MAX_TOKENS: usize = 144;
/** A token's word embedding: a float scale, then the values in int8. */
export const WORD_SIZE: usize = 4 + WIDTH;

export const POOLED: usize = 64;
export const TOKEN_SEGMENTS: usize = POOLED + ROW;
export const TOKEN_WORDS: usize = TOKEN_SEGMENTS + MAX_TOKENS;
export const STATE: usize = (TOKEN_WORDS + MAX_TOKENS * WORD_SIZE + 63) & ~63;
const UPDATE: usize = STATE + MAX_TOKENS * ROW;
const CONTEXT: usize = UPDATE + MAX_TOKENS * ROW;
const WIDE: usize = CONTEXT + MAX_TOKENS * ROW;
const QUANTIZED: usize = WIDE + MAX_TOKENS * INNER * 4;
const KEYS: usize = QUANTIZED + MAX_TOKENS * INNER;
const ATTENTION: usize = KEYS + HEAD * MAX_TOKENS * 4;
const ROW_SCALES: usize = ATTENTION + MAX_TOKENS * 4;
const ROW_OFFSETS: usize = ROW_SCALES + MAX_TOKENS * 4;
export const WEIGHTS: usize = (ROW_OFFSETS + MAX_TOKENS * 4 + 63) & ~63;

/** Reads `tokens` words and segments from their places above, and leaves the mean of the first `pooled` at POOLED. */
export function encode(tokens: usize, pooled: usize): void {
  let weights = addAndNormalize(embed(WEIGHTS, tokens), tokens);
  for (let layer = 1; layer <= LAYERS; layer++) {
    const rows = layer == LAYERS ? pooled : tokens;
    weights = linear(weights, STATE, WIDTH, WIDE, WIDTH * 3, tokens);
    for (let head: usize = 0; head < ROW; head += HEAD * 4) attend(head, rows, tokens);
    weights = linear(weights, CONTEXT, WIDTH, UPDATE, WIDTH, rows);
    weights = addAndNormalize(weights, rows);
    weights = linear(weights, STATE, WIDTH, WIDE, INNER, rows);
    gelu(WIDE, rows * INNER * 4);
    weights = linear(weights, WIDE, INNER, UPDATE, WIDTH, rows);
    weights = addAndNormalize(weights, rows);
  }
  for (let at: usize = 0; at < ROW; at += 16) {
    let total = f32x4.splat(0);
    for (let row: usize = 0; row < pooled; row++) total = f32x4.add(total, v128.load(STATE + row * ROW + at));
    v128.store(POOLED + at, f32x4.div(total, f32x4.splat(<f32> pooled)));
  }
}

// Each step that has weights takes their address and returns the address after them.

function embed(positions: usize, tokens: usize): usize {
  const segments = positions + MAX_TOKENS * ROW;
  for (let token: usize = 0; token < tokens; token++) {
    const word = TOKEN_WORDS + token * WORD_SIZE;
    const segment = segments + <usize> load<u8>(TOKEN_SEGMENTS + token) * ROW;
    const scale = v128.load32_splat(word);
    for (let at: usize = 0; at < ROW; at += 16) {
      const values = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(v128.load8x8_s(word + 4 + (at >> 2))));
      v128.store(STATE + token * ROW + at, f32x4.mul(values, scale));
      v128.store(UPDATE + token * ROW + at, f32x4.add(v128.load(positions + token * ROW + at), v128.load(segment + at)));
    }
  }
  return segments + SEGMENTS * ROW;
}

/** STATE = LayerNorm(STATE + UPDATE). Weights: gains, biases. */
function addAndNormalize(weights: usize, rows: usize): usize {
  for (let row = STATE; row < STATE + rows * ROW; row += ROW) {
    let total = f32x4.splat(0);
    let squares = f32x4.splat(0);
    for (let at = row; at < row + ROW; at += 16) {
      const value = f32x4.add(v128.load(at), v128.load(at + (UPDATE - STATE)));
      v128.store(at, value);
      total = f32x4.add(total, value);
      squares = multiplyAdd(value, value, squares);
    }
    const mean = sum(total) / <f32> WIDTH;
    const scale = f32x4.splat(1 / sqrt<f32>(sum(squares) / <f32> WIDTH - mean * mean + 1e-12));
    for (let at: usize = 0; at < ROW; at += 16) {
      const value = f32x4.mul(f32x4.sub(v128.load(row + at), f32x4.splat(mean)), scale);
      v128.store(row + at, multiplyAdd(value, v128.load(weights + at), v128.load(weights + ROW + at)));
    }
  }
  return weights + 2 * ROW;
}

/**
 * Weights: a smoothing factor an input, a scale and a bias an output, then the matrix in tiles of 8 outputs by 4 inputs.
 * The matrix is stored plus 64, in 0..127: beyond that, the relaxed dot product differs between processors.
 */
function linear(weights: usize, source: usize, inputs: usize, target: usize, outputs: usize, rows: usize): usize {
  for (let row: usize = 0; row < rows; row++) quantize(source + row * inputs * 4, weights, inputs, row);
  const scales = weights + inputs * 4;
  const matrix = scales + outputs * 8;
  for (let output: usize = 0; output < outputs; output += 8) {
    for (let row: usize = 0; row < rows; row += 4) {
      let a0 = i32x4.splat(0), a1 = a0, b0 = a0, b1 = a0, c0 = a0, c1 = a0, d0 = a0, d1 = a0;
      let tile = matrix + output * inputs;
      const first = QUANTIZED + row * INNER;
      for (let at = first; at < first + inputs; at += 4, tile += 32) {
        const low = v128.load(tile);
        const high = v128.load(tile, 16);
        let values = v128.load32_splat(at);
        a0 = dot(values, low, a0);
        a1 = dot(values, high, a1);
        values = v128.load32_splat(at, INNER);
        b0 = dot(values, low, b0);
        b1 = dot(values, high, b1);
        values = v128.load32_splat(at, INNER * 2);
        c0 = dot(values, low, c0);
        c1 = dot(values, high, c1);
        values = v128.load32_splat(at, INNER * 3);
        d0 = dot(values, low, d0);
        d1 = dot(values, high, d1);
      }
      const scale = scales + output * 4;
      storeEight(a0, a1, row, target + output * 4, scale, outputs * 4);
      storeEight(b0, b1, row + 1, target + output * 4, scale, outputs * 4);
      storeEight(c0, c1, row + 2, target + output * 4, scale, outputs * 4);
      storeEight(d0, d1, row + 3, target + output * 4, scale, outputs * 4);
    }
  }
  return matrix + outputs * inputs;
}

/** One row to int8, with a scale of its own. */
function quantize(source: usize, smoothing: usize, inputs: usize, row: usize): void {
  let largest = f32x4.splat(1e-20);
  for (let at: usize = 0; at < inputs * 4; at += 16) {
    largest = f32x4.pmax(largest, f32x4.abs(f32x4.mul(v128.load(source + at), v128.load(smoothing + at))));
  }
  const scale = highest(largest) / 127;
  const factor = f32x4.splat(1 / scale);
  let total = i32x4.splat(0);
  for (let at: usize = 0; at < inputs * 4; at += 32) {
    const low = round(f32x4.mul(f32x4.mul(v128.load(source + at), v128.load(smoothing + at)), factor));
    const high = round(f32x4.mul(f32x4.mul(v128.load(source + at, 16), v128.load(smoothing + at, 16)), factor));
    total = i32x4.add(total, i32x4.add(low, high));
    const both = i16x8.narrow_i32x4_s(low, high);
    v128.store64_lane(QUANTIZED + row * INNER + (at >> 2), i8x16.narrow_i16x8_s(both, both), 0);
  }
  store<f32>(ROW_SCALES + row * 4, scale);
  store<i32>(ROW_OFFSETS + row * 4, 64 * <i32> sum(f32x4.convert_i32x4_s(total)));
}

@inline
function storeEight(low: v128, high: v128, row: usize, column: usize, scales: usize, stride: usize): void {
  const offset = v128.load32_splat(ROW_OFFSETS + row * 4);
  const scale = v128.load32_splat(ROW_SCALES + row * 4);
  const first = f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(low, offset)), scale);
  const second = f32x4.mul(f32x4.convert_i32x4_s(i32x4.sub(high, offset)), scale);
  v128.store(column + row * stride, multiplyAdd(first, v128.load(scales), v128.load(scales + stride)));
  v128.store(column + row * stride, multiplyAdd(second, v128.load(scales, 16), v128.load(scales + stride, 16)), 16);
}

/** One head, from queries, keys and values in WIDE to CONTEXT. The queries' weights hold the 1/sqrt(32). */
function attend(head: usize, rows: usize, tokens: usize): void {
  const padded = (tokens + 15) & ~15;
  for (let token: usize = 0; token < tokens; token++) {
    for (let at: usize = 0; at < HEAD; at++) {
      store<f32>(KEYS + (at * MAX_TOKENS + token) * 4, load<f32>(WIDE + token * QKV_ROW + ROW + head + at * 4));
    }
  }
  for (let row: usize = 0; row < rows; row++) {
    scoreKeys(WIDE + row * QKV_ROW + head, padded);
    for (let token = tokens; token < padded; token++) store<f32>(ATTENTION + token * 4, -1e30);
    const share = f32x4.splat(1 / exponentiate(padded));
    mixValues(WIDE + 2 * ROW + head, CONTEXT + row * ROW + head, share, tokens);
  }
}

@inline
function scoreKeys(query: usize, tokens: usize): void {
  for (let token: usize = 0; token < tokens; token += 16) {
    let a = f32x4.splat(0), b = a, c = a, d = a;
    let keys = KEYS + token * 4;
    for (let at = query; at < query + HEAD * 4; at += 4, keys += MAX_TOKENS * 4) {
      const value = v128.load32_splat(at);
      a = multiplyAdd(value, v128.load(keys), a);
      b = multiplyAdd(value, v128.load(keys, 16), b);
      c = multiplyAdd(value, v128.load(keys, 32), c);
      d = multiplyAdd(value, v128.load(keys, 48), d);
    }
    storeFour(ATTENTION + token * 4, a, b, c, d, f32x4.splat(1));
  }
}

/** The softmax's numerators in place, and their sum. */
@inline
function exponentiate(tokens: usize): f32 {
  let largest = f32x4.splat(-1e30);
  for (let at = ATTENTION; at < ATTENTION + tokens * 4; at += 16) largest = f32x4.pmax(largest, v128.load(at));
  largest = f32x4.splat(highest(largest));
  let total = f32x4.splat(0);
  for (let at = ATTENTION; at < ATTENTION + tokens * 4; at += 16) {
    const value = exp(f32x4.sub(v128.load(at), largest));
    v128.store(at, value);
    total = f32x4.add(total, value);
  }
  return sum(total);
}

@inline
function mixValues(values: usize, target: usize, share: v128, tokens: usize): void {
  let a = f32x4.splat(0), b = a, c = a, d = a, e = a, f = a, g = a, h = a;
  for (let at = ATTENTION; at < ATTENTION + tokens * 4; at += 4, values += QKV_ROW) {
    const weight = v128.load32_splat(at);
    a = multiplyAdd(weight, v128.load(values), a);
    b = multiplyAdd(weight, v128.load(values, 16), b);
    c = multiplyAdd(weight, v128.load(values, 32), c);
    d = multiplyAdd(weight, v128.load(values, 48), d);
    e = multiplyAdd(weight, v128.load(values, 64), e);
    f = multiplyAdd(weight, v128.load(values, 80), f);
    g = multiplyAdd(weight, v128.load(values, 96), g);
    h = multiplyAdd(weight, v128.load(values, 112), h);
  }
  storeFour(target, a, b, c, d, share);
  storeFour(target + 64, e, f, g, h, share);
}

/** GELU in its tanh form, written as x * sigmoid(...). */
function gelu(start: usize, size: usize): void {
  for (let at = start; at < start + size; at += 16) {
    const x = v128.load(at);
    const exponent = f32x4.mul(x, multiplyAdd(f32x4.mul(x, x), f32x4.splat(-0.0713548), f32x4.splat(-1.5957691)));
    v128.store(at, f32x4.div(x, f32x4.add(f32x4.splat(1), exp(exponent))));
  }
}

/** e^x to about five digits. The clamp keeps later products away from denormal numbers, which are slow. */
@inline
function exp(x: v128): v128 {
  const power = f32x4.mul(f32x4.pmin(f32x4.pmax(x, f32x4.splat(-30)), f32x4.splat(30)), f32x4.splat(1.442695));
  const whole = round(power);
  const rest = f32x4.sub(power, f32x4.convert_i32x4_s(whole));
  let series = multiplyAdd(rest, f32x4.splat(0.009618129), f32x4.splat(0.05583));
  series = multiplyAdd(rest, series, f32x4.splat(0.2402265));
  series = multiplyAdd(rest, series, f32x4.splat(0.693127));
  series = multiplyAdd(rest, series, f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(whole, 23));
}

/** Adding 1.5 * 2^23 leaves the nearest integer in the low bits, far faster than a checked conversion. */
@inline
function round(x: v128): v128 {
  const magic = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(x, magic), magic);
}

/** Not fused, so that every processor gives the same bits. */
@inline
function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

@inline
function dot(values: v128, weights: v128, total: v128): v128 {
  return i32x4.relaxed_dot_i8x16_i7x16_add_s(values, weights, total);
}

@inline
function storeFour(target: usize, a: v128, b: v128, c: v128, d: v128, factor: v128): void {
  v128.store(target, f32x4.mul(a, factor));
  v128.store(target, f32x4.mul(b, factor), 16);
  v128.store(target, f32x4.mul(c, factor), 32);
  v128.store(target, f32x4.mul(d, factor), 48);
}

@inline
function sum(x: v128): f32 {
  return f32x4.extract_lane(x, 0) + f32x4.extract_lane(x, 1) + f32x4.extract_lane(x, 2) + f32x4.extract_lane(x, 3);
}

@inline
function highest(x: v128): f32 {
  const front = max(f32x4.extract_lane(x, 0), f32x4.extract_lane(x, 1));
  return max(front, max(f32x4.extract_lane(x, 2), f32x4.extract_lane(x, 3)));
}
