// Starts the wasm from a copy inside the script, for pages that cannot fetch it.

import init from "../../target/pkg/wavebits.js";
import base64 from "../../target/pkg/wavebits.wasm.zlib";

export async function startEmbedded() {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const wasm = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  await init({ module_or_path: new Response(wasm).arrayBuffer() });
}
