//! Reads `corrections.txt`, which changes the properties of opcodes.
//!
//! The comparison with LLVM includes this file too.

use super::rows::{Processors, Set, matches, read};
use std::path::Path;

pub struct Correction {
    /// The row as it is written.
    pub text: String,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub processors: Set,
    pub patterns: Vec<String>,
}

impl Correction {
    pub fn read_all(tables: &Path, listed: &Processors) -> Vec<Self> {
        let parse = |row: Vec<String>| {
            let marked = |sign| row[0].split(',').filter_map(|it| it.strip_prefix(sign)).map(String::from).collect();
            Self {
                text: row.join(" "),
                added: marked('+'),
                removed: marked('-'),
                processors: listed.set(&row[1]),
                patterns: row[2..].into(),
            }
        };
        read(&tables.join("corrections.txt")).into_iter().map(parse).collect()
    }

    pub fn covers(&self, mnemonic: &str) -> bool {
        let mut exceptions = self.patterns.iter().filter_map(|pattern| pattern.strip_prefix('!'));
        self.patterns.iter().any(|pattern| matches(pattern, mnemonic))
            && !exceptions.any(|pattern| matches(pattern, mnemonic))
    }
}
