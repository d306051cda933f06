//! Takes screenshots of the page.

use crate::dist;
use crate::shell::Run;
use crate::tools::Tools;
use crate::wasm::Build;
use crate::{debian, debian::Package, test::CHROMIUM};
use anyhow::Result;

/// The page's preferred fonts. Without them, the picture would show the system's.
const FONTS: [Package; 2] = [
    Package { name: "fonts-inter", proof: "/usr/share/doc/fonts-inter/copyright" },
    Package { name: "fonts-jetbrains-mono", proof: "/usr/share/doc/fonts-jetbrains-mono/copyright" },
];

pub fn run(kind: Build, all: bool) -> Result<()> {
    debian::ensure(&[CHROMIUM])?;
    debian::ensure(&FONTS)?;
    let tools = Tools::ensure()?;
    dist::build(&tools, kind)?;
    tools.command("node").args(["wasm-tests/site/picture.js", "docs/explorer.png"]).run()?;
    eprintln!("Wrote docs/explorer.png");
    if all {
        tools.command("node").args(["wasm-tests/site/screenshots.js", "target/screenshots"]).run()?;
        eprintln!("Wrote target/screenshots/");
    }
    Ok(())
}
