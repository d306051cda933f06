//! Makes up a line for any form, from its slots. A line counts only if it assembles to that very form.

use crate::codec::{Instruction, encode};
use crate::isa::{
    self, ADDRESS_SHAPES, Encoding, Kind, OpName, Opcode, OpcodeTrait, Slot, Target, Type, form_flag, image_trait,
    slot_flag, takes,
};
use crate::operand::constant::LITERAL;
use crate::operand::register::{self, ACC, PRESENT, VECTOR};
use crate::operand::{Operands, counters, image, number};
use alloc::string::{String, ToString};

/// The code of the inline constant 1.
const ONE: u32 = 129;

/// A line that assembles to one form of one opcode.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// Without a suffix.
    pub mnemonic: &'static str,
    /// The encoding, such as `VOP2+DPP16`.
    pub format: &'static str,
    /// The line, as LLVM would print it.
    pub text: String,
}

/// An example of every form of every opcode that `target` has, by mnemonic.
pub fn examples(target: Target) -> impl Iterator<Item = Example> {
    super::encodings(target).into_iter().filter_map(move |encoding| {
        let mnemonic = encoding.opcode.name();
        let format = encoding.form().format().name;
        Some(Example { mnemonic, format, text: example(target, encoding)?.to_string() })
    })
}

/// How a line differs from the plainest, where that would be read as an earlier form or break a rule.
#[derive(Clone, Copy, PartialEq)]
enum Variation {
    None,
    /// Numbers that can be left out are given.
    Numbers,
    /// A scalar `src1` is a constant, which leaves the constant bus to `src0`.
    Constant,
    /// VGPRs start at 128, which short true16 forms cannot name.
    HighRegisters,
    /// An image instruction has this `dmask`.
    Mask(u32),
}

pub(super) fn example(target: Target, encoding: Encoding) -> Option<Instruction> {
    [
        Variation::None,
        Variation::Numbers,
        Variation::Constant,
        Variation::HighRegisters,
        Variation::Mask(3),
        Variation::Mask(15),
    ]
    .into_iter()
    .find_map(|variation| {
        let instruction = encode::reassemble(target, &line(target, encoding, variation)?)?;
        instruction.unpack()?.halves().any(|half| half == encoding).then_some(instruction)
    })
}

/// An image atomic like `plain` that returns the old value.
pub(super) fn returning(plain: &Instruction) -> Option<Instruction> {
    let mut operands = plain.unpack().filter(|it| it.has(OpcodeTrait::Atomic) && it.form().image().is_some())?;
    let policy = operands.find_kind(Kind::CachePolicy)?;
    operands.values[policy] |= 1;
    encode::reassemble(plain.target(), &operands.text())
}

/// The other half for a half of a pair: a move, which goes with any.
fn partner(target: Target, half: Encoding, side: u16) -> Option<Encoding> {
    let moves = Opcode::with_trait(OpcodeTrait::DualMove, target.processor())?;
    moves.encodings().find(|other| other.form().has(side) && other.form().format == half.form().format)
}

fn line(target: Target, encoding: Encoding, variation: Variation) -> Option<String> {
    let (first, second) = match encoding.form() {
        form if form.has(form_flag::X) => (encoding, Some(partner(target, encoding, form_flag::Y)?)),
        form if form.has(form_flag::Y) => (partner(target, encoding, form_flag::X)?, Some(encoding)),
        _ => (encoding, None),
    };
    if first.form().iter().any(|slot| slot.kind == Kind::Version) {
        // It prints as a symbol, which only a whole program knows.
        return Some([first.opcode.name(), " 4"].concat());
    }
    let mut operands = Operands::new(target, first);
    operands.second = second;
    operands.literal = 0x1234;
    operands.literal_size = 4;
    for half in operands.halves() {
        for &id in half.form().slots() {
            let value = plain_value(&mut operands, id.get(), variation);
            operands.push(id, value);
        }
    }
    // Registers come last, as the modifiers say how many an image needs.
    let mut free =
        Allocator { vector: if variation == Variation::HighRegisters { 128 } else { 0 }, accumulator: 0, scalar: 0 };
    let split = usize::from(operands.split);
    let is_first = first == encoding;
    for index in 0..operands.len() {
        let slot = operands.slot(index);
        if index == split {
            // VOPD needs an odd and an even destination. Two even ones call for VOPD3.
            free.vector = free.vector.next_multiple_of(2) + u32::from(slot.has(slot_flag::OTHER_PARITY));
        }
        let is_partners_source = second.is_some() && index == if is_first { split + 1 } else { 1 };
        operands.values[index] = match slot.kind {
            // A constant is in no bank of the register file.
            Kind::Register if is_partners_source => ONE,
            Kind::Register if variation == Variation::Constant && index == 2 => ONE,
            Kind::Register if first.opcode.has(OpcodeTrait::PseudoScalar) => index as u32,
            Kind::Register => free.take(target, slot, slot.dwords(target)),
            Kind::ExportSource => free.take(target, slot, 1) | PRESENT,
            Kind::ImageData | Kind::ImageAddress => image_registers(&mut operands, slot, &mut free)?,
            _ => continue,
        };
    }
    Some(operands.text())
}

/// A typical value for a slot that is no register.
fn plain_value(operands: &mut Operands, slot: &Slot, variation: Variation) -> u32 {
    let target = operands.target;
    let traits = operands.form().image().map_or(0, |image| image.traits);
    let is_optional = slot.has(slot_flag::OPTIONAL) && !slot.has(slot_flag::ALWAYS);
    let is_allowed =
        |value: &u32| value & !slot.value_mask() == 0 && number::is_allowed(slot, number::typed(slot, *value));
    match slot.kind {
        Kind::Number if slot.name == OpName::Dmask => match variation {
            Variation::Mask(mask) => mask,
            _ if traits & (image_trait::ATOMIC | image_trait::GATHER4 | image_trait::MSAA) != 0 => 1,
            _ => 15,
        },
        // Without a sampler, coordinates can only count texels.
        Kind::Flag if slot.name == OpName::Unorm => {
            operands.form().iter().all(|it| !matches!(it.name, OpName::Ssamp | OpName::Samp)).into()
        }
        Kind::Named if slot.name == OpName::Dim => [1, 6][usize::from(traits & image_trait::MSAA != 0)],
        Kind::Number if is_optional && variation == Variation::Numbers || !slot.has(slot_flag::OPTIONAL) => {
            [16].into_iter().chain(1..8).find(is_allowed).unwrap_or(0)
        }
        Kind::Integer if !is_optional => u32::from(slot.name == OpName::Offset) * 15 + 1,
        Kind::CachePolicy => u32::from(slot.default) | u32::from(slot.implied),
        Kind::DppCtrl if slot.has(slot_flag::RESTRICTED) => 0x151,
        Kind::DppCtrl => 0x111,
        Kind::Dpp8 => 0o01234567,
        Kind::Constant => {
            (operands.literal, operands.literal_size) = match slot.constant {
                Type::F16 => (0x4248, 4),
                Type::F32 => (0x4049_0fdb, 4),
                Type::F64 => (0x4009_21fb_5444_2d18, 8),
                _ => return 0,
            };
            0
        }
        Kind::Waitcnt | Kind::Depctr => {
            let last = counters::counters(target, slot.kind).last();
            last.map_or(0, |counter| counter.write(counters::no_wait(target, slot.kind), 0))
        }
        Kind::Hwreg => 31 << 11 | 1,
        Kind::Sendmsg if operands.len() > 0 => isa::MESSAGE_NAMES.value(target, "MSG_RTN_GET_REALTIME").unwrap_or(1),
        Kind::Sendmsg | Kind::DelayAlu | Kind::GprIdx | Kind::Branch => 1,
        Kind::Flag | Kind::Named if !slot.has(slot_flag::OPTIONAL) => (1..8).find(|&it| slot.allows(it)).unwrap_or(0),
        _ => slot.default.into(),
    }
}

/// The first register of each file that no operand has yet.
struct Allocator {
    vector: u32,
    accumulator: u32,
    scalar: u32,
}

impl Allocator {
    fn take(&mut self, target: Target, slot: &Slot, dwords: u32) -> u32 {
        let vector_step = if dwords > 1 || !slot.takes(takes::ODD) { 2 } else { 1 };
        let (next, step, file) = if slot.takes(takes::VGPR) {
            (&mut self.vector, vector_step, VECTOR)
        } else if slot.takes(takes::AGPR) {
            (&mut self.accumulator, vector_step, VECTOR | ACC)
        } else if slot.takes(takes::SGPR) {
            (&mut self.scalar, register::scalar_alignment(dwords), 0)
        } else {
            // It takes only some special register, or else a constant.
            let is_taken = |&code: &u32| register::class_of(target, code).is_some_and(|class| slot.takes(class));
            return (0..128).find(is_taken).unwrap_or(if slot.takes(takes::INLINE) { ONE } else { LITERAL });
        };
        let first = next.next_multiple_of(step);
        *next = first + dwords;
        first | file
    }
}

fn image_registers(operands: &mut Operands, slot: &Slot, free: &mut Allocator) -> Option<u32> {
    let facts = operands.form().image()?;
    let target = operands.target;
    if slot.kind == Kind::ImageData {
        let dwords = image::needed_data(operands, facts).unwrap_or(facts.data.trailing_zeros());
        return Some(free.take(target, slot, dwords) | dwords << 16);
    }
    let needed = image::needed_address(operands, facts).unwrap_or(0);
    let shape = |number: &u8| ADDRESS_SHAPES[usize::from(*number)];
    let number = facts.addresses.iter().min_by_key(|number| image::total(shape(number)).wrapping_sub(needed))?;
    for (&dwords, field) in shape(number).iter().zip(slot.runs()) {
        operands.bits.merge(field.lo, field.width, free.take(target, slot, dwords.into()));
    }
    Some(VECTOR | u32::from(*number) << 16)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::Status;
    use crate::isa::Processor;
    use alloc::{format, vec::Vec};

    #[test]
    fn every_form_of_every_opcode_has_a_legal_example_in_every_mode() {
        let mut missing = Vec::new();
        for home in Processor::all().map(Target::from) {
            for target in home.other_modes().chain([home]) {
                let encodings = super::super::encodings(target);
                assert!(encodings.len() > 1000, "{target}");
                for encoding in encodings {
                    if example(target, encoding).is_none_or(|instruction| instruction.status() != Status::Ok) {
                        missing
                            .push(format!("{target}: {}", line(target, encoding, Variation::None).unwrap_or_default()));
                    }
                }
            }
        }
        assert!(missing.is_empty(), "{} forms lack an example:\n{}", missing.len(), missing.join("\n"));
    }
}
