//! `.amd_kernel_code_t`, the 256-byte header that older code objects put before a kernel's code.

use super::Reader;
use super::statement::Statement;
use super::targets::no_target;
use crate::asm::symbols::Binding;
use crate::code::header::Os;
use crate::code::kernel_code::{defaults, field};
use crate::syntax::{Cursor, DiagnosticKind, Result};
use alloc::{format, vec::Vec};

impl Reader<'_> {
    pub(super) fn kernel_code(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let mut values = Vec::new();
        let mut is_wave64 = None;
        self.block(statement, ".end_amd_kernel_code_t", &mut |reader, line, name| {
            let Some(bits) = field(name) else {
                return line.error(DiagnosticKind::UnknownName, format!("`amd_kernel_code_t` has no field `{name}`"));
            };
            line.cursor.expect(b'=')?;
            let value = match name {
                "wavefront_size" => reader.constant_in(&mut line.cursor, "the wave size's logarithm", 5..7)?,
                _ => reader.constant(&mut line.cursor)?,
            };
            match name {
                "wavefront_size" => is_wave64 = Some(value == 6),
                "enable_wavefront_size32" => is_wave64 = Some(value == 0),
                _ => {}
            }
            values.push((bits, value));
            Ok(())
        })?;
        self.set_wave_size(is_wave64);
        let target = self.target.ok_or_else(|| no_target(&Cursor::new(statement.input.text, statement.start)))?;
        self.check_wave_size(statement, is_wave64)?;
        self.imply_os(Os::Mesa);
        let mut header = defaults(target);
        values.into_iter().for_each(|(bits, value)| bits.write(&mut header, value));
        let symbols = &mut self.state.symbols;
        if let Some(label) = symbols.definitions.last().copied().filter(|it| matches!(it.binding, Binding::Label(_))) {
            symbols[label.symbol].is_kernel = true;
        }
        self.add_data(statement, &header)
    }
}
