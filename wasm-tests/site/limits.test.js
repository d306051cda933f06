// Large and hostile input: the tab stays alive, nothing is lost, and text stays text.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { explorer, link, scratch } from "./harness.js";
import { holdWork } from "./timers.js";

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

const chain = Array.from({ length: 5000 }, (_, index) => `x${index} = x${index + 1} + 1`).join("\n");

/** Each has its error on its first lines, which are the ones on screen. */
const PAST_A_LIMIT = {
  "nested loops": ".rept 1000000\n.rept 1000000\n.rept 1000000\ns_nop 0\n.endr\n.endr\n.endr",
  "loops that emit nothing": ".rept 1000000000\n.rept 1000000000\n.endr\n.endr",
  "a macro that calls itself": ".macro m\nm\n.endm\nm",
  "a macro that doubles its argument": ".macro m x\nm \\x\\x\n.endm\nm a",
  "a huge space": ".space 1<<40",
  "a deep expression": `.long ${"(".repeat(3000)}1${")".repeat(3000)}`,
  "a long chain of symbols": `.long x0\n${chain}`,
};

for (const [name, source] of Object.entries(PAST_A_LIMIT)) {
  test(`past a limit, the text stays, reloads and can be edited: ${name}`, async (t) => {
    const tab = await open(t, "#mcpu=gfx900");
    await tab.paste(source);
    await tab.press("Control+Home");
    await tab.shows(".problem", /limit/);
    await tab.page.reload();
    await tab.shows(".problem", /limit/);
    await tab.focus();
    await tab.allowClipboard();
    await tab.press("Control+a", "Control+c");
    await tab.until(() => tab.clipboard(), source);
    await tab.retype("s_nop 1");
    await tab.shows(".instruction", ["s_nop 1"]);
  });
}

test("a text that stopped the page is kept, and is not assembled again until the user asks", async (t) => {
  const tab = await open(t, link("gfx900", "s_nop 5"));
  // No known text makes the wasm trap, so this is the error that a trap would raise.
  await tab.page.evaluate(() =>
    dispatchEvent(new ErrorEvent("error", { error: new WebAssembly.RuntimeError("unreachable") })),
  );
  await tab.shows(".stopped", /Your text is still in the editor/);
  await tab.retype("s_nop 6");
  assert.match(tab.errors.splice(0).join(), /unreachable/);
  for (let reloads = 0; reloads < 2; reloads++) {
    await tab.page.reload();
    await tab.holds("s_nop 6");
    await tab.find(".notice button", "Try again");
    await tab.shows(".instruction", []);
  }
  await tab.click(".notice button", "Try again");
  await tab.shows(".instruction", ["s_nop 6"]);
  await tab.page.reload();
  await tab.shows(".instruction", ["s_nop 6"]);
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

  await holdWork(tab, /^Disassembling/);
  await tab.open(path);
  await tab.shows(".toast", /^Disassembling long\.o/);
  await tab.focus();
  await tab.page.keyboard.type("; x");
  await tab.shows(".notice p", ["Some keys were left out, since the listing is read-only until all of it has loaded."]);
  await tab.click(".toast button", "Cancel");
  await tab.shows(".notice", /only the start of long\.o/);
  await tab.shows(".total", /^\d{3} instructions/);
});

test("the listing of a few thousand instructions takes keys at once", async (t) => {
  const [tab, path] = [await open(t), join(await scratch(t), "short.o")];
  const input = ".rept 2000\nv_add_f32 v0, v1, v2\n.endr\n";
  execFileSync("llvm-mc-22", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o", path], { input });
  await holdWork(tab);
  await tab.open(path);
  await tab.shows(".file b", ["short.o"]);
  await tab.focus();
  await tab.press("End");
  await tab.page.keyboard.type(" ; mine");
  await tab.holds(/v2 ; mine$/m);
});

test("markup in a source, a comment, a symbol, a file's name or a link stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const tab = await open(
    t,
    link(encodeURIComponent(markup), `"${markup}":\ns_branch "${markup}" ; ${markup}\n.error "${markup}"`),
  );
  await tab.shows(".notice", /<img src=x/);
  await tab.shows(".problem", /<img src=x/);
  await tab.shows(".branch", /<img src=x/);
  await tab.shows(".comment", /<img src=x/);
  await tab.shows("img:not(.cm-widgetBuffer)", []);
  await tab.click(".views button", "Compare");
  await tab.shows(".compare", /<img src=x/);
  await tab.shows("img:not(.cm-widgetBuffer)", []);

  const path = join(await scratch(t), `${markup}.o`);
  const input = `.type "${markup}",@function\n"${markup}":\ns_endpgm\n`;
  execFileSync("llvm-mc-22", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=obj", "-o", path], { input });
  await tab.open(path);
  await tab.shows(".file b", /<img src=x/);
  await tab.holds(/^"<img src=x.*":$/m);
  await tab.shows("img:not(.cm-widgetBuffer)", []);

  await tab.visit(`#view=reference&entry=${encodeURIComponent(markup)}`);
  await tab.shows(".reference", /<img src=x/);
  await tab.shows("img:not(.cm-widgetBuffer)", []);
});
