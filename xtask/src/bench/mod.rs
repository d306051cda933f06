//! Measures speed and size, and prints the table of `docs/performance.md`, which gives the method.

mod input;
mod native;
mod page;

use anyhow::{Result, bail};
use std::fmt;

type Measure = (&'static str, fn() -> Result<Vec<Row>>);

const NATIVE: [Measure; 3] = [("asm", native::asm), ("disasm", native::disasm), ("scale", native::scale)];
const PAGE: [&str; 3] = ["download", "keystroke", "open"];

#[derive(Clone, Copy)]
enum Bar {
    AtLeast(f64),
    AtMost(f64),
}

impl Bar {
    fn is_met_by(self, figure: f64) -> bool {
        match self {
            Self::AtLeast(bar) => figure >= bar,
            Self::AtMost(bar) => figure <= bar,
        }
    }
}

#[derive(Default)]
struct Row {
    measure: String,
    ours: String,
    other: String,
    figure: f64,
    unit: &'static str,
    must: Option<Bar>,
    aim: Option<Bar>,
    /// What misses both bars, whatever the figure.
    fault: Option<&'static str>,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = if self.figure < 10.0 { 2 } else { 1 };
        write!(f, "| {} | {} | {} | {:.digits$} {} |", self.measure, self.ours, self.other, self.figure, self.unit)?;
        for bar in [self.must, self.aim] {
            if let Some(bar @ (Bar::AtLeast(value) | Bar::AtMost(value))) = bar {
                let verdict = if bar.is_met_by(self.figure) { self.fault.unwrap_or("met") } else { "missed" };
                write!(f, " {value}: {verdict}")?;
            }
            f.write_str(" |")?;
        }
        Ok(())
    }
}

pub fn main(arguments: &[String]) -> Result<()> {
    let names: Vec<_> = NATIVE.iter().map(|measure| measure.0).chain(PAGE).collect();
    if let Some(unknown) = arguments.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no row `{unknown}`; there are {}", names.join(", "));
    }
    let is_chosen = |name: &str| arguments.is_empty() || arguments.iter().any(|argument| argument == name);
    let page: Vec<_> = PAGE.into_iter().filter(|name| is_chosen(name)).collect();
    let mut rows = Vec::new();
    let mut measure_all = || -> Result<()> {
        for (_, measure) in NATIVE.iter().filter(|measure| is_chosen(measure.0)) {
            rows.extend(measure()?);
        }
        if !page.is_empty() {
            rows.extend(page::rows(&page)?);
        }
        Ok(())
    };
    // What was measured before a failure took minutes, so it is printed all the same.
    let result = measure_all();
    println!("\n| measure | ours | compared with | figure | must reach | aim |\n|---|---|---|---|---|---|");
    rows.iter().for_each(|row| println!("{row}"));
    result
}
