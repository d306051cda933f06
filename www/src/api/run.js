// The function that runs code.

import { bytesOf, checkCount, checkTarget, checkTexts } from "./arguments.js";
import { faults } from "./kernels.js";
import { report } from "./result.js";

/** @import { Code } from "../../../target/pkg/wavebits.js" */

/**
 * @param {string} name
 * @param {unknown} value
 */
function dimensions(name, value) {
  if (value === undefined) return undefined;
  const sizes = [value].flat();
  if (!sizes.every(Number.isInteger)) throw new Error(`\`${name}\` must be a whole number, or a list of up to three`);
  return sizes.join();
}

/** @type {typeof import("../../npm/index.js").run} */
export function run(input, options = {}) {
  const own = ["kernel", "groups", "groupSize", "args", "set", "dynamicLds", "maxSteps"];
  return report(input, options, answer, { own, faults });

  /** @param {Code} code */
  function answer(code) {
    const { kernel, groups, groupSize, args = [], set = [], dynamicLds, maxSteps } = options ?? {};
    checkTexts({ kernel });
    checkCount("dynamicLds", dynamicLds, [0, 2 ** 32 - 1]);
    checkCount("maxSteps", maxSteps, [1, Number.MAX_SAFE_INTEGER]);
    if (!Array.isArray(set) || set.some((preset) => typeof preset !== "string")) {
      throw new Error('`set` must be a list of strings, such as ["s0=5", "v1=lane"]');
    }
    const refusal = '`args` must be a list of strings and typed arrays, such as ["zeros:256", "u32:7"]';
    if (!Array.isArray(args)) throw new Error(refusal);
    const inputs = Array.from(args, (value) => (typeof value === "string" ? value : bytesOf(value, refusal)));
    checkTarget(code);
    const grid = /** @type {const} */ ([dimensions("groups", groups), dimensions("groupSize", groupSize)]);
    return code.run(kernel, ...grid, inputs, set, dynamicLds ?? 0, maxSteps);
  }
}
