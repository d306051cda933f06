//! Runs `core/examples/sweep.rs`. It is not part of xtask, which must build while the tables of `core` are broken.

use crate::shell::{Run, command};
use anyhow::Result;

pub fn run(arguments: &[String]) -> Result<()> {
    let run = ["run", "--package=wavebits-core", "--example=sweep", "--profile=sweep", "--"];
    command("cargo").args(run).args(arguments).run()
}
