// The page around the views. It alone touches the address bar, the history and storage.

import { mountExplorer } from "../../../target/pkg/wavebits.js";
import { adoptEditorStyles } from "../editor/styles.js";
import { about } from "../labels.js";
import { isShort, plainFragment, shortestFragment } from "../links.js";
import { Platform } from "../platform.js";
import { attempt } from "./attempt.js";
import { Draft } from "./draft.js";
import { Library } from "./library.js";

/** @import { Origin, SavedText, State } from "../texts.js" */

/** Marks the text that is being opened. If the mark is still there after a reload, that text hung the page. */
const OPENING = "wavebits.opening";
/** With a text's id after it, holds the options that it had when the page closed, too late for the history. */
const CLOSED = "wavebits.closed.";
/** Holds the id of the text that was on show when the page closed. */
const LAST = "wavebits.last";
/** The milliseconds between tries to fetch the wasm's second part. */
const FIRST_PAUSE = 500;
const LONGEST_PAUSE = 30_000;

class Shell extends Platform {
  /**
   * The text on show. A link or an example has none until it is edited.
   * @type {Draft | undefined}
   */
  draft;
  /** The timer of a change that is not saved yet. */
  pending = 0;
  /** Counts the moves through the history. */
  moves = 0;
  /** Whether the history has moved to a text that is still being read, so that its entry is not the editor's. */
  isMoving = false;
  hasAskedToPersist = false;
  stopped = false;
  /** Whether the text on show is left unassembled. It stays marked, however often the page is reloaded. */
  paused = false;
  /** @type {Promise<void> | undefined} */
  completing;

  /**
   * @param {HTMLElement} root
   * @param {Library} library
   * @param {(() => Promise<void>) | void} addSecondPart Unless the wasm came whole.
   */
  constructor(root, library, addSecondPart) {
    super();
    this.addSecondPart = addSecondPart;
    this.library = library;
    library.onsettled = () => this.warnIfUnkept();
    library.onreplaced = (keys) => this.keepOwnVersion(keys);
    root.replaceChildren();
    this.explorer = mountExplorer(root, this, "page");
    addEventListener("popstate", () => this.restore());
    addEventListener("pagehide", () => this.close());
    document.addEventListener("visibilitychange", () => this.draft?.save(this.state));
    document.addEventListener("keydown", (event) => event.target === document.body && this.explorer?.key(event));
    const onerror = (/** @type {unknown} */ error) => error instanceof WebAssembly.RuntimeError && this.failed(error);
    addEventListener("error", ({ error }) => this.stopped || onerror(error));
  }

  close() {
    const { draft, state } = this;
    draft?.save(state);
    this.library.close();
    // A page that gets this far has not hung.
    if (!this.stopped && !this.paused) markOpening(undefined);
    attempt(() => {
      sessionStorage.setItem(LAST, draft?.id ?? "");
      if (draft) sessionStorage.setItem(CLOSED + draft.id, state.options);
    });
  }

  /** @override */
  allCode() {
    return (this.completing ??= this.complete());
  }

  /** Fetches the wasm's second part, again and again if the network fails. */
  async complete() {
    for (let pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
      try {
        await this.addSecondPart?.();
        break;
      } catch (error) {
        this.explorer?.setCodeMissing(
          `The rest of wavebits has not loaded (${error}). Only the editor and Inspect work until it does.`,
        );
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
    if (this.addSecondPart && !this.stopped) this.explorer?.catchUp();
  }

  /** Opens what the history's current entry holds: a saved text, a link, or else the last text. */
  async restore() {
    const move = ++this.moves;
    const { library } = this;
    const lost = move === 1 ? entryBeforeReload() : undefined;
    const entry = history.state ?? lost ?? {};
    this.isMoving = true;
    this.draft?.save(this.state);
    const isBare = location.hash.length <= 1;
    const summary = entry.draft ? library.find(entry.draft) : isBare ? library.list().at(0) : undefined;
    const saved = summary && (await library.read(summary).catch(() => undefined));
    const bundle = await saved?.bundle?.arrayBuffer().catch(() => undefined);
    if (bundle) await this.allCode();
    if (move !== this.moves) return;
    // Save again, since the user may have typed during the reads.
    this.draft?.save(this.state);
    clearTimeout(this.pending);
    this.isMoving = false;
    this.draft = saved && new Draft(library, summary);
    this.bundle = saved?.bundle;
    if (summary) library.prefer(summary);
    // Prefer the history entry's options, since another tab may have written the summary's.
    let options = entry.options ?? summary?.options;
    const closed = move === 1 && saved && attempt(() => sessionStorage.getItem(CLOSED + summary?.id));
    if (closed && withoutSelection(closed) === withoutSelection(options)) options = closed;
    this.show(saved ? options : location.hash, saved, bundle && new Uint8Array(bundle));
    if (entry.draft && !saved && isBare)
      this.explorer?.notify("This browser no longer has the text that was here.", true);
  }

  /**
   * @param {string} fragment
   * @param {import("./database.js").Contents | undefined} saved
   * @param {Uint8Array | undefined} bundle
   */
  show(fragment, saved, bundle) {
    const name = this.name();
    this.paused = markOpening(name) === name;
    try {
      this.state = this.explorer?.open(fragment, saved?.text, saved?.attachments, bundle, this.paused);
    } catch (error) {
      // The text is still marked as being opened, so after the reload it is shown without being assembled.
      if (!this.paused && markOpening(name) === name) location.reload();
      throw error;
    }
    if (this.draft) this.record();
    this.warnIfUnkept();
    this.unmark();
  }

  /** What the text on show is known by after a reload. */
  name() {
    return this.draft?.id ?? location.hash.slice(-200);
  }

  /** Clears the mark that a text is being opened, once it has been drawn without hanging the page. */
  unmark() {
    setTimeout(() => this.stopped || this.paused || markOpening(undefined));
  }

  /** @override */
  resumed() {
    this.paused = false;
    this.unmark();
  }

  warnIfUnkept() {
    const key = this.draft?.key;
    const error = this.library.errorOf(key);
    // While a save is under way, leave the warning as the last save left it.
    if (this.stopped || (!error && this.library.unstored.has(key ?? ""))) return;
    const cause = !(error instanceof Error) || error.name === "QuotaExceededError" ? "it has no room" : error.message;
    const message = `This text will not survive a reload. The browser cannot keep it: ${cause}.`;
    this.explorer?.setUnkept(error ? message : undefined);
  }

  /**
   * What was typed in this tab stays in the library, even if another tab has gone on from it.
   * @param {string[]} replaced
   */
  keepOwnVersion(replaced) {
    const { draft } = this;
    if (!draft?.isTyped || !draft.latest || !replaced.includes(draft.key ?? "")) return;
    draft.isSaved = false;
    draft.save(this.state);
  }

  /** Saves the text, and brings the history's entry up to date. */
  settle() {
    clearTimeout(this.pending);
    this.draft?.save(this.state);
    this.record();
  }

  /** Makes the address a link to what is on show or, where that would be too long, no link at all. */
  record() {
    if (this.isMoving) return;
    const { options } = this.state;
    // The text of a long link stays in it until it is edited.
    const unedited = this.draft ? null : location.hash.match(/(?<=[#&])(src|z|file|filesrc|filez)=[^&]*/g);
    const fragment = isShort(this.length(), this.attachments)
      ? plainFragment(options, this.text(), this.attachments)
      : unedited && `#${options}&${unedited.join("&")}`;
    history.replaceState({ draft: this.draft?.id, options }, "", bareAddress() + (fragment ?? ""));
    if (this.paused) markOpening(this.name());
  }

  length() {
    return this.editor?.view.state.doc.length ?? 0;
  }

  /**
   * The target, the selection or the text has changed.
   * @param {State} state
   * @param {Origin | null} origin Where the text came from, if it is new.
   */
  changed(state, origin) {
    if (origin === "replaced" && this.draft?.isWorthKeeping()) {
      this.draft.save(this.state);
      this.draft = undefined;
    }
    const isRetargeted = withoutSelection(state.options) !== withoutSelection(this.state.options);
    this.state = state;
    if (origin === "example") this.record();
    else if (origin && this.editor) {
      const isNew = !this.draft;
      this.draft ??= new Draft(this.library);
      this.draft.change(this.editor.view.state.doc, this, origin !== "opened");
      if (isNew) this.record();
      if (origin !== "opened") this.askToPersist();
    }
    clearTimeout(this.pending);
    // A long text is slow to save, so it waits for a longer pause in typing.
    const rest = isRetargeted || origin === "opened" ? 0 : this.length() > 100_000 ? 1000 : 250;
    this.pending = setTimeout(() => this.settle(), rest);
  }

  /**
   * A short listing is reported before its file is, and saved after.
   * @override
   * @param {Blob} bundle
   */
  keepBundle(bundle) {
    super.keepBundle(bundle);
    if (this.draft?.latest) this.draft.latest.bundle = bundle;
  }

  /** Otherwise the browser may clear the page's storage when the disk fills. */
  askToPersist() {
    if (!this.hasAskedToPersist) navigator.storage?.persist().catch(() => {});
    this.hasAskedToPersist = true;
  }

  /**
   * The explorer is about to show something else.
   * @param {boolean} otherText Whether that replaces the text.
   */
  leaving(otherText) {
    this.settle();
    if (!otherText) return history.pushState(history.state, "");
    this.draft = undefined;
    this.paused = false;
    history.pushState(null, "", bareAddress());
    this.warnIfUnkept();
  }

  /** @returns {SavedText[]} */
  savedTexts() {
    this.draft?.save(this.state);
    return this.library.list().map((summary) => ({
      key: summary.key,
      name: summary.name,
      about: about(summary) + (this.library.errorOf(summary.key) ? " · not kept" : ""),
      isCurrent: summary.key === this.draft?.key,
    }));
  }

  /** @param {string} key */
  openSaved(key) {
    const summary = this.library.list().find((other) => other.key === key);
    if (!summary) return this.explorer?.notify("Another tab has changed that text. Open the list again.", false);
    if (key === this.draft?.key) return;
    this.settle();
    this.library.prefer(summary);
    history.pushState({ draft: summary.id, options: summary.options }, "", bareAddress());
    void this.restore();
  }

  /** @param {string} key */
  deleteSaved(key) {
    // The text stays in the editor, and is saved again only if it is edited.
    if (key === this.draft?.key) this.draft.key = this.draft.latest = undefined;
    this.library.delete(key).catch((error) => this.explorer?.notify(`Cannot delete the text: ${error}`, true));
    setTimeout(() => this.warnIfUnkept());
  }

  async share() {
    const fragment = await shortestFragment(this.state.options, this.text(), this.attachments);
    if (fragment) await this.copy(bareAddress() + fragment, "the link");
    else this.explorer?.notify("The text is too long for a link. Save it as a file to pass it on.", true);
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
    const save = () => this.changed(this.state, "edited");
    for (const type of ["keyup", "paste", "cut"]) this.editor?.element.addEventListener(type, () => setTimeout(save));
    setTimeout(() => {
      save();
      markOpening(this.name());
    });
  }
}

/**
 * If an edit changes the address while a reload is under way, Chromium loads the old address, with the old text in it,
 * and drops the history's state.
 */
function entryBeforeReload() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return attempt(() => {
    const draft = sessionStorage.getItem(LAST);
    sessionStorage.removeItem(LAST);
    return draft && navigation?.type === "reload" ? { draft } : undefined;
  });
}

function bareAddress() {
  return location.href.replace(/#.*/, "");
}

/** @param {string} options */
function withoutSelection(options) {
  return options.replace(/&(sel|q|step)=[^&]*/g, "");
}

/**
 * @param {string | undefined} name
 * @returns The name that was there before.
 */
function markOpening(name) {
  return attempt(() => {
    const before = sessionStorage.getItem(OPENING);
    if (name === undefined) sessionStorage.removeItem(OPENING);
    else sessionStorage.setItem(OPENING, name);
    return before;
  });
}

/**
 * @param {HTMLElement} root
 * @param {Promise<(() => Promise<void>) | void>} wasm Settles once the wasm has started, with a way to add any part
 * that it lacks.
 */
export async function startShell(root, wasm) {
  const [library, addSecondPart] = await Promise.all([Library.open(), wasm]);
  adoptEditorStyles();
  const shell = new Shell(root, library, addSecondPart);
  await shell.restore();
  return shell;
}
