//! Running waves and kernels.

mod cases;
#[cfg(feature = "llvm-tests")]
mod compiled;
mod debugger;
mod launch;
mod opcodes;
#[cfg(feature = "llvm-tests")]
#[allow(dead_code)]
#[path = "../output/tools.rs"]
mod tools;

use wavebits_core::document::Document;
use wavebits_core::machine::{Debugger, Goal, Input, Preset, Setup, Wave};
use wavebits_core::{Register, Target};

/// `mcpu` may have features after a blank. `|` between blanks stands for a line end.
fn document(mcpu: &str, source: &str) -> Document {
    let (mcpu, mattr) = mcpu.split_once(' ').unwrap_or((mcpu, ""));
    Document::new(source.replace(" | ", "\n"), Target::new(mcpu, mattr).unwrap().into())
}

/// Each word is a preset, or else an argument.
#[track_caller]
fn setup(words: &str) -> Setup {
    let (presets, arguments): (Vec<_>, Vec<_>) = words.split_whitespace().partition(|word| word.contains('='));
    Setup {
        presets: presets.into_iter().map(|text| Preset::parse(text).unwrap()).collect(),
        arguments: arguments.into_iter().map(|text| Input::parse(text).unwrap()).collect(),
        ..Setup::default()
    }
}

#[track_caller]
fn start(document: &Document, setup: Setup) -> Debugger {
    Debugger::new(document.dispatch(&document.functions()[0], setup).unwrap(), 0, 0).unwrap()
}

fn reach(debugger: &mut Debugger, goal: Goal) {
    debugger.go(goal);
    while !debugger.work(1000) {}
}

#[track_caller]
fn finish(document: &Document, setup: Setup) -> Debugger {
    let mut debugger = start(document, setup);
    reach(&mut debugger, Goal::Places(Vec::new()));
    debugger
}

fn find(wave: &Wave, name: &str) -> Option<Register> {
    wave.registers().find(|register| register.to_string() == name)
}

fn value(wave: &Wave, name: &str, lane: u32) -> u32 {
    find(wave, name).map_or(0, |register| wave.get(register, lane))
}

fn dwords(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks(4).map(|bytes| u32::from_le_bytes(bytes.try_into().unwrap())).collect()
}
