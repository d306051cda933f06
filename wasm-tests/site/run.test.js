// The Run pane and the runnable figure. Each expected value is worked out here, from what the code is meant to do.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test as once } from "node:test";
import { explorer, link, ROOT, scratch } from "./harness.js";
import { compile } from "./objects.js";
import { everywhere } from "./places.js";
import { holdWork } from "./timers.js";

const test = await everywhere();
const openPage = await explorer(after);

const example = (name) => readFile(join(ROOT, `www/examples/${name}.s`), "utf8");
const running = (text, more = "") => link("gfx1100", text, `&view=run${more}`);
const lanes = (value) => Array.from({ length: 32 }, (_, lane) => String(value(lane)));
const press = (tab, name) => tab.click(".run .buttons button", name);

/** Waits until the row of a register has these values, in the order of the lanes. */
function showsRow(tab, selector, name, values) {
  const read = (rows, wanted) =>
    rows
      .filter((row) => row.querySelector("b").textContent === wanted)
      .flatMap((row) =>
        Array.from(row.querySelectorAll("td"), (td) => td.querySelector("input")?.value ?? td.textContent),
      );
  return tab.until(() => tab.page.$$eval(`${tab.scope}.sheet tbody tr${selector}`, read, name), values);
}

async function enter(tab, label, text) {
  await tab.click(`input[aria-label="${label}"]`);
  await tab.press("Control+a");
  await tab.page.keyboard.type(`${text}\n`);
}

/** From the start of diverge.s, which takes one step of the Collatz sequence. */
async function stepThroughBranch(tab) {
  for (let step = 1; step <= 3; step++) {
    await press(tab, "Step");
    await tab.shows(".position", new RegExp(`^Step ${step} `));
  }
  const odd = (lane) => lane % 2;
  await showsRow(tab, ".result", "exec_lo", lanes(odd));
  await tab.press("F10", "F10");
  await showsRow(
    tab,
    ".result",
    "v2",
    lanes((lane) => (odd(lane) ? 3 * lane + 1 : 0)),
  );
  await tab.shows(".sheet .result td.off", Array(16).fill("0"));
  await tab.press("F10", "F10", "F10");
  await tab.shows(".position", ["Step 8 · line 14 is next"]);
  await showsRow(
    tab,
    ".result",
    "v2",
    lanes((lane) => (odd(lane) ? 3 * lane + 1 : lane / 2)),
  );
  await tab.shows(".margin > .next .address", ["0024"]);
  await press(tab, "Back");
  await tab.press("F7");
  await showsRow(
    tab,
    ".result",
    "exec_lo",
    lanes((lane) => 1 - odd(lane)),
  );
  await press(tab, "Continue");
  await tab.shows(".position", ["Step 10 · the wave has ended"]);
}

test("a divergent branch runs each side for its own lanes, forwards and back", async (t, open) => {
  await stepThroughBranch(await open(t, running(await example("diverge"), "&step=0")));
});

test("typed lines run at once, and an edited source or EXEC changes the result", async (t, open) => {
  const tab = await open(t, running("s_nop 0"));
  await tab.retype("s_mov_b32 s0, 3\nv_mul_u32_u24 v1, s0, v0");
  await showsRow(
    tab,
    ".result",
    "v1",
    lanes((lane) => 3 * lane),
  );
  await tab.shows(".reading.result", /^s0 = 3,v1 = 0 3 6 9/);
  await enter(tab, "s0 before the step", "5");
  await showsRow(
    tab,
    ".result",
    "v1",
    lanes((lane) => 5 * lane),
  );

  await tab.click('[data-cell="1"]');
  await showsRow(
    tab,
    ".result",
    "v1",
    lanes((lane) => (lane === 1 ? 0 : 5 * lane)),
  );
  await tab.press("ArrowDown", "ArrowRight");
  await tab.find('input[aria-label="v0 before the step, lane 2"]:focus');
  await tab.page.keyboard.type("100\n");
  await showsRow(
    tab,
    ".result",
    "v1",
    lanes((lane) => ({ 1: 0, 2: 500 })[lane] ?? 5 * lane),
  );
  await tab.page.keyboard.type("many\n");
  await tab.shows(".toast", /v0 stays as it is/);

  await tab.choose("auto", "hex");
  await tab.click('.result [data-cell="67"]');
  await tab.find('input[aria-label="v1, lane 3"]:focus');
  await tab.page.keyboard.type("10");
  await tab.press("Shift+Enter");
  await showsRow(
    tab,
    ".result",
    "v1",
    lanes(() => "00000010"),
  );

  await enter(tab, "Set", "v0=0x3c00@1 s0=1@1");
  await tab.choose("hex", "f16");
  await tab.shows(".sheet .result td", /^1.0, 0.0,/);
  await enter(tab, "Set", "v0");
  await tab.shows(".run .note.error", /nothing runs/);
});

test("a breakpoint and the cursor stop a loop, and an endless one can be cancelled", async (t, open) => {
  const tab = await open(t, running("top:\ns_add_u32 s0, s0, 1\ns_add_u32 s1, s1, s0\ns_branch top", "&step=0"));
  await tab.click(".margin .address", "0008");
  for (const step of [2, 5, 8]) {
    await press(tab, "Continue");
    await tab.shows(".position", [`Step ${step} · line 4 is next`]);
  }
  await tab.shows(".reading.result", ["s0 = 3, scc = 0", "s1 = 6, scc = 0"]);
  await tab.press("F9");
  await tab.shows(".margin > .breakpoint", []);
  await tab.focus();
  await tab.press("ArrowUp", "Control+F10");
  await tab.shows(".position", ["Step 10 · line 3 is next"]);
  // Otherwise it could reach its limit on steps before the click.
  const release = await holdWork(tab, /Running: \d+,/, { shortens: false });
  await press(tab, "Continue");
  await tab.shows(".toast", /Running: \d+,[\d,]+ instructions/);
  await tab.click(".toast button", "Cancel");
  await tab.shows(".position", /^Step \d{3,} · line \d is next/);
  await tab.shows(".toast", []);
  await release();
  const cancelled = await tab.texts(".position");
  await tab.page.evaluate(() => new Promise((done) => setTimeout(done, 200)));
  assert.deepEqual(await tab.texts(".position, .toast"), cancelled);
});

test("a kernel takes a file, shows its cache lines, saves its buffer, and stops outside it", async (t, open) => {
  const [tab, folder] = [await open(t), await scratch(t)];
  const read = await tab.downloads(t);
  await tab.choose("Examples", "Run: a whole kernel");
  await tab.shows(".lines tbody .used", ["128 of 128"]);
  const x = Float32Array.from({ length: 256 }, (_, index) => index * index);
  await writeFile(join(folder, "my x.bin"), x);
  await tab.click(".run .topics button", "Launch");
  const [chooser] = await Promise.all([tab.page.waitForFileChooser(), tab.click(".arguments .open")]);
  await chooser.accept([join(folder, "my x.bin")]);
  await tab.until(() => tab.page.$eval(`${tab.scope}.arguments input`, (input) => input.value), "file:my_x.bin");
  await enter(tab, "a", "f32:3");
  await enter(tab, "Follow workgroup", "2");
  await enter(tab, "Follow wave", "1");
  await tab.click(".run .topics button", "Last step");
  await showsRow(
    tab,
    ".result",
    "v1",
    lanes((lane) => (160 + lane) ** 2).map((value) => `${value}.0`),
  );

  await press(tab, "Continue");
  await tab.shows(".position", /4 workgroups ended/);
  await tab.click(".run .topics button", "Memory");
  await tab.click(".regions button:nth-child(2)");
  await tab.shows(".dump p:first-child span", ["0.5", "3.5", "12.5", "27.5"]);
  await tab.click(".memory button", "Save");
  await tab.until(() => read("1.bin", "hex"), Buffer.from(x.map((value) => 3 * value + 0.5).buffer).toString("hex"));

  await tab.click(".run .topics button", "Launch");
  await enter(tab, "Workgroups", "5");
  await tab.shows(".run .note.error", /global_load_b32.*lane 0/);
  await tab.shows(".position", /stopped on line 11/);
});

once("a compiled kernel runs from its metadata with no set-up", async (t) => {
  const tab = await openPage(t);
  await tab.open(compile(await scratch(t), "gfx942"));
  await tab.shows(".file b", ["gfx942.hsaco"]);
  await tab.click(".views button", "Run");
  await tab.shows(".position", /^Step 1 /);
  await press(tab, "Continue");
  await tab.shows(".position", /ended/);
  await tab.click(".run .topics button", "Memory");
  await tab.choose("auto", "u32");
  await tab.shows(".dump p:first-child span", /^7,/);
});

once("a load with nothing to load from stops, and is offered a buffer", async (t) => {
  const tab = await openPage(t, running("s_load_b32 s2, s[0:1], 20"));
  await tab.shows(".position", ["Step 0 · stopped on line 1"]);
  await tab.click(".run .note button", "Point");
  await tab.shows(".reading.result", ["s2 = 5"]);
  await tab.click(".run .topics button", "Launch");
  await enter(tab, "argument 0", "f32[5000000]:1");
  await tab.shows(".run .note.error", /over 4194304 elements/);
  await enter(tab, "argument 0", "zeros:70000000");
  await tab.shows(".run .note.error", /over 64 MiB/);
});

once("rows of 128 bytes share a bank of LDS, and rows of 132 do not", async (t) => {
  const tab = await openPage(t, running(await example("banks"), "&sel=5"));
  await tab.shows(".banks tbody :is(th, td)", ["0", "0–31"]);
  await tab.focus();
  await tab.press("F10", "F10");
  await tab.shows(".verdict", /^No bank conflict/);
  await tab.click(".run .topics button", "Memory");
  await tab.shows(".dump mark", ["0", "1", "2", "3"]);
});

once("the sum across lanes shows what each lane fetches, and comes to 496", async (t) => {
  const tab = await openPage(t);
  await tab.choose("Examples", "Run: a sum across lanes");
  await showsRow(
    tab,
    "",
    "from lane",
    lanes((lane) => (lane % 16 ? lane - 1 : "")),
  );
  await showsRow(
    tab,
    "",
    "fetched",
    lanes((lane) => (lane % 16 ? `${lane - 1}.0` : "")),
  );
  await press(tab, "Continue");
  await tab.shows(".reading.result", /s0 = 496.0$/);
});

test("the letters of the pseudocode light up with their operands", async (t, open) => {
  const tab = await open(t, link("gfx1100", "v_subrev_f32 v0, v1, v2"));
  await tab.shows(".meaning code:first-child", ["d = b - a"]);
  await tab.hover(".meaning [data-link]", "b");
  await tab.shows(".inspector .instruction .lit", ["v2"]);
});

once("a figure in a manual steps through the branch, and its buttons stay put", async (t) => {
  const tab = await openPage(t);
  await tab.page.goto(`${tab.url}sample/`);
  await tab.page.$eval("wavebits-run", (widget) => widget.scrollIntoView());
  tab.scope = "wavebits-run >>> ";
  await showsRow(
    tab,
    ".result",
    "v1",
    lanes((lane) => ["-1.0", "1.5", "3.0", "-0.25"][lane % 4]),
  );
  const change = (widget, text) => {
    widget.setAttribute("step", "0");
    widget.removeAttribute("set");
    widget.value = text;
  };
  await tab.page.$eval("wavebits-run", change, await example("diverge"));
  await tab.shows(".position", ["Step 0 · line 4 is next"]);
  const top = () =>
    tab.page.$eval(`${tab.scope}.run .buttons`, (buttons) => buttons.getBoundingClientRect().top + scrollY);
  const before = await top();
  await stepThroughBranch(tab);
  assert.equal(await top(), before);
});

once("a link keeps the inputs, the edits, the breakpoints and the step", async (t) => {
  const tab = await openPage(t, running("s_nop 0\nv_add_nc_u32 v1, s0, v1\ns_endpgm", "&sel=2"));
  await enter(tab, "Set", "v1=1,2");
  await enter(tab, "s0 before the step", "40");
  await tab.click(".margin .address", "0008");
  await tab.until(async () => tab.page.url(), /set=v1%3D1%2C2%20s0%3D40%401&step=2&break=3/);
  const other = await openPage(t, new URL(tab.page.url()).hash);
  await showsRow(
    other,
    ".result",
    "v1",
    lanes((lane) => 41 + (lane % 2)),
  );
  await other.shows(".margin > .breakpoint.next .address", ["0008"]);
});
