//! Times the command as a whole process.

use super::{Bar, Row, input};
use crate::debian::{self, Package};
use crate::shell::{Run, command, root};
use anyhow::{Context, Result, bail, ensure};
use std::{collections::HashSet, fmt, fs, process::Stdio, time::Instant};

pub(super) const FOLDER: &str = "target/bench";
pub(super) const WAVEBITS: &str = "target/release/wavebits";
pub(super) const PROCESSORS: [&str; 2] = ["gfx942", "gfx1100"];
pub(super) const INSTRUCTIONS: usize = 1_000_000;
/// Their macros come near the limit on expanded text.
pub(super) const EXPANDED_INSTRUCTIONS: usize = 200_000;
const ROUNDS: usize = 3;

/// Our runs are short, so they are cheap to repeat and more sensitive to noise.
const OUR_RUNS_IN_A_ROUND: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub seconds: f64,
    mebibytes: f64,
}

impl Cost {
    const NONE: Self = Self { seconds: f64::INFINITY, mebibytes: 0.0 };

    /// Runs `line` once more, and keeps the least time and the most memory.
    fn add_run(&mut self, line: &str) -> Result<()> {
        let report = format!("{FOLDER}/memory.txt");
        let start = Instant::now();
        command("time").args(["--format=%M", "--output", &report]).args(line.split(' ')).stdout(Stdio::null()).run()?;
        self.seconds = self.seconds.min(start.elapsed().as_secs_f64());
        let kibibytes: f64 = fs::read_to_string(root().join(report))?.trim().parse()?;
        self.mebibytes = self.mebibytes.max(kibibytes / 1024.0);
        Ok(())
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} s, {:.0} MiB", self.seconds, self.mebibytes)
    }
}

/// Times command lines in turns, so that all see the same load. The last, which is slow, runs once a round.
pub(super) fn race<const N: usize>(lines: [&str; N]) -> Result<[Cost; N]> {
    eprintln!("Timing `{}`", lines.join("` and `"));
    let mut costs = [Cost::NONE; N];
    for _ in 0..ROUNDS {
        for (index, (line, cost)) in lines.iter().zip(&mut costs).enumerate() {
            let runs = if index + 1 < N { OUR_RUNS_IN_A_ROUND } else { 1 };
            (0..runs).try_for_each(|_| cost.add_run(line))?;
        }
    }
    Ok(costs)
}

pub(super) fn output(line: &str) -> Result<String> {
    let (program, arguments) = line.split_once(' ').context("a command line has arguments")?;
    command(program).args(arguments.split(' ')).read()
}

pub(super) fn prepare() -> Result<()> {
    debian::ensure(debian::LLVM)?;
    debian::ensure(&[Package { name: "time", proof: "time" }])?;
    command("cargo").args(["build", "--quiet", "--release", "--package=wavebits-cli", "--target-dir=target"]).run()
}

/// Writes a program to `NAME.s`, and returns its path without the `.s`.
pub(super) fn write_source(name: &str, text: &str) -> Result<String> {
    let stem = format!("{FOLDER}/{name}");
    fs::create_dir_all(root().join(FOLDER))?;
    fs::write(root().join(format!("{stem}.s")), text)?;
    Ok(stem)
}

/// A source that is timed beside LLVM.
struct Mix {
    title: String,
    mcpu: &'static str,
    stem: String,
}

/// Compiled code for each processor, and hand-tuned code.
fn mixes() -> Result<Vec<Mix>> {
    let mix = |kind: &str, mcpu, text: String| {
        let lines: Vec<_> = text.lines().filter(|line| line.starts_with('\t')).collect();
        let distinct = lines.iter().collect::<HashSet<_>>().len();
        eprintln!("The {kind} code for {mcpu} has {} instructions, {distinct} of them distinct", lines.len());
        Ok(Mix { title: format!("{kind} {mcpu}"), mcpu, stem: write_source(&format!("{kind}-{mcpu}"), &text)? })
    };
    let compiled = PROCESSORS.into_iter().map(|mcpu| mix("compiled", mcpu, input::program(mcpu, INSTRUCTIONS)?));
    compiled.chain([mix("hand-tuned", input::TUNED, input::tuned(INSTRUCTIONS)?)]).collect()
}

pub(super) fn our_asm(mcpu: &str, stem: &str) -> String {
    format!("{WAVEBITS} asm --mcpu={mcpu} {stem}.s -o {stem}.bin")
}

fn llvm_mc(mcpu: &str, stem: &str) -> String {
    format!("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu={mcpu} -filetype=obj {stem}.s -o {stem}.o")
}

pub(super) fn against_llvm(measure: String, [ours, llvm]: [Cost; 2], must: f64, aim: f64) -> Row {
    Row {
        measure,
        ours: ours.to_string(),
        other: llvm.to_string(),
        figure: llvm.seconds / ours.seconds,
        unit: "times as fast",
        must: Some(Bar::AtLeast(must)),
        aim: Some(Bar::AtLeast(aim)),
        fault: (ours.mebibytes >= llvm.mebibytes).then_some("more memory"),
    }
}

pub fn asm() -> Result<Vec<Row>> {
    prepare()?;
    let row = |Mix { title, mcpu, stem }, must, aim| {
        let costs = race([&our_asm(mcpu, &stem), &llvm_mc(mcpu, &stem)])?;
        output(&format!("llvm-objcopy-22 --dump-section=.text={stem}.text {stem}.o"))?;
        let read = |extension| fs::read(root().join(format!("{stem}.{extension}")));
        ensure!(read("bin")? == read("text")?, "{stem}.bin differs from LLVM's {stem}.text");
        Ok(against_llvm(format!("`asm -o` against `llvm-mc`, {title}"), costs, must, aim))
    };
    let stem = write_source("macros", &input::macros(EXPANDED_INSTRUCTIONS)?)?;
    let macros = Mix { title: "macros and symbols".into(), mcpu: input::TUNED, stem };
    let plain = mixes()?.into_iter().map(|mix| (mix, 15.0, 30.0));
    plain.chain([(macros, 5.0, 15.0)]).map(|(mix, must, aim)| row(mix, must, aim)).collect()
}

/// The same code as for `asm`, with a symbol, a descriptor and metadata for each kernel.
pub fn object() -> Result<Vec<Row>> {
    prepare()?;
    let row = |mcpu| {
        let source = input::with_kernels(mcpu, &input::program(mcpu, INSTRUCTIONS)?)?;
        let stem = write_source(&format!("{mcpu}-object"), &source)?;
        fs::write(
            root().join(format!("{stem}.sh")),
            format!("{} && ld.lld-22 -shared {stem}.o -o {stem}.so", llvm_mc(mcpu, &stem)),
        )?;
        let costs = race([&format!("{WAVEBITS} asm {stem}.s -o {stem}.hsaco"), &format!("sh {stem}.sh")])?;
        for section in [".text", ".note"] {
            let read = |extension| {
                output(&format!("llvm-objcopy-22 --dump-section={section}={stem}.part {stem}.{extension} /dev/null"))?;
                Ok::<_, anyhow::Error>(fs::read(root().join(format!("{stem}.part")))?)
            };
            ensure!(read("hsaco")? == read("so")?, "{section} of {stem}.hsaco differs from LLVM's");
        }
        let megabytes = fs::metadata(root().join(format!("{stem}.hsaco")))?.len() as f64 / 1e6;
        ensure!(megabytes >= 5.0, "{stem}.hsaco has only {megabytes} MB");
        let measure = format!("`asm -o` of a {megabytes:.1} MB code object against `llvm-mc` and `ld.lld`, {mcpu}");
        Ok(against_llvm(measure, costs, 10.0, 20.0))
    };
    PROCESSORS.into_iter().map(row).collect()
}

pub fn disasm() -> Result<Vec<Row>> {
    prepare()?;
    let mut rows = Vec::new();
    for Mix { title, mcpu, stem } in mixes()? {
        output(&llvm_mc(mcpu, &stem))?;
        let ours = format!("{WAVEBITS} disasm {stem}.o");
        let llvm = format!("llvm-objdump-22 -d {stem}.o");
        let alone = format!("taskset --cpu-list 0 {ours}");
        let expected = output(&llvm)?;
        for line in [&ours, &alone] {
            compare_listings(&output(line)?, &expected)?;
        }
        let [ours, alone, llvm] = race([&ours, &alone, &llvm])?;
        let measure = format!("`disasm` against `llvm-objdump -d`, {title}");
        let row = against_llvm(measure, [ours, llvm], 20.0, 50.0);
        rows.push(Row { ours: format!("{ours}; on one core {:.3} s", alone.seconds), ..row });
    }
    Ok(rows)
}

/// Both must have the same text, address and dwords for each instruction, but that we name a branch's target.
fn compare_listings(ours: &str, llvm: &str) -> Result<()> {
    fn instructions(listing: &str) -> Vec<(&str, &str)> {
        let lines = listing.lines().filter_map(|line| line.split(" <").next()?.split_once("//"));
        let lines = lines.map(|(text, encoding)| (text.trim(), encoding.trim()));
        lines.map(|(text, encoding)| (text.split_once("branch").map_or(text, |(start, _)| start), encoding)).collect()
    }
    let ours = instructions(ours);
    let llvm = instructions(llvm);
    if let Some((ours, llvm)) = ours.iter().zip(&llvm).find(|(ours, llvm)| ours != llvm) {
        bail!("we list {ours:?} where LLVM lists {llvm:?}");
    }
    ensure!(ours.len() == llvm.len() && ours.len() >= INSTRUCTIONS, "we list {}, LLVM {}", ours.len(), llvm.len());
    Ok(())
}

pub(super) fn scaling(measure: String, [small, large]: [Cost; 2]) -> Row {
    Row {
        measure,
        ours: large.to_string(),
        other: small.to_string(),
        figure: (large.seconds / small.seconds).max(large.mebibytes / small.mebibytes),
        unit: "times the cost",
        must: Some(Bar::AtMost(12.0)),
        aim: Some(Bar::AtMost(10.0)),
        fault: None,
    }
}
