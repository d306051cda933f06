//! What of an instruction counts in a comparison. Addresses do not, but the places that they stand for do.

use super::Side;
use crate::analysis::align::Keys;
use crate::analysis::jumps::{self, Place};
use crate::analysis::text::Pieces;
use crate::code::symbol::is_temporary;
use crate::codec::{Destination, Flow, Operand, OperandValue, RegisterFile};
use crate::isa::OpcodeTrait;
use crate::operand::Role;
use crate::pace;
use alloc::{string::String, vec, vec::Vec};

enum Target {
    Step(usize),
    Symbol(String),
}

pub(super) struct Keyed {
    /// A number for each instruction, which is the same for those that read the same.
    pub keys: Vec<u64>,
    /// What a branch or a sum with the program counter leads to, if that is known.
    targets: Vec<Option<Target>>,
}

impl Keyed {
    pub async fn new(side: Side<'_>, ignores_renaming: bool, numbers: &mut Keys) -> Self {
        let steps = &side.analysis.graph.steps;
        let mut keyed = Self { keys: Vec::with_capacity(steps.all.len()), targets: Vec::new() };
        // The last step of the sum in hand, its registers, and where it leads.
        let mut sum = None;
        let mut key = String::new();
        for (index, step) in steps.all.iter().enumerate() {
            pace::step(index).await;
            let instruction = &step.instruction;
            if instruction.has(OpcodeTrait::GetsPc) {
                sum = jumps::sum(side.image, steps, index).zip(steps.writes(index).first().copied());
            }
            let is_sum = instruction.has(OpcodeTrait::AddsScalars) || instruction.has(OpcodeTrait::SubtractsScalars);
            let is_term = sum.as_ref().is_some_and(|(_, pair)| {
                is_sum && (instruction.bytes().len() > 4 || steps.writes(index).iter().any(|it| it.overlaps(*pair)))
            });
            let is_jump = matches!(
                step.flow,
                Flow::Branch { target: Destination::Offset(_), .. } | Flow::Call(Destination::Offset(_))
            );
            let ended = sum.take_if(|((end, _), _)| *end == index).map(|((_, place), _)| place);
            let place = if is_jump { Some(jumps::destination(side.image, steps, index)) } else { ended };
            keyed.targets.push(place.and_then(|place| target(side, place)));

            let needs_operands = is_term || is_jump || ignores_renaming;
            let operands = Vec::from_iter(needs_operands.then(|| instruction.operands()).into_iter().flatten());
            key.clear();
            instruction.print(&mut Pieces(&mut |piece, role| match operands
                .iter()
                .find(|operand| role == Role::Operand(operand.index))
            {
                Some(operand) if ignores_renaming && is_numbered(operand) => {
                    key.extend(piece.chars().filter(|letter| !letter.is_ascii_digit()));
                    key.extend(char::from_u32(u32::from(b'0') + operand.value.registers().len()));
                }
                Some(operand) if (is_term || is_jump) && !matches!(operand.value, OperandValue::Registers(_)) => {}
                _ => key += piece,
            }));
            let notes = side.image.notes_in(step.offset..step.end()).iter().filter(|_| !is_term && !is_jump);
            key.extend(notes.filter_map(|(_, note)| note.relocation()?.symbol.as_deref()));
            keyed.keys.push(numbers.of(key.as_bytes()));
        }
        keyed
    }
}

/// Whether it names registers that a compiler chooses freely.
pub(super) fn is_numbered(operand: &Operand) -> bool {
    operand.value.registers().first().is_some_and(|register| register.file() <= RegisterFile::Sgpr)
}

fn target(side: Side, place: Place) -> Option<Target> {
    match place {
        Place::Offset(offset) => side.analysis.graph.steps.at(offset).map(Target::Step).or_else(|| {
            let symbol = side.image.symbols[side.image.symbols_at(offset)].iter().find(|it| !is_temporary(&it.name));
            Some(Target::Symbol(symbol?.name.clone()))
        }),
        // A section's name stands for a place in it that has no name.
        Place::Symbol(name) => (!name.starts_with('.')).then(|| Target::Symbol(String::from(&*name))),
        _ => None,
    }
}

/// For each instruction of the first side, whether it leads to another place than its partner.
pub(super) fn retargeted([old, new]: [&Keyed; 2], partners: [&[Option<usize>]; 2]) -> Vec<bool> {
    // Two targets are the same place if as many pairs come before each.
    let [old_ranks, new_ranks] = partners.map(|partners| {
        let counts =
            partners.iter().scan(0, |count, it| Some(core::mem::replace(count, *count + usize::from(it.is_some()))));
        Vec::from_iter(counts)
    });
    let mut differs = vec![false; old.keys.len()];
    for (index, partner) in partners[0].iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?))) {
        differs[index] = match (&old.targets[index], &new.targets[partner]) {
            (Some(Target::Step(one)), Some(Target::Step(other))) => old_ranks[*one] != new_ranks[*other],
            (Some(Target::Symbol(one)), Some(Target::Symbol(other))) => one != other,
            (Some(_), Some(_)) => true,
            _ => false,
        };
    }
    differs
}
