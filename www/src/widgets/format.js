// The diagram of a format, in a widget's frame.

import { mountFormat } from "../../../target/pkg/wavebits.js";
import { fragment, USUAL_MCPU } from "./view.js";

/** @import { FormatHandle } from "../../../target/pkg/wavebits.js" */
/** @import { Attributes, Frame, View } from "./view.js" */

/** @implements {View} */
export class FormatView {
  source = "";
  /** @type {FormatHandle | undefined} */
  handle;

  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
  }

  mount() {
    this.handle = mountFormat(this.frame.stage);
  }

  /**
   * @param {Attributes} attribute
   * @param {string} text
   */
  show(attribute, text) {
    this.source = text;
    const target = { mcpu: attribute("mcpu") || USUAL_MCPU, mattr: attribute("mattr") ?? "" };
    const panels = attribute("panels") ?? "text bits";
    const example = this.handle?.show(target.mcpu, target.mattr, attribute("name") ?? text, panels) ?? "";
    this.frame.offer({ state: { options: fragment(target), ...target }, attachments: {}, text: () => example });
    return this.handle?.checkPanels(panels);
  }

  text() {
    return this.source;
  }

  unmount() {
    this.handle?.unmount();
    this.handle = undefined;
  }
}
