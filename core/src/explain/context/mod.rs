//! What an instruction means only together with the code around it.

mod descriptor;
mod fold;
pub(super) mod lane_values;
mod long_jump;

use super::Explanation;
use super::lanes::Lanes;
use crate::code::vgpr_msb;
use crate::codec::{Flow, Instruction};
use crate::syntax::Level;
use alloc::{format, sync::Arc};

/// Gives the instruction so many places after the one being explained, or before it, and its address.
pub(crate) type Neighbours<'a> = &'a dyn Fn(isize) -> Option<(Instruction, u64)>;

/// How many instructions a search passes before it gives up.
const REACH: isize = 24;

impl Explanation {
    pub(crate) fn add_context(&mut self, instruction: &Instruction, neighbours: Neighbours) {
        if self.branch.is_none() {
            self.branch = long_jump::resolve(instruction, self.address, neighbours);
        }
        if let Some(message) = fold::note(instruction, neighbours) {
            self.note(Level::Info, message);
        }
    }

    /// Draws the figures again, with the selectors that the code above computes.
    pub(crate) fn add_selectors(&mut self, instruction: &Instruction, neighbours: Neighbours) {
        if self.lanes.is_some() {
            self.lanes = Lanes::of(instruction, &|register| lane_values::before(register, neighbours)).map(Arc::new);
        }
    }

    /// Names the registers that `instruction` really uses after `s_set_vgpr_msb setting`.
    pub(crate) fn add_vgpr_msb(&mut self, instruction: &Instruction, setting: u8) {
        if let Some(moved) = vgpr_msb::real_registers(instruction, setting) {
            self.reads = instruction.with_vgpr_msb(setting).reads();
            self.writes = instruction.with_vgpr_msb(setting).writes();
            self.note(Level::Info, format!("After `s_set_vgpr_msb {setting:#x}`, {moved}."));
        }
    }
}

/// The neighbour at `step`, if control always goes on from it to the next.
fn straight(neighbours: Neighbours, step: isize) -> Option<Instruction> {
    Some(neighbours(step)?.0).filter(|instruction| instruction.flow() == Flow::Next)
}
