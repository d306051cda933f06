use super::{representatives, target};
use std::collections::HashMap;
use wavebits_core::reference::{self, Entry, Form};
use wavebits_core::{Processor, Target};

fn entry(mcpu: &str, name: &str) -> Entry {
    Entry::new(target(mcpu), name).unwrap()
}

fn entries(target: Target) -> impl Iterator<Item = Entry> {
    reference::search(target, "").into_iter().map(|hit| Entry::new(hit.target, hit.mnemonic).unwrap())
}

fn number(bytes: &[u8]) -> u128 {
    bytes.iter().take(16).rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

#[test]
fn masks_and_matches_are_those_of_the_manual() {
    let patterns = |mcpu, name| Vec::from_iter(entry(mcpu, name).forms.iter().map(Form::pattern));
    assert_eq!(patterns("gfx900", "s_add_u32"), [[0xff80_0000, 0x8000_0000]]);
    assert_eq!(patterns("gfx1100", "s_endpgm"), [[0xffff_0000, 0xbfb0_0000]]);
    let add = patterns("gfx900", "v_add_f32");
    for wanted in [[0xfe00_0000, 0x0200_0000], [0xffff_0000, 0xd101_0000], [0xfe00_01ff, 0x0200_00fa]] {
        assert!(add.contains(&wanted), "{wanted:x?} is not in {add:x?}");
    }
}

/// A decoder that knows only the masks, and takes the widest that fits, must find each example's own mnemonic.
#[test]
fn every_example_is_decoded_by_the_masks_alone() {
    // The processors of a generation differ only in what they lack, so the largest stand for the rest.
    let others = ["gfx906", "gfx1011", "gfx1013", "gfx810", "gfx1251"].map(target);
    for target in representatives().chain(others) {
        let forms = Vec::from_iter(
            entries(target).flat_map(|entry| entry.forms.into_iter().map(move |form| (entry.mnemonic, form))),
        );
        let mut by_mask = HashMap::<u128, HashMap<u128, Vec<&str>>>::new();
        for (name, form) in &forms {
            let [mask, value] = form.pattern();
            by_mask.entry(mask).or_default().entry(value).or_default().push(name);
        }
        for (name, form) in &forms {
            let bits = number(&form.bytes);
            let fitting =
                by_mask.iter().filter_map(|(mask, values)| Some((mask.count_ones(), values.get(&(bits & mask))?)));
            let fitting = Vec::from_iter(fitting);
            let widest = fitting.iter().map(|it| it.0).max();
            // Each half of a pair fits its own mask.
            let is_pair = form.example.contains("::");
            let mut names =
                Vec::from_iter(fitting.iter().filter(|it| is_pair || Some(it.0) == widest).flat_map(|it| it.1));
            // Two names can have one encoding, as `v_mul_lo_i32` and `v_mul_lo_u32` do on gfx8.
            let is_twin = |other: &str| forms.iter().any(|it| it.0 == other && it.1.bytes == form.bytes);
            names.retain(|other| *other == name || !is_pair && !is_twin(other));
            assert!(
                !names.is_empty() && names.iter().all(|other| *other == name),
                "{target}: {} reads as {names:?}",
                form.example
            );
        }
    }
}

#[test]
fn every_operand_has_a_purpose_and_a_topic() {
    for target in representatives() {
        let topics = Vec::from_iter(reference::Topic::all(target).into_iter().map(|topic| topic.link));
        let mut seen = std::collections::HashSet::new();
        for entry in entries(target).filter(|entry| entry.target == target) {
            for form in entry.forms.iter().filter(|form| seen.insert(form.signature.replace(entry.mnemonic, ""))) {
                for operand in form.operands() {
                    assert!(
                        !operand.purpose.is_empty() && topics.contains(&operand.topic),
                        "{target} {}: {operand:?}",
                        form.signature
                    );
                }
            }
        }
    }
}

#[test]
fn an_operand_says_what_it_takes_and_where_it_lies() {
    let operand = |mcpu, name, word| {
        let operand = entry(mcpu, name).forms[0].operands().into_iter().find(|it| it.name == word).unwrap();
        (operand.accepts, Vec::from_iter(operand.bits.iter().map(|run| (run.lo, run.width))))
    };
    assert_eq!(operand("gfx900", "global_load_dword", "offset"), ("-4096 to 4095".into(), vec![(0, 13)]));
    assert_eq!(operand("gfx1030", "global_load_dword", "offset"), ("-2048 to 2047".into(), vec![(0, 12)]));
    assert_eq!(operand("gfx900", "global_load_dword", "slc"), (String::new(), vec![(17, 1)]));
    assert_eq!(operand("gfx1200", "global_load_b32", "scope").1, [(50, 2)]);
    assert_eq!(operand("gfx900", "v_add_f32", "src1"), ("a VGPR".into(), vec![(9, 8)]));
}

#[test]
fn an_entry_has_its_counters_and_its_hazards() {
    let counters = |mcpu, name| Vec::from_iter(entry(mcpu, name).counters().iter().map(|it| it.counter));
    assert_eq!(counters("gfx900", "flat_load_dword"), ["vmcnt", "lgkmcnt"]);
    assert_eq!(counters("gfx1030", "global_store_dword"), ["vscnt"]);
    assert_eq!(counters("gfx1200", "s_load_b32"), ["kmcnt"]);
    assert_eq!(counters("gfx1200", "v_add_f32"), [""; 0]);
    let hazards = entry("gfx900", "v_div_fmas_f32").hazards();
    let own = hazards.iter().find(|hazard| !hazard.is_general).unwrap();
    let text = "First: a vector ALU instruction that writes VCC. Then: `v_div_fmas_*`. Between them: 4 wait states.";
    assert_eq!((own.rule, &*own.text), ("vcc-div-fmas", text));
    assert!(entry("gfx900", "s_mov_b32").hazards().iter().any(|hazard| hazard.rule == "m0-movrel"));
    assert!(entry("gfx900", "s_nop").hazards().is_empty());
}

#[test]
fn an_entry_says_what_changed_and_what_replaces_it() {
    let changes = |mcpu, name| entry(mcpu, name).changes();
    let of = |changes: &[reference::Change], generation| {
        changes.iter().find(|it| it.generation == generation).unwrap().text.clone()
    };
    assert!(of(&changes("gfx900", "v_add_u32"), "GCN 5").contains("Adds two unsigned 32-bit integers."));
    assert_eq!(
        of(&changes("gfx900", "v_mad_f32"), "RDNA 2"),
        "It is gone. Use `v_fma_f32`, which rounds once where this rounds twice."
    );
    assert!(of(&changes("gfx900", "s_load_dword"), "RDNA 3").starts_with("It is now `s_load_b32`."));
    assert!(of(&changes("gfx900", "global_load_dword"), "RDNA 1").starts_with("Since GCN 5: New modifiers: `dlc`."));
}

#[test]
fn every_row_of_successors_is_used() {
    let rows = include_str!("../../tables/language.txt").lines().filter_map(|line| line.strip_prefix("successor "));
    let processors = Vec::from_iter(representatives().map(Processor::from));
    let all = reference::mnemonics()
        .flat_map(|name| processors.iter().filter_map(move |&it| Some((name, reference::successor(it, name)?))));
    let all = Vec::from_iter(all);
    let is_used = |row: &&str| {
        let [pattern, words, _] = Vec::from_iter(row.split("  "))[..] else { panic!("{row}") };
        let ending = words.splitn(3, '`').nth(2).unwrap();
        all.iter().any(|(name, text)| name.starts_with(pattern.split('*').next().unwrap()) && text.ends_with(ending))
    };
    assert_eq!(Vec::from_iter(rows.filter(|row| !is_used(row))), [""; 0]);
}

#[test]
fn every_example_that_can_run_does() {
    let mut stopped = Vec::new();
    for target in representatives() {
        let trials = Vec::from_iter(entries(target).filter_map(|entry| entry.trial()));
        assert!(trials.len() > 700, "{target}");
        stopped.extend(trials.into_iter().filter_map(Result::err).map(|message| format!("{target}: {message}")));
    }
    // A jump needs somewhere to go, and some matrices of gfx1250 are in no manual.
    stopped.retain(|message| !message.contains("no code") && !message.contains("no source gives its layout"));
    assert!(stopped.is_empty(), "{} stop:\n{}", stopped.len(), stopped.join("\n"));
}

#[test]
fn a_run_shows_values_in_the_types_of_the_pseudocode() {
    let results = |mcpu, name| entry(mcpu, name).trial().unwrap().unwrap().results;
    assert_eq!(results("gfx900", "v_fma_f32"), ["v0 = 2.875"]);
    assert_eq!(results("gfx900", "v_mul_f64"), ["v[0:1] = 3.375"]);
    assert_eq!(results("gfx1100", "v_pk_add_f16"), ["v0 = [3.75, 3.75]"]);
    assert_eq!(results("gfx1100", "s_sub_i32"), ["s0 = 7", "scc = 0"]);
    for target in representatives() {
        let load = entry(target.processor().name(), "buffer_load_dword").trial().unwrap().unwrap();
        assert_eq!(load.results[0], "v0 = 0x10", "{}", load.command);
    }
}
