import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { unsqueeze } from "../../www/src/unsqueeze.js";
import { ROOT } from "./harness.js";

test("what the explorer fetches unpacks to the wasm, byte for byte", async () => {
  const [packed, wasm] = await Promise.all(
    ["explorer.bin", "wavebits.wasm"].map((name) => readFile(join(ROOT, "dist", name))),
  );
  assert.ok(wasm.equals(unsqueeze(packed)));
});

test("a host's error page is refused", () => {
  assert.throws(() => unsqueeze(new TextEncoder().encode("<!doctype html>Not found")), /not packed wasm/);
});
