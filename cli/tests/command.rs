//! Runs the command as a user does. Expected bytes and text are LLVM 22's.

use serde_json::Value;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::{fs, path::Path, thread};

struct Run {
    status: i32,
    out: String,
    err: String,
}

fn start(folder: &Path, arguments: &str, input: &[u8]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavebits"));
    command.args(arguments.split(' ')).current_dir(folder).env_remove("COLUMNS");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.to_vec();
    thread::spawn(move || stdin.write_all(&input));
    child
}

fn run_in(folder: &Path, arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let output = start(folder, arguments, input.as_ref()).wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into();
    Run { status: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
}

/// Runs beside the test objects.
fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    run_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/tests/objects"), arguments, input)
}

fn objects(run: &Run) -> Vec<Value> {
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn asm_lists_encodings_as_llvm_mc_does() {
    for options in ["--mcpu=tonga", "--mcpu gfx802", "-mcpu=gfx802"] {
        let run = run(&format!("asm {options}"), "top: v_mov_b32 v1, 1.0\ns_branch top");
        assert_eq!((run.status, &*run.err), (0, ""));
        assert_has(
            &run.out,
            &["v_mov_b32_e32 v1, 1.0", "; encoding: [0xf2,0x02,0x02,0x7e]", "s_branch top", "[0xfe,0xff,0x82,0xbf]"],
        );
    }
}

#[test]
fn each_line_gives_exactly_one_line_for_each() {
    let asm = run("asm --mcpu=gfx900 --each-line", "s_endpgm\nv_bogus v0\n\n3E020702\nv_mov_b32 v1, 0x40490fdb");
    let lines: Vec<&str> =
        asm.out.lines().map(|line| if line.starts_with("error: ") { "error" } else { line }).collect();
    assert_eq!((asm.status, lines), (1, vec!["000081bf", "error", "", "0207023e", "ff02027edb0f4940"]));
    let disasm = run("disasm --mcpu=gfx900 --each-line", "000081bf\n0000ffd101040c04\n");
    assert_eq!((disasm.status, &*disasm.out), (0, "s_endpgm\nv_add3_u32 v0, s1, s2, v3\n"));
    let explained = objects(&run("explain --mcpu=gfx900 --each-line --json --from dwords", "BF810000\nxyz"));
    assert_eq!(
        (explained[0]["text"].as_str(), explained[1]["error"].as_str()),
        (Some("s_endpgm"), Some("`xyz` is not hex"))
    );
}

#[test]
fn json_has_an_object_for_every_instruction_word_of_padding_and_datum() {
    let run = run("explain --json --mcpu=gfx1030 --base 0x100", "a: s_branch a\n.p2align 4\n.byte 7");
    let summary =
        |object: &Value| format!("{} {} {}", object["address"], object["bytes"], object["status"]).replace('"', "");
    let expected =
        ["0x100 ffff82bf ok", "0x104 000080bf ok", "0x108 000080bf ok", "0x10c 000080bf ok", "0x110 07 data"];
    assert_eq!(objects(&run).iter().map(summary).collect::<Vec<_>>(), expected);
    assert_eq!(objects(&run)[0]["branch"]["label"], "a");
}

#[test]
fn explain_draws_the_fields_and_the_facts() {
    let plain = run("explain --mcpu=gfx1100", "v_fma_f32 v0, -v1, 1.5, s3");
    assert_has(&plain.out, &["VOP3", "12 B", "ENCODING", "┌", "SRC0", "VALU", "0x3fc00000"]);
    assert!(!plain.out.contains('\x1b'));
    assert_has(&run("explain --mcpu=gfx1100 --color always", "v_mov_b32 v0, v1").out, &["\x1b[32mv0"]);
}

#[test]
fn explain_compares_generations_sums_sizes_and_decodes_flags() {
    let source = "v_mov_b32 v1, 1.5\ns_endpgm";
    assert_has(&run("explain --mcpu=gfx900 --generations --totals", source).out, &["gfx1100   BFB00000", "12 B"]);
    let all = objects(&run("explain --mcpu=gfx900 --json --generations --totals", source));
    assert_eq!(
        (all[1]["generations"]["text"][0]["bytes"].as_str(), all[2]["totals"]["bytes"].as_u64()),
        (Some("000081bf"), Some(12))
    );
    assert_has(&run("explain --tsflags 0x402", "").out, &["VALU", "VOP3"]);
    assert_eq!(objects(&run("explain --json --tsflags 0x402", ""))[0]["flags"][0]["name"], "VALU");
}

#[test]
fn without_a_target_it_tells_every_generation() {
    for verb in ["explain", "disasm"] {
        let run = run(verb, "3E020702");
        let row = |mcpu: &str| run.out.lines().find(|line| line.contains(mcpu)).unwrap();
        assert_eq!(run.status, 0);
        assert_has(row("gfx900"), &["v_add_f16"]);
        assert_has(row("gfx1010"), &["v_mac_f32"]);
        assert_has(row("gfx1100"), &["no instruction"]);
    }
    assert_has(&run("explain --json", "3E020702").out, &["v_add_f16", "v_mac_f32"]);
    let asm = run("asm", "s_endpgm");
    assert_eq!(asm.status, 2);
    assert_has(&asm.err, &["--mcpu", "BF810000", "BFB00000"]);
}

#[test]
fn an_error_shows_its_line_carets_and_the_calls_that_led_there() {
    let run = run("asm --mcpu=gfx900", ".macro put to\n  v_mov_b32 \\to, 0\n.endm\ns_nop 0\nput s1\nv_mvo_b32 v0, 0\n");
    assert_eq!(run.status, 1);
    assert_has(
        &run.err,
        &["<stdin>:2:", "v_mov_b32 s1, 0", "in `put`", "<stdin>:5:1", "<stdin>:6:1", "^^^^^^^^^", "v_mov_b32 v0, 0"],
    );
}

#[test]
fn asm_takes_a_listings_text_and_disasm_its_bytes() {
    let listing = "s_nop 1 // 000000000000: BF800002";
    let asm = run("asm --mcpu=gfx900", listing);
    let disasm = run("disasm --mcpu=gfx900", listing);
    assert_has(&(asm.out + &asm.err), &["[0x01,0x00,0x80,0xbf]", "disagree"]);
    assert_has(&(disasm.out + &disasm.err), &["s_nop 2", "disagree"]);
}

#[test]
fn includes_and_symbols_come_from_the_command_line() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(folder.path().join("lib/wait.s"), "s_nop N").unwrap();
    let run = run_in(folder.path(), "asm --mcpu=gfx900 -I lib --defsym N=0x3 -o out.bin", ".include \"wait.s\"");
    assert_eq!((run.status, fs::read(folder.path().join("out.bin")).unwrap()), (0, vec![3, 0, 0x80, 0xbf]));
}

/// Assembles `source` as the input, and then as an included file.
fn assemble_both_ways(source: &[u8]) -> [Run; 2] {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.s"), source).unwrap();
    [source, b".include \"a.s\""].map(|input| run_in(folder.path(), "asm --mcpu=gfx900", input))
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_byte_order_mark_is_honoured_and_comments_may_be_in_any_encoding() {
    let marked = "\u{feff}s_nop 1 ; café\r\ns_endpgm\r\n";
    for source in [
        marked.into(),
        utf16(marked, u16::to_le_bytes),
        utf16(marked, u16::to_be_bytes),
        b"s_nop 1 ; caf\xe9\rs_endpgm".into(),
        [&b"s_nop 1 ; "[..], &b"\xef\xe0\xf3\xe7\xe0 ".repeat(20), b"\ns_endpgm"].concat(),
    ] {
        for run in assemble_both_ways(&source) {
            assert_eq!((run.status, &*run.err), (0, ""), "{source:x?}");
            assert_has(&run.out, &["[0x01,0x00,0x80,0xbf]", "[0x00,0x00,0x81,0xbf]"]);
        }
    }
}

#[test]
fn text_that_cannot_be_decoded_is_refused_with_the_cause() {
    for (source, cause) in [
        (utf16("s_endpgm\n", u16::to_le_bytes), "no byte-order mark"),
        (utf16("s_endpgm\n", u16::to_be_bytes), "no byte-order mark"),
        ("\u{feff}s_endpgm\n".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(), "UTF-32"),
        (b".ascii \"caf\xe9\"\n".into(), "not UTF-8"),
        (b"s_nop\xa01\n".into(), "not UTF-8"),
    ] {
        for run in assemble_both_ways(&source) {
            assert_eq!(run.status, 1, "{source:x?}");
            assert_has(&run.err, &[cause]);
        }
    }
}

#[test]
fn incbin_takes_bytes_as_they_are() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("data"), b"\xef\xbb\xbf\xe9\r\n").unwrap();
    run_in(folder.path(), "asm --mcpu=gfx900 -o out.bin", ".incbin \"data\"");
    assert_eq!(fs::read(folder.path().join("out.bin")).unwrap(), b"\xef\xbb\xbf\xe9\r\n");
}

#[test]
fn a_huge_included_file_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("huge")).unwrap().set_len(200 << 20).unwrap();
    let run = run_in(folder.path(), "asm --mcpu=gfx900", ".incbin \"huge\"");
    assert_has(&run.err, &["cannot read the file `huge`", "limit of 128 MiB"]);
}

#[test]
fn a_failed_asm_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.bin");
    fs::write(&path, "old").unwrap();
    assert_eq!(run_in(folder.path(), "asm --mcpu=gfx900 -o out.bin", "s_nop 0\nbogus").status, 1);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(run_in(folder.path(), "asm --mcpu=gfx900 -o out.bin", "s_endpgm").status, 0);
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (vec![0, 0, 0x81, 0xbf], 1));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_half_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.bin"), "old").unwrap();
    for name in ["old.bin", "new.bin"] {
        let script = "trap '' XFSZ; ulimit -f 1; echo '.space 100000' | \"$0\" asm --mcpu=gfx900 -o $1";
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", script, env!("CARGO_BIN_EXE_wavebits"), name]).current_dir(&folder).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("cannot write {name}")), "{output:?}");
    }
    assert_eq!(
        (fs::read(folder.path().join("old.bin")).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (b"old".into(), 1)
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in ["disasm", "disasm --each-line", "explain", "explain --json"] {
        let input = "0x00,0x00,0x80,0xbf\n".repeat(50_000);
        let mut child = start(Path::new("."), &format!("{arguments} --mcpu=gfx900"), input.as_bytes());
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]), "{arguments}");
    }
}

#[test]
fn terminal_escapes_stay_text() {
    const BAD: &str = "\x1b[2J\u{9b}\x07\u{202e}";
    let folder = tempfile::tempdir().unwrap();
    let mut object = include_bytes!("../../core/tests/objects/waves.o").to_vec();
    let at = object.windows(8).position(|name| name == b"odd name").unwrap();
    object[at..at + 8].copy_from_slice("\x1b[2J\u{9b}\n\x07".as_bytes());
    let sound = format!("\"{BAD}\": s_branch \"{BAD}\" ; {BAD}\n");
    let faulty = format!(".print \"{BAD}\"\n.macro m a\n.error \"\\a\"\n.endm\nm {BAD}\nv_mvo_b32 v0, 0 ; {BAD}\n");
    let files = [
        ("o", object),
        ("sound", sound.into()),
        ("faulty", faulty.into()),
        ("outer", format!(".include \"{BAD}.faulty\"\n.include \"{BAD}.missing\"\n").into()),
        ("listing", format!("0000000000000000 <{BAD}>:\n\ts_branch 65535 // 000000000000: BFA0FFFF <{BAD}>\n").into()),
    ];
    let mut inputs =
        vec![format!("{BAD}.missing"), format!("a {BAD}"), format!("--from={BAD}"), format!("--mattr={BAD}")];
    for (kind, bytes) in files {
        fs::write(folder.path().join(format!("{BAD}.{kind}")), bytes).unwrap();
        inputs.push(format!("{BAD}.{kind}"));
    }
    let verbs = ["asm", "disasm", "explain", "explain --json", "explain --svg"].map(String::from);
    let each_line = verbs[..4].iter().map(|verb| format!("{verb} --each-line"));
    for verb in verbs.iter().cloned().chain(each_line) {
        for input in &inputs {
            let run = run_in(folder.path(), &format!("{verb} --mcpu=gfx1100 {input}"), "");
            let text = run.out + &run.err;
            let has_control = text.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']);
            assert!(!text.is_empty() && !has_control, "{verb} {input:?}: {text:?}");
        }
    }
    let show = |verb| run_in(folder.path(), &format!("{verb} --mcpu=gfx1100 {BAD}.sound"), "");
    assert_has(&show("explain").out, &["\\u{1b}[2J\\u{9b}\\u{7}\\u{202e}:"]);
    assert_eq!(objects(&show("explain --json"))[0]["branch"]["label"], BAD);
}

#[test]
fn an_objects_listing_names_its_target_and_assembles_back() {
    let folder = tempfile::tempdir().unwrap();
    let listing = run("disasm waves.hsaco", "").out;
    assert_has(
        &listing,
        &[
            "; wavebits --mcpu=gfx1100\n",
            "; wavebits --mcpu=gfx1100 --mattr=+wavefrontsize64\n",
            "s_cbranch_vccz .L140c",
        ],
    );
    let run = run_in(folder.path(), "asm -o out.bin", listing);
    assert_eq!((run.status, &*run.err), (0, ""));
    assert_eq!(
        fs::read(folder.path().join("out.bin")).unwrap(),
        include_bytes!("../../core/tests/objects/waves.hsaco")[0x400..0x514]
    );
}

#[test]
fn mcpu_picks_among_the_targets_of_a_file() {
    let open = run("disasm host.o", "");
    assert_eq!(open.status, 2);
    assert_has(&open.err, &["gfx1100", "gfx90a:xnack+"]);
    assert_has(&run("disasm host.o --mcpu=gfx90a", "").out, &["--mcpu=gfx90a", "store: ; kernel", "store.2: ; kernel"]);
    assert_eq!(run("disasm host.o --mcpu=gfx900", "").status, 1);
}

#[test]
fn exit_status_tells_results_from_errors_from_wrong_usage() {
    for (arguments, input, status) in [
        ("disasm --mcpu=gfx900", "FFFFFFFF", 0),
        ("asm --mcpu=gfx900", "", 0),
        ("disasm --mcpu=gfx900", "BF81000G", 1),
        ("disasm missing.o", "", 1),
        ("asm --mcpu=gfx1100 waves.o", "", 1),
        ("asm --mcpu=gfx9000", "s_nop 0", 2),
        ("asm --mcpu=gfx900 --from=nothing", "s_nop 0", 2),
        ("asm --each-line", "s_nop 0", 2),
        ("assemble", "", 2),
    ] {
        assert_eq!(run(arguments, input).status, status, "{arguments}");
    }
}

#[test]
fn help_offers_what_the_command_takes() {
    for (verb, has_lines, has_lanes) in [("explain", true, true), ("run", true, false), ("check", false, false)] {
        let help = run(&format!("help {verb}"), "").out;
        assert_eq!((help.contains("--each-line"), help.contains("--lanes")), (has_lines, has_lanes), "{help}");
    }
}

#[test]
fn svg_is_one_picture_or_nothing() {
    let picture = run("explain --svg --mcpu=gfx942", "\"<b>&\": v_add_f32 v0, 1.5, v1\ns_branch \"<b>&\"");
    assert!(picture.out.starts_with("<svg ") && picture.out.ends_with("</svg>\n") && !picture.out.contains("<b>"));
    assert_has(&picture.out, &[">v_add_f32_e32<", ">020002FF <", ">VSRC1<", ">LITERAL<", ">s_branch<"]);
    assert!(run("explain --svg", "BF810000").out.starts_with("<svg "));
    for (input, cause) in
        [("s_nop 0\nv_bogus", "v_bogus"), ("", "no instruction"), (".rept 1001\ns_nop 0\n.endr", "1000")]
    {
        let refused = run("explain --svg --mcpu=gfx942", input);
        assert_eq!((refused.status, &*refused.out), (1, ""));
        assert_has(&refused.err, &[cause]);
    }
}

#[test]
fn the_name_of_the_output_gives_its_type() {
    let folder = tempfile::tempdir().unwrap();
    // The bytes at 16 are `e_type`, where the file is an ELF.
    for (options, e_type) in [
        ("a.o", Some(1)),
        ("a.co", Some(3)),
        ("a.HSACO", Some(3)),
        ("a.bin", None),
        ("b.o --filetype=raw", None),
        ("b -filetype=obj", Some(1)),
    ] {
        let run = run_in(folder.path(), &format!("asm --mcpu=gfx900 -o {options}"), "s_endpgm");
        let file = fs::read(folder.path().join(options.split(' ').next().unwrap())).unwrap();
        assert_eq!((run.status, &*run.err, file.get(16).copied()), (0, "", e_type), "{options}");
    }
    assert_eq!(run_in(folder.path(), "asm -o data.o", ".long 1").status, 2);
}

#[test]
fn asm_never_overwrites_what_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.s"), "s_nop 0\n.include \"b.s\"").unwrap();
    fs::write(folder.path().join("b.s"), "s_endpgm").unwrap();
    fs::hard_link(folder.path().join("a.s"), folder.path().join("link")).unwrap();
    for (output, status) in [("a.s", 2), ("./a.s", 2), ("link", 2), ("b.s", 1)] {
        let run = run_in(folder.path(), &format!("asm --mcpu=gfx900 a.s -o {output}"), "");
        assert!(run.status == status && run.err.contains("the output"), "{output}: {}", run.err);
    }
    assert_eq!(fs::read_to_string(folder.path().join("b.s")).unwrap(), "s_endpgm");
}

#[test]
fn a_listing_finds_its_object_and_keeps_its_other_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let original = include_bytes!("../../core/tests/objects/waves.hsaco");
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(folder.path().join("lib/k.co"), original).unwrap();
    let listing = run_in(folder.path(), "disasm lib/k.co", "").out;
    assert!(!listing.contains("lib/"));
    for options in ["-I lib -o new.co", "-o lib/k.co"] {
        assert_eq!(run_in(folder.path(), &format!("asm {options}"), &listing).status, 0);
        assert_eq!(fs::read(folder.path().join(options.rsplit(' ').next().unwrap())).unwrap(), original);
    }
}

#[test]
fn one_of_several_objects_can_be_saved_and_all_of_them_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let all = run_in(folder.path(), "asm -o k.co", run("disasm --mcpu=gfx1100 host.o", "").out);
    assert!(all.status == 1 && all.err.contains("choose one of them with --object"), "{}", all.err);
    let one = run_in(folder.path(), "asm -o k.co", run("disasm --mcpu=gfx1100 --object=2 host.o", "").out);
    assert_eq!((one.status, &*one.err), (0, ""));
    assert_has(&run("disasm --mcpu=gfx1100 --object=3 host.o", "").err, &["there is no code object 3: the file has 2"]);
}

#[test]
fn lanes_come_as_tables_json_csv_and_svg() {
    let mfma = "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], 0\ns_nop 0";
    let explain = |more: &str| run(&format!("explain --mcpu=gfx942 --lanes{more}"), mfma);
    let found = objects(&explain(" --json"));
    assert_eq!([&found[0]["cycles"], &found[1]["cycles"]], [&Value::from(32), &Value::Null]);
    assert_eq!(found[0]["matrices"]["D"]["cells"][4 * 32]["lane"], 32);
    assert_eq!(objects(&explain(" --json --each-line"))[0]["matrices"], found[0]["matrices"]);
    assert!(objects(&run("explain --mcpu=gfx942 --json", mfma))[0].get("matrices").is_none());
    assert_has(&explain("").out, &["31│31 31 31 31 63 63 63 63", "int a_lane = i + 32 * (k / 4);"]);
    assert_has(&explain(" --csv").out, &["\n0x0,A,0,3,7,v1,35,16,31,0,0\n"]);
    assert_has(&explain(" --svg").out, &[">v1 31:16<"]);
    assert_has(&run("explain --mcpu=gfx942 --lanes --csv", "s_nop 0").err, &["no matrix instruction"]);
}

#[test]
fn lanes_finds_instructions_or_says_why_not() {
    let found = run("lanes xor 4 --mcpu=gfx1100", "");
    assert_has(&found.out, &["row_xmask:4", "swizzle(SWAP,4)"]);
    assert_eq!(run("asm --mcpu=gfx1100", found.out).status, 0);
    for (pattern, words) in [("xor 32", "no short sequence"), ("xor \u{1b}", "`\\u{1b}` is not")] {
        let refused = run(&format!("lanes {pattern} --mcpu=gfx700"), "");
        assert_eq!(refused.status, 1);
        assert_has(&refused.err, &[words]);
    }
}

#[test]
fn explain_reads_dwords_as_a_descriptor_or_a_register() {
    let buffer = run("explain --as buffer --mcpu=gfx1030 --json", "c0400000 00107f3a 00001000 31016fac");
    let [object] = &objects(&buffer)[..] else { panic!("{}", buffer.err) };
    assert_eq!((&object["as"], &object["fields"][2]["value"]), (&"buffer".into(), &16.into()));
    assert_has(&run("explain --as hw_reg_mode --mcpu=gfx942", "0x3c0").out, &["FP_DENORM", "flush all", "DX10_CLAMP"]);
    assert_has(&run("explain --as mode --mcpu=gfx942 --svg", "0x3c0").out, &[">FP_DENORM<"]);
    assert_has(&run("explain --as mode --mcpu=gfx942 --from raw", [0xc0, 3, 0, 0]).out, &["000003C0"]);
    assert_has(
        &run("explain --as mode --mcpu=gfx942 --each-line", "000000c0\nzz").out,
        &["FP_DENORM=0xc ", "\nerror: `zz`"],
    );
    assert_eq!(objects(&run("explain --as kernel program.hsaco --mattr=+cumode --json", ""))[0]["size"], 64);
    for (arguments, status, message) in [
        ("--as mode", 2, "choose one with --mcpu"),
        ("--as moed --mcpu=gfx900", 2, "try MODE"),
        ("--as buffer --mcpu=gfx900", 1, "only 1 of its 4 dwords"),
        ("--as HW_ID --mcpu=gfx1100", 1, "HW_ID1, HW_ID2"),
        ("--as image program.hsaco", 1, "holds no image descriptor"),
    ] {
        let run = run(&format!("explain {arguments}"), "0x3c0");
        assert_eq!(run.status, status, "{arguments}");
        assert_has(&run.err, &[message]);
    }
}

#[test]
fn explain_shows_a_wave_with_or_without_its_code() {
    let dump = include_str!("../../core/tests/words/agent.txt");
    let status = "TRAPSTS = 0x80000100  EXCP=MEM_VIOL";
    assert_has(&run("explain --mcpu=gfx942", dump).out, &[status, "s4      0x00000040", "Buffer descriptor in s[0:3]"]);
    let waves = run("explain --mcpu=gfx942 --waves", dump).out;
    assert_has(&waves, &["7f3ac0201610  buffer_store_dword", status, "Buffer descriptor in s[0:3]"]);
    assert!(!waves.contains("s_endpgm") && !waves.contains("TSFlags"), "{waves}");
    assert_eq!(run("explain --mcpu=gfx942 --waves", "s_endpgm").status, 1);
    let registers = dump.split("Disassembly").next().unwrap().replace("scale", "\x1b]scale");
    let alone = run("explain --mcpu=gfx942", &registers);
    assert_has(&alone.out, &[status]);
    assert_has(&run("explain --mcpu=gfx942 --waves", &registers).out, &[status]);
    assert!(alone.status == 0 && !alone.out.contains('\x1b'));
    assert_eq!(objects(&run("explain --mcpu=gfx942 --json", &registers))[0]["wave"]["pc"], "0x7f3ac0201610");
}
