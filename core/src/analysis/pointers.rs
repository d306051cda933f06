//! Follows two kinds of address through the SGPRs: that of the arguments, and those that come from the program counter.

use super::graph::Graph;
use super::jumps::{self, Place};
use crate::code::{Image, Note};
use crate::codec::{Destination, Flow, Instruction, OperandValue, Register, RegisterRange};
use crate::isa::{self, OpName, OpcodeTrait, tsflag};
use crate::pace;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// What an instruction does with an address that was followed to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Use {
    /// It loads these bytes of the arguments.
    Arguments(Range<u64>),
    Call(Place),
}

#[derive(Clone, PartialEq, Eq)]
enum Pointer {
    Arguments(i64),
    Program(Place),
}

/// By the register that has the low half. The high half is taken on trust.
type Known = Vec<(Register, Pointer)>;

/// Each use after its step, in order.
pub(super) async fn follow(image: &Image, graph: &Graph, arguments: Option<Register>) -> Vec<(usize, Use)> {
    let steps = &graph.steps;
    let mut by_block = vec![Vec::new(); graph.blocks.len()];
    let at_entry = |block| Known::from_iter(arguments.filter(|_| block == 0).map(|low| (low, Pointer::Arguments(0))));
    let meet = |one: &Known, other: &Known| one.iter().filter(|row| other.contains(row)).cloned().collect();
    let transfer = async |block: usize, known: &mut Known| {
        let uses = &mut by_block[block];
        uses.clear();
        // The step that ends a sum with the program counter, its register, and where it leads.
        let mut sum = None;
        for index in graph.blocks[block].steps.clone() {
            pace::step(index).await;
            let step = &steps.all[index];
            let result = steps.writes(index).first().and_then(|range| range.first());
            if step.instruction.has(OpcodeTrait::GetsPc) {
                sum = jumps::sum(image, steps, index).zip(result).or(sum);
            }
            let is_read = |row: &&(Register, Pointer)| steps.reads(index).iter().any(|it| it.first() == Some(row.0));
            let is_scalar = step.instruction.tsflags() & (tsflag::SALU | tsflag::SMRD) != 0;
            let source = known.iter().filter(|_| is_scalar).find(is_read).map(|row| row.1.clone());
            let mut made = None;
            match (step.flow, source) {
                (Flow::Call(Destination::Address(_)), Some(Pointer::Program(place))) => {
                    uses.push((index, Use::Call(place)))
                }
                (Flow::Call(_), _) => uses.push((index, Use::Call(jumps::destination(image, steps, index)))),
                (_, Some(Pointer::Arguments(base))) if step.instruction.has(OpcodeTrait::LoadsScalars) => {
                    let start = load_offset(&step.instruction).and_then(|offset| u64::try_from(base + offset).ok());
                    let size = load_size(&step.instruction, steps.writes(index));
                    uses.extend(start.map(|start| (index, Use::Arguments(start..start + size))));
                }
                (_, Some(pointer)) => made = derive(image, &step.instruction, pointer),
                _ => {}
            }
            known.retain(|row| !steps.writes(index).iter().any(|range| range.overlaps(row.0.into())));
            if let Flow::Call(_) = step.flow {
                // A callee may change the SGPRs that carry its inputs.
                known.retain(|row| row.0.number() >= 30);
            }
            known.extend(result.zip(made));
            if let Some(((_, place), low)) = sum.take_if(|((end, _), _)| *end == index) {
                known.push((low, Pointer::Program(place)));
            }
        }
    };
    graph.flow_forward(&at_entry, &meet, transfer).await;
    by_block.concat()
}

/// What `instruction` makes of a pointer that it reads.
fn derive(image: &Image, instruction: &Instruction, pointer: Pointer) -> Option<Pointer> {
    match pointer {
        _ if instruction.has(OpcodeTrait::MovesScalar) => Some(pointer),
        Pointer::Arguments(base) if instruction.has(OpcodeTrait::AddsScalars) => {
            let addend = instruction.operands().find_map(|operand| match operand.value {
                OperandValue::Inline(bits) | OperandValue::Literal(bits) => Some(bits as i32),
                _ => None,
            });
            Some(Pointer::Arguments(base + i64::from(addend?)))
        }
        // A load from the global offset table. Before linking, the place is already that of the symbol.
        Pointer::Program(place)
            if instruction.has(OpcodeTrait::LoadsScalars) && load_offset(instruction) == Some(0) =>
        {
            let Place::Offset(at) = place else { return Some(Pointer::Program(place)) };
            match image.notes_in(at..at + 1).iter().map(|note| &note.1).find_map(Note::relocation) {
                Some(entry) if !image.sections[image.section_at(at)].attributes.is_code() => {
                    Some(Pointer::Program(jumps::relocated(image, entry, 0)))
                }
                _ => image.sections[image.section_at(at)].attributes.is_code().then_some(Pointer::Program(place)),
            }
        }
        _ => None,
    }
}

/// In bytes, unless a register adds to it.
fn load_offset(instruction: &Instruction) -> Option<i64> {
    // Before gfx8 it counts dwords.
    let unit = if isa::HAS_16_BIT_INSTS.has(instruction.target()) { 1 } else { 4 };
    let index = instruction.unpack()?.index_of(OpName::Offset);
    let mut operands = instruction.operands().skip(2);
    operands.try_fold(0, |sum, operand| match operand.value {
        OperandValue::Registers(_) => None,
        OperandValue::Immediate(offset) if Some(operand.index.into()) == index => Some(sum + unit * offset),
        OperandValue::Literal(offset) => Some(sum + unit * offset as i64),
        _ => Some(sum),
    })
}

fn load_size(instruction: &Instruction, writes: &[RegisterRange]) -> u64 {
    match () {
        () if instruction.has(OpcodeTrait::LoadsScalarByte) => 1,
        () if instruction.has(OpcodeTrait::LoadsScalarShort) => 2,
        () => writes.first().map_or(0, |range| 4 * u64::from(range.len())),
    }
}
