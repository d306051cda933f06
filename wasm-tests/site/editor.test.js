// The editor: colours, completion, forms, errors and their fixes, undo, and composed input.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { explorer, link } from "./harness.js";

const open = await explorer(after);

test("it is labelled, and coloured by core's tokens", async (t) => {
  const tab = await open(t, link("gfx900", "s_nop 0\ntop: v_add_f32 v0, 2.0, v1 clamp ; note\n.long 5"));
  await tab.find(".cm-content[aria-label=Instructions][role=textbox]");
  await tab.shows(".cm-line .mnemonic", ["s_nop", "v_add_f32"]);
  await tab.shows(".cm-line :is(.label, .modifier, .comment, .directive)", /^top:?,clamp,; note,\.long$/);
});

test("mnemonics, modifiers and named values complete for the target", async (t) => {
  const tab = await open(t, "#mcpu=gfx1100");
  for (const [typed, expected] of [
    ["s_endpgm_sa", "s_endpgm_saved"],
    ["v_add_f32_e64 v0, v1, v2 cla", "v_add_f32_e64 v0, v1, v2 clamp"],
    ["s_getreg_b32 s0, hwreg(HW_REG_MOD", "s_getreg_b32 s0, hwreg(HW_REG_MODE"],
  ]) {
    await tab.retype(typed);
    await tab.find(".completions li");
    await tab.press("Tab");
    await tab.holds(expected);
  }
  await tab.retype("v_ma");
  await tab.shows(".completions .word", /v_mad_/);
  assert.ok(!(await tab.texts(".completions .word")).includes("v_mac_f32"));
  const second = (await tab.texts(".completions .word"))[1];
  await tab.press("ArrowDown", "ArrowDown", "Enter");
  await tab.holds(second);
  await tab.retype("s_endp");
  await tab.find(".completions li");
  await tab.press("Escape");
  await tab.shows(".completions", []);
  await tab.press("Control+Space");
  await tab.click(".completions .word", "s_endpgm_saved");
  await tab.holds("s_endpgm_saved");
});

test("the operand forms show while typing, with the present operand marked", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("v_fma_f32 v0, v1, ");
  await tab.shows(".forms", /v_fma_f32.*src0.*src1.*src2/);
  await tab.shows(".forms b", /src1/);
});

test("an error is underlined in place, and one click or one key mends it", async (t) => {
  const tab = await open(t, link("gfx1100", "v_cmp_eq_u32 vcc, v0, v1\ns_endpmg"));
  await tab.shows(".fault", ["vcc", "s_endpmg"]);
  await tab.click(".problem button");
  await tab.holds(/^v_cmp_eq_u32 vcc_lo, v0, v1/);
  await tab.press("F8", "Control+.");
  await tab.holds(/s_endpgm$/);
  await tab.shows(".problem", []);
  await tab.press("Control+z");
  await tab.holds(/s_endpmg$/);
});

test("the inspector stays still while a line is half typed", async (t) => {
  const tab = await open(t, link("gfx900", "v_add_f32 v0, v1, v2\ns_endpgm"));
  const box = async () => (await tab.find(".diagram")).boundingBox();
  const before = await box();
  await tab.page.focus(".cm-content");
  await tab.press("End");
  for (const key of "\nv_mul_f32 v3, v4, v") {
    await tab.page.keyboard.type(key);
    assert.deepEqual([await tab.texts(".instruction"), await box()], [["v_add_f32_e32 v0, v1, v2"], before]);
  }
  await tab.page.keyboard.type("5");
  await tab.shows(".instruction", ["v_mul_f32_e32 v3, v4, v5"]);
});

test("a half-typed line shows its error once the keys rest", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("s_endpmg");
  await tab.shows(".fault", ["s_endpmg"]);
  await tab.shows(".problem", /s_endpgm/);
});

test("a half-typed line is coloured, and its forms follow each key", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("s_nop 1\nv_fma_f32 v0, 2.0, ");
  assert.deepEqual(await tab.texts(".cm-line :is(.mnemonic, .number)"), ["s_nop", "1", "v_fma_f32", "2.0"]);
  await tab.shows(".forms b", /src1/);
  await tab.page.keyboard.type("v1, ");
  await tab.shows(".forms b", /src2/);
});

test("a pasted byte-order mark does not shift what a bit rewrites", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.paste("\uFEFFs_nop 1");
  await tab.click("[data-bit='1']");
  await tab.holds("s_nop 3");
});

test("an input method composes text", async (t) => {
  const tab = await open(t, link("gfx900", "s_nop 1 ; "));
  await tab.page.focus(".cm-content");
  await tab.press("End");
  const session = await tab.page.createCDPSession();
  for (const text of ["n", "ni", "に", "にほん"]) {
    await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
  await session.send("Input.insertText", { text: "日本" });
  await tab.holds("s_nop 1 ; 日本");
  await tab.click("[data-bit='1']");
  await tab.holds("s_nop 3 ; 日本");
});
