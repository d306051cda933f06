// The JavaScript API, once the wasm has started. Its types and its promises are in www/npm/index.d.ts.

export { assemble, disassemble, explain } from "./code.js";
export { analyze, check, diff } from "./kernels.js";
export { run } from "./run.js";
export { lanes, reference } from "./search.js";
