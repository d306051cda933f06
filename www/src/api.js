// The JavaScript API, once the wasm has started. Its types and its promises are in www/npm/index.d.ts.

import { Code } from "../../target/pkg/wavebits.js";

/** @import { Diagnostic, Failure, Options, Report } from "../npm/index.js" */

/**
 * @param {string} error
 * @param {Diagnostic[]} diagnostics
 * @returns {Failure}
 */
export function failure(error, diagnostics = []) {
  return { ok: false, error, diagnostics };
}

/** @param {unknown} base */
function address(base) {
  if (base === undefined) return undefined;
  const isWhole =
    typeof base === "bigint" ||
    Number.isSafeInteger(base) ||
    (typeof base === "string" && /^(0x[\da-f]+|\d+)$/i.test(base));
  const value = isWhole ? BigInt(/** @type {bigint | number | string} */ (base)) : -1n;
  if (value !== BigInt.asUintN(64, value)) throw new Error("`base` must be an address of 64 bits, such as 0x1000");
  return value;
}

/**
 * Checks what TypeScript would have, since the wasm trusts its arguments.
 * @param {unknown} input
 * @param {Options} options
 */
function read(input, options) {
  if (typeof options !== "object") throw new Error('the options must be an object, such as { mcpu: "gfx1100" }');
  const { mcpu = "", mattr = "", from = "", base, ...others } = options ?? {};
  const [unknown] = Object.keys(others);
  if (unknown) throw new Error(`there is no option \`${unknown}\`, only mcpu, mattr, from and base`);
  for (const [name, value] of Object.entries({ mcpu, mattr, from })) {
    if (typeof value !== "string") throw new Error(`\`${name}\` must be a string`);
  }
  const settings = /** @type {const} */ ([mcpu, mattr, from, address(base)]);
  if (typeof input === "string") return Code.fromText(input, ...settings);
  if (input instanceof ArrayBuffer) return Code.fromBytes(new Uint8Array(input), ...settings);
  if (!ArrayBuffer.isView(input)) throw new Error("the input must be a string, an ArrayBuffer or a typed array");
  return Code.fromBytes(new Uint8Array(input.buffer, input.byteOffset, input.byteLength), ...settings);
}

/**
 * @template T
 * @param {unknown} input
 * @param {Options} options
 * @param {(code: Code) => T} answer
 * @returns {(Report & T) | Failure}
 */
function run(input, options, answer) {
  let code;
  try {
    code = read(input, options);
    /** @type {Diagnostic[]} */
    const diagnostics = code.diagnostics();
    const fault = diagnostics.find(({ level }) => level === "error");
    if (fault) return failure(`line ${fault.line}: ${fault.message}`, diagnostics);
    return { ok: true, mcpu: code.mcpu(), diagnostics, assumptions: code.assumptions(), ...answer(code) };
  } catch (error) {
    return failure(error instanceof Error ? error.message : String(error));
  } finally {
    code?.free();
  }
}

/** @type {typeof import("../npm/index.js").assemble} */
export function assemble(source, options = {}) {
  if (typeof source !== "string") return failure("the source must be a string");
  return run(source, typeof options === "object" ? { ...options, from: "asm" } : options, (code) => {
    if (code.isGuess()) throw new Error('the source names no target: give one, such as { mcpu: "gfx1100" }');
    return { bytes: code.bytes(), instructions: code.rows() };
  });
}

/** @type {typeof import("../npm/index.js").disassemble} */
export function disassemble(input, options = {}) {
  return run(input, options, (code) => ({ listing: code.listing(), instructions: code.rows() }));
}

/** @type {typeof import("../npm/index.js").explain} */
export function explain(input, options = {}) {
  return run(input, options, (code) => ({ instructions: code.explanations() }));
}
