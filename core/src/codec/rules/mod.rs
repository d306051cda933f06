//! Rules about operands in combination. Typed text and decoded bytes go through the same checks.

mod constant_bus;
mod image;
mod matrix;
mod packed;
mod vopd;

pub(crate) use constant_bus::is_bus_taken;
pub(crate) use image::{DWORD_MASKS, masks_dwords, needs_dmask};
pub(crate) use packed::reads_low_dword_only;

use crate::isa::{form_flag, tsflag};
use crate::operand::Operands;
use alloc::string::String;

/// A broken rule. Its message is made only when someone reads it.
#[derive(Clone, Copy)]
pub(crate) struct Violation {
    /// The operand that broke it.
    pub operand: usize,
    /// Another operand that has a part in it.
    other: usize,
    /// Takes the text of `operand`, and then that of `other`.
    describe: fn(&Operands, &str, &str) -> String,
}

impl Violation {
    /// The rule, and the values that broke it.
    pub fn message(self, operands: &Operands) -> String {
        (self.describe)(operands, &operands.text_of(self.operand), &operands.text_of(self.other))
    }
}

/// The first rule that the operands break.
#[inline(always)]
pub(crate) fn check(operands: &Operands) -> Option<Violation> {
    let form = operands.form();
    let tsflags = form.properties().tsflags;
    if operands.second.is_some() {
        return constant_bus::check(operands).or_else(|| vopd::check(operands));
    }
    if let Some(facts) = form.image() {
        return image::check(operands, facts);
    }
    if tsflags & tsflag::USES_CONSTANT_BUS == 0 {
        return None;
    }
    if form.has(form_flag::NO_OVERLAP) {
        return matrix::check(operands);
    }
    constant_bus::check(operands).or_else(|| packed::check(operands))
}
