//! A listing of `llvm-objdump` stays right when lines are inserted and deleted. The dwords are those that `llvm-mc` gives
//! for the same program with labels.

use crate::{dwords, options, save};
use wavebits_core::code::Shape;
use wavebits_core::formats::FileType;

const LISTING: &str = "\
0000000000001000 <f>:
\ts_setpc_b64 s[30:31]                 // 000000001000: BE801D1E

0000000000001004 <k>:
\ts_mov_b32 s0, 4                      // 000000001004: BE800084
\ts_sub_u32 s0, s0, 1                  // 000000001008: 80808100
\ts_getpc_b64 s[4:5]                   // 00000000100C: BE841C00
\ts_add_u32 s4, s4, lit(0xfffffff0)    // 000000001010: 8004FF04 FFFFFFF0
\ts_addc_u32 s5, s5, -1                // 000000001018: 8205C105
\ts_swappc_b64 s[30:31], s[4:5]        // 00000000101C: BE9E1E04
\ts_cbranch_scc1 65529                 // 000000001020: BF85FFF9 <k+0x4>
\ts_endpgm                             // 000000001024: BF810000
";

/// Reads `text` by its bytes, as the page does, and by its text, as `asm` does.
fn both_ways(text: &str) -> Result<Vec<u32>, String> {
    let [by_bytes, by_text] = [Shape::Listing, Shape::Assembly].map(|shape| {
        let mut options = options("gfx900");
        options.shape = Some(shape);
        save(text, options, FileType::Raw).map(|output| dwords(&output.bytes))
    });
    assert_eq!(by_bytes, by_text, "{text}");
    by_text
}

fn inserted_before(text: &str, mnemonic: &str) -> String {
    text.replacen(&format!("\t{mnemonic}"), &format!("\ts_nop 5\n\t{mnemonic}"), 1)
}

fn without(text: &str, mnemonic: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.contains(mnemonic)).collect()
}

/// The literal of the call, and the branch.
fn addresses(text: &str) -> [u32; 2] {
    let all = both_ways(text).unwrap();
    [all[all.iter().position(|&dword| dword == 0x8004_ff04).unwrap() + 1], all[all.len() - 2]]
}

#[test]
fn branches_and_calls_follow_their_targets() {
    assert_eq!(addresses(LISTING), [0xffff_fff0, 0xbf85_fff9]);
    assert_eq!(addresses(&inserted_before(LISTING, "s_getpc")), [0xffff_ffec, 0xbf85_fff8]);
    assert_eq!(addresses(&inserted_before(LISTING, "s_add_u32")), [0xffff_fff0, 0xbf85_fff8]);
    assert_eq!(addresses(&inserted_before(LISTING, "s_sub_u32")), [0xffff_ffec, 0xbf85_fff9]);
    assert_eq!(addresses(&inserted_before(LISTING, "s_setpc")), [0xffff_ffec, 0xbf85_fff9]);
    assert_eq!(addresses(&without(LISTING, "s_mov_b32")), [0xffff_fff4, 0xbf85_fff9]);
    assert_eq!(addresses(&without(LISTING, "s_sub_u32")), [0xffff_fff4, 0xbf85_fffa]);
}

#[test]
fn an_edit_that_moves_what_cannot_be_followed_is_refused() {
    let table = LISTING.replace("0xfffffff0", "0xfffff000").replace("FFFFFFF0", "FFFFF000");
    assert_eq!(addresses(&inserted_before(&table, "s_swappc")), [0xffff_f000, 0xbf85_fff8]);
    let error = both_ways(&inserted_before(&table, "s_getpc")).unwrap_err();
    assert_eq!(
        error,
        "8: lines were inserted or deleted, but this leads to 0x10, which is outside the listing and cannot be followed"
    );
    let computed = LISTING.replace("s_addc_u32 s5, s5, -1 ", "s_addc_u32 s5, s5, s9 ").replace("8205C105", "82050905");
    assert!(both_ways(&computed).is_ok());
    assert!(both_ways(&inserted_before(&computed, "s_endpgm")).unwrap_err().ends_with("cannot be followed"));
}

#[test]
fn raw_code_that_has_lost_a_target_at_its_start_has_a_warning() {
    let excerpt = "\
\ts_sleep 1             // 000000001008: BF8E0001
\ts_sub_u32 s0, s0, 1   // 00000000100C: 80808100
\ts_cbranch_scc1 65533  // 000000001010: BF85FFFD
";
    for shape in [Shape::Listing, Shape::Assembly] {
        let warnings = |text: &str| {
            let mut options = options("gfx900");
            options.shape = Some(shape);
            save(text, options, FileType::Raw).unwrap().warnings
        };
        assert_eq!(warnings(excerpt), [""; 0]);
        let lost = warnings(&without(excerpt, "s_sleep"));
        assert!(
            lost[0].starts_with("line 2 leads to 0x1008, outside the listing") && lost[0].contains("only at 0x100c")
        );
    }
}

#[test]
fn a_prefetch_follows_its_target_unless_it_sweeps() {
    let listing = "\
\ts_getpc_b64 s[0:1]                     // 000000000000: BE804700
\ts_prefetch_inst s[0:1], 0x1c, null, 0  // 000000000004: F4048000 F800001C
\ts_prefetch_inst s[0:1], 0x0, null, 31  // 00000000000C: F40487C0 F8000000
\ts_prefetch_inst_pc_rel 0x4, null, 3    // 000000000014: F404A0C0 F8000004
\ts_sleep 1                              // 00000000001C: BF830001
\ts_endpgm                               // 000000000020: BFB00000
";
    let edited = inserted_before(&inserted_before(listing, "s_sleep"), "s_prefetch");
    let all = dwords(&save(&edited, options("gfx1200"), FileType::Raw).unwrap().bytes);
    assert_eq!([all[3], all[5], all[7]], [0xf800_0024, 0xf800_0000, 0xf800_0008]);
}

#[test]
fn a_sum_with_an_inline_upper_half_cannot_be_turned_around() {
    let (callee, caller) = LISTING.split_once("\n\n").unwrap();
    assert!(both_ways(&format!("{caller}{callee}\n")).unwrap_err().contains("cannot lead the other way"));
}

#[test]
fn a_line_that_was_retyped_or_changed_keeps_its_part() {
    let grown = inserted_before(LISTING, "s_getpc");
    let retyped =
        grown.replace("s_sub_u32 s0, s0, 1                  // 000000001008: 80808100", "s_sub_u32 s0, s0, 2");
    assert_eq!(addresses(&retyped), [0xffff_ffec, 0xbf85_fff8]);
    let mut by_text = options("gfx900");
    by_text.shape = Some(Shape::Assembly);
    let changed = save(&grown.replace("scc1", "scc0"), by_text, FileType::Raw).unwrap();
    assert_eq!(dwords(&changed.bytes)[9], 0xbf84_fff8);
    let bare = grown.replace("// 000000001020: BF85FFF9 <k+0x4>", "");
    assert!(both_ways(&bare).unwrap_err().ends_with("use a label"));
}

#[test]
fn a_kernel_stays_aligned() {
    let padding = (0x28..0x100).step_by(4).map(|at| format!("\ts_nop 0 // {:012X}: BF800000\n", 0x1000 + at));
    let two = format!(
        "{LISTING}{}\n0000000000001100 <next>:\n\ts_sleep 1 // 000000001100: BF8E0001\n",
        String::from_iter(padding)
    );
    let entry = |text: &str| 4 * both_ways(text).unwrap().iter().position(|&dword| dword == 0xbf8e_0001).unwrap();
    assert_eq!(
        [&two, &inserted_before(&two, "s_getpc"), &without(&two, "s_mov_b32")].map(|it| entry(it)),
        [0x100, 0x200, 0x100]
    );
}

#[test]
fn what_a_listing_lacks_is_not_passed_over() {
    let relocated = LISTING.replace("\ts_addc", "\t\t0000000000001014:  R_AMDGPU_REL32_LO\ttable+0x4\n\ts_addc");
    assert!(both_ways(&relocated).unwrap_err().contains("fill in `table+0x4`"));
    assert!(save(LISTING, options("gfx900"), FileType::Linked).unwrap().warnings[0].contains("no descriptors"));
    let table = LISTING.replace("0xfffffff0", "0xfffff000").replace("FFFFFFF0", "FFFFF000");
    assert!(save(&table, options("gfx900"), FileType::Linked).unwrap_err().contains("outside the listing"));
}
