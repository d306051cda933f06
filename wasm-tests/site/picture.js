// Takes the README's picture of the built site: `node picture.js FILE`.

import { launch, link, serve, Tab } from "./harness.js";

/** It has a loop, a missing wait, and an instruction with a figure of lanes. */
const SOURCE = `; Sums of products, with a wait that is too weak.
sum:
  v_mov_b32 v1, 0
next:
  global_load_b32 v2, v0, s[0:1]
  global_load_b32 v3, v0, s[2:3]
  v_add_nc_u32 v0, 0x80, v0
  s_waitcnt vmcnt(1)
  v_fmac_f32 v1, v2, v3
  s_add_i32 s4, s4, -1
  s_cmp_lg_u32 s4, 0
  s_cbranch_scc1 next

  v_add_f32 v1, v1, v1 row_shr:1
  v_add_f32 v1, v1, v1 row_shr:2
  global_store_b32 v0, v1, s[0:1]
  s_endpgm`;

const [server, browser] = await Promise.all([serve(), launch()]);
try {
  const tab = await Tab.create(browser, server.url);
  await tab.page.setViewport({ width: 1280, height: 700 });
  await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "light" }]);
  await tab.visit(link("gfx1100", SOURCE, "&sel=15"));
  await tab.shows(".problem.error", /vmcnt/);
  await tab.page.screenshot({ path: process.argv[2] });
  if (tab.errors.length) throw new Error(tab.errors.join("\n"));
} finally {
  await browser.close();
  server.close();
}
