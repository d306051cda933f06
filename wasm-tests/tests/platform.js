// A platform whose editor holds one line, for the tests in views.rs.

/** @import { Change, Host } from "../../www/src/editor/types.js" */

const ignore = () => {};

export class OneLine {
  line = "";
  /** @type {Host | undefined} */
  host;
  changed = ignore;
  attach = ignore;

  /** @param {string} text */
  type(text) {
    this.line = text;
    this.host?.edit(0, 0, text);
    this.host?.select(0, 0, 0, 0, true);
  }

  /**
   * @param {Element} _root
   * @param {Host} host
   */
  createEditor(_root, host) {
    this.host = host;
    /** @param {Change[]} changes */
    const replace = ([{ from, to, insert }]) => this.type(this.line.slice(0, from) + insert + this.line.slice(to));
    const element = document.createElement("div");
    return { element, replace, load: ignore, setEditable: ignore, refresh: ignore, destroy: ignore };
  }
}
