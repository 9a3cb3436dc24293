// One model's vertices on the graphics card.

/** Numbers in a vertex: a position, a normal and a level of heat. */
const STRIDE = 7;

export class Mesh {
  #gl;
  #array;
  #buffer;
  #vertices;
  /** @type {object | null} What its vertices were last made from. */
  #source = null;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("#run").Model} model
   */
  constructor(gl, model) {
    this.model = model;
    this.#gl = gl;
    this.#vertices = new Float32Array(STRIDE * model.vertices);
    this.#array = gl.createVertexArray();
    this.#buffer = gl.createBuffer();
    gl.bindVertexArray(this.#array);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, model.indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    for (const attribute of [0, 1, 2]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, attribute < 2 ? 3 : 1, gl.FLOAT, false, 4 * STRIDE, 12 * attribute);
    }
  }

  /**
   * Moves the vertices to an actor's points, unless they are there already.
   * @param {import("#run").Actor} actor
   * @param {import("#run").Frame} frame
   */
  shape(actor, frame) {
    if (this.#source === (actor.rigidPoints ?? frame)) return;
    this.#source = actor.rigidPoints ?? frame;
    const [points, levels] = [actor.rigidPoints ?? actor.place.at(frame), actor.heat.at(frame)];
    const { pointOf, indices } = this.model;
    const vertices = this.#vertices.fill(0);
    for (let vertex = 0; vertex < pointOf.length; vertex++) {
      for (let k = 0; k < 3; k++) vertices[STRIDE * vertex + k] = points[3 * pointOf[vertex] + k];
      if (levels.length) vertices[STRIDE * vertex + 6] = levels[pointOf[vertex]];
    }
    sumNormals(vertices, indices);
    this.#gl.bindBuffer(this.#gl.ARRAY_BUFFER, this.#buffer);
    this.#gl.bufferData(this.#gl.ARRAY_BUFFER, vertices, this.#gl.DYNAMIC_DRAW);
  }

  /**
   * @param {import("#gl").Program} program
   * @param {number[]} [tint] A colour in place of its own.
   */
  draw(program, tint) {
    const { colors, triangles } = this.model;
    const firstOf = (/** @type {number} */ band) => 3 * Math.ceil((band * triangles) / colors.length);
    this.#gl.bindVertexArray(this.#array);
    colors.forEach((color, band) => {
      program.use({ color: tint ?? color });
      this.#gl.drawElements(this.#gl.TRIANGLES, firstOf(band + 1) - firstOf(band), this.#gl.UNSIGNED_INT, 4 * firstOf(band));
    });
  }
}

/**
 * Adds each face's area normal to its corners, turned over if it opposes the sum so far.
 * @param {Float32Array} v
 * @param {Int32Array} indices
 */
function sumNormals(v, indices) {
  for (let first = 0; first < indices.length; first += 3) {
    const a = STRIDE * indices[first], b = STRIDE * indices[first + 1], c = STRIDE * indices[first + 2];
    const ux = v[b] - v[a], uy = v[b + 1] - v[a + 1], uz = v[b + 2] - v[a + 2];
    const wx = v[c] - v[a], wy = v[c + 1] - v[a + 1], wz = v[c + 2] - v[a + 2];
    const x = uy * wz - uz * wy, y = uz * wx - ux * wz, z = ux * wy - uy * wx;
    for (let corner = first; corner < first + 3; corner++) {
      const n = STRIDE * indices[corner] + 3;
      const sign = v[n] * x + v[n + 1] * y + v[n + 2] * z < 0 ? -1 : 1;
      v[n] += sign * x;
      v[n + 1] += sign * y;
      v[n + 2] += sign * z;
    }
  }
}
