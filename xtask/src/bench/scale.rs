//! Times commands on an input, and on ten times as much. `kernels` and `run` do the same for theirs.

use super::native::{EXPANDED_INSTRUCTIONS, INSTRUCTIONS, WAVEBITS, our_asm, prepare, write_source};
use super::race::{race, scaling};
use super::{Row, input};
use anyhow::Result;

const MCPU: &str = input::TUNED;

/// Writes a source of `count` instructions, and one of ten times as many.
fn sources(name: &str, count: usize, make: impl Fn(usize) -> Result<String>) -> Result<[String; 2]> {
    let write = |count| write_source(&format!("{name}-{count}"), &make(count)?);
    Ok([write(count)?, write(10 * count)?])
}

fn row(command: &str, [small, large]: &[String; 2], line: impl Fn(&str) -> String) -> Result<Row> {
    Ok(scaling(format!("{command} of ten times the input"), race([&line(small), &line(large)])?))
}

pub fn scale() -> Result<Vec<Row>> {
    prepare()?;
    let compiled = |count| input::program(MCPU, count);
    // Ten times the usual input would be over the limit on a text's size.
    let long = sources("scale", INSTRUCTIONS / 2, compiled)?;
    // An explanation is a page of text for each instruction.
    let short = sources("scale", INSTRUCTIONS / 100, compiled)?;
    let macros = sources("macros", EXPANDED_INSTRUCTIONS / 10, input::macros)?;
    Ok(vec![
        row("`asm -o`", &long, |stem| our_asm(MCPU, stem))?,
        row("`asm -o`, with macros,", &macros, |stem| our_asm(MCPU, stem))?,
        row("`disasm`", &long, |stem| format!("{WAVEBITS} disasm --mcpu={MCPU} --from=raw {stem}.bin"))?,
        row("`explain`", &short, |stem| format!("{WAVEBITS} explain --mcpu={MCPU} {stem}.s"))?,
    ])
}
