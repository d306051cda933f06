// Text, bits, digits and rows light up together, and bits can be edited.

import assert from "node:assert/strict";
import { link } from "./harness.js";
import { everywhere } from "./places.js";

const test = await everywhere();
const FMA = link("gfx1100", "v_fma_f32 v0, v1, v2, s3");

/** @param {import("./harness.js").Tab} tab */
async function lightsSrc1(tab) {
  await tab.shows(".cm-line .lit", ["v2"]);
  await tab.shows(".instruction .lit", ["v2"]);
  await tab.shows(".cell.lit .name", /SRC1/);
  await tab.shows(".fields .lit th", /SRC1/);
}

test("pointing at an operand, a cell, a row or a digit lights the others", async (t, open) => {
  const tab = await open(t, FMA);
  for (const [selector, text] of [
    [".cm-line [data-link]", "v2"],
    [".instruction span", "v2"],
    [".cell .name", "SRC1"],
    [".fields th", "SRC1"],
  ]) {
    await (await tab.find(selector, text)).hover();
    await lightsSrc1(tab);
    await tab.hover(".brand");
    await tab.shows(".lit", []);
  }
  // SRC1 is bits 49 to 41 of D6130000 000E0501.
  await tab.hover(".digits > :nth-child(2) > :nth-child(5)");
  await lightsSrc1(tab);
  await (await tab.find(".cell .name", "SRC1")).hover();
  await tab.shows(".digits .lit", ["E", "0", "5"]);
});

test("the cursor and the focus light an operand too", async (t, open) => {
  const tab = await open(t, FMA);
  await tab.focus();
  await tab.press("End", ...Array(5).fill("ArrowLeft"));
  await lightsSrc1(tab);
  await tab.press("Home");
  await tab.shows(".lit", []);
  await tab.focus(".instruction span");
  await tab.press("Tab", "Tab", "Tab");
  await lightsSrc1(tab);
});

test("a flipped bit rewrites the line, keeps its label and comment, and can be undone", async (t, open) => {
  const before = "top: v_add_f32 v0, 1.0, v1 ; é note";
  const tab = await open(t, link("gfx900", before));
  await tab.click("[data-bit='18']");
  await tab.holds(/^top: v_add_f32(_e32)? v2, 1.0, v1 ; é note$/);
  await tab.press("Control+z");
  await tab.holds(before);
  await tab.press("Control+Shift+z");
  await tab.holds(/v2, 1.0/);
});

test("bits are reached and flipped by keyboard", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_nop 0"));
  await tab.focus(".instruction span");
  await tab.press("Tab", "Tab", "Tab", "ArrowLeft", "ArrowLeft", "Space");
  await tab.holds("s_nop 4");
  await tab.press("ArrowRight", "Enter");
  await tab.holds("s_nop 6");
});

test("a word with no text becomes .long, and flips back", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_endpgm"));
  await tab.click("[data-bit='22']");
  await tab.holds(/^\.long 0xbfc10000/i);
  await tab.click("[data-bit='22']");
  await tab.holds(/^s_endpgm/);
});

test("a flip and a choice change one operand, and say when that was a symbol", async (t, open) => {
  const tab = await open(t, link("gfx900", "ACC = 4\nv_add_f32 v[ACC], 1.5, /* x */ v1", "&sel=2"));
  await tab.click("[data-bit='10']");
  await tab.holds("ACC = 4\nv_add_f32 v[ACC], 1.5, /* x */ v3");
  await tab.choose("v3", "v7");
  await tab.holds("ACC = 4\nv_add_f32 v[ACC], 1.5, /* x */ v7");
  await tab.shows(".toast", []);
  await tab.click("[data-bit='17']");
  await tab.holds("ACC = 4\nv_add_f32 v5, 1.5, /* x */ v7");
  await tab.shows(".toast", /no longer names the symbol ACC/);
});

test("a relocation and a branch's label outlive a flip elsewhere", async (t, open) => {
  const tab = await open(t, link("gfx900", "top: s_add_u32 s4, s4, table@rel32@lo+4\ns_cbranch_scc0 top"));
  await tab.click("[data-bit='16']");
  await tab.click(".cm-line", "s_cbranch");
  await tab.shows(".instruction", /^s_cbranch/);
  await tab.click("[data-bit='16']");
  await tab.holds("top: s_add_u32 s5, s4, table@rel32@lo+4\ns_cbranch_scc1 top");
});

test("two flips of a bit that changes the size give the same text back", async (t, open) => {
  for (const text of ["v_add_f32 v0, v1, v2", "v_fma_f32 v0, v1, v2, v3", "s_mov_b32 s0, 0x1234"]) {
    const tab = await open(t, link("gfx900", text));
    for (const bit of [30, 31, 7]) {
      const [before] = await tab.texts(".digits");
      await tab.click(`[data-bit='${bit}']`);
      await tab.until(async () => (await tab.texts(".digits"))[0] !== before, true);
      await tab.click(`[data-bit='${bit}']`);
      await tab.holds(text);
    }
  }
});

test("another opcode keeps no bits that it does not have", async (t, open) => {
  const tab = await open(t, link("gfx900", "v_fma_f32 v0, v1, v2, v3"));
  await tab.click(".fields .menu > button", "v_fma_f32");
  await tab.search("v_mul_lo_u32\n");
  await tab.holds("v_mul_lo_u32 v0, v1, v2");
  await tab.shows(".digits > span", ["D2850000", "00020501"]);
});

test("Ctrl+Z undoes a choice from a menu, also when the menu has gone with its field", async (t, open) => {
  const tab = await open(t, link("gfx900", "v_mov_b32 v0, 0x1234"));
  for (const [menu, query, changed] of [
    ["v0", "v9", /v9/],
    ["v_mov_b32", "v_nop", /^v_nop/],
  ]) {
    await tab.click(".fields .menu > button", menu);
    await tab.search(`${query}\n`);
    await tab.holds(changed);
    await tab.find(":focus");
    await tab.press("Control+z");
    await tab.holds("v_mov_b32 v0, 0x1234");
  }
});

test("a phone has buttons for undo and redo", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_nop 0"));
  await tab.page.setViewport({ width: 360, height: 740 });
  await tab.find(".diagram.narrow");
  await (await tab.find("[data-bit='1']")).tap();
  await tab.holds("s_nop 2");
  await (await tab.find("button", "Undo")).tap();
  await tab.holds("s_nop 0");
  await (await tab.find("button", "Redo")).tap();
  await tab.holds("s_nop 2");
});

test("the instruction that the inspector holds takes clicks", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_nop 0"));
  await tab.focus();
  await tab.press("End");
  await tab.page.keyboard.type("\nv_add");
  await tab.find(".held");
  await tab.click("[data-bit='1']");
  await tab.holds("s_nop 2\nv_add");

  await tab.focus();
  await tab.press("End");
  await tab.page.keyboard.type("+");
  await tab.find(".held");
  await tab.click("[data-bit='0']");
  await tab.holds("s_nop 3\nv_add");
  await tab.press("Control+z", "Control+z");
  await tab.holds("s_nop 2+\nv_add");
});

test("a bit stays under the pointer while the text above it changes length", async (t, open) => {
  const tab = await open(t, link("gfx900", "v_mad_u64_u32 v[100:101], s[100:101], v100, v101, v[102:103] clamp"));
  for (const width of [1280, 900, 400]) {
    await tab.page.setViewport({ width, height: 900 });
    await tab.shows(".diagram.narrow .gauge", width < 1280 ? [""] : []);
    for (const bit of [15, 25, 22, 31]) {
      const selector = `[data-bit='${bit}']`;
      await tab.hover(selector);
      const [box, [digits]] = [await tab.box(selector), await tab.texts(".digits")];
      for (const isBack of [false, true]) {
        await tab.page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
        await tab.until(async () => (await tab.texts(".digits"))[0] === digits, isBack);
        assert.ok(Math.abs((await tab.box(selector)).y - box.y) < 1, `bit ${bit} at ${width} px`);
      }
    }
    await tab.page.mouse.move(0, 0);
  }
});
