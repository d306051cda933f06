//! The `.if` family.

use super::Reader;
use super::statement::{Statement, after};
use crate::asm::limits::Limit;
use crate::asm::predefined::is_for_hsa;
use crate::asm::report::Report;
use crate::syntax::{Diagnostic, DiagnosticKind, Result, lexical};
use alloc::format;
use core::{mem, ops::Range};

/// An `.if` that is still open.
pub(super) struct Condition {
    is_skipping: bool,
    /// Whether no later branch may be taken.
    is_settled: bool,
    has_else: bool,
    /// Where it is written, and the frame whose body that is.
    span: Range<usize>,
    call: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Conditional {
    If(Test),
    ElseIf,
    Else,
    EndIf,
}

/// The flags say whether the test is to hold or to fail.
#[derive(Clone, Copy)]
pub(super) enum Test {
    /// Whether a negative number, zero and a positive number pass.
    Sign([bool; 3]),
    Defined(bool),
    Blank(bool),
    SameText(bool),
    SameString(bool),
}

const NOT_ZERO: Test = Test::Sign([true, false, true]);

impl Conditional {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        Some(Self::If(match name {
            ".elseif" => return Some(Self::ElseIf),
            ".else" => return Some(Self::Else),
            ".endif" => return Some(Self::EndIf),
            ".if" | ".ifne" => NOT_ZERO,
            ".ifeq" => Test::Sign([false, true, false]),
            ".ifge" => Test::Sign([false, true, true]),
            ".ifgt" => Test::Sign([false, false, true]),
            ".ifle" => Test::Sign([true, true, false]),
            ".iflt" => Test::Sign([true, false, false]),
            ".ifdef" => Test::Defined(true),
            ".ifndef" | ".ifnotdef" => Test::Defined(false),
            ".ifb" => Test::Blank(true),
            ".ifnb" => Test::Blank(false),
            ".ifc" => Test::SameText(true),
            ".ifnc" => Test::SameText(false),
            ".ifeqs" => Test::SameString(true),
            ".ifnes" => Test::SameString(false),
            _ => return None,
        }))
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn is_skipping(&self) -> bool {
        self.conditions.last().is_some_and(|condition| condition.is_skipping)
    }

    /// In a branch that is not taken, only the conditionals themselves count.
    pub(super) fn skipped_statement(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        statement.is_barrier = true;
        statement.resume = Some(after(statement.input.text, statement.start));
        let name = super::directives::lower_case(statement.cursor.name().unwrap_or_default());
        Conditional::named(&name).map_or(Ok(()), |conditional| self.conditional(statement, conditional))
    }

    pub(super) fn conditional(&mut self, statement: &mut Statement<'_>, conditional: Conditional) -> Result<()> {
        let unmatched = |statement: &Statement<'_>, what: &str| {
            let name = statement.cursor.slice(&statement.span());
            Diagnostic::error(DiagnosticKind::Syntax, statement.span(), format!("`{name}` {what}"))
        };
        if let Conditional::If(_) = conditional {
            self.count_statement(statement)?;
            let span = statement.input.locate(statement.span());
            let call = statement.input.call;
            self.conditions.push(Condition {
                is_skipping: true,
                is_settled: self.is_skipping(),
                has_else: false,
                span,
                call,
            });
        }
        let open = self.conditions.last_mut().ok_or_else(|| unmatched(statement, "has no `.if` before it"))?;
        let test = match conditional {
            Conditional::If(test) => Some(test),
            Conditional::EndIf => {
                self.conditions.pop();
                return statement.end();
            }
            _ if open.has_else => return Err(unmatched(statement, "cannot follow `.else`")),
            Conditional::ElseIf => Some(NOT_ZERO),
            Conditional::Else => None,
        };
        // If the test has an error, no branch is taken.
        open.is_skipping = true;
        open.has_else = test.is_none();
        if mem::replace(&mut open.is_settled, true) {
            statement.rest();
            return Ok(());
        }
        let holds = test.map_or(Ok(true), |test| self.test(statement, test))?;
        statement.end()?;
        if let Some(open) = self.conditions.last_mut() {
            open.is_skipping = !holds;
            open.is_settled = holds;
        }
        Ok(())
    }

    fn test(&mut self, statement: &mut Statement<'_>, test: Test) -> Result<bool> {
        Ok(match test {
            Test::Sign(passes) => passes[(self.constant(&mut statement.cursor)?.signum() + 1) as usize],
            Test::Defined(wanted) => {
                let name = statement.symbol_name()?;
                self.scratch.asked_for_os |= is_for_hsa(name).is_some();
                self.scope().is_defined(name) == wanted
            }
            Test::Blank(wanted) => statement.rest().is_empty() == wanted,
            Test::SameText(wanted) => {
                let (left, right) = split_at_comma(statement.rest()).ok_or_else(|| statement.cursor.expected("`,`"))?;
                (left.trim() == right.trim()) == wanted
            }
            Test::SameString(wanted) => {
                let cursor = &mut statement.cursor;
                let left = lexical::quoted(cursor)?;
                cursor.expect(b',')?;
                let right = lexical::quoted(cursor)?;
                (cursor.slice(&left) == cursor.slice(&right)) == wanted
            }
        })
    }

    /// Reports the conditions that are still open at the end of the program.
    pub(super) fn close_conditions(&mut self) {
        if self.flow == super::Flow::End {
            return;
        }
        for Condition { span, call, .. } in self.conditions.drain(..).take(Limit::Errors.value(0)) {
            let diagnostic = *Diagnostic::error(DiagnosticKind::Syntax, span, "this condition has no `.endif`");
            let file = self.state.file_of(call);
            let calls = self.state.calls(call);
            self.state.reports.push(Report { diagnostic, file, calls, is_late: false });
        }
    }
}

/// Splits at the first comma that is not in quotes.
fn split_at_comma(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    while *bytes.get(at)? != b',' {
        at += lexical::quoted_length(&bytes[at..]).or((bytes[at] != b'"').then_some(1))?;
    }
    Some((&text[..at], &text[at + 1..]))
}
