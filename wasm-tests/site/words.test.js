// Descriptors, hardware registers and wave dumps. Expected dwords follow from the manuals' tables.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { link, ROOT } from "./harness.js";
import { everywhere } from "./places.js";

const test = await everywhere();
const UMR = await readFile(join(ROOT, "core/tests/words/umr.txt"), "utf8");

test("Read as decodes a descriptor, whose bits and values can be changed", async (t, open) => {
  const tab = await open(t, link("gfx1030", "s_nop 0"));
  await tab.choose("assembly", "buffer descriptor");
  await tab.retype("");
  await tab.paste("0x1000, 0, 256, 0x31016fac");
  await tab.shows(".instruction", ["buffer descriptor"]);
  await tab.click("[data-bit='48']");
  await tab.holds("0x1000, 65536, 256, 0x31016fac");
  await tab.click(".fields .menu > button", "32_FLOAT");
  await tab.search("8_8_8_8_UNORM\n");
  await tab.holds("0x1000, 65536, 256, 0x31038fac");
  await tab.focus();
  await tab.press("Control+a");
  await tab.paste("s_endpgm");
  await tab.shows(".instruction", ["s_endpgm"]);
});

test("a link or an attribute chooses a register, and a target that lacks it says so", async (t, open) => {
  const tab = await open(t, link("gfx942", "0x100", "&as=trapsts"));
  await tab.shows(".fields .meanings", /MEM_VIOL/);
  await tab.click(".picker > button");
  await tab.search("gfx1200\n");
  await tab.shows(".inspector .note", /gfx1200 has no TRAPSTS/);
  if (!tab.scope) await tab.until(async () => /gfx1200.*&as=TRAPSTS/.test(tab.page.url()), true);
});

test("an instruction shows its hardware register or its descriptor", async (t, open) => {
  const source = "s_getreg_b32 s0, hwreg(HW_REG_HW_ID, 8, 5)\ns_movk_i32 s6, 64\nbuffer_load_dword v0, off, s[4:7], 0";
  const tab = await open(t, link("gfx900", source));
  await tab.shows(".words tbody th", ["CU_ID", "SH_ID"]);
  await tab.click(".cm-line", "buffer_load_dword");
  await tab.shows(".words tbody th", ["NUM_RECORDS"]);
});

test("a pasted wave dump shows values beside operands, and status words that open", async (t, open) => {
  const tab = await open(t, link("gfx1100", "s_nop 0"));
  await tab.retype("");
  await tab.paste(UMR);
  await tab.shows(".wave dd", /0x00001f00/);
  await tab.hover(".wave dt span", "s2");
  await tab.shows(".instruction .lit", ["s2"]);
  await tab.focus(".wave summary");
  await tab.press("Enter");
  await tab.shows(".wave details[open] .set th", ["TRAP_EN", "HALT", "VALID"]);
  await tab.retype("");
  await tab.paste(UMR.slice(0, UMR.indexOf("Register Bits")));
  await tab.shows(".instruction", []);
  assert.match((await tab.texts(".wave summary"))[0], /STATUS = 0x00012040 TRAP_EN HALT VALID/);
});
