//! Where no target is given, says what the input is on each generation.

use std::io::{self, Write};
use wavebits_core::code::Shape;
use wavebits_core::document::{Document, Item};
use wavebits_core::explain::diagram::dwords;
use wavebits_core::formats::printable;
use wavebits_core::{Generation, Level, Status};

/// Longer input has a generation that fits best, and a table would bury it.
const MAX_ITEMS: usize = 4;
const MAX_TEXT: usize = 16 << 10;

pub fn is_short(document: &Document) -> bool {
    document.item_count() <= MAX_ITEMS && document.text().len() <= MAX_TEXT
}

/// A row for each generation, unless the document is too long for that.
pub fn table(document: &Document) -> Option<String> {
    if !is_short(document) {
        return None;
    }
    let mut table = String::new();
    for generation in Generation::all() {
        let mut other = document.clone();
        let mut options = document.options().clone();
        options.target = Some(generation.representative().into());
        other.set_options(options);
        let error = other.problems().find(|problem| problem.level == Level::Error);
        let rows = error.map_or_else(|| rows(&other), |error| vec![format!("error: {error}")]);
        let heading = format!("{:9} {:8}", generation.name(), generation.representative().name());
        for (index, row) in rows.iter().enumerate() {
            table += &format!("{:18}  {}\n", if index == 0 { &heading } else { "" }, printable(row));
        }
    }
    Some(table)
}

fn rows(document: &Document) -> Vec<String> {
    let row = |item: Item<'_>| match item.status() {
        Status::Unknown => "no instruction".into(),
        Status::Ok if document.shape() == Shape::Assembly => {
            format!("{}  {}", dwords(item.bytes()), item.text())
        }
        Status::Ok | Status::Data => item.text(),
        status => format!("{} ({})", item.text(), status.name()),
    };
    document.items().map(row).collect()
}

/// Answers `--mcpu=help`.
pub fn list_processors(out: &mut dyn Write) -> io::Result<()> {
    for generation in Generation::all() {
        writeln!(out, "{}", generation.name())?;
        for processor in generation.processors() {
            let line = format!("  {:16}{}", processor.name(), processor.products().collect::<Vec<_>>().join(", "));
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    Ok(())
}
