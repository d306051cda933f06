// The inspector's panels, and the reference.

import { after, test } from "node:test";
import { explorer, link } from "./harness.js";

const open = await explorer(after);

test("a packed immediate opens into its parts, and each has named values", async (t) => {
  const tab = await open(t, link("gfx900", "s_getreg_b32 s0, 0x1a04 ; keep\nv_add_f32_e64 v0, v1, v2"));
  await tab.shows(".fields .part td:nth-child(3)", ["3", "8", "4"]);
  await tab.click(".fields .part .menu > button", "HW_REG_HW_ID");
  await tab.search("HW_REG_MODE\n");
  await tab.holds(/^s_getreg_b32 s0, hwreg\(HW_REG_MODE, 8, 4\) ; keep/);
  await tab.click(".cm-line", "v_add");
  await tab.click(".fields button[aria-label^=OMOD]");
  await tab.click(".popup button:nth-of-type(3)");
  await tab.holds(/v_add_f32_e64 v0, v1, v2 mul:4$/);
});

test("a literal shows its parts and what rounding lost", async (t) => {
  const tab = await open(t, link("gfx1100", "v_add_f64 v[0:1], 0.1, v[2:3]"));
  await tab.shows(".literal", /0x3fb99999.*0\.1/s);
  await tab.shows(".literal .diagram .name", ["SIGN", "EXPONENT", "MANTISSA"]);
});

test("the registers that an instruction reads and writes follow the wave size and the VGPR bank", async (t) => {
  const tab = await open(t, link("gfx900", "v_addc_co_u32 v0, vcc, v1, v2, vcc\ns_nop 0"));
  await tab.shows(".registers dd", ["v[1:2], vcc, exec", "v0, vcc"]);
  await tab.click(".cm-line", "s_nop");
  await tab.shows(".registers dd", []);

  await tab.visit(link("gfx1250", "s_set_vgpr_msb 0x41\nv_mov_b32 v1, v2"));
  await tab.click(".cm-line", "v_mov");
  await tab.shows(".registers dd", ["v258, exec_lo", "v257"]);
});

test("TSFlags show in both layouts, and a bare value is decoded", async (t) => {
  const tab = await open(t, link("gfx900", "s_getreg_b32 s0, hwreg(HW_REG_MODE)"));
  await tab.shows(".tsflags dt", /^SALU,SOPK/);
  await tab.shows(".properties dt", /hasSideEffects/);
  const [today] = await tab.texts(".tsflags .sum");
  await tab.click(".tsflags .switch button:last-child");
  await tab.until(async () => (await tab.texts(".tsflags .sum"))[0] !== today, true);
  await tab.click(".tsflags .switch button");

  await tab.click(".views button", "Reference");
  await tab.click(".reference .switch button", "TSFlags");
  await tab.page.type(".reference input", "0x402");
  await tab.shows(".tsflags dt", ["VALU", "VOP3"]);
});

test("the denormal switch changes whether an extension folds", async (t) => {
  const tab = await open(t, link("gfx906", "v_fma_mix_f32 v0, v1, v2, v3 op_sel:[0,1,0] op_sel_hi:[1,1,0]"));
  await tab.shows(".mix dd", ["low f16", "high f16", "f32"]);
  await tab.shows(".mix", /isFPExtFoldable holds/);
  await tab.click(".mix .switch button", "on");
  await tab.shows(".mix", /isFPExtFoldable does not hold/);
});

test("the same text and the same bytes are shown on each generation", async (t) => {
  const tab = await open(t, link("gfx900", "v_add_f16 v1, v2, v3"));
  await tab.shows(".generations .current", /3E020702/);
  await tab.click(".generations button", "The same bytes");
  await tab.shows(".generations tbody tr", /RDNA 1v_mac_f32/);
});

test("a program and a selection show their size by format", async (t) => {
  const tab = await open(t, link("gfx900", "v_mov_b32 v1, 0x1234\nv_mov_b32 v1, 0\ns_endpgm"));
  await tab.click(".total > button", "3 instructions · 16 bytes");
  await tab.shows(".fact", /2 × VOP18 bytes.*literals4 bytes/);
  await tab.focus();
  await tab.press("Shift+ArrowDown", "Shift+End");
  await tab.shows(".total > button", ["Selected: 12 bytes"]);
});

test("a selection's size leaves out the gaps between a listing's addresses", async (t) => {
  const listing = "\ts_nop 1     // 000000001000: BF800001\n\ts_endpgm    // 000000002000: BF810000";
  const tab = await open(t, link("gfx900", listing, "&sel=1:1-2:5"));
  await tab.shows(".total > button", ["Selected: 8 bytes"]);
});

test("the reference is searched by name, opcode, format and property", async (t) => {
  const tab = await open(t, "#mcpu=gfx900&view=reference");
  for (const [query, expected] of /** @type {[string, RegExp][]} */ ([
    ["madak", /^v_madak_f(16|32),v_madak_f(16|32)$/],
    ["0x1cb vop3", /^v_fma_f32$/],
    ["has hasPostISelHook on gfx942 v_fma_f", /v_fma_f64/],
  ])) {
    await tab.click(".reference input");
    await tab.press("Control+a");
    await tab.page.keyboard.type(query);
    await tab.shows(".hits .link", expected);
  }
});

test("an entry shows its forms and generations, leads to its format, and opens in the editor", async (t) => {
  const tab = await open(t, link("gfx900", "v_add_f32 v0, v1, v2"));
  await tab.click(".summary .link");
  await tab.shows(".form .link", /^VOP2,.*VOP3/);
  await tab.shows(".reference tbody tr", /RDNA 3v_add_f32VOP23 \(0x3\)/);
  await tab.click(".form .link", "VOP2");
  await tab.shows(".diagram .name", ["ENCODING", "OP", "VDST", "VSRC1", "SRC0"]);
  await tab.click(".opcodes .link", "v_mul_f32");
  await tab.click(".form button", "Open in the editor");
  await tab.holds(/^v_mul_f32/);
  await tab.shows(".instruction", /^v_mul_f32/);
  await tab.page.goBack();
  await tab.holds("v_add_f32 v0, v1, v2");
  await tab.shows(".reference .instruction", ["v_mul_f32"]);
});
