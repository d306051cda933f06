//! Descriptors and hardware registers: their layouts, how they are read and edited, and where instructions use them.

mod compiler;
mod instructions;
mod layouts;
mod reading;
mod waves;

use wavebits_core::code::WordKind;
use wavebits_core::document::{Document, Options};
use wavebits_core::explain::{Decoded, Explanation};
use wavebits_core::{Level, Target};

fn options(mcpu: &str) -> Options {
    Target::new(mcpu, "").unwrap().into()
}

fn read_as(mcpu: &str, kind: &str, text: &str) -> Document {
    let mut options = options(mcpu);
    options.read_as = Some(WordKind::parse(kind).unwrap());
    Document::new(text, options)
}

fn errors(document: &Document) -> Vec<String> {
    document.problems().filter(|problem| problem.level == Level::Error).map(|problem| problem.message).collect()
}

/// The explanation of each instruction whose text has `word` in it.
fn explain_all(document: &Document, word: &str) -> Vec<Explanation> {
    assert_eq!(errors(document), [""; 0]);
    let items = document.items().filter(|item| item.text().contains(word));
    items.map(|item| document.explain(item.index()).unwrap()).collect()
}

fn meaning<'a>(decoded: &'a Decoded, name: &str) -> Option<&'a str> {
    decoded.fields.iter().find(|field| field.name == name).map(|field| &*field.meaning)
}
