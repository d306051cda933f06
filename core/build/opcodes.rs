//! Packs the opcodes, their profiles and their mnemonics.

use crate::forms::Forms;
use crate::output::{Output, Pool, bit_set, byte};
use crate::rows::{Processors, Set};
use crate::{table, traits};
use std::collections::{BTreeSet, HashMap};

/// Returns the mnemonics, in the order that numbers them.
pub fn pack(out: &mut Output, listed: &Processors, forms: &mut Forms) -> Vec<String> {
    let profiles: HashMap<String, Vec<String>> =
        table("generated/profiles.txt").into_iter().map(|row| (row[0].clone(), row)).collect();
    let rows = table("generated/opcodes.txt");
    let aliases = table("generated/aliases.txt");
    let mnemonics: Vec<&String> =
        rows.iter().chain(&aliases).map(|row| &row[0]).collect::<BTreeSet<_>>().into_iter().collect();
    let mnemonic = |name: &String| mnemonics.binary_search(&name).expect("a known mnemonic");

    let mut opcodes = Vec::new();
    let mut entries = Pool::default();
    let mut sets = Pool::default();

    for row in &rows {
        // Formats change between generations, so a row can give several opcodes.
        let mut variants: Vec<(Vec<String>, Set)> = Vec::new();
        for generation in &listed.generations {
            let set = &listed.set(&row[3]) & &listed.set(&generation.id);
            if set.is_empty() {
                continue;
            }
            let mut profile = Vec::new();
            for entry in &profiles[&row[2]][1..] {
                let (name, delta) = entry.split_once('@').unwrap_or((entry, "0"));
                let form = forms.place(name, generation.first);
                profile.push(format!("[{form}, {}]", delta.parse::<i16>().expect("a number") as u16));
            }
            match variants.iter_mut().find(|variant| variant.0 == profile) {
                Some(variant) => variant.1.extend(set),
                None => variants.push((profile, set)),
            }
        }
        for (profile, set) in variants {
            let count = byte(profile.len());
            let set = byte(sets.add(bit_set(&set)));
            let name = mnemonic(&row[0]);
            let op = &row[1];
            let start = entries.add_run(profile);
            opcodes.push((name, op, format!("[{start}, {count}, {set}]")));
        }
    }
    let mut uses = Pool::default();
    let numbers = opcodes.iter().map(|(name, op, profile)| format!("[{name}, {op}, {}]", uses.add(profile.clone())));
    out.columns("OPCODE_COLUMNS", 3, &Vec::from_iter(numbers));
    out.columns("PROFILE_COLUMNS", 3, &uses.items);
    out.columns("ENTRY_COLUMNS", 2, &entries.items);

    let names: Vec<&str> = opcodes.iter().map(|opcode| mnemonics[opcode.0].as_str()).collect();
    let traits = traits::assign(out, "opcode", &names);
    let mut trait_sets = Pool::default();
    out.array("OPCODE_TRAITS", "u8", traits.iter().map(|set| trait_sets.add(bit_set(set))));
    out.array("TRAIT_SETS", "OpcodeTraits", trait_sets.items);

    let alias = |row: &Vec<String>| {
        let name = row[1].trim_end_matches("_e64").to_string();
        let set = sets.add(bit_set(&listed.set(&row[2])));
        format!("({}, {}, {set}, {})", mnemonic(&row[0]), mnemonic(&name), name != row[1])
    };
    out.array("ALIASES", "(u16, u16, u8, bool)", aliases.iter().map(alias));
    out.array("SETS", "Set", sets.items);
    let text: String = mnemonics.iter().map(|name| format!("{name} ")).collect();
    out.line(format!("pub static MNEMONIC_TEXT: &str = {text:?};"));
    mnemonics.into_iter().cloned().collect()
}
