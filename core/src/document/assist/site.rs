//! Works out where in a half-typed statement the cursor is. The encoder cannot, as it stops at the first fault.

use super::tokens::{TokenKind, tokens, word_length};
use crate::codec::encode::signature;
use crate::formats::paste::syntax::is_word_byte;
use crate::isa::{Encoding, Form, Kind, Mnemonic, Slot, Target, form_flag, slot_flag, takes};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// The statement at the cursor. In a pair, it is the half that has the cursor.
pub(super) struct Site {
    /// The line up to its comment, with block comments blanked out.
    pub code: String,
    pub column: usize,
    /// The first word after any labels. It is empty if nothing is typed yet.
    pub mnemonic: Range<usize>,
    /// Where the whole statement starts, both halves.
    pub start: usize,
    pub is_second_half: bool,
    /// The operands and modifiers. An empty one stands for the cursor if it touches no other.
    pub pieces: Vec<Range<usize>>,
}

/// How the pieces of a statement lie in one form.
pub(super) struct Fit {
    pub encoding: Encoding,
    /// How many pieces cannot be what the form has in their place.
    pub faults: usize,
    /// The place among the form's slots of the piece at the cursor, if it has one.
    pub active: Option<usize>,
    /// Whether the cursor is past all the operands that the form needs.
    pub takes_modifiers: bool,
}

impl Site {
    /// `None` if the cursor is in a comment or a string.
    pub fn new(line: &str, column: usize) -> Option<Self> {
        let mut column = column.min(line.len());
        while !line.is_char_boundary(column) {
            column -= 1;
        }
        let mut code = String::new();
        let mut start = 0;
        for token in tokens(line) {
            let text = &line[token.span.clone()];
            let after = line[token.span.end..].trim_ascii_start();
            let is_closed = text.len() > 1 && text.ends_with('"') || text.starts_with("/*") && text.ends_with("*/");
            let has_cursor = token.span.start < column && column < token.span.end + usize::from(!is_closed);
            match token.kind {
                TokenKind::Comment | TokenKind::String if has_cursor => return None,
                TokenKind::Comment => {
                    code += &line[code.len()..token.span.start];
                    code.extend(text.bytes().map(|_| ' '));
                }
                TokenKind::Label if after.starts_with(':') && !after.starts_with("::") => {
                    start = line.len() - after.len() + 1;
                }
                _ => {}
            }
        }
        code += &line[code.len()..];
        let joint = code.get(start..).filter(|_| start <= column)?.find("::").map(|at| start + at);
        let second = joint.map(|at| at + 2).filter(|&at| at <= column);
        let (from, end) = second.map_or((start, joint.unwrap_or(code.len())), |at| (at, code.len()));
        let first = (end - code[from..end].trim_ascii_start().len()).min(column);
        let mnemonic = first..first + word_length(&code[first..end]);
        let mut pieces = split(&code[..end], mnemonic.end);
        if column > mnemonic.end && !pieces.iter().any(|piece| piece.start <= column && column <= piece.end) {
            pieces.insert(pieces.partition_point(|piece| piece.end < column), column..column);
        }
        Some(Self { code, column, mnemonic, start, is_second_half: second.is_some(), pieces })
    }

    /// The word that touches the cursor.
    pub fn word(&self) -> Range<usize> {
        let before = self.code[..self.column].bytes().rev().take_while(|&byte| is_word_byte(byte)).count();
        self.column - before..self.column + word_length(&self.code[self.column..])
    }

    /// The piece that touches the cursor.
    pub fn piece(&self) -> Option<&Range<usize>> {
        self.pieces.iter().find(|piece| piece.start <= self.column && self.column <= piece.end)
    }

    /// The forms that the mnemonic can have, in the order that the encoder tries them.
    pub fn fits(&self, target: Target) -> Vec<Fit> {
        let name = self.code[self.mnemonic.clone()].to_ascii_lowercase();
        let (stem, suffix) = Mnemonic::split_suffix(&name);
        let opcode = Mnemonic::find(stem).and_then(|mnemonic| mnemonic.on(target.processor()));
        let can_be = |form: &Form| suffix.can_choose(form) && form.has(form_flag::Y) == self.is_second_half;
        let encodings = opcode.into_iter().flat_map(|opcode| opcode.encodings_on(target));
        encodings.filter(|encoding| can_be(encoding.form())).map(|encoding| self.fit(encoding, target)).collect()
    }

    fn fit(&self, encoding: Encoding, target: Target) -> Fit {
        let form = encoding.form();
        let mut next = 0;
        let operand = |place: usize| form.iter().nth(place).filter(|slot| !slot.has(slot_flag::MODIFIER));
        let mut fit = Fit { encoding, faults: 0, active: None, takes_modifiers: false };
        for piece in &self.pieces {
            let text = &self.code[piece.clone()];
            let has_cursor = Some(piece) == self.piece();
            let may_be_vcc = text.starts_with("vcc") || has_cursor && "vcc".starts_with(text);
            if form.has(form_flag::VCC_OPTIONAL) && !may_be_vcc && operand(next).is_some_and(|it| it.kind == Kind::Vcc)
            {
                // An SGPR here is more likely the lane mask of a longer form than a source.
                fit.faults += usize::from(text.starts_with('s'));
                next += 1;
            }
            let is_past = operand(next).is_none_or(|slot| slot.has(slot_flag::OPTIONAL));
            let mut place = modifier_named(form, target, text, has_cursor && is_past);
            if let (None, Some(slot)) = (place, operand(next)) {
                fit.faults += usize::from(!(could_be(slot, text) || has_cursor && text.len() < 2));
                place = Some(next);
                // These take all the words that follow.
                next += usize::from(!matches!(slot.kind, Kind::Waitcnt | Kind::Depctr | Kind::DelayAlu));
            }
            fit.faults += usize::from(place.is_none() && !text.is_empty());
            if has_cursor {
                fit.active = place;
                fit.takes_modifiers = is_past;
            }
        }
        fit
    }
}

/// The place of the modifier that `text` spells or, if it `is_unfinished`, could come to spell.
fn modifier_named(form: &Form, target: Target, text: &str, is_unfinished: bool) -> Option<usize> {
    let word = &text[..word_length(text)];
    let mut begun = None;
    for (place, slot) in form.iter().enumerate().filter(|_| !word.is_empty()) {
        for known in signature::words(slot, target) {
            if known == word || word.strip_prefix("no") == Some(known) {
                return Some(place);
            }
            begun = begun.or((is_unfinished && known.starts_with(text)).then_some(place));
        }
    }
    begun
}

/// Judges by the first characters only, as the rest may be missing.
fn could_be(slot: &Slot, text: &str) -> bool {
    let bare = text.trim_start_matches(['-', '|']);
    if slot.kind == Kind::Token {
        return slot.word().starts_with(text);
    }
    let class = match bare.as_bytes() {
        [b'v', b'0'..=b'9' | b'[', ..] => takes::VGPR,
        [b'a', b'0'..=b'9' | b'[', ..] => takes::AGPR,
        [b's', b'0'..=b'9' | b'[', ..] => takes::SGPR,
        [b'0'..=b'9', ..] => takes::INLINE | takes::LITERAL,
        _ => return text != "off" || slot.kind == Kind::ExportSource,
    };
    match slot.kind {
        Kind::Register => {
            let has_sign = text.starts_with('-') && class & takes::INLINE == 0;
            slot.takes(class)
                && (slot.takes(takes::NEG) || !has_sign)
                && (slot.takes(takes::ABS) || !text.contains('|'))
        }
        Kind::ImageData | Kind::ImageAddress | Kind::ExportSource => slot.takes(class),
        Kind::Vcc => false,
        _ => class & takes::INLINE != 0,
    }
}

/// Splits `code` from `start` at commas and blanks, but not within brackets or around an operator.
fn split(code: &str, start: usize) -> Vec<Range<usize>> {
    let mut pieces = Vec::<Range<usize>>::new();
    let mut depth = 0u32;
    let mut is_open = false;
    let is_operator = |byte: &u8| b"+-*/%^<>~:".contains(byte);
    let bytes = code.as_bytes();
    let mut last = b',';
    for (at, &byte) in bytes.iter().enumerate().skip(start) {
        if depth == 0 && (byte == b',' || byte.is_ascii_whitespace()) {
            is_open = false;
            last = if byte == b',' { byte } else { last };
            continue;
        }
        let is_binary = is_operator(&byte) && last != b',' && bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace);
        match pieces.last_mut() {
            Some(piece) if is_open || is_binary || is_operator(&last) => piece.end = at + 1,
            _ => pieces.push(at..at + 1),
        }
        depth = (depth + u32::from(b"([{".contains(&byte))).saturating_sub(b")]}".contains(&byte).into());
        is_open = true;
        last = byte;
    }
    pieces
}
