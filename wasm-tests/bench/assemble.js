// Times the npm package's `assemble` in Node. The arguments are a processor, a source, and the bytes that it must give.
// Prints the seconds of the call, which is the first.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** @type {typeof import("../../www/npm/index.js")} */
const { assemble } = await import(new URL("../../target/npm/node.js", import.meta.url).href);

const [mcpu, source, expected] = process.argv.slice(2);
const text = readFileSync(source, "utf8");
const start = performance.now();
const result = assemble(text, { mcpu });
const seconds = (performance.now() - start) / 1000;
assert.ok(result.ok && readFileSync(expected).equals(result.bytes), `the bytes differ from ${expected}`);
console.log(seconds);
