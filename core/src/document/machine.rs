//! A document whose bytes are the truth.

use super::assembly::Assembly;
use super::lines::Lines;
use super::problem::{Detail, Fault};
use super::{Label, mismatch};
use crate::asm;
use crate::code::image::Region;
use crate::code::{Image, Options, Shape};
use crate::formats::fit::{self, Fit};
use crate::formats::paste::{self, Assembled, Earlier, Layout, Paste};
use crate::isa::Target;
use crate::syntax::Level;
use alloc::{vec, vec::Vec};
use core::{cell::OnceCell, ops::Range};

/// Starts the comment that names a target.
const TARGET_COMMENT: &str = "; wavebits ";

const MAX_INSTRUCTION: usize = 20;

#[derive(Clone)]
pub(super) struct Machine {
    pub paste: Paste,
    /// The offset of each item. No input has 4 GiB.
    pub starts: Vec<u32>,
    pub instructions: usize,
    pub faults: Vec<Fault>,
    pub names_target: bool,
    /// The targets on which a listing's text and bytes agree.
    pub fitting: OnceCell<Vec<Target>>,
}

impl Machine {
    pub fn new(text: &str, lines: &Lines, layout: Layout, options: &Options) -> Self {
        let mut machine = Self::read(text, layout, options, None);
        let mismatches = mismatch::check(text, lines, &mut (0..lines.count()), layout, &machine.paste);
        machine.faults = Fault::merge(machine.faults, mismatches);
        machine
    }

    pub fn of_image(image: Image) -> Self {
        let symbol_lines = vec![0; image.symbols.len()];
        Self::of_paste(Paste { image, offsets: vec![0], symbol_lines, faults: Vec::new(), plain: vec![None] }, true)
    }

    fn read(text: &str, layout: Layout, options: &Options, earlier: Option<Earlier<'_>>) -> Self {
        let read = if layout.shape == Shape::Listing { read_listing } else { read_hex };
        let (paste, names_target) = read(text, layout, options, earlier);
        Self::of_paste(paste, names_target)
    }

    fn of_paste(mut paste: Paste, names_target: bool) -> Self {
        let faults =
            paste.faults.drain(..).map(|(line, diagnostic)| Fault::new(line, diagnostic, Detail::Plain)).collect();
        let mut starts = Vec::with_capacity(paste.image.bytes.len() / 4);
        let mut instructions = 0;
        for (offset, instruction) in paste.image.items() {
            starts.push(offset as u32);
            instructions += usize::from(instruction.is_some());
        }
        Self { paste, starts, instructions, faults, names_target, fitting: OnceCell::new() }
    }

    /// Follows an edit that replaced the lines `old` and left `text`. Plain lines elsewhere are not read again.
    pub fn edit(&mut self, old: Range<usize>, text: &str, lines: &Lines, layout: Layout, options: &Options) {
        let new_end = old.end + lines.count() - self.paste.offsets.len();
        let earlier = Earlier { paste: &self.paste, first: old.start, old_end: old.end, new_end };
        let mut new = Self::read(text, layout, options, Some(earlier));
        if layout.shape == Shape::Listing {
            let targets =
                || self.paste.image.regions.iter().chain(&new.paste.image.regions).map(|region| region.target);
            if targets().any(|target| target != new.paste.image.target()) {
                // What agreed for one target may not for another.
                new.faults =
                    Fault::merge(new.faults, mismatch::check(text, lines, &mut (0..lines.count()), layout, &new.paste));
                *self = new;
                return;
            }
            // An instruction on a line before the edit may reach into it.
            let paste = &new.paste;
            let reach = |offset: usize| paste.offsets.partition_point(|&start| start < offset);
            let near = reach(paste.offsets[old.start].saturating_sub(MAX_INSTRUCTION))..new_end;
            let is_stale = |line: &usize| near.contains(line) || paste.plain[*line].is_none();
            let mut kept = core::mem::take(&mut self.faults);
            kept.retain_mut(|fault| {
                let was_replaced = old.contains(&fault.line);
                fault.line = if fault.line < old.end { fault.line } else { fault.line + new_end - old.end };
                !was_replaced && !matches!(fault.detail, Detail::Plain(_)) && !is_stale(&fault.line)
            });
            let found = mismatch::check(text, lines, &mut (0..lines.count()).filter(is_stale), layout, paste);
            new.faults = Fault::merge(new.faults, Fault::merge(kept, found));
        }
        *self = new;
    }

    pub fn extent(&self, item: usize) -> Range<usize> {
        self.starts[item] as usize
            ..self.starts.get(item + 1).map_or(self.paste.image.bytes.len(), |&next| next as usize)
    }

    pub fn region(&self, item: usize) -> &Region {
        &self.paste.image.regions[self.paste.image.region_at(self.starts[item] as usize)]
    }

    /// The line on which a byte is written.
    pub fn line_at(&self, offset: usize) -> usize {
        self.paste.offsets.partition_point(|&start| start <= offset).saturating_sub(1)
    }

    pub fn items_on(&self, line: usize) -> Range<usize> {
        let first = |line: usize| match self.paste.offsets.get(line) {
            Some(&offset) => self.starts.partition_point(|&start| (start as usize) < offset),
            None => self.starts.len(),
        };
        first(line)..first(line.saturating_add(1))
    }

    /// The item that holds a byte.
    pub fn item_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }

    pub fn item_at(&self, address: u64) -> Option<usize> {
        let image = &self.paste.image;
        (0..image.sections.len())
            .find_map(|section| image.offset_in(section, address))
            .map(|offset| self.item_of(offset))
    }

    pub fn labels(&self) -> Vec<Label> {
        let symbols = self.paste.image.symbols.iter().zip(&self.paste.symbol_lines);
        symbols
            .map(|(symbol, &line)| Label {
                name: symbol.name.clone(),
                address: symbol.address,
                line,
                is_kernel: symbol.is_kernel,
            })
            .collect()
    }
}

/// Also returns whether the text names its target.
fn read_hex(text: &str, layout: Layout, options: &Options, earlier: Option<Earlier<'_>>) -> (Paste, bool) {
    let comment = text.lines().take(4).find(|line| line.starts_with(TARGET_COMMENT));
    let named = comment.map(|line| asm::assemble(line, options)).filter(asm::Program::names_target);
    let target = named.as_ref().and_then(asm::Program::target).or(options.given_target());
    let provisional = target.unwrap_or_else(|| fit::best(&|_| 0));
    let mut paste =
        paste::collect(text, layout, provisional, options.base_in(text), earlier, &|_, _| Assembled::default());
    if target.is_none() {
        let best = fit::best(&|target| Fit::of(target, &paste.image.bytes).score());
        paste.image.retarget(&|_| best);
    }
    (paste, named.is_some())
}

/// The assembler fills in what a listing's bytes leave open: fixups, padding, lines without bytes, and the target.
fn read_listing(text: &str, layout: Layout, options: &Options, earlier: Option<Earlier<'_>>) -> (Paste, bool) {
    let cell = OnceCell::new();
    let assembly = || cell.get_or_init(|| Assembly::new(text, layout, options));
    let may_name_target = text.contains("wavebits --m") || text.contains(".amd");
    // Then every line has to be asked for its target.
    let earlier = earlier.filter(|_| !may_name_target);
    let target = options.given_target().filter(|_| !may_name_target).unwrap_or_else(|| assembly().target());
    let paste = paste::collect(text, layout, target, options.base_in(text), earlier, &|line, lacks_bytes| {
        if lacks_bytes || may_name_target { assembled(assembly(), line, lacks_bytes) } else { Assembled::default() }
    });
    (paste, cell.get().is_some_and(|assembly| assembly.program.names_target()))
}

fn assembled(assembly: &Assembly, line: usize, lacks_bytes: bool) -> Assembled<'_> {
    let items = assembly.items_on(line).map(|index| assembly.item(index));
    let target = items.clone().next().and_then(asm::Item::target);
    if !lacks_bytes {
        return Assembled { target, ..Assembled::default() };
    }
    let error = Fault::on(&assembly.faults, line).iter().find(|fault| fault.level == Level::Error);
    Assembled {
        items: items.map(|item| (assembly.kind(item), item.bytes(), item.note())).collect(),
        target,
        error: error.map(|fault| fault.problem(Some(assembly)).diagnostic),
    }
}
