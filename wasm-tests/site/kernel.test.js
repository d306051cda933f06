// The Kernel pane and the comparison of builds, on compiled kernels. The compiler's comments give the answers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { link, ROOT, scratch } from "./harness.js";
import { everywhere } from "./places.js";

const test = await everywhere();
const SOURCE = join(ROOT, "core/tests/analysis/kernels.cl");

function compile(folder, name, ...more) {
  const options = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib", "-w", "-cl-kernel-arg-info"];
  execFileSync("clang-22", [...options, ...more, SOURCE, "-o", join(folder, name)]);
  return join(folder, name);
}

/** Reads the figures that the compiler prints after `gemm`. */
async function comments(folder, ...options) {
  const listing = await readFile(compile(folder, "gemm.s", ...options, "-S"), "utf8");
  const own = listing.slice(
    listing.indexOf("\ngemm:"),
    listing.indexOf("; WaveLimiterHint", listing.indexOf("\ngemm:")),
  );
  return { said: (key) => Number(own.match(`; ${key}:? =? ?(\\d+)`)[1]), loops: own.match(/Loop Header/g).length };
}

const cells = async (tab, table, name) => {
  const names = await tab.texts(`${table} tbody th`);
  return tab.texts(`${table} tbody tr:nth-child(${names.indexOf(name) + 1}) td`);
};

test("a GEMM's occupancy, its peak and what -Os changes can be read off the page", async (t, open) => {
  const [tab, folder] = [await open(t), await scratch(t)];
  const [fast, small] = [await comments(folder, "-O2", "-g"), await comments(folder, "-Os")];
  await tab.open(compile(folder, "fast.hsaco", "-O2", "-g"), SOURCE);
  await tab.shows(".file b", ["fast.hsaco"]);
  await tab.click(".views button", "Kernel");
  await tab.click(".topics button", "All kernels");
  await tab.click(".library thead button", "VGPRs");
  await tab.shows(".library tbody tr:first-child th", /gemm/);
  await tab.focus(".library input");
  await tab.page.keyboard.type("GEMM");
  await tab.shows(".library .muted", /^[12] of \d+$/);
  await tab.click(".library tbody button", "gemm");

  await tab.shows(".kernel .name", ["gemm"]);
  const waves = fast.said("Occupancy");
  await tab.shows(".verdict", [`${waves} of 8 waves per SIMD, limited by VGPRs.`]);
  // A SIMD has 512, in blocks of 8.
  const spare = fast.said("TotalNumVgprs") - Math.floor(64 / (waves + 1)) * 8;
  await tab.shows(".advice", new RegExp(`^${spare} (fewer VGPRs give|VGPR less gives) ${waves + 1} waves`));
  await tab.shows(".arguments td:nth-child(3)", /^a,b,c,depth,alpha/);
  await tab.shows(".cm-content .remark", /loads .*depth/);

  await tab.click(".topics button", "Live registers");
  const peak = (await tab.texts(".verdict"))[0].match(/(\d+) VGPRs/)[1];
  assert.ok(peak >= 64 && peak <= fast.said("NumVgprs"), `the 64 sums are among the ${peak}`);
  await tab.click(".pressure button", "Go to the peak");
  await tab.shows(".margin .current .live", [peak]);
  await tab.shows(".cursor dd", /kernels\.cl:\d+ in .*sums\[.*kernels\.cl:\d+ in gemm/);

  await tab.click(".topics button", "Flow");
  await tab.until(async () => (await tab.texts(".loops tbody tr")).length, fast.loops);
  await tab.shows(".chart g.current", /loop depth/);
  await tab.click(".chart g:last-child");
  await tab.shows(".chart g.current", /ends$/);

  await tab.click(".views button", "Compare");
  await tab.click(".compare button", "Another build");
  await (await tab.find(".compare input[type=file]")).uploadFile(compile(folder, "small.hsaco", "-Os"));
  await tab.shows(".stepper .menu", /gemm/);
  const both = (key) => [fast, small].map(({ said }) => String(said(key)));
  await tab.until(() => cells(tab, ".changes", "bytes of code"), both("codeLenInByte"));
  await tab.until(
    () => cells(tab, ".changes", "loops"),
    [fast, small].map(({ loops }) => String(loops)),
  );
  await tab.click(".stepper button", "Next");
  await tab.shows(".stepper .muted", /change 2 of/);
});

test("a register's life is lit, and the figures follow the keys", async (t, open) => {
  const tab = await open(t);
  await tab.choose("Examples", "Pressure");
  await tab.shows(".verdict", /^The peak is 5 VGPRs/);
  await tab.click(".cm-line", "global_store_dword");
  await tab.click(".cursor .choices button", "v1");
  await tab.shows(".life dd:first-of-type code", ["v_add_f32_e32 v1, v2, v4", "v_mov_b32_e32 v1, 0"]);
  await tab.until(async () => (await tab.texts(".margin .live:is(.writes, .reads)")).length, 3);
  await tab.focus();
  await tab.press("Home", "Control+ArrowRight", "ArrowRight", "ArrowRight");
  await tab.shows(".life h2", ["The value in v0"]);
  await tab.click(".views button", "Inspect");
  await tab.shows(".margin .live", []);

  await tab.choose("Examples", "Occupancy");
  await tab.shows(".advice", ["8 fewer VGPRs give 5 waves."]);
  await tab.focus(".launch label:last-child input");
  await tab.page.keyboard.type("245");
  // This draws the pane again, which must leave what is half typed.
  await tab.hover(".cm-line [data-link]");
  await tab.find(".cm-line .lit");
  await tab.page.keyboard.type("76\n");
  await tab.shows(".verdict", ["2 of 8 waves per SIMD, limited by LDS."]);
});

test("the filter of a long table keeps the focus while the table shrinks", async (t, open) => {
  const kernel = (_, index) => `.type k${index}x,@function\nk${index}x: s_endpgm\n`;
  const tab = await open(t, link("gfx942", Array.from({ length: 120 }, kernel).join("")));
  await tab.click(".views button", "Kernel");
  await tab.click(".topics button", "All kernels");
  await tab.focus(".library input");
  await tab.page.keyboard.type("k11x");
  await tab.shows(".library tbody th", ["k11x"]);
});

test("an edit is compared with a copy or a second text, and the graph is saved", async (t, open) => {
  const text = '"<img src=x>":\nv_add_u32 v1, v2, v3\ns_cbranch_scc0 "<img src=x>"\ns_endpgm';
  const tab = await open(t, link("gfx942", text, "&sel=2"));
  await tab.click(".views button", "Kernel");
  await tab.click(".topics button", "Flow");
  await tab.shows(".chart .title", ["<img src=x>", "0x8"]);
  const read = await tab.downloads(t);
  await tab.click(".graph button", "Save as DOT");
  await tab.until(() => read("code.flow.dot"), /b0 -> b0;/);
  await tab.click(".graph button", "Save as SVG");
  await tab.until(() => read("code.flow.svg"), /&lt;img src=x&gt;/);

  await tab.click(".views button", "Compare");
  await tab.click(".compare button", "Another build");
  await tab.click(".compare button", "Keep a copy");
  await tab.shows(".outcome b", ["Nothing differs"]);
  await tab.focus();
  await tab.press("End");
  await tab.page.keyboard.type("\ns_sleep 1 ");
  await tab.shows(".aligned tr:not(.same) code", ["s_sleep 1", ""]);

  await tab.focus(".compare textarea");
  await tab.page.keyboard.type("x: v_add_u32 v3, v1, v2\ns_sleep 1\ns_cbranch_scc0 x\ns_endpgm");
  await tab.shows(".aligned mark", ["v1,", "v2,", "v3", "v3,", "v1,", "v2"]);
  await tab.click(".outcome button", "Ignore renaming");
  await tab.shows(".outcome b", ["Nothing differs"]);
});
