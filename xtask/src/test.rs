//! Runs every check and test, or the stages that are named.

use crate::background::Background;
use crate::debian::{self, Package};
use crate::dist;
use crate::shell::{Run, command, root};
use crate::tools::{Tools, WASM_TARGET, locked_version};
use crate::wasm::Build;
use anyhow::{Context, Result};
use clap::ValueEnum;
use std::fs;

pub const CHROMIUM: Package = Package { name: "chromium", proof: "chromium" };
const CHROMEDRIVER: Package = Package { name: "chromium-driver", proof: "chromedriver" };
const BUNDLER: Package = Package { name: "clang-tools-22", proof: "clang-offload-bundler-22" };
const PDF_READER: Package = Package { name: "poppler-utils", proof: "pdftotext" };
const FIREFOX: Package = Package { name: "firefox-esr", proof: "firefox-esr" };

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Stage {
    Lint,
    Native,
    Views,
    Browser,
    Crates,
    Tables,
}

impl Stage {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// These need nothing that the others build, and have no deadlines. So they can use the cores that those leave idle.
const UNHURRIED: [Stage; 2] = [Stage::Crates, Stage::Tables];

pub fn run(kind: Build, chosen: &[Stage]) -> Result<()> {
    let mut tools = Tools::ensure()?;
    let mut stages = Stage::value_variants().to_vec();
    stages.retain(|stage| if chosen.is_empty() { *stage != Stage::Tables } else { chosen.contains(stage) });
    let (unhurried, others): (Vec<Stage>, Vec<Stage>) = stages.iter().partition(|stage| UNHURRIED.contains(stage));
    let mut background = None;
    if !unhurried.is_empty() && !others.is_empty() {
        // apt runs only once at a time.
        debian::ensure(debian::LLVM)?;
        let names = Vec::from_iter(unhurried.into_iter().map(Stage::name));
        eprintln!("In the background: {}", names.join(", "));
        background = Some(Background::start(["test".into()].into_iter().chain(names))?);
        stages = others;
    }
    for stage in stages {
        let name = stage.name();
        eprintln!("\n== {name}");
        let result = match stage {
            Stage::Lint => lint(&tools),
            Stage::Native => native(),
            Stage::Views => views(&mut tools),
            Stage::Browser => browser(&tools, kind),
            Stage::Crates => crate::crates::test(),
            Stage::Tables => crate::tables::run(true),
        };
        result.with_context(|| format!("stage `{name}`"))?;
    }
    // Its last line is then the verdict.
    if let Some(background) = background {
        return background.finish();
    }
    eprintln!("\nAll passed.");
    Ok(())
}

fn lint(tools: &Tools) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !tools.command("cargo").args([subcommand, "--version"]).succeeds() {
            eprintln!("Installing {component} with rustup");
            command("rustup").args(["component", "add", component]).run()?;
        }
    }
    let cargo = |line: &str| tools.command("cargo").args(line.split(' ')).run();
    cargo("fmt --all --check")?;
    cargo("clippy --workspace --all-targets --all-features --locked -- --deny warnings")?;
    cargo("fmt --manifest-path fuzz/Cargo.toml --check")?;
    cargo("clippy --manifest-path fuzz/Cargo.toml --no-default-features --locked -- --deny warnings")?;
    let browser_tests = format!("--package wavebits-wasm-tests --tests --profile wasm-quick --target {WASM_TARGET}");
    cargo(&format!("clippy {browser_tests} -- --deny warnings"))?;
    // `core` is `no_std`, so this also fails on any use of `std`.
    cargo(&format!("check --package wavebits-core --no-default-features --profile wasm-quick --target {WASM_TARGET}"))?;
    tools.command("prettier").args(["--check", "--log-level=warn", "www", "wasm-tests"]).run()?;
    tools.command("oxlint").args(["--deny-warnings", "www", "wasm-tests"]).run()
}

fn native() -> Result<()> {
    debian::ensure(debian::LLVM)?;
    debian::ensure(&[BUNDLER])?;
    command("cargo").args(["test", "--workspace", "--all-features", "--exclude", "wavebits-wasm-tests"]).run()
}

/// Mounts the views on their own in headless Chromium.
fn views(tools: &mut Tools) -> Result<()> {
    debian::ensure(&[CHROMIUM, CHROMEDRIVER])?;
    let driver = tools.find(CHROMEDRIVER.proof).context("chromedriver is not on PATH")?;
    // Not `--locked`: a mirror may lack the versions that it locks.
    tools.crate_program("wasm-bindgen-cli", &[], Some(&locked_version("wasm-bindgen")?))?;
    let mut cargo = tools.command("cargo");
    cargo.args(["test", "--package=wavebits-wasm-tests", "--profile=wasm-quick", "--target", WASM_TARGET]);
    cargo.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", "wasm-bindgen-test-runner");
    cargo.env("CHROMEDRIVER", driver).env("WASM_BINDGEN_TEST_TIMEOUT", "120").run()
}

/// Drives the built site with real key and pointer events.
fn browser(tools: &Tools, kind: Build) -> Result<()> {
    // The tests compile a code object to open.
    debian::ensure(debian::LLVM)?;
    debian::ensure(&[CHROMIUM, BUNDLER, PDF_READER])?;
    if tools.find("firefox").is_none() {
        debian::ensure(&[FIREFOX])?;
    }
    dist::build(tools, kind)?;
    // The types of the wasm's bindings exist only now.
    for project in ["www", "www/worker", "wasm-tests/bench"] {
        tools.command("tsc").args(["--project", project]).run()?;
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(root().join("wasm-tests/site"))? {
        files.extend(Some(entry?.path()).filter(|path| path.to_string_lossy().ends_with(".test.js")));
    }
    files.sort();
    tools.command("node").args(["--test", "--test-concurrency=1", "--test-reporter=spec"]).args(files).run()
}
