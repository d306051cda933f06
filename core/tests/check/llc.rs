//! Lets `llc` pad the pairs of `pairs.txt`, takes its padding away, and compares what `--fix` puts back.

use super::{document, mended};
use std::collections::{BTreeSet, HashSet};
use std::io::Write;
use std::process::{Command, Stdio};
use std::{fs, thread};
use wavebits_core::{Level, Processor, Target};

/// The rows that come from a manual alone. LLVM must leave their pairs as they are.
const UNKNOWN_TO_LLVM: [&str; 6] =
    ["setvskip-getreg", "vskip-vector", "state-getreg", "mode-vgpr-msb", "vccz-valu", "trans-source-dual"];

/// What stands between the two, in turn.
const GAPS: [&str; 3] = ["", "$sgpr90 = S_MOV_B32 0", "$vgpr200 = V_MOV_B32_e32 0, implicit $exec"];

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Spells out registers such as `v4` and `a0:3`, and `+exec`.
fn mir(instruction: &str) -> String {
    let word = |word: &str| {
        let (name, comma) = word.strip_suffix(',').map_or((word, ""), |name| (name, ","));
        let (first, last) = name[1..].split_once(':').unwrap_or((&name[1..], &name[1..]));
        match (&name[..1], first.parse::<u32>(), last.parse::<u32>()) {
            ("+", ..) => format!("implicit ${}{comma}", &name[1..]),
            (file @ ("v" | "a" | "s"), Ok(first), Ok(last)) => {
                format!("${}{comma}", Vec::from_iter((first..=last).map(|at| format!("{file}gpr{at}"))).join("_"))
            }
            _ => word.into(),
        }
    };
    Vec::from_iter(instruction.split_whitespace().map(word)).join(" ")
}

/// The body of a function for each pair that `pairs.txt` has for a target.
fn bodies(pairs: &str, name: &str) -> Vec<String> {
    let mut bodies = Vec::new();
    for group in rows(pairs).collect::<Vec<_>>().chunk_by(|_, next| !next.starts_with("on ")) {
        let side = |mark| group.iter().filter_map(move |line| line.strip_prefix(mark));
        for (first, second) in side("1 ").flat_map(|first| side("2 ").map(move |second| (first, second))) {
            for gap in GAPS.iter().filter(|_| group[0].split(' ').any(|word| word == name)) {
                let lines = first.split(';').chain([*gap]).chain(second.split(';')).chain(["S_ENDPGM 0"]);
                let indent = |line: &str| if line.ends_with(':') { "  " } else { "    " };
                bodies.push(lines.map(|line| format!("{}{}\n", indent(line), mir(line))).collect());
            }
        }
    }
    bodies
}

/// The instructions of each function.
fn compile(target: Target, bodies: &[String]) -> Vec<Vec<String>> {
    let mut input = String::from("--- |\n");
    input.extend((0..bodies.len()).map(|at| format!("  define amdgpu_ps void @f{at}() {{ ret void }}\n")));
    input
        .extend(bodies.iter().enumerate().map(|(at, body)| format!("...\n---\nname: f{at}\nbody: |\n  bb.0:\n{body}")));
    let mut command = Command::new("llc-22");
    command.args(["-x=mir", "-mtriple=amdgcn", "-start-before=si-insert-waitcnts"]).args(target.to_string().split(' '));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("llc-22 is needed");
    let mut stdin = child.stdin.take().unwrap();
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "llc refuses a pair for {target}");
    let text = String::from_utf8(output.stdout).unwrap();
    let function = |text: &str| {
        let lines = text.lines().skip(1).take_while(|line| !line.starts_with(".Lfunc_end"));
        let lines = lines.map(|line| line.split(';').next().unwrap().trim());
        lines.filter(|line| !line.is_empty() && !line.starts_with(".p2align")).map(String::from).collect()
    };
    text.split("\nf").skip(1).map(function).collect()
}

/// What some code waits for, whatever instructions say so.
#[derive(Debug, Default, PartialEq)]
struct Padding {
    states: u32,
    vector_nops: u32,
    others: BTreeSet<String>,
}

fn number(text: &str) -> u32 {
    text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16)).unwrap()
}

/// Splits code into its padding and the rest.
fn split<'a>(lines: impl Iterator<Item = &'a str>) -> (Padding, String) {
    let mut padding = Padding::default();
    let mut rest = String::new();
    for line in lines {
        let words = Vec::from_iter(line.split([' ', ',']).filter(|word| !word.is_empty()));
        let mut add = |name: &str, count: u32| _ = padding.others.insert(format!("{name}({count})"));
        match words[..] {
            ["s_delay_alu" | "s_clause", ..] => {}
            ["s_nop", count] => padding.states += number(count) + 1,
            ["v_nop"] => padding.vector_nops += 1,
            ["v_mov_b32" | "v_mov_b32_e32", to, from] if to == from => add("copy", 0),
            ["s_mov_b32", "null", _] => add("null", 0),
            ["s_setprio", level @ ("0" | "2")] => add("priority", number(level)),
            ["s_wait_alu", "0"] | ["s_wait_alu", _, _, _, _, _, _, _] => add("idle", 0),
            ["s_waitcnt" | "s_waitcnt_depctr" | "s_wait_alu", ..] => {
                padding.others.extend(words[1..].iter().map(|&it| it.into()))
            }
            ["s_wait_loadcnt_dscnt", both] => {
                add("loadcnt", number(both) >> 8);
                add("dscnt", number(both) & 63);
            }
            [name, .., count] if name.starts_with("s_wait") => add(name.rsplit('_').next().unwrap(), number(count)),
            _ => {
                let fields = [
                    ("wait_vdst:", "depctr_va_vdst", 15),
                    ("wait_va_vdst:", "depctr_va_vdst", 15),
                    ("wait_vm_vsrc:", "depctr_vm_vsrc", 1),
                    ("wait_exp:", "expcnt", 7),
                ];
                for word in line.split(' ') {
                    let field = fields.iter().find_map(|field| Some((field, number(word.strip_prefix(field.0)?))));
                    if let Some((&(_, counter, most), count)) = field.filter(|(field, count)| *count < field.2) {
                        // `--fix` waits for the whole VALU, where LLVM counts.
                        add(counter, if most == 15 { 0 } else { count });
                    }
                    rest += &field.map_or(word.into(), |(field, _)| format!("{}{}", field.0, field.2));
                    rest += " ";
                }
                rest += "\n";
            }
        }
    }
    (padding, rest)
}

/// Compares each pair on the target `name`, and returns the rules that were met.
fn compare(bodies: &[String], name: &str, faults: &mut Vec<String>) -> HashSet<&'static str> {
    let (mcpu, mattr) = name.split_once('/').unwrap_or((name, ""));
    let target = Target::new(mcpu, mattr).unwrap();
    let mut met = HashSet::new();
    for function in compile(target, bodies) {
        // The function opens with the waits of the calling convention, and a shader may raise its priority.
        let opening = function
            .iter()
            .take_while(|line| line.starts_with("s_wait") && line.contains("cnt") || *line == "s_setprio 2")
            .count();
        let head = format!(".type f,@function\nf:\n{}\n", function[..opening].join("\n"));
        let (mut theirs, bare) = split(function[opening..].iter().map(String::as_str));
        let stripped = document(target, &format!("{head}{bare}"));
        let findings = stripped.check();
        met.extend(findings.iter().map(|finding| finding.rule));
        let unknown = Vec::from_iter(UNKNOWN_TO_LLVM.map(String::from));
        let (mut ours, work) = split(mended(&stripped, &unknown)[head.len()..].lines());
        // Before the end of a shader LLVM has no need to wait for its exports, or to raise its priority again.
        for padding in [&mut ours, &mut theirs].into_iter().filter(|padding| padding.others.contains("priority(0)")) {
            padding.others.retain(|other| other == "priority(0)");
        }
        // LLVM waits for both units' writes to the scratch base, whichever wrote it.
        if findings.iter().any(|finding| finding.rule.ends_with("scratch-base"))
            && ours.others.is_subset(&theirs.others)
        {
            theirs.others = ours.others.clone();
        }
        let is_noted = findings.iter().any(|it| it.level == Level::Info && !UNKNOWN_TO_LLVM.contains(&it.rule));
        let agrees = if is_noted { theirs.states > ours.states } else { ours == theirs };
        let alarms = document(target, &format!("{head}{}", function[opening..].join("\n"))).check();
        let alarm = alarms.iter().find(|it| it.level > Level::Info && !UNKNOWN_TO_LLVM.contains(&it.rule));
        if !agrees || alarm.is_some() || work.split_whitespace().ne(bare.split_whitespace()) {
            faults.push(format!(
                "{name}: {}\n  we add {ours:?}; {:?}",
                function[opening..].join("; "),
                alarm.map(|it| &it.message)
            ));
        }
    }
    met
}

#[test]
fn every_hazard_gets_the_padding_that_llc_gives_it() {
    let pairs = read("tests/check/pairs.txt");
    let names =
        BTreeSet::from_iter(rows(&pairs).filter_map(|line| line.strip_prefix("on ")).flat_map(|list| list.split(' ')));
    let mut faults = Vec::new();
    let met = Vec::from_iter(
        names.iter().map(|name| (name.split('/').next().unwrap(), compare(&bodies(&pairs, name), name, &mut faults))),
    );

    let generations = read("tables/generations.txt");
    let generations = Vec::from_iter(rows(&generations).map(|row| Vec::from_iter(row.split_whitespace())));
    let place = |id: &str| generations.iter().position(|row| row[0] == id).unwrap();
    let generation = |mcpu: &str| Processor::from_name(mcpu).unwrap().generation();
    let mut seen = HashSet::new();
    for row in rows(&read("tables/hazards.txt")).map(|row| Vec::from_iter(row.split_whitespace())) {
        let ranges = row[1].split(',').map(|range| range.split_once("..").unwrap_or((range, range)));
        let own = Vec::from_iter(
            ranges.flat_map(|(first, last)| place(first)..=place(last)).map(|at| generation(generations[at][2])),
        );
        assert!(
            own.iter().all(|&generation| seen.insert((generation, row[0].to_owned()))),
            "two rows are `{}`",
            row[0]
        );
        if !met.iter().any(|(mcpu, rules)| own.contains(&generation(mcpu)) && rules.contains(row[0])) {
            faults.push(format!("no pair meets `{}` on {}", row[0], row[1]));
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn the_other_processors_of_a_generation_get_llcs_padding_too() {
    let pairs = read("tests/check/pairs.txt");
    let mut faults = Vec::new();
    for processor in Processor::all() {
        let usual = processor.generation().representative();
        if processor != usual {
            let met = compare(&bodies(&pairs, usual.name()), processor.name(), &mut faults);
            assert!(!met.is_empty(), "no pair meets a rule on {}", processor.name());
        }
    }
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults.join("\n"));
}
