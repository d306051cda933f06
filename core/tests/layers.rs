//! Each layer of the crate imports only those before it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 15] = [
    "pace", "sorting", "spelling", "isa", "syntax", "operand", "codec", "code", "asm", "formats", "lanes", "analysis",
    "machine", "explain", "document",
];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|ending| ending == "rs").then_some(path)),
    }
}

/// The paths in `source` that lead out of its layer to anything but an earlier one. `depth` counts its modules.
fn violations(source: &str, layer: usize, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    for line in source.lines().map(|line| line.split("//").next().unwrap()) {
        let names =
            line.split("crate::").skip(1).map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap());
        // A name that the root exports would hide its layer, so those count too.
        let names_later = names.into_iter().any(|name| !LAYERS[..=layer].contains(&name));
        let climbs_out = line.starts_with("use") && line.contains(&"super::".repeat(depth));
        if names_later || climbs_out {
            found.push(line.to_string());
        }
    }
    found
}

#[test]
fn each_layer_imports_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(root.clone()).iter().filter(|path| !path.ends_with("lib.rs")) {
        let module = path.strip_prefix(&root).unwrap().with_extension("");
        let modules: Vec<_> = module.iter().filter(|&name| name != "mod").collect();
        let layer = LAYERS.iter().position(|layer| modules[0] == *layer);
        let layer = layer.unwrap_or_else(|| panic!("{} is in no layer", path.display()));
        let found = violations(&fs::read_to_string(path).unwrap(), layer, modules.len());
        assert!(found.is_empty(), "{}: {found:?}", path.display());
    }
}

#[test]
fn every_way_to_reach_a_later_layer_is_seen() {
    for line in ["use crate::asm::Program;", "use crate::{asm, isa};", "let it = crate::Instruction::decode();"] {
        assert_eq!(violations(line, 3, 2), [line]);
    }
    assert_eq!(violations("use super::super::asm;", 3, 2).len(), 1);
    assert!(violations("use crate::isa::Target; // crate::asm\nuse super::Text;", 3, 2).is_empty());
}
