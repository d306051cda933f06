//! Branches into the middle of an instruction, and code that runs off its end.

use super::body::Body;
use super::table::class;
use super::{Finding, FindingKind};
use crate::analysis::graph::Edge;
use crate::code::Image;
use crate::isa::OpcodeTrait;
use crate::syntax::Level;
use alloc::{format, vec, vec::Vec};

pub(super) fn check(image: &Image, body: &Body, findings: &mut Vec<Finding>) {
    let graph = body.graph;
    for (block, is_reached) in graph.blocks.iter().zip(reached(body)) {
        let last = block.steps.end - 1;
        if let Some(Edge::Middle(step)) = block.taken {
            let message = format!(
                "`{}` lands inside `{}`, which takes {} bytes",
                body.mnemonic(last),
                body.mnemonic(step),
                body.instruction(step).bytes().len()
            );
            let level = if is_reached || !body.function.is_declared { Level::Error } else { Level::Warning };
            let finding = Finding::new(FindingKind::Flow, level, body.offset(last), message);
            findings.push(Finding { rule: "middle", other: Some(body.offset(step)), ..finding });
        }
        // An excerpt, and a paste with lines left out, stop where they please.
        let is_end = block.next == Some(Edge::RunsOff) && block.steps.end == body.ops.len();
        if is_end && is_reached && body.function.descriptor.is_some() {
            findings.extend(runs_off(image, body, block.steps.clone()));
        }
    }
}

fn runs_off(image: &Image, body: &Body, steps: core::ops::Range<usize>) -> Option<Finding> {
    let is_padding = |step: &usize| body.is(*step, class::S_NOP) || body.instruction(*step).has(OpcodeTrait::EndsCode);
    let last = steps.clone().rfind(|step| !is_padding(step))?;
    // A compiler puts nothing after a call or a trap that it knows does not come back.
    if body.is(last, class::JUMP | class::TRAP) {
        return None;
    }
    let end = body.function.bytes.end;
    let goes_on = end < image.bytes.len() && image.section_at(end) == image.section_at(end - 1);
    let (level, place) =
        if goes_on { (Level::Warning, "into the next function") } else { (Level::Error, "off the end of the code") };
    let message = format!("the kernel runs {place} after `{}`: it needs an `s_endpgm`", body.mnemonic(last));
    Some(Finding { rule: "end", ..Finding::new(FindingKind::Flow, level, body.offset(last), message) })
}

/// For each block, whether some path leads to it from the first.
pub(super) fn reached(body: &Body) -> Vec<bool> {
    let mut is_reached = vec![false; body.graph.blocks.len()];
    let mut rest = Vec::from_iter((!is_reached.is_empty()).then_some(0));
    while let Some(block) = rest.pop() {
        if !core::mem::replace(&mut is_reached[block], true) {
            rest.extend(body.graph.blocks[block].successors());
        }
    }
    is_reached
}
