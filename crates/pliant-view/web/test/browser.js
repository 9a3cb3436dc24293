// Starts Chromium, from `$CHROMIUM` or `PATH`.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((at) => join(at, name)));
  return process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail("install Chromium, or set CHROMIUM");
}

/**
 * A blank page, and the list to which its errors are added.
 * @param {number} width
 * @param {number} height
 */
export async function openBrowser(width, height, offline = true) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--enable-unsafe-swiftshader"] });
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width, height }, reducedMotion: "reduce", offline, permissions });
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" || message.text().includes("INVALID")) complaints.push(message.text());
  });
  return { browser, page, complaints };
}

/**
 * Waits until what has been asked for is drawn.
 * @param {import("playwright-core").Page} page
 */
export const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
