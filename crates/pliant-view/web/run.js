// Unpacks the run that `src/page` packed.

/**
 * @typedef {object} ModelHeader
 * @property {number} vertices
 * @property {number} triangles
 * @property {number[][]} colors Linear colours, each for an equal run of the triangles.
 * @property {boolean} cloth
 * @property {number[] | null} ground An endless plane's position and quaternion, within its actor.
 *
 * @typedef {object} ActorHeader
 * @property {string} name
 * @property {boolean} rigid
 * @property {number} points
 * @property {ModelHeader[]} models
 * @property {number} frames How many frames it lasts.
 * @property {number[]} steps What one count is worth, for each number of a pose or a point.
 *
 * @typedef {object} View
 * @property {number[]} target
 * @property {number} distance
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} halfView The tangent of half the vertical field of view.
 * @property {number} aspect The shape of window that the distance suits.
 *
 * @typedef {object} Header
 * @property {string} title
 * @property {number[]} frames
 * @property {number[]} times
 * @property {ActorHeader[]} actors
 * @property {View} camera
 * @property {Record<string, number[]>} look Values of the shaders' uniforms.
 *
 * @typedef {ModelHeader & { pointOf: Int32Array, indices: Int32Array }} Model
 *
 * @typedef {object} Actor
 * @property {string} name
 * @property {Model[]} models
 * @property {Float32Array | null} rigidPoints A rigid actor's points in its own frame.
 * @property {Float32Array[]} track For each frame, a position and a quaternion, or a deformable's points.
 *
 * @typedef {Omit<Header, "actors"> & { actors: Actor[] }} Run
 */

class Stream {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  integer() {
    let coded = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = this.#bytes[this.#at++];
      coded |= (byte & 0x7f) << shift;
    }
    return (coded >>> 1) ^ -(coded & 1);
  }

  text() {
    const length = this.integer();
    this.#at += length;
    return new TextDecoder().decode(this.#bytes.subarray(this.#at - length, this.#at));
  }

  /**
   * Values that were each written as the difference from the one `stride` places before.
   * @param {number} count
   * @param {number} stride
   */
  differences(count, stride) {
    const values = new Int32Array(count);
    for (let k = 0; k < count; k++) values[k] = this.integer() + (k < stride ? 0 : values[k - stride]);
    return values;
  }
}

/**
 * @param {ActorHeader} actor
 * @param {Stream} stream
 */
function readTrack({ rigid, points, steps, frames }, stream) {
  const width = rigid ? steps.length : 3 * points;
  const counts = new Int32Array(width);
  const speeds = new Int32Array(width);
  const numbers = new Float32Array(width * frames);
  return Array.from({ length: frames }, (_, frame) => {
    const misses = stream.differences(width, steps.length);
    const row = numbers.subarray(frame * width, (frame + 1) * width);
    for (let k = 0; k < width; k++) {
      speeds[k] += misses[k];
      counts[k] += speeds[k];
      row[k] = counts[k] * steps[k % steps.length];
    }
    return row;
  });
}

/**
 * @param {ActorHeader} actor
 * @param {Stream} stream
 * @returns {Actor}
 */
function readActor(actor, stream) {
  const models = actor.models.map((model) => ({
    ...model,
    pointOf: stream.differences(model.vertices, 1),
    indices: stream.differences(3 * model.triangles, 3),
  }));
  const rigidPoints = actor.rigid ? new Float32Array(stream.differences(3 * actor.points, 3).buffer) : null;
  return { name: actor.name, models, rigidPoints, track: readTrack(actor, stream) };
}

/**
 * @param {string} base64
 * @returns {Promise<Run>}
 */
export async function unpack(base64) {
  const characters = atob(base64);
  const packed = new Uint8Array(characters.length);
  for (let k = 0; k < packed.length; k++) packed[k] = characters.charCodeAt(k);
  const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const stream = new Stream(new Uint8Array(await new Response(inflated).arrayBuffer()));
  /** @type {Header} */
  const header = JSON.parse(stream.text());
  return { ...header, actors: header.actors.map((actor) => readActor(actor, stream)) };
}
