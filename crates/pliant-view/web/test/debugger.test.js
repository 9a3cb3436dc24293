// Drives the debugger's panel in Chromium, on a page from a file and on a live one.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { unpack } from "#run";
import { drawn, openBrowser } from "./browser.js";
import { COMMAND, PREFIX, pliant } from "./command.js";

/** Seen from above, the sheet fills the view, with vertex 12 in the middle and vertex 0 at the top left. */
const SCENE = `
[world]
frames = 120
air_density = 0

[[rigid_body]]
name = "floor"
kind = "static"
shape = { type = "plane" }

[[rigid_body]]
name = "<i>crate"
shape = { type = "box", size = [0.2, 0.2, 0.2] }
position = [0.3, 0.1, 0.3]
mass = 2

[[cloth]]
name = "<b>sheet"
grid = { size = [1, 1], vertices = [5, 5] }
position = [-0.5, 0.5, -0.5]
pin = [0, 4, 20, 24, { min = [8, 8, 8], max = [9, 9, 9] }]
stretch_stiffness = 200
tethers = false
mask = 0
`;

const folder = mkdtempSync(join(tmpdir(), "pliant-debugger-"));
const [scene, html, trace] = ["toml", "html", "jsonl"].map((extension) => join(folder, `scene.${extension}`));
const { browser, page, complaints } = await openBrowser(730, 400, false);

const picture = async () => (await page.screenshot({ clip: { x: 0, y: 70, width: 400, height: 200 } })).toString("base64");
const layer = (/** @type {string} */ name) => page.locator("#layers label", { hasText: name });
const pins = () => page.inputValue("#pins");
const fact = async (/** @type {string} */ label) => (await drawn(page), page.textContent(`#facts dt:text-is("${label}") + dd`));

before(async () => {
  writeFileSync(scene, SCENE);
  pliant("run", scene, "--view", "0,90", "--out", html, "--out", trace);
  await page.goto(pathToFileURL(html).href);
  await page.click("#inspect");
  await drawn(page);
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

test("warnings and names are shown, as text", async () => {
  assert.equal(await page.textContent("#inspect"), "Inspect · 1 warning");
  assert.match((await page.textContent("#warnings")) ?? "", /cloth `<b>sheet`.*holds no vertex/);
  assert.deepEqual(await page.locator("#actors option").allTextContents(), ["floor · static body", "<i>crate · dynamic body", "<b>sheet · cloth"]);
  assert.equal(await page.locator("aside b").count(), 0);
});

test("a click picks a vertex, a box picks many, and the list is copied", async () => {
  await page.mouse.click(200, 200);
  assert.equal(await pins(), "pin = [12]");
  assert.deepEqual([await fact("vertex 12"), await fact("vertices")], ["0.000, 0.500, 0.000", "25"]);

  await page.keyboard.down("Shift");
  await page.keyboard.down("Control");
  await page.mouse.move(180, 2);
  await page.mouse.down();
  await page.mouse.move(2, 180);
  await page.mouse.up();
  await page.keyboard.up("Control");
  assert.equal(await pins(), "pin = [0, 1, 5, 6, 12]");
  await page.mouse.click(200, 200);
  await page.keyboard.up("Shift");
  await page.click("#copy");
  await page.waitForSelector("#copy:text('Copied')");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "pin = [0, 1, 5, 6]");
});

test("a typed number finds its vertex", async () => {
  await page.fill("#pins", "24, 999");
  assert.equal(await fact("vertex 24"), "0.500, 0.500, 0.500");
});

test("each layer has its count, and changes the picture", async () => {
  await page.locator("#timeline").fill("120");
  await layer("Surfaces").click();
  const plain = await picture();
  const counts = { Wireframe: 56, Pins: 4, Shearing: 32, Colliders: 12 + 22, Contacts: 4 };
  for (const [name, count] of Object.entries(counts)) {
    await layer(name).click();
    // The contacts' forces point at the camera, and the pins are outside the part that is compared.
    assert.ok(["Pins", "Contacts"].includes(name) || (await picture()) !== plain, name);
    assert.equal(await layer(name).locator("small").textContent(), String(count));
    await layer(name).click();
  }
  assert.equal(await picture(), plain);
  await layer("Surfaces").click();
});

test("strain has a legend, and is that of the trace", async () => {
  const plain = await picture();
  await layer("Strain and stress").click();
  assert.notEqual(await picture(), plain);
  assert.match((await page.textContent("#legend")) ?? "", /^Stretch of cloth, %0/);

  const run = await unpack(readFileSync(html, "utf8").split('octet-stream">')[1].split("<")[0]);
  /** @type {number[][]} */
  const positions = JSON.parse(readFileSync(trace, "utf8").split("\n")[20]).actors["<b>sheet"].positions;
  const stretch = (/** @type {number} */ other) => Math.hypot(...positions[0].map((x, k) => x - positions[other][k])) / 0.25 - 1;
  const { fine, levels } = run.header.survey?.actors[2].gauge ?? assert.fail("cloth has no gauge");
  const level = levels * Math.asinh((100 * Math.max(stretch(1), stretch(5))) / fine);
  assert.ok(level > 3 && Math.abs(run.actors[2].heat.at(run.frames[20])[0] - level) <= 0.51, `level ${level}`);
});

test("a resting body shows its weight and its sleep, and the jobs their times", async () => {
  await page.selectOption("#actors", { index: 1 });
  assert.deepEqual([await fact("touches"), await fact("state"), await fact("mass")], ["floor, 19.6 N", "asleep", "2 kg"]);
  assert.ok(parseFloat((await page.textContent("#step-time")) ?? "") > 0);
  assert.ok((await page.locator("#jobs .inner").count()) > 0 && (await page.getAttribute("#arcs", "d")));
});

test("a live run is watched to its end, and can then be scrubbed", async () => {
  const program = spawn(COMMAND, [...PREFIX, "run", scene, "--frames", "60", "--live"], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const exited = once(program, "exit");
    const [said] = await once(program.stdout, "data");
    await page.goto(String(said).split(" ")[1]);
    await page.waitForSelector("#status:text('The program has ended')");
    await drawn(page);
    assert.equal(await page.textContent("#clock"), "frame 60 · 1.00 s");
    await page.keyboard.press("Home");
    assert.equal(await page.textContent("#clock"), "frame 0 · 0.00 s");
    assert.deepEqual(await exited, [0, null]);
  } finally {
    program.kill();
  }
});

test("the browser has no complaints", () => assert.deepEqual(complaints, []));
