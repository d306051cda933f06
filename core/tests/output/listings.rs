//! The listing of an object assembles to one that means the same, here and with `llvm-mc`, also once it is edited.

use crate::objects::{PROGRAM, compile};
use crate::tools::{Folder, assert_same};
use crate::{listings, options, save, with_original};
use wavebits_core::formats::FileType;

/// The sections that are loaded, with their addresses.
fn loaded(folder: &Folder, file: &[u8]) -> Vec<String> {
    folder.sections(file).into_iter().filter(|(_, section)| section.0 != 0).map(|it| format!("{it:x?}")).collect()
}

fn check_unedited(folder: &Folder, mcpu: &str, object: &[u8]) {
    // Other options give the layouts of other linkers.
    for linker in ["", "--hash-style=sysv --build-id -Bsymbolic -z separate-code", "-s -z norelro --image-base=0x40000"]
    {
        let linked = folder.run(&format!("ld.lld-22 -shared {linker} in -o out"), object);
        for listing in listings(&linked) {
            assert!(
                listing.contains(".amdhsa_kernel")
                    && listing.contains("\n\t.amdgpu_metadata")
                    && !listing.lines().any(|line| line.contains("keep:") && line.contains(" = ")),
                "{listing}"
            );
            let ours = save(&listing, options(""), FileType::Linked).unwrap().bytes;
            assert_same(&loaded(folder, &ours), &loaded(folder, &linked), &format!("{mcpu} {linker}"));
            let expected = folder.describe_linked(&linked, "");
            assert_same(&folder.describe_linked(&ours, ""), &expected, &format!("{mcpu} {linker}"));
            let llvms = folder.link(&folder.assemble(&format!("-mcpu={mcpu}"), &listing));
            assert_same(&folder.describe_linked(&llvms, ""), &expected, &format!("{mcpu} {linker}, by llvm-mc"));
            assert_eq!(save(&listing, options(""), FileType::Raw).unwrap().bytes, folder.sections(&linked)[".text"].1);
        }
    }
    let expected = folder.describe_linked(&folder.link(object), "");
    for listing in listings(object) {
        let ours = save(&listing, options(""), FileType::Relocatable).unwrap().bytes;
        assert_eq!(folder.sections(&ours), folder.sections(object), "{listing}");
        for again in [ours, folder.assemble(&format!("-mcpu={mcpu}"), &listing)] {
            assert_same(&folder.describe_linked(&folder.link(&again), ""), &expected, mcpu);
        }
    }
}

#[test]
fn unedited_it_gives_the_same_loaded_bytes() {
    let folder = Folder::new("unedited");
    check_unedited(&folder, "gfx1010", &folder.assemble("-mcpu=gfx1010", PROGRAM));
    for mcpu in ["gfx942", "gfx1200", "gfx1250"] {
        let source = compile(&folder, &format!("-mcpu={mcpu} -ffunction-sections"));
        check_unedited(&folder, mcpu, &folder.assemble(&format!("-mcpu={mcpu}"), &source));
    }
}

/// Puts `with` in the place of the lines that `PROGRAM` marks. `{}` in it stands for the line.
fn edited(text: &str, with: &str) -> String {
    let edit = |line: &str| if line.starts_with("\ts_mov_b32 s9, ") { with.replace("{}", line) } else { line.into() };
    text.lines().map(|line| edit(line) + "\n").collect()
}

#[test]
fn an_edit_gives_what_the_same_edit_of_the_source_does() {
    let folder = Folder::new("edited");
    let object = folder.assemble("-mcpu=gfx900", PROGRAM);
    for with in ["", "{}\n\ts_waitcnt 0", "\t.fill 3000, 4, 0xbf800001\n{}"] {
        let expected =
            folder.describe_linked(&folder.link(&folder.assemble("-mcpu=gfx900", &edited(PROGRAM, with))), "");
        for file in [object.clone(), folder.link(&object)] {
            for listing in listings(&file).map(|listing| edited(&listing, with)) {
                let ours = save(&listing, with_original(&file), FileType::Linked).unwrap().bytes;
                assert_same(&folder.describe_linked(&ours, ""), &expected, with);
                let llvms = folder.link(&folder.assemble("-mcpu=gfx900", &listing));
                assert_same(&folder.describe_linked(&llvms, ""), &expected, with);
            }
        }
    }
}

#[test]
fn a_prefetch_follows_its_target_unless_it_sweeps() {
    let folder = Folder::new("prefetch");
    let source = |more: usize| {
        let [far, near, back] = [0x24, 0xc, 0x28].map(|offset| offset + more);
        format!(
            "s_getpc_b64 s[0:1]\ns_prefetch_inst s[0:1], {far}, m0, 1\ns_prefetch_inst s[0:1], 0x1000, m0, 31\n\
            s_prefetch_data_pc_rel {near}, s3, 2\ns_mov_b32 s9, 0\n.fill {}, 4, 0xbf800001\n\
            s_prefetch_inst_pc_rel -{back}, null, 3\n.fill 2000, 4, 0xbf800002\n",
            more / 4
        )
    };
    let text = |file: &[u8]| folder.sections(file).remove(".text").unwrap().1;
    let expected = text(&folder.assemble("-mcpu=gfx1200", &source(4)));
    for listing in listings(&folder.assemble("-mcpu=gfx1200", &source(0))) {
        let listing = edited(&listing, "{}\ns_nop 1");
        assert_eq!(save(&listing, options(""), FileType::Raw).unwrap().bytes, expected);
        assert_eq!(text(&folder.assemble("-mcpu=gfx1200", &listing)), expected);
    }
}

#[test]
fn a_branch_that_has_offset_63_on_gfx10_1_gains_no_nop() {
    let folder = Folder::new("offset-63");
    let source = |count| format!("s_branch {count}\ns_mov_b32 s9, 0\n.fill {}, 4, 0xbf800001\ns_endpgm\n", count - 1);
    let text = |file: &[u8]| folder.sections(file).remove(".text").unwrap().1;
    let object = folder.assemble("-mcpu=gfx1010", &source(63));
    for listing in listings(&object) {
        for (count, listing) in [(63, listing.clone()), (64, edited(&listing, "{}\ns_nop 1"))] {
            let expected = text(&folder.assemble("-mcpu=gfx1010", &source(count)));
            assert_eq!(save(&listing, options(""), FileType::Raw).unwrap().bytes, expected);
            assert_eq!(text(&folder.assemble("-mcpu=gfx1010", &listing)), expected);
        }
    }
}

#[test]
fn a_sum_with_an_inline_upper_half_cannot_be_turned_around() {
    let folder = Folder::new("order");
    let sum = |high| {
        format!("s_getpc_b64 s[0:1]\n2: s_add_u32 s0, s0, 1f-2b\ns_addc_u32 s1, s1, {high}\ns_setpc_b64 s[0:1]\n")
    };
    let forward = format!("s_nop 7\n{}1: s_mov_b32 s9, 0\n", sum(0));
    let backward = format!("s_nop 0\n1: s_mov_b32 s9, 0\n{}s_nop 7\n", sum(-1).replace("1f", "1b"));
    for source in [forward, backward] {
        for listing in listings(&folder.assemble("-mcpu=gfx942", &source)) {
            assert!(save(&edited(&listing, "{}\ns_nop 1"), options(""), FileType::Linked).is_ok(), "{listing}");
            let mut lines = Vec::from_iter(listing.lines());
            let label = lines.iter().position(|line| line.contains("s_mov_b32 s9")).unwrap() - 1;
            let other = lines.iter().position(|line| line.contains("s_nop 7")).unwrap();
            lines.swap(label, other);
            let error = save(&lines.join("\n"), options(""), FileType::Linked).unwrap_err();
            assert!(error.contains("has changed the order of code"), "{error}");
        }
    }
}

#[test]
fn an_edit_that_would_move_an_address_that_cannot_be_followed_is_refused() {
    let folder = Folder::new("pinned");
    let prologue = "s_branch 1f\ns_mov_b32 s9, 0\n.p2align 8\n1: s_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 4\n\
        .amdhsa_next_free_sgpr 8\n.amdhsa_accum_offset 4\n.amdhsa_user_sgpr_kernarg_preload_length 2\n.end_amdhsa_kernel";
    const SUM: &str = "s_getpc_b64 s[0:1]\n2: s_add_u32 s0, s0, 1f-2b\ns_addc_u32 s1, s1, 0\n";
    let cases = [
        ("s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, s2\ns_mov_b32 s9, 0\ns_endpgm", "at 0x0 cannot be followed"),
        (
            "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, 16\ns_addc_u32 s1, s1, 0\ns_setpc_b64 s[0:1]\ns_mov_b32 s9, 0\ns_endpgm",
            "has no literal",
        ),
        (
            "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, 999\ns_addc_u32 s1, s1, 0\ns_mov_b32 s9, 0",
            "lies outside the listing",
        ),
        ("s_mov_b32 s9, 0\ns_branch -9", "the branch at 0x4 leaves the code"),
        (
            ".La: s_getpc_b64 s[0:1]\ns_cbranch_scc0 1f\ns_mov_b32 s0, 0\ns_mov_b32 s9, 0\n1: s_setpc_b64 s[0:1]",
            "cannot be followed",
        ),
        (&format!("{SUM}s_add_u32 s0, s0, s2\ns_setpc_b64 s[0:1]\n1: s_mov_b32 s9, 0"), "the code goes on from"),
        (&format!("{SUM}s_load_dword s2, s[0:1], 4\ns_endpgm\n1: s_mov_b32 s9, 0\n.long 7"), "the code goes on from"),
        (prologue, "once it has preloaded its arguments"),
    ];
    for (source, reason) in cases {
        let object = folder.assemble("-mcpu=gfx942", &format!("k: {source}\n"));
        for listing in listings(&object) {
            assert!(save(&edited(&listing, "s_nop 1"), options(""), FileType::Linked).is_ok(), "{listing}");
            for with in ["", "{}\ns_nop 1"] {
                let error = save(&edited(&listing, with), options(""), FileType::Linked).unwrap_err();
                assert!(error.contains("an edit has moved code by 4 bytes") && error.contains(reason), "{error}");
            }
        }
    }
    let object =
        folder.assemble("-mcpu=gfx942", "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, s2\ns_sleep 1\ns_sleep 2\ns_sleep 3");
    let [_, listing] = listings(&object);
    let shifted = listing.replace("s_sleep 1", "s_sleep 1\ns_nop 0").replace("s_sleep 3", "");
    assert!(
        save(&shifted, with_original(&object), FileType::Raw).unwrap_err().contains("an edit has moved instructions")
    );
    // A shader that wants only the upper half of its address does not mind, and nor does a prefetch.
    let shader = folder.assemble("-mcpu=gfx942", "s_getpc_b64 s[0:1]\ns_mov_b32 s0, s2\ns_load_dword s0, s[0:1]");
    assert!(!listings(&shader)[1].contains("keep:"));
    let prefetch =
        folder.assemble("-mcpu=gfx1250", "s_get_pc_i64 s[0:1]\ns_prefetch_inst s[0:1], 0x1000, m0, 31\ns_endpgm");
    assert!(!listings(&prefetch)[1].contains("keep:"));
}

#[test]
fn debug_sections_stay_until_something_moves() {
    let folder = Folder::new("debug-sections");
    let linked = folder.link(&folder.assemble("-mcpu=gfx900", &compile(&folder, "-mcpu=gfx900 -g")));
    let has_debug = |file: &[u8]| folder.sections(file).contains_key(".debug_line");
    for listing in listings(&linked) {
        let changed =
            save(&listing.replacen("s_endpgm", "s_nop 0", 1), with_original(&linked), FileType::Linked).unwrap();
        assert_eq!(
            (linked.iter().zip(&changed.bytes).filter(|(old, new)| old != new).count(), changed.warnings.len()),
            (1, 0)
        );
        let inserted = listing.replacen("\ts_setpc", "\ts_nop 0\n\ts_setpc", 1);
        let shifted = inserted.replacen("\ts_waitcnt", "\t; s_waitcnt", 1);
        for (text, options, cause) in [
            (inserted, with_original(&linked), "have changed"),
            (shifted, with_original(&linked), "have changed"),
            (listing, options(""), "was not given"),
        ] {
            let output = save(&text, options, FileType::Linked).unwrap();
            assert!(
                !has_debug(&output.bytes)
                    && output.warnings[0].contains(".debug_line")
                    && output.warnings[0].ends_with(cause)
            );
        }
    }
}
