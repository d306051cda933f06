// The styles need no newer browser than docs/widgets.md promises. esbuild lowers syntax, but leaves functions alone.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { DIST } from "./host.js";

/** Chrome 123, Firefox 128 and Safari 17.5 have each of these. Look a new one up before adding it. */
const KNOWN = `calc clamp min max minmax fit-content repeat var color-mix light-dark inset linear-gradient
  repeating-linear-gradient is where not has host nth-child`.split(/\s+/);

test("the styles use only functions that the oldest supported browsers have", async () => {
  for (const name of ["explorer.css", "site.css"]) {
    const used = new Set((await readFile(join(DIST, name), "utf8")).match(/(?<![@a-z-])[a-z-]+(?=\()/g));
    assert.ok(used.has("var"));
    assert.deepEqual(
      [...used].filter((other) => !KNOWN.includes(other)),
      [],
    );
  }
});
