//! `cargo xtask tables`: asks the installed LLVM 22 for facts, and writes `core/tables/generated`.
//!
//! LLVM's own tables are not packaged, so the generator experiments. For each opcode it finds one instruction that the
//! assembler accepts, varies an item at a time, and records what is accepted and which bits move.

mod aliases;
#[cfg(all(test, feature = "llvm-tests"))]
mod comparison;
mod descriptor;
mod form;
mod image;
mod immediate;
mod names;
mod opcodes;
mod oracle;
mod probe;
mod processors;
mod register;
#[path = "../../../core/build/rows.rs"]
#[allow(dead_code, reason = "the packer uses the rest")]
mod rows;
mod sample;
mod slot;
mod survey;
mod table;
mod text;

use crate::shell::root;
use anyhow::{Result, bail, ensure};
use descriptor::Descriptor;
use oracle::Oracle;
use rows::Set;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{collections::BTreeMap, fs, thread};
use table::{Table, spell_set};

pub fn run(check: bool) -> Result<()> {
    for table in generate()? {
        let path = root().join(format!("core/tables/generated/{}.txt", table.name));
        if check {
            let is_current = fs::read_to_string(&path).is_ok_and(|text| text == table.text());
            ensure!(is_current, "{} differs from what LLVM gives: run `cargo xtask tables`", path.display());
        } else {
            fs::create_dir_all(root().join("core/tables/generated"))?;
            fs::write(path, table.text())?;
        }
    }
    Ok(())
}

fn generate() -> Result<Vec<Table>> {
    let program = oracle::build()?;
    let folder = root().join("core/tables");
    let listed = rows::Processors::read(&folder);
    let formats = rows::Format::read_all(&folder, &listed);
    let mut oracle = Oracle::start(&program)?;
    let processors = processors::describe(&mut oracle, &listed)?;
    let mut replies = oracle.ask_all((0..usize::from(u16::MAX)).map(|opcode| format!("opcode {opcode}")));
    replies.retain(|reply| !reply.is_empty());
    let all: Vec<_> = replies.iter().enumerate().filter_map(|(at, reply)| Descriptor::parse(at, reply)).collect();
    let names = replies.iter().filter_map(|reply| reply.split('\t').next());
    let candidates = aliases::candidates(names, all.iter().filter_map(|real| real.mnemonic.split(' ').next()));

    // The latest generations take longest, so they go first.
    let next = AtomicUsize::new(0);
    let work = || -> Result<Vec<_>> {
        let mut oracle = Oracle::start(&program)?;
        let mut results = Vec::new();
        while let Some(generation) = listed.generations.iter().rev().nth(next.fetch_add(1, Ordering::Relaxed)) {
            let mut members: Vec<_> = processors[generation.first..=generation.last].iter().collect();
            members.sort_by_key(|processor| processor.name != generation.representative);
            let found = survey::survey(&mut oracle, &members, &all, &formats);
            let aliases = aliases::find(&mut oracle, &members, &found, &candidates);
            eprintln!("{}: {} encodings", generation.name, found.len());
            results.push((found, aliases));
        }
        Ok(results)
    };
    let results: Result<Vec<_>> = thread::scope(|scope| {
        let count = thread::available_parallelism().map_or(1, usize::from).min(listed.generations.len());
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().unwrap_or_else(|_| bail!("a survey failed"))).collect()
    });
    let mut found = Vec::new();
    let mut aliases = BTreeMap::<_, Set>::new();
    for (more, other_names) in results?.into_iter().flatten() {
        found.extend(more);
        for (alias, mnemonic, processor) in other_names {
            aliases.entry((alias, mnemonic)).or_default().insert(processor);
        }
    }

    let mut table = Table::new("aliases", "Other mnemonics that LLVM takes.", "alias mnemonic processors");
    for ((alias, mnemonic), set) in aliases {
        table.row(format!("{alias} {mnemonic} {}", spell_set(&listed, &set)));
    }
    let mut tables = vec![table, names::table(&program, &processors, &listed)?];
    tables.extend(processors::tables(&mut oracle, &processors, &listed)?);
    tables.extend(opcodes::tables(&found, &processors, &listed));
    Ok(tables)
}
