//! Builds the static site in `dist/`.

use crate::shell::{Run, root};
use crate::tools::Tools;
use anyhow::{Context, Result, bail};
use std::{fs, path::PathBuf};

/// What the explorer fetches on a first visit, as paths in `dist/`.
const FIRST_VISIT: &[&str] = &["index.html", "explorer.js", "explorer.css", "icon.svg", "explorer.bin"];

/// The most that those may weigh together, gzipped.
const BUDGET: usize = 500_000;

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
    let (kind, rest) = Build::take(arguments);
    if let Some(unknown) = rest.first() {
        bail!("unknown argument `{unknown}`");
    }
    build(&Tools::ensure()?, kind)
}

pub fn build(tools: &Tools, kind: Build) -> Result<()> {
    crate::wasm::build(tools, kind)?;
    if folder().exists() {
        fs::remove_dir_all(folder())?;
    }
    fs::create_dir(folder())?;
    for (from, to) in [
        ("index.html", "index.html"),
        ("www/icon.svg", "icon.svg"),
        ("target/pkg/wavebits_bg.wasm", "wavebits.wasm"),
        ("target/pkg/explorer.bin", "explorer.bin"),
    ] {
        fs::copy(root().join(from), folder().join(to)).with_context(|| format!("cannot copy {from}"))?;
    }
    let entries = ["explorer=www/src/page.js", "explorer=www/styles/page.css"];
    tools.command("esbuild").args(entries).args(bundling(kind)).args(["--format=esm", "--outdir=dist"]).run()?;
    if kind == Build::Optimised {
        check_budget()?;
    }
    Ok(())
}

/// The options that every run of esbuild shares.
pub fn bundling(kind: Build) -> Vec<&'static str> {
    let mut options = vec!["--bundle", "--log-level=warning", "--target=chrome123,firefox128,safari17.5"];
    options.push("--alias:@codemirror/language=./www/src/editor/no-parser.js");
    options.push("--alias:@lezer/common=./www/src/editor/no-parser.js");
    options.extend((kind == Build::Optimised).then_some("--minify"));
    options
}

/// Each file of a first visit, with its gzipped size.
pub fn first_visit() -> Result<Vec<(&'static str, usize)>> {
    // A gzip file is a deflate stream between a header and a checksum.
    const GZIP_FRAME: usize = 18;
    let gzipped = |bytes: Vec<u8>| miniz_oxide::deflate::compress_to_vec(&bytes, 9).len() + GZIP_FRAME;
    FIRST_VISIT.iter().map(|&name| Ok((name, gzipped(fs::read(folder().join(name))?)))).collect()
}

fn check_budget() -> Result<()> {
    let files = first_visit()?;
    let total: usize = files.iter().map(|file| file.1).sum();
    let parts: Vec<_> = files.iter().map(|(name, size)| format!("{name} {:.1}", *size as f64 / 1e3)).collect();
    eprintln!("A first visit fetches {:.1} KB gzipped: {}", total as f64 / 1e3, parts.join(", "));
    if total > BUDGET {
        bail!("that is over the budget of {} KB", BUDGET / 1000);
    }
    Ok(())
}
