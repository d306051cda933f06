//! The directives that choose a section.

use super::Reader;
use super::statement::Statement;
use crate::asm::limits::Limit;
use crate::asm::state::SectionLayout;
use crate::asm::tasks::Task;
use crate::code::section::{Attributes, FLAG_LETTERS, KIND_NAMES};
use crate::syntax::{Cursor, DiagnosticKind, Result, lexical};
use alloc::{format, vec::Vec};
use core::mem;
use object::elf::{self, SectionFlags, SectionType};

/// The sections that `.previous` and `.popsection` go back to.
#[derive(Default)]
pub(super) struct History {
    previous: u16,
    stack: Vec<(u16, u16)>,
}

impl Reader<'_> {
    /// `key` is the entry that finds it again in the table of symbols.
    pub(super) fn add_section(&mut self, key: u32, name: &str, attributes: Attributes) -> u16 {
        let index = self.state.sections.len() as u16;
        self.state.symbols[key].section = Some(index);
        self.state.sections.push(SectionLayout::new(name.into(), attributes));
        self.state.sections[usize::from(index)].end = self.new_run();
        index
    }

    /// Sections of one name differ if their groups or their unique numbers do. The first mention gives the attributes.
    fn find_section(&mut self, statement: &Statement<'_>, name: &str, new: Attributes, id: Option<i64>) -> Result<u16> {
        let key = match (&new.group, id) {
            (None, None) => self.intern(statement, name)?,
            (group, id) => self.intern(statement, &format!("{name}\n{group:?}\n{id:?}"))?,
        };
        if let Some(section) = self.state.symbols[key].section {
            return Ok(section);
        }
        self.check(Limit::Sections, self.state.sections.len() + 1, statement)?;
        Ok(self.add_section(key, name, new))
    }

    /// Has `add` add to another section, and comes back.
    pub(super) fn in_section(
        &mut self,
        statement: &Statement<'_>,
        name: &str,
        attributes: Attributes,
        add: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let other = self.find_section(statement, name, attributes, None)?;
        let own = mem::replace(&mut self.section, other);
        let result = add(self);
        self.section = own;
        result
    }

    /// A directive that is the name of its section, such as `.text`.
    pub(super) fn plain_section(&mut self, statement: &Statement<'_>, name: &str) -> Result<()> {
        self.switch_section(statement, name, Attributes::of_name(name), None)
    }

    fn switch_section(
        &mut self,
        statement: &Statement<'_>,
        name: &str,
        new: Attributes,
        id: Option<i64>,
    ) -> Result<()> {
        statement.end()?;
        let section = self.find_section(statement, name, new, id)?;
        self.sections.previous = mem::replace(&mut self.section, section);
        Ok(())
    }

    /// `.section name, "flags", @type, entry size, linked symbol, group, comdat, unique, number`
    pub(super) fn section(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let name = section_name(&mut statement.cursor)?;
        let mut attributes = Attributes::of_name(name);
        let mut id = None;
        if statement.cursor.eat(b',') {
            let start = statement.cursor.position();
            attributes.flags |= flags(statement)?;
            // `?` joins the group of the section before.
            if statement.cursor.slice(&statement.cursor.since(start)).contains('?') {
                attributes.group.clone_from(&self.state.sections[usize::from(self.section)].attributes.group);
            }
        }
        if statement.cursor.eat(b',') {
            attributes.kind = self.section_type(statement)?;
        }
        if attributes.flags.contains(elf::SHF_MERGE) {
            statement.cursor.expect(b',')?;
            attributes.entry_size = self.constant_in(&mut statement.cursor, "an entry's size", 1..1 << 32)? as u64;
        }
        // Only debuggers read the sections that are tied to another.
        if attributes.flags.contains(elf::SHF_LINK_ORDER) {
            statement.cursor.expect(b',')?;
            section_name(&mut statement.cursor)?;
        }
        if attributes.flags.contains(elf::SHF_GROUP) {
            statement.cursor.expect(b',')?;
            let signature = section_name(&mut statement.cursor)?;
            attributes.group = Some((signature.into(), eat_word(&mut statement.cursor, "comdat")));
        }
        if attributes.group.is_some() {
            attributes.flags |= elf::SHF_GROUP;
        }
        if eat_word(&mut statement.cursor, "unique") {
            id = self.optional(&mut statement.cursor)?;
        }
        self.switch_section(statement, name, attributes, id)
    }

    fn section_type(&mut self, statement: &mut Statement<'_>) -> Result<SectionType> {
        let mut ahead = statement.cursor;
        if (ahead.eat(b'@') || ahead.eat(b'%')) && ahead.at_number() {
            statement.cursor = ahead;
            return Ok(SectionType(self.constant_in(&mut statement.cursor, "the type", 0..1 << 32)? as u32));
        }
        let word = statement.type_word()?;
        if let Some(row) = KIND_NAMES.into_iter().find(|row| row.0 == word) {
            return Ok(row.1);
        }
        if !word.starts_with("llvm_") {
            let message = format!("`{word}` is no type of section, as `@progbits`, `@nobits` and `@note` are");
            return statement.error(DiagnosticKind::UnknownName, message);
        }
        self.add_task(statement, Task::Obstacle(format!("a section of the type `@{word}` cannot be written")));
        Ok(elf::SHT_PROGBITS)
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

fn section_name<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str> {
    if cursor.peek() == b'"' {
        let span = lexical::quoted(cursor)?;
        return Ok(cursor.slice(&span));
    }
    // A bare name may hold any punctuation, as `.note.GNU-stack` does.
    let word = cursor.rest().split([',', ' ', '\t', ';', '\n', '\r']).next().unwrap_or_default();
    let name = &word[..["//", "/*"].iter().filter_map(|comment| word.find(comment)).min().unwrap_or(word.len())];
    if name.is_empty() {
        return Err(cursor.expected("the name of a section"));
    }
    cursor.advance(name.len());
    Ok(name)
}

/// Letters in quotes, or words such as `#alloc`, which older compilers wrote.
fn flags(statement: &mut Statement<'_>) -> Result<SectionFlags> {
    const WORDS: [(&str, char); 4] = [("alloc", 'a'), ("execinstr", 'x'), ("write", 'w'), ("tls", 'T')];
    let letters: Vec<char> = if statement.cursor.peek() == b'"' {
        let span = lexical::quoted(&mut statement.cursor)?;
        let text = statement.cursor.slice(&span);
        if let Ok(number) = text.parse() {
            return Ok(SectionFlags(number));
        }
        text.chars().filter(|&letter| letter != '?').collect()
    } else {
        let words = statement.rest().split(',').map(|word| word.trim().trim_start_matches('#'));
        words.map(|word| WORDS.into_iter().find(|row| row.0 == word).map_or('#', |row| row.1)).collect()
    };
    letters.into_iter().try_fold(SectionFlags(0), |all, letter| match FLAG_LETTERS.iter().find(|row| row.0 == letter) {
        Some(row) => Ok(all | row.1),
        None => statement.error(DiagnosticKind::UnknownName, format!("a section has no flag `{letter}`")),
    })
}

/// Takes a comma and `word`, if they come next.
fn eat_word(cursor: &mut Cursor<'_>, word: &str) -> bool {
    let mut ahead = *cursor;
    let is_there = ahead.eat(b',') && ahead.name() == Some(word);
    if is_there {
        *cursor = ahead;
    }
    is_there
}
