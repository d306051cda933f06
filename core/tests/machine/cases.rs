//! The cases of `cases.txt`.

use crate::{document, dwords, finish, setup, value};
use wavebits_core::machine::Debugger;

/// `v1=2`, `v1.7=0x2`, `v1=1.5`, or `[3]=2` for a dword of the first buffer.
fn check(debugger: &Debugger, expectation: &str) -> Result<(), String> {
    let (place, want) = expectation.split_once('=').unwrap();
    let want = match want.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None => want.parse::<i64>().map_or_else(|_| want.parse::<f32>().unwrap().to_bits(), |it| it as u32),
    };
    let got = if let Some(index) = place.strip_prefix('[') {
        let buffer = debugger.dispatch().buffers().find(|buffer| buffer.argument.is_some()).unwrap();
        dwords(&buffer.read(0..buffer.len()))[index.trim_end_matches(']').parse::<usize>().unwrap()]
    } else {
        let (name, lane) = place.split_once('.').unwrap_or((place, "0"));
        value(debugger.wave(), name, lane.parse().unwrap())
    };
    if got == want { Ok(()) } else { Err(format!("{place} is {got:#x}, and not {want:#x}")) }
}

#[test]
fn instructions_do_what_the_manuals_say() {
    let mut faults = Vec::new();
    for case in include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let columns = Vec::from_iter(case.split("  ").map(str::trim).filter(|column| !column.is_empty()));
        let [mcpu, given, code, wanted] = columns[..] else { panic!("{case}") };
        let debugger = finish(&document(mcpu, code), setup(given.trim_start_matches('-')));
        let said = debugger.stop().map(|stop| stop.message.clone());
        let result = match (wanted.strip_prefix('!'), said) {
            (Some(words), Some(said)) if said.contains(words) => Ok(()),
            (None, None) => wanted.split(' ').try_for_each(|expectation| check(&debugger, expectation)),
            (_, said) => Err(format!("{said:?}")),
        };
        faults.extend(result.err().map(|fault| format!("{case}\n    {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
