// Draws one frame: the sun's depth map, then the sky, the grounds and the meshes.

import { Program, depthTarget } from "#gl";
import { IDENTITY, affine, axes, fromPose, lookFrom, multiply } from "#math";
import { Mesh } from "#mesh";
import * as shaders from "#shaders";

/** In texels. */
const SHADOW_SIDE = 2048;
/** Shadows are cast within this share of the camera's distance from its target, and this far along the light. */
const SHADOW_REACH = 0.7;
const SHADOW_DEPTH = 8;

export class Renderer {
  #gl;
  #look;
  #parts;
  #programs;
  #shadowTarget;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("#run").Run} run
   */
  constructor(gl, run) {
    this.#gl = gl;
    this.#look = run.look;
    this.#parts = run.actors.flatMap((actor) => actor.models.map((model) => ({ actor, mesh: new Mesh(gl, model) })));
    this.#programs = {
      depth: new Program(gl, shaders.MESH_VERTEX, shaders.DEPTH_FRAGMENT),
      sky: new Program(gl, shaders.SCREEN_VERTEX, shaders.SKY_FRAGMENT),
      ground: new Program(gl, shaders.SCREEN_VERTEX, shaders.GROUND_FRAGMENT),
      mesh: new Program(gl, shaders.MESH_VERTEX, shaders.MESH_FRAGMENT),
    };
    this.#shadowTarget = depthTarget(gl, SHADOW_SIDE);
    gl.enable(gl.DEPTH_TEST);
  }

  /**
   * @param {number} index Which of the page's frames.
   * @param {import("#camera").Lens} lens
   */
  draw(index, lens) {
    const gl = this.#gl;
    const { depth, sky, ground, mesh } = this.#programs;
    const placed = this.#place(index);
    const shadow = this.#shadow(lens);
    const { eye, slopes, toClip } = lens;
    const uniforms = { ...this.#look, ...shadow, eye, slopes, toClip, frame: lens.frame.flat(), eyeDistance: [lens.distance] };

    this.#begin(this.#shadowTarget, SHADOW_SIDE, SHADOW_SIDE);
    depth.use({ toClip: shadow.toShadow });
    drawMeshes(depth, placed);

    this.#begin(null, gl.drawingBufferWidth, gl.drawingBufferHeight);
    mesh.use(uniforms);
    drawMeshes(mesh, placed);
    gl.bindVertexArray(null);
    sky.use(uniforms);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    for (const { mesh: { model }, toWorld } of placed) {
      if (!model.ground) continue;
      ground.use({ ...uniforms, color: model.colors[0], toWorld: multiply(toWorld, fromPose(model.ground)) });
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
  }

  /** @param {number} index */
  #place(index) {
    return this.#parts.filter(({ actor }) => index < actor.track.length).map(({ actor, mesh }) => {
      mesh.shape(actor.rigidPoints ?? actor.track[index]);
      return { mesh, toWorld: actor.rigidPoints ? fromPose(actor.track[index]) : IDENTITY };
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
 * @param {{ mesh: Mesh, toWorld: number[] }[]} placed
 */
function drawMeshes(program, placed) {
  for (const { mesh, toWorld } of placed) {
    program.use({ toWorld, cloth: [Number(mesh.model.cloth)] });
    if (!mesh.model.ground) mesh.draw(program);
  }
}
