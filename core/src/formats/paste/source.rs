//! Makes assembly of a paste. Every line keeps its number, and its text keeps its columns.

use super::Layout;

use super::line::{Line, Role};
use super::rows::{Rows, looks_like_hex};
use super::syntax::{is_instruction, is_operand_name, split_comment, split_word};
use super::wrapping::plain_characters;
use crate::code::ByteOrder;
use crate::code::descriptor::ENTRY_ALIGNMENT;
use crate::code::marks;
use crate::codec::write_data;
use crate::formats::listing;
use crate::pace;
use alloc::{format, string::String};

const ALIGNMENT: &str = ".p2align 8";

/// The assembly in a paste.
pub(crate) struct Source {
    pub text: String,
    /// Whether some line depends on its neighbours, so that it cannot be converted alone.
    pub has_context: bool,
}

pub(crate) async fn convert(text: &str, layout: &Layout) -> Source {
    let mut wrapping = layout.wrapping;
    let mut line = Line::default();
    let mut source = Source { text: String::with_capacity(text.len()), has_context: wrapping.fenced };
    // The last dword that a listing showed, the address after it, and where the listing left out zeros.
    let mut dword = None;
    let mut next_address = None::<u64>;
    let mut zeros = None;
    // Whether the section started where a kernel could.
    let mut is_aligned = None;
    let mut is_in_yaml = false;
    for (number, text) in text.split('\n').enumerate() {
        pace::step(number).await;
        let out = &mut source.text;
        out.extend((number > 0).then_some('\n'));
        let text = wrapping.unwrap(text);
        let mut start = out.len();
        line.clear();
        // A key such as `0x2e12:` is no address.
        let directive = text.trim_ascii();
        is_in_yaml &= !directive.starts_with(".end_amdgpu_");
        if is_in_yaml && !layout.has_columns() {
            out.push_str(&text);
            continue;
        }
        is_in_yaml = directive.starts_with(".amdgpu_") && directive.ends_with("_metadata");
        source.has_context |= is_in_yaml && layout.has_annotations;
        if layout.has_annotations {
            layout.read_listed(&text, &mut line);
        }
        if let Some(address) = line.address {
            let is_entry = address.is_multiple_of(ENTRY_ALIGNMENT);
            // A heading may be a kernel's, whose entry must stay aligned. The blank line before it has room to say so.
            if is_entry
                && is_aligned == Some(true)
                && line.bytes.is_empty()
                && !line.labels.is_empty()
                && out.ends_with("\n\n")
            {
                out.insert_str(start - 1, ALIGNMENT);
                start += ALIGNMENT.len();
            }
            is_aligned = is_aligned.or(Some(is_entry));
        }
        is_aligned = is_aligned.filter(|_| !matches!(line.role, Role::Section(_)));
        match &line.role {
            Role::Section(name) => *out += &listing::section_directive(&text[name.clone()], true),
            Role::ZerosToAddress => zeros = Some(start),
            Role::Data if line.text.is_none() => write_data(&line.bytes, out),
            &Role::Repeat(count) if dword.is_some() => *out += &format!(".fill {count}, 4, {}", dword.unwrap_or(0)),
            _ if layout.has_columns() => annotation(&text, &line, out),
            _ if line.address.is_some() || !line.bytes.is_empty() || line.role == Role::Heading => {
                annotation(&text, &line, out)
            }
            _ if !hex_line(&text, out) => out.push_str(&text),
            _ => {}
        }
        lower_case(&mut out[start..]);
        source.has_context |= matches!(line.role, Role::ZerosToAddress | Role::Repeat(_));
        if let Some(address) = line.address {
            if let Some((at, count)) = zeros.take().zip(next_address.and_then(|next| address.checked_sub(next))) {
                out.insert_str(at, &format!(".fill {count}, 1, 0"));
            }
            next_address = Some(address.wrapping_add(line.bytes.len() as u64));
        }
        if !line.bytes.is_empty() {
            dword = line.bytes.as_slice().try_into().ok().map(u32::from_le_bytes);
        }
    }
    source
}

/// What [`convert`] makes of a statement, which has no margin and no annotation.
pub(crate) fn convert_statement(text: &str) -> String {
    let mut text = plain_characters(text).into_owned();
    lower_case(&mut text);
    text
}

/// The words of a line of hex that stands among instructions.
pub(crate) fn hex_words(text: &str) -> Line {
    let mut line = Line::default();
    Rows::bare(ByteOrder::Number, 1).read(text, &mut line);
    line
}

/// Keeps a listing's label and text, and drops its address and bytes.
fn annotation(text: &str, line: &Line, out: &mut String) {
    let start = out.len();
    for (_, name) in &line.labels {
        *out += &listing::identifier(name);
        out.push(':');
    }
    if let Some(span) = &line.text {
        out.extend((out.len() - start..span.start).map(|_| ' '));
        out.push_str(&text[span.clone()]);
        let comment = split_comment(&text[span.end..]).1;
        out.push_str(if marks::marks_code(comment) { comment } else { "" });
    }
}

/// Writes a line of dwords or bytes that stands among instructions as a directive, and says whether it was one.
fn hex_line(text: &str, out: &mut String) -> bool {
    let (word, rest) = split_word(text.trim_ascii_start().trim_start_matches('['));
    if !matches!(word.len(), 2 | 4 | 8 | 10)
        || rest.starts_with(':')
        || !word.contains(|c: char| c.is_ascii_digit() || c == 'f')
        || !looks_like_hex(text)
    {
        return false;
    }
    let line = hex_words(text);
    let is_code = !line.bytes.is_empty() && line.bytes.len().is_multiple_of(4);
    if is_code {
        write_data(&line.bytes, out);
        out.push_str(marks::MACHINE_CODE);
    }
    is_code
}

/// Lowers what LLVM wants in lower case, on a line that has no lower case at all. Symbols and named constants such as
/// `HW_REG_MODE` stay as they are.
fn lower_case(line: &mut str) {
    let start = line.len() - line.trim_ascii_start().len();
    if !line[start..].starts_with(|c: char| c.is_ascii_uppercase()) {
        return;
    }
    let code = split_comment(line).0;
    let (first, after) = split_word(&code[start..]);
    let after_label = after.strip_prefix(':').map(|rest| code.len() - rest.trim_ascii_start().len());
    let mut at = after_label.unwrap_or(start);
    let end = code.len();
    if first.is_empty()
        || !is_instruction(&code[at..])
        || code[at..].replace("0x", "").contains(|c: char| c.is_ascii_lowercase())
    {
        return;
    }
    let mut words = 0;
    while at < end {
        let (word, after) = split_word(&line[at..end]);
        if word.is_empty() {
            at += after.chars().next().map_or(1, char::len_utf8);
            continue;
        }
        let before = line[..at].trim_ascii_end();
        let follows_operand = words > 1
            && before.len() < at
            && before.ends_with(|c: char| c.is_ascii_alphanumeric() || "])|".contains(c));
        let is_lowered = words == 0
            || before.ends_with("::")
            || follows_operand
            || word.starts_with("0X")
            || (after.starts_with(['(', ':']) && !before.ends_with(['[', ':']))
            || is_operand_name(word);
        let size = word.len();
        if is_lowered {
            line[at..at + size].make_ascii_lowercase();
        }
        words += 1;
        at += size;
    }
}
