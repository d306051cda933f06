//! A jump beyond the reach of a branch reads the program counter, adds to it, and jumps to the sum.

use super::{Neighbours, REACH, straight};
use crate::code::pc::{self, Use};
use crate::codec::{Destination, Flow, Instruction};
use crate::explain::Branch;
use crate::isa::OpcodeTrait;
use alloc::format;

/// Where `jump`, at `address`, goes if the code just before it works that out.
pub(super) fn resolve(jump: &Instruction, address: u64, neighbours: Neighbours) -> Option<Branch> {
    let (Flow::Branch { target: Destination::Address(pair), .. } | Flow::Call(Destination::Address(pair))) =
        jump.flow()
    else {
        return None;
    };
    let is_start = |it: &Instruction| it.has(OpcodeTrait::GetsPc) && it.writes().ranges().eq([pair]);
    let mut start = -1;
    while !is_start(&straight(neighbours, start).filter(|_| start >= -REACH)?) {
        start -= 1;
    }
    let (getpc, base) = neighbours(start)?;
    let between = || (start + 1..0).filter_map(|step| straight(neighbours, step));
    let Use::Sum(sum) = pc::follow(&getpc, between()) else { return None };
    let is_final = sum.is_whole && !between().skip(sum.length).any(|later| later.writes().overlaps(pair));
    let target = base.wrapping_add(4).wrapping_add_signed(sum.distance);
    let terms = || format!("{base:#x} (where the program counter is read) + 4 + {}", sum.distance);
    // Until the linker has filled them in, the constants are zero.
    (sum.distance != 0 && is_final).then(|| Branch::to(target, address.wrapping_add(4), &terms()))
}
