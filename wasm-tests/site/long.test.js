// Long work: keys get through while it lasts, Cancel stops it, and what is out of date does not look current.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test as once } from "node:test";
import { explorer, link, scratch } from "./harness.js";
import { everywhere } from "./places.js";
import { holdWork } from "./timers.js";

const test = await everywhere();
const openPage = await explorer(after);

const ADD = "v_add_f32 v0, v1, v2\n";

async function cancel(tab, title) {
  await tab.shows(".toast", [`${title}Cancel`]);
  await tab.click(".toast button", "Cancel");
  await tab.shows(".notice", [`${title} was cancelled.Go on`]);
  await tab.shows(".toast", []);
}

const opacity = (tab, selector) => tab.page.$eval(tab.scope + selector, (node) => getComputedStyle(node).opacity);

test("keys go on while a long text is assembled, and Cancel leaves the old results dimmed", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.paste(`.set count, 1\ntop:\ns_nop count\ns_branch top\n${ADD.repeat(30_000)}`);
  await tab.shows(".total", /^30,002 instructions/);
  const speedUp = await holdWork(tab);
  await tab.press("Control+Home", "End");
  await tab.page.keyboard.type("2");
  await tab.shows(".total", ["Assembling…"]);
  await tab.shows(".toast", /^Assembling/);
  await tab.page.keyboard.type("\ns_endpgm");
  await tab.holds(/^\.set count, 12\ns_endpgm\ntop:/);
  await cancel(tab, "Assembling");

  // The old bytes stay with their lines.
  await tab.shows(".total", ["Not assembled"]);
  await tab.shows(".margin .words", /^,,,BF800001,BF82FFFE,/);
  await tab.until(() => opacity(tab, ".margin"), "0.45");
  await tab.focus();
  await tab.press("ArrowDown", "End", "ArrowLeft", "Backspace", "ArrowDown");
  await speedUp();
  await tab.click(".notice button", "Go on");
  await tab.shows(".margin .words", /^,BF810000,,BF80000C,/);
  await tab.shows(".problem", /top/);
  await tab.shows(".instruction", ["s_nop 12"]);
  assert.equal(await opacity(tab, ".margin"), "1");
});

once("what needs the bytes waits for them", async (t) => {
  const tab = await openPage(t, "#mcpu=gfx900");
  await tab.paste(`s_nop 0\n${ADD.repeat(30_000)}end: s_endpgm`);
  await tab.shows(".total", /^30,002 instructions/);
  await tab.press("Control+Home");
  const speedUp = await holdWork(tab);
  await tab.page.keyboard.type("s_branch end\n");
  await tab.press("ArrowUp", "Control+Enter");
  await tab.shows(".total", ["Assembling…"]);
  await speedUp();
  await tab.shows(".instruction", ["s_endpgm"]);
  await tab.shows(".status button", /Back to line 1,/);
});

once("in a long listing, the bytes follow a line that is left at once", async (t) => {
  const tab = await openPage(t, "#mcpu=gfx900");
  const line = (index) => `\ts_nop 0 // ${(4 * index).toString(16).padStart(12, "0")}: BF800000\n`;
  await tab.paste(Array.from({ length: 3000 }, (_, index) => line(index)).join(""));
  await tab.shows(".total", /^3,000 instructions/);
  await tab.press("Control+Home", ...Array(8).fill("ArrowRight"), "Backspace", "7", "End", "Enter");
  await tab.holds(/^\ts_nop 7 \/\/ 0+: BF800007\n/);
});

once("the bytes of every line that was typed in follow, before the listing is saved", async (t) => {
  const tab = await openPage(t, "#mcpu=gfx900");
  const line = (index) => `\ts_nop 0 // ${(4 * index).toString(16).padStart(12, "0")}: BF800000\n`;
  await tab.paste(Array.from({ length: 30_000 }, (_, index) => line(index)).join(""));
  await tab.shows(".total", /^30,000 instructions/);
  const read = await tab.downloads(t);
  const speedUp = await holdWork(tab);
  const change = (digit) => tab.press(...Array(8).fill("ArrowRight"), "Backspace", digit);
  await tab.press("Control+Home", "Enter");
  await change("7");
  await tab.press("Control+End", "ArrowUp");
  await change("5");
  await tab.press("Control+s");
  await speedUp();
  const changed = async () => (await read("code.s")).match(/s_nop [^0].*/g);
  await tab.until(changed, ["s_nop 7 // 000000000000: BF800007", "s_nop 5 // 00000001d4bc: BF800005"]);
});

once("a file that a long text includes can be opened while that is assembled", async (t) => {
  const tab = await openPage(t, "#mcpu=gfx900");
  const path = join(await scratch(t), "end.inc");
  await writeFile(path, "s_endpgm\n");
  const speedUp = await holdWork(tab);
  await tab.paste(`${ADD.repeat(30_000)}.include "end.inc"`);
  await cancel(tab, "Assembling");
  await speedUp();
  await tab.open(path);
  await tab.shows(".total", /^30,001 instructions/);
});

once("the analysis, the check and the comparison of one huge function can be cancelled", async (t) => {
  const tab = await openPage(t, "#mcpu=gfx900");
  await tab.paste(`ds_read_b32 v1, v0\n${ADD.repeat(40_000)}s_endpgm`);
  await tab.shows(".total", /^40,002 instructions/);
  const interrupt = async (start, title) => {
    const speedUp = await holdWork(tab);
    await start();
    await cancel(tab, title);
    await speedUp();
    await tab.click(".notice button", "Go on");
  };
  await interrupt(() => tab.click(".views button", "Kernel"), "Analysing");
  await tab.click(".topics button", "Findings");
  await interrupt(() => tab.click(".findings button", "Check all"), "Checking");
  await tab.shows(".findings .verdict", ["1 error."]);
  await interrupt(() => tab.click(".findings button", "Fix all"), "Fixing");
  await tab.shows(".total", /^40,003 instructions/);
  await interrupt(() => tab.click(".views button", "Compare"), "Comparing");
  await tab.shows(".outcome", /^160,016 bytes → 160,016 bytes/);
  await tab.click(".compare button", "Another build");
  await interrupt(() => tab.click(".compare button", "Keep a copy"), "Comparing");
  await tab.shows(".outcome", /^Nothing differs/);
});

once("a menu stays open while a comparison arrives", async (t) => {
  const tab = await openPage(t, "#mcpu=gfx900");
  await tab.paste(ADD.repeat(10_000));
  await tab.shows(".total", /^10,000 instructions/);
  const speedUp = await holdWork(tab);
  await tab.click(".views button", "Compare");
  await tab.click(".compare .picker > button");
  await tab.search("gfx11");
  await speedUp();
  await tab.find(".outcome");
  await tab.search("00\n");
  await tab.shows(".compare .picker > button", /gfx1100/);
});

once("a launch with a large buffer can be cancelled, and takes other arguments", async (t) => {
  const tab = await openPage(
    t,
    link("gfx1100", "s_load_b32 s2, s[0:1], 20", "&view=run&show=launch&args=u32[8]:index"),
  );
  const enter = async (text) => {
    await tab.click('input[aria-label="argument 0"]');
    await tab.press("Control+a");
    await tab.page.keyboard.type(`${text}\n`);
  };
  await tab.shows(".reading.result", ["s2 = 5"]);
  const speedUp = await holdWork(tab);
  await enter("u32[4000000]:7");
  await cancel(tab, "Launching");
  await tab.shows(".reading.result", []);
  await speedUp();
  await enter("u32[1000000]:9");
  await tab.shows(".reading.result", ["s2 = 9"]);
  await tab.shows(".notice", []);
});
