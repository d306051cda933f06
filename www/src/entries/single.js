// The script of wavebits.html, the explorer in one file.

import { startPacked } from "../packed.js";
import { startShell } from "../shell/index.js";

const root = /** @type {HTMLElement} */ (document.getElementById("explorer"));
startShell(root, startPacked()).catch((error) => root.replaceChildren(`wavebits could not start: ${error}`));
