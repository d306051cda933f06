//! Prints metadata as YAML.

use super::Node;
use super::yaml::plain;
use alloc::{format, string::String};
use core::fmt::Write;

/// Also returns whether parsing the text gives `root` back.
pub(super) fn print(root: &Node) -> (String, bool) {
    let mut text = String::from("---\n");
    let is_exact = block(root, 0, false, &mut text);
    text.push_str("...\n");
    (text, is_exact && !root.pairs().is_empty())
}

/// Writes a value that starts a line, or that follows a dash.
fn block(node: &Node, indent: usize, mut follows_dash: bool, out: &mut String) -> bool {
    let mut start_line = |out: &mut String| {
        let blanks = if core::mem::take(&mut follows_dash) { 0 } else { indent };
        out.extend(core::iter::repeat_n(' ', blanks));
    };
    let mut is_exact = node.pairs().is_sorted_by(|a, b| a.0 < b.0);
    for element in node.elements() {
        start_line(out);
        out.push_str("- ");
        is_exact &= block(element, indent + 2, true, out);
    }
    for (key, value) in node.pairs() {
        start_line(out);
        let (word, is_key_exact) = spell(key);
        // A key has no tag, and a line that looks like the end of the block would end it.
        is_exact &= is_key_exact && is_word(&word) && !word.starts_with("0x") && !word.starts_with(".end_");
        _ = match key {
            Node::Unsigned(register) => write!(out, "{register:#x}:"),
            _ => write!(out, "{word}:"),
        };
        let is_nested = !value.pairs().is_empty() || !value.elements().is_empty();
        out.push(if is_nested { '\n' } else { ' ' });
        is_exact &= block(value, indent + 2, false, out);
    }
    if node.pairs().is_empty() && node.elements().is_empty() {
        let (word, is_word_exact) = spell(node);
        out.extend([&word, "\n"]);
        is_exact = is_word_exact;
    }
    is_exact
}

/// Whether `text` needs no quotes.
pub(super) fn is_word(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_alphanumeric())
        && !text.starts_with(['-', '$'])
        && !text.starts_with("..")
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'$'))
}

/// A scalar, or a collection as if it were empty, and whether it reads back the same.
pub(super) fn spell(node: &Node) -> (String, bool) {
    let text = match node {
        Node::Negative(value) => format!("{value}"),
        Node::Unsigned(value) => format!("{value}"),
        Node::Nil => "!nil \"\"".into(),
        Node::Bool(value) => format!("{value}"),
        &Node::Float(bits) => return (format!("{:e}", f64::from_bits(bits)), f64::from_bits(bits).is_finite()),
        Node::String(text) => string(text),
        Node::Array(_) => "[]".into(),
        Node::Map(_) => "{}".into(),
    };
    (text, true)
}

fn string(text: &str) -> String {
    // LLVM takes some more spellings for floats than `plain` does, and all of those start like a number.
    let is_string = matches!(plain(text), Node::String(_)) && !text.starts_with(|c: char| "0123456789+- ".contains(c));
    if is_string && is_word(text) {
        return text.into();
    }
    let mut quoted = String::from(if is_string { "\"" } else { "!str \"" });
    for c in text.chars() {
        _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            ' '..='~' if c != ';' => write!(quoted, "{c}"),
            '\0'..='\u{ff}' => write!(quoted, "\\x{:02x}", u32::from(c)),
            _ => write!(quoted, "\\U{:08x}", u32::from(c)),
        };
    }
    quoted + "\""
}
