//! Turns one statement into one instruction.
//!
//! The text is read as each form of the opcode in turn, shortest first, as LLVM chooses. Failing a form is cheap and
//! gives no reason. Only when all fail are they read again, to find the reason that helps most.

mod attempt;
mod diagnose;
mod mend;
mod printed;
pub(crate) mod signature;

pub(crate) use printed::Printed;

use super::Instruction;
use crate::isa::{Encoding, Form, Mnemonic, Opcode, OpcodeMap, Suffix, Target, form_flag};
use crate::operand::{Fixup, MOST_OPERANDS, Operands, Parser, Typed};
use crate::syntax::{Cursor, Diagnostic, Evaluator, Result};
use alloc::vec::Vec;
use attempt::{Attempt, Omit};
use core::ops::Range;

/// What the bytes of an instruction cannot say about the text that made them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Origin {
    /// Where the mnemonic stands in the source.
    pub mnemonic: Range<usize>,
    /// The operands and modifiers, in the order typed.
    pub operands: Vec<TypedOperand>,
}

/// An operand or a modifier as it was typed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TypedOperand {
    /// Which operand of the instruction this is: the number that [`Role`](crate::operand::Role) and fields carry.
    pub operand: u8,
    /// Where it stands in the source.
    pub span: Range<usize>,
    /// Its value, if it is a number.
    pub value: Option<Typed>,
}

pub(crate) struct Encoded {
    pub instruction: Instruction,
    pub fixup: Option<Fixup>,
    pub warnings: Vec<Diagnostic>,
    /// How many forms were tried in vain, which the assembler counts towards its limit on work.
    pub misfits: usize,
}

/// Encodes the instruction whose mnemonic is at `cursor`, and leaves the cursor at the end of the statement.
pub(crate) fn encode(
    target: Target,
    cursor: &mut Cursor<'_>,
    evaluator: &mut dyn Evaluator,
    origin: Option<&mut Origin>,
) -> Result<Encoded> {
    encode_named(target, cursor.peek_name(), cursor, evaluator, origin)
}

/// The same, for a caller that has already looked at the `name` there.
#[inline(always)]
pub(crate) fn encode_named(
    target: Target,
    name: &str,
    cursor: &mut Cursor<'_>,
    evaluator: &mut dyn Evaluator,
    origin: Option<&mut Origin>,
) -> Result<Encoded> {
    encode_or_diagnose(target, name, cursor, evaluator, origin)
        .map_err(|error| mend::check(target, *cursor, evaluator, error))
}

/// An error leaves the cursor where it was, and its fix is not tried yet.
#[inline(always)]
fn encode_or_diagnose(
    target: Target,
    name: &str,
    cursor: &mut Cursor<'_>,
    evaluator: &mut dyn Evaluator,
    origin: Option<&mut Origin>,
) -> Result<Encoded> {
    let statement = Statement::read(target, name, *cursor)?;
    statement.encode(evaluator, origin, cursor).ok_or_else(|| diagnose::statement(&statement, evaluator))
}

/// Assembles text that the printer wrote, and spends no time on why it fails.
pub(crate) fn reassemble(target: Target, text: &str) -> Option<Instruction> {
    let mut cursor = Cursor::new(text, 0);
    Some(Statement::read(target, cursor.peek_name(), cursor).ok()?.encode(&mut Printed, None, &mut cursor)?.instruction)
}

/// The opcode for `name` in lower case, and its suffix.
#[inline(always)]
fn find_opcode(target: Target, name: &str) -> Option<(Opcode, Suffix)> {
    let (stem, suffix) = Mnemonic::split_suffix(name);
    Some((OpcodeMap::of(target.processor()).named(Mnemonic::find(stem)?)?, suffix))
}

/// Takes the mnemonic `name`, which is at the cursor, and returns its opcode and its suffix.
#[inline(always)]
fn read_mnemonic(target: Target, name: &str, cursor: &mut Cursor<'_>) -> Result<(Opcode, Suffix)> {
    if name.is_empty() {
        return Err(cursor.expected("an instruction"));
    }
    let start = cursor.position();
    cursor.advance(name.len());
    find_opcode(target, name).map_or_else(|| find_other_spelling(target, name, start), Ok)
}

/// Finds a mnemonic with capitals, or an alias of a 64-bit form.
#[inline(never)]
fn find_other_spelling(target: Target, name: &str, start: usize) -> Result<(Opcode, Suffix)> {
    let name = name.to_ascii_lowercase();
    let processor = target.processor();
    let (stem, suffix) = Mnemonic::split_suffix(&name);
    let may_be_wide = matches!(suffix, Suffix::None | Suffix::E64);
    let wide = || may_be_wide.then_some((Mnemonic::find(stem)?.on(processor)?, Suffix::E64));
    find_opcode(target, &name).or_else(wide).ok_or_else(|| diagnose::mnemonic(target, stem, start..start + stem.len()))
}

/// A statement whose mnemonic is known.
#[derive(Clone)]
struct Statement<'a> {
    target: Target,
    opcode: Opcode,
    suffix: Suffix,
    mnemonic: Range<usize>,
    operands: Cursor<'a>,
}

impl<'a> Statement<'a> {
    #[inline(always)]
    fn read(target: Target, name: &str, mut cursor: Cursor<'a>) -> Result<Self> {
        let start = cursor.position();
        let (opcode, suffix) = read_mnemonic(target, name, &mut cursor)?;
        Ok(Self { target, opcode, suffix, mnemonic: cursor.since(start), operands: cursor })
    }

    /// The forms that it can be, in the order they are tried.
    #[inline(always)]
    fn candidates(&self) -> impl Iterator<Item = Encoding> {
        self.opcode.encodings().filter(|encoding| can_be(encoding.form(), self.target, self.suffix))
    }

    #[inline(always)]
    fn attempt<'b, 'c>(
        &self,
        encoding: Encoding,
        evaluator: &'b mut dyn Evaluator,
        explains: bool,
        mut origin: Option<&'c mut Origin>,
    ) -> Attempt<'a, 'b, 'c> {
        if let Some(origin) = &mut origin {
            origin.mnemonic = self.mnemonic.clone();
            origin.operands.clear();
        }
        let operands = Operands::new(self.target, encoding);
        let parser = Parser::new(self.target, self.operands, evaluator, encoding, operands.form(), explains);
        Attempt { parser, operands, origin, spans: [(0, 0); MOST_OPERANDS] }
    }

    /// Gives the instruction, and leaves `end` where the statement ends.
    #[inline(never)]
    fn encode(
        &self,
        evaluator: &mut dyn Evaluator,
        mut origin: Option<&mut Origin>,
        end: &mut Cursor<'a>,
    ) -> Option<Encoded> {
        let mut misfits = 0;
        for encoding in self.candidates() {
            for &omit in omissions(encoding.form()) {
                let mut attempt = self.attempt(encoding, evaluator, false, origin.as_deref_mut());
                if attempt.read(omit).is_err() {
                    misfits += 1;
                    continue;
                }
                match attempt.finish(misfits) {
                    Ok(encoded) => {
                        *end = attempt.parser.cursor;
                        return Some(encoded);
                    }
                    // VOPD3 has laxer rules than VOPD. For the rest, a longer form would break the same one.
                    Err(_) if encoding.form().has(form_flag::X) => {}
                    Err(_) => return None,
                }
            }
        }
        None
    }
}

/// Whether a mnemonic with this suffix can begin `form`.
#[inline]
fn can_be(form: &Form, target: Target, suffix: Suffix) -> bool {
    suffix.can_choose(form) && form.assembles_on(target) && !form.has(form_flag::Y)
}

#[inline]
fn omissions(form: &Form) -> &'static [Omit] {
    if form.has(form_flag::VCC_OPTIONAL) { &[Omit::Nothing, Omit::Vcc] } else { &[Omit::Nothing] }
}
