//! The names that compilers have for an instruction: clang's builtins, and LLVM's intrinsics and opcodes.

use crate::isa::{Mnemonic, Opcode, Processor};
use alloc::{format, string::String, vec::Vec};

/// The builtin, the intrinsics and the mnemonics of each row.
fn rows() -> impl Iterator<Item = [&'static str; 3]> {
    let lines = include_str!("../../../tables/builtins.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split(' ')).map(|mut cells| [(); 3].map(|()| cells.next().unwrap_or_default()))
}

/// The builtins, and then the intrinsics, for which clang emits `opcode`.
pub(super) fn names(opcode: Opcode, processor: Processor) -> Vec<String> {
    let is_it = |name: &str| Mnemonic::find(name).and_then(|it| it.on(processor)) == Some(opcode);
    let own = Vec::from_iter(rows().filter(|row| row[2].split(',').any(is_it)));
    let mut names = Vec::from_iter(own.iter().map(|row| format!("__builtin_{}", row[0])));
    for name in own.iter().flat_map(|row| row[1].split(',')).filter(|&name| name != "-").map(|it| format!("llvm.{it}"))
    {
        names.extend((!names.contains(&name)).then_some(name));
    }
    names
}

/// `word` without what marks it as a builtin or an intrinsic, if it is one.
pub(super) fn bare(word: &str) -> Option<&str> {
    let word = word.trim_start_matches('@');
    let marks = ["__builtin_", "builtin_", "llvm.", "int_"];
    marks.iter().find_map(|mark| word.strip_prefix(mark)).or(word.starts_with("amdgcn").then_some(word))
}

/// The instructions for a [`bare`] builtin or intrinsic. An intrinsic may have its types after it.
pub(super) fn emitted(bare: &str) -> Vec<Mnemonic> {
    let wanted = bare.replace('.', "_");
    let length = |name: &str| {
        let rest = wanted.strip_prefix(&name.replace('.', "_"))?;
        (rest.is_empty() || bare[name.len()..].starts_with('.')).then_some(name.len())
    };
    let best =
        |row: &[&str; 3]| if row[0] == bare { Some(usize::MAX) } else { row[1].split(',').filter_map(length).max() };
    let Some(longest) = rows().filter_map(|row| best(&row)).max() else { return Vec::new() };
    rows()
        .filter(|row| best(row) == Some(longest))
        .flat_map(|row| row[2].split(','))
        .filter_map(Mnemonic::find)
        .collect()
}

/// The mnemonic that starts one of LLVM's names for an opcode, such as `global_load_dword_saddr_gfx11`. Some of those have
/// it twice, with nothing between.
pub(super) fn of_opcode(name: &str) -> Option<Mnemonic> {
    let is_end =
        |&end: &usize| name.get(end..).is_some_and(|rest| rest.starts_with('_') || rest.starts_with(&name[..end]));
    (1..name.len().min(64)).rev().filter(is_end).find_map(|end| Mnemonic::find(&name[..end]))
}
