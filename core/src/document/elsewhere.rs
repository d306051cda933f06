//! Finds the targets on which a source assembles, when it fails on its own.

use super::assembly::Assembly;
use super::{Document, Options};
use crate::asm::try_alone;
use crate::code::Shape;
use crate::formats::fit;
use crate::formats::paste::syntax::{is_instruction, split_comment, split_labels};
use crate::isa::{Generation, Target};
use crate::pace;
use crate::syntax::{Diagnostic, DiagnosticKind, Level};
use alloc::vec::Vec;

/// A longer text is not assembled again for each target, and only its failing lines are tried.
const MOST_ASSEMBLED: usize = 16 << 10;
const MOST_LINES: usize = 16;

impl Document {
    /// Whether [`targets_that_assemble`](Self::targets_that_assemble) tries all of the text.
    pub(super) fn is_tried_whole(&self) -> bool {
        self.text.len() <= MOST_ASSEMBLED && !self.text.contains(".inc")
    }

    /// At most one target of each generation.
    pub(super) fn targets_that_assemble(&self) -> Vec<Target> {
        if !matches!(self.shape(), Shape::Assembly | Shape::Listing) || self.count(Level::Error) == 0 {
            return Vec::new();
        }
        let lines = core::iter::successors(self.next_problem(0), |line| self.next_problem(line + 1));
        let errors = lines.take(4 * MOST_LINES).flat_map(|line| self.problems_on(line));
        // A line that is still being typed fails everywhere, and must cost no search.
        let mut failing = Vec::new();
        for error in errors.filter(|problem| problem.level == Level::Error).take(MOST_LINES) {
            if !may_depend_on_target(&error) {
                return Vec::new();
            }
            let text = self.statement_on(error.line).and_then(|columns| self.line(error.line).get(columns));
            failing.push(split_labels(split_comment(text.unwrap_or_default()).0).1);
        }
        let assembles = |target: &Target| match self.is_tried_whole() {
            true => {
                let options = Options { target: Some(*target), is_porting: true, ..self.options.clone() };
                !pace::finish(Assembly::new(&self.text, self.layout, &options)).program.has_errors()
            }
            false => failing.iter().all(|text| is_instruction(text) && try_alone(*target, text).is_some()),
        };
        let own = self.target();
        let candidates = |generation: Generation| {
            let near = Some(own.processor()).filter(|processor| processor.generation() == generation);
            let last = generation.processors().last().filter(|&last| last != generation.representative());
            let processors = near.into_iter().chain([generation.representative()]).chain(last);
            let is_other = |target: &Target| (target.processor(), target.mode()) != (own.processor(), own.mode());
            processors.flat_map(fit::modes).filter(is_other).find(assembles)
        };
        if failing.is_empty() { Vec::new() } else { Generation::all().filter_map(candidates).collect() }
    }
}

fn may_depend_on_target(error: &Diagnostic) -> bool {
    error.kind == DiagnosticKind::NotOnTarget || error.help.as_ref().is_some_and(|help| help.contains("it assembles "))
}
