//! Every file in `pastes/` is the same gfx900 program, and its name starts with its shape. To add a case, add a file.

use fastrand::Rng;
use std::{fs, path::Path};
use wavebits_core::code::{ByteOrder, Shape};
use wavebits_core::document::{Document, Options, Reading, TargetSource};
use wavebits_core::formats::{self, Contents};
use wavebits_core::{Level, Status, Target};

/// What `llvm-mc` gives for `asm-plain.txt`, before its eleven `s_nop 0`.
const START: &str = "020006c000000000ff02047e6460233b7fc08cbf208051dc00000001011882b8018201d101050220faff87bf000081bf";

fn expected() -> String {
    START.to_owned() + &"000080bf".repeat(11)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn on(mcpu: &str) -> Options {
    Target::new(mcpu, "").unwrap().into()
}

fn read(text: &str) -> Document {
    Document::new(text, on("gfx900"))
}

fn pastes() -> Vec<(String, String)> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pastes")).unwrap();
    let load = |path: &Path| (path.file_stem().unwrap().to_string_lossy().into(), fs::read_to_string(path).unwrap());
    let mut pastes: Vec<_> = folder.map(|entry| load(&entry.unwrap().path())).collect();
    pastes.sort();
    assert!(pastes.len() > 30);
    pastes
}

fn paste(name: &str) -> String {
    pastes().into_iter().find(|paste| paste.0 == name).unwrap().1
}

fn problems(document: &Document) -> Vec<(usize, Level, String)> {
    document.problems().map(|problem| (problem.line, problem.level, problem.message)).collect()
}

#[test]
fn every_shape_is_detected_and_read() {
    for (name, text) in pastes() {
        let document = read(&text);
        assert_eq!(Some(document.shape().name()), name.split('-').next(), "{name}");
        assert_eq!(problems(&document), [], "{name}");
        assert_eq!(hex(document.bytes()), expected(), "{name}");
        assert!(document.items().all(|item| item.status() == Status::Ok), "{name}");
        assert_eq!(document.totals().instructions, 19, "{name}");
    }
}

#[test]
fn line_ends_and_wrappings_change_nothing() {
    for (name, text) in pastes() {
        let each_line = |start: &str| text.lines().map(|line| format!("{start}{line}\n")).collect::<String>();
        let mut variants = vec![
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            text.replace('\n', "\r"),
            text.replace('\n', "  \n\n"),
            text.trim_end().into(),
            each_line("> "),
        ];
        if !matches!(&*name, "asm-diff" | "asm-markdown") {
            variants.extend([each_line("    "), each_line("+"), format!("Look:\n```\n{text}```\nThanks\n")]);
        }
        for (index, text) in variants.into_iter().enumerate() {
            assert!(matches!(formats::open(text.clone().into()), Ok(Contents::Text(_))), "{name}, variant {index}");
            let document = read(&text);
            assert_eq!((hex(document.bytes()), problems(&document)), (expected(), vec![]), "{name}, variant {index}");
        }
    }
}

#[test]
fn a_listing_read_as_assembly_gives_the_same_bytes() {
    for name in ["listing-objdump", "listing-llvm-mc", "listing-aco", "listing-gdb"] {
        let mut options = on("gfx900");
        options.shape = Some(Shape::Assembly);
        let document = Document::new(paste(name), options);
        assert_eq!((hex(document.bytes()), problems(&document)), (expected(), vec![]), "{name}");
    }
}

#[test]
fn addresses_and_labels_are_kept() {
    let labels =
        |name| read(&paste(name)).symbols().iter().map(|label| (label.name.clone(), label.address)).collect::<Vec<_>>();
    assert_eq!(labels("listing-objdump"), [("scale".into(), 0), ("again".into(), 0x14)]);
    assert_eq!(labels("listing-gdb"), [("scale".into(), 0x7ff000)]);
    assert_eq!(labels("array-c-header"), [("scale_body".into(), 0), ("scale_tail".into(), 52)]);
    for name in ["listing-mesa-hang", "listing-umr"] {
        let document = read(&paste(name));
        assert_eq!(document.item(6).unwrap().branch_target(), Some(0x8_0000_4014), "{name}");
        assert_eq!(document.item_at(0x8_0000_4018).unwrap().index(), 3, "{name}");
    }
}

#[test]
fn zeros_that_objdump_leaves_out_come_back() {
    let text = "\ts_nop 0 // 000000000100: BF800000\n\t\t...\n\ts_endpgm // 00000000010C: BF810000\n";
    for shape in [None, Some(Shape::Assembly)] {
        let mut options = on("gfx900");
        options.shape = shape;
        assert_eq!(hex(Document::new(text, options).bytes()), "000080bf0000000000000000000081bf");
    }
}

#[test]
fn a_dump_of_words_ends_at_its_stated_length() {
    assert_eq!(hex(read("0000000 0000 bf81 0007\n0000005\n").bytes()), "000081bf07");
}

#[test]
fn an_edited_listing_is_flagged_and_its_bytes_win() {
    let document = read(&paste("listing-objdump").replace("v2, 0x3b236064", "v3, 0x3b236064"));
    let [problem] = &document.problems().collect::<Vec<_>>()[..] else { panic!("expected one problem") };
    assert!(problem.message.contains("the bytes are `v_mov_b32_e32 v2, 0x3b236064`"));
    assert!(problem.help.as_ref().unwrap().contains("edited"));
    assert_eq!(problem.fix.as_ref().unwrap().replacement, "7E0602FF 3B236064");
    assert_eq!(hex(document.bytes()), expected());
}

#[test]
fn a_listing_on_the_wrong_target_names_those_that_fit() {
    let document = Document::new(paste("listing-objdump"), on("gfx1100"));
    assert!(document.totals().warnings > 3);
    let offered = document.assumptions().remove(0).others;
    let names: Vec<&str> = offered.iter().map(|other| &*other.0).collect();
    assert!(names.contains(&"gfx900") && !names.contains(&"gfx803") && !names.contains(&"gfx1030"), "{names:?}");
}

#[test]
fn a_wave64_listing_read_as_wave32_says_so() {
    let document = Document::new("v_cmp_eq_u32_e32 vcc, v0, v1 // 000000000000: 7C940300", on("gfx1100"));
    assert!(document.problems_on(0)[0].help.as_ref().unwrap().contains("gfx1100 wave64"));
}

#[test]
fn without_a_target_one_that_fits_is_taken_and_named() {
    for name in ["listing-objdump", "dump-xxd"] {
        let document = Document::new(paste(name), Options::default());
        assert_eq!((document.target_source(), hex(document.bytes())), (TargetSource::Guess, expected()), "{name}");
        assert_eq!(document.target().processor().version()[0], 9, "{name}");
        assert!(
            document.assumptions().iter().any(|assumption| assumption.message.contains("names no target")),
            "{name}"
        );
    }
}

#[test]
fn an_open_byte_order_is_stated_and_can_be_changed() {
    for (text, other) in [("BF810000", ByteOrder::Memory), ("000081bf", ByteOrder::Number)] {
        let mut document = read(text);
        assert_eq!(hex(document.bytes()), "000081bf");
        assert_eq!(document.assumptions()[0].others[0].1, Reading::Order(other));
        let mut options = on("gfx900");
        options.order = Some(other);
        document.set_options(options);
        assert_eq!(hex(document.bytes()), "bf810000");
    }
    for settled in ["0xbf810000", "00 00 81 bf", &paste("dump-xxd"), &paste("dump-xxd-e"), &paste("dump-readelf")] {
        assert_eq!(read(settled).assumptions(), [], "{settled}");
    }
}

#[test]
fn broken_dwords_are_not_taken_for_another_byte_order() {
    for (text, first) in
        [("7E0202FF", 0xff), ("D1FF0000 040C0401", 0), ("7e000280", 0x80), ("FFFF0000", 0), ("3E020702", 2)]
    {
        assert_eq!(read(text).bytes()[0], first, "{text}");
    }
}

#[test]
fn a_remark_in_hex_does_not_make_source_a_listing() {
    for text in ["v_mov_b32 v1, 1.0 ; 3F800000", "v_mov_b32 v1, 1.0 // 1: 32 bits", "/* 10 */ v_mov_b32 v1, 1.0"] {
        assert_eq!((read(text).shape(), hex(read(text).bytes())), (Shape::Assembly, "f202027e".into()));
    }
}

#[test]
fn objdumps_labels_relocations_and_objects_are_read() {
    let text = "<L0>:\n\ts_branch L0 // 000000000000: BF82FFFF\n\t\t0000000000000000:  R_AMDGPU_REL16\tL0\n\n\
        0000000000000004 <table>:\n       4: 41 00 00 00        A...\n";
    for shape in [None, Some(Shape::Assembly)] {
        let mut options = on("gfx900");
        options.shape = shape;
        let document = Document::new(text, options);
        assert_eq!(hex(document.bytes()), "ffff82bf41000000");
        // Assembly would lose the relocation, so there it is an error.
        let lines: Vec<_> =
            problems(&document).iter().map(|(line, _, cause)| (*line, cause.contains("linker"))).collect();
        assert_eq!(lines, Vec::from_iter(shape.map(|_| (2, true))));
        assert_eq!(document.item(1).unwrap().status(), Status::Data);
    }
}

#[test]
fn a_line_that_cannot_be_read_is_an_error_with_its_number() {
    for (text, line, cause) in [
        ("BF800000\nBF81000G\nBF810000", 1, "`BF81000G` is not hex"),
        ("BF800000\nBF81000\n", 1, "`BF81000` is not a dword"),
        ("00 00 80 bf\n00 0 81 bf\n", 1, "odd number of digits"),
        ("BF800000\n[snip]\nBF810000", 1, "not machine code"),
        ("00000000: 0000 80bf  ....\n00000004: 00zz 81bf  ....\n", 1, "is not hex"),
        ("00000000: 00000000 00000000 10000001 10111111  ....\n", 0, "in binary"),
        ("uint32_t a[] = {\n0xbf800000,\nS_ENDPGM,\n};", 2, "`S_ENDPGM` is not a number"),
        ("uint32_t a[] = {\n0xbf800000 | 1,\n};", 1, "is not a number"),
        ("uint8_t a[] = { 0x100 };", 0, "too large"),
        ("b'\\x00\\xZZ'", 0, "is not a byte"),
        ("s_nop 0 ; encoding: [0x00,0x00,0x80,0xbf]\ns_nop 0 ; encoding: [0x00,0x", 1, "is not a byte"),
        ("s_nop 0 // 0000: BF800000\ns_nop 0 // 0004: BF80\ns_nop 0 // 0008: BF800000", 1, "is not a dword"),
        ("0x1000 <+0>: s_nop 0\n0x1004 <+4>: what\n0x1008 <+8>: s_nop 0", 1, "expected"),
        ("00000000  00 00 80 bf\n*\nffffffff0\n", 1, "limit of 16 MiB"),
    ] {
        let found = problems(&read(text));
        assert!(
            matches!(&found[..], [(at, Level::Error, message)] if *at == line && message.contains(cause)),
            "{text}: {found:?}"
        );
    }
}

/// If a reader looked along the line at each step, these would take hours.
#[test]
fn a_long_line_is_read_in_one_pass() {
    for (shape, start, piece, end, size) in [
        (Shape::Dwords, "bf810000\n", "\x1b[", "", 4),
        (Shape::Array, "int a[] = { 1 ", "-", " };", 4),
        (Shape::Array, "int a", ";", "] int b[] = { 1 };", 4),
        (Shape::Dump, "0000: ", "00 ", "", 1_000_000),
        (Shape::Listing, "s_nop 0 ", "; 0000 <", "", 4),
        (Shape::Assembly, "S_NOP", " ", "0", 4),
    ] {
        let mut options = on("gfx900");
        options.shape = Some(shape);
        let document = Document::new([start, &piece.repeat(1_000_000), end].concat(), options);
        assert_eq!(document.totals().bytes, size, "{start}");
    }
}

#[test]
fn a_declaration_without_a_value_does_not_lend_its_name_or_type() {
    let document = read("int first[] = { 0xbf800000 };\nextern char flag; unsigned code[] = { 0xbf810000 };");
    assert_eq!((hex(document.bytes()), &*document.symbols()[1].name), ("000080bf000081bf".into(), "code"));
}

#[test]
fn words_around_hex_are_skipped_with_a_warning() {
    let document = read("Here is the dump:\nBF810000\nRegards");
    assert_eq!(
        (hex(document.bytes()), document.totals().errors, document.totals().warnings),
        ("000081bf".into(), 0, 2)
    );
}

#[test]
fn every_bit_can_be_flipped_in_every_shape() {
    let mut random = Rng::with_seed(1);
    for (name, text) in pastes() {
        let document = read(&text);
        for item in document.items().take(8) {
            // The low bits hold an operand in every format here, so the instruction keeps its length.
            let mut bytes = item.bytes().to_vec();
            *bytes.iter_mut().nth_back(3).unwrap() ^= 1 << random.usize(..3);
            let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
            for edit in document.rewrite(item.index(), &bytes).into_iter().rev() {
                lines[edit.line].replace_range(edit.columns, &edit.text);
            }
            let changed = read(&lines.join("\n"));
            assert_eq!(changed.item(item.index()).unwrap().bytes(), bytes, "{name}: {}", lines[item.line()]);
            assert_eq!(changed.totals().errors, 0, "{name}: {}", lines[item.line()]);
        }
    }
}

#[test]
fn editing_a_listings_text_rewrites_its_bytes() {
    let mut document = read(&paste("listing-objdump"));
    for (old, new, bytes) in [("v2, 0x3b236064", "v2, 1.0", "7E0402F2"), ("vccnz again", "vccnz scale", "BF87FFF5")] {
        let line = (0..document.line_count()).find(|&line| document.line(line).contains(old)).unwrap();
        let mut text = document.line(line).replace(old, new);
        let edit = document.edit(line..=line, &text).unwrap();
        assert_eq!(edit.text, bytes);
        text.replace_range(edit.columns, &edit.text);
        assert_eq!(document.edit(line..=line, &text), None);
        assert_eq!(problems(&document), []);
    }
}

#[test]
fn a_branch_in_capitals_is_checked_again_when_a_label_far_from_it_changes() {
    let nop = |index| format!("S_NOP 0 // {:012X}: BF800000\n", 4 * index);
    let nops: String = (1..9).map(nop).collect();
    let text = format!("S_BRANCH NEAR // 000000000000: BF820008\n{nops}FAR:\n{}NEAR:\n{}", nop(9), nop(10));
    let mut document = read(&text);
    assert_eq!(problems(&document).len(), 1);
    document.edit(11..=11, "OTHER:");
    assert_eq!(problems(&document), []);
}

#[test]
fn porting_makes_another_named_target_a_warning() {
    for (is_porting, level) in [(false, Level::Error), (true, Level::Warning)] {
        let mut options = on("gfx1100");
        options.is_porting = is_porting;
        let document = Document::new(".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\ns_endpgm", options);
        assert_eq!((problems(&document)[0].1, hex(document.bytes())), (level, "0000b0bf".into()));
    }
}

/// All that a view can see of a document.
fn everything(document: &Document) -> String {
    let item = |item: wavebits_core::document::Item<'_>| {
        (
            item.line(),
            item.address(),
            item.text(),
            item.origin(),
            item.destination().map(|it| it.index()),
            document.explain(item.index()),
        )
    };
    let items: Vec<_> = document.items().map(item).collect();
    let lines: Vec<_> =
        (0..document.line_count()).map(|line| (document.items_on(line), document.statement_on(line))).collect();
    let problems: Vec<_> = document.problems().collect();
    let whole = (document.shape(), document.totals(), document.symbols(), document.assumptions());
    format!("{items:?} {lines:?} {problems:?} {whole:?}")
}

#[test]
fn an_edited_document_equals_the_same_text_loaded_fresh() {
    let mut random = Rng::with_seed(2);
    let pastes = pastes();
    let pieces: Vec<&str> =
        "0|1|7|f|F| |\n|:|;|\"|'|é|\u{a0}|*|...|0x|/*|[|]|,|```|<|\\|.long 1|s_nop 1\n".split('|').collect();
    for (name, text) in &pastes {
        let mut document = read(text);
        for step in 0..40 {
            let first = random.usize(..document.line_count());
            let mut last = first;
            let mut text = document.line(first).to_owned();
            let places: Vec<usize> = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect();
            let at = random.usize(..places.len());
            match random.usize(..8) {
                0 => last = (first + random.usize(..3)).min(document.line_count() - 1),
                1 => {
                    text =
                        pastes[random.usize(..pastes.len())].1.lines().nth(random.usize(..8)).unwrap_or_default().into()
                }
                2 | 3 => text.insert_str(places[at], pieces[random.usize(..pieces.len())]),
                _ => text.replace_range(places[at]..places[(at + 1).min(places.len() - 1)], pieces[random.usize(..5)]),
            }
            document.edit(first..=last, &text);
            assert!(
                everything(&document) == everything(&read(document.text())),
                "{name}, step {step}:\n{}",
                document.text()
            );
            document.items().for_each(|item| drop(document.rewrite(item.index(), &vec![0x55; item.bytes().len()])));
        }
    }
}

#[test]
fn code_is_found_after_pages_of_other_text() {
    let document =
        read(&("Register state follows here.\n".repeat(1000) + &paste("listing-mesa-hang") + &"done\n".repeat(1000)));
    assert_eq!((hex(document.bytes()), document.totals().errors), (expected(), 0));
}

#[test]
fn an_edit_in_the_midst_of_a_long_text_equals_the_same_text_loaded_fresh() {
    let mut random = Rng::with_seed(5);
    for name in ["listing-objdump", "listing-aco", "dump-xxd", "dwords-od", "asm-plain"] {
        let text = paste(name);
        let mut document = read(&text.repeat(10_000 / text.len() + 1));
        for _ in 0..10 {
            let line = random.usize(..document.line_count());
            let other = random.usize(..document.line_count());
            let text = format!("{}\n{}", document.line(other), document.line(line).replacen('0', "1", 1));
            document.edit(line..=line + random.usize(..3), &text);
            assert!(everything(&document) == everything(&read(document.text())), "{name}:\n{}", document.text());
        }
    }
}
