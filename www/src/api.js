// The JavaScript API, once the wasm has started. Its types and its promises are in www/npm/index.d.ts.

import { Code, findLanes, lookUp } from "../../target/pkg/wavebits.js";

/** @import { AssemblyOptions, Diagnostic, ExplainOptions, Failure, Options, Report } from "../npm/index.js" */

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
 * @param {unknown} value
 * @param {string} refusal
 */
export function bytesOf(value, refusal) {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) throw new Error(refusal);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

/**
 * Checks what TypeScript would have, since the wasm trusts its arguments.
 * @param {unknown} input
 * @param {Options & AssemblyOptions & ExplainOptions} options
 * @param {string[]} own The options that the caller looks after.
 */
function read(input, options, own) {
  if (typeof options !== "object") throw new Error('the options must be an object, such as { mcpu: "gfx1100" }');
  const { mcpu = "", mattr = "", from = "", filetype = "", base, object, array, original, ...others } = options ?? {};
  const unknown = Object.keys(others).find((name) => !own.includes(name));
  const known =
    own.map((name) => `${name}, `).join("") + "mcpu, mattr, from, base, object, array, filetype and original";
  const { as = "" } = options ?? {};
  if (unknown) throw new Error(`there is no option \`${unknown}\`, only ${known}`);
  for (const [name, value] of Object.entries({ mcpu, mattr, from, as, filetype, array: array ?? "" })) {
    if (typeof value !== "string") throw new Error(`\`${name}\` must be a string`);
  }
  if (object !== undefined && (object < 1 || object !== object >>> 0)) throw new Error("`object` counts from 1");
  const settings = /** @type {const} */ ([mcpu, mattr, from, address(base), array, as]);
  if (typeof input === "string") {
    const file = original === undefined ? undefined : bytesOf(original, "`original` must be the bytes of a file");
    return Code.fromText(input, ...settings, file);
  }
  const bytes = bytesOf(input, "the input must be a string, an ArrayBuffer or a typed array");
  return Code.fromBytes(bytes, ...settings, object && object - 1);
}

/**
 * @param {Diagnostic[]} diagnostics
 * @param {Diagnostic[]} faults Those of them that count.
 */
function firstError(diagnostics, faults = diagnostics) {
  const fault = faults.find(({ level }) => level === "error");
  return fault && failure(`line ${fault.line}: ${fault.message}`, diagnostics);
}

/**
 * @template {object} T
 * @param {unknown} input
 * @param {Options} options
 * @param {(code: Code) => T | { errors: Diagnostic[] } | Failure} answer
 * @param {{ own?: string[], faults?: (code: Code) => Diagnostic[] }} settings The caller's own options, and the errors
 * that it cannot do with, if not all.
 * @returns {(Report & T) | Failure}
 */
export function run(input, options, answer, { own = [], faults } = {}) {
  let code;
  try {
    code = read(input, options, own);
    /** @type {Diagnostic[]} */
    const diagnostics = code.diagnostics();
    const result = firstError(diagnostics, faults?.(code)) ?? answer(code);
    if ("ok" in result) return /** @type {Failure} */ (result);
    if ("errors" in result) return firstError([...diagnostics, ...result.errors]) ?? failure("nothing was written");
    return { ok: true, mcpu: code.mcpu(), diagnostics, assumptions: code.assumptions(), ...result };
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
    /** @type {{ bytes: Uint8Array, warnings: string[] } | { errors: Diagnostic[] }} */
    const saved = code.save(options?.filetype ?? "raw");
    return "errors" in saved ? saved : { ...saved, instructions: code.rows() };
  });
}

/** @type {typeof import("../npm/index.js").disassemble} */
export function disassemble(input, options = {}) {
  return run(input, options, (code) => ({ listing: code.listing(), instructions: code.rows(), arrays: code.arrays() }));
}

/** @type {typeof import("../npm/index.js").explain} */
export function explain(input, options = {}) {
  const isObject = typeof options === "object";
  const { lanes: withLanes = false, ...others } = (isObject && options) || {};
  if (typeof withLanes !== "boolean") return failure("`lanes` must be true or false");
  const answer = (/** @type {Code} */ code) => ({
    instructions: code.explanations(withLanes),
    arrays: code.arrays(),
    waves: code.waves(),
  });
  return run(input, isObject ? others : options, answer, { own: ["as"] });
}

/** @type {typeof import("../npm/index.js").lanes} */
export function lanes(pattern, options) {
  const { mcpu, mattr = "", ...others } = (typeof options === "object" && options) || { mcpu: undefined };
  const [unknown] = Object.keys(others);
  if (unknown) return failure(`there is no option \`${unknown}\`, only mcpu and mattr`);
  if (typeof pattern !== "string") return failure('the pattern must be a string, such as "xor 4"');
  if (typeof mcpu !== "string") return failure('give a target, such as { mcpu: "gfx1100" }');
  if (typeof mattr !== "string") return failure("`mattr` must be a string");
  try {
    return { ok: true, recipes: findLanes(pattern, mcpu, mattr) };
  } catch (error) {
    return failure(String(error));
  }
}

/** @type {typeof import("../npm/index.js").reference} */
export function reference(words = "", options = {}) {
  if (typeof options !== "object" || !options)
    return failure('the options must be an object, such as { mcpu: "gfx1100" }');
  const { mcpu = "", mattr = "", limit = Infinity, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown) return failure(`there is no option \`${unknown}\`, only mcpu, mattr and limit`);
  if (typeof words !== "string") return failure('the words must be a string, such as "population count"');
  if (typeof mcpu !== "string" || typeof mattr !== "string") return failure("`mcpu` and `mattr` must be strings");
  if (mattr && !mcpu) return failure("`mattr` needs `mcpu`");
  if (typeof limit !== "number" || !(limit >= 0)) return failure("`limit` must be a number from 0 up");
  try {
    return { ok: true, ...lookUp(words, mcpu, mattr, Math.min(limit, 2 ** 31)) };
  } catch (error) {
    return failure(String(error));
  }
}
