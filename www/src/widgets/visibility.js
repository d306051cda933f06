// Puts off drawing a widget until it is near the screen, or the page is printed.

import { drawNow } from "../../../target/pkg/wavebits.js";

/** @type {Map<Element, () => void>} */
const waiting = new Map();
/** @type {IntersectionObserver | undefined} */
let observer;

/** @param {Element} element */
function draw(element) {
  const action = waiting.get(element);
  forget(element);
  action?.();
}

/**
 * @param {Element} element
 * @param {() => void} action
 */
export function whenSeen(element, action) {
  if (!observer) {
    const seen = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const entry of entries) if (entry.isIntersecting) draw(entry.target);
    };
    observer = new IntersectionObserver(seen, { rootMargin: "600px" });
    addEventListener("beforeprint", () => {
      waiting.forEach((_, unseen) => draw(unseen));
      drawNow();
    });
  }
  waiting.set(element, action);
  observer.observe(element);
}

/** @param {Element} element */
export function forget(element) {
  waiting.delete(element);
  observer?.unobserve(element);
}
