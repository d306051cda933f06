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

/// Recognises what tools and shells write around their output, in `rest`, which is the end of `text`.
pub(crate) fn read_heading(text: &str, rest: &str, line: &mut Line) -> bool {
    const SECTIONS: [&str; 3] = ["Disassembly of section ", "Contents of section ", "Hex dump of section "];
    const FACTS: [&str; 5] = ["type", "asic", "sgpr_count", "vgpr_count", "wave_size"];
    const STARTS: [&str; 7] = ["$ ", "(gdb)", "(rocgdb)", "End of ", "Address range ", "shader ", "^ "];
    let trimmed = rest.trim_ascii();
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
