//! `wavebits diff`.

use crate::arguments::Arguments;
use crate::{Failure, Result, json, progress, whole};
use anstyle::{AnsiColor, Style};
use clap::Args;
use std::io::{self, Write};
use std::path::PathBuf;
use wavebits_core::analysis::{self, Change, Difference, Shown};
use wavebits_core::formats::printable;

#[derive(Args, Clone, Default)]
pub struct DiffOptions {
    /// The second input. Without it, the first is read again for --other-mcpu
    #[arg(required_unless_present_any = ["other_mcpu", "other_mattr"])]
    pub other: Option<PathBuf>,
    /// The processor of the second input, where it is not that of --mcpu
    #[arg(long, value_name = "NAME")]
    pub other_mcpu: Option<String>,
    /// The modes of the second input, where they are not those of --mattr
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true)]
    pub other_mattr: Vec<String>,
    /// Only the kernel of this name, or else those whose names hold it
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Take instructions as the same if only the numbers of their registers differ
    #[arg(long)]
    ignore_renaming: bool,
    /// How many unchanged instructions to show around a change
    #[arg(long, value_name = "COUNT", default_value = "3")]
    context: usize,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result {
    let options = &arguments.diff;
    let second = arguments.for_other_input();
    if arguments.file().is_none() && second.file().is_none() {
        return Err(Failure::Usage("standard input can be read only once, so one of the inputs must be a file".into()));
    }
    let documents = [whole::read(arguments, false)?.0, whole::read(&second, options.other.is_none())?.0];
    let [old, new] = documents
        .each_ref()
        .map(|document| analysis::choose_functions(document.functions(), options.kernel.as_deref()));
    if let Some(name) = options.kernel.as_ref().filter(|_| old.is_empty() && new.is_empty()) {
        return Err(whole::no_such_kernel(name));
    }
    let settings = analysis::DiffOptions { ignores_renaming: options.ignore_renaming, context: options.context };
    let pairs = analysis::pair_functions(&old, &new);
    let mut differing = 0;
    progress::begin_counting("comparing", pairs.len(), "functions");
    for &[one, other] in progress::counted(&pairs) {
        let functions = [one.map(|index| &old[index]), other.map(|index| &new[index])];
        let difference = documents[0].diff(&documents[1], functions, settings);
        differing += usize::from(difference.change != Change::Same);
        match difference.change {
            Change::Same => {}
            _ if arguments.common.json => json::write_line(&difference, out)?,
            _ => write(&difference, arguments.colours_output(), out)?,
        }
    }
    if differing == 0 {
        return Ok(());
    }
    if !arguments.common.json && pairs.len() > 1 {
        writeln!(out, "{differing} of {} differ.", pairs.len())?;
    }
    Err(Failure::Reported)
}

fn write(difference: &Difference, colours: bool, out: &mut dyn Write) -> io::Result<()> {
    let styles =
        [Style::new().bold(), Style::new().dimmed(), AnsiColor::Red.on_default(), AnsiColor::Green.on_default()];
    let [bold, dim, red, green] = styles.map(|style| if colours { style } else { Style::new() });
    let fate = match difference.change {
        Change::Removed => ": only in the first",
        Change::Added => ": only in the second",
        _ => "",
    };
    writeln!(out, "{bold}{}{bold:#}{fate}", printable(difference.title()))?;
    let width = difference.figures.iter().map(|figure| figure.name.len()).max().unwrap_or(0);
    for figure in &difference.figures {
        writeln!(out, "  {:width$}  {red}{:>6}{red:#} → {green}{}{green:#}", figure.name, figure.before, figure.after)?;
    }
    let place = |shown: Option<&Shown>| match shown.map(|shown| shown.at) {
        Some(at) => at.line.map_or_else(|| format!("{:#x}", at.address), |line| line.to_string()),
        None => String::new(),
    };
    for hunk in &difference.hunks {
        writeln!(out, "{dim}@@ {} the same{dim:#}", hunk.skipped)?;
        for run in hunk.rows.chunk_by(|one, other| (one.change == Change::Same) == (other.change == Change::Same)) {
            let same = run.iter().filter(|row| row.change == Change::Same);
            let same = same.map(|row| (' ', Style::new(), [row.before.as_ref(), row.after.as_ref()]));
            let changed = run.iter().filter(|row| row.change != Change::Same);
            let removed = changed.clone().map(|row| ('-', red, [row.before.as_ref(), None]));
            let added = changed.map(|row| ('+', green, [None, row.after.as_ref()]));
            for (sign, style, [before, after]) in same.chain(removed).chain(added) {
                let Some(text) = before.or(after).map(|shown| printable(&shown.text)) else { continue };
                writeln!(
                    out,
                    "{style}{sign}{style:#} {dim}{:>8} {:>8}{dim:#}  {style}{text}{style:#}",
                    place(before),
                    place(after)
                )?;
            }
        }
    }
    writeln!(out)
}
