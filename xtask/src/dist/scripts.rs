//! Bundles the scripts and the styles.

use super::{Build, folder};
use crate::shell::{Run, root};
use crate::tools::Tools;
use anyhow::{Result, ensure};
use std::{fs, process::Command};

fn esbuild(tools: &Tools, kind: Build, arguments: &[&str]) -> Command {
    let mut esbuild = tools.command("esbuild");
    esbuild.args(["--bundle", "--log-level=warning", "--target=chrome123,firefox128,safari17.5"]);
    esbuild.args((!kind.quick).then_some("--minify")).args(arguments);
    esbuild
}

/// Writes the copy of the wasm that `www/src/embedded.js` imports.
pub fn deflate_wasm(kind: Build) -> Result<()> {
    let wasm = fs::read(folder().join("wavebits.wasm"))?;
    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&wasm, kind.compression());
    Ok(fs::write(root().join("target/pkg/wavebits.wasm.zlib"), deflated)?)
}

/// esbuild, for scripts that hold what `widgets` and `deflate_wasm` make: the widgets' styles, or the wasm.
pub fn embedding(tools: &Tools, kind: Build, arguments: &[&str]) -> Command {
    let mut esbuild = esbuild(tools, kind, arguments);
    esbuild.args(["--loader:.css=text", "--loader:.zlib=base64"]);
    esbuild
}

pub fn explorer(tools: &Tools, kind: Build) -> Result<()> {
    let entries = ["explorer=www/src/page.js", "explorer=www/styles/page.css"];
    esbuild(tools, kind, &entries).args(["--format=esm", "--outdir=dist"]).run()
}

/// The classic scripts, and what the manual's pages need beside them.
pub fn widgets(tools: &Tools, kind: Build) -> Result<()> {
    esbuild(tools, kind, &["www/styles/widget.css", "--outfile=target/pkg/widget.css"]).run()?;
    let entries = [
        "wavebits=www/src/entries/script.js",
        "wavebits.inline=www/src/entries/inline.js",
        "widgets=www/src/entries/widgets.js",
    ];
    embedding(tools, kind, &entries).args(["--format=iife", "--outdir=dist"]).run()?;
    let entries = ["site=www/src/entries/site.js", "site=www/styles/site.css", "sample=www/sample/chapter.css"];
    esbuild(tools, kind, &entries).args(["--format=iife", "--outdir=dist"]).run()
}

/// `wavebits.html`: the explorer's page with all that it names put inside it.
pub fn single_file(tools: &Tools, kind: Build) -> Result<()> {
    let script = embedding(tools, kind, &["www/src/entries/single.js", "--format=iife"]).read()?;
    ensure!(!script.contains("</script") && !script.contains("<!--"), "the script would end its element early");
    let style = fs::read_to_string(folder().join("explorer.css"))?;
    let icon = fs::read_to_string(root().join("www/icon.svg"))?.trim().replace('"', "'").replace('#', "%23");
    let mut page = String::new();
    let source = fs::read_to_string(root().join("index.html"))?;
    // Every line that names another file goes, and so does the bar's link to the manual.
    for line in source.lines().filter(|line| !line.contains("href=") && !line.contains("src=")) {
        match line.trim() {
            "</head>" => {
                page += &format!("<link rel=\"icon\" href=\"data:image/svg+xml,{icon}\" />\n");
                page += &format!("<style>{style}.wavebits a.manual{{display:none}}</style>\n");
            }
            "</body>" => page += &format!("<script>{script}</script>\n"),
            _ => {}
        }
        page += &format!("{line}\n");
    }
    Ok(fs::write(folder().join("wavebits.html"), page)?)
}

/// `release` is the value of the worker's `RELEASE`.
pub fn service_worker(tools: &Tools, kind: Build, release: &str) -> Result<()> {
    let define = format!("--define:RELEASE={release}");
    esbuild(tools, kind, &["www/worker/index.js", "--format=iife", "--outfile=dist/sw.js", &define]).run()
}
