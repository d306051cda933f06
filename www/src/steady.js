// Keeps the bits under the pointer while they are flipped, though the text above them grows and shrinks.

/** The elements whose height moves the bits below them. */
const ABOVE = ".source, .inspector > .heading, .inspector > .diagram .cells";

/** @param {Element} root The element that the explorer is mounted in. */
export function steadyBits(root) {
  /** @type {Animation[]} */
  let holds = [];
  const inDiagram = (/** @type {Event} */ { target }) => target instanceof Element && target.closest(".diagram");
  const release = () => holds.splice(0).forEach((hold) => hold.cancel());

  root.addEventListener("pointerdown", (event) => {
    if (holds.length || !inDiagram(event)) return;
    // An animation fixes the height without touching the `style` attribute, which belongs to the views.
    const hold = (/** @type {Element} */ part, /** @type {string[]} */ ...limits) => {
      const height = `${part.getBoundingClientRect().height}px`;
      const style = Object.fromEntries(limits.map((limit) => [limit, height]));
      if (style.maxHeight) style.overflowY = "clip";
      return part.animate([style, style], { fill: "forwards" });
    };
    holds = Array.from(root.querySelectorAll(ABOVE), (part) => hold(part, "minHeight", "maxHeight"));
    // If the inspector got shorter, its pane would scroll and move the bits.
    holds.push(...Array.from(root.querySelectorAll(".inspector"), (part) => hold(part, "minHeight")));
  });
  // Touch fires `pointerleave` after every tap, so for touch only a tap outside the diagram releases the heights.
  const isMouse = (/** @type {Event} */ event) => event instanceof PointerEvent && event.pointerType === "mouse";
  root.addEventListener("pointermove", (event) => isMouse(event) && !inDiagram(event) && release());
  root.addEventListener("pointerleave", (event) => isMouse(event) && release());
  root.addEventListener("click", (event) => inDiagram(event) || release(), { capture: true });
}
