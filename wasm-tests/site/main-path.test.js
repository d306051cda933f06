// What everyone does in the first minute, in both browsers. Expected bytes are llvm-mc's.

import { describe } from "node:test";
import { everywhere } from "./places.js";

for (const browser of /** @type {const} */ (["chrome", "firefox"])) {
  describe(browser, async () => {
    const test = await everywhere(browser);

    test("the first screen shows a working example", async (t, open) => {
      const tab = await open(t);
      if (tab.scope) await tab.choose("Examples", "A bit of everything");
      await tab.shows(".instruction", ["v_fma_f32 v0, -v1, 0x3fc00000, s3"]);
      await tab.shows(".problem", []);
    });

    test("a typed line shows its fields, flags, literal and size", async (t, open) => {
      const tab = await open(t, "#mcpu=gfx1100");
      await tab.retype("v_fma_f32 v0, -v1, 1.5, s3");
      await tab.shows(".words", ["D6130000 200DFF01 3FC00000"]);
      await tab.shows(".heading .tag", ["VOP3", "12 bytes"]);
      await tab.shows(".diagram .name", /ENCODING,OP,.*VDST,NEG,OMOD,SRC2,SRC1,SRC0/);
      await tab.shows(".tsflags", /VALU/);
      await tab.shows(".literal", /0x3fc00000/);
      await tab.shows(".size", /= 12 bytes/);
    });

    test("a branch shows its offset and its target, from any base", async (t, open) => {
      const tab = await open(t, "#mcpu=gfx1100");
      await tab.retype("s_cbranch_scc1 4");
      await tab.shows(".diagram .name", /SIMM16/);
      await tab.shows(".branch", /0x14/);
      await tab.click(".status input");
      await tab.page.keyboard.type("1000\n");
      await tab.shows(".branch", /0x1014/);
    });

    test("hex reads as instructions, a bit flips, and a reload keeps the result", async (t, open) => {
      const tab = await open(t, "#mcpu=gfx1100");
      await tab.retype("7E0202FF 40490FDB");
      await tab.shows(".instruction", ["v_mov_b32_e32 v1, 0x40490fdb"]);
      await tab.click("[data-bit='18']");
      await tab.holds("7E0602FF 40490FDB");
      if (!tab.scope) await tab.page.reload();
      await tab.shows(".instruction", ["v_mov_b32_e32 v3, 0x40490fdb"]);
    });

    test("a processor is found by its product's name", async (t, open) => {
      const tab = await open(t, "#mcpu=gfx1100&src=s_endpgm");
      await tab.shows(".words:not(:empty)", ["BFB00000"]);
      await tab.click(".picker > button");
      await tab.until(async () => (await tab.texts(".popup button")).length, 53);
      await tab.search("rx 7900");
      await tab.shows(".popup button span", ["gfx1100"]);
      await tab.press("Control+a");
      await tab.page.keyboard.type("MI300\n");
      await tab.shows(".picker > button", ["CDNA 3 · gfx942"]);
      await tab.shows(".words:not(:empty)", ["BF810000"]);
    });
  });
}
