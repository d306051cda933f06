// For everyone: no violation of axe-core's rules, nothing wider than a phone, and menus that work by keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { explorer } from "./harness.js";
import { SCENES } from "./scenes.js";

const open = await explorer(after);

for (const [name, fragment] of Object.entries(SCENES)) {
  test(`${name}: axe-core finds nothing in either theme, and it fits 320 px`, async (t) => {
    const tab = await open(t, fragment);
    await tab.page.evaluate(axe.source);
    // Tall enough for axe-core to see all of the pane.
    await tab.page.setViewport({ width: 1280, height: 2400 });
    if (name === "picker") await tab.click(".picker > button");
    if (name === "findings") await tab.find(".related");
    for (const value of ["light", "dark"]) {
      await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      const { violations } = /** @type {axe.AxeResults} */ (await tab.page.evaluate("axe.run()"));
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      assert.deepEqual(found, []);
    }
    await tab.page.setViewport({ width: 320, height: 740 });
    await tab.until(() => tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
  });
}

test("Tab leaves the editor, and a menu opens, moves and closes by keyboard", async (t) => {
  const tab = await open(t);
  const focused = () => tab.page.evaluate(() => document.activeElement?.textContent?.trim());
  await tab.focus();
  await tab.press("Shift+Tab");
  await tab.until(focused, "Share");
  await tab.press(...Array(6).fill("Shift+Tab"), "Enter");
  await tab.until(focused, /^A bit of everything/);
  await tab.press("Escape");
  await tab.until(focused, "Examples");
  await tab.press("Enter");
  await tab.until(focused, /^A bit of everything/);
  await tab.press("ArrowDown");
  await tab.until(focused, /^Machine code as hex/);
  await tab.press("Enter");
  await tab.holds(/^D6130000/);
});
