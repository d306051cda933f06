use super::target;
use wavebits_core::reference::{self, search};

fn names(mcpu: &str, query: &str) -> Vec<&'static str> {
    search(target(mcpu), query).iter().map(|hit| hit.mnemonic).collect()
}

#[test]
fn the_closest_comes_first() {
    for (mcpu, query, first) in [
        ("gfx900", "V_ADD_F32_e64", "v_add_f32"),
        ("gfx900", "exp", "exp"),
        ("gfx900", "sqrt f64", "v_sqrt_f64"),
        ("gfx1100", "s_load_dword", "s_load_b32"),
        ("gfx900", "SOPP opcode 1", "s_endpgm"),
        ("gfx1100", "sopp 0x30", "s_endpgm"),
        ("gfx900", "sopp 48 on gfx1100", "s_endpgm"),
        ("gfx900", "vop1 hyperbolic on all", "v_tanh_bf16"),
        ("gfx900", "vop3 population count", "v_bcnt_u32_b32"),
    ] {
        assert_eq!(names(mcpu, query).first(), Some(&first), "{query}");
    }
}

#[test]
fn every_word_must_hold() {
    assert_eq!(names("gfx900", "sopk isCall"), ["s_call_b64"]);
    assert_eq!(names("gfx900", "sopk def:scc -cmpk -fork"), ["s_addk_i32"]);
    assert_eq!(names("gfx900", "v_add_f32 -vop3"), [""; 0]);
    assert_eq!(names("gfx900", "v_add_f32 vop2 257"), [""; 0], "257 is the opcode of another form");
    assert_eq!(names("gfx906", "IsDOT f16"), ["v_dot2_f32_f16"]);
    assert_eq!(names("gfx900", "wmma"), [""; 0]);
    assert_eq!(names("gfx900", "on all").len(), reference::mnemonics().count());
}

#[test]
fn a_hit_names_the_form_and_the_place_that_matched() {
    let hits = search(target("gfx600"), "has `hasPostISelHook` on gfx942");
    let hit = hits.iter().find(|hit| hit.mnemonic == "v_add_f32").unwrap();
    assert_eq!((hit.format, hit.opcode, hit.target), ("VOP3", 257, target("gfx942")));
    assert!(!hits.iter().any(|hit| hit.mnemonic == "s_add_u32"));
    assert_eq!(search(target("gfx600"), "wmma rdna3")[0].target, target("gfx1100"));
}
