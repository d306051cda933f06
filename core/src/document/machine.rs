//! A document whose bytes are the truth.

use super::problem::{Detail, Fault};
use super::{Label, Options, assembly::Assembly, claims, lines::Lines};
use crate::import::fit::{self, Fit};
use crate::import::paste::{self, Assembled, Layout, Paste, Reader, line::Role};
use crate::import::{Image, Shape, image::Region};
use crate::{Level, Target, program};
use alloc::{vec, vec::Vec};
use core::{cell::OnceCell, ops::Range};

/// Starts the comment that names a target.
const TARGET_COMMENT: &str = "; wavebits ";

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
        let (mut paste, names_target) = if layout.shape == Shape::Listing {
            read_listing(text, layout, options)
        } else {
            read_hex(text, layout, options)
        };
        let unread =
            paste.faults.drain(..).map(|(line, diagnostic)| Fault::new(line, diagnostic, Detail::Plain)).collect();
        let mut machine = Self::of_paste(paste, names_target);
        machine.faults = Fault::merge(unread, claims::check(text, lines, 0..lines.count(), layout, &machine.paste));
        machine
    }

    pub fn of_image(image: Image) -> Self {
        let symbol_lines = vec![0; image.symbols.len()];
        Self::of_paste(Paste { image, offsets: vec![0], symbol_lines, faults: Vec::new(), has_context: true }, true)
    }

    fn of_paste(paste: Paste, names_target: bool) -> Self {
        let (starts, instructions, faults, fitting) = Default::default();
        let mut machine = Self { paste, starts, instructions, faults, names_target, fitting };
        machine.find_items();
        machine
    }

    fn find_items(&mut self) {
        self.starts.clear();
        self.instructions = 0;
        for (offset, instruction) in self.paste.image.items() {
            self.starts.push(offset as u32);
            self.instructions += usize::from(instruction.is_some());
        }
    }

    /// Follows a change to one line of `text`, if that leaves every address and label as it was.
    pub fn edit(&mut self, number: usize, old_text: &str, text: &str, lines: &Lines, layout: Layout) -> bool {
        let new_text = &text[lines.span(number)];
        let (mut old, mut new) = (Reader::inside(layout), Reader::inside(layout));
        old.read(old_text);
        new.read(new_text);
        let (old, new) = (old.line, new.line);
        let is_alike = (old.address, &old.labels, old.bytes.len()) == (new.address, &new.labels, new.bytes.len())
            && (&old.role, &new.role) == (&Role::Plain, &Role::Plain)
            && old.text.is_some() == new.text.is_some()
            && !new.bytes.is_empty();
        let has_context = self.paste.has_context || layout.shape == Shape::Array || layout.wrapping.fenced;
        if !is_alike || has_context || old_text.contains(TARGET_COMMENT) || new_text.contains(TARGET_COMMENT) {
            return false;
        }
        if old.bytes != new.bytes {
            self.paste.image.bytes[self.paste.offsets[number]..][..new.bytes.len()].copy_from_slice(&new.bytes);
            self.find_items();
        }
        // An instruction on an earlier line may reach into this one.
        let earliest = self.paste.offsets[number].saturating_sub(16);
        let near = self.paste.offsets.partition_point(|&offset| offset < earliest)..number + 1;
        self.faults.retain(|fault| !near.contains(&fault.line) || matches!(fault.detail, Detail::Plain(_)));
        self.faults =
            Fault::merge(core::mem::take(&mut self.faults), claims::check(text, lines, near, layout, &self.paste));
        self.fitting.take();
        true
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
fn read_hex(text: &str, layout: Layout, options: &Options) -> (Paste, bool) {
    let comment = text.lines().take(4).find(|line| line.starts_with(TARGET_COMMENT));
    let named = comment.map(|line| program::assemble(line, &options.into())).filter(program::Program::names_target);
    let target = named.as_ref().and_then(program::Program::target).or(options.given_target());
    let provisional = target.unwrap_or_else(|| fit::best(&|_| 0));
    let mut paste = paste::collect(text, layout, provisional, options.base_in(text), &|_, _| Assembled::default());
    if target.is_none() {
        let best = fit::best(&|target| Fit::of(target, &paste.image.bytes).score());
        paste.image.retarget(&|_| best);
    }
    (paste, named.is_some())
}

/// The assembler fills in what a listing's bytes leave open: fixups, padding, lines without bytes, and the target.
fn read_listing(text: &str, layout: Layout, options: &Options) -> (Paste, bool) {
    let cell = OnceCell::new();
    let assembly = || cell.get_or_init(|| Assembly::new(text, layout, options));
    let may_name_target =
        text.contains(TARGET_COMMENT) || text.contains(".amdgcn_target") || text.contains("wavefront_size");
    let target = options.given_target().filter(|_| !may_name_target).unwrap_or_else(|| assembly().target());
    let paste = paste::collect(text, layout, target, options.base_in(text), &|line, lacks_bytes| {
        if lacks_bytes || may_name_target { assembled(assembly(), line, lacks_bytes) } else { Assembled::default() }
    });
    (paste, cell.get().is_some_and(|assembly| assembly.program.names_target()))
}

fn assembled(assembly: &Assembly, line: usize, lacks_bytes: bool) -> Assembled<'_> {
    let items = assembly.items_on(line).map(|index| assembly.item(index));
    let target = items.clone().next().and_then(program::Item::target);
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
