//! Bytes in the forms that other tools take.

use super::{Effect, Session};
use crate::platform::to_js;
use std::ops::Range;
use wavebits_core::diagram::dwords;
use wavebits_core::document::{Document, Item};

/// JSON takes a few kilobytes an instruction, and the clipboard is no place for more.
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
    /// Each with its name, and what it looks like.
    pub const ALL: [(Self, &str, &str); 6] = [
        (Self::Bytes, "Bytes", "0x00,0x00,0x81,0xbf"),
        (Self::Dwords, "Dwords", "BF810000"),
        (Self::Long, ".long", ".long 0xbf810000"),
        (Self::Array, "C array", "uint32_t code[]"),
        (Self::Json, "JSON", "every field"),
        (Self::LlvmTest, "LLVM test", "// CHECK: …"),
    ];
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

impl Session {
    pub(super) fn copy(&mut self, form: Export, everything: bool) {
        let inspected = self.subject().map_or(0..0, |subject| subject.item..subject.item + 1);
        let items = if everything { 0..self.document.item_count() } else { self.selected_items().unwrap_or(inspected) };
        if items.is_empty() {
            self.tell("There are no bytes to copy.".into());
        } else if form == Export::Json && items.len() > MOST_EXPLAINED {
            self.tell("JSON is copied for at most 20,000 instructions. `wavebits explain --json` has no limit.".into());
        } else {
            self.effects.push(Effect::Copy(export(&self.document, items, form), "the code"));
        }
    }

    pub(super) fn save(&mut self) {
        let stem = self.files.name.rsplit_once('.').map_or("code", |name| name.0);
        self.effects.push(Effect::Save(format!("{stem}.text.bin"), self.document.bytes().to_vec()));
        if self.document.totals().errors > 0 {
            self.tell("The lines with errors gave no bytes.".into());
        }
    }
}
