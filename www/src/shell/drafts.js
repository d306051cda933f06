// The texts that the user has worked on. Each has a key of its own, so that no tab, link or example overwrites another.

/**
 * @typedef {object} Draft
 * @property {number} v The format, which later releases must still read.
 * @property {string} id
 * @property {number} time When it was saved, in milliseconds since 1970.
 * @property {string} options The rest of the state, as in a link.
 * @property {string} text
 */

const VERSION = 1;
const PREFIX = "wavebits.draft.";
const MOST = 12;
/** No browser stores more than this, and finding that out would take long. */
const LONGEST = 5 << 20;

/**
 * This page's drafts, so that Back finds them even where storage is full or forbidden.
 * @type {Map<string, Draft>}
 */
const unstored = new Map();

/**
 * @param {string} id
 * @returns {Draft | undefined}
 */
export function findDraft(id) {
  try {
    const draft = unstored.get(id) ?? JSON.parse(localStorage.getItem(PREFIX + id) ?? "");
    return typeof draft.text === "string" && typeof draft.options === "string" ? { ...draft, id } : undefined;
  } catch {
    return undefined;
  }
}

/** Every draft, newest first. */
export function allDrafts() {
  const ids = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) ids.add(key.slice(PREFIX.length));
  } catch {
    // Storage is forbidden here.
  }
  return [...ids].flatMap((id) => findDraft(id) ?? []).toSorted((a, b) => b.time - a.time);
}

/**
 * @param {string} id
 * @param {string} options
 * @param {string} text
 * @returns {boolean} Whether it will survive a reload.
 */
export function saveDraft(id, options, text) {
  const draft = { v: VERSION, id, time: Date.now(), options, text };
  unstored.set(id, draft);
  if (text.length > LONGEST) return false;
  try {
    const isNew = localStorage.getItem(PREFIX + id) === null;
    localStorage.setItem(PREFIX + id, JSON.stringify(draft));
    unstored.delete(id);
    if (isNew) for (const old of allDrafts().slice(MOST)) localStorage.removeItem(PREFIX + old.id);
    return true;
  } catch {
    return false;
  }
}
