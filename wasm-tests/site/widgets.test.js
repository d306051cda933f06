// The custom elements in someone else's page. Expected dwords are from `llvm-mc -show-encoding`.

import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, Tab } from "./harness.js";
import { ADD, DIST, DRAWN, editAdd, host, manual, openTab, showsDwords, STRICT } from "./host.js";

/** @import { TestContext } from "node:test" */

const browser = await launch();
after(() => browser.close());

/**
 * @param {TestContext} t
 * @param {string} body
 * @param {Record<string, string>} [headers]
 */
async function open(t, body, headers) {
  const { url, requests } = await host(t, await manual(t, body), headers);
  const tab = await openTab(t, browser, url);
  await tab.page.goto(url);
  return Object.assign(tab, { requests });
}

/**
 * @param {Tab} tab
 * @param {Record<string, string>} attributes
 */
function set(tab, attributes, selector = "wavebits-instruction") {
  const apply = (/** @type {Element} */ widget, /** @type {Record<string, string>} */ all) =>
    Object.entries(all).forEach(([name, value]) => widget.setAttribute(name, value));
  return tab.page.$eval(selector, apply, attributes);
}

/**
 * @param {Tab} tab
 * @param {string} selector
 * @param {string} property
 */
function style(tab, selector, property) {
  return tab.page.$eval(selector, (node, name) => getComputedStyle(node).getPropertyValue(name), property);
}

test("all three are styled, and editable, under a strict policy", async (t) => {
  const others = '<wavebits-format mcpu="gfx942">VOP2</wavebits-format><wavebits-explorer>s_nop 0</wavebits-explorer>';
  const tab = await open(t, ADD + others, STRICT);
  await editAdd(tab);
  await tab.shows("wavebits-format >>> .name", ["ENCODING", "OP", "VDST", "VSRC1", "SRC0"]);
  await tab.click("wavebits-explorer >>> [data-bit='1']");
  await tab.until(() => tab.page.$eval("wavebits-explorer", (widget) => widget.value), "s_nop 2");
});

test("a widget works in Firefox", async (t) => {
  const firefox = await launch("firefox");
  try {
    const { url } = await host(t, await manual(t, ADD), STRICT);
    const tab = await Tab.create(firefox, url);
    await tab.page.goto(url);
    await editAdd(tab);
    assert.deepEqual(tab.errors, []);
  } finally {
    await firefox.close();
  }
});

test("attributes and content take effect when they change, and edits stay", async (t) => {
  const tab = await open(t, ADD);
  await editAdd(tab);
  await set(tab, { mcpu: "gfx1100" });
  await showsDwords(tab, "BFB00000");
  await set(tab, { theme: "dark", editable: "false", panels: "bits" });
  await showsDwords(tab);
  assert.deepEqual(await tab.texts(">>> button.bit"), []);
  assert.equal(await style(tab, ">>> .figure", "background-color"), "rgb(20, 23, 28)");

  await set(tab, { panels: "hex", line: "2" });
  await tab.page.$eval("wavebits-instruction", (widget) => (widget.textContent = "\n  s_nop 1\n  s_nop 2\n"));
  await showsDwords(tab, "BF800002");
  await tab.page.$eval("wavebits-instruction", (widget) => (widget.value = "s_nop 3\ns_nop 4"));
  await showsDwords(tab, "BF800004");
});

test("a wrong target or format is named, and can be mended", async (t) => {
  const tab = await open(t, `${ADD.replace("gfx942", "gfx9999")}<wavebits-format mcpu="gfx900">VOPD</wavebits-format>`);
  await tab.shows("wavebits-instruction >>> .failure", /gfx9999/);
  await tab.shows("wavebits-format >>> .failure", /no format `VOPD`, only .*VOP2/);
  assert.equal(await style(tab, "wavebits-instruction >>> slot", "display"), "block");
  await set(tab, { mcpu: "gfx942" });
  await showsDwords(tab, "020002FF", "3FC00000");
});

test("an edit raises an event, and the page's keys, address and storage are left alone", async (t) => {
  const listen = `<script>heard = [];
    addEventListener("keydown", (event) => event.ctrlKey || heard.push(event.key));
    addEventListener("change", (event) => (changed = [event.target.value, event.detail.mcpu]));</script>`;
  const tab = await open(t, listen + ADD);
  await editAdd(tab);
  await tab.until(() => tab.page.evaluate("changed"), ["s_endpgm", "gfx942"]);
  await tab.page.mouse.click(2, 780);
  await tab.press("x");
  const traces = "[heard, location.hash, history.state, localStorage.length, sessionStorage.length]";
  assert.deepEqual(await tab.page.evaluate(traces), [["x"], "", null, 0, 0]);
});

test("styles cross the shadow root only as custom properties", async (t) => {
  const css =
    "* { letter-spacing: 9px; text-transform: lowercase } .cell { display: none } html { --wavebits-opcode: #010203 }";
  const tab = await open(t, `<style>${css}</style><p class="wavebits">Text</p>${ADD}`);
  await showsDwords(tab, "020002FF", "3FC00000");
  assert.equal(await style(tab, ">>> .cell .name", "letter-spacing"), "normal");
  assert.equal(await style(tab, ">>> .cell", "display"), "grid");
  assert.equal(await style(tab, ">>> .cell.opcode .name", "color"), "rgb(1, 2, 3)");
  assert.equal(await style(tab, "body > p", "font-size"), "16px");
  assert.equal(await tab.page.evaluate("document.styleSheets.length + document.adoptedStyleSheets.length"), 1);
});

test("200 widgets share one wasm, draw as they come into view, and all print", async (t) => {
  const format = "<wavebits-format>VOP3</wavebits-format>";
  const nop = (/** @type {number} */ n) => `<wavebits-instruction>s_nop ${n}</wavebits-instruction>`;
  const tab = await open(t, Array.from({ length: 200 }, (_, n) => (n === 100 ? format : nop(n))).join(""));
  const drawn = () => tab.texts("wavebits-instruction >>> .instruction");
  await tab.until(drawn, /^s_nop 0,/);
  await tab.page.evaluate("document.body.lastElementChild.scrollIntoView()");
  await tab.until(drawn, /s_nop 0xc7$/);
  assert.ok((await drawn()).length < 40);
  await tab.page.evaluate(`addEventListener("afterprint", () => {
    printed = [...document.body.children].filter((widget) => widget.shadowRoot.querySelector(".bit")).length })`);
  await tab.page.pdf({ pageRanges: "1", timeout: 120_000 });
  assert.equal(await tab.page.evaluate("printed"), 200);
  assert.deepEqual(
    tab.requests.filter((path) => path.endsWith(".wasm")),
    ["wavebits.wasm"],
  );
});

test("a widget that is removed is taken apart, and comes back with its edit", async (t) => {
  const tab = await open(t, ADD);
  await editAdd(tab);
  await tab.page.evaluate("(widget = document.querySelector('wavebits-instruction')).remove()");
  await tab.until(() => tab.page.evaluate("widget.shadowRoot.querySelector('.stage').childElementCount"), 0);
  await tab.page.evaluate("document.body.append(widget)");
  await showsDwords(tab, "BF810000");
});

test("the content opens in a dialog, or in a hosted explorer", async (t) => {
  const tab = await open(t, ADD, STRICT);
  await editAdd(tab);
  await tab.click(">>> .credit button");
  await tab.shows(">>> wavebits-explorer >>> .digits > span", ["BF810000"]);
  await tab.click(">>> dialog > button");
  await tab.shows(">>> dialog", []);

  const site = await host(t, DIST);
  await set(tab, { explorer: site.url });
  await tab.page.waitForSelector(">>> .credit a[href]", DRAWN);
  await tab.page.goto(await tab.page.$eval(">>> .credit a", (link) => link.getAttribute("href") ?? ""));
  await tab.shows(".digits > span", ["BF810000"]);
});

test("markup in the text and in attributes stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const escaped = markup.replace("<", "&lt;");
  const widget = (/** @type {string} */ attributes) =>
    `<wavebits-instruction ${attributes}>"${escaped}": s_branch "${escaped}" ; ${escaped}\n${escaped}</wavebits-instruction>`;
  const format = `<wavebits-format>${escaped}</wavebits-format>`;
  const tab = await open(t, widget('editable panels="all"') + widget(`mcpu="${escaped}"`) + format);
  for (const place of [">>> .cm-line", "[mcpu] >>> .failure", "wavebits-format >>> .failure"]) {
    await tab.page.evaluate("document.body.lastElementChild.scrollIntoView()");
    await tab.shows(place, /<img src=x onerror=alert\(1\)>/);
  }
  assert.deepEqual(await tab.texts(">>> img:not(.cm-widgetBuffer)"), []);
});

test("without its wasm, a widget shows its text and says why", async (t) => {
  const folder = await manual(t, ADD);
  await rm(join(folder, "wavebits.wasm"));
  const { url } = await host(t, folder);
  const tab = await openTab(t, browser, url);
  await tab.page.goto(url);
  await tab.shows(">>> .failure", /wavebits\.wasm gave status 404/);
  assert.match(await tab.page.evaluate(() => document.body.innerText), /v_add_f32 v0, 1.5, v1/);
  assert.match(tab.errors.splice(0).join(), /404/);
});

test("the script has the API, and fetches the wasm only when it is needed", async (t) => {
  const tab = await open(t, "No widget here");
  assert.match(String(await tab.page.evaluate("wavebits.assemble('').error")), /await wavebits.ready/);
  assert.ok(!tab.requests.includes("wavebits.wasm"));
  const call = "wavebits.ready.then(() => [...wavebits.assemble('s_endpgm', { mcpu: 'gfx942' }).bytes])";
  assert.deepEqual(await tab.page.evaluate(call), [0x00, 0x00, 0x81, 0xbf]);
});

test("wavebits.inline.js works from disk", async (t) => {
  const tab = await openTab(
    t,
    browser,
    pathToFileURL(join(await manual(t, ADD, ["wavebits.inline.js"]), "index.html")).href,
  );
  await tab.page.goto(tab.url);
  await editAdd(tab);
});

test("a figure's menus open, and its edits can be undone with a button", async (t) => {
  const tab = await open(t, ADD.replace("editable", 'editable panels="hex fields"'), STRICT);
  tab.scope = ">>> ";
  await tab.choose("v1", "v3");
  await tab.holds("v_add_f32 v0, 1.5, v3");
  await tab.click("button", "Undo");
  await tab.holds("v_add_f32 v0, 1.5, v1");
});

test("the caption and the event name the target that the text names", async (t) => {
  const text = '.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\ns_nop 0';
  const listen = '<script>addEventListener("change", (event) => (heard = event.detail.mcpu))</script>';
  const tab = await open(t, `${listen}<wavebits-instruction mcpu="gfx1100" editable>${text}</wavebits-instruction>`);
  await tab.shows(">>> .credit > span", ["gfx900"]);
  await tab.click(">>> [data-bit='0']");
  await tab.until(() => tab.page.evaluate("window.heard"), "gfx900");
});

test("a read-only listing shows a line that does not assemble", async (t) => {
  const tab = await open(t, "<wavebits-instruction>s_nop 0\ns_endpmg</wavebits-instruction>");
  assert.ok(await tab.box(">>> .problem"));
});

test("the reader's target stays until the page asks for another", async (t) => {
  const listen = '<script>heard = []; addEventListener("change", (event) => heard.push(event.detail.mcpu))</script>';
  const tab = await open(t, `${listen}<wavebits-explorer mcpu="gfx900">s_nop 0\ns_endpgm</wavebits-explorer>`);
  tab.scope = ">>> ";
  await tab.choose("GCN 5", "gfx1100");
  await set(tab, { line: "2" }, "wavebits-explorer");
  await tab.shows(".digits", ["BFB00000"]);
  await tab.page.$eval("wavebits-explorer", (widget) => (widget.value = "s_nop 0\ns_barrier"));
  await tab.shows(".digits", ["BFBD0000"]);
  await tab.page.evaluate("(widget = document.querySelector('wavebits-explorer')).remove()");
  await tab.page.evaluate("document.body.append(widget)");
  await tab.shows(".digits", ["BFBD0000"]);
  assert.deepEqual(await tab.page.evaluate("heard"), ["gfx1100"]);
  await set(tab, { mcpu: "gfx942" }, "wavebits-explorer");
  await tab.shows(".digits", ["BF8A0000"]);
});

test("a wrong panel, attribute or value is named, with what would do, and the rest is drawn", async (t) => {
  const tab = await open(t, `${ADD}<wavebits-format panels="bits opcode" class="a" data-b="c">VOP2</wavebits-format>`);
  await tab.shows("wavebits-format >>> .failure", [
    "wavebits: there is no panel `opcode`, only text, bits, opcodes and all",
  ]);
  await set(tab, { cpu: "gfx900", panels: "hex feilds", theme: "night", from: "hexx", line: "x" });
  await tab.shows(
    "wavebits-instruction >>> .failure",
    /`cpu`, only mcpu.*`night`, only light.*`feilds`, only .*fields/,
  );
  await tab.shows(">>> .notice", /attribute from .*hexx is not one of .*dwords.*attribute line/);
  await showsDwords(tab, "020002FF", "3FC00000");
});
