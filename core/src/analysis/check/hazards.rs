//! Follows each producer of `hazards.txt` until it is far enough behind, and reports the consumers that come sooner.

use super::body::{Body, Touch};
use super::cure::Cure;
use super::flow::{self, State};
use super::table::{Classes, HAZARDS, Hazard, role, term};
use super::{Finding, FindingKind, forwarding, history};
use crate::codec::Flow;
use crate::isa::Setting;
use crate::pace;
use crate::syntax::Level;
use alloc::{format, string::String, vec::Vec};

/// Real code has a few dozen. Past this the oldest are forgotten, which keeps the time linear.
const MOST_OPEN: usize = 256;

/// A producer that a consumer may still come too close to.
#[derive(Clone, Copy)]
struct Open {
    row: &'static Hazard,
    step: u32,
    touch: Touch,
    /// What is left of each distance.
    left: [u8; 2],
    /// Whether the instruction that `across` asks for has come.
    is_armed: bool,
}

impl Open {
    /// Whether one of the two can stand for both. Distances in wait states soon run out, so those stay apart.
    fn is_like(&self, other: &Self) -> bool {
        let is_brief = || self.row.distances.first().is_some_and(|distance| distance.unit.is_none());
        core::ptr::eq(self.row, other.row)
            && self.touch.registers == other.touch.registers
            && (self.touch.spared, self.is_armed) == (other.touch.spared, other.is_armed)
            && (self.step == other.step || !is_brief())
    }

    /// Takes an instruction's worth off the distances, and says whether the hazard lasts.
    #[inline]
    fn pass(&mut self, classes: Classes, states: u8) -> bool {
        for (left, distance) in self.left.iter_mut().zip(self.row.distances) {
            *left = left.saturating_sub(distance.unit.map_or(states, |class| (classes >> class) as u8 & 1));
        }
        self.is_armed = self.is_armed || self.row.across.iter().any(|filter| filter.takes(classes));
        !self.left.contains(&0) && !self.row.until.iter().any(|filter| filter.takes(classes))
    }
}

#[derive(Clone, Default)]
struct Producers(Vec<Open>);

impl State for Producers {
    fn join(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        for new in &other.0 {
            match self.0.iter().position(|old| old.is_like(new)) {
                Some(old) if self.0[old].left >= new.left => continue,
                Some(old) => self.0[old] = *new,
                None if self.0.len() >= MOST_OPEN => continue,
                None => self.0.push(*new),
            }
            has_changed = true;
        }
        has_changed
    }
}

/// `None` if the flow graph is too tangled to follow.
pub(super) async fn check(body: &mut Body<'_>) -> Option<Vec<Finding>> {
    let target = body.function.target;
    let rows = Vec::from_iter(HAZARDS.iter().filter(|row| {
        row.processors.has(target)
            && (target.is_wave64() || !row.has(term::WAVE64))
            && (target.allows(Setting::Xnack) || !row.has(term::XNACK))
            && (body.is_callee() || !row.has(term::CALLEE))
            && [&row.producer, &row.consumer].iter().all(|side| side.instructions.may_take(body.classes))
            && row.across.iter().all(|filter| filter.may_take(body.classes))
    }));
    if rows.iter().any(|row| row.producer.roles & (role::MASKED | role::REREAD) != 0) {
        history::mark(body).await;
    }
    let body = &*body;
    let visit = async |block: usize, Producers(open): &mut Producers| {
        let mut findings = Vec::new();
        for step in body.graph.blocks[block].steps.clone() {
            pace::step(step).await;
            if body.ops[step].follows_gap {
                open.clear();
            }
            report(body, step, open, &mut findings);
            advance(body, step, &rows, open);
        }
        findings
    };
    let mut findings = flow::solve(body.graph, Producers::default(), visit).await?;
    // A note is about a rule, so once is enough.
    let mut noted = Vec::new();
    findings.retain(|finding| {
        let is_new = !noted.contains(&finding.rule);
        noted.extend((is_new && finding.level == Level::Info).then_some(finding.rule));
        is_new
    });
    Some(findings)
}

/// Reports the worst hazard that `step` ends, and goes on as if that were mended, so that one fault is one finding.
fn report(body: &Body, step: usize, open: &mut Vec<Open>, findings: &mut Vec<Finding>) {
    let classes = body.ops[step].classes;
    loop {
        let candidates = open.iter().filter(|open| open.row.consumer.instructions.takes(classes) && open.is_armed);
        let met = candidates.rev().filter_map(|open| Some((*open, meets(body, open, step)?)));
        let Some((worst, touch)) = met.max_by_key(|(open, _)| (open.row.level, lacking(open))) else { return };
        findings.push(finding(body, &worst, step, touch));
        // `--fix` leaves notes alone.
        for _ in (0..lacking(&worst)).filter(|_| worst.row.level > Level::Info) {
            open.retain_mut(|open| open.pass(worst.row.cure.classes(), 1));
        }
        open.retain(|open| !open.is_like(&worst));
    }
}

/// How many times its cure is needed.
fn lacking(open: &Open) -> u8 {
    if open.row.cure.repeats() && !open.row.distances.is_empty() { open.left[0] } else { 1 }
}

/// What lies between a producer and now, in the unit of its first distance.
fn passed(body: &Body, open: &Open) -> u8 {
    let number = body.ops[open.step as usize].number;
    open.row.distances.first().map_or(0, |distance| distance.after(number) - open.left[0])
}

fn reads_own(body: &Body, step: usize, result: Touch) -> bool {
    body.touches(step).iter().any(|touch| touch.has(role::READ) && touch.overlaps(result))
}

/// If `step` is a consumer for `open`, its use of the register.
fn meets(body: &Body, open: &Open, step: usize) -> Option<Touch> {
    let row = open.row;
    let producer = open.step as usize;
    let touch = match row.consumer.roles {
        0 if row.has(term::STRADDLES) => forwarding::straddling(body, step)?,
        0 => Touch::default(),
        roles => *body.touches(step).iter().find(|touch| {
            let is_exact = touch.registers == open.touch.registers;
            touch.has(roles)
                && if row.producer.roles == 0 { touch.file & row.files != 0 } else { touch.overlaps(open.touch) }
                && !row.has(if is_exact { term::INEXACT } else { term::EXACT })
                && (!row.has(term::OWN) || reads_own(body, step, **touch))
        })?,
    };
    let is_same = body.instruction(step).opcode() == body.instruction(producer).opcode();
    let number = body.ops[step].number;
    let holds = !row.has(if is_same { term::OTHER } else { term::SAME })
        && (!row.has(term::HWREG) || number == body.ops[producer].number)
        && (!row.has(term::COUNTED) || number > passed(body, open));
    holds.then_some(touch)
}

fn advance(body: &Body, step: usize, rows: &[&'static Hazard], open: &mut Vec<Open>) {
    let op = &body.ops[step];
    let touches = body.touches(step);
    let is_replaced = |open: &Open| touches.iter().any(|touch| touch.has(role::WRITE) && touch.covers(open.touch));
    open.retain_mut(|open| open.pass(op.classes, op.states) && !(open.row.has(term::LATEST) && is_replaced(open)));
    if let Flow::Call(_) | Flow::Unknown = body.graph.steps.all[step].flow {
        return open.clear();
    }
    for &row in rows.iter().filter(|row| row.producer.instructions.takes(op.classes)) {
        let mut left = [u8::MAX; 2];
        left.iter_mut().zip(row.distances).for_each(|(left, distance)| *left = distance.after(op.number));
        let mut add = |touch| {
            let new = Open { row, step: step as u32, touch, left, is_armed: row.across.is_empty() };
            if row.distances.first().is_none_or(|distance| distance.unit.is_some()) {
                open.retain(|old| !old.is_like(&new));
            }
            open.extend((left[0] > 0).then_some(new));
        };
        match row.producer.roles {
            0 => add(Touch::default()),
            roles => {
                let used = touches.iter().filter(|touch| touch.has(roles) && touch.file & row.files != 0);
                used.filter(|touch| !row.has(term::OWN) || reads_own(body, step, **touch))
                    .for_each(|touch| add(*touch));
            }
        }
    }
    if open.len() > MOST_OPEN {
        open.drain(..open.len() - MOST_OPEN);
    }
}

fn finding(body: &Body, open: &Open, step: usize, touch: Touch) -> Finding {
    let row = open.row;
    let producer = open.step as usize;
    let first = body.mnemonic(producer);
    let second = body.mnemonic(step);
    let verb = |touch: Touch| if touch.has(role::WRITE) { "writes" } else { "reads" };
    let fault = match (open.touch.roles, touch.roles) {
        (0, 0) => format!("`{second}` comes too soon after `{first}`"),
        (_, 0) => format!("`{second}` comes too soon after `{first}` {} {}", verb(open.touch), open.touch.registers),
        (0, _) => format!("`{second}` {} {} too soon after `{first}`", verb(touch), touch.registers),
        _ => format!(
            "`{second}` {} {} too soon after `{first}` {} it",
            verb(touch),
            touch.shared(open.touch),
            verb(open.touch)
        ),
    };
    let fix = row.cure.fix(body, step, lacking(open));
    let there = passed(body, open);
    let needed = there + lacking(open);
    let plural = if needed == 1 { "" } else { "s" };
    let need = match row.cure {
        Cure::SNop => format!("it needs {needed} wait state{plural} between them, and has {there}"),
        Cure::VNop => format!("it needs {needed} VALU instruction{plural} between them, and has {there}"),
        _ if row.has(term::COUNTED) => format!("it needs a `wait_vdst` of {there}, and has {}", body.ops[step].number),
        _ => format!("it needs `{}` between them, and has none", fix.lines.join("`, `")),
    };
    // With XNACK known to be on, a replay is no longer a matter of how the code is run.
    let replays = row.has(term::XNACK) && body.function.target.setting(Setting::Xnack) == Some(true);
    let level = if replays { Level::Error } else { row.level };
    Finding {
        rule: row.name,
        other: Some(body.offset(producer)),
        help: Some(help(row)),
        fix: Some(fix),
        ..Finding::new(FindingKind::Hazard, level, body.offset(step), format!("{fault}: {need}"))
    }
}

fn help(row: &Hazard) -> String {
    let cause = match row.producer.roles {
        _ if row.has(term::XNACK) => {
            "with XNACK on, a page fault replays a whole clause, so none of it may overwrite a source. "
        }
        _ if row.has(term::STRADDLES) => "its sources were written on either side of that change of EXEC. ",
        role::MASKED => "a VALU instruction read the register as a mask before that write. ",
        role::REREAD => "a VALU instruction may have read that pair of registers before that write. ",
        _ => "",
    };
    format!("{cause}Source: {}", row.source)
}
