// Measures the built page in Chromium. Prints a line for each figure: its name, ours and the other's in milliseconds.
// Arguments choose among `keystroke` and `open`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFile, mkdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { launch, ROOT, serve, Tab } from "../site/harness.js";

const FOLDER = join(ROOT, "target/bench/page");
const ROUNDS = 5;

/** Types `text`, and deletes it again. */
const andBack = (/** @type {string} */ text) => text + "\b".repeat(text.length);

/** The text starts with these lines, and each kind of key goes to one of them. */
const HEAD = ".set width, 4\nstart:\ns_mov_b32 s0, width\ns_branch start\n";
/** @type {Record<string, { moves: string[], keys: string }>} */
const PLACES = {
  instruction: {
    moves: ["PageDown", "PageDown", "Home", "Enter", "ArrowUp"],
    keys: "v_fma_f32 v0, -v1, 2.0, s3\nv_add_f32 v2, 1.5, v0\n",
  },
  label: { moves: ["ArrowDown", "End", "ArrowLeft"], keys: andBack("_of_outer_loop") },
  directive: { moves: ["End"], keys: andBack(" * 16 + 0x1000") },
};

const KERNEL = `
kernel void NAME(global float4 *a, global const float4 *b, global const int *next, float k, int n) {
  int at = __builtin_amdgcn_workitem_id_x();
  for (int i = 0; i < n; i++) {
    float4 x = b[at] * k + a[at + i];
    if (x.x > 1.5f) x = x / (x.wzyx + 3.0f);
    a[at] = x;
    at = next[at];
  }
}`;

/** The code of a compiled kernel, with its labels and comments, repeated to at least `count` lines. */
function program(/** @type {number} */ count) {
  const options = ["-x", "cl", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib", "-O2", "-S", "-o", "-", "-"];
  const compiled = execFileSync("clang-22", options, { input: KERNEL, encoding: "utf8" });
  const code = compiled.slice(compiled.indexOf("\nNAME:") + 1, compiled.indexOf("s_endpgm") + "s_endpgm\n".length);
  const copies = Math.ceil(count / (code.split("\n").length - 1));
  return Array.from({ length: copies }, (_, n) =>
    code.replaceAll("NAME", `k${n}`).replaceAll(".LBB0", `.LBB${n}`),
  ).join("");
}

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {Tab} tab */
const painted = (tab) => tab.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** @param {Tab} tab */
const assembled = (tab) => tab.page.waitForFunction(() => !document.querySelector(".behind"), { polling: "mutation" });

/**
 * Gives a function that types `keys`. That returns the main thread's mean time for a key, with the frame that follows it
 * and its share of any assembling that waits for the last.
 * @param {Tab} tab
 * @param {{ moves: string[], keys: string }} place
 */
async function typist(tab, { moves, keys }) {
  // Near the top, where an edit moves the most addresses.
  await tab.press("Escape", "Control+Home", ...moves);
  const session = await tab.page.createCDPSession();
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
  return async () => {
    const start = await busy();
    for (const key of keys) {
      await (key === "\b" ? tab.press("Backspace") : tab.page.keyboard.type(key));
      await painted(tab);
    }
    await assembled(tab);
    await painted(tab);
    return (((await busy()) - start) * 1000) / keys.length;
  };
}

/**
 * The time for a key in each of `tabs`. They take turns, so that a machine whose speed drifts slows them alike.
 * @param {Tab[]} tabs
 * @param {{ moves: string[], keys: string }} place
 */
async function keystroke(tabs, place) {
  const runs = [];
  for (const tab of tabs) runs.push({ type: await typist(tab, place), times: /** @type {number[]} */ ([]) });
  for (let round = 0; round <= ROUNDS; round++) for (const { type, times } of runs) times.push(await type());
  // The first round warms the browser's compilers.
  return runs.map(({ times }) => median(times.slice(1)));
}

/**
 * From the choice of the file to the first frame that shows its listing.
 * @param {Tab} tab
 * @param {string} path
 */
async function opening(tab, path) {
  await tab.page.evaluate(() => {
    addEventListener("change", () => performance.mark("chosen"), { capture: true });
    const watch = () =>
      document.querySelector(".file")
        ? setTimeout(() => performance.measure("opening", "chosen"))
        : requestAnimationFrame(watch);
    watch();
  });
  await tab.open(path);
  const time = await tab.page.waitForFunction(() => performance.getEntriesByName("opening")[0]?.duration);
  const milliseconds = await time.jsonValue();
  await tab.holds(/s_load_dword/);
  await tab.page.browserContext().close();
  return milliseconds;
}

await mkdir(FOLDER, { recursive: true });
await build({ entryPoints: [join(ROOT, "wasm-tests/bench/bare.js")], bundle: true, minify: true, outdir: FOLDER });
await copyFile(join(ROOT, "dist/explorer.css"), join(FOLDER, "explorer.css"));
const frame = `<div id="explorer"><div class="wavebits"><div class="editor" style="width: 45%"></div></div></div>`;
await writeFile(
  join(FOLDER, "index.html"),
  `<!doctype html><link rel="stylesheet" href="explorer.css">${frame}<script src="bare.js"></script>`,
);

const [site, bare, browser] = await Promise.all([serve(), serve(FOLDER), launch()]);
const visit = async (/** @type {string} */ url) => (await Tab.create(browser, url)).visit("#mcpu=gfx942");

async function measureKeystrokes() {
  for (const count of [10_000, 100_000]) {
    const tabs = [await visit(site.url), await visit(bare.url)];
    const text = HEAD + program(count);
    for (const tab of tabs) await tab.paste(text);
    await assembled(tabs[0]);
    for (const [name, place] of Object.entries(PLACES)) {
      const times = await keystroke(tabs, place);
      console.log([`keystroke-${count}-${name}`, ...times.map((time) => time.toFixed(2))].join("\t"));
      for (const tab of tabs)
        await tab.holds(name === "instruction" ? /v_add_f32 v2, 1\.5, v0/ : new RegExp(`^${HEAD}`));
    }
    await tabs[0].shows(".problem.error", []);
    for (const tab of tabs) await tab.page.browserContext().close();
  }
}

async function measureOpening() {
  const path = join(FOLDER, "large.o");
  execFileSync("llvm-mc-22", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o", path], {
    input: program(1_000_000),
  });
  assert.ok((await stat(path)).size >= 5e6);
  const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let round = 0; round < 3; round++) {
    ours.push(await opening(await visit(site.url), path));
    const start = performance.now();
    execFileSync("llvm-objdump-22", ["-d", path], { stdio: "ignore" });
    theirs.push(performance.now() - start);
  }
  console.log(["open-5mb", median(ours).toFixed(0), median(theirs).toFixed(0)].join("\t"));
}

const isChosen = (/** @type {string} */ name) => process.argv.length === 2 || process.argv.includes(name);
try {
  if (isChosen("keystroke")) await measureKeystrokes();
  if (isChosen("open")) await measureOpening();
} finally {
  await browser.close();
  site.close();
  bare.close();
}
