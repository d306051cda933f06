use super::{at_cursor, examples, target};
use wavebits_core::assist::forms;

#[test]
fn the_likeliest_form_comes_first_with_the_operand_at_the_cursor() {
    for (mcpu, marked, format, active) in [
        ("gfx900", "v_add_f32‸", "VOP2", ""),
        ("gfx900", "v_add_f32 ", "VOP2", "vdst"),
        ("gfx900", "top: v_add_f32 v0, /* a, b */ x + ‸1, v2", "VOP2", "src0"),
        ("gfx900", "v_add_f32 v0, v1, s2", "VOP3", "src1"),
        ("gfx900", "v_add_f32 v0, -v1, ", "VOP3", "src1"),
        ("gfx900", "v_add_f32 v0, v1, v2 row_sh", "VOP2+DPP", "dpp_ctrl"),
        ("gfx900", "v_add_f32 v0, v1, v2 mul:", "VOP3", "[mul|div]"),
        ("gfx900", "v_cmp_eq_f32 s[0:1], ", "VOP3", "src0"),
        ("gfx900", "s_getreg_b32 s0, hwreg(1, ", "SOPK", "hwreg(...)"),
        ("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v1, ", "VOPD", "src0Y"),
    ] {
        let (line, column) = at_cursor(marked);
        let form = &forms(target(mcpu), &line, column)[0];
        assert_eq!((form.format, &form.text[form.active.clone().unwrap_or_default()]), (format, active), "{marked}");
    }
}

#[test]
fn a_hint_says_what_the_operand_takes() {
    let hint = |line: &str| forms(target("gfx900"), line, line.len()).remove(0).hint;
    assert_eq!(hint("v_add_f64 "), "`vdst` (2 VGPRs)");
    assert_eq!(hint("global_load_dword v0, v[0:1], off offset:"), "`offset` (-4096 to 4095)");
}

#[test]
fn other_lines_have_no_forms() {
    for line in ["", ".long 1", "v_wmma_f32_16x16x16_f16 ", "s_nop 0 ; why"] {
        assert_eq!(forms(target("gfx900"), line, line.len()), [], "{line}");
    }
}

#[test]
fn a_whole_line_shows_its_own_form_with_its_last_operand_active() {
    for (target, example) in examples(3) {
        let form = &forms(target, &example.text, example.text.len())[0];
        assert_eq!(
            (form.format, form.active.is_some()),
            (example.format, example.text.contains(' ')),
            "{}",
            example.text
        );
    }
}
