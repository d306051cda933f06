// The explorer's page.

import init from "../../target/pkg/wavebits.js";
import { startShell } from "./shell/index.js";
import { unsqueeze } from "./unsqueeze.js";

async function load() {
  const response = await fetch(new URL("explorer.bin", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  await init({ module_or_path: unsqueeze(new Uint8Array(await response.arrayBuffer())) });
}

const root = /** @type {HTMLElement} */ (document.getElementById("explorer"));
load().then(
  () => startShell(root),
  (error) => root.replaceChildren(`wavebits could not start: ${error}`),
);
