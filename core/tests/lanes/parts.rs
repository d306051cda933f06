use super::{instruction, lanes};
use wavebits_core::lanes::Selection;

/// The rows of the figure, with `|` between the boxes of one and ` / ` between them.
#[track_caller]
fn rows(name: &str, text: &str) -> String {
    let grid = lanes(name, text).grids(u64::MAX).pop().unwrap();
    let columns = grid.columns();
    let row = |row| {
        let boxes = grid.spans(row, 0..columns).into_iter();
        boxes.map(|span| grid.cells[row * columns + span.start].text.as_str()).collect::<Vec<_>>().join("|")
    };
    (0..grid.rows.len()).map(row).collect::<Vec<_>>().join(" / ")
}

/// Vega 13.3.7.
#[test]
fn sdwa_picks_parts_and_fills_the_rest() {
    let add = |unused| {
        format!(
            "v_add_u32_sdwa v0, sext(v1), v2 dst_sel:BYTE_1 dst_unused:UNUSED_{unused} src0_sel:BYTE_2 src1_sel:WORD_1"
        )
    };
    assert_eq!(rows("gfx900", &add("PAD")), "|sext(a)|| / b|| / 0|0|op(a, b)|0");
    assert!(rows("gfx900", &add("SEXT")).ends_with("sign|sign|op(a, b)|0"));
    assert!(rows("gfx900", &add("PRESERVE")).ends_with("kept|kept|op(a, b)|kept"));
    assert_eq!(rows("gfx803", "v_cmp_eq_f32 vcc, -v1, v2 src0_sel:WORD_0 src1_sel:DWORD"), "||-a / b");
}

/// RDNA 3 7.5, and `v_pk_mov_b32` in CDNA 3 12.10.
#[test]
fn packed_math_has_two_operations() {
    assert_eq!(rows("gfx1100", "v_pk_add_f16 v0, v1, v2"), "c|a / d|b / op(c, d)|op(a, b)");
    let crossed = "v_pk_add_f16 v0, v1, v2 op_sel:[1,1] op_sel_hi:[1,0] neg_hi:[0,1]";
    assert_eq!(rows("gfx1100", crossed), "a, c|| / b|-d / op(c, d)|op(a, b)");
    assert_eq!(rows("gfx942", "v_pk_mov_b32 v[0:1], v[2:3], v[4:5] op_sel:[1,0]"), "a|||| / ||||b / op(b)|op(a)");
    assert_eq!(rows("gfx906", "v_dot2_f32_f16 v0, v1, v2, v3"), "d|a / e|b / c / op(a, b, c, d, e)");
}

#[test]
fn mixed_precision_reads_a_float_or_a_half() {
    let text = "v_fma_mixhi_f16 v0, |v1|, v2, v3 op_sel:[1,0,1] op_sel_hi:[1,1,0]";
    assert_eq!(rows("gfx906", text), "|a||| / ||b / c / op(a, b, c)|kept|kept");
}

/// RDNA 3 7.2.2.4, Vega 12.12, and the conversions of CDNA 4 12.11 and RDNA 4 16.12.
#[test]
fn op_sel_picks_halves_and_bytes() {
    for (name, text, expected) in [
        ("gfx1100 +real-true16", "v_add_f16 v0.h, v1.l, v2.h", "||a / b|| / op(a, b)|kept|kept"),
        ("gfx1030", "v_add_nc_u16 v0, v1, v2 op_sel:[1,0,0]", "a|| / ||b / kept|kept|op(a, b)"),
        ("gfx900", "v_mad_u32_u16 v0, v1, v2, v3 op_sel:[0,1,0,0]", "||a / b|| / c / op(a, b, c)"),
        ("gfx900", "v_pack_b32_f16 v0, v1, v2 op_sel:[1,0,0]", "a|| / ||b / op(a, b)"),
        ("gfx942", "v_cvt_pk_fp8_f32 v0, v1, v2 op_sel:[0,0,1]", "a / b / op(a, b)|kept|kept"),
        ("gfx942", "v_cvt_sr_fp8_f32 v0, v1, v2 op_sel:[0,0,1,0]", "a / b / kept|kept|op(a, b)|kept"),
        ("gfx950", "v_cvt_scalef32_f32_fp8 v0, v1, v2 op_sel:[0,1,0]", "|a|| / b / op(a, b)"),
        ("gfx950", "v_cvt_scalef32_pk_f16_fp8 v0, v1, v2 op_sel:[1,0,0]", "a|| / b / op(a, b)"),
        ("gfx1200", "v_cvt_f32_fp8 v0, v1 byte_sel:1", "||a| / op(a)"),
        ("gfx1200", "v_cvt_sr_fp8_f32 v0, v1, v2 byte_sel:2", "a / b / kept|op(a, b)|kept|kept"),
    ] {
        assert_eq!(rows(name, text), expected, "{text}");
    }
    for text in ["v_add_f32 v0, v1, v2", "v_fma_f32 v0, v1, v2, v3", "v_permlane16_b32 v0, v1, s0, s1 op_sel:[1,1]"] {
        assert_eq!(Selection::of(&instruction("gfx1100", text)), None);
    }
}

/// CDNA 5 15.14.
#[test]
fn v_perm_takes_bytes_signs_and_constants() {
    assert!(rows("gfx1100", "v_perm_b32 v0, v1, v2, 0x0d0c0a07").ends_with("0xff|0x00|±5|7"));
    let from_above = lanes("gfx900", "s_mov_b32 s4, 0x07060302\nv_perm_b32 v0, v1, v2, s4");
    let lowest = from_above.grids(u64::MAX)[0].cells[15].spot.unwrap();
    assert_eq!(from_above.focus(lowest, u64::MAX).text.trim(), "`v0[7:0]` is `v2[23:16]`.");
    assert!(lanes("gfx900", "v_perm_b32 v0, v1, v2, s4").sentences()[0].contains("As an example"));
}
