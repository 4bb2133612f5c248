// The little linear algebra that learning needs, on typed arrays.

export function dot(first: Float32Array, second: Float32Array): number {
  let [even, odd] = [0, 0];
  // Two sums run side by side in the processor. An embedding's width is even.
  for (let at = 0; at < first.length; at += 2) {
    even += first[at] * second[at];
    odd += first[at + 1] * second[at + 1];
  }
  return even + odd;
}

/** A symmetric matrix, as the rows of its lower half. */
export type Symmetric = Float64Array[];

export function symmetricZeros(size: number): Symmetric {
  return Array.from({ length: size }, (_, row) => new Float64Array(row + 1));
}

/** Adds `weight` times the product of `vector` with its own transpose. */
export function addOuter(matrix: Symmetric, vector: Float32Array, weight: number): void {
  for (let row = 0; row < matrix.length; row++) {
    const cells = matrix[row];
    const factor = weight * vector[row];
    for (let column = 0; column <= row; column++) cells[column] += factor * vector[column];
  }
}

/** Solves `matrix · x = right` by Cholesky's method. The matrix must be positive definite, and is used up. */
export function solverOf(matrix: Symmetric): (right: ArrayLike<number>) => Float64Array {
  matrix.forEach((cells, row) => {
    for (let column = 0; column < row; column++) {
      cells[column] = (cells[column] - leadingDot(cells, matrix[column], column)) / matrix[column][column];
    }
    cells[row] = Math.sqrt(cells[row] - leadingDot(cells, cells, row));
  });
  return (right) => {
    const solution = Float64Array.from(right);
    matrix.forEach((cells, row) => solution[row] = (solution[row] - leadingDot(cells, solution, row)) / cells[row]);
    for (let row = matrix.length - 1; row >= 0; row--) {
      const cells = matrix[row];
      const value = solution[row] /= cells[row];
      for (let column = 0; column < row; column++) solution[column] -= cells[column] * value;
    }
    return solution;
  };
}

function leadingDot(first: Float64Array, second: Float64Array, length: number): number {
  let total = 0;
  for (let at = 0; at < length; at++) total += first[at] * second[at];
  return total;
}

export function softmax(scores: number[]): number[] {
  const highest = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - highest));
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}

/** 0 up to `from`, 1 from `to` on, and a straight line between. */
export function ramp(value: number, from: number, to: number): number {
  return Math.min(1, Math.max(0, (value - from) / (to - from)));
}
