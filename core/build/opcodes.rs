//! Packs the opcodes, with an index by mnemonic and one by format and opcode number.

use crate::forms::{Forms, family};
use crate::hash::{BUCKETS, hash};
use crate::output::{Output, Pool};
use crate::rows::{Format, Processors, number, read};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

pub fn pack(out: &mut Output, folder: &Path, listed: &Processors, formats: &[Format], forms: &mut Forms) {
    let table = |name: &str| read(&folder.join(format!("generated/{name}.txt")));
    let profiles: HashMap<String, Vec<String>> =
        table("profiles").into_iter().map(|row| (row[0].clone(), row)).collect();
    let (rows, aliases) = (table("opcodes"), table("aliases"));
    let mnemonics: Vec<&String> =
        rows.iter().chain(&aliases).map(|row| &row[0]).collect::<BTreeSet<_>>().into_iter().collect();
    let mnemonic = |name: &String| mnemonics.binary_search(&name).expect("a known mnemonic");

    let (mut opcodes, mut entries, mut sets) = (Vec::new(), Pool::default(), Pool::default());
    let mut starts = vec![0; mnemonics.len() + 1];
    // The opcodes for each family of formats and each opcode number. The Y half of a pair counts from 64.
    let mut by_number: BTreeMap<(usize, i64), BTreeSet<usize>> = BTreeMap::new();
    for row in &rows {
        // Formats change between generations, so a row can give several opcodes.
        let mut variants: Vec<(Vec<String>, u64)> = Vec::new();
        for generation in &listed.generations {
            let set = listed.set(&row[3]) & listed.set(&generation.id);
            if set == 0 {
                continue;
            }
            let (mut profile, mut keys) = (Vec::new(), Vec::new());
            for entry in &profiles[&row[2]][1..] {
                let (name, delta) = entry.split_once('@').unwrap_or((entry, "0"));
                let (form, format) = forms.place(name, generation.first);
                profile.push(format!("Entry {{ form: {form}, delta: {delta} }}"));
                let half = if forms.is_second_half(name) { 64 } else { 0 };
                keys.push((family(formats, format, generation.first), number(&row[1]) + number(delta) + half));
            }
            let at = variants.iter().position(|variant| variant.0 == profile).unwrap_or_else(|| {
                variants.push((profile, 0));
                variants.len() - 1
            });
            variants[at].1 |= set;
            for key in keys {
                by_number.entry(key).or_default().insert(opcodes.len() + at);
            }
        }
        for (profile, set) in variants {
            let (count, set) = (profile.len(), sets.add(format!("Set({set})")));
            let (name, op, start) = (mnemonic(&row[0]), &row[1], entries.add_run(profile));
            opcodes.push((name, op, format!("({start}, {count}, {set})")));
        }
        starts[mnemonic(&row[0]) + 1..].fill(opcodes.len());
    }
    // Columns compress far better than rows.
    let mut uses = Pool::default();
    out.array("OPCODE_MNEMONICS", "u16", opcodes.iter().map(|opcode| opcode.0));
    out.array("OPCODE_NUMBERS", "u16", opcodes.iter().map(|opcode| opcode.1));
    out.array("OPCODE_PROFILES", "u16", opcodes.iter().map(|opcode| uses.add(opcode.2.clone())));
    out.array("PROFILES", "(u16, u8, u8)", uses.items);
    out.array("ENTRIES", "Entry", entries.items);
    out.array("FIRST_OPCODES", "u16", starts);
    let alias = |row: &Vec<String>| {
        let (name, set) =
            (row[1].trim_end_matches("_e64").to_string(), sets.add(format!("Set({})", listed.set(&row[2]))));
        format!("({}, {}, {set}, {})", mnemonic(&row[0]), mnemonic(&name), name != row[1])
    };
    out.array("ALIASES", "(u16, u16, u8, bool)", aliases.iter().map(alias));
    out.array("SETS", "Set", sets.items);
    pack_mnemonics(out, &mnemonics);

    // A number's opcodes are a run of CANDIDATES. NUMBERS has the start of each, and FAMILIES where a format's begin.
    let (mut families, mut numbers, mut candidates) = (Vec::new(), Vec::new(), Vec::<usize>::new());
    for family in 0..formats.len() {
        families.push(numbers.len());
        let end = by_number.range((family, 0)..(family + 1, 0)).next_back().map_or(0, |(key, _)| key.1 + 1);
        for number in 0..end {
            numbers.push(candidates.len());
            candidates.extend(by_number.get(&(family, number)).into_iter().flatten());
        }
    }
    families.push(numbers.len());
    numbers.push(candidates.len());
    out.array("FAMILIES", "u16", families);
    out.array("NUMBERS", "u16", numbers);
    out.array("CANDIDATES", "u16", candidates);
}

fn pack_mnemonics(out: &mut Output, mnemonics: &[&String]) {
    out.line(format!(
        "pub static MNEMONIC_TEXT: &str = {:?};",
        mnemonics.iter().map(|name| &name[..]).collect::<String>()
    ));
    let ends = mnemonics.iter().scan(0, |end, name| {
        *end += name.len();
        Some(*end)
    });
    out.array("MNEMONIC_STARTS", "u32", [0].into_iter().chain(ends));
    let mut buckets = vec![u16::MAX; BUCKETS];
    for (index, name) in mnemonics.iter().enumerate() {
        let mut probes = (hash(name.as_bytes())..).map(|at| at % BUCKETS);
        let free = probes.find(|&at| buckets[at] == u16::MAX).expect("the table has room");
        buckets[free] = index as u16;
    }
    out.array("MNEMONIC_BUCKETS", "u16", buckets);
}
