// Draws what a key or a click has changed before the next one comes.
//
// Once Yew has drawn for 16 ms, it puts off all its work until a timer, and browsers take input before timers. The next
// key would then miss the menu that is opening, or overtake the choice that was just made.

import { drawNow } from "../../target/pkg/wavebits.js";

/** @param {Element} root The element that the explorer is mounted in. */
export function drawPromptly(root) {
  // Yew listens in the capture phase, so these come after it. Drawing can itself move the focus, hence the microtask.
  for (const type of ["keydown", "input", "change", "click", "focusout"]) {
    root.addEventListener(type, () => queueMicrotask(drawNow));
  }
}
