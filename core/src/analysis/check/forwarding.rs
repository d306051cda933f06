//! The term `straddles`: in wave64, RDNA 3 mixes up two results that are forwarded from either side of a change of EXEC.

use super::body::{Body, Touch};
use super::table::{class, file, role};
use alloc::vec;

/// The VALU instructions that may lie between the two writes, and between the later one and its use.
const MOST_BETWEEN_WRITES: u8 = 2;
const MOST_BEFORE_USE: u8 = 4;
/// How many instructions one search looks at, on all paths together.
const REACH: usize = 128;

/// What a search has met, from the consumer back.
#[derive(Clone, Copy, Default)]
struct Search {
    /// A bit for each source whose write was found.
    found: u32,
    has_passed_exec: bool,
    /// Since the consumer, or since the nearest write once that is found.
    valus: u8,
}

/// A source of `consumer` that was written before EXEC changed, if another was written after that.
pub(super) fn straddling(body: &Body, consumer: usize) -> Option<Touch> {
    let sources = body.touches(consumer).iter().filter(|touch| touch.file == file::V && touch.has(role::SOURCE));
    let start = |block: usize| body.graph.blocks[block].steps.start;
    let mut paths = vec![(body.graph.block_of(consumer), consumer, Search::default())];
    for _ in 0..REACH {
        let (block, after, mut search) = paths.pop()?;
        if after == start(block) {
            let earlier = body.graph.predecessors(block).iter().take(REACH);
            paths.extend(earlier.map(|&block| (block, body.graph.blocks[block].steps.end, search)));
            continue;
        }
        let step = after - 1;
        if body.is(step, class::VALU) {
            let is_first = search.found == 0;
            for (bit, &source) in sources.clone().enumerate() {
                let writes = body.touches(step).iter().any(|touch| touch.has(role::WRITE) && touch.overlaps(source));
                if writes && search.found >> bit & 1 == 0 && search.has_passed_exec {
                    return Some(source);
                }
                search.found |= u32::from(writes) << bit;
            }
            search.valus = if is_first && search.found != 0 { 0 } else { search.valus + 1 };
        }
        search.has_passed_exec |= search.found != 0 && body.is(step, class::SALU) && body.is(step, class::WRITES_EXEC);
        let most = if search.found == 0 { MOST_BEFORE_USE } else { MOST_BETWEEN_WRITES };
        if search.valus <= most && !body.is(step, class::VMEM | class::DS | class::EXP | class::VA_VDST_0) {
            paths.push((block, step, search));
        }
    }
    None
}
