// wavebits.js, which finds the wasm beside itself.

import { install } from "../classic.js";
import { startFetched } from "../fetched.js";

install(startFetched);
