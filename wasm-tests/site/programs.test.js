// Whole programs: branches, macros, pastes, files and code objects, and two targets compared.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { link, scratch } from "./harness.js";
import { bundle, compile } from "./objects.js";
import { everywhere } from "./places.js";

const test = await everywhere();

test("a code object opens, a kernel is picked and a branch is followed", async (t, open) => {
  const tab = await open(t);
  await tab.open(compile(await scratch(t), "gfx942"));
  await tab.shows(".picker > button", /gfx942/);
  await tab.shows(".status .error", []);
  await tab.shows(".fold", /\d/);
  await tab.click(".file .menu > button", "fill");
  await tab.shows(".popup button", ["fill", "chase"]);
  await tab.click(".popup button", "chase");
  await tab.shows(".cm-activeLine", /^chase:/);

  await tab.click(".arrows[data-action]");
  const back = await tab.find(".status button", "Back to line");
  const [landed] = await tab.texts(".glance > :first-child code");
  await back.click();
  await tab.shows(".instruction", /^s_cbranch/);
  await tab.shows(".branch", new RegExp(landed));
});

test("a bundle offers its targets, and a dropped file that is cut off says so", async (t, open) => {
  const [tab, folder] = [await open(t), await scratch(t)];
  const cut = join(folder, "cut.co");
  await tab.open(bundle(folder));
  await tab.choose("gfx1100", "gfx90a");
  await tab.shows(".picker > button", /gfx90a/);

  await writeFile(cut, (await readFile(compile(folder, "gfx90a"))).subarray(0, 300));
  const session = await tab.page.createCDPSession();
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    const data = { items: [], files: [cut], dragOperationsMask: 1 };
    await session.send("Input.dispatchDragEvent", { type, x: 400, y: 400, data });
  }
  await tab.shows(".notice", /Cannot open cut\.co: .*cut/);
  await tab.holds(/fill:/);
});

test("files that are opened together include each other", async (t, open) => {
  const [tab, folder] = [await open(t), await scratch(t)];
  const paths = [join(folder, "defs.inc"), join(folder, "main.s")];
  await writeFile(paths[0], "\ufeff.set N, 5\n", "utf16le");
  await writeFile(paths[1], '.include "inc/defs.inc"\r\ns_nop N ; café\r\n', "latin1");
  await tab.open(...paths);
  await tab.shows(".instruction", ["s_nop 5"]);
  await tab.shows(".file", /main\.s/);
});

test("branches have arrows, and are followed by keyboard", async (t, open) => {
  const tab = await open(t, link("gfx900", "top:\ns_nop 1\ns_nop 2\ns_branch top", "&sel=4"));
  await tab.until(async () => (await tab.texts(".arrows .lane0")).length, 3);
  await tab.focus();
  await tab.press("Control+Enter");
  await tab.shows(".instruction", ["s_nop 1"]);
  await tab.press("Control+Shift+Enter");
  await tab.shows(".instruction", /^s_branch/);
});

test("the margin stays beside its lines through edits and scrolling", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  const nops = Array.from({ length: 600 }, (_, index) => `s_nop ${index}${index % 7 ? "" : " ; wraps".repeat(12)}`);
  await tab.paste(nops.join("\n"));
  const strays = () =>
    tab.page.$$eval(`${tab.scope}.cm-line`, (lines) => {
      const rows = [...lines[0].getRootNode().querySelectorAll(".margin > *")];
      const top = (/** @type {Element} */ node) => node.getBoundingClientRect().top;
      const shown = lines.filter((line) => top(line) > 0 && top(line) < innerHeight);
      const isStray = (/** @type {Element} */ line) => {
        const words = rows.find((row) => Math.abs(top(row) - top(line)) < 1)?.querySelector(".words")?.textContent;
        const count = line.textContent?.match(/^s_nop (\d+)/)?.[1];
        return words !== (count ? (0xbf800000 + Number(count)).toString(16).toUpperCase() : "");
      };
      return shown.length > 20 ? shown.filter(isStray).map((line) => line.textContent) : "too few lines";
    });
  for (const keys of [
    ["Control+Home"],
    ["PageDown", "PageDown", "PageDown", "End", "End", "Enter", "Enter"],
    ["Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+End", "Shift+End", "Backspace"],
    ["Control+z"],
    ["Control+End", "PageUp", "PageUp", "PageUp"],
  ]) {
    await tab.press(...keys);
    await tab.until(strays, []);
  }
});

test("a macro's line opens to its instructions, and an error in it shows the call", async (t, open) => {
  const tab = await open(t, link("gfx900", ".macro two r\ns_mov_b32 \\r, 1\ns_nop 2\n.endm\ntwo s4\ntwo v4"));
  await tab.click(".fold", "▸ ×2");
  await tab.shows(".expanded .text", ["s_mov_b32 s4, 1", "s_nop 2"]);
  await tab.click(".expanded .text", "s_nop 2");
  await tab.shows(".instruction", ["s_nop 2"]);
  await tab.shows(".problem", /s_mov_b32 v4, 1.*line 2.*in two, called at line 6/s);
  await tab.focus();
  await tab.press("Alt+Enter");
  await tab.shows(".instruction", ["s_mov_b32 s4, 1"]);
  await tab.press("Control+e");
  await tab.shows(".expanded", []);
});

test("a paste says how it was read, and that can be overridden", async (t, open) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.paste("00 00 81 bf");
  await tab.shows(".instruction", ["s_endpgm"]);
  await tab.shows(".status .labelled button", /bytes/);
  await tab.click(".status .labelled button");
  await tab.click(".popup button", "dwords");
  await tab.shows(".status .labelled button", /^dwords/);

  await tab.retype("7E0202FF 40490FDB");
  await tab.shows(".hex .bytes", /^ff 02 02 7e/);
  await tab.click(".assumed button", "bytes in memory order");
  await tab.shows(".hex .bytes", /^7e 02 02 ff/);
});

test("editing the text of a listing rewrites its bytes", async (t, open) => {
  const listing = "\ts_nop 1     // 000000001000: BF800001\n\ts_endpgm    // 000000001004: BF810000";
  const tab = await open(t, link("gfx900", listing, "&sel=1:9"));
  await tab.focus();
  await tab.press("Backspace", "3");
  await tab.holds(/s_nop 3 +\/\/ 000000001000: BF800003/);
  await tab.shows(".instruction", ["s_nop 3"]);
});

test("a listing of another target offers the targets that fit", async (t, open) => {
  const tab = await open(t, link("gfx900", "\ts_endpgm    // 000000001004: BFB00000"));
  await tab.find(".assumed button");
  await tab.shows(".assumed", /gfx1[12]/);
});

test("two targets are compared line by line", async (t, open) => {
  const tab = await open(t, link("gfx90a", "s_nop 0\ns_endpgm\nv_mac_f32 v0, v1, v2\nv_fmac_f32 v0, 1.5, v1"));
  await tab.click(".views button", "Compare");
  await tab.click(".compare .picker > button");
  await tab.search("gfx1100\n");
  await tab.shows(".compare tbody td:last-child", ["same", "other bytes", "breaks", "other bytes"]);
  await tab.shows(".outcome b", ["20 bytes → 16 bytes"]);
  await tab.shows(".compare tbody tr:nth-child(2) .encoding", ["BF810000", "BFB00000"]);
  await tab.click(".compare button", "Only differences");
  await tab.shows(".compare tbody th", ["2", "3", "4"]);
  await (tab.scope ? tab.click(".views button", "Inspect") : tab.page.goBack());
  await tab.find(".inspector");
});

test("a target that the user picks overrides the text's, which is then only a warning", async (t, open) => {
  const tab = await open(t, link("gfx1100", '.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\ns_endpgm'));
  await tab.shows(".words:not(:empty)", ["BF810000"]);
  await tab.choose("GCN 5", "gfx1100");
  await tab.shows(".words:not(:empty)", ["BFB00000"]);
  await tab.shows(".status :is(.error, .warning)", ["1 warning"]);
  await tab.click(".assumed button", "Use the text's");
  await tab.shows(".words:not(:empty)", ["BF810000"]);
});

test("a branch to an undefined label has no arrow, and one to a label on the last line has", async (t, open) => {
  const tab = await open(t, link("gfx900", "s_branch nowhere\ns_nop 0\ns_branch end\nend:", "&sel=3"));
  await tab.shows(".margin > :is(:nth-child(1), :nth-child(2)) i", []);
  await tab.shows(".margin > :nth-child(4) .head", [""]);
  await tab.focus();
  await tab.press("Control+Enter");
  await tab.shows(".cm-activeLine", ["end:"]);
});

test("going back lands on the branch, after edits above it and inside a macro", async (t, open) => {
  const tab = await open(t, link("gfx900", "top: s_nop 1\ns_branch top\ns_endpgm", "&sel=2"));
  await tab.focus();
  await tab.press("Control+Enter", "ArrowDown", "Home", "Enter", "Enter", "Control+Shift+Enter");
  await tab.shows(".cm-activeLine", ["s_branch top"]);

  await tab.retype("top: s_nop 1\n.macro m\ns_nop 2\ns_branch top\n.endm\nm");
  await tab.press("Escape", "Control+Enter");
  await tab.shows(".instruction", ["s_nop 1"]);
  await tab.click("button", "Back to line 6");
  await tab.shows(".instruction", /^s_branch/);
});

test("each object of a bundle keeps its edits while another is on show", async (t, open) => {
  const tab = await open(t);
  await tab.open(bundle(await scratch(t)));
  await tab.shows(".file", /gfx1100/);
  await tab.focus();
  await tab.press("End");
  await tab.page.keyboard.type(" ; mine");
  await tab.choose("gfx1100", "gfx90a");
  await tab.shows(".picker > button", /gfx90a/);
  await tab.until(async () => (await tab.source()).includes("; mine"), false);
  await tab.choose("gfx90a", "gfx1100");
  await tab.holds(/; mine/);
});
