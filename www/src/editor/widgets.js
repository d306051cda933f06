// What is drawn beside a line and under it.

import { GutterMarker, WidgetType } from "@codemirror/view";
import { acting, element } from "./dom.js";

/** @import { Line, Problem, Row } from "./types.js" */

/** A line's branch arrows, address and encoding. */
export class Margin extends GutterMarker {
  /** @param {Line} line */
  constructor(line) {
    super();
    this.line = line;
    this.level = line.problems?.[0].level ?? "";
    this.key = `${line.margin}|${line.arrows}|${line.branches}|${line.fold}|${this.level}`;
  }

  /** @param {Margin} other */
  eq(other) {
    return this.key === other.key;
  }

  toDOM() {
    const { margin, arrows = [], branches, fold } = this.line;
    const [address, ...words] = margin.split(" ");
    const lanes = element("span", "lanes", ...arrows.map((arrow) => element("i", arrow)));
    if (branches) acting(lanes, "follow").title = "Follow the branch";
    const encoding = element("span", "words", ...words.map((word) => element("span", "", word)));
    if (fold) encoding.append(acting(element("span", "fold", fold), "fold"));
    return element("div", `margin ${this.level}`, lanes, element("span", "address", address), encoding);
  }
}

/** A line's errors, the instructions that it opens to, or the text that its bytes read as. */
export class Annotation extends WidgetType {
  /**
   * @param {Problem[]} problems
   * @param {Row[]} rows
   * @param {Row | undefined} reading
   */
  constructor(problems, rows, reading) {
    super();
    this.problems = problems;
    this.rows = rows;
    this.reading = reading;
    this.key = JSON.stringify([problems, rows, reading]);
  }

  /** @param {Annotation} other */
  eq(other) {
    return this.key === other.key;
  }

  toDOM() {
    const annotation = element("span", "annotation");
    if (this.reading) annotation.append(element("span", `reading ${this.reading.class}`, this.reading.text));
    for (const [index, row] of this.rows.entries()) {
      const cells = [element("span", "address", row.address), element("span", "text", row.text)];
      const node = element("span", `expanded ${row.class}`, ...cells, element("span", "encoding", row.words));
      annotation.append(acting(node, "row", index));
    }
    this.problems.forEach(({ level, message, help, fix }, index) => {
      const node = element("span", `problem ${level}`, element("b", "", `${level}: `), ...withCode(message));
      if (fix) node.append(" ", acting(element("button", "", fix), "fix", index));
      if (help) node.append(element("span", "help", ...withCode(help)));
      annotation.append(node);
    });
    return annotation;
  }
}

/**
 * Sets the `quoted` parts of a message as code.
 * @param {string} message
 */
function withCode(message) {
  return message.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}
