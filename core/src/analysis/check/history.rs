//! Marks the writes of SGPRs that the VALU has read before, since some hazards need that third instruction.

use super::body::{Body, Touch};
use super::flow::{self, State};
use super::table::{class, file, role};
use crate::codec::{Register, RegisterFile};
use crate::pace;
use alloc::vec::Vec;

/// A bit for each scalar register, by its operand code.
#[derive(Clone, Default)]
struct Read {
    /// As a mask, and not written since.
    masks: u128,
    /// In any way, with the other half of its pair.
    pairs: u128,
}

impl State for Read {
    fn join(&mut self, other: &Self) -> bool {
        let is_new = other.masks & !self.masks | other.pairs & !self.pairs != 0;
        self.masks |= other.masks;
        self.pairs |= other.pairs;
        is_new
    }
}

fn bits(touch: &Touch) -> u128 {
    let code = |register: Register| match register.file() {
        RegisterFile::Sgpr => register.number(),
        RegisterFile::Ttmp => 108 + register.number(),
        _ => 106 + register.number() % 2,
    };
    let first = touch.registers.first().filter(|_| touch.file & (file::S | file::VCC) != 0);
    first.map_or(0, |first| ((1 << touch.registers.len()) - 1) << code(first))
}

/// Gives touches the roles `MASKED` and `REREAD`.
pub(super) async fn mark(body: &mut Body<'_>) {
    const EVEN: u128 = u128::MAX / 3;
    let graph = body.graph;
    let visit = async |block: usize, read: &mut Read| {
        let mut ds_nops = 0;
        for step in graph.blocks[block].steps.clone() {
            pace::step(step).await;
            // LLVM knows this way to make the hardware forget.
            ds_nops = if body.is(step, class::DS_NOP) { ds_nops + 1 } else { 0 };
            if ds_nops >= if body.target(step).is_wave64() { 8 } else { 4 } {
                read.pairs = 0;
            } else if body.is(step, class::JUMP) {
                // A callee may have read anything.
                read.pairs = !0;
            }
            for touch in body.touches(step).iter().filter(|touch| touch.has(role::READ) && body.is(step, class::VALU)) {
                let pairs = (bits(touch) | bits(touch) >> 1) & EVEN;
                read.pairs |= pairs | pairs << 1;
            }
            let own = body.ops[step].touches.clone();
            let own = &mut body.touches[own.start as usize..own.end as usize];
            for touch in own.iter_mut().filter(|touch| touch.has(role::WRITE)) {
                let written = bits(touch);
                touch.roles |= if read.masks & written != 0 { role::MASKED } else { 0 };
                touch.roles |= if read.pairs & written != 0 { role::REREAD } else { 0 };
                read.masks &= !written;
            }
            read.masks |= own.iter().filter(|touch| touch.has(role::MASK)).fold(0, |all, touch| all | bits(touch));
        }
        Vec::<()>::new()
    };
    flow::solve(graph, Read::default(), visit).await;
}
