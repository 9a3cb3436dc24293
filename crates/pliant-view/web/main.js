// Joins the page's parts. Nothing is drawn unless something has changed.

import { Camera } from "#camera";
import { element } from "#dom";
import { Inspector } from "#inspector";
import { follow } from "#live";
import { Player } from "#player";
import { Renderer } from "#renderer";
import { unpack } from "#run";

const notice = element("notice", HTMLElement);
const canvas = element("view", HTMLCanvasElement);

/**
 * Shows a run until `signal` ends it. Returns the function to call when the run has grown.
 * @param {import("#run").Run} run
 * @param {AbortSignal} signal
 */
function show(run, signal) {
  const { title, camera: home, survey } = run.header;
  document.title = `${title} · Pliant`;
  element("title", HTMLElement).textContent = title;

  const gl = canvas.getContext("webgl2", { alpha: false });
  if (!gl) throw new Error("this browser offers no WebGL 2");
  let renderer = new Renderer(gl, run);

  let requested = false;
  const redraw = () => {
    if (!requested) requestAnimationFrame(draw);
    requested = true;
  };
  const draw = (/** @type {number} */ milliseconds) => {
    if (signal.aborted) return;
    requested = false;
    player.tick(milliseconds / 1000);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    const [frame, lens] = [run.frames[player.index], camera.lens()];
    renderer.draw(frame, lens, inspector?.show(frame, lens));
    if (player.playing && !run.live) redraw();
  };

  const camera = new Camera(canvas, home, redraw);
  const player = new Player(run, redraw);
  const inspector = survey && new Inspector(run, survey, redraw, signal);
  const sizes = new ResizeObserver(redraw);
  sizes.observe(canvas);
  signal.onabort = () => sizes.disconnect();
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), { signal });
  const restore = () => {
    renderer = new Renderer(gl, run);
    redraw();
  };
  canvas.addEventListener("webglcontextrestored", restore, { signal });
  element("controls", HTMLElement).hidden = false;
  notice.hidden = true;
  return redraw;
}

async function watch() {
  const status = element("status", HTMLElement);
  notice.textContent = "Waiting for the program's next frame…";
  /** @type {import("#run").Run | undefined} */
  let shown;
  let [stop, grown] = [new AbortController(), () => {}];
  for await (const run of follow()) {
    if (run !== shown) {
      stop.abort();
      [shown, stop] = [run, new AbortController()];
      grown = show(run, stop.signal);
      status.textContent = "Live";
    }
    grown();
  }
  if (!shown) throw new Error("the program ended before it sent a frame");
  status.textContent = "The program has ended";
}

try {
  const packed = element("run", HTMLScriptElement).text;
  if (packed) show(await unpack(packed), new AbortController().signal);
  else await watch();
} catch (error) {
  notice.hidden = false;
  notice.textContent = `The run cannot be shown: ${error instanceof Error ? error.message : error}`;
}
