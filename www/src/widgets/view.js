// What the views of the four elements share.

/** @typedef {ReturnType<typeof import("./frame.js").createFrame>} Frame */
/** @typedef {(name: string) => string | undefined} Attributes */
/**
 * @typedef {object} View It lasts as long as its element, and is mounted while that is in a page.
 * @property {() => void} mount
 * @property {(attribute: Attributes, text: string) => string | undefined} show Throws if the attributes cannot be used,
 *   and returns a message if only `panels` is wrong.
 * @property {() => string} text
 * @property {() => void} unmount
 */

export const USUAL_MCPU = "gfx1100";

/**
 * The options of a link.
 * @param {Record<string, string | undefined>} keys
 */
export function fragment(keys) {
  const given = Object.entries({ v: "1", ...keys }).filter(([, value]) => value);
  return given.map(([key, value]) => `${key}=${encodeURIComponent(value?.toWellFormed() ?? "")}`).join("&");
}
