//! Instruction formats: which bits select one, and what AMD calls its fields.

use super::{
    Bits, FIRST_FORMATS, FORMAT_FIELDS, FORMATS, FieldName, FormatTrait, FormatTraits, Processor, Run, Set, run,
};

/// A format by itself, such as `VOP2`, or with the dword that follows it, such as `VOP2+DPP16`.
pub(crate) struct Format {
    pub name: &'static str,
    /// The parts of `name` before and after its `+`. The second may be empty.
    pub base_name: &'static str,
    pub extension_name: &'static str,
    pub(super) traits: FormatTraits,
    /// Formats that the same bits select have the same family, and share their opcode numbers.
    pub(super) family: u8,
    pub processors: Set,
    /// In bytes, without a literal or NSA dwords.
    pub size: u8,
    pub(super) mask: [u32; 4],
    pub(super) value: [u32; 4],
    /// The bits that tell the forms of one opcode apart.
    pub selectors: [u32; 4],
    /// The opcode's two parts, or the two opcodes of a pair.
    pub(super) op: [Run; 2],
    pub is_dual: bool,
    /// The low 8 bits of the fields that can call for a literal. Unused entries are empty.
    pub(super) sources: [Run; 3],
    pub(super) src0: Run,
    /// The values of SRC0 that call for the extra dword, or zeros.
    pub(super) triggers: [u16; 2],
    /// The formats that add a dword to it.
    pub(super) extensions: (u8, u8),
    pub(super) fields: (u16, u8),
}

pub(crate) struct FormatField {
    pub name: FieldName,
    pub lo: u8,
    pub width: u8,
    pub selects_format: bool,
    pub is_opcode: bool,
    pub calls_literal: bool,
}

/// Formats are rows of one table, so their addresses tell them apart.
impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
    }
}

impl Format {
    /// The number of the format that `bits` begin, without an extra dword.
    #[inline(always)]
    pub fn identify(processor: Processor, bits: &Bits) -> Option<u8> {
        let first = FIRST_FORMATS[usize::from(processor.row().generation)][(bits.word(0) >> 23) as usize];
        if FORMATS.get(usize::from(first))?.matches(processor, bits) {
            Some(first)
        } else {
            Self::after(first, processor, bits)
        }
    }

    #[inline(always)]
    fn matches(&self, processor: Processor, bits: &Bits) -> bool {
        let holds = |word: usize| bits.word(word) & self.mask[word] == self.value[word];
        holds(0) && holds(2) && self.processors.has(processor)
    }

    /// The same, where the `first` format that has the top bits does not have the rest.
    #[inline(never)]
    fn after(first: u8, processor: Processor, bits: &Bits) -> Option<u8> {
        let later =
            (first + 1..FORMATS.len() as u8).find(|&number| FORMATS[usize::from(number)].matches(processor, bits));
        // A reserved segment is still a FLAT instruction, as far as its length goes.
        later.or_else(|| (FORMATS[usize::from(first)].has_field(FieldName::Seg)).then_some(first))
    }

    /// The number of `base` with the extra dword that `bits` call for, if they do.
    #[inline]
    pub fn extend(base: u8, processor: Processor, bits: &Bits) -> Option<u8> {
        let format = &FORMATS[usize::from(base)];
        let src0 = format.src0.read(bits) as u16;
        let (first, count) = format.extensions;
        if !(0xe9..=0xfa).contains(&src0) {
            return None;
        }
        let is_it = |other: &Self| other.triggers.contains(&src0) && other.processors.has(processor);
        (first..first + count).find(|&number| is_it(&FORMATS[usize::from(number)]))
    }

    /// Whether the same bits select both, so that they share their opcode numbers.
    #[inline]
    pub fn is_like(&self, other: &Self) -> bool {
        self.family == other.family
    }

    #[inline]
    pub fn has_same_extension(&self, other: &Self) -> bool {
        self.triggers == other.triggers
    }

    /// A quick test that is false for most instructions with no literal.
    #[inline]
    pub fn may_call_literal(&self, bits: &Bits) -> bool {
        self.sources.iter().fold(false, |calls, source| calls | (source.read(bits) >= 254))
    }

    pub fn has(&self, wanted: FormatTrait) -> bool {
        self.traits.contains(wanted as usize)
    }

    pub fn has_field(&self, name: FieldName) -> bool {
        self.fields().iter().any(|field| field.name == name)
    }

    /// Whether it includes an SDWA or DPP dword.
    pub fn is_extended(&self) -> bool {
        self.triggers[0] != 0
    }

    /// Whether non-sequential addresses can follow it.
    pub fn has_nsa(&self) -> bool {
        self.fields().last().is_some_and(|field| field.lo >= 8 * self.size)
    }

    /// Lowest first, with no gaps. NSA addresses lie past its `size`.
    pub fn fields(&self) -> &'static [FormatField] {
        run(&FORMAT_FIELDS, self.fields)
    }

    /// The opcode number in `bits`. For a pair, it is that of half 0 or half 1.
    #[inline]
    pub fn read_op(&self, bits: &Bits, half: usize) -> u16 {
        (if self.is_dual { self.op[half].read(bits) } else { self.op[0].read(bits) | self.op[1].read(bits) }) as u16
    }

    /// The highest opcode number. For a pair, it is that of half 0 or half 1.
    pub fn most_op(&self, half: usize) -> u16 {
        self.read_op(&Bits::from_words([!0; 4]), half)
    }

    /// The bits that select it, its extra dword, or one of an opcode's forms.
    pub fn selecting_bits(&self) -> u128 {
        let trigger = if self.is_extended() { ((1 << self.src0.width) - 1) << self.src0.lo } else { 0 };
        (0..4).fold(trigger, |all, word| all | u128::from(self.mask[word] | self.selectors[word]) << (32 * word))
    }

    #[inline]
    pub fn write_op(&self, bits: &mut Bits, half: usize, op: u16) {
        self.op[half].write(bits, op.into());
        if !self.is_dual {
            self.op[1].write(bits, op.into());
        }
    }
}
