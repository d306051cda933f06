//! Compiles `app` into `target/pkg`: the wasm, its JavaScript bindings and their types.

use crate::dist::Build;
use crate::shell::{Run, root};
use crate::squeeze::squeeze;
use crate::tools::Tools;
use anyhow::Result;
use std::{fs, process::Command};

fn wasm_pack(tools: &Tools, profile: &str) -> Command {
    let mut pack = tools.command("wasm-pack");
    pack.args(["--log-level=warn", "build", "app", "--target=web", "--no-pack", "--profile", profile]);
    pack.args(["--out-dir=../target/pkg", "--out-name=wavebits"]);
    // wasm-opt is the one tool that wasm-pack may still have to fetch.
    if tools.find("wasm-opt").is_some() {
        pack.arg("--mode=no-install");
    }
    pack
}

/// Also compiles the standard library, for size and without the panic messages that no one could see in a browser.
/// That takes a tenth off the wasm. The options are not stable, so another compiler may refuse them.
fn smallest(tools: &Tools) -> Result<()> {
    tools.rust_source()?;
    let mut pack = wasm_pack(tools, "wasm-release");
    pack.args(["--", "-Zbuild-std=std,panic_abort", "-Zbuild-std-features=optimize_for_size"]);
    pack.env("RUSTFLAGS", "-Zunstable-options -Cpanic=immediate-abort -Zlocation-detail=none");
    pack.env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", root().join("target/web-smallest")).run()
}

/// Writes `wavebits_bg.wasm`, and `explorer.bin`, which is the same as the explorer's page fetches it.
pub fn build(tools: &Tools, kind: Build) -> Result<()> {
    if kind == Build::Quick {
        wasm_pack(tools, "wasm-quick").arg("--no-opt").run()?;
    } else if let Err(error) = smallest(tools) {
        eprintln!("warning: {error:#}\nBuilding with the ordinary standard library, which makes a larger download");
        wasm_pack(tools, "wasm-release").run()?;
    }
    let wasm = fs::read(root().join("target/pkg/wavebits_bg.wasm"))?;
    Ok(fs::write(root().join("target/pkg/explorer.bin"), if kind == Build::Quick { wasm } else { squeeze(&wasm)? })?)
}
