//! Explains an item with all that its document knows: labels, how it was typed, and the code around it.

use super::item::data_text;
use super::{Document, Item};
use crate::asm::Written;
use crate::code::{self, ItemKind, descriptor};
use crate::codec::{Instruction, Status};
use crate::explain::{Explanation, Note};
use crate::syntax::{Cursor, Level};
use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

/// The most bytes of data in one explanation.
const DATA_PIECE: usize = 16;

impl Document {
    /// Explains an item. For a long run of data or padding, this is its first piece.
    pub fn explain(&self, item: usize) -> Option<Explanation> {
        self.explain_pieces(item).next()
    }

    /// For a line within `.amdhsa_kernel`: the descriptor's item, and the lowest of its bits that the line sets.
    pub fn bit_of_setting(&self, line: usize) -> Option<(Item<'_>, usize)> {
        let item = self.item(self.items_on(line).start.checked_sub(1)?).filter(|it| it.code.descriptor().is_some())?;
        let name = Cursor::new(self.line(line), 0).name()?.strip_prefix(".amdhsa_")?;
        Some((item, descriptor::find(item.target().processor(), name).ok()?.bits.low))
    }

    /// Explains all the bytes of an item: an instruction at once, padding and descriptors a word at a time, and data in
    /// short runs.
    pub fn explain_pieces(&self, item: usize) -> impl Iterator<Item = Explanation> {
        let item = self.item(item);
        let mut position = 0;
        core::iter::from_fn(move || {
            let piece = item.filter(|item| position < item.bytes().len())?.explain_piece(position);
            position += piece.size.max(1);
            Some(piece)
        })
    }
}

fn note(message: String) -> Note {
    Note { level: Level::Info, message }
}

impl Item<'_> {
    fn explain_piece(self, position: usize) -> Explanation {
        let rest = &self.bytes()[position..];
        let address = self.address().wrapping_add(position as u64);
        if let Some(kind) = self.document.word_kind() {
            return Explanation::words(kind, self.target().processor(), rest, address);
        }
        let decode = |size: usize| Instruction::decode(self.target(), &rest[..rest.len().min(size)]);
        let mut explanation = match self.kind() {
            ItemKind::Code => {
                let instruction = self.instruction().filter(|_| position == 0).unwrap_or_else(|| decode(usize::MAX));
                self.explain_instruction(&instruction, address)
            }
            ItemKind::Padding if rest.len().is_multiple_of(4) && decode(4).status() == Status::Ok => {
                Explanation::new(&decode(4), address, None)
            }
            ItemKind::Padding => explain_data(&rest[..(rest.len() - 1) % 4 + 1], address),
            _ => match self.code.descriptor() {
                Some((whole, start)) => {
                    let mut explanation = explain_data(&rest[..rest.len().min(4)], address);
                    explanation.add_descriptor(self.target().processor(), whole, start + position);
                    explanation
                }
                None => explain_data(&rest[..rest.len().min(DATA_PIECE)], address),
            },
        };
        // An expression with no value has its own error.
        let notes = self.code.notes_in(position..position + explanation.size).map(|(_, found)| found);
        explanation
            .notes
            .extend(notes.filter(|&found| *found != code::Note::Unresolved).map(|found| note(found.to_string())));
        if position == 0 {
            explanation.notes.extend(self.remarks().into_iter().map(note));
        }
        explanation
    }

    /// The one place where an instruction meets its context.
    fn explain_instruction(self, instruction: &Instruction, address: u64) -> Explanation {
        let origin = self.written().and_then(Written::origin);
        let mut explanation = Explanation::new(instruction, address, origin.as_ref());
        explanation.typed = self.written().map(|written| written.statement().into());
        explanation.branch.take_if(|_| !self.code.is_resolved());
        self.add_context(instruction, &mut explanation);
        if let Some(branch) = &mut explanation.branch {
            branch.label = self.name_of(branch.target);
        }
        explanation
    }

    /// The label at `address`. In machine code, which has few, it may be the one before it and a distance.
    fn name_of(self, address: u64) -> Option<String> {
        let symbol = self.code.symbol_near(address)?;
        match address.wrapping_sub(symbol.address) {
            0 => Some(symbol.name.clone()),
            _ if self.written().is_some() || self.item_near(address).is_none() => None,
            distance => Some(format!("{}+{distance:#x}", symbol.name)),
        }
    }

    /// What data stands for.
    fn remarks(self) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.kind() == ItemKind::Data && self.written().is_some() {
            let instruction = Instruction::decode(self.target(), self.bytes());
            if instruction.bytes() == self.bytes() && instruction.status() == Status::Ok {
                remarks.push(format!("As an instruction, these bytes are `{instruction}`."));
            }
        }
        remarks
    }
}

fn explain_data(bytes: &[u8], address: u64) -> Explanation {
    Explanation::data(bytes, address, data_text(bytes))
}
