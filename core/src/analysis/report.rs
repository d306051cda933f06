//! All that is found out about one function, as plain data.

use super::graph::{Edge, Graph};
use super::jumps::Place;
use super::loops::Loops;
use super::{Argument, EntryValue, Mix, Occupancy, Registers, Summary};
use crate::code::Image;
use crate::codec::{Destination, Flow};
use alloc::{string::String, vec, vec::Vec};

/// Where an instruction is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Spot {
    /// Its address.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::code::json::hex"))]
    pub address: u64,
    /// Its line, counted from 1. A binary file has none.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub line: Option<usize>,
}

/// What `analyze` says of a kernel or a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// Its resources.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub summary: Summary,
    /// Its first instruction.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub start: Spot,
    /// How many of its waves a SIMD can hold.
    pub occupancy: Occupancy,
    /// As its metadata lists them.
    pub arguments: Vec<Argument>,
    /// What its descriptor has set up at its start.
    pub entry: Vec<EntryValue>,
    /// The most registers that are live at once.
    pub pressure: Pressure,
    /// In the order of their headers.
    pub loops: Vec<Loop>,
    /// In the order of their addresses.
    pub blocks: Vec<Block>,
    /// Its calls, and its jumps through registers.
    pub jumps: Vec<Jump>,
    /// What is not known, and which results depend on that.
    pub caveats: Vec<String>,
}

/// The peak of the live registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Pressure {
    /// The VGPRs and the AGPRs at `peak`, and the most SGPRs anywhere.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub live: Registers,
    /// The first instruction that has the most VGPRs and AGPRs live before it.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub peak: Spot,
}

/// A natural loop. Its figures take in the loops inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Loop {
    /// The first instruction of its header.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub start: Spot,
    /// The index of its header among the blocks.
    pub header: usize,
    /// 1 for an outermost loop.
    pub depth: usize,
    /// How many instructions it has.
    pub instructions: usize,
    /// How many bytes those take.
    pub bytes: usize,
    /// Its instructions, by kind.
    pub mix: Mix,
}

/// Instructions that run one after another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Block {
    /// Its first instruction.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub start: Spot,
    /// Its label, if it has one.
    pub label: Option<String>,
    /// How many instructions it has.
    pub instructions: usize,
    /// How many loops hold it.
    pub depth: usize,
    /// The index of the block that it falls into.
    pub next: Option<usize>,
    /// The index of the block that it branches to.
    pub taken: Option<usize>,
    /// Any way out of it that leads to no block.
    pub exit: Option<Exit>,
}

/// A way out of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Exit {
    /// The wave ends.
    End,
    /// It returns to its caller.
    Return,
    /// It branches to another function, or to code that is not there.
    Outside,
    /// It jumps to an address that cannot be followed, or into the middle of an instruction.
    Unknown,
    /// It runs past the last instruction that is there.
    RunsOff,
}

impl Exit {
    /// For people.
    pub fn name(self) -> &'static str {
        ["ends", "returns", "leaves", "unknown jump", "runs off"][self as usize]
    }

    fn of(edge: Edge) -> Option<Self> {
        match edge {
            Edge::Block(_) => None,
            Edge::End => Some(Self::End),
            Edge::Return => Some(Self::Return),
            Edge::Outside => Some(Self::Outside),
            Edge::Middle(_) | Edge::Indirect => Some(Self::Unknown),
            Edge::RunsOff => Some(Self::RunsOff),
        }
    }
}

/// A call, or a jump through registers that is no return.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Jump {
    /// The instruction.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub at: Spot,
    /// Whether it is a call.
    pub is_call: bool,
    /// A symbol or an address. It is `None` if it cannot be followed.
    pub to: Option<String>,
}

impl Jump {
    /// Says what it does, such as "calls `f`".
    pub fn describe(&self) -> String {
        match (&self.to, self.is_call) {
            (Some(to), true) => alloc::format!("calls {to}"),
            (Some(to), false) => alloc::format!("long jump to {to}"),
            (None, true) => "calls an address that cannot be followed".into(),
            (None, false) => "jumps to an address that cannot be followed".into(),
        }
    }
}

/// Gives the spot of a step.
pub(super) type Spots<'a> = &'a dyn Fn(usize) -> Spot;

pub(super) fn blocks(image: &Image, graph: &Graph, loops: &Loops, spot: Spots) -> Vec<Block> {
    let inner = |edge| if let Some(Edge::Block(block)) = edge { Some(block) } else { None };
    let block = |(index, block): (usize, &super::graph::Block)| Block {
        start: spot(block.steps.start),
        label: label_at(image, graph.steps.all[block.steps.start].offset),
        instructions: block.steps.len(),
        depth: loops.depth(index),
        next: inner(block.next),
        taken: inner(block.taken),
        exit: block.edges().filter_map(Exit::of).last(),
    };
    graph.blocks.iter().enumerate().map(block).collect()
}

pub(super) fn loops(graph: &Graph, loops: &Loops, spot: Spots) -> Vec<Loop> {
    let mut sizes = vec![(Mix::default(), 0); loops.all.len()];
    for (block, index) in graph.blocks.iter().zip(&loops.of_block).filter_map(|(block, it)| Some((block, (*it)?))) {
        let steps = &graph.steps.all[block.steps.clone()];
        sizes[index].0 += Mix::of(steps);
        sizes[index].1 += steps.iter().map(|step| step.instruction.bytes().len()).sum::<usize>();
    }
    for (index, parent) in loops.all.iter().enumerate().filter_map(|(index, it)| Some((index, it.parent?))) {
        let (mix, bytes) = sizes[index];
        sizes[parent].0 += mix;
        sizes[parent].1 += bytes;
    }
    let headed_by = |header: usize| {
        let index = loops.of_block[header].filter(|&index| loops.all[index].header == header)?;
        let (mix, bytes) = sizes[index];
        let start = spot(graph.blocks[header].steps.start);
        Some(Loop { start, header, depth: loops.all[index].depth, instructions: mix.total(), bytes, mix })
    };
    (0..graph.blocks.len()).filter_map(headed_by).collect()
}

/// The steps that end a block with a jump through registers, or by a sum with the program counter.
pub(super) fn long_jumps(graph: &Graph) -> impl Iterator<Item = usize> {
    let lasts = graph.blocks.iter().filter(|block| block.taken != Some(Edge::Return)).map(|block| block.steps.end - 1);
    lasts.filter(|&last| match graph.steps.all[last].flow {
        Flow::Branch { target: Destination::Offset(_), .. } => {
            graph.steps.all[last].instruction.branch_offset().is_none()
        }
        flow => matches!(flow, Flow::Branch { .. }),
    })
}

/// The last of the symbols there, which is the one nearest to the instruction.
fn label_at(image: &Image, offset: usize) -> Option<String> {
    image.symbols[image.symbols_at(offset)].last().map(|symbol| symbol.name.clone())
}

pub(super) fn name_of(image: &Image, place: &Place) -> Option<String> {
    match place {
        &Place::Offset(at) => Some(
            label_at(image, at)
                .map_or_else(|| alloc::format!("{:#x}", image.address_of(at)), |it| super::demangle(&it)),
        ),
        Place::Symbol(name) => Some(super::demangle(name)),
        Place::Outside => Some("code that is not here".into()),
        Place::Unknown => None,
    }
}
