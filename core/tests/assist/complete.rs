use super::{assemble, at_cursor, target};
use wavebits_core::asm;
use wavebits_core::assist::complete;
use wavebits_core::code::Options;
use wavebits_core::document::Document;

fn labels(mcpu: &str, marked: &str) -> Vec<String> {
    let (line, column) = at_cursor(marked);
    complete(target(mcpu), &line, column).options.into_iter().map(|option| option.label).collect()
}

#[test]
fn offers_just_what_fits() {
    for (mcpu, line, expected) in [
        ("gfx900", "loop: s_cbranch_scc", "s_cbranch_scc0 s_cbranch_scc1"),
        ("gfx900", "S_CBRANCH_SCC‸ loop", "s_cbranch_scc0 s_cbranch_scc1"),
        ("gfx900", "readfirst", "v_readfirstlane_b32"),
        ("gfx900", "v_wmma", ""),
        ("gfx900", "v_sin_f32", "v_sin_f32 v_sin_f32_e32 v_sin_f32_e64 v_sin_f32_sdwa v_sin_f32_dpp"),
        ("gfx1100", "s_load_dwordx1", "s_load_dwordx16"),
        ("gfx1100", "v_dual_ls", ""),
        ("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_ls", "v_dual_lshlrev_b32"),
        ("gfx900", ".p2", ".p2align"),
        ("gfx900", "s_mov_b64 ex", "exec"),
        ("gfx900", "s_mov_b32 ex", "exec_lo exec_hi"),
        ("gfx900", "v_mov_b32 ex", ""),
        ("gfx900", "v_mov_b32 v1", ""),
        ("gfx1010", "v_cmp_eq_f32_e32 vc", "vcc_lo"),
        ("gfx900", "v_fma_f32 v0, v1, v2, v3 ", "clamp mul: div:"),
        ("gfx900", "v_fma_f32 v0, v1, v2, v3 clamp ", "mul: div:"),
        ("gfx900", "v_fma_f32 v0, v1, v2, v3 mul:", "2 4"),
        ("gfx900", "global_load_dword v0, v[0:1], o", "off"),
        ("gfx900", "global_load_dword v0, v[0:1], off ", "offset: glc slc"),
        ("gfx942", "global_load_dword v0, v[0:1], off ", "offset: sc0 nt sc1"),
        ("gfx900", "global_load_dword v0, v[0:1], off of‸:16", "offset"),
        ("gfx900", "s_load_dword s0, s[0:1], base + 4 g", "glc"),
        ("gfx900", "v_mov_b32 v0, v1 row_sh", "row_shl: row_shr:"),
        ("gfx1010", "v_mov_b32 v0, v1 row_sh", "row_shl: row_shr: row_share:"),
        ("gfx900", "v_mov_b32 v0, v1 dst_sel:w", "WORD_0 WORD_1"),
        ("gfx1010", "image_load v0, v0, s[0:7] dim:1d", "SQ_RSRC_IMG_1D SQ_RSRC_IMG_1D_ARRAY"),
        ("gfx900", "s_waitcnt vmcnt(0) & l", "lgkmcnt("),
        ("gfx900", "s_waitcnt vmcnt(", ""),
        ("gfx900", "s_sendmsg sendmsg(MSG_GS, emit", "GS_OP_EMIT GS_OP_EMIT_CUT"),
        ("gfx1100", "s_delay_alu instid0(VALU_DEP_1) | instskip(n", "NEXT"),
        ("gfx900", "s_nop 0 ; s_en", ""),
        ("gfx900", ".ascii \"s_en", ""),
    ] {
        let mut found = labels(mcpu, line);
        let mut expected = expected.split_whitespace().collect::<Vec<_>>();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{line}");
    }
}

#[test]
fn the_whole_word_is_replaced_and_its_own_name_comes_first() {
    let completions = complete(target("gfx1100"), "  s_barrierx", 11);
    assert_eq!((completions.span, &*completions.options[0].label), (2..12, "s_barrier"));
    assert_eq!(complete(target("gfx1100"), "s_load_dwordx2", 14).options[0].detail, "Another name for s_load_b64");
    assert_eq!(labels("gfx1100", "v_").len(), 100);
}

#[test]
fn every_named_value_on_offer_assembles() {
    for (mcpus, marked) in [
        ("gfx600 gfx900 gfx1030 gfx1250", "s_getreg_b32 s0, hwreg(‸)"),
        ("gfx600 gfx942 gfx1100", "s_waitcnt ‸0)"),
        ("gfx1030 gfx1200", "s_waitcnt_depctr ‸0)"),
        ("gfx700 gfx900 gfx1010 gfx1250", "s_mov_b32 s0, ‸"),
        ("gfx700 gfx900 gfx1010 gfx1250", "s_mov_b64 ‸, 0"),
        ("gfx600 gfx1030 gfx1100", "exp ‸ v0, v0, v0, v0"),
        ("gfx600 gfx900 gfx1010 gfx1100", "tbuffer_load_format_x v0, off, s[0:3], 0 format:[‸]"),
        ("gfx1200 gfx1250", "global_load_b32 v0, v[0:1], off scope:‸"),
        ("gfx1200", "global_atomic_add_u32 v[0:1], v0, off th:‸ scope:SCOPE_DEV"),
        ("gfx803 gfx1030", "v_add_f32 v0, v1, v2 dst_unused:‸"),
        ("gfx900", "s_set_gpr_idx_on s0, gpr_idx(‸)"),
        ("gfx1100", "s_delay_alu instid1(‸)"),
        ("gfx1100", "s_version ‸"),
    ] {
        for mcpu in mcpus.split(' ') {
            let labels = labels(mcpu, &marked.replace("‸0)", "‸"));
            assert!(labels.len() > 2, "{mcpu}: {marked}");
            for line in labels.iter().map(|label| marked.replace('‸', label)) {
                assert!(assemble(target(mcpu), &line).is_some(), "{mcpu}: {line}");
            }
        }
    }
}

#[test]
fn the_assembler_knows_every_directive_on_offer() {
    let is_known = |directive: &str| {
        let program = asm::assemble(directive, &Options::from(target("gfx900")));
        !program.diagnostics().any(|report| report.message.contains("unknown directive"))
    };
    let directives = labels("gfx900", ".");
    assert!(directives.len() > 30 && !is_known(".nothing"));
    for directive in directives {
        assert!(is_known(&directive), "{directive}");
    }
}

#[test]
fn a_document_offers_its_own_labels_symbols_and_macros() {
    let head = "ACC = 4\nloop_count = 3\n.macro load_tile\n.endm\nloop: s_nop 0\n1:\n";
    let offers = |line: &str| {
        let document = Document::new(format!("{head}{line}\ndone:"), target("gfx900").into());
        let options = document.complete_in(line, 6, line.len()).options.into_iter();
        options.map(|option| format!("{} {}", option.label, option.detail)).collect::<Vec<_>>()
    };
    assert_eq!(offers("s_branch "), ["loop label", "done label"]);
    assert_eq!(offers("s_cbranch_scc0 lo"), ["loop label"]);
    assert_eq!(offers("s_movk_i32 s0, loo"), ["loop_count = 3", "loop label"]);
    assert_eq!(offers("v_mov_b32 v[AC"), ["ACC = 4"]);
    assert_eq!(offers(".long don"), ["done label"]);
    assert_eq!(offers("load_ti"), ["load_tile macro"]);
}
