//! Times `run` beside the same C on the host.

use super::native::{FOLDER, PROCESSORS, WAVEBITS, output, prepare};
use super::race::{race, scaling};
use super::{Bar, Row};
use crate::shell::root;
use anyhow::{Result, ensure};
use std::fs;

const CLANG: &str = "clang-22 -O2 xtask/src/bench/run.c";
const DWORDS: u32 = 512 * 512;
/// Each with its words and its workgroups.
const KERNELS: [(&str, &str, u32); 2] = [("gemm", "a tiled GEMM", 1024), ("integer", "an integer kernel", 256)];

pub fn run() -> Result<Vec<Row>> {
    prepare()?;
    let stem = format!("{FOLDER}/run");
    fs::create_dir_all(root().join(FOLDER))?;
    // Small whole numbers, whose products add up exactly with or without a fused multiply-add.
    let numbers = (0..DWORDS).flat_map(|n| ((n.wrapping_mul(2_654_435_761) >> 28) as f32).to_le_bytes());
    fs::write(root().join(format!("{stem}.in")), Vec::from_iter(numbers))?;
    output(&format!("{CLANG} -fno-vectorize -fno-slp-vectorize -o {stem}.host"))?;
    let mut rows = Vec::new();
    for mcpu in PROCESSORS {
        output(&format!("{CLANG} --target=amdgcn-amd-amdhsa -mcpu={mcpu} -nogpulib -o {stem}.hsaco"))?;
        for (kernel, words, groups) in KERNELS {
            let arguments = format!("--arg=zeros:{} --arg=file:{stem}.in -o {stem}", 4 * DWORDS);
            let ours = format!("{WAVEBITS} run {stem}.hsaco --kernel={kernel} --groups={groups} {arguments}");
            let host = format!("{stem}.host {kernel} {stem}.in {stem}.out");
            let [host, all, one] = race([&host, &ours, &format!("{ours} --threads=1")])?;
            let read = |path| fs::read(root().join(format!("{stem}{path}")));
            ensure!(read("/0.bin")? == read(".out")?, "{kernel} on {mcpu} differs from the host's result");
            rows.push(Row {
                measure: format!("`run` of {words} on one core, against the same C, {mcpu}"),
                ours: format!("{one}; on all cores {:.3} s", all.seconds),
                other: host.to_string(),
                figure: one.seconds / host.seconds,
                unit: "times the time",
                must: Some(Bar::AtMost(40.0)),
                aim: Some(Bar::AtMost(10.0)),
                fault: None,
            });
        }
    }
    let line = |groups| {
        let arguments = format!("--arg=zeros:{} --arg=file:{stem}.in", 4 * DWORDS);
        format!("{WAVEBITS} run {stem}.hsaco --kernel=integer --groups={groups} {arguments} -o {stem}")
    };
    rows.push(scaling("`run` of ten times the workgroups".into(), race([&line(24), &line(240)])?));
    Ok(rows)
}
