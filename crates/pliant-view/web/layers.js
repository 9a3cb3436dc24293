// The debugger's layers: their switches, their lines and their legend.

import { css, element, fill, make, rounded } from "#dom";

/** A heat scale reaches at least this level, so that rounding alone never looks alarming. */
const LEAST_TOP = 15;

/** @typedef {import("#run").Frame} Frame */

export class Layers {
  #run;
  #survey;
  #switches;
  #lineSwitches;
  /** @type {Map<string, number>} For each gauge by name, the highest level of the run so far. */
  #tops = new Map();
  /** @type {WeakSet<Frame>} */
  #measured = new WeakSet();
  /** @type {{ frame: Frame | null, lines: Map<number, import("#lines").Lines> }} */
  #cache = { frame: null, lines: new Map() };

  /**
   * @param {import("#run").Run} run
   * @param {import("#run").Survey} survey
   * @param {() => void} changed
   */
  constructor(run, survey, changed) {
    this.#run = run;
    this.#survey = survey;
    const ramp = `linear-gradient(to right, ${survey.heat.colors.map(css).join(", ")})`;
    document.body.style.setProperty("--heat", ramp);
    this.#switches = {
      surfaces: makeSwitch("Surfaces", "#c4c8ce"),
      heat: makeSwitch(survey.heat.name, ramp),
      sleep: makeSwitch(survey.sleep.name, css(survey.sleep.color)),
    };
    this.#switches.surfaces.box.checked = true;
    this.#lineSwitches = survey.layers.map(({ name, color }) => makeSwitch(name, css(color)));
    const list = element("layers", HTMLElement);
    fill(list, [...Object.values(this.#switches), ...this.#lineSwitches].map(({ label }) => label));
    list.onchange = changed;
  }

  /**
   * How to draw a frame. It also brings the counts and the legend up to date.
   * @param {Frame} frame
   * @returns {import("#renderer").Style}
   */
  style(frame) {
    const { surfaces, heat, sleep } = this.#switches;
    frame.figures.forEach(({ bound, free, omitted }, layer) => {
      const count = bound.length / 3 + free.length / 6;
      this.#lineSwitches[layer].count.textContent = omitted ? `${count} of ${count + omitted}` : String(count);
    });
    sleep.count.textContent = String(frame.asleep.size);
    this.#showLegend(heat.box.checked);
    const asleep = sleep.box.checked ? [...frame.asleep] : [];
    return {
      surfaces: surfaces.box.checked,
      heatColors: this.#survey.heat.colors,
      heatTops: heat.box.checked ? this.#survey.actors.map(({ gauge }) => (gauge && this.#tops.get(gauge.name)) ?? 0) : [],
      tints: new Map(asleep.map((actor) => [actor, this.#survey.sleep.color])),
      lines: this.#lineSwitches.flatMap(({ box }, layer) => (box.checked ? [this.#lines(frame, layer)] : [])),
    };
  }

  /**
   * @param {Frame} frame
   * @param {number} layer
   */
  #lines(frame, layer) {
    if (this.#cache.frame !== frame) this.#cache = { frame, lines: new Map() };
    const { color, bold } = this.#survey.layers[layer];
    const lines = this.#cache.lines.get(layer) ?? { color, bold, ends: lineEnds(this.#run, frame, frame.figures[layer]) };
    this.#cache.lines.set(layer, lines);
    return lines;
  }

  /** @param {boolean} shown */
  #showLegend(shown) {
    const legend = element("legend", HTMLElement);
    legend.hidden = !shown;
    if (!shown) return;
    this.#measure();
    const gauges = new Map(this.#survey.actors.flatMap(({ gauge }) => (gauge ? [[gauge.name, gauge]] : [])));
    fill(legend, [...gauges.values()].map(({ name, unit, fine, levels }) => {
      const top = this.#tops.get(name) ?? LEAST_TOP;
      const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => make("span", rounded(fine * Math.sinh((share * top) / levels), 2)));
      return make("figure", make("figcaption", `${name}, ${unit}`), make("div", ...ticks));
    }));
  }

  #measure() {
    for (const frame of this.#run.frames.filter((frame) => !this.#measured.has(frame))) {
      this.#measured.add(frame);
      this.#survey.actors.forEach(({ gauge }, actor) => {
        if (!gauge) return;
        const levels = this.#run.actors[actor].heat.at(frame);
        let top = this.#tops.get(gauge.name) ?? LEAST_TOP;
        for (let k = 0; k < levels.length; k++) top = Math.max(top, levels[k]);
        this.#tops.set(gauge.name, top);
      });
    }
  }
}

/**
 * @param {string} name
 * @param {string} background
 */
function makeSwitch(name, background) {
  const [box, swatch, count] = [make("input"), make("i"), make("small")];
  box.type = "checkbox";
  swatch.style.background = background;
  return { box, count, label: make("label", box, swatch, make("span", name), count) };
}

/**
 * @param {import("#run").Run} run
 * @param {Frame} frame
 * @param {Pick<import("#run").Figure, "bound" | "free">} figure
 */
export function lineEnds(run, frame, { bound, free }) {
  const ends = new Float32Array(free.length + 2 * bound.length);
  ends.set(free);
  /** @type {Float32Array | null} */
  let nodes = null;
  let filled = free.length;
  for (let k = 0; k < bound.length; k += 3) {
    if (k === 0 || bound[k] !== bound[k - 3]) nodes = frame.absent.has(bound[k]) ? null : run.actors[bound[k]].nodes(frame);
    for (let end = 1; nodes && end < 3; end++) {
      for (let axis = 0; axis < 3; axis++) ends[filled++] = nodes[3 * bound[k + end] + axis];
    }
  }
  return ends.subarray(0, filled);
}
