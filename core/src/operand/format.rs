//! The format of a typed buffer access: a data format and a number format, or from gfx10 one unified number.

use super::glossary::phrase;
use super::{Meaning, Parser, Step, Text};
use crate::isa::{self, DATA_FORMAT_NAMES, NUMBER_FORMAT_NAMES, Names, Target, UNIFIED_FORMAT_NAMES};
use crate::syntax::DiagnosticKind;
use alloc::format;

const DEFAULT_DATA: u32 = 1;

pub fn is_unified(target: Target) -> bool {
    isa::HAS_GFX10_INSTS.has(target)
}

/// Reads the older syntax, which stands before `soffset`: `dfmt:4, nfmt:7`, or `format:22` from gfx10.
pub fn parse_early(parser: &mut Parser) -> Step<Option<u32>> {
    let mut data = None;
    let mut number = None;
    if is_unified(parser.target) {
        return parser.eat_key("format").then(|| parser.integer("the format", 0..=127)).transpose();
    }
    loop {
        if data.is_none() && parser.eat_key("dfmt") {
            data = Some(parser.integer("dfmt", 0..=15)?);
        } else if number.is_none() && parser.eat_key("nfmt") {
            number = Some(parser.integer("nfmt", 0..=7)?);
        } else {
            return Ok(data.or(number).map(|_| data.unwrap_or(DEFAULT_DATA) | number.unwrap_or(0) << 4));
        }
        parser.cursor.eat(b',');
    }
}

pub fn parse(parser: &mut Parser) -> Step<Option<u32>> {
    if !parser.eat_key("format") {
        return Ok(None);
    }
    if !parser.cursor.eat(b'[') {
        return parser.integer("the format", 0..=127).map(Some);
    }
    let value = match parser.name_in(&UNIFIED_FORMAT_NAMES) {
        Some(value) => value,
        None if parser.cursor.peek_name().starts_with("BUF_FMT_") => {
            return Err(parser.unknown_name(&UNIFIED_FORMAT_NAMES, "buffer format").into());
        }
        None => parse_pair(parser)?,
    };
    parser.cursor.expect(b']')?;
    Ok(Some(value))
}

/// A data format, a number format, or both in either order.
fn parse_pair(parser: &mut Parser) -> Step<u32> {
    let start = parser.cursor.position();
    let target = parser.target;
    let mut parts = [None, None];
    loop {
        let name = parser.cursor.peek_name();
        let part = usize::from(name.starts_with("BUF_NUM"));
        let names: &Names = [&DATA_FORMAT_NAMES, &NUMBER_FORMAT_NAMES][part];
        // From gfx10 the two only spell a unified format, so the name of any generation will do.
        let found =
            names.0.iter().find(|known| known.text == name && (is_unified(target) || known.processors.has(target)));
        let found = found.ok_or_else(|| parser.unknown_name(names, "buffer format"))?;
        if parts[part].replace(found).is_some() {
            let what = ["data", "number"][part];
            return parser.refuse(DiagnosticKind::Operands, parser.cursor.token_span(), |_| {
                format!("the {what} format is given twice")
            });
        }
        parser.cursor.advance(name.len());
        if !parser.cursor.eat(b',') {
            break;
        }
    }
    let [data, number] = parts;
    if !is_unified(target) {
        return Ok(
            data.map_or(DEFAULT_DATA, |name| name.value.into()) | number.map_or(0, |name| name.value.into()) << 4
        );
    }
    let data = data.map_or("8", |name| name.text.trim_start_matches("BUF_DATA_FORMAT_"));
    let number = number.map_or("UNORM", |name| name.text.trim_start_matches("BUF_NUM_FORMAT_"));
    let name = if (data, number) == ("INVALID", "UNORM") {
        "BUF_FMT_INVALID".into()
    } else {
        format!("BUF_FMT_{data}_{number}")
    };
    match UNIFIED_FORMAT_NAMES.value(target, &name) {
        Some(value) => Ok(value),
        None => parser.refuse(DiagnosticKind::NotOnTarget, parser.cursor.since(start), |parser| {
            format!("{} has no format {name}", parser.processor_name())
        }),
    }
}

pub fn print(out: &mut Text, target: Target, value: u32) {
    out.key("format");
    let names = match is_unified(target) {
        true => [UNIFIED_FORMAT_NAMES.text(target, value), None],
        false => [
            DATA_FORMAT_NAMES.text(target, value & 15).filter(|_| value & 15 != DEFAULT_DATA),
            NUMBER_FORMAT_NAMES.text(target, value >> 4).filter(|_| value >> 4 != 0),
        ],
    };
    if names == [None; 2] {
        return out.decimal(value);
    }
    for (index, name) in names.into_iter().flatten().enumerate() {
        out.byte(if index == 0 { b'[' } else { b',' });
        out.push(name);
    }
    out.byte(b']');
}

pub fn explain(target: Target, value: u32, field_mask: u32) -> Meaning {
    let (names, value, prefix) = match field_mask & 1 {
        _ if is_unified(target) => (&UNIFIED_FORMAT_NAMES, value, "BUF_FMT_"),
        1 => (&DATA_FORMAT_NAMES, value & 15, "BUF_DATA_FORMAT_"),
        _ => (&NUMBER_FORMAT_NAMES, value >> 4, "BUF_NUM_FORMAT_"),
    };
    let Some(name) = names.text(target, value) else { return Meaning::named_or(None, "unnamed", "") };
    let name = name.trim_start_matches(prefix);
    let (widths, number) = name.split_at(name.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(name.len()));
    let widths = widths.trim_end_matches('_').replace('_', " + ");
    let joint = match (widths.as_str(), number) {
        ("", _) => "",
        (_, "") => " bits",
        _ => " bits, as ",
    };
    Meaning::new(name, &[widths.as_str(), joint, &phrase(&["BUF_", number].concat())].concat())
}
