// What was typed stays until its owner deletes it.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { explorer, link, scratch } from "./harness.js";

/** Waits until "Your texts" has these names, newest first. */
async function lists(tab, expected) {
  await tab.page.bringToFront();
  await tab.until(async () => {
    await tab.click(".menu > button", "Your texts");
    await tab.find(".popup");
    const names = await tab.texts(".popup button span");
    await tab.press("Escape");
    await tab.shows(".popup", []);
    return names;
  }, expected);
}

async function append(tab, text) {
  await tab.page.bringToFront();
  await tab.focus();
  await tab.press("Control+End");
  await tab.page.keyboard.type(text);
}

for (const browser of ["chrome", "firefox"]) {
  describe(browser, async () => {
    const open = await explorer(after, browser);

    test("two tabs that edit one text keep one each", async (t) => {
      const first = await open(t, "#mcpu=gfx900");
      await first.retype("s_nop 1");
      await lists(first, ["s_nop 1"]);
      const second = await (await first.sibling()).visit();
      await second.choose("Your texts", "s_nop 1");
      await append(second, "2");
      await lists(second, ["s_nop 12", "s_nop 1"]);
      await append(first, "3");
      await lists(first, ["s_nop 13", "s_nop 12"]);
      for (const [tab, text] of [
        [first, "s_nop 13"],
        [second, "s_nop 12"],
      ]) {
        await tab.page.bringToFront();
        await tab.page.reload();
        await tab.holds(text);
      }
    });

    test("the last key before a tab closes is kept", async (t) => {
      const first = await open(t, "#mcpu=gfx900");
      const second = await first.sibling();
      await first.page.bringToFront();
      await first.retype("s_nop 4");
      await first.page.close({ runBeforeUnload: true });
      await second.until(async () => (await second.visit()).source(), "s_nop 4");
      await lists(second, ["s_nop 4"]);
    });

    test("every text that the first release saved opens, once", async (t) => {
      const tab = await open(t);
      const drafts = Array.from({ length: 12 }, (_, index) => ({
        v: 1,
        id: `mjr3k9x${index}`,
        time: 1_790_000_000_000 - index,
        options: `v=1&mcpu=${index % 2 ? "gfx1030&mattr=%2Bwavefrontsize64" : "gfx942"}&sel=2:1`,
        text: `; text ${index} é😀\ns_nop ${index}${"\ns_endpgm".repeat(index * 40)}`,
      }));
      await tab.page.evaluate((all) => {
        for (const draft of all) localStorage.setItem(`wavebits.draft.${draft.id}`, JSON.stringify(draft));
        localStorage.setItem("wavebits.draft.damaged", '{"text":');
      }, drafts);
      await tab.page.reload();
      await tab.shows(".instruction", ["s_nop 0"]);
      await tab.page.reload();
      const names = drafts.map((_, index) => `; text ${index} é😀`);
      await lists(tab, names);
      for (const [index, name] of names.entries()) {
        await tab.choose("Your texts", name);
        await tab.shows(".instruction", [`s_nop ${index}`]);
        await tab.shows(".total", new RegExp(`^${index * 40 + 1} instruction`));
        await tab.shows(
          ".target button:is([aria-expanded], [aria-pressed=true])",
          index % 2 ? /gfx1030,wave64/ : /gfx942$/,
        );
      }
      assert.deepEqual(await tab.page.evaluate(() => Object.keys(localStorage)), ["wavebits.draft.damaged"]);
    });
  });
}

describe("in Chromium alone", async () => {
  const open = await explorer(after);

  test("opened files push out only each other", async (t) => {
    const [tab, folder] = [await open(t, "#mcpu=gfx900"), await scratch(t)];
    await tab.retype("s_nop 1");
    const names = Array.from({ length: 14 }, (_, index) => `file${index}.s`);
    for (const name of names) {
      await writeFile(join(folder, name), `; ${name}`);
      await tab.open(join(folder, name));
      await tab.holds(`; ${name}`);
    }
    await lists(tab, [...names.slice(2).toReversed(), "s_nop 1"]);
  });

  test("a text has a name, a target and a time, and goes when it is deleted", async (t) => {
    const tab = await open(t, "#mcpu=gfx900");
    await tab.page.evaluate(() => (navigator.storage.persist = async () => (window.asked = true)));
    await tab.retype('; first\n.amdgcn_target "amdgcn-amd-amdhsa--gfx942"');
    await tab.retype("; second");
    assert.ok(await tab.page.evaluate("window.asked"));
    await tab.click(".menu > button", "Your texts");
    await tab.shows(".popup small", /^gfx900 · .*\d:\d\d.*,gfx942 · .*\d:\d\d/);
    await tab.click(".popup .deletable:last-child .delete");
    await tab.click(".delete", "Delete for good?");
    await tab.shows(".popup button span", ["; second"]);
    await tab.page.reload();
    await lists(tab, ["; second"]);
  });

  test("a text that is larger than localStorage survives a reload", async (t) => {
    const tab = await open(t, "#mcpu=gfx900");
    await tab.paste(`s_nop 1 ; ${"x".repeat(90)}\n`.repeat(80_000));
    await lists(tab, [`s_nop 1 ; ${"x".repeat(51)}`]);
    await tab.page.reload();
    await tab.shows(".total", /80,000 instructions/);
  });

  test("a lack of room is said for as long as it lasts", async (t) => {
    const tab = await open(t, link("gfx900", "s_nop 1"));
    await tab.page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      window.isFull = true;
      IDBObjectStore.prototype.put = function (...all) {
        if (window.isFull) throw new DOMException("", "QuotaExceededError");
        return put.apply(this, all);
      };
    });
    await append(tab, "2");
    await tab.shows(".unkept", /no room/);
    await tab.choose("Examples", "A loop");
    await tab.shows(".unkept", []);
    await append(tab, "s_nop 3");
    await tab.shows(".unkept", /no room/);
    await tab.page.goBack();
    await tab.holds("s_nop 12");
    await tab.shows(".unkept", /no room/);
    await tab.page.evaluate("isFull = false");
    await append(tab, "3");
    await tab.shows(".unkept", []);
  });
});
