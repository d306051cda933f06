//! Puts the lines of a paste together into an [`Image`].

use super::line::{Cause, Line, Role};
use super::survey::Frame;
use super::syntax::is_instruction;
use super::{Layout, Reader, find};
use crate::code::image::{Image, RegionKind};
use crate::code::{Item, ItemKind, Shape};
use crate::isa::Target;
use crate::pace;
use crate::syntax::{Diagnostic, DiagnosticKind, Level};
use alloc::{format, string::String, vec, vec::Vec};
use core::ops::Range;

/// The most bytes that a text may stand for where it says that a row repeats.
const MAX_REPEATED: usize = 16 << 20;

/// The machine code in a text.
#[derive(Clone)]
pub(crate) struct Paste {
    pub image: Image,
    /// Where the bytes of each line start in the image.
    pub offsets: Vec<usize>,
    /// About the lines that could not be read, in order.
    pub faults: Vec<Diagnostic>,
    /// For each line, what reading it again would give, if that is only an address and bytes.
    pub plain: Vec<Option<Plain>>,
}

impl Paste {
    /// The line on which a byte is written.
    pub fn line_at(&self, offset: usize) -> usize {
        self.offsets.partition_point(|&start| start <= offset).saturating_sub(1)
    }
}

/// A line whose meaning depends on no other. Its bytes are in the image.
#[derive(Clone, Copy)]
pub(crate) struct Plain {
    address: Option<u64>,
    size: u32,
}

/// The paste before an edit, which replaced the lines `first..old_end` with `first..new_end`.
#[derive(Clone, Copy)]
pub(crate) struct Earlier<'a> {
    pub paste: &'a Paste,
    pub first: usize,
    pub old_end: usize,
    pub new_end: usize,
}

impl<'a> Earlier<'a> {
    /// A line that the edit left alone and that need not be read again, with its bytes.
    fn plain(self, line: usize) -> Option<(Plain, &'a [u8])> {
        let old = if line < self.first { line } else { line.checked_sub(self.new_end)? + self.old_end };
        let plain = self.paste.plain[old]?;
        let start = self.paste.offsets[old];
        let end = self.paste.offsets.get(old + 1).copied().unwrap_or(self.paste.image.bytes.len());
        // The length at the end of a dump may have cut its last row.
        (end - start == plain.size as usize).then(|| (plain, &self.paste.image.bytes[start..end]))
    }
}

/// What the assembler made of one line of a listing.
#[derive(Default)]
pub(crate) struct Assembled<'a> {
    pub items: Vec<Item<'a>>,
    pub target: Option<Target>,
    pub error: Option<Diagnostic>,
}

impl Assembled<'_> {
    /// The answer to [`collect`] where the assembler has no part.
    pub async fn nothing(_line: usize, _lacks_bytes: bool) -> Self {
        Self::default()
    }
}

struct Collector {
    paste: Paste,
    target: Target,
    /// The address of the next byte.
    address: u64,
    has_addresses: bool,
    /// Then the only text that a line has is an instruction or a directive.
    has_columns: bool,
    kind: RegionKind,
    /// Labels wait for their bytes, whose line may bring a new address.
    labels: Vec<(usize, String)>,
    /// The bytes of the last line that had any.
    last: Range<usize>,
    /// The line that left out bytes, and whether they were zeros.
    elision: Option<(usize, bool)>,
    repeated: usize,
    /// The first line that shows a wave's state. A dump has hundreds, which matter only if it has no code.
    wave_state: Option<(usize, Range<usize>)>,
}

/// Reads `text`. For a listing, `assembled` answers for a line that has text, and is told whether it lacks bytes.
pub(crate) async fn collect<'a>(
    text: &str,
    layout: Layout,
    target: Target,
    base: u64,
    earlier: Option<Earlier<'_>>,
    assembled: impl AsyncFn(usize, bool) -> Assembled<'a>,
) -> Paste {
    let paste = Paste { image: Image::new(target), offsets: Vec::new(), faults: Vec::new(), plain: Vec::new() };
    let mut collector = Collector {
        paste,
        target,
        address: base,
        has_addresses: false,
        has_columns: layout.has_columns(),
        kind: RegionKind::Code,
        labels: Vec::new(),
        last: 0..0,
        elision: None,
        repeated: 0,
        wave_state: None,
    };
    let mut reader = Reader::new(layout);
    let has_plain_lines = layout.shape != Shape::Array && !layout.wrapping.fenced;
    for (number, text) in text.split('\n').enumerate() {
        pace::step(number).await;
        if let Some((plain, bytes)) = earlier.and_then(|earlier| earlier.plain(number)) {
            collector.plain(plain, bytes);
            continue;
        }
        let text = reader.read(text);
        collector.paste.plain.push(plain(&text, &reader.line).filter(|_| has_plain_lines));
        let lacks_bytes = reader.line.bytes.is_empty() || reader.line.role == Role::Fixup;
        let assembled =
            if reader.line.text.is_some() { assembled(number, lacks_bytes).await } else { Assembled::default() };
        collector.line(number, &text, &mut reader.line, assembled);
    }
    collector.finish(layout)
}

fn plain(text: &str, line: &Line) -> Option<Plain> {
    // Whether a branch agrees with its text depends on a label elsewhere.
    let is_branch = line.bytes.len() == 4 && line.text.clone().is_some_and(|span| find::is_branch(&text[span]));
    let is_plain = line.role == Role::Plain && line.labels.is_empty() && !line.bytes.is_empty() && !is_branch;
    is_plain.then_some(Plain { address: line.address, size: line.bytes.len() as u32 })
}

impl Collector {
    fn plain(&mut self, plain: Plain, bytes: &[u8]) {
        if let Some(address) = plain.address {
            self.move_to(address, false);
        }
        let start = self.paste.image.bytes.len();
        self.paste.offsets.push(start);
        self.paste.plain.push(Some(plain));
        self.push(self.kind, bytes);
        self.last = start..start + bytes.len();
    }

    fn line(&mut self, number: usize, text: &str, line: &mut Line, assembled: Assembled<'_>) {
        if let Some(address) = line.address {
            self.move_to(address, line.bytes.is_empty() && line.labels.is_empty() && line.text.is_none());
        }
        self.paste.offsets.push(self.paste.image.bytes.len());
        self.target = assembled.target.unwrap_or(self.target);
        match line.role.clone() {
            Role::Section(name) => {
                self.paste.image.start_section(&text[name.clone()]);
                self.kind = if text[name].contains("text") { RegionKind::Code } else { RegionKind::Data };
            }
            Role::Unread(span, Cause::WaveState) => _ = self.wave_state.get_or_insert((number, span)),
            Role::Unread(span, cause) => {
                let level = if cause.is_skipped() { Level::Warning } else { Level::Error };
                self.fault(number, level, span.clone(), cause.message(text.get(span).unwrap_or_default()));
            }
            Role::Repeat(count) => self.repeat(number, count.saturating_mul(self.last.len()), false),
            Role::RepeatToAddress => self.elision = Some((number, false)),
            Role::ZerosToAddress => self.elision = Some((number, true)),
            _ => {}
        }
        let start = self.paste.image.bytes.len();
        let kind = if line.role == Role::Data { RegionKind::Data } else { self.kind };
        let is_from_text = line.bytes.is_empty() || (line.role == Role::Fixup && !assembled.items.is_empty());
        let mut done = 0;
        for (at, name) in line.labels.drain(..) {
            self.push(kind, &line.bytes[done..at]);
            self.labels.push((number, name));
            done = at;
        }
        match &line.text {
            Some(span) if is_from_text => self.assembled(number, span.clone(), &text[span.clone()], assembled),
            Some(span) if line.role == Role::Fixup => {
                self.fault(
                    number,
                    Level::Warning,
                    span.clone(),
                    "the fixup cannot be resolved, so its bytes read as 0".into(),
                );
                self.push(kind, &line.bytes);
            }
            _ => self.push(kind, &line.bytes[done..]),
        }
        if self.paste.image.bytes.len() > start {
            self.last = start..self.paste.image.bytes.len();
        }
    }

    /// Takes the bytes of a line from its text.
    fn assembled(&mut self, number: usize, span: Range<usize>, statement: &str, assembled: Assembled<'_>) {
        match assembled.error {
            Some(error) if is_instruction(statement) || (self.has_columns && !statement.starts_with('.')) => {
                return self.paste.faults.push(error);
            }
            // Other assemblers' directives describe the kernel, and the listing has its bytes anyway.
            Some(_) if statement.starts_with('.') => return,
            // An address shows that there should be an instruction here.
            Some(error) if statement.starts_with("0x") || statement.starts_with("=>") => {
                return self.paste.faults.push(error);
            }
            Some(_) => return self.fault(number, Level::Warning, span, Cause::Prose.message("")),
            None => {}
        }
        // Where a listing has addresses, they already count its padding.
        let has_addresses = self.has_addresses;
        for item in assembled.items.into_iter().filter(|item| item.kind() != ItemKind::Padding || !has_addresses) {
            let offset = self.paste.image.bytes.len();
            self.paste
                .image
                .notes
                .extend(item.notes_in(0..item.bytes().len()).map(|(at, note)| (offset + at, note.clone())));
            self.push(if item.kind() == ItemKind::Data { RegionKind::Data } else { RegionKind::Code }, item.bytes());
        }
    }

    /// Follows the text to `address`. A dump ends with a row that has only its length.
    fn move_to(&mut self, address: u64, is_end: bool) {
        if let Some((number, is_zeros)) = self.elision.take() {
            self.repeat(number, address.saturating_sub(self.address).try_into().unwrap_or(usize::MAX), is_zeros);
            let end = self.paste.image.bytes.len();
            self.paste.offsets.iter_mut().skip(number + 1).for_each(|offset| *offset = end);
        }
        // A dump of words fills its last word with zeros.
        let excess = self.address.wrapping_sub(address);
        if is_end
            && excess < self.last.len().min(8) as u64
            && self.paste.image.symbols.is_empty()
            && self.last.end == self.paste.image.bytes.len()
        {
            self.last.end -= excess as usize;
            self.paste.image.bytes.truncate(self.last.end);
            self.paste
                .offsets
                .iter_mut()
                .rev()
                .take_while(|at| **at > self.last.end)
                .for_each(|at| *at = self.last.end);
        }
        self.address = address;
        self.has_addresses = true;
    }

    fn repeat(&mut self, number: usize, size: usize, is_zeros: bool) {
        self.repeated = self.repeated.saturating_add(size);
        if self.repeated > MAX_REPEATED {
            let message = format!("the repeated bytes pass the limit of {} MiB", MAX_REPEATED >> 20);
            return self.fault(number, Level::Error, 0..0, message);
        }
        let row = self.paste.image.bytes[self.last.clone()].iter().copied();
        let bytes = if is_zeros { vec![0; size] } else { row.cycle().take(size).collect() };
        self.push(self.kind, &bytes);
    }

    fn push(&mut self, kind: RegionKind, bytes: &[u8]) {
        if !bytes.is_empty() {
            if !self.labels.is_empty() {
                self.place_labels();
            }
            self.paste.image.push(self.address, kind, self.target, bytes);
            self.address = self.address.wrapping_add(bytes.len() as u64);
        }
    }

    fn place_labels(&mut self) {
        for (number, name) in self.labels.drain(..) {
            if self.paste.image.symbols.last().is_none_or(|last| last.name != name || last.address != self.address) {
                self.paste.image.label(name, self.address, false);
                self.paste.image.symbols.last_mut().into_iter().for_each(|symbol| symbol.origin = number as u32);
            }
        }
    }

    fn fault(&mut self, number: usize, level: Level, span: Range<usize>, message: String) {
        let at = self.paste.faults.partition_point(|fault| fault.line <= number);
        let error = Diagnostic::error(DiagnosticKind::Syntax, span, message);
        self.paste.faults.insert(at, Diagnostic { level, line: number, ..*error });
    }

    fn finish(mut self, layout: Layout) -> Paste {
        let shape = layout.shape;
        if let Some((number, span)) = self.wave_state.take().filter(|_| self.paste.image.bytes.is_empty()) {
            self.fault(number, Level::Error, span, Cause::WaveState.message(""));
        }
        self.place_labels();
        if let Some((number, false)) = self.elision {
            self.fault(number, Level::Warning, 0..0, "no address follows, so the length of this run is unknown".into());
        }
        let Paste { image, offsets, faults, .. } = &mut self.paste;
        // A dump that has no `.text` was still pasted to be read as code.
        if shape == Shape::Dump && image.regions.iter().all(|region| region.kind == RegionKind::Data) {
            image.regions.iter_mut().for_each(|region| region.kind = RegionKind::Code);
        }
        // Prose before or after hex is harmless. Between rows of it, it may stand where bytes are missing.
        let is_log = shape == Shape::Listing || layout.wrapping.frame == Frame::Hex;
        let has_error = faults.iter().any(|fault| fault.level == Level::Error);
        for fault in faults.iter_mut().filter(|fault| fault.level == Level::Warning) {
            let is_inside = !is_log && (1..image.bytes.len()).contains(&offsets[fault.line]);
            if is_inside || (image.bytes.is_empty() && !has_error) {
                fault.level = Level::Error;
            }
        }
        if image.bytes.is_empty() && faults.is_empty() && shape == Shape::Array && layout.array.is_none() {
            self.fault(0, Level::Error, 0..0, "the text has no array of numbers and no byte string".into());
        }
        self.paste
    }
}
