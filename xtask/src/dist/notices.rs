//! Gathers the licences of the libraries that are built into the scripts and the wasm.

use crate::shell::{Run, root};
use crate::tools::{Tools, WASM_TARGET};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// The licence in `folder`. Where there is a choice, it is MIT's.
fn licence(folder: &Path) -> Option<String> {
    let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let files = entries(folder).into_iter().filter(|path| name(path).starts_with("LICEN"));
    fs::read_to_string(files.min_by_key(|path| (!name(path).contains("MIT"), name(path)))?).ok()
}

pub fn write(tools: &Tools, to: &Path) -> Result<()> {
    let mut users: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let packages = tools.command("npm").args(["ls", "--omit=dev", "--all", "--parseable"]).read()?;
    for folder in packages.lines().skip(1) {
        let text = licence(Path::new(folder)).with_context(|| format!("{folder} has no licence"))?;
        users.entry(text).or_default().insert(folder.rsplit("node_modules/").next().unwrap_or(folder).into());
    }

    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = entries(&home.unwrap_or_else(root).join("registry/src"));
    let mut tree = tools.command("cargo");
    tree.args(["tree", "--package=wavebits-app", "--edges=normal,no-proc-macro", "--prefix=none", "--no-dedupe"]);
    for line in tree.args(["--format={p}|{l}", "--target", WASM_TARGET]).read()?.lines().collect::<BTreeSet<_>>() {
        let Some((package, terms)) = line.split_once('|').filter(|_| !line.starts_with("wavebits")) else { continue };
        // Some crates are published with only the name of their licence.
        let text = registries.iter().find_map(|registry| licence(&registry.join(package.replacen(" v", "-", 1))));
        users.entry(text.unwrap_or(terms.into())).or_default().insert(package.into());
    }

    let mut all = String::from("wavebits' scripts and wasm hold code from these libraries, under these licences.\n");
    for (text, names) in users {
        all += &format!("\n==== {}\n\n{}\n", Vec::from_iter(names).join(", "), text.trim());
    }
    Ok(fs::write(to.join("THIRD-PARTY.txt"), all)?)
}
