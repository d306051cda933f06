// Copies a text, whatever the browser allows.

import { element } from "./dom.js";

/**
 * @param {string} text
 * @param {string} what Its name, for the message.
 * @param {Element} parent Where a dialog may stand.
 * @returns Whether it was copied. If not, it is on show for the user to copy.
 */
export async function copyOrShow(text, what, parent) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Pages served over plain HTTP have no clipboard.
    const field = element("textarea", { className: "mono", value: text, readOnly: true, ariaLabel: what });
    const close = element("button", "small", "Close");
    const message = element(
      "p",
      "",
      `The browser does not let this page copy. Here is ${what}, selected for you to copy.`,
    );
    const dialog = element("dialog", { className: "copy", ariaLabel: "Copy" }, message, field, close);
    close.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    parent.append(dialog);
    dialog.showModal();
    field.select();
    return false;
  }
}
