//! `.rept`, `.irp` and `.irpc`.

use super::Reader;
use super::expand::Bindings;
use super::statement::Statement;
use super::text::Text;
use crate::syntax::{DiagnosticKind, Result};
use alloc::{format, string::String, vec::Vec};
use core::slice;

impl Reader<'_> {
    fn loop_body(&mut self, statement: &mut Statement<'_>) -> Result<Text> {
        self.body(statement, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"])
    }

    pub(super) fn rept(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let body = self.loop_body(statement)?;
        let count = self.constant(&mut statement.cursor)?;
        statement.end()?;
        if count < 0 {
            return statement.error(DiagnosticKind::OutOfRange, format!("the count is negative: {count}"));
        }
        self.repeat(statement, ".rept", &body, usize::try_from(count).unwrap_or(usize::MAX), None)
    }

    /// `.irp name, values…` or, by characters, `.irpc name, text`.
    pub(super) fn irp(&mut self, statement: &mut Statement<'_>, by_characters: bool) -> Result<()> {
        let body = self.loop_body(statement)?;
        let name = String::from(statement.symbol_name()?);
        statement.cursor.expect(b',')?;
        let mut values = Vec::new();
        while !statement.cursor.at_end() {
            let value = self.argument(statement)?;
            self.charge_text(statement, 64 * if by_characters { value.len() } else { 1 })?;
            if by_characters {
                values.extend(value.chars().map(String::from));
                break;
            }
            values.push(value);
            statement.cursor.eat(b',');
        }
        statement.end()?;
        // Empty values at the end give no turns.
        values.truncate(values.iter().rposition(|value| !value.is_empty()).map_or(0, |last| last + 1));
        let directive = if by_characters { ".irpc" } else { ".irp" };
        self.repeat(statement, directive, &body, values.len(), Some((&name, &values)))
    }

    fn repeat(
        &mut self,
        statement: &Statement<'_>,
        directive: &str,
        body: &Text,
        count: usize,
        parameter: Option<(&String, &[String])>,
    ) -> Result<()> {
        self.check_text(statement, count.saturating_mul(body.string.len() + 1))?;
        let name = self.state.symbols.intern(directive);
        let file = self.state.file_of(statement.input.call);
        let calls = parameter.map(|_| self.expander.calls);
        let mut text = Text::default();
        let result = self.in_frame(statement, name, file, &mut |reader, call| {
            for repetition in 0..count {
                let (names, values) = parameter.map_or((&[][..], &[][..]), |(name, values)| {
                    (slice::from_ref(name), slice::from_ref(&values[repetition]))
                });
                reader.substitute(statement, body, &Bindings { names, values, call: calls, repetition }, &mut text)?;
                if !reader.run_body(&text, call) {
                    break;
                }
            }
            Ok(())
        });
        self.end_exit();
        result
    }
}
