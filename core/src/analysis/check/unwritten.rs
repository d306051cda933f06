//! Finds the reads of registers that no path from a kernel's start has written.

use super::body::{Body, Touch};
use super::flow::{self, State};
use super::table::{class, file, role};
use super::{Finding, FindingKind, paths};
use crate::analysis::{Step, entry};
use crate::code::descriptor;
use crate::codec::{Flow, Register, RegisterFile, RegisterSet};
use crate::pace;
use crate::syntax::Level;
use alloc::{format, vec::Vec};

impl State for RegisterSet {
    fn join(&mut self, other: &Self) -> bool {
        let joined = *self | *other;
        core::mem::replace(self, joined) != joined
    }
}

pub(super) async fn check(body: &Body<'_>, findings: &mut Vec<Finding>) {
    let Some((_, descriptor)) = &body.function.descriptor else { return };
    let graph = body.graph;
    let is_opaque = |step: &Step| matches!(step.flow, Flow::Call(_) | Flow::Unknown) || step.instruction.is_indexed();
    if graph.has_indirect_jump() || body.classes & class::GPR_IDX != 0 || graph.steps.all.iter().any(is_opaque) {
        return;
    }
    let is_reached = paths::reached(body);
    let mut first = RegisterSet::from_iter(entry::values(body.function).into_iter().map(|value| value.registers));
    // A runtime may fill more user SGPRs than the descriptor describes.
    let user_sgprs = descriptor::setting(body.function.target.processor(), descriptor, "user_sgpr_count");
    (0..user_sgprs as u32)
        .filter_map(|number| Register::new(RegisterFile::Sgpr, number))
        .for_each(|it| first.insert(it));
    let visit = async |block: usize, written: &mut RegisterSet| {
        let mut found = Vec::new();
        for step in graph.blocks[block].steps.clone() {
            pace::step(step).await;
            let touches = body.touches(step);
            let unwritten =
                touches.iter().find(|touch| is_value(body, step, touch) && !written.overlaps(touch.registers));
            found.extend(unwritten.filter(|_| is_reached[block]).map(|touch| (step, touch.registers)));
            touches.iter().filter(|touch| touch.has(role::WRITE)).for_each(|touch| written.insert(touch.registers));
        }
        found
    };
    let found = flow::solve(graph, first, visit).await;
    let mut reported = RegisterSet::default();
    for (step, registers) in found.into_iter().flatten() {
        if !reported.overlaps(registers) {
            reported.insert(registers);
            let message = format!(
                "`{}` reads {registers}, which no path from the kernel's start has written",
                body.mnemonic(step)
            );
            findings.push(Finding {
                rule: "unwritten",
                ..Finding::new(FindingKind::Register, Level::Warning, body.offset(step), message)
            });
        }
    }
}

/// A select may pass over an undefined source, and a write to some lanes may leave the others undefined.
fn is_value(body: &Body, step: usize, touch: &Touch) -> bool {
    let is_rewritten = || body.touches(step).iter().any(|other| other.has(role::WRITE) && other.overlaps(*touch));
    touch.has(role::SOURCE)
        && !body.is(step, class::SELECT)
        && touch.file & (file::V | file::A | file::S) != 0
        && touch
            .registers
            .first()
            .is_some_and(|first| !matches!(first.file(), RegisterFile::Special | RegisterFile::Ttmp))
        && !(body.is(step, class::WRITELANE | class::PERMLANE) && is_rewritten())
}
