//! A document whose text is the truth.

use super::lines::Lines;
use super::problem::{Detail, Fault};
use super::{Label, assume, mismatch};
use crate::asm::{self, Program, Reach};
use crate::code::image::{Image, RegionKind};
use crate::code::index::Index;
use crate::code::{ItemKind, Options, Shape};
use crate::formats::listing;
use crate::formats::paste::line::split_comment;
use crate::formats::paste::{Layout, source};
use crate::isa::Target;
use crate::syntax::{DiagnosticKind, Level};
use alloc::{string::String, vec::Vec};
use core::{cell::OnceCell, ops::Range};

#[derive(Clone)]
pub(super) struct Assembly {
    /// Its source has the document's lines, without their wrapping.
    pub program: Program,
    pub lines: Lines,
    pub faults: Vec<Fault>,
    pub instructions: usize,
    /// How many bytes lie in code sections other than `.text`.
    pub other_bytes: usize,
    default_target: Target,
    base: u64,
    is_porting: bool,
    /// Whether a disassembler wrote the text, whose numbers then mean just what the bytes hold.
    is_listing: bool,
    /// Whether lines depend on others before they reach the assembler.
    has_context: bool,
    /// The items by address, if the program goes back and forth between sections.
    by_address: OnceCell<Option<Index>>,
    /// The labels, and their index by address.
    names: OnceCell<(Vec<Label>, Index)>,
    /// The targets on which a listing's text and bytes agree.
    pub fitting: OnceCell<Vec<Target>>,
}

impl Assembly {
    pub fn new(text: &str, layout: Layout, options: &Options) -> Self {
        let source = source::convert(text, &layout);
        let default_target =
            options.given_target().unwrap_or_else(|| assume::guess_from_text(text, &source.text, layout));
        let base = options.base_in(text);
        let program = asm::assemble(
            source.text,
            &Options { default_target: Some(default_target), base: Some(base), ..options.clone() },
        );
        Self::of_program(program, text, layout, default_target, options, source.has_context)
    }

    /// Takes over a program that was assembled straight from `text`, if there was no wrapping to remove.
    pub fn reuse(program: Program, text: &str, layout: Layout, options: &Options) -> Self {
        let source = source::convert(text, &layout);
        let is_same = source.text == text && options.base_in(text) == options.base.unwrap_or(0);
        drop(source.text);
        match program.target().filter(|_| is_same) {
            Some(target) => Self::of_program(program, text, layout, target, options, source.has_context),
            None => Self::new(text, layout, options),
        }
    }

    fn of_program(
        program: Program,
        text: &str,
        layout: Layout,
        default_target: Target,
        options: &Options,
        has_context: bool,
    ) -> Self {
        let base = options.base_in(text);
        let is_porting = options.is_porting;
        let is_listing = layout.detected == Shape::Listing;
        let lines = Lines::new(program.source());
        let has_listed_bytes = is_listing && layout.shape == Shape::Assembly;
        let (faults, instructions, other_bytes, by_address, names, fitting) = Default::default();
        let has_context = has_context || has_listed_bytes;
        let mut assembly = Self {
            program,
            lines,
            faults,
            instructions,
            other_bytes,
            default_target,
            base,
            is_porting,
            is_listing,
            has_context,
            by_address,
            names,
            fitting,
        };
        assembly.index_faults();
        assembly.recount();
        if has_listed_bytes {
            let mismatches = mismatch::check_assembly(text, layout, &assembly);
            assembly.faults = Fault::merge(core::mem::take(&mut assembly.faults), mismatches);
        }
        assembly
    }

    /// Replaces the lines `first..=last`, unless the whole text must be read again. Says whether all other lines give
    /// what they gave.
    pub fn edit(&mut self, first: usize, last: usize, text: &str, layout: Layout, base: u64) -> Option<bool> {
        let source = source::convert(text, &layout);
        if self.has_context || source.has_context || base != self.base {
            return None;
        }
        let range = self.lines.span(first).start..self.lines.span(last).end;
        let old = self.program.items_in(range.start..range.end + 1);
        let others = self.program.items().len() - old.len();
        let other_instructions = self.instructions - self.count(old);
        let reach = self.program.replace(range.clone(), &source.text);
        self.lines.replace(first, last, &source.text);
        let new = self.program.items_in(range.start..range.start + source.text.len() + 1);
        if reach != Reach::Everything
            && self.other_bytes == 0
            && self.program.items().len() == others + new.len()
            && self.is_text(new.clone())
        {
            self.instructions = other_instructions + self.count(new);
        } else {
            self.recount();
        }
        (self.by_address, self.names) = Default::default();
        self.index_faults();
        Some(reach == Reach::Lines)
    }

    fn count(&self, items: Range<usize>) -> usize {
        items.filter(|&index| self.kind(self.item(index)) == ItemKind::Code).count()
    }

    fn is_text(&self, mut items: Range<usize>) -> bool {
        items.all(|index| self.item(index).section() == ".text")
    }

    fn recount(&mut self) {
        self.instructions = self.count(0..self.program.items().len());
        let others = self.program.items().filter(|item| item.section() != ".text");
        self.other_bytes = others.map(|item| item.bytes().len()).sum();
    }

    fn index_faults(&mut self) {
        self.faults.clear();
        for (index, report) in self.program.reports().iter().enumerate() {
            if self.is_listing
                && (report.diagnostic.level, report.diagnostic.kind) == (Level::Warning, DiagnosticKind::ValueChanged)
            {
                continue;
            }
            let line = self.lines.line_at(report.site().start);
            let at = self.faults.partition_point(|fault| fault.line <= line);
            let is_excused = self.is_porting
                && report.diagnostic.kind == DiagnosticKind::NotOnTarget
                && self.program.source()[self.lines.span(line)].contains(".amdgcn_target");
            let level = report.diagnostic.level.min(if is_excused { Level::Warning } else { Level::Error });
            self.faults.insert(at, Fault { line, level, detail: Detail::Report(index) });
        }
    }

    pub fn target(&self) -> Target {
        self.program.target().unwrap_or(self.default_target)
    }

    pub fn item(&self, index: usize) -> asm::Item<'_> {
        self.program.item(index).expect("an item's index is in range")
    }

    pub fn items_on(&self, line: usize) -> Range<usize> {
        let span = self.lines.span(line);
        self.program.items_in(span.start..span.end + 1)
    }

    /// The comment after the statement that ends at `position`.
    pub fn comment_after(&self, position: usize) -> &str {
        let rest = self.program.source().get(position..).unwrap_or_default();
        split_comment(rest.split('\n').next().unwrap_or_default()).1
    }

    /// A listing writes some code and padding as data, and says so in a comment.
    pub fn kind(&self, item: asm::Item<'_>) -> ItemKind {
        match item.kind() {
            ItemKind::Data => match self.comment_after(item.site().end) {
                comment if listing::marks_code(comment) => ItemKind::Code,
                comment if comment.starts_with(listing::PADDING.trim_ascii()) => ItemKind::Padding,
                _ => ItemKind::Data,
            },
            kind => kind,
        }
    }

    pub fn item_at(&self, address: u64) -> Option<usize> {
        let holds =
            |&index: &usize| address.wrapping_sub(self.item(index).address()) < self.item(index).bytes().len() as u64;
        let mut low = 0;
        let mut high = self.program.items().len();
        while low < high {
            let middle = low.midpoint(high);
            if self.item(middle).address() <= address { low = middle + 1 } else { high = middle }
        }
        low.checked_sub(1).filter(holds).or_else(|| self.by_address()?.at_or_before(address).filter(holds))
    }

    fn by_address(&self) -> Option<&Index> {
        let addresses = || self.program.items().map(asm::Item::address);
        self.by_address.get_or_init(|| (!addresses().is_sorted()).then(|| Index::new(&mut addresses()))).as_ref()
    }

    fn names(&self) -> &(Vec<Label>, Index) {
        self.names.get_or_init(|| {
            let labels = self.labels();
            let index = Index::new(&mut labels.iter().map(|label| label.address));
            (labels, index)
        })
    }

    pub fn label_at(&self, address: u64) -> Option<String> {
        let (labels, index) = self.names();
        index.find(address).last().map(|position| labels[position].name.clone())
    }

    pub fn labels(&self) -> Vec<Label> {
        let label = |label: asm::Label<'_>| Label {
            name: label.name.into(),
            address: label.address,
            line: self.lines.line_at(label.site.start),
            is_kernel: label.is_kernel || self.comment_after(label.site.end).starts_with(listing::KERNEL.trim_ascii()),
        };
        self.program.labels().map(label).collect()
    }

    pub fn image(&self) -> Image {
        let (labels, index) = self.names();
        let mut labels = index.positions().map(|position| labels[position].clone()).peekable();
        let mut reordered = self.by_address().map(Index::positions);
        let order =
            (0..self.program.items().len()).map(|next| reordered.as_mut().and_then(Iterator::next).unwrap_or(next));
        let mut image = Image::new(self.target());
        let mut section = None;
        for item in order.map(|index| self.item(index)) {
            if section.replace(item.section()) != Some(item.section()) {
                image.start_section(item.section());
            }
            while let Some(label) = labels.next_if(|label| label.address <= item.address()) {
                image.label(label.name, label.address, label.is_kernel);
            }
            image.notes.extend(item.note().map(|note| (image.bytes.len(), note)));
            let is_data = self.kind(item) == ItemKind::Data || item.bytes().len() % 4 != 0;
            let kind = if is_data { RegionKind::Data } else { RegionKind::Code };
            image.push(item.address(), kind, item.target().unwrap_or(self.default_target), item.bytes());
        }
        labels.for_each(|label| image.label(label.name, label.address, label.is_kernel));
        image
    }
}
