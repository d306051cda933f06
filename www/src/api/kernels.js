// The functions that look at whole kernels.

import { checkCount, checkTarget, checkTexts } from "./arguments.js";
import { report } from "./result.js";

/** @import { Code } from "../../../target/pkg/wavebits.js" */
/** @import { Diagnostic } from "../../npm/index.js" */

/**
 * An excerpt's branches may lead nowhere, so only an error that costs an instruction is a failure.
 * @param {Code} code
 * @returns {Diagnostic[]}
 */
export const faults = (code) => code.missingCode();

/** @type {typeof import("../../npm/index.js").analyze} */
export function analyze(input, options = {}) {
  const own = ["kernel", "groupSize", "dynamicLds", "listing", "graph"];
  return report(input, options, answer, { own, faults });

  /** @param {Code} code */
  function answer(code) {
    const { kernel, groupSize, dynamicLds, listing, graph } = options ?? {};
    checkTexts({ kernel, graph });
    checkCount("groupSize", groupSize, [1, 1024]);
    checkCount("dynamicLds", dynamicLds, [0, 2 ** 32 - 1]);
    return code.analyze(kernel, groupSize, dynamicLds ?? 0, Boolean(listing), graph);
  }
}

/** @type {typeof import("../../npm/index.js").check} */
export function check(input, options = {}) {
  return report(input, options, answer, { own: ["fix", "ignore"], faults });

  /** @param {Code} code */
  function answer(code) {
    const { fix = false, ignore = [] } = options ?? {};
    if (typeof fix !== "boolean") throw new Error("`fix` must be true or false");
    if (!Array.isArray(ignore) || ignore.some((name) => typeof name !== "string")) {
      throw new Error('`ignore` must be a list of kinds and rules, such as ["hazard"]');
    }
    checkTarget(code);
    return code.check(fix, ignore);
  }
}

/** @type {typeof import("../../npm/index.js").diff} */
export function diff(first, second, options = {}) {
  const settings = { own: ["kernel", "ignoreRenaming", "context", "other"], faults };
  return report(first, options, answer, settings);

  /** @param {Code} old */
  function answer(old) {
    const { kernel, ignoreRenaming, context = 3, other } = options ?? {};
    checkTexts({ kernel });
    checkCount("context", context, [0, 2 ** 32 - 1]);
    const compare = (/** @type {Code} */ code) => ({
      differences: old.diff(code, kernel, Boolean(ignoreRenaming), context),
    });
    const result = report(second, { ...options, ...other }, compare, settings);
    if (!result.ok) return Object.assign(result, { error: `the second input: ${result.error}` });
    const { differences, ...rest } = result;
    return { differences, other: rest };
  }
}
