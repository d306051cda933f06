// The explorer's page.

import init from "../../target/pkg/wavebits.js";
import { startShell } from "./shell/index.js";

const root = /** @type {HTMLElement} */ (document.getElementById("explorer"));
init({ module_or_path: new URL("wavebits.wasm", import.meta.url) }).then(
  () => startShell(root),
  (error) => root.replaceChildren(`wavebits could not start: ${error}`),
);
