//! Builds the command that is timed, and holds the names and sizes of its inputs.

use crate::debian::{self, Package};
use crate::shell::{Run, command, root};
use anyhow::{Context, Result};
use std::fs;

pub(super) const FOLDER: &str = "target/bench";
pub(super) const WAVEBITS: &str = "target/release/wavebits";
pub(super) const PROCESSORS: [&str; 2] = ["gfx942", "gfx1100"];
pub(super) const INSTRUCTIONS: usize = 1_000_000;
/// Their macros come near the limit on expanded text.
pub(super) const EXPANDED_INSTRUCTIONS: usize = 100_000;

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

pub(super) fn our_asm(mcpu: &str, stem: &str) -> String {
    format!("{WAVEBITS} asm --mcpu={mcpu} {stem}.s -o {stem}.bin")
}
