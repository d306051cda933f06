//! Bytes in the forms that other tools take.

use crate::json::to_js;
use std::ops::Range;
use wavebits_core::Level;
use wavebits_core::code::Shape;
use wavebits_core::document::{Document, Item};
use wavebits_core::explain::diagram::dwords;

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

fn bytes(item: Item<'_>, between: &str) -> String {
    item.bytes().iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(between)
}

/// As dwords, or as bytes if `whole` is false.
fn numbers(item: Item<'_>, whole: bool) -> String {
    let dword = |word: &str| format!("0x{}", word.to_ascii_lowercase());
    if whole { dwords(item.bytes()).split(' ').map(dword).collect::<Vec<_>>().join(", ") } else { bytes(item, ", ") }
}

fn json(document: &Document, index: usize) -> String {
    let object = |piece| js_sys::JSON::stringify(&to_js(&piece)).ok()?.as_string();
    document.explain_pieces(index).filter_map(object).collect::<Vec<_>>().join("\n")
}

fn export(document: &Document, indices: Range<usize>, form: Export) -> String {
    let items = || indices.clone().filter_map(|index| document.item(index));
    let is_whole = |item: Item<'_>| item.bytes().len().is_multiple_of(4);
    let whole = items().all(is_whole);
    let comment = |item: Item<'_>| item.instruction().map(|_| format!(" // {}", item.text())).unwrap_or_default();
    let line = |item: Item<'_>| match form {
        Export::Bytes => bytes(item, ","),
        Export::Dwords => dwords(item.bytes()),
        Export::Long if is_whole(item) => format!(".long {}{}", numbers(item, true), comment(item)),
        Export::Long => format!(".byte {}", numbers(item, false)),
        Export::Array => format!("    {},{}", numbers(item, whole), comment(item)),
        Export::Json => json(document, item.index()),
        Export::LlvmTest if item.instruction().is_none() => item.text(),
        Export::LlvmTest => format!("{0}\n// CHECK: {0} ; encoding: [{1}]", item.text(), bytes(item, ",")),
    };
    let body = items().map(line).collect::<Vec<_>>().join("\n");
    match form {
        Export::Array => format!("static const uint{}_t code[] = {{\n{body}\n}};", if whole { 32 } else { 8 }),
        Export::LlvmTest => {
            let target = items().next().map_or(document.target(), Item::target);
            format!("// RUN: llvm-mc -triple=amdgcn {target} -show-encoding %s | FileCheck %s\n{body}")
        }
        _ => body,
    }
}

/// The text to copy, or why there is none.
pub fn export_items(document: &Document, items: Range<usize>, form: Export) -> Result<String, String> {
    if items.is_empty() {
        Err("There are no bytes to copy.".into())
    } else if form == Export::Json && items.len() > MOST_EXPLAINED {
        Err("JSON is copied for at most 20,000 instructions. `wavebits explain --json` has no limit.".into())
    } else {
        Ok(export(document, items, form))
    }
}

pub fn export_lines(document: &Document, lines: Range<usize>, form: Export) -> Result<String, String> {
    if let Some(line) = first_error(document, lines.clone()) {
        return Err(format!(
            "Nothing was copied, since line {} has an error. Mend it, or select other lines.",
            line + 1
        ));
    }
    export_items(document, document.items_on(lines.start).start..document.items_on(lines.end - 1).end, form)
}
