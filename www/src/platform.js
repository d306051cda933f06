// What the explorer asks of its surroundings: the other side is app/src/platform.rs.

import { Editor } from "./editor/index.js";

/** @import { ExplorerHandle } from "../../target/pkg/wavebits.js" */
/** @import { Host } from "./editor/types.js" */

/** Files are read into the wasm's memory, which cannot pass 4 GiB and holds their listing too. */
const LARGEST_FILES = 1 << 30;

/** These defaults touch no URL, history or storage, and so suit a widget. The page's shell overrides them. */
export class Platform {
  /** @type {ExplorerHandle | undefined} */
  explorer;
  /** @type {Editor | undefined} */
  editor;
  /** The state apart from the text, as in a link. */
  options = "";
  /** Stops the reading of files. */
  reading = new AbortController();
  /** Counts the steps of long work that were asked for. Only the last is done. */
  steps = 0;

  /**
   * @param {Element} element The one that the explorer is mounted in.
   * @param {Host} host
   */
  createEditor(element, host) {
    const root = element.getRootNode();
    this.editor = new Editor(root instanceof ShadowRoot ? root : document, host, (error) => this.failed(error));
    return this.editor;
  }

  text() {
    return this.editor?.text() ?? "";
  }

  /**
   * The target, the selection or the text has changed.
   * @param {string} options
   * @param {boolean} _edited Whether the text has.
   */
  changed(options, _edited) {
    this.options = options;
  }

  /**
   * The explorer is about to show something else.
   * @param {boolean} _otherText Whether that replaces the text.
   */
  leaving(_otherText) {}

  /** A text that was opened paused has now been assembled. */
  resumed() {}

  /** @returns {string[]} The first lines of the user's earlier texts. */
  recent() {
    return [];
  }

  /** @param {number} _index A place in `recent()`. */
  openRecent(_index) {}

  share() {}

  /**
   * @param {string} text
   * @param {string} what Its name, for the message.
   */
  async copy(text, what) {
    try {
      await navigator.clipboard.writeText(text);
      this.explorer?.notify(`Copied ${what}.`, false);
    } catch {
      // Pages served over plain HTTP have no clipboard.
      prompt(`The browser does not let this page copy. Here is ${what}:`, text);
    }
  }

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  save(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /**
   * Reads the files that were picked or dropped, and hands them to the explorer.
   * @param {Event} event
   */
  async readFiles(event) {
    const input = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
    const files = [...((event instanceof DragEvent ? event.dataTransfer?.files : input.files) ?? [])];
    if (!files.length) return;
    event.preventDefault();
    if (!(event instanceof DragEvent)) input.value = "";
    const total = files.reduce((sum, file) => sum + file.size, 0);
    if (total > LARGEST_FILES) return this.explorer?.notify("The files are over the limit of 1 GiB.", true);
    this.cancel();
    const { signal } = this.reading;
    try {
      const contents = [];
      let done = 0;
      for (const file of files) {
        const progress = (/** @type {number} */ length) => this.explorer?.progress(file.name, (done += length) / total);
        contents.push(await readFile(file, signal, progress));
      }
      const names = files.map((file) => file.name);
      this.explorer?.openFiles(names, contents);
    } catch (error) {
      if (!signal.aborted) this.explorer?.notify(`Cannot read the files: ${error}`, true);
    }
  }

  /**
   * Lets the browser paint, and then has the explorer do the next step of long work.
   * @param {number} milliseconds
   */
  continueLater(milliseconds) {
    const step = ++this.steps;
    const isWanted = () => step === this.steps && this.editor?.element.isConnected;
    requestAnimationFrame(() => setTimeout(() => isWanted() && this.explorer?.step(), milliseconds));
  }

  cancel() {
    this.reading.abort();
    this.reading = new AbortController();
  }

  /**
   * The wasm has stopped, so it cannot draw this message itself.
   * @param {unknown} error
   */
  failed(error) {
    reportError(error);
    const explorer = this.editor?.view.dom.closest(".wavebits");
    if (!explorer || explorer.querySelector(".stopped")) return;
    const message = Object.assign(document.createElement("p"), { className: "notice stopped", role: "alert" });
    message.textContent = `wavebits has stopped (${error}). Your text is still in the editor. Reload to go on.`;
    explorer.prepend(message);
  }
}

/**
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {(length: number) => void} progress
 */
async function readFile(file, signal, progress) {
  const PIECE = 1 << 22;
  const bytes = new Uint8Array(file.size);
  for (let start = 0; start < file.size; start += PIECE) {
    const piece = await file.slice(start, start + PIECE).arrayBuffer();
    signal.throwIfAborted();
    bytes.set(new Uint8Array(piece), start);
    progress(piece.byteLength);
  }
  return bytes;
}
