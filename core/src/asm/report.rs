//! Keeps diagnostics by their places in the source, which edits move, and finds their lines only when they are read.

use super::Program;
use crate::syntax::{Diagnostic, Frame, Level};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// Bytes of a file. File 0 is the source, and the others were included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Location {
    pub file: usize,
    pub span: Range<usize>,
}

/// A macro call, a loop or an `.include`.
#[derive(Clone, Debug)]
pub(super) struct Call {
    /// The name of the macro, or the directive, such as `.rept`.
    pub name: String,
    pub location: Location,
}

/// A diagnostic whose spans are still bytes of the whole of `file`.
#[derive(Clone, Debug)]
pub(super) struct Report {
    pub diagnostic: Diagnostic,
    pub file: usize,
    /// The calls that led here, innermost first.
    pub calls: Vec<Call>,
    /// Whether it came after reading, from the stages that every edit runs again.
    pub is_late: bool,
}

impl Report {
    /// The range of the source to underline: the fault itself, or the outermost call that led to it.
    pub fn site(&self) -> Range<usize> {
        self.calls.last().map_or(&self.diagnostic.span, |call| &call.location.span).clone()
    }
}

impl Program {
    /// Errors, warnings and the output of `.print`, in the order of the source.
    pub fn diagnostics(&self) -> impl ExactSizeIterator<Item = Diagnostic> {
        self.state.reports.iter().map(|report| self.locate(report))
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Level::Error) > 0
    }

    pub(crate) fn count(&self, level: Level) -> usize {
        self.state.reports.iter().filter(|report| report.diagnostic.level == level).count()
    }

    pub(crate) fn diagnostics_on(&self, line: usize) -> impl Iterator<Item = Diagnostic> {
        self.reports_from(line).take_while(move |(at, _)| *at == line).map(|(_, report)| self.locate(report))
    }

    /// The first line from `line` on that has an error or a warning.
    pub(crate) fn next_problem(&self, line: usize) -> Option<usize> {
        self.reports_from(line).find(|(_, report)| report.diagnostic.level > Level::Info).map(|(line, _)| line)
    }

    /// Each with its line.
    fn reports_from(&self, line: usize) -> impl Iterator<Item = (usize, &Report)> {
        let line_of = |report: &Report| self.lines().line_at(report.site().start);
        let reports = &self.state.reports;
        let later = &reports[reports.partition_point(|report| line_of(report) < line)..];
        later.iter().map(move |report| (line_of(report), report))
    }

    fn locate(&self, report: &Report) -> Diagnostic {
        let mut diagnostic = report.diagnostic.clone();
        diagnostic.line = self.lines().line_at(report.site().start);
        let line = self.lines().span(diagnostic.line);
        let is_here = report.file == 0 && report.calls.is_empty();
        diagnostic.span = within(&line, report.site());
        diagnostic.fix.take_if(|fix| !is_here || fix.span.start < line.start || fix.span.end > line.end);
        if let Some(fix) = &mut diagnostic.fix {
            fix.span = within(&line, fix.span.clone());
        }
        if !is_here {
            let fault = Location { file: report.file, span: report.diagnostic.span.clone() };
            diagnostic.trace.push(self.frame(&fault, None));
            diagnostic
                .trace
                .extend(report.calls.iter().map(|call| self.frame(&call.location, Some(call.name.clone()))));
        }
        diagnostic
    }

    pub(super) fn frame(&self, location: &Location, call: Option<String>) -> Frame {
        let (path, text) = self.file(location.file);
        let before = text.get(..location.span.start).unwrap_or_default();
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let line = if location.file == 0 { self.lines().line_at(start) } else { before.matches('\n').count() };
        let text = text[start..].lines().next().unwrap_or_default();
        let span = within(&(start..start + text.len()), location.span.clone());
        Frame { path: path.into(), line, span, text: text.into(), call }
    }
}

/// The part of `span` that lies in `line`, counted from the start of that.
fn within(line: &Range<usize>, span: Range<usize>) -> Range<usize> {
    let column = |position: usize| position.clamp(line.start, line.end) - line.start;
    column(span.start)..column(span.end)
}
