//! The hardware register or the descriptors that an instruction uses, as far as their bits are known.

use super::field::bit_range;
use super::{Field, FieldRole, words};
use crate::analysis::Known;
use crate::code::{WordKind, Words};
use crate::codec::{Instruction, Operand, OperandValue, Register};
use crate::isa::{Kind, OpName, OpcodeTrait, Processor};
use crate::operand::hwreg;
use alloc::{format, string::String, vec::Vec};

/// A descriptor or a hardware register, where some of its bits may be unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Decoded {
    /// The [name](WordKind::name) of its kind.
    #[cfg_attr(feature = "serde", serde(rename = "as"))]
    pub kind: &'static str,
    /// What and where it is, such as `Buffer descriptor in s[4:7]`.
    pub title: String,
    /// Its known fields that are not 0, on one line.
    pub digest: String,
    /// Lowest first. Reserved bits are left out unless they are set.
    pub fields: Vec<DecodedField>,
    /// Doubts, and what is not known.
    pub notes: Vec<String>,
}

/// A field of a [`Decoded`], or the part of it that an instruction touches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct DecodedField {
    /// AMD's name. A part follows its field's, as in `FP_ROUND.F32`.
    pub name: String,
    /// The highest bit, counted from bit 0 of the first dword.
    pub hi: u32,
    /// The lowest bit.
    pub lo: u32,
    /// The bits as a number, if they are known.
    pub value: Option<u32>,
    /// What that number means, or else where the bits go to or come from.
    pub meaning: String,
    /// What the field is for.
    pub detail: String,
}

impl DecodedField {
    /// Its place as a manual writes it: `31:26`, or `15` for one bit.
    pub fn bits(&self) -> String {
        bit_range(self.hi, self.lo)
    }

    fn known(field: &Field) -> Self {
        let Field { name, hi, lo, value, .. } = *field;
        Self {
            name: name.into(),
            hi,
            lo,
            value: Some(value),
            meaning: field.meaning.clone(),
            detail: field.detail.clone(),
        }
    }
}

/// What is known of a scalar register just before an instruction.
pub(crate) type Scalars<'a> = &'a dyn Fn(Register) -> Known;

impl Decoded {
    fn new(words: Words<'_>, title: String, fields: Vec<DecodedField>, notes: Vec<String>) -> Self {
        let entry = |field: &DecodedField| match field.meaning.as_str() {
            "on" => field.name.clone(),
            meaning if meaning.contains(' ') => format!("{}=({meaning})", field.name),
            meaning => format!("{}={meaning}", field.name),
        };
        // A field that lies in several places has its whole meaning in the lowest.
        let is_set = |field: &&DecodedField| match (field.value, words.run_at(field.lo)) {
            (Some(_), Some(run)) if run.name.text() == field.name => run.from == 0 && words.get(run.field) != Some(0),
            (value, _) => value.is_some_and(|value| value != 0),
        };
        let digest = Vec::from_iter(fields.iter().filter(is_set).map(entry)).join(" ");
        Self { kind: words.kind.name(), title, digest, fields, notes }
    }

    /// The value of a hardware register.
    pub(crate) fn register(kind: WordKind, processor: Processor, value: u32) -> Self {
        let title = format!("{} = {value:#010x}", kind.name());
        if !kind.is_on(processor) {
            let [absence, _] = kind.absence(processor);
            let notes = [absence + ", so the dump is from another processor."].into();
            return Self::new(Words { kind, processor, bytes: &[] }, title, Vec::new(), notes);
        }
        Self::of_dwords(kind, processor, title, &[Known::exactly(value)])
    }

    /// The fields whose bits are all known.
    fn of_dwords(kind: WordKind, processor: Processor, title: String, dwords: &[Known]) -> Self {
        let bytes = Vec::from_iter(dwords.iter().flat_map(|dword| dword.value.to_le_bytes()));
        let mask = Vec::from_iter(dwords.iter().flat_map(|dword| (!dword.mask).to_le_bytes()));
        let own = Words { kind, processor, bytes: &bytes };
        let unknown = Words { bytes: &mask, ..own };
        let mut fields = words::fields(own);
        // A field's meaning may depend on its bits in another dword.
        fields.retain(|field| match own.run_at(field.lo) {
            Some(run) => unknown.get(run.field).is_none_or(|bits| bits == 0),
            None => field.role != FieldRole::Unused,
        });
        let mut notes = words::doubts(own, &fields);
        let is_partial = mask.iter().any(|&byte| byte != 0);
        notes.extend(is_partial.then(|| "Its other fields are not known here.".into()));
        Self::new(own, title, fields.iter().map(DecodedField::known).collect(), notes)
    }
}

/// The hardware register that `instruction` reads or writes, or those of its descriptors of which something is known.
pub(crate) fn used_by(instruction: &Instruction, scalars: Scalars) -> Vec<Decoded> {
    let processor = instruction.target().processor();
    let descriptor = |operand: Operand| {
        let kind = descriptor_kind(instruction, operand).filter(|kind| kind.is_on(processor))?;
        let dwords = Vec::from_iter(operand.reads.iter().map(scalars));
        dwords.iter().find(|dword| dword.mask != 0)?;
        let mut title = format!("{} in {}", kind.title(), operand.reads);
        title[..1].make_ascii_uppercase();
        Some(Decoded::of_dwords(kind, processor, title, &dwords)).filter(|decoded| !decoded.fields.is_empty())
    };
    if instruction.has(OpcodeTrait::UsesBuffer) || instruction.has(OpcodeTrait::UsesImage) {
        return instruction.operands().filter_map(descriptor).collect();
    }
    hardware_register(instruction, scalars).into_iter().collect()
}

fn descriptor_kind(instruction: &Instruction, operand: Operand) -> Option<WordKind> {
    match instruction.unpack()?.slot(operand.index.into()).name {
        OpName::Srsrc | OpName::Rsrc if instruction.has(OpcodeTrait::UsesImage) => Some(WordKind::IMAGE),
        OpName::Srsrc | OpName::Rsrc | OpName::Sbase => Some(WordKind::BUFFER),
        OpName::Ssamp | OpName::Samp => Some(WordKind::SAMPLER),
        _ => None,
    }
}

/// The bits of a hardware register that `s_getreg` or `s_setreg` names, and its other operand.
struct Window {
    lo: u32,
    hi: u32,
    /// The operand's text.
    operand: String,
    /// What is known of the bits that are written, in their place in the register.
    written: Known,
}

fn hardware_register(instruction: &Instruction, scalars: Scalars) -> Option<Decoded> {
    let operands = instruction.unpack()?;
    let index = operands.find_kind(Kind::Hwreg)?;
    let [id, lo, width] = hwreg::split(operands.values[index]);
    let processor = instruction.target().processor();
    let kind = WordKind::of_hwreg(processor, id)?;
    let other = instruction.operands().find(|operand| usize::from(operand.index) != index)?;
    let is_read = instruction.has(OpcodeTrait::ReadsHwreg);
    let source = match other.value {
        _ if is_read => Known::default(),
        OperandValue::Literal(value) => Known::exactly(value as u32),
        value => value.registers().first().map(scalars).unwrap_or_default(),
    };
    let hi = (lo + width - 1).min(31);
    let inside = u32::MAX >> (31 - hi);
    let written = Known { mask: source.mask << lo & inside, value: source.value << lo & inside };
    let window = Window { lo, hi, operand: operands.text_of(other.index.into()), written };
    let own = Words { kind, processor, bytes: &written.value.to_le_bytes() };
    let all = words::fields(own);
    let mut fields = Vec::new();
    for field in &all {
        if field.parts.is_empty() || window.lo <= field.lo && field.hi <= window.hi {
            fields.extend(window.clip(field));
        } else {
            fields.extend(field.parts.iter().filter_map(|part| {
                let part = window.clip(&Field { detail: field.detail.clone(), ..part.clone() })?;
                Some(DecodedField { name: format!("{}.{}", field.name, part.name), ..part })
            }));
        }
    }
    let mut notes = words::doubts(own, &all);
    notes.extend(fields.is_empty().then(|| format!("No field on {} holds these bits.", processor.name())));
    let title = format!("{} {}", if is_read { "Reads" } else { "Writes" }, kind.name());
    Some(Decoded::new(own, title, fields, notes))
}

impl Window {
    /// The bits of `field` that lie inside.
    fn clip(&self, field: &Field) -> Option<DecodedField> {
        let lo = field.lo.max(self.lo);
        let hi = field.hi.min(self.hi);
        let width = (hi + 1).checked_sub(lo).filter(|&width| width > 0 && field.role != FieldRole::Unused)?;
        let all = u32::MAX >> (32 - width);
        let value = (self.written.mask >> lo & all == all).then_some(self.written.value >> lo & all);
        let mut clipped = DecodedField { hi, lo, value, ..DecodedField::known(field) };
        if width < field.width() {
            clipped.name = format!("{}[{}]", field.name, bit_range(hi - field.lo, lo - field.lo));
            clipped.meaning = format!("{}", value.unwrap_or(0));
        }
        if value.is_none() {
            let place = bit_range(hi - self.lo, lo - self.lo);
            clipped.meaning = format!("{} {place} of {}", if width == 1 { "bit" } else { "bits" }, self.operand);
        }
        Some(clipped)
    }
}
