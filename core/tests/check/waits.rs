//! Counters, loops, and what a wait does. The expected values follow the manuals' sections on data dependencies.

use super::{found, on};
use wavebits_core::analysis::{Relation, functions};

#[test]
fn a_counter_retires_its_accesses_in_order_or_not() {
    let load = |to: u32| format!("global_load_dword v{to}, v[0:1], off");
    let [v4, v5] = [load(4), load(5)];
    for (mcpu, source, expected) in [
        ("gfx900", format!("{v4} | {v5} | s_waitcnt vmcnt(1) | v_mov_b32 v6, v4"), ""),
        ("gfx900", format!("{v4} | {v5} | s_waitcnt vmcnt(1) | v_mov_b32 v6, v5"), "4 error read"),
        ("gfx900", format!("{v4} | v_mov_b32 v4, 0"), "2 error write"),
        ("gfx1030", format!("{v4} | {v4}"), ""),
        ("gfx1200", format!("{v4} | {v4}"), "2 warning write"),
        // Stores have a counter of their own from gfx10.
        ("gfx900", format!("{v4} | global_store_dword v[0:1], v2, off | s_waitcnt vmcnt(1) | v_mov_b32 v6, v4"), ""),
        ("gfx1030", format!("{v4} | global_store_dword v[0:1], v2, off | s_waitcnt vmcnt(1) | v_mov_b32 v6, v4"), "4 error read"),
        ("gfx900", "s_load_dword s4, s[0:1], 0 | s_load_dword s5, s[0:1], 4 | s_waitcnt lgkmcnt(1) | s_mov_b32 s6, s4".into(), "4 error read"),
        ("gfx900", "ds_read_b32 v1, v0 | s_load_dword s5, s[0:1], 4 | s_waitcnt lgkmcnt(1) | v_mov_b32 v2, v1".into(), "4 error read"),
        ("gfx900", "s_load_dword s5, s[0:1], 4 | ds_read_b32 v1, v0 | ds_read_b32 v2, v0 | s_waitcnt lgkmcnt(1) | v_mov_b32 v3, v1".into(), ""),
        ("gfx900", "flat_load_dword v2, v[0:1] | s_waitcnt vmcnt(0) | v_mov_b32 v3, v2".into(), "3 warning read"),
        ("gfx900", "ds_read_b32 v1, v0 | .rept 15 | ds_write_b32 v0, v2 | .endr | v_mov_b32 v3, v1".into(), ""),
        ("gfx900", "ds_read_b32 v1, v0 | .rept 14 | ds_write_b32 v0, v2 | .endr | v_mov_b32 v3, v1".into(), "5 error read"),
        ("gfx1030", "exp mrt0 v0, v1, off, off | v_mov_b32 v2, v1 | v_mov_b32 v1, 0".into(), "3 error source"),
        ("gfx1100", "lds_param_load v1, attr0.x | v_interp_p10_f32 v2, v1, v0, v1 wait_exp:0".into(), ""),
        ("gfx1100", "lds_param_load v1, attr0.x | v_interp_p10_f32 v2, v1, v0, v1 wait_exp:7".into(), "2 error read"),
        ("gfx942", "global_load_lds_dword v[0:1], off | ds_read_b32 v2, v3".into(), "2 warning lds"),
        ("gfx942", "global_load_lds_dword v[0:1], off | global_load_lds_dword v[0:1], off | s_waitcnt vmcnt(1) | ds_read_b32 v2, v3".into(), ""),
    ] {
        assert_eq!(found(mcpu, &source), expected, "{mcpu}: {source}");
    }
}

#[test]
fn faults_hold_across_branches_and_round_loops() {
    let looped = "top: v_add_u32 v2, v2, v1 | ds_read_b32 v1, v0 | s_cbranch_scc0 top";
    assert_eq!(found("gfx900", looped), "1 error read");
    let skipped = "ds_read_b32 v1, v0 | s_cbranch_scc0 on | s_waitcnt lgkmcnt(0) | on: v_mov_b32 v2, v1";
    assert_eq!(found("gfx900", skipped), "4 error read");
    let doubtful = "ds_read_b32 v1, v0 | s_cbranch_scc0 a | s_waitcnt lgkmcnt(0) | a: s_cbranch_scc0 b | v_mov_b32 v2, v1 | b: s_endpgm";
    assert_eq!(found("gfx900", doubtful), "5 warning read");
    let short_cut = "v_mov_b32 v1, 0 | s_cbranch_scc0 on | s_nop 7 | on: v_mov_b32_dpp v2, v1 row_shr:1";
    assert_eq!(found("gfx900", short_cut), "4 error vgpr-dpp");
}

#[test]
fn a_function_is_not_blamed_for_the_one_before_it() {
    assert_eq!(found("gfx900", "ds_read_b32 v1, v0 | .type g,@function | g: v_mov_b32 v2, v1"), "");
}

#[test]
fn a_strict_wait_gets_a_note_unless_it_may_order_memory() {
    let around = |middle: &str| {
        format!(
            "ds_read_b32 v1, v0 | ds_read_b32 v2, v0 | s_waitcnt lgkmcnt(0) | v_mov_b32 v3, v1 | {middle} | v_mov_b32 v4, v2"
        )
    };
    let findings = on("gfx900", &around("s_waitcnt lgkmcnt(0)")).check();
    assert_eq!(findings[0].fix.as_ref().unwrap().text, "s_waitcnt lgkmcnt(1)");
    assert_eq!(found("gfx900", &around("s_barrier | s_waitcnt lgkmcnt(0)")), "");
    assert_eq!(found("gfx900", &around("s_nop 0")), "");
}

#[test]
fn a_wait_and_a_load_know_each_other() {
    let source = "global_store_dword v[0:1], v2, off | s_nop 0 | global_load_dword v4, v[0:1], off | global_load_dword v5, v[0:1], off | \
                  s_waitcnt vmcnt(1) | v_mov_b32 v6, v4 | v_mov_b32 v7, v4";
    let document = on("gfx900", source);
    let function = &functions(document.code())[0];
    let relatives = |item| Vec::from_iter(document.relatives(function, item).iter().map(|it| (it.item, it.relation)));
    assert_eq!(relatives(4), [(0, Relation::Retired), (2, Relation::Retired), (3, Relation::InFlight)]);
    assert_eq!(relatives(2), [(4, Relation::Wait), (5, Relation::FirstUse)]);
    assert_eq!(relatives(5), []);
}
