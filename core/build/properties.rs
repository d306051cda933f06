//! Packs LLVM's properties, and the changes that `corrections.txt` makes to them.

use crate::corrections::Correction;
use crate::output::{Output, Pool, bit_set};
use crate::rows::{Processors, matches};
use crate::{FOLDER, table};

/// `mnemonics` are in the order that numbers them.
pub fn pack(out: &mut Output, listed: &Processors, mnemonics: &[String]) {
    let mut names = Pool::default();
    let set =
        |names: &mut Pool, members: &[String]| bit_set(&members.iter().map(|name| names.add(name.clone())).collect());
    let rows = table("generated/properties.txt");
    let properties =
        rows.iter().map(|row| format!("Properties {{ tsflags: {}, set: {} }}", row[1], set(&mut names, &row[2..])));
    out.array("PROPERTIES", "Properties", properties);
    // Only LLVM's names are shown and searched for.
    out.array("PROPERTY_NAMES", "&str", names.items.iter().map(|name| format!("{name:?}")));

    let corrections = Correction::read_all(FOLDER.as_ref(), listed);
    for row in &corrections {
        for pattern in row.patterns.iter().map(|pattern| pattern.trim_start_matches('!')) {
            assert!(mnemonics.iter().any(|name| matches(pattern, name)), "{pattern} matches nothing in `{}`", row.text);
        }
    }
    let packed = corrections.iter().map(|row| {
        let added = set(&mut names, &row.added);
        let removed = set(&mut names, &row.removed);
        format!("Correction {{ processors: {}, added: {added}, removed: {removed} }}", bit_set(&row.processors))
    });
    out.array("CORRECTIONS", "Correction", packed);
    let mut lists = Pool::default();
    let list = |mnemonic: &String| {
        let rows: Vec<usize> = (0..corrections.len()).filter(|&row| corrections[row].covers(mnemonic)).collect();
        lists.add(format!("&{rows:?}"))
    };
    out.array("MNEMONIC_CORRECTIONS", "u8", mnemonics.iter().map(list));
    out.array("CORRECTION_LISTS", "&[u8]", lists.items);

    let constant = |(bit, name): (usize, &String)| format!("pub const {}: usize = {bit};", screaming(name));
    out.line(format!("pub mod property {{ {} }}", names.items.iter().enumerate().map(constant).collect::<String>()));
    out.line(format!("pub const PROPERTY_COUNT: usize = {};", names.items.len()));
}

/// `isBranch` as `IS_BRANCH`, and `use:M0` as `USE_M0`.
fn screaming(name: &str) -> String {
    let mut constant = String::new();
    let mut last = ' ';
    for letter in name.replace(':', "_").chars() {
        constant.extend((last.is_lowercase() && letter.is_uppercase()).then_some('_'));
        constant.push(letter.to_ascii_uppercase());
        last = letter;
    }
    constant
}
