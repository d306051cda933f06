//! What LLVM's passes know about an instruction, and why.

use super::Explanation;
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

const HOOK: &str = "hasPostISelHook";

impl Explanation {
    /// A pair has the implicit operands of both halves.
    pub(super) fn add_properties(&mut self, operands: &Operands) {
        for name in operands.halves().flat_map(|half| half.form().properties().names()) {
            let (list, name) = match name.split_once(':') {
                Some(("use", register)) => (&mut self.implicit_uses, register),
                Some((_, register)) => (&mut self.implicit_defs, register),
                None => (&mut self.properties, name),
            };
            if !list.contains(&name) {
                list.push(name);
            }
        }
        let mnemonic = operands.first.opcode.mnemonic().text();
        for &name in &self.properties {
            self.reasons.push(Reason { name, holds: true, text: self.why(name, mnemonic) });
        }
        if let Some((name, text)) = self.why_not(mnemonic).filter(|(name, _)| !self.properties.contains(name)) {
            self.reasons.push(Reason { name, holds: false, text });
        }
    }

    fn has_flag(&self, names: &[&str]) -> bool {
        self.flags.iter().any(|flag| names.contains(flag))
    }

    fn why(&self, name: &str, mnemonic: &str) -> &'static str {
        let is_image = self.has_flag(&["MIMG", "VIMAGE", "VSAMPLE"]);
        // LLVM gives plain LDS stores the flag of an atomic.
        let is_atomic = self.has_flag(&["IsAtomicRet", "IsAtomicNoRet"]) && self.properties.contains(&"mayLoad");
        match name {
            HOOK if !is_image => {
                "Selection may leave more scalar operands than the constant bus carries, so a hook copies some to VGPRs."
            }
            HOOK if ["image_load", "image_sample"].iter().any(|start| mnemonic.starts_with(start)) => {
                "After selection, an image load or sample can drop its unused channels. In r248657 the hook then narrowed \
                 the result. Now `PostISelFolding` does that, and the hook aligns the address."
            }
            HOOK => "After selection, a hook aligns the address registers, on processors that need it.",
            "hasSideEffects" if mnemonic.starts_with("s_getreg") => {
                "A hardware register such as a cycle counter changes by itself, so two reads must not be moved or merged."
            }
            "hasSideEffects" => {
                "It counts as doing more than its operands show, so the compiler does not move or drop it."
            }
            "mayLoad" | "mayStore" if is_atomic => {
                "An atomic both reads and writes memory, so other accesses keep their order around it."
            }
            "mayLoad" => "It counts as reading memory, so it stays behind stores that may touch the same place.",
            "mayStore" => {
                "It counts as writing memory, so it keeps its order with accesses that may touch the same place."
            }
            "isBranch" => "It can go on at another place in the function.",
            "isIndirectBranch" => "Its target is computed, so the compiler cannot read it from the instruction.",
            "isCall" => "It saves the return address and jumps. The callee may change registers.",
            "isReturn" => "It leaves the program.",
            "isTerminator" => "It stands at the end of a basic block.",
            "isBarrier" => {
                "Control never falls through to the next instruction. This has nothing to do with `s_barrier`."
            }
            "isCommutable" => {
                "Two sources can trade places, perhaps under another opcode, to fit a constant or a shorter form."
            }
            "isConvergent" => {
                "It depends on which lanes or waves run it together, so it cannot move into or out of a branch."
            }
            "mayRaiseFPException" => {
                "It can raise a floating-point exception, which matters only to strict floating point."
            }
            _ => "",
        }
    }

    fn why_not(&self, mnemonic: &str) -> Option<(&'static str, &'static str)> {
        Some(match () {
            _ if mnemonic.starts_with("s_getreg") => ("mayLoad", "A hardware register is not memory."),
            _ if matches!(self.format.as_str(), "VOP1" | "VOP2" | "VOPC") && !mnemonic.contains("lane") => {
                (HOOK, "In the 32-bit form only the first source can be scalar, so selection leaves nothing to repair.")
            }
            _ if self.has_flag(&["DS", "FLAT"]) && self.has_flag(&["IsAtomicRet"]) => (
                HOOK,
                "In r248657 a hook made such an atomic non-returning if its result was unused. Now selection does that.",
            ),
            _ => return None,
        })
    }
}
