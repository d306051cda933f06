//! Measures speed and size, and prints the table of `docs/performance.md`, which gives the method.

mod codec;
mod input;
mod javascript;
mod kernels;
mod native;
mod page;
mod race;
mod run;
mod scale;

use anyhow::Result;
use clap::ValueEnum;
use std::fmt;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Measure {
    Asm,
    Object,
    Disasm,
    Scale,
    Analyze,
    Check,
    Diff,
    Run,
    Javascript,
    Download,
    Keystroke,
    Open,
}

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
    /// A reason why the row fails both bars, whatever its figure.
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

pub fn run(chosen: &[Measure]) -> Result<()> {
    let mut rows = Vec::new();
    let mut measures = Measure::value_variants().iter().filter(|measure| chosen.is_empty() || chosen.contains(measure));
    // What was measured before a failure took minutes, so it is printed all the same.
    let result = measures.try_for_each(|measure| {
        rows.extend(match measure {
            Measure::Asm => codec::asm()?,
            Measure::Object => codec::object()?,
            Measure::Disasm => codec::disasm()?,
            Measure::Scale => scale::scale()?,
            Measure::Analyze => kernels::whole("analyze", 4.0, input::program)?,
            Measure::Check => kernels::whole("check", 2.0, input::copies)?,
            Measure::Diff => kernels::diff()?,
            Measure::Run => run::run()?,
            Measure::Javascript => javascript::assemble()?,
            Measure::Download => page::download()?,
            Measure::Keystroke => page::timed("keystroke")?,
            Measure::Open => page::timed("open")?,
        });
        Ok(())
    });
    println!("\n| measure | ours | compared with | figure | must reach | aim |\n|---|---|---|---|---|---|");
    rows.iter().for_each(|row| println!("{row}"));
    result
}
