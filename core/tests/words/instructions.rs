//! The hardware registers and descriptors behind instructions.

use crate::{explain_all, meaning, options};
use wavebits_core::document::Document;

/// The title, and then `NAME[bits] meaning` for each field.
fn touched(mcpu: &str, source: &str) -> String {
    let all = explain_all(&Document::new(source, options(mcpu)), "etreg");
    let Some(register) = all[0].words.first() else { return String::new() };
    let fields = register.fields.iter().map(|field| format!("{} {}: {}", field.name, field.bits(), field.meaning));
    Vec::from_iter([register.title.clone()].into_iter().chain(fields).chain(register.notes.clone())).join(" / ")
}

#[test]
fn getreg_and_setreg_show_the_fields_that_they_touch() {
    for (mcpu, source, expected) in [
        (
            "gfx900",
            "s_getreg_b32 s2, hwreg(HW_REG_HW_ID, 8, 5)",
            "Reads HW_ID / CU_ID 11:8: bits 3:0 of s2 / SH_ID 12: bit 4 of s2",
        ),
        ("gfx942", "s_getreg_b32 s2, hwreg(HW_REG_HW_ID, 13, 2)", "Reads HW_ID / SE_ID[1:0] 14:13: bits 1:0 of s2"),
        ("gfx1200", "s_getreg_b32 s2, hwreg(4, 9, 1)", "Reads STATE_PRIV / SCC 9: bit 0 of s2"),
        ("gfx1200", "s_getreg_b32 s2, hwreg(1, 8, 2)", "Reads MODE / No field on gfx1200 holds these bits."),
        ("gfx900", "s_getreg_b32 s2, hwreg(1, 29, 32)", "Reads MODE / CSP 31:29: bits 2:0 of s2"),
        ("gfx900", "s_getreg_b32 s2, hwreg(60)", ""),
        ("gfx900", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0xff", "Writes MODE / FP_DENORM.F32 5:4: keep all"),
        ("gfx900", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 14, 1), 1", "Writes MODE / EXCP_EN.FLOAT_DIV0 14: on"),
        ("gfx1030", "s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s1", "Writes MODE / FP_ROUND 3:0: bits 3:0 of s1"),
        ("gfx1030", "s_movk_i32 s1, 5\ns_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s1", "Writes MODE / FP_ROUND 3:0: up"),
    ] {
        assert_eq!(touched(mcpu, source), expected);
    }
}

const LOAD: &str = "buffer_load_dword v0, off, s[4:7], 0";

/// What is known of NUM_RECORDS, where `LOAD` stands for the load.
fn records(source: &str) -> Option<String> {
    let document = Document::new(source.replace("LOAD", LOAD).replace(" / ", "\n"), options("gfx900"));
    Some(meaning(explain_all(&document, "buffer_load")[0].words.first()?, "NUM_RECORDS")?.into())
}

#[test]
fn a_constant_counts_only_if_every_path_gives_it() {
    let far = format!("s_mov_b32 s6, 64 / {} LOAD", "v_nop / ".repeat(500));
    for (source, expected) in [
        (&*far, Some("0x40")),
        ("s_movk_i32 s0, 0x8000 / s_mov_b64 s[6:7], s[0:1] / LOAD", Some("0xffff8000")),
        ("s_brev_b32 s6, -2 / LOAD", Some("0x7fffffff")),
        ("s_mov_b64 s[6:7], 16 / s_bitset1_b32 s6, 8 / LOAD", Some("0x110")),
        ("s_mov_b32 s6, 64 / again: LOAD / s_cbranch_scc0 again", Some("0x40")),
        ("s_mov_b32 s6, 64 / s_cbranch_scc0 on / s_mov_b32 s6, 64 / on: LOAD", Some("0x40")),
        ("s_mov_b32 s6, 64 / s_cbranch_scc0 on / s_mov_b32 s6, 32 / on: LOAD", None),
        ("s_cbranch_scc0 on / s_mov_b32 s6, 64 / on: LOAD", None),
        ("s_mov_b32 s6, 64 / again: LOAD / s_sub_u32 s6, s6, 4 / s_cbranch_scc0 again", None),
        ("s_mov_b32 s6, 64 / s_load_dwordx4 s[4:7], s[0:1], 0 / LOAD", None),
        ("s_mov_b32 s6, 64 / s_cmov_b32 s6, 32 / LOAD", None),
        ("s_mov_b32 s6, 64 / v_readfirstlane_b32 s6, v0 / LOAD", None),
        ("s_mov_b32 s6, 64 / s_movreld_b32 s0, s1 / LOAD", None),
        ("s_mov_b32 s6, 64 / s_swappc_b64 s[30:31], s[8:9] / LOAD", None),
        ("s_mov_b32 s6, elsewhere@abs32@lo / LOAD", None),
        ("s_mov_b32 s6, 64 / s_endpgm / .type next,@function / next: LOAD", None),
    ] {
        assert_eq!(records(source).as_deref(), expected, "{source}");
    }
}

#[test]
fn an_edit_reaches_the_descriptor() {
    let mut document = Document::new(format!("s_mov_b32 s6, 1\n{LOAD}"), options("gfx900"));
    let digest = |document: &Document| document.explain(1).unwrap().words[0].digest.clone();
    assert_eq!(digest(&document), "NUM_RECORDS=1");
    document.edit(0..=0, "s_mov_b32 s6, 2");
    assert_eq!(digest(&document), "NUM_RECORDS=2");
}

#[test]
fn each_operand_is_read_as_its_own_kind() {
    let fill = String::from_iter((0..12).map(|register| format!("s_mov_b32 s{register}, 0\n")));
    for (mcpu, instruction, titles) in [
        ("gfx900", "s_buffer_load_dword s20, s[4:7], 0", "Buffer descriptor in s[4:7]"),
        ("gfx900", "s_load_dword s20, s[4:5], 0", ""),
        ("gfx1200", "buffer_load_b32 v0, off, s[0:3], null", "Buffer descriptor in s[0:3]"),
        (
            "gfx900",
            "image_sample v0, v0, s[0:7], s[8:11] dmask:1",
            "Image descriptor in s[0:7], Sampler descriptor in s[8:11]",
        ),
        ("gfx1200", "image_load v0, v0, s[0:7] dmask:1 dim:SQ_RSRC_IMG_1D", "Image descriptor in s[0:7]"),
        ("gfx1030", "image_bvh_intersect_ray v[0:3], v[4:14], s[0:3]", ""),
    ] {
        let document = Document::new(format!("{fill}{instruction}"), options(mcpu));
        let words = explain_all(&document, "").pop().unwrap().words;
        assert_eq!(Vec::from_iter(words.into_iter().map(|it| it.title)).join(", "), titles);
    }
}
