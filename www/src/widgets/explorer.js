// Mounts the page's own views in a widget's frame, and turns attributes into their settings.

import { mountExplorer } from "../../../target/pkg/wavebits.js";
import { assemble } from "../api/index.js";
import { about, nameOf } from "../labels.js";
import { Platform } from "../platform.js";
import { RUN_ATTRIBUTES } from "./attributes.js";
import { fragment, USUAL_MCPU } from "./view.js";

/** @import { Attachments, Origin, SavedText, State } from "../texts.js" */
/** @import { Attributes, Frame, View } from "./view.js" */
/** @typedef {{ state: State, text: string, attachments: Attachments, bundle?: Blob, time: number }} Earlier */

const USUAL_PANELS = { figure: "source text bits hex notes wave words", run: "source step", explorer: "all" };

/** @implements {View} */
export class ExplorerView extends Platform {
  /**
   * The keys of a link that the attributes last asked for. Until one changes, the reader's choice for it stays.
   * @type {Record<string, string | undefined>}
   */
  asked = {};
  /**
   * The text that it had when it was last unmounted.
   * @type {string | undefined}
   */
  parked;
  isOpen = false;
  /** When the reader last edited the text on show, if ever. */
  editedAt = 0;
  /**
   * What the reader typed before opening something else. A widget stores nothing, so these go with the page.
   * @type {Map<string, Earlier>}
   */
  earlier = new Map();
  keys = 0;

  /**
   * @param {Frame} frame
   * @param {"figure" | "run" | "explorer"} layout A figure that runs is laid out as any other.
   */
  constructor(frame, layout) {
    super();
    this.frame = frame;
    this.layout = layout;
  }

  mount() {
    this.explorer = mountExplorer(this.frame.stage, this, this.layout === "run" ? "figure" : this.layout);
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
    const runs = this.layout === "run";
    const mistake = this.explorer?.configure(editable, attribute("panels") ?? USUAL_PANELS[this.layout], runs);

    const inputs = Object.fromEntries(RUN_ATTRIBUTES.map((name) => [name, attribute(name)]));
    const reading = { from: attribute("from"), as: attribute("as"), sel: attribute("line"), ...inputs };
    const view = runs ? "run" : this.layout === "explorer" ? attribute("view")?.replace(/^inspect$/, "") : undefined;
    const asked = { ...target, ...reading, base: attribute("base"), view };
    const isNewText = text !== (this.isOpen ? this.text() : this.parked);
    const changes = Object.entries(asked).filter(([key, value]) => value !== this.asked[key]);
    if (isNewText || changes.length || !this.isOpen) {
      const keys = { ...Object.fromEntries(new URLSearchParams(this.state.options)), ...Object.fromEntries(changes) };
      if (isNewText) Object.assign(keys, reading, { order: undefined });
      if (changes.some(([key]) => key in target)) Object.assign(keys, target, { force: undefined });
      // While it is open, the wasm already has the files, so they are not passed again.
      const attachments = isNewText ? {} : this.isOpen ? undefined : { ...this.attachments, object: null };
      this.state = this.explorer?.open(fragment(keys), text, attachments, undefined, false);
      if (isNewText) this.editedAt = 0;
    }
    this.asked = asked;
    this.isOpen = true;
    this.frame.offer(this);
    return mistake;
  }

  /**
   * The target, the selection or the text has changed.
   * @param {State} state
   * @param {Origin | null} origin Where the text came from, if it is new.
   */
  changed(state, origin) {
    const { mcpu, mattr } = state;
    const isRetargeted = mcpu !== this.state.mcpu || mattr !== this.state.mattr;
    this.state = state;
    if (origin === "edited" || origin === "replaced") this.editedAt = Date.now();
    // Wait until CodeMirror has finished its update, so that listeners see the new text.
    queueMicrotask(() => {
      this.frame.offer(this);
      const event = new CustomEvent("change", { bubbles: true, detail: { mcpu, mattr } });
      if (origin || isRetargeted) this.frame.host.dispatchEvent(event);
    });
  }

  /**
   * The explorer is about to show something else.
   * @param {boolean} otherText Whether that replaces the text.
   */
  leaving(otherText) {
    if (!otherText) return;
    const { state, attachments, bundle, editedAt: time } = this;
    const text = this.text();
    if (time && text.trim()) this.earlier.set(String(this.keys++), { state, text, attachments, bundle, time });
    this.editedAt = 0;
  }

  /** @returns {SavedText[]} */
  savedTexts() {
    return Array.from(this.earlier, ([key, { state, text, attachments, time }]) => ({
      key,
      name: nameOf(text, attachments),
      about: about({ mcpu: state.mcpu, time }),
      isCurrent: false,
    })).toReversed();
  }

  /** @param {string} key */
  async openSaved(key) {
    const saved = this.earlier.get(key);
    const bundle = saved?.bundle && new Uint8Array(await saved.bundle.arrayBuffer());
    if (!saved || !this.explorer) return;
    this.leaving(true);
    this.earlier.delete(key);
    this.changed(this.explorer.open(saved.state.options, saved.text, saved.attachments, bundle, false), "opened");
    this.bundle = saved.bundle;
    this.editedAt = saved.time;
  }

  /** @param {string} key */
  deleteSaved(key) {
    this.earlier.delete(key);
  }

  share() {
    void this.frame.open();
  }

  unmount() {
    this.cancel();
    if (this.isOpen) this.parked = this.text();
    this.isOpen = false;
    this.explorer?.unmount();
    this.explorer = undefined;
  }
}
