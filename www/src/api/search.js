// The functions that take a query, and no code.

import { findLanes, lookUp } from "../../../target/pkg/wavebits.js";
import { failure } from "./result.js";

/** @type {typeof import("../../npm/index.js").lanes} */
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

/** @type {typeof import("../../npm/index.js").reference} */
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
