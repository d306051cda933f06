//! The project's commands: `cargo xtask COMMAND`. Each installs what it lacks.

mod debian;
mod shell;

use anyhow::Result;
use shell::Run;
use std::{env, process::ExitCode};

/// A command, its arguments, what it does, and the function that takes those arguments.
type Task = (&'static str, &'static str, &'static str, fn(&[String]) -> Result<()>);

const TASKS: &[Task] = &[
    ("test", "", "run every check and test", test), //
];

fn test(_: &[String]) -> Result<()> {
    debian::ensure(debian::LLVM)?;
    shell::command("cargo").args(["test", "--workspace"]).run()
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let Some((.., task)) = TASKS.iter().find(|task| arguments.first().is_some_and(|name| name == task.0)) else {
        eprintln!("usage: cargo xtask COMMAND\n");
        for (name, arguments, purpose, _) in TASKS {
            eprintln!("  {:<28}{purpose}", format!("{name} {arguments}"));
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
