use super::{representatives, target};
use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};
use wavebits_core::explain::FieldRole;
use wavebits_core::reference::{self, Entry, Format};
use wavebits_core::{Generation, Target};

#[test]
fn an_entry_has_its_forms_and_its_names_in_other_generations() {
    let entry = Entry::new(target("gfx900"), "V_ADD_F32_e64").unwrap();
    let forms: BTreeSet<_> = entry.forms.iter().map(|form| (form.format, form.opcode, form.size)).collect();
    assert_eq!(forms, [("VOP2", 1, 4), ("VOP3", 257, 8), ("VOP2+SDWA", 1, 8), ("VOP2+DPP", 1, 8)].into());
    assert_eq!(entry.generations.len(), Generation::all().count());

    let entry = Entry::new(target("gfx1100"), "s_load_dword").unwrap();
    assert_eq!((entry.mnemonic, &entry.aliases[..]), ("s_load_b32", &["s_load_dword"][..]));
    assert_eq!((entry.generations[0].mnemonic, entry.generations[0].format), ("s_load_dword", "SMRD"));
    assert!(entry.properties.contains(&"mayLoad"));

    let first = Entry::new(target("gfx906"), "v_dot2_f32_f16").unwrap().generations.remove(0);
    assert_eq!((first.is_whole, first.processors), (false, vec![target("gfx906").processor()]));
    assert_eq!(Entry::new(target("gfx900"), "v_dot2_f32_f16"), None);
    let fake16 = target("gfx1200").with_true16(false);
    assert!(Entry::new(fake16, "v_mov_b16").unwrap().target.is_true16());
}

#[test]
fn every_mnemonic_has_an_entry_at_home_under_a_name_fit_for_a_url() {
    let is_safe = |name: &str| name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'.'));
    for name in reference::mnemonics() {
        let entry = Entry::new(reference::home(name).unwrap(), name).unwrap();
        assert!(entry.mnemonic == name && is_safe(name) && !entry.forms.is_empty(), "{name}");
    }
    let slugs: Vec<_> = Generation::all().map(reference::generation_slug).collect();
    assert_eq!(slugs.join(" "), "gcn1 gcn2 gcn3 gcn5 cdna1 cdna2 cdna3 cdna4 rdna1 rdna2 rdna3 rdna3.5 rdna4 cdna5");
    assert!(representatives().flat_map(reference::formats).all(|format| is_safe(&format.slug())));
}

#[test]
fn a_format_has_its_fields_and_its_opcode_map() {
    let format = Format::new(target("gfx900"), "sop2").unwrap();
    let fields: Vec<_> = format.fields.iter().map(|field| (field.name, field.hi, field.value)).collect();
    assert_eq!(fields, [("SSRC0", 7, 0), ("SSRC1", 15, 0), ("SDST", 22, 0), ("OP", 29, 0), ("ENCODING", 31, 2)]);
    assert_eq!(format.opcodes()[..2], [(0, "s_add_u32"), (1, "s_sub_u32")]);

    let source = Format::new(target("gfx1100"), "vop2-dpp16").unwrap().fields.remove(0);
    assert_eq!((source.role, source.value), (FieldRole::Encoding, 0xfa));
    assert_eq!(Format::new(target("gfx1100"), "VOP2+SDWA"), None);
}

#[test]
fn every_format_is_described_and_covers_its_bits() {
    for target in representatives() {
        let formats = reference::formats(target);
        assert_eq!(formats.iter().map(Format::slug).collect::<BTreeSet<_>>().len(), formats.len(), "{target}");
        for format in formats {
            assert!(!format.summary.is_empty() && !format.opcodes().is_empty(), "{}", format.name);
            let mut next = 0;
            for field in &format.fields {
                assert!(field.lo == next && !field.meaning.is_empty(), "{target} {} {}", format.name, field.name);
                next = field.hi + 1;
            }
            assert_eq!(next as usize, 8 * format.size, "{target} {}", format.name);
        }
    }
}

/// What `llvm-mc` prints and encodes for each line, and its errors.
fn llvm(target: Target, source: String) -> (Vec<(String, Vec<u8>)>, String) {
    let mut command = Command::new("llvm-mc-22");
    command.args(["-triple=amdgcn", "-show-encoding"]).args(target.to_string().split(' '));
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("llvm-mc-22 is installed");
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let row = |line: &str| {
        let (text, bytes) = line.split_once("; encoding: [")?;
        let bytes = bytes.trim_end_matches(']').split(',').map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap());
        Some((text.trim().to_string(), bytes.collect()))
    };
    let rows = String::from_utf8(output.stdout).unwrap().lines().filter_map(row).collect();
    (rows, String::from_utf8(output.stderr).unwrap())
}

/// For a few opcodes LLVM prints no suffix, though its text then gives other bytes. And its assembler prints a version
/// as a number, where its disassembler has the name.
fn reads_alike(ours: &str, theirs: &str) -> bool {
    let hides_suffix = ["v_nop", "v_clrexcp", "v_pipeflush", "v_cvt_pk_f16_bf8", "v_cvt_pk_f16_fp8"];
    let is_bare = hides_suffix.iter().any(|name| ours.starts_with(name))
        && ours.replace("_e64", "").replace("_sdwa", "") == theirs;
    ours == theirs || is_bare || ours.starts_with("s_version")
}

#[test]
#[cfg_attr(not(feature = "llvm-tests"), ignore = "runs LLVM 22: add --features llvm-tests")]
fn llvm_prints_and_encodes_every_example_alike() {
    let mut faults = Vec::new();
    let mut targets = Vec::from_iter(representatives());
    for home in representatives() {
        let others = [home.with_wave64(true), home.with_true16(!home.is_true16())];
        targets.extend(others.into_iter().filter(|&other| other != home));
    }
    for target in targets {
        let entries = reference::search(target, "").into_iter().map(|hit| Entry::new(target, hit.mnemonic).unwrap());
        let ours: Vec<_> = entries
            .filter(|entry| entry.target == target)
            .flat_map(|entry| entry.forms)
            .map(|form| (form.example, form.bytes))
            .collect();
        let (theirs, errors) = llvm(target, ours.iter().map(|row| format!("{}\n", row.0)).collect());
        if theirs.len() != ours.len() {
            faults.push(format!("{target}:\n{errors}"));
            continue;
        }
        let differing =
            ours.iter().zip(&theirs).filter(|(ours, theirs)| ours.1 != theirs.1 || !reads_alike(&ours.0, &theirs.0));
        faults.extend(differing.map(|(ours, theirs)| format!("{target}: {ours:02x?}, and LLVM has {theirs:02x?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
