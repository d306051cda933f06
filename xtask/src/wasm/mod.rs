//! Compiles `app` into `target/pkg`: the wasm, whole and in two parts, its JavaScript bindings and their types.

mod deferred;
mod split;

use crate::shell::{Run, root};
use crate::tools::{Tools, WASM_TARGET};
use anyhow::Result;
use std::{env, fs};
use wasm_bindgen_cli_support::Bindgen;

pub const WHOLE: &str = "target/pkg/wavebits_bg.wasm";
pub const PARTS: [&str; 2] = ["target/pkg/first.wasm", "target/pkg/second.wasm"];

const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";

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
    if !kind.quick {
        // Panic messages name source files, and a published wasm should not name the builder's home folder.
        let remap = env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
        // Loops are usually vectorised when crates are linked, which is done for size and so leaves that out.
        let simd = ["-Ctarget-feature=+simd128", "-Cpasses=function(loop-vectorize,slp-vectorizer)"];
        let flags = Vec::from_iter(remap.into_iter().chain(simd.map(String::from)));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        cargo.args(["--", "-Clink-arg=--emit-relocs"]);
    }
    cargo.run()?;

    eprintln!("Writing the wasm's JavaScript bindings");
    let linked = root().join(format!("target/web/{WASM_TARGET}/{profile}/wavebits_app.wasm"));
    let mut output = Bindgen::new()
        .input_path(&linked)
        .out_name("wavebits")
        .web(true)?
        .typescript(true)
        .demangle(kind.quick)
        // The scripts say where the wasm is. A default would make bundlers look for a file that is not there.
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    for name in ["linking", "reloc.CODE", "reloc.DATA"] {
        output.wasm_mut().customs.remove_raw(name);
    }
    output.emit(root().join("target/pkg"))?;

    let whole = fs::read(root().join(WHOLE))?;
    // A quick build leaves all in the first part. The page still waits for the second before it runs what is deferred.
    let parts = if kind.quick {
        [whole, EMPTY_MODULE.into()]
    } else {
        split::split(&whole, &deferred::find(&fs::read(linked)?)?)?
    };
    PARTS.iter().zip(parts).try_for_each(|(path, part)| fs::write(root().join(path), part))?;
    if kind.quick { Ok(()) } else { PARTS.iter().chain([&WHOLE]).try_for_each(|path| arrange(tools, path)) }
}

/// Makes the wasm deflate better, and drops its functions' names. In the order of those, the copies of a generic
/// function lie within deflate's window of one another. `-Oz` gives fewer bytes, but more once they are deflated.
fn arrange(tools: &Tools, path: &str) -> Result<()> {
    let passes = ["--reorder-locals", "--duplicate-function-elimination", "--reorder-functions-by-name"];
    tools.command("wasm-opt").args(passes).args([path, "--output", path]).run()
}
