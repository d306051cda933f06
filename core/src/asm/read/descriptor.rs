//! `.amdhsa_kernel`, which gives a kernel's 64-byte descriptor and so its wave size.

use super::Reader;
use super::statement::Statement;
use super::targets::no_target;
use crate::asm::limits::Limit;
use crate::asm::state::{FixupKind, PieceKind};
use crate::asm::symbols::Binding;
use crate::asm::tasks::{self, Setting, Task};
use crate::code::RelocationKind;
use crate::code::descriptor::{self, ENTRY, SIZE, SUFFIX};
use crate::code::header::Os;
use crate::isa::Target;
use crate::syntax::expression::Node;
use crate::syntax::{Binary, Cursor, DiagnosticKind, Result, Value};
use alloc::{format, vec::Vec};
use object::elf;

impl Reader<'_> {
    pub(super) fn descriptor(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let name = statement.symbol_name();
        let mut settings = Vec::new();
        self.block(statement, ".end_amdhsa_kernel", &mut |reader, line, directive| {
            let Some(target) = reader.target else {
                line.rest();
                return Ok(());
            };
            let setting = reader.setting(line, directive, target, &settings)?;
            settings.push(setting);
            Ok(())
        })?;
        let name = name?;
        let kernel = self.intern(statement, name)?;
        let target = self.target.ok_or_else(|| no_target(&Cursor::new(statement.input.text, statement.start)))?;
        let wave32 = settings.iter().find(|setting| setting.name == "wavefront_size32");
        let is_wave64 = wave32.map(|setting| setting.value == Value::Known(0));
        self.check_wave_size(statement, is_wave64)?;
        self.check(Limit::Output, self.state.raw.len() + SIZE, statement)?;
        self.check_zeros(statement, &[1])?;
        self.state.symbols[kernel].is_kernel = true;
        self.state.symbols[kernel].is_wave64 = is_wave64;
        self.imply_os(Os::Hsa);
        self.name_descriptor(statement, name, kernel)?;

        let mut bytes = [0; SIZE];
        if let Some(values) = settings.iter().map(|setting| setting.value.known()).collect() {
            match tasks::encode(target, &settings, values, statement.span()) {
                Ok(encoded) => bytes = encoded,
                Err(error) => self.report(statement.input, statement.start, *error),
            }
        } else {
            settings.iter_mut().for_each(|setting| setting.span = statement.place_of(setting.span.clone()));
            self.state.tasks.push((self.state.pieces.len() as u32, Task::Descriptor(settings)));
        }
        let entry = self.entry_offset(kernel);
        self.add_fixup(statement, FixupKind::Data, ENTRY, 8, entry, statement.span());
        self.state.raw.extend_from_slice(&bytes);
        self.add_piece(statement, PieceKind::Descriptor, SIZE);
        Ok(())
    }

    fn setting(
        &mut self,
        line: &mut Statement<'_>,
        directive: &str,
        target: Target,
        all: &[Setting],
    ) -> Result<Setting> {
        let name = match descriptor::find(target.processor(), directive.strip_prefix(".amdhsa_").unwrap_or_default()) {
            Ok(field) => field.setting,
            Err(false) => {
                return line.error(DiagnosticKind::UnknownName, format!("a kernel descriptor has no `{directive}`"));
            }
            Err(true) => {
                let message = format!("a kernel descriptor for {} has no `{directive}`", target.processor().name());
                return line.error(DiagnosticKind::NotOnTarget, message);
            }
        };
        if all.iter().any(|setting| setting.name == name) {
            return line.error(DiagnosticKind::Syntax, format!("`{directive}` is given twice"));
        }
        let start = line.cursor.position();
        self.scratch.nodes.clear();
        // The wave size decides how the code is read, so it cannot wait.
        let value = match name {
            "wavefront_size32" => Value::Known(self.constant(&mut line.cursor)?),
            _ => self.scope().early(&mut line.cursor)?,
        };
        if matches!(value, Value::Deferred(_)) {
            self.scratch.keep(self.state, &line.cursor);
        }
        self.scratch.nodes.clear();
        Ok(Setting { name, value, span: line.cursor.since(start) })
    }

    /// Defines the descriptor's symbol, which is seen as widely as its kernel's.
    fn name_descriptor(&mut self, statement: &Statement<'_>, name: &str, kernel: u32) -> Result<()> {
        let symbol = self.definable(statement, &format!("{name}{SUFFIX}"))?;
        let declaration = self.state.symbols[kernel].declaration();
        self.state.symbols[kernel].visibility = descriptor::kernel_visibility(declaration.visibility);
        let entry = &mut self.state.symbols[symbol];
        entry.kind = elf::STT_OBJECT;
        entry.binding = Some(declaration.binding);
        entry.visibility = declaration.visibility;
        entry.size = SIZE as u64;
        let mark = self.mark(statement);
        self.bind(statement, symbol, Binding::Label(mark));
        Ok(())
    }

    /// The expression for the distance from the descriptor to its kernel.
    fn entry_offset(&mut self, kernel: u32) -> u32 {
        let first = self.state.nodes.len() as u32;
        let version = self.state.symbols[kernel].versions.len().saturating_sub(1) as u32;
        self.state.nodes.extend([
            Node::Symbol { symbol: kernel, version },
            Node::Relocation(RelocationKind::REL64, first),
            Node::Constant(ENTRY as i64),
            Node::Binary(Binary::Add, first + 1, first + 2),
        ]);
        first + 3
    }
}
