// What everyone does in the first minute, in both browsers.

import { after, describe, test } from "node:test";
import { explorer } from "./harness.js";

for (const browser of /** @type {const} */ (["chrome", "firefox"])) {
  describe(browser, async () => {
    const open = await explorer(after, browser);

    test("hex is typed, a bit flips, and a reload keeps the result", async (t) => {
      const tab = await open(t, "#mcpu=gfx1100");
      await tab.retype("7E0202FF 40490FDB");
      await tab.click("[data-bit='18']");
      await tab.holds("7E0602FF 40490FDB");
      await tab.page.reload();
      await tab.holds("7E0602FF 40490FDB");
    });
  });
}
