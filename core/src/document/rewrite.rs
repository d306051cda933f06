//! Turns a change of bytes into a change of text, in the spelling that the text already has.

use super::bits::Statement;
use super::machine::Machine;
use super::{BitEditor, Document, Item};
use crate::asm::assemble_line;
use crate::code::Shape;
use crate::codec::Instruction;
use crate::formats::paste::line::{Line, Role, Spelling, Word};
use crate::formats::paste::{Reader, source};
use crate::isa::Target;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use hashbrown::HashMap;

/// More pairs of a new and an old line than typing makes. Lines that are pasted keep their bytes.
const MOST_PAIRS: usize = 50_000;

/// A change within one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The line.
    pub line: usize,
    /// The columns to replace.
    pub columns: Range<usize>,
    /// What to put there.
    pub text: String,
}

impl Edit {
    /// The smallest edit that makes `new` of `old`, if they differ.
    pub(super) fn between(line: usize, old: &str, new: &str) -> Option<Self> {
        let width = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let start: usize = old.chars().zip(new.chars()).map_while(width).sum();
        let end: usize = old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(width).sum();
        (old != new).then(|| Self { line, columns: start..old.len() - end, text: new[start..new.len() - end].into() })
    }
}

impl Document {
    /// The edits that would give an item other bytes, in the order of the text. Only the operands that differ change.
    /// There are none if the item is not written out, as in a macro, or if hex is asked to change its length.
    /// [`BitEditor`] does the same for a run of changes.
    pub fn rewrite(&self, item: usize, bytes: &[u8]) -> Vec<Edit> {
        match BitEditor::new(self, item).zip(self.item(item)) {
            Some((mut editor, item)) if !bytes.is_empty() => editor.write(item, bytes).edits,
            _ => Vec::new(),
        }
    }

    /// The edits to a line of hex that stands among instructions.
    pub(super) fn rewrite_hex_line(&self, item: Item<'_>, bytes: &[u8]) -> Vec<Edit> {
        let text = self.layout.wrapping.inside().unwrap(self.line(item.line()));
        word_edits(item.line(), &text, &source::hex_words(&text), &|at| bytes.get(at).copied())
    }

    /// The edits to machine code. In a listing, `statement` is the new text beside the bytes.
    pub(super) fn rewrite_words(
        &self,
        machine: &Machine,
        item: Item<'_>,
        bytes: &[u8],
        statement: Option<&Statement>,
    ) -> Vec<Edit> {
        let extent = item.code.extent();
        let mut edits = Vec::new();
        let first = item.line();
        let last = machine.paste.line_at(extent.end - 1);
        // Only an array needs the lines before it.
        let (mut reader, from) = if self.shape() == Shape::Array {
            (Reader::new(self.layout), 0)
        } else {
            (Reader::inside(self.layout), first)
        };
        for line in from..=last {
            let text = reader.read(self.line(line));
            if line < first {
                continue;
            }
            let found = &reader.line;
            let start = edits.len();
            let byte = |at: usize| bytes.get((machine.paste.offsets[line] + at).wrapping_sub(extent.start)).copied();
            edits.extend(word_edits(line, &text, found, &byte));
            let is_first = machine.paste.offsets[line] == extent.start && line == first;
            if let Some((columns, new)) = found.text.clone().zip(statement).filter(|_| is_first) {
                let at = if found.words.first().is_some_and(|word| word.span.start < columns.start) {
                    edits.len()
                } else {
                    start
                };
                // Beside its bytes, the text needs no comment to say what they are.
                let text = [&*new.code, if found.words.is_empty() { &new.comment } else { "" }].concat();
                edits.insert(at, Edit { line, columns, text });
            }
        }
        edits
    }

    /// For a listing that was `old` some edits ago: the edits to the bytes of those lines whose text alone has changed.
    pub fn follow_texts(&self, old: &Self) -> Vec<Edit> {
        // Lines can be alike, so each of one text accounts for only one of the other.
        let only_in = |one: &Self, other: &Self| {
            let mut counts: HashMap<&str, isize> = HashMap::new();
            (0..other.line_count()).for_each(|line| *counts.entry(other.line(line)).or_default() += 1);
            let is_extra = |&line: &usize| {
                counts.get_mut(one.line(line)).is_none_or(|count| core::mem::replace(count, *count - 1) <= 0)
            };
            Vec::from_iter((0..one.line_count()).filter(is_extra))
        };
        let [changed, gone] = [only_in(self, old), only_in(old, self)];
        if changed.len().saturating_mul(gone.len()) > MOST_PAIRS {
            return Vec::new();
        }
        let follow = |line| gone.iter().find_map(|&before| self.follow_text(line, old.line(before)));
        changed.into_iter().filter_map(follow).collect()
    }

    /// After an edit of a listing's line, which was `old`: if only its text changed, the edit to its bytes.
    pub(super) fn follow_text(&self, line: usize, old: &str) -> Option<Edit> {
        let read = |text| {
            let mut reader = Reader::inside(self.layout);
            let text = reader.read(text);
            Some((String::from(&text[reader.line.text?]), reader.line.bytes))
        };
        let before = read(old).filter(|_| self.shape() == Shape::Listing)?;
        let after = read(self.line(line))?;
        (before.0 != after.0 && before.1 == after.1).then(|| self.bytes_from_text(line))?
    }

    /// The edit that gives a listing's line the bytes of its text.
    pub(super) fn bytes_from_text(&self, line: usize) -> Option<Edit> {
        let mut reader = Reader::inside(self.layout);
        let text = reader.read(self.line(line));
        let found = &reader.line;
        let first = found.words.first().filter(|_| found.role == Role::Plain)?;
        let last = found.words.last()?;
        let item = self.item(self.items_on(line).next()?)?;
        let bytes = self
            .assemble_at(item, &text[found.text.clone()?])
            .filter(|bytes| *bytes != found.bytes && !bytes.is_empty())?;
        // umr has a line for each dword, so there an instruction cannot be changed from its first line alone.
        let (bytes, rest) = if text.contains("pgm[") { bytes.split_at_checked(4)? } else { (&bytes[..], &[][..]) };
        if text.contains("pgm[") && Some(rest) != item.bytes().get(4..) {
            return None;
        }
        let separator = found.words.get(1).map_or(" ", |second| &text[first.span.end..second.span.start]);
        let words: Vec<String> =
            bytes.chunks(first.size).map(|word| spell(word, Spelling::Number, is_upper(&text, found))).collect();
        Some(Edit { line, columns: first.span.start..last.span.end, text: words.join(separator) })
    }

    /// Assembles `statement` in the place of `item`, where it may branch to one of the document's labels.
    fn assemble_at(&self, item: Item<'_>, statement: &str) -> Option<Vec<u8>> {
        let (start, name) = statement.rsplit_once([' ', '\t', ',']).unwrap_or_default();
        let labels = self.symbols().iter().filter(|label| label.name == name);
        let distance = labels
            .map(|label| label.address.wrapping_sub(item.address()) as i64)
            .min_by_key(|distance| distance.unsigned_abs());
        let numeric = distance.and_then(|distance| {
            assemble(item.target(), &format!("{start} {}", i16::try_from(distance / 4 - 1).ok()?))
        });
        let is_branch = |bytes: &Vec<u8>| Instruction::decode(item.target(), bytes).branch_offset().is_some();
        numeric.filter(is_branch).or_else(|| assemble(item.target(), statement))
    }
}

fn assemble(target: Target, statement: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    assemble_line(target, statement, &mut bytes).ok().map(|()| bytes)
}

/// The edits to those words of a line in which `byte` gives a new value, by its place in the line.
fn word_edits(line: usize, text: &str, found: &Line, byte: &dyn Fn(usize) -> Option<u8>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut done = 0;
    let is_upper = is_upper(text, found);
    for word in found.words.iter().filter(|_| found.role != Role::Fixup) {
        let old = &found.bytes[done..done + word.size];
        let new: Vec<u8> = (0..word.size).map(|at| byte(done + at).unwrap_or(old[at])).collect();
        if new != old {
            edits.push(Edit { line, columns: word.span.clone(), text: spell(&new, word.spelling, is_upper) });
        }
        done += word.size;
    }
    edits
}

/// Whether the line writes hex in upper case. With no letter to judge by, LLVM's habit for dwords decides.
fn is_upper(text: &str, line: &Line) -> bool {
    let letter = |word: &Word| text[word.span.clone()].chars().find(char::is_ascii_alphabetic);
    line.words.iter().find_map(letter).map_or(text.contains("//"), |letter| letter.is_ascii_uppercase())
}

fn spell(bytes: &[u8], spelling: Spelling, is_upper: bool) -> String {
    let pair = |byte: &u8| if is_upper { format!("{byte:02X}") } else { format!("{byte:02x}") };
    match spelling {
        Spelling::Number => bytes.iter().rev().map(pair).collect(),
        Spelling::Memory => bytes.iter().map(pair).collect(),
        Spelling::Decimal => format!("{}", bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))),
        Spelling::Character => format!("\\x{:02x}", bytes[0]),
    }
}
