//! The same text, and the same bytes, on each generation.

use super::{assert_says, explain, target};
use wavebits_core::Status;
use wavebits_core::explain::{Elsewhere, bytes_across, text_across};

fn on<'a>(rows: &'a [Elsewhere], processor: &str) -> &'a Elsewhere {
    rows.iter().find(|row| row.processor == processor).unwrap_or_else(|| panic!("no row for {processor}"))
}

#[test]
fn the_same_bytes_are_other_instructions() {
    let rows = bytes_across(target("gfx1100"), &0x3e02_0702_u32.to_le_bytes());
    assert_eq!(on(&rows, "gfx900").text, "v_add_f16_e32 v1, v2, v3");
    assert_eq!(on(&rows, "gfx1010").text, "v_mac_f32_e32 v1, v2, v3");
    assert_eq!((on(&rows, "gfx1100").text.as_str(), on(&rows, "gfx1100").status), ("", Some(Status::Unknown)));
}

#[test]
fn a_text_takes_the_name_and_the_size_of_each_generation() {
    let rows = text_across(target("gfx1100"), "global_load_b32 v0, v[2:3], off");
    assert_eq!(on(&rows, "gfx900").bytes, [0x00, 0x80, 0x50, 0xdc, 0x02, 0x00, 0x7f, 0x00]);
    assert_says(&on(&rows, "gfx900").remark, "`global_load_dword`");
    assert_eq!((on(&rows, "gfx1200").size, on(&rows, "gfx1200").remark.as_str()), (12, ""));
    assert_eq!((on(&rows, "gfx803").status, on(&rows, "gfx803").remark.as_str()), (None, "absent"));
    assert_says(&on(&text_across(target("gfx900"), "v_fma_f32 v0, 1.5, v1, v2"), "gfx900").remark, "no literal");
}

#[test]
fn a_text_finds_the_processor_and_the_mode_that_it_needs() {
    assert_eq!(on(&text_across(target("gfx1030"), "v_fmac_f32 v0, v1, v2"), "gfx906").size, 4);
    assert_says(&on(&text_across(target("gfx900"), "v_cmp_eq_u32 vcc, v0, v1"), "gfx1030").remark, "wave64");
    let rows = text_across(target("gfx1100"), "v_cmp_eq_f16 vcc_lo, v0.l, v1.l");
    assert_eq!(on(&rows, "gfx900").text, "v_cmp_eq_f16_e32 vcc, v0, v1");
}

#[test]
fn a_counter_immediate_means_something_else_on_each() {
    let on_gfx9 = |input| {
        let mut explanation = explain("gfx1100", input);
        explanation.compare_generations(target("gfx1100"));
        on(&explanation.generations.unwrap().text, "gfx900").clone()
    };
    assert_eq!(on_gfx9("s_waitcnt 0xc07f").text, "s_waitcnt lgkmcnt(0)");
    assert_says(&on_gfx9("s_waitcnt vmcnt(0)").remark, "`s_waitcnt 0x3f7` would wait for `vmcnt(7) lgkmcnt(3)`");
}
