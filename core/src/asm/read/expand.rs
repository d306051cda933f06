//! What macros, loops and included files share: bodies, frames, substitution, and the limits on all three.

use super::statement::{Statement, after};
use super::text::{Input, Text};
use super::{Flow, Reader};
use crate::asm::limits::{DiagnosticBudget, Limit};
use crate::asm::state::{CallSite, PieceKind};
use crate::asm::symbols::Entry;
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Result};
use alloc::{format, string::String, string::ToString};

/// What a line costs beyond its bytes, so that blank lines are not free.
const LINE_COST: usize = 8;

/// All expansions draw on these, so once one is used up, every later call passes it too.
const SHARED_LIMITS: [Limit; 2] = [Limit::Statements, Limit::ExpandedText];

#[derive(Default)]
pub(super) struct Expander {
    pub is_altmacro: bool,
    /// How many macro calls there have been, for `\@`.
    pub calls: usize,
    /// How many macros and loops are open, for `.exitm`.
    pub bodies: usize,
    depth: usize,
    statements: usize,
    bytes: usize,
    budget: DiagnosticBudget,
    /// Whether each of [`SHARED_LIMITS`] has given an error.
    has_reported: [bool; SHARED_LIMITS.len()],
}

impl Expander {
    /// Whether so many errors have come that encoding more instructions would only cost time.
    pub fn has_given_up(&self) -> bool {
        self.budget.has_too_many_errors()
    }

    /// Takes note of `error`, and says whether it names a shared limit that an earlier one has named.
    pub fn is_repeat(&mut self, error: &Diagnostic) -> bool {
        let limit = SHARED_LIMITS.iter().position(|limit| limit.gave(error));
        limit.is_some_and(|limit| core::mem::replace(&mut self.has_reported[limit], true))
    }

    pub fn admit(&mut self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        self.statements += 8;
        self.budget.admit(diagnostic)
    }
}

/// What the references in a body stand for.
pub(super) struct Bindings<'a> {
    pub names: &'a [String],
    pub values: &'a [String],
    /// For `\@`, which `.rept` leaves alone.
    pub call: Option<usize>,
    /// For `\+`.
    pub repetition: usize,
}

fn is_in_parameter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

impl Reader<'_> {
    #[inline]
    pub(super) fn count_statement(&mut self, statement: &Statement<'_>) -> Result<()> {
        if statement.input.call.is_none() {
            return Ok(());
        }
        self.expander.statements += 1;
        let limit = Limit::Statements;
        if self.expander.statements > limit.value(self.state.input) {
            return Err(limit.error(self.state.input, statement.start..statement.cursor.token_span().end));
        }
        Ok(())
    }

    /// Counts a slow statement from an expansion as `more` further statements, towards the limit on them.
    #[inline]
    pub(super) fn count_as_more(&mut self, statement: &Statement<'_>, more: usize) {
        self.expander.statements += if statement.input.call.is_some() { more } else { 0 };
    }

    pub(super) fn charge_text(&mut self, statement: &Statement<'_>, bytes: usize) -> Result<()> {
        self.check_text(statement, bytes)?;
        self.expander.bytes += bytes;
        Ok(())
    }

    /// Charges for work that is done already, so that it counts even if it passes the limit.
    pub(super) fn charge_spent(&mut self, statement: &Statement<'_>, bytes: usize) -> Result<()> {
        self.expander.bytes = self.expander.bytes.saturating_add(bytes);
        self.check_text(statement, 0)
    }

    /// Checks that `bytes` more text would be within the limit.
    pub(super) fn check_text(&self, statement: &Statement<'_>, bytes: usize) -> Result<()> {
        self.check(Limit::ExpandedText, self.expander.bytes.saturating_add(bytes), statement)
    }

    /// The symbol of this name. A new one from an expansion counts as text, since a loop can make millions.
    pub(super) fn intern(&mut self, statement: &Statement<'_>, name: &str) -> Result<u32> {
        if let Some(symbol) = self.state.symbols.find(name) {
            return Ok(symbol);
        }
        if statement.input.call.is_some() {
            self.charge_text(statement, size_of::<Entry>())?;
        }
        Ok(self.state.symbols.intern(name))
    }

    /// Finds the lines from after `statement` to the directive that closes it, and makes reading go on after that.
    pub(super) fn body(&mut self, statement: &mut Statement<'_>, openers: &[&str], closers: &[&str]) -> Result<Text> {
        let text = statement.input.text;
        let start = after(text, statement.start);
        let mut position = start;
        let mut depth = 0;
        self.check_text(statement, text.len().saturating_sub(start) / 16)?;
        while position < text.len() {
            let cursor = Cursor::new(text, position);
            let name = if cursor.peek() == b'.' { cursor.peek_name() } else { "" };
            let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
            let next = after(text, cursor.position());
            if is_among(closers) && depth == 0 {
                statement.resume = Some(next);
                let mut body = Text::default();
                body.copy(statement.input, start..position);
                return self.charge_text(statement, body.size()).map(|()| body);
            }
            depth += i32::from(is_among(openers)) - i32::from(is_among(closers));
            position = next;
        }
        // A program of nothing but such lines would take quadratic time.
        self.expander.bytes = self.expander.bytes.saturating_add(text.len());
        statement.error(DiagnosticKind::Syntax, format!("this has no `{}`", closers[0]))
    }

    /// Writes `body` to `out` with its references replaced.
    pub(super) fn substitute(
        &mut self,
        statement: &Statement<'_>,
        body: &Text,
        bindings: &Bindings<'_>,
        out: &mut Text,
    ) -> Result<()> {
        let input = body.input(None);
        let bytes = body.string.as_bytes();
        let is_altmacro = self.expander.is_altmacro;
        let next_reference = |from: usize| match is_altmacro {
            true => bytes[from..].iter().position(|&byte| byte == b'\\' || is_in_parameter(byte)),
            false => body.string[from..].find('\\'),
        };
        let mut copied = 0;
        let mut position = 0;
        let mut lookups = 0usize;
        out.clear();
        while let Some(start) = next_reference(position).map(|gap| position + gap) {
            let number;
            let value = match (&bytes[start..], bindings.call) {
                ([b'\\', b'(', b')', ..], _) => {
                    position = start + 3;
                    ""
                }
                ([b'\\', b'@', ..], Some(count)) => {
                    position = start + 2;
                    number = count.to_string();
                    &number
                }
                ([b'\\', b'+', ..], _) => {
                    position = start + 2;
                    number = bindings.repetition.to_string();
                    &number
                }
                _ => {
                    let first = start + usize::from(bytes[start] == b'\\');
                    position = first + bytes[first..].iter().take_while(|&&byte| is_in_parameter(byte)).count();
                    lookups = lookups.saturating_add(bindings.names.len() / 4);
                    self.check_text(statement, lookups)?;
                    let name = &body.string[first..position];
                    let Some(index) = bindings.names.iter().position(|known| known == name) else { continue };
                    position += usize::from(is_altmacro && bytes.get(position) == Some(&b'&'));
                    &bindings.values[index]
                }
            };
            self.check_text(statement, out.size() + value.len())?;
            out.copy(&input, copied..start);
            out.substitute(&input, start..position, value);
            copied = position;
        }
        out.copy(&input, copied..bytes.len());
        self.charge_text(statement, out.size().max(body.size()).saturating_add(lookups) + LINE_COST)
    }

    /// Opens a frame for `statement`, whose body is written in `file`, and has `read` read that body.
    pub(super) fn in_frame(
        &mut self,
        statement: &Statement<'_>,
        name: u32,
        file: usize,
        read: &mut dyn FnMut(&mut Self, u32) -> Result<()>,
    ) -> Result<()> {
        self.check(Limit::Nesting, self.expander.depth + 1, statement)?;
        self.site = self.site_of(statement);
        let state = &mut *self.state;
        let before = (state.pieces.len(), state.raw.len(), state.fixups.len(), state.relaxables.len());
        let span = statement.input.locate(statement.span()).into();
        let parent = statement.input.call;
        let call = state.frames.len() as u32;
        let conditions = self.conditions.len();
        state.frames.push(CallSite { name, span, file: file as u32, parent });
        self.expander.depth += 1;
        let result = read(self, call);
        self.expander.depth -= 1;
        let is_abandoned = self.flow == Flow::Abandon || result.is_err();
        // The report holds a call for each frame that it passes through.
        self.count_as_more(statement, if is_abandoned { 64 } else { 0 });
        if is_abandoned || self.flow == Flow::Exit {
            self.conditions.truncate(conditions);
        }
        if is_abandoned && parent.is_none() {
            // The statement gives no bytes. Its labels still need their pieces.
            let state = &mut *self.state;
            state.pieces[before.0..].iter_mut().for_each(|piece| (piece.kind, piece.size) = (PieceKind::Mark, 0));
            state.raw.truncate(before.1);
            state.fixups.truncate(before.2);
            state.relaxables.truncate(before.3);
            state.tasks.retain(|&(piece, _)| (piece as usize) < before.0);
            self.flow = Flow::Go;
        }
        result
    }

    /// Reads the body of a frame. A number such as `1e-300` is slow to read, so it counts as several statements.
    pub(super) fn run_expansion(&mut self, input: &Input<'_>) {
        let bytes = input.text.as_bytes();
        for (at, _) in input.text.match_indices('-') {
            if let Some([b'e' | b'E', _, b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']) = bytes.get(at.wrapping_sub(1)..at + 4)
            {
                self.expander.statements += 8;
            }
        }
        self.run(input, 0..bytes.len());
    }

    /// Reads one expansion of a macro or a loop. Returns whether to go on with the next.
    pub(super) fn run_body(&mut self, body: &Text, call: u32) -> bool {
        self.expander.bodies += 1;
        self.run_expansion(&body.input(Some(call)));
        self.expander.bodies -= 1;
        self.flow == Flow::Go
    }

    /// Goes on after the macro or loop that `.exitm` left.
    pub(super) fn end_exit(&mut self) {
        if self.flow == Flow::Exit {
            self.flow = Flow::Go;
        }
    }
}
