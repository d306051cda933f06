//! Reads the operands of a decoded instruction out of its bits.

use super::{Instruction, encode::reassemble};
use crate::isa::{form_flag, slot_flag};
use crate::operand::{self, Operands, image, modifier};

impl Instruction {
    /// Its operands, if its opcode is known. Bits that are cut off count as zeros.
    pub(crate) fn unpack(&self) -> Option<Operands> {
        let mut operands = Operands::new(self.target, self.halves[0]?);
        operands.read(self);
        Some(operands)
    }
}

impl Operands {
    /// Fills new operands from `instruction`. Filling them in place avoids a copy.
    #[inline(always)]
    pub(super) fn read(&mut self, instruction: &Instruction) {
        let bits = &instruction.bits;
        let form = self.form();
        self.bits = *bits;
        self.second = instruction.halves[1];
        self.is_cut_off = instruction.size < instruction.needs;
        for ((own, value), &id) in self.slots.iter_mut().zip(&mut self.values).zip(form.slots()) {
            *own = id;
            *value = operand::read(id.get(), bits);
        }
        self.length = self.split;
        if self.second.is_some() || self.target.is_true16() || form.has(form_flag::TRAILS | form_flag::HIDES_SUFFIX) {
            self.read_rare(instruction);
        } else {
            self.read_literal(instruction);
        }
    }

    #[inline]
    fn read_literal(&mut self, instruction: &Instruction) {
        let size = instruction.format().map_or(0, |format| format.size);
        let word = |index: u8| u64::from(instruction.bits.word(usize::from(size / 4 + index)));
        self.literal = word(0) | word(1) << 32;
        self.literal_size = instruction.needs - size;
    }

    #[inline(never)]
    fn read_rare(&mut self, instruction: &Instruction) {
        for &id in self.second.map_or(&[][..], |half| half.form().slots()) {
            let other_parity = if id.get().has(slot_flag::OTHER_PARITY) { !self.values[0] & 1 } else { 0 };
            self.push(id, operand::read(id.get(), &instruction.bits) | other_parity);
        }
        if self.target.is_true16() {
            modifier::copy_tied_half(self);
        }
        match self.form().image() {
            Some(facts) => image::infer_widths(self, facts),
            None => self.read_literal(instruction),
        }
        if self.form().has(form_flag::HIDES_SUFFIX) {
            // Leave the suffix out, unless the text would then assemble to a shorter form.
            self.hides_suffix = true;
            self.hides_suffix =
                reassemble(self.target, &self.text()).is_none_or(|again| again.size == instruction.size);
        }
    }
}
