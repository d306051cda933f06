use super::target;
use wavebits_core::reference::{self, search};

fn names(mcpu: &str, query: &str) -> Vec<&'static str> {
    search(target(mcpu), query).iter().map(|hit| hit.mnemonic).collect()
}

#[test]
fn the_closest_comes_first() {
    for (mcpu, query, first) in [
        ("gfx900", "V_ADD_F32_e64", "v_add_f32"),
        ("gfx900", "exp", "exp"),
        ("gfx900", "sqrt f64", "v_sqrt_f64"),
        ("gfx1100", "s_load_dword", "s_load_b32"),
        ("gfx900", "SOPP opcode 1", "s_endpgm"),
        ("gfx1100", "sopp 0x30", "s_endpgm"),
        ("gfx900", "sopp 48 on gfx1100", "s_endpgm"),
        ("gfx900", "vop1 hyperbolic on all", "v_tanh_f32"),
        ("gfx900", "vop3 population count", "v_bcnt_u32_b32"),
    ] {
        assert_eq!(names(mcpu, query).first(), Some(&first), "{query}");
    }
}

#[test]
fn every_word_must_hold() {
    assert_eq!(names("gfx900", "sopk isCall"), ["s_call_b64"]);
    assert_eq!(names("gfx900", "sopk def:scc -cmpk -fork"), ["s_addk_i32"]);
    assert_eq!(names("gfx900", "v_add_f32 -vop3"), [""; 0]);
    assert_eq!(names("gfx900", "v_add_f32 vop2 257"), [""; 0], "257 is the opcode of another form");
    assert_eq!(names("gfx906", "IsDOT f16"), ["v_dot2_f32_f16"]);
    assert_eq!(names("gfx900", "wmma"), [""; 0]);
    assert_eq!(names("gfx900", "on all").len(), reference::mnemonics().count());
}

#[test]
fn a_hit_names_the_form_and_the_place_that_matched() {
    let hits = search(target("gfx600"), "has `hasPostISelHook` on gfx942");
    let hit = hits.iter().find(|hit| hit.mnemonic == "v_add_f32").unwrap();
    assert_eq!((hit.format, hit.opcode, hit.target), ("VOP3", 257, target("gfx942")));
    assert!(!hits.iter().any(|hit| hit.mnemonic == "s_add_u32"));
    assert_eq!(search(target("gfx600"), "wmma rdna3")[0].target, target("gfx1100"));
}

#[test]
fn what_people_ask_is_among_the_first_five() {
    let rows = Vec::from_iter(include_str!("queries.txt").lines().filter(|line| !line.starts_with('#')));
    let miss = |row: &&str| {
        let words = Vec::from_iter(row.split_whitespace());
        let hits = reference::look_up(target(words[0]), &words[2..].join(" ")).hits;
        let first = Vec::from_iter(hits.iter().take(5).map(|hit| hit.mnemonic));
        (!first.contains(&words[1])).then(|| format!("{row}: {first:?}"))
    };
    assert_eq!((rows.len(), Vec::from_iter(rows.iter().filter_map(miss))), (60, vec![]));
}

#[test]
fn a_query_that_finds_nothing_gets_help() {
    let help = |mcpu, query| {
        let found = reference::look_up(target(mcpu), query);
        (found.suggestion.unwrap_or_default(), found.hits.len().min(1), found.remark)
    };
    assert_eq!(help("gfx900", "popluation count").0, "population count");
    let (suggestion, hits, remark) = help("gfx1100", "v_mac_f32");
    assert_eq!((&*suggestion, hits), ("v_mac_f32 on all", 0), "a real name is no misspelling");
    assert!(remark.contains("use `v_fmac_f32`"), "{remark}");
    assert_eq!(help("gfx900", "sqrt f64 branch").0, "sqrt f64");
    assert_eq!(help("gfx900", "qqqqqqqq"), (String::new(), 0, String::new()));
    for odd in ["é_ü", "-", "!_", "llvm.", "llvm.é", "__builtin_", "a:b:c", "0x", "_e64", &"v_add_f32_".repeat(500)]
    {
        reference::look_up(target("gfx900"), odd);
    }
}

#[test]
fn topics_are_found_by_name_and_by_product() {
    for (mcpu, query, slug) in [
        ("gfx900", "row_shr:1", "modifiers/row_shr"),
        ("gfx900", "vmcnt", "counters/vmcnt"),
        ("gfx1200", "HW_REG_WAVE_MODE", "hardware-registers/mode"),
        ("gfx900", ".global", "directives/globl"),
        ("gfx900", ".amdhsa_kernarg_size", "directives/amdhsa_kernel"),
        ("gfx900", "RX 7800 XT", "processors/gfx1101"),
        ("gfx900", "vcc_lo", "registers/vcc"),
    ] {
        let first = reference::look_up(target(mcpu), query).topics.first().map(|topic| topic.link.slug());
        assert_eq!(first.as_deref(), Some(slug), "{query}");
    }
    assert_eq!(reference::look_up_anywhere("lgkmcnt").topics[0].link.name, "lgkmcnt");
}
