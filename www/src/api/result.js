// Makes the result of a call. Its long parts are built only if they are read.

import { read, reader } from "./arguments.js";

/** @import { Code } from "../../../target/pkg/wavebits.js" */
/** @import { Diagnostic, Failure, Options, Report } from "../../npm/index.js" */
/**
 * @template T
 * @typedef {T & { [Key in keyof T]: T[Key] extends (code: Code) => infer Value ? Value : unknown }} Built
 */

/** Up to so many instructions or diagnostics, a part is built at once. */
const FEW = 1000;

/**
 * The code of the last result that has parts still to build. Older results read their input again, so that they hold
 * none of the wasm's memory, which the garbage collector would be slow to give back.
 * @type {{ owner: () => Code, code: Code } | undefined}
 */
let kept;

function release() {
  const code = kept?.code;
  kept = undefined;
  code?.free();
}

/** @param {() => Code} owner Reads a result's input. */
function codeOf(owner) {
  if (kept?.owner !== owner) release();
  return (kept ??= { owner, code: owner() }).code;
}

/**
 * Makes `key` a property that acts as a plain one, but whose value is built at its first use.
 * @param {object} result
 * @param {string} key
 * @param {() => unknown} build
 */
function postpone(result, key, build) {
  /** @type {{ value: unknown } | undefined} */
  let built;
  Object.defineProperty(result, key, {
    configurable: true,
    enumerable: true,
    get: () => (built ??= { value: build() }).value,
    set(value) {
      built = { value };
    },
  });
}

/**
 * @param {string} error
 * @param {Diagnostic[]} diagnostics
 * @returns {Failure}
 */
export function failure(error, diagnostics = []) {
  return { ok: false, error, diagnostics };
}

/** @param {Diagnostic} fault */
const describe = ({ line, message }) => `line ${line}: ${message}`;

/** @param {unknown} error */
function explain(error) {
  if (error instanceof WebAssembly.RuntimeError) return `the wasm stopped, most likely out of memory: ${error.message}`;
  return error instanceof Error ? error.message : String(error);
}

/**
 * A result in which each function stands for the part that it builds.
 * @param {Code} code
 * @param {(code: Code) => object} answer
 * @param {Diagnostic[]} faults
 */
function outline(code, answer, [fault]) {
  const diagnostics = (/** @type {Code} */ code) => code.diagnostics();
  if (fault) return { ok: false, error: describe(fault), diagnostics };
  const parts = answer(code);
  if ("ok" in parts) return parts;
  if (!("errors" in parts))
    return { ok: true, mcpu: code.mcpu(), diagnostics, assumptions: code.assumptions(), ...parts };
  const errors = /** @type {Diagnostic[]} */ (parts.errors);
  return failure(errors.length ? describe(errors[0]) : "nothing was written", [...diagnostics(code), ...errors]);
}

/**
 * Reads the input, and reports on it. A value of the `answer` may be a function, which builds it.
 * @template {object} T
 * @param {unknown} input
 * @param {Options} options
 * @param {(code: Code) => T | { errors: Diagnostic[] } | Failure} answer
 * @param {{ own?: string[], faults?: (code: Code) => Diagnostic[] }} settings The caller's own options, and the errors
 * that it cannot do with, if not all.
 * @returns {(Report & Built<T>) | Failure}
 */
export function report(input, options, answer, { own = [], faults = (code) => code.firstError() } = {}) {
  let code;
  try {
    release();
    code = read(input, options, own);
    /** @type {any} */
    const result = outline(code, answer, faults(code));
    /** @type {(() => Code) | undefined} */
    let owner;
    for (const [key, { value: build }] of Object.entries(Object.getOwnPropertyDescriptors(result))) {
      if (typeof build !== "function") continue;
      if ((key === "diagnostics" ? code.diagnosticCount() : code.itemCount()) <= FEW) {
        result[key] = build(code);
      } else {
        const again = (owner ??= reader(input, options, own));
        postpone(result, key, () => build(codeOf(again)));
      }
    }
    if (owner) {
      release();
      kept = { owner, code };
      code = undefined;
    }
    return result;
  } catch (error) {
    // After a trap the code may still be borrowed, and freeing it would throw.
    if (error instanceof WebAssembly.RuntimeError) code = undefined;
    return failure(explain(error));
  } finally {
    code?.free();
  }
}
