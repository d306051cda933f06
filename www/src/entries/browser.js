// The npm package, for bundlers. It holds the wasm, since each bundler has its own way to carry a separate file.

import { startEmbedded } from "../embedded.js";
import { defineElements } from "../widgets/index.js";

export * from "../api/index.js";

await startEmbedded();
// A web worker has no `customElements`.
if (globalThis.customElements && !customElements.get("wavebits-instruction")) defineElements(async () => {});
