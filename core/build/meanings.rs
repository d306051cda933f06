//! Packs `meanings.txt`: finds the row of each mnemonic, and fills in the row's choices.

use crate::output::{Output, Pool, bit_set};
use crate::rows::{Processors, Set, matches};
use std::collections::HashMap;

/// A set's name with its brackets, and for each member its text in a pattern and its text elsewhere.
type Sets = Vec<(String, Vec<(String, String)>)>;

/// The columns of each row, without comments.
fn rows(text: &str) -> Vec<Vec<String>> {
    let mut rows: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#') && !line.is_empty()) {
        match rows.last_mut().filter(|_| line.starts_with(' ')) {
            Some(last) => *last += &format!("{}{}", if last.ends_with(';') { " " } else { "  " }, line.trim()),
            None => rows.push(line.into()),
        }
    }
    let columns = |row: &String| row.split("  ").map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
    rows.iter().map(columns).collect()
}

/// What stands before the first braces, in them, and after them.
fn braces(text: &str) -> Option<(&str, Vec<&str>, &str)> {
    let (before, rest) = text.split_once('{')?;
    let (inside, after) = rest.split_once('}').expect("braces are closed");
    Some((before, inside.split(',').collect(), after))
}

fn choose(text: &str, choice: usize) -> String {
    braces(text)
        .map_or(text.into(), |(before, inside, after)| [before, inside[choice], &choose(after, choice)].concat())
}

/// Adds each name that `pattern` stands for, with what `meaning` becomes for it.
fn expand(pattern: &str, meaning: &str, sets: &Sets, out: &mut Vec<(String, String)>) {
    if let Some((before, inside, after)) = braces(pattern) {
        for (choice, text) in inside.into_iter().enumerate() {
            expand(&[before, text, after].concat(), &choose(meaning, choice), sets, out);
        }
    } else if let Some((name, members)) = sets.iter().find(|(name, _)| pattern.contains(name)) {
        for (text, value) in members {
            expand(&pattern.replace(name, text), &meaning.replace(name, value), sets, out);
        }
    } else {
        out.push((pattern.into(), meaning.into()));
    }
}

/// What the rows have said so far of one mnemonic on some of its processors.
#[derive(Clone)]
struct Said {
    processors: Set,
    remarks: String,
    meaning: Option<String>,
}

/// Applies a row to those of `only` that have no meaning yet, and returns whether there are any.
fn apply(all: &mut Vec<Said>, only: Option<&Set>, meaning: &str) -> bool {
    let mut taken = Vec::new();
    for said in all.iter_mut().filter(|said| said.meaning.is_none()) {
        let processors = only.map_or_else(|| said.processors.clone(), |only| only & &said.processors);
        said.processors = &said.processors - &processors;
        let (types, code) = meaning.split_once('\t').expect("types and code");
        taken.push(match code {
            "+" => Said { processors, remarks: format!("{} {types}", said.remarks), meaning: None },
            _ => Said { processors, meaning: Some(format!("{types}{}\t{code}", said.remarks)), ..said.clone() },
        });
    }
    let is_used = taken.iter().any(|said| !said.processors.is_empty());
    all.append(&mut taken);
    all.retain(|said| !said.processors.is_empty());
    is_used
}

/// `mnemonics` are in the order that numbers them, each with the processors that have it as their own name.
pub fn pack(text: &str, listed: &Processors, mnemonics: &[(String, Set)]) -> Output {
    let numbers: HashMap<&str, usize> = mnemonics.iter().enumerate().map(|(at, (name, _))| (&name[..], at)).collect();
    let blank = |(_, processors): &(_, Set)| {
        vec![Said { processors: processors.clone(), remarks: String::new(), meaning: None }]
    };
    let mut said: Vec<Vec<Said>> = mnemonics.iter().map(blank).collect();
    let mut sets = Sets::new();
    let mut definitions = Vec::new();
    for row in rows(text) {
        match &row[..] {
            [definition] => definitions.push(definition.clone()),
            [name, members] => {
                let pairs = members.split("; ").map(|member| member.split_once(": ").unwrap_or((member, member)));
                sets.push((name.clone(), pairs.map(|(text, value)| (text.into(), value.into())).collect()));
            }
            [patterns, types, code] => {
                let (patterns, only) =
                    patterns.split_once(" @").map_or((&patterns[..], None), |it| (it.0, Some(listed.set(it.1))));
                for pattern in patterns.split(' ') {
                    let mut names = Vec::new();
                    expand(pattern, &format!("{types}\t{code}"), &sets, &mut names);
                    let mut is_used = false;
                    for (name, meaning) in names {
                        let found: Vec<usize> = match name.contains('*') {
                            true => (0..mnemonics.len()).filter(|&at| matches(&name, &mnemonics[at].0)).collect(),
                            false => numbers.get(&name[..]).copied().into_iter().collect(),
                        };
                        found
                            .into_iter()
                            .for_each(|number| is_used |= apply(&mut said[number], only.as_ref(), &meaning));
                    }
                    assert!(is_used, "meanings.txt: `{pattern}` is never the first to match");
                }
            }
            _ => panic!("meanings.txt: {row:?} has too many columns"),
        }
    }

    let mut meanings = Pool::default();
    meanings.add(String::new());
    let mut usual = Vec::new();
    let mut exceptions = Vec::new();
    for (number, mut all) in said.into_iter().enumerate() {
        let mut line = |said: Said| (said.processors, meanings.add(said.meaning.unwrap_or_default()));
        usual.push(all.pop().map_or(0, |last| line(last).1));
        exceptions
            .extend(all.into_iter().map(line).map(|(set, line)| format!("({number}, {}, {line})", bit_set(&set))));
    }
    let mut out = Output::default();
    out.line(format!("pub static DEFINITIONS: &str = {:?};", definitions.join("\n")));
    out.line(format!("pub static MEANINGS: &str = {:?};", meanings.items.join("\n")));
    out.array("USUAL", "u16", usual);
    out.array("EXCEPTIONS", "(u16, Set, u16)", exceptions);
    out
}

/// Each of `mnemonics` with its processors, from the rows of `generated/opcodes.txt`.
pub fn with_processors(mnemonics: &[String], opcodes: &[Vec<String>], listed: &Processors) -> Vec<(String, Set)> {
    let mut all: Vec<(String, Set)> = mnemonics.iter().map(|name| (name.clone(), Set::new())).collect();
    for row in opcodes {
        all[mnemonics.binary_search(&row[0]).expect("a known mnemonic")].1.extend(listed.set(&row[3]));
    }
    all
}
