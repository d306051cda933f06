// The script of wavebits.html, the explorer in one file.

import { startEmbedded } from "../embedded.js";
import { startShell } from "../shell/index.js";

const root = /** @type {HTMLElement} */ (document.getElementById("explorer"));
startShell(root, startEmbedded()).catch((error) => root.replaceChildren(`wavebits could not start: ${error}`));
