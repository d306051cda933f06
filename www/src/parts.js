// Starts the site's wasm, which comes in two parts. app/src/deferred.rs says what the first can do alone.

import init, { setSecondPartMissing } from "../../target/pkg/wavebits.js";
import { fetchBeside } from "./fetched.js";

/**
 * @param {string} script The script's address.
 * @returns {Promise<() => Promise<void>>} A function that fetches the second part, and adds it.
 */
export async function startFirstPart(script) {
  const first = await init({ module_or_path: await fetchBeside(script, "first.wasm") });
  setSecondPartMissing(true);
  return async () => {
    const bytes = await (await fetchBeside(script, "second.wasm")).arrayBuffer();
    await WebAssembly.instantiate(bytes, { first: { ...first } });
    setSecondPartMissing(false);
  };
}
