//! gfx1250 has 1024 VGPRs and 8 bits to name them. `s_set_vgpr_msb` gives the top two bits, for each operand.

use crate::codec::{Flow, Instruction};
use crate::isa::{HAS_1024_ADDRESSABLE_VGPRS, Target};
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};

pub(crate) fn exists_on(target: Target) -> bool {
    HAS_1024_ADDRESSABLE_VGPRS.has(target)
}

/// The setting that `instruction` leaves for the code after it, if it decides that. Compilers reset the setting
/// between blocks, so code that control does not fall into starts with 0.
pub(crate) fn setting(instruction: &Instruction) -> Option<u8> {
    match instruction.flow() {
        Flow::Branch { conditional: false, .. } | Flow::Return | Flow::End => Some(0),
        _ => instruction.sets_vgpr_msb(),
    }
}

/// Which registers `instruction` really uses under `setting`, as in `v0 is v256`, if they are not those that it names.
pub(crate) fn real_registers(instruction: &Instruction, setting: u8) -> Option<String> {
    let extended = instruction.with_vgpr_msb(setting);
    let mut moved = Vec::new();
    for (named, real) in instruction.operands().zip(extended.operands()).filter(|(named, real)| named != real) {
        let text = format!("{} is {}", named.value.registers(), real.value.registers());
        if !moved.contains(&text) {
            moved.push(text);
        }
    }
    (!moved.is_empty()).then(|| all_of(&moved))
}
