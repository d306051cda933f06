//! How a memory instruction uses the caches: flags such as `glc` before gfx12, and `th` and `scope` from then on.

use super::glossary::{phrase, phrase_on};
use super::{Meaning, Parser, Step, Text};
use crate::isa::{OpName, OpcodeTrait, Slot, Target};
use crate::sorting::CompactSort;
use crate::syntax::DiagnosticKind;
use alloc::{format, string::String, vec::Vec};

const NV: u32 = 1 << 5;
pub const SCALE_OFFSET: u32 = 1 << 11;
pub const HINT: u32 = 7;
pub const SCOPE: u32 = 3 << SCOPE_SHIFT;
const SCOPE_SHIFT: u32 = 3;
const DEVICE: u32 = 2;
const SYSTEM: usize = 3;
/// The bit of an atomic's hint that makes it a cascade.
const CASCADE: u32 = 4;

/// The rule that ties three of the hints to the scope.
pub const HINTS_AND_SCOPES: &str = "a BYPASS hint goes with `scope:SCOPE_SYS`, and LU and WB go with the other scopes";

pub const SCOPES: [&str; 4] = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];

/// The words of every generation's cache policy.
pub const WORDS: [&str; 11] = ["glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "th", "scope", "nv", "scale_offset"];

/// Whether it has `th` and `scope`, as from gfx12. Such a slot is named for its kind of access, and an older one for its
/// lowest flag.
pub fn has_hints(slot: &Slot) -> bool {
    matches!(slot.name, OpName::Load | OpName::Store | OpName::Atomic)
}

/// Its flags and their bits, in the order they are printed.
pub fn flags(slot: &Slot) -> &'static [(&'static str, u32)] {
    match slot.name {
        _ if has_hints(slot) => &[("scale_offset", SCALE_OFFSET), ("nv", NV)],
        OpName::Sc0 => &[("sc0", 1), ("nt", 2), ("sc1", 16)],
        _ => &[("glc", 1), ("slc", 2), ("dlc", 4), ("scc", 16)],
    }
}

/// The bits that one of its keywords sets.
pub fn bits_of(slot: &Slot, word: &str) -> u32 {
    let all = [("th", HINT), ("scope", SCOPE)].iter().chain(flags(slot));
    all.filter(|row| row.0 == word).fold(0, |_, row| row.1)
}

/// The place in [`SCOPES`] of the scope in `value`.
pub fn scope(value: u32) -> usize {
    ((value & SCOPE) >> SCOPE_SHIFT) as usize
}

/// The name of the temporal hint in `value`. Some depend on the scope.
pub fn hint(slot: &Slot, value: u32) -> Option<&'static str> {
    let hint = (value & HINT) as usize;
    let name = match slot.name {
        OpName::Load if hint == 3 && scope(value) == SYSTEM => "TH_LOAD_BYPASS",
        OpName::Store if hint == 3 && scope(value) == SYSTEM => "TH_STORE_BYPASS",
        OpName::Load => [
            "TH_LOAD_RT",
            "TH_LOAD_NT",
            "TH_LOAD_HT",
            "TH_LOAD_LU",
            "TH_LOAD_NT_RT",
            "TH_LOAD_RT_NT",
            "TH_LOAD_NT_HT",
            "",
        ][hint],
        OpName::Store => [
            "TH_STORE_RT",
            "TH_STORE_NT",
            "TH_STORE_HT",
            "TH_STORE_WB",
            "TH_STORE_NT_RT",
            "TH_STORE_RT_NT",
            "TH_STORE_NT_HT",
            "TH_STORE_NT_WB",
        ][hint],
        _ => [
            "TH_ATOMIC_RT",
            "TH_ATOMIC_RETURN",
            "TH_ATOMIC_NT",
            "TH_ATOMIC_NT_RETURN",
            "TH_ATOMIC_CASCADE_RT",
            "",
            "TH_ATOMIC_CASCADE_NT",
            "",
        ][hint],
    };
    (!name.is_empty()).then_some(name)
}

pub fn parse(parser: &mut Parser, slot: &Slot) -> Step<Option<u32>> {
    let start = parser.cursor.position();
    let mut value = 0;
    let mut seen = 0;
    let mut typed_hint = None;
    while !parser.cursor.at_end() {
        let name = parser.cursor.peek_name();
        let span = parser.cursor.position()..parser.cursor.position() + name.len();
        let flag = flags(slot).iter().find(|(word, _)| name.strip_prefix("no").unwrap_or(name) == *word);
        if flag.is_some_and(|(_, bit)| slot.max as u32 & bit == 0) && slot.implied != 0 {
            // Report this flag now. Otherwise the error would be a missing `glc`, which may only come later.
            return parser.refuse(DiagnosticKind::Operands, span, |parser| parser.cannot_have(name));
        }
        let bits = if let Some(&(word, bit)) = flag.filter(|(_, bit)| slot.max as u32 & bit != 0) {
            parser.cursor.advance(name.len());
            value |= if name == word { bit } else { 0 };
            bit
        } else if has_hints(slot) && parser.eat_key("th") {
            typed_hint = Some(parser.cursor.peek_name());
            value |= parse_hint(parser, slot)?;
            HINT
        } else if has_hints(slot) && parser.eat_key("scope") {
            let is_named = !parser.cursor.peek_name().is_empty();
            value |=
                if is_named { parser.one_of("scope", &SCOPES)? as u32 } else { parser.integer("the scope", 0..=3)? }
                    << SCOPE_SHIFT;
            SCOPE
        } else {
            break;
        };
        if seen & bits != 0 {
            return parser.given_twice(span);
        }
        seen |= bits;
    }
    let span = parser.cursor.since(start);
    let is_misnamed = value & HINT == 3
        && slot.name != OpName::Atomic
        && typed_hint.is_some_and(|name| Some(name) != hint(slot, value));
    if is_misnamed {
        return parser.refuse(DiagnosticKind::Rule, span, |_| HINTS_AND_SCOPES.into());
    }
    // LLVM takes a cascade at any scope, though it has a name for it only at the wider two.
    let widened =
        if slot.name == OpName::Atomic && value & CASCADE != 0 { value | DEVICE << SCOPE_SHIFT } else { value };
    if seen != 0 && !slot.allows(widened & 31) || value & u32::from(slot.implied) != slot.implied.into() {
        return parser.refuse(DiagnosticKind::Rule, span, |parser| refusal(parser, slot, value));
    }
    Ok((seen != 0).then_some(value))
}

fn parse_hint(parser: &mut Parser, slot: &Slot) -> Step<u32> {
    let all = || (0..32).filter_map(|value| Some((hint(slot, value)?, value & HINT)));
    let name = parser.cursor.peek_name();
    let wanted = if name == "TH_ATOMIC_RT_RETURN" { "TH_ATOMIC_RETURN" } else { name };
    let Some(value) =
        all().find(|entry| entry.0 == wanted).map(|entry| entry.1).or((name == "TH_DEFAULT").then_some(0))
    else {
        return parser.refuse_with(|parser| {
            let mut names: Vec<_> = all().map(|entry| entry.0).collect();
            names.compact_sort();
            names.dedup();
            let article = if slot.name == OpName::Atomic { "an" } else { "a" };
            parser.unknown(&format!("temporal hint of {article} {}", slot.word()), &names)
        });
    };
    parser.cursor.advance(name.len());
    Ok(value)
}

fn refusal(parser: &Parser, slot: &Slot, value: u32) -> String {
    let form = parser.form_name();
    let text = |value| Text::capture(|out| print(out, slot, value));
    match () {
        _ if slot.implied != 0 && value & 1 == 0 => {
            format!("{form} returns the old value with these operands, so it needs `{}`", text(1))
        }
        _ if slot.allows(value & 30) && parser.encoding.opcode.has(OpcodeTrait::Atomic) => {
            format!("`{}` makes an atomic return the old value, which needs a destination", text(1))
        }
        _ => format!("{form} cannot have the cache policy `{}` on {}", text(value), parser.processor_name()),
    }
}

pub fn print(out: &mut Text, slot: &Slot, value: u32) {
    let start = out.len();
    let word = |out: &mut Text, text: &str| {
        out.push(if out.len() == start { "" } else { " " });
        out.push(text);
    };
    for (index, &(name, bit)) in flags(slot).iter().enumerate() {
        if value & bit != 0 {
            word(out, name);
        }
        if index == 0 && has_hints(slot) {
            if value & HINT != 0 {
                word(out, "th:");
                hint(slot, value).map(|name| out.push(name)).unwrap_or_else(|| {
                    out.push(if slot.name == OpName::Atomic { "TH_ATOMIC_" } else { "" });
                    out.hex((value & HINT).into());
                });
            }
            if value & SCOPE != 0 {
                word(out, "scope:");
                out.push(SCOPES[scope(value)]);
            }
        }
    }
}

#[inline]
pub fn is_allowed(slot: &Slot, value: u32) -> bool {
    value & !(slot.max as u32) == 0 && slot.allows(value & 31)
}

/// Explains `th` and `scope` (RDNA 4 and CDNA 5 4.1.1). For a single flag, the glossary has the words.
pub fn explain(target: Target, slot: &Slot, value: u32, field_mask: u32) -> Meaning {
    if has_hints(slot) && field_mask & HINT != 0 {
        let Some(name) = hint(slot, value).and_then(|name| name.splitn(3, '_').nth(2)) else {
            return Meaning::reserved("the temporal hint: ");
        };
        let mut words = Vec::new();
        for word in name.split('_') {
            words.push(phrase(&["TH_", word].concat()));
        }
        let is_two_caches = words.len() == 2 && slot.name != OpName::Atomic;
        let (joint, end) = if is_two_caches { (" in near caches, and ", " in far ones") } else { (", ", "") };
        return Meaning::new(name, &["the temporal hint: ", &words.join(joint), end].concat());
    }
    if has_hints(slot) && field_mask & SCOPE != 0 {
        let scope = SCOPES[scope(value)];
        return Meaning::new(&scope["SCOPE_".len()..], &phrase_on(target.processor(), scope));
    }
    Meaning::default()
}
