//! Finds the format, the form and the length of the instruction that some bytes begin.

use super::Instruction;
use crate::isa::{
    Bits, Encoding, FORMATS, FieldName, Form, Format, Kind, LONGEST, OpcodeMap, Slot, Target, Type, form_flag,
    slot_flag, takes,
};
use crate::operand::constant::{LITERAL, LITERAL64, has_literal64};
use crate::operand::register::{CODE, VECTOR};
use crate::operand::{self, image};

impl Instruction {
    /// Reads the instruction at the start of `bytes`. Any bytes give one, and it takes at least one of them.
    #[inline]
    pub fn decode(target: Target, bytes: &[u8]) -> Self {
        let bits = Bits::from_bytes(bytes);
        let processor = target.processor();
        let mut format = None;
        let mut halves = [None; 2];
        let mut needs = 4;
        if let Some(base) = Format::identify(processor, &bits).filter(|_| bytes.len() >= 4) {
            let number = Format::extend(base, processor, &bits).unwrap_or(base);
            let seen = &FORMATS[usize::from(number)];
            let opcode_map = OpcodeMap::of(processor);
            let find = |format, half| opcode_map.numbered(format, seen.read_op(&bits, half), half);
            format = Some(number);
            halves[0] = choose(target, &bits, find(number, 0));
            match halves[0] {
                // Formats such as VOP3 and VOP3B have the same ENCODING bits, so the opcode decides between them.
                Some(first) if !seen.is_dual => format = Some(first.form().format),
                Some(x) => {
                    halves = best_match(target, &bits, find(number, 1)).map_or([None; 2], |y| [Some(x), Some(y)])
                }
                // An opcode that cannot have the extra dword is still known.
                None if number != base => halves[0] = best_match(target, &bits, find(base, 0)),
                None => {}
            }
            needs = seen.size + trailing_bytes(target, &bits, halves, seen);
        }
        let size = needs.min(bytes.len().min(LONGEST) as u8);
        Self { target, bits: bits.truncated(size), size, needs, format, halves, vgpr_msb: 0 }
    }

    /// The size of the instruction that `bytes` begin, if it is that of its format, and the instruction has no part in an
    /// address in code. That takes a fraction of the time of decoding it.
    #[inline]
    pub(crate) fn size_if_ordinary(target: Target, bytes: &[u8]) -> Option<usize> {
        let bits = Bits::from_bytes(bytes);
        let processor = target.processor();
        let base = Format::identify(processor, &bits)?;
        let number = Format::extend(base, processor, &bits).unwrap_or(base);
        let format = &FORMATS[usize::from(number)];
        let is_ordinary = OpcodeMap::of(processor).is_ordinary(number, format.read_op(&bits, 0));
        Some(format.size.into()).filter(|&size| is_ordinary && !format.may_call_literal(&bits) && size <= bytes.len())
    }
}

#[inline(always)]
fn choose(target: Target, bits: &Bits, candidates: &[Encoding]) -> Option<Encoding> {
    if let [only] = *candidates { Some(only) } else { best_match(target, bits, candidates) }
}

/// The candidate that explains most of `bits`.
#[inline(never)]
fn best_match(target: Target, bits: &Bits, candidates: &[Encoding]) -> Option<Encoding> {
    // The worst fault is the cheapest to find, and it mostly leaves one candidate.
    let is_selected = |form: &Form| {
        let strays = form.pattern().strays(bits).into_iter().zip(form.format().selectors);
        strays.fold(0, |all, (wrong, selectors)| all | wrong & selectors) == 0
    };
    let mut selected = None;
    for &encoding in candidates {
        if is_selected(encoding.form()) && selected.replace(encoding).is_some() {
            return cheapest(target, bits, candidates);
        }
    }
    selected.filter(|only| !only.form().format().is_dual).or_else(|| cheapest(target, bits, candidates))
}

#[inline(never)]
fn cheapest(target: Target, bits: &Bits, candidates: &[Encoding]) -> Option<Encoding> {
    candidates.iter().copied().min_by_key(|encoding| cost(target, bits, encoding.form()))
}

/// How badly `form` fits. From worst to least bad, the faults are:
///
/// 1. a wrong bit in a field that tells forms apart;
/// 2. an operand value that the form does not take;
/// 3. a form of another mode;
/// 4. leaving such a field to an operand, since a form that fixes it is more specific;
/// 5. any other wrong bit.
#[inline]
fn cost(target: Target, bits: &Bits, form: &Form) -> u32 {
    let pattern = form.pattern();
    let format = form.format();
    let mut cost = u32::from(!form.decodes_on(target)) << 16 | u32::from(pattern.open_selectors) << 8;
    // The halves of a pair have one form each, and the other's bits would count as stray.
    if !format.is_dual {
        for (wrong, selectors) in pattern.strays(bits).into_iter().zip(format.selectors).filter(|word| word.0 != 0) {
            cost += (wrong & selectors).count_ones() << 24 | wrong.count_ones();
        }
    }
    if form.has(form_flag::CHOSEN_BY_VALUE) {
        let is_foreign = |slot: &&Slot| match operand::read(slot, bits) {
            value if slot.kind == Kind::Register => {
                value & (VECTOR | 0x80) == VECTOR | 0x80 && slot.takes(takes::VGPR) && !slot.takes(takes::HIGH)
            }
            value => matches!(slot.kind, Kind::Number | Kind::Named) && !slot.allows(value),
        };
        cost += (form.iter().filter(is_foreign).count() as u32) << 20;
    }
    cost
}

/// The size of the literal that the code of a source calls for.
#[inline]
fn literal_size(target: Target, code: u32) -> u8 {
    match code {
        LITERAL => 4,
        LITERAL64 if has_literal64(target) => 8,
        _ => 0,
    }
}

/// The bytes of literal or of NSA addresses that follow the format's own.
#[inline]
fn trailing_bytes(target: Target, bits: &Bits, halves: [Option<Encoding>; 2], format: &Format) -> u8 {
    let is_plain = matches!(halves, [Some(only), None] if !only.form().has(form_flag::TRAILS));
    if is_plain && !format.may_call_literal(bits) { 0 } else { count_trailing_bytes(target, bits, halves, format) }
}

#[inline(never)]
fn count_trailing_bytes(target: Target, bits: &Bits, halves: [Option<Encoding>; 2], format: &Format) -> u8 {
    if halves[0].is_none() {
        // An unknown opcode is taken to read every source, as the hardware's fetch does.
        let sizes = format.fields().iter().map(|field| match bits.get(field.lo, field.width) {
            count if field.name == FieldName::Nsa => 4 * count as u8,
            code if field.calls_literal => literal_size(target, code),
            _ => 0,
        });
        return sizes.max().unwrap_or(0);
    }
    let mut size = 0;
    for encoding in halves.into_iter().flatten().filter(|_| !format.is_extended()) {
        for slot in encoding.form().iter() {
            size = size.max(match slot.kind {
                Kind::Register if slot.has(slot_flag::CALLS_LITERAL) => {
                    let code = &slot.runs()[0];
                    literal_size(target, bits.get(code.lo, code.width) & CODE)
                }
                Kind::Constant => 4 << u8::from(slot.constant == Type::F64),
                Kind::ImageAddress => 4 * image::extra_dwords(slot, bits) as u8,
                _ => 0,
            });
        }
    }
    size
}
