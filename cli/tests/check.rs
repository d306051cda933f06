//! `wavebits check`: its messages, its JSON, its exit status and `--fix`.

use std::io::Write;
use std::process::{Command, Stdio};

const FAULTY: &[u8] = b"ds_read_b32 v1, v0 ; caf\xe9\r\n  v_mov_b32 v2, v1\r\n";

/// The exit status and the standard output.
fn check(arguments: &[&str], input: &[u8]) -> (i32, Vec<u8>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavebits"));
    command.arg("check").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), output.stdout)
}

#[test]
fn a_finding_points_at_both_instructions() {
    let (status, text) = check(&["--mcpu=gfx900"], FAULTY);
    let text = String::from_utf8(text).unwrap();
    assert_eq!(status, 1);
    assert!(text.starts_with("<stdin>:2:3: error: `v_mov_b32` reads v1 before"), "{text}");
    assert!(
        text.contains("\n<stdin>:1:1: note: ") && text.contains("put `s_waitcnt lgkmcnt(0)` before line 2"),
        "{text}"
    );
    let object: serde_json::Value = serde_json::from_slice(&check(&["--mcpu=gfx900", "--json"], FAULTY).1).unwrap();
    let values = [&object["kind"], &object["level"], &object["line"], &object["address"], &object["other"]["line"]];
    assert_eq!(values.map(ToString::to_string), ["\"wait\"", "\"error\"", "2", "\"0x8\"", "1"]);
    assert_eq!(check(&["--mcpu=gfx900", "--ignore=wait"], FAULTY), (0, Vec::new()));
    assert_eq!(check(&["--mcpu=gfx900", "--ignore=wait/read,mask-valu,"], FAULTY), (0, Vec::new()));
    for unknown in ["--ignore=waits", "--ignore=hazard/read"] {
        assert_eq!(check(&["--mcpu=gfx900", unknown], b""), (2, Vec::new()));
    }
}

#[test]
fn fix_keeps_every_other_byte() {
    let mended = b"ds_read_b32 v1, v0 ; caf\xe9\r\n  s_waitcnt lgkmcnt(0)\r\n  v_mov_b32 v2, v1\r\n";
    assert_eq!(check(&["--mcpu=gfx900", "--fix"], FAULTY), (0, mended.to_vec()));
}

#[test]
fn fix_mends_a_listing_and_drops_the_bytes_of_a_changed_line() {
    let listing = [
        "\tds_read_b32 v1, v0     // 000000000000: D86C0000 01000000\n",
        "\ts_waitcnt lgkmcnt(1)   // 000000000008: BF8CC17F\n",
        "\tv_mov_b32_e32 v2, v1   // 00000000000C: 7E040301\n",
        "\tv_mov_b32_dpp v3, v2 row_shr:1 row_mask:0xf bank_mask:0xf // 000000000010: 7E0602FA FF011102\n",
    ];
    let head = "; wavebits --mcpu=gfx900\n";
    let mended = [head, listing[0], "\ts_waitcnt lgkmcnt(0)\n", listing[2], "\ts_nop 1\n", listing[3]].concat();
    let (status, text) = check(&["--fix"], (head.to_owned() + &listing.concat()).as_bytes());
    assert_eq!((status, String::from_utf8(text).unwrap()), (0, mended));
    for (comment, is_kept) in [("; encoding: [0x7f,0xc1,0x8c,0xbf]", false), ("// add: 1", true), ("; mine", true)] {
        let source = format!("ds_read_b32 v1, v0\ns_waitcnt lgkmcnt(1) {comment}\nv_mov_b32 v2, v1\n");
        let text = String::from_utf8(check(&["--mcpu=gfx900", "--fix"], source.as_bytes()).1).unwrap();
        assert!(text.contains("lgkmcnt(0)") && text.contains(comment) == is_kept, "{text}");
    }
}

#[test]
fn it_refuses_to_guess_a_target_or_to_mend_bytes() {
    assert_eq!(check(&[], FAULTY), (2, Vec::new()));
    assert_eq!(check(&["--mcpu=gfx900", "--fix"], b"BF810000"), (1, Vec::new()));
}
