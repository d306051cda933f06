//! The directives that choose a section.

use super::Reader;
use super::statement::Statement;
use crate::asm::limits::Limit;
use crate::asm::state::SectionLayout;
use crate::syntax::{DiagnosticKind, Result, lexical};
use alloc::vec::Vec;
use core::mem;

/// The sections that `.previous` and `.popsection` go back to.
#[derive(Default)]
pub(super) struct History {
    previous: u16,
    stack: Vec<(u16, u16)>,
}

impl Reader<'_> {
    pub(super) fn add_section(&mut self, name: &str, is_code: bool) -> u16 {
        let index = self.state.sections.len() as u16;
        let symbol = self.state.symbols.intern(name);
        self.state.symbols[symbol].section = Some(index);
        self.state.sections.push(SectionLayout {
            name: name.into(),
            entry: symbol,
            is_code,
            ..SectionLayout::default()
        });
        self.state.sections[usize::from(index)].end = self.new_run();
        index
    }

    pub(super) fn switch_section(&mut self, statement: &Statement<'_>, name: &str, is_code: bool) -> Result<()> {
        statement.end()?;
        let symbol = self.intern(statement, name)?;
        let section = match self.state.symbols[symbol].section {
            Some(section) => section,
            None => {
                self.check(Limit::Sections, self.state.sections.len() + 1, statement)?;
                self.add_section(name, is_code || name.starts_with(".text.") || matches!(name, ".init" | ".fini"))
            }
        };
        self.sections.previous = mem::replace(&mut self.section, section);
        Ok(())
    }

    /// `.section name, "flags", …`. Of all that may follow the name, only whether it holds code matters to us.
    pub(super) fn section(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let cursor = &mut statement.cursor;
        let name = if cursor.peek() == b'"' {
            let span = lexical::quoted(cursor)?;
            cursor.slice(&span)
        } else {
            // A bare name may hold any punctuation, as `.note.GNU-stack` does.
            let rest = cursor.rest();
            let word = rest.split([',', ' ', '\t', ';', '\n', '\r']).next().unwrap_or_default();
            let name =
                &word[..["//", "/*"].iter().filter_map(|comment| word.find(comment)).min().unwrap_or(word.len())];
            if name.is_empty() {
                return Err(cursor.expected("the name of a section"));
            }
            cursor.advance(name.len());
            name
        };
        let flags = if cursor.eat(b',') { statement.rest() } else { "" };
        let is_code = flags.strip_prefix('"').map_or(flags.contains("#execinstr"), |flags| {
            flags.split('"').next().is_some_and(|flags| flags.contains('x'))
        });
        self.switch_section(statement, name, is_code)
    }

    pub(super) fn push_section(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let before = (self.section, self.sections.previous);
        self.section(statement)?;
        self.sections.stack.push(before);
        Ok(())
    }

    pub(super) fn pop_section(&mut self, statement: &Statement<'_>) -> Result<()> {
        let Some(before) = self.sections.stack.pop() else {
            return statement.error(DiagnosticKind::Syntax, "`.popsection` has no `.pushsection` before it");
        };
        (self.section, self.sections.previous) = before;
        Ok(())
    }

    pub(super) fn previous_section(&mut self) {
        mem::swap(&mut self.section, &mut self.sections.previous);
    }
}
