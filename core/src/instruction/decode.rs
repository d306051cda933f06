//! Finds the format, the form and the length of the instruction that some bytes begin.

use super::{Instruction, Operands, Text};
use crate::Target;
use crate::encode::reassemble;
use crate::operand::constant::{LITERAL, LITERAL64, has_literal64};
use crate::operand::register::{CODE, VECTOR};
use crate::operand::{self, image, modifier};
use crate::table::{Bits, Encoding, FORMATS, Form, Format, Kind, Opcode, Type, form_flag, slot_flag, takes};

pub(super) fn decode(target: Target, bytes: &[u8]) -> Instruction {
    let mut bits = Bits::default();
    match bytes.first_chunk() {
        Some(chunk) => bits.0 = *chunk,
        None => bits.0[..bytes.len()].copy_from_slice(bytes),
    }
    let mut instruction = Instruction { target, bits, size: 4, needs: 4, format: None, halves: [None; 2] };
    if let Some(base) = Format::identify(target.processor(), &bits).filter(|_| bytes.len() >= 4) {
        let format = Format::extend(base, target.processor(), &bits).unwrap_or(base);
        let find = |half| choose(target, &bits, &FORMATS[usize::from(format)], half);
        instruction.halves = match FORMATS[usize::from(base)].is_dual {
            true => find(0).zip(find(1)).map_or([None; 2], |(x, y)| [Some(x), Some(y)]),
            false => [find(0), None],
        };
        // The form knows which of the formats that look alike it has, unless it lacks the extra dword.
        let own = instruction.halves[0].map(Encoding::form);
        let own = own.filter(|form| form.format().has_same_extension(&FORMATS[usize::from(format)]));
        instruction.format = Some(own.map_or(format, |form| form.format));
        instruction.needs =
            FORMATS[usize::from(format)].size + trailing_bytes(&instruction, &FORMATS[usize::from(format)]);
    }
    instruction.size = instruction.needs.min(bytes.len().min(20) as u8);
    for word in usize::from(instruction.size).div_ceil(4)..5 {
        instruction.bits.set_word(word, 0);
    }
    instruction
}

/// The length of the instruction that `bytes` begin. For most, the format says it, and no form need be chosen.
#[inline]
pub(crate) fn length(target: Target, bytes: &[u8]) -> usize {
    let quick = bytes.first_chunk().map(|chunk| Bits(*chunk)).and_then(|bits| {
        let base = Format::identify(target.processor(), &bits)?;
        let format = &FORMATS[usize::from(Format::extend(base, target.processor(), &bits).unwrap_or(base))];
        // An unknown image opcode can have addresses too.
        let may_trail =
            format.is_dual || format.name == "MIMG" || Opcode::may_trail(format.family, format.read_op(&bits, 0));
        (!may_trail && !format.may_call_literal(&bits)).then_some(format.size)
    });
    quick.unwrap_or_else(|| decode(target, bytes).size).into()
}

/// The form of the opcode in `bits` that explains most of them.
#[inline]
fn choose(target: Target, bits: &Bits, format: &Format, half: usize) -> Option<Encoding> {
    let number = format.read_op(bits, half);
    let mut best: Option<(u32, Encoding)> = None;
    for opcode in Opcode::numbered(target.processor(), format.family, number, half) {
        for encoding in opcode.encodings().filter(|encoding| encoding.number == number) {
            let (form, own) = (encoding.form(), encoding.form().format());
            let is_plain_stand_in = !own.has_same_extension(format);
            if !own.is_like(format) || is_plain_stand_in && own.is_extended() || form.has(form_flag::Y) != (half == 1) {
                continue;
            }
            let cost = u32::from(is_plain_stand_in) << 31 | cost(target, bits, form);
            if cost == 0 {
                return Some(encoding);
            }
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, encoding));
            }
        }
    }
    best.map(|(_, encoding)| encoding)
}

/// How badly `form` fits. Worst is a wrong selector bit, then a value that it cannot have, then another mode, then a
/// selector that it leaves open where another form names its value, and least a stray bit.
#[inline]
fn cost(target: Target, bits: &Bits, form: &Form) -> u32 {
    let (pattern, format) = (form.pattern(), form.format());
    let mut cost = u32::from(!form.decodes_on(target)) << 16 | u32::from(pattern.open_selectors) << 8;
    // The halves of a pair have one form each, and the other's bits would count as stray.
    for word in (0..4).filter(|_| !format.is_dual) {
        let wrong = (bits.word(word) ^ pattern.fixed[word]) & !pattern.free[word];
        if wrong != 0 {
            cost += (wrong & format.selectors[word]).count_ones() << 24 | wrong.count_ones();
        }
    }
    if form.has(form_flag::CHOSEN_BY_VALUE) {
        let is_foreign = |id: &&crate::table::SlotId| match (id.get(), operand::read(id.get(), bits)) {
            (slot, value) if slot.kind == Kind::Register => {
                value & (VECTOR | 0x80) == VECTOR | 0x80 && slot.takes(takes::VGPR) && !slot.takes(takes::HIGH)
            }
            (slot, value) => matches!(slot.kind, Kind::Number | Kind::Named) && !slot.allows(value),
        };
        cost += (form.slots().iter().filter(is_foreign).count() as u32) << 20;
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
fn trailing_bytes(instruction: &Instruction, format: &Format) -> u8 {
    let (target, bits) = (instruction.target, &instruction.bits);
    if instruction.halves[0].is_none() {
        // An unknown opcode is taken to read every source, as the hardware's fetch does.
        let sizes = format.fields().iter().map(|field| match bits.get(field.lo, field.width) {
            count if field.name() == "NSA" => 4 * count as u8,
            code if field.calls_literal => literal_size(target, code),
            _ => 0,
        });
        return sizes.max().unwrap_or(0);
    }
    let is_always =
        |encoding: Option<Encoding>| encoding.is_some_and(|encoding| encoding.form().has(form_flag::TRAILS));
    if !format.may_call_literal(bits) && !instruction.halves.into_iter().any(is_always) {
        return 0;
    }
    let mut size = 0;
    for encoding in instruction.halves.into_iter().flatten().filter(|_| !format.is_extended()) {
        for slot in encoding.form().slots().iter().map(|id| id.get()) {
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

#[inline]
pub(super) fn operands(instruction: &Instruction) -> Option<Operands> {
    let (bits, [first, second]) = (&instruction.bits, instruction.halves);
    let (mut operands, format) = (Operands::new(instruction.target, first?), instruction.format()?);
    (operands.bits, operands.second, operands.is_cut_off) = (*bits, second, instruction.size < instruction.needs);
    for &id in operands.form().slots() {
        operands.push(id, operand::read(id.get(), bits));
    }
    for &id in second.map_or(&[][..], |half| half.form().slots()) {
        let other_parity = if id.get().has(slot_flag::OTHER_PARITY) { !operands.values[0] & 1 } else { 0 };
        operands.push(id, operand::read(id.get(), bits) | other_parity);
    }
    if operands.target.is_true16() {
        modifier::settle_tied_half(&mut operands);
    }
    match operands.form().image() {
        Some(facts) => image::settle(&mut operands, facts),
        None => {
            let word = usize::from(format.size / 4);
            operands.literal_size = instruction.needs - format.size;
            operands.literal = u64::from(bits.word(word)) | u64::from(bits.word(word + 1)) << 32;
        }
    }
    if operands.form().has(form_flag::HIDES_SUFFIX) {
        operands.hides_suffix = true;
        let text = Text::capture(|text| operands.print(text, |_, _, _| {}));
        operands.hides_suffix = reassemble(operands.target, &text).is_none_or(|again| again.size == instruction.size);
    }
    Some(operands)
}
