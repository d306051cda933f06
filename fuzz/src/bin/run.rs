//! Any bytes as code: a run ends or stops, and going back gives the same wave again.

#![no_main]

use wavebits_core::document::Document;
use wavebits_core::formats::Object;
use wavebits_core::machine::{Debugger, Goal, Input, Preset, Setup};
use wavebits_fuzz::target_and_bytes;

/// A buffer's descriptor in `s[0:3]`, its address in `v[2:3]` too, and floats of every kind.
const PRESETS: [&str; 6] = [
    "s2=256",
    "s3=0x31027fac",
    "v3=0x10",
    "v1=0,4,8,12",
    "v4=nan,inf,-0.0,1e-40,3e38,1.5,-7",
    "v5=-1,0x7ff00000,0x80000000",
];

fn reach(debugger: &mut Debugger, goal: Goal) -> Vec<Vec<u32>> {
    debugger.go(goal);
    while !debugger.work(1000) {}
    let wave = debugger.wave();
    let values = wave.registers().map(|register| wave.values(register));
    values.filter(|values| values.iter().any(|&value| value != 0)).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((target, [waves, code @ ..])) = target_and_bytes(data) else { return };
    let Ok(image) = Object::raw(code.into()).image(Some(target)) else { return };
    let document = Document::from_image(image);
    let setup = Setup {
        group_size: Some([1 + u32::from(*waves) / 2, 1, 1]),
        arguments: vec![Input::Buffer(data.repeat(4))],
        presets: PRESETS.map(|text| Preset::parse(text).unwrap()).into(),
        max_steps: Some(60),
        ..Setup::default()
    };
    let Some(Ok(dispatch)) = document.functions().first().map(|function| document.dispatch(function, setup)) else {
        return;
    };
    let mut debugger = Debugger::new(dispatch, 0, 0).unwrap();
    let early = reach(&mut debugger, Goal::Step(2));
    // An instruction that stops the run may have done a part of its work.
    let steps = debugger.stop().is_none().then(|| debugger.steps());
    reach(&mut debugger, Goal::Places(Vec::new()));
    assert!(debugger.is_finished() || debugger.stop().is_some());
    std::hint::black_box(debugger.notes());
    assert!(steps.is_none_or(|steps| reach(&mut debugger, Goal::Step(steps)) == early));
});
