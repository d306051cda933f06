//! Takes screenshots of the page.

use crate::dist;
use crate::shell::{Run, root};
use crate::tools::Tools;
use crate::wasm::Build;
use crate::{debian, debian::Package, test::CHROMIUM};
use anyhow::Result;
use std::fs;

/// The page's preferred fonts. Without them, the picture would show the system's.
const FONTS: [Package; 2] = [
    Package { name: "fonts-inter", proof: "/usr/share/doc/fonts-inter/copyright" },
    Package { name: "fonts-jetbrains-mono", proof: "/usr/share/doc/fonts-jetbrains-mono/copyright" },
];

pub fn run(kind: Build, all: bool) -> Result<()> {
    let pattern = if all { "" } else { "welcome-1280-light" };
    debian::ensure(&[CHROMIUM])?;
    debian::ensure(&FONTS)?;
    let tools = Tools::ensure()?;
    dist::build(&tools, kind)?;
    tools.command("node").args(["wasm-tests/site/screenshots.js", "target/screenshots", pattern]).run()?;
    fs::copy(root().join("target/screenshots/welcome-1280-light.png"), root().join("docs/explorer.png"))?;
    eprintln!("Wrote docs/explorer.png and target/screenshots/");
    Ok(())
}
