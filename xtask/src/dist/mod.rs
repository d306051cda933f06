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
use std::fs;
use std::path::{Path, PathBuf};

/// The files that must go with every copy of the code.
const LICENCES: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "NOTICE"];

pub fn folder() -> PathBuf {
    root().join("dist")
}

/// Builds everything.
pub fn build(tools: &Tools, kind: Build) -> Result<()> {
    let release = all_but_pages(tools, kind)?;
    pages(tools, kind, &release)
}

/// Builds the explorer, the widgets and the packages. The explorer then works, though not yet offline.
pub fn all_but_pages(tools: &Tools, kind: Build) -> Result<Release> {
    start(tools, kind)?;
    eprintln!("Bundling the widgets, the single file and the npm package");
    scripts::deflate_wasm(kind)?;
    scripts::widgets(tools, kind)?;
    scripts::single_file(tools, kind)?;
    notices::write(tools, &folder())?;
    npm::pack(tools, kind)?;
    for name in LICENCES {
        copy(name, &folder().join(name))?;
    }
    write_index()
}

/// Adds the manual, the reference, and the service worker that keeps them.
pub fn pages(tools: &Tools, kind: Build, release: &Release) -> Result<()> {
    eprintln!("Writing the manual and the reference");
    let mut generator = command("cargo");
    generator.args(["run", "--package", "wavebits-site", "--"]);
    generator.args([root(), folder()]).arg(release.query()).run()?;
    release.archive_pages(kind)?;
    finish(tools, kind, release)
}

/// Builds the explorer alone, which is quicker.
pub fn explorer(tools: &Tools, kind: Build) -> Result<()> {
    start(tools, kind)?;
    finish(tools, kind, &write_index()?)
}

fn start(tools: &Tools, kind: Build) -> Result<()> {
    wasm::build(tools, kind)?;
    empty(&folder())?;
    for (from, to) in [
        ("www/app.webmanifest", "app.webmanifest"),
        ("www/icon.svg", "icon.svg"),
        (wasm::WHOLE, "wavebits.wasm"),
        (wasm::PARTS[0], "first.wasm"),
        (wasm::PARTS[1], "second.wasm"),
    ] {
        copy(from, &folder().join(to))?;
    }
    scripts::explorer(tools, kind)
}

/// Writes the explorer's page, which names the release that the scripts make up.
fn write_index() -> Result<Release> {
    let release = Release::of_scripts()?;
    let page = fs::read_to_string(root().join("index.html"))?;
    fs::write(folder().join("index.html"), page.replace("?v=VERSION", release.query()))?;
    Ok(release)
}

fn finish(tools: &Tools, kind: Build, release: &Release) -> Result<()> {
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
