//! An instruction's text, and the directive that stands for bytes that have none.

use super::{Instruction, Status, status};
use crate::operand::{self, Operands, Role, Text, Verdict};
use alloc::string::String;
use core::fmt;

/// Takes an instruction's text, piece by piece.
pub trait Sink {
    /// The next piece.
    fn token(&mut self, text: &str, role: Role);
}

impl Sink for String {
    fn token(&mut self, text: &str, _: Role) {
        self.push_str(text);
    }
}

impl Instruction {
    /// Prints LLVM's text, or `.long` and `.byte` where the opcode is unknown.
    pub fn print(&self, sink: &mut dyn Sink) {
        match self.unpack() {
            Some(operands) => {
                operands.print(&mut Text::default(), |text, start, role| sink.token(text.since(start), role))
            }
            None => {
                let mut text = String::new();
                write_data(self.bytes(), &mut text);
                sink.token(&text, Role::Mnemonic);
            }
        }
    }

    /// Appends the text to `out` and returns the status, in less time than the two take apart.
    pub fn write(&self, out: &mut String) -> Status {
        let mut text = Text::default();
        let status = self.write_known(&mut text);
        match text.len() {
            0 => write_data(self.bytes(), out),
            _ => out.push_str(text.since(0)),
        }
        status
    }

    /// Appends the text if the opcode is known, and returns the status.
    pub(crate) fn write_known(&self, text: &mut Text) -> Status {
        let Some(first) = self.halves[0] else { return self.lack() };
        let start = text.len();
        let mut operands = Operands::new(self.target, first);
        operands.read(self);
        let mut verdict = Verdict::Fine;
        operands.print_visiting(
            text,
            |_, _, _| {},
            |slot, value| verdict = verdict.max(operand::check(&operands, slot, value)),
        );
        if operands.is_cut_off {
            return Status::Truncated;
        }
        status::at_a_glance(self, &operands, verdict)
            .unwrap_or_else(|| status::by_round_trip(self, &operands, text.since(start)))
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.print(&mut text);
        f.pad(&text)
    }
}

/// Writes one directive that gives `bytes`.
pub(crate) fn write_data(bytes: &[u8], out: &mut String) {
    let (directive, size) = if bytes.len().is_multiple_of(4) { (".long", 4) } else { (".byte", 1) };
    out.push_str(directive);
    for (index, word) in bytes.chunks(size).enumerate() {
        out.push_str(if index == 0 { " 0x" } else { ", 0x" });
        let digits = word.iter().rev().flat_map(|&byte| [byte >> 4, byte & 15]);
        out.extend(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
    }
}
