//! The offset of `ds_swizzle_b32`, which says how lanes trade values.

use super::{Meaning, Parser, Step, Text};
use crate::isa::{self, Target};
use crate::syntax::DiagnosticKind;

pub const MODES: [&str; 7] = ["QUAD_PERM", "BITMASK_PERM", "SWAP", "REVERSE", "BROADCAST", "FFT", "ROTATE"];

pub const QUAD_PERM: u32 = 0x8000;
pub const ROTATE: u32 = 0xc000;
pub const FFT: u32 = 0xe000;

/// A lane reads lane `(own & and | or) ^ xor`.
pub fn masks(and: u32, or: u32, xor: u32) -> u32 {
    and | or << 5 | xor << 10
}

fn argument(parser: &mut Parser, what: &str, min: u32, max: u32) -> Step<u32> {
    parser.cursor.expect(b',')?;
    parser.integer(what, min.into()..=max.into())
}

fn group_size(parser: &mut Parser, min: u32, max: u32) -> Step<u32> {
    let start = parser.cursor.position();
    match argument(parser, "the group size", min, max)? {
        size if size.is_power_of_two() => Ok(size),
        size => parser.refuse(DiagnosticKind::OutOfRange, parser.cursor.since(start + 1), |_| {
            alloc::format!("the group size must be a power of two, and {size} is not")
        }),
    }
}

pub fn parse(parser: &mut Parser) -> Step<Option<u32>> {
    if !parser.eat_key("offset") {
        return Ok(None);
    }
    if !parser.eat_call("swizzle") {
        return parser.integer("the offset", 0..=0xffff).map(Some);
    }
    let span = parser.cursor.token_span();
    let value = match MODES[parser.one_of("swizzle mode", &MODES)?] {
        "QUAD_PERM" => (0..4).try_fold(QUAD_PERM, |value, lane| {
            argument(parser, "a lane", 0, 3).map(|from| value | from << (2 * lane))
        })?,
        "BITMASK_PERM" => parse_pattern(parser)?,
        "SWAP" => masks(31, 0, group_size(parser, 1, 16)?),
        "REVERSE" => masks(31, 0, group_size(parser, 2, 32)? - 1),
        "BROADCAST" => {
            let size = group_size(parser, 2, 32)?;
            masks(32 - size, argument(parser, "the lane", 0, size - 1)?, 0)
        }
        mode if !isa::HAS_GFX9_INSTS.has(parser.target) => {
            return parser
                .refuse(DiagnosticKind::NotOnTarget, span, |_| alloc::format!("the {mode} swizzle came with gfx9"));
        }
        "FFT" => FFT | argument(parser, "the FFT mask", 0, 31)?,
        _ => {
            ROTATE
                | argument(parser, "the direction", 0, 1)? << 10
                | argument(parser, "the number of lanes", 0, 31)? << 5
        }
    };
    parser.cursor.expect(b')')?;
    Ok(Some(value))
}

/// Five characters for the bits of the lane number, highest first: clear it, set it, preserve it or invert it.
fn parse_pattern(parser: &mut Parser) -> Step<u32> {
    parser.cursor.expect(b',')?;
    let pattern = parser.cursor.rest().as_bytes().first_chunk::<7>().filter(|text| text[0] == b'"' && text[6] == b'"');
    let add = |value: u32, character: &u8| {
        Some(
            value << 1
                | [0, masks(0, 1, 0), masks(1, 0, 0), masks(1, 0, 1)]
                    [b"01pi".iter().position(|known| known == character)?],
        )
    };
    let value = pattern.and_then(|text| text[1..6].iter().try_fold(0, add));
    let value = value.ok_or_else(|| parser.cursor.expected("five of `0`, `1`, `p` and `i` in double quotes"))?;
    parser.cursor.advance(7);
    Ok(value)
}

pub fn print(out: &mut Text, target: Target, value: u32) {
    out.key("offset");
    let and = value & 31;
    let or = value >> 5 & 31;
    let xor = value >> 10 & 31;
    let size = 32 - and;
    let has_more_modes = isa::HAS_GFX9_INSTS.has(target);
    let lanes = [0, 2, 4, 6].map(|shift| value >> shift & 3);
    let (mode, arguments): (&str, &[u32]) = match value {
        _ if has_more_modes && value & !31 == FFT => ("FFT", &[and]),
        _ if has_more_modes && value & !(63 << 5) == ROTATE => ("ROTATE", &[xor & 1, or]),
        _ if value & !0xff == QUAD_PERM => ("QUAD_PERM", &lanes),
        QUAD_PERM.. => return out.decimal(value),
        _ if and == 31 && or == 0 && xor.is_power_of_two() => ("SWAP", &[xor]),
        _ if and == 31 && or == 0 && xor != 0 && (xor + 1).is_power_of_two() => ("REVERSE", &[xor + 1]),
        _ if size > 1 && size.is_power_of_two() && or < size && xor == 0 => ("BROADCAST", &[size, or]),
        // A BITMASK_PERM pattern would assemble to other masks with the same effect.
        _ if and & or != 0 || xor & !and != 0 => return out.decimal(value),
        _ => ("BITMASK_PERM", &[]),
    };
    out.push("swizzle(");
    out.push(mode);
    for &argument in arguments {
        out.byte(b',');
        out.decimal(argument);
    }
    if arguments.is_empty() {
        out.push(",\"");
        (0..5).rev().for_each(|bit| out.byte(b"01pi"[((and >> bit & 1) << 1 | (or | xor) >> bit & 1) as usize]));
        out.byte(b'"');
    }
    out.byte(b')');
}

/// The modes are those of RDNA 4 16.15.
pub fn explain(target: Target, value: u32, text: &str) -> Meaning {
    let mut meaning = Meaning::new(text, "which lane each lane reads");
    let has_more_modes = isa::HAS_GFX9_INSTS.has(target);
    let (mode, mask) = match value {
        FFT.. if has_more_modes => {
            meaning.add("MASK", 31, "", "a lane reads its own number reversed, shifted right once for each 1 here, ORed with its bits under this mask");
            ("FFT", FFT)
        }
        ROTATE.. if has_more_modes => {
            meaning.add("MASK", 31, "", "the bits of the lane number that stay");
            meaning.add("LANES", 31 << 5, "", "how far to rotate");
            meaning.add("DIRECTION", 1 << 10, ["left", "right"][value as usize >> 10 & 1], "which way to rotate");
            ("ROTATE", FFT)
        }
        QUAD_PERM.. => {
            super::dpp::explain_quad(&mut meaning, value);
            ("QUAD_PERM", QUAD_PERM)
        }
        _ => {
            for (name, mask) in [("AND", masks(31, 0, 0)), ("OR", masks(0, 31, 0)), ("XOR", masks(0, 0, 31))] {
                meaning.add(name, mask, "", "among 32 lanes, each reads lane (own & AND | OR) ^ XOR");
            }
            ("BITMASK_PERM", QUAD_PERM)
        }
    };
    meaning.add("MODE", mask, mode, "the kind of swizzle");
    meaning
}
