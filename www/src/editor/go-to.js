// The panel that asks for a line, an address or a label.

import { getDialog, showDialog } from "@codemirror/view";
import { element } from "../dom.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Host } from "./types.js" */

/**
 * @param {EditorView} view
 * @param {Host} host
 */
export function askForPlace(view, host) {
  const content = (/** @type {EditorView} */ _view, /** @type {() => void} */ close) => {
    const input = element("input", { className: "cm-textfield", placeholder: "12, 0x1c or loop", spellcheck: false });
    const button = element("button", "cm-button", "Go");
    const why = element("span", { className: "why error", role: "alert" });
    const leave = () => {
      close();
      view.focus();
    };
    // The panel stays open on a mistake, so that it can be mended.
    const go = () => {
      why.textContent = host.goTo(input.value) ?? "";
      if (!why.textContent) leave();
    };
    const row = element("div", "", element("label", "", "Line, address or label ", input), button, why);
    button.addEventListener("click", go);
    row.addEventListener("keydown", (event) => {
      if (event.key === "Escape") leave();
      else if (event.key === "Enter") go();
      else return;
      event.preventDefault();
    });
    return row;
  };
  if (!getDialog(view, "go-to")) showDialog(view, { content, class: "go-to", top: true });
  const input = getDialog(view, "go-to")?.dom.querySelector("input");
  input?.focus();
  input?.select();
  return true;
}
