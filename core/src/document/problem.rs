//! Errors and warnings, by line.

use super::assembly::Assembly;
use super::{Code, Document};
use crate::asm::{Location, Report};
use crate::syntax::{Diagnostic, Level};
use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::Range;

/// An error, a warning or a remark about one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The line.
    pub line: usize,
    /// What is wrong. Its spans are columns of the line.
    pub diagnostic: Diagnostic,
    /// For a fault in a macro or an included file: where it is written, and then each call, innermost first.
    pub trace: Vec<Frame>,
    /// The faulty line with macro arguments filled in, if that changed it.
    pub expansion: Option<String>,
}

/// One step on the way from a line to its fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The file.
    pub path: String,
    /// The line of that file.
    pub line: usize,
    /// The columns to underline.
    pub columns: Range<usize>,
    /// The text of the line.
    pub text: String,
    /// The macro or directive that is called here. The fault itself has none.
    pub call: Option<String>,
}

/// A problem before anyone has asked for its details.
#[derive(Clone)]
pub(super) struct Fault {
    pub line: usize,
    pub level: Level,
    pub detail: Detail,
}

#[derive(Clone)]
pub(super) enum Detail {
    /// The index of one of the program's reports.
    Report(usize),
    Plain(Box<Diagnostic>),
    /// A listing's text and bytes disagree.
    Mismatch(Box<Diagnostic>),
    /// A listing's text could not be compared with its bytes.
    Remark(Box<Diagnostic>),
}

impl Fault {
    pub fn new(line: usize, diagnostic: Diagnostic, detail: fn(Box<Diagnostic>) -> Detail) -> Self {
        Self { line, level: diagnostic.level, detail: detail(diagnostic.into()) }
    }

    /// Joins two lists that are in the order of their lines.
    pub fn merge(first: Vec<Self>, second: Vec<Self>) -> Vec<Self> {
        let mut all = Vec::new();
        let mut second = second.into_iter().peekable();
        for fault in first {
            all.extend(core::iter::from_fn(|| second.next_if(|other| other.line < fault.line)));
            all.push(fault);
        }
        all.extend(second);
        all
    }

    pub fn on(faults: &[Self], line: usize) -> &[Self] {
        &faults[faults.partition_point(|fault| fault.line < line)..faults.partition_point(|fault| fault.line <= line)]
    }

    pub fn problem(&self, assembly: Option<&Assembly>) -> Problem {
        match (&self.detail, assembly) {
            (Detail::Plain(diagnostic) | Detail::Mismatch(diagnostic) | Detail::Remark(diagnostic), _) => {
                Problem { line: self.line, diagnostic: (**diagnostic).clone(), trace: Vec::new(), expansion: None }
            }
            (&Detail::Report(index), assembly) => {
                let assembly = assembly.expect("only assembly has reports");
                from_report(assembly, self.line, &assembly.program.reports()[index])
            }
        }
    }
}

fn from_report(assembly: &Assembly, line: usize, report: &Report) -> Problem {
    let span = assembly.lines.span(line);
    let column = |position: usize| position.clamp(span.start, span.end) - span.start;
    let mut diagnostic = report.diagnostic.clone();
    let site = report.site();
    let is_here = report.file == 0 && report.calls.is_empty();
    diagnostic.span = column(site.start)..column(site.end);
    diagnostic.fix.take_if(|fix| !is_here || fix.span.start < span.start || fix.span.end > span.end);
    if let Some(fix) = &mut diagnostic.fix {
        fix.span = column(fix.span.start)..column(fix.span.end);
    }
    let mut trace = Vec::new();
    if !is_here {
        let fault = Location { file: report.file, span: report.diagnostic.span.clone() };
        trace.push(frame(assembly, &fault, None));
        trace.extend(report.calls.iter().map(|call| frame(assembly, &call.location, Some(call.name.clone()))));
    }
    Problem { line, diagnostic, trace, expansion: report.expansion.clone() }
}

fn frame(assembly: &Assembly, location: &Location, call: Option<String>) -> Frame {
    let (path, text) = assembly.program.file(location.file).unwrap_or_default();
    let before = text.get(..location.span.start).unwrap_or_default();
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = if location.file == 0 { assembly.lines.line_at(start) } else { before.matches('\n').count() };
    let text = text[start..].lines().next().unwrap_or_default();
    let column = |position: usize| position.saturating_sub(start).min(text.len());
    Frame {
        path: path.into(),
        line,
        columns: column(location.span.start)..column(location.span.end),
        text: text.into(),
        call,
    }
}

impl Document {
    /// Every problem, in the order of the lines.
    pub fn problems(&self) -> impl ExactSizeIterator<Item = Problem> {
        self.faults().iter().map(|fault| self.problem(fault))
    }

    /// The problems of one line.
    pub fn problems_on(&self, line: usize) -> Vec<Problem> {
        Fault::on(self.faults(), line).iter().map(|fault| self.problem(fault)).collect()
    }

    /// The first line from `line` on that has an error or a warning.
    pub fn next_problem(&self, line: usize) -> Option<usize> {
        let later = &self.faults()[self.faults().partition_point(|fault| fault.line < line)..];
        later.iter().find(|fault| fault.level > Level::Info).map(|fault| fault.line)
    }

    pub(super) fn faults(&self) -> &[Fault] {
        match &self.code {
            Code::Assembly(assembly) => &assembly.faults,
            Code::Machine(machine) => &machine.faults,
        }
    }

    fn problem(&self, fault: &Fault) -> Problem {
        let mut problem = fault.problem(if let Code::Assembly(assembly) = &self.code { Some(assembly) } else { None });
        problem.diagnostic.level = fault.level;
        // A line that was rewritten for the assembler may be longer than the one that the user sees.
        let text = self.line(fault.line);
        if text.get(problem.diagnostic.span.clone()).is_none() {
            problem.diagnostic.span = 0..text.len();
        }
        problem.diagnostic.fix.take_if(|fix| text.get(fix.span.clone()).is_none());
        if matches!(fault.detail, Detail::Mismatch(_)) {
            problem.diagnostic.help = Some(self.mismatch_help());
            let edit = self.bytes_from_text(fault.line);
            problem.diagnostic.fix = edit.map(|edit| crate::syntax::Fix { span: edit.columns, replacement: edit.text });
        }
        problem
    }
}
