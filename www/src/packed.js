// Starts the wasm from a copy inside the script, for pages that cannot fetch it.

import init from "../../target/pkg/wavebits.js";
import base64 from "../../target/pkg/explorer.bin";
import { unsqueeze } from "./unsqueeze.js";

export async function startPacked() {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  await init({ module_or_path: unsqueeze(bytes) });
}
