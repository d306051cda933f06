//! A fast path for statements as compilers write them: plain registers, integers and `offset:16`, with `, ` between.
//!
//! It gives what the full reading would, or gives up. Builds with debug assertions compare the two on every line.

use super::attempt::lay_out;
use super::{Plain, can_be, find_opcode};
use crate::codec::{Instruction, rules};
use crate::isa::{Kind, Slot, Target, form_flag, slot_flag, takes};
use crate::operand::constant::{self, LITERAL};
use crate::operand::{Operands, number, register, source, word};
use crate::syntax::{Cursor, plain_integer};

/// Why the text was not read as a form.
enum Stop {
    /// The full reading would go on to the next form too.
    Mismatch,
    Unsure,
}

/// Encodes the statement at `cursor`, which begins with `name`. Only if that works, the cursor moves to its end.
pub(crate) fn encode(target: Target, name: &str, cursor: &mut Cursor<'_>) -> Option<Instruction> {
    let (opcode, suffix) = find_opcode(target, name)?;
    let line = cursor.rest_of_bytes();
    for encoding in opcode.encodings().filter(|encoding| can_be(encoding.form(), target, suffix)) {
        let mut operands = Operands::new(target, encoding);
        let rest = match read(&mut operands, line.get(name.len()..)?) {
            Ok(rest) => rest,
            Err(Stop::Mismatch) if !encoding.form().has(form_flag::VCC_OPTIONAL) => continue,
            Err(_) => return None,
        };
        let size = lay_out(&mut operands);
        let mut end = *cursor;
        end.advance(line.len() - rest.len());
        if !end.at_end() || rules::check(&operands).is_some() {
            return None;
        }
        let instruction = Instruction::encoded(&operands, size);
        debug_assert!(agrees(*cursor, end, &instruction), "`{}`", end.slice(&end.since(cursor.position())));
        *cursor = end;
        return Some(instruction);
    }
    None
}

/// Whether the full reading from `cursor` gives the same instruction, stops at `end`, and has nothing to add.
fn agrees(mut cursor: Cursor<'_>, end: Cursor<'_>, quick: &Instruction) -> bool {
    let Ok(full) = super::encode(quick.target(), &mut cursor, &mut Plain, None) else { return false };
    full.instruction == *quick && full.fixup.is_none() && full.warnings.is_empty() && cursor.since(0) == end.since(0)
}

/// Reads the operands, and those of a pair's second half. Returns the text after them.
#[inline(always)]
fn read<'a>(operands: &mut Operands, mut text: &'a [u8]) -> Result<&'a [u8], Stop> {
    let mut form = operands.form();
    loop {
        for &id in form.slots() {
            let slot = id.get();
            let value = match text {
                [b',', b' ', next @ ..] if operands.len() > 0 && !slot.has(slot_flag::MODIFIER) => {
                    read_operand(operands, slot, next, &mut text)?
                }
                [b' ', next @ ..] if next.first().is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'-') => {
                    read_operand(operands, slot, next, &mut text)?
                }
                // The caller checks that the statement ends here. The cache policy of an atomic may be required.
                _ if slot.has(slot_flag::OPTIONAL) && (slot.kind != Kind::CachePolicy || slot.implied == 0) => {
                    slot.default.into()
                }
                _ => return Err(Stop::Unsure),
            };
            operands.push(id, value);
        }
        if !form.has(form_flag::X) {
            return Ok(text);
        }
        let rest = text.strip_prefix(b" :: ").ok_or(Stop::Unsure)?;
        let (name, rest) = rest.split_at(rest.iter().position(|&byte| byte <= b' ').ok_or(Stop::Unsure)?);
        let opcode = str::from_utf8(name).ok().and_then(|name| find_opcode(operands.target, name));
        let second = opcode.and_then(|(opcode, _)| opcode.second_half(form)).ok_or(Stop::Unsure)?;
        operands.second = Some(second);
        form = second.form();
        text = rest;
    }
}

/// Reads the operand that `text` begins with, and sets `rest` to what follows it.
#[inline(always)]
fn read_operand<'a>(operands: &mut Operands, slot: &Slot, text: &'a [u8], rest: &mut &'a [u8]) -> Result<u32, Stop> {
    let target = operands.target;
    let (value, length) = match if slot.kind == Kind::Register { register::plain(text, target) } else { None } {
        Some((found, length)) if source::suits(slot, found, slot.dwords(target)) => (found.value, length),
        Some(_) => return Err(Stop::Mismatch),
        None => read_other(operands, slot, text)?,
    };
    if length > 0 {
        *rest = &text[length..];
    }
    Ok(value)
}

/// The value and the length of an operand that is no numbered register. A modifier that is left out has no length.
fn read_other(operands: &mut Operands, slot: &Slot, text: &[u8]) -> Result<(u32, usize), Stop> {
    let word = |word: &str| {
        matches!(text.strip_prefix(word.as_bytes()), Some([] | [b',' | b' ' | b'\n', ..])).then_some((0, word.len()))
    };
    let found = match slot.kind {
        Kind::Register => return read_source(operands, slot, text),
        Kind::Vcc => word(word::vcc(operands.target)),
        Kind::Token => word(slot.word()),
        Kind::Integer => integer(text).and_then(|(typed, length)| Some((number::plain(slot, typed)?, length))),
        Kind::Number => match text.strip_prefix(slot.word().as_bytes()) {
            Some([b':', digits @ ..]) => integer(digits)
                .and_then(|(typed, length)| Some((number::plain(slot, typed)?, slot.word().len() + 1 + length))),
            Some(_) => None,
            None => slot.has(slot_flag::OPTIONAL).then_some((slot.default.into(), 0)),
        },
        _ => None,
    };
    found.ok_or(Stop::Unsure)
}

/// An integer, or a register such as `exec`.
fn read_source(operands: &mut Operands, slot: &Slot, text: &[u8]) -> Result<(u32, usize), Stop> {
    let target = operands.target;
    let Some((typed, length)) = integer(text) else {
        let name = &text[..text.iter().position(|byte| matches!(byte, b',' | ..=b' ')).unwrap_or(text.len())];
        // A code from 128 may not fit its field, and the full reading warns of that.
        let found = register::named(target, name).filter(|found| found.value < 128).ok_or(Stop::Unsure)?;
        return source::suits(slot, found, slot.dwords(target))
            .then_some((found.value, name.len()))
            .ok_or(Stop::Mismatch);
    };
    if !slot.takes(takes::INLINE | takes::LITERAL) {
        return Err(Stop::Mismatch);
    }
    match constant::plain(target, slot, typed).ok_or(Stop::Unsure)? {
        (LITERAL, _) if operands.literal_size != 0 => Err(Stop::Unsure),
        (LITERAL, bits) => {
            operands.literal = bits.into();
            operands.literal_size = 4;
            Ok((LITERAL, length))
        }
        (code, _) => Ok((code, length)),
    }
}

/// An integer that is no part of a longer expression, and its length.
fn integer(text: &[u8]) -> Option<(i64, usize)> {
    let sign = usize::from(text.first() == Some(&b'-'));
    let (value, length) = plain_integer(&text[sign..])?;
    let value = if sign == 0 { value } else { value.wrapping_neg() } as i64;
    matches!(text[sign + length..], [] | [b',' | b'\n', ..] | [b' ', b'a'..=b'z' | b';' | b':', ..] | [b' ', b' ', ..])
        .then_some((value, sign + length))
}
