//! gfx1250 has 1024 VGPRs and 8 bits to name them. `s_set_vgpr_msb` gives the two bits above, for each place.

use crate::codec::Instruction;
use crate::explain::Explanation;
use crate::isa::{HAS_1024_ADDRESSABLE_VGPRS, Kind, Target};
use crate::operand::register::{self, CODE, VECTOR};
use crate::spelling::all_of;
use crate::syntax::Level;
use alloc::{format, vec::Vec};

pub fn has_banks(target: Target) -> bool {
    HAS_1024_ADDRESSABLE_VGPRS.has(target)
}

/// The setting that `instruction` leaves for the code after it, if it decides that. Where control does not fall
/// through, the code after it is taken to start afresh, as compilers arrange.
pub fn setting(instruction: &Instruction) -> Option<u8> {
    let operands = instruction.mnemonic().filter(|name| name.starts_with("s_")).and_then(|_| instruction.operands())?;
    match super::name(&operands) {
        "s_set_vgpr_msb" => Some(operands.values[0] as u8),
        _ => super::has(&operands, "isBarrier").then_some(0),
    }
}

impl Explanation {
    /// Names the registers that `instruction` really uses under `setting`.
    pub(crate) fn add_banks(&mut self, instruction: &Instruction, setting: u8) {
        let Some(operands) = instruction.operands().filter(|_| setting != 0) else { return };
        let mut moved = Vec::new();
        let is_buffer = self.format == "VBUFFER";
        for (index, (slot, value)) in operands.iter().enumerate() {
            let place = match slot.word().trim_end_matches(['X', 'Y']) {
                _ if slot.kind != Kind::Register || value & VECTOR == 0 => continue,
                "vdst" => 3,
                "vdata" if is_buffer => 3,
                "src0" | "addr" | "vaddr" => 0,
                // The constant of `v_fmamk_f32` stands in the second place, so the register after it is the third source.
                "src1" | "vsrc1" if index > 0 && operands.slot(index - 1).kind == Kind::Constant => 2,
                "src1" | "vsrc1" | "data0" | "vdata" => 1,
                "src2" | "vsrc2" | "data1" => 2,
                _ => continue,
            };
            let added = 256 * u32::from(setting >> (2 * place) & 3);
            let dwords = slot.dwords(operands.target);
            let first = (value & CODE) - VECTOR + added;
            let real = if dwords == 1 { format!("v{first}") } else { format!("v[{first}:{}]", first + dwords - 1) };
            let text = format!("{} is {real}", register::name(operands.target, value, dwords));
            if added != 0 && !moved.contains(&text) {
                moved.push(text);
            }
        }
        if !moved.is_empty() {
            self.note(Level::Info, format!("After `s_set_vgpr_msb {setting:#x}`, {}.", all_of(&moved)));
        }
    }
}
