//! What a program shows of each statement and label.

use super::image::{Expansion, Piece, PieceKind};
use super::trial::{self, Trial};
use super::{Call, Location, Program, patch};
use crate::code::ItemKind;
use crate::codec::{Instruction, Origin};
use crate::isa::Target;
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// The bytes that one statement gave. There is at least one.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    program: &'a Program,
    index: u32,
}

impl<'a> Item<'a> {
    pub(super) fn new(program: &'a Program, piece: u32) -> Self {
        Self { program, index: piece }
    }

    fn piece(self) -> &'a Piece {
        self.program.image.piece(self.index)
    }

    fn expansion(self) -> Option<&'a Expansion> {
        self.program.image.expansion(self.piece())
    }

    /// What it holds.
    pub fn kind(self) -> ItemKind {
        match self.piece().kind {
            PieceKind::Code | PieceKind::Nop => ItemKind::Code,
            PieceKind::Data | PieceKind::LateData => ItemKind::Data,
            PieceKind::Padding | PieceKind::Mark => ItemKind::Padding,
        }
    }

    /// The address of its first byte.
    pub fn address(self) -> u64 {
        let offset = self.program.image.section(self.piece()).start + u64::from(self.piece().offset);
        self.program.options.base.unwrap_or(0).wrapping_add(offset)
    }

    /// Its bytes.
    pub fn bytes(self) -> &'a [u8] {
        let piece = self.piece();
        &self.program.image.section(piece).bytes[piece.offset as usize..][..piece.size as usize]
    }

    /// The name of its section.
    pub fn section(self) -> &'a str {
        &self.program.image.section(self.piece()).name
    }

    /// The target in force. Only data and padding can lack one.
    pub fn target(self) -> Option<Target> {
        self.piece().target
    }

    /// The range of the source that led to it: its own statement, or the outermost macro call, loop or `.include`.
    pub fn site(self) -> Range<usize> {
        self.piece().site.range()
    }

    /// Where its statement is written, which may be in the body of a macro.
    pub fn location(self) -> Location {
        self.program.image.location(self.piece())
    }

    /// The calls that led to it, innermost first.
    pub fn calls(self) -> Vec<Call> {
        self.program.image.calls(self.expansion().map(|expansion| expansion.call))
    }

    /// Its statement, with macro arguments filled in.
    pub fn statement(self) -> &'a str {
        if self.piece().kind == PieceKind::Nop {
            return "s_nop 0";
        }
        self.program.image.substituted(self.piece()).unwrap_or_else(|| {
            let Location { file, span } = self.location();
            self.program.file(file).and_then(|(_, text)| text.get(span)).unwrap_or_default()
        })
    }

    /// The instruction, if it is code.
    pub fn instruction(self) -> Option<Instruction> {
        self.target().filter(|_| self.kind() == ItemKind::Code).map(|target| Instruction::decode(target, self.bytes()))
    }

    /// How the instruction was typed. The spans count from the start of [`statement`](Self::statement).
    pub fn origin(self) -> Option<Origin> {
        let target = self.target().filter(|_| self.kind() == ItemKind::Code)?;
        Some(self.try_instead(target, self.statement())?.origin)
    }

    /// Reads another statement with the symbols that this one sees.
    pub(crate) fn try_instead(self, target: Target, statement: &str) -> Option<Trial> {
        let image = &self.program.image;
        let clock = self.expansion().map_or_else(|| image.symbols.clock_at(self.piece().site.start), |it| it.clock);
        trial::try_in(image, clock, target, statement)
    }

    /// Whether its bytes are the final ones: no label that it names is undefined, out of reach or left to the linker.
    pub(crate) fn is_resolved(self) -> bool {
        patch::is_resolved(&self.program.image, self.index)
    }

    /// What the bytes cannot say: that the linker will fill them in, or why the assembler added them.
    pub fn note(self) -> Option<String> {
        patch::note(&self.program.image, self.index)
    }
}

/// A name for an address.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label<'a> {
    /// The name.
    pub name: &'a str,
    /// The address.
    pub address: u64,
    /// The range of the source that led to it, as for [`Item::site`].
    pub site: Range<usize>,
    /// Whether a kernel starts here.
    pub is_kernel: bool,
}
