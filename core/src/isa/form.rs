//! One way to write and encode an instruction, apart from its mnemonic and opcode.

use super::{
    BitSet, Bits, FORMATS, Format, IMAGES, PATTERNS, PROPERTIES, PROPERTY_COUNT, PROPERTY_NAMES, SLOT_LISTS, SUFFIXES,
    SlotId, Target, run,
};

pub(crate) mod form_flag {
    /// Its `vcc` operands can be left out, all together.
    pub const VCC_OPTIONAL: u16 = 1;
    pub const READS_VCC: u16 = 1 << 1;
    pub const READS_VCC_LO: u16 = 1 << 2;
    pub const READS_M0: u16 = 1 << 3;
    /// It may read one scalar value, where other instructions may read two.
    pub const NARROW_BUS: u16 = 1 << 4;
    /// `m0` as its lane select does not use the constant bus.
    pub const M0_IS_FREE: u16 = 1 << 5;
    /// The first half of a pair.
    pub const X: u16 = 1 << 6;
    /// The second half of a pair.
    pub const Y: u16 = 1 << 7;
    /// A half that reads its destination as a third source.
    pub const ACCUMULATES: u16 = 1 << 8;
    /// Another form may have the same fixed bits, and the values of the operands decide between them.
    pub const CHOSEN_BY_VALUE: u16 = 1 << 9;
    /// An earlier form may take the same text.
    pub const SHADOWED: u16 = 1 << 10;
    /// LLVM prints no suffix for it. We print one where the text would give an earlier form without.
    pub const HIDES_SUFFIX: u16 = 1 << 11;
    /// Its accumulator is its result, or lies apart from it.
    pub const NO_OVERLAP: u16 = 1 << 12;
    /// It has a mandatory constant or image addresses, which can follow it whatever its sources are.
    pub const TRAILS: u16 = 1 << 13;
    /// Its last operand is the target of a branch.
    pub const BRANCHES: u16 = 1 << 14;
}

/// The TSFlags that the rules ask about.
pub(crate) mod tsflag {
    /// VOP1, VOP2, VOPC, VOP3, VOP3P and SDWA.
    pub const USES_CONSTANT_BUS: u64 = 0b1111 << 7 | 1 << 12 | 1 << 14;
    pub const MTBUF: u64 = 1 << 18;
}

pub(crate) mod image_trait {
    pub const STORE: u16 = 1;
    pub const ATOMIC: u16 = 1 << 1;
    pub const X2: u16 = 1 << 2;
    pub const SAMPLER: u16 = 1 << 3;
    pub const GATHER4: u16 = 1 << 4;
    pub const GRADIENTS: u16 = 1 << 5;
    pub const G16: u16 = 1 << 6;
    pub const COORDINATES: u16 = 1 << 7;
    /// It has a level of detail, a clamp or a mip level after its coordinates.
    pub const LOD: u16 = 1 << 8;
    pub const MSAA: u16 = 1 << 9;
    pub const BVH: u16 = 1 << 10;
    pub const A16: u16 = 1 << 11;
}

pub(crate) struct Form {
    pub format: u8,
    pub(super) suffix: u8,
    pub accepts: u8,
    /// The [modes](Target::mode) in which text can choose it.
    pub(super) assembles: u8,
    /// The modes in which bytes read as it.
    pub(super) decodes: u8,
    pub(super) properties: u16,
    pub flags: u16,
    pub(super) image: u16,
    pub(super) pattern: u16,
    pub(super) slots: (u16, u8),
}

/// The bits of a form that no operand decides.
pub(crate) struct Pattern {
    pub fixed: [u32; 4],
    /// The bits of its opcode and its operands, and those past its format.
    pub free: [u32; 4],
    /// How many of the bits that tell forms apart are free.
    pub open_selectors: u8,
}

pub(crate) struct Properties {
    pub tsflags: u64,
    pub(super) set: BitSet<{ PROPERTY_COUNT.div_ceil(64) }>,
}

/// What the size of an image instruction's data and address depends on.
pub(crate) struct Image {
    /// Offsets, bias and depth to compare, which come before the gradients and coordinates.
    pub extra_arguments: u8,
    pub traits: u16,
    /// A bit for each number of data dwords that it can have.
    pub data: u16,
    /// Numbers in [`ADDRESS_SHAPES`](super::ADDRESS_SHAPES), those with the fewest operands first.
    pub addresses: &'static [u8],
}

impl Pattern {
    /// The bits that are not free, and differ from the fixed ones.
    #[inline]
    pub fn strays(&self, bits: &Bits) -> [u32; 4] {
        let stray = |word| (bits.word(word) ^ self.fixed[word]) & !self.free[word];
        [stray(0), stray(1), stray(2), stray(3)]
    }
}

impl Properties {
    /// Such as `mayLoad`, and implicit operands such as `use:EXEC` and `def:SCC`.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let set = self.set;
        PROPERTY_NAMES.iter().enumerate().filter(move |(bit, _)| set.contains(*bit)).map(|(_, name)| *name)
    }
}

impl Form {
    #[inline]
    pub fn format(&self) -> &'static Format {
        &FORMATS[usize::from(self.format)]
    }

    #[inline]
    pub fn suffix(&self) -> &'static str {
        SUFFIXES[usize::from(self.suffix)]
    }

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    pub fn assembles_on(&self, target: Target) -> bool {
        self.assembles >> target.mode() & 1 == 1
    }

    #[inline]
    pub fn decodes_on(&self, target: Target) -> bool {
        self.decodes >> target.mode() & 1 == 1
    }

    #[inline]
    pub fn properties(&self) -> &'static Properties {
        &PROPERTIES[usize::from(self.properties)]
    }

    #[inline]
    pub fn image(&self) -> Option<&'static Image> {
        IMAGES.get(usize::from(self.image).checked_sub(1)?)
    }

    #[inline]
    pub fn pattern(&self) -> &'static Pattern {
        &PATTERNS[usize::from(self.pattern)]
    }

    /// Its operands, then its modifiers, in the order they are written.
    #[inline]
    pub fn slots(&self) -> &'static [SlotId] {
        run(&SLOT_LISTS, self.slots)
    }
}
