// The editor: colours, completion, forms, errors and their fixes, undo, and composed input.

import assert from "node:assert/strict";
import { link } from "./harness.js";
import { everywhere } from "./places.js";

const test = await everywhere();

/** The list of completions, unless it is that of an earlier key. */
const LIST = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)";
const LABELS = `${LIST} .cm-completionLabel`;

test("it is labelled, and coloured by core's tokens", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_nop 0\ntop: v_add_f32 v0, 2.0, v1 clamp ; note\n.long 5"));
  await tab.find(".cm-content[aria-label=Instructions][role=textbox]");
  await tab.shows(".cm-line .mnemonic", ["s_nop", "v_add_f32"]);
  await tab.shows(".cm-line :is(.label, .modifier, .comment, .directive)", /^top:?,clamp,; note,\.long$/);
});

test("mnemonics, modifiers and named values complete for the target", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx1100");
  for (const [typed, expected] of [
    ["s_endpgm_sa", "s_endpgm_saved"],
    ["v_add_f32_e64 v0, v1, v2 cla", "v_add_f32_e64 v0, v1, v2 clamp"],
    ["s_getreg_b32 s0, hwreg(HW_REG_MOD", "s_getreg_b32 s0, hwreg(HW_REG_MODE"],
  ]) {
    await tab.retype(typed);
    await tab.find(LABELS);
    await tab.press("Tab");
    await tab.holds(expected);
  }
  await tab.retype("v_ma");
  await tab.shows(LABELS, /v_mad_/);
  assert.ok(!(await tab.texts(LABELS)).includes("v_mac_f32"));
  const second = (await tab.texts(LABELS))[1];
  await tab.press("ArrowDown", "ArrowDown", "Enter");
  await tab.holds(second);
  await tab.retype("s_endp");
  await tab.find(LABELS);
  await tab.press("Escape");
  await tab.shows("[role=listbox]", []);
  await tab.press("Control+Space");
  await tab.click(LABELS, "s_endpgm_saved");
  await tab.holds("s_endpgm_saved");
});

test("the operand forms show while typing, with the present operand marked", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("v_fma_f32 v0, v1, ");
  await tab.shows(".forms", /v_fma_f32.*src0.*src1.*src2/);
  await tab.shows(".forms b", /src1/);
});

test("an error is underlined in place, and one click or one key mends it", async (t, open) => {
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

test("the inspector stays still while a line is half typed", async (t, open) => {
  const tab = await open(t, link("gfx900", "v_add_f32 v0, v1, v2\ns_endpgm"));
  const box = async () => (await tab.find(".diagram")).boundingBox();
  const before = await box();
  await tab.focus();
  await tab.press("End");
  for (const key of "\nv_mul_f32 v3, v4, v") {
    await tab.page.keyboard.type(key);
    assert.deepEqual([await tab.texts(".instruction"), await box()], [["v_add_f32_e32 v0, v1, v2"], before]);
  }
  await tab.page.keyboard.type("5");
  await tab.shows(".instruction", ["v_mul_f32_e32 v3, v4, v5"]);
});

test("a half-typed line shows its error once the keys rest", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("s_endpmg");
  await tab.shows(".fault", ["s_endpmg"]);
  await tab.shows(".problem", /s_endpgm/);
});

test("a half-typed line is coloured, and its forms follow each key", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.retype("s_nop 1\nv_fma_f32 v0, 2.0, ");
  assert.deepEqual(await tab.texts(".cm-line :is(.mnemonic, .number)"), ["s_nop", "1", "v_fma_f32", "2.0"]);
  await tab.shows(".forms b", /src1/);
  await tab.page.keyboard.type("v1, ");
  await tab.shows(".forms b", /src2/);
});

test("a pasted byte-order mark does not shift what a bit rewrites", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.paste("\uFEFFs_nop 1");
  await tab.click("[data-bit='1']");
  await tab.holds("s_nop 3");
});

test("an input method composes text", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_nop 1 ; "));
  await tab.focus();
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

const NOPS = Array.from({ length: 3000 }, (_, index) => `s_nop ${index}`).join("\n");

test("lines are numbered, and Ctrl+F finds and replaces in lines that are not on screen", async (t, open) => {
  const tab = await open(t, link("gfx900", `${NOPS}\ns_mov_b32 s7, s7`));
  await tab.shows(".cm-lineNumbers .cm-gutterElement", /1,2,3,4/);
  await tab.click(".brand");
  await tab.press("Control+f");
  await tab.find("[name=search]:focus");
  await tab.page.keyboard.type("s7\n");
  await tab.shows(".instruction", ["s_mov_b32 s7, s7"]);
  await tab.click("input[name=replace]");
  await tab.page.keyboard.type("m0");
  await tab.click("[name=replaceAll]");
  await tab.shows(".instruction", ["s_mov_b32 m0, m0"]);
  await tab.press("Escape");
  await tab.shows(".cm-search", []);
  await tab.click("button", "Find");
  await tab.find("[name=search]:focus");
});

test("the cursor goes to a line, an address or a label", async (t, open) => {
  const tab = await open(t, link("gfx900", `${NOPS}\nend: s_endpgm`));
  await tab.focus();
  for (const [place, line] of [
    ["2000", "s_nop 1999"],
    ["0x100", "s_nop 64"],
    ["0010", "s_nop 4"],
    ["end", "end: s_endpgm"],
  ]) {
    await tab.press("Control+g");
    await tab.find(".go-to input:focus");
    await tab.page.keyboard.type(`${place}\n`);
    await tab.shows(".cm-focused .cm-activeLine", [line]);
  }
  await tab.click("button", "Go to");
  await tab.find(".go-to input:focus");
  await tab.page.keyboard.type("0x9000\n");
  await tab.shows(".go-to .why", ["No code or data lies at 0x9000."]);
  await tab.press("Escape");
  await tab.shows(".go-to", []);
});

test("labels and symbols complete", async (t, open) => {
  const tab = await open(t, link("gfx900", "STRIDE = 64\nouter_loop: s_nop 0"));
  await tab.focus();
  await tab.press("Control+End");
  for (const typed of ["\ns_branch out", "\ns_mov_b32 s0, STR"]) {
    await tab.page.keyboard.type(typed);
    await tab.shows(LABELS, typed.includes("out") ? ["outer_loop"] : ["STRIDE"]);
    await tab.press("Tab");
  }
  await tab.holds("STRIDE = 64\nouter_loop: s_nop 0\ns_branch outer_loop\ns_mov_b32 s0, STRIDE");
});

test("a completion spares the word that it was typed in front of", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_endpgm"));
  await tab.focus();
  await tab.page.keyboard.type("s_waitcnt vm");
  await tab.shows(LABELS, ["vmcnt("]);
  await tab.press("Tab");
  await tab.page.keyboard.type("0)\n");
  await tab.holds("s_waitcnt vmcnt(0)\ns_endpgm");
  await tab.press("End", "ArrowLeft", "ArrowLeft", "Control+Space");
  await tab.click(LABELS, "s_endpgm");
  await tab.holds("s_waitcnt vmcnt(0)\ns_endpgm");
});
