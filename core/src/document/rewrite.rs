//! Turns a change of bytes into a change of text, in the spelling that the text already has.

use super::{Code, Document, Item, assembly::Assembly, item::data_text, machine::Machine};
use crate::import::Shape;
use crate::import::paste::Reader;
use crate::import::paste::line::{Line, Role, Spelling, Word, split_comment};
use crate::program::{ItemKind, assemble_line};
use crate::{Instruction, Status, Target, listing};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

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

impl Document {
    /// The edits that would give an item other bytes, in the order of the text. Labels and comments stay. There are
    /// none if the item is not written out, as in a macro, or if hex is asked to change its length.
    pub fn rewrite(&self, item: usize, bytes: &[u8]) -> Vec<Edit> {
        match (self.item(item).filter(|_| !bytes.is_empty()), &self.code) {
            (Some(item), Code::Assembly(assembly)) => {
                self.rewrite_statement(assembly, item, bytes).into_iter().collect()
            }
            (Some(item), Code::Machine(machine)) if bytes.len() == item.bytes().len() => {
                self.rewrite_words(machine, item, bytes)
            }
            _ => Vec::new(),
        }
    }

    fn rewrite_statement(&self, assembly: &Assembly, item: Item<'_>, bytes: &[u8]) -> Option<Edit> {
        let (written, line) = (assembly.item(item.index), item.line());
        if !written.calls().is_empty() || assembly.program.items_in(written.site()).len() != 1 {
            return None;
        }
        let (start, old) = (assembly.lines.span(line).start, self.line(line));
        let mut columns = written.site().start - start..written.site().end - start;
        let comment = assembly.comment_after(written.site().end);
        if comment == listing::MACHINE_CODE.trim_ascii() && !old.contains(".long") {
            let code = split_comment(old).0.trim_ascii_end();
            let words = bytes.chunks(4).map(|word| spell(word, Spelling::Number, true));
            return Some(Edit {
                line,
                columns: code.len() - code.trim_ascii_start().len()..code.len(),
                text: words.collect::<Vec<_>>().join(" "),
            });
        }
        let text = statement(item, bytes, old.get(columns.clone())?);
        if written.kind() == ItemKind::Data && listing::marks_code(comment) {
            // The comment is the old instruction's text. A remark of the user's may follow it.
            let rest = split_comment(&comment[1..]).1;
            columns.end = old.strip_suffix(rest).unwrap_or(old).trim_ascii_end().len().max(columns.end);
        }
        Some(Edit { line, columns, text })
    }

    fn rewrite_words(&self, machine: &Machine, item: Item<'_>, bytes: &[u8]) -> Vec<Edit> {
        let (extent, mut edits) = (machine.extent(item.index), Vec::new());
        let (first, last) = (item.line(), machine.line_at(extent.end - 1));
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
            let (found, start) = (&reader.line, edits.len());
            let (mut position, mut done) = (machine.paste.offsets[line], 0);
            let is_upper = is_upper(&text, found);
            for word in found.words.iter().filter(|_| found.role != Role::Fixup) {
                let old = &found.bytes[done..done + word.size];
                let byte =
                    |at: usize| bytes.get((position + at).wrapping_sub(extent.start)).copied().unwrap_or(old[at]);
                let new: Vec<u8> = (0..word.size).map(byte).collect();
                if new != old {
                    edits.push(Edit { line, columns: word.span.clone(), text: spell(&new, word.spelling, is_upper) });
                }
                (position, done) = (position + word.size, done + word.size);
            }
            if let Some(columns) =
                found.text.clone().filter(|_| machine.paste.offsets[line] == extent.start && line == first)
            {
                let new = statement(item, bytes, &text[columns.clone()]);
                let at = if found.words.first().is_some_and(|word| word.span.start < columns.start) {
                    edits.len()
                } else {
                    start
                };
                // Beside its bytes, the text needs no comment to say what they are.
                let text = if found.words.is_empty() { new } else { split_comment(&new).0.trim_ascii_end().into() };
                edits.insert(at, Edit { line, columns, text });
            }
        }
        edits
    }

    /// After an edit of a listing's line, which was `old`: if only its text changed, the edit to its bytes.
    pub(super) fn follow_text(&self, line: usize, old: &str) -> Option<Edit> {
        let read = |text| {
            let mut reader = Reader::inside(self.layout);
            let text = reader.read(text);
            Some((String::from(&text[reader.line.text?]), reader.line.bytes))
        };
        let (before, after) = (read(old).filter(|_| self.shape() == Shape::Listing)?, read(self.line(line))?);
        (before.0 != after.0 && before.1 == after.1).then(|| self.bytes_from_text(line))?
    }

    /// The edit that gives a listing's line the bytes of its text.
    pub(super) fn bytes_from_text(&self, line: usize) -> Option<Edit> {
        let mut reader = Reader::inside(self.layout);
        let (text, found) = (reader.read(self.line(line)), &reader.line);
        let (first, last) = (found.words.first().filter(|_| found.role == Role::Plain)?, found.words.last()?);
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
        let labels = self.labels().into_iter().filter(|label| label.name == name);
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

/// The statement that gives `bytes` in place of `item`, which is written as `old`.
fn statement(item: Item<'_>, bytes: &[u8], old: &str) -> String {
    let (instruction, mut text) = (Instruction::decode(item.target(), bytes), String::new());
    if item.kind() != ItemKind::Code {
        return data_text(bytes);
    }
    if instruction.bytes() != bytes {
        return data_text(bytes) + listing::MACHINE_CODE;
    }
    let is_ok = listing::write_instruction(&instruction, &mut text) == Status::Ok;
    let keeps_target = instruction.branch_offset().is_some()
        && instruction.branch_offset() == item.instruction().and_then(|old| old.branch_offset());
    match (text.rsplit_once(' '), old.rsplit_once([' ', '\t', ','])) {
        (Some((start, _)), Some((_, label)))
            if is_ok && keeps_target && !old.starts_with('.') && !old.contains(['+', '-']) =>
        {
            format!("{start} {label}")
        }
        _ => text,
    }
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
