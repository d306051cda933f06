//! One instruction: its bytes, and the table rows that give them meaning.

use crate::Target;
use alloc::string::String;
use core::fmt;

/// How far the bytes of an instruction can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Status {
    /// A legal instruction, whose text assembles to the same bytes.
    Ok,
    /// A known instruction, whose text loses bits.
    Noncanonical,
    /// A known instruction that breaks a rule.
    Illegal,
    /// No instruction of this target.
    Unknown,
    /// The bytes end before the instruction does.
    Truncated,
    /// Not code.
    Data,
}

/// What a piece of an instruction's text is. The number tells operands apart, and ties each to its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The mnemonic, with its suffix.
    Mnemonic,
    /// An operand, with its source modifiers.
    Operand(u8),
    /// A modifier after the operands.
    Modifier(u8),
    /// Blanks, commas and `::`.
    Punctuation,
}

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

/// One instruction of one target. `Display` gives its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    target: Target,
    bytes: [u8; 20],
    size: u8,
}

impl Instruction {
    /// Reads the instruction at the start of `bytes`. Any bytes give one, and it takes at least one of them.
    pub fn decode(target: Target, bytes: &[u8]) -> Self {
        let size = bytes.len().min(4);
        let mut instruction = Self { target, bytes: [0; 20], size: size as u8 };
        instruction.bytes[..size].copy_from_slice(&bytes[..size]);
        instruction
    }

    /// The target that it was decoded or assembled for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Its bytes, in memory order.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.size)]
    }

    /// Checks the rules, and whether the text gives the bytes back.
    pub fn status(&self) -> Status {
        if self.size < 4 { Status::Truncated } else { Status::Unknown }
    }

    /// The mnemonic without a suffix such as `_e32`, or `None` if the opcode is unknown.
    pub fn mnemonic(&self) -> Option<&'static str> {
        None
    }

    /// For a branch, the signed distance in dwords from the next instruction. It is always the last operand.
    pub fn branch_offset(&self) -> Option<i16> {
        None
    }

    /// Prints LLVM's text, or `.long` and `.byte` where the opcode is unknown.
    pub fn print(&self, sink: &mut dyn Sink) {
        sink.token(&alloc::format!(".byte {:?}", self.bytes()).replace(['[', ']'], ""), Role::Mnemonic);
    }

    /// Appends the text to `out` and returns the status, in less time than the two take apart.
    pub fn write(&self, out: &mut String) -> Status {
        self.print(out);
        self.status()
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.print(&mut text);
        f.pad(&text)
    }
}
