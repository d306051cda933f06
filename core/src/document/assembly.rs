//! A document whose text is the truth.

use super::{Options, assume, exact, mismatch};
use crate::asm::{self, Program, Reach};
use crate::code::Shape;
use crate::formats::paste::moved::{self, Exit, Moves};
use crate::formats::paste::{Layout, lit, source};
use crate::sorting::CompactSort;
use crate::syntax::Diagnostic;
use alloc::vec::Vec;

#[derive(Clone)]
pub(super) struct Assembly {
    /// Its source has the document's lines, without their wrapping.
    pub program: Program,
    /// About the lines of a listing that give other bytes than those beside them, or that an edit has made wrong.
    pub mismatches: Vec<Diagnostic>,
    /// The lines of a listing that lead outside it.
    pub exits: Vec<Exit>,
    base: Option<u64>,
    /// Whether lines depend on others before they reach the assembler.
    has_context: bool,
}

impl Assembly {
    pub async fn new(text: &str, layout: Layout, options: &Options) -> Self {
        let source = source::convert(text, &layout).await;
        let target = options.given_target().unwrap_or_else(|| assume::guess_from_text(text, &source.text, layout));
        let base = options.stated_base(text);
        let options = Options { default_target: Some(target), base, shape: Some(layout.detected), ..options.clone() };
        let mut program = asm::assemble_paced(source.text, &options).await;
        let is_exact = lit::command(text).is_some();
        if is_exact {
            program = asm::assemble_paced(exact::source(text, layout, &program), &options).await;
        }
        let has_listed_bytes = layout.detected == Shape::Listing && layout.shape == Shape::Assembly;
        let mut mismatches = Vec::new();
        let mut exits = Vec::new();
        if has_listed_bytes {
            mismatches = mismatch::check_assembly(text, layout, &program).await;
            // The listing of a code object has labels for all that can move.
            if program.code().linkage.original.is_none() {
                let moves = follow_moves(text, layout, &program);
                moves.patch(program.bytes_mut());
                mismatches.extend(moves.faults);
                exits = moves.exits;
                mismatches.compact_sort_by_key(|mismatch| mismatch.line);
            }
        }
        Self { program, mismatches, exits, base, has_context: source.has_context || has_listed_bytes || is_exact }
    }

    /// Takes over a program that was assembled straight from `text`, if there was no wrapping to remove.
    pub async fn reuse(mut program: Program, text: &str, layout: Layout, options: &Options) -> Self {
        let source = source::convert(text, &layout).await;
        let base = options.stated_base(text);
        let is_same = source.text == text && base == options.base && layout.detected != Shape::Listing;
        drop(source.text);
        if is_same && program.target().is_some() {
            program.describe().await;
            return Self { program, mismatches: Vec::new(), exits: Vec::new(), base, has_context: source.has_context };
        }
        Self::new(text, layout, options).await
    }

    /// Whether no other line depends on the lines `first..=last`, as they are now.
    pub fn stands_alone(&self, first: usize, last: usize) -> bool {
        let lines = self.program.lines();
        !self.has_context && self.program.stands_alone(lines.span(first).start..lines.span(last).end)
    }

    /// Replaces the lines `first..=last`, unless the whole text must be read again. Says whether all other lines give
    /// what they gave.
    pub async fn edit(
        &mut self,
        first: usize,
        last: usize,
        text: &str,
        layout: Layout,
        base: Option<u64>,
    ) -> Option<bool> {
        let source = source::convert(text, &layout).await;
        if self.has_context || source.has_context || base != self.base {
            return None;
        }
        let lines = self.program.lines();
        Some(self.program.replace(lines.span(first).start..lines.span(last).end, &source.text).await == Reach::Lines)
    }
}

fn follow_moves(text: &str, layout: Layout, program: &Program) -> Moves {
    let image = program.code();
    let place = |line: usize| {
        let items = program.items_on(line);
        let extent = |index: usize| Some(image.item(index)?.extent());
        let end = || extent(items.start.checked_sub(1)?).map(|last| last.end..last.end);
        let first = extent(items.start).or_else(end).unwrap_or_default();
        let is_numeric = program.written(items.start).is_some_and(|written| !written.has_fixup());
        (first.start..if items.is_empty() { first.start } else { first.end }, is_numeric)
    };
    moved::follow(text, layout, image, &place)
}
