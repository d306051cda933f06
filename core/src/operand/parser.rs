//! The state of one attempt to read a statement as one form, and the helpers that operand kinds read with.

use super::constant::Literal;
use super::{Fixup, FixupKind, Typed, cache_policy};
use crate::isa::{Bits, Encoding, Form, Names, Target};
use crate::spelling::{either, nearest};
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Evaluator, Result, Value};
use alloc::{boxed::Box, format, string::String, string::ToString, vec::Vec};
use core::fmt::Display;
use core::ops::{Range, RangeInclusive};

/// Why the text is not this form. Most statements fail some form before one fits, so the reason is optional.
pub(crate) struct Refusal(pub Option<Box<Diagnostic>>);

impl From<Box<Diagnostic>> for Refusal {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self(Some(diagnostic))
    }
}

pub(crate) type Step<T> = core::result::Result<T, Refusal>;

pub(crate) struct Parser<'a, 'b> {
    pub cursor: Cursor<'a>,
    pub target: Target,
    pub form: &'static Form,
    /// Bits that an operand writes for itself.
    pub bits: Bits,
    /// The number just read, for the origin.
    pub typed: Option<Typed>,
    pub encoding: Encoding,
    pub evaluator: &'b mut dyn Evaluator,
    /// Whether refusals carry their reason.
    pub explains: bool,
    pub literal: Option<(Literal, Range<usize>)>,
    /// A literal that differs from the first.
    pub second_literal: Option<(Literal, Range<usize>)>,
    pub fixup: Option<Fixup>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a, 'b> Parser<'a, 'b> {
    #[inline]
    pub fn new(
        target: Target,
        cursor: Cursor<'a>,
        evaluator: &'b mut dyn Evaluator,
        encoding: Encoding,
        form: &'static Form,
        explains: bool,
    ) -> Self {
        Self {
            cursor,
            target,
            form,
            bits: Bits::default(),
            typed: None,
            encoding,
            evaluator,
            explains,
            literal: None,
            second_literal: None,
            fixup: None,
            warnings: Vec::new(),
        }
    }

    #[inline]
    pub fn refuse<T>(
        &self,
        kind: DiagnosticKind,
        span: Range<usize>,
        message: impl FnOnce(&Self) -> String,
    ) -> Step<T> {
        self.refuse_with(|parser| Diagnostic::error(kind, span, message(parser)))
    }

    #[inline]
    pub fn refuse_with<T>(&self, reason: impl FnOnce(&Self) -> Box<Diagnostic>) -> Step<T> {
        Err(Refusal(self.explains.then(|| reason(self))))
    }

    /// Refuses the token here, which is not `what`.
    #[inline]
    pub fn expected<T>(&self, what: impl Display) -> Step<T> {
        self.refuse_with(|parser| parser.cursor.expected(&what.to_string()))
    }

    /// Refuses the word in `span`, which came before.
    pub fn given_twice<T>(&self, span: Range<usize>) -> Step<T> {
        self.refuse(DiagnosticKind::Operands, span.clone(), |_| {
            format!("`{}` is given twice", self.cursor.slice(&span))
        })
    }

    pub fn cannot_have(&self, text: &str) -> String {
        format!("{} cannot have `{text}` on {}", self.form_name(), self.processor_name())
    }

    #[cold]
    pub fn warn(&mut self, span: Range<usize>, message: String) {
        self.warnings.push(Diagnostic::warning(DiagnosticKind::ValueChanged, span, message));
    }

    /// The mnemonic, with the suffix of the form.
    pub fn form_name(&self) -> String {
        [self.encoding.opcode.name(), self.form.suffix()].concat()
    }

    pub fn processor_name(&self) -> &'static str {
        self.target.processor().name()
    }

    /// Takes `name:`.
    #[inline(always)]
    pub fn eat_key(&mut self, name: &str) -> bool {
        self.cursor.eat_name_and(name, b':')
    }

    /// Takes `name(`.
    #[inline(always)]
    pub fn eat_call(&mut self, name: &str) -> bool {
        self.cursor.eat_name_and(name, b'(')
    }

    /// Whether a name and `(` come next.
    pub fn is_at_call(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.name().is_some() && ahead.peek() == b'('
    }

    /// Whether a modifier comes next, where an optional number could.
    pub fn is_at_modifier(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.name().is_some_and(|name| ahead.peek() == b':' || cache_policy::WORDS.contains(&name))
    }

    pub fn expression(&mut self, in_bars: bool) -> Result<Value> {
        if in_bars { self.evaluator.primary(&mut self.cursor) } else { self.evaluator.expression(&mut self.cursor) }
    }

    /// Reads an expression whose value is needed now.
    pub fn constant(&mut self) -> Result<i64> {
        self.cursor.lone_integer().map_or_else(|| self.evaluator.constant(&mut self.cursor), Ok)
    }

    /// Reads a constant in `range`. `what` names it in the error.
    #[inline]
    pub fn integer(&mut self, what: &str, range: RangeInclusive<i64>) -> Step<u32> {
        let start = self.cursor.position();
        match self.constant()? {
            number if range.contains(&number) => Ok(number as u32),
            number => self.refuse(DiagnosticKind::OutOfRange, self.cursor.since(start), |_| {
                format!("{number} is out of range: {what} takes {} to {}", range.start(), range.end())
            }),
        }
    }

    /// Reads any constant and keeps its low bits, as LLVM does.
    pub fn truncated(&mut self, width: u32) -> Step<u32> {
        let start = self.cursor.position();
        let number = self.constant()?;
        let kept = number as u32 & ((1 << width) - 1);
        if !(-1 << (width - 1)..1 << width).contains(&number) {
            self.warn(
                self.cursor.since(start),
                format!("{number} does not fit in {width} bits, so the hardware sees {kept:#x}"),
            );
        }
        Ok(kept)
    }

    /// Takes one of `words`, and gives its place among them. `what` names it in the error.
    pub fn one_of(&mut self, what: impl Display, words: &[&str]) -> Result<usize> {
        words.iter().position(|word| self.cursor.eat_name(word)).ok_or_else(|| self.unknown(&what.to_string(), words))
    }

    /// Takes one of `names`, if the target has it.
    pub fn name_in(&mut self, names: &Names) -> Option<u32> {
        let name = self.cursor.peek_name();
        names.value(self.target, name).inspect(|_| self.cursor.advance(name.len()))
    }

    /// Reads one of `names`, or a constant. A word with `mark` in it that has no value counts as a misspelt name.
    pub fn name_or_integer(&mut self, names: &Names, mark: &str, what: &str, range: RangeInclusive<i64>) -> Step<u32> {
        let before = self.cursor;
        let name = self.cursor.peek_name();
        if let Some(value) = self.name_in(names) {
            return Ok(value);
        }
        if !names.processors(name).is_empty()
            || name.contains(mark) && self.evaluator.constant(&mut { before }).is_err()
        {
            return Err(self.unknown_name(names, what).into());
        }
        self.integer(&format!("the {what}"), range)
    }

    /// The error for a word here that is none of `names` on the target.
    #[cold]
    pub fn unknown_name(&self, names: &Names, what: &str) -> Box<Diagnostic> {
        let span = self.cursor.token_span();
        let name = self.cursor.peek_name();
        match names.processors(name) {
            others if !others.is_empty() => {
                let message = format!("{} has no {what} `{name}`", self.processor_name());
                Diagnostic::error(DiagnosticKind::NotOnTarget, span, message)
                    .with_help(format!("it exists on {others}"))
            }
            _ => self.unknown(what, &names.on(self.target).map(|name| name.text).collect::<Vec<_>>()),
        }
    }

    /// The error for a word here that is none of `known`.
    #[cold]
    pub fn unknown(&self, what: &str, known: &[&str]) -> Box<Diagnostic> {
        let span = self.cursor.token_span();
        let error = match self.cursor.slice(&span) {
            "" => Diagnostic::error(DiagnosticKind::Syntax, span.clone(), format!("the line ends before the {what}")),
            word => Diagnostic::error(DiagnosticKind::UnknownName, span.clone(), format!("`{word}` is no {what}")),
        };
        match &nearest(self.cursor.slice(&span), known.iter().copied())[..] {
            close @ [first, ..] => error.with_help(format!("did you mean {}?", either(close))).with_fix(span, *first),
            [] if known.is_empty() => error,
            [] if known.len() > 24 => error.with_help(format!("there are {} and more", known[..8].join(", "))),
            [] => error.with_help(format!("it can be {}", either(known))),
        }
    }

    pub fn add_literal(&mut self, literal: Literal, span: Range<usize>) {
        match &mut self.literal {
            None => self.literal = Some((literal, span)),
            Some((first, _)) => match first.shared_with(literal) {
                Some(shared) => *first = shared,
                None => self.second_literal = Some((literal, span)),
            },
        }
    }

    pub fn defer_literal(&mut self, expression: u32, size: u8, span: Range<usize>) {
        let kind = if size == 8 { FixupKind::Literal64 } else { FixupKind::Literal32 };
        self.fixup = Some(Fixup { kind, offset: self.form.format().size, expression, span: span.clone() });
        self.add_literal(Literal::deferred(size), span);
    }

    pub fn defer_branch(&mut self, expression: u32, span: Range<usize>) {
        self.fixup = Some(Fixup { kind: FixupKind::Branch, offset: 0, expression, span });
    }
}
