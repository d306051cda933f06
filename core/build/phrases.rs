//! Packs the tables of words. Each section becomes a string of rows. A row is a character that gives the length of the
//! rest, so that it can be skipped at once, then the pattern, a tab and the words. The flags of `tsflags.txt` stay
//! lines of text. Every row must name its sources, which are dropped.

use crate::output::{Output, Pool, bit_set, constant};
use crate::rows::Processors;
use std::collections::BTreeMap;

pub fn pack(out: &mut Output, listed: &Processors) {
    let text = crate::text("summaries.txt") + &crate::text("glossary.txt");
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
        let line = without_sources(line, listed);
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
    let mut groups = BTreeMap::<&str, String>::new();
    let language = crate::text("language.txt");
    for line in language.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (group, row) = without_sources(line, listed).split_once(' ').expect("a row starts with its group");
        groups.entry(group).or_default().extend([row, "\n"]);
    }
    out.array("LANGUAGE_ROWS", "(&str, &str)", groups.iter().map(|group| format!("{group:?}")));
    let flags = crate::text("tsflags.txt");
    let flags = flags.lines().filter(|line| !line.starts_with('#')).map(|line| without_sources(line, listed));
    out.line(format!("pub const TSFLAG_ROWS: &str = {:?};", flags.collect::<Vec<_>>().join("\n")));
}

/// Checks the sources at the end of a row, and returns what comes before them.
pub fn without_sources<'a>(line: &'a str, listed: &Processors) -> &'a str {
    let (row, sources) = line.split_once("  # ").unwrap_or_else(|| panic!("`{line}` names no source"));
    for source in sources.split("; ") {
        let is_place = match source.split_once(' ') {
            Some(("CLRX" | "HIP" | "Linux" | "LLVM" | "PAL", file)) => !file.is_empty(),
            Some((manuals, section)) => {
                !listed.set(manuals).is_empty() && section.split('.').all(|number| number.parse::<u8>().is_ok())
            }
            None => false,
        };
        assert!(is_place, "`{source}` is no section of a manual, and no file of a known project, in `{line}`");
    }
    row
}
