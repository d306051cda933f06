//! Finds the dwords or the bytes in a line, whatever stands around them.

use super::syntax::{column, digits, is_hex};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

/// A number that follows one of these words is no code.
const OTHER_NUMBERS: [&str; 12] =
    ["pc", "at", "addr", "address", "offset", "size", "hash", "exec", "vcc", "va", "status", "id"];

/// Groups of hex digits of one width, in a row.
pub(super) struct Run<'a> {
    /// With their `0x`.
    pub groups: Vec<&'a str>,
    /// Whether the next word was meant to be one more.
    pub is_damaged: bool,
}

impl Run<'_> {
    pub fn width(&self) -> usize {
        digits(self.groups[0]).len().max(2)
    }

    pub fn span(&self, text: &str) -> Range<usize> {
        let last = self.groups[self.groups.len() - 1];
        column(text, self.groups[0])..column(text, last) + last.len()
    }

    pub fn size(&self) -> usize {
        self.groups.len() * self.width() / 2
    }

    /// `text` with blanks in place of all else. Damage stays, for the reader to report.
    pub fn alone(&self, text: &str) -> String {
        let mut alone = String::with_capacity(text.len());
        for group in &self.groups {
            alone.extend((alone.len()..column(text, group)).map(|_| ' '));
            alone.push_str(group);
        }
        alone.push_str(if self.is_damaged { &text[self.span(text).end..] } else { "" });
        alone
    }
}

/// Whether `gap` goes on with a run whose first gap is `first`, after `count` groups.
fn joins(gap: &str, first: &str, count: usize) -> bool {
    let is_tight = |gap: &str| matches!(gap, ":" | "-" | "_" | ".");
    match is_tight(first) {
        true => gap == first,
        // Some tools put a dash in the middle of a row.
        false if is_tight(gap) => gap == "-" && count.is_multiple_of(4),
        false => {
            gap.trim_start_matches(',') == " and "
                || gap.chars().all(|c| matches!(c, ' ' | '\t' | ',' | '|' | '-' | '"' | '\'' | '│' | '┊'))
        }
    }
}

/// Every run of at least a dword.
pub(super) fn all(text: &str) -> Vec<Run<'_>> {
    let mut runs: Vec<Run<'_>> = Vec::new();
    let mut previous = &text[..0];
    let mut first_gap = "";
    let mut is_open = false;
    for token in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|token| !matches!(*token, "" | "and")) {
        let gap = &text[column(text, previous) + previous.len()..column(text, token)];
        let after = &text[column(text, token) + token.len()..];
        let word = digits(token);
        let has_prefix = word.len() < token.len();
        let width = if has_prefix { word.len().max(2) } else { word.len() };
        let is_group = is_hex(word) && (matches!(width, 2 | 4) || word.len().is_multiple_of(8));
        let is_address = word.len() > 2 && after.starts_with(':');
        // In a list of numbers with `0x`, leading zeros may be left out.
        let is_short = |run: &Run<'_>| {
            has_prefix && is_hex(word) && width < run.width() && previous.starts_with("0x") && gap.contains(',')
        };
        if runs.last().is_some_and(|run| run.groups.len() == 1) {
            first_gap = gap;
        }
        match runs.last_mut().filter(|_| is_open) {
            Some(run)
                if (is_group && width == run.width() || is_short(run))
                    && !is_address
                    && joins(gap, first_gap, run.groups.len()) =>
            {
                run.groups.push(token);
            }
            last => {
                if let Some(run) =
                    last.filter(|_| matches!(gap, " " | ", " | ",") || gap == first_gap && gap.len() == 1)
                {
                    let strays = word.bytes().filter(|byte| !byte.is_ascii_hexdigit()).count();
                    let is_like = word.len().abs_diff(run.width()) <= 1 && strays <= 2 && strays < word.len();
                    run.is_damaged = is_like && !is_address && word.contains(|c: char| c.is_ascii_digit());
                }
                let is_other = OTHER_NUMBERS.iter().any(|name| name.eq_ignore_ascii_case(previous))
                    && gap.len() <= 3
                    && word.len() > 2;
                let is_fraction = gap == "." && previous.ends_with(|c: char| c.is_ascii_digit()) && word.len() > 2;
                is_open = is_group && !is_address && !is_fraction && !is_other;
                runs.extend(is_open.then(|| Run { groups: Vec::from([token]), is_damaged: false }));
            }
        }
        previous = token;
    }
    runs.retain(|run| run.size() >= 4 && (run.width() != 4 || run.groups.len() >= 4));
    runs
}

/// The run that is likeliest to be code: the longest, and then one that does not look like an address or a count.
pub(super) fn best(text: &str) -> Option<Run<'_>> {
    // What is piped into the disassembler is bytes, however they are written.
    if let Some((input, _)) = text.split_once("| llvm-mc") {
        let numbers = super::find::words(input).filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        return Some(Run { groups: numbers.collect(), is_damaged: false }).filter(|run| run.groups.len() >= 4);
    }
    let is_counting = |run: &Run<'_>| run.groups.starts_with(&["00", "01", "02", "03", "04", "05", "06", "07"]);
    let is_address = |run: &Run<'_>| run.groups.len() == 1 && digits(run.groups[0]).starts_with("0000");
    let is_decimal = |run: &Run<'_>| run.groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    let runs = all(text).into_iter().filter(|run| !is_counting(run));
    let mut run = runs.max_by_key(|run| (!is_address(run), run.size(), !is_decimal(run)))?;
    // An index of two digits looks like a byte, but stands apart.
    if run.width() == 2 && run.groups.len() % 4 == 1 {
        let step = |at: usize| column(text, run.groups[at + 1]) - column(text, run.groups[at]);
        if step(0) != step(1) {
            run.groups.remove(0);
        }
    }
    Some(run)
}
