//! Builds the static site in `dist/`. `docs/hosting.md` lists its files.

pub mod budget;
mod notices;
mod npm;
mod release;
pub mod scripts;

use crate::shell::{Run, command, root};
use crate::tools::Tools;
use crate::wasm::{self, Build};
use anyhow::{Context, Result};
use release::Release;
use std::path::{Path, PathBuf};
use std::{fs, thread};

/// The files that must go with every copy of the code.
const LICENCES: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "NOTICE"];

pub fn folder() -> PathBuf {
    root().join("dist")
}

/// Builds everything.
pub fn build(tools: &Tools, kind: Build) -> Result<()> {
    // The wasm's last crates compile on one core, so the page generator compiles beside them.
    thread::scope(|scope| {
        // If this fails, `cargo run` below says why.
        scope.spawn(|| command("cargo").args(["build", "--package=wavebits-site"]).succeeds());
        start(tools, kind)
    })?;
    eprintln!("Bundling the widgets, the single file and the npm package");
    scripts::deflate_wasm(kind)?;
    scripts::widgets(tools, kind)?;
    scripts::single_file(tools, kind)?;
    notices::write(tools, &folder())?;
    npm::pack(tools, kind)?;
    for name in LICENCES {
        copy(name, &folder().join(name))?;
    }
    let release = Release::of_scripts()?;
    eprintln!("Writing the manual and the reference");
    let mut generator = command("cargo");
    generator.args(["run", "--package", "wavebits-site", "--"]);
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
    wasm::build(tools, kind)?;
    empty(&folder())?;
    for (from, to) in [
        ("www/app.webmanifest", "app.webmanifest"),
        ("www/icon.svg", "icon.svg"),
        ("target/pkg/wavebits_bg.wasm", "wavebits.wasm"),
    ] {
        copy(from, &folder().join(to))?;
    }
    scripts::explorer(tools, kind)
}

fn finish(tools: &Tools, kind: Build, release: &Release) -> Result<()> {
    let page = fs::read_to_string(root().join("index.html"))?;
    fs::write(folder().join("index.html"), page.replace("?v=VERSION", release.query()))?;
    scripts::service_worker(tools, kind, &release.describe()?)?;
    if kind.quick { Ok(()) } else { budget::check() }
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
