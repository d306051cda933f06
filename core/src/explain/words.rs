//! Explains a descriptor or the value of a hardware register, field by field.

use super::diagram::OPERAND_COLOURS;
use super::{Explanation, Field, FieldRole, Token};
use crate::code::{WordKind, Words, descriptor};
use crate::codec::Status;
use crate::isa::{FieldName, Processor, ValueList, Values, WordField, WordRun};
use crate::operand::{Meaning, ValueStatus, number::PRECISIONS};
use crate::spelling::all_of;
use crate::syntax::Level;
use alloc::{format, string::String, string::ToString, vec, vec::Vec};
use core::ops::Range;

impl Explanation {
    /// Reads `bytes` as a descriptor or a hardware register. Any past its size are left out.
    ///
    /// ```
    /// use wavebits_core::{Processor, code::WordKind, explain::Explanation};
    ///
    /// let mode = Explanation::words(WordKind::MODE, Processor::from_name("gfx942").unwrap(), &[0xc0, 3, 0, 0], 0);
    /// assert_eq!((mode.fields[1].name, &*mode.fields[1].parts[0].meaning), ("FP_DENORM", "flush all"));
    /// ```
    pub fn words(kind: WordKind, processor: Processor, bytes: &[u8], address: u64) -> Self {
        let bytes = &bytes[..bytes.len().min(kind.size())];
        let words = Words { kind, processor, bytes };
        let mut this = Self::blank(bytes, address, Status::Data);
        this.text = kind.title();
        this.tokens = vec![Token { text: kind.title(), mnemonic: false, operand: None }];
        this.read_as = Some(kind.name());
        this.summary = kind.summary().into();
        this.fields = fields(words);
        // Colour draws the eye to what is set.
        let set = this.fields.iter_mut().enumerate().filter(|(_, it)| it.role == FieldRole::Operand && it.value != 0);
        set.for_each(|(index, field)| field.colour = Some(index as u8 % OPERAND_COLOURS));
        for message in doubts(words, &this.fields) {
            this.note(Level::Warning, message);
        }
        this
    }
}

/// What suggests that the words are of another kind, or from another processor.
pub(super) fn doubts(words: Words<'_>, fields: &[Field]) -> Vec<String> {
    let processor = words.processor.name();
    let mut doubts = Vec::new();
    if !has_layout(words) {
        doubts.push(format!("No source that wavebits knows gives the fields of {} on {processor}.", words.kind.name()));
    }
    let stray = Vec::from_iter(fields.iter().filter(|field| field.role == FieldRole::Stray).map(Field::bits));
    if !stray.is_empty() {
        doubts.push(format!("No field on {processor} holds the bits that are set in {}.", all_of(&stray)));
    }
    let is_type = |field: &&Field| field.name == WordField::Type.text() && field.status != ValueStatus::Defined;
    // A descriptor of zeros is unbound, whatever its kind.
    if let Some(field) = fields.iter().find(is_type).filter(|_| words.bytes.iter().any(|&byte| byte != 0)) {
        doubts.push(format!("TYPE is {}, which no {} has.", field.value, words.kind.title()));
    }
    doubts
}

fn has_layout(words: Words<'_>) -> bool {
    words.kind == WordKind::KERNEL || words.kind.runs(words.processor).next().is_some()
}

/// The field of `width` bits from bit `lo`, or as much of it as `bytes` hold.
fn cut(bytes: &[u8], name: &'static str, lo: u32, width: u32) -> Field {
    let dword = bytes[lo as usize / 32 * 4..].iter().take(4).rev().fold(0, |dword, &byte| dword << 8 | u32::from(byte));
    Field::new(name, lo, width.min(8 * bytes.len() as u32 - lo), dword >> (lo % 32))
}

/// Fields that cover each bit once, lowest first.
pub(super) fn fields(words: Words<'_>) -> Vec<Field> {
    let end = 8 * words.bytes.len() as u32;
    let mut fields = Vec::<Field>::new();
    let mut add = |field: Option<Field>| {
        let gap = fields.last().map_or(0, |last| last.hi + 1)..field.as_ref().map_or(end, |field| field.lo);
        add_unnamed(&mut fields, words, gap);
        fields.extend(field);
    };
    if words.kind == WordKind::KERNEL {
        let rows = descriptor::fields(words.processor).filter(|row| row.bits.low < end as usize);
        rows.for_each(|row| add(Some(kernel_field(words, row))));
    }
    let runs = words.kind.runs(words.processor).filter(|run| u32::from(run.lo) < end);
    runs.for_each(|run| add(Some(field(words, run))));
    add(None);
    fields
}

fn add_unnamed(fields: &mut Vec<Field>, words: Words<'_>, mut gap: Range<u32>) {
    while !gap.is_empty() {
        let width = gap.end.min(gap.start / 32 * 32 + 32) - gap.start;
        let field = cut(words.bytes, FieldName::Reserved.text(), gap.start, width);
        fields.push(match field.value {
            _ if !has_layout(words) => Field { name: "UNKNOWN", meaning: format!("{:#x}", field.value), ..field },
            0 => Field { role: FieldRole::Unused, ..field },
            _ => Field { role: FieldRole::Stray, ..field },
        });
        gap.start += width;
    }
}

fn kernel_field(words: Words<'_>, row: &descriptor::Field) -> Field {
    let own = cut(words.bytes, row.name, row.bits.low as u32, row.bits.width as u32);
    let setting = if row.setting.is_empty() { String::new() } else { format!(" (.amdhsa_{})", row.setting) };
    let is_whole = words.bytes.len() == descriptor::SIZE;
    let amount = is_whole.then(|| descriptor::amount(words.processor, words.bytes, row)).flatten();
    Field { meaning: amount.unwrap_or_else(|| own.meaning.clone()), detail: format!("{}{setting}", row.purpose), ..own }
}

fn field(words: Words<'_>, run: &WordRun) -> Field {
    let mut field = cut(words.bytes, run.name.text(), run.lo.into(), run.width.into());
    let purpose = run.purpose.text();
    field.detail = if purpose.is_empty() { "AMD's manuals do not describe it" } else { purpose }.into();
    let Some((value, width)) = words.get_with_width(run.field) else { return field };
    if run.from > 0 {
        let lowest = words.kind.runs(words.processor).find(|other| other.field == run.field && other.from == 0);
        field.meaning = format!("{:#x}", field.value);
        field.detail = format!("{} from its bit {} up", lowest.map_or("", |lowest| lowest.name.text()), run.from);
        return field;
    }
    let fraction = |value: i64, bits: u8| format!("{:?}", value as f64 / f64::from(1u16 << bits));
    field.meaning = match run.values {
        Values::Plain if width == 1 && !purpose.is_empty() => switch(&mut field),
        Values::Plain => value.to_string(),
        Values::Hex(0) if value < 10 => value.to_string(),
        Values::Hex(missing) => format!("{:#x}", value << missing),
        Values::Unsigned(bits) => fraction(value as i64, bits),
        Values::Signed(bits) => fraction((value as i64) << (64 - width) >> (64 - width), bits),
        Values::Count { is_less_1, shift } => ((value + u64::from(is_less_1)) << shift).to_string(),
        Values::Names(list) => name(&mut field, list, words.processor),
        Values::Flags(list) => flags(&mut field, list, words.processor),
        Values::Precisions(list) => precisions(&mut field, list, words.processor),
    };
    field
}

fn switch(field: &mut Field) -> String {
    if field.value == 0 {
        field.detail.insert_str(0, "if set, ");
    }
    on_or_off(field.value).into()
}

fn on_or_off(bit: u32) -> &'static str {
    ["off", "on"][bit as usize & 1]
}

fn name(field: &mut Field, list: ValueList, processor: Processor) -> String {
    field.names = Some((list, processor));
    let name = list.name(processor, field.value);
    field.status = if name.is_some() { ValueStatus::Defined } else { ValueStatus::Unnamed };
    name.map_or_else(|| format!("unnamed ({})", field.value), String::from)
}

fn flags(field: &mut Field, list: ValueList, processor: Processor) -> String {
    for bit in 0..field.width() {
        field.add_part(list.name(processor, bit), bit, 1, &Meaning::new(on_or_off(field.value >> bit), ""));
    }
    let set = Vec::from_iter(field.parts.iter().filter(|part| part.value == 1).map(|part| part.name));
    if set.is_empty() { "none".into() } else { set.join(", ") }
}

fn precisions(field: &mut Field, list: ValueList, processor: Processor) -> String {
    for (title, from) in PRECISIONS {
        let mut part = Field::new(title, field.lo + from, 2, field.value >> from);
        part.meaning = name(&mut part, list, processor);
        field.parts.push(part);
    }
    let [single, other] = [0, 1].map(|part| &field.parts[part].meaning);
    if single == other { single.clone() } else { format!("f32: {single}; f16 and f64: {other}") }
}
