// States of the explorer that are checked for access, and photographed.

import { readFileSync } from "node:fs";
import { link, ROOT } from "./harness.js";

const example = (name) => readFileSync(`${ROOT}/www/examples/${name}.s`, "utf8");

const NSA = "image_sample_c_d v[0:3], [v4, v9, v7, v12, v5, v20, v6, v8, v30, v15], s[0:7], s[8:11] dmask:0xf dim:3D";
const PORT = "s_nop 0\ns_waitcnt vmcnt(0)\nv_mac_f32 v0, v1, v2\nv_fmac_f32 v0, 1.5, v1\ns_endpgm";
const RACE = "ds_read_b32 v1, v0\nds_read_b32 v2, v0\ns_waitcnt lgkmcnt(1)\nv_add_f32 v0, v1, v2";

/** The fragment of each one's link. */
export const SCENES = {
  welcome: "",
  picker: "",
  short: link("gfx1100", "top:\n  s_waitcnt vmcnt(1) lgkmcnt(0)\n  s_cbranch_scc1 top"),
  branch: link("gfx1100", "top:\n  v_nop\n  s_cbranch_scc1 top", "&sel=3"),
  long: link("gfx1030", NSA),
  mixed: link("gfx906", "v_fma_mix_f32 v0, v1, v2, v3 op_sel:[0,1,0] op_sel_hi:[1,1,0]"),
  faulty: link("gfx900", "v_add3_u32 v0, s1, s2, v3\nv_ad_f32 v0, v1, v2\n.rept 3\ns_nop 0\n.endr"),
  stray: link("gfx1030", "D7610003 040D0E04\nD76D8000 040E0501 BF810000\n7E0202FF"),
  compare: link("gfx90a", PORT, "&view=compare&vs=gfx1100"),
  kernel: link("gfx942", example("occupancy"), "&view=kernel&sel=6"),
  registers: link("gfx942", example("pressure"), "&view=kernel&topic=registers&sel=18:27"),
  flow: link("gfx1100", example("loop"), "&view=kernel&topic=flow&sel=9"),
  findings: link("gfx900", RACE, "&view=kernel&topic=findings&sel=3"),
  lanes: link("gfx1100", "v_mov_b32 v0, v1 row_shr:1 bank_mask:0x7 bound_ctrl:1"),
  descriptor: link("gfx1030", "0x1000, 0, 256, 0x31016fac", "&as=buffer"),
  step: link("gfx1100", example("diverge"), "&view=run&sel=8&break=12"),
  launch: link("gfx1100", example("saxpy"), "&view=run&show=launch&groups=5&step=end"),
  reference: "#view=reference&q=fma",
  entry: "#view=reference&entry=v_add_f32",
  format: "#view=reference&section=formats&entry=VOP3P",
  flags: "#view=reference&section=tsflags&q=0xa80000000402",
};
