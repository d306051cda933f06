// The npm package, for Node: the functions without the elements.

import { readFileSync } from "node:fs";
import { initSync } from "../../target/pkg/wavebits.js";

export { assemble, disassemble, explain, lanes, reference } from "../src/api.js";

initSync({ module: readFileSync(new URL("wavebits.wasm", import.meta.url)) });
export { analyze, check, diff } from "../src/kernels.js";
export { run } from "../src/run.js";
