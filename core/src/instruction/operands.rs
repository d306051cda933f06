//! An instruction with its operands laid out, which the encoder, the printer and the rules all work on.

use super::{Instruction, Text};
use crate::encode::reassemble;
use crate::operand::{self, image, modifier};
use crate::table::{Bits, Encoding, Form, Kind, Slot, SlotId, form_flag, slot_flag};
use crate::{Role, Target};
use alloc::string::String;

/// More than any form has, or any pair of forms.
pub(crate) const MOST_OPERANDS: usize = 20;

/// An operand's number is its place here: the slots of the form, then those of a pair's second half.
#[derive(Clone)]
pub(crate) struct Operands {
    pub target: Target,
    pub bits: Bits,
    pub first: Encoding,
    /// The Y half of a pair.
    pub second: Option<Encoding>,
    slots: [SlotId; MOST_OPERANDS],
    pub values: [u32; MOST_OPERANDS],
    length: u8,
    /// How many operands belong to `first`.
    pub split: u8,
    pub literal: u64,
    /// 0, 4 or 8 bytes.
    pub literal_size: u8,
    /// The bytes end before the literal does.
    pub is_cut_off: bool,
    /// The suffix is left out, as LLVM leaves it out.
    pub hides_suffix: bool,
}

impl Operands {
    #[inline]
    pub fn new(target: Target, first: Encoding) -> Self {
        Self {
            target,
            bits: Bits::default(),
            first,
            second: None,
            slots: [SlotId::default(); MOST_OPERANDS],
            values: [0; MOST_OPERANDS],
            length: 0,
            split: first.form().slots().len() as u8,
            literal: 0,
            literal_size: 0,
            is_cut_off: false,
            hides_suffix: false,
        }
    }

    /// Fills new operands from `instruction`. Making them in place spares a copy.
    #[inline]
    pub(super) fn read(&mut self, instruction: &Instruction) {
        let (bits, form) = (&instruction.bits, self.form());
        (self.bits, self.second, self.is_cut_off) =
            (*bits, instruction.halves[1], instruction.size < instruction.needs);
        for ((own, value), &id) in self.slots.iter_mut().zip(&mut self.values).zip(form.slots()) {
            (*own, *value) = (id, operand::read(id.get(), bits));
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
        (self.literal, self.literal_size) = (word(0) | word(1) << 32, instruction.needs - size);
    }

    #[inline(never)]
    fn read_rare(&mut self, instruction: &Instruction) {
        for &id in self.second.map_or(&[][..], |half| half.form().slots()) {
            let other_parity = if id.get().has(slot_flag::OTHER_PARITY) { !self.values[0] & 1 } else { 0 };
            self.push(id, operand::read(id.get(), &instruction.bits) | other_parity);
        }
        if self.target.is_true16() {
            modifier::settle_tied_half(self);
        }
        match self.form().image() {
            Some(facts) => image::settle(self, facts),
            None => self.read_literal(instruction),
        }
        if self.form().has(form_flag::HIDES_SUFFIX) {
            self.hides_suffix = true;
            self.hides_suffix =
                reassemble(self.target, &self.text()).is_none_or(|again| again.size == instruction.size);
        }
    }

    #[inline]
    pub fn push(&mut self, slot: SlotId, value: u32) {
        let index = usize::from(self.length);
        (self.slots[index], self.values[index], self.length) = (slot, value, self.length + 1);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length.into()
    }

    #[inline]
    pub fn form(&self) -> &'static Form {
        self.first.form()
    }

    #[inline]
    pub fn halves(&self) -> impl Iterator<Item = Encoding> + use<> {
        [self.first].into_iter().chain(self.second)
    }

    #[inline]
    pub fn slot(&self, index: usize) -> &'static Slot {
        self.slots[index].get()
    }

    /// Each slot, and its value.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&'static Slot, u32)> + Clone {
        self.slots[..self.len()].iter().zip(&self.values).map(|(id, &value)| (id.get(), value))
    }

    pub fn find(&self, word: &str) -> Option<usize> {
        self.iter().position(|(slot, _)| slot.word() == word)
    }

    pub fn find_kind(&self, kind: Kind) -> Option<usize> {
        self.iter().position(|(slot, _)| slot.kind == kind)
    }

    pub fn value_of(&self, word: &str) -> Option<u32> {
        self.find(word).map(|index| self.values[index])
    }

    /// The text of one operand, even of one that is left out.
    pub fn text_of(&self, index: usize) -> String {
        Text::capture(|out| operand::print(out, self, self.slot(index), index))
    }

    /// LLVM's text.
    pub fn text(&self) -> String {
        Text::capture(|out| self.print(out, |_, _, _| {}))
    }

    /// Prints LLVM's text, and calls `piece` after each piece with where it began.
    #[inline]
    pub fn print(&self, out: &mut Text, mut piece: impl FnMut(&Text, usize, Role)) {
        let (mut encoding, mut indices) = (self.first, 0..self.split);
        loop {
            let start = out.len();
            out.push(encoding.opcode.mnemonic().text());
            out.push(if self.hides_suffix { "" } else { encoding.form().suffix() });
            piece(out, start, Role::Mnemonic);
            let is_last = indices.start > 0;
            for index in indices {
                self.print_operand(out, index, &mut piece);
            }
            let Some(second) = self.second.filter(|_| !is_last) else { return };
            let start = out.len();
            out.push(" :: ");
            piece(out, start, Role::Punctuation);
            (encoding, indices) = (second, self.split..self.length);
        }
    }

    #[inline]
    fn print_operand(&self, out: &mut Text, index: u8, piece: &mut impl FnMut(&Text, usize, Role)) {
        let (id, before) = (self.slots[usize::from(index)], out.len());
        let slot = id.get();
        if operand::is_omitted(slot, self.values[usize::from(index)]) {
            return;
        }
        out.separator(id);
        piece(out, before, Role::Punctuation);
        let start = out.len();
        operand::print(out, self, slot, index.into());
        piece(out, start, if slot.has(slot_flag::MODIFIER) { Role::Modifier(index) } else { Role::Operand(index) });
    }
}
