//! Writes machine code as assembly that names its target, is valid for `llvm-mc`, and gives the same bytes back.
//!
//! ```
//! use wavebits_core::{Target, import::Object, listing};
//!
//! let image = Object::raw(vec![0xff; 4]).image(Some(Target::new("gfx900", "")?))?;
//! let (text, _) = listing::source(&image, usize::MAX);
//! assert_eq!(text, "; wavebits --mcpu=gfx900\n\t.long 0xffffffff ; unknown\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod labels;
mod memo;
mod text;

pub(crate) use labels::identifier;
pub(crate) use text::{
    BASE, KERNEL, MACHINE_CODE, PADDING, marks_code, section_directive, write_data, write_instruction,
};

use crate::import::image::{Image, Region, RegionKind, branch_target};
use crate::import::object::descriptor;
use crate::{Instruction, Status, Target};
use alloc::{format, string::String};
use labels::Labels;
use memo::Memo;

/// The bytes of code in a piece. Its text stays in the processor's cache, and writes are rare.
const PIECE: usize = 8 << 10;
/// The shortest run of padding that is folded.
const FOLD: usize = 4;

/// How a listing shows the bytes of each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// `// 000000000100: BF810000`, as `llvm-objdump` does.
    Dwords,
    /// `; encoding: [0x00,0x00,0x81,0xbf]`, as `llvm-mc` does.
    Bytes,
}

/// Lists `image` with the bytes of each line in a comment. `sink` takes the text in pieces of whole lines, and returns
/// whether to go on.
pub fn write(image: &Image, style: Style, sink: &mut dyn FnMut(&str) -> bool) {
    write_share(image, style, 0, 1, sink);
}

/// Gives `sink` every `shares`th piece of what [`write`] gives, from piece `share`, so that threads can divide the work.
pub fn write_share(image: &Image, style: Style, share: usize, shares: usize, sink: &mut dyn FnMut(&str) -> bool) {
    let writer = Writer::new(image, Labels::of_symbols(image), Some(style), sink);
    Writer { wait: share, shares: shares.max(1), ..writer }.run(image.bytes.len());
}

/// Lists `image` for an editor: every branch has a label, and padding is folded. It stops after about `max_lines`
/// lines, and also returns whether that was all.
pub fn source(image: &Image, max_lines: usize) -> (String, bool) {
    let (labels, end) = Labels::with_branches(image, max_lines);
    let mut text = String::new();
    let mut sink = |piece: &str| {
        text.push_str(piece);
        true
    };
    Writer::new(image, labels, None, &mut sink).run(end);
    (text, end == image.bytes.len())
}

struct Writer<'a> {
    image: &'a Image,
    labels: Labels,
    /// How many of the labels and of the notes have been written.
    next_label: usize,
    next_note: usize,
    /// An editor shows the bytes itself, and has none.
    style: Option<Style>,
    memo: Memo,
    /// Where the piece in `out` ends, how many pieces it must pass over before its own, and one in how many that is.
    piece_end: usize,
    wait: usize,
    shares: usize,
    out: String,
    sink: &'a mut dyn FnMut(&str) -> bool,
}

impl<'a> Writer<'a> {
    fn new(image: &'a Image, labels: Labels, style: Option<Style>, sink: &'a mut dyn FnMut(&str) -> bool) -> Self {
        let (out, memo) = (String::with_capacity(16 * PIECE), Memo::new(image.bytes.len()));
        Self {
            image,
            labels,
            next_label: 0,
            next_note: 0,
            style,
            memo,
            piece_end: PIECE,
            wait: 0,
            shares: 1,
            out,
            sink,
        }
    }

    fn run(mut self, end: usize) {
        let image = self.image;
        let (mut target, mut section) = (image.target(), ".text");
        self.name_target(target);
        if let Some(first) = image.regions.first().filter(|first| first.address != 0 && self.style.is_none()) {
            self.out += &format!("{BASE}{:#x}\n", first.address);
        }
        for (index, region) in image.regions.iter().enumerate().take_while(|(_, region)| region.start < end) {
            let name = image.sections[region.section].name.as_deref().unwrap_or(section);
            if name != section {
                // Labels at the very end of a section come before the next section's own.
                self.write_labels(region.start, Some(region.address));
                section = name;
                self.out += &format!("\n\t{}\n", section_directive(name, region.kind != RegionKind::Descriptor));
            }
            if region.kind == RegionKind::Code && region.target != target {
                target = region.target;
                self.memo.clear();
                self.out.push('\n');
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
        let goes_on = self.wait != 0 || (self.sink)(&self.out);
        self.out.clear();
        (self.piece_end, self.wait) = (offset + PIECE, self.wait.checked_sub(1).unwrap_or(self.shares - 1));
        goes_on
    }

    fn name_target(&mut self, target: Target) {
        self.out += &format!("; wavebits {target}\n");
    }

    /// Writes the labels up to `offset`, and stops at one for the address `before`.
    fn write_labels(&mut self, offset: usize, before: Option<u64>) {
        while let Some(label) = self.labels.all.get(self.next_label).filter(|label| label.offset <= offset) {
            if Some(label.address) == before {
                break;
            }
            label.write(self.image, &mut self.out);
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
            let (address, start) = (region.address.wrapping_add((offset - region.start) as u64), self.out.len());
            self.out.push('\t');
            let rest = &self.image.bytes[offset..region_end];
            offset += match region.kind {
                RegionKind::Code if self.wait != 0 => crate::instruction::length(region.target, rest),
                RegionKind::Code => self.instruction(region.target, rest, offset, address, start),
                kind => {
                    self.data(kind, &rest[..rest.len().min(kind.piece_size())], offset - region.start, address, start)
                }
            };
            while let Some((_, note)) = self.image.notes.get(self.next_note).filter(|note| note.0 < offset) {
                self.out += " ; ";
                self.out += &crate::import::printable(note);
                self.next_note += 1;
            }
            self.out.push('\n');
            if offset >= self.piece_end && !self.end_piece(offset) {
                return false;
            }
        }
        true
    }

    /// Returns how many bytes it wrote. The line began at `start`.
    #[inline]
    fn instruction(&mut self, target: Target, rest: &[u8], offset: usize, address: u64, start: usize) -> usize {
        if self.style.is_none()
            && let Some(size) = self.fold(target, &rest[..rest.len().min(self.next_label_offset() - offset)])
        {
            return size;
        }
        let (size, destination) = match self.memo.recall(rest) {
            Some((text, size)) => {
                self.out += text;
                (size, None)
            }
            None => self.new_instruction(&Instruction::decode(target, rest), offset, address),
        };
        if let Some(style) = self.style {
            text::write_encoding(style, address, &rest[..size], start, &mut self.out);
            if let Some(destination) = destination {
                self.labels.write_place(self.image, offset, destination, &mut self.out);
            }
        }
        size
    }

    /// Returns its size and, for a branch that names no label, where it goes.
    fn new_instruction(&mut self, instruction: &Instruction, offset: usize, address: u64) -> (usize, Option<u64>) {
        let (start, size) = (self.out.len(), instruction.bytes().len());
        let is_ok = write_instruction(instruction, &mut self.out) == Status::Ok;
        let Some(distance) = instruction.branch_offset() else {
            if is_ok {
                self.memo.remember(instruction, &self.out[start..]);
            }
            return (size, None);
        };
        let label = self.labels.for_branch(self.image, instruction, offset);
        // LLVM prints the offset without a sign, which in an editor would draw a warning.
        if is_ok && (label.is_some() || self.style.is_none()) {
            self.out.truncate(self.out.rfind(' ').map_or(self.out.len(), |space| space + 1));
            self.out += &label.map_or_else(|| format!("{distance}"), String::from);
            return (size, None);
        }
        (size, branch_target(instruction, address))
    }

    /// Writes the run of padding at the start of `bytes`, if there is one, and returns its size.
    fn fold(&mut self, target: Target, bytes: &[u8]) -> Option<usize> {
        let first: &[u8; 4] = bytes.first_chunk()?;
        let mut run = bytes.chunks_exact(4).take_while(|other| *other == first);
        run.nth(FOLD - 1)?;
        let (word, instruction) = (u32::from_le_bytes(*first), Instruction::decode(target, first));
        let is_nop = instruction.mnemonic() == Some("s_nop") && word as u16 == 0;
        if word != 0 && !is_nop && instruction.mnemonic() != Some("s_code_end") {
            return None;
        }
        let count = FOLD + run.count();
        self.out += &format!(".fill {count}, 4, {word:#010x}{PADDING}{instruction}");
        Some(4 * count)
    }

    /// `position` counts from the start of the data.
    fn data(&mut self, kind: RegionKind, bytes: &[u8], position: usize, address: u64, start: usize) -> usize {
        write_data(bytes, &mut self.out);
        if kind == RegionKind::Descriptor {
            self.out += " ; ";
            self.out += &descriptor::describe(position, bytes);
        } else if let Some(style) = self.style {
            self.out += " ; data";
            text::write_encoding(style, address, bytes, start, &mut self.out);
        }
        bytes.len()
    }
}
