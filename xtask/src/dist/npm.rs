//! Makes the npm package's tarball.

use super::{Build, LICENCES, copy, empty, folder, scripts::embedding};
use crate::shell::{Run, root};
use crate::tools::Tools;
use anyhow::Result;
use std::fs;

const STAGE: &str = "target/npm";

pub fn pack(tools: &Tools, kind: Build) -> Result<()> {
    let stage = root().join(STAGE);
    empty(&stage)?;
    let entries = ["node=www/npm/node.js", "browser=www/src/entries/browser.js"];
    embedding(tools, kind, &entries)
        .args(["--format=esm", "--external:node:fs", &format!("--outdir={STAGE}")])
        .run()?;
    let manifest = fs::read_to_string(root().join("www/npm/manifest.json"))?;
    fs::write(stage.join("package.json"), manifest.replace("VERSION", env!("CARGO_PKG_VERSION")))?;
    let built = ["dist/wavebits.js", "dist/wavebits.inline.js", "dist/wavebits.wasm", "dist/THIRD-PARTY.txt"];
    for from in built
        .into_iter()
        .chain([
            "www/npm/index.d.ts",
            "www/npm/kernels.d.ts",
            "www/npm/reference.d.ts",
            "www/npm/run.d.ts",
            "www/npm/README.md",
        ])
        .chain(LICENCES)
    {
        copy(from, &stage.join(from.rsplit('/').next().unwrap_or(from)))?;
    }
    tools.command("npm").current_dir(stage).args(["pack", "--pack-destination"]).arg(folder()).read().map(drop)
}
