//! Decides from a sample whether the code stands among columns. One odd line in source is a typing mistake, so it takes
//! most of the lines, or the marks of a compiler's message or a wave dump.

use super::annotated::{self, encodes};
use super::arrays::starts_array;
use super::columns::Columns;
use super::find::{self, Ends};
use super::line::{Cause, Line, Role};
use super::lit;
use super::margin::Margin;
use super::rows::{Rows, looks_like_hex, tokens};
use super::runs;
use super::source::hex_words;
use super::syntax::{column, digits, is_hex, is_instruction, is_operand_name, split_labels, split_word};
use crate::code::ByteOrder;
use crate::isa::Mnemonic;
use alloc::{borrow::Cow, vec::Vec};

/// What to keep of each line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Frame {
    /// All of it.
    #[default]
    Whole,
    /// The source after a margin.
    Margin(Margin),
    /// The instruction, with its address and bytes. Other lines are skipped.
    Columns(Columns),
    /// The dwords or the bytes.
    Hex,
    /// The lines of hex. The instruction above or below each only says the same.
    HexLines,
    /// The instructions in the checks of a test for `llc`.
    Checks,
}

/// How many lines of the sample look like what.
#[derive(Default)]
pub(super) struct Survey<'a> {
    /// Instructions with only labels and comments around them.
    plain: usize,
    /// Instructions in a listing that needs no search.
    listed: usize,
    /// The other instructions: the line, and where in it each starts.
    framed: Vec<(&'a str, usize)>,
    /// Instructions with a column after them, and those for which that is all that is odd.
    trailed: usize,
    only_trailed: usize,
    /// Instructions with the label of the one before, which is then a log's tag.
    tagged: usize,
    has_commas: bool,
    /// Whether some line would have a column after it, if another line had.
    has_doubts: bool,
    directives: usize,
    messages: usize,
    counters: usize,
    pub registers: usize,
}

/// The lines that are not blank, and not in a block comment.
pub(super) fn outside_comments<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let mut in_comment = false;
    lines.filter(move |text| {
        let was_in_comment = in_comment;
        in_comment = match in_comment {
            true => !text.contains("*/"),
            false => find::before_comment(text).rsplit_once("/*").is_some_and(|(_, rest)| !rest.contains("*/")),
        };
        !was_in_comment && !text.trim_ascii().is_empty()
    })
}

fn is_directive(code: &str) -> bool {
    code.strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// Whether a line is `file:1:2: error: …`, or the caret under the line that it quotes.
fn is_message(code: &str) -> bool {
    let has_place =
        |level| code.split_once(level).is_some_and(|(place, _)| place.ends_with(|c: char| c.is_ascii_digit()));
    [": error: ", ": warning: ", ": note: "].into_iter().any(has_place)
        || code.contains('^') && code.chars().all(|c| "^~| \t".contains(c))
}

/// Whether a line is `s4: 0000ffff`, or one of umr's rows of registers.
fn is_register_row(code: &str) -> bool {
    let (name, rest) = split_word(code);
    let value = digits(split_word(rest.trim_start_matches([':', ' '])).0);
    ["GPRS[", "SQ_WAVE_STATUS:", "WAVE# WAVE_STATUS", "Wave_Status["].iter().any(|mark| code.contains(mark))
        || is_operand_name(name) && rest.starts_with(':') && value.len() >= 8 && is_hex(value)
}

impl<'a> Survey<'a> {
    pub fn of(lines: &'a [Cow<'_, str>]) -> Self {
        let mut survey = Self::default();
        let mut line = Line::default();
        let mut last_label = "";
        let mut doubtful = 0;
        let mut only_doubtful = 0;
        for text in outside_comments(lines.iter().map(|line| &**line)) {
            let code = find::before_comment(text).trim_ascii();
            let (labels, statement) = split_labels(code);
            // `gemm.s:120:` would pass for two labels.
            let has_place = labels.split(':').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
            let is_number = labels.starts_with(|c: char| c.is_ascii_digit());
            if is_directive(statement) {
                survey.directives += usize::from(!has_place && !is_number);
                continue;
            }
            let Some(start) = find::start(text) else {
                survey.messages += usize::from(is_message(code));
                survey.registers += usize::from(is_register_row(code));
                survey.counters += usize::from(code.contains("pc=0x") || code.contains("PC: 0x"));
                continue;
            };
            line.clear();
            annotated::read(text, &mut line);
            let is_read = line.text.as_ref().is_some_and(|span| span.start == start);
            let end = find::end(text, start, Ends { at_column: true, at_blank: true, at_comma: false });
            let after = find::before_comment(&text[end..]).trim_ascii();
            let before = text[..start].trim_ascii();
            // A symbol's name may stand in quotes, as an operand or as a label.
            let is_symbol = text[end..].starts_with(" \"") && before.matches('"').count().is_multiple_of(2);
            let is_quoted_label = before.starts_with('"') && before.ends_with("\":");
            let has_more = !is_symbol && !after.is_empty() && !after.starts_with("/*") && after != "\\";
            // `1 | 2` may be an expression. It is two columns only if other lines have columns there too.
            let may_go_on = has_more && !before.ends_with(['|', '"', '`']) && text[start..end].contains([' ', '\t']);
            let is_doubtful = may_go_on && find::may_assemble(find::before_comment(&text[start..]).trim_ascii());
            let is_trailed = has_more && !is_doubtful;
            doubtful += usize::from(is_doubtful);
            // No label has leading zeros or hex digits.
            let has_place = has_place
                || (is_number
                    && (labels.starts_with('0') && labels.len() > 2
                        || labels.contains(|c: char| c.is_ascii_alphabetic()))
                    && line.address.is_none());
            survey.messages += usize::from(after.starts_with("<==") || after.starts_with("<--"));
            survey.trailed += usize::from(is_trailed);
            survey.has_commas |= before.ends_with(',') || after.starts_with("\",") || after.starts_with(',');
            let is_comment = before.starts_with("/*") && before.ends_with("*/");
            if is_read && (line.address.is_some() || !line.bytes.is_empty()) && !is_trailed && !has_place {
                survey.listed += 1;
            } else if (is_read || is_comment || is_quoted_label) && !has_place {
                let is_tag = !labels.is_empty() && !is_number && labels == last_label;
                survey.tagged += usize::from(is_tag);
                survey.only_trailed += usize::from(is_trailed);
                survey.plain += usize::from(!has_more && !is_tag && !is_number);
                only_doubtful += usize::from(is_doubtful);
            } else if Mnemonic::from_typed(split_word(&text[start..]).0).is_some() {
                survey.framed.push((text, start));
            }
            last_label = labels;
        }
        if survey.trailed > 0 {
            survey.trailed += doubtful;
            survey.only_trailed += only_doubtful;
        } else {
            survey.plain += only_doubtful;
            survey.has_doubts = doubtful > 0;
        }
        survey
    }

    pub fn has_instructions(&self) -> bool {
        self.plain + self.listed + self.framed.len() + self.only_trailed + self.tagged > 0
    }

    pub fn is_one_plain_line(&self) -> bool {
        self.plain == 1 && !self.has_commas && !self.has_doubts
    }

    pub fn frame(&self, lines: &[Cow<'_, str>]) -> Frame {
        let lines: Vec<&str> = outside_comments(lines.iter().map(|line| &**line)).collect();
        let is_wave_dump = self.registers > 0 || self.counters > 0 && self.has_instructions();
        let is_report = (is_wave_dump || self.messages > 0) && self.directives == 0;
        if !is_report && self.has_instructions() && self.listed + self.directives == 0 && echoes(&lines) {
            return Frame::HexLines;
        }
        if !self.has_instructions() && self.directives == 0 && has_only_checks(&lines) {
            return Frame::Checks;
        }
        if !is_report && !self.has_columns() {
            let has_hex = !self.has_instructions() && self.directives == 0 && has_framed_hex(&lines);
            return if has_hex { Frame::Hex } else { Frame::Whole };
        }
        let count = self.plain + self.listed + self.framed.len() + self.only_trailed + self.tagged;
        let ends = Ends {
            at_column: self.trailed > 0 || self.has_commas,
            at_blank: count > 1 && 2 * self.trailed > count,
            at_comma: self.has_commas,
        };
        let columns = Columns::new(&lines, ends, is_wave_dump);
        match self.margin(&lines, columns).filter(|_| !is_report) {
            Some(margin) => Frame::Margin(margin),
            None => Frame::Columns(columns),
        }
    }

    fn has_columns(&self) -> bool {
        // A word before an instruction may be a label that lacks its colon, or a macro.
        let is_bare = |&(text, start): &(&str, usize)| {
            let before = text[..start].trim_ascii();
            let is_word = before.starts_with(|c: char| c.is_ascii_alphabetic()) && split_word(before).1.is_empty();
            is_word || before.len() == 1 && !"|\"'-*<".contains(before) && !is_hex(before)
        };
        let odd = self.framed.len() + self.only_trailed + self.tagged;
        let is_sure = self.framed.iter().any(|line| !is_bare(line));
        let is_unanimous = odd > 1 && self.plain == 0;
        let is_tagged = self.tagged > 0 && self.plain == 1;
        // With a directive it is source, in which a macro may take a mnemonic among its arguments.
        self.directives == 0 && (is_tagged || is_unanimous || (is_sure && odd > self.plain))
    }

    /// The margin, if it is all that keeps the text from being source.
    fn margin(&self, lines: &[&str], columns: Columns) -> Option<Margin> {
        let mut margins = self.framed.iter().map(|&(text, start)| &text[..start]);
        let margin = Margin::of(margins.clone().min_by_key(|before| before.trim_ascii().len())?);
        let mut line = Line::default();
        let mut has_directives = false;
        let mut has_other_lines = false;
        for text in lines {
            let code = find::before_comment(&text[margin.width(text)?..]).trim_ascii();
            let statement = split_labels(code).1;
            has_directives |= is_directive(statement);
            has_other_lines |= !statement.is_empty() && !is_instruction(statement);
            line.clear();
            columns.read(text, &mut line);
            let is_in_margin = |span: &core::ops::Range<usize>| span.start < column(text, code);
            if line.words.first().is_some_and(|word| is_in_margin(&word.span))
                || line.address.is_some() && line.bytes.is_empty()
            {
                return None;
            }
        }
        let is_table = (self.trailed > 0 && !has_directives) || margins.any(|before| before.contains('"'));
        (!is_table && !self.has_commas && (has_directives || !has_other_lines)).then_some(margin)
    }
}

/// Whether checks have instructions, and no bytes stand in them or beside them.
fn has_only_checks(lines: &[&str]) -> bool {
    let has_bytes = |text: &&str| text.contains("encoding: [") || looks_like_hex(text) || starts_array(text);
    lines.iter().any(|text| lit::checked_code(text).is_some_and(is_instruction)) && !lines.iter().any(has_bytes)
}

/// Whether every instruction has a line of its own bytes next to it.
fn echoes(lines: &[&str]) -> bool {
    let is_echoed = |at: usize, start: usize| {
        let neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| lines.get(at));
        let mut bytes = neighbours.map(|text| hex_words(text).bytes).filter(|bytes| !bytes.is_empty());
        bytes.any(|bytes| encodes(&lines[at][start..], &bytes))
    };
    let mut starts = (0..lines.len()).filter_map(|at| Some((at, find::start(lines[at])?)));
    starts.clone().count() > 1 && starts.all(|(at, start)| is_echoed(at, start))
}

/// Whether most of the lines that hold hex can be read only by finding it.
fn has_framed_hex(lines: &[&str]) -> bool {
    let mut line = Line::default();
    let mut framed = 0;
    let mut plain = 0;
    // No language writes a number so.
    let is_bare = |run: &runs::Run<'_>| {
        !run.groups[0].starts_with("0x") && run.groups.iter().any(|group| group.parse::<u64>().is_err())
    };
    for text in lines {
        let code = find::before_comment(text);
        let run = runs::best(code);
        if starts_array(code) && (code.contains(['"', '\'']) || !run.as_ref().is_some_and(is_bare)) {
            return false;
        }
        let Some(run) = run else { continue };
        if code.contains("| llvm-mc") {
            return true;
        }
        // How many bytes the plain reader finds, if it can read the line.
        let mut size = |radix| {
            line.clear();
            Rows { radix, ..Rows::bare(ByteOrder::Number, 1) }.read(text, &mut line);
            match line.role {
                Role::Plain => Some(line.bytes.len()),
                Role::Heading | Role::Unread(_, Cause::Binary) => Some(run.size()),
                _ => None,
            }
        };
        let first = split_word(code.trim_ascii_start()).0;
        let may_be_address = digits(first).len() >= 4 && first.starts_with('0') || code.contains(':');
        let starts_line = run.span(code).start == column(code, first);
        let is_list = tokens(text).all(|token| token.starts_with("0x")) && !code.contains('|');
        let is_only_run = size(None) == Some(run.size());
        let is_row =
            may_be_address && size(Some(16)).is_some_and(|size| (size..=size + run.width() / 2).contains(&run.size()));
        let is_plain = is_list || is_only_run || is_row || (run.is_damaged && starts_line);
        *(if is_plain { &mut plain } else { &mut framed }) += 1;
    }
    framed > plain
}
