//! Notes that depend on the code around an instruction.

use super::{assert_says, document, explain_all, notes};

fn last_notes(name: &str, lines: &str) -> String {
    notes(explain_all(name, &lines.replace(';', "\n")).last().unwrap())
}

/// The registers are those that `llvm-objdump` 22 gives.
#[test]
fn names_the_registers_of_a_vgpr_bank() {
    assert_says(&last_notes("gfx1250", "BF860041 7E020302"), "v1 is v257 and v2 is v258");
    for (text, expected) in [
        ("v_fma_f32 v1, v2, v3, v4", "v1 is v769, v2 is v258, v3 is v515 and v4 is v772"),
        ("v_fmamk_f32 v1, s2, 0x1234, v4", "v1 is v769 and v4 is v772"),
        ("ds_store_2addr_b32 v1, v2, v3", "v1 is v257, v2 is v514 and v3 is v771"),
        ("global_store_b32 v[2:3], v4, off", "v[2:3] is v[258:259] and v4 is v516"),
        ("buffer_store_b32 v1, v2, s[0:3], null offen", "v1 is v769 and v2 is v258"),
    ] {
        assert_says(&last_notes("gfx1250", &format!("s_set_vgpr_msb 0xf9; s_nop 0; {text}")), expected);
    }
    for end in ["s_set_vgpr_msb 0x4100", "s_endpgm"] {
        assert_eq!(last_notes("gfx1250", &format!("s_set_vgpr_msb 0x41; {end}; v_mov_b32 v1, v2")), "");
    }
}

#[test]
fn the_bank_follows_edits_and_any_order_of_asking() {
    let mut document = document("gfx1250", "v_mov_b32 v1, 0\ns_set_vgpr_msb 0x40\nv_mov_b32 v1, 0\nv_mov_b32 v1, 0");
    let has_note = [3, 0, 2, 3].map(|item| !document.explain(item).unwrap().notes.is_empty());
    assert_eq!(has_note, [true, false, true, true]);
    document.edit(1..=1, "s_set_vgpr_msb 0x80");
    assert_says(&notes(&document.explain(3).unwrap()), "v1 is v513");
    assert_eq!(document.explain(3).unwrap().writes.to_string(), "v513");
}

#[test]
fn offers_to_fold_a_conversion_into_a_multiply_add() {
    for (name, lines, folded) in [
        ("gfx906", "v_cvt_f32_f16 v0, v0; v_fma_f32 v3, v0, v1, v2", "v_fma_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,0,0]"),
        (
            "gfx900",
            "v_cvt_f32_f16 v4, v0; v_nop; v_mac_f32 v3, v1, v4",
            "v_mad_mix_f32 v3, v1, v0, v3 op_sel_hi:[0,1,0]",
        ),
        (
            "gfx906",
            "v_cvt_f32_f16 v4, -v0 src0_sel:WORD_1; v_cvt_f32_f16 v5, -v0; v_fma_f32 v3, -v4, |v5|, v2 clamp",
            "v_fma_mix_f32 v3, v0, |v0|, v2 op_sel:[1,0,0] op_sel_hi:[1,1,0] clamp",
        ),
        ("gfx1100", "v_cvt_f32_f16 v4, v0.h; v_fmac_f32 v4, v1, v2", "v4, v1, v2, v0 op_sel:[0,0,1] op_sel_hi:[0,0,1]"),
    ] {
        assert_says(&last_notes(name, lines), folded);
        assert_says(&notes(&explain_all(name, &lines.replace(';', "\n"))[0]), folded);
    }
}

#[test]
fn offers_no_fold_that_would_change_the_result() {
    for (name, between) in [
        ("gfx900", "v_nop"),
        ("gfx906", "v_mov_b32 v0, 0"),
        ("gfx906", "v_mov_b32 v4, 0"),
        ("gfx906", "global_load_dwordx2 v[3:4], v[8:9], off"),
        ("gfx906", "s_mov_b64 exec, -1"),
        ("gfx906", "s_cbranch_scc0 0"),
        ("gfx906", "v_cvt_f32_f16 v4, v0 mul:2"),
    ] {
        assert_eq!(
            last_notes(name, &format!("v_cvt_f32_f16 v4, v0; {between}; v_fma_f32 v3, v4, v1, v2")),
            "",
            "{between}"
        );
    }
    let looped = "v_cvt_f32_f16 v4, v0\ntop: v_fma_f32 v4, v4, v1, v2\ns_cbranch_scc0 top";
    assert_eq!(explain_all("gfx906", looped).iter().map(notes).collect::<String>(), "");
}
