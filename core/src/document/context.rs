//! Shows an explanation the code around its instruction.

use super::Item;
use crate::code::{ItemKind, vgpr_msb};
use crate::codec::Instruction;
use crate::explain::Explanation;
use crate::syntax::Level;
use alloc::{format, string::String};

impl Item<'_> {
    pub(super) fn add_context(self, instruction: &Instruction, explanation: &mut Explanation) {
        explanation.add_context(instruction, &|step| {
            let item = self.document.item(self.index().checked_add_signed(step)?)?;
            Some((item.instruction()?, item.address()))
        });
        if vgpr_msb::exists_on(self.target()) {
            explanation.add_vgpr_msb(instruction, self.bank_setting());
        }
        self.add_words(instruction, explanation);
        self.add_selectors(instruction, explanation);
        let Some(target) = explanation.branch.as_ref().map(|branch| branch.target) else { return };
        // One instruction by itself has nowhere to land.
        if let Some(fault) = self.landing_fault(target).filter(|_| self.document.item_count() > 1) {
            explanation.note(Level::Warning, format!("The target, {target:#x}, is {fault}."));
        }
    }

    fn add_selectors(self, instruction: &Instruction, explanation: &mut Explanation) {
        let setting = if vgpr_msb::exists_on(self.target()) { self.bank_setting() } else { 0 };
        explanation.add_selectors(&instruction.with_vgpr_msb(setting), &|step| {
            let item = self.document.item(self.index().checked_add_signed(step)?)?;
            // A value that waits for a linker is not the one in the bits.
            let instruction = item.instruction().filter(|_| step >= 0 || item.code.is_resolved())?;
            Some((instruction.with_vgpr_msb(setting), item.address()))
        });
    }

    fn landing_fault(self, target: u64) -> Option<String> {
        let Some(item) = self.item_near(target) else { return Some("outside the code".into()) };
        match item.kind() {
            ItemKind::Code if item.address() != target => {
                Some(format!("inside the instruction at {:#x}", item.address()))
            }
            ItemKind::Code | ItemKind::Padding => None,
            // Code can be written as `.long` words.
            _ => (item.address() & 3 != target & 3).then(|| "inside data".into()),
        }
    }

    /// The VGPR bank that the code above leaves. The last answer is kept, so that a walk down the code stays linear.
    pub(super) fn bank_setting(self) -> u8 {
        let (known, last) = self.document.bank_setting.get();
        let start = if known <= self.index() { known } else { 0 };
        let found =
            (start..self.index()).rev().find_map(|index| vgpr_msb::setting(&self.document.item(index)?.instruction()?));
        let setting = found.unwrap_or(if start == known { last } else { 0 });
        self.document.bank_setting.set((self.index(), setting));
        setting
    }
}
