//! The comments by which a listing says what `llvm-mc` has no directive for.

use super::ItemKind;
use super::header::Header;
use super::linkage::Original;
use alloc::string::String;
use core::fmt;

/// Starts each line that holds a [`Pragma`].
pub(crate) const LEAD: &str = "; wavebits ";
/// Starts the line that gives the address of the first byte.
pub(crate) const BASE: &str = "; base address ";
/// Follows the label of a kernel.
pub(crate) const KERNEL: &str = " ; kernel";
/// Follows a directive that stands for a run of padding.
pub(crate) const PADDING: &str = " ; padding: ";
/// Follows a directive that stands for a line of hex, or for an instruction.
pub(crate) const MACHINE_CODE: &str = " ; machine code";

/// A comment on a line of its own that the assembler obeys. `Display` gives the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pragma<'a> {
    /// The options that choose the target from here on.
    Target(&'a str),
    /// The code object that this is a listing of.
    Object(Original),
    /// The names of its sections that are not listed.
    Omits(&'a str),
    /// Its header, where the directives would give another.
    Header(Header),
    /// The address that the linker gave the current section.
    At(u64),
    /// The distance between two labels, which must stay within its bound.
    Keep { distance: &'a str, bound: Bound, reason: &'a str },
    /// Why no instruction and no section may move.
    Pinned(&'a str),
    /// Why the listing is too little to make a code object of.
    Excerpt(&'a str),
}

/// What a distance in bytes is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Exactly(i64),
    AtLeast(i64),
}

impl Bound {
    /// By how many bytes `distance` misses it.
    pub fn miss(self, distance: i64) -> u64 {
        match self {
            Self::Exactly(bytes) => distance.abs_diff(bytes),
            Self::AtLeast(bytes) => distance.min(bytes).abs_diff(bytes),
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(bytes) => write!(f, "= {bytes}"),
            Self::AtLeast(bytes) => write!(f, ">= {bytes}"),
        }
    }
}

impl<'a> Pragma<'a> {
    /// Reads the start of a comment, which may open with any of `;`, `//` and `#`. Prose is no pragma.
    #[inline]
    pub fn read(comment: &'a str) -> Option<Self> {
        let text = comment.trim_start_matches([';', '/', '#']).trim_start_matches([' ', '\t']);
        Self::read_words(text.strip_prefix(&LEAD[2..])?.lines().next()?.trim_end())
    }

    fn read_words(text: &'a str) -> Option<Self> {
        let hex = |word: &str| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok();
        if text.starts_with("--m") {
            return Some(Self::Target(text));
        }
        let (key, rest) = text.split_once(": ")?;
        Some(match key {
            "object" => {
                let (checksum, file) = rest.split_once(' ').unwrap_or((rest, ""));
                Self::Object(Original { checksum: hex(checksum)?.try_into().ok()?, file: String::from(file) })
            }
            "omits" => Self::Omits(rest),
            "header" => {
                let mut numbers = rest.split(' ').map(hex);
                let os_abi = numbers.next()??.try_into().ok()?;
                let abi_version = numbers.next()??.try_into().ok()?;
                Self::Header(Header { os_abi, abi_version, flags: numbers.next()??.try_into().ok()? })
            }
            "at" => Self::At(hex(rest)?),
            "keep" => {
                let (comparison, reason) = rest.split_once(", since ")?;
                let (left, bytes) = comparison.rsplit_once("= ")?;
                let bytes = bytes.parse().ok()?;
                let bound = if left.ends_with('>') { Bound::AtLeast(bytes) } else { Bound::Exactly(bytes) };
                Self::Keep { distance: left.trim_end_matches(['>', ' ']), bound, reason }
            }
            "pinned" => Self::Pinned(rest.strip_prefix("since ")?),
            "excerpt" => Self::Excerpt(rest),
            _ => return None,
        })
    }
}

impl fmt::Display for Pragma<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(LEAD)?;
        match self {
            Self::Target(options) => writeln!(f, "{options}"),
            Self::Object(Original { checksum, file }) if file.is_empty() => writeln!(f, "object: {checksum:#010x}"),
            Self::Object(Original { checksum, file }) => writeln!(f, "object: {checksum:#010x} {file}"),
            Self::Omits(names) => writeln!(f, "omits: {names}"),
            Self::Header(it) => writeln!(f, "header: {:#x} {:#x} {:#x}", it.os_abi, it.abi_version, it.flags),
            Self::At(address) => writeln!(f, "at: {address:#x}"),
            Self::Keep { distance, bound, reason } => writeln!(f, "keep: {distance} {bound}, since {reason}"),
            Self::Pinned(reason) => writeln!(f, "pinned: since {reason}"),
            Self::Excerpt(reason) => writeln!(f, "excerpt: {reason}"),
        }
    }
}

/// Whether the comment after a data directive says that its bytes are an instruction.
pub(crate) fn marks_code(comment: &str) -> bool {
    let word = comment.strip_prefix("; ").and_then(|rest| rest.split([':', '/', ';', '\n']).next()).unwrap_or_default();
    matches!(word.trim_ascii(), "noncanonical" | "illegal" | "unknown" | "truncated" | "machine code")
}

/// What the bytes of a data directive are, by the text that follows it.
pub(crate) fn kind_of_data(after: &str) -> ItemKind {
    match after.trim_start_matches([' ', '\t']) {
        comment if marks_code(comment) => ItemKind::Code,
        comment if comment.starts_with(PADDING.trim_ascii()) => ItemKind::Padding,
        _ => ItemKind::Data,
    }
}

/// Whether the text that follows a label's name says that a kernel starts there.
pub(crate) fn marks_kernel(after: &str) -> bool {
    let rest = after.trim_start_matches([':', ' ', '\t']).strip_prefix(KERNEL.trim_ascii());
    // A remark may start with the same word.
    rest.is_some_and(|rest| {
        matches!(rest.trim_start_matches([' ', '\t']).bytes().next(), None | Some(b'\n' | b'\r' | b';'))
    })
}
