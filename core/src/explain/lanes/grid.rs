//! A table of short texts, which is all that a figure is made of.

use crate::lanes::Matrix;
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// What a cell stands for. Two cells may stand for one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub(super) Thing, pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Thing {
    /// An element, in the order of `Layout::positions`.
    Element(Matrix),
    /// 64 times an item, plus its lane.
    Item(Matrix),
    /// A lane that is read. The flag is set for the second direction of a swap.
    Sender(bool),
    /// A lane that reads.
    Receiver(bool),
    /// A byte of the operand with this index.
    Byte(u8),
    /// One of the eight bytes that `v_perm_b32` picks from.
    Offered,
    /// One of the four that it gives.
    Picked,
}

impl Spot {
    /// The lane that it is, in a figure that depends on EXEC.
    pub fn lane(self) -> Option<u32> {
        matches!(self.0, Thing::Sender(_) | Thing::Receiver(_)).then_some(self.1)
    }
}

/// The background of a cell. It only repeats what texts and labels say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fill {
    /// The paper.
    #[default]
    Plain,
    /// A tint of its row's colour.
    Tinted,
    /// There is no cell here.
    Absent,
    /// The cell on its left goes on.
    Joined,
}

/// One box of a [`Grid`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// What it shows.
    pub text: String,
    /// Its background.
    pub fill: Fill,
    /// `None` if there is nothing to say of it.
    pub spot: Option<Spot>,
}

impl Cell {
    pub(super) fn new(text: String, is_tinted: bool, spot: Spot) -> Self {
        Self { text, fill: if is_tinted { Fill::Tinted } else { Fill::Plain }, spot: Some(spot) }
    }
}

/// A line of labels above the columns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// What stands on its left.
    pub name: &'static str,
    /// One for each column.
    pub labels: Vec<String>,
    /// Whether equal neighbours are one label, with a heavy rule on each side.
    pub groups: bool,
}

impl Header {
    pub(super) fn new(name: &'static str, groups: bool, columns: u32, label: &dyn Fn(u32) -> String) -> Self {
        Self { name, labels: (0..columns).map(label).collect(), groups }
    }

    /// The columns under each label, within a band.
    pub fn spans(&self, band: Range<usize>) -> Vec<Range<usize>> {
        spans(band, &|column| self.groups && self.labels[column] == self.labels[column - 1])
    }
}

fn spans(band: Range<usize>, goes_on: &dyn Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for column in band {
        match spans.last_mut().filter(|_| goes_on(column)) {
            Some(span) => span.end += 1,
            None => spans.push(column..column + 1),
        }
    }
    spans
}

/// The labels of a row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// What stands on its left.
    pub label: String,
    /// What stands on its right.
    pub note: String,
    /// The operand whose colour it has.
    pub operand: u8,
}

/// Rows of cells, with labels around them. Where room is short, its columns are cut into bands, one below another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grid {
    /// Its name.
    pub title: String,
    /// How to read it. Code stands between backticks.
    pub caption: String,
    /// From the top down.
    pub headers: Vec<Header>,
    /// From the top down.
    pub rows: Vec<Row>,
    /// Row by row.
    pub cells: Vec<Cell>,
    /// If it has lines from its first row to its second, the columns at their ends. It then has one band.
    pub wires: Option<Vec<[usize; 2]>>,
    /// Whether it shows the grid before it in another way, and so belongs beside that.
    pub is_second_view: bool,
    /// Whether it has so few cells that they may be wider than their texts need.
    pub(super) is_small: bool,
    /// Whether it says nothing without its wires, so that a terminal leaves it out.
    pub needs_wires: bool,
}

fn longest<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}

impl Grid {
    /// How many cells a row has.
    pub fn columns(&self) -> usize {
        self.cells.len() / self.rows.len()
    }

    /// The columns of each box of a row, within a band.
    pub fn spans(&self, row: usize, band: Range<usize>) -> Vec<Range<usize>> {
        spans(band, &|column| self.cells[row * self.columns() + column].fill == Fill::Joined)
    }

    /// How many characters the left margin, a column and the right margin need.
    pub fn widths(&self) -> [usize; 3] {
        let columns = self.columns();
        let mut width = 2;
        let mut fit =
            |text: &str, span: Range<usize>| width = width.max((text.chars().count() + 1).div_ceil(span.len()) - 1);
        // The numbers above many columns are thinned out if they are wider than the cells.
        for header in self.headers.iter().filter(|header| header.groups || columns <= 64) {
            header.spans(0..columns).into_iter().for_each(|span| fit(&header.labels[span.start], span));
        }
        for row in 0..self.rows.len() {
            self.spans(row, 0..columns)
                .into_iter()
                .for_each(|span| fit(&self.cells[row * columns + span.start].text, span));
        }
        let labels = self.rows.iter().map(|row| row.label.as_str());
        let left = longest(labels.chain(self.headers.iter().map(|header| header.name)));
        [left, width, longest(self.rows.iter().map(|row| row.note.as_str()))]
    }

    /// The columns of each band, if at most `most` fit side by side. A band has a power of two of them.
    pub fn bands(&self, most: usize) -> Vec<Range<usize>> {
        let columns = self.columns();
        let size = if self.wires.is_some() { columns } else { columns.min(1 << most.max(4).ilog2()) };
        (0..columns).step_by(size).map(|first| first..first + size).collect()
    }
}
