//! A short cut for metadata in the layout that compilers print, which can be half of a code object.
//!
//! It borrows every string. `None` leaves the text to the full YAML reader, which also words the errors.

use super::print::is_word;
use super::yaml::{plain, sorted};
use super::{MAX_DEPTH, Node};
use alloc::vec::Vec;
use core::str::Split;

pub(super) fn parse(text: &str) -> Option<Node<'_>> {
    let mut reader = Reader { lines: text.split('\n'), indent: 0, rest: "" };
    reader.advance();
    if (reader.indent, reader.rest) == (0, "---") {
        reader.advance();
    }
    let root = reader.node(0)?;
    reader.is_done().then_some(root)
}

struct Reader<'a> {
    lines: Split<'a, char>,
    /// The column at which `rest` starts.
    indent: usize,
    /// What is left of the line. It is empty only at the end.
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn advance(&mut self) {
        let line = self.lines.by_ref().map(str::trim_ascii_end).find(|line| !line.is_empty()).unwrap_or_default();
        self.rest = line.trim_start_matches(' ');
        self.indent = line.len() - self.rest.len();
    }

    fn is_done(&self) -> bool {
        self.indent == 0 && matches!(self.rest, "" | "...")
    }

    fn node(&mut self, depth: usize) -> Option<Node<'a>> {
        let indent = Some(self.indent).filter(|_| depth < MAX_DEPTH)?;
        if self.rest.starts_with("- ") {
            let mut elements = Vec::new();
            while let Some(rest) = self.rest.strip_prefix("- ").filter(|_| self.indent == indent) {
                (self.indent, self.rest) = (indent + 2, rest);
                elements.push(self.node(depth + 1)?);
            }
            return Some(Node::Array(elements));
        }
        if !self.rest.contains(':') {
            return self.value(self.rest);
        }
        let mut pairs = Vec::new();
        while self.indent == indent && !self.is_done() {
            let (key, value) = self.rest.split_at(self.rest.bytes().position(|byte| byte == b':')?);
            let value = if value == ":" {
                self.advance();
                (self.indent > indent).then(|| self.node(depth + 1))??
            } else {
                self.value(value.strip_prefix(": ")?.trim_start_matches(' '))?
            };
            pairs.push((is_word(key).then(|| plain(key))?, value));
        }
        sorted(pairs).ok()
    }

    /// The value that ends the line.
    fn value(&mut self, text: &'a str) -> Option<Node<'a>> {
        self.advance();
        match text.strip_prefix('[') {
            Some("]") => Some(Node::Array(Vec::new())),
            Some(list) => Some(Node::Array(list.strip_suffix(']')?.split(", ").map(scalar).collect::<Option<_>>()?)),
            None => scalar(text),
        }
    }
}

fn scalar(text: &str) -> Option<Node<'_>> {
    let Some(quoted) = text.strip_prefix('\'') else {
        return (is_word(text) || text.split(' ').all(is_word)).then(|| plain(text));
    };
    let is_literal = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'\'' | b'"' | b';' | b'/');
    quoted.strip_suffix('\'').filter(|text| text.bytes().all(is_literal)).map(plain)
}

#[cfg(test)]
mod tests {
    use super::super::yaml;

    const PRINTED: &str = "---\namdhsa.kernels:\n  - .args:\n      - .size:     8\n        .type_name: 'float*'\n      - \
        .size: 0x4\n    .language: OpenCL C\n    .list:\n      - 1\n      - - true\n    .none: []\nversion: [1, 2]\n...\n\n";

    #[test]
    fn what_it_takes_it_reads_as_the_full_reader_does() {
        assert!(super::parse(PRINTED).is_some());
        let pieces =
            ["", " ", "  ", "\n", "\r", "\t", "-", "- ", ":", ": ", "'", "\"", "#", ";", "//", ",", "[", "]", "x", "."];
        for at in 0..PRINTED.len() {
            for (piece, removed) in pieces.iter().flat_map(|&piece| [0, 1, 2, 4].map(|removed| (piece, removed))) {
                let text = [&PRINTED[..at], piece, PRINTED.get(at + removed..).unwrap_or_default()].concat();
                if let Some(node) = super::parse(&text) {
                    assert_eq!(Ok(node), yaml::parse(&text, false), "{text}");
                }
            }
        }
    }
}
