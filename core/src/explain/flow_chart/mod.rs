//! Lays out a function's flow graph, for the page and for SVG.
//!
//! The blocks stand in the order of the code, so the picture reads like the listing beside it. Branches forward run down
//! the right, and branches back up the left.

mod export;

use crate::analysis::{Block, Exit, Report};
use crate::formats::printable;
use crate::sorting::CompactSort;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

const PITCH: u32 = 52;
const LANE: u32 = 10;
const MARGIN: u32 = 14;
/// More branches side by side than this share the outermost lane.
const MOST_LANES: usize = 24;
/// The most characters that fit in a box.
const LONGEST: usize = 34;

/// Boxes and arrows, in pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlowChart {
    /// Of all of it.
    pub width: u32,
    /// Of all of it.
    pub height: u32,
    /// The left edge of every box.
    pub left: u32,
    /// From the top.
    pub nodes: Vec<Node>,
    /// In no order.
    pub arrows: Vec<Arrow>,
}

/// The box of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// The index of the block.
    pub block: usize,
    /// Its top edge.
    pub top: u32,
    /// Its label or its address.
    pub title: String,
    /// Its size, its loops and its exit.
    pub detail: String,
    /// How dark its tint is, from 0 to 1. It grows with the depth of its loops.
    pub tint: &'static str,
    /// Whether it ends in a jump that cannot be followed.
    pub is_unknown: bool,
}

/// An edge. One whose other end is not in the chart runs to the top or the bottom.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrow {
    /// The blocks that it leaves and enters.
    pub ends: [usize; 2],
    /// SVG path data, with the head.
    pub path: String,
}

fn title(block: &Block) -> String {
    let title = block.label.as_deref().map_or_else(|| format!("{:#x}", block.start.address), |it| printable(it).into());
    match title.char_indices().nth(LONGEST) {
        Some(_) => title.chars().take(LONGEST - 1).chain(['…']).collect(),
        None => title,
    }
}

fn detail(block: &Block) -> String {
    let mut detail = format!("{} instruction{}", block.instructions, if block.instructions == 1 { "" } else { "s" });
    detail.extend((block.depth > 0).then(|| format!(" · loop depth {}", block.depth)));
    detail.extend(block.exit.map(|exit| format!(" · {}", exit.name())));
    detail
}

impl FlowChart {
    /// The size of a box.
    pub const BOX: [u32; 2] = [280, 38];

    /// More would be taller than viewers can draw.
    pub const MOST_BLOCKS: usize = 2000;

    /// Lays out the blocks `shown` of a report.
    pub fn new(report: &Report, shown: Range<usize>) -> Self {
        let [width, height] = Self::BOX;
        let top = |block: usize| MARGIN + PITCH * (block - shown.start) as u32;
        let bottom = top(shown.end);
        let is_shown = |ends: &[usize; 2]| ends.iter().any(|end| shown.contains(end));
        let branches = report.blocks.iter().enumerate().filter_map(|(from, block)| Some([from, block.taken?]));
        let mut branches = Vec::from_iter(branches.filter(is_shown).map(|ends| (ends[0].abs_diff(ends[1]), ends)));
        // Short ones take the inner lanes, so that nested ones do not cross.
        branches.compact_sort();
        // For each side and each block, how many lanes are taken beside it.
        let mut taken = [alloc::vec![0; shown.len()], alloc::vec![0; shown.len()]];
        let mut placed = Vec::new();
        for (_, ends @ [from, to]) in branches {
            let span = from.min(to).max(shown.start) - shown.start..=from.max(to).min(shown.end - 1) - shown.start;
            let beside = &mut taken[usize::from(to > from)][span];
            let lane = (beside.iter().max().unwrap_or(&0) + 1).min(MOST_LANES);
            beside.fill(lane);
            placed.push((ends, LANE * (lane as u32 + 1)));
        }
        let [before, after] = taken.map(|side| MARGIN + LANE * (side.into_iter().max().unwrap_or(0) as u32 + 1));

        let mut arrows = Vec::new();
        for (ends @ [from, to], reach) in placed {
            let (edge, lane, head) = match to > from {
                true => (before + width, before + width + reach, "m6 -4l-6 4l6 4"),
                false => (before, before - reach, "m-6 -4l6 4l-6 4"),
            };
            let beyond = |block| if block < shown.start { 0 } else { bottom };
            let mut path = match shown.contains(&from) {
                true => format!("M{edge} {}H{lane}", top(from) + height - 9),
                false => format!("M{lane} {}", beyond(from)),
            };
            path += &if shown.contains(&to) {
                format!("V{}H{edge}{head}", top(to) + 9)
            } else {
                format!("V{}", beyond(to))
            };
            arrows.push(Arrow { ends, path });
        }
        let mut nodes = Vec::new();
        for (index, block) in shown.clone().zip(&report.blocks[shown.clone()]) {
            arrows.extend(block.next.map(|next| Arrow {
                ends: [index, next],
                path: format!("M{} {}v{}m-4 -6l4 6l4 -6", before + width / 2, top(index) + height, PITCH - height),
            }));
            nodes.push(Node {
                block: index,
                top: top(index),
                title: title(block),
                detail: detail(block),
                tint: ["0", "0.07", "0.14", "0.2"][block.depth.min(3)],
                is_unknown: block.exit == Some(Exit::Unknown),
            });
        }
        Self { width: before + width + after, height: bottom, left: before, nodes, arrows }
    }
}
