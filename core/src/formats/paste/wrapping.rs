//! Undoes what mail, Markdown, diffs, terminals, logs and web pages do to a line. Every column stays where it was.

use super::annotated::without_mark;
use super::survey::{Frame, outside_comments};
use super::syntax::{column, is_instruction};
use super::{find, lit, runs};
use alloc::{borrow::Cow, string::String, vec::Vec};

/// The wrapping that is detected once for the whole text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wrapping {
    /// Lines start with `+` or `-`. The new side is read.
    pub diff: bool,
    /// Only what stands between Markdown fences counts.
    pub fenced: bool,
    inside_fence: bool,
    /// Lines start with `<` or `>`, as from `diff` with no options. The new side is read.
    is_plain_diff: bool,
    pub frame: Frame,
}

const ENTITIES: [(&str, &str); 6] =
    [("&nbsp;", " "), ("&#160;", " "), ("&gt;", ">"), ("&lt;", "<"), ("&amp;", "&"), ("&quot;", "\"")];

fn unquote(line: &str) -> &str {
    line.trim_start_matches(['>', ' ', '\t'])
}

fn is_fence(line: &str) -> bool {
    let line = unquote(line).trim_ascii_end();
    (line.starts_with("```") || line.starts_with("~~~")) && !line.trim_start_matches('`').contains('`')
}

fn is_diff_heading(line: &str) -> bool {
    ["diff ", "index ", "--- ", "+++ ", "@@", "new file mode", "\\ No newline"]
        .iter()
        .any(|start| line.starts_with(start))
}

impl Wrapping {
    pub fn detect(lines: &[&str]) -> Self {
        let is_added =
            |line: &&str| line.starts_with('+') && !line.starts_with("+-") || unquote(line).starts_with("@@ -");
        let is_marked =
            |line: &&str| line.is_empty() || line.starts_with(['+', '-', ' ', '\t']) || is_diff_heading(line);
        let lines: Vec<&str> = match lines.iter().any(|line| is_fence(line)) {
            true => outside_comments(lines.iter().copied()).collect(),
            false => lines.into(),
        };
        // A paste that starts inside a block has code before its first fence.
        let fence = lines.iter().position(|line| is_fence(line));
        let fenced = fence.is_some_and(|fence| lines[fence + 1..].iter().any(|line| !line.trim_ascii().is_empty()))
            && !lines[..fence.unwrap_or(0)]
                .iter()
                .any(|line| line.starts_with([' ', '\t']) && is_instruction(unquote(line)));
        let blocks = lines.split(|line| fenced && is_fence(line)).skip(usize::from(fenced)).step_by(2);
        let code: Vec<&str> = blocks.flatten().copied().collect();
        let is_named = lines.iter().any(|line| unquote(line).starts_with("@@ -") || line.trim_ascii() == "```diff");
        let diff = is_named || (code.iter().any(is_added) && code.iter().all(is_marked));
        let is_plain_diff = ["< ", "> "].iter().all(|mark| code.iter().any(|line| line.starts_with(mark)));
        Self { diff, fenced, is_plain_diff, ..Self::default() }
    }

    /// The same wrapping for a line in the midst of the code.
    pub fn inside(self) -> Self {
        Self { inside_fence: true, ..self }
    }

    /// The next line, with blanks in place of its wrapping.
    pub fn unwrap<'a>(&mut self, line: &'a str) -> Cow<'a, str> {
        let mut line = plain_characters(line);
        // Markdown's inline code. Elsewhere a backtick may be a byte in a dump's last column.
        if line.trim_ascii_start().starts_with('`') && !is_fence(&line) {
            line = line.replace('`', " ").into();
        }
        let line = match self.margin(&line) {
            None => return "".into(),
            Some(margin) if line[..margin].trim_ascii().is_empty() => line,
            Some(margin) => (" ".repeat(margin) + &line[margin..]).into(),
        };
        match self.frame {
            Frame::Whole | Frame::Margin(_) => line,
            Frame::Columns(_) => find::join_operands(&line).map_or(line, Cow::Owned),
            Frame::Hex => runs::best(find::before_comment(&line)).map(|run| run.alone(&line)).map_or(line, Cow::Owned),
            Frame::HexLines if find::start(&line).is_some() => "".into(),
            Frame::HexLines => line,
            Frame::Checks => {
                lit::checked_code(&line).map_or("".into(), |code| (" ".repeat(column(&line, code)) + code).into())
            }
        }
    }

    /// How many columns at the start are wrapping, or `None` if the whole line is.
    fn margin(&mut self, line: &str) -> Option<usize> {
        if is_fence(line) {
            self.inside_fence = !self.inside_fence;
            return None;
        }
        let mut rest = unquote(line);
        if self.fenced && !self.inside_fence {
            return None;
        }
        if self.diff {
            if is_diff_heading(rest) || (rest.starts_with('-') && !line.starts_with([' ', '\t'])) {
                return None;
            }
            rest = unquote(rest.strip_prefix('+').unwrap_or(rest));
        }
        let is_hunk = |line: &str| line.bytes().all(|byte| b"0123456789,acd-".contains(&byte));
        if self.is_plain_diff && (line.starts_with('<') || is_hunk(line)) {
            return None;
        }
        if rest.starts_with("On ") && rest.trim_ascii_end().ends_with("wrote:") {
            return None;
        }
        if let Frame::Margin(margin) = self.frame {
            rest = &rest[margin.width(rest).unwrap_or(0)..];
        }
        if rest.starts_with(['=', '-', '*']) && is_instruction(without_mark(rest)) {
            rest = without_mark(rest);
        }
        Some(column(line, rest))
    }
}

/// Puts ASCII in place of colour escapes, HTML entities and typographic characters, except in strings.
pub(super) fn plain_characters(line: &str) -> Cow<'_, str> {
    if line.bytes().fold(true, |plain, byte| plain & byte.is_ascii() & (byte != 0x1b) & (byte != b'&')) {
        return line.into();
    }
    let mut plain = String::with_capacity(line.len());
    let mut rest = line;
    let mut in_string = false;
    while let Some(c) = rest.chars().next() {
        let (size, replacement) = match c {
            _ if in_string => None,
            '\x1b' if rest[1..].starts_with('[') => {
                let end = rest[2..].trim_start_matches(|c| matches!(c, '0'..='?'));
                end.starts_with(|c: char| c.is_ascii_alphabetic()).then_some((column(rest, end) + 1, ""))
            }
            '&' => ENTITIES.iter().find(|entity| rest.starts_with(entity.0)).map(|entity| (entity.0.len(), entity.1)),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => Some((3, "-")),
            '\u{2018}' | '\u{2019}' => Some((3, "'")),
            '\u{201c}' | '\u{201d}' => Some((3, "\"")),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Some((c.len_utf8(), "")),
            _ => (c.is_whitespace() && !c.is_ascii()).then_some((c.len_utf8(), "")),
        }
        .unwrap_or((c.len_utf8(), &rest[..c.len_utf8()]));
        in_string ^= c == '"';
        // An opening quote must touch its string, and so must a closing one.
        let padding = " ".repeat(size - replacement.len());
        plain.extend(if matches!(c, '\u{2019}' | '\u{201d}') {
            [replacement, &padding]
        } else {
            [&padding, replacement]
        });
        rest = &rest[size..];
    }
    plain.into()
}
