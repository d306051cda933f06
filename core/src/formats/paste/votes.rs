//! Counts the lines of a sample that look like source, a listing, hex or an array.

use super::annotated::{self, encodes};
use super::arrays::starts_array;
use super::guess::is_row;
use super::line::{Line, Role};
use super::rows::looks_like_hex;
use super::syntax::{demangled_label, is_ellipsis, is_instruction, split_comment};
use alloc::{borrow::Cow, vec::Vec};

/// How many lines of the sample look like what.
#[derive(Default)]
pub(super) struct Votes {
    pub instructions: usize,
    pub directives: usize,
    pub annotated: usize,
    pub hex: usize,
    pub arrays: usize,
    pub checks: usize,
    /// Headings and gaps of a disassembly, which may have been made without its bytes.
    pub sections: usize,
}

impl Votes {
    /// Also returns the rows of hex.
    pub fn count<'a>(lines: &'a [Cow<'_, str>]) -> (Self, Vec<&'a str>) {
        let mut votes = Self::default();
        let mut rows = Vec::new();
        let mut line = Line::default();
        let mut in_comment = false;
        let mut doubtful = 0;
        let mut is_confirmed = false;
        // YAML ends with the same dots.
        let has_yaml = lines.iter().any(|line| line.contains("_metadata"));
        for text in lines {
            let code = split_comment(text).0.trim_ascii();
            let was_in_comment = in_comment;
            in_comment = if in_comment {
                !text.contains("*/")
            } else {
                code.rsplit_once("/*").is_some_and(|(_, rest)| !rest.contains("*/"))
            };
            if was_in_comment {
                continue;
            }
            line.clear();
            annotated::read(text, &mut line);
            let statement = line.text.clone().map_or("", |span| &text[span]);
            let is_code = is_instruction(statement) || statement.starts_with('.');
            if is_code && (line.address.is_some() || !line.bytes.is_empty()) {
                votes.annotated += 1;
                // `; 3F800000` may be a remark on a constant. It is an encoding only if it decodes to this instruction on some target.
                if line.address.is_none() && line.words.first().is_some_and(|word| word.size == 4) && !is_confirmed {
                    doubtful += 1;
                    is_confirmed = doubtful <= 16 && encodes(statement, &line.bytes);
                }
            } else if is_instruction(statement) {
                votes.instructions += 1;
            } else if demangled_label(code).is_some() || (is_ellipsis(text) && !has_yaml) {
                votes.sections += 1;
            } else if code.starts_with("pgm[") || code.starts_with("*  pgm[") {
                votes.annotated += 1;
            } else if starts_array(if code.contains("[u") { text } else { code })
                && !code.starts_with(|c: char| c.is_ascii_digit())
                && !is_row(code)
            {
                votes.arrays += 1;
            } else if is_code && statement[1..].starts_with(|c: char| c.is_ascii_alphabetic()) {
                votes.directives += 1;
            } else if !line.bytes.is_empty() || looks_like_hex(text) || is_row(code) {
                votes.hex += 1;
                rows.push(&**text);
            } else if code == "*" {
                rows.push("*");
            } else {
                votes.sections += usize::from(matches!(line.role, Role::Section(_)));
                votes.checks += usize::from(text.contains("encoding: ["));
            }
        }
        if !is_confirmed {
            votes.annotated -= doubtful;
            votes.instructions += doubtful;
        }
        (votes, rows)
    }
}
