//! What can be told of lane masks without their values: which masks bound a result, and where EXEC has every lane.

use super::graph::Graph;
use super::step::Steps;
use crate::codec::{Flow, OperandValue, Register, RegisterFile, RegisterRange, RegisterSet};
use crate::isa::{OpcodeTrait, tsflag};
use crate::pace;
use alloc::{vec, vec::Vec};

/// A source of a mask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mask {
    Empty,
    Full,
    In(RegisterRange),
    Unknown,
}

/// How a mask comes from two others.
#[derive(Clone, Copy)]
enum Rule {
    Or,
    And,
    /// It lies within their union.
    Mix,
    /// It lies within the first.
    Part,
}

/// How an instruction makes a mask.
#[derive(Clone, Copy)]
pub(super) struct Formula(Rule, [Mask; 2]);

impl Formula {
    /// Masks that together hold every lane of the result.
    pub fn bounds(self) -> [Mask; 2] {
        let Self(rule, [first, second]) = self;
        let is_exec = |mask| matches!(mask, Mask::In(range) if range.first() == Some(Register::EXEC_LO));
        match rule {
            Rule::Or | Rule::Mix => [first, second],
            // Either will do, and EXEC says the most.
            Rule::And if is_exec(second) || !matches!(first, Mask::In(_)) => [second, Mask::Empty],
            Rule::And | Rule::Part => [first, Mask::Empty],
        }
    }

    fn is_full(self, full: &RegisterSet) -> bool {
        let [first, second] = self.1.map(|mask| match mask {
            Mask::In(range) => range.iter().all(|register| full.contains(register)),
            _ => mask == Mask::Full,
        });
        match self.0 {
            Rule::Or => first || second,
            Rule::And => first && second,
            Rule::Mix | Rule::Part => false,
        }
    }
}

pub(super) fn exec(steps: &Steps, step: usize) -> RegisterRange {
    RegisterRange::new(Register::EXEC_LO, 1 + u32::from(steps.all[step].instruction.target().is_wave64()))
}

/// Whether some of `range` can hold a mask.
pub(super) fn is_scalar(range: RegisterRange) -> bool {
    range.first().is_some_and(|it| it.file() > RegisterFile::Agpr && it != Register::SCC)
}

/// How `step` makes what it writes to `result`.
pub(super) fn formula(steps: &Steps, step: usize, result: RegisterRange) -> Formula {
    let instruction = &steps.all[step].instruction;
    let exec = exec(steps, step);
    let has = |wanted| instruction.has(wanted);
    if has(OpcodeTrait::ComparesLanes) {
        return Formula(Rule::Part, [Mask::In(exec), Mask::Empty]);
    }
    let saves = has(OpcodeTrait::SavesExec);
    if saves && !result.overlaps(exec) {
        return Formula(Rule::Or, [Mask::In(exec), Mask::Empty]);
    }
    let rule = match () {
        () if instruction.tsflags() & tsflag::SALU == 0 => None,
        () if has(OpcodeTrait::OrsMasks) || has(OpcodeTrait::MovesScalar) => Some(Rule::Or),
        () if has(OpcodeTrait::AndsMasks) => Some(Rule::And),
        () if has(OpcodeTrait::MixesMasks) => Some(Rule::Mix),
        () => (has(OpcodeTrait::MasksFirst) || has(OpcodeTrait::MasksSecond)).then_some(Rule::Part),
    };
    let Some(rule) = rule else { return Formula(Rule::Part, [Mask::Unknown, Mask::Empty]) };
    let ones = u64::MAX >> (64 - 32 * result.len().clamp(1, 2));
    let mut sources = instruction.operands().skip(1).map(|operand| match operand.value {
        OperandValue::Registers(range) => Mask::In(range),
        OperandValue::Inline(0) | OperandValue::Literal(0) | OperandValue::Off => Mask::Empty,
        OperandValue::Inline(bits) | OperandValue::Literal(bits) if bits & ones == ones => Mask::Full,
        _ => Mask::Unknown,
    });
    let first = sources.next().unwrap_or(Mask::Unknown);
    let second = if saves { Mask::In(exec) } else { sources.next().unwrap_or(Mask::Empty) };
    Formula(rule, if has(OpcodeTrait::MasksSecond) { [second, first] } else { [first, second] })
}

/// For each step, whether EXEC surely has every lane. `starts_full` says so of the first.
pub(super) async fn full_steps(graph: &Graph, starts_full: bool) -> Vec<bool> {
    let steps = &graph.steps;
    let mut is_full = vec![false; steps.all.len()];
    let at_start = RegisterSet::from_iter((starts_full && !steps.all.is_empty()).then(|| exec(steps, 0)));
    let at_entry = |block| if block == 0 { at_start } else { RegisterSet::default() };
    let transfer = async |block: usize, full: &mut RegisterSet| {
        for step in graph.blocks[block].steps.clone() {
            pace::step(step).await;
            is_full[step] = exec(steps, step).iter().all(|half| full.contains(half));
            let mut results = steps.writes(step).iter().filter(|&&range| is_scalar(range)).peekable();
            if results.peek().is_some() {
                let before = *full;
                for &result in results {
                    match result.len() <= 2 && formula(steps, step, result).is_full(&before) {
                        true => full.insert(result),
                        false => full.remove(result),
                    }
                }
            }
            // A callee leaves EXEC as it found it.
            if let Flow::Call(_) = steps.all[step].flow {
                *full = *full & RegisterSet::from_iter([exec(steps, step)]);
            }
        }
    };
    graph.flow_forward(&at_entry, &|one, other| *one & *other, transfer).await;
    is_full
}
