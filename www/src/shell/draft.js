// The text on show, and its way into the library.

import { nameOf } from "../labels.js";
import { newKey } from "./library.js";

/** @import { Text } from "@codemirror/state" */
/** @import { Attachments, State } from "../texts.js" */
/** @import { Summary } from "./database.js" */
/** @import { Library } from "./library.js" */

export class Draft {
  /**
   * The text when it last changed in this tab. The editor may have moved on to another by the time that it is saved.
   * @type {{ doc: Text, attachments: Attachments, bundle?: Blob, time: number } | undefined}
   */
  latest;
  isSaved = true;

  /**
   * @param {Library} library
   * @param {Summary} [summary] Of the version that it starts from.
   */
  constructor(library, summary) {
    this.library = library;
    this.id = summary?.id ?? newKey();
    this.key = summary?.key;
    this.isTyped = summary?.isTyped ?? false;
    /** Whether it was there before this tab showed it. */
    this.isOld = Boolean(summary);
    this.options = summary?.options;
  }

  /**
   * @param {Text} doc
   * @param {{ attachments: Attachments, bundle?: Blob }} files
   * @param {boolean} isTyped
   */
  change(doc, { attachments, bundle }, isTyped) {
    this.latest = { doc, attachments, bundle, time: Date.now() };
    this.isTyped ||= isTyped;
    this.isSaved = false;
  }

  /** @param {State} state */
  save({ options, mcpu }) {
    const { latest, library, id, isTyped, key: previous } = this;
    if (latest && !this.isSaved) {
      const { attachments, bundle, time } = latest;
      const text = latest.doc.toString();
      const name = nameOf(text, attachments);
      this.key = name ? newKey() : undefined;
      if (this.key) {
        const summary = { key: this.key, id, name, mcpu, time, options, isTyped };
        library.save({ summary, contents: { text, attachments } }, previous, bundle);
      } else if (previous) {
        // The text is now empty, so there is nothing to keep.
        library.delete(previous).catch(reportError);
      }
    } else if (previous && options !== this.options) {
      library.amend(previous, { options, mcpu });
    }
    this.isSaved = true;
    this.options = options;
  }

  /** Whether typing over all of it should leave it in the library. A line that was just tried is not worth that. */
  isWorthKeeping() {
    return this.isOld || !this.isTyped || (this.latest?.doc.lines ?? 0) > 1;
  }
}
