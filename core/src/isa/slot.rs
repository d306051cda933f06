//! An operand or a modifier of a form: its syntax, and where its value lies.

use super::{Bits, OpName, RUNS, SLOTS, Target, run};

/// Each has a file in `operand`, which says how it is read, printed and checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Register,
    ExportSource,
    ImageData,
    ImageAddress,
    /// A dword, or two, that always follows the instruction.
    Constant,
    Vcc,
    Token,
    Flag,
    /// A positional number.
    Integer,
    /// `word:number`.
    Number,
    Branch,
    BitArray,
    /// `word:NAME`.
    Named,
    Omod,
    CachePolicy,
    DppCtrl,
    Dpp8,
    BoundCtrl,
    Hwreg,
    Sendmsg,
    Waitcnt,
    Depctr,
    DelayAlu,
    GprIdx,
    Version,
    Swizzle,
    Format,
    ExportTarget,
    Attribute,
    Parameter,
}

/// How an operand reads a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    I16,
    I32,
    I64,
    F16,
    Bf16,
    F32,
    F64,
    V2i16,
    V2f16,
    /// An inline constant goes to both halves.
    V2f16Splat,
    V2f16NoInline,
    V2bf16,
    V2i32,
    V2f32,
}

pub(crate) mod slot_flag {
    pub const RESULT: u16 = 1;
    /// It comes after the operands, and begins with its keyword.
    pub const MODIFIER: u16 = 1 << 1;
    pub const OPTIONAL: u16 = 1 << 2;
    /// It is printed even with its default value.
    pub const ALWAYS: u16 = 1 << 3;
    pub const SIGNED: u16 = 1 << 4;
    /// A constant that is a plain 32-bit number.
    pub const PLAIN: u16 = 1 << 5;
    /// A constant that is an offset too large for its field.
    pub const OFFSET: u16 = 1 << 6;
    /// A DPP control of a 64-bit operation, which can only share a lane within its row.
    pub const RESTRICTED: u16 = 1 << 7;
    /// SDWA marks scalar sources, where other formats mark vector ones.
    pub const SCALAR_BIT: u16 = 1 << 8;
    /// SDWA's SD bit says whether SDST is used. Without it, the register is `vcc`.
    pub const PRESENT_BIT: u16 = 1 << 9;
    /// Bit 7 of a VGPR's number selects its half.
    pub const HALF_IN_CODE: u16 = 1 << 10;
    /// Its lowest bit is the opposite of the other destination's.
    pub const OTHER_PARITY: u16 = 1 << 11;
    /// The hardware fetches a literal when this field says so.
    pub const CALLS_LITERAL: u16 = 1 << 12;
    /// A flag that cannot be spelled with `no` before it.
    pub const HAS_NO_NEGATION: u16 = 1 << 13;
}

/// What a register operand can take.
pub(crate) mod takes {
    pub const VGPR: u32 = 1;
    pub const AGPR: u32 = 1 << 1;
    /// Vector registers that start at an odd number.
    pub const ODD: u32 = 1 << 2;
    /// Vector registers from 128.
    pub const HIGH: u32 = 1 << 3;
    /// Halves of vector registers, and no whole ones.
    pub const HALF: u32 = 1 << 4;
    pub const SGPR: u32 = 1 << 5;
    /// `vcc`, and the other pairs among the scalar registers.
    pub const VCC: u32 = 1 << 6;
    pub const EXEC: u32 = 1 << 7;
    pub const EXEC_HI: u32 = 1 << 8;
    pub const M0: u32 = 1 << 9;
    pub const NULL: u32 = 1 << 10;
    pub const APERTURE: u32 = 1 << 11;
    /// `src_scc`, and the other values that are read like inline constants.
    pub const SCC: u32 = 1 << 12;
    pub const SCRATCH_LO: u32 = 1 << 13;
    pub const SCRATCH_HI: u32 = 1 << 14;
    pub const LDS_DIRECT: u32 = 1 << 15;
    pub const INLINE: u32 = 1 << 16;
    pub const FLOAT: u32 = 1 << 17;
    pub const LITERAL: u32 = 1 << 18;
    pub const LITERAL64: u32 = 1 << 19;
    /// An expression that has no value yet.
    pub const SYMBOL: u32 = 1 << 20;
    pub const NEG: u32 = 1 << 21;
    pub const ABS: u32 = 1 << 22;
    pub const SEXT: u32 = 1 << 23;
    /// It has no bits for `neg` and `abs`, but applies them to a constant.
    pub const FOLD: u32 = 1 << 24;
    /// It has no bit for `sext`, and ignores it on a constant.
    pub const FOLD_SEXT: u32 = 1 << 25;
    /// The inline constant 1 / 2π.
    pub const INV_2PI: u32 = 1 << 26;
}

/// `width` bits of a value, from its bit `from`, lie at bit `lo` of the instruction.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub from: u8,
    pub lo: u8,
    pub width: u8,
    /// The same as a rotation within a dword, and a mask of the value, which take fewer steps to apply.
    rotation: u8,
    mask: u32,
}

impl Run {
    pub(super) const fn new(from: u8, lo: u8, width: u8) -> Self {
        Self { from, lo, width, rotation: lo.wrapping_sub(from) % 32, mask: (((1u64 << width) - 1) << from) as u32 }
    }

    /// Its part of the value.
    #[inline(always)]
    pub(super) fn read(&self, bits: &Bits) -> u32 {
        bits.word(usize::from(self.lo / 32)).rotate_right(self.rotation.into()) & self.mask
    }

    /// Sets those of its bits that are set in `value`.
    #[inline(always)]
    pub(super) fn write(&self, bits: &mut Bits, value: u32) {
        bits.merge_word(usize::from(self.lo / 32), (value & self.mask).rotate_left(self.rotation.into()));
    }
}

pub(crate) struct Slot {
    pub kind: Kind,
    pub name: OpName,
    pub flags: u16,
    pub constant: Type,
    /// 0 for a lane mask, whose width follows the wave.
    pub(super) dwords: u8,
    /// For a register, what it [`takes`]. For other kinds, a bit for each value below 32 that is allowed.
    pub takes: u32,
    /// Bits that are always set in the value, and are not encoded. For a number, the bias that is added to it.
    pub implied: u16,
    /// The range of a number. `i32::MIN` and `i32::MAX` mean that any number is accepted, and truncated.
    pub min: i32,
    pub max: i32,
    pub default: u8,
    /// The largest number that prints in decimal. 255 means all, and 0 none.
    pub decimal: u8,
    /// How many elements of an array are printed.
    pub count: u8,
    pub(super) runs: (u16, u8),
    /// A copy of its first run, since most slots have no other. It is empty if there is none.
    pub(super) first: Run,
}

/// A slot in a form's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SlotId(pub(super) u16);

impl SlotId {
    #[inline]
    pub fn get(self) -> &'static Slot {
        &SLOTS[usize::from(self.0 & 0x7fff)]
    }

    #[inline]
    pub fn follows_comma(self) -> bool {
        self.0 >> 15 == 1
    }
}

impl Slot {
    /// Its name as text, to parse and to print.
    #[inline]
    pub fn word(&self) -> &'static str {
        self.name.text()
    }

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    pub fn takes(&self, class: u32) -> bool {
        self.takes & class != 0
    }

    /// Whether a value of a kind other than a register is allowed.
    #[inline]
    pub fn allows(&self, value: u32) -> bool {
        self.takes == !0 || self.takes.checked_shr(value).is_some_and(|rest| rest & 1 == 1)
    }

    #[inline]
    pub fn dwords(&self, target: Target) -> u32 {
        if self.dwords == 0 { 1 + u32::from(target.is_wave64()) } else { self.dwords.into() }
    }

    /// The same register slot, but that it takes none of `classes`.
    pub fn without(&self, classes: u32) -> Self {
        Self { takes: self.takes & !classes, ..*self }
    }

    pub fn is_lane_mask(&self) -> bool {
        self.kind == Kind::Register && self.dwords == 0
    }

    #[inline]
    pub fn runs(&self) -> &'static [Run] {
        run(&RUNS, self.runs)
    }

    /// The bits of the value that have a place in the instruction.
    #[inline]
    pub fn value_mask(&self) -> u32 {
        self.runs().iter().fold(0, |mask, run| mask | run.mask)
    }

    #[inline]
    pub fn gather(&self, bits: &Bits) -> u32 {
        match self.runs.1 {
            ..=1 => self.first.read(bits),
            _ => self.runs().iter().fold(0, |value, run| value | run.read(bits)),
        }
    }

    #[inline]
    pub fn scatter(&self, bits: &mut Bits, value: u32) {
        match self.runs.1 {
            ..=1 => self.first.write(bits, value),
            _ => self.runs().iter().for_each(|run| run.write(bits, value)),
        }
    }
}
