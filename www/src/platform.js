// What the explorer asks of its surroundings: the other side is app/src/platform.rs.

import { copyOrShow } from "./clipboard.js";
import { element } from "./dom.js";
import { Editor } from "./editor/index.js";
import { showPopup } from "./popup.js";
import { drawPromptly } from "./prompt.js";
import { steadyBits } from "./steady.js";

/** @import { ExplorerHandle } from "../../target/pkg/wavebits.js" */
/** @import { Host } from "./editor/types.js" */
/** @import { Attachments, State } from "./texts.js" */

/** Files are read into the wasm's memory, which cannot pass 4 GiB and holds their listing too. */
const LARGEST_FILES = 1 << 30;

/**
 * What the page and a widget share. It touches no URL, history or storage. Each of them adds `changed`, `leaving`,
 * `savedTexts`, `openSaved`, `deleteSaved` and `share`.
 */
export class Platform {
  /** @type {ExplorerHandle | undefined} */
  explorer;
  /** @type {Editor | undefined} */
  editor;
  /** @type {State} */
  state = { options: "", mcpu: "", mattr: "" };
  /** @type {Attachments} */
  attachments = {};
  /**
   * The file, if the text lists one of its code objects.
   * @type {Blob | undefined}
   */
  bundle;
  /** Stops the reading of files. */
  reading = new AbortController();
  /** Counts the steps of long work that were asked for. Only the last is done. */
  steps = 0;

  /**
   * @param {Element} parent The element that the explorer is mounted in.
   * @param {Host} host
   */
  createEditor(parent, host) {
    const root = parent.getRootNode();
    steadyBits(parent);
    drawPromptly(parent);
    this.editor = new Editor(root instanceof ShadowRoot ? root : document, host, (error) => this.failed(error));
    return this.editor;
  }

  /** The element that the views draw in. */
  root() {
    return this.editor?.element.closest(".wavebits");
  }

  text() {
    return this.editor?.text() ?? "";
  }

  /** @param {Attachments} attachments Those of the text that is now in the editor. */
  attach(attachments) {
    this.attachments = attachments;
    if (typeof attachments.object !== "number") this.bundle = undefined;
  }

  /** A text that was opened paused has now been assembled. */
  resumed() {}

  /** Settles once no part of the wasm is missing. */
  async allCode() {}

  showPopup = showPopup;

  /**
   * @param {string} text
   * @param {string} what Its name, for the message.
   */
  async copy(text, what) {
    const root = this.root();
    if (root && (await copyOrShow(text, what, root))) this.explorer?.notify(`Copied ${what}.`, false);
  }

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  save(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes]));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /**
   * Reads the files that were picked or dropped, and hands them to the explorer.
   * @param {Event} event
   * @param {boolean} isOther Whether the file is the second of a comparison.
   * @param {number} [argument] The argument of a kernel that it is the buffer of.
   */
  async readFiles(event, isOther, argument) {
    const input = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
    const files = [...((event instanceof DragEvent ? event.dataTransfer?.files : input.files) ?? [])];
    if (!files.length) return;
    event.preventDefault();
    if (!(event instanceof DragEvent)) input.value = "";
    const total = files.reduce((sum, file) => sum + file.size, 0);
    if (total > LARGEST_FILES) return this.explorer?.notify("The files are over the limit of 1 GiB.", true);
    this.#stopReading();
    const { signal } = this.reading;
    try {
      const contents = [];
      let done = 0;
      for (const file of files) {
        const progress = (/** @type {number} */ length) => this.explorer?.progress(file.name, (done += length) / total);
        contents.push(await readFile(file, signal, progress));
      }
      await this.allCode();
      signal.throwIfAborted();
      const names = files.map((file) => file.name);
      if (argument !== undefined) return this.explorer?.openArgument(argument, names[0], contents[0]);
      if (isOther) return this.explorer?.openOther(names[0], contents[0]);
      const bundle = this.explorer?.openFiles(names, contents);
      if (bundle !== undefined) this.keepBundle(new Blob([contents[bundle]]));
    } catch (error) {
      if (!signal.aborted) this.explorer?.notify(`Cannot read the files: ${error}`, true);
    }
  }

  /**
   * Takes the file that the text on show is a listing of.
   * @param {Blob} bundle
   */
  keepBundle(bundle) {
    this.bundle = bundle;
  }

  /**
   * @param {Event} event
   * @param {number} index
   */
  readArgument(event, index) {
    void this.readFiles(event, false, index);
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
    this.steps++;
    this.#stopReading();
  }

  #stopReading() {
    this.reading.abort();
    this.reading = new AbortController();
  }

  /**
   * The wasm has stopped, so it cannot draw this message itself.
   * @param {unknown} error
   */
  failed(error) {
    reportError(error);
    const explorer = this.root();
    if (!explorer || explorer.querySelector(".stopped")) return;
    const message = `wavebits has stopped (${error}). Your text is still in the editor. Reload to go on.`;
    explorer.prepend(element("p", { className: "notice stopped", role: "alert" }, message));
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
