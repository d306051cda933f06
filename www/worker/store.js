// Keeps the files of one release in a cache of its own. Nothing of another release gets in.

/** The site's root. Several sites may share an origin, and so their caches. */
export const ROOT = new URL("./", location.href).href;
const PREFIX = `wavebits ${ROOT} `;
const CACHE = PREFIX + RELEASE.name;

/**
 * A page's name, however its host spells the address.
 * @param {string} path
 */
export function pageName(path) {
  return path
    .replace(/[?#].*/, "")
    .replace(/(^|\/)index\.html$/, "$1")
    .replace(/\.html$/, "");
}

/** @param {string} path */
export function isPage(path) {
  return RELEASE.folders.some((folder) => path.startsWith(`${folder}/`));
}

/** @param {string} path */
export function kept(path) {
  return caches.match(ROOT + path, { cacheName: CACHE, ignoreVary: true });
}

/**
 * A response with the host's headers, such as its Content-Security-Policy. It is a new one, since browsers refuse to show
 * one that was redirected.
 * @param {Blob} body
 * @param {Headers} [original]
 */
export function respond(body, original) {
  const headers = new Headers(original);
  // These headers describe the original transfer, and would be wrong for the kept body.
  for (const name of ["Content-Encoding", "Content-Length", "Content-Type", "ETag", "Vary"]) headers.delete(name);
  return new Response(body, { headers });
}

/**
 * @param {string} path
 * @param {Response} response
 */
async function put(path, response) {
  await (await caches.open(CACHE)).put(ROOT + path, response);
}

/**
 * Tries the browser's own cache first, so that a first visit fetches nothing twice.
 * @param {string} path
 * @param {(body: Blob) => Promise<boolean>} isRight
 */
async function download(path, isRight) {
  for (const cache of /** @type {const} */ (["force-cache", "reload"])) {
    const response = await fetch(ROOT + path, { cache });
    const body = await response.blob();
    if (response.ok && (await isRight(body))) return respond(body, response.headers);
  }
  throw new Error(`the server has no ${ROOT + path} of this release`);
}

/** @param {Blob} body */
async function sha256(body) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await body.arrayBuffer()));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Some hosts add to the HTML that they serve, so a page is known by the files that it names, not by a hash.
 * @param {Blob} body
 */
async function isOurPage(body) {
  return (await body.text()).includes(RELEASE.query);
}

/** @param {string} path A key of `RELEASE.files`. */
export function fetchFile(path) {
  return download(path, async (body) => (await sha256(body)) === RELEASE.files[path]);
}

/**
 * @param {string} path A key of `RELEASE.files`.
 * @param {Response} [response] What `fetchFile` gave.
 */
export async function keepFile(path, response) {
  if (!(await kept(path))) await put(path, response ?? (await fetchFile(path)));
}

/**
 * Keeps a page or a picture, and first the files that it needs.
 * @param {string} path
 * @param {Response} response
 */
export async function keepPage(path, response) {
  if (!response.ok) return;
  const body = await response.blob();
  if (body.type.startsWith("text/html")) {
    const html = await body.text();
    if (!html.includes(RELEASE.query)) return;
    await Promise.all(Object.keys(RELEASE.files).map((file) => html.includes(file) && keepFile(file)));
  }
  await put(pageName(path), respond(body, response.headers));
}

/** The releases that were installed to the end, oldest first, apart from this one. */
async function earlierCaches() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  const explorers = await Promise.all(names.map((cacheName) => caches.match(ROOT, { cacheName })));
  return { all: names, last: names.findLast((_, index) => explorers[index]) };
}

/** Keeps this release's version of each file and page that the last one had. */
async function carryOver() {
  const { last } = await earlierCaches();
  for (const { url } of last ? await (await caches.open(last)).keys() : []) {
    const path = pageName(url.slice(ROOT.length));
    const file = Object.keys(RELEASE.files).find((other) => pageName(other) === path);
    if (file) await keepFile(file);
    else if (isPage(path))
      await keepPage(path, await fetch(/(\/|\.[a-z]+)$/.test(path) ? url : `${url}.html`, { cache: "no-cache" }));
  }
}

/** If any file is missing or of another release, this fails, and the last release stays in use. */
export async function install() {
  const [page] = await Promise.all([download("", isOurPage), ...RELEASE.explorer.map((file) => keepFile(file))]);
  await carryOver();
  await put("", page);
}

/** The last release stays, since an open page may still ask for its files. */
export async function dropOldReleases() {
  const { all, last } = await earlierCaches();
  await Promise.all(all.filter((name) => name !== last).map((name) => caches.delete(name)));
}
