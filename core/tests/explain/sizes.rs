//! Sizes as sums, shorter encodings, and totals.

use super::{assert_says, document, explain};

#[test]
fn the_size_is_a_sum() {
    for (name, input, expected) in [
        ("gfx900", "v_add_f32 v0, 1.0, v1", "4 VOP2"),
        ("gfx900", "v_madak_f32 v0, v1, v2, 1.0", "4 VOP2 + 4 mandatory constant"),
        ("gfx900", "s_add_u32 s0, 100, 100", "4 SOP2 + 4 literal"),
        ("gfx900", "v_add_f32 v0, -v1, v2 row_shl:1", "4 VOP2 + 4 DPP"),
        ("gfx900", "v_add_f32 v0, v1, v2 dst_sel:WORD_1", "4 VOP2 + 4 SDWA"),
        ("gfx900", "ds_read_b32 v0, v1 offset:65535", "8 DS"),
        ("gfx1100", "v_fma_f32 v0, v1, v2, v3 row_shl:1", "8 VOP3 + 4 DPP16"),
        ("gfx1030", "image_load v0, [v4, v9], s[0:7] dmask:1 dim:2D", "8 MIMG + 4 NSA addresses"),
        ("gfx1250", "v_add_f64 v[0:1], 0.1, v[2:3]", "4 VOP2 + 8 64-bit literal"),
    ] {
        let parts = explain(name, input).size_parts.into_iter().map(|part| format!("{} {}", part.bytes, part.what));
        assert_eq!(parts.collect::<Vec<_>>().join(" + "), expected);
    }
}

#[test]
fn names_a_shorter_encoding_or_what_forces_the_longer() {
    for (name, input, words) in [
        ("gfx900", "v_add_f32_e64 v0, v1, v2", "`v_add_f32_e32 v0, v1, v2` does the same in 4 bytes"),
        ("gfx900", "v_add_f32 v0, v1, s2", "`v_add_f32_e32 v0, s2, v1`"),
        ("gfx900", "v_sub_f32 v0, v1, s2", "VOP2 is shorter, but"),
        ("gfx900", "v_add_f32 v0, v1, v2 clamp", "no room for `clamp`"),
        ("gfx1100", "v_cmp_eq_u32 s1, v1, v2", "only VCC in place of `s1`"),
        ("gfx900", "v_add_f32 v0, -v1, v2", "no `neg` or `abs` for `-v1`"),
        ("gfx900", "v_mov_b32 v0, lit(1)", "`v_mov_b32_e32 v0, 1`"),
        ("gfx900", "s_mov_b32 s0, -1000", "`s_movk_i32 s0, 0xfc18`"),
        ("gfx900", "v_fma_f32 v0, v1, v2, v0", "no 32-bit encoding"),
        ("gfx906", "v_fma_f32 v0, v1, s2, v0", "`v_fmac_f32_e32 v0, s2, v1`"),
        ("gfx1100", "v_add_f32_e64_dpp v0, v1, v2 row_shl:1", "does the same in 8 bytes"),
        ("gfx1030", "image_load v0, [v4, v9], s[0:7] dmask:1 dim:2D", "in one range"),
    ] {
        assert_says(&explain(name, input).size_note, words);
    }
    assert_eq!(explain("gfx900", "s_mov_b32 s0, 0x8000").size_note, "");
}

#[test]
fn totals_split_by_format_and_literals() {
    let source = "v_mov_b32 v0, 100\nv_mov_b32 v0, v1\nv_fma_f32 v0, 1.5, v1, v2\ns_endpgm\n.long 1\n.p2align 6";
    let document = document("gfx1100", source);
    let shares = |items| {
        let breakdown = document.size_breakdown(items);
        let parts = breakdown.parts.iter().map(|part| format!("{} {} {}", part.count, part.what, part.bytes));
        (breakdown.instructions, breakdown.bytes, parts.collect::<Vec<_>>().join(", "))
    };
    assert_eq!(shares(0..99), (4, 64, "2 VOP1 8, 1 VOP3 8, 1 SOPP 4, 2 literals 8, 1 data 4, 1 padding 32".into()));
    assert_eq!(shares(1..3), (2, 16, "1 VOP3 8, 1 VOP1 4, 1 literals 4".into()));
}
