//! Where LLVM's tables know a fact that a summary states, the two must agree.

use super::{representatives, target};
use std::collections::BTreeSet;
use wavebits_core::explain::Explanation;
use wavebits_core::reference::{self, Entry, summary};
use wavebits_core::{Instruction, Processor, Target};

/// Names the entries that `is_wrong` finds fault with. It gives `None` for those that it says nothing about.
fn check(at_least: usize, is_wrong: impl Fn(&Entry) -> Option<bool>) {
    let mut faults = BTreeSet::new();
    let mut count = 0;
    for target in representatives() {
        for entry in reference::mnemonics().filter_map(|name| Entry::new(target, name)) {
            let verdict = is_wrong(&entry);
            count += usize::from(verdict.is_some());
            faults.extend((verdict == Some(true)).then(|| format!("{}: {}\n", entry.forms[0].example, entry.summary)));
        }
    }
    assert!(faults.is_empty() && count >= at_least, "of {count}:\n{}", String::from_iter(faults));
}

/// How many registers the example's first operand has.
fn first_dwords(entry: &Entry) -> Option<u32> {
    let operand = entry.forms[0].example.split([' ', ',']).nth(1)?;
    let Some((first, last)) = operand[1..].trim_matches(['[', ']']).split_once(':') else { return Some(1) };
    Some(last.parse::<u32>().ok()? - first.parse::<u32>().ok()? + 1)
}

/// The number that stands just before `unit`.
fn number_before(text: &str, unit: &str) -> Option<u32> {
    text.split_once(unit)?.0.rsplit(' ').next()?.parse().ok()
}

#[test]
fn none_is_missing_on_any_processor() {
    let mut missing = BTreeSet::new();
    for processor in Processor::all() {
        for hit in reference::search(Target::from(processor), "") {
            let text = summary(processor, hit.mnemonic).unwrap_or_default();
            let is_sentence = text.starts_with(char::is_uppercase) && text.ends_with('.') && text.len() < 240;
            missing.extend(
                (!is_sentence || text.contains(['{', '@', '\t']) || text.contains("  ")).then_some(hit.mnemonic),
            );
        }
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn a_name_can_mean_different_things_on_different_processors() {
    let has_carry = |mcpu, name| summary(target(mcpu).processor(), name).unwrap().contains("carry");
    assert!(has_carry("gfx600", "v_add_i32") && has_carry("gfx803", "v_add_u32"));
    assert!(!has_carry("gfx900", "v_add_i32") && !has_carry("gfx900", "v_add_u32"));
    assert_eq!(summary(target("gfx600").processor(), "v_add_f16"), None);
}

#[test]
fn words_from_another_generation_say_so() {
    let is_borrowed = |mcpu, name| summary(target(mcpu).processor(), name).unwrap().contains("another generation");
    assert_eq!(["gfx900", "gfx1010"].map(|mcpu| is_borrowed(mcpu, "s_atomic_swap")), [false, true]);
    assert_eq!(["gfx1200", "gfx1250"].map(|mcpu| is_borrowed(mcpu, "s_barrier_join")), [true, false]);
}

#[test]
fn scc_is_named_where_llvm_says_that_it_is_used() {
    check(2000, |entry| {
        let uses_scc = entry.properties.iter().any(|name| name.ends_with(":SCC"));
        // LLVM gives every SOPC a result in SCC, and by the manual this one has none.
        (entry.mnemonic.starts_with("s_") && entry.mnemonic != "s_setvskip")
            .then(|| uses_scc != entry.summary.contains("SCC"))
    });
}

#[test]
fn a_mask_is_written_where_there_is_a_second_destination() {
    check(3000, |entry| {
        let has_second = entry.forms.iter().any(|form| matches!(form.format, "VOP3B" | "VOP3SD"));
        let says_so = entry.summary.contains("carry to a mask") || entry.summary.contains("notes in a mask");
        entry.mnemonic.starts_with("v_").then_some(has_second != says_so)
    });
}

#[test]
fn an_lds_atomic_returns_where_it_has_a_destination() {
    check(1000, |entry| {
        let has_result = entry.forms.iter().any(|form| form.signature.contains("vdst"));
        entry.summary.contains("updates LDS").then(|| has_result != entry.summary.contains("returns"))
    });
}

#[test]
fn a_load_fills_its_destination() {
    check(200, |entry| {
        let text = entry.summary.strip_prefix("Loads").filter(|text| !text.contains("into LDS"))?;
        let dwords = number_before(text, " dwords").or(number_before(text, " bits").map(|bits| bits.div_ceil(32)))?;
        (!text.contains("converted") && !entry.mnemonic.contains("load_tr_"))
            .then(|| Some(dwords) != first_dwords(entry))
    });
}

#[test]
fn the_blocks_of_an_mfma_fill_its_destination() {
    check(100, |entry| {
        let shape = entry.mnemonic.strip_prefix("v_mfma_")?.split('_').find(|part| part.contains('x'))?;
        let side: u32 = shape.split('x').next()?.parse().ok()?;
        let blocks = number_before(&entry.summary, " pairs").unwrap_or(1);
        let dwords = blocks * side * side * if entry.mnemonic.ends_with("f64") { 2 } else { 1 } / 64;
        Some(Some(dwords) != first_dwords(entry))
    });
}

#[test]
fn one_processor_has_one_summary_for_each_operation() {
    // These differ only in ways that one line leaves out.
    let is_variant = |name: &str| {
        ["div_fixup_legacy", "p2_legacy", "interp_p1l", "rfe_restore", "probe_buffer", "sleep_var"]
            .iter()
            .any(|part| name.contains(part))
    };
    let mut twins = BTreeSet::new();
    for target in representatives() {
        let mut seen = std::collections::BTreeMap::new();
        for name in reference::search(target, "").iter().map(|hit| hit.mnemonic).filter(|name| !is_variant(name)) {
            let twin = seen.insert((name.split('_').next(), summary(target.processor(), name)), name);
            twins.extend(twin.map(|twin| (twin, name)));
        }
    }
    assert_eq!(twins, BTreeSet::new());
}

#[test]
fn an_explanation_has_the_summary_of_each_half() {
    // v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v3, v2, v4
    let pair = Instruction::decode(target("gfx1100"), &[0x01, 0x01, 0x08, 0xca, 0x02, 0x09, 0x02, 0x00]);
    let expected = "Copies a 32-bit value, as half of a pair. Adds two 32-bit floats, as half of a pair.";
    assert_eq!(Explanation::new(&pair, 0, None).summary, expected);
}
