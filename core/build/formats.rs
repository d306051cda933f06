//! Packs the formats and their fields.

use crate::output::{Output, Pool, bit_set};
use crate::rows::{Field, Format, Processors, Set};
use crate::slots::source_of_run;
use crate::{names, traits};

/// The source of `bits` as four dwords.
pub fn words(bits: u128) -> String {
    format!("{:?}", [0, 32, 64, 96].map(|lo| (bits >> lo) as u32))
}

/// The bits of the wanted fields.
pub fn mask(format: &Format, is_wanted: impl Fn(&Field) -> bool) -> u128 {
    format.fields.iter().filter(|field| is_wanted(field)).fold(0, |mask, field| mask | field.mask())
}

pub fn pack(out: &mut Output, formats: &[Format], listed: &Processors) {
    let mut fields = Pool::default();
    let format_names: Vec<&str> = formats.iter().map(|format| format.name.as_str()).collect();
    let traits = traits::assign(out, "format", &format_names);
    let rows = formats.iter().zip(traits).map(|(format, traits)| {
        let own = format.fields.iter().map(source_of_field).collect();
        source_of_format(format, formats, fields.add_run(own), traits)
    });
    out.array("FORMATS", "Format", rows);
    out.array("FORMAT_FIELDS", "FormatField", fields.items);
    let field_names = formats.iter().flat_map(|format| &format.fields).map(field_name);
    names::declare(out, "FieldName", "AMD's name for a field of a format.", field_names);

    // The top 9 bits of the first dword leave few formats to choose from, and mostly one.
    let firsts = listed.generations.iter().map(|generation| {
        let first = |top: u32| {
            let matches = |format: &Format| {
                let (mask, value) = format.pattern();
                format.processors.contains(&generation.first) && (top ^ value as u32 >> 23) & mask as u32 >> 23 == 0
            };
            formats.iter().position(matches).unwrap_or(255)
        };
        format!("{:?}", (0..512).map(first).collect::<Vec<_>>())
    });
    out.array("FIRST_FORMATS", "[u8; 512]", firsts);
}

fn field_name(field: &Field) -> &str {
    field.name.trim_end_matches('\'')
}

fn source_of_field(field: &Field) -> String {
    format!(
        "FormatField {{ name: FieldName::{}, lo: {}, width: {}, selects_format: {}, is_opcode: {}, \
         calls_literal: {} }}",
        names::variant_of(field_name(field)),
        field.lo,
        field.width,
        field.value.is_some(),
        field.is_opcode(),
        field.calls_literal
    )
}

fn source_of_format(format: &Format, all: &[Format], first_field: usize, traits: Set) -> String {
    let (base_name, extension_name) = format.name.split_once('+').unwrap_or((&format.name, ""));
    let place = |name: &str| format.field(name).map_or((0, 0, 0), |field| (0, field.lo, field.width));
    let is_dual = format.field("OPX").is_some();
    let mut sources: Vec<_> =
        format.fields.iter().filter(|field| field.calls_literal).map(|field| (0, field.lo, 8)).collect();
    sources.resize(3, (0, 0, 0));
    let [low, high] = if is_dual { ["OPX", "OPY"] } else { ["OP", "OP'"] }.map(place);
    let op = [low, (if is_dual { 0 } else { low.2 }, high.1, high.2)];
    let runs = |runs: &[_]| Vec::from_iter(runs.iter().map(source_of_run)).join(", ");
    // Formats that are selected alike share their opcode numbers.
    let family = all.iter().position(|other| other.pattern() == format.pattern()).expect("it is among them");
    let extends = |other: &&Format| {
        other.name.split_once('+').is_some_and(|name| name.0 == format.name)
            && !other.processors.is_disjoint(&format.processors)
    };
    format!(
        "Format {{ name: {:?}, base_name: {base_name:?}, extension_name: {extension_name:?}, traits: {}, \
         family: {family}, processors: {}, size: {}, mask: {}, value: {}, selectors: {}, \
         op: [{}], is_dual: {is_dual}, sources: [{}], src0: {}, triggers: {:?}, extensions: ({}, {}), \
         fields: ({first_field}, {}) }}",
        format.name,
        bit_set(&traits),
        bit_set(&format.processors),
        format.size,
        words(format.pattern().0),
        words(format.pattern().1),
        words(mask(format, |field| field.selects_form)),
        runs(&op),
        runs(&sources),
        source_of_run(&place("SRC0")),
        [format.triggers.first(), format.triggers.last()].map(|trigger| trigger.copied().unwrap_or(0)),
        all.iter().position(|other| extends(&other)).unwrap_or(0),
        all.iter().filter(extends).count(),
        format.fields.len()
    )
}
