// Large and hostile input: the tab stays alive, nothing is lost, and text stays text.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { explorer, link, scratch } from "./harness.js";

const open = await explorer(after);

test("100,000 lines are edited with only those on screen drawn", async (t) => {
  const tab = await open(t, "#mcpu=gfx900");
  await tab.paste("v_add_f32 v0, v1, v2\n".repeat(100_000));
  await tab.shows(".total", /100,000 instructions/);
  await tab.page.keyboard.type("s_nop 3");
  await tab.shows(".instruction", ["s_nop 3"]);
  await tab.shows(".hex", /0x61a80/);
  assert.ok((await tab.texts(".cm-line")).length < 200);
});

test("a program past a limit is refused, stays in the editor, and reloads", async (t) => {
  for (const source of [
    ".rept 1000000\n.rept 1000000\n.rept 1000000\ns_nop 0\n.endr\n.endr\n.endr",
    ".macro m\nm\n.endm\nm",
    ".space 1<<40",
  ]) {
    const tab = await open(t, "#mcpu=gfx900");
    await tab.paste(source);
    await tab.shows(".problem", /limit/);
    await tab.page.reload();
    await tab.holds(source);
  }
});

test("a text that stopped the page is not assembled again until the user asks", async (t) => {
  const fragment = link("gfx900", "s_nop 5");
  const tab = await open(t, fragment);
  await tab.page.evaluateOnNewDocument(() => sessionStorage.setItem("wavebits.opening", location.hash.slice(-200)));
  await tab.page.reload();
  await tab.holds("s_nop 5");
  await tab.shows(".instruction", []);
  await tab.click(".notice button", "Try again");
  await tab.shows(".instruction", ["s_nop 5"]);
});

test("a link that opens to too much text is refused", async (t) => {
  const tab = await open(t, `#z=${deflateSync(Buffer.alloc(64 << 20, "\n")).toString("base64url")}`);
  await tab.shows(".notice", /limit of 16 MiB/);
});

test("a long listing shows its start and its progress, and can be cancelled", async (t) => {
  const [tab, path] = [await open(t), join(await scratch(t), "long.o")];
  const input = ".rept 300000\nv_add_f32 v0, v1, v2\n.endr\n";
  execFileSync("llvm-mc-22", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o", path], { input });
  await tab.open(path);
  await tab.shows(".total", /300,000 instructions/);
  await tab.shows(".toast progress", []);

  // Timers are slowed, so that the click does not race the work.
  await tab.page.evaluate(() => {
    const start = window.setTimeout;
    Object.assign(window, { setTimeout: (/** @type {() => void} */ then, delay = 0) => start(then, delay + 5000) });
  });
  await tab.open(path);
  await tab.click(".toast button", "Cancel");
  await tab.shows(".notice", /only the start of long\.o/);
  await tab.shows(".total", /^\d{3} instructions/);
});

test("markup in a source, a symbol, a file's name or a link stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const tab = await open(
    t,
    link(encodeURIComponent(markup), `"${markup}":\ns_branch "${markup}" ; ${markup}\n.error "${markup}"`),
  );
  await tab.shows(".notice", /<img src=x/);
  await tab.shows(".problem", /<img src=x/);
  await tab.shows(".branch", /<img src=x/);
  await tab.click(".views button", "Compare");
  await tab.shows(".compare", /<img src=x/);
  await tab.shows("img:not(.cm-widgetBuffer)", []);

  const path = join(await scratch(t), `${markup}.o`);
  const input = `.type "${markup}",@function\n"${markup}":\ns_endpgm\n`;
  execFileSync("llvm-mc-22", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=obj", "-o", path], { input });
  await tab.open(path);
  await tab.shows(".file", /<img src=x/);
  await tab.shows("img:not(.cm-widgetBuffer)", []);
});
