//! Shapes of input that take minutes if the cost grows with their square.

use crate::analyze;
use std::time::{Duration, Instant};
use wavebits_core::analysis::Analysis;

#[track_caller]
fn analyze_in_time(source: &str) -> Analysis {
    let start = Instant::now();
    let analysis = analyze("gfx900", source);
    assert!(start.elapsed() < Duration::from_secs(30), "{:?}", start.elapsed());
    analysis
}

#[test]
fn a_value_lives_through_a_long_chain_of_branches_back() {
    let analysis = analyze_in_time("ds_write_b32 v0, v9 | .rept 150000 | s_cbranch_scc0 -2 | .endr | s_endpgm");
    assert_eq!(analysis.pressure[150_000].vgprs, 2);
}

#[test]
fn metadata_may_be_full_of_escaped_quotes() {
    let quotes = "\\\"".repeat(500_000);
    let yaml = format!("a: {quotes} | amdhsa.kernels: [{{.symbol: k.kd, .group_segment_fixed_size: 64}}]");
    let analysis = analyze_in_time(&format!("k: s_endpgm | .amdgpu_metadata | {yaml} | .end_amdgpu_metadata"));
    assert_eq!(analysis.report.summary.lds, Some(64));
}
