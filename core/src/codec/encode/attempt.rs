//! Reads a statement's operands as those of one form, and lays out its bits.

use super::{Encoded, Origin, TypedOperand, diagnose, read_mnemonic};
use crate::codec::{Instruction, rules};
use crate::isa::{Bits, Kind, OpName, Slot, form_flag, slot_flag, takes, tsflag};
use crate::operand::register::{HIGH_HALF, VECTOR};
use crate::operand::{self, MOST_OPERANDS, Operands, Parser, Step, export, format, image, modifier};
use crate::syntax::DiagnosticKind;
use alloc::format;
use core::ops::Range;

/// Operands that the text is taken to leave out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Omit {
    Nothing,
    Vcc,
    /// To find out which operand is missing.
    Operand(usize),
}

pub(super) struct Attempt<'a, 'b, 'c> {
    pub parser: Parser<'a, 'b>,
    pub operands: Operands,
    pub origin: Option<&'c mut Origin>,
    /// Where each operand starts and ends. One that is left out is empty.
    pub spans: [(u32, u32); MOST_OPERANDS],
}

impl Attempt<'_, '_, '_> {
    pub fn span(&self, index: usize) -> Range<usize> {
        self.spans[index].0 as usize..self.spans[index].1 as usize
    }

    /// Reads the operands, and those of a pair's second half.
    #[inline(always)]
    pub fn read(&mut self, omit: Omit) -> Step<()> {
        self.read_form(omit)?;
        if self.parser.form.has(form_flag::X) {
            self.read_second_half()?;
        }
        if self.parser.cursor.at_end() { Ok(()) } else { self.parser.refuse_with(|_| diagnose::leftover(self)) }
    }

    #[inline(never)]
    fn read_form(&mut self, omit: Omit) -> Step<()> {
        let slots = self.parser.form.slots();
        let is_regular = omit == Omit::Nothing && self.parser.form.properties().tsflags & tsflag::MTBUF == 0;
        let mut early_format = None;
        for (position, &id) in slots.iter().enumerate() {
            let slot = id.get();
            let given = if is_regular { None } else { self.given(omit, position, &mut early_format)? };
            let parser = &mut self.parser;
            let start = parser.cursor.position();
            let is_absent = given.is_some() || parser.cursor.at_end() && slot.kind != Kind::CachePolicy;
            let value = match if is_absent { given } else { operand::parse(parser, slot)? } {
                Some(value) => value,
                None if slot.has(slot_flag::OPTIONAL) => slot.default.into(),
                None => return self.parser.refuse_with(|_| diagnose::missing(self, slot)),
            };
            let span = parser.cursor.since(start);
            let index = self.operands.len();
            self.operands.push(id, value);
            self.spans[index] = (span.start as u32, span.end as u32);
            if !span.is_empty() {
                parser.cursor.eat(b',');
                if let Some(origin) = &mut self.origin {
                    origin.operands.push(TypedOperand { operand: index as u8, span, value: parser.typed.take() });
                }
            }
        }
        Ok(())
    }

    /// The value of an operand that has no text in its place. A typed buffer's format may come one operand early.
    #[cold]
    fn given(&mut self, omit: Omit, position: usize, early_format: &mut Option<u32>) -> Step<Option<u32>> {
        let slots = self.parser.form.slots();
        let kind = slots[position].get().kind;
        if slots.get(position + 1).is_some_and(|next| next.get().kind == Kind::Format) {
            *early_format = format::parse_early(&mut self.parser)?;
            self.parser.cursor.eat(b',');
        }
        Ok(match omit {
            Omit::Vcc if kind == Kind::Vcc => Some(0),
            Omit::Operand(omitted) if omitted == position => Some(0),
            _ => early_format.filter(|_| kind == Kind::Format),
        })
    }

    #[inline(never)]
    fn read_second_half(&mut self) -> Step<()> {
        let parser = &mut self.parser;
        if !parser.cursor.rest().starts_with("::") {
            return parser.expected("`::` and the second half of the pair");
        }
        parser.cursor.advance(2);
        let span = parser.cursor.token_span();
        let (opcode, _) = read_mnemonic(parser.target, parser.cursor.peek_name(), &mut parser.cursor)?;
        let Some(second) = opcode.second_half(self.operands.form()) else {
            let name = opcode.name();
            return parser
                .refuse(DiagnosticKind::Operands, span, |_| format!("{name} cannot be the second half of this pair"));
        };
        parser.encoding = second;
        parser.form = second.form();
        self.operands.second = Some(second);
        self.read_form(Omit::Nothing)
    }

    /// Checks the rules, and writes the bits.
    #[inline(always)]
    pub fn finish(&mut self, misfits: usize) -> Step<Encoded> {
        let operands = &mut self.operands;
        let parser = &self.parser;
        if let (Some((second, span)), Some((first, first_span))) = (&parser.second_literal, &parser.literal) {
            let one = parser.cursor.slice(first_span);
            let other = parser.cursor.slice(span);
            return parser.refuse(DiagnosticKind::Rule, span.clone(), |_| match first.has_bits_of(*second) {
                true => format!("LLVM takes `{one}` and `{other}` for two literals: write both as {:#x}", first.bits),
                false => format!("an instruction has room for one literal, and `{one}` and `{other}` are two"),
            });
        }
        if operands.len() > 4 && operands.slot(1).kind == Kind::ExportSource && export::is_compressed(operands) {
            export::compress(operands);
        }
        operands.bits = parser.bits;
        if let Some((literal, _)) = &parser.literal {
            operands.literal = literal.bits;
            operands.literal_size = literal.size;
        }
        let size = lay_out(operands);
        if let Some(violation) = rules::check(operands) {
            return self
                .parser
                .refuse(DiagnosticKind::Rule, self.span(violation.operand), |_| violation.message(&self.operands));
        }
        if self.operands.target.is_true16() {
            self.check_halves()?;
        }
        Ok(Encoded {
            instruction: Instruction::encoded(&self.operands, size),
            fixup: self.parser.fixup.take(),
            warnings: core::mem::take(&mut self.parser.warnings),
            misfits,
        })
    }

    /// A register half and `op_sel` set the same bit, so they must agree. An `op_sel` of all zeros is ignored.
    fn check_halves(&self) -> Step<()> {
        let is_selector =
            |&(slot, value): &(&Slot, u32)| slot.kind == Kind::BitArray && value != 0 && slot.name == OpName::OpSel;
        let Some((selector, selected)) = self.operands.iter().find(is_selector) else { return Ok(()) };
        let mut chosen = Bits::default();
        selector.scatter(&mut chosen, selected);
        let disagrees = |(slot, value): (&Slot, u32)| {
            slot.kind == Kind::Register
                && slot.takes(takes::HALF)
                && value & VECTOR != 0
                && (slot.gather(&chosen) ^ value) & HIGH_HALF != 0
        };
        let is_untied = modifier::tied_op_sel(&self.operands).is_some() && (selected >> 2 ^ selected >> 3) & 1 == 1;
        let Some(index) = self.operands.iter().position(disagrees).or(is_untied.then_some(0)) else { return Ok(()) };
        self.parser.refuse(DiagnosticKind::Rule, self.span(index), |_| {
            format!("`op_sel` selects the other half than {} names: leave `op_sel` out", self.operands.text_of(index))
        })
    }
}

/// Adds the opcode, the operands and the literal to the bits of `operands`. Returns the size.
#[inline(always)]
fn lay_out(operands: &mut Operands) -> u8 {
    let form = operands.form();
    let format = form.format();
    for (word, fixed) in form.pattern().fixed.into_iter().enumerate() {
        operands.bits.merge_word(word, fixed);
    }
    format.write_op(&mut operands.bits, 0, operands.first.number);
    if let Some(second) = operands.second {
        format.write_op(&mut operands.bits, 1, second.number);
    }
    let mut size = format.size;
    for (id, &value) in operands.slots[..usize::from(operands.length)].iter().zip(&operands.values) {
        match id.get() {
            // It has more registers than a value can hold, so they are written as they are read.
            slot if slot.kind == Kind::ImageAddress => size += 4 * image::extra_dwords(slot, &operands.bits) as u8,
            slot => operand::write(slot, &mut operands.bits, value),
        }
    }
    if operands.literal_size != 0 {
        operands.bits.set_word(usize::from(size / 4), operands.literal as u32);
        operands.bits.set_word(usize::from(size / 4) + 1, (operands.literal >> 32) as u32);
    }
    size + operands.literal_size
}
