// Lets a test hold back the page's timers, so that nothing it does races them, however slow the machine is.

/** Runs in each page before the page's own scripts. */
export function installTimers() {
  const { setTimeout: start, clearTimeout: stop } = window;
  /** For each timer that is due and held, the one that looks at it again. */
  const held = new Map();
  const timers = {
    /** While a click is aimed, the timers that follow a pause wait, since what they draw can move its target. */
    isAiming: false,
    /** While this gives true, the next slice of long work waits. */
    holdsWork: () => false,
    now: Date.now,
  };
  const setTimeout = (/** @type {Function} */ then, delay = 0, /** @type {unknown[]} */ ...values) => {
    // This finds the timer of `Platform.continueLater`.
    const isWork = String(then).includes(".step()");
    const fire = () => {
      const mustWait = (timers.isAiming && delay > 0) || (isWork && timers.holdsWork());
      if (mustWait) return void held.set(id, start(fire, 10));
      held.delete(id);
      then(...values);
    };
    const id = start(fire, delay);
    return id;
  };
  const clearTimeout = (/** @type {number} */ id) => [id, held.get(id)].forEach((timer) => stop(timer));
  addEventListener("pointerup", () => (timers.isAiming = false), { capture: true });
  Object.assign(window, { setTimeout, clearTimeout, timers });
}

/**
 * Stops long work whenever its progress is shown in words that match `pattern`. It also `shortens` each slice as on a
 * very slow machine, so that the work lasts long enough to be shown. Returns a function that undoes both.
 * @param {{ page: import("puppeteer-core").Page, scope: string }} tab
 */
export async function holdWork(tab, pattern = /./, { shortens = true } = {}) {
  const hold = (/** @type {Element} */ root, /** @type {string} */ source, /** @type {number} */ tick) => {
    const timers = Reflect.get(window, "timers");
    let ahead = 0;
    Date.now = () => timers.now() + (ahead += tick);
    timers.holdsWork = () => new RegExp(source).test(root.querySelector(".toast:has(progress)")?.textContent ?? "");
  };
  await tab.page.$eval(`${tab.scope}.wavebits`, hold, pattern.source, shortens ? 15 : 0);
  return () => tab.page.evaluate("Date.now = timers.now; timers.holdsWork = () => false");
}
