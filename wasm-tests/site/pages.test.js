// The manual, the reference and the sample chapter.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { launch, ROOT, scratch } from "./harness.js";
import { DIST, DRAWN, editAdd, host, openTab, STRICT } from "./host.js";

const browser = await launch();
after(() => browser.close());

const files = new Set(
  readdirSync(DIST, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll(sep, "/")),
);
const read = (/** @type {string} */ path) => readFileSync(join(DIST, path), "utf8");
const pages = [...files].filter((path) => path.endsWith(".html") && path !== "wavebits.html");

test("no link is broken, and no page needs another origin or a fixed prefix", () => {
  const site = "https://site.invalid/prefix/";
  const broken = [];
  let count = 0;
  for (const page of pages) {
    for (const [tag, name] of read(page).matchAll(/<([\w-]+) [^>]*>/g)) {
      for (const [, address] of tag.matchAll(/ (?:href|src|data-explorer)="([^"]*)"/g)) {
        if (name === "a" && address.startsWith("https://")) continue;
        const { href, hash } = new URL(address, site + page);
        const path = href.replace(site, "").replace(/[?#].*/, "");
        const hasAnchor = () => !hash || path === "index.html" || read(path).includes(` id="${hash.slice(1)}"`);
        if (!address || !files.has(path) || !hasAnchor()) broken.push(`${page}: ${address}`);
        count++;
      }
    }
  }
  assert.deepEqual(broken.slice(0, 20), []);
  assert.ok(pages.length > 2000 && count > 10 * pages.length, `${count} links in ${pages.length} pages`);
});

test("every widget of the manual and the sample draws, under a strict policy", async (t) => {
  const { url } = await host(t, DIST, STRICT);
  const tab = await openTab(t, browser, url);
  const live = pages.filter((page) => !page.startsWith("reference/") && read(page).includes("<wavebits-"));
  assert.ok(live.includes("manual/widgets.html") && live.includes("sample/index.html"));
  for (const page of [...live, "reference/v_add_f32.html", "reference/rdna3/vop3.html"]) {
    await tab.page.goto(url + page);
    for (const widget of await tab.page.$$("wavebits-instruction, wavebits-format, wavebits-run, wavebits-explorer")) {
      await widget.scrollIntoView();
      await widget.waitForSelector(">>> :is(.bit, .lanes svg, .fields, .sheet)", DRAWN);
    }
  }
});

test("the page of the guide to illustrating a manual works", async (t) => {
  const guide = readFileSync(join(ROOT, "docs/guides/illustrate.md"), "utf8");
  const block = (/** @type {string} */ language) => guide.split(`\n\`\`\`${language}\n`)[1].split("\n```")[0];
  const cwd = await scratch(t);
  execSync(block("sh"), { cwd, env: { ...process.env, DIST } });
  writeFileSync(join(cwd, "index.html"), block("html"));
  const { url } = await host(t, cwd);
  const tab = await openTab(t, browser, url);
  await tab.page.goto(url);
  await editAdd(tab);
  for (const [widget, part] of [
    ["wavebits-format", ".cells"],
    ["wavebits-run", ".sheet"],
  ]) {
    await (await tab.page.$(widget))?.scrollIntoView();
    await tab.page.waitForSelector(`${widget} >>> ${part}`, DRAWN);
  }
});

test("the examples on every instruction's page assemble", async (t) => {
  const { url } = await host(t, DIST);
  const tab = await openTab(t, browser, url);
  await tab.page.goto(`${url}reference/s_nop.html`);
  const widgets = pages
    .filter((page) => /^reference\/\w+_/.test(page))
    .map((page) => read(page).match(/<wavebits-i[^]*?tion>/));
  const check = `wavebits.ready.then(() => {
    const all = new DOMParser().parseFromString(${JSON.stringify(widgets.join(""))}, "text/html").body.children;
    const options = (widget) => ({ mcpu: widget.getAttribute("mcpu"), mattr: widget.getAttribute("mattr") });
    const faulty = [...all].filter((widget) => !wavebits.assemble(widget.textContent, options(widget)).bytes?.length);
    return [all.length, faulty.map((widget) => widget.outerHTML)];
  })`;
  assert.deepEqual(await tab.page.evaluate(check), [widgets.length, []]);
});

test("the reference reads without JavaScript, and filters with it", async (t) => {
  const { url } = await host(t, DIST);
  const tab = await openTab(t, browser, url);
  await tab.page.goto(`${url}reference/rdna3/`);
  await tab.page.type(".filter", "s_endpgm_sav");
  await tab.shows(".filtered li:not([hidden]) a", ["s_endpgm_saved"]);

  await tab.page.setJavaScriptEnabled(false);
  const text = async (/** @type {string} */ page) => {
    await tab.page.goto(url + page);
    return tab.page.$eval("main", (main) => main.innerText);
  };
  // The opcodes and the bits are those of AMD's manuals.
  assert.match(await text("reference/v_add_f32.html"), /GCN 5\tVOP2\t1\t[^]*RDNA 3\tVOP2\t3\t/);
  assert.match(await text("reference/rdna3/vop3.html"), /SRC0\t40:32[^]*531\t0x213\tv_fma_f32\t/);
  assert.ok(await (await tab.page.$("wavebits-format svg"))?.isVisible());
});

test("the reference remembers a generation, and is searched in ordinary words", async (t) => {
  const { url } = await host(t, DIST, STRICT);
  const tab = await openTab(t, browser, url);
  const text = () => tab.page.$eval("main", (main) => main.innerText);
  await tab.page.goto(`${url}reference/v_add_u32.html`);
  assert.match(await text(), /carry/);
  await tab.page.select("search select", "gcn5");
  await tab.page.waitForSelector(".example [mcpu^=gfx9]");
  await tab.page.goto(`${url}reference/v_clz_i32_u32.html`);
  assert.equal(await tab.page.$eval("search select", (select) => Reflect.get(select, "value")), "gcn5");
  await tab.page.goto(`${url}reference/v_wmma_f32_16x16x16_f16.html`);
  assert.match(await text(), /Not on [^.]*GCN/);
  await tab.page.goto(`${url}reference/modifiers/clamp.html`);
  await tab.page.type("search input", "population count");
  await tab.page.waitForSelector('.results a[href$="/reference/v_bcnt_u32_b32.html"]', DRAWN);

  await tab.page.goto(`${url}reference/rdna3/vop3.html`);
  await Promise.all([tab.page.waitForNavigation(), tab.page.select("search select", "cdna3")]);
  assert.equal(tab.page.url(), `${url}reference/cdna3/vop3.html`);
});

test("pages pass axe's checks, in light and dark, and fit a phone", async (t) => {
  const { url } = await host(t, DIST);
  const tab = await openTab(t, browser, url);
  await tab.page.setViewport({ width: 360, height: 740 });
  const topics = ["reference/modifiers/clamp.html", "reference/processors/", "reference/counters/"];
  for (const page of [
    "manual/widgets.html",
    "reference/v_add_f32.html",
    "reference/rdna3/vop2.html",
    "sample/",
    ...topics,
  ]) {
    await tab.page.goto(url + page);
    await (await tab.page.$("wavebits-instruction, wavebits-format"))?.scrollIntoView();
    if (!topics.includes(page)) await tab.page.waitForSelector(">>> .bit", DRAWN);
    await tab.page.evaluate(axe.source);
    for (const value of ["light", "dark"]) {
      await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      const faults = `axe.run({ runOnly: ["wcag2a", "wcag2aa"] })
        .then((result) => result.violations.map((fault) => fault.id + " at " + fault.nodes[0].target))`;
      assert.deepEqual(await tab.page.evaluate(faults), [], `${page}, ${value}`);
    }
    assert.equal(await tab.page.evaluate("document.documentElement.scrollWidth"), 360, page);
  }
});
