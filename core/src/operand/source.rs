//! An operand that is a register or, for a source, perhaps a constant. It can have `neg`, `abs` or `sext` around it.

use super::constant::{self, LitModifier};
use super::glossary::{exception, phrase, phrase_on};
use super::register::{self, ABS, ACC, CODE, HIGH_HALF, NEG, PRESENT, Register, SCALAR, SEXT, VCC, VECTOR};
use super::{Meaning, Operands, Parser, Step, Text, Verdict, word};
use crate::isa::{REGISTER_PAIR_NAMES, Slot, Target, slot_flag, takes};
use crate::spelling::either;
use crate::syntax::{Diagnostic, DiagnosticKind, Result};
use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::ops::Range;

/// What stands before the register or the number.
#[derive(Default)]
struct Wrappers {
    modifiers: u32,
    force: LitModifier,
    parentheses: u8,
    has_bar: bool,
    /// A further parenthesis, which closes before the bar does.
    has_lit_in_bars: bool,
}

fn parse_opening(parser: &mut Parser) -> Result<Wrappers> {
    let cursor = &mut parser.cursor;
    let mut wrappers = Wrappers::default();
    let mut after_minus = *cursor;
    if after_minus.eat(b'-') {
        if after_minus.peek() == b'-' {
            let span = cursor.token_span();
            let message = "`--` is ambiguous: write `neg(-1)` to negate a negative number";
            return Err(Diagnostic::error(DiagnosticKind::Syntax, span, message));
        }
        // Before a number, the minus is part of it.
        if after_minus.peek() == b'|' || after_minus.is_at("abs") || register::is_at(after_minus) {
            *cursor = after_minus;
            wrappers.modifiers = NEG;
        }
    }
    for (name, modifier) in [("sext", SEXT), ("neg", NEG), ("abs", ABS), ("lit", 0), ("lit64", 0)] {
        if cursor.is_at(name) && wrappers.modifiers & (modifier | if modifier == 0 { 0 } else { SEXT }) == 0 {
            cursor.advance(name.len());
            cursor.expect(b'(')?;
            wrappers.modifiers |= modifier;
            wrappers.parentheses += 1;
            if modifier == 0 {
                wrappers.force = if name == "lit" { LitModifier::Lit } else { LitModifier::Lit64 };
                break;
            }
        }
    }
    if wrappers.modifiers & (ABS | SEXT) == 0 && cursor.eat(b'|') {
        wrappers.modifiers |= ABS;
        wrappers.has_bar = true;
        // Between bars, LLVM takes `lit()` and ignores it.
        wrappers.has_lit_in_bars = cursor.eat_name_and("lit", b'(') || cursor.eat_name_and("lit64", b'(');
    }
    Ok(wrappers)
}

fn parse_closing(parser: &mut Parser, wrappers: &Wrappers) -> Result<()> {
    if wrappers.has_lit_in_bars {
        parser.cursor.expect(b')')?;
    }
    if wrappers.has_bar {
        parser.cursor.expect(b'|')?;
    }
    (0..wrappers.parentheses).try_for_each(|_| parser.cursor.expect(b')'))
}

#[inline(always)]
pub fn parse(parser: &mut Parser, slot: &Slot) -> Step<u32> {
    let start = parser.cursor.position();
    match register::parse_digits(&mut parser.cursor, parser.target) {
        Some(register) => fit(parser, slot, register, slot.dwords(parser.target), start),
        None => parse_worded(parser, slot, start),
    }
}

/// Reads a constant, a register that takes more than digits to name, or either with modifiers.
#[inline(never)]
fn parse_worded(parser: &mut Parser, slot: &Slot, start: usize) -> Step<u32> {
    let is_number = parser.cursor.peek_at(usize::from(parser.cursor.peek() == b'-')).is_ascii_digit();
    if is_number && slot.takes(takes::INLINE | takes::LITERAL) {
        return constant::parse(parser, slot, false, LitModifier::None, 0, false);
    }
    if let Some(register) = register::parse(parser)? {
        return fit(parser, slot, register, slot.dwords(parser.target), start);
    }
    let wrappers = parse_opening(parser)?;
    let inner = parser.cursor.position();
    let found = if inner == start || wrappers.force != LitModifier::None { None } else { register::parse(parser)? };
    let mut missing = [(NEG, takes::NEG), (ABS, takes::ABS), (SEXT, takes::SEXT)].into_iter();
    let missing = missing.find(|&(modifier, class)| wrappers.modifiers & modifier != 0 && !slot.takes(class));
    let folds = found.is_none() && slot.takes(if wrappers.modifiers == SEXT { takes::FOLD_SEXT } else { takes::FOLD });
    if let Some((modifier, _)) = missing.filter(|_| !folds) {
        return parser.refuse(DiagnosticKind::Operands, start..inner, |parser| {
            let name = ["neg", "abs", "sext"][(modifier / NEG).ilog2() as usize];
            format!("`{}` of {} has no `{name}` modifier", slot.word(), parser.form_name())
        });
    }
    let value = match found {
        Some(register) => fit(parser, slot, register, slot.dwords(parser.target), inner)?,
        None if !slot.takes(takes::INLINE | takes::LITERAL) || register::is_at(parser.cursor) => {
            return parser.refuse_with(|parser| {
                parser.cursor.expected(&format!("{} for `{}`", describe_accepted(slot, parser.target), slot.word()))
            });
        }
        None => {
            let folded = if missing.is_some() { wrappers.modifiers } else { 0 };
            constant::parse(parser, slot, wrappers.has_bar, wrappers.force, folded, wrappers.modifiers != 0)?
        }
    };
    parse_closing(parser, &wrappers)?;
    Ok(value | if missing.is_some() { 0 } else { wrappers.modifiers })
}

/// All that an operand must take for this vector register.
#[inline]
fn vector_needs(value: u32) -> u32 {
    let when = |bit: u32, class: u32| if value & bit != 0 { class } else { 0 };
    when(1, takes::ODD) | when(0x80, takes::HIGH) | if value & ACC != 0 { takes::AGPR } else { takes::VGPR }
}

/// Whether `register` can go in a `slot` that is `dwords` wide.
#[inline(always)]
fn suits(slot: &Slot, register: Register, dwords: u32) -> bool {
    let is_vector = register.value & VECTOR != 0;
    let needs = register.class | if is_vector { vector_needs(register.value) } else { 0 };
    let halves_agree = !is_vector || (needs ^ slot.takes) & takes::HALF == 0;
    needs & !slot.takes == 0 && halves_agree && (register.dwords == dwords || register.dwords == 0)
}

/// Checks that `register`, which begins at `start`, [`suits`] `slot`.
#[inline(always)]
pub fn fit(parser: &mut Parser, slot: &Slot, register: Register, dwords: u32, start: usize) -> Step<u32> {
    if !suits(slot, register, dwords) {
        return parser.refuse_with(|parser| mismatch(parser, slot, register, dwords, parser.cursor.since(start)));
    }
    if register.value & (VECTOR | 0x80) == 0x80 {
        warn_of_narrow_field(parser, slot, register.value, dwords, start);
    }
    Ok(register.value)
}

#[cold]
fn warn_of_narrow_field(parser: &mut Parser, slot: &Slot, code: u32, dwords: u32, start: usize) {
    if slot.value_mask() & 0x80 == 0 {
        let word = slot.word();
        let seen = register::name(parser.target, code & 0x7f, dwords);
        let message =
            format!("this register's code does not fit in the 7 bits of `{word}`, so the hardware sees {seen}");
        parser.warn(parser.cursor.since(start), message);
    }
}

/// What `slot` takes, in words.
pub fn describe_accepted(slot: &Slot, target: Target) -> String {
    let registers = |kind: &str, article: &str| match slot.dwords(target) {
        1 => format!("{article} {kind}"),
        dwords => format!("{dwords} {kind}s"),
    };
    let is_half = slot.takes(takes::HALF) && slot.dwords(target) == 1;
    let choices = [
        slot.takes(takes::VGPR).then(|| if is_half { "a VGPR half".into() } else { registers("VGPR", "a") }),
        slot.takes(takes::AGPR).then(|| registers("AGPR", "an")),
        slot.takes(takes::SGPR).then(|| registers("SGPR", "an")),
        (slot.takes(takes::NULL) && !slot.takes(takes::SGPR)).then(|| "`null`".into()),
        slot.takes(takes::INLINE).then(|| "an inline constant".into()),
        slot.takes(takes::LITERAL).then(|| "a literal".into()),
    ];
    either(&choices.into_iter().flatten().collect::<Vec<String>>())
}

#[cold]
fn mismatch(parser: &Parser, slot: &Slot, register: Register, dwords: u32, span: Range<usize>) -> Box<Diagnostic> {
    let text = parser.cursor.slice(&span);
    let word = slot.word();
    let target = parser.target;
    let error = |kind, message: String| Diagnostic::error(kind, span.clone(), message);
    let respelled = |value: u32| register::name(target, value & !HIGH_HALF, dwords);
    let is_half = register.class & takes::HALF != 0;
    if register.class & !takes::HALF & !slot.takes != 0 {
        let message =
            format!("`{word}` of {} takes {}, and not `{text}`", parser.form_name(), describe_accepted(slot, target));
        error(DiagnosticKind::Operands, message)
    } else if register.dwords != dwords && slot.is_lane_mask() {
        word::wrong_wave(target, span.clone(), text, &respelled(register.value))
    } else if register.dwords != dwords {
        let bits = 32 * register.dwords;
        let message =
            format!("`{word}` of {} is {} bits wide, and `{text}` has {bits}", parser.form_name(), 32 * dwords);
        let error = error(DiagnosticKind::Operands, message);
        if register.class & takes::M0 == 0 { error.with_fix(span.clone(), respelled(register.value)) } else { error }
    } else if is_half && !slot.takes(takes::HALF) {
        let message = format!("`{word}` of {} takes a whole register here, and `{text}` is a half", parser.form_name());
        error(DiagnosticKind::Operands, message)
    } else if !is_half && slot.takes(takes::HALF) {
        let message = format!("`{word}` is 16 bits wide, so true16 code names a half: `{text}.l` or `{text}.h`");
        error(DiagnosticKind::Operands, message).with_fix(span.clone(), format!("{text}.l"))
    } else if vector_needs(register.value) & !slot.takes & takes::ODD != 0 {
        let what = if dwords == 1 { "this operand starts" } else { "register pairs and longer ranges start" };
        let message = format!("on {} {what} at an even number, and `{text}` does not", parser.processor_name());
        error(DiagnosticKind::Rule, message).with_fix(span.clone(), respelled(register.value - 1))
    } else {
        let message = format!(
            "{} reaches only v0 to v127, since bit 7 selects a half: `{text}` needs the _e64 form",
            parser.form_name()
        );
        error(DiagnosticKind::OutOfRange, message)
    }
}

const IRREGULAR: u16 = slot_flag::SCALAR_BIT | slot_flag::PRESENT_BIT | slot_flag::HALF_IN_CODE;

/// Turns what the fields hold into the usual 9-bit code, for the slots that store it another way.
#[inline]
pub fn read(slot: &Slot, value: u32) -> u32 {
    if !slot.has(IRREGULAR) {
        return value;
    }
    if slot.has(slot_flag::PRESENT_BIT) {
        return if value & PRESENT == 0 { VCC } else { value & !PRESENT };
    }
    if slot.has(slot_flag::SCALAR_BIT) {
        return if value & SCALAR == 0 { value | VECTOR } else { value & !SCALAR };
    }
    value & !if value & VECTOR == 0 { HIGH_HALF } else { 0x80 }
}

/// The inverse of [`read`].
#[inline]
pub fn stored(slot: &Slot, value: u32) -> u32 {
    match value {
        _ if !slot.has(IRREGULAR) => value,
        VCC if slot.has(slot_flag::PRESENT_BIT) => 0,
        _ if slot.has(slot_flag::PRESENT_BIT) => value | PRESENT,
        _ if slot.has(slot_flag::SCALAR_BIT) && value & VECTOR == 0 => value | SCALAR,
        _ => value,
    }
}

/// Whether the code stands for a constant, inline or literal.
#[inline]
pub fn is_constant(operands: &Operands, code: u32) -> bool {
    matches!(code, 128..=208 | 240..=248 | 255)
        || code == constant::LITERAL64 && constant::has_literal64(operands.target)
}

#[inline(always)]
pub fn print(out: &mut Text, operands: &Operands, slot: &Slot, value: u32) {
    match value & (NEG | ABS | SEXT) {
        0 => print_bare(out, operands, slot, value),
        _ => print_modified(out, operands, slot, value),
    }
}

#[inline(never)]
fn print_modified(out: &mut Text, operands: &Operands, slot: &Slot, value: u32) {
    // A minus before a number would be part of it.
    let by_name = value & (NEG | ABS) == NEG && is_constant(operands, value & CODE);
    let is_forced = || constant::is_forced(operands, slot, value);
    let (before, after) = match value & (NEG | ABS) {
        _ if value & SEXT != 0 => ("sext(", ")"),
        _ if by_name => ("neg(", ")"),
        ABS if is_forced() => ("abs(", ")"),
        _ if value & ABS != 0 && is_forced() => ("-abs(", ")"),
        NEG => ("-", ""),
        ABS => ("|", "|"),
        _ => ("-|", "|"),
    };
    out.push(before);
    print_bare(out, operands, slot, value);
    out.push(after);
}

/// Prints it without its modifiers.
#[inline(always)]
pub fn print_bare(out: &mut Text, operands: &Operands, slot: &Slot, value: u32) {
    if value & VECTOR == 0 {
        return print_scalar(out, operands, slot, value);
    }
    register::print_vector(out, value, slot.dwords(operands.target));
    if slot.takes(takes::HALF) {
        out.part(if value & HIGH_HALF == 0 { *b".l" } else { *b".h" }, 2);
    }
}

#[inline(never)]
fn print_scalar(out: &mut Text, operands: &Operands, slot: &Slot, value: u32) {
    let code = value & CODE;
    let is_named = match is_constant(operands, code) {
        true => constant::print(out, operands, slot, value),
        false => register::print(out, operands.target, value, slot.dwords(operands.target)),
    };
    if !is_named {
        out.reserved(code);
    }
}

/// What an operand must take for the modifiers in `value`. The three are in the same order in both.
#[inline]
fn modifier_needs(value: u32) -> u32 {
    (value & (NEG | ABS | SEXT)) * (takes::NEG / NEG)
}

/// Halves need no check: in fake16 their bit belongs to no slot, so it shows as a stray bit.
#[inline]
pub fn check_vector(target: Target, slot: &Slot, value: u32) -> Verdict {
    let needs = vector_needs(value) | modifier_needs(value);
    Verdict::fine_if(needs & !slot.takes == 0 && (value & 0xff) + slot.dwords(target) <= 256)
}

#[inline(never)]
pub fn check_scalar(operands: &Operands, slot: &Slot, value: u32) -> Verdict {
    let target = operands.target;
    let code = value & CODE;
    let dwords = slot.dwords(target);
    let modifiers = modifier_needs(value);
    let is_plain = modifiers & !slot.takes == 0 && value & (HIGH_HALF | ACC) & !u32::from(slot.implied) == 0;
    if is_constant(operands, code) {
        return constant::check(operands, slot, value).max(Verdict::fine_if(is_plain));
    }
    let Some(class) = register::class_of(target, code) else { return Verdict::Reserved };
    let fits = match class {
        takes::SGPR if code & (register::scalar_alignment(dwords) - 1) != 0 => return Verdict::Misaligned,
        takes::SGPR => {
            let row = target.processor().row();
            code + dwords <= if code < row.sgprs.into() { row.sgprs } else { row.ttmp0 + row.ttmps }.into()
        }
        _ => {
            dwords == 1
                || register::has_any_width(class)
                || dwords == 2 && REGISTER_PAIR_NAMES.text(target, code).is_some()
        }
    };
    Verdict::fine_if(fits && is_plain && slot.takes(class) && !slot.has(slot_flag::PRESENT_BIT))
}

/// The register or constant that the code names. `field_mask` tells whether its field leaves out low bits.
/// The kinds of register are those of section 3.1 in each manual.
pub fn explain(operands: &Operands, slot: &Slot, value: u32, field_mask: u32) -> Meaning {
    let code = value & CODE;
    let text = Text::capture(|out| print_bare(out, operands, slot, value));
    let is_literal = constant::reads_literal(operands, slot, value);
    let what = match code {
        _ if is_literal => "the literal that follows",
        _ if is_constant(operands, code) => "an inline constant, which takes no room",
        VECTOR.. if value & ACC != 0 => "an accumulation register, with a value for each lane",
        VECTOR.. if slot.takes(takes::HALF) => "half of a vector register, with a value for each lane",
        VECTOR.. => "a vector register, with a value for each lane",
        _ if register::is_ttmp(operands.target, code) => "a scalar register kept for the trap handler",
        _ if register::class_of(operands.target, code) == Some(takes::SGPR) => "a scalar register, one for the wave",
        _ => &phrase_on(operands.target.processor(), text.trim_end_matches("_lo").trim_end_matches("_hi")),
    };
    let stored = match field_mask.trailing_zeros() {
        _ if slot.has(slot_flag::OTHER_PARITY) => "; its lowest bit is the opposite of the other destination's",
        1 => "; the field holds its number divided by 2",
        2 => "; the field holds its number divided by 4",
        _ if field_mask & VECTOR != 0 && code & VECTOR != 0 => "; their codes start at 256",
        _ => "",
    };
    let word = slot.word().trim_end_matches(['X', 'Y']);
    let role = exception(operands, word).unwrap_or_else(|| phrase(word));
    Meaning::new(if is_literal { "literal" } else { &text }, &[&role, ": ", what, stored].concat())
}

/// What one of the bits above the code does to an operand.
/// See the formats in Vega 13.3 and CDNA 3 13.3.
pub fn explain_bit(bit: u32) -> &'static str {
    match bit {
        ACC => "takes accumulation registers for",
        HIGH_HALF => "takes the high half for",
        NEG => "negates",
        ABS => "takes the absolute value of",
        SEXT => "sign-extends",
        SCALAR => "takes a scalar register or a constant for",
        _ => "enables",
    }
}
