//! gfx1250 has 1024 VGPRs and 8 bits to name them. `s_set_vgpr_msb` gives the top two bits, for each operand.

use crate::codec::{Flow, Instruction};
use crate::explain::Explanation;
use crate::isa::{HAS_1024_ADDRESSABLE_VGPRS, Target};
use crate::spelling::all_of;
use crate::syntax::Level;
use alloc::{format, vec::Vec};

pub fn has_banks(target: Target) -> bool {
    HAS_1024_ADDRESSABLE_VGPRS.has(target)
}

/// The setting that `instruction` leaves for the code after it, if it decides that. Compilers reset the setting
/// between blocks, so code that control does not fall into starts with 0.
pub fn setting(instruction: &Instruction) -> Option<u8> {
    match instruction.flow() {
        Flow::Branch { conditional: false, .. } | Flow::Return | Flow::End => Some(0),
        _ => instruction.sets_vgpr_msb(),
    }
}

impl Explanation {
    /// Names the registers that `instruction` really uses under `setting`.
    pub(crate) fn add_banks(&mut self, instruction: &Instruction, setting: u8) {
        if setting == 0 {
            return;
        }
        let banked = instruction.with_vgpr_msb(setting);
        self.reads = banked.reads();
        self.writes = banked.writes();
        let mut moved = Vec::new();
        for (named, real) in instruction.operands().zip(banked.operands()) {
            let text = format!("{} is {}", named.value.registers(), real.value.registers());
            if named != real && !moved.contains(&text) {
                moved.push(text);
            }
        }
        if !moved.is_empty() {
            self.note(Level::Info, format!("After `s_set_vgpr_msb {setting:#x}`, {}.", all_of(&moved)));
        }
    }
}
