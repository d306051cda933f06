//! Tells the kinds of statement apart, and reads labels, assignments and instructions.

use super::Reader;
use super::text::Input;
use crate::asm::limits::abbreviated;
use crate::asm::state::{FixupKind, Pattern, PieceKind, Rule};
use crate::asm::symbols::Binding;
use crate::codec::Instruction;
use crate::codec::encode::{Encoded, encode_named};
use crate::isa::{self, FormatTrait, Target};
use crate::operand;
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Evaluator, Level, Result, Value, lexical};
use alloc::{format, string::String};
use core::ops::Range;

pub(super) struct Statement<'a> {
    pub input: &'a Input<'a>,
    /// Where its first token is.
    pub start: usize,
    pub cursor: Cursor<'a>,
    /// Where reading goes on, if that is not after the cursor's line.
    pub resume: Option<usize>,
    /// Whether it can change how other lines are read.
    pub is_barrier: bool,
}

impl<'a> Statement<'a> {
    #[inline]
    pub fn new(input: &'a Input<'a>, position: usize) -> Self {
        let cursor = Cursor::new(input.text, position);
        Self { input, start: cursor.position(), cursor, resume: None, is_barrier: false }
    }

    /// Moves on to the statement at `position`.
    #[inline]
    pub fn restart(&mut self, position: usize) {
        self.cursor.jump(position);
        self.start = self.cursor.position();
        self.resume = None;
        self.is_barrier = false;
    }

    /// All that has been read of it.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.cursor.since(self.start)
    }

    /// Checks that nothing is left.
    #[inline]
    pub fn end(&self) -> Result<()> {
        if self.cursor.at_end() { Ok(()) } else { Err(self.cursor.expected("the end of the statement")) }
    }

    /// Takes all that is left, as text.
    pub fn rest(&mut self) -> &'a str {
        let text = self.input.text;
        let start = self.cursor.position();
        let rest = text[start..lexical::statement_end(text, start).unwrap_or(start)].trim_end_matches([' ', '\t']);
        if !rest.is_empty() {
            self.cursor.advance(rest.len());
        }
        rest
    }

    pub fn symbol_name(&mut self) -> Result<&'a str> {
        let span = lexical::symbol_name(&mut self.cursor).ok_or_else(|| self.cursor.expected("a name"))?;
        Ok(self.cursor.slice(&span))
    }

    /// A word such as `@function`, which may also come after `%` or `#`, in quotes, or alone.
    pub fn type_word(&mut self) -> Result<&'a str> {
        _ = b"@%#".iter().any(|&sign| self.cursor.eat(sign));
        self.symbol_name()
    }

    /// Where `span` is written, counted from where the statement is.
    pub fn place_of(&self, span: Range<usize>) -> Range<usize> {
        let start = self.input.locate(self.span()).start;
        let span = self.input.locate(span);
        span.start.saturating_sub(start)..span.end.saturating_sub(start)
    }

    pub fn error<T>(&self, kind: DiagnosticKind, message: impl Into<String>) -> Result<T> {
        Err(Diagnostic::error(kind, self.span(), message))
    }

    /// Where the next statement starts.
    #[inline]
    pub fn next(&self) -> usize {
        self.resume.unwrap_or_else(|| lexical::line_end(self.input.text, self.cursor.position()) + 1)
    }

    /// The same, where the cursor has stopped short. `position` is where the blanks before the statement start.
    pub fn next_after_error(&mut self, position: usize) -> usize {
        let text = self.input.text;
        let next = self.resume.unwrap_or_else(|| after(text, self.start));
        let is_open = lexical::statement_end(text, self.start).is_none();
        self.is_barrier |= is_open || next > lexical::line_end(text, position) + 1;
        next
    }
}

/// Where the statement after the one at `position` starts.
pub(super) fn after(text: &str, position: usize) -> usize {
    let is_comment = text.as_bytes().get(position) == Some(&b'#');
    let end = if is_comment { Some(position) } else { lexical::statement_end(text, position) };
    end.map_or(text.len(), |end| lexical::line_end(text, end)) + 1
}

impl Reader<'_> {
    #[inline]
    pub(super) fn statement(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        if self.is_skipping() {
            return self.skipped_statement(statement);
        }
        let name = statement.cursor.peek_name();
        if name.is_empty() {
            return self.unnamed_statement(statement);
        }
        self.count_statement(statement)?;
        let next = statement.cursor.peek_past(name.len());
        if next[0] == b':' || (next[0] == b'=' && next[1] != b'=') {
            statement.cursor.advance(name.len());
            return self.definition(statement, name);
        }
        if self.state.symbols.has_macros
            && let Some(symbol) = self.state.symbols.find(name)
        {
            statement.is_barrier = self.state.symbols[symbol].was_macro;
            if statement.is_barrier && self.is_edit {
                return Ok(());
            }
            if let Some(definition) = self.state.symbols[symbol].as_macro.clone() {
                statement.cursor.advance(name.len());
                return self.call_macro(statement, symbol, &definition);
            }
        }
        if name.starts_with('.') {
            statement.cursor.advance(name.len());
            return self.directive(statement, name);
        }
        self.instruction(statement, name)
    }

    /// A blank line, a comment, or a definition of a number or of a name in quotes.
    fn unnamed_statement(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        if statement.cursor.at_end() || statement.cursor.peek() == b'#' {
            return self.comment(statement);
        }
        self.count_statement(statement)?;
        let mut ahead = statement.cursor;
        let digits = ahead.rest().bytes().take_while(u8::is_ascii_digit).count();
        let name = if digits > 0 {
            ahead.advance(digits);
            Some(ahead.since(statement.start)).filter(|_| ahead.peek() == b':')
        } else {
            lexical::symbol_name(&mut ahead).filter(|_| matches!(ahead.peek(), b':' | b'='))
        };
        let name = name.ok_or_else(|| statement.cursor.expected("an instruction, a directive or a label"))?;
        statement.cursor = ahead;
        self.definition(statement, ahead.slice(&name))
    }

    /// A label or an assignment, with the cursor on its `:` or `=`.
    fn definition(&mut self, statement: &mut Statement<'_>, name: &str) -> Result<()> {
        statement.is_barrier = true;
        if self.is_edit {
            return Ok(());
        }
        if statement.cursor.eat(b'=') {
            return self.assign(statement, name);
        }
        let symbol = self.definable(statement, name)?;
        statement.resume = Some(statement.cursor.position() + 1);
        self.set_wave_size(self.state.symbols[symbol].is_wave64);
        let mark = self.mark(statement);
        self.bind(statement, symbol, Binding::Label(mark));
        Ok(())
    }

    pub(super) fn assign(&mut self, statement: &mut Statement<'_>, name: &str) -> Result<()> {
        if name == "." {
            return self.org(statement);
        }
        let value = self.scope().expression(&mut statement.cursor)?;
        statement.end()?;
        let symbol = self.definable(statement, name)?;
        let binding = match value {
            Value::Known(value) => Binding::Constant(value),
            Value::Deferred(node) => {
                self.scratch.keep(self.state, &statement.cursor);
                Binding::Expression(node, self.mark(statement))
            }
        };
        self.bind(statement, symbol, binding);
        Ok(())
    }

    pub(super) fn definable(&mut self, statement: &Statement<'_>, name: &str) -> Result<u32> {
        let symbol = self.intern(statement, name)?;
        let symbols = &self.state.symbols;
        if name == "." {
            return statement.error(DiagnosticKind::Symbol, "`.` is the current address, and cannot be a label");
        }
        if matches!(symbols.latest(symbol), Some(Binding::Label(_))) && !symbols[symbol].is_numeric() {
            return statement.error(DiagnosticKind::Symbol, format!("the label `{name}` is already defined"));
        }
        Ok(symbol)
    }

    pub(super) fn bind(&mut self, statement: &Statement<'_>, symbol: u32, binding: Binding) {
        let position = self.site_of(statement).end;
        self.state.symbols.define(symbol, position, binding);
    }

    #[inline]
    fn instruction(&mut self, statement: &mut Statement<'_>, name: &str) -> Result<()> {
        let Some(target) = self.target else { return Err(super::targets::no_target(&statement.cursor)) };
        if self.skips_encoding || (statement.input.call.is_some() && self.expander.has_given_up()) {
            statement.rest();
            return Ok(());
        }
        let encoded = encode_named(target, name, &mut statement.cursor, &mut self.scope(), None);
        let encoded = encoded.inspect_err(|_| self.suspect_target(statement, target))?;
        self.count_as_more(statement, encoded.misfits * statement.span().len() / 20);
        if encoded.fixup.is_none()
            && encoded.warnings.is_empty()
            && !self.lookahead.counts_registers
            && self.is_in_code()
        {
            self.add_code(statement, &encoded.instruction);
        } else {
            self.add_code_with_more(statement, target, encoded);
        }
        Ok(())
    }

    #[inline(always)]
    fn add_code(&mut self, statement: &Statement<'_>, instruction: &Instruction) {
        self.state.raw.extend_from_slice(instruction.bytes());
        self.add_piece(statement, PieceKind::Code, instruction.bytes().len());
    }

    /// Adds an instruction with its warnings, its fixup and its registers.
    #[inline(never)]
    fn add_code_with_more(&mut self, statement: &Statement<'_>, target: Target, encoded: Encoded) {
        for warning in encoded.warnings {
            self.report(statement.input, statement.start, warning);
        }
        if let Some(fixup) = &encoded.fixup {
            let kind = if fixup.kind == operand::FixupKind::Branch { FixupKind::Branch } else { FixupKind::Literal };
            let size = fixup.kind.size();
            self.add_fixup(statement, kind, fixup.offset.into(), size, fixup.expression, fixup.span.clone());
        }
        self.add_code(statement, &encoded.instruction);
        if let Some(fixup) = encoded.fixup.filter(|fixup| fixup.kind == operand::FixupKind::Branch)
            && isa::HAS_OFFSET_3F_BUG.has(target)
            && encoded.instruction.format().is_some_and(|format| format.has(FormatTrait::ProgramControl))
        {
            self.add_relaxable(statement, PieceKind::Nop, Rule::Nop { label: fixup.expression }, Pattern::S_NOP);
        }
        if self.lookahead.counts_registers {
            self.count_registers(statement, &encoded.instruction);
        }
        if !self.is_in_code() {
            let section = abbreviated(&self.state.sections[usize::from(self.section)].name);
            let message = format!("this instruction goes to `{section}`, which is no code section");
            self.tell(statement, Level::Warning, DiagnosticKind::Syntax, message);
        }
    }
}
