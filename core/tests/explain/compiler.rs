//! What the compiler knows: TSFlags, properties, and when it folds an extension.

use super::{assert_says, explain};
use std::io::Write;
use std::process::{Command, Stdio};
use wavebits_core::Processor;
use wavebits_core::explain::tsflags::{Layout, parse};
use wavebits_core::explain::{Fold, Fusion, Precision, is_fpext_foldable};

#[test]
fn flags_come_in_both_layouts() {
    let explanation = explain("gfx1100", "v_add_f32_e64 v0, v1, v2");
    assert_eq!((explanation.tsflags, explanation.tsflags_r248657), (0x0000_a800_0000_0402, 1 << 4 | 1 << 12));
    assert_eq!(explanation.flags, ["VALU", "VOP3", "maybeAtomic", "FPClamp", "ClampLo"]);
    assert_eq!(explain("gfx900", "s_load_dword s0, s[0:1], 0").tsflags_r248657, 1 << 2 | 1 << 16);
    assert_eq!(explain("gfx1100", "C9820401 FF060601 AF123456").tsflags, 0x0000_0900_0000_0002);
    assert_eq!([Layout::LLVM_22, Layout::R248657].map(|layout| layout.flags().count()), [61, 22]);
}

#[test]
fn vop3_and_vop3p_name_no_encoding() {
    let has = |name, text| ["VOP3", "VOP3P"].map(|flag| explain(name, text).flags.contains(&flag));
    assert_eq!(has("gfx900", "v_pk_add_f16 v0, v1, v2"), [true, true]);
    assert_eq!(has("gfx908", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]"), [true, false]);
    let names_encoding = |name| Layout::LLVM_22.flags().find(|flag| flag.name == name).unwrap().names_encoding;
    assert_eq!(["VOP2", "VOP3", "VOP3P", "VALU"].map(names_encoding), [true, false, false, false]);
}

#[test]
fn a_bare_value_decodes() {
    for text in [
        "0x802",
        "2050",
        "$1 = 2050",
        "(uint64_t) TSFlags = 0x802ULL,",
        "0b1000_0000_0010",
        "0000000000000802",
        "00000000`00000802",
        "802h",
    ] {
        assert_eq!(parse(text), Some(0x802), "{text}");
    }
    assert_eq!(
        ["0b00000000000402", "a80000000402", "0"].map(parse),
        [0xb00_0000_0000_0402, 0xa800_0000_0402, 0].map(Some)
    );
    assert_eq!(["", "0x", "VALU", "0x10000000000000000", "é1"].map(parse), [None; 5]);
    let names = |layout: Layout| layout.decode(0x802).iter().map(|flag| flag.name).collect::<Vec<_>>();
    assert_eq!([Layout::LLVM_22, Layout::R248657].map(names), [["VALU", "unassigned"], ["EXP_CNT", "VOP2"]]);
}

#[test]
fn properties_have_their_reasons() {
    for (text, property, holds, words) in [
        ("v_add_f32_e64 v0, v1, v2", "hasPostISelHook", true, "constant bus"),
        ("v_add_f32_e32 v0, v1, v2", "hasPostISelHook", false, "only the field SRC0"),
        ("image_load v[0:3], v4, s[0:7] dmask:15", "hasPostISelHook", true, "channels"),
        ("image_gather4 v[0:3], v4, s[0:7], s[8:11] dmask:1", "hasPostISelHook", true, "aligns"),
        ("image_load v[0:1], v4, s[0:7] dmask:15 d16", "hasPostISelHook", true, "on processors that need it"),
        ("ds_write_b32 v0, v1", "mayStore", true, "writing memory"),
        ("ds_add_u32 v0, v1", "mayStore", true, "atomic"),
        ("ds_add_rtn_u32 v0, v1, v2", "hasPostISelHook", false, "r248657"),
        ("s_getreg_b32 s0, hwreg(1)", "hasSideEffects", true, "cycle counter"),
        ("s_getreg_b32 s0, hwreg(1)", "mayLoad", false, "not memory"),
        ("s_branch 0", "isBarrier", true, "never falls through"),
    ] {
        let explanation = explain("gfx900", text);
        let reason = explanation.reasons.iter().find(|reason| reason.name == property).unwrap();
        assert_eq!((reason.holds, explanation.properties.contains(&property)), (holds, holds), "{text}");
        assert_says(reason.text, words);
    }
    assert!(explain("gfx900", "v_readlane_b32 s0, v1, s2").reasons.iter().all(|reason| reason.holds));
    let carry = explain("gfx900", "s_addc_u32 s0, s1, s2");
    assert_eq!((carry.implicit_uses, carry.implicit_defs), (vec!["SCC"], vec!["SCC"]));
}

#[test]
fn mixed_precision_sources_are_told_apart() {
    let mix = explain("gfx906", "v_fma_mix_f32 v0, v1, v2, v3 op_sel:[0,1,1] op_sel_hi:[1,1,0]").mix.unwrap();
    assert_eq!(mix.sources.iter().map(|source| source.read_as).collect::<Vec<_>>(), ["low f16", "high f16", "f32"]);
    assert_eq!((mix.denormals_off.holds, mix.denormals_on.holds), (true, false));
    assert!(explain("gfx900", "v_mad_mixlo_f16 v0, v1, v2, v3").mix.unwrap().denormals_off.holds);
    assert_eq!(explain("gfx906", "v_fma_f32 v0, v1, v2, v3").mix, None);
}

#[test]
fn only_16_bits_to_f32_fold_and_never_on_r600() {
    let folds = |name, fusion, from, to| is_fpext_foldable(Processor::from_name(name), fusion, from, to, false).holds;
    let half = Precision::F16;
    let single = Precision::F32;
    let by_fusion = |name| [Fusion::Mad, Fusion::Fma].map(|fusion| folds(name, fusion, half, single));
    assert_eq!(
        ["gfx803", "gfx900", "gfx906", "r600"].map(by_fusion),
        [[false; 2], [true, false], [false, true], [false; 2]]
    );
    assert!(!folds("gfx906", Fusion::Fma, single, Precision::F64));
    let kept = explain("gfx900", "v_mad_mix_f32 v0, v1, v2, v3").mix.unwrap().denormals_on;
    assert!(!kept.reason.contains("still folds"), "gfx900 has nothing that an `fma` could fold into");
}

/// Whether `llc` turns `body`, which makes `%r` of `%a`, `%b` and `%c`, into one mixed-precision instruction alone.
fn llc_folds(processor: Processor, denormals: bool, narrow: &str, body: &str) -> bool {
    let mode = if denormals { "ieee,ieee" } else { "preserve-sign,preserve-sign" };
    let header = format!(r#"define float @f({narrow} %a, {narrow} %b, float %c) "denormal-fp-math-f32"="{mode}""#);
    let body = body.replace("half", narrow);
    let arguments = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu", processor.name()];
    let mut llc = Command::new("llc-22").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(llc.stdin.take().unwrap(), "{header} {{\n{body}\nret float %r\n}}").unwrap();
    let output = llc.wait_with_output().unwrap();
    assert!(output.status.success());
    let code = String::from_utf8(output.stdout).unwrap();
    code.contains("_mix_f32") && !code.contains("v_mul_f16") && !code.contains("v_cvt_f32_f16")
}

#[test]
#[cfg_attr(not(feature = "llvm-tests"), ignore = "runs LLVM 22: add --features llvm-tests")]
fn folding_agrees_with_llc() {
    let product =
        "%p = fmul contract half %a, %b\n%e = fpext contract half %p to float\n%r = fadd contract float %e, %c";
    let fma = "%x = fpext half %a to float\n%y = fpext half %b to float\n\
               %r = call float @llvm.fma.f32(float %x, float %y, float %c)";
    for processor in Processor::all() {
        let fold =
            |fusion, denormals| is_fpext_foldable(Some(processor), fusion, Precision::F16, Precision::F32, denormals);
        for denormals in [false, true] {
            let case = format!("{}, denormals {denormals}", processor.name());
            // On gfx904 it holds for `fma`, which LLVM does not choose there. The reason says so.
            let fuses = |fold: Fold| fold.holds && fold.reason.contains("becomes one instruction");
            let expected = fuses(fold(Fusion::Mad, denormals)) || fuses(fold(Fusion::Fma, denormals));
            assert_eq!(llc_folds(processor, denormals, "half", product), expected, "{case}");
            assert_eq!(llc_folds(processor, denormals, "half", fma), fold(Fusion::Fma, false).holds, "{case}");
        }
    }
    for processor in ["gfx950", "gfx1200", "gfx1250"].map(|name| Processor::from_name(name).unwrap()) {
        let fold =
            |denormals| is_fpext_foldable(Some(processor), Fusion::Fma, Precision::Bf16, Precision::F32, denormals);
        for denormals in [false, true] {
            assert_eq!(llc_folds(processor, denormals, "bfloat", product), fold(denormals).holds);
            assert_eq!(llc_folds(processor, denormals, "bfloat", fma), fold(false).holds);
        }
    }
}
