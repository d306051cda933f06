//! No modules of the app import each other in a circle.

use std::collections::BTreeSet;
use std::{fs, path::Path};

type Module = Vec<String>;

/// Each module under `folder`, with its source.
fn modules(folder: &Path, parent: &Module) -> Vec<(Module, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.clone();
        module.extend((name != "mod" && name != "lib").then(|| name.into()));
        if path.is_dir() {
            found.extend(modules(&path, &module));
        } else {
            found.push((module, fs::read_to_string(&path).unwrap()));
        }
    }
    found
}

/// The paths in `source` that start with `crate::` or `super::`, from the crate's root.
fn imports(module: &Module, source: &str) -> Vec<Module> {
    let code = source.split("#[cfg(test)]").next().unwrap();
    let mut paths = Vec::new();
    for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        let (stem, rest) = code[start..].split_at(code[start..].find(|c| !is_in_path(c)).unwrap());
        let group = rest.strip_prefix('{').map_or("", |rest| rest.split(';').next().unwrap());
        for leaf in group.split(',').map(|leaf| leaf.trim_matches(|c| !is_in_path(c))) {
            let mut path = module.clone();
            for name in format!("{stem}{leaf}").split("::") {
                match name {
                    "crate" => path.clear(),
                    "super" => _ = path.pop(),
                    _ => path.push(name.into()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() || "_:".contains(character)
}

#[test]
fn imports_form_no_circle() {
    let all = modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Module::new());
    // An import counts between the two sibling modules that hold its ends, so folders form no circle either.
    let mut edges = BTreeSet::new();
    for (module, source) in &all {
        for path in imports(module, source) {
            let Some(fork) = module.iter().zip(&path).position(|(ours, theirs)| ours != theirs) else { continue };
            let is_sibling = all.iter().any(|other| other.0 == path[..=fork]);
            assert!(is_sibling, "{} imports {} from a module that holds it", module.join("::"), path.join("::"));
            edges.insert((module[..=fork].join("::"), path[..=fork].join("::")));
        }
    }
    assert!(edges.contains(&("views".into(), "state".into())), "the imports were not found");
    // Dropping the imports that start or end a chain leaves only the circles.
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| before.iter().any(|edge| edge.0 == *to) && before.iter().any(|edge| edge.1 == *from));
        if edges == before {
            break;
        }
    }
    assert!(edges.is_empty(), "these imports form a circle: {edges:#?}");
}
