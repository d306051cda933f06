//! A fast path to the text of legal instructions whose operands are plain registers, numbers and lists, as most are.
//!
//! It gives what reading, checking and printing the operands would, or gives up. Builds with debug assertions compare
//! the two on every instruction.

use super::Instruction;
use crate::isa::{Kind, Slot, Type, form_flag, slot_flag, takes, tsflag};
use crate::operand::constant::{self, LITERAL};
use crate::operand::register::{self, EXEC, VCC, VECTOR};
use crate::operand::{self, Text, Verdict, cache_policy, modifier, number, source, word};

/// Forms with rules or spellings of their own.
const SPECIAL: u16 =
    form_flag::X | form_flag::SHADOWED | form_flag::HIDES_SUFFIX | form_flag::NO_OVERLAP | form_flag::TRAILS;

/// Appends the text of an instruction whose status is `Ok`. If it gives up, it may have appended some.
#[inline]
pub(super) fn write(instruction: &Instruction, out: &mut Text) -> Option<()> {
    let encoding = instruction.halves[0]?;
    let target = instruction.target;
    let bits = &instruction.bits;
    let form = encoding.form();
    let pattern = form.pattern();
    let is_whole = instruction.size == instruction.needs && instruction.format == Some(form.format);
    if form.has(SPECIAL) || !is_whole || !form.assembles_on(target) || pattern.strays(bits) != [0; 4] {
        return None;
    }
    let (mnemonic, length) = encoding.opcode.mnemonic().padded::<32>()?;
    out.part(mnemonic, length);
    match form.suffix().as_bytes() {
        [] => {}
        &[a, b, c, d] => out.part([a, b, c, d], 4),
        _ => return None,
    }
    let mut scalars = u32::from(form.has(form_flag::READS_VCC | form_flag::READS_VCC_LO | form_flag::READS_M0));
    for &id in form.slots() {
        let slot = id.get();
        let value = operand::read(id.get(), bits);
        if slot.kind == Kind::Register && value >> 8 == VECTOR >> 8 && !slot.takes(takes::HALF) {
            (source::check_vector(target, slot, value) == Verdict::Fine).then_some(())?;
            out.separator(id);
            register::print_run(out, b'v', value & 0xff, slot.dwords(target));
        } else if operand::is_omitted(slot, value) {
            let is_fine = slot.kind == Kind::CachePolicy && cache_policy::is_allowed(slot, value);
            (is_fine || slot.takes == !0).then_some(())?;
        } else {
            out.separator(id);
            scalars += u32::from(write_other(instruction, slot, value, out)?);
        }
    }
    (scalars <= 1 || form.properties().tsflags & tsflag::USES_CONSTANT_BUS == 0).then_some(())
}

/// Returns whether a vector instruction would read the operand over the constant bus.
fn write_other(instruction: &Instruction, slot: &Slot, value: u32, out: &mut Text) -> Option<bool> {
    let target = instruction.target;
    let dwords = slot.dwords(instruction.target);
    match slot.kind {
        Kind::Vcc => out.push(word::vcc(target)),
        Kind::Token => out.push(slot.word()),
        Kind::Integer | Kind::Number if number::is_allowed(slot, number::typed(slot, value)) => {
            number::print(out, slot, value);
        }
        Kind::Branch => out.decimal(value),
        // Packed operands have rules for scalars, and constants, of their own.
        Kind::Register if matches!(slot.constant, Type::V2f32 | Type::V2f16Splat | Type::V2f16NoInline) => return None,
        Kind::Register if value + dwords <= target.processor().row().sgprs.into() => {
            let is_aligned = value & (register::scalar_alignment(dwords) - 1) == 0;
            (is_aligned && slot.takes(takes::SGPR) && !slot.has(slot_flag::PRESENT_BIT)).then_some(())?;
            register::print_run(out, b's', value, dwords);
            return Some(!slot.has(slot_flag::RESULT));
        }
        Kind::Register if matches!(value, VCC | EXEC) && dwords <= 2 && !slot.has(slot_flag::PRESENT_BIT) => {
            slot.takes(register::class_of(target, value)?).then_some(())?;
            register::print(out, target, value, dwords);
            return Some(!slot.has(slot_flag::RESULT));
        }
        Kind::BitArray if modifier::round_trips(slot, value) && !target.is_true16() => {
            modifier::print_array(out, slot, value);
        }
        Kind::Register if (128..=208).contains(&value) && slot.takes(takes::INLINE) => {
            out.signed(constant::inline_integer(value));
        }
        Kind::Register if (240..248).contains(&value) && slot.takes(takes::FLOAT) => {
            out.push(constant::inline_float(value));
        }
        Kind::Register if value == LITERAL && instruction.size == instruction.format()?.size + 4 => {
            let literal = instruction.bits.word(usize::from(instruction.size / 4 - 1));
            (constant::plain(target, slot, literal.into())? == (LITERAL, literal)).then_some(())?;
            out.hex(literal.into());
            return Some(true);
        }
        _ => return None,
    }
    Some(false)
}
