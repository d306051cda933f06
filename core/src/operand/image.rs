//! The data and the address of an image instruction. No field holds their widths: the modifiers imply them.
//!
//! Both values hold a register in their low 16 bits. Above that, the data holds its width in dwords, and the address an
//! index into `ADDRESS_SHAPES`.

use super::register::{self, PRESENT, Register, VECTOR};
use super::{Meaning, Operands, Parser, Step, Text, source};
use crate::isa::{self, ADDRESS_SHAPES, Bits, ImageInfo, Kind, OpName, Run, Slot, image_trait};
use crate::spelling::either;
use crate::syntax::DiagnosticKind;
use alloc::{format, string::ToString, vec::Vec};

const SIZE: u32 = 16;

/// The coordinates and the gradients of each `dim`.
const DIMENSIONS: [(u32, u32); 8] = [(1, 2), (2, 4), (3, 6), (3, 4), (2, 2), (3, 4), (3, 4), (4, 4)];

pub fn data_dwords(value: u32) -> u32 {
    value >> SIZE
}

/// The dwords of each of the address's operands.
pub fn shape(value: u32) -> &'static [u8] {
    ADDRESS_SHAPES[(value >> SIZE) as usize]
}

/// The shapes that an address can have, each after its index.
fn shapes(image: &ImageInfo) -> impl Iterator<Item = (u32, &'static [u8])> + Clone {
    image.addresses.iter().map(|&number| (number.into(), ADDRESS_SHAPES[usize::from(number)]))
}

pub fn total(shape: &[u8]) -> u32 {
    shape.iter().map(|&dwords| u32::from(dwords)).sum()
}

/// The dwords of data that the modifiers call for. Ray intersections have no mask, and one width.
pub fn needed_data(operands: &Operands, image: &ImageInfo) -> Option<u32> {
    let is_on = |name| operands.get(name) == Some(1);
    let mask = operands.get(OpName::Dmask)?;
    let channels = if image.traits & image_trait::GATHER4 != 0 { 4 } else { mask.count_ones().max(1) };
    let is_packed = is_on(OpName::D16)
        && !isa::HAS_UNPACKED_D16_VMEM.has(operands.target)
        && isa::HAS_16_BIT_INSTS.has(operands.target);
    Some(if is_packed { channels.div_ceil(2) } else { channels } + u32::from(is_on(OpName::Tfe)))
}

/// The dwords of address that the modifiers call for. Before gfx10 they do not say.
pub fn needed_address(operands: &Operands, image: &ImageInfo) -> Option<u32> {
    let has = |wanted: u16| image.traits & wanted != 0;
    let (coordinates, gradients) = DIMENSIONS[operands.get(OpName::Dim)? as usize & 7];
    let components = if has(image_trait::COORDINATES) { coordinates } else { 0 } + u32::from(has(image_trait::LOD));
    let components = if operands.get(OpName::A16) == Some(1) { components.div_ceil(2) } else { components };
    // Packed gradients start a new dword for each direction.
    let gradients = if has(image_trait::G16) { (gradients / 2).next_multiple_of(2) } else { gradients };
    Some(u32::from(image.extra_arguments) + components + if has(image_trait::GRADIENTS) { gradients } else { 0 })
}

/// The fields that hold registers, and the one that counts the extra dwords if the format has one.
fn fields(slot: &Slot) -> (&'static [Run], Option<&'static Run>) {
    match slot.runs() {
        [addresses @ .., count] if 1 << count.from == PRESENT => (addresses, Some(count)),
        addresses => (addresses, None),
    }
}

/// The dwords of non-sequential addresses (NSA) that follow the instruction.
pub fn extra_dwords(slot: &Slot, bits: &Bits) -> u32 {
    fields(slot).1.map_or(0, |count| bits.get(count.lo, count.width))
}

/// Works out the widths of decoded operands. Where the modifiers call for none that exists, it takes the nearest.
pub fn infer_widths(operands: &mut Operands, image: &ImageInfo) {
    for index in 0..operands.len() {
        let slot = operands.slot(index);
        let first = operands.values[index] & 0xff;
        operands.values[index] |= match slot.kind {
            Kind::ImageData => {
                let exists = |dwords: &u32| image.data >> dwords & 1 == 1 && first + dwords <= 256;
                needed_data(operands, image).filter(exists).unwrap_or(image.data.trailing_zeros())
            }
            Kind::ImageAddress => {
                let counts = fields(slot).1.is_some();
                let extra = extra_dwords(slot, &operands.bits) as usize;
                let possible = shapes(image)
                    .filter(|(_, shape)| !counts || (shape.len() == 1) == (extra == 0) && shape.len() <= 1 + 4 * extra);
                let needed = needed_address(operands, image);
                let rank = |(_, shape): &(u32, &[u8])| {
                    let is_needed = needed.is_some_and(|needed| {
                        total(shape) == if shape.len() == 1 && needed > 12 { 16 } else { needed }
                    });
                    (!is_needed, counts && (shape.len() + 2) / 4 != extra)
                };
                possible.min_by_key(rank).map_or(image.addresses[0].into(), |(number, _)| number)
            }
            _ => 0,
        } << SIZE;
    }
}

fn parse_registers(parser: &mut Parser, slot: &Slot) -> Step<Register> {
    let start = parser.cursor.position();
    let Some(found) = register::parse(parser)? else {
        return parser.expected("VGPRs");
    };
    // The slot's alignment is that of one sample width. In fact only ranges must be even, and only on gfx90a and later
    // CDNA.
    let may_be_odd = found.dwords == 1 || !isa::HAS_GFX90A_INSTS.has(parser.target);
    let is_odd = found.value & (VECTOR | 1) == VECTOR | 1;
    let even = Register { value: found.value & !u32::from(may_be_odd), ..found };
    if is_odd && !may_be_odd {
        let message = |parser: &Parser| {
            format!("on {} register pairs and longer ranges start at an even number", parser.processor_name())
        };
        return parser.refuse(DiagnosticKind::Rule, parser.cursor.since(start), message);
    }
    source::fit(parser, slot, even, found.dwords.max(1), start).map(|_| found)
}

pub fn parse_data(parser: &mut Parser, slot: &Slot) -> Step<u32> {
    let start = parser.cursor.position();
    let widths = parser.form.image().map_or(0, |image| image.data);
    let found = parse_registers(parser, slot)?;
    if widths.checked_shr(found.dwords).is_none_or(|rest| rest & 1 == 0) {
        return parser.refuse(DiagnosticKind::Operands, parser.cursor.since(start), |parser| {
            let widths: Vec<_> =
                (0..16).filter(|dwords| widths >> dwords & 1 == 1).map(|dwords| dwords.to_string()).collect();
            format!("the data of {} takes {} registers, and not {}", parser.form_name(), either(&widths), found.dwords)
        });
    }
    Ok(found.value | found.dwords << SIZE)
}

pub fn parse_address(parser: &mut Parser, slot: &Slot) -> Step<u32> {
    let start = parser.cursor.position();
    let (addresses, count) = fields(slot);
    let is_list = addresses.len() > 1 && parser.cursor.eat(b'[');
    let mut widths = [0; 16];
    let mut length = 0;
    let mut first = 0;
    while length == 0 || is_list && length < widths.len() && parser.cursor.eat(b',') {
        let found = parse_registers(parser, slot)?;
        if let Some(field) = addresses.get(length) {
            parser.bits.merge(field.lo, field.width, found.value);
        }
        first = if length == 0 { found.value } else { first };
        widths[length] = found.dwords as u8;
        length += 1;
    }
    if is_list {
        parser.cursor.expect(b']')?;
    }
    if let Some(count) = count {
        parser.bits.merge(count.lo, count.width, (length as u32 + 2) / 4);
    }
    let known = parser.form.image().into_iter().flat_map(shapes);
    match known.clone().find(|(_, shape)| *shape == &widths[..length]) {
        Some((number, _)) => Ok(first | number << SIZE),
        None => parser.refuse(DiagnosticKind::Operands, parser.cursor.since(start), |parser| {
            let spell = |shape: &[u8]| shape.iter().map(u8::to_string).collect::<Vec<_>>().join("+");
            let shapes: Vec<_> = known.map(|(_, shape)| spell(shape)).collect();
            format!(
                "the address of {} takes {} registers, and not {}",
                parser.form_name(),
                either(&shapes),
                spell(&widths[..length])
            )
        }),
    }
}

pub fn print_address(out: &mut Text, operands: &Operands, slot: &Slot, value: u32) {
    let is_list = shape(value).len() > 1;
    out.push(if is_list { "[" } else { "" });
    for (index, (&dwords, field)) in shape(value).iter().zip(fields(slot).0).enumerate() {
        out.push(if index == 0 { "" } else { ", " });
        register::print(out, operands.target, operands.bits.get(field.lo, field.width) | VECTOR, dwords.into());
    }
    out.push(if is_list { "]" } else { "" });
}

/// The registers in the field at bit `lo`, or the count of extra dwords. `None` for a field past the last address.
pub fn explain_address(operands: &Operands, slot: &Slot, value: u32, lo: u8) -> Option<Meaning> {
    let Some(position) = fields(slot).0.iter().position(|field| field.lo == lo) else {
        return Some(Meaning::new(&format!("{}", extra_dwords(slot, &operands.bits)), ""));
    };
    let dwords = *shape(value).get(position)?;
    let name = register::name(operands.target, operands.bits.get(lo, 8) | VECTOR, dwords.into());
    Some(Meaning::new(&name, ""))
}
