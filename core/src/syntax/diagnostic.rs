//! Errors and warnings about source text: where, why, and what would work.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::{fmt, ops::Range};

/// Boxed, so that the result of a step that succeeds fits in registers.
pub(crate) type Result<T> = core::result::Result<T, Box<Diagnostic>>;

/// How much a [`Diagnostic`] or a note matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Level {
    /// Worth knowing.
    Info,
    /// Accepted, but probably not what was meant.
    Warning,
    /// Refused, or against a rule of the hardware.
    Error,
}

impl Level {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

/// What went wrong, for programs. The message says it for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// The text does not follow the grammar.
    Syntax,
    /// No processor has this mnemonic.
    UnknownMnemonic,
    /// No such modifier, counter, message or other named value.
    UnknownName,
    /// Real, but not on this processor or in this mode.
    NotOnTarget,
    /// The operands fit no form of the instruction.
    Operands,
    /// A number lies outside its range.
    OutOfRange,
    /// Each operand fits, but together they break a rule such as the constant bus limit.
    Rule,
    /// The hardware will see another value than the one typed.
    ValueChanged,
    /// A symbol is undefined, defined twice, or not constant where it must be.
    Symbol,
    /// The program passes one of the assembler's limits on size, nesting or work.
    Limit,
    /// The program asked for this message, with `.error`, `.warning` or `.print`.
    Requested,
}

/// An edit that mends the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Fix {
    /// The bytes of the diagnostic's line to replace.
    pub span: Range<usize>,
    /// What to put there.
    pub replacement: String,
}

/// An error, a warning or a remark about one line of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the text was refused.
    pub level: Level,
    /// The class of the fault.
    pub kind: DiagnosticKind,
    /// The line, counted from 0. For a fault in a macro or an included file, it is that of the outermost call.
    pub line: usize,
    /// The bytes of that line which are at fault.
    pub span: Range<usize>,
    /// One line: the rule, and the values that broke it.
    pub message: String,
    /// What would work, such as the forms of the instruction. It may have several lines.
    pub help: Option<String>,
    /// An edit that mends it, where one exists.
    pub fix: Option<Fix>,
    /// For a fault in a macro or an included file: where it is written, and then each call, innermost first.
    pub trace: Vec<Frame>,
    /// The faulty statement with macro arguments filled in, if that changed it.
    pub expansion: Option<String>,
}

/// One step on the way from a line to its fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Frame {
    /// The file.
    pub path: String,
    /// The line of that file.
    pub line: usize,
    /// The bytes of that line to underline.
    pub span: Range<usize>,
    /// The text of the line.
    pub text: String,
    /// The macro or directive that is called here. The fault itself has none.
    pub call: Option<String>,
}

impl Diagnostic {
    #[cold]
    pub(crate) fn error(kind: DiagnosticKind, span: Range<usize>, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            level: Level::Error,
            kind,
            line: 0,
            span,
            message: message.into(),
            help: None,
            fix: None,
            trace: Vec::new(),
            expansion: None,
        })
    }

    #[cold]
    pub(crate) fn warning(kind: DiagnosticKind, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { level: Level::Warning, ..*Self::error(kind, span, message) }
    }

    pub(crate) fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn with_fix(mut self: Box<Self>, span: Range<usize>, replacement: impl Into<String>) -> Box<Self> {
        self.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Diagnostic {}
