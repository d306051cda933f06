// Starts a project with each tool, follows the blocks of docs/recipes.md, builds it, and edits its widget.

import { execSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, ROOT, scratch, Tab } from "../site/harness.js";
import { DIST, editAdd, host } from "../site/host.js";

const TOOLS = {
  Sphinx: { start: "sphinx-quickstart -q -p Manual -a Author", build: "sphinx-build -W -q . out" },
  mdBook: { start: "mdbook init --title Manual --ignore none", build: "mdbook build --dest-dir out" },
  MkDocs: { start: "mkdocs -q new .", build: "mkdocs -q build --strict --site-dir out" },
};

const sections = readFileSync(join(ROOT, "docs/recipes.md"), "utf8").split(/^## /m);
const browser = await launch();
after(() => browser.close());

for (const [tool, { start, build }] of Object.entries(TOOLS)) {
  test(tool, async (t) => {
    const cwd = await scratch(t);
    const run = (/** @type {string} */ line) => execSync(line, { cwd, env: { ...process.env, DIST }, stdio: "pipe" });
    run(start);
    const recipe = sections.find((section) => section.startsWith(tool)) ?? "";
    for (const [, file, block] of recipe.matchAll(/^(?:Add to `(.+?)`.*\n\n)?```\w+\n([^]+?)^```/gm)) {
      if (file) appendFileSync(join(cwd, file), `\n${block}`);
      else run(`set -e\n${block}`);
    }
    run(build);

    const { url } = await host(t, join(cwd, "out"));
    const tab = await Tab.create(browser, url);
    // MkDocs' theme names a script on another host, which the widget does not need.
    await tab.page.setRequestInterception(true);
    tab.page.on("request", (request) => (request.url().startsWith(url) ? request.continue() : request.abort()));
    await tab.page.goto(url);
    await editAdd(tab);
    await tab.page.screenshot({ path: join(ROOT, `target/recipe-${tool}.png`) });
  });
}
