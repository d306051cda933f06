// The figures of lanes, bytes and matrices, and the search for a pattern.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { explorer, launch, link } from "./harness.js";
import { STRICT, host, manual, openTab } from "./host.js";

const open = await explorer(after);
const browser = await launch();
after(() => browser.close());

const MFMA = "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]";

/** How many cells of each picture have an outline of this kind. */
const outlined = (tab, kind) =>
  tab.page.$$eval(`${tab.scope}.lanes path.${kind}`, (paths) =>
    paths.map((path) => path.getAttribute("d").split("z").length - 1),
  );

test("the keys reach an element of D, and all that feeds it lights up", async (t) => {
  const tab = await open(t, link("gfx942", MFMA));
  await (await tab.find(".lanes button", "Copy CSV")).focus();
  await tab.press("Tab", "Tab", "Tab", "Tab", "Tab", "ArrowDown", "ArrowRight", "ArrowRight");
  await tab.shows(".readout", /^D\[1\]\[2\] is in a1, lane 2, bits 31:0\./);
  assert.deepEqual(await outlined(tab, "linked"), [8, 8, 8, 8, 0, 0]);
  assert.deepEqual(await outlined(tab, "same"), [0, 0, 0, 0, 1, 1]);
  await tab.press("Escape");
  await tab.shows(".readout", /^Point at a cell/);

  await tab.allowClipboard();
  await tab.click(".lanes button", "Copy CSV");
  await tab.until(() => tab.clipboard(), /^address,matrix,.*\n0x0,A,0,0,0,v0,0,0,15,0,0\n/);
});

test("on a phone a matrix keeps its type large enough, and the pointer finds its cells", async (t) => {
  const tab = await open(t, link("gfx942", MFMA));
  await tab.page.setViewport({ width: 360, height: 800 });
  const smallest = () =>
    tab.page.$$eval(".lanes svg", (all) => Math.min(...all.map((svg) => svg.clientWidth / svg.viewBox.baseVal.width)));
  await tab.until(async () => (await smallest()) > 0.8, true);
  const picture = await tab.find("svg[aria-label='A in v[0:1]']");
  await picture.evaluate((svg) => svg.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await picture.boundingBox();
  await tab.page.mouse.move(x + width - 12, y + height - 7);
  await tab.shows(".readout", ["A[31][7] is in v1, lane 63, bits 31:16."]);
});

test("in a widget a lane can be turned off, and its reader follows bound_ctrl", async (t) => {
  const body = '<wavebits-instruction panels="lanes">v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1</wavebits-instruction>';
  const { url } = await host(t, await manual(t, body), STRICT);
  const tab = await openTab(t, browser, url);
  await tab.page.goto(url);
  tab.scope = ">>> ";
  await tab.find(".lanes svg");
  await tab.press("Tab");

  await tab.shows(".readout", ["Lane 0 of v1 goes to lane 1."]);
  await tab.press("Enter", "ArrowDown", "ArrowRight");
  await tab.shows(".readout", ["Lane 1 reads 0, since lane 0 is inactive."]);
  await tab.click(".lanes button", "Make all lanes active");
  await tab.shows(".readout", ["Lane 1 reads lane 0 of v1."]);
});

test("a pattern leads to its instructions, and those to their figure", async (t) => {
  const tab = await open(t, link("gfx1100", "s_nop 0", "&view=reference&section=lanes"));
  await tab.click(".reference input");
  await tab.page.keyboard.type("xor 40");
  await tab.shows(".reference [role=status]", /from 0 to 31, and 40 is not/);
  await tab.press("Backspace");
  await tab.click(".recipe button");
  await tab.holds(/^v_mov_b32_dpp v1, v0 row_xmask:4/);
  await tab.shows(".lanes h2", ["Lanes"]);
});
