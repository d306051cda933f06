// CodeMirror, behind the few calls that the wasm makes. It knows nothing of the instruction set.

import { history, historyKeymap, insertNewlineKeepIndent, isolateHistory } from "@codemirror/commands";
import { redo, standardKeymap, undo } from "@codemirror/commands";
import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, lineNumbers } from "@codemirror/view";
import { highlightSpecialChars, keymap, placeholder } from "@codemirror/view";
import { completion } from "./completion.js";
import { askForPlace } from "./go-to.js";
import { changeOf, CONSEQUENCE, listing, place, position, refresh } from "./listing.js";

/** @import { Extension } from "@codemirror/state" */
/** @import { Change, Host } from "./types.js" */

/** The keys that ask the wasm for something, on the cursor's line. */
const ACTIONS = {
  "Mod-Enter": "follow",
  "Shift-Mod-Enter": "back",
  "Mod-.": "fix",
  "Mod-e": "fold",
  "Alt-Enter": "next-row",
  F8: "next-problem",
};

/** The search keys that are left out: they need several selections, or go only to a line's number. */
const UNUSED_KEYS = new Set(["Mod-d", "Mod-Shift-l", "Mod-Alt-g"]);

export class Editor {
  /**
   * @param {Document | ShadowRoot} root Where it will stand, and where its styles go.
   * @param {Host} host
   * @param {(error: unknown) => void} onfailure Called if the wasm stops. The text stays editable.
   */
  constructor(root, host, onfailure) {
    this.host = host;
    this.editable = true;
    this.access = new Compartment();
    /** @type {Extension} */
    this.extensions = [
      history(),
      listing(host),
      completion(host),
      lineNumbers(),
      search({ top: true, scrollToMatch: (match) => EditorView.scrollIntoView(match, { yMargin: 60 }) }),
      keymap.of([
        ...Object.entries(ACTIONS).map(([key, action]) => ({ key, run: () => this.act(action) })),
        { key: "Enter", run: insertNewlineKeepIndent, shift: insertNewlineKeepIndent },
        { key: "Ctrl-g", run: () => this.askForPlace() },
        ...searchKeymap.filter(({ key }) => !UNUSED_KEYS.has(key ?? "")),
        ...standardKeymap.filter(({ key }) => key !== "Enter"),
        ...historyKeymap,
      ]),
      highlightActiveLine(),
      highlightSpecialChars(),
      placeholder("Type or paste assembly, hex or a listing, or drop a file"),
      EditorView.lineWrapping,
      // The operand forms float over the last lines.
      EditorView.scrollMargins.of(({ scrollDOM }) => ({ bottom: scrollDOM.clientHeight > 360 ? 90 : 0 })),
      EditorView.contentAttributes.of({ "aria-label": "Instructions", tabindex: "0" }),
      // The wasm drops a byte-order mark, and the two must agree on every column.
      EditorView.clipboardInputFilter.of((text) => text.replace(/^\uFEFF/, "")),
      EditorView.exceptionSink.of(onfailure),
      // The explorer opens dropped files itself, since they may be binary.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.domEventObservers({ beforeinput: (_, { state }) => void (state.readOnly && this.act("refused")) }),
    ];
    this.view = new EditorView({ root });
    const { dom } = this.view;
    dom.addEventListener("click", (event) => this.click(event));
    dom.addEventListener("pointerover", (event) => this.point(event.target));
    dom.addEventListener("pointerleave", () => this.point(null));
  }

  /**
   * Shows a text that the wasm already has, with a new undo history.
   * @param {string} text
   * @param {Uint32Array} selection
   */
  load(text, selection) {
    const doc = Text.of(text.split("\n"));
    const extensions = [this.extensions, this.access.of(EditorState.readOnly.of(!this.editable))];
    this.view.setState(EditorState.create({ doc, selection: range(doc, selection), extensions }));
    this.view.scrollDOM.scrollTop = 0;
    // Its height is known only once it has been measured.
    this.view.requestMeasure({ read: () => queueMicrotask(() => this.reveal()) });
  }

  get element() {
    return this.view.dom;
  }

  /** @param {boolean} editable */
  setEditable(editable) {
    if (editable === this.editable) return;
    this.editable = editable;
    this.view.dispatch({ effects: this.access.reconfigure(EditorState.readOnly.of(!editable)) });
  }

  text() {
    return this.view.state.doc.toString();
  }

  /**
   * The text without so many lines at its start and at its end.
   * @param {number} head
   * @param {number} tail
   */
  textBetween(head, tail) {
    const { doc } = this.view.state;
    return doc.sliceString(doc.line(head + 1).from, doc.line(doc.lines - tail).to);
  }

  /** @param {Change[]} changes What follows from edits that the wasm has only now read. */
  addConsequences(changes) {
    const { doc } = this.view.state;
    this.view.dispatch({ changes: changes.map((change) => changeOf(doc, change)), annotations: CONSEQUENCE });
  }

  /** Draws the lines again. */
  refresh() {
    this.view.dispatch({ effects: refresh.of(null) });
  }

  /**
   * Replaces parts of lines, as one step of undo.
   * @param {Change[]} changes
   */
  replace(changes) {
    const { doc } = this.view.state;
    this.view.dispatch({
      changes: changes.map((change) => changeOf(doc, change)),
      annotations: isolateHistory.of("full"),
    });
  }

  /** @param {Uint32Array} selection */
  select(selection) {
    this.view.dispatch({ selection: range(this.view.state.doc, selection) });
    this.reveal();
  }

  /**
   * Scrolls the cursor to a third of the way down, unless it is in sight.
   * @private
   */
  reveal() {
    const { scrollDOM, state } = this.view;
    const { top, bottom } = this.view.lineBlockAt(state.selection.main.head);
    const { scrollTop, clientHeight, scrollHeight } = scrollDOM;
    // Scrolling a text that fits would move the page around a widget instead.
    if (scrollHeight <= clientHeight || (top >= scrollTop && bottom + 40 <= scrollTop + clientHeight)) return;
    this.view.dispatch({
      effects: EditorView.scrollIntoView(state.selection.main.head, { y: "start", yMargin: clientHeight / 3 }),
    });
  }

  focus() {
    this.view.focus();
  }

  /**
   * @param {boolean} again Whether to redo.
   * @returns Whether there was a step to take.
   */
  undo(again) {
    return (again ? redo : undo)(this.view);
  }

  find() {
    openSearchPanel(this.view);
  }

  askForPlace() {
    return askForPlace(this.view, this.host);
  }

  destroy() {
    this.view.destroy();
  }

  /**
   * @private
   * @param {string} action
   */
  act(action, at = this.view.state.selection.main.head, index = 0) {
    this.host.act(action, place(this.view.state.doc, at)[0], index);
    return true;
  }

  /**
   * @private
   * @param {MouseEvent} event
   */
  click({ target, clientY }) {
    if (!(target instanceof HTMLElement)) return;
    const { action, index } = /** @type {HTMLElement | null} */ (target.closest("[data-action]"))?.dataset ?? {};
    if (target.closest(".margin")) {
      this.act(action ?? "row", this.view.lineBlockAtHeight(clientY - this.view.documentTop).from);
    } else if (action) {
      this.act(action, this.view.posAtDOM(target), Number(index));
    }
  }

  /**
   * @private
   * @param {EventTarget | null} target
   */
  point(target) {
    const link = target instanceof Element ? target.closest("[data-link]")?.getAttribute("data-link") : null;
    this.host.point(link ? Number(link) : undefined);
  }
}

/**
 * @param {Text} doc
 * @param {Uint32Array} selection The line and the column of the anchor, and then of the head.
 */
function range(doc, [anchorLine, anchorColumn, line, column]) {
  return { anchor: position(doc, anchorLine, anchorColumn), head: position(doc, line, column) };
}
