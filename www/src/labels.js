// How a text is known in the list of the user's texts.

/** @import { Attachments } from "./texts.js" */

/**
 * Its file's name, or else its first words.
 * @param {string} text
 * @param {Attachments} attachments
 */
export function nameOf(text, attachments) {
  return attachments.name || (text.match(/\S.{0,60}/)?.[0] ?? "");
}

/** @param {{ mcpu: string, time: number }} text */
export function about({ mcpu, time }) {
  return `${mcpu} · ${new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}`;
}
