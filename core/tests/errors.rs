//! Errors name the rule and the values that broke it, and give a fix where one exists.

use wavebits_core::asm::{assemble, assemble_line};
use wavebits_core::{Diagnostic, DiagnosticKind, Level, Target};

fn target(name: &str) -> Target {
    let (mcpu, mattr) = name.split_once(' ').unwrap_or((name, ""));
    Target::new(mcpu, mattr).unwrap()
}

fn error(name: &str, line: &str) -> Diagnostic {
    *assemble_line(target(name), line, &mut Vec::new()).expect_err(line)
}

/// A target, a line, the text that the error points at, and what its message and help must say.
const CASES: &[(&str, &str, &str, &[&str])] = &[
    ("gfx900", "v_add3_u32 v0, s1, s2, v3", "s2", &["s1 and s2", "is 1", "gfx10 and later allow 2"]),
    ("gfx1030", "v_fma_f32 v0, s1, s2, 0x1234", "0x1234", &["s1, s2 and the literal", "is 2"]),
    ("gfx1030", "v_lshlrev_b64 v[0:1], s0, s[2:3]", "s[2:3]", &["is 1 for 64-bit shifts"]),
    ("gfx1030", "v_add_f32 v0, -17, 0xffffffef", "0xffffffef", &["two literals", "write both as 0xffffffef"]),
    ("gfx900", "v_cndmask_b32_e32 v0, s0, v1, vcc", "s0", &["vcc (implied) and s0"]),
    ("gfx1030", "v_add_co_u32 v1, v2, v3", "v2", &["missing the carry-out", "v_add_co_u32 vdst, sdst, src0, src1"]),
    ("gfx1100", "v_cmp_eq_u32 vcc, v0, v1", "vcc", &["wave32", "`vcc_lo`", "choose wave64"]),
    ("gfx1100 +wavefrontsize64", "v_cndmask_b32 v0, v1, v2, s4", "s4", &["`s[4:5]`", "choose wave32"]),
    ("gfx942", "v_lshrrev_b64 v[5:6], 3, v[5:6]", "v[5:6]", &["register pairs", "even number"]),
    ("gfx900", "s_mov_b64 s[1:2], 0", "s[1:2]", &["multiple of 2"]),
    (
        "gfx1100",
        "v_dual_and_b32 v0, v4, v5 :: v_dual_mul_f32 v1, v7, v6",
        "v_dual_and_b32",
        &["only the Y half", "swap"],
    ),
    ("gfx1100", "v_dual_mul_f32 v0, v4, v5 :: v_dual_mul_f32 v1, v8, v6", "v8", &["v4 and v8", "bank"]),
    ("gfx1100", "v_dual_mul_f32 v0, v4, v5 :: v_dual_mul_f32 v2, v7, v6", "v2", &["v0 and v2", "odd"]),
    ("gfx1250", "v_add_nc_u64 v[2:3], lit(0x1122334455), v[4:5]", "0x1122334455", &["lit64()"]),
    ("gfx900", "v_ad_f32 v0, v1, v2", "v_ad_f32", &["v_add_f32"]),
    ("gfx900", "v_add_f32 v0, v1, v2 clmap", "clmap", &["did you mean clamp"]),
    ("gfx900", "global_load_b32 v0, v[0:1], off", "global_load_b32", &["RDNA 3", "called global_load_dword"]),
    ("gfx900", "v_fmac_f32 v0, v1, v2", "v_fmac_f32", &["gfx906"]),
    ("gfx900", "global_load_dword v0, v[0:1], off dlc", "dlc", &["gfx900", "RDNA 1"]),
    ("gfx942", "buffer_load_dword v0, v1, s[0:3], 0", "", &["`idxen`, `offen` or both"]),
    ("gfx900", "global_load_dword v0, v[0:1], off offset:5000", "5000", &["-4096 to 4095"]),
    ("gfx900", "global_load_dword v0, v[0:1], off glc offset:4", "offset", &["must come before `glc`"]),
    ("gfx900", "global_atomic_add v0, v[0:1], v2, off", "", &["needs `glc`"]),
    ("gfx900", "s_waitcnt lgkmcnt(16)", "16", &["0 to 15"]),
    ("gfx900", "s_getreg_b32 s0, hwreg(HW_REG_MOED)", "HW_REG_MOED", &["HW_REG_MODE"]),
    ("gfx900", "s_mov_b32 s0, 0ah", "0ah", &["not a number"]),
    ("gfx900", "s_mov_b32 s102, 0", "s102", &["s0 to s101"]),
    ("gfx900", "s_mov_b32 null, 0", "null", &["RDNA 1"]),
    ("gfx900", "v_fma_f32 v0, 1.5, v1, v2", "1.5", &["no literal before gfx10"]),
    ("gfx1030", "s_add_u32 s0, 100, 200", "200", &["`100` and `200`"]),
    ("gfx1030", "s_branch s0", "s0", &["a number, an expression or a label", "register"]),
    ("gfx1030", "s_branch abs(4)", "abs", &["modifier"]),
    ("gfx1100", "v_add_f16 v0.l, v1, v2", "v1", &["`v1.l`"]),
    ("gfx1200 +wavefrontsize64", "v_add_f16 v0.h, v1.l, v2.l", "v0.h", &["half", "+real-true16"]),
    ("gfx1030", "image_load v[0:1], v0, s[0:7] dmask:0x7 dim:1D", "v[0:1]", &["3 dwords", "has 2"]),
    ("gfx1100", "v_cmp_ge_f32_e32 s1, v208, -s32", "s1", &["`vcc_lo`"]),
    ("gfx1100", "v_add_f32_sdwa v0, v1, v2", "v_add_f32_sdwa", &["no _sdwa form"]),
];

#[test]
fn errors_say_where_why_and_what_would_work() {
    for (name, line, place, phrases) in CASES {
        let error = error(name, line);
        let text = format!("{}\n{}", error.message, error.help.as_deref().unwrap_or_default());
        assert_eq!(&line[error.span.clone()], *place, "{line}: {text}");
        assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{line}: {text}");
    }
}

#[test]
fn a_fix_mends_the_line() {
    for (name, line, mended) in [
        ("gfx1030", "v_add_co_u32 v1, v2, v3", "v_add_co_u32 v1, vcc_lo, v2, v3"),
        ("gfx1100", "v_cmp_eq_u32 vcc, v0, v1", "v_cmp_eq_u32 vcc_lo, v0, v1"),
        ("gfx942", "v_mov_b64 v[5:6], 3", "v_mov_b64 v[4:5], 3"),
        ("gfx1030", "v_cmpx_gt_u32 exec, 4, v1", "v_cmpx_gt_u32 4, v1"),
        ("gfx1100", "v_add_co_ci_u32 v0, vcc, v1, v2, vcc", "v_add_co_ci_u32 v0, vcc_lo, v1, v2, vcc_lo"),
        ("gfx900", "s_mov_b64 s0, 0", "s_mov_b64 s[0:1], 0"),
        ("gfx900", "v_mvo_b32_e32 v0, 0", "v_mov_b32_e32 v0, 0"),
        ("gfx900", "v_add_nc_u32 v0, v1, v2", "v_add_u32 v0, v1, v2"),
        (
            "gfx1100",
            "v_dual_and_b32 v0, v4, v5 :: v_dual_mul_f32 v1, v7, v6 ; x",
            "v_dual_mul_f32 v1, v7, v6 :: v_dual_and_b32 v0, v4, v5 ; x",
        ),
    ] {
        let fix = error(name, line).fix.expect(line);
        let mut text = line.to_string();
        text.replace_range(fix.span, &fix.replacement);
        assert_eq!(text, mended);
        assemble_line(target(name), mended, &mut Vec::new()).expect(mended);
    }
}

#[test]
fn every_fix_that_is_offered_assembles() {
    let mut fixes = 0;
    for (from, to) in [("gfx900", "gfx1100"), ("gfx1100", "gfx942"), ("gfx1030", "gfx1100 +wavefrontsize64")] {
        for example in wavebits_core::reference::examples(target(from)).step_by(7) {
            let mut text = example.text;
            let Some(fix) = assemble_line(target(to), &text, &mut Vec::new()).err().and_then(|error| error.fix) else {
                continue;
            };
            text.replace_range(fix.span, &fix.replacement);
            assemble_line(target(to), &text, &mut Vec::new()).expect(&text);
            fixes += 1;
        }
    }
    assert!(fixes > 50);
}

#[test]
fn a_word_of_prose_is_not_corrected() {
    for line in ["Illegal", "nop", "Invalid value"] {
        let error = error("gfx1030", line);
        assert_eq!((error.help, error.fix), (None, None), "{line}");
    }
}

#[test]
fn a_modifier_of_another_generation_is_not_taken_for_a_misspelling() {
    let error = error("gfx900", "global_load_dword v0, v[0:1], off dlc");
    assert_eq!((error.kind, error.fix), (DiagnosticKind::NotOnTarget, None));
}

/// The bytes are those of `llvm-mc`.
#[test]
fn a_value_that_the_hardware_changes_gets_llvms_bytes_and_a_warning() {
    for (line, dwords, phrase) in [
        ("s_mov_b64 s[0:1], -17", &[0xbe80_01ff_u32, 0xffff_ffef][..], "0x00000000FFFFFFEF"),
        ("v_add_f64 v[0:1], 0.1, v[2:3]", &[0xd727_0000, 0x0002_04ff, 0x3fb9_9999], "0.09999996423721313"),
        ("s_nop 0x10001", &[0xbf80_0001], "sees 1"),
    ] {
        let program = assemble(line, &target("gfx1100").into());
        assert_eq!(program.text(), dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect::<Vec<_>>(), "{line}");
        let diagnostics: Vec<_> = program.diagnostics().collect();
        let [warning] = &diagnostics[..] else { panic!("{line}: {diagnostics:?}") };
        assert_eq!((warning.level, warning.kind), (Level::Warning, DiagnosticKind::ValueChanged));
        assert!(warning.message.contains(phrase), "{line}: {warning}");
    }
}

/// docs/llvm.md gives the reason for each.
#[test]
fn text_that_llvm_turns_into_wrong_code_is_refused_or_mended() {
    for (name, line) in [
        ("gfx900", "v_cmp_eq_u16_e64 s[4:5], v0, lit(1)"),
        ("gfx900", "v_min_i16_sdwa v0, v1, 0xffff"),
        ("gfx1100", "v_max3_i32 v0, 0x3c00, lit(0), v1"),
        ("gfx1250", "v_fma_mixhi_f16 v0, v0, v0, 65 row_shl:1"),
        ("gfx1250", "v_add_f64_e64 v[0:1], lit64(1), v[0:1]"),
        ("gfx90a", "v_pk_mul_f32 v[0:1], v[0:1], 0x100000000"),
        ("gfx1200", "s_barrier_signal null"),
        ("gfx1200", "s_get_barrier_state 65, 1"),
        ("gfx950", "v_cvt_scalef32_sr_pk_fp4_f32 v0, 65, v4, v5"),
    ] {
        error(name, line);
    }
    let mut bytes = Vec::new();
    assemble_line(target("gfx1250"), "v_add_f64 v[2:3], v[4:5], lit(1.0)", &mut bytes).unwrap();
    assert_eq!(bytes[8..], 0x3ff0_0000_u32.to_le_bytes());
}

#[test]
fn targets_are_spelled_as_for_llvm_mc() {
    let name = |mcpu| Target::new(mcpu, "").map(|target| target.processor().name()).map_err(|error| error.to_string());
    assert_eq!(name("tonga"), Ok("gfx802"));
    assert_eq!(name("amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-"), Ok("gfx90a"));
    assert_eq!(name("gfx941"), Ok("gfx942"));
    assert!(Target::note_on("gfx940:xnack+").unwrap().contains("gfx942"));
    for (mcpu, phrase) in
        [("cayman", "R600"), ("MI300X", "gfx942"), ("gfx110", "did you mean"), ("gfx1100:xnack+", "no `xnack`")]
    {
        assert!(name(mcpu).unwrap_err().contains(phrase), "{mcpu}");
    }
    assert!(Target::new("gfx900", "+wavefrontsize32").unwrap_err().to_string().contains("only wave64"));
}

#[test]
fn bytes_that_are_left_to_a_linker_are_an_error_of_their_own_line() {
    for (text, line) in [
        ("v_mov_b32 v0, far", 0),
        ("v_mov_b32 v0, far\n\n", 0),
        ("s_nop 0\n.long 1, far\ns_nop 0", 1),
        (".macro load\nv_mov_b32 v0, far\n.endm\nload\n", 3),
        ("s_nop 0\n.data\n.quad far\n", 2),
    ] {
        let error = error("gfx900", text);
        assert_eq!((error.line, error.span), (line, 0..text.lines().nth(line).unwrap().len()), "{text}");
    }
}
