//! The limits that keep any input from taking much time or memory.

use crate::syntax::{Diagnostic, DiagnosticKind, Level};
use alloc::{boxed::Box, format, string::String};
use core::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Input,
    Output,
    Zeros,
    Nesting,
    Statements,
    ExpandedText,
    Errors,
    Messages,
    Terms,
    Evaluation,
    SymbolDepth,
    Sections,
    LayoutPasses,
}

impl Limit {
    /// A fixed allowance, what each byte of input adds to it, and what is counted.
    fn row(self) -> (usize, usize, &'static str) {
        match self {
            Self::Input => (1 << 30, 0, "bytes of input"),
            Self::Output => (64 << 20, 1, "bytes of output"),
            Self::Zeros => (1 << 30, 0, "bytes of zeros in sections such as `.bss`"),
            Self::Nesting => (100, 0, "nested macro calls, loops and included files"),
            Self::Statements => (1_500_000, 1, "statements from macros, loops and included files"),
            Self::ExpandedText => (48 << 20, 16, "bytes of text from macros, loops and included files"),
            Self::Errors => (500, 0, "errors in macros, loops and included files"),
            Self::Messages => (1000, 0, "messages from macros, loops and included files"),
            Self::Terms => (500_000, 1, "terms in expressions that wait for a label"),
            Self::Evaluation => (5_000_000, 4, "steps to evaluate symbols"),
            Self::SymbolDepth => (1000, 0, "levels of operations and symbols that wait for one another"),
            Self::Sections => (65_536, 0, "sections"),
            Self::LayoutPasses => (32, 0, "passes to settle the layout"),
        }
    }

    /// The limit for a program of `input` bytes. It grows by the whole MiB, so small programs all have the same.
    #[inline]
    pub fn value(self, input: usize) -> usize {
        let (fixed, growth, _) = self.row();
        (input >> 20 << 20).saturating_mul(growth).saturating_add(fixed).min(1 << 30)
    }

    /// Whether `error` is this limit's.
    pub fn gave(self, error: &Diagnostic) -> bool {
        error.kind == DiagnosticKind::Limit && error.message.ends_with(self.row().2)
    }

    #[cold]
    pub fn error(self, input: usize, span: Range<usize>) -> Box<Diagnostic> {
        let message = format!("this passes the limit of {} {}", self.value(input), self.row().2);
        Diagnostic::error(DiagnosticKind::Limit, span, message)
    }
}

/// Counts the diagnostics from macros, loops and included files, which can repeat one a million times.
#[derive(Default)]
pub(super) struct DiagnosticBudget {
    errors: usize,
    messages: usize,
}

impl DiagnosticBudget {
    pub fn has_too_many_errors(&self) -> bool {
        self.errors > Limit::Errors.value(0)
    }

    /// What to report for `diagnostic`: itself, that there are too many, or nothing more.
    pub fn admit(&mut self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let (limit, count) = match diagnostic.level {
            Level::Error => (Limit::Errors, &mut self.errors),
            _ => (Limit::Messages, &mut self.messages),
        };
        *count += 1;
        match count.saturating_sub(limit.value(0)) {
            0 => Some(diagnostic),
            1 => Some(Diagnostic { level: diagnostic.level.max(Level::Warning), ..*limit.error(0, diagnostic.span) }),
            _ => None,
        }
    }
}

/// `text`, cut short if it is long. Many reports may repeat one name or line.
pub(super) fn abbreviated(text: &str) -> String {
    text.char_indices().nth(400).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
