// CodeMirror's list of completions, which the wasm fills, filters and ranks.

import { acceptCompletion, autocompletion, pickedCompletion } from "@codemirror/autocomplete";
import { keymap, tooltips } from "@codemirror/view";
import { place } from "./listing.js";

/** @import { Completion, CompletionContext } from "@codemirror/autocomplete" */
/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Host } from "./types.js" */

/** The endings of completions that need a value, after which the list opens again. */
const OPENS = /[(:[]$/;

/**
 * The letters after the cursor may be another word that it was typed in front of. They go only if `insert` ends in them.
 * @param {string} insert
 * @param {string} tail
 * @returns {(view: EditorView, option: Completion, from: number, to: number) => void}
 */
function applying(insert, tail) {
  return (view, option, from, to) =>
    view.dispatch({
      changes: { from, to: insert.endsWith(tail) ? to + tail.length : to, insert },
      selection: { anchor: from + insert.length },
      annotations: pickedCompletion.of(option),
      userEvent: "input.complete",
    });
}

/**
 * The editor's pane clips what leaves it. A figure's does not, and is too short to hold the list.
 * @param {EditorView} view
 */
function tooltipSpace({ dom }) {
  const { left, right, top, bottom } = dom.getBoundingClientRect();
  return dom.closest(".figure") ? { left, right, top: 0, bottom: innerHeight } : { left, right, top, bottom };
}

/** @param {Host} host */
export function completion(host) {
  /**
   * @param {EditorState} state
   * @param {number} position
   */
  function complete({ doc, readOnly }, position) {
    const [line, column] = place(doc, position);
    const found = readOnly ? null : host.complete(doc.lineAt(position).text, line, column);
    const start = position - column;
    if (!found) return null;
    const tail = doc.sliceString(position, start + found.to);
    const options = found.options.map((option) => ({ ...option, apply: applying(option.label, tail) }));
    return { from: start + found.from, to: position, options, filter: false };
  }

  /** @param {CompletionContext} context */
  function source(context) {
    return context.explicit || context.matchBefore(/[\w.$(:[]/) ? complete(context.state, context.pos) : null;
  }

  /**
   * Takes the selected completion, or else the first. The list on show may be a key behind, so this asks anew.
   * @param {EditorView} view
   */
  function accept(view) {
    if (acceptCompletion(view)) return true;
    const isOpen = view.dom.querySelector(".cm-tooltip-autocomplete");
    const found = isOpen && complete(view.state, view.state.selection.main.head);
    if (!found) return false;
    const [first] = found.options;
    first.apply(view, first, found.from, found.to);
    return true;
  }

  return [
    autocompletion({
      override: [source],
      // With nothing selected, Enter ends the line and takes no completion.
      selectOnOpen: false,
      activateOnCompletion: ({ label }) => OPENS.test(label),
      interactionDelay: 0,
      icons: false,
    }),
    tooltips({ position: "absolute", tooltipSpace }),
    keymap.of([{ key: "Tab", run: accept }]),
  ];
}
