//! `analyze` and `diff`, as a user runs them.

use serde_json::{Value, json};
use std::fs;
use std::process::Command;

const LOOP: &str = "top: v_add_u32 v7, v0, v7\ns_cbranch_scc0 top\nds_write_b32 v1, v7\ns_endpgm\n";

/// Gives the exit status and both streams. The files `a` and `b` hold `texts`, and `o` has several kernels.
fn run(arguments: &str, texts: [&str; 2]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    ["a", "b"].into_iter().zip(texts).for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    fs::write(folder.path().join("o"), include_bytes!("../../core/tests/objects/waves.hsaco")).unwrap();
    fs::write(folder.path().join("bundle"), include_bytes!("../../core/tests/objects/store.bundle")).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_wavebits")).args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

#[test]
fn analyze_keeps_its_contract() {
    let (status, out, _) = run("analyze --json --listing --mcpu=gfx942 a", [LOOP, ""]);
    let kernel: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(
        (status, &kernel["name"], &kernel["used"]),
        (0, &json!("top"), &json!({"vgprs": 8, "agprs": 0, "sgprs": 0}))
    );
    assert_eq!([&kernel["occupancy"]["waves"], &kernel["occupancy"]["limited_by"]], [&json!(8), &json!([])]);
    assert_eq!([&kernel["loops"][0]["address"], &kernel["loops"][0]["depth"]], [&json!("0x0"), &json!(1)]);
    assert_eq!(
        [&kernel["listing"][1]["text"], &kernel["listing"][1]["line"]],
        [&json!("s_cbranch_scc0 top"), &json!(2)]
    );
}

#[test]
fn a_library_gets_a_table_that_sorts_and_filters() {
    let sizes = |arguments| {
        let rows = run(arguments, [""; 2]).1;
        Vec::from_iter(rows.lines().skip(1).map(|row| row.split_whitespace().nth(7).unwrap().parse::<u32>().unwrap()))
    };
    let mut all = sizes("analyze --table o");
    assert!(all.len() > 1);
    all.sort_by(|one, other| other.cmp(one));
    assert_eq!(sizes("analyze --table --sort bytes o"), all);
    let (status, _, err) = run("analyze --kernel nothing o", [""; 2]);
    assert!(status == 1 && err.contains("no kernel has `nothing`"), "{err}");
}

#[test]
fn a_missing_instruction_or_target_is_refused_and_a_missing_label_is_not() {
    let (status, out, err) = run("analyze --mcpu=gfx942 a", ["v_ad_f32 v0, v1, v2", ""]);
    assert!(status == 1 && out.is_empty() && err.contains("v_ad_f32"), "{err}");
    let (status, _, err) = run("analyze a", [LOOP, ""]);
    assert!(status == 2 && err.contains("names no target") && !err.contains("was read as"), "{err}");
    let (status, out, err) = run("analyze --mcpu=gfx942 a", ["s_cbranch_scc0 .LBB0_2", ""]);
    assert!(status == 0 && err.starts_with("warning") && out.contains("goes on beyond"), "{err}");
}

#[test]
fn names_cannot_act_on_the_terminal() {
    let evil = LOOP.replace("top", "\"t\u{1b}[2Jp\"");
    for arguments in ["analyze --listing a", "analyze --table a", "analyze --dot a", "analyze --json a", "diff a b"] {
        let (_, out, _) = run(&format!("{arguments} --mcpu=gfx942"), [&evil, "s_endpgm"]);
        assert!(out.contains("[2Jp") && !out.contains('\u{1b}'), "{arguments}: {out}");
    }
}

#[test]
fn diff_exits_with_1_if_anything_differs() {
    assert_eq!(run("diff --mcpu=gfx942 a b", [LOOP, &LOOP.replace("top", "again")]), (0, String::new(), String::new()));
    let renamed = LOOP.replace("v0", "v2");
    let (status, out, _) = run("diff --mcpu=gfx942 a b", [LOOP, &renamed]);
    let changed = Vec::from_iter(
        out.lines().filter(|line| line.starts_with(['-', '+'])).map(|line| line.split("  ").last().unwrap().trim()),
    );
    assert_eq!((status, changed), (1, vec!["v_add_u32_e32 v7, v0, v7", "v_add_u32_e32 v7, v2, v7"]));
    assert_eq!(run("diff --mcpu=gfx942 --ignore-renaming a b", [LOOP, &renamed]).0, 0);
    assert_eq!(run("diff a", [LOOP, ""]).0, 2);
}

#[test]
fn diff_compares_two_targets_of_one_bundle() {
    let (status, out, err) = run("diff --json bundle --mcpu=gfx90a:xnack+ --other-mcpu=gfx1100", [""; 2]);
    let difference: Value = serde_json::from_str(&out).expect(&err);
    let wave_size = json!({"name": "wave size", "before": "64", "after": "32"});
    assert!(status == 1 && difference["figures"].as_array().unwrap().contains(&wave_size), "{out}");
}

const DOUBLE: &str = ".p2align 8\nk:\ns_load_dwordx4 s[4:7], s[0:1], 0\nv_lshl_add_u32 v0, s2, 6, v0\nv_lshlrev_b32 v0, 2, v0\n\
    s_waitcnt lgkmcnt(0)\nglobal_load_dword v1, v0, s[6:7]\ns_waitcnt vmcnt(0)\nv_add_u32 v1, v1, v1\n\
    global_store_dword v0, v1, s[4:5]\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 2\n\
    .amdhsa_next_free_sgpr 8\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n";

#[test]
fn run_writes_buffers_unless_it_stops_or_one_is_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    let launch =
        |more: &str| run(&format!("run a --mcpu=gfx900 --arg=zeros:512 -o {} {more}", out.display()), [DOUBLE, ""]);
    let (status, _, errors) = launch("--groups=3 --arg=u32[128]:index");
    assert!(status == 1 && !out.exists(), "{errors}");
    assert!(
        errors.contains("a:7: ") && errors.contains("offset 512 of argument 1") && errors.contains("workgroup 2,0,0"),
        "{errors}"
    );
    let (status, text, _) = launch("--groups=2 --arg=u32[128]:index --format=u32");
    assert!(status == 0 && text.starts_with("k: 2 waves, 18 instructions\n") && text.contains("): 0  2  4"), "{text}");
    assert_eq!(fs::read(out.join("0.bin")).unwrap(), Vec::from_iter((0..128u32).flat_map(|n| (2 * n).to_le_bytes())));
    let (status, _, errors) = launch(&format!("--arg=file:{}", out.join("0.bin").display()));
    assert!(status == 2 && errors.contains("is an input"), "{errors}");
}

#[test]
fn run_gives_the_registers_of_code_with_no_descriptor() {
    let code = "s_add_u32 s0, s1, -1\nv_add_u32 v1, s0, v0\n";
    let object: Value = serde_json::from_str(&run("run a --mcpu=gfx900 --json --set s1=5", [code, ""]).1).unwrap();
    let registers = &object["registers"];
    assert_eq!([&registers["s0"], &registers["scc"], &registers["v1"][63]], [&json!(4), &json!(1), &json!(67)]);
    let trace = run("run a --mcpu=gfx900 --trace --format=i32", [code, ""]).1;
    assert!(trace.starts_with("0x0000  s_add_u32 s0, s1, -1\n    s0      -1\n0x0004  v_add"), "{trace}");
    let (status, lines, _) = run("run a --mcpu=gfx900 --each-line --format=u32", ["s_mov_b32 s3, 7\ns_trap 1\n", ""]);
    assert!(
        status == 1 && lines.contains(" s3=7 ") && lines.ends_with("\nerror: `s_trap 1` at 0x0 does not run here\n"),
        "{lines}"
    );
    assert_eq!(run("run o", ["", ""]).0, 2);
}
