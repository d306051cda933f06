// Starts the wasm that lies beside a script.

import init from "../../target/pkg/wavebits.js";

/** @param {string} script The script's address. */
export async function startFetched(script) {
  // The query names the release, so that no cache pairs this script with another's wasm.
  const url = new URL(`wavebits.wasm${new URL(script).search}`, script);
  if (url.protocol === "file:") throw new Error("a page that is read from disk needs wavebits.inline.js");
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  await init({ module_or_path: response });
}
