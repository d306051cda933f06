// Sharing, history, drafts, examples and copying.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { explorer, link, scratch } from "./harness.js";

const open = await explorer(after);

/** @param {import("./harness.js").Tab} tab */
async function share(tab) {
  await tab.allowClipboard();
  await tab.click("button", "Share");
  await tab.shows(".toast", /Copied the link/);
  return new URL(await tab.clipboard()).hash;
}

test("a shared link restores the text, the target and the selection", async (t) => {
  const tab = await open(t, "#mcpu=gfx1030");
  await tab.click(".switch button", "wave64");
  await tab.retype("s_nop 1 ; 100% & more\ns_nop 2\ns_nop 3");
  await tab.press("ArrowUp", "Shift+Home");
  const fragment = await share(tab);
  assert.match(fragment, /^#v=1&/);

  const other = await open(t, fragment);
  await other.holds("s_nop 1 ; 100% & more\ns_nop 2\ns_nop 3");
  await other.shows(".target [aria-pressed=true]", ["wave64"]);
  await other.shows(".picker > button", /gfx1030/);
  await other.page.focus(".cm-content");
  await other.until(() => other.page.evaluate(() => String(getSelection())), "s_nop 2");
});

test("a long text is compressed, and a link that was cut gives a message and its start", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.paste(Array.from({ length: 900 }, (_, index) => `s_movk_i32 s0, ${index}`).join("\n"));
  await tab.shows(".total", /900 instructions/);
  const fragment = await share(tab);
  assert.ok(fragment.includes("&z=") && fragment.length < 4000);
  await (await open(t, fragment)).shows(".total", /900 instructions/);

  const cut = await open(t, fragment.slice(0, 800));
  await cut.shows(".notice", /cut off or damaged/);
  await cut.holds(/s_movk_i32 s0, \d+\ns_movk_i32/);
});

test("a link with an unknown target says so and keeps its text", async (t) => {
  const tab = await open(t, link("gfx9999", "s_endpgm", "&sel=x"));
  await tab.shows(".notice", /gfx9999.*sel/);
  await tab.holds("s_endpgm");
});

test("an example or a link never destroys the user's text", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("s_nop 7");
  await tab.choose("Examples", "A loop");
  await tab.holds(/loop:/);
  await tab.page.goBack();
  await tab.holds("s_nop 7");
  await tab.shows(".picker > button", /gfx900/);
  await tab.page.goForward();
  await tab.holds(/loop:/);

  await tab.visit(link("gfx1100", "s_nop 1"));
  await tab.holds("s_nop 1");
  await tab.retype("s_nop 2");
  await tab.choose("Examples", "s_nop 7");
  await tab.holds("s_nop 7");
  await tab.choose("Examples", "s_nop 2");
  await tab.holds("s_nop 2");
});

test("a new visit finds the last text, and Back undoes a change of target", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("s_endpgm");
  await tab.page.goto("about:blank");
  await tab.visit();
  await tab.shows(".words:not(:empty)", ["BF810000"]);
  await tab.choose("GCN 5", "gfx1100");
  await tab.shows(".words:not(:empty)", ["BFB00000"]);
  await tab.page.goBack();
  await tab.shows(".words:not(:empty)", ["BF810000"]);
});

test("every example opens on an instruction, with only the faults that it teaches", async (t) => {
  const tab = await open(t);
  await tab.click(".menu > button", "Examples");
  await tab.find(".popup");
  const titles = await tab.texts(".popup button span");
  await tab.press("Escape");
  assert.ok(titles.length >= 11);
  for (const title of titles) {
    await tab.choose("Examples", title);
    await tab.shows(".status .error", /^(The constant bus|VOPD)/.test(title) ? ["1 error"] : []);
    await tab.find(".diagram");
  }
});

test("code is copied in each form, and saved", async (t) => {
  const tab = await open(t, link("gfx900", "v_mov_b32 v1, 0x40490fdb\ns_endpgm"));
  await tab.allowClipboard();
  const text = "v_mov_b32_e32 v1, 0x40490fdb";
  for (const [form, expected] of /** @type {[string, string | RegExp][]} */ ([
    ["Bytes", "0xff,0x02,0x02,0x7e,0xdb,0x0f,0x49,0x40"],
    ["Dwords", "7E0202FF 40490FDB"],
    [".long", `.long 0x7e0202ff, 0x40490fdb // ${text}`],
    ["C array", `static const uint32_t code[] = {\n    0x7e0202ff, 0x40490fdb, // ${text}\n};`],
    [
      "LLVM test",
      /-mcpu=gfx900.*\nv_mov.*\n\/\/ CHECK: v_mov.* ; encoding: \[0xff,0x02,0x02,0x7e,0xdb,0x0f,0x49,0x40\]$/,
    ],
    ["JSON", /^\{"address":"0x0","bytes":"ff02027edb0f4940"/],
  ])) {
    await tab.choose("Copy", form);
    await tab.until(() => tab.clipboard(), expected);
  }
  await tab.page.focus(".cm-content");
  await tab.press("Control+a");
  await tab.choose("Copy", "Dwords");
  await tab.until(() => tab.clipboard(), "7E0202FF 40490FDB\nBF810000");

  const downloadPath = await scratch(t);
  const session = await tab.page.browser().target().createCDPSession();
  const browserContextId = tab.page.browserContext().id;
  await session.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath, browserContextId });
  await tab.choose("Copy", "Save");
  await tab.until(() => readFile(join(downloadPath, "code.text.bin"), "hex"), "ff02027edb0f4940000081bf");
});
