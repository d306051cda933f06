//! The pieces of a listing's lines.

use super::Style;
use crate::asm::try_alone;
use crate::code::marks::MACHINE_CODE;
use crate::codec::{Instruction, Operand, OperandValue, Sink, Status, write_data};
use crate::operand::{Role, Text};
use alloc::{format, string::String, vec, vec::Vec};

/// Where the comment with the encoding starts, if the text leaves room.
const COMMENT_COLUMN: usize = 53;

/// Writes the text, or a directive with the text as a comment where the text would not give the bytes back.
pub(crate) fn write_instruction(instruction: &Instruction, out: &mut String) -> Status {
    let start = out.len();
    let status = instruction.write(out);
    if status != Status::Ok {
        out.truncate(start);
        write_data(instruction.bytes(), out);
        out.push_str(match status {
            Status::Noncanonical => " ; noncanonical",
            Status::Illegal => " ; illegal",
            Status::Truncated => " ; truncated",
            _ => " ; unknown",
        });
        if instruction.mnemonic().is_some() {
            out.push_str(": ");
            instruction.print(out);
        }
    }
    status
}

pub(super) fn instruction_text(instruction: &Instruction) -> String {
    let mut text = String::new();
    write_instruction(instruction, &mut text);
    text
}

/// The line of `instruction` with `expression` for the literal or the branch offset at its byte `field`, if an assembler
/// then gives the same bytes around that.
pub(super) fn with_literal(instruction: &Instruction, field: usize, expression: &str) -> Option<String> {
    let is_literal = |operand: &Operand| matches!(operand.value, OperandValue::Literal(_));
    let operand = if field == 0 { instruction.operands().last() } else { instruction.operands().find(is_literal) }?;
    let mut line = Replacing { text: "\t".into(), operand: operand.index, with: Some(expression) };
    instruction.print(&mut line);
    let trial = try_alone(instruction.target(), &line.text)?;
    let (kind, start) = trial.fixup.filter(|&(_, start)| usize::from(start) == field)?;
    let mut expected = instruction.bytes().to_vec();
    expected.get_mut(usize::from(start)..)?.iter_mut().take(kind.size().into()).for_each(|byte| *byte = 0);
    (trial.instruction.bytes() == expected).then_some(line.text)
}

/// Collects an instruction's text, with other words for one operand.
struct Replacing<'a> {
    text: String,
    operand: u8,
    with: Option<&'a str>,
}

impl Sink for Replacing<'_> {
    fn token(&mut self, text: &str, role: Role) {
        let is_replaced = role == Role::Operand(self.operand);
        self.text.push_str(if is_replaced { self.with.take().unwrap_or_default() } else { text });
    }
}

/// The same as data, for an instruction whose text cannot take the expression. That gives the `size` bytes from `field`.
pub(super) fn with_word(instruction: &Instruction, field: usize, size: usize, expression: &str) -> String {
    let words = |bytes: &[u8]| {
        Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| format!("{:#010x}", u32::from_le_bytes(word))))
    };
    let (before, rest) = instruction.bytes().split_at(field);
    let after = words(rest.get(size..).unwrap_or_default());
    if size == 4 {
        let all = [words(before), vec![expression.into()], after].concat();
        return format!("\t.long {}{MACHINE_CODE}: {instruction}", all.join(", "));
    }
    let line = |words: Vec<String>| (!words.is_empty()).then(|| format!("\t.long {}", words.join(", ")));
    let lines = [line(words(before)), Some(format!("\t.quad {expression} ; in {instruction}")), line(after)];
    Vec::from_iter(lines.into_iter().flatten()).join("\n")
}

fn byte_digits(byte: u8) -> [u8; 2] {
    PAIRS[usize::from(byte)].map(|digit| digit.to_ascii_lowercase())
}

/// The digits of each byte, in capitals.
static PAIRS: [[u8; 2]; 256] = {
    let mut pairs = [[0; 2]; 256];
    let mut byte = 0;
    while byte < 256 {
        pairs[byte] = [b"0123456789ABCDEF"[byte >> 4], b"0123456789ABCDEF"[byte & 15]];
        byte += 1;
    }
    pairs
};

/// `before`, and the digits of a dword whose bytes are in memory order.
#[inline]
fn dword_digits(before: u8, dword: [u8; 4]) -> [u8; 9] {
    let mut text = [before; 9];
    for (pair, byte) in text[1..].as_chunks_mut().0.iter_mut().rev().zip(dword) {
        *pair = PAIRS[usize::from(byte)];
    }
    text
}

/// Ends a line with a comment that shows its bytes. `written` bytes of the line come before those in `line`.
#[inline]
pub(super) fn write_encoding(style: Style, address: u64, bytes: &[u8], written: usize, line: &mut Text) {
    line.part([b' '; COMMENT_COLUMN], COMMENT_COLUMN.saturating_sub(written + line.len()).max(1));
    if style == Style::Bytes {
        line.push("; encoding: ");
        for (index, &byte) in bytes.iter().enumerate() {
            let [high, low] = byte_digits(byte);
            line.part([if index == 0 { b'[' } else { b',' }, b'0', b'x', high, low], 5);
        }
        return line.byte(b']');
    }
    match (address >> 32) as u32 {
        0 => line.part(*b"// 0000", 7),
        high => {
            line.push("// ");
            dword_digits(b' ', high.to_le_bytes())[if high >> 16 == 0 { 5 } else { 1 }..]
                .iter()
                .for_each(|&digit| line.byte(digit));
        }
    }
    let [_, low @ ..] = dword_digits(b' ', (address as u32).to_le_bytes());
    line.part(low, 8);
    line.byte(b':');
    let (dwords, tail) = bytes.as_chunks();
    for &dword in dwords {
        line.part(dword_digits(b' ', dword), 9);
    }
    for &byte in tail {
        line.part(dword_digits(b' ', [0, 0, 0, byte]), 3);
    }
}

/// The directive that starts a section.
pub(crate) fn section_directive(name: &str, is_code: bool) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    let prefix = if name.starts_with(|c: char| c == '.' || c.is_ascii_alphabetic()) && name != "." { "" } else { "_" };
    match &*name {
        ".text" => name,
        _ => format!(".section {prefix}{name},\"a{}\",@progbits", if is_code { "x" } else { "" }),
    }
}
