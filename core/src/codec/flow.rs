//! Where a wave goes after an instruction.

use super::{Instruction, OperandValue, RegisterRange};
use crate::isa::{OpcodeTrait, property};

/// Where a wave goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// To the next instruction.
    Next,
    /// To `target`. A function returns this way too, with `s_setpc_b64`.
    Branch {
        /// Where it goes.
        target: Destination,
        /// Whether it may go to the next instruction instead.
        conditional: bool,
    },
    /// Into a function, which is given the address of the next instruction.
    Call(Destination),
    /// Out of a trap handler.
    Return,
    /// The wave ends.
    End,
    /// The opcode is unknown, or the bytes are cut off.
    Unknown,
}

/// Where a branch or a call goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// So many bytes from the instruction's own address.
    Offset(i64),
    /// To the address in a pair of registers.
    Address(RegisterRange),
    /// To an address that it works out when it runs.
    Unknown,
}

impl Instruction {
    /// Where the wave goes after it.
    ///
    /// ```
    /// use wavebits_core::{Destination, Flow, Instruction, Target};
    ///
    /// let branch = Instruction::decode(Target::new("gfx900", "")?, &[0x02, 0x00, 0x84, 0xbf]);
    /// assert_eq!(branch.to_string(), "s_cbranch_scc0 2");
    /// assert_eq!(branch.flow(), Flow::Branch { target: Destination::Offset(12), conditional: true });
    /// # Ok::<(), wavebits_core::TargetError>(())
    /// ```
    pub fn flow(&self) -> Flow {
        let properties = self.properties();
        let has = |property| properties.contains(property);
        if self.halves[0].is_none() || self.size < self.needs {
            Flow::Unknown
        } else if has(property::IS_RETURN) {
            if has(property::IS_INDIRECT_BRANCH) { Flow::Return } else { Flow::End }
        } else if has(property::IS_CALL) {
            Flow::Call(self.destination())
        } else if has(property::IS_BRANCH) {
            Flow::Branch { target: self.destination(), conditional: !has(property::IS_BARRIER) }
        } else {
            Flow::Next
        }
    }

    fn destination(&self) -> Destination {
        let past_end = |bytes: i64| Destination::Offset(bytes.wrapping_add(self.size.into()));
        if let Some(dwords) = self.branch_offset() {
            return past_end(4 * i64::from(dwords));
        }
        let is_relative = self.has(OpcodeTrait::AddsToPc);
        match self.operands().last().map(|operand| operand.value) {
            Some(OperandValue::Registers(pair)) if !is_relative && pair.len() == 2 => Destination::Address(pair),
            // A literal of one dword is sign-extended.
            Some(OperandValue::Literal(bits)) if is_relative && self.size == 8 => past_end((bits as i32).into()),
            Some(OperandValue::Literal(bits) | OperandValue::Inline(bits)) if is_relative => past_end(bits as i64),
            _ => Destination::Unknown,
        }
    }
}
