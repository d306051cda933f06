//! How each item of a program is written in its source.

use super::Program;
use super::report::Location;
use super::state::{Piece, PieceKind};
use super::trial::{self, Trial};
use crate::code::item::Extent;
use crate::codec::Origin;
use crate::isa::Target;
use crate::syntax::Frame;
use alloc::vec::Vec;
use core::ops::Range;

/// The statement that gave an item.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    program: &'a Program,
    index: u32,
    piece: &'a Piece,
}

impl Program {
    /// The statement that gave the item at `index` of the [`code`](Self::code).
    pub fn written(&self, index: usize) -> Option<Written<'_>> {
        let index = self.code.items.all.get(index)?.origin;
        Some(Written { program: self, index, piece: self.state.piece(index) })
    }

    /// The indices of the items that a line led to.
    pub(crate) fn items_on(&self, line: usize) -> Range<usize> {
        let span = self.lines().span(line);
        let site = |item: &Extent| self.state.piece(item.origin).site.start as usize;
        let first = |position| self.code.items.all.partition_point(|item| site(item) < position);
        first(span.start)..first(span.end + 1)
    }

    /// The same as [`line_of`](Self::line_of), for a piece that a program with no statements lacks.
    pub(crate) fn try_line_of(&self, piece: u32) -> Option<usize> {
        ((piece as usize) < self.state.pieces.len()).then(|| self.line_of(piece))
    }

    /// The line that led to a byte of the [`code`](Self::code). It looks at every piece, since data has no items.
    pub(super) fn line_of_byte(&self, offset: usize) -> Option<usize> {
        let state = &self.state;
        let holds = |piece: &Piece| {
            let start = state.offset_in_image(piece);
            state.section(piece).attributes.has_bytes() && (start..start + piece.size as usize).contains(&offset)
        };
        Some(self.line_of(state.pieces.iter().position(holds)? as u32))
    }

    /// The line that led to a piece.
    pub(crate) fn line_of(&self, piece: u32) -> usize {
        self.lines().line_at(self.state.piece(piece).site.start as usize)
    }
}

impl<'a> Written<'a> {
    /// The range of the source that led to it: its own statement, or the outermost macro call, loop or `.include`.
    pub fn site(self) -> Range<usize> {
        self.piece.site.range()
    }

    /// The bytes of its line that it takes, unless it comes from a macro, a loop or another file.
    pub(crate) fn columns(self) -> Option<Range<usize>> {
        let lines = self.program.lines();
        let start = lines.span(lines.line_at(self.site().start)).start;
        let is_own = self.piece.expansion.is_none() && self.piece.kind != PieceKind::Nop;
        is_own.then(|| self.site().start - start..self.site().end - start)
    }

    /// If it comes from a macro, a loop or another file: where it is written, and then each call, innermost first.
    pub(crate) fn trace(self) -> Vec<Frame> {
        let Program { state, .. } = self.program;
        let Some(expansion) = state.expansion(self.piece) else { return Vec::new() };
        let calls = state.calls(Some(expansion.call)).into_iter();
        let calls = calls.map(|call| self.program.frame(&call.location, Some(call.name)));
        [self.program.frame(&state.location(self.piece), None)].into_iter().chain(calls).collect()
    }

    /// Whether it is written in the source itself, and not in a file that this includes.
    pub(crate) fn is_in_source(self) -> bool {
        self.program.state.location(self.piece).file == 0
    }

    /// Whether some of its bytes come from a label, or from another value that waited for the layout.
    pub(crate) fn has_fixup(self) -> bool {
        self.program.state.fixups.binary_search_by_key(&self.index, |fixup| fixup.piece).is_ok()
    }

    /// The statement, with macro arguments filled in.
    pub fn statement(self) -> &'a str {
        if self.piece.kind == PieceKind::Nop {
            return "s_nop 0";
        }
        self.program.state.substituted(self.piece).unwrap_or_else(|| {
            let Location { file, span } = self.program.state.location(self.piece);
            self.program.file(file).1.get(span).unwrap_or_default()
        })
    }

    /// How the instruction was typed. The spans count from the start of [`statement`](Self::statement).
    pub fn origin(self) -> Option<Origin> {
        let target = self.piece.target.filter(|_| matches!(self.piece.kind, PieceKind::Code | PieceKind::Nop))?;
        Some(self.try_instead(target, self.statement())?.origin)
    }

    /// Reads another statement with the symbols that this one sees.
    pub(crate) fn try_instead(self, target: Target, statement: &str) -> Option<Trial> {
        let state = &self.program.state;
        let visible_definitions = state
            .expansion(self.piece)
            .map_or_else(|| state.symbols.definitions_before(self.piece.site.start), |it| it.visible_definitions);
        trial::try_in(state, visible_definitions, target, statement)
    }
}
