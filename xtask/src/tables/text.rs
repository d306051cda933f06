//! Takes LLVM's text of an instruction apart.

use super::rows::SUFFIXES;

const CACHE_POLICY: &[&str] = &["glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "th", "scope", "nv", "scale_offset"];

/// An operand or a modifier.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub after_comma: bool,
    pub text: String,
}

pub fn split_suffix(mnemonic: &str) -> (&str, &str) {
    let stem = SUFFIXES.iter().rev().find_map(|suffix| mnemonic.strip_suffix(suffix)).unwrap_or(mnemonic);
    mnemonic.split_at(stem.len())
}

/// What a modifier is called, whatever its value.
pub fn keyword(item: &str) -> &str {
    match item.split([':', ' ']).next().unwrap_or(item) {
        word if CACHE_POLICY.contains(&word) => "cpol",
        "quad_perm" | "row_share" | "row_newbcast" => "dpp_ctrl",
        "mul" => "omod",
        word => word,
    }
}

/// The mnemonic and the items. The words of a cache policy, or of a list of counters, are one item.
pub fn split(text: &str) -> (&str, Vec<Item>) {
    let (mnemonic, rest) = text.split_once(' ').unwrap_or((text, ""));
    if ["cnt(", "depctr_", "instid", "instskip", "UC_VERSION"].iter().any(|sign| rest.contains(sign)) {
        return (mnemonic, vec![Item { after_comma: false, text: rest.into() }]);
    }
    let mut items = Vec::<Item>::new();
    let mut depth = 0;
    let mut after_comma = false;
    let ends_word = |character: char| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        depth == 0 && character == ' '
    };
    for word in rest.split(ends_word).filter(|word| !word.is_empty()) {
        let text = word.trim_end_matches(',');
        match items.last_mut() {
            Some(last) if keyword(&last.text) == "cpol" && keyword(text) == "cpol" => last.text += &format!(" {text}"),
            _ => items.push(Item { after_comma, text: text.into() }),
        }
        after_comma = word.ends_with(',');
    }
    (mnemonic, items)
}
