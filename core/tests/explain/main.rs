//! Explanations, as a caller sees them. Expected values come from LLVM 22 and from AMD's manuals.

mod across;
mod any_bytes;
mod branches;
mod compiler;
mod constants;
mod context;
mod fields;
mod manuals;
mod sizes;
mod statuses;
mod tables;

use wavebits_core::Target;
use wavebits_core::document::Document;
use wavebits_core::explain::{Explanation, Field};

/// A processor, and perhaps an `-mattr` after a blank.
fn target(name: &str) -> Target {
    let (mcpu, mattr) = name.split_once(' ').unwrap_or((name, ""));
    Target::new(mcpu, mattr).unwrap()
}

/// `input` is assembly, or dwords in hex.
fn document(name: &str, input: &str) -> Document {
    Document::new(input, target(name).into())
}

fn explain_all(name: &str, input: &str) -> Vec<Explanation> {
    let document = document(name, input);
    assert_ne!(document.item_count(), 0, "`{input}` gives nothing on {name}");
    (0..document.item_count()).map(|item| document.explain(item).unwrap()).collect()
}

fn explain(name: &str, input: &str) -> Explanation {
    explain_all(name, input).swap_remove(0)
}

/// The last field or part of this name.
fn field<'a>(explanation: &'a Explanation, name: &str) -> &'a Field {
    let mut all = explanation.fields.iter().flat_map(|field| [field].into_iter().chain(&field.parts));
    all.rfind(|field| field.name == name).unwrap_or_else(|| panic!("`{}` has no {name}", explanation.text))
}

fn notes(explanation: &Explanation) -> String {
    explanation.notes.iter().map(|note| note.message.as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "`{text}` does not say `{words}`");
}
