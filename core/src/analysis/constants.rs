//! Finds the bits of SGPRs that are the same on every path, for the instructions that take descriptors or modes.

use super::function::Function;
use super::graph::Graph;
use crate::code::Image;
use crate::codec::{Flow, Instruction, OperandValue, Register, RegisterFile};
use crate::isa::OpcodeTrait;
use crate::pace;
use crate::sorting::CompactSort;
use alloc::{vec, vec::Vec};

/// Real code settles in two or three. Where code does not, nothing is reported.
const MOST_PASSES: usize = 12;
/// The bytes of the largest function that is searched, since an editor searches again after each key.
const LARGEST: usize = 512 << 10;
const SGPRS: usize = 106;

/// A dword, of which the bits in `mask` are known. The others are 0 in `value`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Known {
    pub mask: u32,
    pub value: u32,
}

impl Known {
    pub fn exactly(value: u32) -> Self {
        Self { mask: u32::MAX, value }
    }

    fn from_parts(ones: u32, zeros: u32) -> Self {
        Self { mask: ones | zeros, value: ones }
    }

    fn zeros(self) -> u32 {
        self.mask & !self.value
    }
}

type State = [Known; SGPRS];

const UNKNOWN: State = [Known { mask: 0, value: 0 }; SGPRS];

/// For one function: the offset of an instruction, an SGPR that it reads, and what is known of that. In order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constants(Vec<(usize, Register, Known)>);

impl Constants {
    /// Whether the constants that `instruction` reads are recorded.
    pub fn are_kept_for(instruction: &Instruction) -> bool {
        [OpcodeTrait::UsesBuffer, OpcodeTrait::UsesImage, OpcodeTrait::WritesHwreg]
            .iter()
            .any(|&it| instruction.has(it))
    }

    pub fn new(image: &Image, function: &Function) -> Self {
        if function.bytes.len() > LARGEST {
            return Self::default();
        }
        let graph = pace::finish(Graph::new(image, function));
        let may_enter_anywhere = graph.has_indirect_jump();
        // What holds at the end of each block that has been visited.
        let mut ends = vec![None::<State>; graph.blocks.len()];
        for _ in 0..MOST_PASSES {
            let mut found = Vec::new();
            let mut has_changed = false;
            for &block in &graph.order {
                let is_open = may_enter_anywhere || graph.blocks[block].is_entry;
                let before = graph.predecessors(block).iter().filter_map(|&other| ends[other]);
                let mut state = before.reduce(agreed).filter(|_| !is_open).unwrap_or(UNKNOWN);
                for step in graph.blocks[block].steps.clone() {
                    if Self::are_kept_for(&graph.steps.all[step].instruction) {
                        let reads = graph.steps.reads(step).iter().flat_map(|range| range.iter());
                        let known = reads.filter_map(|register| Some((register, state[slot(register)?])));
                        let offset = graph.steps.all[step].offset;
                        found.extend(known.filter(|it| it.1.mask != 0).map(|it| (offset, it.0, it.1)));
                    }
                    advance(image, &graph, step, &mut state);
                }
                has_changed |= ends[block].replace(state) != Some(state);
            }
            if !has_changed {
                found.compact_sort_by_key(|entry| entry.0);
                return Self(found);
            }
        }
        Self::default()
    }

    /// What is known of `register` just before the instruction at `offset`.
    pub fn get(&self, offset: usize, register: Register) -> Known {
        let here = self.0[self.0.partition_point(|entry| entry.0 < offset)..].iter();
        here.take_while(|entry| entry.0 == offset).find(|entry| entry.1 == register).map_or(UNKNOWN[0], |entry| entry.2)
    }
}

fn slot(register: Register) -> Option<usize> {
    Some(register.number() as usize).filter(|&number| register.file() == RegisterFile::Sgpr && number < SGPRS)
}

fn agreed(one: State, other: State) -> State {
    core::array::from_fn(|at| Known::from_parts(one[at].value & other[at].value, one[at].zeros() & other[at].zeros()))
}

fn advance(image: &Image, graph: &Graph, index: usize, state: &mut State) {
    let step = &graph.steps.all[index];
    if matches!(step.flow, Flow::Call(_) | Flow::Unknown) || step.instruction.is_indexed() {
        *state = UNKNOWN;
        return;
    }
    let before = *state;
    for range in graph.steps.writes(index) {
        for (dword, at) in range.iter().enumerate().filter_map(|(dword, it)| Some((dword, slot(it)?))) {
            // The linker may yet change a literal.
            let is_final = image.notes_in(step.offset..step.end()).iter().all(|note| note.1.leaves_bytes_final());
            state[at] = result(&step.instruction, dword, &before).filter(|_| is_final).unwrap_or_default();
        }
    }
}

/// One dword of what `instruction` writes to SGPRs, if it is one of those that compilers build descriptors with.
fn result(instruction: &Instruction, dword: usize, state: &State) -> Option<Known> {
    let source = |index: usize| match instruction.operands().nth(index)?.value {
        OperandValue::Inline(bits) => Some(Known::exactly(bits.checked_shr(32 * dword as u32)? as u32)),
        // How a 32-bit literal grows to 64 bits depends on its sign, and on the generation.
        OperandValue::Literal(bits) if dword == 0 || bits >> 31 == 0 || bits >> 32 != 0 => {
            Some(Known::exactly(bits.checked_shr(32 * dword as u32)? as u32))
        }
        OperandValue::Immediate(value) => Some(Known::exactly(value as i16 as u32)),
        value => Some(state[slot(value.registers().iter().nth(dword)?)?]),
    };
    let both = || [1, 2].map(|index| source(index).unwrap_or_default());
    if instruction.has(OpcodeTrait::MovesScalar) || instruction.has(OpcodeTrait::MovesImmediate) {
        source(1)
    } else if instruction.has(OpcodeTrait::ReversesScalar) {
        source(1).map(|it| Known { mask: it.mask.reverse_bits(), value: it.value.reverse_bits() })
    } else if instruction.has(OpcodeTrait::AndsScalars) {
        let [a, b] = both();
        Some(Known::from_parts(a.value & b.value, a.zeros() | b.zeros()))
    } else if instruction.has(OpcodeTrait::OrsScalars) {
        let [a, b] = both();
        Some(Known::from_parts(a.value | b.value, a.zeros() & b.zeros()))
    } else if instruction.has(OpcodeTrait::SetsScalarBit) {
        let old = state[slot(instruction.operands().next()?.writes.first()?)?];
        let bit = 1 << (source(1).filter(|it| it.mask == u32::MAX)?.value % 32);
        Some(Known::from_parts(old.value | bit, old.zeros() & !bit))
    } else {
        None
    }
}
