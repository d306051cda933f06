//! When a write ends a value's life, and when it does not.

use crate::analyze;
use wavebits_core::{Register, RegisterFile};

fn v(number: u32) -> Register {
    Register::new(RegisterFile::Vgpr, number).unwrap()
}

/// Whether the value that v1 gets first is still live before `middle`, which comes before a store of it.
#[track_caller]
fn survives(mcpu: &str, middle: &str) -> bool {
    let analysis = analyze(mcpu, &format!("v_mov_b32 v1, 7 | {middle} | ds_write_b32 v0, v1 | s_endpgm"));
    analysis.live_before(1).contains(v(1))
}

const IF: &str = "s_and_saveexec_b64 s[0:1], vcc";
const END: &str = "s_or_b64 exec, exec, s[0:1]";

#[test]
fn a_write_by_all_the_lanes_that_read_ends_the_life() {
    let cases = [
        "v_mov_b32 v1, 0".into(),
        format!("{IF} | v_mov_b32 v1, 0"),
        format!("{IF} | {END} | v_mov_b32 v1, 0"),
        // Both arms write it, in each of LLVM's two spellings.
        format!(
            "{IF} | s_xor_b64 s[0:1], exec, s[0:1] | s_cbranch_execz else | v_mov_b32 v1, 0 | else: s_andn2_saveexec_b64 s[0:1], s[0:1] | s_cbranch_execz end | v_mov_b32 v1, 1 | end: {END}"
        ),
        format!(
            "{IF} | s_xor_b64 s[0:1], exec, s[0:1] | v_mov_b32 v1, 0 | s_or_saveexec_b64 s[0:1], s[0:1] | s_xor_b64 exec, exec, s[0:1] | v_mov_b32 v1, 1 | {END}"
        ),
        // Every lane runs a divergent loop at least once.
        format!(
            "s_mov_b64 s[0:1], 0 | top: v_mov_b32 v1, v2 | v_cmp_eq_u32 vcc, 0, v1 | s_or_b64 s[0:1], vcc, s[0:1] | s_andn2_b64 exec, exec, s[0:1] | s_cbranch_execnz top | {END}"
        ),
        "s_mov_b64 exec, s[4:5] | s_mov_b64 exec, -1 | v_mov_b32 v1, 0 | s_mov_b64 exec, s[6:7]".into(),
    ];
    cases.iter().for_each(|middle: &String| assert!(!survives("gfx900", middle), "{middle}"));
}

#[test]
fn a_write_under_a_partial_exec_does_not() {
    let cases = [
        ("gfx900", format!("{IF} | v_mov_b32 v1, 0 | {END}")),
        ("gfx900", format!("{IF} | s_cbranch_execz end | v_mov_b32 v1, 0 | end: {END}")),
        ("gfx900", "s_mov_b64 exec, 15 | v_mov_b32 v1, 0 | s_mov_b64 exec, -1".into()),
        ("gfx900", "s_mov_b32 exec_hi, 0 | v_mov_b32 v1, 0 | s_mov_b32 exec_hi, -1".into()),
        ("gfx900", format!("{IF} | v_mov_b32 v1, 0 | s_not_b64 exec, exec")),
        ("gfx900", format!("{IF} | v_mov_b32 v1, 0 | v_readlane_b32 s8, v1, 5")),
        ("gfx900", format!("{IF} | v_writelane_b32 v9, s0, 0 | v_mov_b32 v1, 0 | v_readlane_b32 s0, v9, 0 | {END}")),
        (
            "gfx1100",
            "s_mov_b32 s0, exec_lo | v_cmpx_eq_u32 0, v2 | v_mov_b32 v1, 0 | s_or_b32 exec_lo, exec_lo, s0".into(),
        ),
        ("gfx1100", "v_cmpx_eq_u32 0, v2 | v_mov_b32 v1, 0 | v_mov_b32_dpp v3, v1 dpp8:[1,0,3,2,5,4,7,6] fi:1".into()),
    ];
    cases.iter().for_each(|(mcpu, middle)| assert!(survives(mcpu, middle), "{middle}"));
    assert!(!survives(
        "gfx1100",
        "v_cmpx_eq_u32 0, v2 | v_mov_b32 v1, 0 | v_mov_b32_dpp v3, v1 dpp8:[1,0,3,2,5,4,7,6]"
    ));
}

#[test]
fn a_write_to_part_of_a_register_does_not() {
    assert!(survives("gfx1100 +real-true16", "v_mov_b16 v1.h, 0"));
    assert!(survives("gfx900", "ds_read_u16_d16_hi v1, v0"));
    assert!(survives("gfx900", "v_mov_b32_sdwa v1, v2 dst_sel:BYTE_0 dst_unused:UNUSED_PRESERVE"));
    assert!(survives("gfx900", "v_mov_b32_dpp v1, v2 row_shr:1"));
    assert!(survives("gfx900", "s_set_gpr_idx_on s0, gpr_idx(DST) | v_mov_b32 v1, v2"));
    assert!(survives("gfx1030", "v_movreld_b32 v1, v2"));
}

#[test]
fn a_register_that_nothing_has_written_is_not_live() {
    let descriptor =
        ".rodata | .amdhsa_kernel k | .amdhsa_next_free_vgpr 2 | .amdhsa_next_free_sgpr 2 | .end_amdhsa_kernel";
    let source = format!("k: {IF} | v_mov_b32 v1, 0 | {END} | ds_write_b32 v0, v1 | s_endpgm | {descriptor}");
    let analysis = analyze("gfx900", &source);
    assert_eq!(Vec::from_iter(analysis.pressure.iter().map(|live| live.vgprs)), [1, 1, 2, 2, 0]);
    assert_eq!(analysis.report.pressure.peak.line, Some(3));
}

#[test]
fn a_values_life_has_its_writes_and_its_reads() {
    let source = format!(
        "v_mov_b32 v1, 7 | v_mov_b32 v2, v1 | {IF} | v_mov_b32 v1, 0 | {END} | ds_write_b32 v0, v1 | \
         v_mov_b32 v1, 9 | top: v_add_u32 v1, 1, v1 | s_cbranch_scc0 top | ds_write_b32 v0, v1 | s_endpgm"
    );
    let analysis = analyze("gfx900", &source);
    let life = |register, step, is_result| {
        let life = analysis.life(v(register), step, is_result);
        (life.writes, life.reads, life.is_from_entry)
    };
    assert_eq!(life(1, 5, false), (vec![0, 3], vec![1, 5], false));
    assert_eq!(life(1, 0, true), life(1, 5, false));
    assert_eq!(life(1, 7, false), (vec![6, 7], vec![7, 9], false));
    assert_eq!(life(2, 1, true), (vec![1], vec![], false));
    assert_eq!(life(0, 9, false), (vec![], vec![5, 9], true));
}

#[test]
fn gfx1250s_banks_count() {
    let analysis = analyze("gfx1250", "s_set_vgpr_msb 0x40 | v_mov_b32 v3, v3 | s_endpgm");
    assert_eq!(analysis.report.summary.used.vgprs, 260);
}
