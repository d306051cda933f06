//! What an instruction means only together with the code around it.

pub(crate) mod bank;
mod fold;
mod long_jump;

use super::Explanation;
use crate::codec::Instruction;
use crate::isa::{Kind, slot_flag};
use crate::operand::register::{ACC, CODE, VECTOR};
use crate::operand::{Operands, image};
use crate::syntax::Level;

/// Gives the instruction so many places after the one being explained, or before it, and its address.
pub(crate) type Neighbours<'a> = &'a dyn Fn(isize) -> Option<(Instruction, u64)>;

/// How many instructions a search passes before it gives up.
const REACH: isize = 24;

/// The code of `exec_lo`.
const EXEC: u32 = 126;

impl Explanation {
    pub(crate) fn add_context(&mut self, instruction: &Instruction, neighbours: Neighbours) {
        let Some(operands) = instruction.operands() else { return };
        if self.branch.is_none() {
            self.branch = long_jump::resolve(&operands, self.address, neighbours);
        }
        if let Some(message) = fold::note(&operands, neighbours) {
            self.note(Level::Info, message);
        }
    }
}

/// The operands of a neighbour that control simply runs through.
fn straight(neighbours: Neighbours, step: isize) -> Option<Operands> {
    let operands = neighbours(step)?.0.operands()?;
    (!has(&operands, "isTerminator") && !has(&operands, "isCall")).then_some(operands)
}

fn has(operands: &Operands, property: &str) -> bool {
    operands.form().properties().names().any(|name| name == property)
}

fn name(operands: &Operands) -> &'static str {
    operands.first.opcode.mnemonic().text()
}

/// Whether a result overlaps the register with this code.
fn writes(operands: &Operands, code: u32) -> bool {
    operands.iter().any(|(slot, value)| {
        let dwords = match slot.kind {
            Kind::ImageData => image::data_dwords(value),
            // A status dword may follow the data.
            _ => slot.dwords(operands.target) + u32::from(value & VECTOR != 0 && operands.find("tfe").is_some()),
        };
        slot.has(slot_flag::RESULT) && value & ACC == 0 && code.wrapping_sub(value & CODE) < dwords
    })
}
