//! Turns the fixes of `check` into edits of the text.

use super::{Document, Edit, Item};
use crate::analysis::Function;
use crate::analysis::check::{FindingKind, Fix};
use crate::asm::assemble_line;
use crate::code::ItemKind;
use crate::code::pc::{self, Use};
use crate::formats::paste::source::convert_statement;
use crate::isa::OpcodeTrait;
use crate::pace;
use crate::syntax::Level;
use alloc::{format, string::String, vec, vec::Vec};
use core::ops::Range;

/// A round mends one finding on each line, and a line seldom has more than three.
const MOST_ROUNDS: usize = 16;

const MOVES_CODE: &str =
    "there is no automatic fix, since a new instruction would spoil a distance that is written as a number";
const IS_ELSEWHERE: &str = "there is no automatic fix, since the instruction is not written out in this file";
const IS_WRAPPED: &str = "there is no automatic fix, since the line has a margin or columns that a new one would lack";

pub(super) struct Mender<'a> {
    document: &'a Document,
    /// For each item, whether an instruction before it would change a distance that no label holds.
    is_pinned: Vec<bool>,
    may_have_numeric_branch: bool,
}

impl<'a> Mender<'a> {
    /// For the fixes in `functions`. It is `None` where the bytes are the truth.
    pub async fn new(document: &'a Document, functions: &[Function]) -> Option<Self> {
        document.program()?;
        let mut changes = vec![0i32; document.item_count() + 2];
        let bytes = functions.first()?.bytes.start..functions.last()?.bytes.end;
        let mut may_have_numeric_branch = false;
        for item in document.items() {
            pace::step(item.index()).await;
            if !bytes.contains(&item.code.extent().start) {
                may_have_numeric_branch |= item.kind() == ItemKind::Code;
                continue;
            }
            let jump = numeric_jump(item);
            may_have_numeric_branch |= jump.is_some();
            for pinned in jump.into_iter().chain(counter_sum(item)).filter(|range| !range.is_empty()) {
                changes[pinned.start] += 1;
                changes[pinned.end.min(document.item_count())] -= 1;
            }
        }
        let depths = changes.into_iter().scan(0, |depth, change| {
            *depth += change;
            Some(*depth > 0)
        });
        Some(Self { document, is_pinned: depths.collect(), may_have_numeric_branch })
    }

    /// The error says why there is no edit.
    pub fn edit(&self, fix: &Fix) -> Result<Edit, &'static str> {
        if let Some(edit) = fix.instead.as_ref().and_then(|(offset, text)| self.replacement(*offset, text)) {
            return Ok(edit);
        }
        let item = self.document.item_holding(fix.before).filter(|_| !fix.lines.is_empty()).ok_or(IS_ELSEWHERE)?;
        let written = item.written().filter(|_| item.code.extent().start == fix.before).ok_or(IS_ELSEWHERE)?;
        let trace = written.trace();
        // A wait before the call serves the first instruction of a macro, and leaves its other calls alone.
        let is_loop = |call: &str| call.starts_with('.');
        let opens_call = self.document.items_on(item.line()).start == item.index()
            && !fix.follows_label
            && !trace.iter().any(|frame| frame.call.as_deref().is_some_and(is_loop));
        let (line, column) = match &trace[..] {
            _ if self.is_pinned[item.index()] => return Err(MOVES_CODE),
            [] => (item.line(), written.columns().ok_or(IS_ELSEWHERE)?.start),
            [.., call] if opens_call => (call.line, call.span.start),
            _ if self.may_have_numeric_branch => return Err(MOVES_CODE),
            [body, ..] if written.is_in_source() => (body.line, body.span.start),
            _ => return Err(IS_ELSEWHERE),
        };
        let before = self.plain_line(line).and_then(|text| text.get(..column)).ok_or(IS_WRAPPED)?;
        let indent = if before.trim_ascii().is_empty() { before } else { "\t" };
        let text = fix.lines.iter().map(|line| format!("{line}\n{indent}")).collect();
        Ok(Edit { line, columns: column..column, text })
    }

    /// A line, if the assembler read it with no margin or wrapping taken away. A listing's bytes may follow.
    fn plain_line(&self, line: usize) -> Option<&'a str> {
        let program = self.document.program()?;
        let read = &program.source()[program.lines().span(line)];
        let text = self.document.line(line);
        let is_same = |(read, own): (u8, u8)| read == own || (read, own) == (b' ', b'\t');
        (read.len() <= text.len() && read.bytes().zip(convert_statement(text).bytes()).all(is_same)).then_some(text)
    }

    /// A wait that names a symbol, or that a macro shares among its calls, stays as it is.
    fn replacement(&self, offset: usize, text: &str) -> Option<Edit> {
        let item = self.document.item_holding(offset)?;
        let columns = item.written()?.columns()?;
        let line = self.plain_line(item.line())?;
        let old = line.get(columns.clone())?.trim_ascii_end();
        let mut bytes = Vec::new();
        let is_plain = assemble_line(item.target(), old, &mut bytes).is_ok() && bytes == item.bytes();
        // A listing's old bytes would disagree with the new text.
        let end = columns.start + old.len();
        let is_listed = is_only_bytes(line[end..].trim_ascii());
        let columns = columns.start..if is_listed { line.trim_ascii_end().len() } else { end };
        is_plain.then(|| Edit { line: item.line(), columns, text: text.into() })
    }
}

/// Whether a comment is a listing's, for one dword: `// 000000000010: BF8C0F71` or `; encoding: [0x71,0x0f,0x8c,0xbf]`.
fn is_only_bytes(comment: &str) -> bool {
    let is_hex = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit() || b"[x,]".contains(&byte));
    comment.split_once(": ").is_some_and(|(head, bytes)| match head.strip_prefix("// ") {
        Some(address) => is_hex(address) && is_hex(bytes) && bytes.len() == 8,
        None => head == "; encoding" && is_hex(bytes),
    })
}

/// The items that must keep their distance from a branch with no label.
fn numeric_jump(item: Item<'_>) -> Option<Range<usize>> {
    let address = item.branch_target().filter(|_| item.written().is_some_and(|written| !written.has_fixup()))?;
    Some(between(item, address))
}

fn between(item: Item<'_>, address: u64) -> Range<usize> {
    let target = item.item_near(address).map(Item::index);
    match address > item.address() {
        true => item.index() + 1..target.unwrap_or(usize::MAX),
        false => target.unwrap_or(0)..item.index() + 1,
    }
}

/// The items that must keep their distance from one that reads the program counter.
fn counter_sum(item: Item<'_>) -> Option<Range<usize>> {
    item.instruction().filter(|instruction| instruction.has(OpcodeTrait::GetsPc))?;
    let Use::Sum(sum) = pc::follow_at(item.document.code(), item.code.extent().start) else { return None };
    let own = item.index() + 1..item.index() + 1 + sum.length;
    let terms = own.clone().filter_map(|index| item.document.item(index));
    // In `sym@rel32@lo+4`, the 4 is the way from the counter to the literal.
    if terms.clone().any(|term| term.code.notes().any(|note| note.relocation().is_some())) {
        return Some(own);
    }
    let has_label = terms.clone().any(|term| term.written().is_some_and(|written| written.has_fixup()));
    (!has_label).then(|| between(item, item.address().wrapping_add(4).wrapping_add_signed(sum.distance)))
}

impl Document {
    /// The edits that mend every error and warning of [`check`](Self::check) that has a fix. Each replaces one whole line.
    /// `ignored` names the kinds and the rules to leave alone.
    pub fn mend(&self, ignored: &[String]) -> Vec<Edit> {
        pace::finish(self.mend_paced(ignored))
    }

    /// As [`mend`](Self::mend), [in slices](pace).
    pub async fn mend_paced(&self, ignored: &[String]) -> Vec<Edit> {
        let mut mended: Option<Self> = None;
        // For each line of the mended text, the line that it came from.
        let mut origins = Vec::from_iter(0..self.line_count());
        for _ in 0..MOST_ROUNDS {
            let current = mended.as_ref().unwrap_or(self);
            let mut edits = current.next_edits(ignored).await.into_iter().peekable();
            if edits.peek().is_none() {
                break;
            }
            let mut text = String::new();
            for (line, origin) in core::mem::take(&mut origins).into_iter().enumerate() {
                pace::step(line).await;
                let mut own = String::from(current.line(line));
                if let Some(edit) = edits.next_if(|edit| edit.line == line) {
                    own.replace_range(edit.columns, &edit.text);
                }
                origins.extend(own.split('\n').map(|_| origin));
                text.extend([if line == 0 { "" } else { "\n" }, &own]);
            }
            mended = Some(Self::new_paced(text, self.options.clone()).await);
        }
        let Some(mended) = mended else { return Vec::new() };
        let mut first = 0;
        let edit = |group: &[usize]| {
            let text = &mended.text[mended.lines.span(first).start..mended.lines.span(first + group.len() - 1).end];
            first += group.len();
            let old = self.line(group[0]);
            (text != old).then(|| Edit { line: group[0], columns: 0..old.len(), text: text.into() })
        };
        origins.chunk_by(PartialEq::eq).filter_map(edit).collect()
    }

    /// The text after the edits of [`mend`](Self::mend).
    pub fn with_lines(&self, edits: &[Edit]) -> String {
        let mut lines = Vec::from_iter(self.text.split('\n'));
        edits.iter().for_each(|edit| lines[edit.line] = &edit.text);
        lines.join("\n")
    }

    /// At most one for each line, in order. Waits come first, since each is a wait state too.
    async fn next_edits(&self, ignored: &[String]) -> Vec<Edit> {
        let mut findings = self.check_paced(&self.functions_paced().await).await;
        findings.retain(|finding| {
            finding.level > Level::Info && finding.fix.is_some() && !ignored.iter().any(|name| finding.is_called(name))
        });
        let has_waits = findings.iter().any(|finding| finding.kind == FindingKind::Wait);
        let mut edits = vec![None; self.line_count()];
        for edit in
            findings.into_iter().filter(|it| (it.kind == FindingKind::Wait) == has_waits).filter_map(|it| it.fix)
        {
            let line = edit.line;
            edits[line].get_or_insert(edit);
        }
        edits.into_iter().flatten().collect()
    }
}
