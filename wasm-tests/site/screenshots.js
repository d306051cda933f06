// Photographs the built site: `node screenshots.js FOLDER [PATTERN]` writes SCENE-WIDTH-THEME.png for those that match.

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { launch, serve, Tab } from "./harness.js";
import { SCENES } from "./scenes.js";

const SCREENS = [
  { width: 360, height: 740, deviceScaleFactor: 2 },
  { width: 1280, height: 860 },
  { width: 1920, height: 1080 },
];

const [folder, pattern = ""] = process.argv.slice(2);
await mkdir(folder, { recursive: true });
const [server, browser] = await Promise.all([serve(), launch()]);
try {
  for (const [scene, fragment] of Object.entries(SCENES)) {
    for (const screen of SCREENS) {
      for (const value of ["light", "dark"]) {
        const name = `${scene}-${screen.width}-${value}`;
        if (!new RegExp(pattern).test(name)) continue;
        const tab = await Tab.create(browser, server.url);
        await tab.page.setViewport(screen);
        await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
        await tab.visit(fragment);
        if (scene === "picker") await tab.click(".picker > button");
        await tab.page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
        await tab.page.browserContext().close();
        if (tab.errors.length) throw new Error(`${name}: ${tab.errors.join("\n")}`);
      }
    }
  }
} finally {
  await browser.close();
  server.close();
}
