//! Errors and warnings, by line.

use super::{Document, Source};
use crate::asm::Program;
use crate::sorting::CompactSort;
use crate::syntax::{Diagnostic, DiagnosticKind, Fix, Level};
use alloc::vec::Vec;

/// Those of `diagnostics`, which are in order, from `line` on.
fn from(diagnostics: &[Diagnostic], line: usize) -> impl Iterator<Item = &Diagnostic> {
    diagnostics[diagnostics.partition_point(|diagnostic| diagnostic.line < line)..].iter()
}

impl Document {
    /// Every error, warning and remark, in the order of the lines. Each is worked out only when it is asked for.
    pub fn problems(&self) -> impl ExactSizeIterator<Item = Diagnostic> {
        let assembled = self.program().into_iter().flat_map(Program::diagnostics);
        let mut faults = assembled.chain(self.unread().iter().cloned()).peekable();
        let mut mismatches: Vec<_> = self.mismatches().iter().chain(&self.checks).collect();
        mismatches.compact_sort_by_key(|mismatch| mismatch.line);
        let mut mismatches = mismatches.into_iter().peekable();
        let count = [Level::Error, Level::Warning, Level::Info].map(|level| self.count(level)).iter().sum();
        (0..count).map(move |_| {
            let is_next = |mismatch: &&Diagnostic| faults.peek().is_none_or(|fault| mismatch.line < fault.line);
            let mismatch = mismatches.next_if(is_next).map(|mismatch| self.with_advice(mismatch));
            self.within_line(mismatch.or_else(|| faults.next()).expect("they were counted"))
        })
    }

    /// The problems of one line.
    pub fn problems_on(&self, line: usize) -> Vec<Diagnostic> {
        let on_line = |all| from(all, line).take_while(move |diagnostic| diagnostic.line == line);
        let assembled = self.program().into_iter().flat_map(|program| program.diagnostics_on(line));
        let mismatches =
            on_line(self.mismatches()).chain(on_line(&self.checks)).map(|mismatch| self.with_advice(mismatch));
        let all = assembled.chain(on_line(self.unread()).cloned()).chain(mismatches);
        all.map(|diagnostic| self.within_line(diagnostic)).collect()
    }

    /// The first line from `line` on that has an error or a warning.
    pub fn next_problem(&self, line: usize) -> Option<usize> {
        let next = |all| from(all, line).find(|diagnostic| diagnostic.level > Level::Info).map(|found| found.line);
        let assembled = self.program().and_then(|program| program.next_problem(line));
        [assembled, next(self.unread()), next(self.mismatches()), next(&self.checks)].into_iter().flatten().min()
    }

    pub(super) fn count(&self, level: Level) -> usize {
        let own = self
            .unread()
            .iter()
            .chain(self.mismatches())
            .chain(&self.checks)
            .filter(|diagnostic| diagnostic.level == level);
        own.count() + self.program().map_or(0, |program| program.count(level))
    }

    /// About the lines of a paste that could not be read.
    fn unread(&self) -> &[Diagnostic] {
        if let Source::Machine(machine) = &self.source { &machine.paste.faults } else { &[] }
    }

    /// Warnings where a listing's text and bytes disagree, and remarks where they could not be compared.
    pub(super) fn mismatches(&self) -> &[Diagnostic] {
        match &self.source {
            Source::Assembly(assembly) => &assembly.mismatches,
            Source::Machine(machine) => &machine.mismatches,
        }
    }

    fn with_advice(&self, mismatch: &Diagnostic) -> Diagnostic {
        let mut mismatch = mismatch.clone();
        if super::mismatch::is_disagreement(&mismatch) {
            mismatch.help = Some(self.mismatch_help());
        }
        if super::mismatch::is_disagreement(&mismatch) || mismatch.kind == DiagnosticKind::Operands {
            let edit = self.bytes_from_text(mismatch.line);
            mismatch.fix = edit.map(|edit| Fix { span: edit.columns, replacement: edit.text });
        }
        mismatch
    }

    /// A line that was rewritten for the assembler may be longer than the one that the user sees.
    pub(super) fn within_line(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let text = self.line(diagnostic.line);
        if text.get(diagnostic.span.clone()).is_none() {
            diagnostic.span = 0..text.len();
        }
        diagnostic.fix.take_if(|fix| text.get(fix.span.clone()).is_none());
        explain_lost_bytes(&mut diagnostic, text);
        diagnostic
    }
}

/// Names the cause of a fault at U+FFFD, which decoding puts in place of bytes that are not UTF-8.
fn explain_lost_bytes(diagnostic: &mut Diagnostic, line: &str) {
    let faulty = match diagnostic.trace.first() {
        Some(frame) => frame.text.get(frame.span.clone()),
        None => line.get(diagnostic.span.clone()),
    };
    if faulty.is_some_and(|faulty| faulty.contains(char::REPLACEMENT_CHARACTER)) {
        diagnostic.help = Some("`\u{fffd}` stands for bytes that are not UTF-8: save the file as UTF-8".into());
    }
}
