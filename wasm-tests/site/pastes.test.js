// What a paste opens: a wave dump's marked instruction, one array of a header, and the target that a source needs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { explorer, launch } from "./harness.js";
import { host, manual, openTab } from "./host.js";

const open = await explorer(after, "chrome");
const browser = await launch();
after(() => browser.close());

const WAVE = `wave_1: pc=0x7f0000001004 (stopped)
    s0: bf800000    s1: 00000001
    0x7f0000001000 <+0>:    s_nop 1
 => 0x7f0000001004 <+4>:    s_mov_b32 s0, 4
    0x7f0000001008 <+8>:    s_endpgm`;

const HEADER = `static const uint32_t trap_gfx9_hex[] = { 0xbf8cc07f, 0xbf810000 };
static const uint32_t trap_gfx11_hex[] = { 0xbfb00000 };`;

/** @param {import("./harness.js").Tab} tab */
function inspects(tab, /** @type {RegExp} */ pattern) {
  return tab.until(async () => (await tab.texts(".inspector")).join(), pattern);
}

test("a wave dump opens at its marked instruction", async (t) => {
  const tab = await open(t, "#mcpu=gfx900&src=s_endpgm");
  await tab.paste(WAVE);
  await inspects(tab, /s_mov_b32 s0, 4/);
  await tab.retype("");
  await tab.paste(WAVE.replace("s0, 4", "s0, 5"));
  await inspects(tab, /s_mov_b32 s0, 5/);
});

test("an array is picked with its target, and the link keeps it", async (t) => {
  const tab = await open(t, "#mcpu=gfx900&src=s_endpgm");
  await tab.paste(HEADER);
  await tab.choose("All", "trap_gfx11_hex");
  await tab.shows(".total > button", ["1 instruction · 4 bytes"]);
  await inspects(tab, /s_endpgm/);
  await tab.until(async () => tab.page.url(), /mcpu=gfx1100.*array=trap_gfx11_hex/);
  await tab.choose("trap_gfx11_hex", "All");
  await tab.until(async () => (await tab.texts(".total > button")).join(), /12 bytes/);
});

test("a source that fails offers the targets that assemble it", async (t) => {
  const tab = await open(t, "#mcpu=gfx900&src=s_endpgm");
  await tab.paste("s_nop 0\ns_waitcnt_vscnt null, 0");
  await tab.click(".assumed button", "gfx1030");
  await tab.shows(".total > button", ["2 instructions · 8 bytes"]);
});

test("a widget picks an array too, and the API reads bytes as the command does", async (t) => {
  const body = `<wavebits-explorer mcpu="gfx900">${HEADER}</wavebits-explorer>`;
  const { url } = await host(t, await manual(t, body));
  const tab = await openTab(t, browser, url);
  await tab.page.goto(url);
  tab.scope = ">>> ";
  await tab.choose("All", "trap_gfx11_hex");
  await tab.shows(".total > button", ["1 instruction · 4 bytes"]);

  const [text, raw, picked] = await tab.page.evaluate((header) => {
    const { disassemble } = /** @type {any} */ (globalThis).wavebits;
    return [
      disassemble(new TextEncoder().encode("BF810000\n"), { mcpu: "gfx900" }),
      disassemble(Uint8Array.of(0, 0, 0x81, 0xbf)),
      disassemble(header, { array: "trap_gfx11_hex" }),
    ];
  }, HEADER);
  assert.equal(text.instructions[0].text, "s_endpgm");
  assert.match(raw.assumptions[0], /names no target/);
  assert.deepEqual([picked.mcpu, picked.instructions.length], ["gfx1100", 1]);
  assert.deepEqual(picked.arrays[0], { name: "trap_gfx9_hex", size: 8, mcpu: "gfx900" });
});
