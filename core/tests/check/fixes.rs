//! Fixes, macros, and comments that silence a finding.

use super::{found, mended, on};

const DPP: &str = "v_mov_b32_dpp v2, v1 row_shr:1";

fn fixed(mcpu: &str, source: &str) -> String {
    mended(&on(mcpu, source), &[]).replace('\n', " | ")
}

#[test]
fn a_fix_is_the_least_and_changes_nothing_else() {
    let loads = "ds_read_b32 v1, v0 | ds_read_b32 v2, v0";
    for (mcpu, before, faulty, mended, after) in [
        ("gfx900", loads, "  ", "  s_waitcnt lgkmcnt(1) |   ", "v_mov_b32 v3, v1 ; why"),
        (
            "gfx900",
            loads,
            "s_waitcnt vmcnt(3) lgkmcnt(1) ; keep | ",
            "s_waitcnt vmcnt(3) lgkmcnt(0) ; keep | ",
            "v_mov_b32 v3, v2",
        ),
        (
            "gfx900",
            loads,
            "n = 1 | s_waitcnt lgkmcnt(n) | ",
            "n = 1 | s_waitcnt lgkmcnt(n) | s_waitcnt lgkmcnt(0) | ",
            "v_mov_b32 v3, v2",
        ),
        ("gfx1200", loads, "s_wait_loadcnt_dscnt 0x201 | ", "s_wait_loadcnt_dscnt 0x200 | ", "v_mov_b32 v3, v2"),
        ("gfx900", "v_mov_b32 v1, 0", "s_nop 0 | ", "s_nop 1 | ", DPP),
        ("gfx900", "v_mov_b32 v1, 0", "on: ", "on: s_nop 1 | \t", DPP),
        // The wait is one of the two wait states.
        ("gfx900", "ds_read_b32 v2, v0 | v_mov_b32 v1, 0", "", "s_waitcnt lgkmcnt(0) | s_nop 0 | ", DPP),
        (
            "gfx1030",
            loads,
            "",
            "s_waitcnt lgkmcnt(0) | ",
            "s_clause 1 | global_load_dword v4, v0, s[0:1] | global_load_dword v5, v2, s[0:1]",
        ),
    ] {
        assert_eq!(fixed(mcpu, &format!("{before} | {faulty}{after}")), format!("{before} | {mended}{after}"));
    }
}

#[test]
fn a_line_from_a_web_page_a_terminal_or_a_manual_is_mended_too() {
    for (before, line) in [
        ("\u{a0}\u{a0}", DPP.replace(' ', "\u{a0}")),
        ("", format!("{DPP} ; one \u{2013} \u{201c}two\u{201d}")),
        ("\x1b[1m", format!("{DPP}\x1b[0m")),
        ("", DPP.to_uppercase()),
    ] {
        let indent = if before.is_empty() { "" } else { "\t" };
        let wanted = format!("v_mov_b32 v1, 0 | {before}s_nop 1 | {indent}{line}");
        assert_eq!(fixed("gfx900", &format!("v_mov_b32 v1, 0 | {before}{line}")), wanted);
    }
    let quoted = on("gfx900", &format!("> v_mov_b32 v1, 0 | > {DPP}")).check().remove(0);
    assert!(quoted.fix.is_none() && quoted.help.unwrap().contains("a margin"));
}

#[test]
fn a_fix_spoils_no_distance() {
    let numeric = format!("s_cbranch_scc0 3 | v_mov_b32 v1, 0 | {DPP} | s_endpgm");
    assert_eq!(fixed("gfx900", &numeric), numeric);
    assert!(on("gfx900", &numeric).check()[0].help.as_ref().unwrap().contains("no automatic fix"));
    let labelled = format!("top: v_mov_b32 v1, 0 | {DPP} | s_cbranch_scc0 top");
    assert_eq!(fixed("gfx900", &labelled), labelled.replace(DPP, &format!("s_nop 1 | {DPP}")));
    let sum = "v_mov_b32 v0, s0 | s_getpc_b64 s[0:1] | s_add_co_u32 s0, s0, x@rel32@lo+4 | s_add_co_ci_u32 s1, s1, x@rel32@hi+12";
    assert_eq!(found("gfx1200", sum), "3 warning sgpr-salu-write");
    assert_eq!(fixed("gfx1200", sum), sum);
}

#[test]
fn a_finding_in_a_macro_names_the_call() {
    let source = format!(".macro shift | {DPP} | .endm | v_mov_b32 v1, 0 | shift");
    let site = &on("gfx900", &source).check()[0].site;
    assert_eq!((site.line, site.trace[0].line, site.trace[1].call.as_deref()), (Some(4), 1, Some("shift")));
    assert_eq!(fixed("gfx900", &source), source.replace("0 | shift", "0 | s_nop 1 | shift"));
    let inside = format!(".macro both | v_mov_b32 v1, 0 | {DPP} | .endm | both | both");
    assert_eq!(fixed("gfx900", &inside), inside.replace(DPP, &format!("s_nop 1 | {DPP}")));
}

#[test]
fn a_comment_silences_a_finding() {
    let with = |comment: &str| found("gfx900", &format!("ds_read_b32 v2, v0 | v_mov_b32 v1, 0 | {DPP} ; {comment}"));
    assert_eq!(with("wavebits-ignore"), "");
    assert_eq!(with("wavebits-ignore(wait): it has long landed"), "3 error vgpr-dpp");
    assert_eq!(with("wavebits-ignore(lds, vgpr-dpp)"), "3 error write");
    assert_eq!(with("wavebits-ignore(wait/vgpr-dpp, wait/write)"), "3 error vgpr-dpp");
}
