//! No rule tests a name: code does not compare text with a mnemonic, or with another name from the tables.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The names that a file may test, because it looks for them in what the user typed.
const TYPED: &[(&str, &[&str])] = &[
    ("isa/target.rs", &["wavefrontsize32", "wavefrontsize64", "real-true16"]),
    ("codec/register.rs", &["_lo", "_hi"]),
    ("operand/branch.rs", &["neg"]),
    ("operand/counters.rs", &["_sat"]),
    ("operand/interpolation.rs", &["attr"]),
    ("document/assist/site.rs", &["vcc", "off"]),
    ("document/assist/tokens.rs", &["attr"]),
];

/// What can stand just before a string that is tested.
const BEFORE: [&str; 14] = [
    "==",
    "!=",
    "== Some(",
    "!= Some(",
    "|",
    "starts_with(",
    "ends_with(",
    "contains(",
    "strip_prefix(",
    "strip_suffix(",
    "find(",
    "value_of(",
    "has_llvm_feature(",
    "eq_ignore_ascii_case(",
];
/// What can stand just after one.
const AFTER: [&str; 5] = ["==", "!=", "=>", "| ", "if "];

fn core() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|ending| ending == "rs").then_some(path)),
    }
}

fn rows(table: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(core().join("tables").join(table)).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    rows.map(|row| row.split_whitespace().map(String::from).collect()).collect()
}

/// Whether a string is a name from the tables, or a part of a mnemonic with an underscore in it.
fn name_test() -> impl Fn(&str) -> bool {
    let column = |table, index: usize| rows(table).into_iter().map(move |row| row[index].clone());
    let mnemonics = column("generated/opcodes.txt", 0).collect::<Vec<_>>().join(" ");
    let mut names: HashSet<String> = column("generated/operands.txt", 2).collect();
    names.extend(column("generated/features.txt", 0).chain(column("generated/processors.txt", 0)));
    names.extend(rows("generated/properties.txt").into_iter().flat_map(|row| row.into_iter().skip(2)));
    for row in rows("formats.txt") {
        names.extend(row[0].split(['/', '+']).map(String::from));
        names.extend(row.iter().filter_map(|field| Some(field.split_once('[')?.0.to_string())));
    }
    move |text| text.len() > 1 && (names.contains(text) || text.contains('_') && mnemonics.contains(text))
}

/// The strings that a line of Rust compares with, matches or searches for.
fn tested_strings(line: &str) -> Vec<&str> {
    let pieces: Vec<&str> = line.split("//").next().unwrap().split('"').collect();
    let is_tested = |around: &&[&str]| {
        BEFORE.iter().any(|mark| around[0].trim_end().ends_with(mark))
            || AFTER.iter().any(|mark| around[2].trim_start().starts_with(mark))
            || around[0].contains("matches!(")
    };
    pieces.windows(3).step_by(2).filter(is_tested).map(|around| around[1]).collect()
}

#[test]
fn no_rule_tests_a_name() {
    let is_name = name_test();
    let mut found = Vec::new();
    let root = core().join("src");
    for path in sources(root.clone()) {
        let allowed = TYPED.iter().find(|(file, _)| path.ends_with(file)).map_or(&[][..], |(_, names)| names);
        let source = fs::read_to_string(&path).unwrap();
        for (line, number) in
            source.lines().take_while(|line| !line.contains("test]") && *line != "#[cfg(test)]").zip(1..)
        {
            let names = tested_strings(line).into_iter().filter(|text| is_name(text) && !allowed.contains(text));
            found.extend(names.map(|name| format!("{}:{number}: {name}", path.display())));
        }
    }
    assert!(found.is_empty(), "use `OpName`, `FieldName`, a `HAS_` set or `tables/traits.txt`:\n{}", found.join("\n"));
}

#[test]
fn every_kind_of_name_test_is_seen() {
    let is_name = name_test();
    let count = |line| tested_strings(line).into_iter().filter(|text| is_name(text)).count();
    for line in [
        r#"if instruction.mnemonic() == Some("s_nop") {"#,
        r#"name.starts_with("v_cmpx_")"#,
        r#"form.contains("_i64")"#,
        r#"    "dmask" => 1,"#,
        r#"matches!(slot.word(), "vaddr")"#,
        r#"field.name != "SADDR""#,
        r#"format.name.starts_with("VOP3")"#,
        r#"processor.has_llvm_feature("offset-3f-bug")"#,
        r#"name == "mayLoad""#,
    ] {
        assert_eq!(count(line), 1, "{line}");
    }
    assert_eq!(count(r#"out.push("dmask"); // name == "s_nop""#), 0);
}
