//! `wavebits lanes`, which finds the instructions for a pattern, and the CSV of `explain --lanes`.

use crate::{Failure, Result, json, progress};
use clap::Args;
use std::io::Write;
use wavebits_core::document::Document;
use wavebits_core::explain::lanes::Report;
use wavebits_core::formats::printable;
use wavebits_core::{Target, lanes};

#[derive(Args, Clone)]
pub struct Query {
    /// `xor N`, `up N`, `down N`, `rotate up N`, `rotate down N`, `broadcast N` or `reverse`, perhaps followed by
    /// `in SIZE`; or the lane that each lane reads, such as `1 0 3 2`, with `_` for any
    #[arg(required = true)]
    pattern: Vec<String>,
    /// The processor, such as gfx1100
    #[arg(long, value_name = "NAME")]
    mcpu: String,
    /// Modes, as for llvm-mc: +wavefrontsize64
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// Print one JSON object a line for each way
    #[arg(long)]
    json: bool,
}

pub fn find(query: &Query, out: &mut dyn Write) -> Result {
    let target = Target::new(&query.mcpu, &query.mattr.join(",")).map_err(|error| Failure::Usage(error.to_string()))?;
    let recipes = lanes::find(target, &query.pattern.join(" "));
    let recipes = recipes.map_err(|error| Failure::Input(printable(&error.to_string()).into()))?;
    if recipes.is_empty() {
        return Err(Failure::Input(format!("no short sequence does that on {target}: go through LDS memory")));
    }
    for (index, recipe) in recipes.iter().enumerate() {
        if query.json {
            json::write_line(recipe, out)?;
        } else {
            let gap = if index > 0 { "\n" } else { "" };
            writeln!(out, "{gap}; {}\n{}", recipe.remark.replace('`', ""), recipe.code.join("\n"))?;
        }
    }
    Ok(())
}

pub fn write_csv(document: &Document, out: &mut dyn Write) -> Result {
    progress::begin_counting("explaining", document.item_count(), "instructions");
    let explanations = progress::counted(document.items()).flat_map(|item| document.explain_pieces(item.index()));
    let tables = explanations.filter_map(|it| Some(it.lanes?.report().csv(it.address)));
    let mut tables = tables.filter(|table| !table.is_empty()).peekable();
    if tables.peek().is_none() {
        return Err(Failure::Input("the input has no matrix instruction with a known layout".into()));
    }
    out.write_all(Report::CSV_HEADER.as_bytes())?;
    Ok(tables.try_for_each(|table| out.write_all(table.as_bytes()))?)
}
