// The functions that assemble, disassemble and explain.

import { failure, report } from "./result.js";

/** @import { Code } from "../../../target/pkg/wavebits.js" */
/** @import { Diagnostic } from "../../npm/index.js" */

/** @param {Code} code */
const rows = (code) => code.rows();
/** @param {Code} code */
const listing = (code) => code.listing();

/** @type {typeof import("../../npm/index.js").assemble} */
export function assemble(source, options = {}) {
  if (typeof source !== "string") return failure("the source must be a string");
  return report(source, typeof options === "object" ? { ...options, from: "asm" } : options, (code) => {
    if (code.isGuess()) throw new Error('the source names no target: give one, such as { mcpu: "gfx1100" }');
    /** @type {{ bytes: Uint8Array, warnings: string[] } | { errors: Diagnostic[] }} */
    const saved = code.save(options?.filetype ?? "raw");
    return "errors" in saved ? saved : { ...saved, instructions: rows };
  });
}

/** @type {typeof import("../../npm/index.js").disassemble} */
export function disassemble(input, options = {}) {
  return report(input, options, (code) => ({ listing, instructions: rows, arrays: code.arrays() }));
}

/** @type {typeof import("../../npm/index.js").explain} */
export function explain(input, options = {}) {
  const isObject = typeof options === "object";
  const { lanes: withLanes = false, ...others } = (isObject && options) || {};
  if (typeof withLanes !== "boolean") return failure("`lanes` must be true or false");
  const answer = (/** @type {Code} */ code) => ({
    instructions: (/** @type {Code} */ code) => code.explanations(withLanes),
    arrays: code.arrays(),
    waves: code.waves(),
  });
  return report(input, isObject ? others : options, answer, { own: ["as"] });
}
