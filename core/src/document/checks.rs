//! Compares the `CHECK` lines of one of LLVM's MC tests with what their instructions really give.

use super::Document;
use super::llvm_test;
use crate::asm::assemble_line;
use crate::codec::{Instruction, Status};
use crate::formats::paste::lit::{self, Check, Errors, Place, Run};
use crate::formats::paste::source;
use crate::formats::paste::syntax::{columns, is_instruction, split_comment, split_labels};
use crate::syntax::{Diagnostic, DiagnosticKind};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// A `CHECK` line stands within so many lines of its instruction.
const REACH: usize = 48;

impl Document {
    /// Compares the checks again that an edit may have changed. It replaced the lines `old` with those up to `new_end`.
    pub(super) fn recheck(&mut self, old: Range<usize>, new_end: usize) {
        let start = old.start.saturating_sub(REACH);
        let stale = self.checks.partition_point(|check| check.line < start)
            ..self.checks.partition_point(|check| check.line < old.end + REACH);
        self.checks[stale.end..].iter_mut().for_each(|check| check.line = check.line + new_end - old.end);
        let lines = start..self.line_count().min(new_end + REACH);
        let fresh: Vec<_> = lines.filter_map(|line| self.failed_check(line)).collect();
        self.was_local &= self.checks[stale.clone()] == fresh[..];
        self.checks.splice(stale, fresh);
    }

    /// The warning for a check that fails, or for an instruction that makes a run fail.
    fn failed_check(&self, line: usize) -> Option<Diagnostic> {
        let text = self.line(line);
        let assumed = self.runs.is_empty().then(|| Run::assumed(self.target()));
        let (part, message) = self.runs.iter().chain(&assumed).find_map(|run| match run.check(text) {
            Some(check) => Some((check.pattern, format!("this check fails: {}", self.failure(run, check, line)?))),
            None => Some((statement(text), format!("a run fails here: {}", self.unexpected_error(run, line)?))),
        })?;
        Some(Diagnostic { line, ..Diagnostic::warning(DiagnosticKind::Syntax, columns(text, part), message) })
    }

    /// Why `check`, which is on `line`, fails in `run`.
    fn failure(&self, run: &Run, check: Check<'_>, line: usize) -> Option<String> {
        let pattern = check.pattern;
        let is_output = is_instruction(pattern) || pattern.contains("encoding: [") || pattern.starts_with("[0x");
        match check.place {
            Place::Later if check.is_of_error() => self.missing_error(run, check, line),
            Place::Later if is_output => self.missing_output(run, pattern, line),
            Place::Nowhere if check.is_of_error() => self.forbidden_error(run, check, line),
            // A wildcard may match less than it seems to.
            Place::Nowhere if run.shows_encodings && lit::wildcard(pattern).is_none() => {
                let (output, gap) = self.gap(run, line)?;
                lit::find(pattern, &output[gap]).map(|_| format!("{} gives `{output}`", run.target))
            }
            Place::SameLine if run.shows_encodings && !self.leading_checks(run, line).is_empty() => {
                let (output, gap) = self.gap(run, line)?;
                lit::find(pattern, &output[gap.start..]).is_none().then(|| format!("{} gives `{output}`", run.target))
            }
            _ => None,
        }
    }

    fn missing_output(&self, run: &Run, pattern: &str, line: usize) -> Option<String> {
        let encoding = pattern.find("encoding: [").map_or("", |at| &pattern[at..]);
        let mut first = None;
        for subject in self.subjects(line).map(|subject| self.line(subject)) {
            match output(run, subject)? {
                Ok(output) if lit::find(pattern, &output.text).is_some() => return None,
                Ok(output) if output.may_differ && lit::find(encoding, &output.text).is_some() => return None,
                // An error quotes its line.
                Err(_) if run.shows_errors && !pattern.contains(';') && lit::find(pattern, subject).is_some() => {
                    return None;
                }
                result => _ = first.get_or_insert(result),
            }
        }
        Some(match first? {
            Ok(output) => format!("{} gives `{}`", run.target, output.text),
            Err(error) => format!("{} gives an error: {error}", run.target),
        })
    }

    /// Our errors are worded differently from LLVM's, so all that counts is whether the line is refused.
    fn missing_error(&self, run: &Run, check: Check<'_>, line: usize) -> Option<String> {
        let mut first = None;
        for subject in self.error_subjects(check, line) {
            let text = statement(self.line(subject));
            if text.is_empty() && split_labels(self.line(subject)).0.is_empty() {
                return Some(format!("line {} has no statement", subject + 1));
            }
            (is_instruction(text) && assemble_line(run.target, text, &mut Vec::new()).is_ok()).then_some(())?;
            first.get_or_insert(text);
        }
        Some(format!("{} accepts `{}`", run.target, first?))
    }

    fn forbidden_error(&self, run: &Run, check: Check<'_>, line: usize) -> Option<String> {
        let is_any = check.pattern.ends_with("error:") || check.pattern == "error";
        let mut subjects = self.error_subjects(check, line).into_iter().filter(|_| run.shows_errors && is_any);
        subjects.find_map(|subject| self.unchecked_error(run, subject))
    }

    /// The error that `line` has in `run`, if that must not be there.
    fn unexpected_error(&self, run: &Run, line: usize) -> Option<String> {
        match run.errors {
            Errors::Any => None,
            // The line shows that error already.
            Errors::None if run.target == self.target() => None,
            _ => self.unchecked_error(run, line).filter(|_| run.is_plain),
        }
    }

    /// The error that `line` has in `run`, unless a check is about it. A check of its output reports the error itself.
    fn unchecked_error(&self, run: &Run, line: usize) -> Option<String> {
        is_instruction(statement(self.line(line))).then_some(())?;
        let is_about_it = |other: usize| {
            let check = run.check(self.line(other)).filter(|check| check.place == Place::Later);
            check.is_some_and(|check| self.error_subjects(check, other).contains(&line))
        };
        let error = output(run, self.line(line))?.err()?;
        let is_checked = (line + 1..line + REACH).chain(line.saturating_sub(REACH)..line).any(is_about_it);
        (!is_checked).then(|| format!("{} gives an error that no check expects: {error}", run.target))
    }

    /// The output that the check on `line` goes on in, and the part of it between the matches before and after.
    fn gap(&self, run: &Run, line: usize) -> Option<(String, Range<usize>)> {
        let before = self.leading_checks(run, line);
        let after = self.checks_among(run, line + 1..line + REACH).next();
        self.subjects(line).find_map(|subject| {
            let output = output(run, self.line(subject))?.ok().filter(|output| !output.may_differ)?.text;
            let end_of = |at: usize, check: &Check<'_>| Some(at + lit::find(check.pattern, &output[at..])?.end);
            let start = before.iter().try_fold(0, end_of)?;
            let next = after.and_then(|check| lit::find(check.pattern, &output[start..]));
            let gap = start..next.map_or(output.len(), |next| start + next.start);
            Some((output, gap))
        })
    }

    /// The checks above `line` in its block that match on one line of output, in order.
    fn leading_checks(&self, run: &Run, line: usize) -> Vec<Check<'_>> {
        let mut checks = Vec::from_iter(self.checks_among(run, (line.saturating_sub(REACH)..line).rev()));
        checks.truncate(checks.iter().position(|check| check.place == Place::Later).map_or(0, |first| first + 1));
        checks.reverse();
        checks
    }

    /// The checks of `run` that must match, for as long as `lines` are comments.
    fn checks_among(&self, run: &Run, lines: impl Iterator<Item = usize>) -> impl Iterator<Item = Check<'_>> {
        let comments = lines.map(|line| self.line(line)).take_while(|text| lit::comment(text).is_some());
        comments.filter_map(|text| run.check(text)).filter(|check| check.place != Place::Nowhere)
    }

    /// The line that a check names with `@LINE`, or else its subjects.
    fn error_subjects(&self, check: Check<'_>, line: usize) -> Vec<usize> {
        match check.line_offset() {
            Some(offset) => Vec::from_iter(line.checked_add_signed(offset).filter(|_| offset.unsigned_abs() < REACH)),
            None => self.subjects(line).collect(),
        }
    }

    /// The lines that a check may be about: the code that touches its block of comments, that above it first.
    fn subjects(&self, line: usize) -> impl Iterator<Item = usize> {
        let is_comment = |&line: &usize| lit::comment(self.line(line)).is_some();
        let is_code = move |line: &usize| !is_comment(line) && !self.line(*line).trim_ascii().is_empty();
        let above = (line.saturating_sub(REACH)..line).rev().skip_while(is_comment).take_while(is_code);
        above.chain((line + 1..line + REACH).skip_while(is_comment).take_while(is_code))
    }
}

struct Output {
    text: String,
    /// Whether LLVM spells it in a way of its own, so that only the bytes can be compared.
    may_differ: bool,
}

/// `line` without its labels and its comment.
fn statement(line: &str) -> &str {
    split_labels(split_comment(line).0).1.trim_ascii()
}

/// What `llvm-mc -show-encoding` prints for a line, or its error. It is `None` if that depends on other lines.
fn output(run: &Run, line: &str) -> Option<Result<Output, String>> {
    let target = run.target;
    let mut bytes = source::hex_words(line).bytes;
    if bytes.is_empty() {
        is_instruction(statement(line)).then_some(())?;
        if let Err(error) = assemble_line(target, statement(line), &mut bytes) {
            let is_own = match error.kind {
                DiagnosticKind::NotOnTarget | DiagnosticKind::UnknownMnemonic => true,
                kind => run.is_plain && kind != DiagnosticKind::Symbol,
            };
            return is_own.then_some(Err(error.message));
        }
    }
    let mut lines = Vec::new();
    let mut may_differ = false;
    let mut rest = &bytes[..];
    while !rest.is_empty() {
        let instruction = Instruction::decode(target, rest);
        rest = &rest[instruction.bytes().len()..];
        lines.push(format!("{instruction} {}", llvm_test::encoding(&instruction)));
        may_differ |= instruction.status() != Status::Ok || llvm_test::pattern(&instruction).contains("{{");
    }
    Some(Ok(Output { text: lines.join(" "), may_differ })).filter(|_| !lines.is_empty())
}
