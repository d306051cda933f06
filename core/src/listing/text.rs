//! The pieces of a listing's lines, and the comments by which a listing is understood when it is read again.

use super::Style;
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
const COMMENT_COLUMN: usize = 52;
const BLANKS: &str = "                                                     // ";

/// Whether the comment after a data directive says that its bytes are an instruction.
pub(crate) fn marks_code(comment: &str) -> bool {
    let word = comment.strip_prefix("; ").and_then(|rest| rest.split([':', '/', ';']).next()).unwrap_or_default();
    matches!(word.trim_ascii(), "noncanonical" | "illegal" | "unknown" | "truncated" | "machine code")
}

/// Writes the text, or a directive with the text as a comment where the text would not give the bytes back.
#[inline]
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
        word.iter().rev().for_each(|&byte| write_byte(byte, out));
    }
}

fn write_byte(byte: u8, out: &mut String) {
    out.extend([byte >> 4, byte & 15].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
}

/// Spreads the eight digits of `value` over the bytes of one register, so that no loop is needed.
#[inline]
fn hex_digits(value: u32) -> [u8; 8] {
    const ONES: u64 = u64::MAX / 255;
    let mut nibbles = u64::from(value);
    nibbles = (nibbles | nibbles << 16) & 0x0000_ffff_0000_ffff;
    nibbles = (nibbles | nibbles << 8) & 0x00ff_00ff_00ff_00ff;
    nibbles = (nibbles | nibbles << 4) & (15 * ONES);
    let letters = (nibbles + 6 * ONES) >> 4 & ONES;
    (nibbles + u64::from(b'0') * ONES + 7 * letters).to_be_bytes()
}

/// Ends the line that began at `start` with a comment that shows its bytes.
#[inline]
pub(super) fn write_encoding(style: Style, address: u64, bytes: &[u8], start: usize, out: &mut String) {
    let blanks = &BLANKS[(out.len() - start).min(COMMENT_COLUMN)..];
    if style == Style::Bytes {
        out.extend([blanks.trim_end_matches("// "), "; encoding: ["]);
        for (index, &byte) in bytes.iter().enumerate() {
            out.push_str(if index == 0 { "0x" } else { ",0x" });
            write_byte(byte, out);
        }
        return out.push(']');
    }
    out.push_str(blanks);
    let (mut buffer, mut end) = ([b' '; 80], 17);
    buffer[..8].copy_from_slice(&hex_digits((address >> 32) as u32));
    buffer[8..16].copy_from_slice(&hex_digits(address as u32));
    buffer[16] = b':';
    let dwords = bytes.chunks_exact(4);
    let tail = dwords.remainder();
    for dword in dwords {
        buffer[end + 1..end + 9]
            .copy_from_slice(&hex_digits(u32::from_le_bytes([dword[0], dword[1], dword[2], dword[3]])));
        end += 9;
    }
    for &byte in tail {
        buffer[end + 1..end + 3].copy_from_slice(&hex_digits(byte.into())[6..]);
        end += 3;
    }
    out.push_str(str::from_utf8(&buffer[if address >> 48 == 0 { 4 } else { 0 }..end]).unwrap_or_default());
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
