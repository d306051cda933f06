//! What a reader finds on one line, whatever the shape.

use crate::isa::Mnemonic;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// The parts of one line. One value is filled again for every line, so reading allocates next to nothing.
#[derive(Default)]
pub(crate) struct Line {
    pub address: Option<u64>,
    /// Each name, and how many of the line's bytes come before it.
    pub labels: Vec<(usize, String)>,
    /// The columns of an instruction or a directive.
    pub text: Option<Range<usize>>,
    pub bytes: Vec<u8>,
    /// Where `bytes` are written.
    pub words: Vec<Word>,
    pub role: Role,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Plain,
    /// A heading or a prompt that a tool wrote around the code.
    Heading,
    /// The heading of a section, with the columns of its name.
    Section(Range<usize>),
    /// The bytes are not code.
    Data,
    /// Some of the bytes wait for a fixup, and read as zero.
    Fixup,
    /// The last bytes come again so many times.
    Repeat(usize),
    /// The last bytes come again until the next address.
    RepeatToAddress,
    /// Zeros are left out until the next address.
    ZerosToAddress,
    /// These columns cannot be read.
    Unread(Range<usize>, Cause),
}

/// Why a line cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// It holds words, not code.
    Prose,
    NotHex,
    Binary,
    OddDigits,
    NotDword,
    NotNumber,
    TooWide,
    BadEscape,
    OpenString,
}

impl Cause {
    pub fn message(self, token: &str) -> String {
        let token: String = token.chars().take(40).collect();
        match self {
            Self::Prose => "this line is not machine code, and was skipped".into(),
            Self::NotHex => format!("`{token}` is not hex"),
            Self::Binary => "this row is in binary, but a dump must be in hex".into(),
            Self::OddDigits => format!("`{token}` has an odd number of digits, but a byte has two"),
            Self::NotDword => format!("`{token}` is not a dword, which has 8 hex digits"),
            Self::NotNumber => format!("`{token}` is not a number"),
            Self::TooWide => format!("`{token}` is too large for an element of this array"),
            Self::BadEscape => format!("`{token}` is not a byte"),
            Self::OpenString => "this string has no closing quote".into(),
        }
    }
}

/// The spelling of `size` bytes.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// The columns, without a `0x`.
    pub span: Range<usize>,
    pub size: usize,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// A little-endian number in hex.
    Number,
    /// Pairs of hex digits in memory order.
    Memory,
    /// A little-endian number in another base.
    Decimal,
    /// One character of a string.
    Character,
}

impl Line {
    pub fn clear(&mut self) {
        self.address = None;
        self.text = None;
        self.role = Role::Plain;
        self.labels.clear();
        self.clear_bytes();
    }

    pub fn clear_bytes(&mut self) {
        self.bytes.clear();
        self.words.clear();
    }

    pub fn push(&mut self, value: u64, span: Range<usize>, size: usize, spelling: Spelling) {
        self.bytes.extend_from_slice(&value.to_le_bytes()[..size]);
        self.words.push(Word { span, size, spelling });
    }

    /// Takes `digits`, an even number of them, in memory order.
    pub fn push_memory(&mut self, digits: &str, column: usize) {
        let pairs = (0..digits.len()).step_by(2);
        self.bytes.extend(pairs.map(|at| hex(&digits[at..at + 2]).unwrap_or(0) as u8));
        self.words.push(Word {
            span: column..column + digits.len(),
            size: digits.len() / 2,
            spelling: Spelling::Memory,
        });
    }

    pub fn label(&mut self, name: &str) {
        self.labels.push((self.bytes.len(), name.into()));
    }

    pub fn refuse(&mut self, span: Range<usize>, cause: Cause) {
        self.role = Role::Unread(span, cause);
    }
}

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
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'"' => in_string = !in_string,
            b';' | b'#' if !in_string => return line.split_at(at),
            b'/' if !in_string && bytes.get(at + 1) == Some(&b'/') => return line.split_at(at),
            _ => {}
        }
    }
    (line, "")
}

/// Whether `text` starts with a mnemonic, or with what was meant to be one.
pub(crate) fn is_instruction(text: &str) -> bool {
    let (name, rest) = split_word(text);
    let is_name =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && !rest.trim_ascii_start().starts_with([':', '=']);
    is_name
        && (matches!(name.as_bytes(), [b's' | b'v' | b'S' | b'V', b'_', ..]) || Mnemonic::from_typed(name).is_some())
}

/// Recognises what tools and shells write around their output.
pub(crate) fn read_heading(text: &str, line: &mut Line) -> bool {
    const SECTIONS: [&str; 3] = ["Disassembly of section ", "Contents of section ", "Hex dump of section "];
    const FACTS: [&str; 5] = ["type", "asic", "sgpr_count", "vgpr_count", "wave_size"];
    const STARTS: [&str; 7] = ["$ ", "(gdb)", "(rocgdb)", "End of assembler", "Address range ", "shader ", "^ "];
    let trimmed = text.trim_ascii();
    if let Some(name) = SECTIONS.iter().find_map(|start| trimmed.strip_prefix(start)) {
        line.role = Role::Section(columns(text, name.trim_matches([':', '\''])));
    } else if let Some(rest) = trimmed.strip_prefix("Dump of assembler code") {
        rest.strip_prefix(" for function ").inspect(|name| line.label(name.trim_end_matches(':')));
        line.role = Role::Heading;
    } else if let Some(name) = trimmed.strip_prefix('<').and_then(|rest| rest.strip_suffix(">:")) {
        line.label(name);
        line.role = Role::Heading;
    } else if STARTS.iter().any(|start| trimmed.starts_with(start))
        || trimmed.split_once('(').is_some_and(|(name, _)| FACTS.contains(&name))
        || (trimmed.starts_with('0') && trimmed.contains(" R_AMDGPU_"))
        || matches!(trimmed, "end" | "end_shader")
        || trimmed.rsplit_once(' ').is_some_and(|(start, _)| start.ends_with("file format"))
    {
        line.role = Role::Heading;
    }
    line.role != Role::Plain
}
