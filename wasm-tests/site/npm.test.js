// The npm tarball, installed in a project outside the checkout. Expected bytes are from `llvm-mc -show-encoding`.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, ROOT } from "./harness.js";
import { ADD, DIST, editAdd, host, openTab, STRICT } from "./host.js";

const cwd = mkdtempSync(join(tmpdir(), "wavebits-"));
const browser = await launch();
after(() => browser.close().finally(() => rmSync(cwd, { recursive: true })));
const write = (/** @type {string} */ name, /** @type {string} */ text) => writeFileSync(join(cwd, name), text);
const program = (/** @type {string} */ name) => join(ROOT, "node_modules/.bin", name);

write("package.json", '{ "private": true, "type": "module" }');
const tarball = join(DIST, readdirSync(DIST).find((name) => name.endsWith(".tgz")) ?? "");
execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball], { cwd });
write("api.js", 'export * from "wavebits";');
/** @type {typeof import("../../www/npm/index.js")} */
const { analyze, check, diff, run, assemble, disassemble, explain, lanes, reference } = await import(
  pathToFileURL(join(cwd, "api.js")).href
);

/**
 * @template {{ ok: boolean }} Result
 * @param {Result} result
 */
function succeeded(result) {
  assert.ok(result.ok, JSON.stringify(result));
  return /** @type {Extract<Result, { ok: true }>} */ (result);
}

test("it assembles, disassembles and explains in Node", () => {
  const { bytes } = succeeded(assemble("v_add_f32 v0, 1.5, v1\r\n", { mcpu: "gfx942" }));
  assert.deepEqual(bytes, Uint8Array.of(0xff, 0x02, 0x00, 0x02, 0x00, 0x00, 0xc0, 0x3f));
  for (const input of [
    bytes,
    bytes.buffer,
    Uint32Array.of(0, 0x020002ff, 0x3fc00000).subarray(1),
    "020002FF 3FC00000",
  ]) {
    const { instructions, listing } = succeeded(
      disassemble(/** @type {ArrayBuffer} */ (input), { mcpu: "gfx942", base: 256 }),
    );
    assert.deepEqual(
      instructions.map(({ address, text }) => [address, text]),
      [["0x100", "v_add_f32_e32 v0, 0x3fc00000, v1"]],
    );
    assert.deepEqual(succeeded(assemble(listing)).bytes, bytes);
  }
  const [{ format, fields, literal }] = succeeded(explain(bytes, { mcpu: "gfx942" })).instructions;
  assert.deepEqual([format, fields[0].name, fields[0].value, literal?.bits], ["VOP2", "SRC0", 255, "0x3fc00000"]);
});

test("it checks a kernel, and mends it", () => {
  const text = "ds_read_b32 v1, v0\n/* é */ v_mov_b32 v2, v1";
  const { findings, fixed } = succeeded(check(text, { mcpu: "gfx942", fix: true }));
  const [{ kind, level, line, column, address, other }] = findings;
  assert.deepEqual([kind, level, line, column, address, other.line], ["wait", "error", 2, 9, "0x8", 1]);
  assert.deepEqual(succeeded(check(fixed, { mcpu: "gfx942" })).findings, []);
  assert.deepEqual(succeeded(check(text, { mcpu: "gfx942", ignore: ["wait"] })).findings, []);
  assert.match(check(text).error, /names no target/);
  assert.match(check(text, { mcpu: "gfx942", ignore: "wait" }).error, /`ignore` must be/);
  assert.match(check(text, { mcpu: "gfx942", ignore: ["waits"] }).error, /`waits`: did you mean `wait`/);
});

test("it analyses and compares kernels", () => {
  const text = "top: v_add_u32 v7, v0, v7\ns_cbranch_scc0 top\ns_cbranch_vccz .LBB0_9";
  const options = { mcpu: "gfx942" };
  const [kernel] = succeeded(analyze(text, { ...options, listing: true, graph: "dot", dynamicLds: 32768 })).kernels;
  assert.deepEqual([kernel.used.vgprs, kernel.loops[0].line, kernel.occupancy.limited_by], [8, 1, ["lds"]]);
  assert.deepEqual([kernel.listing[1].text, kernel.graph.includes("b0 -> b0")], ["s_cbranch_scc0 top", true]);
  assert.match(analyze("v_ad_f32", options).error, /^line 1: .*v_ad_f32/);
  assert.match(analyze(text, { ...options, groupSize: 0 }).error, /`groupSize` must be/);

  const renamed = text.replace("v0", "v1");
  const [{ hunks }] = succeeded(diff(text, renamed, { ...options, context: 0 })).differences;
  assert.equal(hunks[0].rows[0].after.text, "v_add_u32_e32 v7, v1, v7");
  assert.deepEqual(succeeded(diff(text, renamed, { ...options, ignoreRenaming: true })).differences, []);
  assert.equal(succeeded(diff(text, text, { ...options, other: { mcpu: "gfx900" } })).other.mcpu, "gfx900");
  assert.match(diff(text, "v_ad_f32", options).error, /^the second input: line 1/);
});

test("it looks up instructions and topics", () => {
  const found = succeeded(reference("population count", { mcpu: "gfx900", limit: 1 }));
  assert.ok(found.count > 1 && found.instructions.length === 1);
  assert.match(found.instructions[0].name, /bcnt/);
  assert.deepEqual(succeeded(reference("v_add_f32", { limit: 1 })).instructions[0].run?.results, ["v0 = 3.75"]);
  assert.equal(succeeded(reference("clamp", { limit: 1 })).topics[0].topic, "modifiers/clamp");
  assert.match(JSON.stringify(reference("add", { limit: -1 })), /"ok":false.*limit/);
});

test("it runs one wave, and a kernel on the caller's numbers", () => {
  const mcpu = "gfx1100";
  const { registers } = succeeded(run("v_add_nc_u32 v1, s0, v0\ns_cmp_eq_u32 s0, 5", { mcpu, set: ["s0=5"] }));
  assert.deepEqual([registers.s0, registers.scc], [5, 1]);
  assert.deepEqual(
    registers.v1,
    Array.from({ length: 32 }, (_, lane) => lane + 5),
  );
  assert.match(run("top: s_branch top", { mcpu, maxSteps: 100 }).error, /100/);

  const saxpy = readFileSync(join(ROOT, "www/examples/saxpy.s"), "utf8");
  const x = Float32Array.from({ length: 129 }, (_, index) => index / 4).subarray(1);
  const options = { mcpu, groups: [2], args: [x, "f32[128]:1", "f32:3"] };
  const [, y] = succeeded(run(saxpy, options)).buffers;
  assert.deepEqual([y.argument, new Float32Array(y.bytes.buffer)], [1, x.map((value) => 3 * value + 1)]);
  assert.match(run(saxpy, { ...options, groups: 3 }).error, /^line \d+: .*global_load_b32/);
  assert.match(run(saxpy, { ...options, args: [7] }).error, /`args` must be/);
  assert.match(run(saxpy, { ...options, kernel: "gemm" }).error, /no kernel has `gemm`/);
});

test("it goes from a pattern of lanes to code, and back", () => {
  const mcpu = "gfx1100";
  const [code] = succeeded(lanes("xor 4", { mcpu })).recipes[0].code;
  const [moved] = succeeded(explain(code, { mcpu, lanes: true })).instructions;
  assert.deepEqual(moved.lanes?.[0].sources?.slice(3, 5), [7, 0]);
  const wmma = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 0";
  const [product] = succeeded(explain(wmma, { mcpu, lanes: true })).instructions;
  assert.deepEqual([product.cycles, product.matrices?.D?.cells[16].lane], [32, 16]);
  assert.match(JSON.stringify(lanes("xor 32", { mcpu })), /"ok":false.*from 0 to 31/);
});

test("printable bytes are text, unless they are called raw", () => {
  assert.equal(succeeded(disassemble(Buffer.from("BF810000"), { mcpu: "gfx900" })).instructions[0].text, "s_endpgm");
  const { instructions } = succeeded(disassemble(Buffer.from("AC 2"), { mcpu: "gfx900", from: "raw" }));
  assert.equal(instructions[0].text, "v_add_co_u32_e32 v16, vcc, v65, v33");
});

test("a code object names its own target", () => {
  execFileSync("llvm-mc-22", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj", "-o=a.o"], {
    cwd,
    input: "s_endpgm",
  });
  const object = readFileSync(join(cwd, "a.o"));
  const { mcpu, instructions } = succeeded(disassemble(object));
  assert.deepEqual([mcpu, instructions[0].text], ["gfx1100", "s_endpgm"]);
  assert.match(JSON.stringify(disassemble(object, { mcpu: "gfx900" })), /no code for gfx900, only for gfx1100/);
  assert.equal(disassemble(object.subarray(0, 70)).ok, false);
});

test("errors are values that name their cause", () => {
  const { ok, diagnostics } = assemble("s_nop 0\n/* é */ v_bogus v0", { mcpu: "gfx942" });
  const [{ kind, line, column, end_column }] = diagnostics;
  assert.deepEqual([ok, kind, line, column, end_column], [false, "unknown_mnemonic", 2, 9, 16]);
  /** @type {[(input: any, options: any) => { ok: boolean, error?: string }, unknown, unknown, RegExp][]} */
  const cases = [
    [assemble, "s_nop 0", undefined, /names no target/],
    [assemble, "s_nop 0", { mcpu: "gfx9999" }, /gfx9999/],
    [assemble, "s_nop 0", "gfx942", /must be an object/],
    [assemble, "s_nop 0", { cpu: "gfx942" }, /no option `cpu`/],
    [assemble, "s_nop 0", { mcpu: 942 }, /`mcpu` must be a string/],
    [assemble, null, {}, /must be a string/],
    [disassemble, 7, {}, /must be a string, an ArrayBuffer/],
    [disassemble, "0", { base: -1 }, /`base`/],
    [disassemble, "0", { base: 2n ** 64n }, /`base`/],
    [explain, "0", { as: "MODE" }, /choose one with `mcpu`/],
    [explain, "0", { as: "MOED", mcpu: "gfx942" }, /try MODE/],
    [explain, "0", { as: "buffer", mcpu: "gfx942" }, /only 1 of its 4 dwords/],
    [disassemble, "0", { as: "MODE" }, /no option `as`/],
    [explain, "0", { from: "words" }, /no shape `words`/],
  ];
  for (const [call, input, options, cause] of cases) assert.match(call(input, options).error ?? "", cause);
});

test("long results are built when they are read, and act as plain ones", () => {
  const mcpu = "gfx900";
  const source = "s_nop 1\n".repeat(2000);
  const assembled = succeeded(assemble(source, { mcpu }));
  assert.ok(Object.getOwnPropertyDescriptor(assembled, "instructions").get);
  const options = { mcpu, base: 256 };
  const listed = succeeded(disassemble(assembled.bytes, options));
  const failed = assemble(source.replaceAll("1", "v0"), { mcpu });
  // Neither later calls nor changes to the arguments count.
  assembled.bytes.fill(0);
  options.base = 0;
  const last = { size: 4, text: "s_nop 1", status: "ok", mcpu };
  assert.deepEqual({ ...listed }.instructions[1999], { ...last, address: "0x203c" });
  assert.deepEqual(JSON.parse(JSON.stringify(assembled)).instructions[1999], {
    ...last,
    address: "0x1f3c",
    line: 2000,
  });
  assert.equal(listed.listing.match(/s_nop 1/g).length, 2000);
  assert.deepEqual([failed.error.slice(0, 7), structuredClone(failed).diagnostics[1999].line], ["line 1:", 2000]);
  assert.equal(listed.instructions, listed.instructions);
  listed.instructions = [];
  assert.deepEqual(listed.instructions, []);
});

test("results that are kept hold none of the wasm's memory", () => {
  const source = "s_nop 1\n".repeat(20_000);
  const results = [assemble(source, { mcpu: "gfx900" })];
  const before = process.memoryUsage().rss;
  // Each takes more than 1 MiB while it is assembled.
  while (results.length < 100) results.push(assemble(source, { mcpu: "gfx900" }));
  assert.ok(process.memoryUsage().rss - before < 50 << 20);
  assert.equal(results[0].instructions.length, 20_000);
});

test("input past the command's limits is refused before it is copied", () => {
  const mcpu = "gfx900";
  const huge = new Uint8Array(2 ** 30 + 1);
  const before = process.memoryUsage().rss;
  assert.match(assemble(" ".repeat(2 ** 28 + 1), { mcpu }).error, /the text is larger than the limit of 256 MiB/);
  for (const result of [disassemble(huge, { from: "raw" }), check(huge), assemble("", { mcpu, original: huge })]) {
    assert.match(result.error, /the file is larger than the limit of 1024 MiB/);
  }
  assert.match(run("s_nop 0", { mcpu, args: [huge] }).error, /the buffers are larger than the limit of 512 MiB/);
  assert.ok(process.memoryUsage().rss - before < 50 << 20);
});

test("its types check, refuse misuse, and have exactly the keys of real results", () => {
  const source =
    "top: v_fma_f32 v0, 2.0, 1.5, s3\ns_waitcnt vmcnt(0)\nv_fma_mix_f32 v0, v1, v2, v3\ns_branch top\n.long 1";
  const dump =
    "wave_1: pc=0x8\n  s0: 00000001  mode: 000003f0\n => 0x8 <+8>:  s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 4)\n";
  const real = (/** @type {unknown} */ result) => JSON.stringify(result, null, 1);
  write(
    "use.ts",
    `import { assemble, type Disassembly, type Explanations, type Failure, type Outcome } from "wavebits";
    const result = assemble("s_nop 0", { mcpu: "gfx942" });
    export const size: number = result.ok ? result.bytes.length : result.error.length;
    // @ts-expect-error
    result.bytes;
    // @ts-expect-error
    assemble("s_nop 0", { mcpu: 942 });
    export const value: string = document.createElement("wavebits-instruction").value;
    const widget = document.createElement("wavebits-explorer");
    widget.addEventListener("change", (event) => event.detail.mcpu.length + event.timeStamp);
    widget.addEventListener("click", (event) => event.clientX, { once: true });
    // @ts-expect-error
    widget.addEventListener("change", (event) => event.detail.cpu);
    document.body.append(widget);
    export const ran: Outcome | Failure = ${real(run("s_mov_b32 s0, 1", { mcpu: "gfx942" }))};
    export const explained: Explanations = ${real(explain(source, { mcpu: "gfx1100" }))};
    export const words: Explanations = ${real(succeeded(explain(Uint32Array.of(0x3f0), { mcpu: "gfx942", as: "MODE" })))};
    export const dumped: Explanations = ${real(explain(dump, { mcpu: "gfx942" }))};
    export const listed: Disassembly = ${real(disassemble("BF810000"))};
    export const failed: Failure = ${real(assemble("v_bogus", { mcpu: "gfx942" }))};`,
  );
  for (const module of ["nodenext", "preserve"]) {
    const options = ["--noEmit", "--strict", "--module", module, "use.ts"];
    const { status, stdout } = spawnSync(program("tsc"), options, { cwd, encoding: "utf8" });
    assert.deepEqual([stdout, status], ["", 0]);
  }
});

test("a Vite build shows a widget", async (t) => {
  write(
    "index.html",
    `<!doctype html><link rel="icon" href="icon.svg"><script type="module" src="main.js"></script>${ADD}`,
  );
  write(
    "main.js",
    'import { assemble } from "wavebits"; document.title = assemble("s_nop 1", { mcpu: "gfx942" }).bytes;',
  );
  write("icon.svg", readFileSync(join(DIST, "icon.svg"), "utf8"));
  execFileSync(program("vite"), ["build", "--base=./", "--assetsInlineLimit=0", "--logLevel=error"], { cwd });
  const { url } = await host(t, join(cwd, "dist"), STRICT);
  const tab = await openTab(t, browser, url);
  await tab.page.goto(url);
  await editAdd(tab);
  assert.equal(await tab.page.title(), "1,0,128,191");
});

test("assemble writes code objects, and refuses raw bytes that would be wrong", () => {
  const original = readFileSync(join(ROOT, "core/tests/objects/waves.hsaco"));
  const { listing } = succeeded(disassemble(original));
  assert.deepEqual(Buffer.from(succeeded(assemble(listing, { filetype: "hsaco", original })).bytes), original);
  const source = ".extern far\ns_add_u32 s0, s0, far@rel32@lo";
  writeFileSync(join(cwd, "far.o"), succeeded(assemble(source, { mcpu: "gfx900", filetype: "obj" })).bytes);
  assert.match(execFileSync("llvm-objdump-22", ["-r", "far.o"], { cwd, encoding: "utf8" }), /4 R_AMDGPU_REL32_LO +far/);
  assert.match(JSON.stringify(assemble(source, { mcpu: "gfx900" })), /"error":"line 2: `far` is not defined here/);
});
