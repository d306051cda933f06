//! Lines with no statement, among them the comments that a listing steers the assembler with.

use super::Reader;
use super::statement::Statement;
use crate::asm::tasks::Task;
use crate::code::marks::Pragma;
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Result, lexical};
use alloc::{format, string::String};

const PREPROCESSOR: [&str; 5] = ["ifdef", "ifndef", "elif", "endif", "undef"];
/// After a blank, these start many a remark.
const WORDS: [&str; 4] = ["if", "else", "define", "include"];

impl Reader<'_> {
    #[inline]
    pub(super) fn comment(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let text = statement.cursor.rest();
        if let Some(pragma) = Pragma::read(text) {
            return self.pragma(statement, pragma);
        }
        text.strip_prefix('#').map_or(Ok(()), |rest| refuse_preprocessor(statement, rest))
    }

    #[cold]
    fn pragma(&mut self, statement: &mut Statement<'_>, pragma: Pragma<'_>) -> Result<()> {
        statement.is_barrier = true;
        if self.is_edit {
            return Ok(());
        }
        let text = statement.cursor.rest();
        statement.resume = Some(statement.next());
        statement.cursor.advance(text[..lexical::line_end(text, 0)].trim_end().len());
        self.count_statement(statement)?;
        match pragma {
            Pragma::Target(options) => return self.target_options(statement, options),
            Pragma::Object(original) => self.state.linkage.original = Some(original),
            Pragma::Omits(names) => self.state.linkage.omitted.extend(names.split(' ').map(String::from)),
            Pragma::Header(header) => self.state.linkage.header = Some(header),
            Pragma::At(address) => self.state.sections[usize::from(self.section)].placed_at = Some(address),
            Pragma::Pinned(reason) => self.add_task(statement, Task::Pin(reason.into())),
            Pragma::Excerpt(reason) => self.add_task(statement, Task::Obstacle(reason.into())),
            Pragma::Keep { distance, bound, reason } => {
                let mut cursor = Cursor::new(distance, 0);
                let read = self.late_expression(&mut cursor);
                let distance = read.map_err(|error| Diagnostic { span: statement.span(), ..*error })?;
                self.scratch.keep(self.state, &cursor);
                self.add_task(statement, Task::Keep { distance, bound, reason: reason.into() });
            }
        }
        Ok(())
    }
}

/// To `llvm-mc` these lines are comments, so it would assemble both arms of an `#if`. Nobody means that.
fn refuse_preprocessor(statement: &Statement<'_>, rest: &str) -> Result<()> {
    let text = rest.trim_start_matches([' ', '\t']);
    let word = &text[..text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())];
    if !PREPROCESSOR.contains(&word) && (text.len() < rest.len() || !WORDS.contains(&word)) {
        return Ok(());
    }
    let span = statement.start..statement.start + 1 + rest.len() - text.len() + word.len();
    let error = Diagnostic::error(DiagnosticKind::Syntax, span, format!("`#{word}` needs the C preprocessor"));
    Err(error.with_help("preprocess the file first, as with `clang -E -x assembler-with-cpp`; a comment takes `;`"))
}
