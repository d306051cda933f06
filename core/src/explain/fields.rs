//! Cuts an instruction into its format's fields, and ties each to the operands that lie in it.

use super::Literal;
use super::field::{Field, FieldRole};
use crate::codec::Instruction;
use crate::isa::{Bits, FieldName, Format, FormatField, Kind, OpName, Processor, Run};
use crate::operand::glossary::{exception, phrase, phrase_in, phrase_on};
use crate::operand::register::{CODE, PRESENT};
use crate::operand::{self, Meaning, Operands, Verdict, export, source};
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};

const DPP8_FETCH_INACTIVE: u32 = 0xea;

/// Covers every bit of `instruction`. `stray` has the bits that its text does not give back.
pub(super) fn cover(
    instruction: &Instruction,
    operands: Option<&Operands>,
    stray: &Bits,
    literal: Option<&Literal>,
) -> Vec<Field> {
    let bits = instruction.bits();
    let end = 8 * instruction.bytes().len() as u32;
    let cut = |name, lo: u32, width: u32| Field::new(name, lo, width.min(end - lo), bits.get(lo as u8, width as u8));
    let mut fields = Vec::new();
    let Some(format) = instruction.format() else {
        fields.extend((end > 0).then(|| cut("UNKNOWN", 0, 32)));
        return fields;
    };
    // The names past a format's own size are for NSA addresses.
    for row in format.fields().iter().take_while(|row| u32::from(row.lo) < end) {
        let mut field = cut(row.name.text(), row.lo.into(), row.width.into());
        describe(&mut field, row, format, instruction.target().processor(), operands);
        fields.push(field);
    }
    let start = fields.last().map_or(0, |field| field.hi + 1);
    for lo in (start..end).step_by(32) {
        let mut field = cut(if lo == start { "LITERAL" } else { "LITERAL_HI" }, lo, 32);
        field.meaning = format!("{:#x}", field.value);
        field.operands = operands.map(super::literal::readers).unwrap_or_default();
        if let Some(literal) = literal {
            literal.describe(&mut field);
        }
        fields.push(field);
    }
    for field in fields.iter_mut().filter(|field| stray.get(field.lo as u8, field.width() as u8) != 0) {
        if field.role == FieldRole::Unused {
            let usual = "no operand of this instruction lies here, yet it is not what an assembler writes";
            field.set_meaning("stray", operands.and_then(|it| hidden_use(it, field)).as_deref().unwrap_or(usual));
        }
        field.role = FieldRole::Stray;
    }
    fields
}

fn describe(field: &mut Field, row: &FormatField, format: &Format, processor: Processor, operands: Option<&Operands>) {
    if row.selects_format {
        field.role = FieldRole::Encoding;
        return field.set_meaning(format.base_name, &phrase(field.name));
    }
    if row.is_opcode {
        let half = operands
            .and_then(|operands| if row.name == FieldName::Opy { operands.second } else { Some(operands.first) });
        field.role = FieldRole::Opcode;
        return field.set_meaning(half.map_or("unknown", |half| half.opcode.name()), &phrase(field.name));
    }
    // If the opcode has no SDWA or DPP form, no operand describes the fields of that dword.
    match operands.filter(|operands| row.lo < 8 * operands.form().format().size || !format.is_extended()) {
        Some(operands) => describe_operands(field, row, operands),
        None if row.name == FieldName::Reserved => field.role = FieldRole::Unused,
        None => field.detail = phrase_on(processor, field.name),
    }
    if format.is_extended() && row.name == FieldName::Src0 && row.width == 9 {
        field.role = FieldRole::Encoding;
        field.set_meaning(format.extension_name, "this code calls for the next dword, which has the real source");
        if field.value == DPP8_FETCH_INACTIVE {
            field.detail += ", and lets a lane read from an inactive one";
        }
    }
}

/// The bit of operand `index` that lies at bit `at` of the instruction, as a mask.
fn bit_at(operands: &Operands, index: usize, at: u32) -> u32 {
    let find = |index: usize| {
        let holds = |run: &&Run| at.wrapping_sub(run.lo.into()) < run.width.into();
        operands
            .slot(index)
            .runs()
            .iter()
            .find(holds)
            .map_or(0, |run| 1 << (at - u32::from(run.lo) + u32::from(run.from)))
    };
    match operands.slot(index).kind {
        Kind::ExportSource => find(index) & PRESENT | find(export::register_operand(operands, index)) & CODE,
        _ => find(index),
    }
}

fn describe_operands(field: &mut Field, row: &FormatField, operands: &Operands) {
    let mut meanings = Vec::new();
    let mut words = Vec::new();
    let mut marked = Vec::new();
    let mut effect = "";
    for (index, (slot, value)) in operands.iter().enumerate() {
        let overlaps = |run: &Run| run.lo < row.lo + row.width && row.lo < run.lo + run.width;
        let is_near = slot.kind == Kind::ExportSource || slot.runs().iter().any(overlaps);
        let bits = (field.lo..=field.hi).filter(|_| is_near);
        let field_mask = bits.fold(0, |field_mask, at| field_mask | bit_at(operands, index, at));
        let is_register = matches!(slot.kind, Kind::Register | Kind::ExportSource | Kind::ImageData);
        if field_mask == 0 && !implies(operands, index, row.name)
            || row.name == FieldName::Reserved && value & field_mask == 0
        {
            continue;
        }
        if is_register && field_mask & CODE == 0 {
            // One bit for each register, as in `NEG`.
            effect = source::explain_bit(field_mask);
            words.push(slot.word());
            marked.extend((slot.gather(&operands.bits) & field_mask != 0).then(|| slot.word()));
        } else {
            let Some(mut meaning) = operand::explain(operands, index, field_mask, row.lo) else { continue };
            let name = if is_named_by_field(slot.kind) { field.name } else { slot.word() };
            // `source::explain` has already applied any exception for a register, and none applies to `off`.
            match exception(operands, name).filter(|_| !matches!(slot.kind, Kind::Register | Kind::Token)) {
                Some(detail) => meaning.detail = detail,
                None if meaning.detail.is_empty() => meaning.detail = phrase_on(operands.target.processor(), name),
                None => {}
            }
            if operand::check(operands, slot, value) == Verdict::Reserved {
                meaning = Meaning::reserved("this value has no meaning here");
            }
            meanings.push((index, meaning));
        }
        field.operands.push(index as u8);
    }
    let is_selector = Bits::from_words(operands.form().format().selectors).get(row.lo, 1) == 1;
    if row.width == 1 {
        field.meaning = ["off", "on"][field.value as usize].into();
    }
    // The field only turns something on, so its detail says what a set bit would do.
    let mut is_switch = true;
    if let Some((index, meaning)) = meanings.first() {
        is_switch = row.width == 1 && meaning.short.is_empty();
        field.set_from(meaning);
        add_parts(field, operands, *index, meaning);
        for (_, other) in meanings[1..].iter().filter(|(_, other)| other.detail != meaning.detail && row.width < 8) {
            is_switch = false;
            field.set_meaning(&format!("{}", field.value), &[&field.detail, "; ", &other.detail].concat());
        }
    } else if !effect.is_empty() {
        let names = if marked.is_empty() { String::from("none") } else { marked.join(", ") };
        let detail = [effect, " ", &all_of(if marked.is_empty() { &words } else { &marked })].concat();
        field.set_meaning(if row.width == 1 { "" } else { &names }, &detail);
    } else if is_selector && row.width == 1 {
        if row.name == FieldName::Imm {
            field.operands.extend(
                operands.index_of(OpName::Offset).or(operands.index_of(OpName::Soffset)).map(|index| index as u8),
            );
        }
        is_switch = can_set(operands, row) || field.value == 1 && exception(operands, field.name).is_some();
        field.detail = if is_switch {
            phrase_in(operands, field.name)
        } else {
            "LLVM has no form of this instruction that sets it".into()
        };
    } else {
        is_switch = false;
        field.role = FieldRole::Unused;
        let usual = if row.name == FieldName::Reserved { "" } else { "no operand of this instruction lies here" };
        field.set_meaning("unused", hidden_use(operands, field).as_deref().unwrap_or(usual));
    }
    if is_switch && field.value == 0 {
        field.detail.insert_str(0, "if set, ");
    }
}

/// Whether any form of the opcode can have a 1 in the one-bit field `row`.
fn can_set(operands: &Operands, row: &FormatField) -> bool {
    let patterns = operands.first.opcode.encodings().map(|encoding| encoding.form().pattern());
    patterns.flat_map(|pattern| [pattern.fixed, pattern.free]).any(|words| Bits::from_words(words).get(row.lo, 1) == 1)
}

/// What a field does that the hardware has, and no operand sets.
fn hidden_use(operands: &Operands, field: &Field) -> Option<String> {
    exception(operands, &["unused_", field.name].concat())
}

/// Whether the field's name says more than the operand's word.
fn is_named_by_field(kind: Kind) -> bool {
    matches!(kind, Kind::CachePolicy | Kind::Token | Kind::ImageAddress)
}

/// Whether operand `index` has no bits in `field`, yet decides its value by choosing the form.
fn implies(operands: &Operands, index: usize, field: FieldName) -> bool {
    let slot = operands.slot(index);
    let lacks = |name| operands.index_of(name).is_none();
    let own = match (slot.kind, slot.name) {
        (Kind::Token, OpName::Off) => {
            // The last `off` stands for SADDR, if no register does. Any other stands for the vector address.
            let is_last = operands.iter().skip(index + 1).all(|(other, _)| other.name != OpName::Off);
            if !(is_last && lacks(OpName::Saddr) && operands.form().format().has_field(FieldName::Saddr)) {
                return matches!(field, FieldName::Vaddr | FieldName::Addr) && lacks(OpName::Vaddr);
            }
            FieldName::Saddr
        }
        (Kind::Token, OpName::A16) => FieldName::A16,
        (Kind::Token, OpName::Addr64) => FieldName::Addr64,
        (Kind::Token, OpName::Done) => FieldName::Done,
        (Kind::Token, OpName::Gds) => FieldName::Gds,
        (Kind::Token, OpName::Idxen) => FieldName::Idxen,
        (Kind::Token, OpName::Lds) => FieldName::Lds,
        (Kind::Token, OpName::Offen) => FieldName::Offen,
        (Kind::Token, OpName::RowEn) => FieldName::Row,
        (Kind::Token, OpName::Tfe) => FieldName::Tfe,
        (Kind::Constant, OpName::Offset) => FieldName::Offset,
        (Kind::CachePolicy, OpName::Glc) => FieldName::Glc,
        (Kind::CachePolicy, OpName::Sc0) => FieldName::Sc0,
        (Kind::CachePolicy, _) => FieldName::ScaleOffset,
        _ => return false,
    };
    own == field
}

/// Gives `field` the parts of its operand that lie in it.
fn add_parts(field: &mut Field, operands: &Operands, index: usize, meaning: &Meaning) {
    let lo = field.lo;
    let width = field.width();
    let part_at = |bit: u32| meaning.parts.iter().position(|part| part.mask & bit_at(operands, index, lo + bit) != 0);
    let mut from = 0;
    while from < width && !meaning.parts.is_empty() {
        let found = part_at(from);
        let end = (from..width).find(|&bit| part_at(bit) != part_at(from)).unwrap_or(width);
        match found.map(|position| &meaning.parts[position]) {
            Some(part) => field.add_part(Some(part.name), from, end - from, &part.meaning),
            None => field.add_part(None, from, end - from, &Meaning::default()),
        }
        from = end;
    }
}
