//! Takes a pasted line apart: its numbers, words, labels and comment.

use crate::isa::Mnemonic;
use core::ops::Range;

/// The value of up to 16 hex digits.
pub(crate) fn hex(digits: &str) -> Option<u64> {
    let step = |value: u64, digit: u8| Some(value << 4 | u64::from(char::from(digit).to_digit(16)?));
    (1..=16).contains(&digits.len()).then(|| digits.bytes().try_fold(0, step))?
}

pub(crate) fn is_hex(digits: &str) -> bool {
    !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// `token` without its `0x`.
pub(crate) fn digits(token: &str) -> &str {
    token.strip_prefix("0x").or_else(|| token.strip_prefix("0X")).unwrap_or(token)
}

/// The column of `part`, which is a slice of `line`.
pub(crate) fn column(line: &str, part: &str) -> usize {
    part.as_ptr().addr() - line.as_ptr().addr()
}

/// The columns of `part`, which is a slice of `line`.
pub(crate) fn columns(line: &str, part: &str) -> Range<usize> {
    column(line, part)..column(line, part) + part.len()
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$')
}

/// Splits off the name or number at the start of `text`.
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(text.len()))
}

/// Splits `line` where a comment starts, in any of the styles that tools and tests use.
pub(crate) fn split_comment(line: &str) -> (&str, &str) {
    let bytes = line.as_bytes();
    let mut in_string = false;
    let mut escaped = usize::MAX;
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'\\' | b'"' if at == escaped => {}
            b'\\' if in_string => escaped = at + 1,
            b'"' => in_string = !in_string,
            b';' | b'#' if !in_string => return line.split_at(at),
            b'/' if !in_string && bytes.get(at + 1) == Some(&b'/') => return line.split_at(at),
            _ => {}
        }
    }
    (line, "")
}

/// Registers and other operands that are names. A number may follow.
const OPERANDS: &str = "V S A ACC TTMP M VCC VCC_LO VCC_HI VCCZ EXEC EXEC_LO EXEC_HI EXECZ SCC NULL OFF LDS_DIRECT \
    FLAT_SCRATCH FLAT_SCRATCH_LO FLAT_SCRATCH_HI XNACK_MASK XNACK_MASK_LO XNACK_MASK_HI ATTR P MRT MRTZ POS PARAM PRIM \
    TBA TBA_LO TBA_HI TMA TMA_LO TMA_HI SHARED_BASE SHARED_LIMIT PRIVATE_BASE PRIVATE_LIMIT POPS_EXITING_WAVE_ID";

/// Whether an assembler would take `name`, in either case, for a register and not for a symbol.
pub(crate) fn is_operand_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit());
    let is_source = stem.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("src_"));
    is_source || OPERANDS.split_ascii_whitespace().any(|operand| operand.eq_ignore_ascii_case(stem))
}

/// Splits off the labels at the start of a statement, with their colons.
pub(crate) fn split_labels(statement: &str) -> (&str, &str) {
    let mut rest = statement.trim_ascii_start();
    let start = rest;
    while let (name, after) = split_word(rest)
        && let Some(after) = after.strip_prefix(':').filter(|after| !name.is_empty() && !after.starts_with(':'))
    {
        rest = after.trim_ascii_start();
    }
    (start[..start.len() - rest.len()].trim_ascii_end(), rest)
}

/// Whether a line stands for lines that somebody left out.
pub(crate) fn is_ellipsis(text: &str) -> bool {
    let inner = text.trim_matches([' ', '\t', '[', ']', '(', ')', '<', '>']);
    let is_dots = inner.len() >= 3 && inner.chars().all(|c| matches!(c, '.' | ' ' | '…' | '⋮'));
    is_dots || inner.trim_matches(['.', ' ', '-']) == "snip"
}

/// The name of a label that a demangler wrote, such as `scale(float*, int):`.
pub(crate) fn demangled_label(statement: &str) -> Option<&str> {
    let name = statement.trim_ascii().strip_suffix(':')?;
    let (head, _) = name.split_once('(')?;
    let is_function = head.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '>') || head.is_empty();
    let is_name = !name.starts_with(|c: char| c.is_ascii_digit() || c == '<') && !is_instruction(name);
    (is_function && is_name && name.contains(')') && !name.contains('"')).then_some(name)
}

/// Whether `text` starts with a mnemonic, or with what was meant to be one.
pub(crate) fn is_instruction(text: &str) -> bool {
    let (name, rest) = split_word(text);
    let is_name =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && !rest.trim_ascii_start().starts_with([':', '=']);
    is_name
        && (matches!(name.as_bytes(), [b's' | b'v' | b'S' | b'V', b'_', ..]) || Mnemonic::from_typed(name).is_some())
}
