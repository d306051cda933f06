//! Reads machine code from text. There are three readers, and each turns a line into a [`Line`]:
//!
//! - [`annotated`] takes listings, which have text beside their bytes;
//! - [`rows`] takes hex, bare or in a dump;
//! - [`arrays`] takes arrays and strings in program source.
//!
//! Code may stand among other columns. [`find`] finds the instruction in a line and [`runs`] the hex, [`survey`] decides
//! whether they are needed, and then [`margin`] or [`columns`] accounts for the rest of the line.
//!
//! [`detect`] chooses a reader from the [`votes`] and a [`guess`] at the hex. [`wrapping`] cleans each line for it, and
//! [`collect`] puts the lines together.
//! [`values`] reads descriptors and hardware registers, and [`wave`] the registers in a wave dump.
//! [`source`] makes assembly of the same text, and [`moved`] keeps its addresses right once it is edited.

mod annotated;
mod arrays;
mod collect;
mod columns;
mod detect;
mod find;
mod guess;
pub(crate) mod line;
pub(crate) mod lit;
mod margin;
pub(crate) mod marker;
pub(crate) mod moved;
mod rows;
mod runs;
pub(crate) mod source;
mod survey;
pub(crate) mod syntax;
mod values;
mod votes;
pub(crate) mod wave;
mod wrapping;

pub(crate) use collect::{Assembled, Earlier, Paste, collect};
pub(crate) use detect::Layout;

use crate::code::{ByteOrder, Shape};
use alloc::{borrow::Cow, string::String, vec::Vec};
use line::{Cause, Line, Role};

/// Reads the lines of a text in order.
pub(crate) struct Reader {
    layout: Layout,
    arrays: arrays::Arrays,
    pub line: Line,
}

impl Reader {
    pub fn new(layout: Layout) -> Self {
        Self { layout, arrays: arrays::Arrays::new(layout.rows.unit, layout.array), line: Line::default() }
    }

    /// A reader for a single line in the midst of the code.
    pub fn inside(layout: Layout) -> Self {
        Self::new(Layout { wrapping: layout.wrapping.inside(), ..layout })
    }

    /// Fills [`line`](Self::line), and returns `text` without its wrapping.
    pub fn read<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let text = self.layout.wrapping.unwrap(text);
        self.line.clear();
        match self.layout.shape {
            Shape::Listing if self.layout.only_checks => annotated::read_check(&text, &mut self.line),
            Shape::Listing | Shape::Assembly => self.layout.read_listed(&text, &mut self.line),
            Shape::Dwords if self.layout.rows.is_values => {
                values::read(&text, self.layout.rows.is_decimal, &mut self.line)
            }
            Shape::Bytes | Shape::Dwords | Shape::Dump => _ = self.layout.rows.read(&text, &mut self.line),
            Shape::Array => self.arrays.read(&text, &mut self.line),
        }
        text
    }
}

/// The name and the bytes of each named array.
pub(crate) fn arrays(text: &str, layout: Layout) -> Vec<(String, Vec<u8>)> {
    let mut arrays: Vec<(String, Vec<u8>)> = Vec::new();
    let mut reader = Reader::new(Layout { array: None, ..layout });
    for text in text.split('\n') {
        reader.read(text);
        let line = &mut reader.line;
        let mut done = 0;
        for (at, name) in line.labels.drain(..).map(|(at, name)| (at, Some(name))).chain([(line.bytes.len(), None)]) {
            arrays.last_mut().into_iter().for_each(|last| last.1.extend(&line.bytes[done..at]));
            arrays.extend(name.map(|name| (name, Vec::new())));
            done = at;
        }
    }
    arrays
}

pub(super) fn read_hex(text: &str, order: Option<ByteOrder>) -> Result<Vec<u8>, String> {
    let is_run = syntax::is_hex(text.trim_ascii());
    let is_wide = rows::tokens(text).any(|token| rows::group(token).len() > 4);
    let unit = if order == Some(ByteOrder::Number) || is_wide { 4 } else { 1 };
    let order = order.unwrap_or(if is_run { ByteOrder::Memory } else { ByteOrder::Number });
    let mut line = Line::default();
    rows::Rows::bare(order, unit).read(text, &mut line);
    match line.role {
        Role::Unread(span, Cause::Prose) => Err(Cause::NotHex.message(&text[span])),
        Role::Unread(span, cause) => Err(cause.message(&text[span])),
        _ => Ok(line.bytes),
    }
}
