//! `wavebits reference`.

mod page;

use crate::arguments::{self, Arguments};
use crate::{Failure, Result, json, progress, report};
use clap::{Args, ColorChoice};
use page::Page;
use std::io::Write;
use wavebits_core::formats::printable;
use wavebits_core::reference::{self, Entry, Found, Hit, Topic};
use wavebits_core::{Generation, Target};

/// How many topics follow a list of instructions.
const MOST_TOPICS: usize = 8;

#[derive(Args, Clone)]
pub struct Query {
    /// A name, ordinary words such as `population count`, a modifier, a counter, an opcode, a format, or the name of a
    /// builtin, an intrinsic or an opcode of LLVM. With none, every instruction is listed
    words: Vec<String>,
    /// The processor, such as gfx1100. Without it, each instruction is shown on the newest that has it
    #[arg(long, value_name = "NAME")]
    pub mcpu: Option<String>,
    /// Modes, as for llvm-mc: +wavefrontsize64, -real-true16
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true, requires = "mcpu")]
    mattr: Vec<String>,
    /// Print one JSON object a line for each instruction, with the masks and matches of its forms
    #[arg(long)]
    json: bool,
    /// Print the whole entry of every instruction that matches
    #[arg(long, conflicts_with = "json")]
    full: bool,
    /// Look only at the rest of the language: modifiers, registers, counters, directives, processors and so on
    #[arg(long)]
    topics: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

pub fn run(query: &Query, arguments: &Arguments, out: &mut dyn Write) -> Result {
    let words = query.words.join(" ");
    let named = query.mcpu.as_ref().map(|mcpu| arguments::target(mcpu, &query.mattr)).transpose()?;
    let newest = Generation::all().last().expect("there are generations").representative();
    let target = named.unwrap_or(newest.into());
    let mut found =
        if named.is_some() { reference::look_up(target, &words) } else { reference::look_up_anywhere(&words) };
    let mut page = Page::new(arguments.colours_output(), out);
    if query.topics {
        found.topics = if words.trim().is_empty() { Topic::all(target) } else { found.topics };
        return match (&found.topics[..], query.json) {
            ([], _) => Err(Failure::Input(format!("no topic matches `{}`", printable(&words)))),
            (topics, true) => Ok(topics.iter().try_for_each(|topic| json::write_line(topic, page.out))?),
            (topics, false) if topics.len() == 1 || query.full => {
                Ok(topics.iter().try_for_each(|it| page.topic(it))?)
            }
            ([first, ..], false) if first.is_called(words.trim()) => Ok(page.topic(first)?),
            (topics, false) => Ok(page.topic_list(topics)?),
        };
    }
    if found.hits.is_empty() && (query.json || found.topics.is_empty()) {
        let remark = if found.remark.is_empty() { "No instruction matches." } else { &found.remark };
        return Err(Failure::Input(printable(remark).into()));
    }
    if !found.remark.is_empty() {
        report::note(arguments.colours_messages(), &printable(&found.remark));
    }
    progress::begin_counting("describing", found.hits.len(), "instructions");
    let mut entries = progress::counted(&found.hits).filter_map(entry);
    match () {
        _ if query.json => Ok(entries.try_for_each(|entry| json::write_line(&entry, page.out))?),
        _ if query.full => Ok(entries.try_for_each(|entry| page.entry(&entry))?),
        _ => show(&found, words.trim(), named, &mut page),
    }
}

fn entry(hit: &Hit) -> Option<Entry> {
    Entry::new(hit.target, hit.mnemonic)
}

/// What has the very name, or is the only match, is shown in full. Anything else is listed.
fn show(found: &Found, words: &str, named: Option<Target>, page: &mut Page<'_>) -> Result {
    let is_called = |hit: &&Hit| Entry::new(hit.target, words).is_some_and(|entry| entry.mnemonic == hit.mnemonic);
    let own = found.hits.iter().take(2).find(is_called);
    let topic =
        found.topics.first().filter(|topic| topic.is_called(words) || found.hits.is_empty() && found.topics.len() == 1);
    match (own.or(found.hits.first().filter(|_| found.hits.len() == 1 && topic.is_none())).and_then(entry), topic) {
        (Some(entry), _) => page.entry(&entry)?,
        (None, Some(topic)) => page.topic(topic)?,
        (None, None) => {
            page.hit_list(&found.hits, named)?;
            page.topic_list(&found.topics[..found.topics.len().min(MOST_TOPICS)])?;
        }
    }
    Ok(())
}
