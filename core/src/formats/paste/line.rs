//! What a reader finds on one line, whatever the shape.

use super::syntax::hex;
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
    /// It is part of a wave dump, and shows no instruction.
    WaveState,
    Template,
    NotHex,
    Binary,
    OddDigits,
    NotDword,
    NotNumber,
    /// It is in hex without `0x`, where that would mean decimal.
    NoPrefix,
    TooWide,
    BadEscape,
    OpenString,
}

impl Cause {
    /// Whether the line is passed over. That is an error only if the text has no code.
    pub fn is_skipped(self) -> bool {
        matches!(self, Self::Prose | Self::WaveState | Self::Template)
    }

    pub fn message(self, token: &str) -> String {
        let token: String = token.chars().take(40).collect();
        match self {
            Self::Prose => "this line is not machine code, and was skipped".into(),
            Self::WaveState => "this is a wave's registers or memory: paste the dump's disassembly too".into(),
            Self::Template => "this is a template of inline assembly, with no registers yet, and was skipped".into(),
            Self::NotHex => format!("`{token}` is not hex"),
            Self::Binary => "this row is in binary, but a dump must be in hex".into(),
            Self::OddDigits => format!("`{token}` has an odd number of digits, but a byte has two"),
            Self::NotDword => format!("`{token}` is not a dword, which has 8 hex digits"),
            Self::NotNumber => format!("`{token}` is not a number"),
            Self::NoPrefix => format!("`{token}` needs `0x`, since other numbers here have it"),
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
