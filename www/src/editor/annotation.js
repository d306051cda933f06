// What is drawn under a line.

import { WidgetType } from "@codemirror/view";
import { acting, element, withCode } from "../dom.js";

/** @import { Problem, Row } from "./types.js" */

/** A line's errors, the instructions that it opens to, or the text that its bytes read as. */
export class Annotation extends WidgetType {
  /**
   * @param {Problem[]} problems
   * @param {Row[]} rows
   * @param {Row | null} reading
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
    this.problems.forEach(({ level, message, help, fix, finding }, index) => {
      const node = element("span", `problem ${level}`, element("b", "", `${level}: `), ...withCode(message));
      if (fix)
        node.append(" ", acting(element("button", "", fix), finding === null ? "fix" : "mend", finding ?? index));
      if (help) node.append(element("span", "help", ...withCode(help)));
      annotation.append(acting(node, "row"));
    });
    return annotation;
  }
}
