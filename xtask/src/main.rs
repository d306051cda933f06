//! The project's commands: `cargo xtask COMMAND`. Each installs what it lacks.

mod bench;
mod crates;
mod debian;
mod dist;
mod fuzz;
mod recipes;
mod screenshot;
mod serve;
mod shell;
mod squeeze;
mod sweep;
mod tables;
mod test;
mod tools;
mod wasm;

use anyhow::Result;
use std::{env, process::ExitCode};

/// A command, its arguments, what it does, and the function that takes those arguments.
type Task = (&'static str, &'static str, &'static str, fn(&[String]) -> Result<()>);

const TASKS: &[Task] = &[
    ("serve", "[--quick] [--port N]", "build the explorer and serve it", serve::main),
    ("test", "[--quick] [STAGE...]", "run every check and test", test::main),
    ("dist", "[--quick] [--explorer]", "write the static site, or the explorer alone, to dist/", dist::main),
    ("recipes", "[--quick]", "build Sphinx, mdBook and MkDocs manuals with widgets", recipes::main),
    ("screenshot", "[--quick] [--all]", "make the README's picture, or one of every scene", screenshot::main),
    ("tables", "[--check]", "generate the opcode tables from LLVM 22, or check that they are current", tables::run),
    ("bench", "[ROW...]", "measure speed and size beside LLVM 22", bench::main),
    ("sweep", "[GENERATION...]", "decode all 2^32 first dwords", sweep::main),
    ("fuzz", "[TARGET...] [--minutes N]", "run the coverage-guided fuzzers", fuzz::main),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let Some((.., task)) = TASKS.iter().find(|task| arguments.first().is_some_and(|name| name == task.0)) else {
        eprintln!("usage: cargo xtask COMMAND\n");
        for (name, arguments, purpose, _) in TASKS {
            eprintln!("  {:<32}{purpose}", format!("{name} {arguments}"));
        }
        return ExitCode::from(2);
    };
    match task(&arguments[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
