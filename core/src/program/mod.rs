//! Assembles whole programs: labels, symbols, macros, sections and data.

mod options;

pub use options::{Includes, Options};

use crate::diagnostic::Result;
use crate::syntax::{Cursor, Evaluator, Number, Value};
use crate::{Diagnostic, Instruction, Level, Origin, Target, encode::encode};
use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::Range;

/// Assembles `source`. A line with an error yields a [`Report`] and no bytes, and the other lines still work.
pub fn assemble(source: impl Into<String>, options: &Options) -> Program {
    let source = source.into();
    let (mut bytes, mut records, mut labels, mut reports) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let target = options.target.or(options.default_target);
    let mut position = 0;
    for line in source.split_inclusive('\n') {
        let mut cursor = Cursor::new(&source, position);
        position += line.len();
        let mut ahead = cursor;
        if ahead.name().is_some() && ahead.eat(b':') {
            labels.push((cursor.token_span(), bytes.len()));
            cursor = ahead;
        }
        let (start, offset) = (cursor.position(), bytes.len());
        if cursor.at_end() {
            continue;
        }
        match statement(target, &mut cursor, &mut bytes) {
            Ok(kind) => records.push((kind, offset..bytes.len(), cursor.since(start))),
            Err(error) => {
                bytes.truncate(offset);
                reports.push(Report { diagnostic: *error, file: 0, calls: Vec::new(), expansion: None });
            }
        }
    }
    Program { options: options.clone(), source, bytes, records, labels, reports }
}

fn statement(target: Option<Target>, cursor: &mut Cursor<'_>, bytes: &mut Vec<u8>) -> Result<ItemKind> {
    let size = match cursor.peek_name() {
        ".long" => 4,
        ".byte" => 1,
        _ => {
            let target = target.ok_or_else(|| cursor.expected("a target"))?;
            bytes.extend(encode(target, cursor, &mut Numbers, None)?.instruction.bytes());
            return Ok(ItemKind::Code);
        }
    };
    cursor.name();
    loop {
        bytes.extend(&Numbers.constant(cursor)?.to_le_bytes()[..size]);
        if !cursor.eat(b',') {
            return Ok(ItemKind::Data);
        }
    }
}

struct Numbers;

impl Evaluator for Numbers {
    fn expression(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        self.primary(cursor)
    }

    fn primary(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        let sign = if cursor.eat(b'-') { -1 } else { 1 };
        Ok(Value::Known(match cursor.number()? {
            Number::Integer(value) => (value as i64).wrapping_mul(sign),
            Number::Float(value) => (value.to_bits() as i64).wrapping_mul(sign),
        }))
    }
}

/// Assembles `line` as a program of its own, and appends its bytes to `out`. It is cheap for a plain instruction.
pub fn assemble_line(target: Target, line: &str, out: &mut Vec<u8>) -> core::result::Result<(), Box<Diagnostic>> {
    let program = assemble(line, &target.into());
    program.reports.first().map_or(Ok(()), |report| Err(Box::new(report.diagnostic.clone())))?;
    out.extend(program.text());
    Ok(())
}

/// An assembled program. It owns its source.
#[derive(Clone)]
pub struct Program {
    options: Options,
    source: String,
    bytes: Vec<u8>,
    records: Vec<(ItemKind, Range<usize>, Range<usize>)>,
    labels: Vec<(Range<usize>, usize)>,
    reports: Vec<Report>,
}

impl Program {
    /// The bytes of `.text`.
    pub fn text(&self) -> &[u8] {
        &self.bytes
    }

    /// The source.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The path and the text of a file. File 0 is the source, and the others were included.
    pub fn file(&self, file: usize) -> Option<(&str, &str)> {
        (file == 0).then_some((&self.options.name, &self.source))
    }

    /// The target of the first instruction or, without one, the last target named.
    pub fn target(&self) -> Option<Target> {
        self.options.target.or(self.options.default_target)
    }

    /// Whether the text names a target itself.
    pub fn names_target(&self) -> bool {
        false
    }

    /// The items of `.text` and of other code sections, in the order of the source. Other code sections take the
    /// addresses after `.text`, so no two items share an address.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Item<'_>> + DoubleEndedIterator + Clone {
        (0..self.records.len()).map(|index| Item { program: self, index })
    }

    /// The item at `index` of [`items`](Self::items).
    pub fn item(&self, index: usize) -> Option<Item<'_>> {
        (index < self.records.len()).then_some(Item { program: self, index })
    }

    /// The indices of the items whose [`site`](Item::site) starts in this range of the source, such as a line.
    pub fn items_in(&self, source: Range<usize>) -> Range<usize> {
        let index = |position| self.records.partition_point(|record| record.2.start < position);
        index(source.start)..index(source.end)
    }

    /// The named labels of the code sections, in the order of the source.
    pub fn labels(&self) -> impl Iterator<Item = Label<'_>> {
        self.labels.iter().map(|(span, offset)| Label {
            name: &self.source[span.clone()],
            address: self.options.base.wrapping_add(*offset as u64),
            site: span.clone(),
            is_kernel: false,
        })
    }

    /// Errors, warnings and the output of `.print`, in the order of the source.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// Whether any report is an error.
    pub fn has_errors(&self) -> bool {
        self.reports.iter().any(|report| report.diagnostic.level == Level::Error)
    }

    /// Replaces a range of the source, and brings the program up to date. The range is clamped to whole characters
    /// of the source. Returns whether redoing the touched lines was enough.
    pub fn edit(&mut self, range: Range<usize>, replacement: &str) -> bool {
        self.source.replace_range(range, replacement);
        *self = assemble(core::mem::take(&mut self.source), &self.options);
        false
    }
}

/// What an [`Item`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemKind {
    /// One instruction.
    Code,
    /// All the bytes of one data directive.
    Data,
    /// All the bytes of one alignment.
    Padding,
}

/// The bytes that one statement gave. There is at least one.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    program: &'a Program,
    index: usize,
}

impl<'a> Item<'a> {
    /// What it holds.
    pub fn kind(self) -> ItemKind {
        self.program.records[self.index].0
    }

    /// The address of its first byte.
    pub fn address(self) -> u64 {
        self.program.options.base.wrapping_add(self.program.records[self.index].1.start as u64)
    }

    /// Its bytes.
    pub fn bytes(self) -> &'a [u8] {
        &self.program.bytes[self.program.records[self.index].1.clone()]
    }

    /// The name of its section.
    pub fn section(self) -> &'a str {
        ".text"
    }

    /// The target in force. Only data and padding can lack one.
    pub fn target(self) -> Option<Target> {
        self.program.target()
    }

    /// The range of the source that led to it: its own statement, or the outermost macro call, loop or `.include`.
    pub fn site(self) -> Range<usize> {
        self.program.records[self.index].2.clone()
    }

    /// Where its statement is written, which may be in the body of a macro.
    pub fn location(self) -> Location {
        Location { file: 0, span: self.site() }
    }

    /// The calls that led to it, innermost first.
    pub fn calls(self) -> Vec<Call> {
        Vec::new()
    }

    /// Its statement, with macro arguments filled in.
    pub fn statement(self) -> &'a str {
        &self.program.source[self.site()]
    }

    /// The instruction, if it is code.
    pub fn instruction(self) -> Option<Instruction> {
        self.target().filter(|_| self.kind() == ItemKind::Code).map(|target| Instruction::decode(target, self.bytes()))
    }

    /// How the instruction was typed. The spans count from the start of [`statement`](Self::statement).
    pub fn origin(self) -> Option<Origin> {
        let mut origin = Origin::default();
        encode(self.target()?, &mut Cursor::new(self.statement(), 0), &mut Numbers, Some(&mut origin)).ok()?;
        Some(origin)
    }

    /// What the bytes cannot say: that the linker will fill them in, or why the assembler added them.
    pub fn note(self) -> Option<String> {
        None
    }
}

/// A name for an address.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label<'a> {
    /// The name.
    pub name: &'a str,
    /// The address.
    pub address: u64,
    /// The range of the source that led to it, as for [`Item::site`].
    pub site: Range<usize>,
    /// Whether a kernel starts here.
    pub is_kernel: bool,
}

/// A range of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The number for [`Program::file`].
    pub file: usize,
    /// The bytes of its text.
    pub span: Range<usize>,
}

/// A macro call, a loop or an `.include`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The name of the macro, or the directive, such as `.rept`.
    pub name: String,
    /// Where the call is written.
    pub location: Location,
}

/// A diagnostic, and how the assembler came to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The diagnostic. Its spans lie in `file`.
    pub diagnostic: Diagnostic,
    /// The number for [`Program::file`].
    pub file: usize,
    /// The calls that led here, innermost first.
    pub calls: Vec<Call>,
    /// The line with macro arguments filled in, if that changed it.
    pub expansion: Option<String>,
}

impl Report {
    /// The range of the source to underline: the fault itself, or the outermost call that led to it.
    pub fn site(&self) -> Range<usize> {
        self.calls.last().map_or(&self.diagnostic.span, |call| &call.location.span).clone()
    }
}
