//! Reads a line whose instruction stands among columns. It keeps the label, the address and the bytes, if it finds them.

use super::annotated::{self, encodes, read_prefix};
use super::find::{self, Ends};
use super::line::{Cause, Line, Role, Spelling};
use super::runs;
use super::syntax::{column, columns, digits, hex, is_operand_name, split_word};
use crate::isa::LONGEST;
use crate::sorting::CompactSort;
use alloc::vec::Vec;

/// A tool's own columns, such as its address, start within so many words of the line.
const MOST_COLUMNS: usize = 24;

/// What the columns of one text mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Columns {
    ends: Ends,
    /// Whether what looks like an address steps as one does. If not, it is an index or a line number.
    has_addresses: bool,
    /// Whether `name:` before an instruction is a label, and not a log's tag.
    has_labels: bool,
    /// Then the rows of numbers are registers and memory.
    pub is_wave_dump: bool,
}

impl Columns {
    pub fn new(lines: &[&str], ends: Ends, is_wave_dump: bool) -> Self {
        let trusting = Self { ends, has_addresses: true, has_labels: true, is_wave_dump };
        let mut line = Line::default();
        let mut places = Vec::new();
        let mut labels = Vec::new();
        for text in lines {
            line.clear();
            trusting.read(text, &mut line);
            if line.text.is_some() {
                places.extend(line.address.map(|address| (address, line.bytes.len())));
                labels.extend(line.labels.pop().map(|label| label.1));
            }
        }
        let count = labels.len();
        labels.compact_sort();
        labels.dedup();
        Self { has_addresses: are_addresses(&places), has_labels: labels.len() == count, ..trusting }
    }

    pub fn read(self, text: &str, line: &mut Line) {
        match find::start(text) {
            Some(start) => self.read_instruction(text, start, line),
            None => self.read_other(text, line),
        }
        line.address = line.address.filter(|_| self.has_addresses);
    }

    fn read_instruction(self, text: &str, start: usize, line: &mut Line) {
        let end = find::end(text, start, self.ends);
        let statement = &text[start..end];
        let is_placeholder = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || c == '[');
        if text[..start].contains('"') && statement.split('%').skip(1).any(is_placeholder) {
            return line.refuse(start..end, Cause::Template);
        }
        let before = &text[..start];
        let is_known = column_starts(before).any(|at| {
            line.clear();
            let lands =
                read_prefix(text, &text[at..], line).is_some_and(|rest| column(text, rest.trim_ascii_start()) == start);
            lands
                && (line.bytes.is_empty()
                    || text[at..].starts_with("pgm[")
                    || encodes(statement, &line.bytes)
                    || before[..at].trim_ascii().is_empty())
        });
        if !is_known {
            line.clear();
            let label = before.trim_ascii_end().strip_suffix(':').and_then(|rest| last_label(rest, before));
            label.filter(|_| self.has_labels).inspect(|name| line.label(name));
        }
        line.text = Some(start..end);
        if line.bytes.is_empty() {
            annotated::read_comment(text, &text[end + find::before_comment(&text[end..]).len()..], line);
        }
        if line.bytes.is_empty() && line.role == Role::Plain {
            _ = read_bytes(text, before, statement, line) || read_bytes(text, &text[end..], statement, line);
        }
        if line.address.is_none() {
            let taken = line.words.first().map_or(start, |word| word.span.start.min(start));
            line.address = find::words(&text[..taken]).take(MOST_COLUMNS).filter_map(address).last();
        }
    }

    fn read_other(self, text: &str, line: &mut Line) {
        let code = find::before_comment(text);
        for at in column_starts(code) {
            line.clear();
            let rest = &text[at..];
            // Where the other lines are bare, a heading starts its line.
            let is_first = text[..at].trim_ascii().is_empty();
            annotated::read_at(text, rest, line);
            let is_wanted = match line.text.clone() {
                Some(span) => {
                    is_directive(&text[span])
                        && !text[..at].trim_ascii_end().ends_with(|c: char| c.is_ascii_lowercase())
                }
                None if line.bytes.is_empty() && line.labels.is_empty() => {
                    line.role != Role::Plain && (is_first || line.role != Role::Heading)
                }
                None if line.bytes.is_empty() => {
                    line.address.is_some() || line.role == Role::Heading && (is_first || rest.starts_with('<'))
                }
                None => rest.starts_with("pgm[") || is_first && !self.is_wave_dump,
            };
            if is_wanted {
                return;
            }
        }
        line.clear();
        let named = code.rmatch_indices(':').take(MOST_COLUMNS).find_map(|(at, _)| {
            let after = &code[at + 1..];
            let is_last =
                !after.contains(|c: char| c.is_ascii_alphabetic() || c.is_ascii_digit() && !self.ends.at_blank);
            last_label(&code[..at], code).filter(|_| is_last && !after.starts_with(|c: char| c.is_ascii_digit()))
        });
        let has_letters = code.contains(|c: char| c.is_ascii_alphabetic());
        let is_comment = code.len() < text.len() && (!code.ends_with(' ') || !has_letters || code.ends_with("  "));
        match named {
            _ if self.is_wave_dump && !code.trim_ascii().is_empty() => {
                line.refuse(columns(text, code.trim_ascii()), Cause::WaveState)
            }
            Some(name) => line.label(name),
            None if is_comment || !has_letters && runs::all(code).is_empty() => line.role = Role::Heading,
            None => line.refuse(columns(text, code.trim_ascii()), Cause::Prose),
        }
    }
}

fn is_directive(statement: &str) -> bool {
    let (name, rest) = split_word(statement);
    let is_name = name.strip_prefix('.').is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase()));
    is_name && (rest.is_empty() || rest.starts_with([' ', '\t']))
}

/// Where each of the first columns of `text` starts.
fn column_starts(text: &str) -> impl Iterator<Item = usize> {
    text.split_ascii_whitespace().take(MOST_COLUMNS).map(move |token| column(text, token))
}

/// The name at the end of `before`, unless it ends a phrase or a path.
fn last_label<'a>(before: &'a str, line: &str) -> Option<&'a str> {
    let name = find::words(before).last().filter(|name| before.ends_with(name))?;
    let rest = &line[..column(line, name)];
    let ends_phrase =
        rest.strip_suffix(' ').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_alphabetic() && c != 'Z'));
    let is_name = !name.starts_with(|c: char| c.is_ascii_digit()) && !is_operand_name(name);
    (is_name && !ends_phrase && !rest.ends_with(['/', '-'])).then_some(name)
}

/// The value of a column that is written as addresses are, and as counts are not.
fn address(word: &str) -> Option<u64> {
    let number = digits(word);
    hex(number).filter(|_| word.starts_with('0') && (number.len() >= 4 || number.len() < word.len()))
}

/// Takes hex in `part` as the bytes, if it encodes `statement`. An address may lead the run.
fn read_bytes(text: &str, part: &str, statement: &str, line: &mut Line) -> bool {
    for run in runs::all(part).iter().take(MOST_COLUMNS) {
        let width = run.width();
        for (skipped, spelling) in
            [(0, Spelling::Number), (1, Spelling::Number), (0, Spelling::Memory), (1, Spelling::Memory)]
        {
            let fits = |word: &&str| word.len() == width || (spelling == Spelling::Number && width <= 8);
            for word in run.groups.iter().skip(skipped).take(LONGEST).map(|group| digits(group)).take_while(fits) {
                match hex(word).filter(|_| spelling == Spelling::Number) {
                    Some(value) => line.push(value, columns(text, word), width / 2, spelling),
                    None => line.push_memory(word, column(text, word)),
                }
            }
            if let Some(size) = annotated::encoded_size(statement, &line.bytes).filter(|size| size % (width / 2) == 0) {
                line.bytes.truncate(size);
                line.words.truncate(2 * size / width);
                return true;
            }
            line.clear_bytes();
        }
    }
    false
}

/// Whether the numbers beside instructions, each with the size of its bytes if any, step as addresses do.
fn are_addresses(places: &[(u64, usize)]) -> bool {
    let fits = |pair: &&[(u64, usize)]| match (pair[1].0.wrapping_sub(pair[0].0), pair[0].1) {
        (step, 0) => (4..=LONGEST as u64).contains(&step),
        (step, size) => step == size as u64,
    };
    let is_aligned = places.iter().all(|place| place.0.is_multiple_of(4));
    is_aligned && (places.len() < 2 || 3 * places.windows(2).filter(fits).count() >= places.len() - 1)
}
