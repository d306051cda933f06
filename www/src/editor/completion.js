// The list of completions. The wasm filters and ranks them, so CodeMirror's own package would add 10 KB only to draw it.

import { keymap, ViewPlugin } from "@codemirror/view";
import { element } from "./dom.js";
import { place } from "./listing.js";

/** @import { EditorView, ViewUpdate } from "@codemirror/view" */
/** @import { Host } from "./types.js" */

/** How long the keys rest before the list opens or changes, in milliseconds. */
const PAUSE = 80;
let lists = 0;

class List {
  node = Object.assign(element("ul", "completions"), { id: `wavebits-completions-${lists++}`, role: "listbox" });
  /** @type {{ from: number, to: number, labels: string[] } | undefined} */
  found;
  /** Nothing is selected when the list opens, so that Enter still ends the line. */
  selected = -1;
  timer = 0;

  /**
   * @param {EditorView} view
   * @param {Host} host
   */
  constructor(view, host) {
    this.view = view;
    this.host = host;
    this.node.ariaLabel = "Completions";
    this.node.addEventListener("mousedown", (event) => {
      // The editor keeps the focus.
      event.preventDefault();
      const index = [...this.node.children].findIndex((item) => event.composedPath().includes(item));
      if (index >= 0) this.accept(index);
    });
  }

  /** @param {ViewUpdate} update */
  update({ docChanged, selectionSet, focusChanged, transactions, state }) {
    if (!docChanged && !selectionSet && !(focusChanged && !this.view.hasFocus)) return;
    const is = (/** @type {string} */ kind) => transactions.some((transaction) => transaction.isUserEvent(kind));
    const before = state.sliceDoc(state.selection.main.head - 1, state.selection.main.head);
    const goesOn = is("input.type") || (is("delete.backward") && this.node.isConnected);
    const wanted = goesOn ? /[\w(:[]/.test(before) : is("input.complete") && /[(:[]/.test(before);
    if (!wanted) return void this.close();
    clearTimeout(this.timer);
    this.mark(-1);
    this.timer = window.setTimeout(() => this.view.composing || this.open(), PAUSE);
  }

  open() {
    clearTimeout(this.timer);
    this.timer = 0;
    const { doc, selection, readOnly } = this.view.state;
    const [line, column] = place(doc, selection.main.head);
    const found = readOnly ? null : this.host.complete(line, column);
    if (!found) return this.close();
    const start = selection.main.head - column;
    this.found = { from: start + found.from, to: start + found.to, labels: found.options.map(({ label }) => label) };
    const items = found.options.map(({ label, detail }, index) => {
      const item = element("li", "", element("span", "word", label), element("span", "detail", detail));
      return Object.assign(item, { role: "option", id: `${this.node.id}-${index}` });
    });
    this.node.replaceChildren(...items);
    this.view.dom.append(this.node);
    this.view.contentDOM.setAttribute("aria-controls", this.node.id);
    this.mark(-1);
    this.stand(this.found.from);
    return true;
  }

  /**
   * Puts the list under `position`, or above it if there is more room there.
   * @param {number} position
   */
  stand(position) {
    const [word, frame] = [this.view.coordsAtPos(position), this.view.dom.getBoundingClientRect()];
    if (!word) return;
    const { offsetWidth, offsetHeight, style } = this.node;
    const above = word.bottom + offsetHeight > frame.bottom && word.top - offsetHeight > frame.top;
    style.left = `${Math.max(0, Math.min(word.left - frame.left - 11, frame.width - offsetWidth))}px`;
    style.top = `${(above ? word.top - offsetHeight - 2 : word.bottom + 2) - frame.top}px`;
    this.node.scrollTop = 0;
  }

  /** @param {number} index */
  mark(index) {
    const [old, item] = [this.node.children[this.selected], this.node.children[index]];
    this.selected = index;
    old?.removeAttribute("aria-selected");
    item?.setAttribute("aria-selected", "true");
    item?.scrollIntoView({ block: "nearest" });
    if (item) this.view.contentDOM.setAttribute("aria-activedescendant", item.id);
    else this.view.contentDOM.removeAttribute("aria-activedescendant");
  }

  /** Whether the list is open, and is about the text as it is now. */
  isReady() {
    if (this.timer && this.found) this.open();
    return Boolean(this.found);
  }

  /** @param {number} step */
  move(step) {
    if (!this.isReady()) return false;
    const count = this.node.children.length;
    this.mark((Math.max(this.selected, step > 0 ? -1 : 0) + step + count) % count);
    return true;
  }

  /** @param {number} index */
  accept(index) {
    if (index < 0 || !this.isReady() || !this.found?.labels[index]) return false;
    const [{ from, to }, insert] = [this.found, this.found.labels[index]];
    const selection = { anchor: from + insert.length };
    this.view.dispatch({ changes: { from, to, insert }, selection, userEvent: "input.complete" });
    return true;
  }

  /** @returns Whether it was open. */
  close() {
    const wasOpen = Boolean(this.found);
    clearTimeout(this.timer);
    [this.found, this.timer] = [undefined, 0];
    if (!wasOpen) return false;
    this.mark(-1);
    this.node.remove();
    this.view.contentDOM.removeAttribute("aria-controls");
    return true;
  }

  destroy() {
    this.close();
  }
}

/** @type {Record<string, (list: List) => boolean>} */
const KEYS = {
  "Ctrl-Space": (list) => list.open(),
  ArrowDown: (list) => list.move(1),
  ArrowUp: (list) => list.move(-1),
  Tab: (list) => list.accept(Math.max(list.selected, 0)),
  Enter: (list) => list.accept(list.selected),
  Escape: (list) => list.close(),
};

/** @param {Host} host */
export function completion(host) {
  const plugin = ViewPlugin.define((view) => new List(view, host));
  const bindings = Object.entries(KEYS).map(([key, act]) => {
    const run = (/** @type {EditorView} */ view) => {
      const list = view.plugin(plugin);
      return list !== null && act(list);
    };
    return { key, run };
  });
  return [plugin, keymap.of(bindings)];
}
