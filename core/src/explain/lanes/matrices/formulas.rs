//! A layout as statements of C, from an element to its lane and item, and back.

use super::{Matrices, title};
use crate::lanes::{Axis, Bit, Layout, Matrix};
use alloc::{format, string::String, vec::Vec};

/// `count` bits of `name` from bit `from`, moved to bit `to`. `name` has `width` bits.
fn term(name: &str, width: u32, [from, count, to]: [u32; 3]) -> String {
    let mut text = String::from(name);
    if from > 0 {
        text += &format!(" / {}", 1 << from);
    }
    if from + count < width {
        text += &format!(" % {}", 1 << count);
    }
    match to {
        0 => text,
        _ if text.contains(' ') => format!("{} * ({text})", 1 << to),
        _ => format!("{} * {text}", 1 << to),
    }
}

fn sum(terms: Vec<String>) -> String {
    if terms.is_empty() { "0".into() } else { terms.join(" + ") }
}

/// The runs of consecutive bits of one axis: the axis, the first bit there, how many, and the first bit in `bits`.
fn runs(bits: &[Bit]) -> Vec<(Axis, [u32; 3])> {
    let mut runs = Vec::new();
    let mut place = 0;
    for run in bits.chunk_by(|low, high| (low.0, low.1 + 1) == *high) {
        runs.push((run[0].0, [run[0].1.into(), run.len() as u32, place]));
        place += run.len() as u32;
    }
    runs
}

impl Matrices {
    pub fn formulas(&self) -> String {
        let all = self.stored().filter(|layout| layout.matrix != Matrix::C || !self.accumulates());
        all.map(|layout| self.formulas_of(layout)).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn formulas_of(&self, layout: &Layout) -> String {
        let prefix = layout.matrix.name().to_ascii_lowercase();
        let [rows, columns] = self.axes(layout.matrix);
        let axes = [("block", layout.blocks()), (rows, layout.rows()), (columns, layout.columns())];
        let forward = |bits| {
            let term = |(axis, run): (Axis, _)| term(axes[axis as usize].0, axes[axis as usize].1.ilog2(), run);
            sum(runs(bits).into_iter().map(term).collect())
        };
        let all_lanes = (1 << layout.lane_bits().len()) - 1;
        let is_broadcast = all_lanes & !layout.mask != 0;
        let mut lane = forward(layout.lane_bits());
        if is_broadcast {
            lane = format!("(({lane}) & {})", layout.mask);
        }
        // The lane whose elements a lane holds.
        let mut own = String::from("lane");
        if layout.start > 0 {
            lane += &format!(" + {}", layout.start);
            own = format!("(lane - {})", layout.start);
        }
        if (all_lanes & layout.mask) + layout.start > 63 {
            lane = format!("({lane}) % 64");
            own = format!("(lane + {}) % 64", 64 - layout.start);
        }
        let offset = if layout.offset > 0 { format!(" + {}", layout.offset) } else { String::new() };
        let name = self.names.of(&layout.operand);
        let element = layout.element.name();
        let mut text = format!(
            "// {}: each item is one {element}, at bit {} * item{offset} of {name}.\n",
            title(layout.matrix),
            layout.stride
        );
        text += &format!("int {prefix}_lane = {lane};\nint {prefix}_item = {};\n", forward(layout.item_bits()));
        if is_broadcast {
            text += "// For the lanes that are read, the first element that each gives:\n";
        }
        for (index, (letter, _)) in axes.iter().enumerate().filter(|&(index, axis)| index > 0 || axis.1 > 1) {
            let mut terms = Vec::new();
            let numbers = [
                (own.as_str(), self.wave.ilog2(), layout.lane_bits()),
                ("item", layout.items().ilog2(), layout.item_bits()),
            ];
            for (name, width, bits) in numbers {
                let own_runs = runs(bits).into_iter().filter(|run| run.0 as usize == index);
                terms.extend(own_runs.map(|(_, [to, count, from])| term(name, width, [from, count, to])));
            }
            text += &format!("int {prefix}_{letter} = {};\n", sum(terms));
        }
        text
    }
}
