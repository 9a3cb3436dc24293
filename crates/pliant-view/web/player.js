// Which frame shows: the clock, and the controls that change it. To play a live run is to show its newest frame.

import { element } from "#dom";
import { clamp } from "#math";

/** Seconds for which the last frame is held before the run starts again. */
const HOLD = 0.5;
/** The most seconds that one tick may count for, so that a hidden tab does not skip ahead. */
const LONGEST_TICK = 0.25;

export class Player {
  playing = false;
  /** Counts from the run's first frame, even if that has been dropped. */
  #position = 0;
  #time = 0;
  /** @type {number | null} */
  #lastTick = null;
  #run;
  #changed;
  #button = element("play", HTMLButtonElement);
  #timeline = element("timeline", HTMLInputElement);
  #speed = element("speed", HTMLSelectElement);

  /**
   * @param {import("#run").Run} run
   * @param {() => void} changed
   */
  constructor(run, changed) {
    this.#run = run;
    this.#changed = changed;
    this.#speed.hidden = run.live;
    this.#timeline.oninput = () => this.#pauseAt(this.#timeline.valueAsNumber);
    this.#button.onclick = () => this.#play(!this.playing);
    document.onkeydown = (event) => this.#press(event);
    this.#pauseAt(0);
    this.#play(run.live || !matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  /** An index into the frames that the page holds. */
  get index() {
    return clamp(this.#position - this.#run.dropped, 0, this.#run.frames.length - 1);
  }

  /** @param {number} now In seconds. */
  tick(now) {
    const { frames, live, dropped } = this.#run;
    if (this.playing && live) {
      this.#position = dropped + frames.length - 1;
    } else if (this.playing) {
      this.#time += Math.min(now - (this.#lastTick ?? now), LONGEST_TICK) * Number(this.#speed.value);
      this.#lastTick = now;
      if (this.#time > frames[frames.length - 1].time + HOLD) [this.#time, this.#position] = [frames[0].time, 0];
      // The nearest frame, so that a display at the run's own rate shows each one once despite jitter.
      while (frames[this.index].time + frames[this.index + 1]?.time < 2 * this.#time) this.#position++;
    }
    this.#show();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    /** @type {Record<string, number | undefined>} */
    const goals = { ArrowLeft: this.index - 1, ArrowRight: this.index + 1, Home: 0, End: Infinity };
    const goal = goals[event.key];
    // These controls have their own use for the key.
    const owners = event.key === " " ? "select, aside *, #inspect" : "select, textarea";
    if (event.target instanceof Element && event.target.matches(owners)) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (goal !== undefined) this.#pauseAt(goal);
    else if (event.key === " ") this.#play(!this.playing);
    else return;
    event.preventDefault();
  }

  /** @param {number} index */
  #pauseAt(index) {
    const { frames, dropped } = this.#run;
    this.#position = dropped + clamp(index, 0, frames.length - 1);
    this.#time = frames[this.index].time;
    this.#play(false);
  }

  /** @param {boolean} playing */
  #play(playing) {
    this.playing = playing && (this.#run.live || this.#run.frames.length > 1);
    this.#lastTick = null;
    this.#button.textContent = this.playing ? "Pause" : "Play";
    this.#show();
    this.#changed();
  }

  #show() {
    const { number, time } = this.#run.frames[this.index];
    this.#timeline.max = String(this.#run.frames.length - 1);
    this.#timeline.valueAsNumber = this.index;
    element("clock", HTMLElement).textContent = `frame ${number} · ${time.toFixed(2)} s`;
  }
}
