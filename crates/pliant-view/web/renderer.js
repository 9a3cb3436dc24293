// Draws one frame: the sun's depth map, then the meshes, the sky, the grounds and the lines.

import { Program, depthTarget } from "#gl";
import { LinePainter } from "#lines";
import { IDENTITY, affine, axes, fromPose, lookFrom, multiply } from "#math";
import { Mesh } from "#mesh";
import * as shaders from "#shaders";

/** In texels. */
const SHADOW_SIDE = 2048;
/** Shadows are cast within this share of the camera's distance from its target, and this far along the light. */
const SHADOW_REACH = 0.7;
const SHADOW_DEPTH = 8;

/**
 * @typedef {object} Style
 * @property {boolean} surfaces
 * @property {number[][]} heatColors In sRGB, of 255, as are the tints.
 * @property {number[]} heatTops For each actor that shows its heat, the level at which the colours end.
 * @property {Map<number, number[]>} tints Actors' colours, in place of their own.
 * @property {import("#lines").Lines[]} lines
 */

/** @type {Style} */
const PLAIN = { surfaces: true, heatColors: [[0, 0, 0]], heatTops: [], tints: new Map(), lines: [] };

export class Renderer {
  #gl;
  #look;
  #parts;
  #programs;
  #lines;
  #shadowTarget;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("#run").Run} run
   */
  constructor(gl, run) {
    this.#gl = gl;
    this.#look = run.header.look;
    this.#parts = run.actors.flatMap((actor) => actor.models.map((model) => ({ actor, mesh: new Mesh(gl, model) })));
    this.#programs = {
      depth: new Program(gl, shaders.MESH_VERTEX, shaders.DEPTH_FRAGMENT),
      sky: new Program(gl, shaders.SCREEN_VERTEX, shaders.SKY_FRAGMENT),
      ground: new Program(gl, shaders.SCREEN_VERTEX, shaders.GROUND_FRAGMENT),
      mesh: new Program(gl, shaders.MESH_VERTEX, shaders.MESH_FRAGMENT),
    };
    this.#lines = new LinePainter(gl);
    this.#shadowTarget = depthTarget(gl, SHADOW_SIDE);
    gl.enable(gl.DEPTH_TEST);
  }

  /**
   * @param {import("#run").Frame} frame
   * @param {import("#camera").Lens} lens
   */
  draw(frame, lens, style = PLAIN) {
    const gl = this.#gl;
    const { depth, sky, ground, mesh } = this.#programs;
    const placed = this.#place(frame);
    const shadow = this.#shadow(lens);
    const { eye, slopes, toClip } = lens;
    const uniforms = { ...this.#look, ...shadow, eye, slopes, toClip, frame: lens.frame.flat(), eyeDistance: [lens.distance] };

    this.#begin(this.#shadowTarget, SHADOW_SIDE, SHADOW_SIDE);
    depth.use({ toClip: shadow.toShadow });
    drawMeshes(depth, placed, style);

    this.#begin(null, gl.drawingBufferWidth, gl.drawingBufferHeight);
    mesh.use({ ...uniforms, "heatColors[0]": style.heatColors.flat().map((channel) => channel / 255) });
    drawMeshes(mesh, placed, style);
    gl.bindVertexArray(null);
    sky.use(uniforms);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    for (const { mesh: { model }, toWorld } of placed) {
      if (!model.ground) continue;
      ground.use({ ...uniforms, color: model.colors[0], toWorld: multiply(toWorld, fromPose(model.ground)) });
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
    this.#lines.draw(style.lines, lens);
  }

  /** @param {import("#run").Frame} frame */
  #place(frame) {
    return this.#parts.filter(({ actor }) => !frame.absent.has(actor.index)).map(({ actor, mesh }) => {
      mesh.shape(actor, frame);
      return { actor: actor.index, mesh, toWorld: actor.rigidPoints ? fromPose(actor.place.at(frame)) : IDENTITY };
    });
  }

  /** @param {import("#camera").Lens} lens */
  #shadow({ target, distance }) {
    const [x, y, z] = this.#look.sunDirection;
    const reach = SHADOW_REACH * distance;
    const box = affine([1 / reach, 0, 0, 0, 1 / reach, 0, 0, 0, -1 / (SHADOW_DEPTH * distance), 0, 0, 0]);
    const toShadow = multiply(box, lookFrom(axes(Math.atan2(x, z), Math.asin(y)), target));
    return { toShadow, shadowTexel: [(2 * reach) / SHADOW_SIDE] };
  }

  /**
   * @param {WebGLFramebuffer | null} target
   * @param {number} width
   * @param {number} height
   */
  #begin(target, width, height) {
    this.#gl.bindFramebuffer(this.#gl.FRAMEBUFFER, target);
    this.#gl.viewport(0, 0, width, height);
    this.#gl.clear(this.#gl.DEPTH_BUFFER_BIT);
  }
}

/**
 * @param {Program} program
 * @param {{ actor: number, mesh: Mesh, toWorld: number[] }[]} placed
 * @param {Style} style
 */
function drawMeshes(program, placed, { surfaces, heatTops, tints }) {
  for (const { actor, mesh, toWorld } of placed.filter(({ mesh }) => surfaces && !mesh.model.ground)) {
    const tint = tints.get(actor)?.map((channel) => (channel / 255) ** 2.2);
    program.use({ toWorld, cloth: [Number(mesh.model.cloth)], heatTop: [tint ? 0 : (heatTops[actor] ?? 0)] });
    mesh.draw(program, tint);
  }
}
