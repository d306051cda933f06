//! Times whole processes in turns, and makes rows of their costs.

use super::native::FOLDER;
use super::{Bar, Row};
use crate::shell::{Run, command, root};
use anyhow::Result;
use std::{fmt, fs, process::Stdio, time::Instant};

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
