// The four custom elements. docs/widgets.md is their manual.

import { ATTRIBUTES, mistakesIn } from "./attributes.js";
import { ExplorerView } from "./explorer.js";
import { FormatView } from "./format.js";
import { createFrame } from "./frame.js";
import { forget, whenSeen } from "./visibility.js";

/** @import { Frame, View } from "./view.js" */

/**
 * A widget's text without the indentation and the blank lines that HTML puts around it.
 * @param {Element} widget
 */
function ownText(widget) {
  const text = (widget.querySelector("pre") ?? widget).textContent ?? "";
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const least = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(least)).join("\n");
}

/**
 * @param {() => Promise<void>} startWasm May be called many times.
 * @param {string} [explorer] The address of a hosted explorer, for widgets that name none.
 */
export function defineElements(startWasm, explorer) {
  class Widget extends HTMLElement {
    static observedAttributes = ATTRIBUTES;

    #frame;
    #view;
    #isMounted = false;
    /**
     * The text while the view does not hold it, where it is not the element's own.
     * @type {string | undefined}
     */
    #value;
    #children = new MutationObserver(() => this.#takeChildren());

    /** @param {(frame: Frame) => View} createView */
    constructor(createView) {
      super();
      this.#frame = createFrame(this, () => this.getAttribute("explorer") ?? explorer);
      this.#view = createView(this.#frame);
      this.#children.observe(this, { childList: true, characterData: true, subtree: true });
      // A value that was set before this script ran hides the accessor.
      if (Object.hasOwn(this, "value")) {
        const { value } = this;
        Reflect.deleteProperty(this, "value");
        this.value = value;
      }
    }

    get value() {
      if (this.#children.takeRecords().length) this.#takeChildren();
      return this.#value ?? (this.#isMounted ? this.#view.text() : ownText(this));
    }

    set value(text) {
      this.#children.takeRecords();
      this.#value = String(text);
      this.#update();
    }

    connectedCallback() {
      // Starting now lets a widget that was never seen draw in time for the printer.
      startWasm().then(
        () => this.isConnected && !this.#isMounted && whenSeen(this, () => this.#mount()),
        (error) => this.#frame.fail(`wavebits could not start: ${error?.message ?? error}`),
      );
    }

    disconnectedCallback() {
      // Wait a microtask: an element that is only being moved is connected again by then, and keeps its undo history.
      queueMicrotask(() => {
        if (this.isConnected) return;
        forget(this);
        if (!this.#isMounted) return;
        this.#value = this.value;
        this.#view.unmount();
        this.#isMounted = false;
        this.#frame.reset();
      });
    }

    attributeChangedCallback() {
      // Wait a microtask, so that `mcpu` and `mattr` that change together are checked together.
      queueMicrotask(() => this.#update());
    }

    #takeChildren() {
      this.#value = ownText(this);
      this.#update();
    }

    #mount() {
      this.#value = this.value;
      this.#view.mount();
      this.#isMounted = true;
      this.#update();
    }

    #update() {
      if (!this.#isMounted) return;
      try {
        const mistake = this.#view.show((name) => this.getAttribute(name) ?? undefined, this.value);
        this.#value = undefined;
        this.#frame.succeed([...mistakesIn(this), ...(mistake ? [mistake] : [])]);
      } catch (error) {
        this.#frame.fail(`wavebits: ${error instanceof Error ? error.message : error}`);
      }
    }
  }

  /** @type {Record<string, (frame: Frame) => View>} */
  const views = {
    "wavebits-explorer": (frame) => new ExplorerView(frame, "explorer"),
    "wavebits-format": (frame) => new FormatView(frame),
    "wavebits-instruction": (frame) => new ExplorerView(frame, "figure"),
    "wavebits-run": (frame) => new ExplorerView(frame, "run"),
  };
  for (const [name, createView] of Object.entries(views)) {
    customElements.define(
      name,
      class extends Widget {
        constructor() {
          super(createView);
        }
      },
    );
  }
}
