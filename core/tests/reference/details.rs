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

fn accepts(mcpu: &str, name: &str, word: &str) -> String {
    entry(mcpu, name).operands().into_iter().find(|row| row.name == word).unwrap().accepts.join(" / ")
}

/// CDNA 3 7.1.5.1 and 7.4, CDNA 4 7.1.6.2, and LLVM's rules for `dmask`.
#[test]
fn a_modifier_takes_what_the_opcode_allows_and_not_what_its_field_holds() {
    for (mcpu, name, word, wanted) in [
        ("gfx942", "v_mfma_f32_16x16x4_f32", "cbsz", "only 0, as there is one block"),
        ("gfx942", "v_mfma_f32_32x32x1_2b_f32", "cbsz", "0 or 1, as there are 2 blocks"),
        ("gfx908", "v_mfma_f32_4x4x1f32", "cbsz", "0 to 4, as there are 16 blocks"),
        ("gfx942", "v_mfma_f32_16x16x1_4b_f32", "abid", "less than 2^CBSZ, and so at most 3"),
        ("gfx942", "v_smfmac_f32_16x16x32_f16", "abid", "0 to 3"),
        ("gfx942", "v_smfmac_i32_16x16x64_i8", "abid", "0 or 1"),
        ("gfx950", "v_mfma_f32_16x16x128_f8f6f4", "blgp", "0 or 1 / 2 or 3 / 4"),
        ("gfx900", "image_gather4", "dmask", "1, 2, 4 or 8"),
        ("gfx900", "image_atomic_add", "dmask", "1 for 32 bits, or 3 for 64"),
        ("gfx1200", "image_sample", "dmask", "0 to 15 / 1, 3 or 15"),
        ("gfx1250", "v_wmma_f32_16x16x64_fp8_fp8", "neg_lo", "`[0,0,x]`, where an x is 0 or 1"),
        ("gfx1200", "v_swmmac_f32_16x16x32_f16", "neg_hi", "`[x,x,0]`, where an x is 0 or 1"),
        ("gfx942", "v_dot2_f32_f16", "op_sel", "a list of 3, each 0"),
        ("gfx942", "v_dot2_f32_f16", "op_sel_hi", "nothing, as LLVM refuses it"),
        ("gfx803", "flat_load_dword", "offset", "only 0"),
        ("gfx1200", "s_get_barrier_state", "sdst", "an SGPR"),
        ("gfx803", "s_sleep", "simm16", "0 to 65535, of which the hardware reads the bits 0x7"),
        ("gfx900", "s_nop", "simm16", "0 to 65535, of which the hardware reads the bits 0xf"),
        ("gfx1200", "v_s_rcp_f32", "src0", "an SGPR, an inline constant or a literal; also as `-x` or `|x|`"),
        // VOP3B has no ABS field.
        ("gfx900", "v_div_scale_f32", "src1", "a VGPR, an SGPR or an inline constant; also as `-x`"),
    ] {
        let mut found = Vec::from_iter(accepts(mcpu, name, word).split(" / ").map(String::from));
        found.sort();
        assert_eq!(found.join(" / "), wanted, "{name}");
    }
    assert!(accepts("gfx1100", "v_add_f16", "op_sel").contains("needs its `.h`"));
    assert!(accepts("gfx1200", "global_load_b32", "th").contains("BYPASS hint goes with `scope:SCOPE_SYS`"));
    assert!(accepts("gfx900", "s_movk_i32", "simm16").starts_with("-32768 to 32767"));
    assert!(accepts("gfx900", "v_add_f32", "src0").contains("`-x` or `|x|`"));
}

/// The lists are those of the manuals' sections on DPP and on the limitations of instructions.
#[test]
fn an_entry_says_where_the_manual_allows_less_than_llvm() {
    for (mcpu, name, wanted) in [
        ("gfx900", "v_cvt_f64_f32", &["cannot use DPP"][..]),
        ("gfx90a", "v_rcp_f64", &["2^29", "cannot use DPP"]),
        ("gfx90a", "v_ceil_f64", &["cannot use DPP"]),
        ("gfx942", "v_cvt_f32_f64", &["cannot use DPP"]),
        ("gfx1251", "v_mov_b64", &["no DPP on 64 bits"]),
        ("gfx1250", "v_cvt_pk_f16_fp8", &["allows this instruction none"]),
        ("gfx1100", "image_store", &["wants `unorm`"]),
        ("gfx1030", "global_atomic_csub", &["returns the old value"]),
        ("gfx900", "s_store_dword", &["only `m0` or a number"]),
        ("gfx90a", "s_buffer_atomic_add", &["only `m0` or a number"]),
        ("gfx900", "ds_read_b32", &["M0 bounds every access"]),
        ("gfx1100", "s_swappc_b64", &["4 bytes"]),
        ("gfx1200", "v_cvt_pk_fp8_f32", &["no input modifiers"]),
        ("gfx1100", "s_movreld_b64", &["to be even"]),
        ("gfx942", "v_mfma_f32_16x16x4_f32", &["whatever EXEC holds"]),
        ("gfx1100", "v_sqrt_f64", &["2^29"]),
        ("gfx90a", "v_fma_mixhi_f16", &["says that it is fused"]),
        ("gfx942", "v_cvt_pk_f32_fp8", &["only to pick a word"]),
        ("gfx1200", "image_gather4_o", &["MSAA"]),
        ("gfx1250", "ds_load_tr8_b64", &["whatever EXEC holds"]),
        ("gfx1250", "tensor_load_to_lds", &["has it ignored"]),
        ("gfx1030", "s_and_saveexec_b64", &["upper half of EXEC"]),
        ("gfx1100", "s_movreld_b32", &[]),
        ("gfx900", "s_load_dword", &[]),
        ("gfx900", "ds_bpermute_b32", &[]),
        ("gfx942", "v_fmac_f64", &[]),
        ("gfx1100", "v_cvt_f64_f32", &[]),
        ("gfx900", "v_add_f32", &[]),
    ] {
        let remarks = entry(mcpu, name).remarks();
        assert_eq!(remarks.len(), wanted.len(), "{mcpu} {name}: {remarks:?}");
        assert!(remarks.iter().zip(wanted).all(|(remark, part)| remark.contains(part)), "{mcpu} {name}: {remarks:?}");
    }
    assert!(entry("gfx900", "image_atomic_add").forms[0].example.ends_with("unorm"));
}

#[test]
fn dmask_is_optional_only_where_llvm_takes_the_text_without_it() {
    let cases =
        [("image_load", true), ("image_atomic_smax", false), ("image_msaa_load", false), ("image_gather4", false)];
    for (name, is_optional) in cases {
        for form in entry("gfx1100", name).forms {
            assert_eq!(form.signature.contains("[dmask:N]"), is_optional, "{}", form.signature);
        }
    }
}

#[test]
fn an_atomic_that_returns_needs_only_the_keyword_that_says_so() {
    for (mcpu, name, word, ending) in [
        ("gfx1030", "flat_atomic_add", "glc", " glc [slc|dlc]"),
        ("gfx1200", "flat_atomic_add_u32", "th", " th [scope]"),
    ] {
        let form = entry(mcpu, name).forms.into_iter().find(|form| form.signature.contains("vdst")).unwrap();
        assert!(form.signature.ends_with(ending), "{}", form.signature);
        let needed = form.operands().into_iter().filter(|it| it.is_modifier && !it.is_optional);
        assert_eq!(Vec::from_iter(needed.map(|it| it.name)), [word]);
    }
}

/// Vega 6.2.1 and 6.2.2, and what llvm-mc refuses.
#[test]
fn a_source_takes_no_scalar_that_the_other_operands_rule_out() {
    let first = |mcpu, name| accepts(mcpu, name, "src0");
    for name in ["v_subbrev_u32", "v_cndmask_b32", "v_div_fmas_f32", "v_madak_f32", "v_movreld_b32"] {
        assert!(!first("gfx600", name).contains("SGPR") && !first("gfx600", name).contains("literal"), "{name}");
    }
    assert!(first("gfx600", "v_add_i32").contains("SGPR") && first("gfx1030", "v_cndmask_b32").contains("SGPR"));
    assert!(first("gfx1030", "v_fmaak_f32").contains("a literal must equal"));
    assert!(
        first("gfx1250", "v_pk_add_f32").contains("must be 0") && !first("gfx942", "v_pk_add_f32").contains("must")
    );
}

#[test]
fn omod_needs_ieee_mode_off_on_every_gcn() {
    for mcpu in ["gfx600", "gfx803", "gfx900"] {
        let omod = entry(mcpu, "v_add_f32").operands().into_iter().find(|row| row.name == "omod").unwrap();
        assert!(omod.purpose.contains("IEEE mode"), "{mcpu}");
    }
}

/// Vega 4.5.
#[test]
fn hazards_include_those_that_other_operands_would_bring() {
    let has = |name, rule| entry("gfx900", name).hazards().iter().any(|hazard| hazard.rule == rule);
    assert!(has("buffer_store_dwordx4", "store-data") && !has("buffer_store_dwordx2", "store-data"));
    assert!(has("ds_add_u32", "m0-message") && !has("buffer_store_dword", "m0-message"));
}

#[test]
fn an_accumulator_is_said_to_be_read() {
    let purpose = |name| entry("gfx900", name).forms[0].operands().remove(0).purpose;
    assert!(purpose("v_mac_f32").ends_with("may also read") && !purpose("v_mul_f32").contains("read"));
}

/// RDNA 4 7.9.1.
#[test]
fn a_comparison_gives_0_for_a_lane_that_dpp_masks() {
    let purpose =
        |name, word| entry("gfx1200", name).operands().into_iter().find(|row| row.name == word).unwrap().purpose;
    for word in ["row_mask", "bank_mask"] {
        assert!(purpose("v_cmpx_ngt_f16", word).ends_with("makes their bits of the result 0"));
        assert!(purpose("v_add_f16", word).ends_with("from writing"));
    }
}

#[test]
fn a_dpp_form_needs_its_control() {
    for form in entry("gfx1100", "v_cmp_lt_f16").forms {
        assert!(!form.signature.contains("[dpp8:") && !form.signature.contains("[dpp_ctrl"), "{}", form.signature);
    }
}

#[test]
fn pseudocode_writes_no_result_that_the_instruction_lacks() {
    let meaning = |mcpu, name| entry(mcpu, name).meaning().unwrap();
    let add = meaning("gfx900", "ds_add_u32");
    assert_eq!([add.types, add.code.join("; ")], ["a, mem: u32", "mem = mem + a"]);
    assert_eq!(meaning("gfx900", "ds_add_rtn_u32").code, ["d = mem", "mem = mem + a"]);
    assert_eq!(meaning("gfx1030", "v_cmpx_lt_f32").code, ["exec = a < b"]);
    assert!(!meaning("gfx1250", "v_mad_nc_u64_u32").code.concat().contains("carry"));
    assert!(meaning("gfx900", "global_atomic_add").notes[0].contains("only where that is asked for"));
    assert!(meaning("gfx942", "global_load_lds_dword").notes[0].contains("d lies in LDS"));
    let rounds = |mcpu, name| meaning(mcpu, name).notes.concat().contains("nearest even");
    assert!(rounds("gfx900", "ds_add_f32") && rounds("gfx942", "v_cvt_pk_fp8_f32"));
    assert!(!rounds("gfx900", "ds_add_src2_u32") && !rounds("gfx942", "v_cvt_sr_fp8_f32"));
}

#[test]
fn a_counter_that_depends_on_the_form_names_one() {
    let counters = |mcpu, name| Vec::from_iter(entry(mcpu, name).counters().iter().map(|it| it.counter));
    // RDNA 4 says that prefetches do not use KMcnt, and LLVM waits for a sample with no result as for any other.
    assert_eq!(counters("gfx1200", "s_prefetch_data"), [""; 0]);
    assert!(counters("gfx1200", "image_sample").iter().all(|it| *it == "samplecnt"));
    for name in ["global_atomic_add", "image_atomic_add"] {
        let all = entry("gfx1030", name).counters();
        let returns = |counter| all.iter().find(|it| it.counter == counter).unwrap().text.contains(" glc`");
        assert!(returns("vmcnt") && !returns("vscnt"), "{all:?}");
    }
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
    assert!(of(&changes("gfx1100", "v_add_co_ci_u32"), "RDNA 1").ends_with("It is new, in place of `v_addc_co_u32`."));
    assert_eq!(of(&changes("gfx600", "v_add_i32"), "GCN 3"), "It is gone. Use `v_add_u32`.");
    assert_eq!(of(&changes("gfx900", "v_add_u32"), "RDNA 3"), "The name is back, as another for `v_add_nc_u32`.");
    assert_eq!(of(&changes("gfx900", "global_load_dwordx3"), "RDNA 3"), "It is now `global_load_b96`.");
    assert!(of(&changes("gfx1030", "s_max_u32"), "RDNA 3.5").contains("a >= b"));
    assert!(!of(&changes("gfx1100", "ds_min_f32"), "RDNA 4").contains("d = mem"));
    // Before gfx9, `v_add_u32` has a carry, and so is another instruction.
    assert_eq!(of(&changes("gfx1100", "v_add_nc_u32"), "GCN 5"), "It is new, as `v_add_u32`.");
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
