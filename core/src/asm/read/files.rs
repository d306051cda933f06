//! `.include` and `.incbin`.

use super::Reader;
use super::statement::Statement;
use super::text::Input;
use crate::asm::limits::Limit;
use crate::asm::state::File;
use crate::code::Includes;
use crate::syntax::{DiagnosticKind, Result, lexical};
use alloc::{format, string::String};

/// Looking for a file counts against the limit on expanded text as this many bytes, since it takes as long.
const LOOKUP_COST: usize = 2048;

impl Reader<'_> {
    /// Reads the name of a file from the statement, and then the file with `read`.
    fn find_file<T>(
        &mut self,
        statement: &mut Statement<'_>,
        read: impl Fn(&dyn Includes, &str, &str) -> core::result::Result<Option<T>, String>,
    ) -> Result<T> {
        let name = lexical::string(&mut statement.cursor)?;
        let name = String::from_utf8_lossy(&name);
        self.charge_text(statement, LOOKUP_COST)?;
        let from = self.state.file_of(statement.input.call).checked_sub(1);
        let from = from.map_or(&self.options.name, |index| &self.state.files[index].path);
        let message = match self.options.includes.as_deref().map_or(Ok(None), |includes| read(includes, &name, from)) {
            Ok(Some(file)) => return Ok(file),
            Ok(None) => format!("cannot find the file `{name}`"),
            Err(cause) => format!("cannot read the file `{name}`: {cause}"),
        };
        statement.error(DiagnosticKind::UnknownName, message)
    }

    pub(super) fn include(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let (path, text) = self.find_file(statement, |includes, name, from| includes.read(name, from))?;
        let index = self.add_file(statement, path, &text)?;
        statement.end()?;
        let name = self.state.symbols.intern(".include");
        let text = self.state.files[index].text.clone();
        self.in_frame(statement, name, index + 1, &mut |reader, call| {
            reader.run_expansion(&Input::included(&text, call));
            Ok(())
        })
    }

    /// Gives the file's index in the state. The limits on expansion grow with the input, so a text counts as input only
    /// once. Texts are compared as well as paths, since a cycle can spell a path differently on each turn.
    fn add_file(&mut self, statement: &Statement<'_>, path: String, text: &str) -> Result<usize> {
        let known = self.state.files.iter().position(|file| file.path == path);
        let text = match known.or_else(|| self.state.files.iter().position(|file| *file.text == *text)) {
            Some(index) => {
                self.charge_spent(statement, text.len())?;
                self.state.files[index].text.clone()
            }
            None => {
                self.check(Limit::Input, self.state.input.saturating_add(text.len()), statement)?;
                self.state.input += text.len();
                text.into()
            }
        };
        Ok(known.unwrap_or_else(|| {
            self.state.files.push(File { path, text });
            self.state.files.len() - 1
        }))
    }

    /// `.incbin "file", skip, count`
    pub(super) fn incbin(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let bytes = self.find_file(statement, |includes, name, from| includes.read_bytes(name, from))?;
        self.charge_spent(statement, bytes.len() / 2)?;
        let skip = self.optional(&mut statement.cursor)?;
        let count = self.optional(&mut statement.cursor)?;
        statement.end()?;
        let Some(bytes) = usize::try_from(skip.unwrap_or(0)).ok().and_then(|skip| bytes.get(skip..)) else {
            let message = format!("the bytes to skip must be from 0 to {}", bytes.len());
            return statement.error(DiagnosticKind::OutOfRange, message);
        };
        let length = count.map_or(bytes.len(), |count| count.clamp(0, bytes.len() as i64) as usize);
        self.add_data(statement, &bytes[..length])
    }
}
