//! `wavebits lanes`, which finds the instructions for a pattern.

use crate::{Failure, Result, arguments, json};
use clap::Args;
use std::io::Write;
use wavebits_core::formats::printable;
use wavebits_core::lanes;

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
    let target = arguments::target(&query.mcpu, &query.mattr)?;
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
