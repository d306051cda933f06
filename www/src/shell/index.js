// The page around the views. It alone touches the address bar, the history and storage.

import { mountExplorer } from "../../../target/pkg/wavebits.js";
import { Platform } from "../platform.js";
import { allDrafts, findDraft, saveDraft } from "./drafts.js";
import { LONGEST_PLAIN, plainFragment, shortestFragment } from "./links.js";

/** @import { Draft } from "./drafts.js" */

/** Names the text that is being opened. A page that finds its own text named there knows that the last one hung. */
const OPENING = "wavebits.opening";

class Shell extends Platform {
  /**
   * The draft on show. A link or an example has none until it is edited.
   * @type {string | undefined}
   */
  draft;
  /** Whether the draft is from an earlier visit. Another tab may show it too, so an edit starts a new one. */
  borrowed = false;
  /** The timer of a change that is not saved yet. */
  pending = 0;
  warned = false;
  stopped = false;
  /** Whether the text on show is left unassembled. It stays marked, however often the page is reloaded. */
  paused = false;
  /** @type {Draft[]} */
  listed = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    super();
    root.replaceChildren();
    this.explorer = mountExplorer(root, this, "page");
    addEventListener("popstate", () => this.restore(history.state?.options));
    addEventListener("pagehide", () => this.keep());
    document.addEventListener("visibilitychange", () => this.keep());
    const onerror = (/** @type {unknown} */ error) => error instanceof WebAssembly.RuntimeError && this.failed(error);
    addEventListener("error", ({ error }) => this.stopped || onerror(error));
    this.restore();
  }

  /**
   * Opens what the history's current entry holds: a draft, a link, or else the last text.
   * @param {string} [options] Those of the entry, where they may be older than the draft's.
   */
  restore(options) {
    this.keep();
    const own = findDraft(history.state?.draft);
    const draft = own ?? (location.hash.length > 1 ? undefined : allDrafts()[0]);
    this.draft = draft?.id;
    this.borrowed = !own || history.state.borrowed;
    const name = this.name();
    this.paused = markOpening(name) === name;
    const fragment = draft ? ((this.borrowed ? history.state?.options : options) ?? draft.options) : location.hash;
    try {
      this.options = this.explorer?.open(fragment, draft?.text, this.paused) ?? "";
    } catch (error) {
      // The mark is still there, so the next start shows the text without assembling it.
      if (!this.paused && markOpening(name) === name) location.reload();
      throw error;
    }
    this.unmark();
  }

  /** What the text on show is known by after a reload. */
  name() {
    return this.draft ?? location.hash.slice(-200);
  }

  /** Takes the mark off a text, once the page has lived through drawing it. */
  unmark() {
    setTimeout(() => this.stopped || this.paused || markOpening(undefined));
  }

  /** @override */
  resumed() {
    this.paused = false;
    this.unmark();
  }

  /** Saves the draft, if a change is waiting. */
  keep() {
    if (!this.pending) return;
    clearTimeout(this.pending);
    this.pending = 0;
    if (!this.draft || this.borrowed || saveDraft(this.draft, this.options, this.text()) || this.warned) return;
    this.warned = true;
    this.explorer?.notify("The browser has no room to keep this text, so it will not survive a reload.", true);
  }

  /** Saves the draft, and makes the address bar a link to what is on show. */
  settle() {
    this.keep();
    const unedited = this.draft ? "" : (location.hash.match(/&(src|z)=[^&]*/)?.[0] ?? "");
    const short = this.length() <= LONGEST_PLAIN;
    this.record(short ? plainFragment(this.options, this.text()) : `#${this.options}${unedited}`);
  }

  /** @param {string} [fragment] */
  record(fragment) {
    // A borrowed draft is never saved, so its options live in the entry.
    history.replaceState({ draft: this.draft, borrowed: this.borrowed, options: this.options }, "", fragment);
    if (this.paused) markOpening(this.name());
  }

  length() {
    return this.editor?.view.state.doc.length ?? 0;
  }

  /**
   * @override
   * @param {string} options
   * @param {boolean} edited
   */
  changed(options, edited) {
    const retargeted = withoutSelection(options) !== withoutSelection(this.options);
    this.options = options;
    if (edited && (!this.draft || this.borrowed)) {
      this.draft = Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
      this.borrowed = false;
      this.record();
    }
    clearTimeout(this.pending);
    // Saving takes time in step with the text, so a long one waits for a longer rest.
    this.pending = setTimeout(() => this.settle(), retargeted ? 0 : this.length() > 100_000 ? 3000 : 250);
  }

  /**
   * @override
   * @param {boolean} otherText
   */
  leaving(otherText) {
    this.settle();
    if (otherText) [this.draft, this.paused] = [undefined, false];
    history.pushState(otherText ? null : history.state, "", otherText ? "#v=1" : undefined);
  }

  /** @override */
  recent() {
    this.keep();
    this.listed = allDrafts().filter((draft) => draft.text.trim());
    const title = (/** @type {string} */ text) => text.match(/\S.{0,60}/)?.[0] ?? "";
    return this.listed.map((draft) => title(draft.text));
  }

  /**
   * @override
   * @param {number} index
   */
  openRecent(index) {
    this.settle();
    history.pushState({ draft: this.listed[index].id, borrowed: false }, "", "#v=1");
    this.restore();
  }

  /** @override */
  async share() {
    const fragment = await shortestFragment(this.options, this.text());
    await this.copy(new URL(fragment, location.href).href, "the link");
  }

  /**
   * From here on the wasm reports no changes, so every edit is saved as it is made.
   * @override
   * @param {unknown} error
   */
  failed(error) {
    if (this.stopped) return;
    this.stopped = true;
    super.failed(error);
    const save = () => this.changed(this.options || "v=1", true);
    this.editor?.view.dom.addEventListener("keyup", save);
    setTimeout(() => {
      save();
      markOpening(this.draft);
    });
  }
}

/** @param {string} options */
function withoutSelection(options) {
  return options.replace(/&(sel|q)=[^&]*/g, "");
}

/**
 * @param {string | undefined} name
 * @returns The name that was there before.
 */
function markOpening(name) {
  try {
    const before = sessionStorage.getItem(OPENING);
    if (name === undefined) sessionStorage.removeItem(OPENING);
    else sessionStorage.setItem(OPENING, name);
    return before;
  } catch {
    return null;
  }
}

/** @param {HTMLElement} root */
export function startShell(root) {
  return new Shell(root);
}
