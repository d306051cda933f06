//! Follows the address that `s_getpc_b64` reads, to find what the code adds to it.

use super::image::{Image, RegionKind};
use crate::codec::{Destination, Flow, Instruction, OperandValue, Register, RegisterRange};
use crate::isa::{OpcodeTrait, property};
use alloc::vec::Vec;

/// How many instructions are searched for the sum.
pub(super) const REACH: usize = 64;

/// The offset of the literal in a scalar instruction.
pub(crate) const LITERAL: usize = 4;

/// What becomes of a program counter.
pub(crate) enum Use {
    Sum(Sum),
    /// It only goes to prefetches, or its low half is thrown away, as by shaders that want only the upper bits.
    Harmless,
    /// It is used in some other way, or further on.
    Unknown,
}

/// A constant that is added to the program counter.
pub(crate) struct Sum {
    /// From the instruction after the one that reads the counter.
    pub distance: i64,
    /// The literals that hold it. There are none if it is an inline constant.
    pub terms: Vec<Term>,
    /// How many instructions it takes, after the one that reads the counter.
    pub length: usize,
    /// Whether it reaches the upper half too.
    pub is_whole: bool,
}

impl Sum {
    /// Whether the upper half of the distance has no literal, so that no other distance may have another sign.
    pub fn has_fixed_sign(&self) -> bool {
        self.is_whole && self.terms.iter().all(|term| !term.is_high && term.size < 8)
    }
}

/// A literal that holds a distance, or half of one.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    /// Which instruction has it, counted from the one that reads the counter.
    step: usize,
    pub size: usize,
    pub is_high: bool,
    pub is_negated: bool,
    /// What another constant adds to the literal.
    pub excess: i64,
}

impl Term {
    /// The offset of its instruction, if that of the one that reads the counter is `counter`.
    pub fn start(self, image: &Image, counter: usize) -> usize {
        image.instructions_from(counter).nth(self.step).map_or(counter, |(offset, _)| offset)
    }

    /// The literal for another distance.
    pub fn value(self, distance: i64) -> i64 {
        let whole = if self.is_negated { distance.wrapping_neg() } else { distance }.wrapping_sub(self.excess);
        if self.is_high { whole >> 32 } else { whole }
    }
}

/// A number that an operand gives, with the literal that it comes from.
#[derive(Clone, Copy)]
struct Constant {
    value: i64,
    term: Option<Term>,
}

/// An SGPR that holds a constant. Tensile puts the distance to a label in one, and subtracts its magnitude if it is
/// negative.
#[derive(Clone, Copy)]
struct Temporary {
    register: OperandValue,
    constant: Constant,
    is_magnitude: bool,
}

/// Follows the instruction at `offset`, which reads the program counter or adds to it.
pub(crate) fn follow_at(image: &Image, offset: usize) -> Use {
    let first = image.decode(offset);
    if first.has(OpcodeTrait::GetsPc) {
        return follow(&first, image.instructions_from(offset).skip(1).map(|(_, instruction)| instruction));
    }
    let Flow::Branch { target: Destination::Offset(bytes), .. } = first.flow() else { return Use::Unknown };
    let size = first.bytes().len();
    let term = Term { step: 0, size: size - LITERAL, is_high: false, is_negated: false, excess: 0 };
    Use::Sum(sum(bytes.wrapping_sub(size as i64), false, [Some(term).filter(|term| term.size > 0), None], 0))
}

/// Whether `sum`, whose counter is read at `offset`, is all that decides which code is reached through it. It is not if a
/// jump goes to what is worked out from it, or if it leads into code for another purpose than a jump, as to a table there.
/// `target` is the byte that it leads to, if that is known.
pub(crate) fn is_final(image: &Image, offset: usize, sum: &Sum, target: Option<usize>) -> bool {
    let getpc = image.decode(offset);
    let Some(pair) = getpc.operands().next().map(|it| it.writes).filter(|_| sum.length > 0) else { return true };
    // The registers that hold the sum, and those that hold something that was added to it.
    let mut own = Vec::from_iter(pair.iter());
    let mut derived = Vec::<Register>::new();
    let mut is_jumped_to = false;
    let mut is_loaded_from = false;
    for (_, instruction) in image.instructions_from(offset).skip(1 + sum.length).take(REACH) {
        let reads = instruction.reads();
        let uses = |registers: &[Register]| registers.iter().any(|&register| reads.contains(register));
        let flow = instruction.flow();
        if let Flow::Branch { target: Destination::Address(_), .. } | Flow::Call(Destination::Address(_)) = flow {
            if uses(&derived) {
                return false;
            }
            is_jumped_to |= uses(&own);
        }
        let is_used = uses(&own) || uses(&derived);
        let is_sum = instruction.has(OpcodeTrait::AddsScalars) || instruction.has(OpcodeTrait::SubtractsScalars);
        is_loaded_from |= is_used && instruction.properties().contains(property::MAY_LOAD);
        let writes = instruction.writes();
        own.retain(|&register| !writes.contains(register));
        derived.retain(|&register| !writes.contains(register));
        derived.extend(writes.iter().filter(|&register| is_used && is_sum && register != Register::SCC));
        let goes_on = matches!(flow, Flow::Next | Flow::Call(_) | Flow::Branch { conditional: true, .. });
        if !goes_on || own.is_empty() && derived.is_empty() {
            break;
        }
    }
    let code =
        target.filter(|&at| at < image.bytes.len() && image.regions[image.region_at(at)].kind == RegionKind::Code);
    code.is_none_or(|at| !is_loaded_from && (is_jumped_to || !image.symbols_at(at).is_empty()))
}

/// `after` gives the instructions that follow `getpc`.
pub(crate) fn follow(getpc: &Instruction, after: impl Iterator<Item = Instruction>) -> Use {
    let Some(pair) = getpc.operands().next().map(|operand| operand.writes) else { return Use::Unknown };
    let mut after = (1..).zip(after.take(REACH));
    let mut temporary = None::<Temporary>;
    let mut is_high_changed = false;
    let mut fate = Use::Unknown;
    // Past a branch, the other path may do anything with the counter.
    let mut has_forked = false;
    while let Some((step, instruction)) = after.next() {
        match instruction.flow() {
            Flow::Next => {}
            Flow::Branch { conditional: true, .. } if temporary.is_some() => has_forked = true,
            _ => break,
        }
        if instruction.reads().overlaps(pair.part(0, 1)) && instruction.has(OpcodeTrait::Prefetches) {
            fate = Use::Harmless;
        } else if instruction.reads().overlaps(pair.part(0, 1)) {
            // Only a test of the distance's sign leaves the other path the same sum.
            let is_plain = !is_high_changed && (!has_forked || temporary.is_some_and(|it| it.is_magnitude));
            let Some((low, is_negated)) = addend(&instruction, step, temporary).filter(|_| is_plain) else {
                return Use::Unknown;
            };
            let result = instruction.writes();
            return match () {
                () if instruction.reads().contains(Register::SCC) || !result.overlaps(pair.part(0, 1)) => Use::Unknown,
                () if result.overlaps(pair.part(1, 1)) => Use::Sum(sum(low.value, is_negated, [low.term, None], step)),
                () => with_carry(pair, low, is_negated, step, after),
            };
        }
        if instruction.writes().overlaps(pair.part(0, 1)) {
            return if has_forked { Use::Unknown } else { Use::Harmless };
        }
        // gfx12 gives the address without its sign extended, which the next instruction mends.
        is_high_changed |= instruction.writes().overlaps(pair) && !instruction.has(OpcodeTrait::ExtendsI16);
        temporary = next_temporary(&instruction, step, temporary);
    }
    fate
}

fn sum(value: i64, is_negated: bool, terms: [Option<Term>; 2], last: usize) -> Sum {
    let terms = terms.into_iter().flatten().map(|term| Term { is_negated, ..term }).collect();
    Sum { distance: if is_negated { value.wrapping_neg() } else { value }, terms, length: last, is_whole: true }
}

/// Finds the instruction that adds the upper half to `low`. Without one, the distance is the lower half with its sign.
fn with_carry(
    pair: RegisterRange,
    low: Constant,
    is_negated: bool,
    low_step: usize,
    mut after: impl Iterator<Item = (usize, Instruction)>,
) -> Use {
    let is_next = |it: &Instruction| it.writes().contains(Register::SCC) || it.flow() != Flow::Next;
    let carry = after.find(|(_, instruction)| is_next(instruction));
    let carry = carry.filter(|(_, it)| it.reads().contains(Register::SCC) && it.writes().overlaps(pair.part(1, 1)));
    let Some((step, instruction)) = carry else {
        return Use::Sum(Sum { is_whole: false, ..sum(low.value, is_negated, [low.term, None], low_step) });
    };
    match addend(&instruction, step, None) {
        Some((high, subtracts)) if subtracts == is_negated => {
            let value = high.value << 32 | low.value & 0xffff_ffff;
            let high = high.term.filter(|_| low.term.is_some()).map(|term| Term { is_high: true, ..term });
            Use::Sum(sum(value, is_negated, [low.term, high], step))
        }
        // Only the magnitude of a negative distance is subtracted without being negated.
        Some((Constant { value: 0, term: None }, true)) => Use::Sum(sum(low.value, false, [low.term, None], step)),
        _ => Use::Unknown,
    }
}

/// The constant that `instruction` adds to its own result, and whether it subtracts it instead.
fn addend(instruction: &Instruction, step: usize, temporary: Option<Temporary>) -> Option<(Constant, bool)> {
    let subtracts = instruction.has(OpcodeTrait::SubtractsScalars);
    let mut operands = instruction.operands().map(|operand| operand.value);
    let result = operands.next().filter(|_| subtracts || instruction.has(OpcodeTrait::AddsScalars))?;
    let other = match (operands.next()?, operands.next()?) {
        (own, other) if own == result => other,
        (other, own) if own == result && !subtracts => other,
        _ => return None,
    };
    match temporary.filter(|temporary| temporary.register == other) {
        Some(Temporary { constant, is_magnitude: true, .. }) => subtracts.then_some((constant, false)),
        Some(Temporary { constant, .. }) => Some((constant, subtracts)),
        None => Some((constant(instruction, step, other)?, subtracts)),
    }
}

fn constant(instruction: &Instruction, step: usize, operand: OperandValue) -> Option<Constant> {
    let (OperandValue::Inline(bits) | OperandValue::Literal(bits)) = operand else { return None };
    let is_wide = instruction.operands().next()?.writes.len() == 2;
    let size = instruction.bytes().len() - LITERAL;
    let term = Term { step, size, is_high: false, is_negated: false, excess: 0 };
    let value = if is_wide { bits as i64 } else { (bits as i32).into() };
    Some(Constant { value, term: matches!(operand, OperandValue::Literal(_)).then_some(term) })
}

fn next_temporary(instruction: &Instruction, step: usize, known: Option<Temporary>) -> Option<Temporary> {
    let mut operands = instruction.operands().map(|operand| operand.value);
    let register = operands.next();
    let sources = [operands.next(), operands.next()];
    let constants = sources.map(|source| constant(instruction, step, source?));
    let constant = match constants {
        [Some(only), None] if instruction.has(OpcodeTrait::MovesScalar) => only,
        [Some(first), Some(second)] if instruction.has(OpcodeTrait::AddsScalars) => {
            let (literal, other) = if first.term.is_some() { (first, second) } else { (second, first) };
            let is_plain = other.term.is_none() && !instruction.reads().contains(Register::SCC);
            let term = literal.term.filter(|_| is_plain).map(|term| Term { excess: other.value, ..term });
            Constant { value: first.value.wrapping_add(second.value), term }
        }
        _ => {
            let known = known?;
            let is_own = register == Some(known.register) && sources[0] == register;
            if is_own && instruction.has(OpcodeTrait::TakesMagnitude) {
                return Some(Temporary { is_magnitude: true, ..known });
            }
            return Some(known).filter(|known| !instruction.writes().overlaps(known.register.registers()));
        }
    };
    Some(Temporary { register: register?, constant, is_magnitude: false })
}
