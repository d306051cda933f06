//! Splits a line for highlighting. It needs no target, and takes any text.

use crate::formats::paste::syntax::split_word;
use crate::isa::{DPP_CTRL_NAMES, EXPORT_TARGET_NAMES, Kind, Mnemonic, SLOTS, form_flag, slot_flag};
use crate::operand::{cache_policy, interpolation, register};
use crate::syntax::{Cursor, lexical};
use alloc::vec::Vec;
use core::ops::Range;

/// A piece of a line that has a colour. Punctuation and symbols have none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// Its columns.
    pub span: Range<usize>,
    /// What it is.
    pub kind: TokenKind,
}

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// An instruction of some processor.
    Mnemonic,
    /// A register, or a range of them.
    Register,
    /// An integer or a floating-point number.
    Number,
    /// A modifier, or a named value.
    Modifier,
    /// A name being defined, the target of a branch, or an address in a dump.
    Label,
    /// A word such as `.long`.
    Directive,
    /// A comment.
    Comment,
    /// A string, or a character constant.
    String,
}

impl TokenKind {
    /// A word for a style sheet, such as `register`.
    pub fn name(self) -> &'static str {
        ["mnemonic", "register", "number", "modifier", "label", "directive", "comment", "string"][self as usize]
    }
}

pub(super) fn word_length(text: &str) -> usize {
    split_word(text).0.len()
}

/// The length of the comment that `text` begins with. `#` begins one only where a statement could.
fn comment_length(text: &str, takes_hash: bool) -> Option<usize> {
    match text.as_bytes() {
        [b';', ..] | [b'/', b'/', ..] => Some(text.len()),
        [b'#', ..] if takes_hash => Some(text.len()),
        [b'/', b'*', ..] => Some(text[2..].find("*/").map_or(text.len(), |length| length + 4)),
        _ => None,
    }
}

/// What the words of a statement are, as far as it has been read.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Start,
    Operands,
    BranchOperands,
    /// Those of a directive, an assignment or a macro.
    Arguments,
}

/// The tokens of a line of assembly, in order.
pub fn tokens(line: &str) -> Vec<Token> {
    let mut found = Vec::new();
    let mut at = 0;
    let mut place = Place::Start;
    let mut depth = 0u32;
    while let Some(first) = line[at..].chars().next() {
        let rest = &line[at..];
        let (length, kind) = if let Some(length) = comment_length(rest, place == Place::Start) {
            (length, Some(TokenKind::Comment))
        } else if matches!(first, '"' | '\'') {
            let length = lexical::quoted_length(rest.as_bytes()).filter(|&length| rest.is_char_boundary(length));
            let length = length.unwrap_or(if first == '"' { rest.len() } else { 1 });
            let is_label = place == Place::Start && rest[length..].starts_with(':') || place == Place::BranchOperands;
            (length, Some(if is_label { TokenKind::Label } else { TokenKind::String }))
        } else if word_length(rest) == 0 {
            depth = (depth + u32::from(matches!(first, '(' | '['))).saturating_sub(matches!(first, ')' | ']').into());
            if rest.starts_with("::") {
                place = Place::Start;
            }
            (first.len_utf8(), None)
        } else if place == Place::Start {
            (word_length(rest), first_word(rest, &mut place))
        } else {
            later_word(rest, place, depth > 0 || line[..at].ends_with(':'))
        };
        found.extend(kind.map(|kind| Token { span: at..at + length, kind }));
        at += length;
    }
    found
}

fn first_word(text: &str, place: &mut Place) -> Option<TokenKind> {
    let (word, after) = split_word(text);
    let after = after.trim_ascii_start();
    if after.starts_with(':') && !after.starts_with("::") {
        return Some(TokenKind::Label);
    }
    *place = Place::Arguments;
    if after.starts_with('=') {
        return Some(TokenKind::Label);
    }
    if word.starts_with('.') {
        return Some(TokenKind::Directive);
    }
    let mnemonic = Mnemonic::from_typed(word)?;
    let encoding = mnemonic.opcodes().next().and_then(|opcode| opcode.encodings().next());
    let branches = encoding.is_some_and(|encoding| encoding.form().has(form_flag::BRANCHES));
    *place = if branches { Place::BranchOperands } else { Place::Operands };
    Some(TokenKind::Mnemonic)
}

/// `is_value` says that it follows `word:`, or stands in brackets.
fn later_word(text: &str, place: Place, is_value: bool) -> (usize, Option<TokenKind>) {
    let (word, after) = split_word(text);
    if word.strip_prefix('.').unwrap_or(word).starts_with(|first: char| first.is_ascii_digit()) {
        let exponent = if word.starts_with("0x") { ['p', 'P'] } else { ['e', 'E'] };
        let signed = after.strip_prefix(['-', '+']).filter(|_| word.ends_with(exponent));
        return (word.len() + signed.map_or(0, |digits| 1 + word_length(digits)), Some(TokenKind::Number));
    }
    if register::is_at(Cursor::new(text, 0)) {
        // A range with symbols in it is coloured piece by piece.
        let range = after.strip_prefix('[').map(|inner| inner.trim_start_matches(|c| matches!(c, '0'..=':')));
        let rest = range.and_then(|rest| rest.strip_prefix(']')).unwrap_or(after);
        return (text.len() - rest.len(), Some(TokenKind::Register));
    }
    let is_named_value = is_value && !word.bytes().any(|byte| byte.is_ascii_lowercase());
    let kind = match place {
        Place::BranchOperands => Some(TokenKind::Label),
        Place::Operands if is_named_value || after.starts_with('(') || is_modifier(word) => Some(TokenKind::Modifier),
        _ => None,
    };
    (word.len(), kind)
}

/// Whether some instruction has a modifier or a named operand that begins with `word`.
fn is_modifier(word: &str) -> bool {
    let flag = word.strip_prefix("no").unwrap_or(word);
    cache_policy::WORDS.contains(&flag)
        || matches!(word, "mul" | "div" | "quad_perm" | "dfmt" | "nfmt")
        || word.starts_with("UC_VERSION_")
        || interpolation::PARAMETERS.contains(&word)
        || word.starts_with("attr") && interpolation::CHANNELS.iter().any(|channel| word.ends_with(channel))
        || !(DPP_CTRL_NAMES.processors(word) | EXPORT_TARGET_NAMES.processors(word)).is_empty()
        || SLOTS.iter().any(|slot| (slot.kind == Kind::Token || slot.has(slot_flag::MODIFIER)) && slot.word() == flag)
}

/// The tokens of a line of machine code in hex, in order.
pub fn hex_tokens(line: &str) -> Vec<Token> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(first) = line[at..].chars().next() {
        let (word, after) = split_word(&line[at..]);
        let digits = word.strip_prefix(['x', 'X']).or(word.strip_prefix("0x")).or(word.strip_prefix("0X"));
        let digits = digits.unwrap_or(word).trim_end_matches(['u', 'U', 'l', 'L']);
        let (length, kind) = match comment_length(&line[at..], true) {
            Some(length) => (length, Some(TokenKind::Comment)),
            None if word.is_empty() => (first.len_utf8(), None),
            None if after.starts_with(':') => (word.len(), Some(TokenKind::Label)),
            None if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) => (word.len(), None),
            None => (word.len(), Some(TokenKind::Number)),
        };
        found.extend(kind.map(|kind| Token { span: at..at + length, kind }));
        at += length;
    }
    found
}
