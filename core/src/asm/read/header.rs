//! What the two kinds of kernel header share: a block of lines that each set a field.

use super::Reader;
use super::statement::{Statement, after};
use crate::syntax::{DiagnosticKind, Result};
use alloc::format;

type ReadLine<'r, 'a, 't> = &'r mut dyn FnMut(&mut Reader<'a>, &mut Statement<'t>, &'t str) -> Result<()>;

impl<'a> Reader<'a> {
    /// Has `read` read each line up to `closer`, after the name that it starts with.
    pub(super) fn block<'t>(
        &mut self,
        statement: &mut Statement<'t>,
        closer: &str,
        read: ReadLine<'_, 'a, 't>,
    ) -> Result<()> {
        self.count_as_more(statement, 256);
        let text = statement.input.text;
        let mut position = after(text, statement.start);
        while position < text.len() {
            let mut line = Statement::new(statement.input, position);
            position = after(text, line.start);
            statement.resume = Some(position);
            if line.cursor.at_end() || line.cursor.peek() == b'#' {
                continue;
            }
            let result = match line.cursor.name() {
                Some(name) if name == closer => return Ok(()),
                Some(name) => {
                    self.count_as_more(&line, 32);
                    self.count_statement(&line)?;
                    read(self, &mut line, name)
                }
                None => Err(line.cursor.expected(&format!("a field or `{closer}`"))),
            };
            if let Err(error) = result.and_then(|()| line.end()) {
                self.report(line.input, line.start, *error);
            }
        }
        statement.resume = Some(text.len() + 1);
        statement.error(DiagnosticKind::Syntax, format!("this has no `{closer}`"))
    }
}
