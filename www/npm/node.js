// The npm package, for Node: the functions without the elements.

import { readFileSync } from "node:fs";
import { initSync } from "../../target/pkg/wavebits.js";

export * from "../src/api/index.js";

initSync({ module: readFileSync(new URL("wavebits.wasm", import.meta.url)) });
