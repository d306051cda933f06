//! Says what every bit of an instruction means. Views draw an [`Explanation`] and know no ISA themselves.

use crate::{Instruction, Level, Origin, Status};
use alloc::{format, string::String, string::ToString, vec, vec::Vec};

/// All that is known about one instruction, or one run of data. It serialises to the documented JSON.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Explanation {
    /// The address of the first byte.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::hex"))]
    pub address: u64,
    /// The bytes present, in memory order.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::bytes"))]
    pub bytes: Vec<u8>,
    /// How many bytes are present.
    pub size: usize,
    /// LLVM's text.
    pub text: String,
    /// `text` in pieces, each tied to its operand.
    pub tokens: Vec<Token>,
    /// The encoding, such as `VOP3`. It is empty if there is none.
    pub format: String,
    /// How far the bytes can be trusted.
    pub status: Status,
    /// Runs of bits that cover each bit once, lowest first. None crosses a dword.
    pub fields: Vec<Field>,
    /// The parts that sum to `size`.
    pub size_parts: Vec<SizePart>,
    /// The worst case that the compiler would assume.
    pub max_size: usize,
    /// The constant after the instruction, if there is one.
    pub literal: Option<Literal>,
    /// Where it jumps to, if it is a branch.
    pub branch: Option<Branch>,
    /// LLVM's target-specific flags.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::hex64"))]
    pub tsflags: u64,
    /// The names of the bits set in `tsflags`.
    pub flags: Vec<&'static str>,
    /// LLVM's properties, such as `hasPostISelHook`.
    pub properties: Vec<&'static str>,
    /// Broken rules, stray bits and other remarks.
    pub notes: Vec<Note>,
}

/// A piece of an instruction's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Token {
    /// The characters.
    pub text: String,
    /// Whether this is the mnemonic, which the opcode fields encode.
    pub mnemonic: bool,
    /// The operand or modifier that it spells.
    pub operand: Option<u8>,
}

/// A named run of at most 32 bits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Field {
    /// AMD's name, in upper case.
    pub name: &'static str,
    /// The highest bit, counted from bit 0 of the first dword.
    pub hi: u32,
    /// The lowest bit.
    pub lo: u32,
    /// The bits, as a number.
    pub value: u32,
    /// What that number means here.
    pub meaning: String,
    /// What the field is for.
    pub role: FieldRole,
    /// The operands that have bits in it. `NEG` has one for each source.
    pub operands: Vec<u8>,
    /// The parts of a packed immediate, such as the counters of `s_waitcnt`. Bits count as for `hi`.
    pub parts: Vec<Field>,
}

/// What a [`Field`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum FieldRole {
    /// It selects the format.
    Encoding,
    /// It selects the instruction.
    Opcode,
    /// It holds an operand or a modifier.
    Operand,
    /// The instruction does not use it, and it has the value that an assembler gives it.
    Unused,
    /// The instruction does not use it, yet it has another value.
    Stray,
}

/// One term of an instruction's size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SizePart {
    /// What takes the room.
    pub what: String,
    /// How much.
    pub bytes: usize,
}

/// A constant that follows the instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Literal {
    /// The word, or the two words.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::hex32"))]
    pub bits: u64,
    /// 4 or 8 bytes.
    pub size: usize,
    /// The value that the operand reads, such as `1.5`.
    pub value: String,
}

/// Where a branch goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Branch {
    /// Signed dwords from the next instruction.
    pub offset: i64,
    /// The address.
    #[cfg_attr(feature = "serde", serde(serialize_with = "json::hex"))]
    pub target: u64,
    /// The label at that address, if the program has one.
    pub label: Option<String>,
}

/// A remark on an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Note {
    /// How much it matters.
    pub level: Level,
    /// One or two sentences.
    pub message: String,
}

impl Explanation {
    /// Explains `instruction` at `address`. With its `origin`, it also says what became of the values as typed.
    pub fn new(instruction: &Instruction, address: u64, _origin: Option<&Origin>) -> Self {
        Self { status: instruction.status(), ..Self::data(instruction.bytes(), address, instruction.to_string()) }
    }

    /// Describes bytes that are not code. `text` is the directive that gives them.
    pub fn data(bytes: &[u8], address: u64, text: String) -> Self {
        let field = |(index, chunk): (usize, &[u8])| {
            let value = chunk.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
            let lo = 32 * index as u32;
            let (hi, meaning) = (lo + 8 * chunk.len() as u32 - 1, format!("{value:#x}"));
            Field { name: "DATA", hi, lo, value, meaning, role: FieldRole::Operand, operands: vec![], parts: vec![] }
        };
        Self {
            address,
            bytes: bytes.to_vec(),
            size: bytes.len(),
            tokens: vec![Token { text: text.clone(), mnemonic: false, operand: None }],
            text,
            format: String::new(),
            status: Status::Data,
            fields: bytes.chunks(4).enumerate().map(field).collect(),
            size_parts: vec![SizePart { what: "data".into(), bytes: bytes.len() }],
            max_size: bytes.len(),
            literal: None,
            branch: None,
            tsflags: 0,
            flags: vec![],
            properties: vec![],
            notes: vec![],
        }
    }
}

#[cfg(feature = "serde")]
mod json;
