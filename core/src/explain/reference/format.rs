//! The formats of a target: their fields, and the opcodes that use them.

use super::encodings;
use crate::explain::{Field, FieldRole};
use crate::isa::phrases::sentence;
use crate::isa::{self, Bits, FORMATS, FieldName, Target};
use crate::operand::glossary::phrase_on;
use crate::sorting::CompactSort;
use alloc::{string::String, vec::Vec};

/// An encoding, such as `VOP2`, or one with the dword that follows it, such as `VOP2+DPP16`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Format {
    /// AMD's name.
    pub name: &'static str,
    /// What it is for, in one line.
    pub summary: String,
    /// In bytes, without a literal or NSA addresses.
    pub size: usize,
    /// Lowest first. The `meaning` of each says what it is for. Only those that select the format have a value.
    pub fields: Vec<Field>,
    target: Target,
    /// Its place in [`FORMATS`].
    number: u8,
}

/// The formats that some instruction of `target` has: scalar ones, then vector ones, then those for memory.
pub fn formats(target: Target) -> Vec<Format> {
    let mut samples = alloc::vec![None; FORMATS.len()];
    for encoding in encodings(target) {
        samples[usize::from(encoding.form().format)] = Some(encoding.form());
    }
    let mut formats = Vec::<Format>::new();
    for form in samples.into_iter().flatten() {
        // An extension comes right after its format, and after other extensions of it.
        let last_of_base =
            formats.iter().rposition(|known| FORMATS[usize::from(known.number)].base_name == form.format().base_name);
        formats.insert(last_of_base.map_or(formats.len(), |at| at + 1), Format::of(form, target));
    }
    formats
}

impl Format {
    /// The format with this name or [slug](Self::slug), in any letter case.
    pub fn new(target: Target, name: &str) -> Option<Self> {
        formats(target).into_iter().find(|format| format.slug() == slug(name))
    }

    /// Every form of a format has the bits that select it, so any will do.
    fn of(form: &isa::Form, target: Target) -> Self {
        let format = form.format();
        let fixed = Bits::from_words(form.pattern().fixed);
        let mut fields = Vec::new();
        let mut awaits_trigger = format.is_extended();
        for field in format.fields().iter().filter(|field| field.lo / 8 < format.size) {
            let name = field.name.text();
            let is_trigger = field.name == FieldName::Src0 && core::mem::take(&mut awaits_trigger);
            let role = match field.name {
                _ if field.selects_format || is_trigger => FieldRole::Encoding,
                _ if field.is_opcode => FieldRole::Opcode,
                FieldName::Reserved => FieldRole::Unused,
                _ => FieldRole::Operand,
            };
            let value = if role == FieldRole::Encoding { fixed.get(field.lo, field.width) } else { 0 };
            let meaning = match is_trigger {
                true => "calls for the dword that follows".into(),
                false => phrase_on(target.processor(), name),
            };
            fields.push(Field { meaning, role, ..Field::new(name, field.lo.into(), field.width.into(), value) });
        }
        let summary = sentence(isa::FORMAT_PHRASES, format.name, target.processor()).unwrap_or_default();
        Self { name: format.name, summary, size: format.size.into(), fields, target, number: form.format }
    }

    /// Its name in a URL, such as `vop2-dpp16`.
    pub fn slug(&self) -> String {
        slug(self.name)
    }

    /// Each opcode number and its mnemonic, lowest first. For a pair they are those of either half.
    pub fn opcodes(&self) -> Vec<(u16, &'static str)> {
        let own = encodings(self.target).into_iter().filter(|encoding| encoding.form().format == self.number);
        let mut opcodes: Vec<_> = own.map(|encoding| (encoding.number, encoding.opcode.name())).collect();
        opcodes.compact_sort();
        opcodes.dedup();
        opcodes
    }
}

fn slug(name: &str) -> String {
    name.to_ascii_lowercase().replace('+', "-")
}
