//! What could be typed at the cursor.

use crate::columns;
use crate::state::Session;
use serde::Serialize;
use wavebits_core::assist;

#[derive(Serialize)]
pub struct Completions {
    from: usize,
    to: usize,
    options: Vec<Completion>,
}

#[derive(Serialize)]
struct Completion {
    label: String,
    detail: String,
}

pub fn complete(session: &Session, text: &str, line: usize, column: usize) -> Option<Completions> {
    let found = session.document.complete_in(text, line, columns::byte(text, column));
    let plain = |option: assist::Completion| Completion { label: option.label, detail: option.detail.replace('`', "") };
    let options: Vec<_> = found.options.into_iter().map(plain).collect();
    // Offer nothing if the only completion has already been typed.
    let is_typed = matches!(&options[..], [only] if text.get(found.span.clone()) == Some(&only.label));
    let from = columns::column(text, found.span.start);
    let to = columns::column(text, found.span.end);
    (!options.is_empty() && !is_typed).then_some(Completions { from, to, options })
}
