// Texts in localStorage that are on their way to the database: those that a closing page could not wait for, and those
// that the first release saved.

import { nameOf } from "../labels.js";
import { attempt } from "./attempt.js";

/** @import { Version } from "./database.js" */
/** @typedef {{ version: Version, stale: string[] }} Write */

const UNSAVED = "wavebits.unsaved.";
/** Version 1 of these is `{ v, id, time, options, text }`. */
const DRAFT = "wavebits.draft.";

/**
 * Where each version that waits is stored, by its key.
 * @type {Map<string, string>}
 */
const places = new Map();

/**
 * Uses localStorage, which is synchronous, since a closing page cannot wait for the database.
 * @param {Write} write
 */
export function post(write) {
  const { key } = write.version.summary;
  if (places.has(key)) return;
  attempt(() => {
    localStorage.setItem(UNSAVED + key, JSON.stringify(write));
    places.set(key, UNSAVED + key);
    write.stale.forEach(withdraw);
  });
}

/** @param {string} key Of a version that the database now has, or need not have. */
export function withdraw(key) {
  const name = places.get(key);
  if (name) attempt(() => localStorage.removeItem(name));
  places.delete(key);
}

/**
 * @param {string} name
 * @returns {Write | undefined}
 */
function read(name) {
  const stored = JSON.parse(localStorage.getItem(name) ?? "");
  if (name.startsWith(UNSAVED)) return stored.version.summary.key && stored;
  const { time, options, text } = stored;
  const id = name.slice(DRAFT.length);
  const mcpu = new URLSearchParams(options).get("mcpu") ?? "";
  const summary = { key: id, id, name: nameOf(text, {}), mcpu, time: Number(time) || 0, options, isTyped: true };
  return typeof options === "string"
    ? { version: { summary, contents: { text, attachments: {} } }, stale: [] }
    : undefined;
}

/** All that waits, oldest first. What cannot be read is left where it is. */
export function waiting() {
  const names = attempt(() => Object.keys(localStorage)) ?? [];
  const writes = [];
  for (const name of names.filter((other) => other.startsWith(UNSAVED) || other.startsWith(DRAFT))) {
    const write = attempt(() => read(name));
    if (!write) continue;
    places.set(write.version.summary.key, name);
    writes.push(write);
  }
  return writes.toSorted((a, b) => a.version.summary.time - b.version.summary.time);
}
