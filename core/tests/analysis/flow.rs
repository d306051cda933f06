//! Functions, blocks, jumps and loops.

use crate::{all, analyze, document};
use proptest::prelude::*;
use wavebits_core::analysis::{Analysis, Exit, demangle};
use wavebits_core::explain::FlowChart;

/// The line of each loop's header, its depth and its size.
fn loops(analysis: &Analysis) -> Vec<(usize, usize, usize)> {
    analysis.report.loops.iter().map(|it| (it.start.line.unwrap(), it.depth, it.instructions)).collect()
}

fn exits(analysis: &Analysis) -> Vec<Exit> {
    analysis.report.blocks.iter().filter_map(|block| block.exit).collect()
}

#[test]
fn nested_loops_have_their_sizes_and_mixes() {
    let analysis = analyze(
        "gfx942",
        "outer: ds_read_b32 v0, v1 | inner: s_waitcnt lgkmcnt(0) | v_mfma_f32_16x16x4_f32 a[0:3], v0, v0, a[0:3] | \
         s_nop 1 | s_cbranch_scc0 inner | s_cbranch_vccz inner | global_store_dword v1, v0, s[0:1] | v_mov_b32 v1, 0 | \
         s_cbranch_scc1 outer | s_endpgm",
    );
    assert_eq!(loops(&analysis), [(1, 1, 9), (2, 2, 5)]);
    assert_eq!(
        analysis.report.loops[0].mix.to_string(),
        "VALU 1, matrix 1, LDS 1, memory 1, scalar 3, waits 1, no-ops 1"
    );
    assert_eq!(analysis.report.loops[1].bytes, 24);
}

#[test]
fn padding_and_dead_code_that_fall_into_a_loop_leave_it_whole() {
    for dead in ["s_nop 0", "v_mov_b32 v0, 0"] {
        let source =
            format!("s_branch head | {dead} | latch: s_cbranch_scc1 end | head: s_branch latch | end: s_endpgm");
        assert_eq!(loops(&analyze("gfx1030", &source)), [(4, 1, 2)], "{dead}");
    }
}

#[test]
fn a_cycle_with_two_entries_is_no_loop_and_says_so() {
    let analysis = analyze("gfx900", "s_cbranch_scc0 b | a: v_nop | b: s_cbranch_scc1 a | s_endpgm");
    assert_eq!(loops(&analysis), []);
    assert!(analysis.report.caveats.iter().any(|caveat| caveat.contains("several blocks")));
}

#[test]
fn a_long_jump_closes_a_loop() {
    let forms = [
        (
            "gfx900",
            "s_getpc_b64 s[0:1] | pc: s_add_u32 s0, s0, (top-pc)&0xffffffff | s_addc_u32 s1, s1, (top-pc)>>32 | s_setpc_b64 s[0:1]",
        ),
        ("gfx1250", "s_add_pc_i64 -8"),
    ];
    for (mcpu, jump) in forms {
        let analysis = analyze(mcpu, &format!("top: s_cbranch_scc1 end | {jump} | end: s_endpgm"));
        assert_eq!(loops(&analysis).len(), 1, "{mcpu}");
        assert_eq!(analysis.report.jumps[0].describe(), "long jump to top");
        assert_eq!(exits(&analysis), [Exit::End]);
    }
}

#[test]
fn a_jump_that_cannot_be_followed_is_marked() {
    let analysis = analyze("gfx900", "v_mov_b32 v0, 1 | s_load_dwordx2 s[4:5], s[0:1], 0 | s_setpc_b64 s[4:5]");
    assert_eq!(exits(&analysis), [Exit::Unknown]);
    assert_eq!(analysis.report.jumps[0].to, None);
    assert!(analysis.report.caveats[0].starts_with("A jump cannot be followed"));
    assert_eq!(analysis.pressure[2].vgprs, 1);
}

#[test]
fn a_subroutine_returns_and_its_registers_live_across_the_call() {
    let analysis = analyze(
        "gfx900",
        "v_mov_b32 v50, 1 | s_call_b64 s[8:9], sub | ds_write_b32 v51, v51 | s_endpgm | sub: v_mov_b32 v51, v50 | s_setpc_b64 s[8:9]",
    );
    assert_eq!(exits(&analysis), [Exit::End, Exit::Return]);
    assert_eq!(analysis.remark(1), Some("calls sub"));
    assert!(analysis.live_before(1).to_string().contains("v[50"));
}

#[test]
fn an_excerpt_may_branch_to_labels_that_it_lacks() {
    let analysis = analyze("gfx900", "s_cbranch_scc1 .LBB0_9 | v_nop");
    assert_eq!(exits(&analysis), [Exit::Outside, Exit::RunsOff]);
    assert_eq!(loops(&analysis), []);
}

#[test]
fn untyped_labels_start_functions_only_where_no_code_leads() {
    let source = "one: s_cbranch_scc0 tail | s_endpgm | tail: s_endpgm | s_nop 0 | two: s_branch body | back: s_endpgm | \
                  body: s_branch back | table: .long 1, 2 | three: s_nop 0 | .long 0xbf810000";
    let names = Vec::from_iter(document("gfx900", source).functions().into_iter().map(|function| function.name));
    assert_eq!(names, ["one", "two", "three"]);
    let sizes = Vec::from_iter(all(&document("gfx900", source)).iter().map(|it| it.report.summary.instructions));
    assert_eq!(sizes, [3, 3, 2]);
}

#[test]
fn names_are_demangled_as_by_llvm_cxxfilt_unless_they_would_explode() {
    assert_eq!(demangle("_ZN2ck4gemmILi128EfEEvPKT0_i"), "void ck::gemm<128, float>(float const*, int)");
    assert_eq!(demangle("_Z9short"), "_Z9short");
    // Each type is a pair of the one before.
    let doubling: String =
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXY".chars().map(|at| format!("S_IS{at}_S{at}_E")).collect();
    let name = format!("_Z1f1PIiiE{doubling}");
    assert_eq!(demangle(&name), name);
}

#[test]
fn a_label_stays_text_in_svg_and_dot() {
    let analysis = analyze("gfx900", "\"<b>&x\": s_cbranch_scc0 \"<b>&x\" | s_endpgm");
    let svg = FlowChart::svg(&[&analysis.report]).unwrap();
    assert!(svg.contains("&lt;b&gt;&amp;x") && !svg.contains("<b>"), "{svg}");
    let dot = FlowChart::dot(&analysis.report);
    assert!(
        dot.contains("label=\"<b>&amp;x\\n") && dot.contains("b0 -> b0;") && dot.contains("b0 -> b1 [style=dashed];"),
        "{dot}"
    );
}

/// The blocks that block 0 reaches without passing `avoided`.
fn reached(edges: &[Vec<usize>], from: usize, avoided: usize) -> Vec<bool> {
    let mut seen = vec![false; edges.len()];
    let mut pending = vec![from];
    while let Some(block) = pending.pop() {
        if block != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen
}

proptest! {
    /// The textbook's definition, with dominance found by taking a block away.
    #[test]
    fn loops_are_those_of_the_definition(targets in prop::collection::vec(0..12usize, 1..12)) {
        let count = targets.len();
        let mut edges = Vec::from_iter(targets.iter().enumerate().map(|(at, target)| vec![at + 1, target % count]));
        edges.push(Vec::new());
        let source: String = (0..count).map(|at| format!("b{at}: s_cbranch_scc0 b{}\n", edges[at][1])).collect();
        let bodies = Vec::from_iter((0..count).filter_map(|header| {
            let dominates = |block: usize| !reached(&edges, 0, header)[block];
            let latches = Vec::from_iter((0..count).filter(|&block| edges[block].contains(&header) && dominates(block)));
            let is_inside = |&block: &usize| block == header || latches.iter().any(|&latch| reached(&edges, block, header)[latch]);
            (!latches.is_empty()).then(|| (header, Vec::from_iter((0..count).filter(is_inside))))
        }));
        let depth = |header| bodies.iter().filter(|(_, body)| body.contains(header)).count();
        let expected = Vec::from_iter(bodies.iter().map(|(header, body)| (header + 1, depth(header), body.len())));
        prop_assert_eq!(loops(&analyze("gfx900", &(source + "s_endpgm"))), expected);
    }
}
