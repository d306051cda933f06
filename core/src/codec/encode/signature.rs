//! Describes forms and their operands to people.

use crate::isa::{DPP_CTRL_NAMES, Encoding, Form, Kind, Slot, Target, form_flag, slot_flag};
use crate::operand::{cache_policy, source, word};
use alloc::{format, string::String, vec, vec::Vec};

/// The words that can begin a modifier. An operand has none.
pub(crate) fn words(slot: &Slot, target: Target) -> Vec<&'static str> {
    match slot.kind {
        _ if !slot.has(slot_flag::MODIFIER) => Vec::new(),
        Kind::Omod => vec!["mul", "div"],
        Kind::DppCtrl => ["quad_perm"].into_iter().chain(DPP_CTRL_NAMES.on(target).map(|name| name.text)).collect(),
        Kind::CachePolicy => {
            let flags = cache_policy::flags(slot)
                .iter()
                .filter(|flag| cache_policy::is_allowed(slot, flag.1 | u32::from(slot.implied)))
                .map(|flag| flag.0);
            ["th", "scope"].into_iter().filter(|_| cache_policy::has_hints(slot)).chain(flags).collect()
        }
        Kind::Flag if !slot.allows(1) => Vec::new(),
        _ => vec![slot.word()],
    }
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

/// A form's mnemonic and operands, such as `v_add_f64 vdst[2], src0[2], src1[2] [clamp] [mul|div]`.
pub(crate) fn signature(encoding: Encoding, target: Target) -> String {
    let form = encoding.form();
    let mut text = [encoding.opcode.mnemonic().text(), form.suffix()].concat();
    for (id, slot) in form.slots().iter().map(|id| (id, id.get())) {
        if !slot.has(slot_flag::MODIFIER) || !words(slot, target).is_empty() {
            let comma = if id.follows_comma() { "," } else { "" };
            let name = placeholder(slot, target);
            text +=
                &if slot.has(slot_flag::OPTIONAL) { format!("{comma} [{name}]") } else { format!("{comma} {name}") };
        }
    }
    match () {
        _ if form.has(form_flag::X) => text + " :: ...",
        _ if form.has(form_flag::Y) => format!("... :: {text}"),
        _ => text,
    }
}

/// What an operand is for, in words.
pub(crate) fn purpose(form: &Form, slot: &Slot, target: Target) -> String {
    if slot.kind == Kind::Vcc || slot.is_lane_mask() || slot.word() == "sdst" && form.slots()[0].get().word() == "vdst"
    {
        let place = form.slots().iter().position(|id| core::ptr::eq(id.get(), slot));
        let role = match place {
            Some(0) => "the result",
            Some(1) => "the carry-out operand",
            _ => "the carry-in or condition operand",
        };
        return format!("{role}, a lane mask such as `{}`", word::vcc(target));
    }
    match slot.kind {
        Kind::Register => format!("`{}` ({})", slot.word(), source::wanted(slot, target)),
        _ => format!("`{}`", placeholder(slot, target)),
    }
}
