// The little of WebGL that the renderer needs, without its ceremony.

/** @typedef {WebGL2RenderingContext} GL */

const PREAMBLE = "#version 300 es\nprecision highp float;\nprecision highp sampler2DShadow;\n";

export class Program {
  #gl;
  #program;
  /** @type {Map<string, (values: number[]) => void>} */
  #setters = new Map();

  /**
   * @param {GL} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.#gl = gl;
    const program = (this.#program = gl.createProgram());
    const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, PREAMBLE + (type === gl.VERTEX_SHADER ? vertex : fragment));
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(logs.join("") + gl.getProgramInfoLog(program));

    for (let k = 0; k < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); k++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, k));
      const place = gl.getUniformLocation(program, name);
      this.#setters.set(name, (values) => {
        if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(place, false, values);
        else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(place, false, values);
        else if (type === gl.FLOAT_VEC3) gl.uniform3fv(place, values);
        else if (type === gl.FLOAT_VEC2) gl.uniform2fv(place, values);
        else gl.uniform1fv(place, values);
      });
    }
  }

  /**
   * Makes it current and sets those of the uniforms that it has.
   * @param {Record<string, number[]>} uniforms
   */
  use(uniforms) {
    this.#gl.useProgram(this.#program);
    for (const [name, values] of Object.entries(uniforms)) this.#setters.get(name)?.(values);
  }
}

/**
 * A square depth texture that filters its comparisons, and a framebuffer that draws into it.
 * @param {GL} gl
 * @param {number} side
 */
export function depthTarget(gl, side) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, side, side);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}
