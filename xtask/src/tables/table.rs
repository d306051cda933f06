//! The text of a generated table.

use super::rows::{Processors, Set};
use std::collections::HashMap;

pub struct Table {
    pub name: &'static str,
    about: &'static str,
    heading: &'static str,
    rows: Vec<String>,
    names: HashMap<String, String>,
    counts: HashMap<String, usize>,
}

impl Table {
    /// The columns that `heading` names are aligned. A row may go on past them.
    pub fn new(name: &'static str, about: &'static str, heading: &'static str) -> Self {
        Self { name, about, heading, rows: Vec::new(), names: HashMap::new(), counts: HashMap::new() }
    }

    pub fn row(&mut self, row: String) {
        self.rows.push(row);
    }

    /// Adds `row` under a name made from `stem`, unless it is there already. Returns its name.
    pub fn named_row(&mut self, stem: &str, row: String) -> String {
        let key = format!("{stem} {row}");
        if let Some(name) = self.names.get(&key) {
            return name.clone();
        }
        let count = self.counts.entry(stem.into()).or_default();
        *count += 1;
        let name = format!("{stem}.{count}");
        self.rows.push(format!("{name} {row}"));
        self.names.insert(key, name.clone());
        name
    }

    pub fn text(&self) -> String {
        let heading = format!("#{}", self.heading);
        let rows: Vec<Vec<&str>> =
            [&heading].into_iter().chain(&self.rows).map(|row| row.split_whitespace().collect()).collect();
        // A few long cells would pad every row, so a column is as wide as most of its cells.
        let width = |column: usize| {
            let mut widths: Vec<usize> = rows.iter().filter_map(|row| Some(row.get(column)?.len())).collect();
            widths.sort_unstable();
            widths[widths.len() * 9 / 10]
        };
        let widths: Vec<usize> = (0..rows[0].len() - 1).map(width).collect();
        let mut text = String::from("# Generated from LLVM 22 by `cargo xtask tables`. Do not edit.\n#\n");
        text.extend(self.about.lines().map(|line| format!("# {}", line.trim_start()).trim_end().to_string() + "\n"));
        text += "#\n";
        for row in rows {
            let padded =
                |(column, cell): (usize, &&str)| format!("{cell:0$} ", widths.get(column).copied().unwrap_or(0));
            text += row.iter().enumerate().map(padded).collect::<String>().trim_end();
            text += "\n";
        }
        text
    }
}

/// Spells a set of processors as [`Processors::set`] reads it.
pub fn spell_set(processors: &Processors, set: &Set) -> String {
    let mut ranges = Vec::new();
    for run in Vec::from_iter(set.iter().copied()).chunk_by(|one, next| one + 1 == *next) {
        let first = run[0];
        let last = run[run.len() - 1];
        let mut whole = processors.generations.iter().filter(|g| first <= g.first && g.last <= last);
        let from = whole.clone().find(|g| g.first == first).map_or(&processors.names[first], |g| &g.id);
        let to = whole.find(|g| g.last == last).map_or(&processors.names[last], |g| &g.id);
        ranges.push(if from == to { from.clone() } else { format!("{from}..{to}") });
    }
    ranges.join(",")
}
