// A run, as `src/page/encoder.rs` packed it.

import { fromPose, transformPoints } from "#math";
import { Stream, Track } from "#stream";

/**
 * @typedef {object} ModelHeader
 * @property {number} vertices
 * @property {number} triangles
 * @property {number[][]} colors Linear colours, each for an equal run of the triangles.
 * @property {boolean} cloth
 * @property {number[] | null} ground An endless plane's position and quaternion, within its actor.
 *
 * @typedef {ModelHeader & { pointOf: Int32Array, indices: Int32Array }} Model
 *
 * @typedef {object} ActorHeader
 * @property {string} name
 * @property {boolean} rigid
 * @property {number} points
 * @property {ModelHeader[]} models
 * @property {import("#stream").TrackHeader[]} tracks
 *
 * @typedef {object} View
 * @property {number[]} target
 * @property {number} distance
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} halfView The tangent of half the vertical field of view.
 * @property {number} aspect The narrowest shape of window that the distance suits.
 *
 * @typedef {{ name: string, unit: string, fine: number, levels: number }} Gauge A level stands for
 *   `fine * sinh(level / levels)` units.
 * @typedef {{ bound: number, free: number, step: number, omitted: number }} FigureHeader
 *
 * @typedef {object} Figure
 * @property {Int32Array} bound For each line that follows two nodes, their actor and their numbers.
 * @property {Float32Array} free The two ends of each other line.
 * @property {number} omitted
 *
 * @typedef {object} Survey
 * @property {{ kind: string, facts: [string, string][], outline: number, parts: number[], gauge: Gauge | null }[]} actors
 * @property {{ name: string, color: number[], bold: boolean, figure: FigureHeader | null }[]} layers
 * @property {{ name: string, colors: number[][] }} heat
 * @property {{ name: string, color: number[] }} sleep
 * @property {{ name: string, parent: string | null, after: string[] }[]} jobs
 * @property {string[]} warnings
 *
 * @typedef {object} Header
 * @property {string} title
 * @property {number[]} origin All positions are offsets from this point of the world.
 * @property {ActorHeader[]} actors
 * @property {Survey | null} survey
 * @property {View} camera
 * @property {Record<string, number[]>} look Values of the shaders' uniforms.
 *
 * @typedef {object} Frame
 * @property {number} number
 * @property {number} time
 * @property {Set<number>} absent
 * @property {Set<number>} asleep
 * @property {[number, number, number][]} contacts Two actors, and the newtons between them.
 * @property {[number, number][]} timings Each job's microseconds and calls.
 * @property {Figure[]} figures One for each of the survey's layers.
 * @property {Float32Array} numbers Those of all tracks.
 */

export class Actor {
  /** The ends of its colliders' lines: in a rigid body's frame, or for a character in that of each collider. */
  outline = new Float32Array();
  /** @type {number[]} For each collider of a character, how many of those ends it has. */
  parts = [];

  /**
   * @param {ActorHeader} header
   * @param {number} index
   * @param {Track[]} tracks
   * @param {Stream} stream
   */
  constructor(header, index, tracks, stream) {
    this.name = header.name;
    this.index = index;
    /** A position and a quaternion, or a deformable's points. */
    this.place = tracks[0];
    this.hiddenNodes = tracks[1];
    this.heat = tracks[2];
    this.partPoses = tracks[3];
    /** Where the ends of its outline begin among its nodes. */
    this.outlineStart = header.rigid ? 0 : header.points;
    /** @type {Model[]} */
    this.models = header.models.map((model) => ({
      ...model,
      pointOf: stream.differences(model.vertices, 1),
      indices: stream.differences(3 * model.triangles, 3),
    }));
    /** A rigid actor's points in its own frame. */
    this.rigidPoints = header.rigid ? stream.points(header.points) : null;
  }

  /**
   * The points that its models are drawn on.
   * @param {Frame} frame
   */
  points(frame) {
    return this.rigidPoints ? transformPoints(fromPose(this.place.at(frame)), this.rigidPoints) : this.place.at(frame);
  }

  /**
   * A deformable's simulated vertices or a character's skin, in the user's numbering; none if it is rigid.
   * @param {Frame} frame
   */
  vertices(frame) {
    return this.rigidPoints ? new Float32Array() : (this.hiddenNodes.width ? this.hiddenNodes : this.place).at(frame);
  }

  /**
   * What lines join: its vertices, and then its outline.
   * @param {Frame} frame
   */
  nodes(frame) {
    if (!this.outline.length) return this.vertices(frame);
    if (!this.parts.length) return transformPoints(fromPose(this.place.at(frame)), this.outline);
    const [nodes, poses] = [new Float32Array(3 * this.outlineStart + this.outline.length), this.partPoses.at(frame)];
    nodes.set(this.vertices(frame));
    let done = 0;
    this.parts.forEach((ends, part) => {
      const own = this.outline.subarray(done, done + 3 * ends);
      nodes.set(transformPoints(fromPose(poses.subarray(7 * part, 7 * part + 7)), own), 3 * this.outlineStart + done);
      done += own.length;
    });
    return nodes;
  }
}

export class Run {
  /** @type {Frame[]} */
  frames = [];
  /** How many frames have been let go from the start of a live run. */
  dropped = 0;
  /** Numbers in one frame. */
  width = 0;
  /** @type {Track[]} */
  #tracks = [];
  /** @type {Figure[]} */
  #figures;

  /**
   * Reads the opening, and all frames that follow it.
   * @param {Stream} stream
   * @param {boolean} live
   */
  constructor(stream, live) {
    /** @type {Header} */
    this.header = stream.json();
    this.live = live;
    const addTrack = (/** @type {import("#stream").TrackHeader} */ header) => {
      const track = new Track(header, this.width);
      this.width += track.width;
      if (track.width) this.#tracks.push(track);
      return track;
    };
    this.actors = this.header.actors.map((actor, index) => new Actor(actor, index, actor.tracks.map(addTrack), stream));
    const { survey } = this.header;
    survey?.actors.forEach(({ outline, parts }, index) => Object.assign(this.actors[index], { outline: stream.points(outline), parts }));
    /** Those from before the run, and then those of its frames. */
    this.warnings = [...(survey?.warnings ?? [])];
    const blank = { bound: 0, free: 0, step: 1, omitted: 0 };
    this.#figures = (survey?.layers ?? []).map(({ figure }) => readFigure(figure ?? blank, stream));
    this.readFrames(stream);
  }

  /** @param {Stream} stream */
  readFrames(stream) {
    while (!stream.ended) {
      const header = stream.json();
      /** @type {(FigureHeader | null)[]} For the layers that change; null if one is as it was. */
      const changes = header.figures;
      this.#figures = this.#figures.map((old, layer) => {
        const change = this.header.survey?.layers[layer].figure ? null : changes.shift();
        return change ? readFigure(change, stream) : old;
      });
      for (const warning of header.warnings) this.warnings.push(`Frame ${header.number}: ${warning}`);
      const numbers = new Float32Array(this.width);
      for (const track of this.#tracks) track.read(stream, numbers);
      const [absent, asleep] = [new Set(header.absent), new Set(header.asleep)];
      this.frames.push({ ...header, absent, asleep, figures: this.#figures, numbers });
    }
  }

  /** @param {Frame} frame */
  present(frame) {
    return this.actors.filter((actor) => !frame.absent.has(actor.index));
  }
}

/**
 * @param {FigureHeader} header
 * @param {Stream} stream
 * @returns {Figure}
 */
function readFigure({ bound, free, step, omitted }, stream) {
  return {
    bound: stream.differences(3 * bound, 3),
    free: Float32Array.from(stream.differences(6 * free, 3), (count) => count * step),
    omitted,
  };
}

/** @param {string} base64 */
export async function unpack(base64) {
  const characters = atob(base64);
  const packed = new Uint8Array(characters.length);
  for (let k = 0; k < packed.length; k++) packed[k] = characters.charCodeAt(k);
  const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Run(new Stream(new Uint8Array(await new Response(inflated).arrayBuffer())), false);
}
