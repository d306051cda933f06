// Keeps the wasm in step with the text, and draws what it says of the lines on screen.

import { StateEffect, Transaction } from "@codemirror/state";
import { Decoration, ViewPlugin } from "@codemirror/view";
import { Annotation } from "./annotation.js";
import { Margin } from "./margin.js";

/** @import { Line, Range, Text } from "@codemirror/state" */
/** @import { EditorView, ViewUpdate } from "@codemirror/view" */
/** @import { Change, Host, Mark } from "./types.js" */

/** Asks for a redraw when the text is the same but its meaning has changed, as with a new target. */
export const refresh = StateEffect.define();

/** Marks a change that follows from another. The history skips it, since an undo gets its own consequence. */
export const CONSEQUENCE = [Transaction.addToHistory.of(false), Transaction.userEvent.of("input.type.consequence")];

/** How long the keys rest before a half-typed line shows its error, in milliseconds. */
const PAUSE = 900;

const MOST_REMEMBERED = 2000;

/** The events that put something in place of the selection. */
const HAND = /^(input$|input\.(type|paste)(?!\.consequence)|delete)/;

/** By number of dwords, the decoration that makes a line tall enough for its margin. */
const SLOTS = [0, 1, 2, 3, 4, 5].map((count) => Decoration.line({ class: `slots${count}` }));

/** @param {Transaction} transaction */
function isTyping(transaction) {
  // Enter is a plain `input`. `input.paste` and `input.drop` must not match.
  const event = transaction.annotation(Transaction.userEvent) ?? "";
  return /^(input$|input\.(type|complete)|delete\.(backward|forward))/.test(event);
}

/** @param {Mark} mark */
function decorate({ from, to, class: name, link }) {
  const attributes = link === undefined ? undefined : { "data-link": `${link}` };
  return { from, to, decoration: Decoration.mark({ class: name, attributes }) };
}

/** @param {Host} host */
export function listing(host) {
  class Listing {
    decorations = Decoration.none;
    margin = new Margin();
    typing = false;
    pause = 0;
    shape = "";
    /**
     * The colours of the lines that were lately on screen, by their text.
     * @type {Map<string, ReturnType<typeof decorate>[]>}
     */
    tokens = new Map();

    /** @param {EditorView} view */
    constructor(view) {
      this.select(view, false);
      this.draw(view);
      this.margin.align(view);
      view.scrollDOM.prepend(this.margin.node);
    }

    /** @param {ViewUpdate} update */
    update(update) {
      const { view, transactions } = update;
      if (update.docChanged) {
        const first = sendEdits(host, update);
        this.margin.shift(first, update.state.doc.lines - update.startState.doc.lines);
      }
      const moved = update.docChanged || update.selectionSet;
      const wasTyping = this.typing;
      const isSlight = moved && this.select(view, transactions.some(isTyping)) && wasTyping;
      const asked = transactions.some(({ effects }) => effects.some((effect) => effect.is(refresh)));
      if (isSlight && !asked && this.margin.covers(...linesOnScreen(view))) this.recolour(update);
      else if (asked || moved || update.viewportChanged) this.draw(view);
      this.margin.align(view);
    }

    destroy() {
      this.margin.node.remove();
      clearTimeout(this.pause);
    }

    /**
     * @param {EditorView} view
     * @param {boolean} typed
     */
    select(view, typed) {
      const { doc, selection } = view.state;
      const isSlight = host.select(...place(doc, selection.main.anchor), ...place(doc, selection.main.head), typed);
      this.typing = typed;
      clearTimeout(this.pause);
      if (!typed) return false;
      this.pause = window.setTimeout(() => {
        this.typing = false;
        if (!view.composing) view.dispatch({ effects: refresh.of(null) });
      }, PAUSE);
      return isSlight;
    }

    /** @param {Line} line */
    colours({ text }) {
      const tokens = this.tokens.get(text) ?? host.tokens(text).map(decorate);
      this.tokens.set(text, tokens);
      return tokens;
    }

    /**
     * Draws only the cursor's line again, which has nothing but its colours.
     * @param {ViewUpdate} update
     */
    recolour({ changes, state }) {
      const line = state.doc.lineAt(state.selection.main.head);
      const add = this.colours(line)
        .filter(({ from, to }) => from < to)
        .map(({ from, to, decoration }) => decoration.range(line.from + from, line.from + to));
      const old = { filterFrom: line.from, filterTo: line.to, filter: () => false };
      this.decorations = this.decorations.map(changes).update({ ...old, add, sort: true });
    }

    /** @param {EditorView} view */
    draw(view) {
      const { doc, selection } = view.state;
      const [[first, last], current] = [linesOnScreen(view), doc.lineAt(selection.main.head).number];
      /** @type {Range<Decoration>[]} */
      const decorations = [];
      const shape = host.shape();
      if (shape !== this.shape || this.tokens.size > MOST_REMEMBERED) this.tokens.clear();
      this.shape = shape;
      const screen = host.lines(first, last);
      const detailed = new Map(screen.details.map((details) => [details.line + 1, details]));
      const margins = screen.margins.split("\n");
      const pressure = screen.pressure ? screen.pressure.split("\n") : [];
      const rows = this.margin.cover(first, margins.length - 1);
      for (let index = 0; index < rows.length; index++) {
        const line = doc.line(first + index + 1);
        const { from, to, number } = line;
        const details = detailed.get(number);
        const problems = details && !(this.typing && number === current) ? details.problems : [];
        const state = (problems[0]?.level ?? "") + (number === current ? " current" : "") + (details?.run ?? "");
        rows[index].show(margins[index], state);
        rows[index].showPressure(pressure[index]);
        if (rows[index].slots > 1 && !screen.pressure) decorations.push(SLOTS[rows[index].slots].range(from));
        const tokens = this.colours(line);
        const faults = problems.map((problem) => ({ ...problem, class: `fault ${problem.level}` }));
        for (const mark of details ? tokens.concat([...details.marks, ...faults].map(decorate)) : tokens) {
          const start = from + mark.from;
          const end = Math.min(from + mark.to, to);
          if (start < end) decorations.push(mark.decoration.range(start, end));
        }
        if (details && (problems.length || details.rows.length || details.reading)) {
          const widget = new Annotation(problems, details.rows, details.reading);
          decorations.push(Decoration.widget({ widget, side: 1 }).range(to));
        }
      }
      this.decorations = Decoration.set(decorations, true);
    }
  }

  return ViewPlugin.fromClass(Listing, { decorations: (value) => value.decorations });
}

/**
 * The first and the last line on screen.
 * @param {EditorView} view
 * @returns {[number, number]}
 */
function linesOnScreen({ state, viewport }) {
  return [place(state.doc, viewport.from)[0], place(state.doc, viewport.to)[0]];
}

/**
 * The line and the column of `position`.
 * @param {Text} doc
 * @param {number} position
 * @returns {[number, number]}
 */
export function place(doc, position) {
  const line = doc.lineAt(position);
  return [line.number - 1, position - line.from];
}

/**
 * The place nearest to `line` and `column` that the text has.
 * @param {Text} doc
 * @param {number} line
 * @param {number} column
 */
export function position(doc, line, column) {
  const { from, to } = doc.line(Math.min(line + 1, doc.lines));
  return Math.min(from + column, to);
}

/**
 * @param {Text} doc
 * @param {Change} change
 */
export function changeOf(doc, { line, from, to, insert }) {
  return { from: position(doc, line, from), to: position(doc, line, to), insert };
}

/**
 * Passes on only the lines that changed, so that a key costs the same in a text of any length.
 * @param {Host} host
 * @param {ViewUpdate} update
 * @returns The first of them.
 */
function sendEdits(host, { changes, startState, state, transactions, view }) {
  const { from, to } = startState.selection.main;
  const isByHand = transactions.some((transaction) => HAND.test(transaction.annotation(Transaction.userEvent) ?? ""));
  if (isByHand && from === 0 && to === startState.doc.length && to > 0) {
    host.replace(state.doc.toString());
    return 0;
  }
  let start = Infinity;
  let oldEnd = 0;
  let newEnd = 0;
  changes.iterChangedRanges((fromA, toA, _fromB, toB) => {
    start = Math.min(start, fromA);
    oldEnd = toA;
    newEnd = toB;
  });
  const first = startState.doc.lineAt(start);
  const text = state.doc.sliceString(first.from, state.doc.lineAt(newEnd).to);
  const consequence = host.edit(first.number - 1, startState.doc.lineAt(oldEnd).number - 1, text);
  // CodeMirror forbids a dispatch during an update.
  if (consequence)
    queueMicrotask(() => view.dispatch({ changes: changeOf(state.doc, consequence), annotations: CONSEQUENCE }));
  return first.number - 1;
}
