//! Writes Rust source.

use crate::rows::Set;
use std::collections::HashMap;
use std::fmt::{Display, Write};

#[derive(Default)]
pub struct Output {
    pub source: String,
}

impl Output {
    pub fn line(&mut self, line: impl Display) {
        writeln!(self.source, "{line}").expect("a string takes any text");
    }

    pub fn array<T: Display>(&mut self, name: &str, element: &str, items: impl IntoIterator<Item = T>) {
        let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
        self.line(format!("pub static {name}: [{element}; {}] = [{}];", items.len(), items.join(",\n")));
    }

    /// A table that is stored by columns. Each row is an array of `width` numbers of 16 bits.
    pub fn columns(&mut self, name: &str, width: usize, rows: &[String]) {
        let height = rows.len();
        self.line(format!("pub static {name}: Columns<{width}, {height}> = Columns::new(&[{}]);", rows.join(",\n")));
    }
}

/// A number for a column that `core` reads as a byte.
pub fn byte(number: impl TryInto<u8>) -> u8 {
    number.try_into().ok().expect("the column holds bytes")
}

/// Numbers distinct items in the order they come.
#[derive(Default)]
pub struct Pool {
    pub items: Vec<String>,
    places: HashMap<String, usize>,
}

impl Pool {
    pub fn add(&mut self, item: String) -> usize {
        self.add_run(vec![item])
    }

    /// Adds items side by side, unless that very run is there already. Returns where it starts.
    pub fn add_run(&mut self, run: Vec<String>) -> usize {
        *self.places.entry(run.join("\n")).or_insert_with(|| {
            self.items.extend_from_slice(&run);
            self.items.len() - run.len()
        })
    }
}

/// `a-b_c` as the constant `A_B_C`.
pub fn constant(name: &str) -> String {
    name.to_uppercase().replace('-', "_")
}

/// `a_b` as the variant `AB`.
pub fn variant(name: &str) -> String {
    name.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect()
}

/// The expression that makes `set` in `core`, where it takes as many words as the tables need.
pub fn bit_set(set: &Set) -> String {
    format!("BitSet::of(&{:?})", Vec::from_iter(set))
}

/// The union of these constants of `module`.
pub fn union<'a>(module: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    names
        .into_iter()
        .filter(|name| !matches!(*name, "" | "-"))
        .fold("0".into(), |all, name| format!("{all} | {module}::{}", constant(name)))
}
