//! Checks that a listing's text and bytes agree. Where they do not, the target is wrong or the listing was edited.

use crate::asm::{Program, Trial, assemble_line, try_alone};
use crate::code::Shape;
use crate::code::image::{Image, branch_target};
use crate::codec::Instruction;
use crate::formats::fit;
use crate::formats::paste::line::{Cause, Role};
use crate::formats::paste::syntax::{is_instruction, split_word};
use crate::formats::paste::{Layout, Paste, Reader};
use crate::isa::{LONGEST, Processor, Target};
use crate::pace;
use crate::syntax::Lines;
use crate::syntax::{Diagnostic, DiagnosticKind, Level};
use alloc::{boxed::Box, format, string::String, string::ToString, vec::Vec};
use core::ops::Range;

enum Verdict {
    Agrees,
    Disagrees,
    /// The bytes are right as far as they go, and so many are missing.
    Short(usize),
    /// The mnemonic is right, and the operands are in some other tool's syntax.
    Unchecked(Box<Diagnostic>),
}

/// The text of an instruction that has its bytes beside it.
struct ListedText<'a> {
    line: usize,
    columns: Range<usize>,
    text: &'a str,
    offset: usize,
    /// How many bytes stand beside it, and whether more of them may stand on the next line.
    size: usize,
    may_go_on: bool,
}

/// Calls `visit` with the text of each instruction in these lines, while it returns true.
async fn each_listed_text(
    text: &str,
    lines: &Lines,
    numbers: &mut dyn Iterator<Item = usize>,
    layout: Layout,
    paste: &Paste,
    visit: &mut dyn FnMut(ListedText<'_>) -> bool,
) {
    let mut reader = Reader::inside(layout);
    for line in numbers {
        pace::step(line).await;
        let offset = paste.offsets[line];
        let text = reader.read(&text[lines.span(line)]);
        let was_read = paste.offsets.get(line + 1).copied().unwrap_or(paste.image.bytes.len()) > offset;
        let has_bytes = was_read && reader.line.role == Role::Plain && !reader.line.bytes.is_empty();
        if let Some(columns) =
            reader.line.text.clone().filter(|columns| has_bytes && is_instruction(&text[columns.clone()]))
            && !visit(ListedText {
                line,
                text: &text[columns.clone()],
                columns,
                offset,
                size: reader.line.bytes.len(),
                may_go_on: text.contains("pgm["),
            })
        {
            return;
        }
    }
}

pub(super) async fn check(
    text: &str,
    lines: &Lines,
    numbers: &mut dyn Iterator<Item = usize>,
    layout: Layout,
    paste: &Paste,
) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    let mut printed = String::new();
    if layout.shape != Shape::Listing {
        return faults;
    }
    each_listed_text(text, lines, numbers, layout, paste, &mut |listed| {
        let instruction = paste.image.decode(listed.offset);
        let (level, message) = match judge(&listed, &instruction, &paste.image, &mut printed) {
            Verdict::Agrees => return true,
            Verdict::Short(count) => {
                let message = format!("the listing lacks the last {count} bytes of this instruction");
                faults.push(Diagnostic {
                    kind: DiagnosticKind::Operands,
                    ..mismatch(listed.line, listed.columns, message)
                });
                return true;
            }
            Verdict::Disagrees => {
                let processor = instruction.target().processor().name();
                (
                    Level::Warning,
                    format!("the text and the bytes disagree: on {processor} the bytes are `{instruction}`"),
                )
            }
            Verdict::Unchecked(error) => {
                (Level::Info, format!("the bytes are `{instruction}`; the text does not assemble: {error}"))
            }
        };
        faults.push(Diagnostic { level, ..mismatch(listed.line, listed.columns, message) });
        true
    })
    .await;
    faults
}

/// Whether a problem is that of a text and bytes that mean different things.
pub(super) fn is_disagreement(problem: &Diagnostic) -> bool {
    problem.level == Level::Warning && problem.kind == DiagnosticKind::ValueChanged
}

fn mismatch(line: usize, columns: Range<usize>, message: String) -> Diagnostic {
    Diagnostic { line, ..Diagnostic::warning(DiagnosticKind::ValueChanged, columns, message) }
}

/// The mnemonic of `text`, without the suffix that only some tools write.
fn stem(text: &str) -> (String, &str) {
    let (name, operands) = split_word(text);
    let name = name.to_ascii_lowercase();
    let stem = ["_dpp", "_sdwa", "_e32", "_e64"].iter().fold(&*name, |name, suffix| name.trim_end_matches(suffix));
    (stem.into(), operands)
}

fn judge(listed: &ListedText<'_>, instruction: &Instruction, image: &Image, printed: &mut String) -> Verdict {
    let verdict = |agrees| if agrees { Verdict::Agrees } else { Verdict::Disagrees };
    printed.clear();
    instruction.print(printed);
    if listed.text == printed {
        return Verdict::Agrees;
    }
    let target = instruction.target();
    let has_mnemonic = stem(listed.text).0 == stem(printed).0;
    let last = listed.text.rsplit([' ', '\t', ',']).next().unwrap_or_default();
    if let Some(address) = branch_target(instruction, image.address_of(listed.offset))
        && !last.starts_with(|c: char| c.is_ascii_digit() || c == '-')
    {
        let there = image.offset_near(listed.offset, address).map_or(0..0, |offset| image.symbols_at(offset));
        let has_name = |symbols: Range<usize>| image.symbols[symbols].iter().any(|symbol| symbol.name == last);
        // A paste may lack the label, or the lines on the way to it.
        return verdict(
            has_mnemonic && (there.is_empty() || has_name(there.clone()) || !has_name(near(image, there.start))),
        );
    }
    // A literal that names a label has no value to compare.
    let is_symbolic = |trial: Trial| trial.fixup.is_some() && trial.instruction.has_form_of(instruction);
    if try_alone(target, listed.text).is_some_and(is_symbolic) {
        return Verdict::Agrees;
    }
    let mut bytes = Vec::new();
    match assemble_line(target, listed.text, &mut bytes) {
        Ok(()) if is_short(listed, instruction, &bytes) => Verdict::Short(bytes.len() - listed.size),
        // Another spelling, or a shorter encoding of the same operation.
        Ok(()) => verdict(bytes == instruction.bytes() || means_same(instruction, &bytes)),
        Err(error) => {
            let fits_mode = |mode: Target| Instruction::decode(mode, instruction.bytes()).to_string() == listed.text;
            let is_other_mode = fit::modes(target.processor()).into_iter().any(fits_mode);
            if has_mnemonic && !is_other_mode { Verdict::Unchecked(error) } else { Verdict::Disagrees }
        }
    }
}

/// Whether `bytes` differ from `listed` only in what text may leave out: unused bits, or a longer encoding.
pub(super) fn means_same(listed: &Instruction, bytes: &[u8]) -> bool {
    let text = listed.to_string();
    let mut shortest = Vec::new();
    // Older disassemblers print a literal that could be inline as a plain number.
    let is_inline =
        text.contains("lit(") && assemble_line(listed.target(), &text.replace("lit(", "("), &mut shortest).is_ok();
    (is_inline && shortest == bytes) || stem(&Instruction::decode(listed.target(), bytes).to_string()) == stem(&text)
}

/// Whether the line has only the start of `bytes`, which its text gives.
fn is_short(listed: &ListedText<'_>, instruction: &Instruction, bytes: &[u8]) -> bool {
    let own = instruction.bytes().get(..listed.size).unwrap_or(instruction.bytes());
    let is_cut = !listed.may_go_on || instruction.bytes().len() < bytes.len();
    is_cut && bytes.len() > listed.size && bytes.starts_with(own) && bytes != instruction.bytes()
}

/// The symbols around one, as far as a search may go for every branch of a listing.
fn near(image: &Image, symbol: usize) -> Range<usize> {
    symbol.saturating_sub(64)..image.symbols.len().min(symbol + 64)
}

/// The targets on which the first lines, and the first `mismatched` ones, all agree. Each processor has one at most.
pub(super) fn fitting(text: &str, lines: &Lines, layout: Layout, paste: &Paste, mismatched: &[usize]) -> Vec<Target> {
    let mut targets: Vec<Target> = Processor::all().flat_map(fit::modes).collect();
    let mut printed = String::new();
    let mut count = 0;
    pace::finish(each_listed_text(
        text,
        lines,
        &mut mismatched.iter().copied().chain(0..lines.count()),
        layout,
        paste,
        &mut |listed| {
            let bytes = &paste.image.bytes[listed.offset..];
            let mut agreeing = Vec::new();
            let mut unchecked = Vec::new();
            for &target in &targets {
                match judge(&listed, &Instruction::decode(target, bytes), &paste.image, &mut printed) {
                    Verdict::Agrees | Verdict::Short(_) => agreeing.push(target),
                    Verdict::Unchecked(_) => unchecked.push(target),
                    Verdict::Disagrees => {}
                }
            }
            targets = if agreeing.is_empty() { unchecked } else { agreeing };
            count += 1;
            count < mismatched.len() + 48 && !targets.is_empty()
        },
    ));
    targets.dedup_by_key(|target| target.processor());
    targets
}

/// For a listing that is read as assembly, finds the lines whose bytes are not those beside them.
pub(super) async fn check_assembly(text: &str, layout: Layout, program: &Program) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    let mut reader = Reader::new(layout);
    for (number, text) in text.split('\n').enumerate() {
        pace::step(number).await;
        reader.read(text);
        let line = &reader.line;
        if let Role::Unread(span, cause) = &line.role
            && layout.has_columns()
            && *cause != Cause::WaveState
        {
            faults.push(Diagnostic {
                kind: DiagnosticKind::Syntax,
                ..mismatch(number, span.clone(), cause.message(text.get(span.clone()).unwrap_or_default()))
            });
        }
        let mut items = program.items_on(number).filter_map(|index| program.code().item(index));
        let Some((columns, item)) = line.text.clone().zip(items.next()).filter(|_| line.role != Role::Fixup) else {
            continue;
        };
        let bytes = item.bytes();
        // What names a label changes as lines come and go.
        let is_fixed = program.written(item.index()).is_none_or(|written| !written.has_fixup());
        if is_fixed && !bytes.starts_with(&line.bytes) {
            let is_same = means_same(&Instruction::decode(item.target(), &line.bytes), bytes);
            let cause =
                if is_same { "the bytes hold more than the text can say" } else { "the text and the bytes disagree" };
            let kind = if is_same { DiagnosticKind::Syntax } else { DiagnosticKind::ValueChanged };
            let mut message = format!("{cause}: the text is used, and gives `");
            crate::codec::write_data(&bytes[..bytes.len().min(LONGEST)], &mut message);
            message.push('`');
            faults.push(Diagnostic { kind, ..mismatch(number, columns, message) });
        }
    }
    faults
}
