//! The rules by which each family of instructions spreads a matrix over the lanes.

use super::{Axis, Layout, Matrix};
use crate::isa::Family;

pub(super) struct Arrangement {
    pub family: Family,
    pub wave: u32,
    pub blocks: u32,
}

/// The axis of A or B that D has too, and the axis of k.
fn axes(layout: &Layout) -> (Axis, Axis) {
    match layout.matrix {
        Matrix::B | Matrix::ScalesOfB => (Axis::Column, Axis::Row),
        _ => (Axis::Row, Axis::Column),
    }
}

impl Arrangement {
    /// Lays out A or B, with `side` values of i or j and `depth` of k. A lane holds at most `run` of those in a row.
    pub fn factor(&self, layout: &mut Layout, side: u32, depth: u32, run: u32) {
        let (outer, inner) = axes(layout);
        let (lanes, across) = match self.family {
            Family::Mfma => (64, side),
            Family::Rdna3 => (16, 16),
            Family::Rdna4 | Family::Cdna5 => (32, 16),
        };
        let groups = lanes / (across * self.blocks);
        let run = run.min(depth / groups);
        layout.across_lanes(outer, across).across_lanes(Axis::Block, self.blocks);
        layout.within_lane(inner, run).across_lanes(inner, groups).within_lane(inner, depth / groups / run);
        layout.within_lane(outer, side / across);
        if self.family == Family::Rdna3 {
            layout.copies = self.wave / 16;
        }
        self.fill_wave(layout);
    }

    /// Lays out C or D.
    pub fn sum(&self, layout: &mut Layout, rows: u32, columns: u32) {
        // The lanes in use, and how many consecutive rows one of them holds.
        let (lanes, run) = match self.family {
            Family::Mfma => (64, if layout.element.width() == 64 { 1 } else { 4 }),
            Family::Rdna3 => (self.wave, 1),
            Family::Rdna4 | Family::Cdna5 => (32, 8),
        };
        let groups = (rows / run).min(lanes / columns);
        let blocks_across = lanes / (columns * groups);
        layout.across_lanes(Axis::Column, columns).across_lanes(Axis::Block, blocks_across);
        layout.within_lane(Axis::Row, run).across_lanes(Axis::Row, groups).within_lane(Axis::Row, rows / run / groups);
        layout.within_lane(Axis::Block, self.blocks / blocks_across);
        if self.family == Family::Rdna3 {
            layout.stride = 32;
        }
        self.fill_wave(layout);
    }

    /// Lays out `count` scales for each row of A or column of B. `choice` picks a byte, or a row of lanes.
    pub fn scales(&self, layout: &mut Layout, side: u32, count: u32, choice: u32) {
        let (outer, inner) = axes(layout);
        layout.across_lanes(outer, side);
        if self.family == Family::Mfma {
            layout.across_lanes(inner, count).offset = 8 * choice;
        } else {
            layout.within_lane(inner, count).mask = side - 1;
            layout.start = side * choice % 32;
        }
    }

    fn fill_wave(&self, layout: &mut Layout) {
        if self.family == Family::Rdna4 && self.wave == 64 {
            layout.widen();
        }
    }
}
