// Writes links. The wasm reads them, in app/src/link.rs.

/** Longer texts are compressed in a shared link, and left out of the address bar. */
export const LONGEST_PLAIN = 2000;

/**
 * @param {string} options
 * @param {string} text
 */
export function plainFragment(options, text) {
  return `#${options}&src=${encodeURIComponent(text.toWellFormed())}`;
}

/**
 * @param {string} options
 * @param {string} text
 */
export async function shortestFragment(options, text) {
  if (text.length <= LONGEST_PLAIN) return plainFragment(options, text);
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${options}&z=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}
