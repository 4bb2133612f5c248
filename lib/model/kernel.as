// A six-layer BERT encoder in AssemblyScript. `deno task kernel` compiles it to assets/kernel.wasm.
// scripts/train/export.py writes the weights in the order in which a pass walks through them.

const WIDTH: usize = 384;
const INNER: usize = 1536;
const HEAD: usize = 32;
const SEGMENTS: usize = 6;
const ROW: usize = WIDTH * 4;
const QKV_ROW: usize = ROW * 3;
export const MAX_TOKENS: usize = 144;
const TOKEN_ROW: usize = MAX_TOKENS * 4;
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
const ROW_SCALES: usize = ATTENTION + 2 * TOKEN_ROW;
const ROW_OFFSETS: usize = ROW_SCALES + MAX_TOKENS * 4;
export const WEIGHTS: usize = (ROW_OFFSETS + MAX_TOKENS * 4 + 63) & ~63;

/** Where the weights of the next layer begin. */
let nextLayer: usize = 0;

/** Begins a pass, on `tokens` words and segments from their places above. */
export function begin(tokens: usize): void {
  nextLayer = addAndNormalize(embed(WEIGHTS, tokens), tokens);
}

/** Takes the first `rows` tokens through the next layer. */
export function layer(tokens: usize, rows: usize): void {
  let weights = linear(nextLayer, STATE, WIDTH, WIDE, WIDTH * 3, tokens);
  for (let head: usize = 0; head < ROW; head += HEAD * 4) attend(head, rows, tokens);
  weights = linear(weights, CONTEXT, WIDTH, UPDATE, WIDTH, rows);
  weights = addAndNormalize(weights, rows);
  weights = linear(weights, STATE, WIDTH, WIDE, INNER, rows);
  gelu(WIDE, rows * INNER * 4);
  weights = linear(weights, WIDE, INNER, UPDATE, WIDTH, rows);
  nextLayer = addAndNormalize(weights, rows);
}

/** Leaves the mean state of the first `rows` tokens at POOLED. */
export function pool(rows: usize): void {
  for (let at: usize = 0; at < ROW; at += 16) {
    let total = f32x4.splat(0);
    for (let row: usize = 0; row < rows; row++) total = f32x4.add(total, v128.load(STATE + row * ROW + at));
    v128.store(POOLED + at, f32x4.div(total, f32x4.splat(<f32> rows)));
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
      const first = QUANTIZED + row * inputs;
      for (let at = first; at < first + 4 * inputs; at += 16, tile += 32) {
        const high = v128.load(tile, 16);
        const low = v128.load(tile);
        const all = v128.load(at);
        let values = i32x4.shuffle(all, all, 0, 0, 0, 0);
        a0 = dot(values, low, a0);
        a1 = dot(values, high, a1);
        values = i32x4.shuffle(all, all, 1, 1, 1, 1);
        b0 = dot(values, low, b0);
        b1 = dot(values, high, b1);
        values = i32x4.shuffle(all, all, 2, 2, 2, 2);
        c0 = dot(values, low, c0);
        c1 = dot(values, high, c1);
        values = i32x4.shuffle(all, all, 3, 3, 3, 3);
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

/** One row to int8, with a scale of its own. Four rows are interleaved, so that one load serves a tile. */
function quantize(source: usize, smoothing: usize, inputs: usize, row: usize): void {
  let largest = f32x4.splat(1e-20);
  for (let at: usize = 0; at < inputs * 4; at += 16) {
    largest = f32x4.pmax(largest, f32x4.abs(f32x4.mul(v128.load(source + at), v128.load(smoothing + at))));
  }
  const scale = highest(largest) / 127;
  const factor = f32x4.splat(1 / scale);
  const target = QUANTIZED + (row & ~3) * inputs + (row & 3) * 4;
  let total = i32x4.splat(0);
  for (let at: usize = 0; at < inputs * 4; at += 32) {
    const low = round(f32x4.mul(f32x4.mul(v128.load(source + at), v128.load(smoothing + at)), factor));
    const high = round(f32x4.mul(f32x4.mul(v128.load(source + at, 16), v128.load(smoothing + at, 16)), factor));
    total = i32x4.add(total, i32x4.add(low, high));
    const both = i16x8.narrow_i32x4_s(low, high);
    const bytes = i8x16.narrow_i16x8_s(both, both);
    v128.store32_lane(target + at, bytes, 0);
    v128.store32_lane(target + at, bytes, 1, 16);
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
  // Two rows at a time share each load. Past an odd count, the extra row's result is never read.
  for (let row: usize = 0; row < rows; row += 2) {
    const queries = WIDE + row * QKV_ROW + head;
    for (let at: usize = 0; at < padded * 4; at += 64) {
      multiplyTwoRows(queries, QKV_ROW, HEAD, KEYS + at, TOKEN_ROW, ATTENTION + at, TOKEN_ROW, 1, 1);
    }
    const first: f32 = 1 / exponentiate(ATTENTION, tokens, padded);
    const second: f32 = 1 / exponentiate(ATTENTION + TOKEN_ROW, tokens, padded);
    for (let at = head; at < head + HEAD * 4; at += 64) {
      const values = WIDE + 2 * ROW + at;
      multiplyTwoRows(ATTENTION, TOKEN_ROW, tokens, values, QKV_ROW, CONTEXT + row * ROW + at, ROW, first, second);
    }
  }
}

/** Two rows of `count` floats, times a matrix of `count` rows and 16 columns. Each result row has a factor of its own. */
@inline
function multiplyTwoRows(
  rows: usize, rowStride: usize, count: usize,
  matrix: usize, matrixStride: usize,
  target: usize, targetStride: usize, firstFactor: f32, secondFactor: f32,
): void {
  let a = f32x4.splat(0), b = a, c = a, d = a, e = a, f = a, g = a, h = a;
  for (let at = rows; at < rows + count * 4; at += 4, matrix += matrixStride) {
    const second = v128.load32_splat(at + rowStride);
    const first = v128.load32_splat(at);
    let columns = v128.load(matrix, 48);
    d = multiplyAdd(first, columns, d);
    h = multiplyAdd(second, columns, h);
    columns = v128.load(matrix, 32);
    c = multiplyAdd(first, columns, c);
    g = multiplyAdd(second, columns, g);
    columns = v128.load(matrix, 16);
    b = multiplyAdd(first, columns, b);
    f = multiplyAdd(second, columns, f);
    columns = v128.load(matrix);
    a = multiplyAdd(first, columns, a);
    e = multiplyAdd(second, columns, e);
  }
  storeFour(target, a, b, c, d, f32x4.splat(firstFactor));
  storeFour(target + targetStride, e, f, g, h, f32x4.splat(secondFactor));
}

/** The softmax's numerators in place, and their sum. */
@inline
function exponentiate(scores: usize, tokens: usize, padded: usize): f32 {
  for (let token = tokens; token < padded; token++) store<f32>(scores + token * 4, -1e30);
  let largest = f32x4.splat(-1e30);
  for (let at = scores; at < scores + padded * 4; at += 16) largest = f32x4.pmax(largest, v128.load(at));
  largest = f32x4.splat(highest(largest));
  let total = f32x4.splat(0);
  for (let at = scores; at < scores + padded * 4; at += 16) {
    const value = exp(f32x4.sub(v128.load(at), largest));
    v128.store(at, value);
    total = f32x4.add(total, value);
  }
  return sum(total);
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
