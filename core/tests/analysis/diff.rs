//! What counts as a difference, and what does not.

use crate::document;
use wavebits_core::analysis::{Change, DiffOptions, Difference, pair_functions};

fn differences([old, new]: [&str; 2], options: DiffOptions) -> Vec<Difference> {
    let [old, new] = [old, new].map(|source| document("gfx942", source));
    let functions = [old.functions(), new.functions()];
    let compare = |pair: [Option<usize>; 2]| {
        old.diff(&new, [0, 1].map(|side| pair[side].map(|it| &functions[side][it])), options)
    };
    pair_functions(&functions[0], &functions[1]).into_iter().map(compare).collect()
}

/// Each changed row, as `before > after`.
fn changes(old: &str, new: &str, ignores_renaming: bool) -> Vec<String> {
    let all = differences([old, new], DiffOptions { ignores_renaming, context: 0 });
    let rows = all.into_iter().flat_map(|it| it.hunks).flat_map(|hunk| hunk.rows);
    rows.map(|row| [row.before, row.after].map(|side| side.map_or(String::new(), |it| it.text)).join(" > ")).collect()
}

const CALL: &str = "s_getpc_b64 s[4:5] | s_add_u32 s4, s4, f@rel32@lo+4 | s_addc_u32 s5, s5, f@rel32@hi+12 | s_swappc_b64 s[30:31], s[4:5]";

#[test]
fn addresses_and_label_numbers_never_count() {
    let program = |label: &str, extra: &str| {
        format!(
            ".type f,@function | f: s_setpc_b64 s[30:31] | .type k,@function | k: v_nop | {extra} | {label}: {CALL} | \
             s_cbranch_scc1 {label} | s_cbranch_vccz k | s_endpgm"
        )
    };
    let same = differences([&program(".LBB0_1", ""), &program(".LBB7_42", "")], DiffOptions::default());
    assert_eq!(Vec::from_iter(same.iter().map(|it| it.change)), [Change::Same; 2]);
    assert_eq!(changes(&program(".L1", ""), &program(".L2", "s_sleep 1"), false), [" > s_sleep 1"]);
}

#[test]
fn the_place_that_a_branch_or_a_call_goes_to_counts() {
    let body = "a: v_nop | b: s_sleep 1 | s_cbranch_scc1";
    assert_eq!(changes(&format!("{body} a"), &format!("{body} b"), false), ["s_cbranch_scc1 a > s_cbranch_scc1 b"]);
    assert_eq!(changes(CALL, &CALL.replace("f@", "g@"), false).len(), 1);
    assert_eq!(changes("s_mov_b32 s0, f@abs32@lo", "s_mov_b32 s0, g@abs32@lo", false).len(), 1);
}

#[test]
fn renaming_can_be_ignored_but_other_values_cannot() {
    let old = "v_mov_b32 v1, 1 | v_mov_b32 v2, 2 | v_sub_u32 v3, v1, v2 | ds_write_b32 v0, v3";
    let renamed = "v_mov_b32 v9, 1 | v_mov_b32 v10, 2 | v_sub_u32 v9, v9, v10 | ds_write_b32 v4, v9";
    assert_eq!(changes(old, renamed, false).len(), 4);
    assert_eq!(changes(old, renamed, true), [""; 0]);
    let swapped = renamed.replace("v9, v9, v10", "v9, v10, v9");
    assert_eq!(changes(old, &swapped, true), ["v_sub_u32_e32 v3, v1, v2 > v_sub_u32_e32 v9, v10, v9"]);
    assert_eq!(changes("v_add_u32 v0, v1, v1", "v_add_u32 v0, v1, v2", true).len(), 1);
    assert_eq!(changes("v_add_u32 v0, 1, v1", "v_add_u32 v0, 2, v1", true).len(), 1);
    assert_eq!(changes("v_add_u32 v0, s1, v1", "v_add_u32 v0, v1, v1", true).len(), 1);
}

#[test]
fn kernels_pair_by_name_and_descriptors_count() {
    let kernel = |name: &str, more: &str| {
        format!(
            ".text | {name}: s_endpgm | .rodata | .amdhsa_kernel {name} | .amdhsa_next_free_vgpr 4 | .amdhsa_next_free_sgpr 0 | \
             .amdhsa_accum_offset 4 | {more} | .end_amdhsa_kernel\n"
        )
    };
    let old = kernel("a", "") + &kernel("b", "") + &kernel("c", "");
    let new = kernel("d", "") + &kernel("b", ".amdhsa_ieee_mode 0") + &kernel("a", "");
    let all = differences([&old, &new], DiffOptions::default());
    let outcome = Vec::from_iter(all.iter().map(|it| (&*it.name, it.change)));
    assert_eq!(outcome, [("a", Change::Same), ("b", Change::Changed), ("c", Change::Removed), ("d", Change::Added)]);
    let figures = Vec::from_iter(all[1].figures.iter().map(|it| [&*it.name, &it.before, &it.after]));
    assert_eq!(figures, [[".amdhsa_ieee_mode", "1", "0"]]);
}

#[test]
fn hunks_keep_their_context_and_count_what_they_skip() {
    let old: String = (0..20).map(|count| format!("s_sleep {count}\n")).collect();
    let new = old.replace("s_sleep 5\n", "").replace("s_sleep 7\n", "v_nop\n").replace("s_sleep 19\n", "v_nop\n");
    let all = differences([&old, &new], DiffOptions { ignores_renaming: false, context: 2 });
    assert_eq!(Vec::from_iter(all[0].hunks.iter().map(|hunk| (hunk.skipped, hunk.rows.len()))), [(3, 7), (7, 3)]);
}
