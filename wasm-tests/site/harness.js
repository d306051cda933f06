// Serves dist/ and drives it in a real browser, as a user would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { installTimers } from "./timers.js";

/** @import { Browser, BrowserContext, ElementHandle, KeyInput, Page } from "puppeteer-core" */
/** @import { TestContext } from "node:test" */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The policy that docs/widgets.md promises to work under. */
export const STRICT = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves `folder` on a free port of this machine, and lists the paths that are asked for.
 * @param {string} folder
 * @param {{ prefix?: string, headers?: Record<string, string> }} options `prefix` is the path that it stands under.
 */
export async function serve(folder = join(ROOT, "dist"), { prefix = "/", headers = {} } = {}) {
  /** @type {string[]} */
  const requests = [];
  /** @type {{ fault?: "503" | "hang", lacks?: string }} */
  const health = {};
  const server = createServer(async (request, response) => {
    if (health.fault === "hang") return;
    if (health.fault === "503") return void response.writeHead(503).end("Down for maintenance");
    const path = new URL(request.url ?? "/", "http://localhost").pathname.replace(/\/$/, "/index.html");
    requests.push(path.replace(prefix, ""));
    const file = path.startsWith(prefix) ? join(folder, path.slice(prefix.length)) : "";
    const body = requests.at(-1) === health.lacks ? undefined : await readFile(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "Content-Type": TYPES[extname(path)] ?? "application/octet-stream",
      ...headers,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${prefix}`,
    requests,
    health,
    close: () => server.close().closeAllConnections(),
  };
}

/** @param {string[]} names */
function onPath(...names) {
  const paths = names.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)));
  return paths.find(existsSync) ?? assert.fail(`${names[0]} is not on PATH`);
}

/** @param {"chrome" | "firefox"} browser */
export function launch(browser = "chrome") {
  if (browser === "firefox") return puppeteer.launch({ browser, executablePath: onPath("firefox", "firefox-esr") });
  // Chromium will not start as root with its sandbox.
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update", "--font-render-hinting=none"];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ args, executablePath: onPath("chromium", "google-chrome") });
}

/**
 * A folder that goes when the test ends.
 * @param {TestContext} t
 */
export async function scratch(t) {
  const folder = await mkdtemp(join(tmpdir(), "wavebits-"));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * The fragment of a link.
 * @param {string} mcpu
 * @param {string} text
 */
export function link(mcpu, text, more = "") {
  return `#mcpu=${mcpu}${more}&src=${encodeURIComponent(text)}`;
}

/**
 * Runs in the page, and finds what matches. As in Puppeteer, `>>>` leads into shadow roots at any depth. Puppeteer's own
 * search takes several calls, between which the page can change.
 * @param {string} selector
 */
function matching(selector) {
  /** @returns {ParentNode[]} */
  const within = (/** @type {ParentNode} */ root) => [
    root,
    ...[...root.querySelectorAll("*")].flatMap((node) => (node.shadowRoot ? within(node.shadowRoot) : [])),
  ];
  const [first, ...rest] = selector.split(">>>");
  let found = first.trim() ? [...document.querySelectorAll(first)] : [document.documentElement];
  for (const part of rest) {
    const roots = found.flatMap((node) => within(node.shadowRoot ?? node));
    found = [...new Set(roots.flatMap((root) => [...root.querySelectorAll(part)]))];
  }
  return found;
}

/** One tab with the explorer in it. */
export class Tab {
  /** @type {string[]} */
  errors = [];
  /** What goes before each selector, to reach into a widget. */
  scope = "";

  /**
   * @param {Page} page
   * @param {string} url
   */
  constructor(page, url) {
    this.page = page;
    this.url = url;
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  /**
   * A tab with storage of its own. Unless it `goesOffline` it has no service worker, since that would take over at
   * a moment that no test controls, and Firefox reports an error if a reload cuts off one of its requests.
   * @param {Browser} browser
   * @param {string} url
   */
  static async create(browser, url, { goesOffline = false } = {}) {
    return Tab.in(await browser.createBrowserContext(), url, goesOffline);
  }

  /**
   * @param {BrowserContext} context
   * @param {string} url
   */
  static async in(context, url, goesOffline = false) {
    const page = await context.newPage();
    await Promise.all([page.setViewport({ width: 1280, height: 800 }), page.evaluateOnNewDocument(installTimers)]);
    if (!goesOffline) await page.evaluateOnNewDocument("delete Navigator.prototype.serviceWorker");
    return new Tab(page, url);
  }

  /** Another tab with the same storage. */
  async sibling() {
    const other = await Tab.in(this.page.browserContext(), this.url);
    other.errors = this.errors;
    return other;
  }

  /** Opens the page, and waits until the wasm's second part has come or failed to. */
  async visit(fragment = "") {
    await this.page.goto(this.url + fragment);
    await this.page.waitForSelector(".wavebits:not(.partial) .cm-line");
    return this;
  }

  /**
   * The script that hands `use` the elements that match, and then `values`.
   * @param {string} selector
   * @param {(nodes: Element[], ...values: any[]) => unknown} use
   * @param {unknown[]} values
   */
  #script(selector, use, ...values) {
    return `(${use})((${matching})(${JSON.stringify(this.scope + selector)}), ...${JSON.stringify(values)})`;
  }

  /**
   * The text of each element that matches.
   * @param {string} selector
   */
  texts(selector) {
    const script = this.#script(selector, (nodes) => nodes.map((node) => node.textContent?.trim() ?? ""));
    return /** @type {Promise<string[]>} */ (this.page.evaluate(script));
  }

  /** The lines on screen, without what is drawn among them. */
  source() {
    const script = this.#script(".cm-line", (lines) => {
      const own = lines.map((line) =>
        [...line.childNodes].filter((node) => !(node instanceof HTMLElement) || node.isContentEditable),
      );
      return own.map((nodes) => nodes.map((node) => node.textContent).join("")).join("\n");
    });
    return /** @type {Promise<string>} */ (this.page.evaluate(script));
  }

  /**
   * Waits until `read` gives `expected`, or a text that matches it.
   * @param {() => Promise<unknown>} read
   * @param {unknown} expected
   */
  async until(read, expected) {
    for (const deadline = Date.now() + 15_000; ;) {
      try {
        const actual = await read();
        return expected instanceof RegExp ? assert.match(String(actual), expected) : assert.deepEqual(actual, expected);
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await new Promise((resolve) => setTimeout(resolve, 25));
      }
    }
  }

  /**
   * @param {string} selector
   * @param {RegExp | string[]} expected
   */
  shows(selector, expected) {
    return this.until(() => this.texts(selector), expected);
  }

  /** @param {RegExp | string} expected */
  holds(expected) {
    return this.until(() => this.source(), expected);
  }

  /**
   * The first element that matches `selector` and whose text starts with `text`.
   * @param {string} selector
   * @param {string} text
   */
  async find(selector, text = "", { aims = false } = {}) {
    const pick = (/** @type {Element[]} */ nodes, /** @type {string} */ start, /** @type {boolean} */ isAiming) => {
      const found = nodes.find((node) => node.textContent?.trim().startsWith(start));
      if (found && isAiming) Object.assign(Reflect.get(window, "timers"), { isAiming });
      return found;
    };
    let found;
    const look = async () => {
      found = (await this.page.evaluateHandle(this.#script(selector, pick, text, aims))).asElement();
      return `${selector} "${text}" is ${found ? "there" : "missing"}`;
    };
    await this.until(look, /there$/);
    return /** @type {ElementHandle<HTMLElement>} */ (/** @type {unknown} */ (found));
  }

  /**
   * @param {string} selector
   * @param {string} [text]
   */
  async click(selector, text) {
    await (await this.find(selector, text, { aims: true })).click();
  }

  async focus(selector = ".cm-content") {
    const element = await this.find(selector);
    // The browser puts its cursor at the start, and CodeMirror puts it back only if it hears of that within 200 ms.
    await element.evaluate((node) => {
      node.focus();
      document.dispatchEvent(new Event("selectionchange"));
    });
  }

  /**
   * @param {string} selector
   * @param {string} [text]
   */
  async hover(selector, text) {
    await (await this.find(selector, text)).hover();
  }

  /**
   * Where an element is in the window.
   * @param {string} selector
   * @param {string} [text]
   */
  async box(selector, text) {
    return (await this.find(selector, text)).boundingBox();
  }

  /**
   * Has files saved into a folder, and returns a way to read one.
   * @param {TestContext} t
   */
  async downloads(t) {
    const downloadPath = await scratch(t);
    const session = await this.page.browser().target().createCDPSession();
    const browserContextId = this.page.browserContext().id;
    await session.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath, browserContextId });
    return (/** @type {string} */ name, /** @type {BufferEncoding} */ encoding = "utf8") =>
      readFile(join(downloadPath, name), encoding);
  }

  /**
   * Opens a menu, and picks from it.
   * @param {string} menu
   * @param {string} choice
   */
  async choose(menu, choice) {
    await this.click(".menu > button", menu);
    await this.click(".popup button", choice);
    await this.shows(".popup", []);
  }

  /**
   * Types into the menu that is open.
   * @param {string} text
   */
  async search(text) {
    await this.find(".popup input:focus");
    await this.page.keyboard.type(text);
  }

  /** @param {string[]} chords Such as `Control+z`. */
  async press(...chords) {
    for (const chord of chords) {
      const keys = /** @type {KeyInput[]} */ (chord.split("+"));
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.toReversed()) await this.page.keyboard.up(key);
    }
  }

  /**
   * Types `text` in place of all that the editor holds.
   * @param {string} text
   */
  async retype(text) {
    await this.focus();
    await this.press("Control+a", "Backspace");
    await this.page.keyboard.type(text);
  }

  /**
   * Pastes `text` in place of all that the editor holds.
   * @param {string} text
   */
  async paste(text) {
    await this.focus();
    await this.allowClipboard();
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.press("Control+a", "Control+v");
  }

  allowClipboard() {
    return this.page.browserContext().overridePermissions(this.url, ["clipboard-read", "clipboard-sanitized-write"]);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** @param {string[]} paths */
  async open(...paths) {
    const [chooser] = await Promise.all([this.page.waitForFileChooser(), this.click(".open")]);
    await chooser.accept(paths);
  }
}

/**
 * Starts a server and a browser for a file of tests.
 * @param {typeof import("node:test").after} after
 * @param {"chrome" | "firefox"} [kind]
 */
export async function explorer(after, kind) {
  const [server, browser] = await Promise.all([serve(undefined, { headers: STRICT }), launch(kind)]);
  after(() => browser.close().finally(server.close));
  /**
   * Opens a tab for one test, which fails if the page reports an error.
   * @param {TestContext} t
   */
  return async (t, fragment = "") => {
    const tab = await Tab.create(browser, server.url);
    t.after(async () => {
      await tab.page.browserContext().close();
      assert.deepEqual(tab.errors, []);
    });
    return tab.visit(fragment);
  };
}
