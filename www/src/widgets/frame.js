// A widget's shadow root: its styles, the place for its view, its caption, and its way to the full explorer.

import css from "../../../target/pkg/widget.css";
import { shortestFragment } from "../shell/links.js";

/** @type {CSSStyleSheet | undefined} */
let sheet;

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {(Node | string)[]} children
 */
function create(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/**
 * Outside a shadow root, typing seems to come from the element itself, so the page would take it for its shortcuts.
 * @param {Event} event
 */
function keepOwnKeys(event) {
  const isTyping = event.target instanceof Element && event.target.closest("input, .cm-editor, dialog");
  const isShortcut = event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey || event.key === "Escape");
  if (event.defaultPrevented || (isTyping && !isShortcut)) event.stopPropagation();
}

/**
 * Shows the whole tool over the page. It needs no other file, so it works wherever the widget does.
 * @param {Element} parent
 * @param {string} options
 * @param {string} text
 */
function openDialog(parent, options, text) {
  const explorer = create("wavebits-explorer", { className: "whole", value: text });
  const keys = new URLSearchParams(options);
  keys.set("line", keys.get("sel")?.match(/(\d+):\d+$/)?.[1] ?? "");
  for (const name of ["mcpu", "mattr", "from", "base", "line"]) explorer.setAttribute(name, keys.get(name) ?? "");
  explorer.addEventListener("change", (event) => event.stopPropagation());
  const close = create("button", { className: "small", onclick: () => dialog.close() }, "Close");
  const dialog = create("dialog", { ariaLabel: "wavebits", onclose: () => dialog.remove() }, close, explorer);
  parent.append(dialog);
  dialog.showModal();
}

/**
 * @param {HTMLElement} host
 * @param {() => string | undefined} explorerAddress
 */
export function createFrame(host, explorerAddress) {
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(css);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  for (const type of ["keydown", "keypress", "keyup"]) root.addEventListener(type, keepOwnKeys);

  const stage = create("div", { className: "stage" });
  const message = create("p", { className: "failure", role: "status" });
  const target = create("span", {});
  const link = create("a", { target: "_blank", rel: "noopener" }, "Open in wavebits");
  const button = create("button", { className: "link", onclick: () => frame.open() }, "Open in wavebits");
  const caption = create("p", { className: "credit" });
  const box = create("div", { className: "wavebits frame" }, create("slot", {}), message, stage, caption);
  root.append(create("div", { className: "reset" }, box));

  let content = { options: "", text: () => "" };
  const address = async (/** @type {string} */ explorer) =>
    explorer.replace(/#.*/, "") + (await shortestFragment(content.options, content.text()));

  const frame = {
    host,
    stage,

    /**
     * Says what the full explorer is to open.
     * @param {string} options As in a link.
     * @param {() => string} text
     */
    offer(options, text) {
      content = { options, text };
      if (host.localName === "wavebits-explorer") return;
      const [keys, explorer] = [new URLSearchParams(options), explorerAddress()];
      target.textContent = `${keys.get("mcpu") ?? ""} ${keys.get("mattr") ?? ""}`.trim();
      const opener = explorer ? link : button;
      if (caption.lastChild !== opener) caption.replaceChildren(target, opener);
      if (explorer) void address(explorer).then((href) => (link.href = href));
    },

    async open() {
      const explorer = explorerAddress();
      if (explorer) open(await address(explorer), "_blank", "noopener");
      else openDialog(box, content.options, content.text());
    },

    succeed() {
      box.dataset.state = "drawn";
      message.textContent = "";
    },

    /** @param {string} text */
    fail(text) {
      box.dataset.state = "failed";
      message.textContent = text;
    },

    reset() {
      delete box.dataset.state;
      box.querySelector("dialog")?.remove();
      content = { options: "", text: () => "" };
    },
  };
  return frame;
}
