// A widget's shadow root: its styles, the place for its view, its caption, and its way to the full explorer.

import css from "../../../target/pkg/widget.css";
import { element } from "../dom.js";
import { shortestFragment } from "../links.js";
import { RUN_ATTRIBUTES } from "./attributes.js";

/** @import { Attachments, State } from "../texts.js" */
/** @typedef {{ state: State, attachments: Attachments, text: () => string }} Content */

/** @type {Content} */
const NOTHING = { state: { options: "", mcpu: "", mattr: "" }, attachments: {}, text: () => "" };

/** @type {CSSStyleSheet | undefined} */
let sheet;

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
  const explorer = element("wavebits-explorer", { className: "whole", value: text });
  const keys = new URLSearchParams(options);
  keys.set("line", keys.get("sel")?.match(/(\d+):\d+$/)?.[1] ?? "");
  for (const name of ["mcpu", "mattr", "from", "base", "line", "view", ...RUN_ATTRIBUTES])
    explorer.setAttribute(name, keys.get(name) ?? "");
  explorer.addEventListener("change", (event) => event.stopPropagation());
  const close = element("button", { className: "small", onclick: () => dialog.close() }, "Close");
  const dialog = element(
    "dialog",
    { className: "tool", ariaLabel: "wavebits", onclose: () => dialog.remove() },
    close,
    explorer,
  );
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

  const stage = element("div", "stage");
  const message = element("p", { className: "failure", role: "status" });
  const target = element("span", {});
  const link = element("a", { target: "_blank", rel: "noopener" }, "Open in wavebits");
  const button = element("button", { className: "link", onclick: () => frame.open() }, "Open in wavebits");
  const caption = element("p", "credit");
  const box = element("div", "wavebits frame", element("slot", {}), message, stage, caption);
  root.append(element("div", "reset", box));

  let content = NOTHING;
  const address = async (/** @type {string} */ explorer) => {
    const fragment = await shortestFragment(content.state.options, content.text(), content.attachments);
    return fragment && explorer.replace(/#.*/, "") + fragment;
  };
  const showOpener = (/** @type {Element} */ opener) =>
    caption.lastChild === opener || caption.replaceChildren(target, opener);

  const frame = {
    host,
    stage,

    /** @param {Content} offered What the caption is about, and the full explorer is to open. */
    offer(offered) {
      content = offered;
      if (host.localName === "wavebits-explorer") return;
      target.textContent = `${content.state.mcpu} ${content.state.mattr}`.trim();
      const explorer = explorerAddress();
      if (!explorer || !caption.lastChild) showOpener(explorer ? link : button);
      // A text that is too long for a link opens in the dialog.
      if (explorer) void address(explorer).then((href) => showOpener(href ? Object.assign(link, { href }) : button));
    },

    async open() {
      const explorer = explorerAddress();
      const href = explorer && (await address(explorer));
      if (href) open(href, "_blank", "noopener");
      else openDialog(box, content.state.options, content.text());
    },

    /** @param {string[]} mistakes What is wrong, though it could be drawn. */
    succeed(mistakes) {
      box.dataset.state = "drawn";
      message.textContent = mistakes.length ? `wavebits: ${mistakes.join("; ")}` : "";
    },

    /** @param {string} text */
    fail(text) {
      box.dataset.state = "failed";
      message.textContent = text;
    },

    reset() {
      delete box.dataset.state;
      box.querySelector("dialog")?.remove();
      content = NOTHING;
    },
  };
  return frame;
}
