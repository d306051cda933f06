//! Finds the other mnemonics that LLVM takes for an instruction. It exports no list of them, so we try every name.

use super::oracle::{Code, Oracle};
use super::processors::Processor;
use super::survey::{Found, features};
use super::text::split_suffix;
use std::collections::{BTreeSet, HashSet};

/// Aliases that are no generation's mnemonic, and cannot be told from the name of an opcode.
const MORE: &str = include_str!("aliases.txt");

/// An alias and the mnemonic that it stands for, with a suffix if only for that form; and a processor that has it.
pub type Alias = (String, String, usize);

/// Every name that could be an alias, from the names of all opcodes and from all mnemonics.
pub fn candidates<'a>(
    opcodes: impl Iterator<Item = &'a str>,
    mnemonics: impl Iterator<Item = &'a str>,
) -> BTreeSet<String> {
    let is_plain = |part: &&str| {
        !part.starts_with(char::is_lowercase)
            && !["OFFSET", "OFFEN", "IDXEN", "BOTHEN", "ADDR64", "SADDR", "RTN", "IMM", "SGPR", "VBUFFER", "TFE"]
                .contains(part)
    };
    let stems = opcodes.filter(|name| {
        ["V_", "S_", "DS_", "BUFFER_", "GLOBAL_", "FLAT_"].iter().any(|start| name.starts_with(start))
            && !name.starts_with("V_DUAL")
    });
    let mut names: BTreeSet<String> =
        stems.map(|name| name.split('_').take_while(is_plain).collect::<Vec<_>>().join("_").to_lowercase()).collect();
    names.extend(mnemonics.map(|mnemonic| split_suffix(mnemonic).0.into()));
    // Matrix instructions once had no underscores after their shape, and `t` compares were called `tru`.
    let older = |name: &String| match name.rfind('x').filter(|_| name.contains("mfma")) {
        Some(shape) => format!("{}{}", &name[..shape], name[shape..].trim_end_matches("_1k").replace('_', "")),
        None => name.replace("_t_", "_tru_"),
    };
    names.extend(names.iter().map(older).collect::<Vec<_>>());
    names.extend(MORE.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).map(String::from));
    names
}

pub fn find(
    oracle: &mut Oracle,
    processors: &[&Processor],
    found: &[Found],
    candidates: &BTreeSet<String>,
) -> Vec<Alias> {
    let mut aliases = Vec::new();
    let mut known: Vec<(&String, &Found)> = Vec::new();
    let mut tried: HashSet<&String> = HashSet::new();
    let real: HashSet<&str> = found.iter().map(|found| &found.encoding.mnemonic[..]).collect();
    let mut unknown: Vec<&String> = candidates.iter().filter(|name| !real.contains(&name[..])).collect();
    for processor in processors {
        oracle.choose(&processor.name, &features(processor, processor.modes()[0]));
        let replies = oracle.ask_all(unknown.iter().map(|name| format!("asm {name}")));
        let names = unknown.iter().copied().zip(replies);
        // The error for a name that no processor has is slow, so it is drawn once.
        let names: Vec<_> = names.filter(|(_, reply)| !reply.contains("\tinvalid instruction")).collect();
        unknown = names.iter().map(|entry| entry.0).collect();
        for (name, reply) in names {
            if !reply.contains("not supported") && tried.insert(name) {
                known.extend(identify(oracle, processor, found, name).map(|real| (name, real)));
            }
        }
    }
    for processor in processors {
        for (name, real) in known.iter().filter(|(_, real)| real.modes.contains_key(&processor.number)) {
            oracle.choose(&processor.name, &features(processor, real.example.1));
            if oracle.assemble(&respell(real, name)).is_ok_and(|code| code.bits == real.example.0.bits) {
                let is_shorter = |other: &&Found| {
                    other.encoding.mnemonic == real.encoding.mnemonic && other.encoding.form.suffix == "_e32"
                };
                let short = found.iter().filter(is_shorter).find(|other| other.example.1 == real.example.1);
                let suffix = if short.is_some_and(|short| oracle.assemble(&respell(short, name)).is_err()) {
                    "_e64"
                } else {
                    ""
                };
                aliases.push((name.to_string(), format!("{}{suffix}", real.encoding.mnemonic), processor.number));
            }
        }
    }
    aliases
}

fn respell(real: &Found, name: &str) -> String {
    let text = &real.example.0.text;
    match text.rsplit_once(&real.encoding.mnemonic) {
        Some((before, after)) if real.encoding.form.flags.iter().any(|flag| flag == "y") => {
            format!("{before}{name}{after}")
        }
        _ => text.replacen(&real.encoding.mnemonic, name, 1),
    }
}

/// Tries the operands of the instructions with the most similar names first.
fn identify<'a>(oracle: &mut Oracle, processor: &Processor, found: &'a [Found], name: &str) -> Option<&'a Found> {
    let mode = processor.modes()[0];
    let shared = |other: &str| other.split('_').filter(|part| name.split('_').any(|own| own == *part)).count();
    let mut likely: Vec<&Found> = found.iter().filter(|found| found.example.1 == mode).collect();
    likely.sort_by_cached_key(|found| usize::MAX - shared(&found.encoding.mnemonic));
    likely.chunks(16).find_map(|batch| {
        let replies = oracle.ask_all(batch.iter().map(|found| format!("asm {}", respell(found, name))));
        let is_it = |(found, reply): &(&&Found, String)| {
            Code::assembled(reply).is_ok_and(|code| code.opcode == found.example.0.opcode)
        };
        batch.iter().zip(replies).find(is_it).map(|(found, _)| *found)
    })
}
