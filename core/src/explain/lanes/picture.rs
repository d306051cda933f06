//! Gives a grid its places in pixels, as SVG paths and labels that the page and the SVG file both draw.

use super::{Fill, Grid, Header, Spot};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// The size of the monospaced type of every label.
pub const CELL_FONT: u32 = 10;
const CHARACTER: usize = 6;
const LINE: usize = 15;
const HEADER: usize = 13;
const MARGIN: usize = 5;
const BAND_GAP: usize = 7;
const WIRES: usize = 56;
/// Between a picture and its second view.
const GUTTER: usize = 16;
/// What a column of a small figure gains where there is room.
const PADDING: usize = 18;

/// A short text on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Its middle.
    pub x: usize,
    /// Its baseline.
    pub y: usize,
    /// Its characters.
    pub text: String,
    /// Whether it stands around the cells, and not in one.
    pub is_margin: bool,
}

impl Label {
    /// Each character that is not blank, with its middle.
    pub fn glyphs(&self) -> impl Iterator<Item = (usize, char)> {
        let first = (self.x + CHARACTER / 2).saturating_sub(CHARACTER * self.text.chars().count() / 2);
        (first..).step_by(CHARACTER).zip(self.text.chars()).filter(|glyph| glyph.1 != ' ')
    }
}

/// A grid, laid out. Each `String` that is not a label is the `d` of an SVG path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// What it shows.
    pub grid: Grid,
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// Whether it stands on the right of the picture before it.
    pub is_beside: bool,
    /// The tinted cells, with the operand whose colour they take.
    pub tints: Vec<(u8, String)>,
    /// The thin lines around each cell.
    pub rules: String,
    /// The heavy lines around the whole, and between groups of columns.
    pub frame: String,
    /// The lines from the first row to the second.
    pub wires: String,
    /// Line by line.
    pub labels: Vec<Label>,
    left: usize,
    pitch: usize,
    /// How many columns a band has.
    band: usize,
}

fn rectangle([x, y, width, height]: [usize; 4]) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}

/// Lays grids out for a column that is `room` pixels wide. A picture, or two side by side, may come out up to a fifth
/// wider, to be scaled down.
pub fn pictures(grids: Vec<Grid>, room: usize) -> Vec<Picture> {
    let mut pictures: Vec<Picture> = Vec::new();
    for grid in grids {
        let [left, text, right] = grid.widths().map(|characters| characters * CHARACTER + MARGIN);
        let columns = grid.columns();
        let inside = |room: usize| room.saturating_sub(left + right);
        let taken = pictures.last().filter(|_| grid.is_second_view).map(|first| first.width + GUTTER);
        let beside = taken.map(|taken| inside((room * 9 / 8).saturating_sub(taken)) / text).filter(|&fit| fit >= 16);
        let band = grid.bands(beside.unwrap_or(inside(room * 6 / 5) / text))[0].len();
        let pitch = match grid.wires {
            Some(_) => (inside(room) / columns).clamp(4, text + PADDING),
            None if grid.is_small && band == columns => (inside(room) / columns).clamp(text, text + PADDING),
            None => text,
        };
        let width = left + band * pitch + right;
        let is_beside = beside.is_some();
        let mut picture = Picture { grid, width, is_beside, left, pitch, band, ..Picture::default() };
        picture.height = columns / band * picture.band_height() - BAND_GAP + 1;
        for band in picture.grid.bands(band) {
            picture.draw_headers(band.clone());
            (0..picture.grid.rows.len()).for_each(|row| picture.draw_row(row, band.clone()));
        }
        picture.wires = picture.wires_where(&|_, _| true);
        pictures.push(picture);
    }
    pictures
}

impl Picture {
    fn gap(&self) -> usize {
        if self.grid.wires.is_some() { WIRES } else { 0 }
    }

    fn band_height(&self) -> usize {
        self.grid.headers.len() * HEADER + self.grid.rows.len() * LINE + self.gap() + BAND_GAP + 1
    }

    fn x(&self, column: usize) -> usize {
        self.left + column % self.band * self.pitch
    }

    fn band_top(&self, column: usize) -> usize {
        column / self.band * self.band_height() + 1
    }

    fn bounds(&self, row: usize, columns: Range<usize>) -> [usize; 4] {
        let y = self.band_top(columns.start) + self.grid.headers.len() * HEADER + row * LINE + row.min(1) * self.gap();
        [self.x(columns.start), y, columns.len() * self.pitch, LINE]
    }

    fn label(&mut self, x: usize, y: usize, text: String, is_margin: bool) {
        if !text.is_empty() {
            self.labels.push(Label { x, y, text, is_margin });
        }
    }

    fn label_on_left(&mut self, y: usize, text: String) {
        self.label(self.left - MARGIN + 1 - extent(&text) / 2, y, text, true);
    }

    fn draw_headers(&mut self, band: Range<usize>) {
        for (line, header) in self.grid.headers.clone().into_iter().enumerate() {
            let top = self.band_top(band.start) + line * HEADER;
            self.label_on_left(top + 9, header.name.into());
            // Labels that are wider than their columns are thinned out.
            let step = match (extent(&header.labels[band.end - 1]) + MARGIN).div_ceil(self.pitch) {
                1 => 1,
                columns => columns.next_power_of_two().max(4),
            };
            for span in header.spans(band.clone()).into_iter().filter(|span| header.groups || span.start % step == 0) {
                let x = self.x(span.start);
                self.label(x + span.len() * self.pitch / 2, top + 9, header.labels[span.start].clone(), true);
                if header.groups && span.start > band.start {
                    let last = if self.gap() > 0 { 0 } else { self.grid.rows.len() - 1 };
                    let bottom = self.bounds(last, span)[1] + LINE;
                    self.frame += &format!("M{x} {top}V{bottom}");
                }
            }
        }
    }

    fn draw_row(&mut self, row: usize, band: Range<usize>) {
        let labels = self.grid.rows[row].clone();
        let [x, y, width, _] = self.bounds(row, band.clone());
        self.label_on_left(y + 11, labels.label);
        self.label(x + width + MARGIN + extent(&labels.note) / 2, y + 11, labels.note, true);
        let first = row * self.grid.columns();
        let spans = self.grid.spans(row, band.clone());
        let fits =
            spans.iter().all(|span| extent(&self.grid.cells[first + span.start].text) + 2 <= span.len() * self.pitch);
        if self.tints.last().is_none_or(|tint| tint.0 != labels.operand) {
            self.tints.push((labels.operand, String::new()));
        }
        for span in spans {
            let cell = self.grid.cells[first + span.start].clone();
            let bounds = self.bounds(row, span);
            if cell.fill != Fill::Absent {
                self.rules += &rectangle(bounds);
            }
            if let Some((_, tint)) = self.tints.last_mut().filter(|_| cell.fill == Fill::Tinted) {
                *tint += &rectangle(bounds);
            }
            // Where the numbers have no room, the marks between them may have.
            let is_mark = !cell.text.starts_with(|letter: char| letter.is_ascii_digit());
            if fits || is_mark && extent(&cell.text) <= bounds[2] {
                self.label(bounds[0] + bounds[2] / 2, y + 11, cell.text, false);
            }
        }
        let is_present = |column: &usize| self.grid.cells[first + column].fill != Fill::Absent;
        let start = band.clone().find(is_present).unwrap_or(band.start);
        let [x, y, width, _] = self.bounds(row, start..band.end);
        // Rows of one operand that touch share a frame.
        let is_apart = |other: Option<usize>| {
            self.gap() > 0
                || other.and_then(|other| self.grid.rows.get(other)).is_none_or(|it| it.operand != labels.operand)
        };
        let mut frame = format!("M{x} {y}v{LINE}m{width} 0v-{LINE}");
        for (other, y) in [(row.checked_sub(1), y), (Some(row + 1), y + LINE)] {
            frame.extend(is_apart(other).then(|| format!("M{x} {y}h{width}")));
        }
        self.frame += &frame;
    }

    fn wires_where(&self, is_wanted: &dyn Fn(usize, usize) -> bool) -> String {
        let mut path = String::new();
        for &[from, to] in self.grid.wires.iter().flatten().filter(|wire| is_wanted(wire[0], wire[1])) {
            let top = self.bounds(0, 0..1)[1] + LINE;
            let [from, to] = [from, to].map(|column| self.x(column) + self.pitch / 2);
            path += &format!("M{from} {top}v4L{to} {}v4", top + WIRES - 4);
        }
        path
    }

    fn is_among(&self, cell: usize, spots: &[Spot]) -> bool {
        self.grid.cells[cell].spot.is_some_and(|spot| spots.contains(&spot))
    }

    /// The row and the columns of each box that stands for one of `spots`.
    fn boxes(&self, spots: &[Spot]) -> Vec<(usize, Range<usize>)> {
        let columns = self.grid.columns();
        let mut boxes = Vec::new();
        for row in 0..self.grid.rows.len() {
            let spans = self.grid.spans(row, 0..columns).into_iter();
            boxes.extend(spans.filter(|span| self.is_among(row * columns + span.start, spots)).map(|span| (row, span)));
        }
        boxes
    }

    /// The path around the cells that stand for `spots`.
    pub fn outline(&self, spots: &[Spot]) -> String {
        self.boxes(spots).into_iter().map(|(row, span)| rectangle(self.bounds(row, span))).collect()
    }

    /// The path behind the labels of those cells' rows and columns.
    pub fn margins(&self, spots: &[Spot]) -> String {
        let mut path = String::new();
        for (row, span) in self.boxes(spots) {
            let [_, y, ..] = self.bounds(row, span.clone());
            let right = self.left + self.band * self.pitch;
            path += &rectangle([0, y, self.left, LINE]);
            path.extend(
                (!self.grid.rows[row].note.is_empty()).then(|| rectangle([right, y, self.width - right, LINE])),
            );
            let first = span.start - span.start % self.band;
            // Above wires, a group belongs to the first row alone.
            let applies = |header: &Header| !header.groups || row == 0 || self.gap() == 0;
            for (line, header) in self.grid.headers.iter().enumerate().filter(|it| applies(it.1)) {
                for above in header
                    .spans(first..first + self.band)
                    .into_iter()
                    .filter(|it| it.start < span.end && span.start < it.end)
                {
                    let top = self.band_top(first) + line * HEADER;
                    path += &rectangle([self.x(above.start), top, above.len() * self.pitch, HEADER]);
                }
            }
        }
        path
    }

    /// The wires that start or end at one of `spots`.
    pub fn wires_at(&self, spots: &[Spot]) -> String {
        self.wires_where(&|from, to| self.is_among(from, spots) || self.is_among(self.grid.columns() + to, spots))
    }

    /// The index of the cell at a point.
    pub fn cell_at(&self, x: usize, y: usize) -> Option<usize> {
        let column = Some(x.checked_sub(self.left)? / self.pitch).filter(|&column| column < self.band)?;
        let column =
            Some(y / self.band_height() * self.band + column).filter(|&column| column < self.grid.columns())?;
        let row = (0..self.grid.rows.len()).find(|&row| y.wrapping_sub(self.bounds(row, column..column)[1]) < LINE)?;
        let cell = row * self.grid.columns() + column;
        (0..=cell).rfind(|&cell| self.grid.cells[cell].fill != Fill::Joined)
    }

    /// The next cell that can be pointed at, so many columns to the right and rows down, as the bands are drawn.
    pub fn neighbour(&self, cell: usize, [right, down]: [isize; 2]) -> Option<usize> {
        let columns = self.grid.columns();
        let rows = self.grid.rows.len();
        let mut column = cell % columns;
        let mut row = cell / columns;
        loop {
            let line = (column / self.band * rows + row).checked_add_signed(down)?;
            column =
                (line / rows * self.band + column % self.band).checked_add_signed(right).filter(|&it| it < columns)?;
            row = line % rows;
            let mut next = row * columns + column;
            while down != 0 && self.grid.cells[next].fill == Fill::Joined {
                next -= 1;
            }
            if self.grid.cells[next].spot.is_some() && self.grid.cells[next].fill != Fill::Joined {
                return Some(next);
            }
        }
    }
}

fn extent(text: &str) -> usize {
    CHARACTER * text.chars().count()
}
