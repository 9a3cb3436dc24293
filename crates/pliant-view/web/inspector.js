// The debugger's panel, and picking in the view while it is open.

import { element, fill, make } from "#dom";
import { Jobs } from "#jobs";
import { Layers } from "#layers";
import { pickAt, pickWithin } from "#pick";
import { Selection } from "#selection";

/** A press that moves fewer CSS pixels than this is a click. */
const CLICK_SLACK = 4;

export class Inspector {
  #run;
  #layers;
  #selection;
  #jobs;
  #panel = element("inspector", HTMLElement);
  #canvas = element("view", HTMLCanvasElement);
  /** @type {{ frame: import("#run").Frame, lens: import("#camera").Lens, solid: boolean } | null} What is on view. */
  #shown = null;
  /** @type {PointerEvent | null} */
  #press = null;
  #warningsShown = -1;

  /**
   * @param {import("#run").Run} run
   * @param {import("#run").Survey} survey
   * @param {() => void} changed
   * @param {AbortSignal} signal Ends it.
   */
  constructor(run, survey, changed, signal) {
    this.#run = run;
    this.#layers = new Layers(run, survey, changed);
    this.#selection = new Selection(run, survey, changed);
    this.#jobs = new Jobs(run, survey);

    const button = element("inspect", HTMLButtonElement);
    button.hidden = false;
    this.#showWarnings();
    button.onclick = () => {
      this.#panel.hidden = !document.body.classList.toggle("inspecting");
      button.ariaExpanded = String(!this.#panel.hidden);
      changed();
    };
    this.#canvas.addEventListener("pointerdown", (event) => (this.#press = this.#panel.hidden || event.button ? null : event), { signal });
    this.#canvas.addEventListener("pointermove", (event) => this.#showBox(event), { signal });
    this.#canvas.addEventListener("pointerup", (event) => this.#release(event), { signal });
  }

  /**
   * Brings the panel up to date, and says how to draw the frame.
   * @param {import("#run").Frame} frame
   * @param {import("#camera").Lens} lens
   */
  show(frame, lens) {
    this.#showWarnings();
    const style = this.#layers.style(frame);
    this.#shown = { frame, lens, solid: style.surfaces };
    if (!this.#panel.hidden) {
      style.lines.push(...this.#selection.show(frame));
      this.#jobs.show(frame);
    }
    return style;
  }

  /** A live run gains them as it goes. */
  #showWarnings() {
    const { warnings } = this.#run;
    if (this.#warningsShown === warnings.length) return;
    const count = (this.#warningsShown = warnings.length);
    fill(element("warnings", HTMLElement), warnings.map((warning) => make("li", warning)));
    element("warning-section", HTMLElement).hidden = !count;
    element("inspect", HTMLElement).textContent = count ? `Inspect · ${count} warning${count > 1 ? "s" : ""}` : "Inspect";
  }

  /** @param {PointerEvent} event */
  #showBox({ clientX: x, clientY: y }) {
    const [box, press] = [element("box", HTMLElement), this.#press];
    box.hidden = !(press?.ctrlKey || press?.metaKey);
    if (!press) return;
    const [left, top] = [Math.min(x, press.clientX), Math.min(y, press.clientY)];
    const [width, height] = [Math.abs(x - press.clientX), Math.abs(y - press.clientY)];
    Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const press = this.#press;
    this.#press = null;
    this.#showBox(event);
    if (!press || !this.#shown) return;
    const { frame, lens, solid } = this.#shown;
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const corners = [press, event].map(({ clientX: x, clientY: y }) => [(2 * (x - left)) / width - 1, 1 - (2 * (y - top)) / height]);
    let choice;
    if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < CLICK_SLACK) {
      choice = pickAt(this.#run, frame, lens, corners[1], solid);
    } else if (press.ctrlKey || press.metaKey) {
      // A `pin` list is one actor's: the chosen one's, or else that with the most vertices in the box.
      const choices = pickWithin(this.#run, frame, lens, corners).sort((a, b) => b.vertices.length - a.vertices.length);
      choice = choices.find(({ actor }) => actor === this.#selection.actor) ?? choices.at(0) ?? null;
    } else {
      return;
    }
    if (!event.shiftKey) this.#selection.choose(choice);
    else if (choice) this.#selection.extend(choice);
  }
}
