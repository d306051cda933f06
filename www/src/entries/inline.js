// wavebits.inline.js, which holds the wasm.

import { install } from "../classic.js";
import { startEmbedded } from "../embedded.js";

install(startEmbedded);
