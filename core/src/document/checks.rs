//! Compares the `CHECK` lines of one of LLVM's MC tests with what their instructions really give.

use super::Document;
use super::llvm_test;
use crate::asm::assemble_line;
use crate::codec::{Instruction, Status};
use crate::formats::paste::line::{columns, is_instruction, split_comment, split_labels};
use crate::formats::paste::{lit, source};
use crate::isa::Target;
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
        let fresh: Vec<_> = lines.filter_map(|line| self.check(line)).collect();
        self.was_local &= self.checks[stale.clone()] == fresh[..];
        self.checks.splice(stale, fresh);
    }

    fn check(&self, line: usize) -> Option<Diagnostic> {
        let text = self.line(line);
        let (prefix, pattern) = lit::check(text)?;
        let is_output = is_instruction(pattern) || pattern.contains("encoding: [") || pattern.starts_with("[0x");
        let runs = self.runs.iter().filter(|run| run.prefixes.iter().any(|own| own == prefix));
        let unnamed = (self.runs.is_empty() && prefix == "CHECK").then(|| self.target());
        let subjects = if is_output { self.subjects(line) } else { Vec::new() };
        let encoding = pattern.find("encoding: [").map_or("", |at| &pattern[at..]);
        let message = runs.map(|run| run.target).chain(unnamed).find_map(|target| {
            let mut first = None;
            for subject in &subjects {
                match output(target, subject)? {
                    Ok(output) if lit::matches(pattern, &output.text) => return None,
                    Ok(output) if output.may_differ && lit::matches(encoding, &output.text) => return None,
                    result => _ = first.get_or_insert(result),
                }
            }
            Some(match first? {
                Ok(output) => format!("this check fails: {target} gives `{}`", output.text),
                Err(error) => format!("this check fails: {target} gives an error: {error}"),
            })
        })?;
        Some(Diagnostic { line, ..Diagnostic::warning(DiagnosticKind::Syntax, columns(text, pattern), message) })
    }

    /// The lines that a check may be about: the code that touches its block of comments, that above it first.
    fn subjects(&self, line: usize) -> Vec<&str> {
        let is_comment = |text: &&str| lit::comment(text).is_some();
        let is_code = |text: &&str| !is_comment(text) && !text.trim_ascii().is_empty();
        let above = (line.saturating_sub(REACH)..line).rev().map(|line| self.line(line));
        let below = (line + 1..line + REACH).map(|line| self.line(line));
        let mut all: Vec<&str> = above.skip_while(is_comment).take_while(is_code).collect();
        all.extend(below.skip_while(is_comment).take_while(is_code));
        all
    }
}

struct Output {
    text: String,
    /// Whether LLVM spells it in a way of its own, so that only the bytes can be compared.
    may_differ: bool,
}

/// What `llvm-mc -show-encoding` prints for a line, or its error. It is `None` if that depends on other lines.
fn output(target: Target, line: &str) -> Option<Result<Output, String>> {
    let statement = split_labels(split_comment(line).0).1.trim_ascii();
    let mut bytes = source::hex_words(line).bytes;
    if bytes.is_empty() {
        is_instruction(statement).then_some(())?;
        if let Err(error) = assemble_line(target, statement, &mut bytes) {
            let is_own = matches!(error.kind, DiagnosticKind::NotOnTarget | DiagnosticKind::UnknownMnemonic);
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
