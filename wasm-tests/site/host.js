// Pages of someone else's, outside the checkout, with widgets in them.

import assert from "node:assert/strict";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT, scratch, serve, Tab } from "./harness.js";

/** @import { Browser } from "puppeteer-core" */
/** @import { TestContext } from "node:test" */

export const DIST = join(ROOT, "dist");
export { STRICT } from "./harness.js";

/** Its dwords on gfx942 are 020002FF 3FC00000, by `llvm-mc -show-encoding`. */
export const ADD = '<wavebits-instruction mcpu="gfx942" editable>v_add_f32 v0, 1.5, v1</wavebits-instruction>';

/**
 * A tab that fails the test if its page reports an error. Chromium reports a policy's violations as errors.
 * @param {TestContext} t
 * @param {Browser} browser
 * @param {string} url
 * @param {Parameters<typeof Tab.create>[2]} [options]
 */
export async function openTab(t, browser, url, options) {
  const tab = await Tab.create(browser, url, options);
  tab.page.on("response", (response) => response.status() === 404 && t.diagnostic(`404: ${response.url()}`));
  t.after(async () => {
    await tab.page.browserContext().close();
    assert.deepEqual(tab.errors, []);
  });
  return tab;
}

/**
 * A folder with an `index.html`, and copies of `files` from dist/.
 * @param {TestContext} t
 * @param {string} body
 * @param {string[]} files The first is the page's script.
 */
export async function manual(t, body, files = ["wavebits.js", "wavebits.wasm"]) {
  const folder = await scratch(t);
  for (const file of [...files, "icon.svg"]) await copyFile(join(DIST, file), join(folder, file));
  const head = `<meta charset="utf-8"><link rel="icon" href="icon.svg"><script src="${files[0]}"></script>`;
  await writeFile(join(folder, "index.html"), `<!doctype html><html lang="en"><title>Manual</title>${head}${body}`);
  return folder;
}

/** Makes `waitForSelector` look in every frame. Otherwise it waits for a mutation, and sees none in a shadow root. */
export const DRAWN = { visible: true };

/**
 * Serves `folder` under a prefix until the test ends.
 * @param {TestContext} t
 * @param {string} folder
 * @param {Record<string, string>} [headers]
 */
export async function host(t, folder, headers) {
  const server = await serve(folder, { prefix: "/some/prefix/", headers });
  t.after(server.close);
  return server;
}

/**
 * Waits until the page's first widget shows these dwords.
 * @param {Tab} tab
 * @param {string[]} dwords
 */
export function showsDwords(tab, ...dwords) {
  return tab.shows("wavebits-instruction >>> .digits > span", dwords);
}

/**
 * Checks that `ADD` is drawn and styled, and can be edited with real keys.
 * @param {Tab} tab
 */
export async function editAdd(tab) {
  await showsDwords(tab, "020002FF", "3FC00000");
  assert.equal(await tab.page.$eval(">>> .cells", (cells) => getComputedStyle(cells).display), "grid");
  assert.equal(await tab.page.$eval(">>> .cm-scroller", (lines) => getComputedStyle(lines).display), "flex");
  await tab.click(">>> .cm-line");
  await tab.press("Control+a", "Backspace");
  // These letters are shortcuts in the pages of mdBook and MkDocs.
  await tab.page.keyboard.type("s_endpgm");
  await showsDwords(tab, "BF810000");
}
