//! Compiles `app` into `target/pkg`: the wasm, its JavaScript bindings and their types.

use crate::shell::{Run, root};
use crate::tools::{Tools, WASM_TARGET};
use anyhow::Result;
use std::env;
use wasm_bindgen_cli_support::Bindgen;

/// How hard the compiler works.
#[derive(Clone, Copy, clap::Args)]
pub struct Build {
    /// Skip optimisation: the wasm is large and slow, but is rebuilt in seconds
    #[arg(long)]
    pub quick: bool,
}

impl Build {
    /// The level at which to deflate what the build makes.
    pub fn compression(self) -> u8 {
        if self.quick { 1 } else { 9 }
    }
}

pub fn build(tools: &Tools, kind: Build) -> Result<()> {
    let profile = if kind.quick { "wasm-quick" } else { "wasm-release" };
    let mut cargo = tools.command("cargo");
    // Cargo optimises across crates only if a library is built as nothing but a `cdylib`.
    cargo.args([
        "rustc",
        "--package=wavebits-app",
        "--lib",
        "--crate-type=cdylib",
        "--target",
        WASM_TARGET,
        "--profile",
        profile,
    ]);
    if let Some(home) = env::home_dir().filter(|_| !kind.quick) {
        // Panic messages name source files, and a published wasm should not name the builder's home folder.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=~", home.display()));
    }
    cargo.run()?;

    eprintln!("Writing the wasm's JavaScript bindings");
    Bindgen::new()
        .input_path(root().join(format!("target/web/{WASM_TARGET}/{profile}/wavebits_app.wasm")))
        .out_name("wavebits")
        .web(true)?
        .typescript(true)
        // The scripts say where the wasm is. A default would make bundlers look for a file that is not there.
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(root().join("target/pkg"))?;
    if kind.quick { Ok(()) } else { arrange(tools) }
}

/// Makes the wasm deflate better, and drops its functions' names. In the order of those, the copies of a generic
/// function lie within deflate's window of one another. `-Oz` gives fewer bytes, but more once they are deflated.
fn arrange(tools: &Tools) -> Result<()> {
    const WASM: &str = "target/pkg/wavebits_bg.wasm";
    let passes = ["--reorder-locals", "--duplicate-function-elimination", "--reorder-functions-by-name"];
    tools.command("wasm-opt").args(passes).args([WASM, "--output", WASM]).run()
}
