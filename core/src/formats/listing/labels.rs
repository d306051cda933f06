//! The labels of a listing: symbols under names that an assembler takes, and new names for branch targets.

use crate::code::image::{Image, RegionKind, branch_target};
use crate::code::marks::KERNEL;
use crate::codec::Instruction;
use crate::formats::paste::source::is_operand_name;
use crate::formats::printable;
use crate::isa::FAULTY_OFFSET;
use crate::operand::Text;
use alloc::{collections::BTreeSet, format, string::String, vec, vec::Vec};

pub(super) struct Labels {
    /// In the order of the bytes.
    pub all: Vec<Label>,
    /// Where the listing ends.
    end: usize,
}

pub(super) struct Label {
    pub offset: usize,
    pub address: u64,
    name: String,
    symbol: Option<usize>,
}

/// `name`, changed as little as will make it a label.
pub(crate) fn identifier(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '$' | '_'), "_");
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') || name.starts_with(".L");
    if starts_well { name } else { format!("_{name}") }
}

impl Label {
    pub fn write(&self, image: &Image, out: &mut Vec<u8>) {
        let symbol = self.symbol.map(|symbol| &image.symbols[symbol]);
        let is_kernel = symbol.is_some_and(|symbol| symbol.is_kernel);
        append(out, &[if is_kernel { "\n" } else { "" }, &self.name, ":", if is_kernel { KERNEL } else { "" }]);
        if let Some(symbol) = symbol.filter(|symbol| symbol.name != self.name) {
            append(out, &[" ; named ", &printable(&symbol.name)]);
        }
        out.push(b'\n');
    }
}

fn append(out: &mut Vec<u8>, parts: &[&str]) {
    parts.iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
}

impl Labels {
    pub fn of_symbols(image: &Image) -> Self {
        Self::new(image, &[], image.bytes.len())
    }

    /// Also names the instructions that branches go to. Returns the offset where `max_lines` lines end.
    pub fn with_branches(image: &Image, max_lines: usize) -> (Self, usize) {
        const START: u8 = 1;
        const TARGET: u8 = 2;
        let mut marks = vec![0; image.bytes.len().min(max_lines.saturating_mul(32))];
        let mut items = image.walk().map(|(extent, instruction)| (extent.start, instruction));
        for (offset, instruction) in items.by_ref().take(max_lines) {
            marks[offset] |= START;
            let target = instruction.and_then(|instruction| reach(image, &instruction, offset));
            if let Some(mark) = target.and_then(|target| marks.get_mut(target)) {
                *mark |= TARGET;
            }
        }
        let end = items.next().map_or(image.bytes.len(), |item| item.0);
        let targets: Vec<usize> = (0..marks.len()).filter(|&offset| marks[offset] == START | TARGET).collect();
        (Self::new(image, &targets, end), end)
    }

    fn new(image: &Image, targets: &[usize], end: usize) -> Self {
        let mut all = Vec::new();
        let mut add = |offset, address, name, symbol| all.push(Label { offset, address, name, symbol });
        let mut targets = targets.iter().copied().filter(|&offset| image.symbols_at(offset).is_empty()).peekable();
        for symbol in
            image.symbols.iter().enumerate().filter(|(_, symbol)| symbol.offset <= end).map(Some).chain([None])
        {
            while let Some(offset) = targets.next_if(|&offset| symbol.is_none_or(|(_, symbol)| offset < symbol.offset))
            {
                let address = image.address_of(offset);
                add(offset, address, format!(".L{address:x}"), None);
            }
            if let Some((index, symbol)) = symbol {
                add(symbol.offset, symbol.address, identifier(&symbol.name), Some(index));
            }
        }
        make_unique(&mut all);
        Self { all, end }
    }

    /// The last label at or before `offset`.
    fn before(&self, offset: usize) -> Option<&Label> {
        self.all[..self.all.partition_point(|label| label.offset <= offset)].last()
    }

    /// A label that gives the branch at `offset` the same bytes as its number does.
    pub fn for_branch(&self, image: &Image, branch: &Instruction, offset: usize) -> Option<&str> {
        let target = aim(branch, offset).filter(|&target| target < self.end)?;
        let label = self.before(target).filter(|label| label.offset == target)?;
        // A branch would take a symbol such as `vcc` for a register.
        let is_reserved = label.symbol.is_some() && is_operand_name(&label.name);
        // On gfx10.1, an assembler would move the label by adding an `s_nop`.
        let is_safe = branch.branch_offset() != Some(FAULTY_OFFSET as i16) && !is_reserved;
        (is_safe && reach(image, branch, offset).is_some() && label.address == image.address_of(target))
            .then_some(&label.name)
    }

    /// Writes ` <name+0x10>` for an address, seen from the byte at `from`.
    pub fn write_place(&self, image: &Image, from: usize, address: u64, out: &mut Vec<u8>) {
        let label = image.offset_near(from, address).and_then(|offset| self.before(offset));
        let (name, start) = label.filter(|it| it.address <= address).map_or(("", 0), |it| (&*it.name, it.address));
        let mut number = Text::default();
        if name.is_empty() || address != start {
            number.push(if name.is_empty() { "" } else { "+" });
            number.hex(address - start);
        }
        append(out, &[" <", name, number.since(0), ">"]);
    }
}

/// A name that comes again gets its position as a suffix, which no other new name has.
fn make_unique(labels: &mut [Label]) {
    let mut taken = BTreeSet::new();
    let repeats: Vec<usize> = (0..labels.len()).filter(|&position| !taken.insert(&*labels[position].name)).collect();
    let rename = |position: usize| {
        let mut name = labels[position].name.clone();
        while taken.contains(&*name) {
            name = format!("{name}.{position}");
        }
        (position, name)
    };
    for (position, name) in Vec::from_iter(repeats.into_iter().map(rename)) {
        labels[position].name = name;
    }
}

/// The offset that a branch goes to, if the bytes have no gap.
fn aim(branch: &Instruction, offset: usize) -> Option<usize> {
    offset.checked_add_signed(4 + 4 * isize::from(branch.branch_offset()?))
}

/// The offset that a branch goes to, if that is code of its own section with no gap in between.
fn reach(image: &Image, branch: &Instruction, offset: usize) -> Option<usize> {
    let target = aim(branch, offset)?;
    let from = &image.regions[image.region_at(offset)];
    let to = &image.regions[image.region_at(target)];
    let is_direct = image.offset_in(from.section, branch_target(branch, image.address_of(offset))?) == Some(target);
    (is_direct && to.kind == RegionKind::Code).then_some(target)
}
