//! Which operands VGPR indexing applies to.

use super::{Meaning, Parser, Step, Text};

/// By their bits.
pub const MODES: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];

pub fn parse(parser: &mut Parser) -> Step<u32> {
    if !parser.eat_call("gpr_idx") {
        return parser.integer("the index mode", 0..=15);
    }
    let mut value = 0;
    while !parser.cursor.eat(b')') {
        if value != 0 {
            parser.cursor.expect(b',')?;
        }
        let span = parser.cursor.token_span();
        let bit = parser.one_of("index mode", &MODES)?;
        if value >> bit & 1 == 1 {
            return parser.given_twice(span);
        }
        value |= 1 << bit;
    }
    Ok(value)
}

pub fn print(out: &mut Text, value: u32) {
    if value > 15 {
        return out.hex(value.into());
    }
    out.push("gpr_idx(");
    for (index, bit) in (0..4).filter(|bit| value >> bit & 1 == 1).enumerate() {
        out.push(if index == 0 { "" } else { "," });
        out.push(MODES[bit]);
    }
    out.byte(b')');
}

/// The bits are those of Vega 12.5.
pub fn explain(text: &str) -> Meaning {
    let mut meaning = Meaning::new(text, "the operands whose VGPR number has the index in M0 added");
    for (bit, name) in MODES.into_iter().enumerate() {
        meaning.add(name, 1 << bit, "", "1 indexes this operand");
    }
    meaning
}
