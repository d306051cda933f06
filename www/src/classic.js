// What the two classic scripts share: the elements, and the API as the global `wavebits`.

import * as functions from "./api/index.js";
import { failure } from "./api/result.js";
import { defineElements } from "./widgets/index.js";

/**
 * The wasm starts only once something needs it, so a manual may put the script on every page.
 * @param {(script: string) => Promise<unknown>} startWasm Takes the script's address.
 */
export function install(startWasm) {
  if (customElements.get("wavebits-instruction")) return;
  const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);
  /** @type {Promise<void> | undefined} */
  let starting;
  let isReady = false;
  const start = () => (starting ??= startWasm(script?.src || document.baseURI).then(() => void (isReady = true)));
  const early = () => failure("the wasm has not started: first `await wavebits.ready`");
  const api = {
    get ready() {
      return start();
    },
  };
  for (const [name, call] of Object.entries(functions)) {
    const guarded = (/** @type {unknown[]} */ ...all) => (isReady ? Reflect.apply(call, undefined, all) : early());
    Object.assign(api, { [name]: guarded });
  }
  Object.assign(globalThis, { wavebits: api });
  defineElements(start, script?.dataset.explorer);
}
