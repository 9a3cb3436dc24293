// The step's job graph: a row for each job with its time, and an arc to it from each job that it waits for.

import { element, fill, make } from "#dom";

/** In CSS pixels, as in the style sheet. */
const ROW = 18;
const GUTTER = 26;

export class Jobs {
  #run;
  #jobs;
  #rows;

  /**
   * @param {import("#run").Run} run
   * @param {import("#run").Survey} survey
   */
  constructor(run, { jobs }) {
    this.#run = run;
    this.#jobs = jobs;
    this.#rows = jobs.map(({ name, parent }) => {
      const cells = { name: make("span", name), now: make("span"), mean: make("span") };
      const row = make("li", ...Object.values(cells));
      row.classList.toggle("inner", parent !== null);
      return { row, ...cells };
    });
    fill(element("jobs", HTMLElement), this.#rows.map(({ row }) => row));

    const height = (/** @type {string} */ name) => ROW * (0.5 + jobs.findIndex((job) => !job.parent && job.name === name));
    const arcs = jobs.flatMap(({ name, after }) => after.map((before) => {
      const [from, to] = [height(before), height(name)];
      const bulge = GUTTER - Math.min(GUTTER, 2.5 * Math.sqrt(Math.abs(to - from)));
      return `M${GUTTER} ${from}C${bulge} ${from} ${bulge} ${to} ${GUTTER} ${to}m-4 -3l4 3l-4 3`;
    }));
    element("arcs", SVGPathElement).setAttribute("d", arcs.join(""));
  }

  /** @param {import("#run").Frame} frame */
  show(frame) {
    const stepped = this.#run.frames.filter(({ timings }) => timings.some(([, calls]) => calls));
    const timing = (/** @type {import("#run").Frame} */ { timings }, /** @type {number} */ job) => timings[job] ?? [0, 0];
    const total = this.#jobs.reduce((sum, { parent }, job) => sum + (parent ? 0 : timing(frame, job)[0]), 0);
    const milliseconds = (/** @type {number} */ microseconds) => (microseconds / 1000).toFixed(3);
    element("step-time", HTMLElement).textContent = `${milliseconds(total)} ms`;
    this.#rows.forEach(({ row, name, now, mean }, job) => {
      const [time, calls] = timing(frame, job);
      name.textContent = this.#jobs[job].name + (calls > 1 ? ` ×${calls}` : "");
      now.textContent = milliseconds(time);
      mean.textContent = milliseconds(stepped.reduce((sum, each) => sum + timing(each, job)[0], 0) / (stepped.length || 1));
      row.style.setProperty("--share", `${Math.min(100, (100 * time) / (total || 1))}%`);
    });
  }
}
