//! One instruction: its bytes, and the table rows that give them meaning.

use crate::isa::{Bits, Encoding, FORMATS, Format, Opcode, OpcodeTrait, PropertySet, Target, form_flag};
use crate::operand::Operands;

/// One instruction of one target. `Display` gives its text.
///
/// To learn what it does, ask for its [`opcode`](Self::opcode), its [`operands`](Self::operands), what it
/// [`reads`](Self::reads) and [`writes`](Self::writes), and its [`flow`](Self::flow).
///
/// ```
/// use wavebits_core::{Instruction, Status, Target};
///
/// let target = Target::new("gfx900", "")?;
/// let instruction = Instruction::decode(target, &[0x01, 0x05, 0x00, 0x02]);
/// assert_eq!(instruction.to_string(), "v_add_f32_e32 v0, v1, v2");
/// assert_eq!(instruction.status(), Status::Ok);
/// # Ok::<(), wavebits_core::TargetError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub(super) target: Target,
    pub(super) bits: Bits,
    pub(super) size: u8,
    /// The size that it has when it is not cut off.
    pub(super) needs: u8,
    pub(super) format: Option<u8>,
    /// Only a pair has a second half.
    pub(super) halves: [Option<Encoding>; 2],
    /// The setting of `s_set_vgpr_msb` that it runs under.
    pub(super) vgpr_msb: u8,
}

impl Instruction {
    /// The instruction that the encoder has laid out.
    #[inline]
    pub(crate) fn encoded(operands: &Operands, size: u8) -> Self {
        let format = Some(operands.form().format);
        let halves = [Some(operands.first), operands.second];
        Self { target: operands.target, bits: operands.bits, size, needs: size, format, halves, vgpr_msb: 0 }
    }

    /// The target that it was decoded or assembled for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Its bytes, in memory order.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bits.0[..usize::from(self.size)]
    }

    /// Its opcode, or `None` if the target has no such instruction. For a VOPD pair it is that of the first half.
    #[inline]
    pub fn opcode(&self) -> Option<Opcode> {
        self.halves[0].map(|encoding| encoding.opcode)
    }

    /// The opcode of the second half of a VOPD pair.
    pub fn second_opcode(&self) -> Option<Opcode> {
        self.halves[1].map(|encoding| encoding.opcode)
    }

    /// Whether its opcode has a trait.
    pub(crate) fn has(&self, wanted: OpcodeTrait) -> bool {
        self.opcode().is_some_and(|opcode| opcode.has(wanted))
    }

    /// Its properties, with our corrections to LLVM's. A pair has those of both halves.
    pub(crate) fn properties(&self) -> PropertySet {
        let halves = self.halves.into_iter().flatten();
        halves.fold(PropertySet::EMPTY, |all, half| all | half.properties(self.target.processor()))
    }

    /// LLVM's TSFlags. A pair has those of its first half.
    pub(crate) fn tsflags(&self) -> u64 {
        self.halves[0].map_or(0, |half| half.form().properties().tsflags)
    }

    /// The mnemonic without a suffix such as `_e32`, or `None` if the opcode is unknown.
    #[inline]
    pub fn mnemonic(&self) -> Option<&'static str> {
        self.opcode().map(Opcode::name)
    }

    /// For a branch, the signed distance in dwords from the next instruction. It is always the last operand.
    #[inline(always)]
    pub fn branch_offset(&self) -> Option<i16> {
        let form = Some(self.halves[0]?.form()).filter(|form| form.has(form_flag::BRANCHES))?;
        Some(form.slots().last()?.get().gather(&self.bits) as i16)
    }

    /// Its format, with the dword that follows it if it has one.
    #[inline]
    pub(crate) fn format(&self) -> Option<&'static Format> {
        self.format.map(|format| &FORMATS[usize::from(format)])
    }

    /// Whether it has the opcode and the form of `other`.
    pub(crate) fn has_form_of(&self, other: &Self) -> bool {
        self.halves == other.halves
    }

    /// The size that it has when it is not cut off.
    pub(crate) fn full_size(&self) -> usize {
        self.needs.into()
    }

    /// Its bytes, with zeros after them.
    pub(crate) fn bits(&self) -> &Bits {
        &self.bits
    }
}
