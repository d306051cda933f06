// Mounts the page's own views in a widget's frame, and turns attributes into their settings.

import { mountExplorer, mountFormat } from "../../../target/pkg/wavebits.js";
import { assemble } from "../api.js";
import { Platform } from "../platform.js";

/** @typedef {ReturnType<typeof import("./frame.js").createFrame>} Frame */
/** @typedef {(name: string) => string | undefined} Attributes */
/**
 * @typedef {object} View
 * @property {(attribute: Attributes, text: string) => void} show Throws if the attributes cannot be used.
 * @property {() => string} text
 * @property {() => void} unmount
 */

const USUAL_MCPU = "gfx1100";
const USUAL_PANELS = { figure: "source text bits hex notes", explorer: "all", format: "text bits" };

/** @param {Record<string, string | undefined>} keys */
function fragment(keys) {
  const given = Object.entries(keys).filter(([, value]) => value);
  return ["v=1", ...given.map(([key, value]) => `${key}=${encodeURIComponent(value?.toWellFormed() ?? "")}`)].join("&");
}

/** @param {string} options */
function targetIn(options) {
  const keys = new URLSearchParams(options);
  return { mcpu: keys.get("mcpu") ?? "", mattr: keys.get("mattr") ?? "" };
}

/** @implements {View} */
export class ExplorerView extends Platform {
  /** What the attributes last asked for. While that holds, the reader's own choices stay. */
  asked = "";

  /**
   * @param {Frame} frame
   * @param {"figure" | "explorer"} layout
   */
  constructor(frame, layout) {
    super();
    this.frame = frame;
    this.layout = layout;
    /** @type {Platform["explorer"]} */
    this.explorer = mountExplorer(frame.stage, this, layout);
  }

  /**
   * @param {Attributes} attribute
   * @param {string} text
   */
  show(attribute, text) {
    const target = { mcpu: attribute("mcpu") || USUAL_MCPU, mattr: attribute("mattr") };
    const check = assemble("", target);
    if (!check.ok) throw new Error(check.error);
    const editable = (attribute("editable") ?? String(this.layout === "explorer")) !== "false";
    this.explorer?.configure(editable, attribute("panels") ?? USUAL_PANELS[this.layout]);
    const asked = fragment({ ...target, from: attribute("from"), base: attribute("base"), sel: attribute("line") });
    if (asked !== this.asked || text !== this.text()) this.options = this.explorer?.open(asked, text, false) ?? "";
    this.asked = asked;
    this.frame.offer(this.options, () => this.text());
  }

  /**
   * @override
   * @param {string} options
   * @param {boolean} edited
   */
  changed(options, edited) {
    const [before, after] = [targetIn(this.options), targetIn(options)];
    this.options = options;
    // The editor is still in the middle of its change.
    queueMicrotask(() => {
      this.frame.offer(options, () => this.text());
      if (!edited && before.mcpu === after.mcpu && before.mattr === after.mattr) return;
      this.frame.host.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: after }));
    });
  }

  /** @override */
  share() {
    void this.frame.open();
  }

  unmount() {
    this.cancel();
    this.explorer?.unmount();
    this.explorer = undefined;
  }
}

/** @implements {View} */
export class FormatView {
  source = "";

  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.handle = mountFormat(frame.stage);
  }

  /**
   * @param {Attributes} attribute
   * @param {string} text
   */
  show(attribute, text) {
    this.source = text;
    const [mcpu, mattr] = [attribute("mcpu") || USUAL_MCPU, attribute("mattr") ?? ""];
    const example = this.handle.show(
      mcpu,
      mattr,
      attribute("name") ?? text,
      attribute("panels") ?? USUAL_PANELS.format,
    );
    this.frame.offer(fragment({ mcpu, mattr }), () => example);
  }

  text() {
    return this.source;
  }

  unmount() {
    this.handle.unmount();
  }
}
