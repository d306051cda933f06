//! A document whose text is the truth.

use super::{Options, assume, mismatch};
use crate::asm::{self, Program, Reach};
use crate::code::Shape;
use crate::formats::paste::{Layout, source};
use crate::syntax::Diagnostic;
use alloc::vec::Vec;

#[derive(Clone)]
pub(super) struct Assembly {
    /// Its source has the document's lines, without their wrapping.
    pub program: Program,
    /// About the lines of a listing that give other bytes than those beside them.
    pub mismatches: Vec<Diagnostic>,
    base: u64,
    /// Whether lines depend on others before they reach the assembler.
    has_context: bool,
}

impl Assembly {
    pub fn new(text: &str, layout: Layout, options: &Options) -> Self {
        let source = source::convert(text, &layout);
        let target = options.given_target().unwrap_or_else(|| assume::guess_from_text(text, &source.text, layout));
        let base = options.base_in(text);
        let options =
            Options { default_target: Some(target), base: Some(base), shape: Some(layout.detected), ..options.clone() };
        let program = asm::assemble(source.text, &options);
        let has_listed_bytes = layout.detected == Shape::Listing && layout.shape == Shape::Assembly;
        let mismatches = if has_listed_bytes { mismatch::check_assembly(text, layout, &program) } else { Vec::new() };
        Self { program, mismatches, base, has_context: source.has_context || has_listed_bytes }
    }

    /// Takes over a program that was assembled straight from `text`, if there was no wrapping to remove.
    pub fn reuse(program: Program, text: &str, layout: Layout, options: &Options) -> Self {
        let source = source::convert(text, &layout);
        let base = options.base_in(text);
        let is_same = source.text == text && base == options.base.unwrap_or(0) && layout.detected != Shape::Listing;
        drop(source.text);
        if is_same && program.target().is_some() {
            return Self { program, mismatches: Vec::new(), base, has_context: source.has_context };
        }
        Self::new(text, layout, options)
    }

    /// Replaces the lines `first..=last`, unless the whole text must be read again. Says whether all other lines give
    /// what they gave.
    pub fn edit(&mut self, first: usize, last: usize, text: &str, layout: Layout, base: u64) -> Option<bool> {
        let source = source::convert(text, &layout);
        if self.has_context || source.has_context || base != self.base {
            return None;
        }
        let lines = self.program.lines();
        Some(self.program.replace(lines.span(first).start..lines.span(last).end, &source.text) == Reach::Lines)
    }
}
