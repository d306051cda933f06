//! Follows `docs/recipes.md` with the real Sphinx, mdBook and MkDocs.

use crate::dist;
use crate::shell::{Run, command, which};
use crate::tools::{self, Tools};
use crate::wasm::Build;
use crate::{debian, test::CHROMIUM};
use anyhow::{Context, Result};

pub fn run(kind: Build) -> Result<()> {
    debian::ensure(&[CHROMIUM])?;
    let mut tools = Tools::ensure()?;
    python_programs(&mut tools)?;
    if which("mdbook").is_none() {
        tools.take_from_conda("mdbook-0.5", &["mdbook=0.5"])?;
    }
    tools.crate_program("mdbook", &[], None)?;
    dist::build(&tools, kind)?;
    tools.command("node").args(["--test", "--test-reporter=spec", "wasm-tests/recipes/recipes.test.js"]).run()
}

fn python_programs(tools: &mut Tools) -> Result<()> {
    let prefix = tools::cache()?.join("python-manuals");
    tools.prefer(&prefix);
    if tools.find("sphinx-build").is_some() && tools.find("mkdocs").is_some() {
        return Ok(());
    }
    eprintln!("Installing Sphinx and MkDocs into {} with pip", prefix.display());
    command("python3").args(["-m", "venv"]).arg(&prefix).run().context("this needs Python 3 with its venv module")?;
    command(prefix.join("bin/pip")).args(["install", "--quiet", "sphinx", "mkdocs<2"]).run()
}
