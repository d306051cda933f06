// Writes links. The wasm reads them, in app/src/link.rs.

/** @import { Attachments } from "./texts.js" */

/** Longer texts are compressed in a shared link, and left out of the address bar. */
const LONGEST_PLAIN = 2000;
/** Firefox opens no address longer than 1 MiB. */
const LONGEST_LINK = 1_000_000;
/** The most bytes that the wasm inflates from a link. */
const MOST_PACKED = 16 << 20;

/** @param {string} text */
function escape(text) {
  return encodeURIComponent(text.toWellFormed());
}

/** @param {Blob} text */
async function pack(text) {
  const packed = text.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Whether a link needs no compression.
 * @param {number} length Of the text.
 * @param {Attachments} attachments
 */
export function isShort(length, { included = [] }) {
  return included.reduce((sum, [, text]) => sum + text.length, length) <= LONGEST_PLAIN;
}

/**
 * @param {string} options
 * @param {string} text
 * @param {Attachments} attachments
 */
export function plainFragment(options, text, { included = [] }) {
  const files = included.map(([name, content]) => `&file=${escape(name)}&filesrc=${escape(content)}`);
  return `#${options}&src=${escape(text)}${files.join("")}`;
}

/**
 * @param {string} options
 * @param {string} text
 * @param {Attachments} attachments
 * @returns {Promise<string | undefined>} Nothing if the link would be too long to open.
 */
export async function shortestFragment(options, text, attachments) {
  if (isShort(text.length, attachments)) return plainFragment(options, text, attachments);
  const files = (attachments.included ?? []).map(([name, content]) => [`file=${escape(name)}&filez`, content]);
  const parts = [["z", text], ...files].map(([keys, content]) => ({ keys, blob: new Blob([content]) }));
  if (parts.reduce((sum, { blob }) => sum + blob.size, 0) > MOST_PACKED) return undefined;
  const packed = await Promise.all(parts.map(async ({ keys, blob }) => `&${keys}=${await pack(blob)}`));
  const fragment = `#${options}${packed.join("")}`;
  return fragment.length <= LONGEST_LINK ? fragment : undefined;
}
