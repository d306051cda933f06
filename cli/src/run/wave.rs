//! Follows one wave, and shows its registers.

use super::kernel::Outcome;
use super::{Job, RunOptions};
use crate::{Failure, Result, progress};
use std::io::{self, Write};
use wavebits_core::document::Document;
use wavebits_core::machine::{Debugger, Dispatch, Effect, Format, Goal, Wave};
use wavebits_core::{Register, RegisterFile};

const LANES_A_LINE: usize = 8;

fn reach(debugger: &mut Debugger, goal: Goal) {
    debugger.go(goal);
    while !debugger.work(u32::MAX / 2) {}
}

/// A register's value in each lane. An f64 takes the next register too.
fn shown(wave: &Wave, register: Register, format: Format) -> Vec<String> {
    let next = Register::new(register.file(), register.number() + 1).filter(|_| format.dwords() == 2);
    let high = |lane| next.map_or(0, |next| u64::from(wave.get(next, lane)) << 32);
    let format = if register.file() == RegisterFile::Special { Format::Hex } else { format };
    (0..).zip(wave.values(register)).map(|(lane, low)| format.show(high(lane) | u64::from(low))).collect()
}

fn write_register(
    wave: &Wave,
    register: Register,
    format: Format,
    margin: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let values = shown(wave, register, format);
    let name = register.to_string();
    if values.iter().all(|value| *value == values[0]) {
        return writeln!(out, "{margin}{name:8}{}", values[0]);
    }
    let width = values.iter().map(String::len).max().unwrap_or(0);
    for (line, values) in values.chunks(LANES_A_LINE).enumerate() {
        let cells = String::from_iter(values.iter().map(|value| format!("  {value:>width$}")));
        writeln!(out, "{margin}{:8}{:2}:{cells}", if line == 0 { &name } else { "" }, line * LANES_A_LINE)?;
    }
    Ok(())
}

fn write_effect(effect: &Effect, wave: &Wave, format: Format, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{:#06x}  {}", effect.place.address, effect.instruction)?;
    for change in effect.changes.iter().filter(|change| change.before != change.after) {
        write_register(wave, change.register, format, "    ", out)?;
    }
    let access = effect.access.iter();
    let summaries =
        access.flat_map(|it| it.banks.iter().map(|it| &it.summary).chain(it.lines.iter().map(|it| &it.summary)));
    summaries.into_iter().try_for_each(|summary| writeln!(out, "    {summary}"))
}

impl Job<'_> {
    pub fn follow(&self, dispatch: Dispatch, out: &mut dyn Write) -> Result {
        let options = &self.arguments.run;
        progress::begin("running");
        let mut debugger = Debugger::new(dispatch, 0, 0).map_err(Failure::Input)?;
        while options.trace && debugger.next().is_some() && debugger.stop().is_none() {
            let step = debugger.steps() + 1;
            reach(&mut debugger, Goal::Step(step));
            if let Some(effect) = debugger.last().filter(|_| debugger.steps() == step) {
                write_effect(effect, debugger.wave(), options.format(), out)?;
            }
        }
        reach(&mut debugger, Goal::Places(Vec::new()));
        let wave = debugger.wave();
        if !options.trace && !self.arguments.common.json && debugger.stop().is_none() {
            // An f64 starts at an even register.
            let is_shown = |register: &Register| {
                register.number().is_multiple_of(options.format().dwords()) || register.file() == RegisterFile::Special
            };
            wave.registers()
                .filter(is_shown)
                .try_for_each(|register| write_register(wave, register, options.format(), "", out))?;
        }
        out.flush()?;
        self.finish(debugger.dispatch(), Some(wave), debugger.stop(), out)
    }
}

/// Runs one case of `--each-line`, and gives its line of output.
pub fn run_line(document: &Document, options: &RunOptions, is_json: bool) -> Result<String, String> {
    let setup = options.setup().map_err(|failure| match failure {
        Failure::Input(message) | Failure::Usage(message) => message,
        other => format!("{other:?}"),
    })?;
    let functions = document.functions();
    let mut debugger =
        Debugger::new(document.dispatch(functions.first().ok_or("there is no code to run")?, setup)?, 0, 0)?;
    reach(&mut debugger, Goal::Places(Vec::new()));
    debugger.stop().map_or(Ok(()), |stop| Err(stop.to_string()))?;
    let wave = debugger.wave();
    if is_json {
        let steps = debugger.dispatch().steps();
        let outcome = Outcome { registers: Some(wave), steps, buffers: Vec::new(), warnings: debugger.notes() };
        return serde_json::to_string(&outcome).map_err(|error| error.to_string());
    }
    let pair = |register| {
        let mut values = shown(wave, register, options.format());
        if values.iter().all(|value| *value == values[0]) {
            values.truncate(1);
        }
        format!("{register}={}", values.join(","))
    };
    Ok(Vec::from_iter(wave.registers().map(pair)).join(" "))
}
