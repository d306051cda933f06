// What is drawn beside the lines: branch arrows, addresses and dwords.
//
// CodeMirror's own gutter builds a marker anew whenever it changes or moves to another line. Here one edit moves every
// address below it, so a row keeps its elements and stays with its line.

import { acting, element } from "../dom.js";

/** @import { EditorView } from "@codemirror/view" */

class Row {
  lanes = element("span", "arrows");
  address = new Text();
  words = element("span", "words");
  node = element("div", "", this.lanes, acting(element("span", "address", this.address), "address"), this.words);
  /** @type {HTMLElement | undefined} */
  live;
  /**
   * What is on show, since reading it back from the page is slow.
   * @type {{ text: string, arrows: string, words: string, state: string, height: number, pressure?: string }}
   */
  shown = { text: "", arrows: "", words: "", state: "", height: 0 };
  /** How many dwords its line must be tall enough for. */
  slots = 0;

  /**
   * @param {string} text One of `Screen.margins`.
   * @param {string} state Its classes.
   */
  show(text, state) {
    const { shown } = this;
    if (state !== shown.state) this.node.className = shown.state = state;
    if (text === shown.text) return;
    const [arrows, address, dwords, fold] = text.split("\t");
    const words = fold ?? dwords;
    this.address.data = address;
    if (arrows !== shown.arrows) this.#replace("lanes", drawLanes(arrows));
    if (words !== shown.words) {
      this.#replace(
        "words",
        fold ? acting(element("span", "words fold", fold), "fold") : element("span", "words", words),
      );
    }
    this.slots = Math.ceil(dwords.length / "7E0202FF ".length);
    Object.assign(shown, { text, arrows, words });
  }

  /** @param {string | undefined} text One of `Screen.pressure`, if there are any. */
  showPressure(text) {
    if (text === this.shown.pressure) return;
    this.shown.pressure = text;
    this.live?.remove();
    if (text === undefined) return;
    const [count, share = "0", role = ""] = text.split("\t");
    this.live = element(
      "span",
      { className: `live ${role}`, title: count && `${count} vector registers are live` },
      count,
    );
    this.live.style.setProperty("--share", `${share}%`);
    this.words.before(this.live);
  }

  /** @param {number} height */
  resize(height) {
    if (height !== this.shown.height) this.node.style.height = `${(this.shown.height = height)}px`;
  }

  /**
   * @param {"lanes" | "words"} name
   * @param {HTMLElement} node
   */
  #replace(name, node) {
    this[name].replaceWith(node);
    this[name] = node;
  }
}

/** @param {string} arrows */
function drawLanes(arrows) {
  const lanes = element("span", "arrows", ...(arrows ? arrows.split(",") : []).map((piece) => element("i", piece)));
  if (arrows.includes("start")) acting(lanes, "follow").title = "Follow the branch";
  return lanes;
}

export class Margin {
  node = element("div", { className: "margin", ariaHidden: "true" });
  /**
   * One for each line from `first` on.
   * @type {Row[]}
   */
  rows = [];
  first = 0;
  box = "";

  /**
   * Follows an edit that added `count` lines after `line`, or took them away if it is negative.
   * @param {number} line
   * @param {number} count
   */
  shift(line, count) {
    const index = line + 1 - this.first;
    // Shifting only saves redrawing rows, so it is safe to skip.
    if (index < 0 || index > this.rows.length || count > this.rows.length) return;
    if (count < 0) this.#remove(index, -count);
    if (count > 0) this.#insert(index, count);
  }

  /**
   * Whether it has the rows of just these lines.
   * @param {number} first
   * @param {number} last
   */
  covers(first, last) {
    return first === this.first && last + 1 - first === this.rows.length;
  }

  /**
   * The rows of `count` lines from `first` on.
   * @param {number} first
   * @param {number} count
   */
  cover(first, count) {
    if (first > this.first) this.#remove(0, first - this.first);
    if (first < this.first) this.#insert(0, Math.min(this.first - first, count));
    if (count < this.rows.length) this.#remove(count, Infinity);
    if (count > this.rows.length) this.#insert(this.rows.length, count - this.rows.length);
    this.first = first;
    return this.rows;
  }

  /**
   * Puts each row beside its line.
   * @param {EditorView} view
   */
  align({ viewportLineBlocks: blocks, documentPadding, contentHeight, scaleY }) {
    const box = [blocks[0].top + documentPadding.top, contentHeight].map((length) => `${length / scaleY}px`);
    if (box.join() !== this.box) Object.assign(this.node.style, { paddingTop: box[0], minHeight: box[1] });
    this.box = box.join();
    this.rows.forEach((row, index) => row.resize((blocks[index]?.height ?? 0) / scaleY));
  }

  /**
   * @param {number} index
   * @param {number} count
   */
  #insert(index, count) {
    const rows = Array.from({ length: count }, () => new Row());
    for (const { node } of rows) this.node.insertBefore(node, this.rows[index]?.node ?? null);
    this.rows.splice(index, 0, ...rows);
  }

  /**
   * @param {number} index
   * @param {number} count
   */
  #remove(index, count) {
    for (const { node } of this.rows.splice(index, count)) node.remove();
  }
}
