//! The words that each kind of operand can hold, taken from the lists that its parser reads.

use super::complete::Candidates;
use super::tokens::{TokenKind, word_length};
use crate::isa::{self, Kind, Names, Slot, Target, takes};
use crate::operand::{
    cache_policy, counters, delay_alu, format, gpr_idx, interpolation, modifier, register, sendmsg, swizzle, version,
    word,
};
use alloc::{format, string::String};

fn add_all(candidates: &mut Candidates, words: &[&str]) {
    words.iter().for_each(|word| candidates.add(word));
}

fn add_names(candidates: &mut Candidates, names: &Names, target: Target) {
    for name in names.on(target).filter(|name| !name.is_alias) {
        candidates.add_as(name.text, format!("= {}", name.value), TokenKind::Modifier);
    }
}

/// Offers what can follow `before`, which is the operand or modifier so far.
pub(super) fn offer(slot: &Slot, target: Target, before: &str, candidates: &mut Candidates) {
    let opening = before.rfind(['(', '[']).filter(|&at| !before[at..].contains([')', ']']));
    // The arguments so far, if the cursor is in brackets.
    let arguments = opening.map(|at| &before[at + 1..]);
    let key = &before[..word_length(before)];
    match (slot.kind, arguments) {
        (Kind::Register, _) if !before.contains('[') => registers(slot, target, candidates),
        (Kind::Vcc, None) => candidates.add_as(word::vcc(target), String::new(), TokenKind::Register),
        (Kind::Token, None) => candidates.add(slot.word()),
        (Kind::ExportSource, None) => candidates.add("off"),
        (Kind::ExportTarget, None) => add_names(candidates, &isa::EXPORT_TARGET_NAMES, target),
        (Kind::Parameter, None) => add_all(candidates, &interpolation::PARAMETERS),
        (Kind::Attribute, None) => add_all(candidates, &["attr0.x", "attr0.y", "attr0.z", "attr0.w"]),
        (Kind::Omod, None) => add_all(candidates, if key == "mul" { &["2", "4"] } else { &["2"] }),
        (Kind::Named, None) => {
            let (prefix, names) = modifier::names(slot);
            for (name, _) in names.iter().zip(0..).filter(|&(_, value)| slot.allows(value)) {
                candidates.add(&[prefix, name].concat());
            }
        }
        (Kind::CachePolicy, None) => {
            for value in (0..32).filter(|&value| cache_policy::is_allowed(slot, value)) {
                let scope = cache_policy::SCOPES[value as usize >> 3];
                add_all(candidates, if key == "th" { cache_policy::hint(slot, value) } else { Some(scope) }.as_slice());
            }
        }
        (Kind::Hwreg, None) if before.is_empty() => candidates.add("hwreg("),
        (Kind::Hwreg, Some("")) => add_names(candidates, &isa::HWREG_NAMES, target),
        (Kind::Sendmsg, None) if before.is_empty() => candidates.add("sendmsg("),
        (Kind::Sendmsg, Some("")) => add_names(candidates, &isa::MESSAGE_NAMES, target),
        (Kind::Sendmsg, Some(arguments)) => {
            let message = arguments.strip_suffix(',').and_then(|it| isa::MESSAGE_NAMES.value(target, it.trim_ascii()));
            if let Some(names) = message.and_then(|id| sendmsg::operations(target, id)) {
                add_names(candidates, names, target);
            }
        }
        (Kind::Waitcnt | Kind::Depctr, None) => {
            for counter in counters::counters(target, slot.kind) {
                candidates.add_as(
                    &[counter.name, "("].concat(),
                    format!("0 to {}", counter.max()),
                    TokenKind::Modifier,
                );
            }
        }
        (Kind::DelayAlu, _) => {
            for (part, _, _, names) in delay_alu::PARTS {
                match opening {
                    Some(at) if before[..at].ends_with(part) => add_all(candidates, names),
                    Some(_) => {}
                    None => candidates.add(&[part, "("].concat()),
                }
            }
        }
        (Kind::GprIdx, None) if before.is_empty() => candidates.add("gpr_idx("),
        (Kind::GprIdx, Some(_)) => add_all(candidates, &gpr_idx::MODES),
        (Kind::Version, _) => version::VERSIONS.iter().chain(&version::FLAGS).for_each(|name| candidates.add(name.0)),
        (Kind::Swizzle, None) if before.ends_with(':') => candidates.add("swizzle("),
        (Kind::Swizzle, Some("")) => {
            add_all(candidates, &swizzle::MODES[..if isa::HAS_GFX9_INSTS.has(target) { 7 } else { 5 }])
        }
        (Kind::Format, Some("")) if format::is_unified(target) => {
            add_names(candidates, &isa::UNIFIED_FORMAT_NAMES, target)
        }
        (Kind::Format, Some(arguments)) if !format::is_unified(target) => {
            for (mark, names) in [("BUF_DATA", &isa::DATA_FORMAT_NAMES), ("BUF_NUM", &isa::NUMBER_FORMAT_NAMES)] {
                if !arguments.contains(mark) {
                    add_names(candidates, names, target);
                }
            }
        }
        _ => {}
    }
}

/// The registers with names of their own.
fn registers(slot: &Slot, target: Target, candidates: &mut Candidates) {
    for (names, dwords) in [(&isa::REGISTER_PAIR_NAMES, 2), (&isa::REGISTER_NAMES, 1)] {
        for name in names.on(target).filter(|name| !name.is_alias) {
            let class = register::class_of(target, name.value.into()).unwrap_or(0);
            let is_as_wide = dwords == slot.dwords(target) || register::has_any_width(class);
            // Values such as `src_scc` cannot be written.
            let is_read = class & (takes::SCC | takes::APERTURE) == 0 || slot.takes(takes::INLINE);
            if slot.takes(class) && is_as_wide && is_read {
                candidates.add_as(name.text, String::new(), TokenKind::Register);
            }
        }
    }
}
