//! Walks an image, and writes its lines in pieces.

use super::Style;
use super::labels::Labels;
use super::memo::Memo;
use super::text::{section_directive, write_encoding, write_instruction};
use crate::code::Note;
use crate::code::image::{Image, Region, RegionKind, branch_target};
use crate::code::marks::{BASE, PADDING};
use crate::codec::{Instruction, Status, write_data};
use crate::formats::object::descriptor;
use crate::formats::printable;
use crate::isa::{OpcodeTrait, Target};
use crate::operand::Text;
use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

/// The bytes of code in a piece: few enough that its text stays in the CPU's cache, and enough to make writes rare.
const PIECE: usize = 4 << 10;
/// The shortest run of padding that is folded.
const FOLD: usize = 4;

pub(super) struct Writer<'a> {
    image: &'a Image,
    labels: Labels,
    /// How many of the labels and of the notes have been written.
    next_label: usize,
    next_note: usize,
    /// `None` for an editor, which shows the bytes itself.
    style: Option<Style>,
    memo: Memo,
    /// Where the piece in `out` ends, how many pieces it must pass over before its own, and one in how many that is.
    piece_end: usize,
    wait: usize,
    shares: usize,
    /// The end of the line in hand. It goes to `out` after whatever has no bound on its length, such as a label.
    line: Text,
    /// UTF-8, which is cheaper to check once for a piece than once for each line.
    out: Vec<u8>,
    sink: &'a mut dyn FnMut(&str) -> bool,
}

impl<'a> Writer<'a> {
    pub fn new(image: &'a Image, labels: Labels, style: Option<Style>, sink: &'a mut dyn FnMut(&str) -> bool) -> Self {
        let line = Text::default();
        let out = Vec::with_capacity(20 * PIECE);
        Self {
            image,
            labels,
            next_label: 0,
            next_note: 0,
            style,
            memo: Memo::new(image.bytes.len()),
            piece_end: PIECE,
            wait: 0,
            shares: 1,
            line,
            out,
            sink,
        }
    }

    /// Writes only every `shares`th piece, from piece `share`.
    pub fn share(self, share: usize, shares: usize) -> Self {
        Self { wait: share, shares: shares.max(1), ..self }
    }

    fn push(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Writes the image up to the offset `end`.
    pub fn run(mut self, end: usize) {
        let image = self.image;
        let mut target = image.target();
        let mut section = ".text";
        self.name_target(target);
        if let Some(first) = image.regions.first().filter(|first| first.address != 0 && self.style.is_none()) {
            self.push(&format!("{BASE}{:#x}\n", first.address));
        }
        for (index, region) in image.regions.iter().enumerate().take_while(|(_, region)| region.start < end) {
            let name = image.sections[region.section].name.as_deref().unwrap_or(section);
            if name != section {
                // Labels at the very end of a section come before the next section's own.
                self.write_labels(region.start, Some(region.address));
                section = name;
                self.push(&format!("\n\t{}\n", section_directive(name, region.kind != RegionKind::Descriptor)));
            }
            if region.kind == RegionKind::Code && region.target != target {
                target = region.target;
                self.push("\n");
                self.name_target(target);
            }
            if !self.region(region, image.extent(index).end, end) {
                return;
            }
        }
        if end == image.bytes.len() {
            self.write_labels(end, None);
        }
        self.end_piece(end);
    }

    /// Returns whether the sink wants more.
    fn end_piece(&mut self, offset: usize) -> bool {
        let goes_on = self.wait != 0 || (self.sink)(str::from_utf8(&self.out).unwrap_or_default());
        self.out.clear();
        self.piece_end = offset + PIECE;
        self.wait = self.wait.checked_sub(1).unwrap_or(self.shares - 1);
        goes_on
    }

    fn name_target(&mut self, target: Target) {
        self.push(&format!("; wavebits {target}\n"));
    }

    /// Writes the labels up to `offset`, and stops at one for the address `before`.
    fn write_labels(&mut self, offset: usize, before: Option<u64>) {
        while let Some(label) = self.labels.all.get(self.next_label).filter(|label| label.offset <= offset) {
            if Some(label.address) == before {
                break;
            }
            if self.wait == 0 {
                label.write(self.image, &mut self.out);
            }
            self.next_label += 1;
        }
    }

    fn next_label_offset(&self) -> usize {
        self.labels.all.get(self.next_label).map_or(usize::MAX, |label| label.offset)
    }

    /// Returns whether the sink wants more.
    fn region(&mut self, region: &Region, region_end: usize, end: usize) -> bool {
        let mut offset = region.start;
        while offset < region_end.min(end) {
            if self.next_label_offset() <= offset {
                self.write_labels(offset, None);
            }
            offset = if self.wait == 0 {
                self.line(region, offset, region_end)
            } else {
                self.pass(region, offset, region_end)
            };
            while let Some((_, note)) = self.image.notes.get(self.next_note).filter(|note| note.0 < offset) {
                if *note != Note::Unresolved {
                    self.push(" ; ");
                    self.push(&printable(&note.to_string()));
                }
                self.next_note += 1;
            }
            self.out.push(b'\n');
            if offset >= self.piece_end && !self.end_piece(offset) {
                return false;
            }
        }
        true
    }

    /// Passes over the lines of another share, up to the end of the region or of the piece.
    fn pass(&self, region: &Region, mut offset: usize, region_end: usize) -> usize {
        if region_end <= self.piece_end {
            return region_end;
        }
        while offset < self.piece_end {
            let rest = &self.image.bytes[offset..region_end];
            offset += match region.kind {
                RegionKind::Code => Instruction::decode(region.target, rest).bytes().len(),
                kind => rest.len().min(kind.piece_size()),
            };
        }
        offset
    }

    /// Writes the line for the bytes at `offset`, without its end. Returns the offset after them.
    #[inline]
    fn line(&mut self, region: &Region, offset: usize, region_end: usize) -> usize {
        let rest = &self.image.bytes[offset..region_end];
        let position = offset - region.start;
        let address = region.address.wrapping_add(position as u64);
        let start = self.out.len();
        self.line.truncate(0);
        let (size, destination) = match region.kind {
            RegionKind::Code => match self.style.is_none().then(|| self.fold(region.target, rest, offset)).flatten() {
                Some(size) => (size, None),
                None => self.instruction(region.target, rest, offset, address),
            },
            kind => (self.data(kind, &rest[..rest.len().min(kind.piece_size())], position), None),
        };
        if let Some(style) = self.style.filter(|_| region.kind != RegionKind::Descriptor) {
            write_encoding(style, address, &rest[..size], self.out.len() - start, &mut self.line);
        }
        self.out.extend_from_slice(self.line.bytes());
        if let Some(destination) = destination.filter(|_| self.style.is_some()) {
            self.labels.write_place(self.image, offset, destination, &mut self.out);
        }
        offset + size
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
        if !is_ok {
            let mut text = String::from("\t");
            write_instruction(&instruction, &mut text);
            self.line.truncate(0);
            self.push(&text);
        }
        match instruction.branch_offset() {
            Some(distance) if !is_ok || !self.name_branch(&instruction, distance, offset) => {
                return (instruction.bytes().len(), branch_target(&instruction, address));
            }
            // The length of an unknown opcode may depend on the dwords after it.
            None if is_ok => self.memo.remember(target, instruction.bytes(), &self.line),
            _ => {}
        }
        (instruction.bytes().len(), None)
    }

    /// Puts a label, or for an editor the signed distance, in the place of the last operand. Returns whether it did.
    #[inline(never)]
    fn name_branch(&mut self, instruction: &Instruction, distance: i16, offset: usize) -> bool {
        let label = self.labels.for_branch(self.image, instruction, offset);
        // LLVM prints the offset without a sign, which in an editor would draw a warning.
        if label.is_none() && self.style.is_some() {
            return false;
        }
        let text = self.line.bytes();
        self.out.extend_from_slice(&text[..text.iter().rposition(|&byte| byte == b' ').map_or(0, |space| space + 1)]);
        self.line.truncate(0);
        match label {
            Some(label) => self.out.extend_from_slice(label.as_bytes()),
            None => self.line.signed(distance.into()),
        }
        true
    }

    /// Writes the run of padding that `rest` begins, if there is one, and returns its size.
    #[inline(never)]
    fn fold(&mut self, target: Target, rest: &[u8], offset: usize) -> Option<usize> {
        let bytes = &rest[..rest.len().min(self.next_label_offset() - offset)];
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

    /// `position` counts from the start of the data.
    #[inline(never)]
    fn data(&mut self, kind: RegionKind, bytes: &[u8], position: usize) -> usize {
        let mut text = String::from("\t");
        write_data(bytes, &mut text);
        match kind {
            RegionKind::Descriptor => text.extend([" ; ", &descriptor::describe(position, bytes)]),
            _ => text.extend(self.style.map(|_| " ; data")),
        }
        self.push(&text);
        bytes.len()
    }
}
