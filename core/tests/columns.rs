//! Code is found among columns of any kind, and a typing mistake is never taken for one.

use proptest::prelude::*;
use wavebits_core::document::{Document, Options, Reading};
use wavebits_core::{Level, Target};

/// Instructions for gfx900, with the dwords that `llvm-mc` gives.
const KNOWN: [(&str, &str); 10] = [
    ("s_load_dwordx2 s[0:1], s[4:5], 0x0", "C0060002 00000000"),
    ("v_mov_b32_e32 v2, 0x3b236064", "7E0402FF 3B236064"),
    ("s_waitcnt vmcnt(0) lgkmcnt(0)", "BF8C0070"),
    ("global_load_dword v1, v0, s[0:1] offset:32 glc", "DC518020 01000000"),
    ("s_getreg_b32 s2, hwreg(HW_REG_MODE, 0, 4)", "B8821801"),
    ("v_add_f32_e64 v1, -v1, |v2| clamp", "D1018201 20020501"),
    ("s_nop 1", "BF800001"),
    ("s_barrier", "BF8A0000"),
    ("s_mov_b32 s0, 4", "BE800084"),
    ("s_endpgm", "BF810000"),
];

fn on(mcpu: &str) -> Options {
    Target::new(mcpu, "").unwrap().into()
}

fn read(text: &str) -> Document {
    Document::new(text, on("gfx900"))
}

fn dwords(document: &Document) -> String {
    let dwords = document.bytes().as_chunks().0.iter().map(|&dword| format!("{:08X}", u32::from_le_bytes(dword)));
    dwords.collect::<Vec<_>>().join(" ")
}

fn messages(document: &Document, level: Level) -> Vec<String> {
    document.problems().filter(|problem| problem.level == level).map(|problem| problem.message).collect()
}

/// One column of the row numbered `row`.
fn cell(kind: usize, row: usize, seed: usize) -> String {
    let number = (seed + 37 * row) % 3000;
    match kind {
        0 => format!("{}", seed % 2000 + row),
        1 => format!("[{row}]"),
        2 => format!("10:{:02}:{:02}.{number:03}", seed % 60, row),
        3 => format!("2026-03-04T10:11:{row:02}Z"),
        4 => format!("build/k{seed}.s:{}:", 10 + row),
        5 => format!("{}.{}%", number % 100, number % 7),
        6 => ["VALU", "Scalar ALU", "stall"][number % 3].into(),
        7 => format!("[ {number:4}.{seed:06}]"),
        8 => format!("({number} cycles)"),
        9 => format!("wave={}", number % 16),
        _ => format!("{number}"),
    }
}

/// What opens a row, parts its cells, quotes its code and closes it.
const TABLES: [[&str; 4]; 6] = [
    ["", "   ", "", ""],
    ["", "\t", "", ""],
    ["| ", " | ", "", " |"],
    ["| ", " | ", "`", " |"],
    ["", ",", "\"", ""],
    ["│ ", " │ ", "", " │"],
];

fn table(code: &[&str], style: [&str; 4], before: &[usize], after: &[usize], seed: usize) -> String {
    let [open, between, quote, close] = style;
    let row = |(row, code): (usize, &&str)| {
        let cells = |kinds: &[usize]| kinds.iter().map(|&kind| cell(kind, row, seed)).collect::<Vec<_>>();
        let cells = [cells(before), vec![format!("{quote}{code}{quote}")], cells(after)].concat();
        format!("{open}{}{close}\n", cells.join(between))
    };
    code.iter().enumerate().map(row).collect()
}

fn kinds() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..11usize, 0..4)
}

const JUMBLE: &str = "s_nop~s_endpgm~v_mov_b32 v0, v1~ ~ ~  ~\t~\n~\n~|~,~\"~:~;~#~//~/*~*/~[~]~(~)~<~>~=>~<==~-~0~00~0x1~0x~\
    BF810000~0x000000000000000000000000~0004~é~│~a~v0: 00000000~.long~...~pgm[~ and ~| llvm-mc~// CHECK: ~encoding: [~{{~%0";

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn instructions_come_back_from_random_columns(
        program in prop::collection::vec(prop::sample::select(&KNOWN[..]), 2..12),
        style in prop::sample::select(&TABLES[..]),
        before in kinds(),
        after in kinds(),
        seed in 0..100_000usize,
    ) {
        let (code, expected): (Vec<_>, Vec<_>) = program.into_iter().unzip();
        let text = table(&code, style, &before, &after, seed);
        let document = read(&text);
        prop_assert_eq!((dwords(&document), messages(&document, Level::Error)), (expected.join(" "), vec![]), "\n{}", text);
    }

    #[test]
    fn dwords_come_back_from_random_columns(
        program in prop::collection::vec(prop::sample::select(&KNOWN[..]), 2..12),
        style in prop::sample::select(&TABLES[..]),
        before in kinds(),
        after in kinds(),
        seed in 0..100_000usize,
    ) {
        let code: Vec<_> = program.iter().map(|known| known.1).collect();
        let text = table(&code, style, &before, &after, seed);
        let document = read(&text);
        prop_assert_eq!((dwords(&document), messages(&document, Level::Error)), (code.join(" "), vec![]), "\n{}", text);
    }

    #[test]
    fn every_problem_in_a_jumble_of_columns_points_into_its_line(
        pieces in prop::collection::vec(prop::sample::select(JUMBLE.split('~').collect::<Vec<_>>()), 0..40),
    ) {
        let document = read(&pieces.concat());
        prop_assert!(document.problems().all(|problem| document.line(problem.line).get(problem.span).is_some()));
        prop_assert!(document.marked_line().is_none_or(|line| line < document.line_count()));
        prop_assert!(document.assumptions().iter().all(|it| it.others.iter().all(|other| other.0 != "gfx900")));
    }

    #[test]
    fn a_stray_word_in_source_stays_an_error(
        program in prop::collection::vec(prop::sample::select(&KNOWN[..]), 2..8),
        stray in prop::sample::select(&["x {}", "loop {}", "7 {}", ", {}", "[1] {}", "{}   1 2", "{}  junk", "{} | 3 3"][..]),
        place in 0..8usize,
    ) {
        let mut lines: Vec<String> = program.iter().map(|known| known.0.into()).collect();
        let place = place % lines.len();
        lines[place] = stray.replace("{}", &lines[place]);
        let errors: Vec<_> = read(&lines.join("\n")).problems().map(|problem| (problem.line, problem.level)).collect();
        prop_assert_eq!(errors, [(place, Level::Error)], "{:?}", lines);
    }
}

/// Each is `s_mov_b32 s0, 4` and then `s_endpgm`.
const SHAPES: &[&str] = &[
    "  7\tstart:\n  8\t  s_mov_b32 s0, 4\n  9\t\n 10\t.set N, 4\n 11\t  s_endpgm ; done",
    "a.s-11-\ts_mov_b32 s0, 4\n--\na.s:40:\ts_endpgm",
    "INFO: s_mov_b32 s0, 4\nINFO: s_endpgm",
    "Address,Opcode,Operands,Unit,Encoding\n0x000100,s_mov_b32,\"s0, 4\",Scalar ALU,BE800084\n0x000104,s_endpgm,,Flow,BF810000",
    "| instruction | hits |\n|:--|--:|\n| s_mov_b32 s0, 4 | 19 |\n| s_endpgm | 4 |",
    "<tr><td>1</td><td>s_mov_b32 s0, 4</td></tr>\n<tr><td>2</td><td>s_endpgm</td></tr>",
    "[\"s_mov_b32 s0, 4\", 0, 12],\n[\"s_endpgm\", 0, 13]",
    "12;s_mov_b32 s0, 4;3\n13;s_endpgm;1",
    "[1.5] \ts_mov_b32 s0, 4 // 000000000100: BE800084\n[1.6] \ts_endpgm // 000000000104: BF810000",
    "00000100 BE800084 s_mov_b32 s0, 4\n00000104 BF810000 s_endpgm",
    "BE800084\n  s_mov_b32 s0, 4\nBF810000\n  s_endpgm",
    "s_mov_b32 s0, 4\n[...]\n=> s_endpgm",
    "void ns::k<4>(float*) [clone .kd]:   # @k\n  s_mov_b32 s0, 4\n  s_endpgm",
    "2c2\n< s_mov_b32 s0, 5\n---\n> s_mov_b32 s0, 4\n3a4\n> s_endpgm",
    "See:\n```diff\n-s_mov_b32 s0, 5\n s_mov_b32 s0, 4\n s_endpgm\n```",
    "k.s:3:9: error: invalid operand\n  s_mov_b32 s0, 4\n      ^\nk.s:4:1: note: here\n    4 |  s_endpgm\n      |  ^~~",
    "84:00:80:be:00:00:81:bf",
    "Offset(h) 00 01 02 03 04 05 06 07\n00000000  84 00 80 BE 00 00 81 BF  „.€¾...¿",
    "00000000 | 84 00 80 BE | 00 00 81 BF | ........",
    "0100  84 00 80 BE-00 00 81 BF   ........",
    "fault at pc=0x00001000 word 0xbe800084 (bad)\nretrying\nfault at pc=0x00001004 word 0xbf810000 (bad)",
    "$ echo 132 0 128 190 0 0 129 191 | llvm-mc -disassemble",
    "It stops on 0xBE800084 and 0xBF810000, I think.",
    "s_mov_b32 s0, 4   <== here\ns_endpgm",
    "; GCN-LABEL: k:\n; GCN:  s_mov_b32 s0, 4\n; GCN-NOT: s_nop 0\n; GCN-NEXT: s_endpgm\n  ret void",
    "/* s_nop 0 */\n/* s_nop 1 */\n/* s_nop 2 */ s_mov_b32 s0, 4\n/* s_nop 3 */\ns_endpgm",
    ".macro m n, op:vararg\n.if \\n\n\\op\n.endif\n.endm\nm 0, s_nop 0\nm 1, s_mov_b32 s0, 4\nm 0, s_nop 0\nm 0, s_nop 0\nm 0, s_nop 0\nm 1, s_endpgm",
    "uint32_t a[2] = {\n0xbe800084, /* s_mov_b32 */\n0xbf810000 /* s_endpgm */\n};",
    "[3.5] code: 0x84, 0x0, 0x80, 0xbe, 0x0, 0x0, 0x81, 0xbf (8 bytes)",
    "0x100: s_mov_b32 s0, 4\n0x104: s_endpgm",
    "0x0000 0xbe800084\n0x0001 0xbf810000",
    "s_mov_b32 s0, 4 | 19\ns_endpgm | 4",
    "7: be800084\n8: bf810000",
    "3196059780, 3212902400",
];

#[test]
fn code_is_found_in_every_shape() {
    let result = |text: &'static str| {
        let document = read(text);
        (text, dwords(&document), messages(&document, Level::Error))
    };
    let wrong: Vec<_> =
        SHAPES.iter().copied().map(result).filter(|it| it.1 != "BE800084 BF810000" || !it.2.is_empty()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_list_in_a_log_has_the_address_before_it() {
    let document = read("at pc 0x7f0000000040: raw=[0xbe800084]\nat pc 0x7f0000000044: raw=[0xbf810000]");
    assert_eq!(dwords(&document), "BE800084 BF810000");
    assert_eq!(Vec::from_iter(document.items().map(|item| item.address())), [0x7f00_0000_0040, 0x7f00_0000_0044]);
    assert!(document.symbols().is_empty());
}

#[test]
fn a_wide_number_beside_a_list_does_not_widen_its_elements() {
    for text in ["pc 0x7f0000000040 raw=[0xbe800084, 0xbf810000]", "wave 0x7f0000000040 raw = {0xbe800084, 0xbf810000}"]
    {
        assert_eq!(dwords(&read(text)), "BE800084 BF810000", "{text}");
    }
}

#[test]
fn hex_that_is_piped_into_llvm_mc_is_read_for_its_target() {
    for text in [
        "echo 1 5 0 2 0 0 129 191 | llvm-mc -disassemble -arch amdgcn -mcpu=gfx803",
        "printf '%s' '0x01 0x05 0x00 0x02' |\n  bin/llvm-mc \\\n    --triple=amdgcn --mcpu=gfx803 \\\n    --disassemble",
    ] {
        let document = Document::new(text, Options::default());
        assert_eq!(document.target().processor().name(), "gfx803", "{text}");
        assert_eq!(document.item(0).unwrap().text(), "v_add_f32_e32 v0, v1, v2");
        assert_eq!(read(text).target().processor().name(), "gfx900");
    }
}

#[test]
fn an_edit_among_columns_equals_the_same_text_loaded_fresh() {
    let seen =
        |document: &Document| (dwords(document), document.problems().collect::<Vec<_>>(), document.assumptions());
    let lines: Vec<&str> = SHAPES.iter().chain([&TEST, &WAVE]).flat_map(|text| text.lines()).collect();
    let mut random = fastrand::Rng::with_seed(3);
    for text in SHAPES.iter().chain([&TEST, &WAVE]) {
        let mut document = read(text);
        for step in 0..120 {
            if step % 6 == 0 {
                document = read(text);
            }
            let line = random.usize(..document.line_count());
            let mut new: Vec<char> = document.line(line).chars().collect();
            match random.usize(..4) {
                0 => new = lines[random.usize(..lines.len())].chars().collect(),
                1 => new.truncate(random.usize(..=new.len())),
                _ => new.insert(
                    random.usize(..=new.len()),
                    random.choice(" 1x:|,\"\n;é".chars().collect::<Vec<_>>()).unwrap(),
                ),
            }
            document.edit(line..=line, &String::from_iter(new));
            assert_eq!(seen(&document), seen(&read(document.text())), "{}", document.text());
        }
    }
}

/// If a search looked along the line at each step, these would take hours.
#[test]
fn a_long_row_is_read_in_one_pass() {
    for piece in ["a ", "00 ", "x: ", "| ", "s_x v0,", "  glc", "/* a ", "0x1, "] {
        let long = piece.repeat(100_000);
        let document = read(&format!("[1] s_nop 0 | {long}\n[2] s_nop 0 | 1\n{long}\n[3] s_nop 0 | 1"));
        assert!(dwords(&document).starts_with("BF800000 BF800000"), "{piece}");
    }
}

#[test]
fn no_part_of_an_operand_is_taken_for_a_column() {
    for (code, expected, is_expression) in [
        ("s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)", "BF870111", false),
        ("ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM,\"00011\")", "D8D40060 00000001", false),
        ("v_add_f32 v0, -|v1|, |v2|", "D5030300 20020501", false),
        ("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v2", "CA100101 00000102", false),
        ("s_mov_b32 s0, 1 << 2", "BE800084", false),
        ("s_mov_b32 s0, 1 | 2", "BE800083", true),
        ("s_mov_b32 s0, 1  +  2", "BE800083", true),
        ("s_mov_b32  s0  '0'", "BE8000B0", true),
    ] {
        let rows = ["{}", "7: {}", "[1.5] {}", "a log\n[1.5] {}", "| {} | 12 |", "3\t{}\t12"];
        for row in &rows[..if is_expression { 4 } else { 6 }] {
            let text = (row.replace("{}", code) + "\n").repeat(2);
            assert_eq!(dwords(&Document::new(&text, on("gfx1100"))), [expected; 2].join(" "), "{text}");
        }
    }
}

#[test]
fn a_misspelt_instruction_among_columns_is_an_error() {
    for text in [
        "[1] s_nop 0\n[2] s_nopp 0\n[3] s_nop 0",
        "| s_nop 0 | 1 |\n| globl_load_dword v1, v[2:3], off | 2 |\n| s_nop 0 | 3 |",
    ] {
        let errors: Vec<_> = read(text).problems().map(|problem| (problem.line, problem.level)).collect();
        assert_eq!(errors, [(1, Level::Error)], "{text}");
    }
}

#[test]
fn a_column_is_an_address_only_if_it_steps_as_one() {
    let addresses = |text| read(text).items().map(|item| item.address()).collect::<Vec<_>>();
    assert_eq!(addresses("0x1200 | s_nop 0 | 5\n0x1204 | s_nop 0 | 5"), [0x1200, 0x1204]);
    assert_eq!(addresses("0008 | s_nop 0 | 5\n0009 | s_nop 0 | 5"), [0, 4]);
    assert_eq!(addresses("1200 | s_nop 0 | 5\n1204 | s_nop 0 | 5"), [0, 4]);
}

const WAVE: &str = "wave_3: pc=0x7f00000010a4 (stopped)\n\nscalar registers:\n    s0: be800084     s1: 00000001\n\
    Local memory content:\n    0x0000: bf800000 bf800000\n    0x0008: bf800000 bf800000\n\
    Disassembly for function fill(int*):\n    0x7f00000010a0 <+0>:    s_mov_b32 s0, 4\n => 0x7f00000010a4 <+4>:    s_endpgm\n";

#[test]
fn a_wave_dump_gives_only_its_code_and_marks_where_it_stands() {
    let long = WAVE.replace("Local", &format!("{}Local", "    v0: 00000000     v1: bf800000\n".repeat(400)))
        + &"-\n".repeat(900);
    for (text, line) in [(WAVE, 9), (&long, 409)] {
        let document = read(text);
        assert_eq!((&*dwords(&document), document.problems().len()), ("BE800084 BF810000", 0));
        assert_eq!(document.marked_line(), Some(line));
        assert_eq!(document.item(1).unwrap().address(), 0x7f00_0000_10a4);
    }
    let state = read(WAVE.split("Disassembly").next().unwrap());
    assert!(messages(&state, Level::Error)[0].contains("registers or memory"));
    assert_eq!(
        read("  pgm[0@0x100 + 0x0] = 0xbf800000  s_nop 0\n* pgm[0@0x100 + 0x4] = 0xbf810000  s_endpgm").marked_line(),
        Some(1)
    );
}

#[test]
fn one_array_of_a_header_can_be_picked_and_each_suggests_its_target() {
    let text = "const uint32_t trap_gfx9_4_3_hex[] = { 0xbf8cc07f, 0xbf810000 };\n\
        const uint32_t trap_arcturus_hex[] = { 0xbf810000 }; const uint32_t trap_gfx11_hex[] = {\n0xbfb00000 };";
    let suggested: Vec<_> =
        read(text).arrays().iter().map(|array| (array.size, array.target.processor().name())).collect();
    assert_eq!(suggested, [(8, "gfx942"), (4, "gfx908"), (4, "gfx1100")]);
    let mut options = Options::default();
    options.array = Some("trap_gfx11_hex".into());
    let document = Document::new(text, options.clone());
    assert_eq!((&*dwords(&document), &*document.item(0).unwrap().text()), ("BFB00000", "s_endpgm"));
    options.array = Some("other".into());
    assert_eq!(messages(&Document::new(text, options), Level::Error), ["the text has no array `other`"]);
}

#[test]
fn a_listing_of_amdgpu_dis_assembles_back() {
    let body = "\t.text\nk:\n\ts_endpgm   // 000000001900: BF810000\nk_symend:\n\t.short 0x24bc   // 000000001904: 24BC\n\
        \t.ascii \"\\\";\"   // 000000001906: 3B22\n";
    let head = "// llvm-mc -triple=amdgcn--amdhsa -mcpu=gfx1010 -mattr=+wavefrontsize32,+wavefrontsize64\n\
        \t.section\t.dynsym,#alloc\n\t.short 7   // 000000000778: 0007\n";
    let literal = "\ts_addc_u32 s1, s1, -1 // 000000000000: 8201FF01 FFFFFFFF\n";
    let exact =
        read(&[&head.replace("gfx1010", "gfx900"), ".text\n", literal, ".section .comment,\"MS\",@progbits"].concat());
    for document in [exact, read(literal)] {
        assert_eq!((&*dwords(&document), document.problems().collect::<Vec<_>>()), ("8201FF01 FFFFFFFF", vec![]));
    }
    let whole = Document::new([head, body].concat(), Options::default());
    assert_eq!(whole.target(), Target::new("gfx1010", "").unwrap());
    for document in [whole, read(body)] {
        assert_eq!((&*dwords(&document), document.problems().collect::<Vec<_>>()), ("BF810000 3B2224BC", vec![]));
    }
}

#[test]
fn a_source_that_fails_here_names_the_targets_that_assemble_it() {
    let document = read("N = 1\nv_fmac_f32 v[N], v1, v2\ns_waitcnt_vscnt null, 0");
    let offered: Vec<_> = document.assumptions().remove(0).others.into_iter().map(|other| other.1).collect();
    let expected =
        ["gfx1010", "gfx1030", "gfx1100", "gfx1150"].map(|mcpu| Reading::Target(Target::new(mcpu, "").unwrap()));
    assert_eq!(offered, expected);
    assert_eq!(read("v_fmac_f32 v0, v1, v2\nv_mvo_b32 v0, v1").assumptions(), []);
}

#[test]
fn a_listing_is_not_called_edited_for_a_missing_dword_or_an_unused_field() {
    for (text, shape) in [
        ("v_mov_b32_e32 v2, 0x3b236064 // 000000000000: 7E0402FF", None),
        ("v_mov_b32_e32 v2, 0x3b236064 ; 7E0402FF\ns_endpgm ; BF810000", None),
        ("v_add_f32_e64 v1, v1, v2 // 000000000000: D1010001 040E0501", None),
        ("v_add_f32_e64 v1, v1, v2 // 000000000000: D1010001 040E0501", Some(wavebits_core::code::Shape::Assembly)),
    ] {
        let mut options = on("gfx900");
        options.shape = shape;
        let document = Document::new(text, options);
        let said = format!("{:?} {:?}", document.problems().collect::<Vec<_>>(), document.assumptions());
        assert!(!said.contains("edited") && !said.contains("disagree") && !said.contains("fit"), "{text}: {said}");
    }
}

const TEST: &str =
    "// RUN: llvm-mc -triple=amdgcn -mcpu=gfx900 -show-encoding %s | FileCheck --check-prefixes=GCN,GFX9 %s
// RUN: llvm-mc -triple=amdgcn -mcpu gfx1100 -mattr=+wavefrontsize64 -show-encoding %s \\
// RUN:   | FileCheck -check-prefix=GCN -check-prefix=GFX11 %s

s_endpgm
// GFX9: s_endpgm ; encoding: [0x00,0x00,0x81,0xbf]
// GFX11: encoding: [0x00,0x00,0xb0,0xbf]
// OTHER: s_nop 0

v_cmp_eq_u32 vcc, v0, v1
// GCN: v_cmp_eq_u32{{(_e32)?}}   vcc, v0, v1
// GFX11-NEXT: v_cmp_eq_u32_e32 vcc, v0, v1 ; encoding: [0x00,0x03,0x94,0x7c]
";

#[test]
fn each_check_of_an_mc_test_is_compared_on_the_targets_of_its_prefix() {
    let failing = |text: &str| {
        let document = Document::new(text, Options::default());
        assert_eq!((document.target().processor().name(), document.assumptions()), ("gfx900", vec![]));
        document.problems().map(|problem| (problem.line, problem.message)).collect::<Vec<_>>()
    };
    assert_eq!(failing(TEST), []);
    let [(line, message)] = &failing(&TEST.replace("0xb0", "0x81"))[..] else { panic!("expected one warning") };
    assert!(*line == 6 && message.contains("gfx1100") && message.contains("[0x00,0x00,0xb0,0xbf]"), "{message}");
    assert_eq!(failing(&TEST.replace("   vcc, v0", " vcc, v2"))[0].0, 10);
    let bytes = "# RUN: llvm-mc -mcpu=gfx900 -disassemble %s | FileCheck %s\n\n# CHECK: s_nop 1\n0x00,0x00,0x80,0xbf\n";
    assert!(failing(bytes)[0].1.contains("`s_nop 0 ;"));
}
