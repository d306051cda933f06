//! Registers, LDS, metadata and flow.

use super::{found, on};
use wavebits_core::Target;
use wavebits_core::document::Document;

fn kernel(code: &str, settings: &str) -> String {
    format!(
        "k: {code} | .rodata | .p2align 6 | .amdhsa_kernel k | .amdhsa_next_free_vgpr 8 | .amdhsa_next_free_sgpr 8 | \
         .amdhsa_group_segment_fixed_size 256 | {settings} | .end_amdhsa_kernel"
    )
}

#[test]
fn code_stays_within_its_descriptor() {
    for (mcpu, code, settings, expected) in [
        ("gfx900", "v_mov_b32 v7, 0 | s_endpgm", "", ""),
        ("gfx900", "v_mov_b32 v8, 0 | v_mov_b32 v9, 0 | s_endpgm", "", "2 error allocation"),
        ("gfx900", "s_mov_b32 s40, 0 | s_endpgm", "", "1 error allocation"),
        ("gfx1030", "s_mov_b32 s40, 0 | s_endpgm", "", ""),
        ("gfx90a", "v_accvgpr_write_b32 a3, 0 | s_endpgm", ".amdhsa_accum_offset 4", ""),
        ("gfx90a", "v_accvgpr_write_b32 a4, 0 | s_endpgm", ".amdhsa_accum_offset 4", "1 error allocation"),
        ("gfx900", "v_mov_b32 v1, 8 | ds_read_b64 v[2:3], v1 offset:240 | s_endpgm", "", ""),
        ("gfx900", "v_mov_b32 v1, 8 | ds_read_b64 v[2:3], v1 offset:248 | s_endpgm", "", "2 warning allocation"),
        ("gfx900", "v_mov_b32 v1, 0 | ds_write2st64_b32 v1, v0, v0 offset1:1 | s_endpgm", "", "2 warning allocation"),
        ("gfx900", "v_mov_b32 v1, 0 | ds_write2_b32 v1, v0, v0 offset1:63 | s_endpgm", "", ""),
        ("gfx900", "v_add_u32 v2, s0, v0 | s_endpgm", "", ""),
        ("gfx900", "v_add_u32 v2, s0, v1 | s_endpgm", "", "1 warning unwritten"),
        ("gfx900", "v_add_u32 v2, s0, v1 | s_endpgm", ".amdhsa_system_vgpr_workitem_id 1", ""),
        ("gfx900", "s_cbranch_scc0 on | v_mov_b32 v1, 0 | on: v_add_u32 v2, s0, v1 | s_endpgm", "", ""),
        ("gfx900", "v_mov_b32 v1, 0", "", "1 error end"),
        ("gfx900", "s_branch 1 | v_add_f32 v0, 1.5, v0 | s_endpgm", "", "1 error middle"),
    ] {
        assert_eq!(found(mcpu, &kernel(code, settings)), expected, "{mcpu}: {code}");
    }
}

#[test]
fn an_excerpt_may_read_anything_and_stop_anywhere() {
    assert_eq!(found("gfx900", "v_add_u32 v200, s90, v1"), "");
}

#[test]
fn metadata_agrees_with_the_descriptor() {
    let messages = |lds: u32, lanes: u32| {
        let metadata = format!(
            ".amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n- {{.name: k, .symbol: k.kd, .kernarg_segment_size: 0, \
             .kernarg_segment_align: 4, .group_segment_fixed_size: {lds}, .private_segment_fixed_size: 0, .wavefront_size: {lanes}, \
             .sgpr_count: 8, .vgpr_count: 8, .max_flat_workgroup_size: 64}}\n.end_amdgpu_metadata"
        );
        let findings = on("gfx900", &format!("{}\n{metadata}", kernel("s_endpgm", ""))).check();
        Vec::from_iter(findings.into_iter().map(|finding| finding.message))
    };
    assert_eq!(messages(256, 64), [""; 0]);
    assert_eq!(
        messages(128, 64),
        ["the metadata of `k` has 128 for .group_segment_fixed_size, and its descriptor has 256"]
    );
    assert_eq!(messages(256, 32), ["the metadata of `k` has 32 for .wavefront_size, and its descriptor has 64"]);
}

#[test]
fn a_line_with_an_error_may_be_the_wait() {
    let source = "ds_read_b32 v1, v0\ns_waitcnt lgkm\nv_mov_b32 v2, v1\nds_read_b32 v1, v0\nv_mov_b32 v2, v1";
    let findings = Document::new(source, Target::new("gfx900", "").unwrap().into()).check();
    assert_eq!(Vec::from_iter(findings.iter().map(|finding| finding.site.line)), [Some(4)]);
}

#[test]
fn any_bytes_can_be_checked() {
    let mut random = fastrand::Rng::with_seed(17);
    for generation in wavebits_core::Generation::all() {
        let words = Vec::from_iter((0..3000).map(|_| format!("{:08X}", random.u32(..))));
        let document = Document::new(words.join("\n"), Target::from(generation.representative()).into());
        let findings = document.check();
        assert!(!findings.is_empty() && findings.iter().all(|finding| finding.fix.is_none()), "{}", generation.name());
    }
}

/// llvm-mca gives each of these 16 cycles, which is what LLVM pads by.
#[test]
fn every_integer_wmma_of_cdna_5_is_a_slow_one() {
    for mcpu in ["gfx1250", "gfx1251"] {
        for (first, rule) in [
            ("v_wmma_i32_16x16x64_iu8 v[8:15], v[16:23], v[24:31], v[8:15]", "slow-wmma-result"),
            ("v_wmma_i32_16x16x16_iu8 v[8:15], v[0:1], v[2:3], v[8:15]", "slow-wmma-result"),
            ("v_wmma_i32_16x16x32_iu4 v[8:15], v[0:1], v[2:3], v[8:15]", "slow-wmma-result"),
            ("v_swmmac_i32_16x16x64_iu4 v[8:15], v[0:1], v[4:7], v20", "slow-swmmac-result"),
        ] {
            assert_eq!(found(mcpu, &format!("{first} | v_mov_b32 v40, v8")), format!("2 error {rule}"), "{mcpu}");
        }
    }
}
