//! `wavebits reference`.

use serde_json::Value;
use std::process::Command;

/// The exit status, the standard output and the messages.
fn reference(arguments: &str) -> (i32, String, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_wavebits")).arg("reference").args(arguments.split(' ')).output().unwrap();
    let [text, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), text, messages)
}

#[test]
fn a_name_gives_its_entry_and_words_give_a_list() {
    let entry = reference("--mcpu=gfx900 v_add_f32").1;
    for part in ["v_add_f32  (GCN 5, gfx900)", "d = a + b", "v0 = 3.75", "v_add_f32_e64 "] {
        assert!(entry.contains(part), "{part} is not in {entry}");
    }
    assert!(
        reference("--mcpu=gfx900 population count").1.lines().take(5).any(|line| line.starts_with("v_bcnt_u32_b32 "))
    );
    assert!(reference("--mcpu=gfx900 vmcnt").1.starts_with("vmcnt  (Counters)"));
    assert!(reference("--mcpu=gfx900 --topics vmcnt").1.starts_with("vmcnt  (Counters)"));
}

#[test]
fn json_has_the_masks() {
    let text = reference("--mcpu=gfx900 --json s_add_u32").1;
    let entry: Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    let form = &entry["forms"][0];
    assert_eq!(
        [&entry["name"], &form["format"], &form["mask"], &form["match"]],
        ["s_add_u32", "SOP2", "0xff800000", "0x80000000"]
    );
}

#[test]
fn json_names_the_mode_that_an_example_needs() {
    let text = reference("--mcpu=gfx1200 --json v_mov_b16").1;
    let entry: Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    assert_eq!([&entry["mattr"], &entry["forms"][0]["example"]], ["+real-true16", "v_mov_b16_e32 v0.l, v1.l"]);
}

#[test]
fn what_a_processor_lacks_is_an_error_that_says_so() {
    let (status, text, message) = reference("--mcpu=gfx1100 v_mac_f32");
    assert_eq!((status, &*text), (1, ""));
    assert!(message.contains("v_fmac_f32"), "{message}");
}
