//! Bytes in the forms that other tools take.

use crate::json::to_js;
use std::ops::Range;
use wavebits_core::code::Shape;
use wavebits_core::document::{Document, FinalBytes, Item, llvm_test};
use wavebits_core::explain::diagram::dwords;
use wavebits_core::{Diagnostic, Instruction, Level};

/// JSON takes a few kilobytes an instruction, so more would be too large for the clipboard.
const MOST_EXPLAINED: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Export {
    Bytes,
    Dwords,
    Long,
    Array,
    Json,
    LlvmTest,
}

impl Export {
    /// Each form, its name, and a sample of its output.
    pub const ALL: [(Self, &str, &str); 6] = [
        (Self::Bytes, "Bytes", "0x00,0x00,0x81,0xbf"),
        (Self::Dwords, "Dwords", "BF810000"),
        (Self::Long, ".long", ".long 0xbf810000"),
        (Self::Array, "C array", "uint32_t code[]"),
        (Self::Json, "JSON", "every field"),
        (Self::LlvmTest, "LLVM test", "// CHECK: …"),
    ];
}

/// The first of `lines` whose bytes are missing or wrong. An illegal instruction in hex still has its bytes.
pub fn first_error(document: &Document, lines: Range<usize>) -> Option<usize> {
    let with_problems =
        std::iter::successors(document.next_problem(lines.start), |line| document.next_problem(line + 1));
    with_problems.take_while(|line| lines.contains(line)).find(|&line| {
        let is_error = document.problems_on(line).iter().any(|problem| problem.level == Level::Error);
        is_error && (document.shape() == Shape::Assembly || document.items_on(line).is_empty())
    })
}

/// Says why nothing was `done`.
pub fn refusal(done: &str, error: &Diagnostic) -> String {
    format!("Nothing was {done}, since line {} has an error: {}.", error.line + 1, error.message)
}

fn bytes(bytes: &[u8], between: &str) -> String {
    bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(between)
}

/// As dwords, or as bytes if `whole` is false.
fn numbers(all: &[u8], whole: bool) -> String {
    let dword = |word: &str| format!("0x{}", word.to_ascii_lowercase());
    if whole { dwords(all).split(' ').map(dword).collect::<Vec<_>>().join(", ") } else { bytes(all, ", ") }
}

fn json(document: &Document, index: usize) -> String {
    let object = |piece| js_sys::JSON::stringify(&to_js(&piece)).ok()?.as_string();
    document.explain_pieces(index).filter_map(object).collect::<Vec<_>>().join("\n")
}

fn export(document: &Document, finals: &FinalBytes, items: &[Item<'_>], form: Export) -> String {
    let items = || items.iter().copied();
    let is_whole = |item: Item<'_>| item.bytes().len().is_multiple_of(4);
    let whole = items().all(is_whole);
    let text =
        |item: Item<'_>| item.instruction().map(|_| Instruction::decode(item.target(), finals.of(item)).to_string());
    let comment = |item: Item<'_>| text(item).map(|text| format!(" // {text}")).unwrap_or_default();
    let line = |item: Item<'_>| match (form, finals.of(item)) {
        (Export::Bytes, own) => bytes(own, ","),
        (Export::Dwords, own) => dwords(own),
        (Export::Long, own) if is_whole(item) => format!(".long {}{}", numbers(own, true), comment(item)),
        (Export::Long, own) => format!(".byte {}", numbers(own, false)),
        (Export::Array, own) => format!("    {},{}", numbers(own, whole), comment(item)),
        (Export::Json, _) => json(document, item.index()),
        (Export::LlvmTest, _) => String::new(),
    };
    let body = items().map(line).collect::<Vec<_>>().join("\n");
    match form {
        Export::Array => format!("static const uint{}_t code[] = {{\n{body}\n}};", if whole { 32 } else { 8 }),
        Export::LlvmTest => llvm_test(&items().map(|item| (item, finals.of(item))).collect::<Vec<_>>()),
        _ => body,
    }
}

/// The text to copy, or why there is none. `lines` are those whose errors count.
fn export_part(document: &Document, items: Range<usize>, lines: Range<usize>, form: Export) -> Result<String, String> {
    let finals = document.final_bytes();
    // JSON has a note wherever the linker has yet to fill something in.
    let counts = |line: usize| {
        lines.contains(&line) && (form != Export::Json || first_error(document, line..line + 1).is_some())
    };
    if let Some(error) = finals.errors().iter().find(|error| counts(error.line)) {
        return Err(refusal("copied", error) + " Mend it, or select other lines.");
    }
    let mut items: Vec<_> = items.filter_map(|index| document.item(index)).collect();
    // A descriptor is no part of the code, but can be copied by itself.
    if items.iter().any(|item| item.is_in_code()) {
        items.retain(|item| item.is_in_code());
    }
    if items.is_empty() {
        Err("There are no bytes to copy.".into())
    } else if form == Export::Json && items.len() > MOST_EXPLAINED {
        Err("JSON is copied for at most 20,000 instructions. `wavebits explain --json` has no limit.".into())
    } else {
        Ok(export(document, &finals, &items, form))
    }
}

pub fn export_item(document: &Document, item: usize, form: Export) -> Result<String, String> {
    let line = document.item(item).map_or(0, Item::line);
    export_part(document, item..item + 1, line..line + 1, form)
}

pub fn export_lines(document: &Document, lines: Range<usize>, form: Export) -> Result<String, String> {
    export_part(document, document.items_on(lines.start).start..document.items_on(lines.end - 1).end, lines, form)
}
