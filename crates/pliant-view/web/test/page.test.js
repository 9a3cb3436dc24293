// Has the command write a page, and drives it in Chromium.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { unpack } from "#run";
import { openBrowser } from "./browser.js";
import { pliant } from "./command.js";

const TITLE = "<b>Größe";
const CLOTH = "</script><img src=x>";
const SCENE = `
[world]
frames = 60
wind = [2, 0, 1]

[[rigid_body]]
name = "floor"
kind = "static"
shape = { type = "plane" }

[[rigid_body]]
name = "ball"
shape = { type = "sphere", radius = 0.2 }
position = [-0.5, 1, 0]
angular_velocity = [1, 2, 3]

[[cloth]]
name = "${CLOTH}"
grid = { size = [1, 1], vertices = [8, 8] }
position = [0, 1.5, 0]
pin = [0, 7]

[[action]]
time = 0.5
remove = "ball"
`;

const folder = mkdtempSync(join(tmpdir(), "pliant-page-"));
const [scene, html, trace] = ["toml", "html", "jsonl"].map((extension) => join(folder, `${TITLE}.${extension}`));
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
let complaints;

/** The middle of the view, clear of the title and the controls. */
const picture = async () => (await page.screenshot({ clip: { x: 0, y: 70, width: 480, height: 200 } })).toString("base64");
const clock = () => page.textContent("#clock");

before(async () => {
  writeFileSync(scene, SCENE);
  pliant("run", scene, "--out", html, "--out", trace);

  ({ browser, page, complaints } = await openBrowser(480, 400));
  await page.goto(pathToFileURL(html).href);
  await page.waitForSelector("#controls");
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test("the packed run is the trace, to within its rounding", async () => {
  const run = await unpack(readFileSync(html, "utf8").split('octet-stream">')[1].split("<")[0]);
  const lines = readFileSync(trace, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const [, ball, cloth] = run.actors;
  const ballsFrames = run.frames.filter((frame) => !frame.absent.has(ball.index));
  assert.deepEqual([cloth.name, run.frames.length, ballsFrames.length], [CLOTH, 61, 31]);

  const { origin } = run.header;
  lines.forEach(({ actors }, frame) => {
    const [points, pose] = [cloth, ball].map((actor) => [...actor.place.at(run.frames[frame])]);
    const errors = points.map((x, k) => x + origin[k % 3] - actors[CLOTH].positions.flat()[k]);
    if (actors.ball) errors.push(...pose.slice(3).map((x, k) => x - actors.ball.rotation[k]));
    assert.ok(errors.every((error) => Math.abs(error) < 1e-4), `frame ${frame}`);
  });
});

test("names stay text", async () => {
  assert.equal(await page.textContent("#title"), TITLE);
  assert.equal(await page.locator("b, img").count(), 0);
});

test("scrubbing and the arrow keys show other frames", async () => {
  const first = await picture();
  await page.locator("#timeline").fill("45");
  assert.equal(await clock(), "frame 45 · 0.75 s");
  assert.notEqual(await picture(), first);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await clock(), "frame 44 · 0.73 s");
  await page.keyboard.press("Home");
  assert.equal(await picture(), first);
});

test("dragging orbits, scrolling zooms, and a double click goes back", async () => {
  const home = await picture();
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(260, 210);
  await page.mouse.up();
  const turned = await picture();
  await page.mouse.wheel(0, 300);
  assert.equal(new Set([home, turned, await picture()]).size, 3);
  await page.mouse.dblclick(200, 200);
  assert.equal(await picture(), home);
});

test("it plays, and pauses", async () => {
  await page.click("#play");
  await page.waitForFunction(() => !document.getElementById("clock")?.textContent?.startsWith("frame 0 "));
  await page.keyboard.press(" ");
  const paused = await clock();
  await picture();
  assert.deepEqual([await page.textContent("#play"), await clock()], ["Play", paused]);
});

test("the browser has no complaints", () => assert.deepEqual(complaints, []));
