//! Adds pieces to the current section, each with its origin.

use super::Reader;
use super::statement::Statement;
use crate::asm::state::{Expansion, Fixup, FixupKind, Mark, Pattern, Piece, PieceKind, Relaxable, Rule, Span};
use crate::asm::tasks::Task;
use crate::code::{ItemKind, marks};
use core::{num::NonZeroU32, ops::Range};

impl Reader<'_> {
    #[inline]
    pub(super) fn is_in_code(&self) -> bool {
        self.state.sections[usize::from(self.section)].is_code
    }

    /// The statement of the source that led to `statement`.
    #[inline]
    pub(super) fn site_of(&self, statement: &Statement<'_>) -> Span {
        if statement.input.call.is_some() { self.site } else { statement.span().into() }
    }

    /// Adds a piece for the last `size` raw bytes.
    #[inline(always)]
    pub(super) fn add_piece(&mut self, statement: &Statement<'_>, kind: PieceKind, size: usize) {
        let site = self.site_of(statement);
        let size = size as u32;
        let expansion = statement.input.call.and_then(|call| self.add_expansion(statement, call));
        let item = match kind {
            PieceKind::Code | PieceKind::Nop => ItemKind::Code,
            PieceKind::Padding | PieceKind::Mark => ItemKind::Padding,
            PieceKind::Descriptor | PieceKind::Zeros => ItemKind::Data,
            PieceKind::Data | PieceKind::LateData => marks::kind_of_data(&statement.input.text[statement.span().end..]),
        };
        self.state.pieces.push(Piece {
            item,
            site,
            offset: 0,
            size,
            expansion,
            section: self.section,
            target: self.target,
            kind,
        });
        let end = &mut self.state.sections[usize::from(self.section)].end;
        end.offset = end.offset.wrapping_add(size);
    }

    fn add_expansion(&mut self, statement: &Statement<'_>, call: u32) -> Option<NonZeroU32> {
        let input = statement.input;
        let state = &mut *self.state;
        let start = state.substitutions.len();
        if input.is_substituted(statement.span()) {
            state.substitutions.push_str(&input.text[statement.span()]);
        }
        state.expansions.push(Expansion {
            span: input.locate(statement.span()).into(),
            text: (start..state.substitutions.len()).into(),
            call,
            visible_definitions: state.symbols.definitions.len() as u32,
        });
        NonZeroU32::new(state.expansions.len() as u32)
    }

    /// Marks the end of the current section.
    pub(super) fn mark(&mut self, statement: &Statement<'_>) -> Mark {
        let piece = self.state.pieces.len() as u32;
        self.add_piece(statement, PieceKind::Mark, 0);
        Mark { piece, ..self.state.sections[usize::from(self.section)].end }
    }

    /// Adds a piece whose size the layout decides, and so starts a new run.
    pub(super) fn add_relaxable(&mut self, statement: &Statement<'_>, kind: PieceKind, rule: Rule, pattern: Pattern) {
        self.count_as_more(statement, 4);
        self.scratch.keep(self.state, &statement.cursor);
        self.state.relaxables.push(Relaxable { piece: self.state.pieces.len() as u32, rule, pattern });
        self.add_piece(statement, kind, 0);
        let run = self.new_run();
        self.state.sections[usize::from(self.section)].end = run;
    }

    /// The start of a run, after a new relaxable piece or section.
    pub(super) fn new_run(&self) -> Mark {
        Mark { piece: 0, run: (self.state.relaxables.len() + self.state.sections.len()) as u32, offset: 0 }
    }

    /// Leaves `task` for after the layout, with `.` at the end of the current section.
    pub(super) fn add_task(&mut self, statement: &Statement<'_>, task: Task) {
        self.count_as_more(statement, 4);
        self.scratch.keep(self.state, &statement.cursor);
        let piece = self.mark(statement).piece;
        self.state.tasks.push((piece, task));
    }

    /// Whether the current section has bytes in a file, as `.bss` has not.
    pub(super) fn has_bytes(&self) -> bool {
        self.state.sections[usize::from(self.section)].attributes.has_bytes()
    }

    /// Adds a fixup to the next piece.
    pub(super) fn add_fixup(
        &mut self,
        statement: &Statement<'_>,
        kind: FixupKind,
        offset: usize,
        size: u8,
        expression: u32,
        span: Range<usize>,
    ) {
        if self.has_bytes() {
            self.scratch.keep(self.state, &statement.cursor);
            let span = statement.place_of(span).into();
            let piece = self.state.pieces.len() as u32;
            self.state.fixups.push(Fixup { piece, offset: offset as u32, size, kind, expression, span });
        }
    }
}
