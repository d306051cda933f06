// Checks what TypeScript would have, since the wasm trusts its arguments, and reads the input.

import { checkSize, Code } from "../../../target/pkg/wavebits.js";

/** @import { AssemblyOptions, ExplainOptions, Options } from "../../npm/index.js" */

const NO_INPUT = "the input must be a string, an ArrayBuffer or a typed array";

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
 * @param {string} name
 * @param {unknown} value
 * @param {[number, number]} range
 */
export function checkCount(name, value, [least, most]) {
  if (value === undefined || (Number.isInteger(value) && Number(value) >= least && Number(value) <= most)) return;
  throw new Error(`\`${name}\` must be a whole number from ${least} to ${most}`);
}

/** @param {Record<string, unknown>} values */
export function checkTexts(values) {
  const wrong = Object.keys(values).find((name) => !["string", "undefined"].includes(typeof values[name]));
  if (wrong) throw new Error(`\`${wrong}\` must be a string`);
}

/** @param {Code} code */
export function checkTarget(code) {
  if (code.isGuess()) throw new Error('the input names no target: give one, such as { mcpu: "gfx1100" }');
}

/**
 * @param {unknown} input
 * @param {Options & AssemblyOptions & ExplainOptions} options
 * @param {string[]} own The options that the caller looks after.
 */
export function read(input, options, own) {
  if (typeof options !== "object") throw new Error('the options must be an object, such as { mcpu: "gfx1100" }');
  const { mcpu = "", mattr = "", from = "", filetype = "", base, object, array, original, ...others } = options ?? {};
  const unknown = Object.keys(others).find((name) => !own.includes(name));
  const known =
    own.map((name) => `${name}, `).join("") + "mcpu, mattr, from, base, object, array, filetype and original";
  const { as = "" } = options ?? {};
  if (unknown) throw new Error(`there is no option \`${unknown}\`, only ${known}`);
  checkTexts({ mcpu, mattr, from, as, filetype, array: array ?? "" });
  if (object !== undefined && (object < 1 || object !== object >>> 0)) throw new Error("`object` counts from 1");
  const settings = /** @type {const} */ ([mcpu, mattr, from, address(base), array, as]);
  if (typeof input === "string") {
    const file = original === undefined ? undefined : bytesOf(original, "`original` must be the bytes of a file");
    checkSize(input.length, true);
    checkSize(file?.length ?? 0, false);
    return Code.fromText(input, ...settings, file);
  }
  const bytes = bytesOf(input, NO_INPUT);
  checkSize(bytes.length, false);
  return Code.fromBytes(bytes, ...settings, object && object - 1);
}

/**
 * Gives a function that reads the input as `read` would now, whatever the caller does to its arguments meanwhile.
 * @param {Parameters<typeof read>} all
 */
export function reader(...[input, options, own]) {
  const copy = typeof input === "string" ? input : bytesOf(input, NO_INPUT).slice();
  // Only writing a file needs the original.
  const settings = { ...options, original: undefined };
  return () => read(copy, settings, own);
}
