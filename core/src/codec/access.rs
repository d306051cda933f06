//! All the registers that an instruction reads and writes: those of its operands, and the implicit ones.

use super::operand_value::{Reader, is_on, lane_mask};
use super::{Instruction, OperandValue, Register, RegisterRange, RegisterSet};
use crate::isa::{HAS_1024_ADDRESSABLE_VGPRS, Kind, OpName, OpcodeTrait, PropertySet, property, slot_flag, tsflag};
use crate::operand::{MOST_OPERANDS, hwreg};
use alloc::vec::Vec;

/// The id of MODE in `hwreg(…)`.
const HW_REG_MODE: u32 = 1;

impl Instruction {
    /// The registers that it may read, implicit ones too.
    ///
    /// A lane mask is as wide as the wave. A result that may keep old bits in an active lane is also read, so what is
    /// written and not read is replaced in full. The set is empty if the opcode is unknown or the bytes are cut off.
    ///
    /// ```
    /// use wavebits_core::{Instruction, Register, Target};
    ///
    /// let add = Instruction::decode(Target::new("gfx900", "")?, &[0x01, 0x05, 0x00, 0x38]);
    /// assert_eq!(add.to_string(), "v_addc_co_u32_e32 v0, vcc, v1, v2, vcc");
    /// assert_eq!(add.reads().to_string(), "v[1:2], vcc, exec");
    /// assert!(add.writes().contains(Register::VCC_HI));
    /// # Ok::<(), wavebits_core::TargetError>(())
    /// ```
    pub fn reads(&self) -> RegisterSet {
        self.operands().map(|operand| operand.reads).chain(self.implicit_reads(self.implicit())).collect()
    }

    /// The registers that it may write, implicit ones too. See [`reads`](Self::reads).
    pub fn writes(&self) -> RegisterSet {
        self.operands().map(|operand| operand.writes).chain(self.implicit_writes(self.implicit())).collect()
    }

    /// Appends what it reads and then what it writes, and returns where the writes start. It is faster than asking for
    /// both sets.
    pub(crate) fn append_accesses(&self, out: &mut Vec<RegisterRange>) -> usize {
        let Some(reader) = &self.reader() else { return out.len() };
        let properties = implicit(reader);
        let mut writes = [RegisterRange::default(); MOST_OPERANDS];
        let mut count = 0;
        for index in 0..reader.operands.len() {
            for part in 0..reader.parts(index) {
                let operand = reader.operand(index, part);
                out.extend(Some(operand.reads).filter(|range| !range.is_empty()));
                writes[count] = operand.writes;
                count += usize::from(!operand.writes.is_empty());
            }
        }
        out.extend(self.implicit_reads(properties));
        let first_write = out.len();
        out.extend(writes[..count].iter().copied().chain(self.implicit_writes(properties)));
        first_write
    }

    fn implicit_reads(&self, properties: PropertySet) -> impl Iterator<Item = RegisterRange> {
        use property::{USE_EXEC, USE_FLAT_SCR, USE_M0, USE_MODE, USE_SCC, USE_VCC};
        let flat_scratch = RegisterRange::new(Register::FLAT_SCRATCH_LO, 2);
        let rows = [USE_EXEC, USE_VCC, USE_SCC, USE_M0, USE_MODE].into_iter().zip(self.candidates(properties));
        rows.chain([(USE_FLAT_SCR, flat_scratch)]).filter(move |row| properties.contains(row.0)).map(|row| row.1)
    }

    fn implicit_writes(&self, properties: PropertySet) -> impl Iterator<Item = RegisterRange> {
        use property::{DEF_EXEC, DEF_M0, DEF_MODE, DEF_SCC, DEF_VCC};
        let rows = [DEF_EXEC, DEF_VCC, DEF_SCC, DEF_M0, DEF_MODE].into_iter().zip(self.candidates(properties));
        rows.filter(move |row| properties.contains(row.0)).map(|row| row.1)
    }

    /// Whether it reaches registers that are known only when it runs, as `v_movrels_b32` does through M0.
    /// [`reads`](Self::reads) and [`writes`](Self::writes) then hold the registers that an index of 0 gives.
    pub fn is_indexed(&self) -> bool {
        self.properties().contains(property::IS_INDEXED)
    }

    /// Whether it may read a lane that EXEC leaves out.
    pub(crate) fn reads_inactive_lanes(&self) -> bool {
        let fetches_inactive =
            || self.operands().any(|it| it.name == OpName::Fi.text() && it.value != OperandValue::Immediate(0));
        self.has(OpcodeTrait::ReadsInactiveLanes) || self.tsflags() & tsflag::DPP != 0 && fetches_inactive()
    }

    /// The same instruction after `s_set_vgpr_msb setting`, which gives gfx1250's VGPRs their top two bits. Its
    /// operands then hold the real registers, and its text stays as it is. Other processors ignore the setting.
    #[must_use]
    pub fn with_vgpr_msb(self, setting: u8) -> Self {
        let applies = HAS_1024_ADDRESSABLE_VGPRS.has(self.target) && !self.has(OpcodeTrait::IgnoresVgprMsb);
        Self { vgpr_msb: if applies { setting } else { 0 }, ..self }
    }

    /// For `s_set_vgpr_msb`, the setting that it leaves for the instructions after it.
    pub fn sets_vgpr_msb(&self) -> Option<u8> {
        self.has(OpcodeTrait::SetsVgprMsb).then(|| self.bits.0[0])
    }

    /// EXEC, VCC, SCC, M0 and MODE.
    fn candidates(&self, properties: PropertySet) -> [RegisterRange; 5] {
        let exec = match properties.contains(property::EXEC_LO_ONLY) {
            true => Register::EXEC_LO.into(),
            false => lane_mask(self.target, Register::EXEC_LO),
        };
        [
            exec,
            lane_mask(self.target, Register::VCC_LO),
            Register::SCC.into(),
            Register::M0.into(),
            Register::MODE.into(),
        ]
    }

    fn implicit(&self) -> PropertySet {
        self.reader().as_ref().map_or(PropertySet::EMPTY, implicit)
    }
}

/// An instruction's properties, with the implicit registers that depend on its operands settled.
fn implicit(Reader { operands, properties, .. }: &Reader) -> PropertySet {
    let mut properties = *properties;
    if is_on(operands, OpName::Gds) {
        properties = properties | PropertySet::of(&[property::USE_M0]);
    }
    for (slot, value) in operands.iter() {
        if slot.kind == Kind::Hwreg && hwreg::split(value)[0] != HW_REG_MODE {
            properties = properties - PropertySet::of(&[property::USE_MODE, property::DEF_MODE]);
        }
        // An SDWA compare that can name its result writes VCC only if it names that.
        if slot.has(slot_flag::PRESENT_BIT) {
            properties = properties - PropertySet::of(&[property::DEF_VCC]);
        }
    }
    properties
}
