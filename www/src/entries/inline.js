// wavebits.inline.js, which holds the wasm.

import { install } from "../classic.js";
import { startPacked } from "../packed.js";

install(startPacked);
