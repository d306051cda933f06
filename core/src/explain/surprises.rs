//! Warns of legal code that is unlikely to do what was meant.

use super::Explanation;
use crate::codec::{Instruction, Origin};
use crate::isa::{self, Kind, OpcodeTrait};
use crate::lanes::Multiplication;
use crate::operand::glossary::read_bits;
use crate::operand::{Operands, Typed};
use crate::syntax::Level;
use alloc::format;

impl Explanation {
    pub(super) fn note_surprises(&mut self, instruction: &Instruction, operands: &Operands, origin: Option<&Origin>) {
        self.note_branch(instruction, origin);
        self.note_unread_bits(operands);
        self.note_broadcast(instruction);
        self.note_clause(operands);
    }

    /// The bug is LLVM's feature `offset-3f-bug`.
    fn note_branch(&mut self, instruction: &Instruction, origin: Option<&Origin>) {
        let Some(offset) = instruction.branch_offset() else { return };
        if i64::from(offset) == isa::FAULTY_OFFSET && super::size::may_grow(instruction) {
            let message = "gfx10.1 mishandles a branch with the offset 0x3f. Given a label, the assembler avoids it with an `s_nop`.";
            self.note(Level::Warning, message.into());
        }
        if let Some(Typed::Integer(typed @ 0x8000..)) = origin.and_then(|origin| origin.operands.last()?.value) {
            self.note(
                Level::Warning,
                format!("The offset is signed, so {typed} reads as {offset} and this jumps backwards."),
            );
        }
    }

    /// The assembler takes any 16 bits, though the hardware may read fewer.
    fn note_unread_bits(&mut self, operands: &Operands) {
        let Some(value) = operands.find_kind(Kind::Integer).map(|index| operands.values[index]) else { return };
        let mask = read_bits(operands);
        let read = value & mask;
        if read != value {
            let processor = operands.target.processor().name();
            let message = format!("{processor} reads only the bits {mask:#x} here, so {value:#x} acts as {read:#x}.");
            self.note(Level::Warning, message);
        }
    }

    /// A clause has 2 to 63 instructions (RDNA 1 and 2 12.5, RDNA 3 and 4 16.5, CDNA 5 15.5).
    fn note_clause(&mut self, operands: &Operands) {
        let length = (operands.values[0] & 63) + 1;
        if operands.has(OpcodeTrait::StartsClause) && !(2..=63).contains(&length) {
            let message = format!("This asks for a clause of {length}, and AMD's manuals allow 2 to 63 instructions.");
            self.note(Level::Warning, message);
        }
    }

    /// A broadcast must stay within the blocks that there are (CDNA 3 7.1.5.1, CDNA 4 7.1.6.1).
    fn note_broadcast(&mut self, instruction: &Instruction) {
        let Some(Multiplication { blocks, broadcast: Some([group, source]), .. }) = Multiplication::of(instruction)
        else {
            return;
        };
        let fault = match () {
            _ if group > blocks => format!("CBSZ asks for groups of {group} blocks, and this instruction has {blocks}"),
            _ if source >= group => format!("ABID picks block {source}, and with this CBSZ the last is {}", group - 1),
            _ => return,
        };
        self.note(Level::Warning, fault + ". AMD's manuals define no result for that.");
    }
}
