//! Times the npm package in Node, beside the command. `wasm-tests/bench/assemble.js` makes the call.

use super::native::{self, INSTRUCTIONS, PROCESSORS};
use super::race::race;
use super::{Bar, Row, input, page};
use crate::shell::Run;
use anyhow::Result;

const ROUNDS: usize = 3;

pub fn assemble() -> Result<Vec<Row>> {
    native::prepare()?;
    let tools = page::build()?;
    let row = |mcpu| {
        let stem = native::write_source(&format!("compiled-{mcpu}"), &input::program(mcpu, INSTRUCTIONS)?)?;
        let arguments = ["wasm-tests/bench/assemble.js", mcpu, &format!("{stem}.s"), &format!("{stem}.bin")];
        let mut ours = f64::INFINITY;
        let mut command = f64::INFINITY;
        for _ in 0..ROUNDS {
            // The command goes first, since it writes the bytes that the call must give.
            let [cost] = race([&native::our_asm(mcpu, &stem)])?;
            command = command.min(cost.seconds);
            ours = ours.min(tools.command("node").args(arguments).read()?.trim().parse()?);
        }
        Ok(Row {
            measure: format!("JavaScript's `assemble` against `asm -o`, compiled {mcpu}"),
            ours: format!("{ours:.3} s"),
            other: format!("{command:.3} s"),
            figure: ours / command,
            unit: "times the cost",
            must: Some(Bar::AtMost(8.0)),
            aim: Some(Bar::AtMost(3.0)),
            fault: None,
        })
    };
    PROCESSORS.into_iter().map(row).collect()
}
