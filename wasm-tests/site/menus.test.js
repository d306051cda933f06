// The menus: where they open, the picker, and what Copy and Save give. Expected bytes are llvm-mc's.

import assert from "node:assert/strict";
import { link } from "./harness.js";
import { everywhere } from "./places.js";

const test = await everywhere();

test("every menu opens within the window, down to 320 px, and nothing overflows", async (t, open) => {
  const tab = await open(t, link("gfx1100", "v_fma_f32 v0, -v1, 1.5, s3"));
  for (const [width, height] of [
    [1280, 800],
    [900, 420],
    [320, 568],
  ]) {
    await tab.page.setViewport({ width, height });
    await tab.shows(".diagram.narrow .gauge", width < 1280 ? ["", ""] : []);
    const buttons = await tab.page.$$(`${tab.scope}.menu > button`);
    assert.ok(buttons.length > 10);
    for (const button of buttons) {
      await button.click();
      const box = await tab.box(".popup");
      const inside = box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
      assert.ok(inside && box.height > 30, `${JSON.stringify(box)} at ${width} px`);
      await tab.press("Escape");
      await tab.shows(".popup", []);
    }
    const overflows = (node) =>
      [node, node.parentElement, document.documentElement].map((it) => it.scrollWidth > innerWidth);
    assert.deepEqual(await (await tab.find(".explorer")).evaluate(overflows), [false, false, false]);
  }
});

test("the picker finds a generation or a product by its whole name, and Enter alone picks nothing", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  for (const [query, picked] of [
    ["RDNA 4", "RDNA 4 · gfx1200"],
    ["Instinct MI300X", "CDNA 3 · gfx942"],
  ]) {
    await tab.click(".picker > button");
    await tab.search(`${query}\n`);
    await tab.shows(".picker > button", [picked]);
  }
  await tab.click(".picker > button");
  await tab.search("\n");
  await tab.press("Escape");
  await tab.shows(".popup", []);
  await tab.shows(".picker > button", ["CDNA 3 · gfx942"]);
});

test("a menu takes keys at once, however long the explorer takes to draw", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_endpgm"));
  // Yew puts off all drawing until a timer once it has taken 16 ms, and browsers take keys before timers.
  await tab.page.evaluate(() => {
    let now = Date.now();
    Date.now = () => (now += 20);
    window.setTimeout = () => 0;
  });
  await tab.click(".picker > button");
  await tab.page.keyboard.type("gfx1100\n");
  await tab.shows(".words:not(:empty)", ["BFB00000"]);
});

test("picking a processor keeps the true16 switch", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx1100");
  for (const [mode, mcpu] of [
    ["fake16", "gfx1101"],
    ["true16", "gfx1200"],
  ]) {
    await tab.click(".switch button", mode);
    await tab.shows(".target [aria-pressed=true]", ["wave32", mode]);
    await tab.choose("RDNA", mcpu);
    await tab.shows(".picker > button", new RegExp(mcpu));
    await tab.shows(".target [aria-pressed=true]", ["wave32", mode]);
  }
});

test("an example leaves what was typed among your texts", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("s_nop 7");
  await tab.choose("Examples", "A loop");
  await tab.holds(/loop:/);
  await tab.choose("Your texts", "s_nop 7");
  await tab.holds("s_nop 7");
  await tab.shows(".picker > button", /gfx900/);
});

test("the TSFlags box reads zero-padded digits as hex", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.click(".views button", "Reference");
  await tab.click(".switch button", "TSFlags");
  await tab.click("[aria-label='A TSFlags value']");
  await tab.page.keyboard.type("0000000000000802");
  await tab.shows(".tsflags .sum", ["0x0000000000000802"]);
});

test("Copy names a line with an error, and gives all of a macro", async (t, open) => {
  const tab = await open(t, link("gfx900", ".macro two\ns_nop 1\ns_nop 2\n.endm\ntwo\ns_endpmg", "&sel=5"));
  await tab.allowClipboard();
  await tab.choose("Copy", "Dwords");
  await tab.until(() => tab.clipboard(), "BF800001\nBF800002");
  await tab.focus();
  await tab.press("Control+a");
  await tab.choose("Copy", "Bytes");
  await tab.shows(".toast", /Nothing was copied, since line 6 has an error/);
  assert.equal(await tab.clipboard(), "BF800001\nBF800002");
  await tab.choose("Save", "Machine code");
  await tab.shows(".toast", /Nothing was saved, since line 6/);
});

test("in the reference, Copy gives the entry on show", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_nop 1"));
  await tab.allowClipboard();
  await tab.click(".views button", "Reference");
  await tab.click(".reference input");
  await tab.page.keyboard.type("s_barrier");
  await tab.click(".hits button", "s_barrier");
  await tab.choose("Copy", "Dwords");
  await tab.until(() => tab.clipboard(), "BF8A0000");
});

test("where the browser has no clipboard, all of the text is shown, selected", async (t, open) => {
  const tab = await open(t, link("gfx900", ".rept 1000\ns_nop 1\n.endr"));
  await tab.page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  tab.page.on("dialog", (dialog) => dialog.dismiss());
  await tab.choose("Copy", "Dwords");
  const selected = (field) => field.value.slice(field.selectionStart, field.selectionEnd);
  assert.equal(await (await tab.find("textarea:focus")).evaluate(selected), Array(1000).fill("BF800001").join("\n"));
  await tab.click("dialog button", "Close");
  await tab.shows("dialog", []);
});

test("the source and the bytes are saved as files", async (t, open) => {
  const tab = await open(t, link("gfx900", "v_mov_b32 v1, 0x40490fdb ; π\ns_endpgm"));
  const read = await tab.downloads(t);
  await tab.choose("Save", "Machine code");
  await tab.until(() => read("code.text.bin", "hex"), "ff02027edb0f4940000081bf");
  await tab.focus();
  await tab.press("Control+s");
  await tab.until(() => read("code.s"), "v_mov_b32 v1, 0x40490fdb ; π\ns_endpgm");
});

test("every example opens on an instruction, with only the faults that it teaches", async (t, open) => {
  const tab = await open(t);
  await tab.click(".menu > button", "Examples");
  await tab.find(".popup");
  const titles = await tab.texts(".popup button span");
  await tab.press("Escape");
  assert.ok(titles.length >= 11);
  for (const title of titles) {
    await tab.choose("Examples", title);
    const pane = /^(Occupancy|Pressure|Waits)/.test(title) ? ".kernel .verdict" : ".diagram";
    await tab.find(title.startsWith("Run") ? ".run .last .sheet" : pane);
    await tab.click(".views button", "Kernel");
    await tab.click(".topics button", "Findings");
    await tab.shows(".findings .verdict", title.startsWith("Waits") ? /^\d errors/ : /^No missing wait/);
    if (title.startsWith("Waits")) continue;
    await tab.shows(".status .error", /^(The constant bus|VOPD)/.test(title) ? ["1 error"] : []);
  }
});

test("code is copied in each form, and saved", async (t, open) => {
  const tab = await open(t, link("gfx900", "v_mov_b32 v1, 0x40490fdb\ns_endpgm"));
  await tab.allowClipboard();
  const text = "v_mov_b32_e32 v1, 0x40490fdb";
  for (const [form, expected] of [
    ["Bytes", "0xff,0x02,0x02,0x7e,0xdb,0x0f,0x49,0x40"],
    ["Dwords", "7E0202FF 40490FDB"],
    [".long", `.long 0x7e0202ff, 0x40490fdb // ${text}`],
    ["C array", `static const uint32_t code[] = {\n    0x7e0202ff, 0x40490fdb, // ${text}\n};`],
    [
      "LLVM test",
      /-mcpu=gfx900.*\n\nv_mov.*\n\/\/ CHECK: v_mov.* ; encoding: \[0xff,0x02,0x02,0x7e,0xdb,0x0f,0x49,0x40\]\n$/,
    ],
    ["JSON", /^\{"address":"0x0","bytes":"ff02027edb0f4940"/],
  ]) {
    await tab.choose("Copy", form);
    await tab.until(() => tab.clipboard(), expected);
  }
  await tab.focus();
  await tab.press("Control+a");
  await tab.choose("Copy", "Dwords");
  await tab.until(() => tab.clipboard(), "7E0202FF 40490FDB\nBF810000");
});
