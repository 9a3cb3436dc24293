// Which frame shows: the clock, and the controls that change it.

import { clamp } from "#math";

/** Seconds for which the last frame is held before the run starts again. */
const HOLD = 0.5;
/** The most seconds that one tick may count for, so that a hidden tab does not skip ahead. */
const LONGEST_TICK = 0.25;

/**
 * @typedef {object} Controls
 * @property {HTMLButtonElement} play
 * @property {HTMLInputElement} timeline
 * @property {HTMLSelectElement} speed
 * @property {HTMLElement} clock
 */

export class Player {
  /** An index into the frames that the page holds. */
  index = 0;
  playing = false;
  #time = 0;
  /** @type {number | null} */
  #lastTick = null;
  #run;
  #controls;
  #changed;

  /**
   * @param {import("#run").Run} run
   * @param {Controls} controls
   * @param {() => void} changed
   */
  constructor(run, controls, changed) {
    this.#run = run;
    this.#controls = controls;
    this.#changed = changed;
    controls.timeline.max = String(run.frames.length - 1);
    controls.timeline.oninput = () => this.#pauseAt(controls.timeline.valueAsNumber);
    controls.play.onclick = () => this.#play(!this.playing);
    document.onkeydown = (event) => this.#press(event);
    this.#pauseAt(0);
    this.#play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  /** @param {number} now In seconds. */
  tick(now) {
    if (!this.playing) return;
    const { times } = this.#run;
    this.#time += Math.min(now - (this.#lastTick ?? now), LONGEST_TICK) * Number(this.#controls.speed.value);
    this.#lastTick = now;
    if (this.#time > times[times.length - 1] + HOLD) [this.#time, this.index] = [times[0], 0];
    // The nearest frame, so that a display at the run's own rate shows each one once despite jitter.
    while (times[this.index] + times[this.index + 1] < 2 * this.#time) this.index++;
    this.#show();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    /** @type {Record<string, number | undefined>} */
    const goals = { ArrowLeft: this.index - 1, ArrowRight: this.index + 1, Home: 0, End: Infinity };
    const goal = goals[event.key];
    if (event.target === this.#controls.speed || event.altKey || event.ctrlKey || event.metaKey) return;
    if (goal !== undefined) this.#pauseAt(goal);
    else if (event.key === " ") this.#play(!this.playing);
    else return;
    event.preventDefault();
  }

  /** @param {number} index */
  #pauseAt(index) {
    this.index = clamp(index, 0, this.#run.times.length - 1);
    this.#time = this.#run.times[this.index];
    this.#play(false);
  }

  /** @param {boolean} playing */
  #play(playing) {
    this.playing = playing && this.#run.times.length > 1;
    this.#lastTick = null;
    this.#controls.play.textContent = this.playing ? "Pause" : "Play";
    this.#show();
    this.#changed();
  }

  #show() {
    const { frames, times } = this.#run;
    this.#controls.timeline.valueAsNumber = this.index;
    this.#controls.clock.textContent = `frame ${frames[this.index]} · ${times[this.index].toFixed(2)} s`;
  }
}
