//! The pieces of a listing's lines, and the comments by which a listing is understood when it is read again.

use super::Style;
use crate::instruction::Text;
use crate::{Instruction, Status};
use alloc::{format, string::String};

/// Starts the line that gives the address of the first byte.
pub(crate) const BASE: &str = "; base address ";
/// Follows the label of a kernel.
pub(crate) const KERNEL: &str = " ; kernel";
/// Follows a directive that stands for a run of padding.
pub(crate) const PADDING: &str = " ; padding: ";
/// Follows a directive that stands for a line of hex.
pub(crate) const MACHINE_CODE: &str = " ; machine code";

/// Where the comment with the encoding starts, if the text leaves room.
const COMMENT_COLUMN: usize = 53;

/// Whether the comment after a data directive says that its bytes are an instruction.
pub(crate) fn marks_code(comment: &str) -> bool {
    let word = comment.strip_prefix("; ").and_then(|rest| rest.split([':', '/', ';']).next()).unwrap_or_default();
    matches!(word.trim_ascii(), "noncanonical" | "illegal" | "unknown" | "truncated" | "machine code")
}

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

/// Writes one directive that gives `bytes`.
pub(crate) fn write_data(bytes: &[u8], out: &mut String) {
    let (directive, size) = if bytes.len().is_multiple_of(4) { (".long", 4) } else { (".byte", 1) };
    out.push_str(directive);
    for (index, word) in bytes.chunks(size).enumerate() {
        out.push_str(if index == 0 { " 0x" } else { ", 0x" });
        out.extend(word.iter().rev().flat_map(|&byte| byte_digits(byte)).map(char::from));
    }
}

fn byte_digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
}

/// Spreads the eight digits of `value` over the bytes of one register, so that no loop is needed.
#[inline]
fn dword_digits(value: u32) -> [u8; 8] {
    const ONES: u64 = u64::MAX / 255;
    let mut nibbles = u64::from(value);
    nibbles = (nibbles | nibbles << 16) & 0x0000_ffff_0000_ffff;
    nibbles = (nibbles | nibbles << 8) & 0x00ff_00ff_00ff_00ff;
    nibbles = (nibbles | nibbles << 4) & (15 * ONES);
    let letters = (nibbles + 6 * ONES) >> 4 & ONES;
    (nibbles + u64::from(b'0') * ONES + 7 * letters).to_be_bytes()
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
            dword_digits(high)[if high >> 16 == 0 { 4 } else { 0 }..].iter().for_each(|&digit| line.byte(digit));
        }
    }
    line.part(dword_digits(address as u32), 8);
    line.byte(b':');
    let (dwords, tail) = bytes.as_chunks();
    for &dword in dwords {
        line.byte(b' ');
        line.part(dword_digits(u32::from_le_bytes(dword)), 8);
    }
    for &byte in tail {
        line.byte(b' ');
        line.part(dword_digits(u32::from(byte) << 24), 2);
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
