//! Edits the bits of one instruction, and turns each change into a change of text.

mod bytes;

pub use bytes::{with_field, with_value};

use super::item::data_text;
use super::respell::{comments, respell};
use super::{Document, Edit, Item, Source};
use crate::asm::{self, Element, Trial};
use crate::code::{ItemKind, WordKind, marks};
use crate::codec::{Instruction, Status};
use crate::formats::listing;
use crate::formats::paste::{source, syntax::split_comment};
use crate::operand::FixupKind;
use crate::sorting::CompactSort;
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// A run of changes to the bits of one item.
///
/// Each change starts from the line as it was before the first, so changing a bit back gives the same text and the same
/// bytes. The editor holds only until something else changes the document.
///
/// ```
/// use wavebits_core::{Target, document::{BitEditor, Document}};
///
/// let document = Document::new("ACC = 4\nv_add_f32 v[ACC], 1.5, v1", Target::new("gfx900", "")?.into());
/// let mut editor = BitEditor::new(&document, 0).unwrap();
/// let edit = &editor.flip(&document, 0, 10).edits[0];
/// assert_eq!((edit.line, &document.line(1)[edit.columns.clone()], &*edit.text), (1, "1", "3"));
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct BitEditor {
    item: usize,
    /// The item's first line and its bytes, before the first change.
    line: String,
    bytes: Vec<u8>,
    /// Where the statement stands in that line, unless it is bare hex.
    columns: Option<Range<usize>>,
    /// The latest bytes, and after them any that a shorter instruction had no room for.
    held: Vec<u8>,
}

/// What a change of bits does to the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite {
    /// In the order of the text. There are none if the bytes stay as they are.
    pub edits: Vec<Edit>,
    /// A sentence for the user, if the line no longer names a symbol that it named.
    pub note: Option<String>,
}

/// A statement for new bytes.
pub(super) struct Statement {
    pub code: String,
    /// For a directive, the comment that marks its bytes as an instruction.
    pub comment: String,
    note: Option<String>,
}

impl BitEditor {
    /// `None` if the item is not written out in the text, as in a macro.
    pub fn new(document: &Document, item: usize) -> Option<Self> {
        let item = document.item(item)?;
        let line = document.line(item.line());
        let columns = match document.program().zip(item.written()) {
            Some((program, written)) => {
                let columns = written.columns()?;
                // A line of bare hex reaches the assembler as a directive.
                let is_hex =
                    program.source()[written.site().end..].starts_with(marks::MACHINE_CODE) && !line.contains(".long");
                if is_hex { None } else { Some(line.get(columns.clone()).and(Some(columns))?) }
            }
            None => document.statement_on(item.line()),
        };
        let bytes = Vec::from(item.bytes());
        Some(Self { item: item.index(), line: line.into(), held: bytes.clone(), bytes, columns })
    }

    /// The index of its item.
    pub fn item(&self) -> usize {
        self.item
    }

    /// Inverts a bit of the [piece](Document::explain_pieces) that starts `offset` bytes into the item.
    pub fn flip(&mut self, document: &Document, offset: usize, bit: u32) -> Rewrite {
        let Some(item) = document.item(self.item) else { return Rewrite::default() };
        let mut bytes = Vec::from(item.bytes());
        let at = offset + bit as usize / 8;
        let Some(byte) = bytes.get_mut(at) else { return Rewrite::default() };
        *byte ^= 1 << (bit % 8);
        if self.can_resize(item) {
            let all = [&bytes, self.held.get(bytes.len()..).unwrap_or_default()].concat();
            let resized = bytes::whole_instruction(item.target(), all);
            // The second half of a fused instruction may stop being part of it, and must not take the bit away.
            if at < resized.len() {
                bytes = resized;
            }
        }
        self.write(item, &bytes)
    }

    /// Puts `bytes` in place of the instruction that starts `offset` bytes into the item.
    pub fn set(&mut self, document: &Document, offset: usize, bytes: &[u8]) -> Rewrite {
        let Some(item) = document.item(self.item).filter(|_| !bytes.is_empty()) else { return Rewrite::default() };
        if self.can_resize(item) {
            return self.write(item, bytes);
        }
        let mut whole = Vec::from(item.bytes());
        let instruction = || Instruction::decode(item.target(), whole.get(offset..).unwrap_or_default()).bytes().len();
        let size = document.word_kind().map_or_else(instruction, WordKind::size);
        whole.iter_mut().skip(offset).take(size).zip(bytes).for_each(|(old, new)| *old = *new);
        self.write(item, &whole)
    }

    /// Hex and data keep their length, and what follows a change is read anew.
    fn can_resize(&self, item: Item<'_>) -> bool {
        let is_statement = item.written().is_some() && self.columns.is_some();
        let first = Instruction::decode(item.target(), &self.bytes);
        is_statement
            && item.kind() == ItemKind::Code
            && first.bytes() == self.bytes
            && first.status() != Status::Truncated
    }

    pub(super) fn write(&mut self, item: Item<'_>, bytes: &[u8]) -> Rewrite {
        self.held.splice(..bytes.len().min(self.held.len()), bytes.iter().copied());
        let statement = self.columns.clone().map(|columns| self.statement(item, &self.line[columns], bytes));
        let document = item.document;
        let line = item.line();
        let edits = match (&document.source, self.columns.clone().zip(statement.as_ref())) {
            (Source::Assembly(_), Some((columns, statement))) => {
                let new = if bytes == self.bytes { self.line.clone() } else { self.line_with(columns, statement) };
                Edit::between(line, document.line(line), &new).into_iter().collect()
            }
            _ if bytes.len() != item.bytes().len() => Vec::new(),
            (Source::Assembly(_), None) => document.rewrite_hex_line(item, bytes),
            (Source::Machine(machine), _) => document.rewrite_words(machine, item, bytes, statement.as_ref()),
        };
        Rewrite { edits, note: statement.and_then(|statement| statement.note) }
    }

    /// The line of assembly, with its label and its comments.
    fn line_with(&self, columns: Range<usize>, statement: &Statement) -> String {
        let line = &self.line;
        let (between, comment) = split_comment(&line[columns.end..]);
        let between = between.trim_ascii_end();
        let mut rest = &line[columns.end + between.len()..];
        if line[columns.clone()].starts_with('.') && marks::marks_code(comment) {
            // The comment is the old instruction's text. A remark of the user's may follow it.
            let remark = split_comment(&comment[1..]).1;
            rest = &line[line[..line.len() - remark.len()].trim_ascii_end().len()..];
        }
        [&line[..columns.start], &statement.code, between, &statement.comment, rest].concat()
    }

    /// What gives `bytes` in place of `typed`.
    fn statement(&self, item: Item<'_>, typed: &str, bytes: &[u8]) -> Statement {
        let plain = |code, comment: &str| Statement { code, comment: comment.into(), note: None };
        let new = Instruction::decode(item.target(), bytes);
        if bytes == self.bytes && !typed.starts_with('.') {
            return plain(typed.into(), "");
        } else if item.kind() != ItemKind::Code {
            return data(item, typed, &self.bytes, bytes);
        } else if new.bytes() != bytes {
            return plain(data_text(bytes), marks::MACHINE_CODE);
        }
        let before = read(item, typed);
        let fits = |text: &str| read(item, text).is_some_and(|trial| self.bytes_of(&trial, before.as_ref()) == bytes);
        let respelled = before.as_ref().and_then(|before| {
            // A text names either halves or whole registers throughout, whichever of them LLVM prints on its target.
            let mut modes = [item.target(), item.target().with_true16(!item.target().is_true16())];
            modes.compact_sort_by_key(|&mode| !Instruction::decode(mode, &self.bytes).has_form_of(&before.instruction));
            let [old, typed_mode, own_mode] = [(modes[0], &*self.bytes), (modes[0], bytes), (item.target(), bytes)]
                .map(|(mode, bytes)| Instruction::decode(mode, bytes));
            [typed_mode, own_mode].iter().find_map(|new| respell(typed, &before.origin, &old, new, &fits))
        });
        let mut statement = plain(respelled.unwrap_or_default(), "");
        if statement.code.is_empty() {
            listing::write_instruction(&new, &mut statement.code);
            statement.comment = statement.code.split_off(statement.code.find(" ;").unwrap_or(statement.code.len()));
        }
        let mut lost = before.map(|before| before.symbols).unwrap_or_default();
        if !statement.comment.is_empty() && (!lost.is_empty() || typed.contains("/*")) {
            statement.comment += &format!(" ; was: {typed}");
        }
        for kept in read(item, &statement.code).map(|after| after.symbols).unwrap_or_default() {
            lost.iter().position(|name| *name == kept).map(|index| lost.remove(index));
        }
        Statement { note: loss(lost), ..statement }
    }

    /// The bytes that a statement would give. An expression that waits for the layout keeps the value that it had.
    fn bytes_of(&self, trial: &Trial, before: Option<&Trial>) -> Vec<u8> {
        let mut bytes = Vec::from(trial.instruction.bytes());
        let Some((kind, offset)) = trial.fixup else { return bytes };
        if bytes.len() != self.bytes.len() || before.is_none_or(|before| before.fixup != trial.fixup) {
            return Vec::new();
        }
        let place = if kind == FixupKind::Branch { 0..2 } else { offset.into()..bytes.len() };
        bytes[place.clone()].copy_from_slice(&self.bytes[place]);
        bytes
    }
}

/// Reads `statement` as if it stood in the place of `item`.
fn read(item: Item<'_>, statement: &str) -> Option<Trial> {
    let statement = source::convert_statement(statement);
    match item.written() {
        Some(written) => written.try_instead(item.target(), &statement),
        None => asm::try_alone(item.target(), &statement),
    }
}

/// In a list such as `.long A, 5`, only the element that changed becomes a number.
fn data(item: Item<'_>, typed: &str, old: &[u8], new: &[u8]) -> Statement {
    let (directive, list) = typed.split_at(typed.find([' ', '\t']).unwrap_or(typed.len()));
    let code = data_list(directive, list, old, new).unwrap_or_else(|| data_text(new));
    let is_symbol = |word: &&str| item.document.program().is_some_and(|program| program.has_symbol(word));
    let names = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_.$".contains(c));
        words.filter(is_symbol).map(String::from).collect()
    };
    let mut lost = names(list);
    let kept = names(&code);
    lost.retain(|name| !kept.contains(name));
    Statement { code, comment: String::new(), note: loss(lost) }
}

fn data_list(directive: &str, list: &str, old: &[u8], new: &[u8]) -> Option<String> {
    let element = asm::element(directive)?;
    let mut texts = list.split(',').map(String::from).collect::<Vec<_>>();
    let size = match element {
        Element::Integer(size) => size.into(),
        Element::Single => 4,
        Element::Double => 8,
        _ => return None,
    };
    (size * texts.len() == old.len() && old.len() == new.len()).then_some(())?;
    let pairs = texts.iter_mut().zip(old.chunks(size).zip(new.chunks(size)));
    for (text, (_, new)) in pairs.filter(|(_, (old, new))| old != new) {
        let bits = new.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let number = match element {
            Element::Single => format!("{:?}", Some(f32::from_bits(bits as u32)).filter(|it| it.is_finite())?),
            Element::Double => format!("{:?}", Some(f64::from_bits(bits)).filter(|it| it.is_finite())?),
            _ => format!("{bits:#0width$x}", width = 2 + 2 * size),
        };
        *text = format!("{} {number}", comments(text));
    }
    Some([directive, &texts.join(",")].concat())
}

fn loss(mut symbols: Vec<String>) -> Option<String> {
    symbols.compact_sort();
    symbols.dedup();
    let kind = if symbols.len() > 1 { "symbols" } else { "symbol" };
    let names: Vec<_> = symbols.iter().map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| format!("The line no longer names the {kind} {}. Undo brings it back.", all_of(&names)))
}
