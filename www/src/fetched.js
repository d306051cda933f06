// Starts the wasm that lies beside a script.

import init from "../../target/pkg/wavebits.js";

/**
 * @param {string} script The script's address.
 * @param {string} name
 */
export async function fetchBeside(script, name) {
  // The query names the release, so that no cache pairs this script with another's wasm.
  const url = new URL(name + new URL(script).search, script);
  if (url.protocol === "file:") throw new Error("a page that is read from disk needs wavebits.inline.js");
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return response;
}

/** @param {string} script The script's address. */
export async function startFetched(script) {
  await init({ module_or_path: await fetchBeside(script, "wavebits.wasm") });
}
