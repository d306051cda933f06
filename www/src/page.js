// The explorer's page.

import { startFetched } from "./fetched.js";
import { keep, startWorker } from "./offline.js";
import { startShell } from "./shell/index.js";

const root = /** @type {HTMLElement} */ (document.getElementById("explorer"));
startShell(root, startFetched(import.meta.url)).then(
  async ({ explorer }) => {
    const onrelease = () => explorer?.notify("A new release is ready. Reload the page to use it.", true);
    if (await startWorker(new URL(import.meta.url), onrelease)) await keep({});
  },
  (error) => root.replaceChildren(`wavebits could not start: ${error}`),
);
