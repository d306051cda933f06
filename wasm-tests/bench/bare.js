// The editor with no wasm behind it, which is what a keystroke's cost is compared with.

import { Editor } from "../../www/src/editor/index.js";

const ignore = () => null;
const host = {
  edit: ignore,
  replace: ignore,
  goTo: () => undefined,
  select: () => false,
  lines: () => ({ margins: "", pressure: "", details: [] }),
  shape: () => "",
  tokens: () => [],
  complete: ignore,
  point: ignore,
  act: ignore,
};
const editor = new Editor(document, host, reportError);
document.querySelector(".editor")?.append(editor.element);
editor.load("", Uint32Array.of(0, 0, 0, 0));
