//! An instruction with its operands laid out, which the encoder, the printer and the rules all work on.

use super::{Role, Text};
use crate::isa::{Bits, Encoding, Form, Kind, OpName, OpcodeTrait, Slot, SlotId, Target, slot_flag};
use crate::operand;
use alloc::string::String;

/// More than any form has, or any pair of forms.
pub(crate) const MOST_OPERANDS: usize = 20;

/// An operand's number is its place here: the slots of the form, then those of a pair's second half.
#[derive(Clone)]
pub(crate) struct Operands {
    pub target: Target,
    pub bits: Bits,
    pub first: Encoding,
    form: &'static Form,
    /// The Y half of a pair.
    pub second: Option<Encoding>,
    pub slots: [SlotId; MOST_OPERANDS],
    pub values: [u32; MOST_OPERANDS],
    pub length: u8,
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
        let form = first.form();
        Self {
            target,
            bits: Bits::default(),
            first,
            form,
            second: None,
            slots: [SlotId::default(); MOST_OPERANDS],
            values: [0; MOST_OPERANDS],
            length: 0,
            split: form.slots().len() as u8,
            literal: 0,
            literal_size: 0,
            is_cut_off: false,
            hides_suffix: false,
        }
    }

    #[inline]
    pub fn push(&mut self, slot: SlotId, value: u32) {
        let index = usize::from(self.length);
        self.slots[index] = slot;
        self.values[index] = value;
        self.length += 1;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length.into()
    }

    #[inline]
    pub fn form(&self) -> &'static Form {
        self.form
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

    /// Whether the opcode has a trait. For a pair, it is the opcode of the X half.
    pub fn has(&self, wanted: OpcodeTrait) -> bool {
        self.first.opcode.has(wanted)
    }

    /// The number of the first operand with this name.
    pub fn index_of(&self, name: OpName) -> Option<usize> {
        self.iter().position(|(slot, _)| slot.name == name)
    }

    /// The value of the first operand with this name.
    pub fn get(&self, name: OpName) -> Option<u32> {
        self.index_of(name).map(|index| self.values[index])
    }

    pub fn find_kind(&self, kind: Kind) -> Option<usize> {
        self.iter().position(|(slot, _)| slot.kind == kind)
    }

    /// The text of one operand, even of one that is left out.
    pub fn text_of(&self, index: usize) -> String {
        Text::capture(|out| operand::print(out, self, self.slot(index), index, self.values[index]))
    }

    /// LLVM's text.
    pub fn text(&self) -> String {
        Text::capture(|out| self.print(out, |_, _, _| {}))
    }

    /// Prints LLVM's text, and calls `piece` after each piece with where it began.
    #[inline(always)]
    pub fn print(&self, out: &mut Text, piece: impl FnMut(&Text, usize, Role)) {
        self.print_visiting(out, piece, |_, _| {});
    }

    /// The same, and gives `visit` each slot with its value, which spares a caller a second loop.
    #[inline(always)]
    pub fn print_visiting(
        &self,
        out: &mut Text,
        mut piece: impl FnMut(&Text, usize, Role),
        mut visit: impl FnMut(&Slot, u32),
    ) {
        let start = out.len();
        out.mnemonic(self.first.opcode.mnemonic(), if self.hides_suffix { "" } else { self.form.suffix() });
        piece(out, start, Role::Mnemonic);
        for (index, (&id, &value)) in self.slots[..self.len()].iter().zip(&self.values).enumerate() {
            if index == usize::from(self.split) {
                self.print_second_mnemonic(out, &mut piece);
            }
            let slot = id.get();
            visit(slot, value);
            if operand::is_omitted(slot, value) {
                continue;
            }
            let before = out.len();
            out.separator(id);
            piece(out, before, Role::Punctuation);
            let start = out.len();
            operand::print(out, self, slot, index, value);
            let index = index as u8;
            piece(out, start, if slot.has(slot_flag::MODIFIER) { Role::Modifier(index) } else { Role::Operand(index) });
        }
    }

    fn print_second_mnemonic(&self, out: &mut Text, piece: &mut impl FnMut(&Text, usize, Role)) {
        let Some(second) = self.second else { return };
        let before = out.len();
        out.push(" :: ");
        piece(out, before, Role::Punctuation);
        let start = out.len();
        out.mnemonic(second.opcode.mnemonic(), second.form().suffix());
        piece(out, start, Role::Mnemonic);
    }
}
