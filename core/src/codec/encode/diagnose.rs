//! Says why a statement fits no form, and what would work.

use super::attempt::{Attempt, Omit};
use super::signature::{purpose, signature, words};
use super::{Statement, omissions, read_mnemonic};
use crate::codec::Register;
use crate::isa::{
    Encoding, Generation, Kind, Mnemonic, OpName, OpcodeMap, Set, Slot, Suffix, Target, form_flag, slot_flag,
};
use crate::operand::{Refusal, register, word};
use crate::sorting::CompactSort;
use crate::spelling::{either, nearest};
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Evaluator};
use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::ops::Range;

/// The error for a name that is no instruction of `target`. `span` covers it without its suffix.
#[cold]
pub(super) fn mnemonic(target: Target, name: &str, span: Range<usize>) -> Box<Diagnostic> {
    let processor = target.processor();
    let Some(known) = Mnemonic::find(name) else {
        let error =
            Diagnostic::error(DiagnosticKind::UnknownMnemonic, span.clone(), format!("`{name}` is no instruction"));
        // A word of prose is a few letters from many a mnemonic.
        if !name.contains('_') {
            return error;
        }
        let opcode_map = OpcodeMap::of(processor);
        let here = nearest(name, Mnemonic::all().filter(|&it| opcode_map.named(it).is_some()).map(Mnemonic::text));
        return match here.first() {
            Some(first) => error.with_help(format!("did you mean {}?", either(&here))).with_fix(span, *first),
            None => error,
        };
    };
    let message = format!("{} has no `{name}`, which exists on {}", processor.name(), known.processors());
    let error = Diagnostic::error(DiagnosticKind::NotOnTarget, span.clone(), message);
    // Where LLVM takes two names for one instruction, one is the other's new name.
    let near = known.relatives().chain(known.relatives().flat_map(Mnemonic::relatives));
    match near.filter_map(|other| other.on(processor)).next().map(|opcode| opcode.name()) {
        Some(renamed) => error.with_help(format!("here it is called {renamed}")).with_fix(span, renamed),
        None => error,
    }
}

/// The error for a slot that the text has nothing for.
#[cold]
pub(super) fn missing(attempt: &Attempt, slot: &Slot) -> Box<Diagnostic> {
    let parser = &attempt.parser;
    let cursor = attempt.parser.cursor;
    let is_known = parser.form.iter().any(|slot| words(slot, parser.target).contains(&cursor.peek_name()));
    if slot.has(slot_flag::MODIFIER) && !cursor.at_end() && !is_known {
        return leftover(attempt);
    }
    let wanted = match slot.name {
        OpName::Idxen | OpName::Offen if attempt.operands.get(OpName::Idxen).is_none() => {
            "`idxen`, `offen` or both, to say what its address is,".into()
        }
        _ => purpose(parser.form, slot, parser.target),
    };
    let message = format!("{} needs {wanted} here", parser.form_name());
    Diagnostic::error(DiagnosticKind::Operands, cursor.token_span(), message)
}

/// The error for text after the last operand or modifier that fits.
#[cold]
pub(super) fn leftover(attempt: &Attempt) -> Box<Diagnostic> {
    let parser = &attempt.parser;
    let cursor = attempt.parser.cursor;
    let span = cursor.token_span();
    let name = cursor.peek_name();
    let target = parser.target;
    if name.is_empty() || register::is_at(cursor) {
        let count = parser.form.iter().filter(|slot| !slot.has(slot_flag::MODIFIER)).count();
        let form = parser.form_name();
        let text = cursor.slice(&span);
        let plural = if count == 1 { "" } else { "s" };
        let message = format!("{form} takes {count} operand{plural}, so `{text}` is one too many");
        return Diagnostic::error(DiagnosticKind::Operands, span, message);
    }
    let operands = &attempt.operands;
    if let Some(index) = (0..operands.len()).find(|&index| words(operands.slot(index), target).contains(&name)) {
        let is_typed = |&index: &usize| !attempt.span(index).is_empty();
        let message = match (index + 1..operands.len()).find(is_typed) {
            _ if is_typed(&index) && cursor.slice(&attempt.span(index)).contains(name) => {
                format!("`{name}` is given twice")
            }
            Some(later) => format!(
                "`{name}` must come before `{}`: modifiers have a fixed order",
                cursor.slice(&attempt.span(later))
            ),
            None => format!("`{name}` lacks its value, or cannot stand with `{}`", cursor.slice(&attempt.span(index))),
        };
        return Diagnostic::error(DiagnosticKind::Syntax, span, message);
    }
    let slots = parser.encoding.opcode.encodings_on(target).flat_map(|other| other.form().iter());
    let mut known: Vec<&str> = slots.flat_map(|slot| words(slot, target)).collect();
    known.compact_sort();
    known.dedup();
    if known.contains(&name) {
        return Diagnostic::error(
            DiagnosticKind::Operands,
            span,
            format!("{} cannot have `{name}` with these operands", parser.form_name()),
        );
    }
    parser.unknown(&format!("modifier of {} on {}", parser.encoding.opcode.name(), parser.processor_name()), &known)
}

/// The error for a statement whose mnemonic is known.
#[cold]
pub(super) fn statement(statement: &Statement, evaluator: &mut dyn Evaluator) -> Box<Diagnostic> {
    let mut failures: Vec<(Encoding, bool, Box<Diagnostic>)> = Vec::new();
    let ways = |encoding: Encoding| omissions(encoding.form()).iter().map(move |&omit| (encoding, omit));
    for (encoding, omit) in statement.candidates().flat_map(ways) {
        let mut attempt = statement.attempt(encoding, evaluator, true, None);
        let read = attempt.read(omit);
        let is_read = read.is_ok();
        // If text is left over, the fault is not a missing `vcc`.
        if !is_read && omit == Omit::Vcc && attempt.operands.len() == encoding.form().slots().len() {
            continue;
        }
        if let Err(Refusal(Some(error))) = read.and_then(|()| attempt.finish(0)) {
            failures.push((encoding, is_read, error));
        }
    }
    // The form that read furthest is likeliest to be the one meant. Ties go to _e64, which accepts the most operands.
    let rank = |(encoding, is_read, error): &(Encoding, bool, Box<Diagnostic>)| {
        let is_specific =
            !matches!(error.kind, DiagnosticKind::Operands | DiagnosticKind::UnknownName | DiagnosticKind::Syntax);
        (*is_read, error.span.start, is_specific, error.fix.is_some(), Suffix::E64.is_of(encoding.form()))
    };
    let best = (0..failures.len()).rev().max_by_key(|&index| rank(&failures[index]));
    let Some((chosen, is_read, mut error)) = best.map(|index| failures.remove(index)) else {
        return no_form(statement);
    };
    let mut help: Vec<String> = error.help.take().into_iter().collect();
    if !is_read && let Some(better) = missing_operand(statement, evaluator) {
        error = better;
        help = Vec::new();
    }
    if let Some(better) = written_exec(statement, evaluator) {
        error = better;
        help = Vec::new();
    }
    let wider =
        failures.iter().find(|(other, _, why)| Suffix::E64.is_of(other.form()) && why.span.start < error.span.start);
    if let Some((.., why)) = wider.filter(|_| Suffix::E32.is_of(chosen.form()) && error.fix.is_none()) {
        help.push(format!("the _e64 form does not fit either: {}", why.message));
    }
    if let Some(others) = (error.kind != DiagnosticKind::NotOnTarget).then(|| elsewhere(statement, evaluator)).flatten()
    {
        // A word that other processors take is not misspelt, and a similar one would mean something else.
        if error.kind == DiagnosticKind::UnknownName && error.fix.take().is_some() {
            help.clear();
        }
        error.kind = if error.kind == DiagnosticKind::UnknownName { DiagnosticKind::NotOnTarget } else { error.kind };
        help.push(others);
    }
    if matches!(error.kind, DiagnosticKind::Operands | DiagnosticKind::Syntax) {
        let mut forms: Vec<String> =
            statement.candidates().map(|encoding| signature(encoding, statement.target)).collect();
        forms.dedup();
        help.push(format!("the form{} here:", if forms.len() == 1 { "" } else { "s" }));
        help.extend(forms.iter().take(8).map(|form| format!("  {form}")));
    }
    if help.is_empty() { error } else { error.with_help(help.join("\n")) }
}

/// No form has the typed suffix, or works in this mode, or can begin a pair.
fn no_form(statement: &Statement) -> Box<Diagnostic> {
    let name = statement.opcode.name();
    let target = statement.target;
    let span = statement.mnemonic.clone();
    let error = |kind, message| Diagnostic::error(kind, span.clone(), message);
    let forms = statement.opcode.encodings().map(Encoding::form);
    let mode = statement.opcode.nearest_mode(target);
    if mode != Some(target) {
        let mode = mode.unwrap_or(target).mode_unlike(target);
        return error(DiagnosticKind::NotOnTarget, format!("{name} needs {mode}"));
    }
    if forms.clone().all(|form| form.has(form_flag::Y)) {
        return swap_halves(
            statement,
            error(DiagnosticKind::Operands, format!("{name} fits only the Y half of a pair, after the `::`")),
        );
    }
    let is_accepted = |suffix: &Suffix| forms.clone().any(|form| form.assembles_on(target) && suffix.can_choose(form));
    let suffixes: Vec<_> = Suffix::WRITTEN.into_iter().filter(is_accepted).map(Suffix::text).collect();
    let typed = statement.suffix.text();
    let processor = target.processor().name();
    let error = error(DiagnosticKind::NotOnTarget, format!("{name} has no {typed} form on {processor}"));
    error
        .with_help(format!("it can have {}, or no suffix", either(&suffixes)))
        .with_fix(span.end - typed.len()..span.end, "")
}

fn swap_halves(statement: &Statement, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
    let start = statement.mnemonic.start;
    let line = statement.operands.slice(&(start..statement.operands.position() + statement.operands.rest().len()));
    let line =
        line.split(['\n', '\r', ';']).next().and_then(|line| line.split("//").next()).unwrap_or_default().trim_end();
    let Some((x, y)) = line.split_once("::") else { return error };
    let mut cursor = Cursor::new(y, 0);
    let other = read_mnemonic(statement.target, cursor.peek_name(), &mut cursor);
    if other.is_ok_and(|(opcode, _)| opcode.encodings().any(|half| half.form().has(form_flag::X))) {
        error.message += ", so the halves should swap";
        error = error.with_fix(start..start + line.len(), format!("{} :: {}", y.trim(), x.trim()));
    }
    error
}

/// The operand without which the rest would fit, if there is one.
fn missing_operand(statement: &Statement, evaluator: &mut dyn Evaluator) -> Option<Box<Diagnostic>> {
    statement.candidates().find_map(|encoding| {
        let form = encoding.form();
        let target = statement.target;
        let slots = form.iter().enumerate().rev();
        slots.filter(|(_, slot)| !slot.has(slot_flag::MODIFIER | slot_flag::OPTIONAL)).find_map(|(place, slot)| {
            let mut attempt = statement.attempt(encoding, evaluator, false, None);
            attempt.read(Omit::Operand(place)).ok()?;
            let next = (place + 1..form.slots().len()).map(|index| attempt.span(index)).find(|span| !span.is_empty());
            let message = format!("{} is missing {}", encoding.opcode.name(), purpose(form, slot, target));
            let error = Diagnostic::error(
                DiagnosticKind::Operands,
                next.clone().unwrap_or(attempt.parser.cursor.token_span()),
                message,
            );
            let is_mask = slot.kind == Kind::Vcc || slot.is_lane_mask();
            Some(match next.filter(|_| is_mask) {
                Some(next) => error.with_fix(next.start..next.start, format!("{}, ", word::vcc(target))),
                None => error,
            })
        })
    })
}

/// Older generations name the `exec` that a comparison writes. This is the error if the rest fits without it.
fn written_exec(statement: &Statement, evaluator: &mut dyn Evaluator) -> Option<Box<Diagnostic>> {
    let mut operands = statement.operands;
    let start = operands.position();
    let name = operands.name().filter(|name| matches!(*name, "exec" | "exec_lo"))?;
    operands.eat(b',').then_some(())?;
    let encoded = Statement { operands, ..statement.clone() }.encode(evaluator, None, &mut { operands })?;
    let writes_exec = encoded.instruction.writes().contains(Register::EXEC_LO);
    let processor = statement.target.processor().name();
    let message = format!("on {processor}, {} writes `{name}` without naming it", statement.opcode.name());
    let error = Diagnostic::error(DiagnosticKind::NotOnTarget, start..start + name.len(), message);
    writes_exec.then(|| error.with_fix(start..operands.position(), ""))
}

/// The other mode, or the other generations, in which the statement assembles as it stands.
fn elsewhere(statement: &Statement, evaluator: &mut dyn Evaluator) -> Option<String> {
    let mut works_on = |target: Target| {
        let opcode = statement.opcode.mnemonic().on(target.processor());
        opcode.is_some_and(|opcode| {
            Statement { target, opcode, ..statement.clone() }
                .encode(evaluator, None, &mut { statement.operands })
                .is_some()
        })
    };
    if let Some(mode) = statement.target.other_modes().find(|&mode| works_on(mode)) {
        return Some(format!("it assembles in {}", mode.mode_unlike(statement.target)));
    }
    // Its own generation has at least one processor that refuses it.
    let own = statement.target.processor().generation();
    let mut all: Vec<_> =
        own.processors().filter(|&it| it != statement.target.processor() && works_on(it.into())).collect();
    let others = Generation::all().filter(|&other| other != own && works_on(other.representative().into()));
    all.extend(others.flat_map(Generation::processors));
    let set: Set = all.into_iter().collect();
    (!set.is_empty()).then(|| format!("it assembles on {set}"))
}
