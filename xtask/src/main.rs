//! The project's commands: `cargo xtask COMMAND`. Each installs what it lacks.

mod background;
mod bench;
mod builtins;
mod crates;
mod debian;
mod dist;
mod fuzz;
mod recipes;
mod screenshot;
mod serve;
mod shell;
mod sweep;
mod tables;
mod test;
mod tools;
mod wasm;

use anyhow::Result;
use clap::Parser;
use std::process::ExitCode;
use tools::Tools;
use wasm::Build;

/// Builds, tests and measures wavebits. Each command installs what it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the site and serve it
    Serve {
        #[command(flatten)]
        kind: Build,
        /// [default: 8080, or else any that is free]
        #[arg(long)]
        port: Option<u16>,
    },
    /// Run every check and test, or some stages
    Test {
        #[command(flatten)]
        kind: Build,
        stages: Vec<test::Stage>,
    },
    /// Write the static site to dist/
    Dist {
        #[command(flatten)]
        kind: Build,
        /// Write the explorer alone
        #[arg(long)]
        explorer: bool,
    },
    /// Build Sphinx, mdBook and MkDocs manuals with widgets
    Recipes(Build),
    /// Make the README's picture
    Screenshot {
        #[command(flatten)]
        kind: Build,
        /// Also make one of every scene
        #[arg(long)]
        all: bool,
    },
    /// Generate the opcode tables from LLVM 22
    Tables {
        /// Only check that they are current
        #[arg(long)]
        check: bool,
    },
    /// Find the instructions that clang 22 emits for each of its builtins
    Builtins,
    /// Measure speed and size beside LLVM 22
    Bench { rows: Vec<bench::Measure> },
    /// Decode all 2^32 first dwords
    Sweep {
        /// Generations or processors, `--print N` and `--step N`
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Run the coverage-guided fuzzers
    Fuzz {
        targets: Vec<fuzz::Target>,
        /// How long to run each
        #[arg(long, default_value = "10", value_parser = fuzz::parse_minutes)]
        minutes: f64,
    },
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Serve { kind, port } => serve::run(kind, port),
        Task::Test { kind, stages } => test::run(kind, &stages),
        Task::Dist { kind, explorer: false } => dist::build(&Tools::ensure()?, kind),
        Task::Dist { kind, explorer: true } => dist::explorer(&Tools::ensure()?, kind),
        Task::Recipes(kind) => recipes::run(kind),
        Task::Screenshot { kind, all } => screenshot::run(kind, all),
        Task::Tables { check } => tables::run(check),
        Task::Builtins => builtins::run(),
        Task::Bench { rows } => bench::run(&rows),
        Task::Sweep { arguments } => sweep::run(&arguments),
        Task::Fuzz { targets, minutes } => fuzz::run(&targets, minutes),
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[test]
fn takes_the_documented_command_lines() {
    let parse = |line: &str| Task::try_parse_from(["xtask"].into_iter().chain(line.split(' ')));
    for line in [
        "serve --quick --port 8000",
        "test lint --quick native views browser crates",
        "dist --quick --explorer",
        "recipes --quick",
        "screenshot --all",
        "tables --check",
        "bench asm disasm scale download keystroke open",
        "sweep --step 7 rdna3 gfx90a --print 2",
        "fuzz parser macros paste elf link run --minutes 0.5",
    ] {
        assert!(parse(line).is_ok(), "{line}");
    }
    for line in ["serve --port x", "test linx", "fuzz --minutes 0"] {
        assert!(parse(line).is_err(), "{line}");
    }
}
