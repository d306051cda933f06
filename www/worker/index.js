// The service worker. The explorer comes from the cache, whole. Other pages come from the host while it answers.

import { archived } from "./archive.js";
import { dropOldReleases, fetchFile, install, isPage, keepFile, keepPage, kept, pageName, ROOT } from "./store.js";

/** How long a host may take over a page that is kept, in milliseconds. */
const PATIENCE = 2500;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @param {string} url */
function pathOf(url) {
  return url.startsWith(ROOT) ? url.slice(ROOT.length).replace(/#.*/, "") : undefined;
}

function notKept() {
  const html = `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>Offline</title>
<link rel="icon" href="${ROOT}icon.svg">
<p>There is no network, and this page has not been kept. <a href="${ROOT}">The explorer</a> still works.`;
  return new Response(html, { status: 503, headers: { "Content-Type": "text/html; charset=utf-8" } });
}

/**
 * @param {FetchEvent} event
 * @param {string} path
 */
async function page(event, path) {
  const fetching = fetch(event.request).then(async (response) => {
    // Show the page even if it cannot be kept, as on a full disk.
    event.waitUntil(keepPage(path, response.clone()).catch(() => {}));
    // Wait for the whole body, so that a host that hangs halfway counts as slow.
    await response.clone().blob();
    return response;
  });
  const answered = fetching.catch(() => undefined);
  event.waitUntil(answered);
  /** @type {Response | undefined} */
  const prompt = await Promise.race([answered, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  if (prompt && prompt.status < 500) return prompt;
  return (await kept(pageName(path))) ?? (await archived(path)) ?? (await answered) ?? notKept();
}

/**
 * @param {FetchEvent} event
 * @param {string} path
 */
async function file(event, path) {
  const found = await kept(path);
  if (found) return found;
  const response = await fetchFile(path);
  event.waitUntil(keepFile(path, response.clone()).catch(() => {}));
  return response;
}

/**
 * @param {FetchEvent} event
 * @param {string} path
 */
function answer(event, path) {
  const orFetch = (/** @type {Response | undefined} */ found) => found ?? fetch(event.request);
  if (Object.hasOwn(RELEASE.files, path)) return file(event, path);
  if (pageName(path) === "") return kept("").then(orFetch);
  if (isPage(path)) return page(event, path);
  // A page of the last release that is still open, or of the next.
  if (path.includes("?v=")) return caches.match(ROOT + path).then(orFetch);
  return undefined;
}

/**
 * Does what `www/src/offline.js` asks, and says whether every page is kept.
 * @param {{ read?: string[], everything?: boolean }} request
 */
async function keep({ read = [], everything }) {
  for (const path of [...read.map(pathOf), ...RELEASE.manual]) {
    if (path === undefined || !isPage(path) || (await kept(pageName(path)))) continue;
    // The browser's own cache has what was just read, but may have the rest from another release.
    const cache = read.includes(ROOT + path) ? "force-cache" : "no-cache";
    const response = await fetch(ROOT + path, { cache, signal: AbortSignal.timeout(30_000) }).catch(() => undefined);
    if (!response) break;
    await keepPage(path, response);
  }
  if (everything) {
    await Promise.all(Object.keys(RELEASE.files).map((path) => path === RELEASE.archive || keepFile(path)));
    await keepFile(RELEASE.archive);
  }
  return { everything: Boolean(await kept(RELEASE.archive)) };
}

worker.addEventListener("install", (event) => event.waitUntil(install().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldReleases().then(() => worker.clients.claim())));

worker.addEventListener("fetch", (event) => {
  const path = pathOf(event.request.url);
  const response = event.request.method === "GET" && path !== undefined && answer(event, path);
  if (response) event.respondWith(response);
});

worker.addEventListener("message", (event) => {
  const reply = keep(event.data).catch((error) => ({ error: error.message }));
  event.waitUntil(reply.then((message) => event.ports[0].postMessage(message)));
});
