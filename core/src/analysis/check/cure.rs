//! The instructions that end a hazard, and where a fix goes.

use super::body::Body;
use super::counter::Counter;
use super::table::{Classes, class, role};
use crate::isa::{HAS_GFX9_INSTS, HAS_GFX12_INSTS, Kind, OpcodeTrait};
use crate::operand::{Text, counters};
use alloc::{format, string::String, vec, vec::Vec};

/// What ends a hazard. Most are named after the counter that they wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cure {
    SNop,
    VNop,
    /// `v_nop` does not reach the pipeline, so a VGPR is copied to itself.
    VMov,
    SMov,
    /// Lets other waves go first while the exports drain.
    Priority,
    Vscnt,
    Lgkmcnt,
    VaVdst,
    VaSdst,
    VaVcc,
    SaSdst,
    VmVsrc,
    Depctr,
}

/// The dependency counters that matter: the bits of each in `s_waitcnt_depctr`, and the class that waits until it is 0.
pub(super) const DEPCTR_FIELDS: [(Cure, u32, Classes); 6] = [
    (Cure::VaVdst, 0xf000, class::VA_VDST_0),
    (Cure::VaSdst, 0x0e00, class::VA_SDST_0),
    (Cure::VaVcc, 0x0002, class::VA_VCC_0),
    (Cure::SaSdst, 0x0001, class::SA_SDST_0),
    (Cure::VmVsrc, 0x001c, class::VM_VSRC_0),
    (Cure::Depctr, 0xff1f, class::DEPCTR_0),
];

/// The classes of a wait for dependency counters.
pub(super) fn depctr_classes(immediate: u32) -> Classes {
    DEPCTR_FIELDS.iter().filter(|row| immediate & row.1 == 0).fold(0, |all, row| all | row.2)
}

/// New text for the code. Places are bytes of the image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    /// The instruction that `lines` go before. Empty `lines` leave only `instead`.
    pub before: usize,
    pub lines: Vec<String>,
    /// Whether a branch may lead to `before`, so that `lines` must come after its label.
    pub follows_label: bool,
    /// A wait that is there already, and the text with which it does the same.
    pub instead: Option<(usize, String)>,
}

impl Fix {
    /// `merge` gives the text with which a step would do the work of `lines`, if it can.
    fn new(body: &Body, step: usize, lines: Vec<String>, merge: &dyn Fn(usize) -> Option<String>) -> Self {
        let start = body.graph.blocks[body.graph.block_of(step)].steps.start;
        let run =
            |classes| (start..step).rev().take(MOST_PADDING).take_while(move |&earlier| body.is(earlier, classes));
        let before = run(class::HINT).last().unwrap_or(step);
        let mut padding = run(class::HINT | class::WAIT | class::S_NOP);
        let instead = padding.find_map(|earlier| Some((body.offset(earlier), merge(earlier)?)));
        Self { before: body.offset(before), lines, follows_label: before == start && start > 0, instead }
    }

    /// Makes `step` wait until `counter` is down to `count`, for the access at `access`.
    pub(super) fn wait(body: &Body, step: usize, access: usize, counter: Counter, count: u8) -> Self {
        // A wait must not stand in a clause.
        let clause = body.clause_of(step).filter(|&clause| !(clause..step).contains(&access));
        let first = clause.map_or(step, |clause| clause + 1);
        let count = count.saturating_sub((step - first) as u8);
        let merge = |wait| counter.wait_in(body.instruction(wait), body.ops[wait].classes, count);
        Self::new(body, first, vec![counter.wait(body.target(step), count)], &merge)
    }
}

/// How far before an instruction a wait is looked for.
const MOST_PADDING: usize = 8;

impl Cure {
    /// The classes of what it inserts.
    pub fn classes(self) -> Classes {
        let wait = class::SALU | class::SOPP | class::WAIT;
        class::ANY
            | match self {
                Self::SNop => class::SALU | class::SOPP | class::S_NOP,
                Self::VNop => class::VALU | class::V_NOP,
                Self::VMov => class::VALU,
                Self::SMov => class::SALU,
                Self::Priority => wait | class::SETPRIO,
                Self::Vscnt => wait | class::VSCNT_0,
                Self::Lgkmcnt => wait | class::LGKMCNT_0,
                _ => wait | depctr_classes(!self.depctr_bits()),
            }
    }

    fn depctr_bits(self) -> u32 {
        DEPCTR_FIELDS.iter().find(|row| row.0 == self).map_or(0, |row| row.1)
    }

    /// Whether it takes as many as are lacking, where the others need one.
    pub fn repeats(self) -> bool {
        matches!(self, Self::SNop | Self::VNop)
    }

    /// Puts `count` of it before `step`.
    pub fn fix(self, body: &Body, step: usize, count: u8) -> Fix {
        let target = body.target(step);
        let plain = |line: String| Fix::new(body, step, vec![line; count.into()], &|_| None);
        match self {
            Self::SNop => nops(body, step, count),
            Self::VNop => plain("v_nop".into()),
            Self::VMov => {
                let source = body.touches(step).iter().find(|touch| touch.has(role::FIRST));
                let number = source.and_then(|touch| touch.registers.first()).map_or(0, |first| first.number());
                plain(format!("v_mov_b32 v{number}, v{number}"))
            }
            Self::SMov => plain("s_mov_b32 null, 0".into()),
            Self::Priority => {
                let lines = ["s_setprio 0", "s_waitcnt_expcnt null, 0x0", "s_nop 0", "s_nop 0", "s_setprio 2"];
                Fix::new(body, step, lines.map(String::from).into(), &|_| None)
            }
            Self::Vscnt => plain(Counter::Store.wait(target, 0)),
            Self::Lgkmcnt => plain(Counter::Ds.wait(target, 0)),
            _ => {
                let mnemonic = if HAS_GFX12_INSTS.has(target) { "s_wait_alu" } else { "s_waitcnt_depctr" };
                let with = |old: u32| match old & !self.depctr_bits() & counters::no_wait(target, Kind::Depctr) {
                    _ if self == Self::Depctr => format!("{mnemonic} 0"),
                    new => {
                        format!("{mnemonic} {}", Text::capture(|out| counters::print(out, target, Kind::Depctr, new)))
                    }
                };
                let merge = |wait| {
                    let operands = body.instruction(wait).unpack()?;
                    Some(with(operands.values[operands.find_kind(Kind::Depctr)?]))
                };
                Fix::new(body, step, vec![with(!0)], &merge)
            }
        }
    }
}

fn nops(body: &Body, step: usize, states: u8) -> Fix {
    let most = if HAS_GFX9_INSTS.has(body.target(step)) { 16 } else { 8 };
    let lines = (0..states).step_by(most.into()).map(|done| format!("s_nop {}", (states - done).min(most) - 1));
    let merge = |nop: usize| {
        let all = body.ops[nop].states + states;
        (body.instruction(nop).has(OpcodeTrait::Nop) && all <= most).then(|| format!("s_nop {}", all - 1))
    };
    Fix::new(body, step, lines.collect(), &merge)
}
