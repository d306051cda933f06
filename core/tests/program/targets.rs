//! How a program chooses its target and its modes.

use super::{messages, options};
use wavebits_core::asm::{Program, assemble};
use wavebits_core::code::Options;

fn targets(program: &Program) -> Vec<String> {
    assert!(!program.has_errors(), "{:?}", messages(program));
    program.code().items().filter(|item| item.is_in_code()).map(|item| item.target().to_string()).collect()
}

fn kernel(name: &str, wave_size: u32) -> String {
    let (vcc, is_wave32) = if wave_size == 32 { ("vcc_lo", 1) } else { ("vcc", 0) };
    format!(
        ".text\n{name}: v_cmp_eq_u32 {vcc}, v0, v1\n.rodata\n\
         .amdhsa_kernel {name}\n.amdhsa_next_free_vgpr 2\n.amdhsa_next_free_sgpr 0\n.amdhsa_wavefront_size32 {is_wave32}\n.end_amdhsa_kernel\n"
    )
}

const WAVE32: &str = "--mcpu=gfx1100";
const WAVE64: &str = "--mcpu=gfx1100 --mattr=+wavefrontsize64";

#[test]
fn a_comment_sets_the_target_from_there_on() {
    let source =
        format!("; wavebits {WAVE64}\ns_nop 0\n// wavebits {WAVE32}\ns_nop 0\n; wavebits --mcpu=gfx900\ns_nop 0");
    let program = assemble(source, &Options::default());
    assert_eq!(targets(&program), [WAVE64, WAVE32, "--mcpu=gfx900"]);
    assert!(program.names_target() && program.target().unwrap().to_string() == WAVE64);
}

#[test]
fn the_users_processor_stands() {
    let program = assemble("; wavebits --mcpu=gfx900\ns_nop 0", &options("gfx1100"));
    assert_eq!((targets(&program), program.diagnostics().len()), (vec![WAVE32.into()], 1));
    let program = assemble(".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"", &options("gfx1100"));
    assert!(program.has_errors() && messages(&program) == ["the program is for gfx900, but the target is gfx1100"]);
}

#[test]
fn the_text_overrides_a_default() {
    let mut options = options("gfx1100");
    options.default_target = options.target.take();
    assert!(!assemble("s_nop 0", &options).names_target());
    assert_eq!(
        targets(&assemble(".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\ns_nop 0", &options)),
        ["--mcpu=gfx90a"]
    );
    assert_eq!(messages(&assemble("s_nop 0", &Options::default())), ["no target is chosen"]);
}

#[test]
fn the_isa_directive_holds_for_the_lines_before_it() {
    let source = "s_clause 1\n.amd_amdgpu_isa \"amdgcn-amd-amdpal--gfx1100\"";
    let mut options = Options::default();
    for default in [None, super::options("gfx900").target] {
        options.default_target = default;
        assert_eq!(targets(&assemble(source, &options)), [WAVE32]);
    }
}

#[test]
fn each_kernel_takes_the_wave_size_of_its_descriptor() {
    let source = format!("function: s_nop 0\n{}{}{}", kernel("a", 64), kernel("b", 32), kernel("c", 64));
    let program = assemble(source, &options("gfx1100"));
    assert_eq!(targets(&program), [WAVE64, WAVE64, WAVE32, WAVE64]);
    assert_eq!(
        program.code().symbols()[..4].iter().map(|label| label.is_kernel).collect::<Vec<_>>(),
        [false, true, true, true]
    );
    assert_eq!(
        messages(&assemble(kernel("a", 64), &options("gfx1250"))).last().map(String::as_str),
        Some("gfx1250 has no wave64")
    );
}

#[test]
fn the_metadata_gives_the_wave_size_if_that_mends_errors() {
    let read = |vcc| {
        let metadata = ".amdgpu_metadata\n  .wavefront_size: 64\n.end_amdgpu_metadata";
        targets(&assemble(format!("v_cmp_eq_u32 {vcc}, v0, v1\n{metadata}"), &options("gfx1100")))
    };
    assert_eq!([read("vcc"), read("vcc_lo")], [[WAVE64], [WAVE32]]);
}

#[test]
fn the_old_header_gives_the_wave_size() {
    let source = "k: .amd_kernel_code_t\nwavefront_size = 6\n.end_amd_kernel_code_t\nv_cmp_eq_u32 vcc, v0, v1";
    assert_eq!(targets(&assemble(source, &options("gfx1100"))), [WAVE64, WAVE64]);
}
