// Vectors are arrays of three numbers, and matrices of sixteen, column after column.

/** @typedef {number[]} Vector */
/** @typedef {number[]} Matrix */

/** @type {(a: Vector, b: Vector, scale: number) => Vector} */
export const addScaled = (a, b, scale) => a.map((value, k) => value + scale * b[k]);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(axesAndOrigin: number[]) => Matrix} */
export const affine = (m) => [m[0], m[1], m[2], 0, m[3], m[4], m[5], 0, m[6], m[7], m[8], 0, m[9], m[10], m[11], 1];

export const IDENTITY = affine([1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]);

/** @type {(a: Matrix, b: Matrix) => Matrix} */
export const multiply = (a, b) =>
  b.map((_, k) => [0, 1, 2, 3].reduce((sum, j) => sum + a[4 * j + (k % 4)] * b[k - (k % 4) + j], 0));

/**
 * The directions right, up and back of a viewer who is turned by these angles, in radians.
 * @param {number} yaw
 * @param {number} pitch
 */
export function axes(yaw, pitch) {
  const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [[cy, 0, -sy], [-sy * sp, cp, -cy * sp], [sy * cp, sp, cy * cp]];
}

/**
 * From the world to the frame of a viewer at `eye`.
 * @param {Vector[]} frame
 * @param {Vector} eye
 */
export function lookFrom(frame, eye) {
  const columns = [0, 1, 2].flatMap((k) => frame.map((axis) => axis[k]));
  return affine([...columns, ...frame.map((axis) => -dot(axis, eye))]);
}

/**
 * A perspective with no far plane.
 * @param {number[]} slopes The tangents of half the horizontal and vertical fields of view.
 * @param {number} near
 */
export function perspective(slopes, near) {
  return [1 / slopes[0], 0, 0, 0, 0, 1 / slopes[1], 0, 0, 0, 0, -1, -1, 0, 0, -2 * near, 0];
}

/** @param {Float32Array | number[]} pose A position and a quaternion that is near unit length. */
export function fromPose([px, py, pz, x, y, z, w]) {
  const s = 2 / (x * x + y * y + z * z + w * w);
  return affine([
    ...[1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
    ...[s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)],
    ...[s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)],
    ...[px, py, pz],
  ]);
}

/**
 * @param {Matrix} m An affine one.
 * @param {Float32Array} p Points, as x, y, z triples.
 */
export function transformPoints(m, p) {
  const moved = new Float32Array(p.length);
  for (let k = 0; k < p.length; k += 3) {
    for (let row = 0; row < 3; row++) moved[k + row] = m[row] * p[k] + m[row + 4] * p[k + 1] + m[row + 8] * p[k + 2] + m[row + 12];
  }
  return moved;
}
