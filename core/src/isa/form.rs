//! One way to write and encode an instruction, apart from its mnemonic and opcode.

use super::{
    BitSet, Bits, FORMATS, Format, IMAGES, PATTERNS, PROPERTIES, PROPERTY_COUNT, PROPERTY_NAMES, SLOT_LISTS, SUFFIXES,
    Set, Slot, SlotId, Target, run,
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
    /// Its first operand is a result and a source.
    pub const TIED_FIRST: u16 = 1 << 8;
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
    /// Its second operand is a result and a source.
    pub const TIED_SECOND: u16 = 1 << 15;
}

/// The TSFlags that code asks about.
pub(crate) mod tsflag {
    /// VOP1, VOP2, VOPC, VOP3, VOP3P and SDWA.
    pub const USES_CONSTANT_BUS: u64 = 0b1111 << 7 | 1 << 12 | 1 << 14;
    pub const SALU: u64 = 1;
    pub const DPP: u64 = 1 << 15;
    pub const MUBUF: u64 = 1 << 17;
    pub const MTBUF: u64 = 1 << 18;
    pub const SMRD: u64 = 1 << 19;
    pub const EXP: u64 = 1 << 23;
    pub const LDSDIR: u64 = 1 << 28;
    /// MIMG, VIMAGE and VSAMPLE.
    pub const IMAGE: u64 = 0b111 << 20;
    pub const FLAT: u64 = 1 << 24;
    pub const DS: u64 = 1 << 25;
    pub const FLAT_GLOBAL: u64 = 1 << 51;
    pub const FLAT_SCRATCH: u64 = 1 << 56;
    pub const IS_ATOMIC_NO_RET: u64 = 1 << 57;
    pub const IS_ATOMIC_RET: u64 = 1 << 58;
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
    /// For each field of `s_set_vgpr_msb`, four bits: the place of the operand that it extends.
    pub(super) vgpr_msb: u16,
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

/// A set of the constants in [`property`](super::property).
pub(crate) type PropertySet = BitSet<{ PROPERTY_COUNT.div_ceil(64) }>;

/// What LLVM says of a form.
pub(crate) struct Properties {
    pub tsflags: u64,
    pub(super) set: PropertySet,
}

/// A row of `corrections.txt`.
pub(crate) struct Correction {
    pub processors: Set,
    pub added: PropertySet,
    pub removed: PropertySet,
}

/// What the size of an image instruction's data and address depends on.
pub(crate) struct ImageInfo {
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
        self.iter().map(|(_, name)| name)
    }

    /// Each as its constant in [`property`](super::property), with its name.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &'static str)> + use<> {
        let set = self.set;
        PROPERTY_NAMES.into_iter().enumerate().filter(move |(bit, _)| set.contains(*bit))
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
    pub fn image(&self) -> Option<&'static ImageInfo> {
        IMAGES.get(usize::from(self.image).checked_sub(1)?)
    }

    #[inline]
    pub fn pattern(&self) -> &'static Pattern {
        &PATTERNS[usize::from(self.pattern)]
    }

    /// The field of `s_set_vgpr_msb` that extends the operand at `place`.
    pub fn vgpr_msb_field(&self, place: usize) -> Option<u32> {
        (0..4).find(|field| usize::from(self.vgpr_msb >> (4 * field) & 15) == place)
    }

    /// Its operands, then its modifiers, in the order they are written.
    #[inline]
    pub fn slots(&self) -> &'static [SlotId] {
        run(&SLOT_LISTS, self.slots)
    }

    /// The rows of those slots.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &'static Slot> + ExactSizeIterator + Clone + use<> {
        self.slots().iter().map(|id| id.get())
    }
}
