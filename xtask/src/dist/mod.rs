//! Builds the static site in `dist/`. `docs/hosting.md` lists its files.

pub mod budget;
mod notices;
mod npm;
mod release;
pub mod scripts;

use crate::shell::{Run, command, root};
use crate::tools::Tools;
use anyhow::{Context, Result, bail};
use release::Release;
use std::fs;
use std::path::{Path, PathBuf};

/// They go with every copy of the code.
const LICENCES: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "NOTICE"];

/// How hard the compiler works.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    /// Small and fast, and held to the download budget.
    Optimised,
    /// Large and slow, but rebuilt in seconds.
    Quick,
}

impl Build {
    /// Takes `--quick` out of `arguments`.
    pub fn take(arguments: &[String]) -> (Self, Vec<&str>) {
        let rest: Vec<_> = arguments.iter().map(String::as_str).filter(|&argument| argument != "--quick").collect();
        (if rest.len() < arguments.len() { Self::Quick } else { Self::Optimised }, rest)
    }
}

pub fn folder() -> PathBuf {
    root().join("dist")
}

pub fn main(arguments: &[String]) -> Result<()> {
    match Build::take(arguments) {
        (kind, rest) if rest.is_empty() => build(&Tools::ensure()?, kind),
        (kind, rest) if rest == ["--explorer"] => explorer(&Tools::ensure()?, kind),
        (_, rest) => bail!("unknown argument `{}`", rest.join(" ")),
    }
}

/// Builds everything.
pub fn build(tools: &Tools, kind: Build) -> Result<()> {
    start(tools, kind)?;
    copy("target/pkg/wavebits_bg.wasm", &folder().join("wavebits.wasm"))?;
    scripts::widgets(tools, kind)?;
    scripts::single_file(tools, kind)?;
    notices::write(tools, &folder())?;
    npm::pack(tools, kind)?;
    for name in LICENCES {
        copy(name, &folder().join(name))?;
    }
    let release = Release::of_scripts()?;
    let mut generator = command("cargo");
    generator.args(["run", "--quiet", "--package", "wavebits-site", "--"]);
    generator.args([root(), folder()]).arg(release.query()).run()?;
    release.archive_pages(kind)?;
    finish(tools, kind, &release)
}

/// Builds the explorer alone, which is quicker.
pub fn explorer(tools: &Tools, kind: Build) -> Result<()> {
    start(tools, kind)?;
    finish(tools, kind, &Release::of_scripts()?)
}

fn start(tools: &Tools, kind: Build) -> Result<()> {
    crate::wasm::build(tools, kind)?;
    empty(&folder())?;
    for (from, to) in [
        ("www/app.webmanifest", "app.webmanifest"),
        ("www/icon.svg", "icon.svg"),
        ("target/pkg/explorer.bin", "explorer.bin"),
    ] {
        copy(from, &folder().join(to))?;
    }
    scripts::explorer(tools, kind)
}

fn finish(tools: &Tools, kind: Build, release: &Release) -> Result<()> {
    let page = fs::read_to_string(root().join("index.html"))?;
    fs::write(folder().join("index.html"), page.replace("?v=VERSION", release.query()))?;
    scripts::service_worker(tools, kind, &release.describe()?)?;
    if kind == Build::Optimised { budget::check() } else { Ok(()) }
}

fn copy(from: &str, to: &Path) -> Result<()> {
    fs::copy(root().join(from), to).map(drop).with_context(|| format!("cannot copy {from}"))
}

fn empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}
