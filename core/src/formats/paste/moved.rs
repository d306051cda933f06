//! Keeps the branches and the addresses of a pasted listing right once lines were inserted or deleted. Each line that was
//! there before still says which address it had.

use super::line::Role;
use super::{Layout, Reader};
use crate::code::pc::{self, Use};
use crate::code::{Image, RelocationKind, prefetch};
use crate::isa::{FAULTY_OFFSET, HAS_OFFSET_3F_BUG, OpcodeTrait};
use crate::sorting::CompactSort;
use crate::syntax::{Diagnostic, DiagnosticKind};
use alloc::{format, string::String, vec, vec::Vec};
use core::ops::Range;

/// A line that has bytes or an address.
struct Listed {
    line: usize,
    /// Where its bytes are now. A heading has the empty range before the next ones.
    extent: Range<usize>,
    /// A line that was typed has none.
    address: Option<u64>,
    /// How many bytes it had.
    size: usize,
    /// The start of the bytes beside it, which holds a branch's offset or a scalar literal.
    beside: [u8; 12],
    has_bytes_beside: bool,
    /// Whether its bytes come from numbers alone, with no label behind them.
    is_numeric: bool,
}

impl Listed {
    /// Whether `field` of its bytes is still the number that was listed.
    fn is_as_listed(&self, image: &Image, field: Range<usize>) -> bool {
        let now = image.bytes[self.extent.clone()].get(field.clone());
        self.is_numeric && (!self.has_bytes_beside || now == self.beside.get(field))
    }
}

/// Where the bytes of a line are, and whether they come from numbers alone.
pub(crate) type Place<'a> = &'a dyn Fn(usize) -> (Range<usize>, bool);

/// What a listing's branches and addresses need.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    /// Whether any line is not where its address says.
    pub is_edited: bool,
    /// New bytes, each with its offset in the image.
    patches: Vec<(usize, Vec<u8>)>,
    /// An error for each line that cannot be mended.
    pub faults: Vec<Diagnostic>,
    pub exits: Vec<Exit>,
}

impl Moves {
    /// Mends the image's bytes, which are to follow one another with no gaps.
    pub fn patch(&self, bytes: &mut [u8]) {
        self.patches.iter().for_each(|(offset, new)| bytes[*offset..][..new.len()].copy_from_slice(new));
    }
}

/// A line that leads outside the listing, and so is right only at its listed address. The text cannot show whether its
/// target was never pasted, or was deleted from either end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    line: usize,
    target: u64,
    /// The first address of its section that is listed.
    first: u64,
}

impl Exit {
    /// The error for a code object, in which the code has another place.
    pub fn error(self) -> Diagnostic {
        error(self.line, format!("the code is to be linked anew, but {}", outside(self.target)))
    }

    /// The warning for raw code.
    pub fn warning(self) -> String {
        let Self { line, target, first } = self;
        format!(
            "line {} leads to {target:#x}, outside the listing, so these bytes are right only at {first:#x}, among the code \
            that was around them; if you deleted its target, give it a label",
            line + 1
        )
    }
}

fn outside(address: u64) -> String {
    format!("this leads to {address:#x}, which is outside the listing and cannot be followed")
}

pub(crate) fn follow(text: &str, layout: Layout, image: &Image, place: Place<'_>) -> Moves {
    let mut reader = Reader::new(layout);
    let mut moves = Moves::default();
    // The lines of each section, which has its own addresses.
    let mut sections: Vec<Vec<Listed>> = vec![Vec::new()];
    for (line, text) in text.split('\n').enumerate() {
        reader.read(text);
        let found = &reader.line;
        moves.faults.extend(relocation(text).map(|symbol| {
            error(line, format!("a linker has yet to fill in `{symbol}` in the line above, so its bytes are not final"))
        }));
        let (extent, is_numeric) = place(line);
        // Directives may lead to another section too.
        let home = &image.sections.get(image.section_at(extent.start));
        let starts_section = !extent.is_empty() && home.is_some_and(|it| it.start == extent.start && it.name.is_some());
        let has_bytes = |lines: &Vec<Listed>| lines.iter().any(|line| !line.extent.is_empty());
        if matches!(found.role, Role::Section(_)) || starts_section && sections.last().is_some_and(has_bytes) {
            sections.push(Vec::new());
        }
        let mut beside = [0; 12];
        beside.iter_mut().zip(&found.bytes).for_each(|(to, from)| *to = *from);
        let has_bytes_beside = !found.bytes.is_empty();
        let size = if has_bytes_beside { found.bytes.len() } else { extent.len() };
        if let Some(lines) = sections.last_mut().filter(|_| found.address.is_some() || !extent.is_empty()) {
            lines.push(Listed { line, extent, address: found.address, size, beside, has_bytes_beside, is_numeric });
        }
    }
    for section in sections.iter().filter_map(|lines| Section::new(lines)) {
        moves.is_edited |= section.is_edited;
        for line in section.lines.iter().filter(|line| !line.extent.is_empty()) {
            if let Err(cause) = section.mend(line, image, &mut moves) {
                moves.faults.push(error(line.line, format!("lines were inserted or deleted, but {cause}")));
            }
        }
    }
    moves
}

fn error(line: usize, message: String) -> Diagnostic {
    let error = Diagnostic::error(DiagnosticKind::Symbol, 0..usize::MAX, message);
    Diagnostic {
        line,
        ..*error.with_help("open the code object itself, whose listing has labels and all its sections")
    }
}

/// The symbol on a line such as `0000000000000014:  R_AMDGPU_REL32_LO table+0x4`.
fn relocation(text: &str) -> Option<&str> {
    let mut words = text.split_ascii_whitespace();
    words.next().filter(|address| address.ends_with(':'))?;
    words.next().filter(|kind| kind.starts_with("R_AMDGPU_"))?;
    words.next()
}

struct Section<'a> {
    lines: &'a [Listed],
    /// Those that state an address, each after it, in that order.
    by_address: Vec<(u64, &'a Listed)>,
    is_edited: bool,
}

impl<'a> Section<'a> {
    /// `None` if no line has an address.
    fn new(lines: &'a [Listed]) -> Option<Self> {
        let mut by_address = Vec::from_iter(lines.iter().filter_map(|line| Some((line.address?, line))));
        by_address.compact_sort_by_key(|(address, line)| (*address, line.extent.start));
        let mut section = Self { lines, by_address, is_edited: false };
        section.is_edited = lines.iter().any(|line| section.has_moved(line));
        (!section.by_address.is_empty()).then_some(section)
    }

    fn has_moved(&self, line: &Listed) -> bool {
        let distance = line.extent.start.wrapping_sub(self.lines[0].extent.start) as u64;
        line.address.is_some_and(|address| address - self.by_address[0].0 != distance)
    }

    /// Where the byte that had `address` is now. If its line is gone, that is whatever follows the line before it.
    fn find(&self, address: u64, from: &Listed) -> Result<Option<usize>, String> {
        let after = self.by_address.partition_point(|line| line.0 <= address);
        let Some(&(start, before)) = self.by_address[..after].last() else { return Ok(None) };
        let distance = address - start;
        if distance > 0 && distance >= before.size as u64 {
            let is_next = distance == before.size as u64;
            return match self.by_address.get(after) {
                Some((_, next)) if !is_next && next.extent.start != before.extent.end => {
                    Err(format!("this leads to {address:#x}, among lines that were replaced: give it a label"))
                }
                next => Ok((is_next || next.is_some()).then_some(before.extent.end)),
            };
        }
        // Of copies of a line the nearest counts, and a heading stands for whatever was inserted after it.
        let same = self.by_address[self.by_address.partition_point(|line| line.0 < start)..after].iter().take(64);
        let rank = |line: &&Listed| (distance > 0 || line.size > 0, line.extent.start.abs_diff(from.extent.start));
        Ok(same.map(|line| line.1).min_by_key(rank).map(|line| line.extent.start + distance as usize))
    }

    /// The new distance from the end of `line`, which has `size` bytes, to what was `distance` from there.
    fn follow(&self, line: &Listed, size: usize, distance: i64, exits: &mut Vec<Exit>) -> Result<i64, String> {
        let Some(own) = line.address else {
            let lack = "this line has no address to count its number from: use a label";
            return if self.is_edited { Err(lack.into()) } else { Ok(distance) };
        };
        let target = own.wrapping_add(size as u64).wrapping_add_signed(distance);
        match self.find(target, line)? {
            Some(offset) => Ok(offset as i64 - (line.extent.start + size) as i64),
            None if !self.is_edited || target < own && !self.has_moved(line) => {
                exits.push(Exit { line: line.line, target, first: self.by_address[0].0 });
                Ok(distance)
            }
            None => Err(outside(target)),
        }
    }

    fn mend(&self, line: &Listed, image: &Image, moves: &mut Moves) -> Result<(), String> {
        let offset = line.extent.start;
        let Some((_, instruction)) = image.instructions_from(offset).next() else { return Ok(()) };
        let size = instruction.bytes().len();
        if self.is_edited {
            self.mend_prefetches(line, size, image, moves);
        }
        if instruction.has(OpcodeTrait::GetsPc) || instruction.has(OpcodeTrait::AddsToPc) {
            return self.mend_sum(line, size, image, moves);
        }
        let Some(dwords) = instruction.branch_offset().filter(|_| line.is_as_listed(image, 0..2)) else {
            return Ok(());
        };
        let distance = self.follow(line, 4, 4 * i64::from(dwords), &mut moves.exits)?;
        if distance == 4 * i64::from(dwords) {
            return Ok(());
        }
        if distance / 4 == FAULTY_OFFSET && HAS_OFFSET_3F_BUG.has(instruction.target()) {
            return Err("this branch would get the offset that gfx10.1 mishandles: put an `s_nop 0` after it".into());
        }
        let mut bytes = instruction.bytes().to_vec();
        let filled = RelocationKind::REL16.apply(&mut bytes, 0, (distance + 4) as u64);
        filled.ok_or("this branch no longer reaches its target")?;
        moves.patches.push((offset, bytes));
        Ok(())
    }

    /// Whether `field` of the instruction at `start` is still the number that was listed. A label or a new number is the
    /// user's own.
    fn is_as_listed(&self, image: &Image, start: usize, field: Range<usize>) -> bool {
        let own = self.lines.get(self.lines.partition_point(|other| other.extent.end <= start));
        own.is_some_and(|own| own.is_as_listed(image, field))
    }

    /// A prefetch that cannot be followed keeps its offset, which changes no result.
    fn mend_prefetches(&self, line: &Listed, size: usize, image: &Image, moves: &mut Moves) {
        for prefetch in prefetch::counted_from(image, line.extent.start) {
            if self.is_as_listed(image, prefetch.start, prefetch::FIELD..prefetch::FIELD + 3)
                && let Ok(distance) = self.follow(line, size, prefetch.distance, &mut Vec::new())
            {
                moves.patches.push((prefetch.start + prefetch::FIELD, prefetch.dword(distance).to_le_bytes().into()));
            }
        }
    }

    fn mend_sum(&self, line: &Listed, size: usize, image: &Image, moves: &mut Moves) -> Result<(), String> {
        const LOST: &str = "the address that the code works out from here cannot be followed";
        let offset = line.extent.start;
        let sum = match pc::follow_at(image, offset) {
            Use::Sum(sum) => sum,
            Use::Unknown if self.is_edited => return Err(LOST.into()),
            _ => return Ok(()),
        };
        let starts = Vec::from_iter(sum.terms.iter().map(|term| term.start(image, offset)));
        let is_as_listed =
            |(term, &start): (&pc::Term, &usize)| self.is_as_listed(image, start, pc::LITERAL..pc::LITERAL + term.size);
        if !sum.terms.iter().zip(&starts).all(is_as_listed) {
            return Ok(());
        }
        let distance = self.follow(line, size, sum.distance, &mut moves.exits)?;
        if self.is_edited && !pc::is_final(image, offset, &sum, (offset + size).checked_add_signed(distance as isize)) {
            return Err(LOST.into());
        }
        if sum.terms.is_empty() && distance != sum.distance {
            return Err("the sum that starts here has no literal to hold another distance".into());
        }
        if sum.has_fixed_sign() && (distance < 0) != (sum.distance < 0) {
            return Err("the sum that starts here cannot lead the other way, as its upper half has no literal".into());
        }
        for (term, start) in sum.terms.iter().zip(starts) {
            moves.patches.push((start + pc::LITERAL, term.value(distance).to_le_bytes()[..term.size].into()));
        }
        Ok(())
    }
}
