//! Packs the tables of words. Each section becomes a string of rows. A row is a character that gives the length of the
//! rest, so that it can be skipped at once, then the pattern, a tab and the words.

use crate::output::{Output, Pool, bit_set, constant};
use crate::{FOLDER, rows::Processors};
use std::fs;

pub fn pack(out: &mut Output, listed: &Processors) {
    let read =
        |name: &str| fs::read_to_string(format!("{FOLDER}/{name}")).unwrap_or_else(|error| panic!("{name}: {error}"));
    let text = read("summaries.txt") + &read("glossary.txt");
    // A pattern can begin with `#` too, but has no blank after it.
    let lines = text.lines().filter(|line| !line.is_empty() && *line != "#" && !line.starts_with("# "));
    let names: Vec<_> = lines.clone().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']')).collect();
    let mut sections = Vec::<String>::new();
    let mut sets = Pool::default();
    for line in lines {
        if line.starts_with('[') {
            sections.push(String::new());
            continue;
        }
        let (pattern, words) = line.split_once("  ").unwrap_or((line, ""));
        let (pattern, set) = pattern.split_once(" @").map_or((pattern, None), |(it, set)| (it, Some(listed.set(set))));
        // A section is named by `<` and one character. They count from `=` and stop short of `|`.
        let mut pattern = pattern.to_string();
        for (name, mark) in names.iter().zip('='..'|') {
            pattern = pattern.replace(&format!("<{name}>"), &format!("\0{mark}"));
        }
        assert!(!pattern.contains('<'), "unknown section, or too many, in `{line}`");
        let set = set.map(|set| format!("{}@", sets.add(bit_set(&set)))).unwrap_or_default();
        let row = format!("{}\t{set}{}", pattern.replace('\0', "<"), words.trim());
        let section = sections.last_mut().expect("a section comes first");
        section.push(u8::try_from(row.len()).expect("a row is short").into());
        section.push_str(&row);
    }
    out.array("PHRASE_SETS", "Set", sets.items);
    out.array("PHRASES", "&str", sections.iter().map(|section| format!("{section:?}")));
    for (number, name) in names.iter().enumerate() {
        out.line(format!("pub const {}_PHRASES: usize = {number};", constant(name)));
    }
}
