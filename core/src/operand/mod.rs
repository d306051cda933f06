//! The kinds of operand. Each file holds how one kind is read from text, printed, checked and explained.
//!
//! An operand's value is a `u32` that its [`Slot`] spreads over the instruction's bits.

pub(crate) mod branch;
pub(crate) mod cache_policy;
pub(crate) mod constant;
pub(crate) mod counters;
pub(crate) mod delay_alu;
pub(crate) mod dpp;
pub(crate) mod export;
pub(crate) mod float;
pub(crate) mod format;
pub(crate) mod glossary;
pub(crate) mod gpr_idx;
pub(crate) mod hwreg;
pub(crate) mod image;
pub(crate) mod interpolation;
mod meaning;
pub(crate) mod modifier;
pub(crate) mod number;
mod operands;
mod parser;
pub(crate) mod register;
pub(crate) mod sendmsg;
pub(crate) mod source;
pub(crate) mod swizzle;
mod text;
mod typed;
pub(crate) mod version;
pub(crate) mod word;

pub(crate) use meaning::{Meaning, ValueStatus};
pub(crate) use operands::{MOST_OPERANDS, Operands};
pub(crate) use parser::{Parser, Refusal, Step};
pub use text::Role;
pub(crate) use text::Text;
pub use typed::Typed;
pub(crate) use typed::{Fixup, FixupKind};

use crate::isa::{Bits, EXPORT_TARGET_NAMES, Kind, OpName, Slot, slot_flag};
use glossary::phrase;
use interpolation::PARAMETERS;

/// The result of checking one decoded operand, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    /// Its text is accepted, and gives its bits back.
    Fine,
    /// Only assembling the text can tell.
    Unsure,
    /// Its registers start where they may not. The text hides that, as LLVM's does.
    Misaligned,
    /// The value has no meaning.
    Reserved,
}

impl Verdict {
    #[inline]
    fn fine_if(holds: bool) -> Self {
        if holds { Self::Fine } else { Self::Unsure }
    }

    #[inline]
    fn reserved_unless(holds: bool) -> Self {
        if holds { Self::Fine } else { Self::Reserved }
    }
}

/// Reads the operand for `slot`. `None` means that the text has something else here, and nothing was taken.
#[inline(always)]
pub(crate) fn parse(parser: &mut Parser, slot: &Slot) -> Step<Option<u32>> {
    match slot.kind {
        Kind::Register => source::parse(parser, slot).map(Some),
        Kind::Vcc => word::parse_vcc(parser).map(Some),
        Kind::Token => Ok(word::parse_token(parser, slot)),
        Kind::Flag => modifier::parse_flag(parser, slot),
        Kind::Number => number::parse_named(parser, slot),
        Kind::CachePolicy => cache_policy::parse(parser, slot),
        Kind::BitArray => modifier::parse_array(parser, slot),
        Kind::Named => modifier::parse_named(parser, slot),
        Kind::Omod => modifier::parse_omod(parser),
        Kind::Integer => number::parse(parser, slot),
        Kind::Constant => constant::parse_mandatory(parser, slot).map(Some),
        Kind::Branch => branch::parse(parser).map(Some),
        Kind::DppCtrl => dpp::parse_control(parser, slot),
        Kind::Dpp8 => dpp::parse_lanes(parser),
        Kind::BoundCtrl => dpp::parse_bound_control(parser),
        Kind::Hwreg => hwreg::parse(parser).map(Some),
        Kind::Sendmsg => sendmsg::parse(parser).map(Some),
        Kind::Waitcnt | Kind::Depctr => counters::parse(parser, slot.kind).map(Some),
        Kind::DelayAlu => delay_alu::parse(parser).map(Some),
        Kind::GprIdx => gpr_idx::parse(parser).map(Some),
        Kind::Version => version::parse(parser).map(Some),
        Kind::Swizzle => swizzle::parse(parser),
        Kind::Format => format::parse(parser),
        Kind::ExportTarget => export::parse_target(parser).map(Some),
        Kind::ExportSource => export::parse_source(parser, slot).map(Some),
        Kind::Attribute => interpolation::parse_attribute(parser).map(Some),
        Kind::Parameter => Ok(Some(parser.one_of("interpolation parameter", &PARAMETERS)? as u32)),
        Kind::ImageData => image::parse_data(parser, slot).map(Some),
        Kind::ImageAddress => image::parse_address(parser, slot).map(Some),
    }
}

/// Whether an operand is left out of the text, as a modifier with its default value is.
#[inline]
pub(crate) fn is_omitted(slot: &Slot, value: u32) -> bool {
    slot.flags & (slot_flag::OPTIONAL | slot_flag::ALWAYS) == slot_flag::OPTIONAL
        && value == slot.default.into()
        && slot.kind != Kind::Token
}

/// Prints operand `index`, which has `value`.
#[inline(always)]
pub(crate) fn print(out: &mut Text, operands: &Operands, slot: &Slot, index: usize, value: u32) {
    let target = operands.target;
    match slot.kind {
        Kind::Register => source::print(out, operands, slot, value),
        Kind::Vcc => out.push(word::vcc(target)),
        Kind::Token => out.push(slot.word()),
        Kind::Flag => modifier::print_flag(out, slot, value),
        Kind::Integer | Kind::Number => number::print(out, slot, value),
        Kind::CachePolicy => cache_policy::print(out, slot, value),
        Kind::BitArray => modifier::print_array(out, slot, value),
        Kind::Named => modifier::print_named(out, slot, value),
        Kind::Omod => out.push(modifier::OMOD[value as usize & 3]),
        Kind::Constant => constant::print_mandatory(out, operands, slot),
        Kind::Branch => out.decimal(value),
        Kind::DppCtrl => dpp::print_control(out, target, value),
        Kind::Dpp8 => dpp::print_lanes(out, value),
        Kind::BoundCtrl => out.push(["bound_ctrl:0", "bound_ctrl:1"][value as usize & 1]),
        Kind::Hwreg => hwreg::print(out, target, value),
        Kind::Sendmsg => sendmsg::print(out, target, value),
        Kind::Waitcnt | Kind::Depctr => counters::print(out, target, slot.kind, value),
        Kind::DelayAlu => delay_alu::print(out, value),
        Kind::GprIdx => gpr_idx::print(out, value),
        Kind::Version => version::print(out, value),
        Kind::Swizzle => swizzle::print(out, target, value),
        Kind::Format => format::print(out, target, value),
        Kind::ExportTarget => out.name_or(EXPORT_TARGET_NAMES.text(target, value), "invalid_target_", value),
        Kind::ExportSource => export::print_source(out, operands, index),
        Kind::Attribute => interpolation::print_attribute(out, value),
        Kind::Parameter => out.name_or(PARAMETERS.get(value as usize).copied(), "invalid_param_", value),
        Kind::ImageData => _ = register::print(out, target, value, image::data_dwords(value)),
        Kind::ImageAddress => image::print_address(out, operands, slot, value),
    }
}

#[inline(always)]
pub(crate) fn check(operands: &Operands, slot: &Slot, value: u32) -> Verdict {
    let target = operands.target;
    match slot.kind {
        Kind::CachePolicy => Verdict::fine_if(cache_policy::is_allowed(slot, value)),
        // The assembler gives any other modifier that is left out its default.
        _ if is_omitted(slot, value) => Verdict::Fine,
        Kind::Register if value & register::VECTOR != 0 => source::check_vector(target, slot, value),
        Kind::Register => source::check_scalar(operands, slot, value),
        Kind::Flag | Kind::BitArray | Kind::Omod => Verdict::fine_if(modifier::round_trips(slot, value)),
        Kind::Integer | Kind::Number => Verdict::fine_if(number::is_allowed(slot, number::typed(slot, value))),
        Kind::Named => modifier::check_named(slot, value),
        Kind::Constant => Verdict::fine_if(constant::mandatory_round_trips(operands, slot)),
        Kind::DppCtrl => dpp::check_control(target, slot, value),
        Kind::GprIdx => Verdict::reserved_unless(value < 16),
        Kind::ExportTarget => Verdict::reserved_unless(EXPORT_TARGET_NAMES.text(target, value).is_some()),
        Kind::Parameter => Verdict::reserved_unless(value < 3),
        Kind::Vcc | Kind::Token | Kind::Branch | Kind::Dpp8 | Kind::BoundCtrl => Verdict::Fine,
        // These print a number where their names would lose bits.
        Kind::Hwreg | Kind::Sendmsg | Kind::Waitcnt | Kind::Depctr | Kind::DelayAlu => Verdict::Fine,
        Kind::Version | Kind::Swizzle | Kind::Format => Verdict::Fine,
        Kind::ExportSource | Kind::Attribute | Kind::ImageData | Kind::ImageAddress => Verdict::Unsure,
    }
}

/// The value of `slot` in `bits`. An image's data and address also need [`image::infer_widths`].
#[inline(always)]
pub(crate) fn read(slot: &Slot, bits: &Bits) -> u32 {
    let value = slot.gather(bits);
    match slot.kind {
        Kind::Register => source::read(slot, value | u32::from(slot.implied)),
        Kind::Number => value,
        Kind::ImageAddress => bits.get(slot.runs()[0].lo, 8) | register::VECTOR,
        _ => value | u32::from(slot.implied),
    }
}

/// Sets the bits of `slot`, which are clear.
#[inline(always)]
pub(crate) fn write(slot: &Slot, bits: &mut Bits, value: u32) {
    let value = if slot.kind == Kind::Register { source::stored(slot, value) } else { value };
    if value != 0 {
        slot.scatter(bits, value);
    }
}

/// Explains the part of operand `index` that lies in the field at bit `lo`. `field_mask` has the bits of its value that
/// lie there. `None` if the operand does not use the field, as with a spare NSA address.
pub(crate) fn explain(operands: &Operands, index: usize, field_mask: u32, lo: u8) -> Option<Meaning> {
    let target = operands.target;
    let slot = operands.slot(index);
    let value = operands.values[index];
    let text = operands.text_of(index);
    let bare = text.strip_prefix(slot.word()).and_then(|rest| rest.strip_prefix(':')).unwrap_or(&text);
    Some(match slot.kind {
        Kind::Register => source::explain(operands, slot, value, field_mask),
        Kind::Token if slot.name == OpName::Off => Meaning::new(&text, &phrase(&text)),
        Kind::Flag | Kind::BoundCtrl | Kind::Token => Meaning::default(),
        Kind::Integer => number::explain(operands, value, bare),
        Kind::Number => Meaning::new(bare, ""),
        Kind::BitArray | Kind::Named | Kind::Omod => modifier::explain(target, slot, value, bare),
        Kind::CachePolicy => cache_policy::explain(target, slot, value, field_mask),
        Kind::Branch => branch::explain(value),
        Kind::DppCtrl => dpp::explain_control(target, value, &text),
        Kind::Dpp8 => dpp::explain_lane(value, field_mask),
        Kind::Hwreg => hwreg::explain(target, value, &text),
        Kind::Sendmsg => sendmsg::explain(target, value, &text),
        Kind::Waitcnt if glossary::read_bits(operands) == 0 => Meaning::new(&text, ""),
        Kind::Waitcnt | Kind::Depctr => counters::explain(target, slot.kind, value),
        Kind::DelayAlu => delay_alu::explain(value, &text),
        Kind::GprIdx => gpr_idx::explain(&text),
        Kind::Version => version::explain(value, &text),
        Kind::Swizzle => swizzle::explain(target, value, bare),
        Kind::Format => format::explain(target, value, field_mask),
        Kind::ExportTarget => export::explain_target(&text),
        Kind::Attribute => interpolation::explain_attribute(value, field_mask),
        Kind::Parameter => Meaning::new(&text, &phrase(&text)),
        Kind::ImageAddress => return image::explain_address(operands, slot, value, lo),
        Kind::Constant => Meaning::new("literal", "this code calls for the offset in the next dword"),
        Kind::ExportSource | Kind::ImageData | Kind::Vcc => Meaning::new(&text, ""),
    })
}
