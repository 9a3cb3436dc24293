// Joins the page's parts. Nothing is drawn unless something has changed.

import { Camera } from "#camera";
import { Player } from "#player";
import { Renderer } from "#renderer";
import { unpack } from "#run";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

async function start() {
  const run = await unpack(element("run", HTMLScriptElement).text);
  document.title = `${run.title} · Pliant`;
  element("title", HTMLElement).textContent = run.title;

  const canvas = element("view", HTMLCanvasElement);
  const gl = canvas.getContext("webgl2", { alpha: false });
  if (!gl) throw new Error("this browser offers no WebGL 2");
  let renderer = new Renderer(gl, run);

  let requested = false;
  const redraw = () => {
    if (!requested) requestAnimationFrame(draw);
    requested = true;
  };
  const draw = (/** @type {number} */ milliseconds) => {
    requested = false;
    player.tick(milliseconds / 1000);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    renderer.draw(player.index, camera.lens());
    if (player.playing) redraw();
  };

  const camera = new Camera(canvas, run.camera, redraw);
  const controls = {
    play: element("play", HTMLButtonElement),
    timeline: element("timeline", HTMLInputElement),
    speed: element("speed", HTMLSelectElement),
    clock: element("clock", HTMLElement),
  };
  const player = new Player(run, controls, redraw);
  new ResizeObserver(redraw).observe(canvas);
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => {
    renderer = new Renderer(gl, run);
    redraw();
  });
  element("controls", HTMLElement).hidden = false;
}

const notice = element("notice", HTMLElement);
start().then(
  () => (notice.hidden = true),
  (error) => (notice.textContent = `The run cannot be shown: ${error.message}`),
);
