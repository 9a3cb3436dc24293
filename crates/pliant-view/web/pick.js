// Finds what is under the pointer. Places in the view run from -1 to 1, rightwards and upwards.

import { addScaled } from "#math";

/** @typedef {import("#run").Run} Run */
/** @typedef {import("#run").Frame} Frame */
/** @typedef {import("#camera").Lens} Lens */
/** @typedef {{ actor: import("#run").Actor, vertices: number[] }} Choice */

/** A click that misses every surface still takes a vertex within this share of the view's half height. */
const REACH = 0.03;

/**
 * The first actor along the line of sight, and if it deforms, its vertex nearest to where the line meets it.
 * @param {Run} run
 * @param {Frame} frame
 * @param {Lens} lens
 * @param {number[]} place
 * @param {boolean} solid Whether surfaces are drawn, and so hide what is behind them.
 * @returns {Choice | null}
 */
export function pickAt(run, frame, lens, place, solid) {
  const { eye, frame: [right, up, back], slopes } = lens;
  const ray = addScaled(addScaled(back.map((x) => -x), right, place[0] * slopes[0]), up, place[1] * slopes[1]);
  const actors = run.present(frame);
  const hit = least(solid ? actors : [], (actor) => {
    const points = actor.points(frame);
    return least(actor.models, (model) => cast(eye, ray, points, model))?.score ?? Infinity;
  });
  if (hit?.item.rigidPoints) return { actor: hit.item, vertices: [] };
  if (hit) return { actor: hit.item, vertices: [nearest(hit.item.vertices(frame), addScaled(eye, ray, hit.score)).item] };

  const aspect = slopes[0] / slopes[1];
  const closest = actors.filter((actor) => !actor.rigidPoints).map((actor) => ({
    actor,
    ...nearest(project(actor.vertices(frame), lens, aspect), [aspect * place[0], place[1], 0]),
  }));
  const best = least(closest, ({ score }) => score);
  return best && best.score < REACH ** 2 ? { actor: best.item.actor, vertices: [best.item.item] } : null;
}

/**
 * For each deformable that has any, its vertices inside a rectangle, hidden ones too.
 * @param {Run} run
 * @param {Frame} frame
 * @param {Lens} lens
 * @param {number[][]} corners
 * @returns {Choice[]}
 */
export function pickWithin(run, frame, lens, [from, to]) {
  const choices = run.present(frame).filter((actor) => !actor.rigidPoints).map((actor) => {
    const seen = project(actor.vertices(frame), lens, 1);
    const between = (/** @type {number} */ value, /** @type {number} */ k) => (value - from[k]) * (value - to[k]) <= 0;
    const all = Array.from({ length: seen.length / 3 }, (_, vertex) => vertex);
    return { actor, vertices: all.filter((vertex) => between(seen[3 * vertex], 0) && between(seen[3 * vertex + 1], 1)) };
  });
  return choices.filter(({ vertices }) => vertices.length);
}

/**
 * The item with the least finite score, the first among equals.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} scoreOf
 */
function least(items, scoreOf) {
  /** @type {{ item: T, score: number } | null} */
  let best = null;
  for (const item of items) {
    const score = scoreOf(item);
    if (score < (best?.score ?? Infinity)) best = { item, score };
  }
  return best;
}

/**
 * The number of the nearest point, and its squared distance.
 * @param {Float32Array} points
 * @param {number[]} target
 */
function nearest(points, [x, y, z]) {
  const squared = (/** @type {number} */ k) => (points[3 * k] - x) ** 2 + (points[3 * k + 1] - y) ** 2 + (points[3 * k + 2] - z) ** 2;
  return least(Array(points.length / 3).keys(), squared) ?? { item: 0, score: Infinity };
}

/**
 * Points as places in the view, stretched sideways, with a z of 0. Those behind the camera are not numbers.
 * @param {Float32Array} points
 * @param {Lens} lens
 * @param {number} stretch
 */
function project(points, { toClip: m }, stretch) {
  const seen = new Float32Array(points.length);
  for (let k = 0; k < points.length; k += 3) {
    const row = (/** @type {number} */ r) => m[r] * points[k] + m[r + 4] * points[k + 1] + m[r + 8] * points[k + 2] + m[r + 12];
    const depth = row(3) > 0 ? row(3) : NaN;
    seen[k] = (stretch * row(0)) / depth;
    seen[k + 1] = row(1) / depth;
  }
  return seen;
}

/**
 * How many lengths of `ray` it is from `eye` to a model's nearest triangle, by the method of Möller and Trumbore.
 * @param {number[]} eye
 * @param {number[]} ray
 * @param {Float32Array} p
 * @param {import("#run").Model} model
 */
function cast([ex, ey, ez], [rx, ry, rz], p, { indices, pointOf }) {
  let first = Infinity;
  for (let k = 0; k < indices.length; k += 3) {
    const a = 3 * pointOf[indices[k]], b = 3 * pointOf[indices[k + 1]], c = 3 * pointOf[indices[k + 2]];
    const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
    const sx = ex - p[a], sy = ey - p[a + 1], sz = ez - p[a + 2];
    const hx = ry * vz - rz * vy, hy = rz * vx - rx * vz, hz = rx * vy - ry * vx;
    const qx = sy * uz - sz * uy, qy = sz * ux - sx * uz, qz = sx * uy - sy * ux;
    const scale = 1 / (ux * hx + uy * hy + uz * hz);
    const u = scale * (sx * hx + sy * hy + sz * hz), v = scale * (rx * qx + ry * qy + rz * qz);
    const reach = scale * (vx * qx + vy * qy + vz * qz);
    if (u >= 0 && v >= 0 && u + v <= 1 && reach > 0 && reach < first) first = reach;
  }
  return first;
}
