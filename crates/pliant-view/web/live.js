// Follows a running program. `src/live/mod.rs` sends the messages.

import { Run } from "#run";
import { Stream } from "#stream";

/** The most frames that are kept to scrub through, and the most numbers in all of them. */
const KEPT_FRAMES = 2400;
const KEPT_NUMBERS = 2 ** 26;

/**
 * Yields the run after each message, until the program ends. It is a new one if the program has restarted it.
 * @returns {AsyncGenerator<Run>}
 */
export async function* follow() {
  const { ok, body, status } = await fetch("/run");
  if (!ok || !body) throw new Error(`the program answered ${status}`);
  const take = taker(body.getReader());
  /** @type {Run | null} */
  let run = null;
  for (let head; (head = await take(8)); ) {
    const words = new DataView(head.buffer);
    const bytes = await take(words.getUint32(0, true));
    if (!bytes) return;
    if (!run || words.getUint32(4, true)) run = new Run(new Stream(bytes), true);
    else run.readFrames(new Stream(bytes));
    const room = Math.max(1, Math.min(KEPT_FRAMES, Math.floor(KEPT_NUMBERS / run.width)));
    run.dropped += run.frames.splice(0, run.frames.length - room).length;
    yield run;
  }
}

/**
 * Makes a function that gives the next so many bytes, or null at the end.
 * @param {ReadableStreamDefaultReader<Uint8Array>} reader
 */
function taker(reader) {
  /** @type {Uint8Array} */
  let rest = new Uint8Array();
  return async (/** @type {number} */ count) => {
    const bytes = new Uint8Array(count);
    for (let filled = 0; filled < count; ) {
      const chunk = rest.length ? rest : (await reader.read().catch(() => null))?.value;
      if (!chunk) return null;
      const part = chunk.subarray(0, count - filled);
      bytes.set(part, filled);
      [filled, rest] = [filled + part.length, chunk.subarray(part.length)];
    }
    return bytes;
  };
}
