// The small layers that turn the encoder's states into log-odds.

export type Vector = ArrayLike<number>;
export type Layer = (input: Vector) => number[];

/** Reads one layer after another: each one's matrix, a row an output, then its biases. */
export function layerReader(weights: Float32Array): (inputs: number, outputs: number) => Layer {
  let next = 0;
  return (inputs, outputs) => {
    const own = weights.subarray(next, next += (inputs + 1) * outputs);
    return (input) =>
      Array.from({ length: outputs }, (_, row) => dot(input, own.subarray(row * inputs)) + own[inputs * outputs + row]);
  };
}

export function dot(first: Vector, second: Vector): number {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += first[index] * second[index];
  return total;
}
