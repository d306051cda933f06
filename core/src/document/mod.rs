//! One model for any input: assembly, a paste or a code object goes in, and instructions come out, line by line.
//!
//! Lines count from 0, and columns are byte offsets within a line.
//!
//! ```
//! use wavebits_core::{Target, code::Shape, document::Document};
//!
//! let mut document = Document::new("7E0202FF 40490FDB", Target::new("gfx1030", "")?.into());
//! assert_eq!(document.shape(), Shape::Dwords);
//! document.edit(0..=0, "BF810000");
//! assert_eq!(document.bytes(), [0x00, 0x00, 0x81, 0xbf]);
//! # Ok::<(), wavebits_core::TargetError>(())
//! ```

mod arrays;
mod assembly;
pub mod assist;
mod assume;
mod bits;
mod breakdown;
mod checks;
mod context;
mod edit;
mod elsewhere;
mod exact;
mod explain;
mod findings;
mod item;
mod kernels;
mod llvm_test;
mod machine;
mod mend;
mod mismatch;
mod names;
mod options;
mod problem;
mod respell;
mod rewrite;
mod run;
mod save;
mod source_lines;
mod waves;
mod words;

pub use crate::code::Options;
pub use arrays::Array;
pub use assume::{Assumption, Reading};
pub use bits::{BitEditor, Rewrite};
pub use breakdown::{SizeBreakdown, SizeShare};
pub use findings::{Finding, Relative, Site};
pub use item::Item;
pub use kernels::AnalysisRow;
pub use llvm_test::llvm_test;
pub use rewrite::Edit;
pub use save::FinalBytes;
pub use source_lines::{SourceLines, SourceMap};

use crate::asm::Program;
use crate::code::{Image, Shape};
use crate::formats::paste::{Layout, Reader, lit, marker};
use crate::formats::text::normalise;
use crate::isa::Target;
use crate::pace;
use crate::syntax::{Diagnostic, Level, Lines};
use alloc::{boxed::Box, string::String, vec::Vec};
use assembly::Assembly;
use core::cell::{Cell, OnceCell};
use core::ops::Range;
use machine::Machine;

/// A text and the code in it. Any text gives one: what cannot be read is a [problem](Self::problems).
#[derive(Clone)]
pub struct Document {
    text: String,
    lines: Lines,
    options: Options,
    layout: Layout,
    source: Source,
    /// The targets on which a listing's text and bytes agree.
    fitting: OnceCell<Vec<Target>>,
    /// The targets on which a source with errors has none.
    elsewhere: OnceCell<Vec<Target>>,
    /// The `RUN` lines of a test, and a warning for each `CHECK` line that fails.
    runs: Vec<lit::Run>,
    checks: Vec<Diagnostic>,
    /// An item, and the VGPR bank that was last found for it.
    bank_setting: Cell<(usize, u8)>,
    was_local: bool,
    memo: words::Memo,
}

/// Assembly has its text as the truth, and every other shape its bytes.
#[derive(Clone)]
enum Source {
    Assembly(Box<Assembly>),
    Machine(Box<Machine>),
}

/// Where a document's target comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetSource {
    /// The options give it.
    Options,
    /// The text or the file names it.
    Text,
    /// Nothing names one, so the generation that fits best was taken.
    Guess,
}

/// The sums for a status line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// How many items are instructions.
    pub instructions: usize,
    /// How many bytes all items take.
    pub bytes: usize,
    /// How many problems are errors.
    pub errors: usize,
    /// How many problems are warnings.
    pub warnings: usize,
}

/// The shape that a [`Document`] would find in `text`. The cost does not grow with the text.
pub fn detect_shape(text: &str) -> Shape {
    Layout::detect(text, None, None, None).detected
}

impl Document {
    /// Reads `text`. Its line ends become `\n`.
    pub fn new(text: impl Into<String>, options: Options) -> Self {
        pace::finish(Self::new_paced(text.into(), options))
    }

    /// As [`new`](Self::new), [in slices](pace).
    pub async fn new_paced(text: String, options: Options) -> Self {
        let text = normalise(text);
        let lines = Lines::new(&text);
        pace::pause().await;
        let layout = options.layout(&text);
        let source = Source::read(&text, &lines, layout, &options.under(&runs(&text, layout))).await;
        Self::of(text, lines, options, layout, source)
    }

    fn of(text: String, lines: Lines, options: Options, layout: Layout, source: Source) -> Self {
        let mut document = Self {
            runs: runs(&text, layout),
            checks: Vec::new(),
            elsewhere: OnceCell::new(),
            text,
            lines,
            options,
            layout,
            source,
            fitting: OnceCell::new(),
            bank_setting: Cell::default(),
            was_local: false,
            memo: words::Memo::default(),
        };
        document.check_all();
        document
    }

    fn check_all(&mut self) {
        self.checks.clear();
        if self.layout.is_test {
            self.recheck(0..0, self.line_count());
        }
    }

    /// Gives what [`new`](Self::new) gives for the source of `program`, which was assembled under the same options.
    /// So a caller that wants only bytes can skip the document until something goes wrong.
    pub fn from_program(program: Program, options: Options) -> Self {
        let text = normalise(program.source().into());
        let lines = Lines::new(&text);
        let layout = options.layout(&text);
        let source = match layout.shape {
            Shape::Assembly if !layout.is_test => {
                Source::Assembly(pace::finish(Assembly::reuse(program, &text, layout, &options)).into())
            }
            _ => pace::finish(Source::read(&text, &lines, layout, &options.under(&runs(&text, layout)))),
        };
        Self::of(text, lines, options, layout, source)
    }

    /// Wraps the code of a file, to explain it. The document has no text, and every item is on line 0.
    pub fn from_image(image: Image) -> Self {
        pace::finish(Self::from_image_paced(image))
    }

    /// As [`from_image`](Self::from_image), with the name and the included files of `options`, for its source lines.
    pub fn from_image_with(image: Image, options: Options) -> Self {
        let mut document = Self::from_image(image);
        document.options = Options { name: options.name, includes: options.includes, ..document.options };
        document
    }

    /// As [`from_image`](Self::from_image), [in slices](pace).
    pub async fn from_image_paced(image: Image) -> Self {
        let options = Options { shape: Some(Shape::Bytes), ..image.target().into() };
        let layout = options.layout("");
        Self::of(String::new(), Lines::new(""), options, layout, Source::Machine(Machine::of_image(image).await.into()))
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Reads the text again under other options.
    pub fn set_options(&mut self, options: Options) {
        *self = Self::new(core::mem::take(&mut self.text), options);
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many lines there are. The empty line after a final `\n` counts.
    pub fn line_count(&self) -> usize {
        self.lines.count()
    }

    /// One line, without its end. It is empty past the last.
    pub fn line(&self, line: usize) -> &str {
        &self.text[self.lines.span(line)]
    }

    /// The columns of a line that hold assembly: all of them in source, and the instruction in a listing.
    pub fn statement_on(&self, line: usize) -> Option<Range<usize>> {
        self.statement_in(self.line(line))
    }

    /// The same for any text that could be one of its lines.
    pub fn statement_in(&self, text: &str) -> Option<Range<usize>> {
        match self.layout.shape {
            Shape::Assembly if !self.layout.has_columns() => Some(self.layout.margin_of(text)..text.len()),
            Shape::Assembly | Shape::Listing => {
                let mut reader = Reader::inside(self.layout);
                reader.read(text);
                reader.line.text
            }
            _ => None,
        }
    }

    /// The shape that was read.
    pub fn shape(&self) -> Shape {
        self.layout.shape
    }

    /// The shape that would be read if the options did not choose one.
    pub fn detected_shape(&self) -> Shape {
        self.layout.detected
    }

    /// The target of the first instruction.
    pub fn target(&self) -> Target {
        self.program().and_then(Program::target).unwrap_or_else(|| self.code().target())
    }

    /// Where [`target`](Self::target) comes from.
    pub fn target_source(&self) -> TargetSource {
        let is_named = match &self.source {
            Source::Assembly(assembly) => assembly.program.names_target(),
            Source::Machine(machine) => machine.names_target,
        };
        let is_run = !self.runs.is_empty() && self.options.target.is_none();
        match (is_named || is_run, self.options.given_target()) {
            (true, _) => TargetSource::Text,
            (false, Some(_)) => TargetSource::Options,
            (false, None) => TargetSource::Guess,
        }
    }

    /// The bytes of `.text` before it is linked, or all the bytes of a paste. [`save`](Self::save) gives the final ones.
    pub fn bytes(&self) -> &[u8] {
        self.program().map_or(&self.code().bytes, Program::text)
    }

    /// The program that the text gives, as for a [`listing`](crate::formats::listing).
    pub fn code(&self) -> &Image {
        match &self.source {
            Source::Assembly(assembly) => assembly.program.code(),
            Source::Machine(machine) => &machine.paste.image,
        }
    }

    fn program(&self) -> Option<&Program> {
        if let Source::Assembly(assembly) = &self.source { Some(&assembly.program) } else { None }
    }

    /// The line that an item or a symbol came from.
    fn line_of(&self, origin: u32) -> usize {
        self.program().map_or(origin as usize, |program| program.line_of(origin))
    }

    /// The sums for a status line.
    pub fn totals(&self) -> Totals {
        Totals {
            instructions: self.code().items.instructions,
            bytes: self.code().size(),
            errors: self.count(Level::Error),
            warnings: self.count(Level::Warning),
        }
    }

    /// The line of the instruction that a wave dump or a debugger marks as the one where the wave stands.
    pub fn marked_line(&self) -> Option<usize> {
        let may_have_mark = self.shape() == Shape::Listing || self.text.contains("=>");
        may_have_mark.then(|| marker::line(&self.text).or_else(|| self.line_of_first_wave()))?
    }

    /// How many items there are.
    pub fn item_count(&self) -> usize {
        self.items().len()
    }

    /// Every item, in the order of the text.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Item<'_>> {
        self.code().items().map(|code| Item { document: self, code })
    }

    /// The item at `index` of [`items`](Self::items).
    pub fn item(&self, index: usize) -> Option<Item<'_>> {
        Some(Item { document: self, code: self.code().item(index)? })
    }

    /// The indices of the items that start on a line. Where none does, it is the empty range at the next item.
    pub fn items_on(&self, line: usize) -> Range<usize> {
        let items = &self.code().items.all;
        let pasted = || {
            items.partition_point(|item| (item.origin as usize) < line)
                ..items.partition_point(|item| item.origin as usize <= line)
        };
        self.program().map_or_else(pasted, |program| program.items_on(line))
    }

    /// The item that holds the byte at `address`.
    pub fn item_at(&self, address: u64) -> Option<Item<'_>> {
        Some(Item { document: self, code: self.code().item_at(address)? })
    }
}

fn runs(text: &str, layout: Layout) -> Vec<lit::Run> {
    match layout.shape {
        _ if layout.is_test => lit::runs(text),
        Shape::Assembly | Shape::Listing => Vec::new(),
        _ => Vec::from_iter(lit::piped_run(text)),
    }
}

impl Source {
    async fn read(text: &str, lines: &Lines, layout: Layout, options: &Options) -> Self {
        match layout.shape {
            Shape::Assembly => Self::Assembly(Assembly::new(text, layout, options).await.into()),
            _ => Self::Machine(Machine::new(text, lines, layout, options).await.into()),
        }
    }
}
