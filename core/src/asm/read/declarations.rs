//! The directives that tell the linker about a symbol.

use super::Reader;
use super::statement::Statement;
use crate::asm::symbols::Binding;
use crate::asm::tasks::Task;
use crate::code::section::Attributes;
use crate::code::symbol::{BINDING_DIRECTIVES, Place, TYPE_NAMES, VISIBILITY_DIRECTIVES};
use crate::syntax::{DiagnosticKind, Result};
use alloc::format;
use object::elf;

impl Reader<'_> {
    /// `.globl`, `.hidden`, `.extern` and their kin, each with a list of names.
    pub(super) fn declare(&mut self, statement: &mut Statement<'_>, directive: &str) -> Result<()> {
        let binding = BINDING_DIRECTIVES.into_iter().find(|row| row.0 == directive).map(|row| row.1);
        let visibility = VISIBILITY_DIRECTIVES.into_iter().find(|row| row.0 == directive).map(|row| row.1);
        loop {
            let symbol = self.declared(statement)?;
            let entry = &mut self.state.symbols[symbol];
            entry.binding = binding.or(entry.binding);
            entry.visibility = visibility.unwrap_or(entry.visibility);
            if !statement.cursor.eat(b',') {
                return Ok(());
            }
        }
    }

    fn declared(&mut self, statement: &mut Statement<'_>) -> Result<u32> {
        let name = statement.symbol_name()?;
        let symbol = self.intern(statement, name)?;
        self.state.symbols[symbol].is_declared = true;
        Ok(symbol)
    }

    pub(super) fn symbol_type(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let symbol = self.declared(statement)?;
        statement.cursor.eat(b',');
        let word = statement.type_word()?;
        let Some(row) = TYPE_NAMES.into_iter().find(|row| row.0 == word || row.1 == word) else {
            let message = format!("`{word}` is no type of symbol, as `@function` and `@object` are");
            return statement.error(DiagnosticKind::UnknownName, message);
        };
        self.state.symbols[symbol].kind = row.2;
        Ok(())
    }

    pub(super) fn symbol_size(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let name = statement.symbol_name()?;
        let symbol = self.intern(statement, name)?;
        statement.cursor.expect(b',')?;
        let size = self.late_expression(&mut statement.cursor)?;
        statement.end()?;
        self.add_task(statement, Task::Size { symbol, size });
        Ok(())
    }

    /// `.comm`, `.lcomm` or `.amdgpu_lds`, with a name, a size and perhaps an alignment.
    pub(super) fn room(&mut self, statement: &mut Statement<'_>, place: Option<Place>) -> Result<()> {
        let name = statement.symbol_name()?;
        statement.cursor.expect(b',')?;
        let size = self.constant_in(&mut statement.cursor, "the size", 0..1 << 31)?;
        let alignment = match (self.optional(&mut statement.cursor)?, place) {
            (alignment, Some(Place::Lds)) => u32::try_from(alignment.unwrap_or(4)).ok(),
            (power, _) => u32::try_from(power.unwrap_or(0)).ok().and_then(|power| 1u32.checked_shl(power)),
        };
        let Some(alignment) = alignment.filter(|alignment| alignment.is_power_of_two()) else {
            return statement.error(DiagnosticKind::OutOfRange, "the alignment must give a power of two below 4 GiB");
        };
        statement.end()?;
        let symbol = self.definable(statement, name)?;
        let entry = &mut self.state.symbols[symbol];
        entry.is_declared = true;
        entry.kind = elf::STT_OBJECT;
        entry.size = size as u64;
        if let Some(place) = place.filter(|_| entry.binding != Some(elf::STB_LOCAL)) {
            entry.room = Some((place, alignment));
            return Ok(());
        }
        self.in_section(statement, ".bss", Attributes::of_name(".bss"), &mut |reader| {
            reader.add_alignment(statement, alignment, u32::MAX, None);
            let mark = reader.mark(statement);
            reader.bind(statement, symbol, Binding::Label(mark));
            reader.add_zeros(statement, size as usize)
        })
    }
}
