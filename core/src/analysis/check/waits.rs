//! Reports the instructions that use what an access in flight still holds.

use super::body::{Body, Touch};
use super::counter::{COUNT, Counter, NO_WAIT};
use super::cure::Fix;
use super::scoreboard::{Counters, Pending, Scoreboard};
use super::table::{Holds, class, role};
use super::{Finding, FindingKind, flow, slack};
use crate::analysis::graph::Edge;
use crate::pace;
use crate::syntax::Level;
use alloc::{format, string::String, vec::Vec};

/// Why a step must wait for an access.
#[derive(Clone, Copy)]
pub(super) enum Clash {
    Registers(Touch),
    Lds,
    /// Before gfx8, a scalar load that returns can spoil VCCZ.
    Vccz,
    /// The calling convention has a function return with its loads done.
    Return,
}

/// `None` if the flow graph is too tangled to follow.
pub(super) async fn check(body: &Body<'_>) -> Option<Vec<Finding>> {
    let counters = Counters::new(body);
    let visit = async |block: usize, board: &mut Scoreboard| {
        let block = &body.graph.blocks[block];
        let mut findings = Vec::new();
        for step in block.steps.clone() {
            pace::step(step).await;
            if body.ops[step].follows_gap {
                board.forget();
            }
            let waits = &body.ops[step].waits;
            if *waits != [NO_WAIT; COUNT] {
                findings.extend(slack::note(body, board, step, block.steps.end));
                board.wait(waits);
            }
            let returns = step + 1 == block.steps.end && block.taken == Some(Edge::Return) && body.is_callee();
            report(body, board, step, returns, &mut findings);
            board.issue(body, &counters, step);
        }
        findings
    };
    flow::solve(body.graph, Scoreboard::default(), visit).await
}

/// Whether `step` must wait for `pending`, why, and how much that matters.
#[inline]
pub(super) fn clash(body: &Body, pending: &Pending, step: usize) -> Option<(Clash, Level)> {
    let row = pending.row;
    let overlapping = |roles| body.touches(step).iter().find(|touch| touch.overlaps(pending.touch) && touch.has(roles));
    let Some(first) = overlapping(role::READ | role::WRITE) else {
        let is_spoilt = body.is(step, class::BRANCH_VCCZ)
            && body.is(pending.step as usize, class::SMEM)
            && body.target(step).processor().version()[0] < 8;
        return is_spoilt.then_some((Clash::Vccz, Level::Warning));
    };
    if row.holds != Holds::Result {
        return overlapping(role::WRITE).map(|touch| (Clash::Registers(*touch), row.level));
    }
    match overlapping(role::READ) {
        Some(touch) => Some((Clash::Registers(*touch), row.level)),
        None if row.instructions.takes(body.ops[step].classes) => Some((Clash::Registers(*first), row.rewrite?)),
        None if body.is(step, class::DS) && body.is(pending.step as usize, class::DS) => {
            Some((Clash::Registers(*first), Level::Warning))
        }
        None => Some((Clash::Registers(*first), row.level)),
    }
}

/// Reports the strictest wait that `step` lacks on each counter, and goes on as if that were there.
fn report(body: &Body, board: &mut Scoreboard, step: usize, returns: bool, findings: &mut Vec<Finding>) {
    let reads_lds =
        body.is(step, class::DS) && body.is(step, class::LOAD) && !body.is(step, class::NO_LDS | class::GDS);
    // Without `global_*` instructions, only an excerpt is told of the LDS half of a flat access.
    let least = if body.function.is_declared { Level::Warning } else { Level::Info };
    loop {
        let clashes = board.pending.iter().filter_map(|pending| {
            let (clash, level) = match pending.row.holds {
                Holds::Lds => (reads_lds && !board.is_lds_filled).then_some((Clash::Lds, pending.row.level))?,
                Holds::Result if returns && pending.touch.has(role::WRITE) => {
                    (Clash::Return, pending.row.level.min(Level::Warning))
                }
                _ => clash(body, pending, step)?,
            };
            (level >= least).then_some((*pending, clash, level))
        });
        // Any one load to LDS may be the one that is read, so the oldest is the least to wait for.
        let urgency =
            |pending: &Pending| if pending.row.holds == Holds::Lds { pending.age } else { u8::MAX - pending.age };
        let worst =
            clashes.max_by_key(|(pending, _, level)| (pending.row.counter != Counter::X, urgency(pending), *level));
        let Some((pending, clash, level)) = worst else { return };
        // Vector accesses are translated in order, so one need not wait for another.
        let is_implied = pending.row.counter == Counter::X && body.is(step, class::VMEM);
        if !is_implied {
            findings.push(finding(body, board, &pending, step, clash, level));
        }
        match level {
            Level::Info => board.pending.retain(|other| other.row.level > Level::Info),
            _ => board.wait_for(pending.row.counter, pending.age),
        }
    }
}

fn finding(body: &Body, board: &Scoreboard, pending: &Pending, step: usize, clash: Clash, level: Level) -> Finding {
    let Pending { row, age, .. } = *pending;
    let access = pending.step as usize;
    let first = body.mnemonic(access);
    let second = body.mnemonic(step);
    let (rule, fault) = match clash {
        Clash::Registers(touch) => {
            let registers = touch.shared(pending.touch);
            match (row.holds, touch.has(role::WRITE)) {
                (Holds::Result, false) => {
                    ("read", format!("`{second}` reads {registers} before `{first}` has written it"))
                }
                (Holds::Result, true) => {
                    ("write", format!("`{second}` writes {registers} while `{first}` may still write it"))
                }
                _ => ("source", format!("`{second}` writes {registers} while `{first}` may still read it")),
            }
        }
        Clash::Lds => ("lds", format!("`{second}` reads LDS before `{first}` has filled it")),
        Clash::Vccz => ("vccz", format!("`{second}` reads VCCZ, which `{first}` may spoil")),
        Clash::Return => {
            ("return", format!("`{second}` returns before `{first}` has written {}", pending.touch.registers))
        }
    };
    let target = body.target(step);
    let start = body.graph.blocks[body.graph.block_of(step)].steps.start;
    let since = if (start..step).contains(&access) { access } else { start };
    let waits = (since..=step).rev().take(256).map(|earlier| body.ops[earlier].waits[row.counter as usize]);
    let there = match waits.min().filter(|&count| count != NO_WAIT) {
        Some(count) if count > age => format!("has {}({count})", row.counter.name(target)),
        Some(count) => format!("has only a {}({count}) that came too early to cover it", row.counter.name(target)),
        None if since == access => "has no wait for that counter".into(),
        None => "a path leads here without it".into(),
    };
    let message = format!("{fault}: it needs `{}`, and {there}", row.counter.wait(target, age));
    // Two branches may test one condition, so that no wave takes the path that goes round a wait.
    let nearby = if access < step { access..step } else { 0..body.ops.len() };
    let is_in_doubt =
        pending.forks >= 2 && nearby.take(4096).any(|other| body.ops[other].waits[row.counter as usize] != NO_WAIT);
    let doubt = is_in_doubt.then(|| "this holds unless the branches on the way exclude one another".into());
    let level = if is_in_doubt { level.min(Level::Warning) } else { level };
    Finding {
        rule,
        other: Some(body.offset(access)),
        help: doubt.or_else(|| help(body, board, pending, clash)),
        fix: Some(Fix::wait(body, step, access, row.counter, age)),
        ..Finding::new(FindingKind::Wait, level, body.offset(step), message)
    }
}

fn help(body: &Body, board: &Scoreboard, pending: &Pending, clash: Clash) -> Option<String> {
    let row = pending.row;
    let is_mixed =
        || board.pending.iter().any(|other| other.row.counter == row.counter && other.row.queue != row.queue);
    let help = match clash {
        Clash::Vccz => "after the wait, write VCC again, as with `s_mov_b64 vcc, vcc`",
        _ if row.counter == Counter::X => "after a page fault, an access is replayed from its registers",
        _ if body.is(pending.step as usize, class::FLAT) => {
            "a flat access may go to LDS or to memory, so it counts twice"
        }
        _ if row.queue.is_none() => "such accesses return in any order, so only a count of 0 is sure",
        _ if is_mixed() => "only later accesses of its own kind count, since the others may return first",
        _ => return None,
    };
    Some(help.into())
}
