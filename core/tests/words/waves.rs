//! Wave dumps. The files have the layouts that umr and the ROCm debug agent print, with values made up for these tests.

use crate::{errors, explain_all, meaning, options};
use wavebits_core::document::{Document, Options};
use wavebits_core::explain::Wave;

const AGENT: &str = include_str!("agent.txt");
const UMR: &str = include_str!("umr.txt");
const UMR_TABLE: &str = include_str!("umr-table.txt");

fn waves(mcpu: &str, text: &str) -> Vec<(String, Wave)> {
    let all = explain_all(&Document::new(text, options(mcpu)), "").into_iter();
    all.filter_map(|explanation| Some((explanation.text, explanation.wave?))).collect()
}

fn registers(wave: &Wave) -> Vec<String> {
    wave.registers.iter().map(|register| format!("{}: {}", register.name, register.text)).collect()
}

fn digest<'a>(wave: &'a Wave, kind: &str) -> &'a str {
    &wave.status.iter().find(|word| word.kind == kind).unwrap().digest
}

#[test]
fn the_debug_agent_gives_status_operands_and_descriptor() {
    let [store] = &explain_all(&Document::new(AGENT, options("gfx942")), "buffer_store")[..] else { panic!() };
    let wave = store.wave.as_ref().unwrap();
    assert_eq!(
        registers(wave),
        [
            "v1: [0-3] 0x3f800000, [32] 0x3f800000",
            "v0: [0] 0x00000000, [1] 0x00000004, [2] 0x00000008, [3] 0x0000000c, [32] 0x00000080",
            "s[0:3]: 0xc0400000 0x00007f3a 0x00001000 0x00020000",
            "s4: 0x00000040",
            "exec: 0x000000010000000f",
        ]
    );
    assert_eq!((&*wave.pc, wave.registers[1].values.len()), ("0x7f3ac0201610", 64));
    assert_eq!(digest(wave, "STATUS"), "SCC=1 TRAP_EN HALT VALID IDLE");
    assert_eq!(digest(wave, "TRAPSTS"), "EXCP=MEM_VIOL DP_RATE=4");
    assert_eq!(meaning(&store.words[0], "BASE_ADDRESS"), Some("0x7f3ac0400000"));
}

#[test]
fn each_wave_of_umr_has_its_own_registers() {
    let coloured = UMR.replace("00001f00", "\x1b[34m00001f00\x1b[0m");
    // Without its star, the program counter finds the instruction.
    for text in [UMR, &coloured, &UMR.replace('*', ""), &UMR.replace('\n', "\r\n")] {
        let [(sum, first), (branch, second)] = &waves("gfx1100", text)[..] else { panic!("{text}") };
        assert_eq!([sum, branch], ["v_add_co_u32 v2, vcc_lo, s2, v1", "s_cbranch_scc0 65532"]);
        assert_eq!(registers(first)[..1], ["v2: not in the dump"]);
        assert_eq!(registers(first)[2..4], ["s2: 0x00001f00", "v1: [0-15] 0x00000000, [16-31] 0x00000040"]);
        assert_eq!(registers(second), ["scc: 1", "exec_lo: 0x0000ffff"]);
        assert_eq!((&*second.name, digest(second, "IB_STS")), ("se1.sa0.wgp3.simd1.wave2", "LGKM_CNT=1 VM_CNT=3"));
    }
}

#[test]
fn an_older_umr_has_a_row_for_each_wave() {
    let [(_, wave)] = &waves("gfx900", UMR_TABLE)[..] else { panic!() };
    assert_eq!((&*wave.name, &*registers(wave)[1]), ("se0.sh0.cu2.simd1.wave0", "s2: 0x0000002a"));
    assert_eq!([digest(wave, "HW_ID"), digest(wave, "IB_STS")], ["SIMD_ID=1 CU_ID=2 VM_ID=3", "VM_CNT=18"]);
}

#[test]
fn the_registers_of_a_dump_tell_against_a_target_that_lacks_them() {
    assert!(Document::new(UMR_TABLE, Options::default()).target().processor().version()[0] < 10);
    let [(_, wave)] = &waves("gfx1030", UMR_TABLE)[..] else { panic!() };
    assert_eq!(wave.status[1].notes, ["gfx1030 has no HW_ID, so the dump is from another processor."]);
}

#[test]
fn a_dump_without_code_still_shows_its_status() {
    for (mcpu, text, end) in [("gfx942", AGENT, "Disassembly"), ("gfx1100", UMR, "PGM_MEM"), ("gfx900", UMR_TABLE, ">")]
    {
        let text = text.split(end).next().unwrap();
        let document = Document::new(text, options(mcpu));
        assert_eq!((document.item_count(), errors(&document).len()), (0, 0));
        assert!(digest(&document.waves_without_code().next().unwrap().1, "STATUS").contains("HALT VALID"));
        assert!(Document::new(text, Options::default()).lacks_target_for_words());
    }
}

#[test]
fn a_dump_that_is_cut_anywhere_is_still_read() {
    for text in [AGENT, UMR, UMR_TABLE] {
        for end in (0..text.len()).step_by(53) {
            for part in [&text[..end], &text[end..]] {
                let document = Document::new(part, options("gfx942"));
                let with_code = document.items().filter_map(|item| document.explain(item.index())?.wave).count();
                assert!(with_code + document.waves_without_code().count() <= 2);
            }
        }
    }
}
