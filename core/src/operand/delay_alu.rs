//! The operand of `s_delay_alu`: what the next instruction depends on, and the same for a later one.

use super::{Meaning, Parser, Step, Text};
use alloc::format;

const DEPENDENCIES: &[&str] = &[
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];
const SKIPS: &[&str] = &["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];
const SKIP_LO: u32 = 4;

/// Each part's name, lowest bit, width and values.
pub const PARTS: [(&str, u32, u32, &[&str]); 3] =
    [("instid0", 0, 4, DEPENDENCIES), ("instskip", SKIP_LO, 3, SKIPS), ("instid1", 7, 4, DEPENDENCIES)];

pub fn parse(parser: &mut Parser) -> Step<u32> {
    if !parser.is_at_call() {
        return parser.truncated(16);
    }
    let mut immediate = 0;
    loop {
        let Some((part, lo, _, names)) = PARTS.into_iter().find(|part| parser.eat_call(part.0)) else {
            return Err(parser.unknown("part of a delay", &PARTS.map(|part| part.0)).into());
        };
        let value = parser.one_of(format_args!("value of `{part}`"), names)?;
        parser.cursor.expect(b')')?;
        immediate |= (value as u32) << lo;
        if !parser.cursor.eat(b'|') {
            return Ok(immediate);
        }
    }
}

pub fn print(out: &mut Text, immediate: u32) {
    let values = PARTS.map(|(part, lo, width, names)| (part, (immediate >> lo & ((1 << width) - 1)) as usize, names));
    if immediate == 0 || immediate >> 11 != 0 || values.iter().any(|(_, value, names)| *value >= names.len()) {
        return if immediate == 0 { out.byte(b'0') } else { out.hex(immediate.into()) };
    }
    let start = out.len();
    for (part, value, names) in values.into_iter().filter(|part| part.1 != 0) {
        let joint = if out.len() == start { "" } else { " | " };
        [joint, part, "(", names[value], ")"].into_iter().for_each(|text| out.push(text));
    }
}

/// The values are those of RDNA 3 and RDNA 4 16.5, and CDNA 5 15.5.
pub fn explain(immediate: u32, text: &str) -> Meaning {
    let mut meaning = Meaning::new(text, "what later instructions depend on, so that other waves can run meanwhile");
    for ((_, lo, width, names), part) in PARTS.into_iter().zip(["INSTID0", "INSTSKIP", "INSTID1"]) {
        let mask = (1 << width) - 1;
        let subject = if lo == 0 { "the next instruction" } else { "the second instruction" };
        let value = immediate >> lo & mask;
        let Some(name) = names.get(value as usize) else {
            meaning.add_part(part, mask << lo, Meaning::reserved(&format!("{subject} has a reserved value")));
            continue;
        };
        let detail = match value {
            _ if lo == SKIP_LO => format!("is {value} after the next"),
            0 => "waits for nothing".into(),
            1..5 => format!("needs the vector result from {value} back"),
            5..8 => format!("needs the transcendental result from {} back", value - 4),
            8 => "waits a cycle for a multiply-add's accumulator, though AMD reserves this value".into(),
            _ => format!("waits out a scalar result, with a penalty of {}", value - 8),
        };
        meaning.add(part, mask << lo, name, &[subject, " ", &detail].concat());
    }
    meaning
}
