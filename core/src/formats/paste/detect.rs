//! Decides how a text is read. It looks at a sample, so the cost does not grow with the text.

use super::annotated::{self};
use super::guess::{address_radix, array_unit, guess_rows};
use super::line::Line;
use super::lit;
use super::rows::Rows;
use super::survey::{Frame, Survey};
use super::syntax::is_instruction;
use super::votes::Votes;
use super::wrapping::Wrapping;
use crate::code::{ByteOrder, Shape};
use crate::isa::Target;
use alloc::{borrow::Cow, vec::Vec};
use core::ops::Range;

const SAMPLE_SIZES: [usize; 3] = [4 << 10, 64 << 10, 4 << 20];

/// All that the readers need to know of a text as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub shape: Shape,
    pub detected: Shape,
    pub wrapping: Wrapping,
    pub rows: Rows,
    /// Whether nothing in the text settles the byte order.
    pub order_is_assumed: bool,
    /// Whether any line has its address or its bytes beside it.
    pub has_annotations: bool,
    /// Whether the only code is in comments, as in a `CHECK` line.
    pub only_checks: bool,
    /// Whether it has `RUN` or `CHECK` lines, as a test of LLVM does.
    pub is_test: bool,
    /// The only array to read, counted among those with a name.
    pub array: Option<usize>,
    /// Whether any line is hex.
    pub has_hex: bool,
    /// How many bytes at the start of the text decided, with a quarter as many at its end.
    pub sample_size: usize,
}

impl Layout {
    /// `shape` and `order` are what the user chose, if anything. `target` helps to judge the byte order.
    pub fn detect(text: &str, shape: Option<Shape>, order: Option<ByteOrder>, target: Option<Target>) -> Self {
        // A hang report may have pages of other things before its code.
        let mut sizes = SAMPLE_SIZES.into_iter();
        sizes
            .find_map(|size| Self::from_sample(text, size, shape, order, target))
            .expect("the last look always decides")
    }

    /// Whether instructions stand among columns, so that each has to be found in its line.
    pub fn has_columns(&self) -> bool {
        matches!(self.wrapping.frame, Frame::Columns(_))
    }

    /// Whether the text shows the registers of waves.
    pub fn is_wave_dump(&self) -> bool {
        matches!(self.wrapping.frame, Frame::Columns(columns) if columns.is_wave_dump)
    }

    /// How many columns at the start of a line of source are no part of it.
    pub fn margin_of(&self, line: &str) -> usize {
        if let Frame::Margin(margin) = self.wrapping.frame { margin.width(line).unwrap_or(0) } else { 0 }
    }

    /// Reads a line of a listing, once it is unwrapped.
    pub fn read_listed(&self, text: &str, line: &mut Line) {
        match self.wrapping.frame {
            Frame::Columns(columns) => columns.read(text, line),
            _ => annotated::read(text, line),
        }
    }

    /// Whether a look at `text` is sure to find the same, now that the lines at `range` have replaced `old`.
    pub fn survives(&self, text: &str, range: Range<usize>, old: &str) -> bool {
        if self.rows.is_values {
            return false;
        }
        let size = self.sample_size;
        let new = &text[range.clone()];
        let before = range.start;
        let after = text.len() - range.end;
        let shorter = old.len().min(new.len());
        let longer = old.len().max(new.len());
        let is_sampled = before + shorter + after > 2 * size;
        if is_sampled && before > size && after > size / 4 + 4 {
            return true;
        }
        // Within the sample, most keys turn one instruction into another, and push no other line in or out.
        let stays_inside = || {
            let edges = [size, size + new.len() - old.len()];
            !text.as_bytes()[edges[0].min(edges[1]) - 3..edges[0].max(edges[1])].contains(&b'\n')
        };
        // The size of an array's elements depends on the numbers of every line.
        (size == SAMPLE_SIZES[0] && self.shape != Shape::Array && !self.has_hex && self.wrapping.frame == Frame::Whole)
            && plain_indent(old).is_some_and(|indent| plain_indent(new) == Some(indent))
            && (before + longer + after <= 2 * size || is_sampled && before + longer + 3 < size && stays_inside())
    }

    fn from_sample(
        text: &str,
        sample_size: usize,
        shape: Option<Shape>,
        order: Option<ByteOrder>,
        target: Option<Target>,
    ) -> Option<Self> {
        let sample = &sample(text, sample_size);
        let must_decide = text.len() <= 2 * sample_size || SAMPLE_SIZES.last() == Some(&sample_size);
        let mut wrapping = Wrapping::detect(sample);
        let unwrap =
            |mut wrapping: Wrapping| -> Vec<Cow<'_, str>> { sample.iter().map(|line| wrapping.unwrap(line)).collect() };
        let mut lines = unwrap(wrapping);
        let survey = Survey::of(&lines);
        // A wave's registers come before its code.
        if survey.registers > 0 && !survey.has_instructions() && !must_decide {
            return None;
        }
        wrapping.frame = match (survey.frame(&lines), shape) {
            (Frame::Columns(_), Some(Shape::Bytes | Shape::Dwords | Shape::Dump)) => Frame::Hex,
            (_, Some(Shape::Array)) => Frame::Whole,
            (frame, _) => frame,
        };
        let has_columns = matches!(wrapping.frame, Frame::Columns(_));
        let has_instructions = survey.has_instructions();
        if wrapping.frame != Frame::Whole {
            lines = unwrap(wrapping);
        }
        let (votes, rows) = Votes::count(&lines);
        let source = votes.instructions + votes.directives;
        // Directives come before any kind of code, and a log may have the odd number in it.
        let has_code = votes.instructions + votes.annotated + votes.arrays > 0 || (has_columns && has_instructions);
        if !has_code && 4 * votes.hex < lines.len() && !must_decide {
            return None;
        }
        let radix = address_radix(&rows);
        let only_checks = !has_columns && votes.checks > 0 && source + votes.annotated + votes.hex == 0;
        let family = match () {
            () if has_columns || only_checks || votes.annotated >= votes.instructions.max(votes.hex / 2).max(1) => {
                Shape::Listing
            }
            () if votes.arrays > 0 && votes.arrays + votes.hex > source => Shape::Array,
            () if radix.is_some() && votes.hex > source => Shape::Dump,
            () if votes.hex > 0 && source == 0 => Shape::Bytes,
            () => Shape::Assembly,
        };
        // A dump that is said to hold bytes or dwords is still a dump.
        let (wanted, order) = match shape {
            Some(Shape::Bytes) => (shape.filter(|_| family != Shape::Dump), Some(ByteOrder::Memory)),
            Some(Shape::Dwords) => (shape.filter(|_| family != Shape::Dump), Some(ByteOrder::Number)),
            _ => (shape, order),
        };
        let radix = (wanted.unwrap_or(family) == Shape::Dump).then(|| radix.unwrap_or(16));
        let has_heading =
            lines.iter().any(|line| line.starts_with("Contents of section") || line.starts_with("Hex dump of"));
        let (guess, is_assumed) = guess_rows(&rows, radix, has_heading, target);
        let is_numbers = guess.order == ByteOrder::Number && guess.unit > 1;
        let detected = if family == Shape::Bytes && is_numbers { Shape::Dwords } else { family };
        let mut rows = Rows { order: order.unwrap_or(guess.order), ..guess };
        let shape =
            match wanted {
                Some(Shape::Dwords) => {
                    rows.unit = 4;
                    Shape::Dwords
                }
                None if family == Shape::Bytes && order.is_some() && guess.unit > 1 => {
                    if rows.order == ByteOrder::Number { Shape::Dwords } else { Shape::Bytes }
                }
                _ => wanted.unwrap_or(detected),
            };
        if shape == Shape::Array {
            rows.unit = array_unit(&lines);
        }
        let order_is_assumed =
            is_assumed && order.is_none() && matches!(shape, Shape::Bytes | Shape::Dwords | Shape::Dump);
        let has_checks = sample.iter().any(|line| matches!(lit::check(line), Some(("RUN" | "CHECK", _))));
        let is_test = has_checks || lit::command(text).is_some();
        Some(Self {
            shape,
            detected,
            wrapping,
            rows,
            order_is_assumed,
            has_annotations: has_columns || votes.annotated + votes.sections > 0,
            is_test,
            array: None,
            has_hex: votes.hex > 0,
            only_checks,
            sample_size,
        })
    }
}

/// The indentation of a line that counts as an instruction, and has no comment, wrapping or bytes to count besides.
fn plain_indent(line: &str) -> Option<usize> {
    let is_plain = line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_ \t,.:-+|[]()".contains(&byte));
    let code = line.trim_ascii_start();
    let lines = [line.into()];
    (is_plain
        && is_instruction(code)
        && Votes::count(&lines).0.instructions == 1
        && Survey::of(&lines).is_one_plain_line())
    .then(|| line.len() - code.len())
}

/// The lines of the first `size` bytes, and of a quarter as many at the end.
fn sample(text: &str, size: usize) -> Vec<&str> {
    if text.len() <= 2 * size {
        return text.lines().collect();
    }
    let window = |start: usize, size: usize| {
        let boundary = |at: usize| (at.saturating_sub(3)..=at).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let part = &text[boundary(start)..boundary(start + size)];
        let part = if start == 0 { part } else { part.split_once('\n').map_or("", |(_, whole)| whole) };
        part.rsplit_once('\n').or_else(|| part.rsplit_once([' ', ','])).map_or(part, |(whole, _)| whole).lines()
    };
    window(0, size).chain(window(text.len() - size / 4, size / 4)).collect()
}
