//! Packs the opcodes, their profiles and their mnemonics.

use crate::forms::Forms;
use crate::output::{Output, Pool};
use crate::rows::{Processors, read};
use crate::set::Set;
use crate::traits;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// Returns the mnemonics, in the order that numbers them.
pub fn pack(out: &mut Output, folder: &Path, listed: &Processors, forms: &mut Forms) -> Vec<String> {
    let table = |name: &str| read(&folder.join(format!("generated/{name}.txt")));
    let profiles: HashMap<String, Vec<String>> =
        table("profiles").into_iter().map(|row| (row[0].clone(), row)).collect();
    let rows = table("opcodes");
    let aliases = table("aliases");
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
            let set = listed.set(&row[3]).intersection(&listed.set(&generation.id));
            if set.is_empty() {
                continue;
            }
            let mut profile = Vec::new();
            for entry in &profiles[&row[2]][1..] {
                let (name, delta) = entry.split_once('@').unwrap_or((entry, "0"));
                let form = forms.place(name, generation.first);
                profile.push(format!("Entry {{ form: {form}, delta: {delta} }}"));
            }
            let at = variants.iter().position(|variant| variant.0 == profile).unwrap_or_else(|| {
                variants.push((profile, Set::default()));
                variants.len() - 1
            });
            variants[at].1.0.extend(set.0);
        }
        for (profile, set) in variants {
            let count = profile.len();
            let set = sets.add(set.to_string());
            let name = mnemonic(&row[0]);
            let op = &row[1];
            let start = entries.add_run(profile);
            opcodes.push((name, op, format!("({start}, {count}, {set})")));
        }
    }
    // Columns compress far better than rows.
    let mut uses = Pool::default();
    out.array("OPCODE_MNEMONICS", "u16", opcodes.iter().map(|opcode| opcode.0));
    out.array("OPCODE_NUMBERS", "u16", opcodes.iter().map(|opcode| opcode.1));
    out.array("OPCODE_PROFILES", "u16", opcodes.iter().map(|opcode| uses.add(opcode.2.clone())));
    out.array("PROFILES", "(u16, u8, u8)", uses.items);
    out.array("ENTRIES", "Entry", entries.items);

    let names: Vec<&str> = opcodes.iter().map(|opcode| mnemonics[opcode.0].as_str()).collect();
    let traits = traits::assign(out, folder, "opcode", &names);
    let mut trait_sets = Pool::default();
    out.array("OPCODE_TRAITS", "u8", traits.iter().map(|set| trait_sets.add(set.to_string())));
    out.array("TRAIT_SETS", "OpcodeTraits", trait_sets.items);

    let alias = |row: &Vec<String>| {
        let name = row[1].trim_end_matches("_e64").to_string();
        let set = sets.add(listed.set(&row[2]).to_string());
        format!("({}, {}, {set}, {})", mnemonic(&row[0]), mnemonic(&name), name != row[1])
    };
    out.array("ALIASES", "(u16, u16, u8, bool)", aliases.iter().map(alias));
    out.array("SETS", "Set", sets.items);
    let text: String = mnemonics.iter().map(|name| format!("{name} ")).collect();
    out.line(format!("pub static MNEMONIC_TEXT: &str = {text:?};"));
    mnemonics.into_iter().cloned().collect()
}
