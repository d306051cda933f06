//! A jump beyond the reach of a branch reads the program counter, adds to it, and jumps to the sum.

use super::{Neighbours, REACH, has, name, straight, writes};
use crate::explain::Branch;
use crate::explain::branch::constant_of;
use crate::operand::Operands;
use alloc::format;

/// Where `jump`, at `address`, goes if the code just before it works that out.
pub(super) fn resolve(jump: &Operands, address: u64, neighbours: Neighbours) -> Option<Branch> {
    if !matches!(name(jump), "s_setpc_b64" | "s_set_pc_i64" | "s_swappc_b64" | "s_swap_pc_i64") {
        return None;
    }
    let low = jump.values[jump.len() - 1];
    let is_start =
        |operands: &Operands| matches!(name(operands), "s_getpc_b64" | "s_get_pc_i64") && operands.values[0] == low;
    let mut start = -1;
    while !is_start(&straight(neighbours, start).filter(|_| start >= -REACH)?) {
        start -= 1;
    }
    let base = neighbours(start)?.1;
    // The low half of the distance, and its sign, while its carry waits in SCC.
    let mut distance = 0i64;
    let mut pending = None;
    for step in start + 1..0 {
        let operands = straight(neighbours, step)?;
        if !writes(&operands, low) && !writes(&operands, low + 1) {
            pending.is_none_or(|_| !has(&operands, "def:SCC")).then_some(())?;
            continue;
        }
        let [result, first, second, ..] = operands.values;
        let sign = if name(&operands).starts_with("s_sub") { -1 } else { 1 };
        let term = match () {
            _ if first == result => constant_of(&operands, 2),
            _ if second == result && sign == 1 => constant_of(&operands, 1),
            _ => None,
        };
        let added = match (name(&operands), result.wrapping_sub(low), pending.take()) {
            // On gfx12 the address comes without its sign extended.
            ("s_sext_i32_i16", 1, None) if first == result => 0,
            ("s_add_nc_u64" | "s_sub_nc_u64", 0, None) if operands.literal_size == 4 => i64::from(term? as u32),
            ("s_add_nc_u64" | "s_sub_nc_u64", 0, None) => term?,
            ("s_add_u32" | "s_sub_u32" | "s_add_co_u32" | "s_sub_co_u32", 0, None) => {
                pending = Some((term? as u32, sign));
                0
            }
            ("s_addc_u32" | "s_subb_u32" | "s_add_co_ci_u32" | "s_sub_co_ci_u32", 1, Some((low, own)))
                if own == sign =>
            {
                term? << 32 | i64::from(low)
            }
            _ => return None,
        };
        distance = distance.wrapping_add(added.wrapping_mul(sign));
    }
    // Until the linker has filled them in, the constants are zero.
    let target = base.wrapping_add(4).wrapping_add_signed(distance);
    let terms = || format!("{base:#x} (where the program counter is read) + 4 + {distance}");
    (distance != 0 && pending.is_none()).then(|| Branch::to(target, address.wrapping_add(4), &terms()))
}
