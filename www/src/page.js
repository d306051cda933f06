// The explorer's page.

import init from "../../target/pkg/wavebits.js";
import { keep, startWorker } from "./offline.js";
import { startShell } from "./shell/index.js";
import { unsqueeze } from "./unsqueeze.js";

const script = new URL(import.meta.url);

async function load() {
  // The query names the release, so that no cache pairs this script with another's wasm.
  const response = await fetch(new URL(`explorer.bin${script.search}`, script));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  await init({ module_or_path: unsqueeze(new Uint8Array(await response.arrayBuffer())) });
}

const root = /** @type {HTMLElement} */ (document.getElementById("explorer"));
startShell(root, load()).then(
  async ({ explorer }) => {
    const onrelease = () => explorer?.notify("A new release is ready. Reload the page to use it.", true);
    if (await startWorker(script, onrelease)) await keep({});
  },
  (error) => root.replaceChildren(`wavebits could not start: ${error}`),
);
