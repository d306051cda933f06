//! Raw code is right, or refused. The expected dwords are those that `llvm-mc` and `ld.lld` give.

use crate::{dwords, options, save};
use wavebits_core::asm::assemble;
use wavebits_core::formats::{FileType, listing};

fn raw(source: &str) -> Result<Vec<u32>, String> {
    save(source, options("gfx942"), FileType::Raw).map(|output| dwords(&output.bytes))
}

#[test]
fn what_the_code_itself_settles_is_resolved() {
    assert_eq!(raw(".globl f\ns_branch f\ns_nop 0\nf: s_endpgm").unwrap(), [0xbf82_0001, 0xbf80_0000, 0xbf81_0000]);
    assert_eq!(raw(".weak f\nf: s_add_u32 s0, s0, f@rel32@hi+4").unwrap(), [0x8000_ff00, 0]);
    assert_eq!(raw("f: s_add_u32 s0, s0, f@rel32@hi").unwrap(), [0x8000_ff00, 0xffff_ffff]);
    assert_eq!(raw("s_add_u32 s0, s0, 1f@rel32@lo+4\n1:").unwrap(), [0x8000_ff00, 8]);
    assert_eq!(raw(".section .text.k,\"ax\"\ns_endpgm").unwrap(), [0xbf81_0000]);
    let apart = "s_branch far\n.section .text.far\n.p2align 4\nfar: s_endpgm";
    assert_eq!(raw(apart).unwrap(), [0xbf82_0003, 0, 0, 0, 0xbf81_0000]);
}

#[test]
fn an_address_needs_a_base() {
    let source = "s_nop 0\nf: s_mov_b32 s0, f@abs32@lo\n.long f";
    assert!(raw(source).unwrap_err().starts_with("2: `f` has no address until the code has a base"));
    let mut options = options("gfx942");
    options.base = Some(0x1000);
    assert_eq!(dwords(&save(source, options, FileType::Raw).unwrap().bytes)[2..], [0x1004, 0x1004]);
}

#[test]
fn the_rest_is_refused_by_name() {
    let cases = [
        ("v_mov_b32 v0, vl", "1: `vl` is not defined here"),
        (".extern f\n.quad f", "2: `f` is not defined here"),
        ("s_add_u32 s0, s0, t@rel32@lo\n.rodata\nt: .long 1", "1: `t` is in `.rodata`, which is no code"),
        ("f: s_add_u32 s0, s0, f@gotpcrel32@lo", "1: `f` is reached through a table"),
        ("s_mov_b32 s0, later\nlater = 5", "1: raw code cannot hold the distance to a number"),
        ("#if 0\ns_nop 1\n#endif", "1: `#if` needs the C preprocessor"),
        (".section .foo\ns_nop 1", "2: this instruction is in no code section"),
        ("# if 0\ns_nop 1\n# endif", "3: `#endif` needs the C preprocessor"),
        ("#define N 1\ns_nop 0", "1: `#define` needs the C preprocessor"),
    ];
    for (source, expected) in cases {
        let error = raw(source).unwrap_err();
        assert!(error.starts_with(expected), "{source}: {error}");
    }
    assert_eq!(raw("# if the wave is idle\n#iffy\ns_nop 0").unwrap(), [0xbf80_0000]);
}

#[test]
fn a_condition_sees_the_symbols_of_one_triple() {
    let probe = ".ifdef .option.machine_version_major\n.byte 1\n.endif\n.ifdef .amdgcn.gfx_generation_number\n.byte 2\n.endif\n";
    let bytes = |source: String| save(&source, options("gfx900"), FileType::Raw).unwrap().bytes;
    assert_eq!(bytes(probe.into()), [2]);
    assert_eq!(bytes(format!(".amdgcn_target \"amdgcn-amd-amdpal--gfx900\"\n{probe}")), [1]);
    assert_eq!(bytes(format!("{probe}.amd_amdgpu_isa \"amdgcn-mesa-mesa3d--gfx900\"")), [1]);
    assert_eq!(bytes(".byte .option.machine_version_major".into()), [9]);
}

#[test]
fn llvms_spelling_of_a_backward_branch_draws_no_warning() {
    let program = assemble("s_nop 0\ns_branch 65534", &options("gfx942"));
    assert_eq!((dwords(program.text()), program.diagnostics().len()), (vec![0xbf80_0000, 0xbf82_fffe], 0));
}

/// `llvm-objdump` prints `v0 /*v256*/` for the second line.
#[test]
fn a_listing_says_which_bank_a_register_is_in() {
    let program =
        assemble("s_set_vgpr_msb 0x40\nv_mov_b32 v0, v1\ns_set_vgpr_msb 0x4000\nv_mov_b32 v0, v1", &options("gfx1250"));
    let text = listing::source(program.code(), usize::MAX).0;
    let moves: Vec<_> = text.lines().filter(|line| line.contains("v_mov")).collect();
    assert_eq!(moves, ["\tv_mov_b32_e32 v0, v1 ; v0 is v256", "\tv_mov_b32_e32 v0, v1"]);
}

#[test]
fn directives_that_only_a_linker_reads_do_not_stand_in_the_way() {
    let sections = [r#".a,"a",@0x70000001"#, r#".b,"",@llvm_offloading"#, r#".c,"a?""#, r#".d,"2""#];
    let source = sections.map(|section| format!(".section {section}\n.long .text\n")).concat();
    assert_eq!(raw(&format!("s_nop 0\n.type u,@gnu_unique_object\n{source}")).unwrap(), [0xbf80_0000]);
}
