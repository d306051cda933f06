//! The two views of a matrix: by row and column, and by register and lane.

use super::{Matrices, registers, title};
use crate::explain::lanes::grid::Thing;
use crate::explain::lanes::{Cell, Grid, Header, Row, Spot};
use crate::lanes::{Layout, Matrix, Place, Position};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use core::ops::Range;

pub(super) fn element_spot(layout: &Layout, Position { block, row, column }: Position) -> Spot {
    Spot(Thing::Element(layout.matrix), (block * layout.rows() + row) * layout.columns() + column)
}

pub(super) fn item_spot(layout: &Layout, place: Place) -> Spot {
    Spot(Thing::Item(layout.matrix), 64 * place.item + place.lane)
}

/// Whether a lane holds a part of a row, and not of a column.
fn lies_by_row(layout: &Layout) -> bool {
    matches!(layout.matrix, Matrix::A | Matrix::Indices | Matrix::ScalesOfA)
}

/// Every other group of lanes has a tint, in both views.
fn is_tinted(layout: &Layout, lane: u32) -> bool {
    let side = if lies_by_row(layout) { layout.rows() } else { layout.columns() };
    (lane / side.min(1 << (layout.lane_bits().len() - 1)).max(16)).is_multiple_of(2)
}

impl Matrices {
    pub(super) fn grids_of(&self, layout: &Layout) -> Vec<Grid> {
        // Large blocks lie in registers of their own, so each needs its own labels.
        let is_split = layout.rows() * layout.columns() >= 256;
        let step = if is_split { 1 } else { layout.blocks() };
        let blocks = (0..layout.blocks()).step_by(step as usize).map(|first| first..first + step);
        blocks.flat_map(|blocks| [self.by_element(layout, blocks.clone()), self.by_register(layout, blocks)]).collect()
    }

    fn heading(&self, layout: &Layout, blocks: &Range<u32>) -> String {
        let name = if layout.matrix == Matrix::D && self.accumulates() { "C and D" } else { title(layout.matrix) };
        if blocks.len() as u32 == layout.blocks() { name.into() } else { format!("{name}, block {}", blocks.start) }
    }

    fn by_element(&self, layout: &Layout, blocks: Range<u32>) -> Grid {
        let width = layout.columns();
        let columns = blocks.len() as u32 * width;
        let at = |row, column| Position { block: blocks.start + column / width, row, column: column % width };
        let register = |row, column| {
            let place = layout.place(at(row, column));
            // Elements of 6 bits cross registers, so each is listed under the one that it starts in.
            registers(layout, Place { lo: 0, ..place })
        };
        let mut headers = Vec::new();
        if blocks.len() > 1 {
            headers.push(Header::new("block", true, columns, &|column| at(0, column).block.to_string()));
        }
        let last = layout.rows() - 1;
        if lies_by_row(layout) {
            // The lower half of a tall A lies in further registers.
            let both = |column| match [register(0, column), register(last, column)] {
                [top, bottom] if top == bottom => top,
                [top, bottom] => format!("{top} above, {bottom} below"),
            };
            headers.push(Header::new("", true, columns, &both));
        }
        let corner = match self.axes(layout.matrix) {
            [_, "k"] => "i╲k",
            [_, "c"] => "i╲c",
            [_, "s"] => "i╲s",
            ["k", _] => "k╲j",
            ["s", _] => "s╲j",
            _ => "i╲j",
        };
        headers.push(Header::new(corner, false, columns, &|column| (column % width).to_string()));
        let mut grid = Grid { title: self.heading(layout, &blocks), headers, ..Grid::default() };
        grid.caption = format!("{}×{width} {}: the lane of each", layout.rows(), layout.element.name());
        for row in 0..=last {
            let note = if lies_by_row(layout) { String::new() } else { register(row, 0) };
            grid.rows.push(Row { label: row.to_string(), note, operand: layout.operand.index });
            for position in (0..columns).map(|column| at(row, column)) {
                let lane = layout.place(position).lane;
                grid.cells.push(Cell::new(lane.to_string(), is_tinted(layout, lane), element_spot(layout, position)));
            }
        }
        grid
    }

    fn by_register(&self, layout: &Layout, blocks: Range<u32>) -> Grid {
        let by_row = lies_by_row(layout);
        let [outer, inner] = match self.axes(layout.matrix) {
            [rows, columns] if by_row => [rows, columns],
            [rows, columns] => [columns, rows],
        };
        let lanes = self.wave;
        let mut cells = vec![Cell::default(); (layout.items() * lanes) as usize];
        let mut held = vec![None; lanes as usize];
        for position in layout.positions().filter(|position| blocks.contains(&position.block)) {
            let [outer, inner] = if by_row { [position.row, position.column] } else { [position.column, position.row] };
            for place in layout.places(position) {
                let cell = &mut cells[(place.item * lanes + place.lane) as usize];
                let inner = inner.to_string();
                // After a broadcast along k, one item stands for several elements.
                let text = if cell.text.is_empty() || cell.text == inner {
                    inner
                } else {
                    format!("{}…", cell.text.trim_end_matches('…'))
                };
                *cell = Cell::new(text, is_tinted(layout, place.lane), item_spot(layout, place));
                let (first, _, is_shared) = held[place.lane as usize].get_or_insert((position.block, outer, false));
                *is_shared |= *first != position.block;
            }
        }
        let label = |lane: u32, text: &dyn Fn(u32, u32, bool) -> String| {
            held[lane as usize].map_or(String::new(), |(block, outer, is_shared)| text(block, outer, is_shared))
        };
        let mut grid = Grid {
            title: format!("{} in {}", self.heading(layout, &blocks), self.names.of(&layout.operand)),
            caption: format!("the {inner} of each item"),
            is_second_view: true,
            ..Grid::default()
        };
        if blocks.len() > 1 {
            let block = |block, _, is_shared| format!("{block}{}", if is_shared { "…" } else { "" });
            grid.headers.push(Header::new("block", true, lanes, &|lane| label(lane, &block)));
        }
        grid.headers.push(Header::new("lane", false, lanes, &|lane| lane.to_string()));
        grid.headers.push(Header::new(outer, false, lanes, &|lane| label(lane, &|_, outer, _| outer.to_string())));
        for (item, cells) in
            (0..).zip(cells.chunks(lanes as usize)).filter(|row| row.1.iter().any(|cell| cell.spot.is_some()))
        {
            let place = layout.place_in(0, item);
            let width = layout.element.width();
            let bits = if width < 32 { format!(" {}:{}", place.lo + width - 1, place.lo) } else { String::new() };
            let label = registers(layout, if width < 32 { Place { lo: 0, ..place } } else { place }) + &bits;
            grid.rows.push(Row { label, operand: layout.operand.index, ..Row::default() });
            grid.cells.extend_from_slice(cells);
        }
        grid
    }
}
