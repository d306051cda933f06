//! The rows of one instruction: what it read, what each lane fetched or reached, and what it wrote.

use super::{Row, RowKind, masks};
use crate::codec::{Operand, OperandValue, Register, RegisterRange, RegisterSet};
use crate::lanes::{Permutation, Source, wave_size};
use crate::machine::access::{Access, Space, Touch};
use crate::machine::effect::Effect;
use crate::machine::format::Format;
use crate::machine::meaning::operand_names;
use crate::machine::operands::Unpacked;
use crate::machine::row;
use crate::machine::types::{Shape, Type};
use crate::machine::wave::{Wave, is_vector};
use alloc::{string::String, vec, vec::Vec};

/// The registers of an operand, or some that are implicit.
struct Part {
    registers: RegisterRange,
    letter: &'static str,
    operand: Option<u8>,
    shape: Option<Shape>,
}

impl Effect {
    fn parts(&self, are_results: bool) -> Vec<Part> {
        let Some(unpacked) = Unpacked::new(self.instruction) else { return Vec::new() };
        let target = self.instruction.target();
        let used = operand_names(&self.instruction);
        let mut names = Vec::new();
        for (half, encoding) in unpacked.operands.halves().enumerate() {
            let Some(meaning) = row::Row::of(encoding.opcode, target.processor()) else { continue };
            let named =
                unpacked.named(half).into_iter().filter(|(name, operand)| used.contains(&(*name, operand.index)));
            names.extend(named.map(|(name, operand)| (name, operand.index, meaning.shape(name))));
        }
        let mut rest = RegisterSet::default();
        match are_results {
            true => self.changes.iter().for_each(|change| rest.insert(change.register)),
            false => self.reads.iter().for_each(|read| rest.insert(read.register)),
        }
        let mut parts = Vec::new();
        for operand in &unpacked.all {
            let registers = if are_results { operand.writes } else { operand.reads };
            let mut own = names.iter().filter(|name| name.1 == operand.index);
            // A register that is both has a result's letter first.
            let name = if are_results { own.next() } else { own.next_back() };
            let letter = name.map_or("", |name| name.0);
            parts.push(Part { registers, letter, operand: Some(operand.index), shape: name.map(|name| name.2) });
            rest.remove(registers);
        }
        // A result that may keep old bits is read too, which needs no row if a source has the same registers.
        let is_result =
            |part: &Part| unpacked.all.iter().any(|it| Some(it.index) == part.operand && !it.writes.is_empty());
        let sources = Vec::from_iter(parts.iter().filter(|part| !is_result(part)).map(|part| part.registers));
        parts.retain(|part| are_results || !is_result(part) || !sources.contains(&part.registers));
        // Every float instruction reads MODE, which would only distract.
        rest.remove(RegisterRange::new(Register::MODE, (!are_results).into()));
        let implicit = |registers| Part { registers, letter: "", operand: None, shape: None };
        let (exec, others): (Vec<_>, Vec<_>) =
            rest.ranges().map(implicit).partition(|it| it.registers == masks(target)[0]);
        exec.into_iter().chain(parts).chain(others).filter(|part| !part.registers.is_empty()).collect()
    }

    /// `wave` has any edits that were made to the results.
    fn side(&self, are_results: bool, wave: Option<&Wave>, format: Option<Format>) -> Vec<Row> {
        let target = self.instruction.target();
        let change = |register| self.changes.iter().find(|change| change.register == register);
        let now = |register| match are_results {
            true => wave.map(|wave| wave.values(register)).or_else(|| Some(change(register)?.after.clone())),
            false => Some(self.reads.iter().find(|read| read.register == register)?.values.clone()),
        };
        let before = |register| Some(change(register).filter(|_| are_results)?.before.clone());
        // Scalar code that works on EXEC or VCC keeps masks in its other registers too.
        let touched = [self.instruction.reads(), self.instruction.writes()];
        let is_scalar = !touched.iter().any(|set| set.iter().any(is_vector));
        let moves_masks = is_scalar && masks(target).iter().any(|&mask| touched.iter().any(|set| set.overlaps(mask)));
        let mut rows = Vec::new();
        for Part { registers, letter, operand, shape } in self.parts(are_results) {
            let is_mask = match shape.map(|shape| shape.element) {
                Some(Type::Mask) => true,
                Some(Type::Bits(width)) if moves_masks => width == wave_size(target) && registers.len() == width / 32,
                _ => masks(target).contains(&registers),
            };
            let own_format = format.or(shape.and_then(Format::of));
            let is_address = own_format.is_none() && registers.len() == 2 && !registers.iter().any(is_vector);
            let mut own = match is_mask || is_address {
                true => vec![Row::new(registers, is_mask, Some(Format::Hex), &now, &before)],
                false => Row::each(registers, own_format, &now, &before),
            };
            // Unsigned numbers this large are bits, or negative.
            for row in own.iter_mut().filter(|row| format.is_none() && row.format == Format::U32) {
                row.format =
                    if row.values.iter().any(|&value| value >= Some(100_000_000)) { Format::Hex } else { row.format };
            }
            rows.extend(own.into_iter().map(|row| Row { letter, operand, is_result: are_results, ..row }));
        }
        rows
    }

    fn lanes(&self) -> core::ops::Range<u32> {
        0..wave_size(self.instruction.target())
    }

    /// Puts the lane that each lane read, and what it got from there, after the operand that travels.
    fn add_fetched(&self, rows: &mut Vec<Row>) -> Option<()> {
        let permutation = Permutation::of(&self.instruction).filter(|permutation| !permutation.is_swap())?;
        let selector = |operand: &Operand, lane: u32| match operand.value {
            OperandValue::Inline(bits) | OperandValue::Literal(bits) => bits as u32,
            OperandValue::Immediate(value) => value as u32,
            value => {
                let read = self.reads.iter().find(|read| Some(read.register) == value.registers().first());
                read.map_or(0, |read| read.values[lane as usize % read.values.len()])
            }
        };
        let source = |lane| Some(permutation.source(lane, self.exec, &selector)).filter(|_| self.exec >> lane & 1 == 1);
        let sources = Vec::from_iter(self.lanes().map(source));
        let is_data = |row: &Row| row.operand == Some(permutation.data.index) && row.kind == RowKind::Lanes;
        let end = rows.iter().rposition(is_data)? + 1;
        let lanes =
            sources.iter().map(|&source| if let Some(Source::Lane(lane)) = source { Some(lane.into()) } else { None });
        let mut added = vec![Row::fact("from lane", Format::U32, lanes)];
        for data in rows.iter_mut().filter(|row| is_data(row)) {
            let value = |source: &Option<Source>| match (*source)? {
                Source::Lane(lane) => data.values[lane as usize],
                Source::Zero => Some(0),
                Source::Kept | Source::Undefined => None,
            };
            let fetched = Row::fact("fetched", data.format, sources.iter().map(value));
            added.push(Row { letter: core::mem::take(&mut data.letter), operand: data.operand, ..fetched });
        }
        rows.splice(end..end, added);
        Some(())
    }

    /// Where each lane's access starts: its cache line, counted from the lowest, or else its address and its bank.
    fn access_rows(&self, access: &Access) -> Vec<Row> {
        let row = |name, format, value: &dyn Fn(&Touch) -> Option<u64>| {
            Row::fact(name, format, self.lanes().map(|lane| value(access.touches.iter().find(|it| it.lane == lane)?)))
        };
        let mut rows = Vec::new();
        if let Some(lines) = &access.lines {
            let global = |touch: &Touch| (touch.space == Space::Global).then_some(touch.address);
            let number = |address| lines.lines.iter().rposition(|line| line.address <= address).map(|at| at as u64);
            rows.push(row("cache line", Format::U32, &|touch| number(global(touch)?)));
            rows.push(row("its byte", Format::U32, &|touch| Some(global(touch)? % u64::from(lines.size))));
        }
        if access.touches.iter().any(|touch| touch.space != Space::Global) {
            rows.push(row("address", Format::Hex, &|touch| (touch.space != Space::Global).then_some(touch.address)));
        }
        if let Some(banks) = &access.banks {
            let bank = |touch: &Touch| (touch.space == Space::Lds).then(|| touch.address / 4 % u64::from(banks.count));
            rows.push(row("bank", Format::U32, &bank));
        }
        rows
    }

    /// What the instruction read, where each lane went, and what it wrote, as `wave` now has it. Without a `format`,
    /// each row has its operand's type, or else the likeliest.
    pub fn rows(&self, wave: &Wave, format: Option<Format>) -> Vec<Row> {
        let mut rows = self.side(false, None, format);
        self.add_fetched(&mut rows);
        let is_by_lane = rows.iter().any(|row| row.kind != RowKind::Scalar);
        rows.extend(self.access.iter().filter(|_| is_by_lane).flat_map(|access| self.access_rows(access)));
        rows.extend(self.side(true, Some(wave), format));
        rows
    }

    /// Its first results, in a line.
    pub fn brief(&self, format: Option<Format>) -> String {
        let rows = self.side(true, None, format);
        let more = (rows.len() > 2).then(|| "…".into());
        Vec::from_iter(rows.iter().take(2).map(|row| row.brief(self.exec)).chain(more)).join(", ")
    }
}
