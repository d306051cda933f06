//! Stepping, going back, edits, and what an access touches.

use crate::{document, dwords, finish, reach, setup, start, value};
use wavebits_core::Register;
use wavebits_core::machine::{Access, Format, Goal, Input, Meaning, Preset, Setup, operand_names};

const LOOP: &str =
    "again: s_add_u32 s2, s2, 1 | global_atomic_add v1, v0, s[0:1] | s_cmp_lt_u32 s2, 5 | s_cbranch_scc1 again";

#[test]
fn going_back_restores_registers_and_memory() {
    let document = document("gfx900", LOOP);
    let mut debugger = start(&document, setup("zeros:4 exec=6"));
    let mut seen = Vec::new();
    for goal in
        [Goal::Step(6), Goal::Step(2), Goal::Places(document.places_on(2)), Goal::Places(Vec::new()), Goal::Step(0)]
    {
        reach(&mut debugger, goal);
        let buffer = debugger.dispatch().buffers().find(|buffer| buffer.argument == Some(0)).unwrap();
        let line = debugger.next().and_then(|place| document.line_of_place(place));
        seen.push((debugger.steps(), value(debugger.wave(), "s2", 0), dwords(&buffer.read(0..4))[0], line));
    }
    assert_eq!(
        seen,
        [(6, 2, 6, Some(2)), (2, 1, 3, Some(2)), (6, 2, 6, Some(2)), (20, 5, 15, None), (0, 0, 0, Some(0))]
    );
}

#[test]
fn an_edit_lasts_until_the_run_goes_back_past_it() {
    let mut debugger = start(&document("gfx900", LOOP), setup("zeros:4"));
    reach(&mut debugger, Goal::Step(2));
    debugger.set(Preset::parse("s2=3").unwrap()).unwrap();
    let values = [5, 3, 2, 1, 5].map(|step| {
        reach(&mut debugger, Goal::Step(step));
        value(debugger.wave(), "s2", 0)
    });
    assert_eq!(values, [4, 3, 3, 1, 2]);
    assert_eq!(debugger.set(Preset::parse("a0=1").unwrap()).unwrap_err(), "gfx900 has no a0");
}

#[test]
fn a_run_works_in_slices_up_to_its_limit() {
    let mut debugger = start(&document("gfx900", "spin: s_branch spin"), Setup { max_steps: Some(5000), ..setup("") });
    debugger.go(Goal::Places(Vec::new()));
    assert!(!debugger.work(100) && debugger.steps() <= 100);
    debugger.cancel();
    assert!(debugger.work(100) && debugger.stop().is_none());
    reach(&mut debugger, Goal::Places(Vec::new()));
    assert!(debugger.stop().unwrap().message.contains("limit of 5000 instructions"));
}

fn access(mcpu: &str, given: &str, code: &str) -> Access {
    finish(&document(mcpu, code), setup(given)).last().unwrap().access.clone().unwrap()
}

#[test]
fn an_access_has_its_banks_or_its_cache_lines() {
    let ways = |mcpu, shift| {
        access(mcpu, "", &format!("v_lshlrev_b32 v1, {shift}, v0 | ds_read_b32 v2, v1")).banks.unwrap().ways
    };
    assert_eq!([0, 2, 3, 7].map(|shift| ways("gfx942", shift)), [1, 1, 2, 32]);
    assert_eq!(ways("gfx950", 8), 64);
    assert_eq!(access("gfx942", "", "v_lshlrev_b32 v1, 3, v0 | ds_read_b64 v[2:3], v1").banks.unwrap().ways, 1);
    let lines =
        access("gfx900", "zeros:1024", "v_lshlrev_b32 v1, 3, v0 | global_load_dword v2, v1, s[0:1]").lines.unwrap();
    assert_eq!((lines.lines.len(), lines.lines[1].bytes_used, &lines.lines[1].lanes), (8, 32, &Vec::from_iter(8..16)));
}

#[test]
fn what_is_approximate_or_out_of_range_is_said() {
    let debugger = finish(&document("gfx900", "v_sin_f32 v1, v0 | ds_read_b32 v1, v2"), setup("v2=0x10000"));
    let notes = debugger.notes();
    assert!(
        notes[0].starts_with("`v_sin_f32_e32 v1, v0` at 0x0 is approximate")
            && notes[1].contains("past the workgroup's LDS")
    );
    for (code, words) in [
        ("v_add_f32 v1, 1.0, 2.0 mul:2", "ignores its `mul`"),
        ("v_wmma_f32_16x16x16_f16 v[8:15], v[0:7], v[0:7], 0", "each row of 16"),
    ] {
        assert!(
            finish(&document("gfx1100", code), setup("")).notes().iter().any(|note| note.contains(words)),
            "{code}"
        );
    }
    assert!(finish(&document("gfx900", "v_add_f32 v1, v0, v0"), setup("")).notes().is_empty());
}

#[test]
fn a_meaning_names_its_operands_and_its_functions() {
    let instruction = document("gfx900", "v_addc_co_u32 v0, vcc, v1, v2, vcc").item(0).unwrap().instruction().unwrap();
    assert_eq!(operand_names(&instruction), [("d", 0), ("carry", 1), ("a", 2), ("b", 3), ("c", 4)]);
    let instruction = document("gfx900", "v_min_f32 v0, v1, v2").item(0).unwrap().instruction().unwrap();
    let meaning = Meaning::of(instruction.opcode().unwrap(), instruction.target().processor()).unwrap();
    assert!(
        meaning.notes[0].starts_with("ieee_min(x, y) = ")
            && meaning.notes.iter().any(|note| note.starts_with("quiet(x)"))
    );
}

#[test]
fn texts_give_values_or_say_what_is_wrong() {
    assert_eq!(Input::parse("f16[3]:1,-2"), Ok(Input::Buffer(vec![0, 0x3c, 0, 0xc0, 0, 0x3c])));
    assert_eq!(Input::parse("i8:-1,0x7f"), Ok(Input::Value(vec![0xff, 0x7f])));
    assert_ne!(Input::parse("u32[4]:random"), Input::parse("u32[4]:random:1"));
    for (spec, words) in [
        ("7", "a type and a value"),
        ("u8:256", "does not fit"),
        ("f16:1e9", "does not fit"),
        ("u32:1.5", "no integer"),
        ("q:1", "no type"),
        ("zeros:999999999999", "limit"),
    ] {
        assert!(Input::parse(spec).unwrap_err().contains(words), "{spec}");
    }
    for (text, words) in [
        ("s0=1,2", "one value"),
        ("x=1", "no register"),
        ("v1=f64:1", "32 bits"),
        ("scc=2", "does not fit"),
        ("v[0:2]=1", "no pair"),
    ] {
        assert!(Preset::parse(text).unwrap_err().contains(words), "{text}");
    }
    assert_eq!(Format::F16.show(0xc000_3c00), "1.0, -2.0");
    assert_eq!(Format::F16.preset(Register::M0, None, "1.0, -2.0").unwrap().to_string(), "m0=0xc0003c00");
}
