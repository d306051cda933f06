//! Finds the waits that are stricter than they need be.
//!
//! A wait may also order memory, which registers do not show. So a weaker one is offered only where a later wait of the
//! same block retires the rest, before anything uses it and before other waves can look.

use super::body::Body;
use super::counter::{Counter, NO_WAIT};
use super::cure::Fix;
use super::scoreboard::Scoreboard;
use super::table::{Holds, class};
use super::{Finding, FindingKind, waits};
use crate::syntax::Level;
use alloc::{format, vec::Vec};

/// How many instructions after a wait are looked at.
const REACH: usize = 64;

/// The note for the wait at `wait`, in a block that lasts until `end`. `board` is the state before it.
pub(super) fn note(body: &Body, board: &Scoreboard, wait: usize, end: usize) -> Option<Finding> {
    let counts = &body.ops[wait].waits;
    Counter::all().filter(|&counter| counts[counter as usize] != NO_WAIT && counter != Counter::X).find_map(|counter| {
        let (count, access) = weakest(body, board, wait, end, counter)?;
        let text = counter.wait_in(body.instruction(wait), body.ops[wait].classes, count)?;
        let name = counter.name(body.target(wait));
        let message = format!(
            "{name}({}) is stricter than it need be: {name}({count}) retires `{}`, and the next wait retires the rest in time",
            counts[counter as usize],
            body.mnemonic(access)
        );
        let offset = body.offset(wait);
        Some(Finding {
            rule: "strict",
            other: Some(body.offset(access)),
            fix: Some(Fix { before: offset, lines: Vec::new(), follows_label: false, instead: Some((offset, text)) }),
            ..Finding::new(FindingKind::Wait, Level::Info, offset, message)
        })
    })
}

/// A higher count that would do, and the last access that is needed.
fn weakest(body: &Body, board: &Scoreboard, wait: usize, end: usize, counter: Counter) -> Option<(u8, usize)> {
    let count = body.ops[wait].waits[counter as usize];
    let retired = board.pending.iter().filter(|pending| pending.row.counter == counter && pending.age >= count);
    let queue = retired.clone().find(|pending| pending.age > count)?.row.queue;
    // What holds no register is a store, or a load to LDS. XCNT relies on the waits for other counters.
    let is_plain = retired
        .clone()
        .all(|it| it.row.queue == queue && it.row.holds == Holds::Result && !it.touch.registers.is_empty());
    let leans_on_it =
        board.pending.iter().any(|it| it.row.counter == Counter::X && it.is_retired_by(&body.ops[wait].waits));
    let mut needed: Option<(u8, usize)> = None;
    for step in (wait + 1..end).take(REACH).take_while(|_| is_plain && !leans_on_it) {
        if body.ops[step].waits[counter as usize] <= count {
            return needed;
        }
        if body.is(step, class::BARRIER | class::CACHE | class::MESSAGE | class::JUMP) {
            return None;
        }
        for pending in retired.clone().filter(|pending| waits::clash(body, pending, step).is_some()) {
            needed = Some(needed.into_iter().fold((pending.age, pending.step as usize), Ord::min));
        }
        if needed.is_some_and(|(age, _)| age == count) {
            return None;
        }
    }
    None
}
