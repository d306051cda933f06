//! Lays out an instruction's fields as in a manual: a row a dword, high bits on the left. The page and the SVG draw
//! the same layout.

mod colour;
pub(super) mod svg;

pub use colour::{Colour, OPERAND_COLOURS, Palette, format_colours};
pub use svg::Svg;

use super::Field;
use alloc::{format, string::String, vec::Vec};

/// The bytes as LLVM lists them: whole dwords as numbers, and then single bytes.
pub fn dwords(bytes: &[u8]) -> String {
    let (whole, rest) = bytes.split_at(bytes.len() / 4 * 4);
    // The page's margin needs a screenful at every key, so this allocates once.
    let mut text = String::with_capacity(3 * bytes.len());
    for group in whole.chunks(4).chain(rest.chunks(1)) {
        text.push_str(if text.is_empty() { "" } else { " " });
        for &byte in group.iter().rev() {
            for digit in [byte >> 4, byte & 15] {
                text.push(b"0123456789ABCDEF"[usize::from(digit)].into());
            }
        }
    }
    text
}

/// One line of the diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// How many columns on the left are empty, because the bytes end.
    pub gap: u32,
    /// From left to right.
    pub cells: Vec<Cell>,
}

/// A field, or as much of it as lies in one row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// Its index among the fields.
    pub field: usize,
    /// The highest bit, counted from bit 0 of the first dword.
    pub hi: u32,
    /// The lowest bit.
    pub lo: u32,
    /// The bits from `hi` to `lo`.
    pub value: u32,
    /// Whether the name is too long to lie flat, and reads upwards instead.
    pub sideways: bool,
    /// The field's meaning if that fits, or else its value, or else nothing.
    pub caption: String,
}

impl Cell {
    /// How many columns it spans.
    pub fn width(&self) -> u32 {
        self.hi - self.lo + 1
    }

    /// Whether its ruler has room for the number of its highest bit, beside that of its lowest.
    pub fn shows_hi(&self) -> bool {
        self.width() > if self.hi > 99 { 2 } else { 1 }
    }
}

/// Puts `fields`, lowest first, in rows of `columns` bits: 32, or 16 where room is short. It assumes that a column is
/// two and a half characters wide.
pub fn layout(fields: &[Field], columns: u32) -> Vec<Row> {
    let columns = columns.clamp(1, 32);
    let mut rows: Vec<Row> = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let mut lo = field.lo;
        while lo <= field.hi {
            let top = lo - lo % columns + columns - 1;
            let hi = field.hi.min(top);
            let fits = |text: &str| 2 * text.chars().count() as u32 <= 5 * (hi - lo + 1);
            let caption = [field.meaning.clone(), format!("{}", field.value)].into_iter().find(|text| fits(text));
            let value = (field.value >> (lo - field.lo)) & (u32::MAX >> (31 - (hi - lo)));
            let cell =
                Cell { field: index, hi, lo, value, sideways: !fits(field.name), caption: caption.unwrap_or_default() };
            match rows.last_mut() {
                Some(row) if lo % columns != 0 => {
                    row.gap = top - hi;
                    row.cells.insert(0, cell);
                }
                _ => rows.push(Row { gap: top - hi, cells: alloc::vec![cell] }),
            }
            lo = hi + 1;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::Explanation;

    #[test]
    fn splits_fields_at_the_end_of_a_row_and_leaves_a_gap_for_missing_bytes() {
        let data = Explanation::data(&[0x78, 0x56, 0x34, 0x12, 0xab], 0, String::new());
        let summary = |row: &Row| (row.gap, row.cells[0].hi, row.cells[0].lo, row.cells[0].value);
        let rows = |columns| layout(&data.fields, columns).iter().map(summary).collect::<Vec<_>>();
        assert_eq!(rows(32), [(0, 31, 0, 0x1234_5678), (24, 39, 32, 0xab)]);
        assert_eq!(rows(16), [(0, 15, 0, 0x5678), (0, 31, 16, 0x1234), (8, 39, 32, 0xab)]);
    }
}
