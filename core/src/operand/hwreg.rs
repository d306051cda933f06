//! A run of bits in a hardware register, for `s_getreg_b32` and `s_setreg_b32`.

use super::{Meaning, Parser, Step, Text};
use crate::isa::{HWREG_NAMES, Target};
use alloc::format;

const PARTS: [&str; 3] = ["id", "offset", "size"];

/// The id, the offset and the width. The width is stored minus one.
pub fn split(value: u32) -> [u32; 3] {
    [value & 63, value >> 6 & 31, (value >> 11 & 31) + 1]
}

fn parse_part(parser: &mut Parser, part: usize) -> Step<u32> {
    match part {
        0 => parser.name_or_integer(&HWREG_NAMES, "HW_REG_", "hardware register", 0..=63),
        1 => parser.integer("the bit offset", 0..=31),
        _ => parser.integer("the width", 1..=32),
    }
}

pub fn parse(parser: &mut Parser) -> Step<u32> {
    let mut parts = [None, None, None];
    if parser.eat_call("hwreg") {
        parts[0] = Some(parse_part(parser, 0)?);
        if parser.cursor.eat(b',') {
            parts[1] = Some(parse_part(parser, 1)?);
            parser.cursor.expect(b',')?;
            parts[2] = Some(parse_part(parser, 2)?);
        }
        parser.cursor.expect(b')')?;
    } else if parser.cursor.eat(b'{') {
        loop {
            let span = parser.cursor.token_span();
            let part = PARTS.iter().position(|part| parser.eat_key(part));
            let part = part.ok_or_else(|| parser.unknown("part of a hardware register", &PARTS))?;
            if parts[part].replace(parse_part(parser, part)?).is_some() {
                return parser.given_twice(span);
            }
            if !parser.cursor.eat(b',') {
                break parser.cursor.expect(b'}')?;
            }
        }
    } else {
        return parser.integer("the immediate", 0..=0xffff);
    }
    Ok(parts[0].unwrap_or(0) | parts[1].unwrap_or(0) << 6 | (parts[2].unwrap_or(32) - 1) << 11)
}

pub fn print(out: &mut Text, target: Target, value: u32) {
    let [id, offset, width] = split(value);
    out.push("hwreg(");
    out.name_or(HWREG_NAMES.text(target, id), "", id);
    for number in [offset, width].into_iter().filter(|_| (offset, width) != (0, 32)) {
        out.push(", ");
        out.decimal(number);
    }
    out.byte(b')');
}

/// The parts are those of Vega 12.2 and RDNA 4 16.2.
pub fn explain(target: Target, value: u32, text: &str) -> Meaning {
    let [id, offset, width] = split(value);
    let register = Meaning::named_or(HWREG_NAMES.text(target, id), "an unnamed register", "the hardware register");
    let mut meaning =
        Meaning::new(text, &format!("bits {}:{offset} of {}", (offset + width - 1).min(31), register.short));
    meaning.add_part("ID", 63, register);
    meaning.add("OFFSET", 31 << 6, "", "its lowest bit to read or write");
    meaning.add("SIZE", 31 << 11, &format!("{width}"), &format!("a width of {width}, stored as {}", width - 1));
    meaning
}
