//! Times the commands that look at whole kernels.

use super::native::{PROCESSORS, WAVEBITS, output, prepare, write_source};
use super::race::{against_llvm, race, scaling};
use super::{Row, input};
use crate::shell::root;
use anyhow::{Result, ensure};
use std::fs;

/// With their descriptors and metadata, so many make an object of a little over 5 MB.
const INSTRUCTIONS: usize = 340_000;

/// Gives so many instructions for a processor.
type Program = fn(&str, usize) -> Result<String>;

/// Assembles `source`, and returns the path of its code object.
fn build(name: &str, mcpu: &str, source: &str) -> Result<String> {
    let stem = write_source(name, source)?;
    output(&format!("{WAVEBITS} asm --mcpu={mcpu} {stem}.s -o {stem}.hsaco"))?;
    Ok(format!("{stem}.hsaco"))
}

fn library(program: Program, mcpu: &str, count: usize) -> Result<String> {
    build(&format!("{mcpu}-library-{count}"), mcpu, &input::with_kernels(mcpu, &program(mcpu, count)?)?)
}

/// The same kernels as one function, each falling into the next, inside one loop.
fn huge_kernel(program: Program, mcpu: &str, count: usize) -> Result<String> {
    let code = program(mcpu, count)?.replace("\ts_endpgm\n", "");
    let back =
        "s_getpc_b64 s[0:1]\n.Lpc: s_add_u32 s0, s0, (.Ltop-.Lpc)&0xffffffff\ns_addc_u32 s1, s1, (.Ltop-.Lpc)>>32";
    let source = format!(
        ".type huge,@function\nhuge:\n.Ltop:\n{code}s_cbranch_scc0 .Lend\n{back}\ns_setpc_b64 s[0:1]\n.Lend: s_endpgm\n"
    );
    build(&format!("{mcpu}-huge-{count}"), mcpu, &source)
}

/// `verb` against `llvm-objdump -d`, and on ten times the input.
pub fn whole(verb: &str, must: f64, program: Program) -> Result<Vec<Row>> {
    prepare()?;
    let ours = |path: &str| format!("{WAVEBITS} {verb} {path}");
    let mut rows = Vec::new();
    for mcpu in PROCESSORS {
        let path = library(program, mcpu, INSTRUCTIONS)?;
        let megabytes = fs::metadata(root().join(&path))?.len() as f64 / 1e6;
        ensure!(megabytes >= 5.0, "{path} has only {megabytes} MB");
        let costs = race([&ours(&path), &format!("llvm-objdump-22 -d {path}")])?;
        let measure = format!("`{verb}` of a {megabytes:.1} MB object against `llvm-objdump -d`, {mcpu}");
        rows.push(Row { aim: None, ..against_llvm(measure, costs, must, must) });
    }
    let mcpu = PROCESSORS[0];
    let [small, large] = [library(program, mcpu, INSTRUCTIONS / 2)?, library(program, mcpu, 5 * INSTRUCTIONS)?];
    rows.push(scaling(format!("`{verb}` of ten times the kernels"), race([&ours(&small), &ours(&large)])?));
    let [small, large] = [huge_kernel(program, mcpu, 100_000)?, huge_kernel(program, mcpu, 1_000_000)?];
    // Kernels that fall into one another lack waits where they meet, which would make the exit status 1.
    let ours = |path: &str| ours(path) + if verb == "check" { " --ignore=wait,hazard" } else { "" };
    let report = output(&format!("{WAVEBITS} analyze --json {large}"))?;
    let loops = report.matches("\"header\"").count();
    ensure!(report.trim().lines().count() == 1 && loops >= 2000, "{large} is not one kernel with thousands of loops");
    let measure = format!("`{verb}` of one kernel ten times as long, with {loops} loops");
    rows.push(scaling(measure, race([&ours(&small), &ours(&large)])?));
    Ok(rows)
}

/// `diff` of two builds that differ in every tenth wait, and of ten times as much.
pub fn diff() -> Result<Vec<Row>> {
    prepare()?;
    let mcpu = PROCESSORS[0];
    let line = |old: String| {
        let mut waits = (0..10).cycle();
        let stays = |line: &&str| !line.starts_with("\ts_waitcnt") || waits.next() != Some(0);
        let source = fs::read_to_string(root().join(&old).with_extension("s"))?;
        let new: String = source.split_inclusive('\n').filter(stays).collect();
        let new = build(&format!("changed-{}", new.len()), mcpu, &new)?;
        // The exit status says that they differ.
        let script = format!("{new}.sh");
        fs::write(root().join(&script), format!("{WAVEBITS} diff {old} {new}; [ $? = 1 ]"))?;
        Ok::<_, anyhow::Error>(format!("sh {script}"))
    };
    let row = |measure: &str, make: fn(Program, &str, usize) -> Result<String>| -> Result<Row> {
        let small = line(make(input::copies, mcpu, 50_000)?)?;
        let large = line(make(input::copies, mcpu, 500_000)?)?;
        Ok(scaling(format!("`diff` of {measure}"), race([&small, &large])?))
    };
    Ok(vec![row("ten times the kernels", library)?, row("one kernel ten times as long", huge_kernel)?])
}
