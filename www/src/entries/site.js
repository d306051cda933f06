// What the manual and the reference gain from JavaScript, apart from widgets: offline use, a filter for lists, the
// search and the switch between generations.

import { keep, startWorker } from "../offline.js";
import { offerSwitch } from "../site/generation.js";
import { offerSearch } from "../site/search.js";

const script = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);
const root = new URL("./", script);

/** @param {HTMLInputElement} input */
function offerFilter(input) {
  const rows = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".filtered li"))];
  const count = /** @type {HTMLElement} */ (input.nextElementSibling);
  input.hidden = false;
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of rows) row.hidden = !words.every((word) => row.textContent?.toLowerCase().includes(word));
    const own = rows.filter((row) => !row.classList.contains("elsewhere"));
    count.textContent = `${own.filter((row) => !row.hidden).length} of ${own.length}`;
  });
}

/** @param {HTMLButtonElement | null} button */
async function offerOffline(button) {
  if (!(await startWorker(root))) return;
  const state = await keep({ read: [location.href, ...Array.from(document.images, (image) => image.src)] });
  if (!button) return;
  const label = button.textContent;
  const status = /** @type {HTMLElement} */ (button.nextElementSibling);
  const show = (/** @type {typeof state} */ { everything, error }) => {
    Object.assign(button, { hidden: Boolean(everything), disabled: false, textContent: label });
    status.textContent = error ? `Could not keep the pages: ${error}` : everything ? "Every page works offline." : "";
  };
  show(state);
  button.addEventListener("click", async () => {
    Object.assign(button, { disabled: true, textContent: "Fetching…" });
    show(await keep({ everything: true }));
  });
}

document.querySelectorAll("input.filter").forEach((input) => offerFilter(/** @type {HTMLInputElement} */ (input)));
const tools = document.querySelector("search");
if (tools) {
  const select = /** @type {HTMLSelectElement} */ (tools.querySelector("select"));
  tools.hidden = false;
  offerSwitch(select);
  offerSearch(/** @type {HTMLInputElement} */ (tools.querySelector("input")), select, script);
}
void offerOffline(document.querySelector("button.keep"));
