//! Finds the instruction in a line, whatever stands around it.

use super::syntax::{column, is_operand_name, is_word_byte, split_comment, split_word};
use crate::asm::try_alone;
use crate::codec::encode::signature::words as slot_words;
use crate::isa::{Mnemonic, Opcode, Target, form_flag, slot_flag};
use alloc::string::String;
use core::ops::Range;

/// An instruction starts within so many words, or the line has none.
const MOST_WORDS: usize = 256;

/// What ends an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ends {
    /// A quote, a bar, a bracket or a gap. If not, only a comment does.
    pub at_column: bool,
    /// One blank, before a number.
    pub at_blank: bool,
    /// A comma with no blank after it, as in CSV.
    pub at_comma: bool,
}

/// The names and numbers of `text`.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii() || !is_word_byte(c as u8)).filter(|word| !word.is_empty())
}

/// `text` up to its comment. Between columns, `;` and `#` are only punctuation.
pub(super) fn before_comment(text: &str) -> &str {
    let bytes = text.as_bytes();
    let starts_comment = |&at: &usize| {
        let is_apart = at == 0 || bytes[at - 1].is_ascii_whitespace();
        match bytes[at..] {
            [b'#', b'0'..=b'9', ..] => false,
            [b';' | b'#', ..] => is_apart || b":-".contains(&bytes[at - 1]),
            [b'/', b'/', ..] => is_apart || bytes[at - 1] == b':' && bytes.get(at + 2) == Some(&b' '),
            _ => false,
        }
    };
    &text[..(0..bytes.len()).find(starts_comment).unwrap_or(bytes.len())]
}

/// Where the instruction starts. A misspelt mnemonic counts, so that its line is an error and is not passed over.
pub(super) fn start(text: &str) -> Option<usize> {
    let code = before_comment(text);
    let mut misspelt = None;
    let mut in_comment = false;
    let mut done = 0;
    for word in words(code).take(MOST_WORDS).filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())) {
        let before = &code[..column(code, word)];
        let after = &code[before.len() + word.len()..];
        let is_part_of_name = before.ends_with(['<', '%', '@', '\\'])
            || (before.ends_with('/') && !before.ends_with("*/"))
            || after.starts_with([':', '=', '(', '/', '>', '+', '-', '[']);
        in_comment = match (before[done..].rfind("/*"), before[done..].rfind("*/")) {
            (None, None) => in_comment,
            (open, close) => open > close,
        };
        done = before.len();
        if is_part_of_name || in_comment {
            continue;
        }
        let (next, rest) = split_word(after.trim_ascii_start());
        let has_register = is_operand_name(next) && rest.starts_with([',', '[', ' ']);
        let is_first_of_list = has_register && next.len() > 1 && rest.starts_with(',') && !is_operand_name(word);
        match Mnemonic::from_typed(word) {
            Some(_) if !word.contains('_') && !has_register && !before.trim_ascii().is_empty() => {}
            Some(mnemonic) if !is_in_sentence(mnemonic, before, after) => return Some(before.len()),
            None if misspelt.is_none() && !word.contains('.') && (word.contains('_') || is_first_of_list) => {
                let has_lead = matches!(word.as_bytes(), [b's' | b'v' | b'S' | b'V', b'_', ..]);
                let is_like = has_lead && !after.trim_ascii_start().starts_with('=')
                    || has_register && !rest.starts_with(' ') && !rest.contains('=');
                misspelt = is_like.then_some(before.len());
            }
            _ => {}
        }
    }
    misspelt
}

/// Whether plain words stand on both sides of a mnemonic.
fn is_in_sentence(mnemonic: Mnemonic, before: &str, after: &str) -> bool {
    let follows_word = before.strip_suffix(' ').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_alphabetic()));
    let (next, rest) = split_word(after.strip_prefix(' ').unwrap_or_default());
    let is_plain = !next.is_empty() && next.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_operand_name(next);
    let goes_on = rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    follows_word && is_plain && goes_on && !takes_word(mnemonic, next)
}

fn target_of(opcode: Opcode) -> Option<Target> {
    crate::isa::Processor::all().filter(|&processor| opcode.processors().has(processor)).last().map(Target::from)
}

/// Whether `word` is a modifier or a named value of some form.
fn takes_word(mnemonic: Mnemonic, word: &str) -> bool {
    let takes = |opcode: Opcode| {
        let mut slots = opcode.encodings().flat_map(|encoding| encoding.form().iter());
        let has = |target| slots.any(|slot| slot_words(slot, target).iter().any(|it| it.eq_ignore_ascii_case(word)));
        target_of(opcode).is_some_and(has)
    };
    opcodes(mnemonic).any(takes)
}

fn opcodes(mnemonic: Mnemonic) -> impl Iterator<Item = Opcode> {
    mnemonic.opcodes().chain(mnemonic.stands_for().flat_map(|(other, _)| other.opcodes()))
}

fn needs_operands(mnemonic: Mnemonic) -> bool {
    let mut slots = opcodes(mnemonic).flat_map(Opcode::encodings).flat_map(|encoding| encoding.form().iter());
    slots.any(|slot| !slot.has(slot_flag::MODIFIER | slot_flag::OPTIONAL))
}

/// Whether the last operand of `statement` is the target of a branch.
pub(super) fn is_branch(statement: &str) -> bool {
    let opcode = Mnemonic::from_typed(split_word(statement).0).and_then(|mnemonic| opcodes(mnemonic).next());
    opcode.is_some_and(|opcode| opcode.encodings().any(|encoding| encoding.form().has(form_flag::BRANCHES)))
}

/// Where the instruction that starts at `start` ends.
pub(super) fn end(text: &str, start: usize, ends: Ends) -> usize {
    if !ends.at_column {
        return start + split_comment(&text[start..]).0.trim_ascii_end().len();
    }
    let (name, operands) = split_word(&text[start..]);
    let mnemonic = Mnemonic::from_typed(name);
    let first = column(text, operands.trim_ascii_start());
    let gap = &text[start + name.len()..first];
    let is_column = |mnemonic| match split_word(&text[first..]).0 {
        word if word.starts_with(|c: char| c.is_ascii_alphabetic()) => gap != " " && !takes_word(mnemonic, word),
        _ => gap != " " || ends.at_blank,
    };
    if mnemonic.is_some_and(|mnemonic| !needs_operands(mnemonic) && is_column(mnemonic)) {
        return start + name.len();
    }
    let bytes = text.as_bytes();
    let mut end = start + name.len();
    let mut depth = 0usize;
    let mut in_bars = false;
    let mut modifiers = 0;
    let mut follows_operator = true;
    for at in first..bytes.len() {
        let byte = bytes[at];
        if byte.is_ascii_whitespace() {
            continue;
        }
        let next = bytes.get(at + 1).copied().unwrap_or(b' ');
        let gap = &bytes[end..at];
        let is_wide = gap.len() > 1 || gap == b"\t";
        let awaits_more = follows_operator || depth > 0;
        let is_over = match byte {
            b'"' | b'\'' => depth == 0,
            b'`' | b'\\' | b';' | b'#' | b'{' | b'}' | 0x80.. => true,
            b'/' if next == b'/' || next == b'*' => true,
            b')' | b']' => depth == 0,
            b'|' if depth == 0 && !in_bars && !awaits_more => !starts_flag(&text[at + 1..]),
            b'|' => depth == 0 && !in_bars && next.is_ascii_whitespace(),
            b',' => depth == 0 && (at == first || ends.at_comma && next != b' '),
            _ if awaits_more => false,
            b'<' => next != b'<' || bytes.get(at + 2) == Some(&b'<'),
            b'=' => true,
            _ if gap.is_empty() => false,
            b'(' | b'[' | b'@' => true,
            b'-' if next == b'>' => true,
            b':' if next == b':' => false,
            b'&' => false,
            b'+' | b'-' | b'*' if !ends.at_blank => false,
            _ if !is_wide && !ends.at_blank => false,
            b'a'..=b'z' | b'A'..=b'Z' => {
                let (word, rest) = split_word(&text[at..]);
                modifiers += 1;
                let is_own = |mnemonic| rest.starts_with('(') || is_operand_name(word) || takes_word(mnemonic, word);
                // A word after one blank may be a misspelt modifier.
                is_wide && modifiers < MOST_WORDS && !mnemonic.is_some_and(is_own)
            }
            _ => is_wide || byte.is_ascii_digit(),
        };
        if is_over {
            break;
        }
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth -= 1,
            b'|' if depth == 0 && (in_bars || awaits_more) => in_bars = !in_bars,
            _ => {}
        }
        follows_operator = b",:&+-*<>".contains(&byte) || (byte == b'|' && starts_flag(&text[at + 1..]));
        end = at + 1;
    }
    end
}

/// Whether `text`, which follows a bar, is one more part of an operand, as `instskip(NEXT)` is.
fn starts_flag(text: &str) -> bool {
    let (name, rest) = split_word(text.strip_prefix(' ').unwrap_or(text));
    name.starts_with("UC_") || (name.starts_with(|c: char| c.is_ascii_lowercase()) && rest.starts_with('('))
}

/// Whether `statement` may be right as it stands. It is in doubt if it names a register by a symbol.
pub(super) fn may_assemble(statement: &str) -> bool {
    let has_symbol = statement.split('[').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    let assembles =
        |mnemonic| opcodes(mnemonic).filter_map(target_of).any(|target| try_alone(target, statement).is_some());
    has_symbol || Mnemonic::from_typed(split_word(statement).0).is_some_and(assembles)
}

/// `text` with blanks between a mnemonic and its operands, where a table gives each a column.
pub(super) fn join_operands(text: &str) -> Option<String> {
    let (name, rest) = split_word(&text[start(text)?..]);
    let operands = rest.trim_start_matches([' ', '\t', '"']).strip_prefix([',', '|', ';'])?;
    let is_abs =
        rest.trim_ascii_start().starts_with('|') && !operands.starts_with([' ', '\t']) && rest.starts_with(' ');
    let is_comment = rest.starts_with([' ', '\t']) && rest.trim_ascii_start().starts_with(';');
    let seam: Range<usize> = column(text, rest)..column(text, operands.trim_start_matches([' ', '\t', '"']));
    (!is_abs && !is_comment && needs_operands(Mnemonic::from_typed(name)?))
        .then(|| [&text[..seam.start], &" ".repeat(seam.len()), &text[seam.end..]].concat())
}
