// Opening a code object, editing it and saving it. LLVM's tools judge the saved files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { link, scratch } from "./harness.js";
import { compile } from "./objects.js";
import { everywhere } from "./places.js";

const test = await everywhere();

/** Each instruction but padding, with a branch's target as the index of an instruction. */
function instructions(path) {
  const printed = execFileSync("llvm-objdump-22", ["-d", path], { encoding: "utf8" });
  const lines = [...printed.matchAll(/^\t(\S.*?)\s*\/\/ (\w+): (\w+)/gm)].filter(([, text]) => text !== "s_nop 0");
  return lines.map(([, text, address, word]) => {
    const target = parseInt(address, 16) + 4 + 4 * ((parseInt(word, 16) << 16) >> 16);
    return text.includes("branch") ? lines.findIndex((line) => parseInt(line[2], 16) >= target) : text;
  });
}

/** The address and the size of each symbol that a loader sees. */
function symbols(path) {
  const printed = execFileSync("llvm-nm-22", ["-D", "-P", path], { encoding: "utf8" });
  const rows = [...printed.matchAll(/^(\S+) \w (\w+) (\w+)/gm)];
  return Object.fromEntries(rows.map(([, name, ...numbers]) => [name, numbers.map((it) => parseInt(it, 16))]));
}

/** Clicks the first line that matches, once a kernel's lines are in sight. */
async function clickLine(tab, kernel, pattern) {
  await tab.click(".file .menu > button", "fill");
  await tab.click(".popup button", kernel);
  await tab.shows(".cm-activeLine", new RegExp(`^${kernel}:`));
  await tab.focus();
  await tab.until(async () => {
    await tab.press("ArrowDown");
    return (await tab.texts(".cm-activeLine"))[0];
  }, pattern);
}

async function save(t, tab, name) {
  const read = await tab.downloads(t);
  await tab.choose("Save", "Code object");
  await tab.until(() => read(name, "hex"), /^7f454c46/);
  const path = join(await scratch(t), name);
  await writeFile(path, await read(name, "hex"), "hex");
  return path;
}

test("a line is inserted inside a loop of a linked object, and the saved object is right", async (t, open) => {
  const [tab, original] = [await open(t), compile(await scratch(t), "gfx942", "-g")];
  await tab.open(original);
  await clickLine(tab, "chase", /^\.L\w+:/);
  await tab.page.keyboard.press("End");
  await tab.page.keyboard.type("\ns_sleep 3 ");
  await tab.shows(".instruction", /^s_sleep/);
  const saved = await save(t, tab, "gfx942.hsaco");
  await tab.shows(".notice", /Saved gfx942.hsaco, but the sections .debug_\w+, .* are left out/);

  const [before, after] = [instructions(original), instructions(saved)];
  const at = after.indexOf("s_sleep 3");
  assert.ok(
    after.some((target, index) => target === at && index > at),
    "a branch goes back to the new line",
  );
  const moved = before.map((it) => (typeof it === "number" && it > at ? it + 1 : it));
  assert.deepEqual(after, moved.toSpliced(at, 0, "s_sleep 3"));

  const [old, now] = [symbols(original), symbols(saved)];
  assert.deepEqual([now.chase[1], now.fill[1]], [old.chase[1] + 4, old.fill[1]]);
  const rodata = execFileSync("llvm-objdump-22", ["-s", "-j", ".rodata", saved], { encoding: "utf8" });
  for (const kernel of ["fill", "chase"]) {
    const [descriptor] = now[`${kernel}.kd`];
    const [, low, high] = rodata.match(new RegExp(` 0*${(descriptor + 16).toString(16)} (\\w+) (\\w+)`)) ?? [];
    assert.equal(descriptor + Number(Buffer.from(low + high, "hex").readBigInt64LE()), now[kernel][0]);
    assert.equal(now[kernel][0] % 256, 0);
  }
  const notes = (path) => execFileSync("llvm-readelf-22", ["--notes", path], { encoding: "utf8" });
  assert.equal(notes(saved), notes(original));
});

test("a save that moves nothing changes only the edited byte", async (t, open) => {
  const [tab, original] = [await open(t), compile(await scratch(t), "gfx942", "-g")];
  await tab.open(original);
  await clickLine(tab, "fill", /, 7/);
  await tab.page.keyboard.press("End");
  await tab.page.keyboard.press("Backspace");
  await tab.page.keyboard.type("9");
  await tab.shows(".instruction", /, 9/);
  // A widget keeps nothing over a reload.
  if (!tab.scope) {
    await tab.page.reload();
    await tab.holds(/, 9/);
  }
  const [before, after] = [await readFile(original), await readFile(await save(t, tab, "gfx942.hsaco"))];
  const changes = [...before].flatMap((byte, at) => (byte === after[at] ? [] : [after[at] - byte]));
  assert.deepEqual([after.length, changes], [before.length, [2]]);
});

test("a descriptor is explained field by field", async (t, open) => {
  const settings = ".amdhsa_next_free_vgpr 20\n.amdhsa_next_free_sgpr 8";
  const tab = await open(t, link("gfx900", `k: s_endpgm\n.rodata\n.amdhsa_kernel k\n${settings}\n.end_amdhsa_kernel`));
  await tab.click(".cm-line", ".amdhsa_next_free_vgpr");
  await tab.shows(".inspector", /GRANULATED_WORKITEM_VGPR_COUNT.*20 VGPRs/s);
  await tab.shows(".fields .lit th", ["GRANULATED_WORKITEM_VGPR_COUNT"]);
});

test("raw bytes that would be wrong are neither saved nor copied", async (t, open) => {
  const tab = await open(t, link("gfx900", ".extern far\ns_nop 0\ns_add_u32 s0, s0, far@rel32@lo"));
  await tab.choose("Save", "Machine code");
  await tab.shows(".toast", /Nothing was saved, since line 3 has an error: far is not defined here/);
  await tab.click(".cm-line", "s_add_u32");
  await tab.choose("Copy", "Dwords");
  await tab.shows(".toast", /Nothing was copied, since line 3/);
});
