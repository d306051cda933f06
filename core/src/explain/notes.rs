//! Says why an instruction is unknown, cut off, illegal or not what its text gives.

use super::{Explanation, Field, FieldRole};
use crate::codec::encode::{self, Printed};
use crate::codec::{Instruction, Status, assembling_mode, rules, stray_bits};
use crate::isa::{self, Bits, FormatTrait, Processor, Set, Target, takes};
use crate::operand::constant::LITERAL;
use crate::operand::register::{self, CODE};
use crate::operand::{self, Operands, ValueStatus, Verdict, source};
use crate::spelling::all_of;
use crate::syntax::{Cursor, Level};
use alloc::{format, string::String, string::ToString, vec::Vec};

/// A remark on an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Note {
    /// How much it matters.
    pub level: Level,
    /// One or two sentences.
    pub message: String,
}

/// What the instruction's text assembles to, in the mode that has it.
fn reassembled(instruction: &Instruction, operands: &Operands) -> Option<Instruction> {
    let home = assembling_mode(operands);
    encode::reassemble(home, &Instruction::decode(home, instruction.bytes()).to_string())
}

/// Why the assembler refuses text that the printer wrote, if it does.
pub(super) fn refusal(target: Target, text: &str) -> Option<String> {
    encode::encode(target, &mut Cursor::new(text, 0), &mut Printed, None).err().map(|error| error.message)
}

/// The bits that the text does not give back.
pub(super) fn lost_bits(instruction: &Instruction, operands: &Operands, status: Status) -> Bits {
    let mut lost = if status == Status::Ok { Bits::default() } else { stray_bits(operands) };
    let again = (status == Status::Noncanonical).then(|| reassembled(instruction, operands)).flatten();
    if let Some(again) = again.filter(|again| again.format() == instruction.format()) {
        for (lost, (own, other)) in lost.0.iter_mut().zip(instruction.bytes().iter().zip(again.bytes())) {
            *lost |= own ^ other;
        }
    }
    lost
}

impl Explanation {
    pub(crate) fn note(&mut self, level: Level, message: String) {
        self.notes.push(Note { level, message });
    }

    pub(super) fn note_status(&mut self, instruction: &Instruction, operands: Option<&Operands>, lost: &Bits) {
        if self.status == Status::Truncated {
            let has = self.size;
            let needs = instruction.full_size();
            let is_literal = operands.is_some_and(|operands| has + usize::from(operands.literal_size) >= needs);
            let what = if is_literal { "its literal is missing" } else { "it is cut off" };
            return self.note(Level::Error, format!("The bytes end after {has} of {needs}, so {what}."));
        }
        let Some(operands) = operands else { return self.note_unknown(instruction) };
        if self.status == Status::Illegal {
            self.note_illegal(instruction, operands);
        }
        if self.status != Status::Ok {
            self.note_loss(instruction, operands, lost);
        }
    }

    fn note_unknown(&mut self, instruction: &Instruction) {
        let processor = instruction.target().processor().name();
        let message = match instruction.format() {
            Some(format) if format.is_dual => format!("{processor} has no such pair of {} opcodes.", format.name),
            Some(format) => {
                format!("{processor} has no {} opcode {}.", format.name, format.read_op(instruction.bits(), 0))
            }
            None => format!("No format of {processor} begins with these bits."),
        };
        self.note(Level::Error, message);
        // The nearest processors are the likeliest, so the search stays within the generation.
        let read = |processor: Processor| Instruction::decode(processor.into(), instruction.bytes());
        let mut relatives = instruction.target().processor().generation().processors();
        if let Some(name) = relatives.find_map(|processor| read(processor).mnemonic()) {
            let all = Processor::all().filter(|&processor| read(processor).mnemonic() == Some(name));
            let all = Set::from_iter(all);
            self.note(Level::Info, format!("It is `{name}` on {all}."));
        }
    }

    fn note_illegal(&mut self, instruction: &Instruction, operands: &Operands) {
        let mut messages = Vec::new();
        let target = operands.target;
        let own = operands.form().format();
        let name = operands.first.opcode.name();
        if instruction.format().is_some_and(|format| format != own) {
            messages.push(format!("`{name}` has no {} form", self.format));
        }
        for field in
            self.fields.iter().filter(|field| field.status == ValueStatus::Reserved && !field.operands.is_empty())
        {
            let slot = operands.slot(field.operands[0].into());
            let value = operands.values[usize::from(field.operands[0])];
            let is_early = own.has(FormatTrait::Vop3) && !isa::HAS_VOP3_LITERAL.has(target);
            messages.push(match slot.kind == isa::Kind::Register && value & CODE == LITERAL {
                true if is_early => {
                    format!("{} calls for a literal, and VOP3 takes no literal before gfx10", field.name)
                }
                true => format!("{} calls for a literal, and {} has no room for one", field.name, self.format),
                false => format!("{} {} is reserved on {}", field.name, field.value, target.processor().name()),
            });
        }
        for (slot, value) in
            operands.iter().filter(|&(slot, value)| operand::check(operands, slot, value) == Verdict::Misaligned)
        {
            let first = register::name(target, value, 1);
            let step = register::scalar_alignment(slot.dwords(target));
            messages.push(format!("`{}` starts at {first}, and must start at a multiple of {step}", slot.word()));
        }
        for (index, (slot, value)) in operands.iter().enumerate() {
            let is_constant = slot.kind == isa::Kind::Register && source::is_constant(operands, value & CODE);
            if is_constant && value & CODE < LITERAL && !slot.takes(takes::INLINE | takes::FLOAT) {
                let wanted = source::describe_accepted(slot, target);
                let text = operands.text_of(index);
                messages.push(format!("`{}` takes {wanted}, and not the constant `{text}`", slot.word()));
            }
        }
        messages.extend(rules::check(operands).map(|violation| violation.message(operands)));
        if messages.is_empty() {
            let home = assembling_mode(operands);
            let refusal = refusal(home, &Instruction::decode(home, instruction.bytes()).to_string());
            messages.push(refusal.unwrap_or_else(|| "no mode of this processor takes these operands".into()));
        }
        for message in messages {
            self.note(Level::Error, sentence(message));
        }
    }

    fn note_loss(&mut self, instruction: &Instruction, operands: &Operands, lost: &Bits) {
        let target = operands.target;
        let home = assembling_mode(operands);
        let before = self.notes.len();
        if home != target {
            self.note(Level::Warning, format!("This form belongs to {}.", home.mode_unlike(target)));
        }
        let mut places = Vec::new();
        for field in self.fields.iter().filter(|field| field.role == FieldRole::Stray) {
            places.push(place(field, lost.get(field.lo as u8, field.width() as u8)));
        }
        if !places.is_empty() {
            self.note(Level::Warning, format!("The text does not give back {}.", all_of(&places)));
            let halves = Instruction::decode(target.with_true16(true), instruction.bytes());
            if !home.is_true16() && halves.target() != target && halves.status() == Status::Ok {
                let mode = halves.target().mode_unlike(target);
                self.note(Level::Info, format!("The bits choose register halves: in {mode} this is `{halves}`."));
            }
        }
        if let Some(literal) = self.literal.as_ref().filter(|literal| literal.is_narrow && literal.bits >> 16 != 0) {
            let message = format!(
                "The operand is 16 bits wide, so the literal's upper half, {:#x}, is unused.",
                literal.bits >> 16
            );
            self.note(Level::Warning, message);
        }
        if self.notes.len() == before && self.status == Status::Noncanonical {
            let message = match reassembled(instruction, operands) {
                Some(again) => {
                    let format = again.format().map_or("", |format| format.name);
                    let size = again.bytes().len();
                    format!("The text assembles to another encoding: {format}, in {size} bytes.")
                }
                None => format!("No text gives these bytes: {}.", refusal(home, &self.text).unwrap_or_default()),
            };
            self.note(Level::Warning, message);
        }
    }
}

/// Names the bits `lost` of `field`.
fn place(field: &Field, lost: u32) -> String {
    let lo = field.lo + lost.trailing_zeros();
    let hi = field.lo + lost.max(1).ilog2();
    let bits = if lo == hi { format!("bit {lo}") } else { format!("bits {hi}:{lo}") };
    format!("{bits} ({} = {:#x})", field.name, field.value)
}

/// Makes a sentence of a diagnostic's message. One that begins with a name keeps its spelling.
fn sentence(mut message: String) -> String {
    if message
        .split(' ')
        .next()
        .is_some_and(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        message[..1].make_ascii_uppercase();
    }
    message + "."
}
