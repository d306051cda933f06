//! The operands and modifiers of a form: what each is for, what it takes, and where its bits lie.

use super::topic::{Group, Link};
use crate::codec::encode::signature;
use crate::codec::rules::{DWORD_MASKS, is_bus_taken, masks_dwords, reads_low_dword_only};
use crate::isa::{self, Kind, Names, OpName, OpcodeTrait, Slot, Target, form_flag, language, slot_flag, takes};
use crate::lanes::broadcast_blocks;
use crate::operand::register::{ABS, NEG, SEXT};
use crate::operand::{Operands, cache_policy, counters, dpp, glossary, modifier, number, source, swizzle, word};
use crate::spelling::either;
use alloc::{format, string::String, string::ToString, vec, vec::Vec};

/// An operand or a modifier of one form.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Operand {
    /// As in the form's signature.
    pub name: &'static str,
    /// Whether it comes after the operands, and begins with its keyword.
    pub is_modifier: bool,
    /// Whether it can be left out.
    pub is_optional: bool,
    /// Whether the instruction writes it.
    pub is_result: bool,
    /// How many registers it names. It is 0 if it names none, or if modifiers decide.
    pub dwords: u32,
    /// What it is for.
    pub purpose: String,
    /// What it can be. It is empty for a bare keyword.
    pub accepts: String,
    /// Where its value lies. A register's value is its operand code, with flags such as negation above bit 8.
    pub bits: Vec<BitRun>,
    /// The topic that says more.
    pub topic: Link,
}

/// `width` bits of a value, from its bit `from`, lie at bit `lo` of the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BitRun {
    /// Counted from bit 0 of the first dword.
    pub lo: u8,
    /// In bits.
    pub width: u8,
    /// Counted from bit 0 of the value.
    pub from: u8,
}

/// The name of the topic for a slot that is no modifier.
pub(super) fn kind(slot: &Slot) -> &'static str {
    match slot.kind {
        Kind::Vcc => "lane-mask",
        Kind::Register if slot.is_lane_mask() => "lane-mask",
        Kind::Register if slot.takes(takes::AGPR) && !slot.takes(takes::VGPR) => "agpr",
        Kind::Register if !slot.takes(takes::VGPR) => "sgpr",
        Kind::Register | Kind::ExportSource | Kind::ImageData | Kind::ImageAddress => "vgpr",
        Kind::Constant => "literal",
        Kind::Branch => "label",
        Kind::Hwreg => "hwreg",
        Kind::Sendmsg => "sendmsg",
        Kind::Waitcnt => "waitcnt",
        Kind::Depctr => "depctr",
        Kind::DelayAlu => "delay-alu",
        Kind::GprIdx => "gpr-idx",
        Kind::Version => "version",
        Kind::ExportTarget => "export-target",
        Kind::Attribute => "attribute",
        Kind::Parameter => "parameter",
        Kind::Token => "keyword",
        _ => "immediate",
    }
}

/// The modifiers that a slot stands for: one for most, and several for a cache policy.
pub(super) fn modifiers(slot: &Slot, target: Target) -> Vec<&'static str> {
    let words = signature::words(slot, target);
    match slot.kind {
        Kind::Swizzle => vec!["swizzle"],
        Kind::Omod | Kind::DppCtrl => vec![slot.word()],
        _ => words,
    }
}

/// The DPP controls that a slot takes, each with its arguments.
pub(super) fn controls(slot: &Slot, target: Target) -> Vec<(&'static str, String)> {
    let mut all = Vec::new();
    if !slot.has(slot_flag::RESTRICTED) {
        all.push(("quad_perm", "four lanes from 0 to 3, as in `quad_perm:[1,0,3,2]`".into()));
    }
    for name in
        isa::DPP_CTRL_NAMES.on(target).filter(|it| it.value == dpp::ROW_SHARE || !slot.has(slot_flag::RESTRICTED))
    {
        all.push((name.text, numbers(&Vec::from_iter(dpp::arguments(name).map(Into::into)))));
    }
    all
}

/// Such as `0 to 3`, or `15 or 31`.
fn numbers(values: &[i64]) -> String {
    match values {
        [first, _, .., last] if (last - first) as usize + 1 == values.len() => format!("{first} to {last}"),
        _ => either(&Vec::from_iter(values.iter().map(i64::to_string))),
    }
}

pub(super) fn quoted<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    either(&Vec::from_iter(words.into_iter().map(|word| format!("`{}`", word.as_ref()))))
}

fn names(names: &Names, target: Target) -> String {
    quoted(names.on(target).filter(|name| !name.is_alias).map(|name| name.text))
}

fn register(slot: &Slot, target: Target) -> String {
    let mut text = source::describe_accepted(slot, target);
    // LLVM lets a constant stand for one result, where it means nothing.
    if slot.has(slot_flag::RESULT) {
        text = text.replace(", an inline constant or a literal", "");
    }
    if text.is_empty() {
        text = if slot.takes(takes::M0) { "`m0`" } else { "a special register" }.into();
    } else if slot.takes(takes::M0) && !slot.takes(takes::SGPR) {
        text = format!("`m0`, or {text}");
    }
    if slot.takes(takes::VGPR) && !slot.takes(takes::HIGH) {
        text += "; VGPRs below 128";
    }
    if slot.takes(takes::VGPR | takes::AGPR) && !slot.takes(takes::ODD) {
        text += "; vector registers start at an even number";
    }
    // LLVM also takes a few marks that the encoding has no bit for.
    let marks = [(takes::NEG, NEG, "-x"), (takes::ABS, ABS, "|x|"), (takes::SEXT, SEXT, "sext(x)")];
    let marks = quoted(marks.iter().filter(|it| slot.takes(it.0) && slot.value_mask() & it.1 != 0).map(|it| it.2));
    if marks.is_empty() { text } else { format!("{text}; also as {marks}") }
}

/// A source that takes less than its field holds, because of the instruction's other operands.
fn restricted(operands: &Operands, slot: &Slot) -> Option<String> {
    let form = operands.form();
    let plain = || register(slot, operands.target);
    if slot.kind != Kind::Register || slot.has(slot_flag::RESULT) || !slot.takes(takes::SGPR | takes::LITERAL) {
        None
    } else if slot.takes(takes::VGPR) && is_bus_taken(operands) {
        let narrowed = slot.without(takes::SGPR | takes::M0 | takes::LITERAL);
        Some(register(&narrowed, operands.target) + "; the constant bus has no room for another scalar value")
    } else if slot.takes(takes::LITERAL) && form.iter().any(|it| it.kind == Kind::Constant) {
        Some(plain() + "; a literal must equal the instruction's own")
    } else if reads_low_dword_only(operands) && operands.index_of(OpName::OpSelHi).is_some() {
        Some(plain() + "; for SGPRs, its elements of `op_sel` and `op_sel_hi` must be 0")
    } else {
        None
    }
}

/// The numbers that come back from the slot's bits as they went in.
fn range(slot: &Slot) -> String {
    let mask = slot.value_mask();
    if slot.takes != !0 || mask < 32 {
        let values = (0..32).filter(|value| value & !mask == 0).map(|value| number::typed(slot, value));
        return numbers(&Vec::from_iter(values.filter(|&value| number::is_allowed(slot, value))));
    }
    let (least, most) = match slot.has(slot_flag::SIGNED) {
        true => (-i64::from(mask / 2) - 1, i64::from(mask / 2)),
        false => (0, mask.into()),
    };
    match [least.max(slot.min.into()), most.min(slot.max.into())] {
        [least, most] if least == most => format!("only {least}"),
        [least, most] => format!("{least} to {most}"),
    }
}

/// A list of bits, of which some may have to be 0.
fn list(slot: &Slot) -> String {
    let all = (1 << slot.count) - 1;
    match (0..=all).filter(|&value| slot.allows(value)).reduce(|ones, value| ones | value) {
        None => "nothing, as LLVM refuses it".into(),
        Some(0) => format!("a list of {}, each 0", slot.count),
        Some(ones) if ones == all => format!("a list of {}, each 0 or 1", slot.count),
        Some(ones) => {
            let elements = Vec::from_iter((0..slot.count).map(|element| ["0", "x"][ones as usize >> element & 1]));
            format!("`[{}]`, where an x is 0 or 1", elements.join(","))
        }
    }
}

/// What this opcode allows, where that is not all that its slot can hold.
fn legal(operands: &Operands, slot: &Slot, name: &str) -> Option<String> {
    let values = || (0..32).filter(|&value| slot.allows(value));
    match (slot.name, broadcast_blocks(operands)) {
        (OpName::Cbsz | OpName::Abid, Some(1)) => Some("only 0, as there is one block".into()),
        (OpName::Cbsz, Some(blocks)) => {
            Some(format!("{}, as there are {blocks} blocks", numbers(&Vec::from_iter(0..=blocks.ilog2().into()))))
        }
        (OpName::Abid, Some(blocks)) => Some(format!("less than 2^CBSZ, and so at most {}", blocks - 1)),
        // The five formats are FP8, BF8, FP6, BF6 and FP4.
        (OpName::Cbsz | OpName::Blgp, _) if operands.has(OpcodeTrait::ChoosesMatrixFormats) => {
            Some(numbers(&Vec::from_iter(values().filter(|&value| value < 5).map(i64::from))))
        }
        (OpName::OpSel, _) if operands.form().iter().any(|it| it.kind == Kind::Register && it.takes(takes::HALF)) => {
            Some(list(slot) + "; a 1 for a VGPR half needs its `.h`")
        }
        _ if slot.kind == Kind::Integer && operands.has(OpcodeTrait::SignedImmediate) => {
            Some("-32768 to 32767, or those 16 bits as a number up to 65535".into())
        }
        _ if slot.kind == Kind::Integer && glossary::read_bits(operands) != u32::MAX => {
            Some(format!("{}, of which the hardware reads the bits {:#x}", range(slot), glossary::read_bits(operands)))
        }
        _ => glossary::exception(operands, &["values_", name].concat()).or_else(|| {
            (slot.name == OpName::Dmask && masks_dwords(operands.form())).then(|| numbers(&DWORD_MASKS.map(i64::from)))
        }),
    }
}

/// What can stand for a slot, or after the keyword `name`.
pub(super) fn accepts(slot: &Slot, name: &str, target: Target) -> String {
    match slot.kind {
        Kind::Register => register(slot, target),
        Kind::ExportSource => "a VGPR, or `off`".into(),
        Kind::ImageData => {
            let agprs = if slot.takes(takes::AGPR) { " or AGPRs" } else { "" };
            format!("as many VGPRs{agprs} as the data needs")
        }
        Kind::ImageAddress if slot.runs().len() > 1 => {
            "as many VGPRs as the address needs, from anywhere, listed in brackets".into()
        }
        Kind::ImageAddress => "as many VGPRs in a row as the address needs".into(),
        Kind::Constant => "a number".into(),
        Kind::Vcc => quoted([word::vcc(target)]),
        Kind::Token | Kind::Flag => String::new(),
        Kind::Integer | Kind::Number => range(slot),
        Kind::Branch => "a label, or −32768 to 32767 dwords".into(),
        Kind::BitArray => list(slot),
        Kind::Named => {
            let (prefix, names) = modifier::names(slot);
            quoted(names.iter().zip(0..).filter(|it| slot.allows(it.1)).map(|it| [prefix, it.0].concat()))
        }
        Kind::Omod => quoted(&modifier::OMOD[1..]),
        Kind::CachePolicy => {
            let mut values = Vec::new();
            for value in (0..32).filter(|&value| cache_policy::is_allowed(slot, value) && cache_policy::has_hints(slot))
            {
                let text = match cache_policy::bits_of(slot, name) {
                    cache_policy::HINT => cache_policy::hint(slot, value),
                    cache_policy::SCOPE => Some(cache_policy::SCOPES[cache_policy::scope(value)]),
                    _ => None,
                };
                values.extend(text.filter(|text| !values.contains(text)));
            }
            let depends_on_scope = values.iter().any(|hint| hint.ends_with("BYPASS"));
            quoted(values)
                + &if depends_on_scope { format!("; {}", cache_policy::HINTS_AND_SCOPES) } else { String::new() }
        }
        Kind::DppCtrl => quoted(controls(slot, target).into_iter().map(|control| control.0)),
        Kind::Dpp8 => "a list of 8, each from 0 to 7".into(),
        Kind::BoundCtrl if !isa::HAS_GFX11_INSTS.has(target) => "0 or 1, and either sets the bit".into(),
        Kind::BoundCtrl => "0 or 1".into(),
        Kind::Hwreg => "`hwreg(…)`, or a 16-bit number".into(),
        Kind::Sendmsg => "`sendmsg(…)`, or a number".into(),
        Kind::Waitcnt | Kind::Depctr => {
            let each = counters::counters(target, slot.kind).map(|it| format!("`{}` up to {}", it.name, it.max()));
            Vec::from_iter(each).join(", ")
        }
        Kind::DelayAlu => "`instid0(…)`, `instskip(…)` and `instid1(…)`, or a number".into(),
        Kind::GprIdx => "`gpr_idx(…)` with any of `SRC0`, `SRC1`, `SRC2` and `DST`".into(),
        Kind::Version => "a number, or symbols such as `UC_VERSION_GFX11`".into(),
        Kind::Swizzle => {
            let modes = &swizzle::MODES[..if isa::HAS_GFX9_INSTS.has(target) { 7 } else { 5 }];
            format!("a number, or `swizzle(…)` with {}", quoted(modes))
        }
        Kind::Format if crate::operand::format::is_unified(target) => {
            "a number, or a name such as `[BUF_FMT_32_FLOAT]`".into()
        }
        Kind::Format => "a number, or two names such as `[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]`".into(),
        Kind::ExportTarget => names(&isa::EXPORT_TARGET_NAMES, target),
        Kind::Attribute => "`attr`, a number, and `.x`, `.y`, `.z` or `.w`".into(),
        Kind::Parameter => "`p10`, `p20` or `p0`".into(),
    }
}

fn bits(slot: &Slot, wanted: u32) -> Vec<BitRun> {
    let part = |run: &isa::Run| {
        let own = (wanted >> run.from) & (((1u64 << run.width) - 1) as u32);
        let skipped = own.trailing_zeros() as u8;
        (own != 0).then(|| BitRun { lo: run.lo + skipped, width: own.count_ones() as u8, from: run.from + skipped })
    };
    slot.runs().iter().filter_map(part).collect()
}

/// The first sentence of a row of `language.txt`, as a phrase.
fn gist(group: &str, name: &str) -> String {
    let words = language::words(group, name).unwrap_or_default();
    let mut gist =
        String::from(words.split([':', '.']).next().unwrap_or_default().split(", as in").next().unwrap_or_default());
    if gist.as_bytes().get(1).is_some_and(|second| !second.is_ascii_uppercase() && !second.is_ascii_digit()) {
        gist[..1].make_ascii_lowercase();
    }
    gist
}

fn purpose(operands: &Operands, slot: &Slot, name: &str, is_result: bool) -> String {
    let name = name.trim_end_matches(['X', 'Y']);
    let special = || glossary::exception(operands, name);
    match slot.kind {
        Kind::Vcc | Kind::Register if slot.kind == Kind::Vcc || slot.is_lane_mask() => {
            format!("a bit for each lane, which it {}", if is_result { "writes" } else { "reads" })
        }
        Kind::Swizzle => gist("modifier", name),
        Kind::Dpp8 | Kind::Token if language::words("modifier", name).is_some() => gist("modifier", name),
        Kind::Omod => glossary::phrase_in(operands, name) + &glossary::phrase_in(operands, "omod_limit"),
        Kind::Constant if slot.name == OpName::Offset => glossary::phrase_in(operands, name),
        Kind::Constant => "the literal".into(),
        Kind::Waitcnt => {
            special().or(glossary::exception(operands, "simm16")).unwrap_or_else(|| gist("kind", kind(slot)))
        }
        Kind::Branch | Kind::Hwreg | Kind::Sendmsg | Kind::Depctr | Kind::DelayAlu | Kind::GprIdx => {
            gist("kind", kind(slot))
        }
        Kind::Version | Kind::ExportTarget | Kind::Attribute | Kind::Parameter => gist("kind", kind(slot)),
        _ => special().unwrap_or_else(|| {
            let is_tied = slot.name == OpName::Vdst && is_result && operands.form().has(form_flag::TIED_FIRST);
            glossary::phrase_on(operands.target.processor(), name)
                + if is_tied { ", which it may also read" } else { "" }
        }),
    }
}

/// Those of the form `operands.first`, in the order they are written.
pub(super) fn all(operands: &Operands) -> Vec<Operand> {
    let target = operands.target;
    let mut all = Vec::new();
    for (place, slot) in operands.form().iter().enumerate() {
        let is_modifier = slot.has(slot_flag::MODIFIER);
        // A `vcc` that is written comes before the sources.
        let is_result = slot.has(slot_flag::RESULT)
            || slot.kind == Kind::Vcc && operands.form().iter().take(place).all(|it| it.has(slot_flag::RESULT));
        for name in if is_modifier { modifiers(slot, target) } else { vec![slot.word()] } {
            all.push(Operand {
                name,
                is_modifier,
                is_optional: signature::is_optional_word(operands.form(), slot, name),
                is_result,
                dwords: match slot.kind {
                    Kind::Register => slot.dwords(target),
                    Kind::Vcc => 1 + u32::from(target.is_wave64()),
                    kind => (kind == Kind::ExportSource).into(),
                },
                purpose: purpose(operands, slot, name, is_result),
                accepts: legal(operands, slot, name)
                    .or_else(|| restricted(operands, slot))
                    .unwrap_or_else(|| accepts(slot, name, target)),
                bits: bits(slot, if slot.kind == Kind::CachePolicy { cache_policy::bits_of(slot, name) } else { !0 }),
                topic: if is_modifier {
                    Link::new(Group::Modifiers, name)
                } else {
                    Link::new(Group::Operands, kind(slot))
                },
            });
        }
    }
    all
}
