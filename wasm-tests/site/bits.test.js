// Text, bits, digits and rows light up together, and bits can be edited.

import { after, test } from "node:test";
import { explorer, link } from "./harness.js";

const open = await explorer(after);
const FMA = link("gfx1100", "v_fma_f32 v0, v1, v2, s3");

/** @param {import("./harness.js").Tab} tab */
async function lightsSrc1(tab) {
  await tab.shows(".cm-line .lit", ["v2"]);
  await tab.shows(".instruction .lit", ["v2"]);
  await tab.shows(".cell.lit .name", /SRC1/);
  await tab.shows(".fields .lit th", /SRC1/);
}

test("pointing at an operand, a cell, a row or a digit lights the others", async (t) => {
  const tab = await open(t, FMA);
  for (const [selector, text] of [
    [".cm-line [data-link]", "v2"],
    [".instruction span", "v2"],
    [".cell .name", "SRC1"],
    [".fields th", "SRC1"],
  ]) {
    await (await tab.find(selector, text)).hover();
    await lightsSrc1(tab);
    await tab.page.hover(".brand");
    await tab.shows(".lit", []);
  }
  // SRC1 is bits 49 to 41 of D6130000 000E0501.
  await tab.page.hover(".digits > :nth-child(2) > :nth-child(5)");
  await lightsSrc1(tab);
  await (await tab.find(".cell .name", "SRC1")).hover();
  await tab.shows(".digits .lit", ["E", "0", "5"]);
});

test("the cursor and the focus light an operand too", async (t) => {
  const tab = await open(t, FMA);
  await tab.page.focus(".cm-content");
  await tab.press("End", ...Array(5).fill("ArrowLeft"));
  await lightsSrc1(tab);
  await tab.press("Home");
  await tab.shows(".lit", []);
  await tab.page.focus(".instruction span");
  await tab.press("Tab", "Tab", "Tab");
  await lightsSrc1(tab);
});

test("a flipped bit rewrites the line, keeps its label and comment, and can be undone", async (t) => {
  const before = "top: v_add_f32 v0, 1.0, v1 ; é note";
  const tab = await open(t, link("gfx900", before));
  await tab.click("[data-bit='18']");
  await tab.holds(/^top: v_add_f32(_e32)? v2, 1.0, v1 ; é note$/);
  await tab.press("Control+z");
  await tab.holds(before);
  await tab.press("Control+Shift+z");
  await tab.holds(/v2, 1.0/);
});

test("bits are reached and flipped by keyboard", async (t) => {
  const tab = await open(t, link("gfx900", "s_nop 0"));
  await tab.page.focus(".instruction span");
  await tab.press("Tab", "Tab", "Tab", "ArrowLeft", "ArrowLeft", "Space");
  await tab.holds("s_nop 4");
  await tab.press("ArrowRight", "Enter");
  await tab.holds("s_nop 6");
});

test("a word with no text becomes .long, and flips back", async (t) => {
  const tab = await open(t, link("gfx900", "s_endpgm"));
  await tab.click("[data-bit='22']");
  await tab.holds(/^\.long 0xbfc10000/i);
  await tab.click("[data-bit='22']");
  await tab.holds(/^s_endpgm/);
});
