// Findings in the editor and in the Kernel pane, their fixes, and what a wait does.

import assert from "node:assert/strict";
import { link } from "./harness.js";
import { everywhere } from "./places.js";

const test = await everywhere();

const LOADS = "global_load_dword v4, v[0:1], off\nglobal_load_dword v5, v[2:3], off\n";
const DPP = "v_mov_b32_dpp v7, v6 row_shr:1";
const FAULTY = `${LOADS}s_waitcnt vmcnt(1)\nv_add_f32 v6, v4, v5\n${DPP}`;

test("a finding is mended with one click, and comes back with Undo", async (t, open) => {
  const tab = await open(t, link("gfx900", FAULTY));
  await tab.shows(".problem.error", /reads v5 before .*vmcnt\(0\)/);
  await tab.click(".problem button", "Use s_waitcnt vmcnt(0)");
  await tab.holds(FAULTY.replace("vmcnt(1)", "vmcnt(0)"));
  await tab.until(async () => (await tab.texts(".problem")).length, 1);
  await tab.click(".status button", "Undo");
  await tab.until(async () => (await tab.texts(".problem")).length, 2);
});

test("the Kernel pane lists the findings, and mends them all", async (t, open) => {
  const tab = await open(t, link("gfx900", FAULTY));
  await tab.click(".status button", "2 findings");
  await tab.shows(".findings .verdict", /2 errors/);
  await tab.click(".findings button", "Fix all");
  await tab.holds(FAULTY.replace("vmcnt(1)", "vmcnt(0)").replace(DPP, `s_nop 1\n${DPP}`));
  await tab.shows(".findings .verdict", /No missing wait/);
});

test("a long text is checked in steps, to its last function", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_nop 0"));
  const start = (name) => `.type ${name},@function\n${name}:\n${FAULTY}\n`;
  await tab.paste(["a", "b", "c"].map((name) => `${start(name)}.rept 2500\ns_nop 0\n.endr\ns_endpgm\n`).join(""));
  await tab.find(".status button", "6 findings");
});

test("a wait lights what it retires, and a load shows its wait and its first use", async (t, open) => {
  const tab = await open(t, link("gfx900", FAULTY));
  await tab.focus();
  await tab.find(".problem");
  await tab.press("ArrowDown", "ArrowDown");
  await tab.shows(".panel.waits", /line 1retired \(vmcnt\).*line 2in flight \(vmcnt\)/);
  assert.match((await tab.texts(".related.pending")).join(""), /v5/);
  await tab.click(".panel.waits button", "line 1");
  await tab.shows(".panel.waits", /line 3waits for it \(vmcnt\).*line 4first use/);
});
