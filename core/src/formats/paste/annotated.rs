//! Reads a line of a listing: an instruction's text, with its address or its bytes before it or in a comment.

use super::line::{Cause, Line, Role, Spelling};
use super::lit;
use super::syntax::{
    columns, demangled_label, digits, hex, is_ellipsis, is_hex, is_instruction, split_comment, split_labels, split_word,
};
use crate::codec::Instruction;
use crate::formats::fit;
use crate::isa::Mnemonic;

pub(crate) fn read(text: &str, line: &mut Line) {
    read_at(text, text, line);
}

/// Reads `rest`, which is the end of `text`.
pub(super) fn read_at(text: &str, rest: &str, line: &mut Line) {
    let trimmed = rest.trim_ascii();
    if trimmed.is_empty() || read_heading(text, rest, line) || read_elision(text, trimmed, line) {
        return;
    }
    let rest = read_prefix(text, without_mark(trimmed), line).unwrap_or_else(|| {
        line.clear();
        trimmed
    });
    let (mut statement, comment) = split_comment(rest);
    if let Some(name) = demangled_label(statement) {
        line.label(name);
        line.role = Role::Heading;
        return;
    }
    if let (labels, after) = split_labels(statement)
        && (after.trim_ascii().is_empty() || is_instruction(after))
    {
        line.labels.extend(labels.split_terminator(':').map(|name| (0, name.trim_ascii().into())));
        statement = after;
    }
    let statement = statement.trim_ascii();
    if !statement.is_empty() {
        line.text = Some(columns(text, statement));
        if line.bytes.is_empty() {
            read_comment(text, comment, line);
        }
        let is_narrow = matches!(split_word(statement).0, ".short" | ".byte" | ".ascii" | ".asciz");
        let is_narrow_data = is_narrow && !line.bytes.is_empty() && !crate::code::marks::marks_code(comment);
        if statement.starts_with('.') && (comment.starts_with("; data") || is_narrow_data) {
            line.role = Role::Data;
        } else if statement.starts_with(".fill") && line.address.is_some() {
            line.role = Role::RepeatToAddress;
        }
    }
}

/// `text` without the mark that debuggers put where a wave stands.
pub(super) fn without_mark(text: &str) -> &str {
    ["=>", "->", "* "].iter().find_map(|mark| text.strip_prefix(mark)).unwrap_or(text).trim_ascii_start()
}

/// The size of the instruction at the start of `bytes`, if it has the mnemonic of `statement` on some generation.
pub(super) fn encoded_size(statement: &str, bytes: &[u8]) -> Option<usize> {
    let mnemonic = Mnemonic::from_typed(split_word(statement).0).filter(|_| bytes.len() >= 4)?;
    fit::generations().find_map(|target| {
        let name = mnemonic.on(target.processor())?.name();
        let instruction = Instruction::decode(target, bytes);
        (instruction.mnemonic() == Some(name)).then(|| instruction.bytes().len())
    })
}

pub(super) fn encodes(statement: &str, bytes: &[u8]) -> bool {
    encoded_size(statement, bytes).is_some()
}

/// Reads an encoding that stands in a comment of its own, as in LLVM's tests.
pub(crate) fn read_check(text: &str, line: &mut Line) {
    if let Some((before, list)) = text.split_once("encoding: [") {
        read_encoding(text, list, line);
        let pattern = lit::check(before).map_or(lit::comment(before).unwrap_or_default(), |check| check.1);
        let statement = split_comment(pattern).0.trim_ascii();
        if is_instruction(statement)
            && line.role == Role::Plain
            && !statement.contains("{{")
            && !statement.contains("[[")
        {
            line.text = Some(columns(text, statement));
        }
    }
}

/// Recognises what tools and shells write around their output, in `rest`, which is the end of `text`.
pub(super) fn read_heading(text: &str, rest: &str, line: &mut Line) -> bool {
    const SECTIONS: [&str; 3] = ["Disassembly of section ", "Contents of section ", "Hex dump of section "];
    const FACTS: [&str; 5] = ["type", "asic", "sgpr_count", "vgpr_count", "wave_size"];
    const STARTS: [&str; 7] = ["$ ", "(gdb)", "(rocgdb)", "End of ", "Address range ", "shader ", "^ "];
    let trimmed = rest.trim_ascii();
    if let Some(name) = SECTIONS.iter().find_map(|start| trimmed.strip_prefix(start)) {
        line.role = Role::Section(columns(text, name.trim_matches([':', '\''])));
    } else if let Some(rest) = trimmed.strip_prefix("Dump of assembler code") {
        rest.strip_prefix(" for function ").inspect(|name| line.label(name.trim_end_matches(':')));
        line.role = Role::Heading;
    } else if let Some(name) = trimmed.strip_prefix('<').and_then(|rest| rest.strip_suffix(">:")) {
        line.label(name);
        line.role = Role::Heading;
    } else if STARTS.iter().any(|start| trimmed.starts_with(start))
        || trimmed.split_once('(').is_some_and(|(name, _)| FACTS.contains(&name))
        || (trimmed.starts_with('0') && trimmed.contains(" R_AMDGPU_"))
        || matches!(trimmed, "end" | "end_shader")
        || trimmed.rsplit_once(' ').is_some_and(|(start, _)| start.ends_with("file format"))
    {
        line.role = Role::Heading;
    }
    line.role != Role::Plain
}

fn read_elision(whole: &str, text: &str, line: &mut Line) -> bool {
    if is_ellipsis(text) {
        // objdump indents its dots deeply. Those that people type stand for code.
        let is_objdumps = whole.contains("\t\t...") || whole.contains("        ...");
        line.role = if is_objdumps { Role::ZerosToAddress } else { Role::Heading };
    } else if let Some(count) = text.strip_prefix("(then repeated ").and_then(|rest| split_word(rest).0.parse().ok()) {
        line.role = Role::Repeat(count);
    }
    line.role != Role::Plain
}

/// Reads an address and bytes before the text, and returns what follows them.
pub(super) fn read_prefix<'a>(text: &str, rest: &'a str, line: &mut Line) -> Option<&'a str> {
    if let Some(rest) = rest.strip_prefix("/*") {
        let (inside, after) = rest.split_once("*/")?;
        let left = read_words(text, read_address(inside.trim_ascii(), line).unwrap_or(inside), line);
        let is_encoding =
            inside.trim_ascii().len() >= 8 && line.words.iter().all(|word| word.size == 4 || line.address.is_some());
        return (left.is_empty() && is_encoding && !after.trim_ascii().is_empty()).then_some(after);
    }
    if let Some(rest) = rest.strip_prefix("pgm[") {
        let (place, after) = rest.split_once(']')?;
        let mut terms = place.rsplit('@').next()?.split('+').map(|term| hex(digits(term.trim_ascii())));
        line.address = terms.try_fold(0u64, |sum, term| Some(sum.wrapping_add(term?)));
        return Some(read_words(text, after.trim_ascii_start().strip_prefix('=')?, line));
    }
    let after_address = read_address(rest, line);
    let after = read_words(text, after_address.unwrap_or(rest), line);
    // `0000 <name>:` is a heading, but `10:` may be a numeric label, and `beef:` a named one.
    let has_symbol = rest[..rest.len() - after.len()].contains('<');
    // A line number or a count may look like a byte or a dword.
    let is_foreign = || Mnemonic::from_typed(split_word(after).0).is_none() && line.bytes.len().is_multiple_of(4);
    let has_bytes = !line.bytes.is_empty() && (after_address.is_some() || is_foreign() || encodes(after, &line.bytes));
    let is_long = split_word(rest).0.len() >= 6 && line.address.is_some_and(|address| address.is_multiple_of(4));
    let is_certain = has_symbol
        || has_bytes
        || (is_long
            && line.bytes.is_empty()
            && (rest.starts_with('0') || !is_instruction(after) || split_word(rest).0.len() > 6));
    let is_code = (is_instruction(after) && line.bytes.len().is_multiple_of(4)) || is_data_directive(after);
    // llvm-objdump dumps an object among the code in rows of up to eight bytes, with their characters.
    let is_row = line.words.iter().all(|word| word.size == 1) && (1..=line.bytes.len().min(8)).contains(&after.len());
    if !is_code && is_row && after_address.is_some() {
        line.role = Role::Data;
        return Some("");
    }
    (is_certain && (is_code || (after.is_empty() && after_address.is_some()))).then_some(after)
}

/// The directives that disassemblers write. Any other dot after bytes starts a dump's column of characters.
fn is_data_directive(text: &str) -> bool {
    matches!(split_word(text).0, ".long" | ".int" | ".word" | ".short" | ".byte" | ".fill")
}

/// Reads `1f0:`, `0x1f0 <name+16>:`, or an address too long or too short to be a dword.
pub(crate) fn read_address<'a>(text: &'a str, line: &mut Line) -> Option<&'a str> {
    let (token, rest) = split_word(text);
    let address = hex(digits(token))?;
    let rest = rest.trim_ascii_start();
    let rest = if let Some(rest) = rest.strip_prefix('<') {
        let (symbol, rest) = rest.rsplit_once(">:")?;
        let name = match symbol.rsplit_once('+') {
            Some((name, "0")) => name,
            Some((_, offset)) if is_hex(digits(offset)) => "",
            _ => symbol,
        };
        if !name.is_empty() {
            line.label(name);
        }
        rest
    } else if let Some(rest) = rest.strip_prefix(':') {
        rest
    } else if matches!(digits(token).len(), 4..=7 | 9..=16) && digits(token).starts_with('0') {
        rest
    } else {
        return None;
    };
    line.address = Some(address);
    Some(rest.trim_ascii_start())
}

/// Reads dwords and bytes, and returns what follows them.
fn read_words<'a>(text: &str, mut rest: &'a str, line: &mut Line) -> &'a str {
    loop {
        rest = rest.trim_ascii_start();
        let (token, after) = split_word(rest);
        let word = digits(token);
        match hex(word) {
            Some(value) if matches!(word.len(), 2 | 8) && !after.starts_with(':') => {
                line.push(value, columns(text, word), word.len() / 2, Spelling::Number);
            }
            _ => return rest,
        }
        rest = after;
    }
}

/// Tries the first few comments of the line, since a remark may come before the bytes.
pub(super) fn read_comment(text: &str, mut comment: &str, line: &mut Line) {
    let prefix_address = line.address;
    for _ in 0..8 {
        if comment.is_empty() {
            return;
        }
        let body = comment.trim_start_matches([';', '#', '/', ' ', '\t']);
        if let Some(list) = body.strip_prefix("encoding: [") {
            return read_encoding(text, list, line);
        }
        let labels = line.labels.len();
        // A short number and a colon start many a remark.
        let after_address = (split_word(body).0.len() >= 4).then(|| read_address(body, line)).flatten();
        line.labels.truncate(labels);
        let words = after_address.unwrap_or(body);
        let mut after = read_words(text, words, line);
        // amdgpu-dis writes what is left of data as one shorter number.
        let is_data = line.text.as_ref().is_some_and(|span| text[span.clone()].starts_with('.'));
        if let (word, rest) = split_word(after)
            && let Some(value) = hex(word).filter(|_| is_data && after_address.is_some() && matches!(word.len(), 4 | 6))
        {
            line.push(value, columns(text, word), word.len() / 2, Spelling::Number);
            after = rest;
        }
        let stray = split_word(after).0;
        if after_address.is_some() && stray.len() > 2 && is_hex(&stray[..3]) {
            line.clear_bytes();
            return line.refuse(columns(text, stray), Cause::NotDword);
        }
        // Without an address, only bare dwords are an encoding: `; 0x3f800000` is somebody's remark on a constant.
        let is_dwords = line.words.iter().all(|word| word.size == 4) && !words.starts_with("0x");
        let ends_well = after.is_empty() || after.starts_with("[PC=");
        if !line.bytes.is_empty() && (after_address.is_some() || (is_dwords && ends_well)) {
            let counter = after.strip_prefix("[PC=").and_then(|rest| hex(digits(split_word(rest).0)));
            line.address = line.address.or(counter);
            return;
        }
        line.address = prefix_address;
        line.clear_bytes();
        comment = split_comment(body).1;
    }
}

/// Reads the list of `llvm-mc -show-encoding`, where a letter stands for a byte that a fixup will fill.
fn read_encoding(text: &str, list: &str, line: &mut Line) {
    let (list, closed) = list.split_once(']').map_or((list, false), |(list, _)| (list, true));
    for token in list.split(',').map(str::trim_ascii) {
        let is_fixup = matches!(token.as_bytes(), [b'A'..=b'Z']);
        let value = if is_fixup { Some(0) } else { hex(digits(token)).filter(|&value| value < 256) };
        let Some(value) = value.filter(|_| closed) else {
            line.clear_bytes();
            return line.refuse(columns(text, token), Cause::BadEscape);
        };
        if is_fixup {
            line.role = Role::Fixup;
        }
        line.push(value, columns(text, digits(token)), 1, Spelling::Number);
    }
}
