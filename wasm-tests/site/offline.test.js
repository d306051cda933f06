// The single file, and the hosted site once its server has gone.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { copyFile, cp, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, link, scratch, Tab } from "./harness.js";
import { DIST, host, openTab, showsDwords, STRICT } from "./host.js";

/** @import { TestContext } from "node:test" */

const browser = await launch();
after(() => browser.close());

/** @param {Tab} tab */
function installed(tab) {
  return tab.until(() => tab.page.evaluate("navigator.serviceWorker.controller?.state"), "activated");
}

/**
 * A tab on a copy of the site. The browser's own cache is cleared when the server stops, so only the worker's is left.
 * @param {TestContext} t
 * @param {Record<string, string>} [headers]
 */
async function site(t, headers) {
  const folder = await scratch(t);
  const isWanted = (/** @type {string} */ path) =>
    !/reference.[a-z]+_/.test(path) || basename(path) === "s_endpgm.html";
  await cp(DIST, folder, { recursive: true, filter: isWanted });
  const { url, requests, health, close } = await host(t, folder, headers);
  const tab = await openTab(t, browser, url, { goesOffline: true });
  const stop = async () => {
    close();
    await (await tab.page.createCDPSession()).send("Network.clearBrowserCache");
  };
  return { folder, tab, requests, health, stop };
}

/** @param {Tab} tab */
async function assembles(tab) {
  await tab.visit(link("gfx1100", "s_endpgm"));
  await tab.shows(".digits > span", ["BFB00000"]);
}

test("the single file runs from disk, and asks for nothing else", async (t) => {
  const file = join(await scratch(t), "wavebits.html");
  await copyFile(join(DIST, "wavebits.html"), file);
  const tab = await openTab(t, browser, pathToFileURL(file).href);
  const asked = new Set();
  tab.page.on("request", (request) => asked.add(request.url().replace(/#.*/, "")));
  await assembles(tab);
  await tab.retype("s_nop 1");
  await tab.shows(".digits > span", ["BF800001"]);
  assert.deepEqual(
    [...asked].filter((url) => !url.startsWith("data:")),
    [tab.url],
  );
});

test("one visit fetches each counted file once, and the explorer then runs with its server stopped", async (t) => {
  const { tab, requests, stop } = await site(t);
  await tab.visit();
  await installed(tab);
  // The files that xtask/src/dist/budget.rs weighs.
  const counted = ["app.webmanifest", "explorer.css", "explorer.js", "first.wasm", "icon.svg", "index.html", "sw.js"];
  await tab.until(async () => requests.some((path) => path.startsWith("manual/")), true);
  const beforeManual = requests.slice(
    0,
    requests.findIndex((path) => path.startsWith("manual/")),
  );
  assert.deepEqual([...new Set(beforeManual)].toSorted(), [...counted, "second.wasm"].toSorted());
  const large = requests.filter((path) => /^explorer|\.wasm$/.test(path));
  assert.deepEqual(large, [...new Set(large)]);
  await stop();
  await tab.page.reload();
  await assembles(tab);
  await tab.click(".views button", "Kernel");
  await tab.shows(".verdict", /waves per SIMD/);
});

test("the page works without the wasm's second part, and catches up when that arrives", async (t) => {
  const { tab, health } = await site(t);
  health.lacks = "second.wasm";
  await assembles(tab);
  await tab.shows(".notice", /has not loaded .*status 404/);
  await tab.retype("ds_load_b32 v1, v0\nv_mov_b32 v0, v1 row_shr:1");
  await tab.shows(".lanes h2", ["Lanes"]);
  await tab.click("[data-bit='17']");
  await tab.holds(/\nv_mov_b32(_dpp)? v1, v1 row_shr:1/);
  await tab.choose("Save", "Machine code");
  await tab.shows(".toast", /has not loaded yet/);
  for (const view of ["Reference", "Compare", "Kernel"]) {
    await tab.click(".views button", view);
    await tab.shows(".pane", ["Loading…"]);
  }
  assert.match(tab.errors.join(), /404/);

  health.lacks = undefined;
  await tab.shows(".verdict", /waves per SIMD/);
  await tab.shows(".problem.error", /reads v1 before/);
  await tab.shows(".notice", []);
  tab.errors = tab.errors.filter((error) => !error.includes("404"));
});

/** Waits until the worker has the manual's last page. */
function keepsManual(tab) {
  return tab.until(() => tab.page.evaluate((url) => caches.match(url).then(Boolean), `${tab.url}manual/widgets`), true);
}

test("after one visit the manual works offline, and what is kept has the host's policy", async (t) => {
  const { tab, stop } = await site(t, STRICT);
  await tab.visit();
  await keepsManual(tab);
  await stop();
  for (const path of ["", "manual/", "manual/development.html"]) {
    const response = await tab.page.goto(tab.url + path);
    assert.equal(response.status(), 200);
    assert.equal(response.headers()["content-security-policy"], STRICT["Content-Security-Policy"]);
  }
  await tab.page.$eval("wavebits-instruction", (widget) => widget.scrollIntoView());
  await tab.shows("wavebits-instruction >>> .instruction", /^s_waitcnt/);
});

test("kept pages are used when the host answers 503 or hangs", async (t) => {
  const { tab, health } = await site(t);
  await tab.page.goto(`${tab.url}reference/s_endpgm.html`);
  await tab.page.waitForSelector(".keep", { visible: true });
  for (const fault of ["503", "hang"]) {
    health.fault = fault;
    assert.equal((await tab.page.reload({ timeout: 10_000 })).status(), 200);
    await showsDwords(tab, "BFB00000");
  }
});

test("the browser can install it as an app", async (t) => {
  // It installs nothing in the private windows that the other tests use.
  const tab = new Tab(await browser.newPage(), (await host(t, DIST)).url);
  await tab.visit();
  const session = await tab.page.createCDPSession();
  assert.match((await session.send("Page.getAppManifest")).data ?? "", /standalone/);
  assert.deepEqual((await session.send("Page.getInstallabilityErrors")).installabilityErrors, []);
  await tab.page.close();
});

test("pages are kept once read, or all at once", async (t) => {
  const { tab, stop } = await site(t);
  await tab.page.goto(`${tab.url}reference/s_endpgm.html`);
  await tab.page.waitForSelector(".keep", { visible: true });
  const all = await openTab(t, browser, tab.url, { goesOffline: true });
  await all.page.goto(`${tab.url}manual/`);
  await (await all.page.waitForSelector(".keep", { visible: true }))?.click();
  await all.shows("aside p", ["Every page works offline."]);
  await stop();

  await tab.page.reload();
  await showsDwords(tab, "BFB00000");
  assert.equal((await tab.page.goto(`${tab.url}reference/s_nop.html`))?.status(), 503);
  assert.match(tab.errors.splice(0).join(), /503/);
  await all.page.goto(`${tab.url}reference/s_nop.html`);
  await all.shows("wavebits-instruction >>> .instruction", /^s_nop/);
});

test("a new release is used only once all of it has arrived, and kept pages follow it", async (t) => {
  const { folder, tab, requests, stop } = await site(t, STRICT);
  await tab.page.goto(`${tab.url}reference/s_endpgm.html`);
  await tab.page.waitForSelector(".keep", { visible: true });
  await tab.visit();
  // A file that only the old release has.
  await tab.page.evaluate(async () => (await caches.open((await caches.keys())[0])).put("gone.bin", new Response("")));

  const edit = async (/** @type {string} */ name, /** @type {(text: string) => string} */ change) =>
    writeFile(join(folder, name), change(await readFile(join(folder, name), "utf8")));
  const sha256 = (/** @type {string} */ text) => createHash("sha256").update(text).digest("hex");
  const [old, query] = [await readFile(join(folder, "explorer.js"), "utf8"), /\?v=[\da-f]{12}/g];
  const script = `${old}\nglobalThis.isNew = true;`;
  for (const page of ["index.html", "reference/s_endpgm.html"]) {
    await edit(page, (html) => html.replace(query, "?v=next").replace("<title>", "<title>Next "));
  }
  await edit("sw.js", (code) =>
    code
      .replace(query, "?v=next")
      .replace(sha256(old), sha256(script))
      .replace(/"[\da-f]{12}"/, '"next"'),
  );
  const update = () =>
    tab.page.evaluate(async () => {
      const { installing, waiting, active } = await (
        await navigator.serviceWorker.ready
      )
        .update()
        .then(() => navigator.serviceWorker.ready);
      const worker = installing ?? waiting ?? active;
      while (worker && !["activated", "redundant"].includes(worker.state)) {
        await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
      }
      return worker?.state;
    });
  const release = async () => {
    await tab.page.reload();
    await tab.page.waitForSelector(".cm-line");
    return tab.page.evaluate("[document.title.startsWith('Next'), 'isNew' in globalThis]");
  };

  // The upload has not reached the script yet.
  assert.equal(await update(), "redundant");
  assert.deepEqual(await release(), [false, false]);
  await edit("explorer.js", () => script);
  await tab.until(update, "activated");
  await tab.shows(".notice", /new release/);
  assert.ok(!requests.includes("gone.bin"));
  await stop();
  assert.deepEqual(await release(), [true, true]);
  await tab.page.goto(`${tab.url}reference/s_endpgm.html`);
  assert.match(await tab.page.title(), /^Next/);
  await showsDwords(tab, "BFB00000");
});
