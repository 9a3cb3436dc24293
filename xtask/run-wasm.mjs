// Runs the `main` of a wasm32-unknown-unknown program, and prints the bytes that it hands over.

import { readFileSync } from "node:fs";

const host = { put_byte: (byte) => process.stdout.write(Uint8Array.of(byte)) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
