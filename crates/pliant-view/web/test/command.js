// Runs the command. `$PLIANT` names a built one; otherwise Cargo builds it.

import { execFileSync } from "node:child_process";

export const [COMMAND, ...PREFIX] = process.env.PLIANT ? [process.env.PLIANT] : ["cargo", "run", "-q", "-p", "pliant-cli", "--"];

/** @param {string[]} words */
export const pliant = (...words) => execFileSync(COMMAND, [...PREFIX, ...words], { encoding: "utf8", stdio: "pipe" });
