// The explorer's page.

import { keep, startWorker } from "./offline.js";
import { startFirstPart } from "./parts.js";
import { startShell } from "./shell/index.js";

const root = /** @type {HTMLElement} */ (document.getElementById("explorer"));
startShell(root, startFirstPart(import.meta.url)).then(
  async (shell) => {
    await shell.allCode();
    const onrelease = () => shell.explorer?.notify("A new release is ready. Reload the page to use it.", true);
    if (await startWorker(new URL(import.meta.url), onrelease)) await keep({});
  },
  (error) => root.replaceChildren(`wavebits could not start: ${error}`),
);
