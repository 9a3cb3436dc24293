// Gives the command's glTF files to Khronos's validator.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { pliant } from "./command.js";

/** @type {{ validateBytes(bytes: Uint8Array): Promise<{ issues: { messages: { severity: number }[] } }> }} */
const validator = createRequire(import.meta.url)("gltf-validator");
/** Errors are 0 and warnings 1. Above that are notes, such as that UVs have no texture. */
const WARNING = 1;

const folder = mkdtempSync(join(tmpdir(), "pliant-glb-"));
after(() => rmSync(folder, { recursive: true }));

/** @param {string[]} words */
async function validate(...words) {
  const file = join(folder, "run.glb");
  pliant(...words, "--out", file);
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)));
  assert.deepEqual(issues.messages.filter((message) => message.severity <= WARNING), []);
}

for (const line of pliant("demo").split("\n\n")[0].split("\n")) {
  const [name] = line.split(" ");
  test(`the demo ${name} is valid`, () => validate("demo", name, "--frames", "3"));
}

test("a single frame is valid", () => validate("demo", "flag", "--frames", "0"));

const SCENES = {
  "an empty scene": "",
  "a scene of a trigger, a lone plane and a removed cloth": `
    rigid_body = [
      { name = "a", shape = { type = "sphere", radius = 1 }, trigger = true },
      { name = "b", shape = { type = "plane" }, kind = "static", rotation = [10, 0, 0] },
    ]
    cloth = [{ name = "c", grid = { size = [1, 1], vertices = [2, 2] }, color = ["#000000", "#ffffff", "#ff0000"] }]
    action = [{ time = 0, remove = "c" }]`,
};
for (const [name, text] of Object.entries(SCENES)) {
  test(`${name} is valid`, () => {
    writeFileSync(join(folder, "scene.toml"), text);
    return validate("run", join(folder, "scene.toml"), "--frames", "3");
  });
}
