//! Keeps the branches and the addresses of a pasted listing right once lines were inserted or deleted. Each line that was
//! there before still says which address it had.

use super::{Layout, Reader};
use crate::code::pc::{self, Use};
use crate::code::{Image, RelocationKind};
use crate::isa::OpcodeTrait;
use crate::syntax::{Diagnostic, DiagnosticKind};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// A line that states its address.
#[derive(Clone, Copy)]
struct Listed {
    line: usize,
    /// Where its bytes are now, or those after it if it has none.
    offset: usize,
    address: u64,
    size: usize,
    /// Whether its bytes are still the listed ones, with no label behind them.
    is_as_listed: bool,
}

/// Where the bytes of a line are, and whether they come from numbers alone.
pub(crate) type Place<'a> = &'a dyn Fn(usize) -> (Range<usize>, bool);

/// Mends `bytes`, which are a copy of the image's and are to follow one another with no gaps. Returns an error for each
/// line that cannot be mended.
pub(crate) fn follow(text: &str, layout: Layout, image: &Image, place: Place<'_>, bytes: &mut [u8]) -> Vec<Diagnostic> {
    let mut reader = Reader::new(layout);
    let mut all = Vec::new();
    // The lines that start a section, which has its own addresses.
    let mut runs = Vec::from([(0, 0)]);
    for (line, text) in text.split('\n').enumerate() {
        reader.read(text);
        let found = &reader.line;
        if matches!(found.role, super::line::Role::Section(_)) {
            runs.push((all.len(), place(line).0.start));
        }
        let Some(address) = found.address else { continue };
        let (extent, is_numeric) = place(line);
        let is_as_listed = is_numeric && image.bytes[extent.clone()].starts_with(&found.bytes);
        let size = if found.bytes.is_empty() { extent.len() } else { found.bytes.len() };
        // Directives may lead to another section too.
        let section = |offset| image.sections[..=image.section_at(offset)].iter().rposition(|it| it.name.is_some());
        let is_elsewhere = |last: &Listed| {
            !extent.is_empty()
                && last.size > 0
                && image.section_at(last.offset) != image.section_at(extent.start)
                && section(last.offset) != section(extent.start)
        };
        if all.last().is_some_and(is_elsewhere) && runs.last().is_some_and(|run| run.0 < all.len()) {
            runs.push((all.len(), image.sections[image.section_at(extent.start)].start));
        }
        all.push(Listed {
            line,
            offset: extent.start,
            address,
            size,
            is_as_listed: is_as_listed && !extent.is_empty(),
        });
    }
    let ends = runs.iter().skip(1).map(|run| run.0).chain([all.len()]);
    let runs = runs.iter().zip(ends).filter_map(|(&(first, start), end)| Run::new(&all[first..end], start));
    runs.flat_map(|run| run.mend(image, bytes)).collect()
}

/// The lines of one section, if any of them has moved.
struct Run<'a> {
    lines: &'a [Listed],
    by_address: Vec<Listed>,
    /// The offset that stands for the lowest address.
    start: usize,
}

impl<'a> Run<'a> {
    fn new(lines: &'a [Listed], start: usize) -> Option<Self> {
        let mut run = Self { lines, by_address: lines.to_vec(), start };
        run.by_address.sort_by_key(|line| (line.address, line.offset));
        lines.iter().any(|line| run.has_moved(line)).then_some(run)
    }

    fn has_moved(&self, line: &Listed) -> bool {
        line.offset.wrapping_sub(self.start) as u64 != line.address - self.by_address[0].address
    }

    /// Where the byte that had `address` is now, or what follows it if it was deleted. Of copies, the nearest counts.
    fn find(&self, address: u64, from: &Listed) -> Option<usize> {
        let after = self.by_address.partition_point(|line| line.address <= address);
        let before = self.by_address[..after].last()?;
        if address - before.address > before.size as u64
            || address - before.address == before.size as u64 && before.size > 0 && after < self.by_address.len()
        {
            return self.by_address.get(after).map(|next| next.offset);
        }
        let same = &self.by_address[self.by_address.partition_point(|line| line.address < before.address)..after];
        // A heading stands for whatever was inserted after it.
        let heading = same.iter().find(|line| line.size == 0 && line.address == address);
        let nearest = || same.iter().take(64).min_by_key(|line| line.offset.abs_diff(from.offset));
        heading.or_else(nearest).map(|line| line.offset + (address - line.address) as usize)
    }

    fn mend(&self, image: &Image, bytes: &mut [u8]) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for line in self.lines.iter().filter(|line| line.is_as_listed) {
            if let Err(cause) = self.mend_line(line, image, bytes) {
                let message = format!("lines were inserted or deleted, but {cause}");
                let help = "keep the addresses as they were, or open the code object itself, whose listing has labels";
                faults.push(Diagnostic {
                    line: line.line,
                    ..*Diagnostic::error(DiagnosticKind::Symbol, 0..usize::MAX, message).with_help(help)
                });
            }
        }
        faults
    }

    fn mend_line(&self, line: &Listed, image: &Image, bytes: &mut [u8]) -> Result<(), String> {
        let Some((_, instruction)) = image.instructions_from(line.offset).next() else { return Ok(()) };
        let size = instruction.bytes().len();
        // The new distance from the next instruction to what was `distance` from it.
        let follow = |distance: i64| {
            let address = line.address.wrapping_add(size as u64).wrapping_add_signed(distance);
            match self.find(address, line) {
                Some(offset) => Ok(offset as i64 - (line.offset + size) as i64),
                None if address < line.address && !self.has_moved(line) => Ok(distance),
                None => Err(format!("this leads to {address:#x}, which is outside the listing and cannot be followed")),
            }
        };
        if let Some(dwords) = instruction.branch_offset() {
            let distance = follow(4 * i64::from(dwords))?;
            let is_faulty = distance / 4 == crate::isa::FAULTY_OFFSET && i64::from(dwords) != distance / 4;
            if is_faulty && crate::isa::HAS_OFFSET_3F_BUG.has(instruction.target()) {
                return Err(
                    "this branch would get the offset that gfx10.1 mishandles: put an `s_nop 0` after it".into()
                );
            }
            let filled = RelocationKind::REL16.apply(&mut bytes[line.offset..], 0, (distance + 4) as u64);
            return filled.ok_or_else(|| "this branch no longer reaches its target".into());
        }
        if !instruction.has(OpcodeTrait::GetsPc) && !instruction.has(OpcodeTrait::AddsToPc) {
            return Ok(());
        }
        let sum = match pc::follow_at(image, line.offset) {
            Use::Sum(sum) => sum,
            Use::Harmless => return Ok(()),
            Use::Unknown => return Err("the address that the code works out from here cannot be followed".into()),
        };
        let starts = Vec::from_iter(sum.terms.iter().map(|term| term.start(image, line.offset)));
        let is_as_listed = |&start: &usize| {
            let later = &self.lines[self.lines.partition_point(|other| other.offset < start)..];
            later.iter().take_while(|other| other.offset == start).any(|other| other.is_as_listed)
        };
        if !starts.iter().all(is_as_listed) {
            return Ok(());
        }
        let distance = follow(sum.distance)?;
        if sum.terms.is_empty() && distance != sum.distance {
            return Err("the sum that starts here has no literal to hold another distance".into());
        }
        for (term, start) in sum.terms.iter().zip(starts) {
            bytes[start + pc::LITERAL..][..term.size].copy_from_slice(&term.value(distance).to_le_bytes()[..term.size]);
        }
        Ok(())
    }
}
