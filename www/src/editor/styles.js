// CodeMirror puts its styles in a <style> element, which a strict Content-Security-Policy forbids. Only in a shadow root
// does it adopt a style sheet, and it has no option for that. So the page passes for a shadow root.

import { StyleModule } from "style-mod";

/** @type {any} */
const page = {
  ownerDocument: globalThis.document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(sheets) {
    document.adoptedStyleSheets = sheets;
  },
};

const { mount } = StyleModule;

/** Call it before the first editor is made outside a shadow root. */
export function adoptEditorStyles() {
  StyleModule.mount = (root, modules) => mount(root === document ? page : root, modules);
}
