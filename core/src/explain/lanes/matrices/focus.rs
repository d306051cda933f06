//! What lights up with an element or with a register's bits, and the sentence about it.

use super::grids::{element_spot, item_spot};
use super::{Matrices, registers};
use crate::explain::lanes::grid::Thing;
use crate::explain::lanes::{Focus, Spot};
use crate::lanes::{Layout, Matrix, Position};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

/// The cells of an element in both views.
fn spots(layout: &Layout, position: Position) -> impl Iterator<Item = Spot> {
    [element_spot(layout, position)].into_iter().chain(layout.places(position).map(|place| item_spot(layout, place)))
}

fn name(layout: &Layout, Position { block, row, column }: Position) -> String {
    let block = if layout.blocks() > 1 { format!(" of block {block}") } else { String::new() };
    format!("{}[{row}][{column}]{block}", layout.matrix.name())
}

fn whereabouts(layout: &Layout, position: Position) -> String {
    let place = layout.place(position);
    let lanes: Vec<String> = layout.places(position).map(|place| place.lane.to_string()).collect();
    let plural = if lanes.len() > 1 { "s" } else { "" };
    let hi = place.lo + layout.element.width() - 1;
    let sign = if layout.neg[place.item as usize % 2] { ", negated" } else { "" };
    format!("`{}`, lane{plural} {}, bits {hi}:{}{sign}", registers(layout, place), lanes.join(", "), place.lo)
}

impl Matrices {
    pub(super) fn focus_on(&self, spot: Spot) -> Option<Focus> {
        let (Thing::Element(matrix) | Thing::Item(matrix)) = spot.0 else { return None };
        let layout = self.product.layout(matrix)?;
        // A broadcast gives one item to several elements.
        let positions: Vec<Position> =
            layout.positions().filter(|&at| spots(layout, at).any(|it| it == spot)).collect();
        let first = *positions.first()?;
        let others = match positions[1..] {
            [] => String::new(),
            [second] => format!(", and so is {}", name(layout, second)),
            ref more => format!(", and so are {} more elements", more.len()),
        };
        let mut focus = Focus {
            text: format!(
                "{} is in {}{others}.{}",
                name(layout, first),
                whereabouts(layout, first),
                self.remark(layout, first)
            ),
            same: positions.iter().flat_map(|&position| spots(layout, position)).collect(),
            linked: vec![],
        };
        for other in self.stored() {
            let linked = other.positions().filter(|&there| self.goes_with((matrix, first), (other.matrix, there)));
            focus.linked.extend(linked.flat_map(|there| spots(other, there)));
        }
        Some(focus)
    }

    /// Whether the second element feeds the first, if that is one of D, or else is its index or its scale.
    fn goes_with(&self, (matrix, here): (Matrix, Position), (other, there): (Matrix, Position)) -> bool {
        let run = self.scale_run().unwrap_or(1);
        let same_row = here.row == there.row;
        let same_column = here.column == there.column;
        here.block == there.block
            && match (matrix, other) {
                (Matrix::D, Matrix::A | Matrix::Indices | Matrix::ScalesOfA) => same_row,
                (Matrix::D, Matrix::B | Matrix::ScalesOfB) => same_column,
                (Matrix::D, Matrix::C) | (Matrix::C, Matrix::D) => here == there,
                (Matrix::A, Matrix::Indices) | (Matrix::Indices, Matrix::A) => here == there,
                (Matrix::A, Matrix::ScalesOfA) => same_row && here.column / run == there.column,
                (Matrix::ScalesOfA, Matrix::A) => same_row && there.column / run == here.column,
                (Matrix::B, Matrix::ScalesOfB) => same_column && here.row / run == there.row,
                (Matrix::ScalesOfB, Matrix::B) => same_column && there.row / run == here.row,
                _ => false,
            }
    }

    fn remark(&self, layout: &Layout, position: Position) -> String {
        let Position { row, column, .. } = position;
        match layout.matrix {
            Matrix::D => {
                let addend = match self.product.layout(Matrix::C) {
                    Some(c) if c.register(0).is_some() => format!("C in `{}`", registers(c, c.place(position))),
                    Some(c) => format!("`{}`", self.names.of(&c.operand)),
                    None => "C".into(),
                };
                format!(" It is row {row} of A times column {column} of B, plus {addend}.")
            }
            Matrix::A | Matrix::Indices if self.is_sparse() => {
                format!(" The index picks its k from {} to {}.", column / 2 * 4, column / 2 * 4 + 3)
            }
            _ => String::new(),
        }
    }
}
