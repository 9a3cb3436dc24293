// Draws the debugger's lines and dots.

import { Program } from "#gl";
import * as shaders from "#shaders";

/** In CSS pixels. */
const BOLD_WIDTH = 2;
const DOT_WIDTH = 6;
/** How strongly a bold line shows through what hides it. */
const HIDDEN_OPACITY = 0.3;

/**
 * @typedef {object} Lines
 * @property {Float32Array} ends Two points for each. If they are the same, a bold line is a dot.
 * @property {number[]} color In sRGB, of 255.
 * @property {boolean} bold
 */

export class LinePainter {
  #gl;
  #thin;
  #bold;
  #array;
  /** @type {Map<Lines, WebGLBuffer>} Those that were drawn last. */
  #buffers = new Map();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#thin = new Program(gl, shaders.LINE_VERTEX, shaders.LINE_FRAGMENT);
    this.#bold = new Program(gl, shaders.BOLD_LINE_VERTEX, shaders.LINE_FRAGMENT);
    this.#array = gl.createVertexArray();
  }

  /**
   * @param {Lines[]} all
   * @param {import("#camera").Lens} lens
   */
  draw(all, { eye, toClip }) {
    const gl = this.#gl;
    for (const [lines, buffer] of this.#buffers) {
      if (!all.includes(lines) && this.#buffers.delete(lines)) gl.deleteBuffer(buffer);
    }
    const pixel = [gl.drawingBufferWidth, gl.drawingBufferHeight].map((side) => devicePixelRatio / side);
    gl.bindVertexArray(this.#array);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    for (const lines of all.filter(({ ends }) => ends.length)) {
      const uniforms = { eye, toClip, pixel, widths: [BOLD_WIDTH, DOT_WIDTH], ink: lines.color.map((c) => c / 255) };
      this.#bind(lines);
      if (lines.bold) {
        this.#drawBold(lines, uniforms);
      } else {
        this.#thin.use({ ...uniforms, opacity: [0.85] });
        gl.drawArrays(gl.LINES, 0, lines.ends.length / 3);
      }
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /**
   * @param {Lines} lines
   * @param {Record<string, number[]>} uniforms
   */
  #drawBold({ ends }, uniforms) {
    const gl = this.#gl;
    for (const [test, opacity] of [[gl.GEQUAL, HIDDEN_OPACITY], [gl.LESS, 1]]) {
      gl.depthFunc(test);
      this.#bold.use({ ...uniforms, opacity: [opacity] });
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, ends.length / 6);
    }
  }

  /**
   * A thin line's ends are two vertices. A bold line is an instance of a quad, whose corners all see both ends.
   * @param {Lines} lines
   */
  #bind(lines) {
    const gl = this.#gl;
    const buffer = this.#buffers.get(lines) ?? gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    if (!this.#buffers.has(lines)) gl.bufferData(gl.ARRAY_BUFFER, lines.ends, gl.STREAM_DRAW);
    this.#buffers.set(lines, buffer);
    for (const end of [0, 1]) {
      gl.enableVertexAttribArray(end);
      gl.vertexAttribPointer(end, 3, gl.FLOAT, false, lines.bold ? 24 : 12, lines.bold ? 12 * end : 0);
      gl.vertexAttribDivisor(end, Number(lines.bold));
    }
  }
}
