//! Writes the lines of a listing: those of its plan, and between them the text of the bytes.

use super::descriptors::describe_dword;
use super::memo::Memo;
use super::plan::{Entry, Plan, Rank};
use super::references::branch_label;
use super::text::{instruction_text, write_encoding};
use crate::code::image::{Region, RegionKind, branch_target};
use crate::code::marks::{MACHINE_CODE, PADDING};
use crate::code::{Note, vgpr_msb};
use crate::codec::{Instruction, Status, write_data};
use crate::formats::printable;
use crate::isa::{FAULTY_OFFSET, HAS_OFFSET_3F_BUG, OpcodeTrait, Target};
use crate::operand::Text;
use alloc::{format, string::String, string::ToString, vec::Vec};
use core::ops::Range;

/// The shortest run of padding that is folded, in dwords, and of zeros in data, in bytes.
const FOLD: usize = 4;
const FOLD_ZEROS: usize = 64;

pub(super) struct Writer<'a> {
    plan: &'a Plan<'a>,
    /// Those that are still to come.
    entries: &'a [Entry],
    notes: &'a [(usize, Note)],
    msb_changes: &'a [(usize, u8)],
    /// The setting of `s_set_vgpr_msb`.
    msb: u8,
    /// The first offset at which one of these has something to say.
    next_event: usize,
    memo: Memo,
    /// The end of the line in hand. It goes to `out` after whatever has no bound on its length, such as a label.
    line: Text,
    /// UTF-8, which is cheaper to check once for a piece than once for each line.
    out: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let memo = Memo::new(plan.image.bytes.len());
        Self {
            plan,
            entries: &[],
            notes: &[],
            msb_changes: &[],
            msb: 0,
            next_event: 0,
            memo,
            line: Text::default(),
            out: Vec::new(),
        }
    }

    pub fn piece(&mut self, piece: usize) -> &str {
        let scan = &self.plan.scan;
        self.write(scan.pieces[piece]..scan.pieces.get(piece + 1).copied().unwrap_or(scan.end));
        str::from_utf8(&self.out).unwrap_or_default()
    }

    fn push(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn write(&mut self, bytes: Range<usize>) {
        let Plan { image, scan, entries, .. } = self.plan;
        self.out.clear();
        self.entries = &entries[entries.partition_point(|entry| entry.spot.offset < bytes.start)..];
        self.notes = image.notes_in(bytes.clone());
        self.msb_changes =
            &scan.msb_changes[scan.msb_changes.partition_point(|change| change.0 <= bytes.start).saturating_sub(1)..];
        self.msb = 0;
        self.next_event = 0;
        self.push(if bytes.start == 0 { &self.plan.head } else { "" });
        let regions =
            (image.region_at(bytes.start)..image.regions.len()).take_while(|&it| image.regions[it].start < bytes.end);
        for index in regions.filter(|&index| self.plan.has_region(&image.regions[index])) {
            let extent = image.extent(index);
            self.region(&image.regions[index], extent.start.max(bytes.start)..extent.end.min(bytes.end), extent.end);
        }
        let is_last = bytes.end == scan.end;
        self.write_entries(bytes.end + usize::from(is_last && bytes.end == image.bytes.len()));
        self.push(if is_last { &self.plan.tail } else { "" });
    }

    /// Writes the lines of the plan before the offset `end`, up to the first that stands for bytes.
    fn write_entries(&mut self, end: usize) {
        while let [entry, rest @ ..] = self.entries
            && entry.spot.offset < end
            && !(matches!(entry.rank, Rank::Bytes(_)) && entry.spot.offset + 1 == end)
        {
            self.push(if matches!(entry.rank, Rank::Bytes(_)) { "" } else { &entry.text });
            self.entries = rest;
        }
    }

    fn next_entry(&self) -> usize {
        self.entries.first().map_or(usize::MAX, |entry| entry.spot.offset)
    }

    fn region(&mut self, region: &Region, bytes: Range<usize>, region_end: usize) {
        let is_in_code = self.plan.image.sections[region.section].attributes.is_code();
        let shows_bytes = is_in_code && region.kind != RegionKind::Descriptor;
        let mut offset = bytes.start;
        while offset < bytes.end {
            let planned = if offset >= self.next_event { self.catch_up(offset) } else { None };
            let rest = &self.plan.image.bytes[offset..region_end];
            let address = region.address.wrapping_add((offset - region.start) as u64);
            let start = self.out.len();
            self.line.truncate(0);
            let (size, destination) = match (planned, region.kind) {
                (Some((size, text)), _) => {
                    self.push(text);
                    (size, None)
                }
                (None, RegionKind::Code) => {
                    // The next piece writes its own part of a run.
                    let own = &rest[..bytes.end - offset];
                    match self.plan.style.is_none().then(|| self.fold(region.target, own, offset)).flatten() {
                        Some(size) => (size, None),
                        None => self.instruction(region.target, rest, offset, address),
                    }
                }
                (None, _) => (self.data(region, offset..region_end.min(self.next_entry()), is_in_code), None),
            };
            if let Some(style) = self.plan.style.filter(|_| shows_bytes) {
                write_encoding(style, address, &rest[..size], self.out.len() - start, &mut self.line);
            }
            self.out.extend_from_slice(self.line.bytes());
            if let Some(destination) = destination.filter(|_| self.plan.style.is_some()) {
                self.plan.labels.write_place(offset, destination, &mut self.out);
            }
            offset += size;
            if offset > self.next_event {
                self.write_remarks(region, &rest[..size], offset, planned.is_some());
            }
            self.out.push(b'\n');
        }
    }

    /// Writes the lines that come before the bytes at `offset`. Returns the size and the text of those, if they are planned.
    #[inline(never)]
    fn catch_up(&mut self, offset: usize) -> Option<(usize, &'a str)> {
        self.write_entries(offset + 1);
        let planned = self.entries.split_first().filter(|(entry, _)| entry.spot.offset == offset);
        self.entries = planned.map_or(self.entries, |(_, rest)| rest);
        while let [(start, setting), rest @ ..] = self.msb_changes
            && *start <= offset
        {
            self.msb = *setting;
            self.msb_changes = rest;
        }
        self.notes = &self.notes[self.notes.partition_point(|note| note.0 < offset)..];
        let msb = if self.msb == 0 { self.msb_changes.first().map(|change| change.0) } else { Some(offset) };
        self.next_event =
            msb.into_iter().chain(self.notes.first().map(|note| note.0)).fold(self.next_entry(), usize::min);
        planned
            .and_then(|(entry, _)| if let Rank::Bytes(size) = entry.rank { Some((size, &*entry.text)) } else { None })
    }

    /// Says what the `bytes` that end at `end` cannot.
    #[inline(never)]
    fn write_remarks(&mut self, region: &Region, bytes: &[u8], end: usize, is_planned: bool) {
        let instruction = (region.kind == RegionKind::Code).then(|| Instruction::decode(region.target, bytes));
        let real = instruction.and_then(|instruction| vgpr_msb::real_registers(&instruction, self.msb));
        let is_news = |note: &&Note| **note != Note::Unresolved && !(is_planned && note.relocation().is_some());
        let notes = self.notes.iter().take_while(|note| note.0 < end).map(|note| &note.1).filter(is_news);
        for remark in real.into_iter().chain(notes.map(Note::to_string)) {
            self.push(" ; ");
            self.push(&printable(&remark));
        }
    }

    /// Writes the text of the instruction that `rest` begins. Returns its size and, for a branch that names no label,
    /// where it goes.
    #[inline]
    fn instruction(&mut self, target: Target, rest: &[u8], offset: usize, address: u64) -> (usize, Option<u64>) {
        if self.memo.recall(target, rest, &mut self.line) {
            return (4, None);
        }
        self.line.byte(b'\t');
        let instruction = Instruction::decode(target, rest);
        let is_ok = instruction.write_known(&mut self.line) == Status::Ok;
        let distance = instruction.branch_offset();
        if distance.is_some_and(|distance| self.name_branch(&instruction, distance, offset, is_ok)) {
            return (instruction.bytes().len(), None);
        }
        if !is_ok {
            self.line.truncate(0);
            self.push("\t");
            self.push(&instruction_text(&instruction));
        } else if distance.is_none() {
            // The length of an unknown opcode may depend on the dwords after it, so only these are remembered.
            self.memo.remember(target, instruction.bytes(), &self.line);
        }
        (instruction.bytes().len(), branch_target(&instruction, address))
    }

    /// Puts a label, or for an editor the signed distance, in the place of the last operand. Returns whether it did.
    #[inline(never)]
    fn name_branch(&mut self, instruction: &Instruction, distance: i16, offset: usize, is_ok: bool) -> bool {
        let mut operand = String::new();
        match branch_label(self.plan, offset, distance).filter(|_| instruction.bytes().len() == 4) {
            Some((label, distance)) => self.plan.labels.write(label, distance, &mut operand),
            None if is_ok && self.plan.style.is_none() => operand = distance.to_string(),
            None => return false,
        }
        let text = self.line.since(0);
        let start = &text[..text.rfind(' ').map_or(0, |space| space + 1)];
        // On gfx10.1, an assembler would move the label by adding an `s_nop`.
        let is_faulty = i64::from(distance) == FAULTY_OFFSET && HAS_OFFSET_3F_BUG.has(instruction.target());
        if !is_ok || is_faulty && !operand.starts_with(|first: char| first.is_ascii_digit()) {
            let opcode = u16::from_le_bytes([instruction.bytes()[2], instruction.bytes()[3]]);
            let mark = if is_ok { MACHINE_CODE.into() } else { format!(" ; {}", instruction.status().name()) };
            operand = format!("\t.short ({operand}-.-4)/4, {opcode:#x}{mark}: {}{operand}", start.trim_start());
        } else {
            self.out.extend_from_slice(start.as_bytes());
        }
        self.push(&operand);
        self.line.truncate(0);
        true
    }

    /// Writes the run of padding that `rest` begins, if there is one, and returns its size.
    #[inline(never)]
    fn fold(&mut self, target: Target, rest: &[u8], offset: usize) -> Option<usize> {
        let bytes = &rest[..rest.len().min(self.next_entry() - offset)];
        let first: &[u8; 4] = bytes.first_chunk()?;
        let mut run = bytes.chunks_exact(4).take_while(|other| *other == first);
        run.nth(FOLD - 1)?;
        let word = u32::from_le_bytes(*first);
        let instruction = Instruction::decode(target, first);
        let is_nop = instruction.has(OpcodeTrait::Nop) && word as u16 == 0;
        if word != 0 && !is_nop && !instruction.has(OpcodeTrait::EndsCode) {
            return None;
        }
        let count = FOLD + run.count();
        self.push(&format!("\t.fill {count}, 4, {word:#010x}{PADDING}{instruction}"));
        Some(4 * count)
    }

    /// Writes a line from the start of `bytes`, and returns its size.
    #[inline(never)]
    fn data(&mut self, region: &Region, bytes: Range<usize>, is_in_code: bool) -> usize {
        let image = self.plan.image;
        let rest = &image.bytes[bytes.clone()];
        let zeros = || rest.iter().take_while(|&&byte| byte == 0).count() & !15;
        if let Some(zeros) = (!is_in_code && region.kind == RegionKind::Data).then(zeros).filter(|&it| it >= FOLD_ZEROS)
        {
            self.push(&format!("\t.zero {zeros}"));
            return zeros;
        }
        let line = &rest[..rest.len().min(region.kind.piece_size())];
        let mut text = String::from("\t");
        write_data(line, &mut text);
        if region.kind == RegionKind::Descriptor {
            let whole = &image.bytes[image.extent(image.region_at(region.start))];
            text.extend([" ; ", &describe_dword(region.target.processor(), whole, bytes.start - region.start)]);
        } else if is_in_code && self.plan.style.is_some() {
            text.push_str(" ; data");
        }
        self.push(&text);
        line.len()
    }
}
