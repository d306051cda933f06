// Reads pages out of the one file that holds them all: a line of JSON with each one's place, and then their bytes.

import { kept, pageName, respond } from "./store.js";

/** @type {Record<string, string>} */
const TYPES = { html: "text/html; charset=utf-8", png: "image/png", svg: "image/svg+xml" };

/** @type {Promise<Map<string, Blob>> | undefined} */
let pages;

/** @param {Response} archive */
async function unpack(archive) {
  const bytes = new Uint8Array(
    await new Response(archive.body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
  );
  const start = bytes.indexOf(10) + 1;
  /** @type {Record<string, [number, number]>} */
  const places = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  const all = new Blob([bytes.subarray(start)]);
  const typeOf = (/** @type {string} */ path) => TYPES[path.replace(/.*\./, "")];
  return new Map(
    Object.entries(places).map(([path, [from, to]]) => [pageName(path), all.slice(from, to, typeOf(path))]),
  );
}

/** @param {string} path */
export async function archived(path) {
  const archive = pages ? undefined : await kept(RELEASE.archive);
  if (archive) pages ??= unpack(archive);
  const page = (await pages)?.get(pageName(path));
  // The host never served this page, so it gets the headers of the explorer's.
  return page && respond(page, (await kept(""))?.headers);
}
