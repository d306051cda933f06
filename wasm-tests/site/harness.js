// Serves dist/ and drives it in a real browser, as a user would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

/** @import { Browser, KeyInput, Page } from "puppeteer-core" */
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
   * A tab with storage of its own.
   * @param {Browser} browser
   * @param {string} url
   */
  static async create(browser, url) {
    const page = await (await browser.createBrowserContext()).newPage();
    await page.setViewport({ width: 1280, height: 800 });
    return new Tab(page, url);
  }

  /** Another tab with the same storage. */
  async sibling() {
    const other = new Tab(await this.page.browserContext().newPage(), this.url);
    other.errors = this.errors;
    await other.page.setViewport({ width: 1280, height: 800 });
    return other;
  }

  async visit(fragment = "") {
    await this.page.goto(this.url + fragment);
    await this.page.waitForSelector(".cm-line");
    return this;
  }

  /**
   * The text of each element that matches.
   * @param {string} selector
   */
  texts(selector) {
    return this.page.$$eval(this.scope + selector, (nodes) => nodes.map((node) => node.textContent?.trim() ?? ""));
  }

  /** The lines on screen, without what is drawn among them. */
  source() {
    return this.page.$$eval(`${this.scope}.cm-line`, (lines) => {
      const own = lines.map((line) =>
        [...line.childNodes].filter((node) => !(node instanceof HTMLElement) || node.isContentEditable),
      );
      return own.map((nodes) => nodes.map((node) => node.textContent).join("")).join("\n");
    });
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
  async find(selector, text = "") {
    const index = async () => (await this.texts(selector)).findIndex((other) => other.startsWith(text));
    await this.until(async () => `${selector} "${text}" at ${await index()}`, /at \d+$/);
    return (await this.page.$$(this.scope + selector))[await index()];
  }

  /**
   * @param {string} selector
   * @param {string} [text]
   */
  async click(selector, text) {
    await (await this.find(selector, text)).click();
  }

  async focus(selector = ".cm-content") {
    await (await this.find(selector)).focus();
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
   * Types into the menu that is opening. Keys can come sooner than it is drawn.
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
