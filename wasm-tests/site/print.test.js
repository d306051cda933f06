// What comes out of a printer, read back from a PDF.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, describe, test } from "node:test";
import { launch, link } from "./harness.js";
import { DIST, host, manual, openTab } from "./host.js";

async function printed(tab) {
  const input = await tab.page.pdf({ timeout: 120_000 });
  return execFileSync("pdftotext", ["-", "-"], { input, encoding: "utf8" });
}

const LISTING = Array.from({ length: 150 }, (_, index) => `s_nop ${index} ; line${index}end`).join("\n");

for (const kind of ["chrome", "firefox"]) {
  describe(kind, async () => {
    const browser = await launch(kind);
    after(() => browser.close());

    async function open(t, body) {
      const { url } = await host(t, await manual(t, body));
      const tab = await openTab(t, browser, url);
      await tab.page.goto(url);
      await tab.find(">>> .bit");
      return tab;
    }

    test("figures that were never scrolled to are printed", async (t) => {
      const tab = await open(t, "<wavebits-instruction>s_nop 1</wavebits-instruction>".repeat(20));
      assert.equal((await printed(tab)).match(/BF800001/g)?.length, 20);
    });

    test("figures are drawn by the time that a script's call of print goes on", async (t) => {
      const tab = await open(t, "<wavebits-instruction>s_nop 1</wavebits-instruction>".repeat(20));
      const drawn = () => {
        dispatchEvent(new Event("beforeprint"));
        return [...document.body.children].filter((widget) => widget.shadowRoot.querySelector(".bit")).length;
      };
      assert.equal(await tab.page.evaluate(drawn), 20);
    });

    test("the explorer is printed whole, on the page and in a widget", async (t) => {
      const page = await (await openTab(t, browser, (await host(t, DIST)).url)).visit(link("gfx900", LISTING));
      for (const tab of [page, await open(t, `<wavebits-explorer>${LISTING}</wavebits-explorer>`)]) {
        await tab.page.bringToFront();
        const text = await printed(tab);
        assert.equal(text.match(/line\d+end/g)?.length, 150);
        assert.match(text, /Other generations/i);
      }
    });

    test("a widget that was restyled dark is printed light", { skip: kind === "firefox" }, async (t) => {
      const style = "<style>html { --wavebits-background: #000; --wavebits-text: #fff }</style>";
      const tab = await open(t, `${style}<wavebits-instruction theme="dark">s_nop 1</wavebits-instruction>`);
      await tab.page.emulateMediaType("print");
      const colours = (node) => [getComputedStyle(node).backgroundColor, getComputedStyle(node).color];
      assert.deepEqual(await tab.page.$eval(">>> .figure", colours), ["rgb(255, 255, 255)", "rgb(27, 32, 40)"]);
    });
  });
}
