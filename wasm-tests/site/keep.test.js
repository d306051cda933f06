// Links, the address bar and the history.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { explorer, link, scratch } from "./harness.js";
import { bundle } from "./objects.js";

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
  await other.focus();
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
  await tab.choose("Your texts", "s_nop 7");
  await tab.holds("s_nop 7");
  await tab.choose("Your texts", "s_nop 2");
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

test("an edit just before a slow reload is kept", async (t) => {
  const tab = await open(t, link("gfx900", "s_nop 0"));
  await tab.click("[data-bit='0']");
  await tab.until(async () => tab.page.url(), /s_nop%201$/);
  await tab.page.setRequestInterception(true);
  // The address follows the edit while the reload waits.
  tab.page.on("request", (request) => setTimeout(() => request.continue(), request.isNavigationRequest() ? 700 : 0));
  const reloaded = new Promise((resolve) => tab.page.once("load", resolve));
  await tab.page.$eval("[data-bit='1']", (bit) => {
    bit.click();
    location.reload();
  });
  await reloaded;
  await tab.holds("s_nop 3");
});

test("a link keeps the TSFlags layout", async (t) => {
  const tab = await open(t, link("gfx900", "s_nop 0"));
  await tab.click(".tsflags .switch [aria-pressed=false]");
  await tab.shows(".tsflags [aria-pressed=true]", /248657/);
  await (await open(t, await share(tab))).shows(".tsflags [aria-pressed=true]", /248657/);
});

test("the address is a link that works anywhere, or no link at all", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("s_nop 1");
  await tab.until(async () => tab.page.url(), /src=s_nop%201$/);
  await (await open(t, new URL(tab.page.url()).hash)).holds("s_nop 1");

  await tab.paste("s_nop 2\n".repeat(900));
  await tab.until(async () => tab.page.url(), tab.url);
  await tab.page.reload();
  await tab.shows(".total", /900 instructions/);

  const linked = await open(t, await share(tab));
  await linked.choose("GCN 5", "gfx1100");
  await linked.until(async () => linked.page.url(), /gfx1100/);
  await (await open(t, new URL(linked.page.url()).hash)).shows(".total", /900 instructions/);
});

test("a text that no link could hold is refused one", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.paste(
    randomBytes(1_200_000)
      .toString("hex")
      .replace(/.{100}/g, "; $&\n"),
  );
  await tab.click("button", "Share");
  await tab.shows(".notice", /too long for a link/);
});

test("included files survive a reload, Back and a link", async (t) => {
  for (const padding of ["", "; a long comment\n".repeat(200)]) {
    const [tab, folder] = [await open(t), await scratch(t)];
    const paths = [join(folder, "defs.inc"), join(folder, "main.s")];
    await writeFile(paths[0], `${padding}.set N, 5\n`);
    await writeFile(paths[1], '.include "defs.inc"\ns_nop N');
    await tab.open(...paths);
    await tab.shows(".instruction", ["s_nop 5"]);
    await tab.focus();
    await tab.press("End");
    await tab.page.keyboard.type("+1");
    await tab.page.reload();
    await tab.shows(".instruction", ["s_nop 6"]);
    await tab.choose("Examples", "A loop");
    await tab.page.goBack();
    await tab.shows(".instruction", ["s_nop 6"]);
    await (await open(t, await share(tab))).shows(".instruction", ["s_nop 6"]);
  }
});

test("a bundle survives a reload with no edit", async (t) => {
  const tab = await open(t);
  await tab.open(bundle(await scratch(t)));
  await tab.shows(".file", /both\.co/);
  await tab.page.reload();
  await tab.shows(".file", /both\.co/);
  await tab.choose("gfx1100", "gfx90a");
  await tab.holds(/--mcpu=gfx90a/);
});

test("the edits to each object of a bundle survive a reload and Back", async (t) => {
  const tab = await open(t);
  const annotate = async (mcpu) => {
    await tab.shows(".picker > button", new RegExp(mcpu));
    await tab.shows(".file", /both\.co/);
    await tab.focus();
    await tab.press("End");
    await tab.page.keyboard.type(` ; for ${mcpu}`);
  };
  await tab.open(bundle(await scratch(t)));
  await annotate("gfx1100");
  await tab.choose("gfx1100", "gfx90a");
  await annotate("gfx90a");
  await tab.page.reload();
  await tab.holds(/; for gfx90a/);
  await tab.page.goBack();
  await tab.holds(/; for gfx1100/);
  await tab.choose("gfx1100", "gfx90a");
  await tab.holds(/; for gfx90a/);
  await (await open(t, await share(tab))).holds(/; for gfx90a/);
});
