//! The operand of `s_version`: which instruction set, and which wave size, the code was written for.

use super::{Meaning, Parser, Step, Text};

pub const VERSIONS: [(&str, u32); 4] =
    [("UC_VERSION_GFX7", 0), ("UC_VERSION_GFX10", 4), ("UC_VERSION_GFX11", 6), ("UC_VERSION_GFX12", 9)];
pub const FLAGS: [(&str, u32); 3] =
    [("UC_VERSION_W64_BIT", 1 << 13), ("UC_VERSION_W32_BIT", 1 << 14), ("UC_VERSION_MDP_BIT", 1 << 15)];

/// The value of a name that the assembler knows as a symbol.
pub fn symbol(name: &str) -> Option<i64> {
    VERSIONS.iter().chain(&FLAGS).find(|symbol| symbol.0 == name).map(|symbol| symbol.1.into())
}

fn name(value: u32) -> Option<&'static str> {
    VERSIONS.into_iter().find(|version| version.1 == value & 0xff).map(|version| version.0)
}

pub fn parse(parser: &mut Parser) -> Step<u32> {
    parser.integer("the version", -0x8000..=0xffff).map(|value| value & 0xffff)
}

pub fn print(out: &mut Text, value: u32) {
    if value & 0x1f00 != 0 {
        return out.hex(value.into());
    }
    let flags = FLAGS.into_iter().filter(|flag| value & flag.1 != 0);
    // LLVM prints the expression that it builds, with each `|` but the last in parentheses.
    let count = flags.clone().count();
    (1..count).for_each(|_| out.byte(b'('));
    out.name_or(name(value), "", value & 0xff);
    for (index, (name, _)) in flags.enumerate() {
        ["|", name, if index + 1 < count { ")" } else { "" }].into_iter().for_each(|text| out.push(text));
    }
}

/// The hardware ignores it (RDNA 2 12.2, RDNA 4 16.2). The names are LLVM's.
pub fn explain(value: u32, text: &str) -> Meaning {
    let mut meaning = Meaning::new(text, "a mark for tools, which the hardware ignores");
    meaning.add("VERSION", 0xff, name(value).unwrap_or(""), "the instruction set");
    for (name, bit) in FLAGS {
        meaning.add(&name["UC_VERSION_".len()..], bit, "", name);
    }
    meaning
}
