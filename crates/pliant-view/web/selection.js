// The chosen actor and its chosen vertices: the list, the properties and the `pin` line.

import { element, fill, make, rounded, showFacts } from "#dom";
import { lineEnds } from "#layers";

/** In sRGB. */
const INK = [0, 200, 60];
/** An actor's contacts past this many are left off its properties. */
const LISTED_CONTACTS = 6;

/** @typedef {import("#run").Frame} Frame */

export class Selection {
  /** @type {import("#run").Actor | null} */
  actor = null;
  /** @type {number[]} In the order that they were chosen. */
  #vertices = [];
  #run;
  #survey;
  #changed;
  #list = element("actors", HTMLSelectElement);
  #text = element("pins", HTMLTextAreaElement);

  /**
   * @param {import("#run").Run} run
   * @param {import("#run").Survey} survey
   * @param {() => void} changed
   */
  constructor(run, survey, changed) {
    this.#run = run;
    this.#survey = survey;
    this.#changed = changed;
    element("actor-count", HTMLElement).textContent = String(run.actors.length);
    fill(this.#list, run.actors.map(({ name }, index) => make("option", `${name} · ${survey.actors[index].kind}`)));
    this.#list.size = Math.min(Math.max(run.actors.length, 2), 6);
    this.#list.onchange = () => this.choose({ actor: run.actors[this.#list.selectedIndex], vertices: [] });
    this.#text.oninput = () => this.#readText();
    element("copy", HTMLButtonElement).onclick = () => this.#copy();
    this.choose(null);
  }

  /** @param {import("#pick").Choice | null} choice */
  choose(choice) {
    this.actor = choice?.actor ?? null;
    this.#vertices = choice?.vertices ?? [];
    this.#list.selectedIndex = this.actor?.index ?? -1;
    this.#text.value = `pin = [${[...this.#vertices].sort((a, b) => a - b).join(", ")}]`;
    element("pin-tools", HTMLElement).hidden = !this.actor || this.actor.rigidPoints !== null;
    element("copy", HTMLElement).textContent = "Copy";
    this.#changed();
  }

  /**
   * Adds vertices to those chosen, or takes them away if all are there already.
   * @param {import("#pick").Choice} choice
   */
  extend({ actor, vertices }) {
    const all = new Set(actor === this.actor ? this.#vertices : []);
    const removes = vertices.every((vertex) => all.has(vertex));
    vertices.forEach((vertex) => (removes ? all.delete(vertex) : all.add(vertex)));
    this.choose({ actor, vertices: [...all] });
  }

  /**
   * Shows the chosen actor's properties at a frame, and gives the lines that mark the choice.
   * @param {Frame} frame
   * @returns {import("#lines").Lines[]}
   */
  show(frame) {
    const { actor } = this;
    showFacts("facts", actor ? [...this.#state(actor, frame), ...this.#survey.actors[actor.index].facts] : []);
    if (!actor) return [];
    const start = actor.outlineStart;
    const outline = Array.from({ length: actor.outline.length / 6 }, (_, line) => [actor.index, start + 2 * line, start + 2 * line + 1]);
    const bound = Int32Array.from([...outline, ...this.#vertices.map((vertex) => [actor.index, vertex, vertex])].flat());
    return [{ color: INK, bold: true, ends: lineEnds(this.#run, frame, { bound, free: new Float32Array() }) }];
  }

  /**
   * @param {import("#run").Actor} actor
   * @param {Frame} frame
   * @returns {[string, string][]}
   */
  #state(actor, frame) {
    if (frame.absent.has(actor.index)) return [["state", "removed"]];
    const position = (/** @type {Float32Array} */ points, index = 0) =>
      this.#run.header.origin.map((start, axis) => (start + points[3 * index + axis]).toFixed(3)).join(", ");
    const vertex = this.#vertices.at(-1);
    /** @type {[string, string][]} */
    const facts = [["state", frame.asleep.has(actor.index) ? "asleep" : "awake"]];
    if (actor.rigidPoints) facts.push(["position", position(actor.place.at(frame))]);
    if (vertex !== undefined) facts.push([`vertex ${vertex}`, position(actor.vertices(frame), vertex)]);
    const contacts = frame.contacts.filter(([a, b]) => a === actor.index || b === actor.index);
    for (const [a, b, force] of contacts.slice(0, LISTED_CONTACTS)) {
      facts.push(["touches", `${this.#run.actors[a === actor.index ? b : a].name}, ${rounded(force ?? NaN)} N`]);
    }
    return facts;
  }

  /** Typing numbers finds those vertices. */
  #readText() {
    const count = this.actor?.vertices(this.#run.frames[0]).length ?? 0;
    const numbers = (this.#text.value.match(/\d+/g) ?? []).map(Number);
    this.#vertices = [...new Set(numbers.filter((vertex) => 3 * vertex < count))];
    this.#changed();
  }

  async #copy() {
    const button = element("copy", HTMLElement);
    try {
      await navigator.clipboard.writeText(this.#text.value);
      button.textContent = "Copied";
    } catch {
      this.#text.select();
      button.textContent = "Press Ctrl+C";
    }
  }
}
