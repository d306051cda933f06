// What the manual and the reference gain from JavaScript, apart from widgets: offline use, and a filter for lists.

import { keep, startWorker } from "../offline.js";

const root = new URL("./", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/** @param {HTMLInputElement} input */
function offerFilter(input) {
  const rows = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".filtered li"))];
  const count = /** @type {HTMLElement} */ (input.nextElementSibling);
  input.hidden = false;
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of rows) row.hidden = !words.every((word) => row.textContent?.toLowerCase().includes(word));
    count.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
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
void offerOffline(document.querySelector("button.keep"));
