//! Registers: their names, and their 9-bit operand codes.

use super::{Parser, Text};
use crate::isa::{HAS_1024_ADDRESSABLE_VGPRS, REGISTER_NAMES, REGISTER_PAIR_NAMES, Target, takes};
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Result, is_in_name};
use alloc::{boxed::Box, format, string::String};
use core::ops::Range;

// The bits of a register operand's value.
pub use crate::isa::value_bit::{ABS, ACC, HIGH_HALF, NEG, PRESENT, SCALAR, SEXT, VECTOR};
pub const CODE: u32 = 0x1ff;

pub const VCC: u32 = 106;
pub const EXEC: u32 = 126;

/// A register, or a run of them, as typed.
#[derive(Clone, Copy)]
pub struct Register {
    /// Its code, with [`ACC`] and [`HIGH_HALF`].
    pub value: u32,
    /// 0 for one that serves at any width, as `null` does.
    pub dwords: u32,
    /// What an operand must take for it to fit.
    pub class: u32,
}

/// Whether the code is that of a trap temporary.
#[inline]
pub fn is_ttmp(target: Target, code: u32) -> bool {
    let row = target.processor().row();
    code.wrapping_sub(row.ttmp0.into()) < row.ttmps.into()
}

/// The class of the register with this scalar code, if `target` has one.
#[inline]
pub fn class_of(target: Target, code: u32) -> Option<u32> {
    let row = target.processor().row();
    if code < row.sgprs.into() || is_ttmp(target, code) {
        return Some(takes::SGPR);
    }
    if row.specials.get(code as usize / 32)? >> (code % 32) & 1 == 0 {
        return None;
    }
    Some(match code {
        _ if code == row.m0.into() => takes::M0,
        _ if code == row.null.into() => takes::NULL,
        EXEC => takes::EXEC,
        127 => takes::EXEC_HI,
        230 => takes::SCRATCH_LO,
        231 => takes::SCRATCH_HI,
        235..=238 => takes::APERTURE,
        254 => takes::LDS_DIRECT,
        128.. => takes::SCC,
        _ => takes::VCC,
    })
}

/// Whether registers of this class have one name at every width.
pub fn has_any_width(class: u32) -> bool {
    class & (takes::SGPR | takes::VCC | takes::EXEC | takes::EXEC_HI | takes::M0) == 0
}

/// Scalar registers start at a multiple of this.
#[inline]
pub fn scalar_alignment(dwords: u32) -> u32 {
    if dwords > 2 { 4 } else { dwords.max(1) }
}

#[derive(Clone, Copy, PartialEq)]
enum File {
    Vector,
    Accumulator,
    Scalar,
    Trap,
}

/// Splits `v12.h` into its file and `12.h`.
#[inline]
fn split_file(name: &str) -> Option<(File, &[u8])> {
    Some(match name.as_bytes() {
        [b'v', rest @ ..] => (File::Vector, rest),
        [b's', rest @ ..] => (File::Scalar, rest),
        [b'a', b'c', b'c', rest @ ..] | [b'a', rest @ ..] => (File::Accumulator, rest),
        [b't', b't', b'm', b'p', rest @ ..] => (File::Trap, rest),
        _ => return None,
    })
}

/// Reads `12` or `12.h` as the number, and which half if any.
#[inline]
fn split_number(rest: &[u8]) -> Option<(i64, Option<bool>)> {
    let (digits, half) = match rest {
        [digits @ .., b'.', half @ (b'l' | b'h')] => (digits, Some(*half == b'h')),
        digits => (digits, None),
    };
    let add =
        |number: i64, digit: &u8| digit.is_ascii_digit().then(|| (number * 10 + i64::from(digit - b'0')).min(1 << 40));
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty()).map(|number| (number, half))
}

fn is_special(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && REGISTER_PAIR_NAMES.0.iter().chain(REGISTER_NAMES.0).any(|known| known.text == name)
}

/// Whether a register begins here, on any processor.
pub fn is_at(mut cursor: Cursor) -> bool {
    cursor.eat(b'[');
    let Some(name) = cursor.name() else { return false };
    let is_numbered =
        |(_, rest): (File, &[u8])| split_number(rest).is_some() || rest.is_empty() && cursor.peek() == b'[';
    split_file(name).is_some_and(is_numbered) || is_special(name)
}

/// Takes `v1`, `s[2:3]` or their like, which are most of all operands, if it is legal and has no blank or expression.
#[inline(always)]
pub fn parse_digits(cursor: &mut Cursor, target: Target) -> Option<Register> {
    let text = cursor.rest_of_bytes();
    let padded;
    let text: &[u8; 16] = match text.first_chunk() {
        Some(chunk) => chunk,
        None => {
            padded = with_line_ends(text);
            &padded
        }
    };
    let (base, count, class) = match text[0] {
        b'v' => (VECTOR, 256, takes::VGPR),
        b's' => (0, target.processor().row().sgprs.into(), takes::SGPR),
        b'a' => (VECTOR | ACC, 256, takes::AGPR),
        _ => return None,
    };
    let (first, dwords, end) = if text[1] == b'[' {
        let (first, colon) = plain_number(text, 2).filter(|&(_, end)| text[end % 16] == b':')?;
        let (last, bracket) = plain_number(text, colon + 1).filter(|&(_, end)| text[end % 16] == b']')?;
        let dwords = last.checked_sub(first)? + 1;
        (base != 0 || first & (scalar_alignment(dwords) - 1) == 0).then_some((first, dwords, bracket + 1))?
    } else {
        plain_number(text, 1).map(|(number, end)| (number, 1, end))?
    };
    if first + dwords > count || is_in_name(text[end % 16]) {
        return None;
    }
    cursor.advance(end);
    Some(Register { value: base + first, dwords, class })
}

#[cold]
fn with_line_ends(text: &[u8]) -> [u8; 16] {
    core::array::from_fn(|index| text.get(index).copied().unwrap_or(b'\n'))
}

/// Up to three digits, and where they end. A leading zero would make them octal in a range.
#[inline(always)]
fn plain_number(text: &[u8; 16], at: usize) -> Option<(u32, usize)> {
    let digit = |offset: usize| u32::from(text[(at + offset) % 16]).wrapping_sub(b'0'.into());
    match (digit(0), digit(1), digit(2)) {
        (first @ ..10, 10.., _) => Some((first, at + 1)),
        (first @ 1..10, second, 10..) => Some((first * 10 + second, at + 2)),
        (first @ 1..10, second, third) => Some((first * 100 + second * 10 + third, at + 3)),
        _ => None,
    }
}

/// Reads a register, a range or a list, if one begins here.
pub fn parse(parser: &mut Parser) -> Result<Option<Register>> {
    if let Some(register) = parse_digits(&mut parser.cursor, parser.target) {
        return Ok(Some(register));
    }
    let start = parser.cursor.position();
    let name = parser.cursor.peek_name();
    if let Some((file, rest)) = split_file(name) {
        if let Some((number, half)) = split_number(rest) {
            parser.cursor.advance(name.len());
            return numbered(parser, start, file, (number, number), half).map(Some);
        }
        let mut ahead = parser.cursor;
        ahead.advance(name.len());
        if rest.is_empty() && ahead.eat(b'[') {
            parser.cursor = ahead;
            let first = parser.constant()?;
            let last = if parser.cursor.eat(b':') { parser.constant()? } else { first };
            parser.cursor.expect(b']')?;
            let half = [".l", ".h"].iter().position(|half| first == last && parser.cursor.is_at(half));
            if half.is_some() {
                parser.cursor.advance(2);
            }
            return numbered(parser, start, file, (first, last), half.map(|half| half == 1)).map(Some);
        }
    }
    match name {
        "" if parser.cursor.peek() == b'[' && is_at(parser.cursor) => list(parser).map(Some),
        "" => Ok(None),
        _ => special(parser, name),
    }
}

#[inline]
fn numbered(
    parser: &Parser,
    start: usize,
    file: File,
    (first, last): (i64, i64),
    half: Option<bool>,
) -> Result<Register> {
    let row = parser.target.processor().row();
    let (base, count, class) = match file {
        File::Vector => (VECTOR, 256, takes::VGPR),
        File::Accumulator => (VECTOR | ACC, 256, takes::AGPR),
        File::Scalar => (0, row.sgprs.into(), takes::SGPR),
        File::Trap => (row.ttmp0.into(), row.ttmps.into(), takes::SGPR),
    };
    // With banks of VGPRs, a range can run on into the next.
    let runs_on = last < 1024 && first < count && file == File::Vector && HAS_1024_ADDRESSABLE_VGPRS.has(parser.target);
    if first < 0 || first > last || last >= count && !runs_on || half.is_some() && file != File::Vector {
        return Err(out_of_range(parser, parser.cursor.since(start), file, (first, last), count));
    }
    let dwords = (last - first + 1) as u32;
    if class == takes::SGPR && !(first as u32).is_multiple_of(scalar_alignment(dwords)) {
        let span = parser.cursor.since(start);
        let step = scalar_alignment(dwords);
        let message = format!("{dwords} scalar registers must start at a multiple of {step}, and {first} is not one");
        return Err(Diagnostic::error(DiagnosticKind::Rule, span, message));
    }
    let value = (base + first as u32) | if half == Some(true) { HIGH_HALF } else { 0 };
    Ok(Register { value, dwords, class: class | if half.is_some() { takes::HALF } else { 0 } })
}

#[cold]
fn out_of_range(
    parser: &Parser,
    span: Range<usize>,
    file: File,
    (first, last): (i64, i64),
    count: i64,
) -> Box<Diagnostic> {
    let text = parser.cursor.slice(&span);
    let prefix = ["v", "a", "s", "ttmp"][file as usize];
    let message = match () {
        _ if first > last => format!("`{text}` runs backwards: the lower register comes first"),
        _ if first >= 0 && last < count => format!("`{text}` names a half, and only VGPRs have halves"),
        _ => format!("`{text}` is out of range: {} has {prefix}0 to {prefix}{}", parser.processor_name(), count - 1),
    };
    Diagnostic::error(DiagnosticKind::OutOfRange, span, message)
}

/// The register with a name of its own, such as `exec`, if `target` has it.
fn named(target: Target, name: &str) -> Option<Register> {
    let pair = REGISTER_PAIR_NAMES.value(target, name);
    let value = pair.or_else(|| REGISTER_NAMES.value(target, name))?;
    let class = class_of(target, value)?;
    Some(Register { value, class, dwords: if pair.is_some() { 2 } else { u32::from(!has_any_width(class)) } })
}

fn special(parser: &mut Parser, name: &str) -> Result<Option<Register>> {
    let Some(found) = named(parser.target, name) else {
        return match [&REGISTER_PAIR_NAMES, &REGISTER_NAMES]
            .into_iter()
            .find(|names| !names.processors(name).is_empty())
        {
            Some(names) => Err(parser.unknown_name(names, "register")),
            None => Ok(None),
        };
    };
    parser.cursor.advance(name.len());
    Ok(Some(found))
}

/// `[v0, v1]`, or `[vcc_lo, vcc_hi]`.
#[cold]
fn list(parser: &mut Parser) -> Result<Register> {
    let start = parser.cursor.position();
    parser.cursor.expect(b'[')?;
    let mut all: Option<Register> = None;
    loop {
        let at = parser.cursor.position();
        let next = if parser.cursor.peek() == b'[' { None } else { parse(parser)? };
        let next = next.ok_or_else(|| parser.cursor.expected("a register"))?;
        let error = |message: &str| Diagnostic::error(DiagnosticKind::Operands, parser.cursor.since(at), message);
        all = Some(match all {
            _ if next.dwords > 1 || next.class & takes::HALF != 0 => {
                return Err(error("a list holds single 32-bit registers"));
            }
            None => next,
            Some(all) if all.dwords == 0 || next.value != all.value + all.dwords => {
                return Err(error("the registers of a list must be of one kind, and follow one another"));
            }
            Some(all) if (all.class == takes::SGPR) != (next.class == takes::SGPR) => {
                return Err(error("the registers of a list must be of one kind"));
            }
            Some(all) => Register { dwords: all.dwords + 1, ..all },
        });
        if !parser.cursor.eat(b',') {
            parser.cursor.expect(b']')?;
            let all = all.unwrap_or(next);
            let is_pair = all.dwords == 2 && REGISTER_PAIR_NAMES.text(parser.target, all.value).is_some();
            let is_aligned = all.class == takes::SGPR && all.value.is_multiple_of(scalar_alignment(all.dwords));
            if all.value & VECTOR != 0 || all.dwords < 2 || is_pair || is_aligned {
                return Ok(all);
            }
            let message = "these registers make no pair or aligned range";
            return Err(Diagnostic::error(DiagnosticKind::Rule, parser.cursor.since(start), message));
        }
    }
}

/// Prints `dwords` registers from the code in `value`. Returns whether there are such registers.
#[inline]
pub fn print(out: &mut Text, target: Target, value: u32, dwords: u32) -> bool {
    let row = target.processor().row();
    let code = value & CODE;
    let align = |number: u32| number & !(scalar_alignment(dwords) - 1);
    if code & VECTOR != 0 {
        print_vector(out, value, dwords);
        return true;
    }
    let (letter, first) = if code < row.sgprs.into() {
        (b's', align(code))
    } else if is_ttmp(target, code) {
        out.push("ttm");
        (b'p', align(code - u32::from(row.ttmp0)))
    } else {
        let pair = REGISTER_PAIR_NAMES.text(target, code).filter(|_| dwords > 1);
        // Where this processor has no such source, the name that others have for it says more than a number.
        let foreign =
            || REGISTER_NAMES.0.iter().find(|name| u32::from(name.value) == code && code > 124).map(|name| name.text);
        return pair
            .or_else(|| REGISTER_NAMES.text(target, code))
            .or_else(foreign)
            .map(|name| out.push(name))
            .is_some();
    };
    print_run(out, letter, first, dwords);
    true
}

#[inline(always)]
pub fn print_vector(out: &mut Text, value: u32, dwords: u32) {
    print_run(out, if value & ACC != 0 { b'a' } else { b'v' }, value & 0xff, dwords);
}

/// Prints `v1` or `v[1:2]`.
#[inline(always)]
fn print_run(out: &mut Text, letter: u8, first: u32, dwords: u32) {
    out.part([letter, b'['], 1 + usize::from(dwords > 1));
    out.decimal(first);
    if dwords > 1 {
        out.byte(b':');
        out.decimal(first + dwords - 1);
        out.byte(b']');
    }
}

/// The text of [`print`].
pub fn name(target: Target, value: u32, dwords: u32) -> String {
    Text::capture(|out| _ = print(out, target, value, dwords))
}
