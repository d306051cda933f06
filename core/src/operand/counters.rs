//! The counters that `s_waitcnt` and `s_waitcnt_depctr` wait for. A counter at its maximum does not wait.

use super::glossary::phrase_on;
use super::{Meaning, Parser, Step, Text};
use crate::isa::{DEPCTR_NAMES, Kind, Names, Target, WAITCNT_NAMES};
use alloc::format;
use alloc::string::String;
use core::num::NonZeroU32;

/// A counter and its bits, which need not lie side by side.
#[derive(Clone, Copy)]
pub struct Counter {
    pub name: &'static str,
    pub mask: u32,
}

impl Counter {
    /// Each run of its bits, lowest first, with how far that lies above its place in a count.
    #[inline]
    fn runs(self) -> impl Iterator<Item = (u32, u32)> {
        let mut rest = self.mask;
        let mut taken = 0;
        core::iter::from_fn(move || {
            let lo = NonZeroU32::new(rest)?.trailing_zeros();
            let run = rest & !rest.wrapping_add(1 << lo);
            let shift = lo - taken;
            taken += (run >> lo).trailing_ones();
            rest ^= run;
            Some((run, shift))
        })
    }

    pub fn max(self) -> u32 {
        self.read(!0)
    }

    pub fn read(self, immediate: u32) -> u32 {
        self.runs().fold(0, |count, (run, shift)| count | (immediate & run) >> shift)
    }

    pub fn write(self, immediate: u32, count: u32) -> u32 {
        self.runs().fold(immediate & !self.mask, |immediate, (run, shift)| immediate | count << shift & run)
    }
}

fn names(kind: Kind) -> &'static Names {
    if kind == Kind::Waitcnt { &WAITCNT_NAMES } else { &DEPCTR_NAMES }
}

/// The immediate that waits for nothing.
pub fn no_wait(target: Target, kind: Kind) -> u32 {
    names(kind).on(target).fold(0, |all, name| all | u32::from(name.value))
}

/// In the order they are printed.
pub fn counters(target: Target, kind: Kind) -> impl Iterator<Item = Counter> + Clone {
    let no_wait = no_wait(target, kind);
    names(kind).on(target).map(move |name| Counter { name: name.text, mask: no_wait & !u32::from(name.value) })
}

pub fn parse(parser: &mut Parser, kind: Kind) -> Step<u32> {
    if !parser.is_at_call() {
        return if kind == Kind::Waitcnt {
            parser.truncated(16)
        } else {
            parser.integer("the immediate", -0x8000..=0xffff).map(|value| value & 0xffff)
        };
    }
    let all = counters(parser.target, kind);
    let mut immediate = no_wait(parser.target, kind);
    let mut seen = 0;
    loop {
        let name = parser.cursor.peek_name();
        let saturated = name.strip_suffix("_sat").filter(|_| kind == Kind::Waitcnt);
        let Some(counter) = all.clone().find(|counter| counter.name == saturated.unwrap_or(name)) else {
            return Err(parser.unknown_name(names(kind), "counter").into());
        };
        if kind == Kind::Depctr && seen & counter.mask != 0 {
            return parser.given_twice(parser.cursor.token_span());
        }
        parser.cursor.advance(name.len());
        parser.cursor.expect(b'(')?;
        let count = match saturated {
            Some(_) => (parser.constant()? as u64).min(counter.max().into()) as u32,
            None => parser.integer(name, 0..=counter.max().into())?,
        };
        parser.cursor.expect(b')')?;
        immediate = counter.write(immediate, count);
        seen |= counter.mask;
        if !(parser.cursor.eat(b'&') || parser.cursor.eat(b',')) && parser.cursor.at_end() {
            return Ok(immediate);
        }
    }
}

pub fn print(out: &mut Text, target: Target, kind: Kind, immediate: u32) {
    let no_wait = no_wait(target, kind);
    let start = out.len();
    if immediate & !no_wait != 0 {
        return out.hex(immediate.into());
    }
    for counter in counters(target, kind).filter(|counter| immediate == no_wait || !immediate & counter.mask != 0) {
        out.push(if out.len() == start { "" } else { " " });
        out.push(counter.name);
        out.byte(b'(');
        out.decimal(counter.read(immediate));
        out.byte(b')');
    }
}

/// A counter at its maximum does not wait (RDNA 2 12.5, RDNA 3 16.5).
pub fn explain(target: Target, kind: Kind, immediate: u32) -> Meaning {
    let text = Text::capture(|out| print(out, target, kind, immediate & no_wait(target, kind)));
    let mut meaning = Meaning::new(&text, "waits until each counter is down to its number");
    for counter in counters(target, kind) {
        explain_one(&mut meaning, target, field_name(counter), counter.mask, immediate);
    }
    meaning
}

/// The manual's name for the bits of a counter.
fn field_name(counter: Counter) -> &'static str {
    let mut names = "VMCNT EXPCNT LGKMCNT HOLD_CNT SA_SDST VA_VDST VA_SDST VA_SSRC VA_VCC VM_VSRC".split(' ');
    names.find(|name| name.eq_ignore_ascii_case(counter.name.trim_start_matches("depctr_"))).unwrap_or("COUNT")
}

/// Adds the part for one counter.
pub fn explain_one(meaning: &mut Meaning, target: Target, name: &'static str, mask: u32, immediate: u32) {
    let count = Counter { name, mask }.read(immediate);
    let detail = match immediate & mask == mask {
        true => ["no wait for ", &phrase_on(target.processor(), name)].concat(),
        false => wait_for(target, name, count),
    };
    meaning.add(name, mask, &format!("{count}"), &detail);
}

/// What a wait for `count` does. `name` is that of a counter, or of the instruction that waits for it.
pub fn wait_for(target: Target, name: &str, count: u32) -> String {
    let counted = phrase_on(target.processor(), name);
    match count {
        0 => ["waits for all ", &counted].concat(),
        // Not "all but": a scalar load can add more than 1 to its counter (Vega 4.4, RDNA 4 5.7.1).
        _ => format!("waits until the counter of {counted} is down to {count}"),
    }
}
