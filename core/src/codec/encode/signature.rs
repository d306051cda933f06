//! Describes forms and their operands to people.

use crate::codec::rules::needs_dmask;
use crate::isa::{DPP_CTRL_NAMES, Encoding, Form, Kind, OpName, Slot, Target, form_flag, slot_flag};
use crate::operand::{cache_policy, dpp, source, word};
use alloc::{format, string::String, vec, vec::Vec};
use core::ops::Range;

/// The keywords that can begin a modifier, each with the punctuation that opens its value. An operand has none.
pub(crate) fn openings(slot: &Slot, target: Target) -> Vec<(&'static str, &'static str)> {
    match slot.kind {
        _ if !slot.has(slot_flag::MODIFIER) => Vec::new(),
        Kind::Omod => vec![("mul", ":"), ("div", ":")],
        Kind::DppCtrl => {
            let controls =
                DPP_CTRL_NAMES.on(target).map(|name| (name.text, if dpp::has_argument(name) { ":" } else { "" }));
            [("quad_perm", ":[")].into_iter().chain(controls).collect()
        }
        Kind::CachePolicy => {
            let flags = cache_policy::flags(slot)
                .iter()
                .filter(|flag| cache_policy::is_allowed(slot, flag.1 | u32::from(slot.implied)))
                .map(|flag| (flag.0, ""));
            [("th", ":"), ("scope", ":")].into_iter().filter(|_| cache_policy::has_hints(slot)).chain(flags).collect()
        }
        Kind::Flag if !slot.allows(1) => Vec::new(),
        Kind::Flag | Kind::Token => vec![(slot.word(), "")],
        Kind::BitArray | Kind::Dpp8 | Kind::Format => vec![(slot.word(), ":[")],
        _ => vec![(slot.word(), ":")],
    }
}

/// The keywords alone.
pub(crate) fn words(slot: &Slot, target: Target) -> Vec<&'static str> {
    openings(slot, target).into_iter().map(|(word, _)| word).collect()
}

/// Whether the text can leave `slot` out, and break no rule.
pub(crate) fn is_optional(form: &Form, slot: &Slot) -> bool {
    // Without its control, a DPP form is read as the plain one.
    let is_needed = matches!(slot.kind, Kind::Dpp8 | Kind::DppCtrl) || slot.name == OpName::Dmask && needs_dmask(form);
    slot.has(slot_flag::OPTIONAL) && !is_needed
}

/// The same for one keyword of `slot`. An atomic that returns needs only the keyword that says so.
pub(crate) fn is_optional_word(form: &Form, slot: &Slot, word: &str) -> bool {
    is_optional(form, slot)
        || slot.kind == Kind::CachePolicy && cache_policy::bits_of(slot, word) & u32::from(slot.implied) == 0
}

/// A slot as it stands in a signature, such as `vdst[2]` for a pair or `offset:N`.
fn placeholder(slot: &Slot, target: Target) -> String {
    let word = slot.word();
    match slot.kind {
        Kind::Register if slot.dwords(target) > 1 => format!("{word}[{}]", slot.dwords(target)),
        Kind::Vcc => word::vcc(target).into(),
        Kind::Number | Kind::BoundCtrl => format!("{word}:N"),
        Kind::Named => format!("{word}:NAME"),
        Kind::BitArray | Kind::Dpp8 | Kind::Format => format!("{word}:[...]"),
        Kind::Swizzle => "offset:swizzle(...)".into(),
        Kind::Omod | Kind::CachePolicy => words(slot, target).join("|"),
        Kind::Branch => "label".into(),
        Kind::Hwreg => "hwreg(...)".into(),
        Kind::Sendmsg => "sendmsg(...)".into(),
        Kind::GprIdx => "gpr_idx(...)".into(),
        Kind::Waitcnt | Kind::Depctr => "counter(N)...".into(),
        Kind::Attribute => "attrN.x".into(),
        _ => word.into(),
    }
}

/// Its placeholder, with what can be left out in brackets.
fn bracketed(form: &Form, slot: &Slot, target: Target) -> String {
    if is_optional(form, slot) {
        return format!("[{}]", placeholder(slot, target));
    }
    let (optional, needed): (Vec<_>, Vec<_>) =
        words(slot, target).into_iter().partition(|word| is_optional_word(form, slot, word));
    if optional.is_empty() {
        placeholder(slot, target)
    } else {
        format!("{} [{}]", needed.join("|"), optional.join("|"))
    }
}

/// A form's mnemonic and operands, such as `v_add_f64 vdst[2], src0[2], src1[2] [clamp] [mul|div]`.
pub(crate) fn signature(encoding: Encoding, target: Target) -> String {
    signature_with_spans(encoding, target).0
}

/// Also gives where each slot stands in it. One that cannot be typed has an empty span.
pub(crate) fn signature_with_spans(encoding: Encoding, target: Target) -> (String, Vec<Range<usize>>) {
    let form = encoding.form();
    let before = if form.has(form_flag::Y) { "... :: " } else { "" };
    let mut text = [before, encoding.opcode.name(), form.suffix()].concat();
    let mut spans = Vec::new();
    for id in form.slots() {
        let slot = id.get();
        let mut start = text.len();
        if !slot.has(slot_flag::MODIFIER) || !words(slot, target).is_empty() {
            text += if id.follows_comma() { ", " } else { " " };
            start = text.len();
            text += &bracketed(form, slot, target);
        }
        spans.push(start..text.len());
    }
    text += if form.has(form_flag::X) { " :: ..." } else { "" };
    (text, spans)
}

/// What an operand is for, in words.
pub(crate) fn purpose(form: &Form, slot: &Slot, target: Target) -> String {
    let is_carry_out = slot.name == OpName::Sdst && form.slots()[0].get().name == OpName::Vdst;
    if slot.kind == Kind::Vcc || slot.is_lane_mask() || is_carry_out {
        let place = form.iter().position(|other| core::ptr::eq(other, slot));
        let role = match place {
            Some(0) => "the result",
            Some(1) => "the carry-out operand",
            _ => "the carry-in or condition operand",
        };
        return format!("{role}, a lane mask such as `{}`", word::vcc(target));
    }
    match slot.kind {
        Kind::Register => format!("`{}` ({})", slot.word(), source::describe_accepted(slot, target)),
        _ => format!("`{}`", placeholder(slot, target)),
    }
}
