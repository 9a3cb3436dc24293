// Reads what `src/page/stream.rs` and `src/page/track.rs` write.

export class Stream {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get ended() {
    return this.#at >= this.#bytes.length;
  }

  integer() {
    let coded = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = this.#bytes[this.#at++];
      coded |= (byte & 0x7f) << shift;
    }
    return (coded >>> 1) ^ -(coded & 1);
  }

  json() {
    const length = this.integer();
    this.#at += length;
    return JSON.parse(new TextDecoder().decode(this.#bytes.subarray(this.#at - length, this.#at)));
  }

  /**
   * Values that were each written as the difference from the one `stride` places before.
   * @param {number} count
   * @param {number} stride
   */
  differences(count, stride, values = new Int32Array(count)) {
    for (let k = 0; k < count; k++) values[k] = this.integer() + (k < stride ? 0 : values[k - stride]);
    return values;
  }

  /** @param {number} count Of x, y, z triples. */
  points(count) {
    return new Float32Array(this.differences(3 * count, 3).buffer);
  }
}

/** @typedef {{ width: number, steps: number[], glides: boolean }} TrackHeader */

/** One stretch of each frame's numbers. */
export class Track {
  #header;
  #start;
  #counts;
  #speeds;
  #misses;

  /**
   * @param {TrackHeader} header
   * @param {number} start
   */
  constructor(header, start) {
    this.#header = header;
    this.#start = start;
    this.width = header.width;
    this.#counts = new Int32Array(header.width);
    this.#speeds = new Int32Array(header.width);
    this.#misses = new Int32Array(header.width);
  }

  /**
   * Fills its part of the next frame's numbers.
   * @param {Stream} stream
   * @param {Float32Array} numbers
   */
  read(stream, numbers) {
    const { width, steps, glides } = this.#header;
    const [counts, speeds, start] = [this.#counts, this.#speeds, this.#start];
    const misses = stream.differences(width, steps.length, this.#misses);
    for (let k = 0; k < width; k++) {
      speeds[k] = misses[k] + (glides ? speeds[k] : 0);
      counts[k] += speeds[k];
      numbers[start + k] = counts[k] * steps[k % steps.length];
    }
  }

  /** @param {{ numbers: Float32Array }} frame */
  at({ numbers }) {
    return numbers.subarray(this.#start, this.#start + this.width);
  }
}
