//! Runs the targets in `fuzz/`, from seeds that are cut out of the tests.

use crate::debian::{self, Package};
use crate::shell::{Run, root};
use crate::tools::Tools;
use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use std::{fs, path::PathBuf};

type Seeds = Vec<Vec<u8>>;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Target {
    Parser,
    Macros,
    Paste,
    Elf,
    Link,
    Run,
}

/// First bytes that pick processors of old and new generations, in several modes.
const CHOICES: [u8; 8] = [0, 9, 14, 20, 24, 64 | 32, 128 | 38, 46];

pub fn parse_minutes(text: &str) -> Result<f64> {
    text.parse().ok().filter(|&minutes| minutes > 0.0).context("it must be a positive number")
}

pub fn run(chosen: &[Target], minutes: f64) -> Result<()> {
    debian::ensure(&[Package { name: "g++", proof: "g++" }])?;
    let tools = Tools::for_fuzzing()?;
    let mut failed = Vec::new();
    for target in if chosen.is_empty() { Target::value_variants() } else { chosen } {
        let name = format!("{target:?}").to_lowercase();
        let (longest, seeds) = match target {
            Target::Parser => (256, statements()?),
            Target::Macros => (1024, programs()?),
            Target::Paste => (2048, pastes()?),
            Target::Elf => (16384, objects()?),
            Target::Link => (1024, links()?),
            Target::Run => (96, code()?),
        };
        eprintln!("\n== {name}");
        let corpus = root().join("target/fuzz/corpus").join(&name);
        fs::create_dir_all(&corpus)?;
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(corpus.join(format!("seed-{index}")), seed)?;
        }
        let mut run = tools.command("cargo-fuzz");
        // With no unsafe code in `core`, a sanitizer would only slow the search.
        run.args(["run", "--sanitizer=none", "--debug-assertions", "--codegen-units=16", "--target-dir=target/fuzz"]);
        run.arg(&name).arg(corpus).args(["--", "-timeout=30", "-rss_limit_mb=1024", "-print_final_stats=1"]);
        run.args([format!("-max_len={longest}"), format!("-max_total_time={}", (60.0 * minutes).ceil())]);
        if let Err(error) = run.run() {
            eprintln!("{error}");
            failed.push(name);
        }
    }
    if !failed.is_empty() {
        bail!("{} failed; inputs that were found are in fuzz/artifacts/", failed.join(", "));
    }
    Ok(())
}

fn files(folder: &str) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(root().join(folder))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.is_file());
    paths.sort();
    Ok(paths)
}

fn texts(folder: &str) -> Result<Vec<String>> {
    files(folder)?.iter().map(|path| Ok(fs::read_to_string(path)?)).collect()
}

/// The string literals of a Rust file, roughly.
fn quoted(source: &str) -> impl Iterator<Item = &str> {
    source.lines().flat_map(|line| line.split('"').skip(1).step_by(2))
}

/// Puts each text after `count` of the bytes that pick a target.
fn with_targets<T: AsRef<str>>(texts: impl Iterator<Item = T>, count: usize) -> Seeds {
    let mut seeds = Vec::new();
    let mut choices = CHOICES.into_iter().cycle();
    for text in texts {
        seeds.extend(choices.by_ref().take(count).map(|choice| [&[choice], text.as_ref().as_bytes()].concat()));
    }
    seeds
}

fn statements() -> Result<Seeds> {
    let tests = [texts("core/tests")?, texts("core/tests/explain")?, texts("core/tests/llvm")?].concat();
    let examples = texts("www/examples")?;
    let lines = tests.iter().flat_map(|test| quoted(test)).chain(examples.iter().flat_map(|text| text.lines()));
    let is_statement = |line: &&str| line.split_whitespace().next().is_some_and(|word| word.contains('_'));
    Ok(with_targets(lines.filter(is_statement), CHOICES.len()))
}

fn programs() -> Result<Seeds> {
    let cases = texts("core/tests/program/cases")?.concat();
    let sources = cases.split("### ").filter_map(|case| case.split_once('\n')?.1.split("#=").next());
    Ok(with_targets(sources.chain([".include \"a\"\nm 1\n\0.macro m x\ns_nop \\x\n.endm\n"]), 1))
}

fn pastes() -> Result<Seeds> {
    Ok(with_targets(texts("core/tests/pastes")?.iter(), 2))
}

fn objects() -> Result<Seeds> {
    files("core/tests/objects")?.iter().map(|path| Ok(fs::read(path)?)).collect()
}

fn links() -> Result<Seeds> {
    let source = fs::read_to_string(root().join("app/src/link.rs"))?;
    Ok(quoted(&source).flat_map(|text| [text.into(), format!("z={text}").into()]).collect())
}

/// Pieces of the code objects, each after a target and a size for the workgroup.
fn code() -> Result<Seeds> {
    let all = objects()?.concat();
    let pieces = all.chunks(48).filter(|piece| !piece.starts_with(&[0; 4])).zip(CHOICES.into_iter().cycle());
    Ok(pieces.map(|(piece, choice)| [&[choice, 255], piece].concat()).collect())
}
