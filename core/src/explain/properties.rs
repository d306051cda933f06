//! What LLVM's passes know about an instruction, and why.

use super::Explanation;
use crate::isa::{FormatTrait, OpName, OpcodeTrait, property, tsflag};
use crate::operand::Operands;

/// Why an instruction has a property, or lacks one that a reader might expect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Reason {
    /// LLVM's name for the property.
    pub name: &'static str,
    /// Whether the instruction has it.
    pub holds: bool,
    /// One or two sentences.
    pub text: &'static str,
}

impl Explanation {
    /// A pair has the implicit operands of both halves.
    pub(super) fn add_properties(&mut self, operands: &Operands) {
        for (property, name) in operands.halves().flat_map(|half| half.form().properties().iter()) {
            let (list, shown) = match name.split_once(':') {
                Some(("use", register)) => (&mut self.implicit_uses, register),
                Some((_, register)) => (&mut self.implicit_defs, register),
                None => (&mut self.properties, name),
            };
            if !list.contains(&shown) {
                list.push(shown);
                self.reasons.extend(why(property, operands).map(|text| Reason { name, holds: true, text }));
            }
        }
        if let Some((name, text)) = why_not(operands).filter(|(name, _)| !self.properties.contains(name)) {
            self.reasons.push(Reason { name, holds: false, text });
        }
    }
}

/// Why an instruction has `property`. An implicit operand needs no reason.
///
/// The meanings are those of LLVM's `MCInstrDesc.h`. The hook is `AdjustInstrPostInstrSelection`, in
/// `SIISelLowering.cpp`.
fn why(property: usize, operands: &Operands) -> Option<&'static str> {
    use property::*;
    let properties = operands.form().properties();
    let is_image = properties.tsflags & tsflag::IMAGE != 0;
    // LLVM gives plain LDS stores the flag of an atomic.
    let is_atomic = properties.tsflags & (tsflag::IS_ATOMIC_RET | tsflag::IS_ATOMIC_NO_RET) != 0
        && properties.iter().any(|(own, _)| own == MAY_LOAD);
    Some(match property {
        HAS_POST_ISEL_HOOK if !is_image => {
            "After selection, a hook copies to VGPRs any scalar operands that the constant bus cannot carry."
        }
        // `adjustWritemask` leaves 16-bit data alone.
        HAS_POST_ISEL_HOOK if operands.has(OpcodeTrait::DropsChannels) && operands.get(OpName::D16) != Some(1) => {
            "After selection, an image load or sample can drop its unused channels. In r248657 the hook then narrowed \
                 the result. Now `PostISelFolding` does that, and the hook aligns the address."
        }
        HAS_POST_ISEL_HOOK => "After selection, a hook aligns the address registers, on processors that need it.",
        HAS_SIDE_EFFECTS if operands.has(OpcodeTrait::ReadsHwreg) => {
            "A hardware register such as a cycle counter changes by itself, so two reads must not be moved or merged."
        }
        HAS_SIDE_EFFECTS => {
            "It counts as doing more than its operands show, so the compiler does not drop it as unused."
        }
        MAY_LOAD | MAY_STORE if is_atomic => {
            "An atomic both reads and writes memory, so it keeps its order with accesses that may touch the same place."
        }
        MAY_LOAD => "It counts as reading memory, so it stays behind stores that may touch the same place.",
        MAY_STORE => "It counts as writing memory, so it keeps its order with accesses that may touch the same place.",
        IS_BRANCH => "It can go on at another place in the function.",
        IS_INDIRECT_BRANCH => "It counts as a jump to a computed address, and not to a label.",
        IS_CALL => "It saves the return address and jumps. The callee may change registers.",
        IS_RETURN => "It counts as a return, so control does not go on in this function.",
        IS_TERMINATOR => "It stands at the end of a basic block.",
        IS_BARRIER => "Control never falls through to the next instruction. This has nothing to do with `s_barrier`.",
        IS_COMMUTABLE => {
            "The compiler may try to swap two sources, perhaps under another opcode. That does not always succeed."
        }
        IS_CONVERGENT => {
            "It counts as depending on which lanes or waves run it together, so it cannot move under a new condition."
        }
        MAY_RAISE_FPEXCEPTION => {
            "It counts as able to raise a floating-point exception, which matters to strict floating point."
        }
        _ => return None,
    })
}

/// A property that a reader might expect, and why an instruction lacks it.
fn why_not(operands: &Operands) -> Option<(&'static str, &'static str)> {
    const HOOK: &str = "hasPostISelHook";
    let form = operands.form();
    let has_flag = |flags: u64| form.properties().tsflags & flags != 0;
    Some(match () {
        _ if operands.has(OpcodeTrait::ReadsHwreg) => ("mayLoad", "A hardware register is not memory."),
        _ if form.format().has(FormatTrait::ShortVectorAlu) && !operands.has(OpcodeTrait::MovesBetweenLanes) => {
            (HOOK, "The hook is for the 64-bit forms. In the 32-bit form, only the field SRC0 can name an SGPR.")
        }
        _ if has_flag(tsflag::DS | tsflag::FLAT) && has_flag(tsflag::IS_ATOMIC_RET) => {
            (HOOK, "In r248657 the hook made an atomic non-returning if its result was unused. It no longer does that.")
        }
        _ => return None,
    })
}
