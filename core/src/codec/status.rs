//! Decides how far decoded bytes can be trusted.

use super::{Instruction, encode, rules};
use crate::isa::{Bits, Kind, Target, form_flag};
use crate::operand::constant::mandatory_round_trips;
use crate::operand::{self, Operands, Verdict};

/// How far the bytes of an instruction can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Status {
    /// A legal instruction, whose text assembles to the same bytes.
    Ok,
    /// A known instruction, whose text loses bits.
    Noncanonical,
    /// A known instruction that breaks a rule.
    Illegal,
    /// No instruction of this target.
    Unknown,
    /// The bytes end before the instruction does.
    Truncated,
    /// Not code.
    #[default]
    Data,
}

impl Status {
    /// The word for it, as in JSON: `ok`, `noncanonical` and so on.
    pub fn name(self) -> &'static str {
        ["ok", "noncanonical", "illegal", "unknown", "truncated", "data"][self as usize]
    }
}

/// The bits that the instruction does not use, and that differ from what an assembler puts there.
#[inline(always)]
pub(crate) fn stray_bits(operands: &Operands) -> Bits {
    let strays = operands.form().pattern().strays(&operands.bits);
    let others = operands.second.map_or([0; 4], |half| half.form().pattern().free);
    Bits::from_words(core::array::from_fn(|word| strays[word] & !others[word]))
}

/// The mode in which the instruction's text assembles: the target's own, if it does there.
pub(crate) fn assembling_mode(operands: &Operands) -> Target {
    let mut modes = [operands.target].into_iter().chain(operands.target.other_modes());
    modes.find(|&mode| operands.halves().all(|half| half.form().assembles_on(mode))).unwrap_or(operands.target)
}

/// The status, if it shows without assembling the text. `verdict` is the worst of the operands'.
#[inline(always)]
pub(super) fn at_a_glance(instruction: &Instruction, operands: &Operands, verdict: Verdict) -> Option<Status> {
    if verdict > Verdict::Unsure || rules::check(operands).is_some() {
        return Some(Status::Illegal);
    }
    let form = operands.form();
    let is_plain =
        verdict == Verdict::Fine && stray_bits(operands).is_zero() && instruction.format == Some(form.format);
    let is_in_own_mode = form.assembles_on(operands.target)
        && operands.second.is_none_or(|half| half.form().assembles_on(operands.target));
    (is_plain && is_in_own_mode && !form.has(form_flag::SHADOWED)).then_some(Status::Ok)
}

/// The status that assembling `text`, the instruction's own, shows.
#[cold]
pub(super) fn by_round_trip(instruction: &Instruction, operands: &Operands, text: &str) -> Status {
    match encode::reassemble(operands.target, text) {
        Some(again) if again.bytes() == instruction.bytes() => Status::Ok,
        Some(_) => Status::Noncanonical,
        // LLVM prints all 32 bits of a 16-bit constant, and takes only 16.
        None if operands
            .iter()
            .any(|(slot, _)| slot.kind == Kind::Constant && !mandatory_round_trips(operands, slot)) =>
        {
            Status::Noncanonical
        }
        None if assembling_mode(operands) == operands.target => Status::Illegal,
        None => match Instruction::decode(assembling_mode(operands), instruction.bytes()).status_in_own_mode() {
            Status::Illegal => Status::Illegal,
            _ => Status::Noncanonical,
        },
    }
}

impl Instruction {
    /// Checks the rules, and whether the text gives the bytes back.
    pub fn status(&self) -> Status {
        let Some(operands) = self.unpack().filter(|operands| !operands.is_cut_off) else { return self.lack() };
        let verdict =
            operands.iter().map(|(slot, value)| operand::check(&operands, slot, value)).fold(Verdict::Fine, Ord::max);
        at_a_glance(self, &operands, verdict).unwrap_or_else(|| by_round_trip(self, &operands, &operands.text()))
    }

    /// The status of an instruction that lacks an opcode or some bytes.
    pub(super) fn lack(&self) -> Status {
        if self.size < self.needs { Status::Truncated } else { Status::Unknown }
    }

    /// The status, with no second look in another mode.
    fn status_in_own_mode(&self) -> Status {
        let is_in_own_mode = self.unpack().is_some_and(|operands| assembling_mode(&operands) == self.target);
        if is_in_own_mode { self.status() } else { Status::Illegal }
    }
}
