//! The directives that fill space: `.fill`, `.org` and the alignments.

use super::Reader;
use super::statement::Statement;
use crate::asm::limits::Limit;
use crate::asm::state::{Pattern, PieceKind, Rule};
use crate::syntax::{DiagnosticKind, Evaluator, Level, Result, Value};
use alloc::format;

impl Reader<'_> {
    /// `.fill count, size, value`, or `.space count, value` if it has no size.
    pub(super) fn fill(&mut self, statement: &mut Statement<'_>, has_size: bool) -> Result<()> {
        let count = self.scope().expression(&mut statement.cursor)?;
        let size = if has_size { self.optional(&mut statement.cursor)? } else { None }.unwrap_or(1);
        let value = self.optional(&mut statement.cursor)?.unwrap_or(0);
        statement.end()?;
        let mut warn =
            |message: &str| self.tell(statement, Level::Warning, DiagnosticKind::ValueChanged, message.into());
        if size < 0 || (has_size && matches!(count, Value::Known(..0))) {
            warn("a negative count or size gives no bytes");
            return Ok(());
        }
        if size > 8 {
            warn("the size is cut to 8 bytes");
        }
        if size > 4 && u32::try_from(value).is_err() {
            warn("the value is cut to 32 bits");
        }
        let pattern = Pattern { value: (value as u32).into(), size: size.min(8) as u8 };
        match count {
            Value::Known(count @ ..0) => {
                return statement.error(DiagnosticKind::OutOfRange, format!("the count is negative: {count}"));
            }
            Value::Known(count) => {
                let length = usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(pattern.size.into());
                if !self.has_bytes() {
                    return self
                        .check_zeros(statement, &value.to_le_bytes())
                        .and_then(|()| self.add_zeros(statement, length));
                }
                self.check(Limit::Output, length.saturating_add(self.state.raw.len()), statement)?;
                pattern.write(length, &mut self.state.raw);
                self.add_piece(statement, PieceKind::Data, length);
            }
            Value::Deferred(count) => self.add_relaxable(statement, PieceKind::LateData, Rule::Fill { count }, pattern),
        }
        Ok(())
    }

    /// `.p2align` or `.balign`, with a fill value of `size` bytes.
    pub(super) fn align(&mut self, statement: &mut Statement<'_>, is_power: bool, size: u8) -> Result<()> {
        let amount =
            self.constant_in(&mut statement.cursor, "the alignment", 0..if is_power { 32 } else { 1 << 32 })?;
        let alignment = if is_power { 1 << amount } else { amount.max(1) as u32 };
        if !alignment.is_power_of_two() {
            return statement.error(DiagnosticKind::OutOfRange, format!("the alignment {amount} is no power of two"));
        }
        let value = self.optional(&mut statement.cursor)?;
        let most = self.optional(&mut statement.cursor)?;
        statement.end()?;
        if most.is_some_and(|most| most < 1) {
            return statement.error(DiagnosticKind::OutOfRange, "the most bytes to skip must be at least 1");
        }
        let most = most.and_then(|most| most.try_into().ok()).unwrap_or(u32::MAX);
        self.add_alignment(statement, alignment, most, value.map(|value| Pattern { value: value as u64, size }));
        Ok(())
    }

    /// Without a pattern, code is padded with `s_nop 0` and data with zeros.
    pub(super) fn add_alignment(
        &mut self,
        statement: &Statement<'_>,
        alignment: u32,
        most: u32,
        fill: Option<Pattern>,
    ) {
        let section = &mut self.state.sections[usize::from(self.section)];
        let pattern = fill.unwrap_or(if section.is_code { Pattern::S_NOP } else { Pattern::byte(0) });
        section.attributes.alignment = section.attributes.alignment.max(alignment.into());
        self.add_relaxable(statement, PieceKind::Padding, Rule::Align { alignment, most }, pattern);
    }

    /// Adds zeros to a section that has no bytes.
    pub(super) fn add_zeros(&mut self, statement: &Statement<'_>, length: usize) -> Result<()> {
        self.check(Limit::Zeros, self.state.zeros.saturating_add(length), statement)?;
        self.state.zeros += length;
        self.add_piece(statement, PieceKind::Zeros, length);
        Ok(())
    }

    pub(super) fn org(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let offset = self.late_expression(&mut statement.cursor)?;
        let value = self.optional(&mut statement.cursor)?.unwrap_or(0);
        statement.end()?;
        self.add_relaxable(statement, PieceKind::Padding, Rule::Org { offset }, Pattern::byte(value));
        Ok(())
    }
}
