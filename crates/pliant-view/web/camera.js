// A camera that orbits a target under the mouse, or under one or two fingers.

import { addScaled, axes, clamp, lookFrom, multiply, perspective } from "#math";

/** Radians of orbit for a drag as long as the view is high. */
const ORBIT_RATE = 4;
/** The distance grows by a factor of e for this many pixels of scrolling. */
const ZOOM_PIXELS = 700;
/** The distance stays within this factor of where it began. */
const ZOOM_RANGE = 200;
/** Nothing nearer than this share of the distance is drawn, which leaves depth fine enough for layers of cloth. */
const NEAR = 0.02;

export class Camera {
  #canvas;
  #home;
  #view;
  /** @type {Map<number, PointerEvent>} The last event of each pointer that is down. */
  #pointers = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("#run").View} home
   * @param {() => void} changed
   */
  constructor(canvas, home, changed) {
    this.#canvas = canvas;
    this.#home = home;
    this.#view = { ...home };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      // With Ctrl or ⌘, a drag picks.
      if (!event.ctrlKey && !event.metaKey) this.#pointers.set(event.pointerId, event);
    };
    canvas.onlostpointercapture = (event) => this.#pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      if (this.#drag(event)) changed();
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.ondblclick = () => {
      this.#view = { ...home };
      changed();
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(event.deltaY / ZOOM_PIXELS));
      changed();
    };
  }

  /** Where it is now, and how it projects the world. */
  lens() {
    const { target, distance, yaw, pitch } = this.#view;
    const frame = axes(yaw, pitch);
    const eye = addScaled(target, frame[2], distance);
    const slopes = this.#slopes();
    const toClip = multiply(perspective(slopes, NEAR * distance), lookFrom(frame, eye));
    return { target, distance, eye, frame, slopes, toClip };
  }

  /** A window narrower than the one that the scene was framed for sees more above and below instead. */
  #slopes() {
    const aspect = this.#canvas.width / this.#canvas.height;
    const vertical = this.#home.halfView * Math.max(1, this.#home.aspect / aspect);
    return [vertical * aspect, vertical];
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return false;
    this.#pointers.set(event.pointerId, event);
    const height = this.#canvas.clientHeight;
    const [right, down] = [(event.clientX - last.clientX) / height, (event.clientY - last.clientY) / height];
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = (/** @type {PointerEvent} */ a) => 1 + Math.hypot(a.clientX - other.clientX, a.clientY - other.clientY);
      this.#zoom(gap(last) / gap(event));
      this.#pan(right / 2, down / 2);
    } else if (event.buttons > 1 || event.shiftKey) {
      this.#pan(right, down);
    } else {
      this.#view.yaw -= ORBIT_RATE * right;
      this.#view.pitch = clamp(this.#view.pitch + ORBIT_RATE * down, -Math.PI / 2, Math.PI / 2);
    }
    return true;
  }

  /**
   * @param {number} right In heights of the view.
   * @param {number} down
   */
  #pan(right, down) {
    const { target, distance, frame, slopes } = this.lens();
    const height = 2 * distance * slopes[1];
    this.#view.target = addScaled(addScaled(target, frame[0], -right * height), frame[1], down * height);
  }

  /** @param {number} factor */
  #zoom(factor) {
    const { distance } = this.#home;
    this.#view.distance = clamp(this.#view.distance * factor, distance / ZOOM_RANGE, distance * ZOOM_RANGE);
  }
}

/** @typedef {ReturnType<Camera["lens"]>} Lens */
