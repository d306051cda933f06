//! Data-parallel primitives: which lane each lane reads its first source from.

use super::glossary::phrase;
use super::{Meaning, Parser, Step, Text, Verdict};
use crate::isa::{self, DPP_CTRL_NAMES, Name, Slot, Target, slot_flag};
use crate::syntax::DiagnosticKind;
use alloc::format;

// The value of each control with the argument 1, or with its only or first argument.
pub const ROW_SHL: u16 = 0x101;
pub const ROW_SHR: u16 = 0x111;
pub const ROW_ROR: u16 = 0x121;
pub const WAVE_SHL: u16 = 0x130;
pub const WAVE_ROL: u16 = 0x134;
pub const WAVE_SHR: u16 = 0x138;
pub const WAVE_ROR: u16 = 0x13c;
pub const ROW_MIRROR: u16 = 0x140;
pub const ROW_HALF_MIRROR: u16 = 0x141;
pub const ROW_BCAST: u16 = 0x142;
/// CDNA calls it `row_newbcast`.
pub const ROW_SHARE: u16 = 0x151;
pub const ROW_XMASK: u16 = 0x161;

pub fn has_argument(control: &Name) -> bool {
    !matches!(control.value, ROW_MIRROR | ROW_HALF_MIRROR)
}

/// The first argument of a control, the last, and the step between them. Their values follow one another.
fn range(control: &Name) -> (u32, u32, u32) {
    match control.value {
        ROW_SHL | ROW_SHR | ROW_ROR => (1, 15, 1),
        ROW_SHARE | ROW_XMASK => (0, 15, 1),
        ROW_BCAST => (15, 31, 16),
        _ => (1, 1, 1),
    }
}

fn first_value(control: &Name) -> u32 {
    u32::from(control.value) - u32::from(range(control).0 == 0)
}

/// The arguments that a control takes.
pub fn arguments(control: &Name) -> impl Iterator<Item = u32> + use<> {
    let (first, last, step) = range(control);
    let has_argument = has_argument(control);
    (first..=last).step_by(step as usize).filter(move |_| has_argument)
}

/// The row and the argument of a control other than `quad_perm`.
pub fn find(target: Target, value: u32) -> Option<(&'static Name, Option<u32>)> {
    // Each control's values lie within one group of 16.
    DPP_CTRL_NAMES.on(target).filter(|name| u32::from(name.value) >> 4 == value >> 4).find_map(|name| {
        let (first, last, step) = range(name);
        let argument = first + value.checked_sub(first_value(name))?.min(16) * step;
        (argument <= last).then(|| (name, has_argument(name).then_some(argument)))
    })
}

/// Its name and its argument.
pub fn control(target: Target, value: u32) -> Option<(&'static str, Option<u32>)> {
    find(target, value).map(|(name, argument)| (name.text, argument))
}

/// Whether it makes every lane of a row read the same one.
fn shares_a_lane(value: u32) -> bool {
    value >> 4 == 0x15
}

fn parse_list(parser: &mut Parser, count: u32, width: u32) -> Step<u32> {
    let mut value = 0;
    for index in 0..count {
        parser.cursor.expect(if index == 0 { b'[' } else { b',' })?;
        value |= parser.integer("a lane", 0..=(1 << width) - 1)? << (index * width);
    }
    parser.cursor.expect(b']')?;
    Ok(value)
}

pub fn parse_control(parser: &mut Parser, slot: &Slot) -> Step<Option<u32>> {
    let start = parser.cursor.position();
    let name = parser.cursor.peek_name();
    let value = if parser.eat_key("quad_perm") {
        parse_list(parser, 4, 2)?
    } else if let Some(control) = DPP_CTRL_NAMES.on(parser.target).find(|control| control.text == name) {
        parser.cursor.advance(name.len());
        let (first, last, step) = range(control);
        let mut argument = first.into();
        if has_argument(control) {
            parser.cursor.expect(b':')?;
            argument = parser.constant()?;
        }
        if !(first.into()..=last.into()).contains(&argument) || !(argument as u32 - first).is_multiple_of(step) {
            let joint = if control.value == ROW_BCAST { "or" } else { "to" };
            let range = if first == last { format!("only {first}") } else { format!("{first} {joint} {last}") };
            let span = parser.cursor.since(start);
            return parser.refuse(DiagnosticKind::OutOfRange, span, |_| format!("`{name}` takes {range}"));
        }
        first_value(control) + (argument as u32 - first) / step
    } else if !DPP_CTRL_NAMES.processors(name).is_empty() {
        return Err(parser.unknown_name(&DPP_CTRL_NAMES, "DPP control").into());
    } else {
        return Ok(None);
    };
    if slot.has(slot_flag::RESTRICTED) && !shares_a_lane(value) {
        return parser.refuse(DiagnosticKind::Rule, parser.cursor.since(start), |parser| {
            format!(
                "a 64-bit operation takes only the DPP control `{}`",
                control(parser.target, 0x150).map_or("", |entry| entry.0)
            )
        });
    }
    Ok(Some(value))
}

pub fn print_control(out: &mut Text, target: Target, value: u32) {
    if value < 0x100 {
        out.key("quad_perm");
        return out.list((0..4).map(|lane| value >> (2 * lane) & 3));
    }
    match control(target, value) {
        Some((name, None)) => out.push(name),
        Some((name, Some(argument))) => {
            out.key(name);
            out.decimal(argument);
        }
        None => {
            out.key("dpp_ctrl");
            out.reserved(value);
        }
    }
}

pub fn check_control(target: Target, slot: &Slot, value: u32) -> Verdict {
    let is_known = Verdict::reserved_unless(value < 0x100 || control(target, value).is_some());
    is_known.max(Verdict::fine_if(!slot.has(slot_flag::RESTRICTED) || shares_a_lane(value)))
}

pub fn parse_lanes(parser: &mut Parser) -> Step<Option<u32>> {
    if parser.eat_key("dpp8") { parse_list(parser, 8, 3).map(Some) } else { Ok(None) }
}

pub fn print_lanes(out: &mut Text, value: u32) {
    out.key("dpp8");
    out.list((0..8).map(|lane| value >> (3 * lane) & 7));
}

pub fn parse_bound_control(parser: &mut Parser) -> Step<Option<u32>> {
    if !parser.eat_key("bound_ctrl") {
        return Ok(None);
    }
    // AMD's assembler spelled the set bit `bound_ctrl:0`, for the zero that is read. LLVM keeps that before gfx11.
    Ok(Some(parser.integer("bound_ctrl", 0..=1)? | u32::from(!isa::HAS_GFX11_INSTS.has(parser.target))))
}

pub fn explain_control(target: Target, value: u32, text: &str) -> Meaning {
    let (name, argument) = control(target, value).unwrap_or(("quad_perm", None));
    let argument = argument.map(|argument| format!("{argument}")).unwrap_or_default();
    let mut meaning = Meaning::new(text, &phrase(&[name, &argument].concat()).replace('#', &argument));
    if value < 0x100 {
        explain_quad(&mut meaning, value);
    }
    meaning
}

/// Adds the lane that each of four lanes reads.
pub fn explain_quad(meaning: &mut Meaning, value: u32) {
    for (name, shift) in [("LANE0", 0), ("LANE1", 2), ("LANE2", 4), ("LANE3", 6)] {
        meaning.add(name, 3 << shift, "", &format!("lane {} of each 4 reads lane {}", shift / 2, value >> shift & 3));
    }
}

pub fn explain_lane(value: u32, field_mask: u32) -> Meaning {
    let shift = field_mask.trailing_zeros();
    Meaning::new("", &format!("lane {} of each 8 reads lane {}", shift / 3, value >> shift & 7))
}
