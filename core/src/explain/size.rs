//! The size of an instruction as a sum, worked out from its opcode and operands.

use crate::codec::Instruction;
use crate::isa::{
    self, Encoding, Form, Format, FormatTrait, Kind, Mnemonic, Slot, Target, form_flag, slot_flag, takes,
};
use crate::operand::{Operands, Typed, constant, number};
use alloc::{string::String, vec::Vec};

/// One term of an instruction's size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SizePart {
    /// What takes the room.
    pub what: String,
    /// How much.
    pub bytes: usize,
}

/// An explicit operand, as far as it bears on size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument {
    /// Registers that follow one another, with any `neg` or `abs`. It also stands for a word such as `off` or `attr0.x`.
    Register,
    /// An image address as a list of this many registers or ranges.
    Addresses(usize),
    /// An integer.
    Integer(i64),
    /// A floating-point number.
    Float(f64),
    /// An expression that has no value yet.
    Unknown,
}

/// Calculates the size of an instruction without encoding it.
///
/// `mnemonic` and `format` together name the opcode, as in an [`Explanation`](super::Explanation). A pair has two
/// mnemonics around `::`. The `arguments` come in the order of the text. Modifiers may follow or be left out, since
/// they never take room. It is `None` if the target has no such opcode, or the arguments do not suit it.
///
/// ```
/// use wavebits_core::Target;
/// use wavebits_core::explain::{Argument::*, instruction_size};
///
/// let target = Target::new("gfx1100", "")?;
/// let size = |arguments| {
///     instruction_size(target, "v_fma_f32", "VOP3", arguments).map(|parts| parts.iter().map(|part| part.bytes).sum())
/// };
/// assert_eq!(size(&[Register, Register, Float(2.0), Register]), Some(8));
/// assert_eq!(size(&[Register, Float(1.5), Float(1.5), Register]), Some(12));
/// assert_eq!(size(&[Register, Float(1.5), Float(2.5), Register]), None);
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
pub fn instruction_size(target: Target, mnemonic: &str, format: &str, arguments: &[Argument]) -> Option<Vec<SizePart>> {
    let forms = |name: &str, is_second: bool| {
        let opcode = Mnemonic::from_typed(name.trim()).and_then(|name| name.on(target.processor()));
        let forms = opcode.into_iter().flat_map(|opcode| opcode.encodings_on(target)).map(Encoding::form);
        forms.filter(move |form| form.format().name == format && form.has(form_flag::Y) == is_second)
    };
    let (first, second) = mnemonic.split_once("::").unwrap_or((mnemonic, ""));
    forms(first, false).find_map(|form| {
        let mut tail = Tail::default();
        let rest = tail.count(target, form, arguments)?;
        if form.has(form_flag::X) {
            tail.count(target, forms(second, true).next()?, rest)?;
        }
        Some(tail.parts(form.format()))
    })
}

/// What follows the dwords of the format.
#[derive(Default)]
struct Tail {
    bytes: usize,
    literal: Option<constant::Literal>,
    is_mandatory: bool,
}

impl Tail {
    /// Counts the arguments of `form`, and returns those that are left.
    fn count<'a>(&mut self, target: Target, form: &Form, mut arguments: &'a [Argument]) -> Option<&'a [Argument]> {
        for slot in form.iter().filter(|slot| !slot.has(slot_flag::MODIFIER)) {
            let Some((&argument, rest)) = arguments.split_first() else {
                return slot.has(slot_flag::OPTIONAL).then_some(arguments);
            };
            arguments = rest;
            let typed = match (argument, slot.kind) {
                (Argument::Addresses(count @ 1..), Kind::ImageAddress) if count <= slot.runs().len() => {
                    self.bytes = if form.format().has_nsa() { 4 * (count - 1).div_ceil(4) } else { 0 };
                    continue;
                }
                (Argument::Integer(value), Kind::Integer) if !number::is_allowed(slot, value) => return None,
                (Argument::Addresses(_), _) | (Argument::Register, Kind::Constant | Kind::Integer) => return None,
                (Argument::Integer(value), Kind::Register | Kind::Constant) => Typed::Integer(value),
                (Argument::Float(value), Kind::Register | Kind::Constant) => Typed::Float(value),
                (Argument::Unknown, Kind::Register | Kind::Constant) if slot.takes(takes::SYMBOL) => Typed::Deferred,
                (Argument::Unknown, Kind::Register | Kind::Constant) => return None,
                _ => continue,
            };
            if let Some(literal) = constant::trailing(target, form, slot, typed)? {
                self.literal = Some(self.literal.map_or(Some(literal), |first| first.shared_with(literal))?);
                self.bytes = literal.size.into();
            }
            self.is_mandatory |= is_mandatory(slot);
        }
        Some(arguments)
    }

    fn parts(&self, format: &Format) -> Vec<SizePart> {
        let extra = if format.is_extended() { 4 } else { 0 };
        let base = usize::from(format.size) - extra;
        let tail = match self.bytes {
            _ if format.has_nsa() => "NSA addresses",
            _ if self.is_mandatory => "mandatory constant",
            8 => "64-bit literal",
            _ => "literal",
        };
        let mut parts = Vec::new();
        for (what, bytes) in [(format.base_name, base), (format.extension_name, extra), (tail, self.bytes)] {
            if bytes != 0 {
                parts.push(SizePart { what: what.into(), bytes });
            }
        }
        parts
    }
}

fn is_mandatory(slot: &Slot) -> bool {
    slot.kind == Kind::Constant && !slot.has(slot_flag::OFFSET)
}

/// The terms of a decoded instruction. Where the bytes end early, so does the sum.
pub(super) fn parts(instruction: &Instruction, operands: Option<&Operands>) -> Vec<SizePart> {
    let mut left = instruction.bytes().len();
    let Some(format) = instruction.format() else {
        return alloc::vec![SizePart { what: "unknown".into(), bytes: left }];
    };
    let is_mandatory = operands.is_some_and(|operands| operands.iter().any(|(slot, _)| is_mandatory(slot)));
    let bytes = instruction.full_size() - usize::from(format.size);
    let mut parts = Tail { bytes, literal: None, is_mandatory }.parts(format);
    parts.retain_mut(|part| {
        part.bytes = part.bytes.min(left);
        left -= part.bytes;
        part.bytes != 0
    });
    parts
}

/// Whether the assembler may put an `s_nop` after it, to avoid the offset 0x3f.
pub(super) fn may_grow(instruction: &Instruction) -> bool {
    let is_sopp = instruction.format().is_some_and(|format| format.has(FormatTrait::ProgramControl));
    isa::HAS_OFFSET_3F_BUG.has(instruction.target()) && is_sopp && instruction.branch_offset().is_some()
}
