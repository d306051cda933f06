//! Where branches and long jumps go.

use super::{assert_says, explain, explain_all, notes, target};
use wavebits_core::document::{Document, Options};

#[test]
fn the_sum_uses_the_base_address() {
    let mut options = Options::from(target("gfx1030"));
    options.base = Some(0x100);
    let branch = Document::new("BF82FFFE", options).explain(0).unwrap().branch.unwrap();
    assert_eq!((branch.offset, branch.target, branch.sum.as_str()), (-2, 0xfc, "0x100 + 4 + 4 × -2 = 0xfc"));
}

#[test]
fn every_form_of_branch_has_a_target() {
    for (name, branch) in [
        ("gfx900", "s_cbranch_execz end"),
        ("gfx900", "s_call_b64 s[30:31], end"),
        ("gfx803", "s_cbranch_i_fork s[0:1], end"),
        ("gfx1030", "s_subvector_loop_begin s0, end"),
        ("gfx1250", "s_call_i64 s[30:31], end"),
        ("gfx1250", "s_add_pc_i64 8"),
    ] {
        let explanation = explain(name, &format!("{branch}\ns_nop 0\ns_nop 0\nend: s_endpgm"));
        assert_eq!(notes(&explanation), "");
        let found = explanation.branch.unwrap();
        assert_eq!((found.offset, found.target, found.label.as_deref()), (2, 12, Some("end")), "{branch}");
    }
}

#[test]
fn warns_of_a_target_that_is_no_instruction() {
    assert_says(&notes(&explain("gfx900", "s_branch 9\ns_endpgm")), "0x28, is outside the code");
    assert_says(&notes(&explain("gfx900", "s_branch 1\nv_mov_b32 v0, 100")), "inside the instruction at 0x4");
    assert_says(&notes(&explain("gfx900", "BF820001 7E0002FF 00000064")), "inside the instruction at 0x4");
    assert_says(&notes(&explain("gfx1100", "s_branch 40000")), "jumps backwards");
}

#[test]
fn gfx10_1_allows_for_a_nop_after_a_branch() {
    let sizes = ["gfx1010", "gfx1030"].map(|name| ["s_branch 1", "s_nop 0"].map(|text| explain(name, text).max_size));
    assert_eq!(sizes, [[8, 4], [4, 4]]);
    let all = explain_all("gfx1010", "s_branch end\n.rept 63\nv_nop\n.endr\nend: s_endpgm");
    assert_eq!((all[0].branch.as_ref().unwrap().offset, all[1].text.as_str()), (64, "s_nop 0"));
    assert_says(&notes(&all[1]), "0x3f");
    assert_says(&notes(&explain("gfx1010", "BF82003F")), "0x3f");
}

/// The label that the last jump of `body` is found to reach. There is one before it, and one after.
fn long_jump(name: &str, body: &str) -> Option<String> {
    let all = explain_all(name, &format!("back: s_nop 0\n{}\ns_nop 0\nfar: s_endpgm", body.replace(';', "\n")));
    all[all.len() - 3].branch.clone().map(|branch| branch.label.unwrap())
}

#[test]
fn resolves_long_jumps() {
    let start = "s_getpc_b64 s[4:5]; post:";
    for (name, middle, expected) in [
        ("gfx900", "s_add_u32 s4, s4, (far-post)&0xffffffff; s_addc_u32 s5, s5, (far-post)>>32", Some("far")),
        ("gfx900", "s_add_u32 s4, s4, (back-post)&0xffffffff; s_addc_u32 s5, s5, (back-post)>>32", Some("back")),
        ("gfx900", "s_sub_u32 s4, s4, 8; v_nop; s_subb_u32 s5, s5, 0", Some("back")),
        ("gfx1200", "s_sext_i32_i16 s5, s5; s_add_co_u32 s4, s4, far-post; s_add_co_ci_u32 s5, s5, 0", Some("far")),
        ("gfx1250", "s_add_nc_u64 s[4:5], s[4:5], back-post", Some("back")),
        ("gfx900", "s_add_u32 s4, s4, s9; s_addc_u32 s5, s5, 0", None),
        ("gfx900", "s_add_u32 s4, s4, 16; s_cmp_eq_u32 s0, 0; s_addc_u32 s5, s5, 0", None),
        ("gfx900", "s_add_u32 s4, s4, 16; s_addc_u32 s5, s5, 0; s_load_dwordx2 s[4:5], s[4:5], 0", None),
        ("gfx900", "s_add_u32 s4, s4, elsewhere@rel32@lo+4; s_addc_u32 s5, s5, elsewhere@rel32@hi+12", None),
    ] {
        assert_eq!(long_jump(name, &format!("{start} {middle}; s_setpc_b64 s[4:5]")).as_deref(), expected, "{middle}");
    }
    assert_eq!(long_jump("gfx1250", "s_add_pc_i64 back-post; post:").as_deref(), Some("back"));
}
