//! Finds a shorter encoding of an instruction, or what stands in its way. The assembler is the judge of each idea.

use super::notes::refusal;
use super::size::has_nsa;
use crate::codec::{Instruction, Status, encode};
use crate::isa::{Form, Kind, Type, slot_flag, takes};
use crate::operand::register::{ABS, CODE, NEG, VCC, VECTOR};
use crate::operand::{Operands, image, is_omitted};
use alloc::{format, string::String, vec, vec::Vec};

/// Operations whose first two sources can trade places with no other change.
const SYMMETRIC: [&str; 12] = [
    "v_add_",
    "v_mul_",
    "v_and_",
    "v_or_",
    "v_xor_",
    "v_xnor_",
    "v_mac_",
    "v_fmac_",
    "v_min_",
    "v_max_",
    "v_cmp_eq_",
    "v_cmp_ne_",
];

pub(super) fn note(instruction: &Instruction, operands: &Operands, text: &str, status: Status) -> String {
    let form = operands.form();
    let size = instruction.bytes().len();
    let format = form.format();
    let name = operands.first.opcode.mnemonic().text();
    if size == 4 || status != Status::Ok {
        return String::new();
    }
    let rest = &text[name.len() + form.suffix().len()..];
    let extension = if format.is_extended() { &form.suffix()[form.suffix().rfind('_').unwrap_or(0)..] } else { "" };
    for idea in ideas(operands, name, rest) {
        let (name, rest) = idea.split_at(idea.find(' ').unwrap_or(idea.len()));
        let found = encode::reassemble(operands.target, &[name, extension, rest].concat());
        if let Some(shorter) = found.filter(|other| other.bytes().len() < size) {
            return format!("`{shorter}` does the same in {} bytes.", shorter.bytes().len());
        }
    }
    if let Some(index) = operands.find_kind(Kind::ImageAddress).filter(|_| has_nsa(format) && size > 8) {
        let count = image::total(image::shape(operands.values[index]));
        return format!("With its {count} address registers in one range, it would take 8 bytes.");
    }
    let forms = operands.first.opcode.encodings().map(|encoding| encoding.form());
    let mut shorter = forms.filter(|other| other.assembles_on(operands.target) && other.format().size < format.size);
    match shorter.find(|other| other.format().has_same_extension(format)) {
        Some(other) if format.is_dual => {
            format!("{} is shorter, but has fewer operands and stricter rules.", other.format().name)
        }
        Some(other) => {
            let text = [name, if extension.is_empty() { "_e32" } else { extension }, rest].concat();
            let reason = obstacle(operands, other).or_else(|| refusal(operands.target, &text));
            reason.map_or(String::new(), |reason| format!("{} is shorter, but {reason}.", other.format().name))
        }
        None if format.name.starts_with("VOP3") && !format.is_extended() => format!("`{name}` has no 32-bit encoding."),
        None => String::new(),
    }
}

/// The first operand that `shorter` has no bits for.
fn obstacle(operands: &Operands, shorter: &Form) -> Option<String> {
    let slots = || shorter.slots().iter().map(|id| id.get());
    operands.iter().enumerate().find_map(|(index, (slot, value))| {
        let reason = match (slots().find(|other| other.word() == slot.word()), slot.kind) {
            (None, Kind::Register) if slots().any(|other| other.kind == Kind::Vcc) => {
                (value != VCC).then_some("it can have only VCC in place of")
            }
            (Some(other), Kind::Register) if value & (NEG | ABS) != 0 && !other.takes(takes::NEG) => {
                Some("it has no `neg` or `abs` for")
            }
            (None, _) if slot.has(slot_flag::MODIFIER) && !is_omitted(slot, value) => Some("it has no room for"),
            _ => None,
        };
        Some(format!("{} `{}`", reason?, operands.text_of(index)))
    })
}

/// Other texts with the same effect. `rest` is all that follows the mnemonic.
fn ideas(operands: &Operands, name: &str, rest: &str) -> Vec<String> {
    let mut ideas = vec![[name, rest].concat()];
    let text = |index: usize| operands.text_of(index);
    let is_forced = |inner: &&str| inner.starts_with("lit");
    for index in 0..operands.len() {
        let own = text(index);
        let inner = Some(own.as_str()).filter(is_forced).and_then(|text| text.split(['(', ')']).nth(1));
        // Without `lit()`, the digits of a 64-bit operand may mean another value.
        if let Some(inner) = inner.filter(|_| !matches!(operands.slot(index).constant, Type::I64 | Type::F64)) {
            ideas.push([name, &rest.replace(&own, inner)].concat());
        }
    }
    let sources = operands.find("src0").zip(operands.find("src1"));
    // Modifiers that go by position would have to trade places too.
    let is_plain = !rest.contains(" op_sel") && !rest.contains(" neg_") && !operands.form().format().is_extended();
    if let Some((first, second)) = sources.filter(|_| is_plain) {
        let one = text(first);
        let other = text(second);
        let is_symmetric = SYMMETRIC.iter().any(|start| name.starts_with(start)) && !name.contains("legacy");
        let mut pieces: Vec<&str> = rest.split(", ").collect();
        if is_symmetric && pieces.get(second) == Some(&other.as_str()) && first > 0 {
            pieces.swap(first, second);
            ideas.push([name, &pieces.join(", ")].concat());
        }
        let accumulates = operands.value_of("src2") == Some(operands.values[0]) && operands.values[0] & !CODE == 0;
        let short = [("v_fma_f32", "v_fmac_f32"), ("v_mad_f32", "v_mac_f32")].into_iter().find(|pair| pair.0 == name);
        if let Some((_, short)) = short.filter(|_| accumulates && rest.ends_with(&text(0))) {
            let (one, other) = if operands.values[second] & VECTOR == 0 { (other, one) } else { (one, other) };
            ideas.push(format!("{short} {}, {one}, {other}", text(0)));
        }
    }
    if let Ok(small) = i16::try_from(operands.literal as i32)
        && name == "s_mov_b32"
    {
        ideas.push(format!("s_movk_i32 {}, {small}", text(0)));
    }
    ideas
}
