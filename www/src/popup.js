// Shows a menu's list over everything else, beside its button and within the window.

const GAP = 4;
const EDGE = 8;
const TALLEST = 720;

/**
 * @param {HTMLElement} popup
 * @param {HTMLElement} button
 */
export function showPopup(popup, button) {
  popup.showPopover();
  // A search shortens the list, which must not make it jump.
  const { width, height } = popup.getBoundingClientRect();
  const { style } = popup;
  style.width = `${Math.ceil(width)}px`;
  // Any ancestor may scroll, and those in other shadow roots send no event here.
  const follow = () => {
    if (!popup.isConnected) return;
    const { top, bottom, left } = button.getBoundingClientRect();
    const above = top - GAP - EDGE;
    const below = innerHeight - bottom - GAP - EDGE;
    const opensDown = below >= Math.min(height, above);
    const room = Math.min(innerWidth, document.documentElement.clientWidth) - EDGE;
    style.maxHeight = `${Math.min(opensDown ? below : above, TALLEST)}px`;
    style.left = `${Math.max(EDGE, Math.min(left, room - popup.offsetWidth))}px`;
    style.top = `${opensDown ? bottom + GAP : top - GAP - popup.offsetHeight}px`;
    requestAnimationFrame(follow);
  };
  follow();
}
