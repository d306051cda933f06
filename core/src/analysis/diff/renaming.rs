//! Tells a renaming from a change. Two instructions that differ only in their registers must still read the same values.

use super::keys::is_numbered;
use crate::analysis::graph::Graph;
use crate::codec::Register;
use crate::pace;
use hashbrown::HashMap;

/// What is known of one side's registers within the block in hand.
#[derive(Default)]
struct Values {
    block: usize,
    /// The steps before this one are taken in.
    next: usize,
    writers: HashMap<Register, usize>,
    /// For a value from before the block, its register on the other side.
    names: HashMap<Register, Register>,
}

impl Values {
    /// Moves on to `step`, and returns whether that is in another block.
    fn reach(&mut self, graph: &Graph, step: usize) -> bool {
        let block = graph.block_of(step);
        let is_new = core::mem::replace(&mut self.block, block) != block;
        if is_new {
            self.writers = HashMap::new();
        }
        for earlier in self.next.max(graph.blocks[block].steps.start)..step {
            self.writers.extend(graph.steps.writes(earlier).iter().flat_map(|it| it.iter()).map(|it| (it, earlier)));
        }
        self.next = step;
        is_new
    }
}

/// Marks each instruction of the first side that reads another value than its partner, as far as their blocks show.
pub(super) async fn mark_other_values(graphs: [&Graph; 2], partners: [&[Option<usize>]; 2], differs: &mut [bool]) {
    let mut sides = [Values::default(), Values::default()];
    for pair in partners[0].iter().enumerate().filter_map(|(index, partner)| Some([index, (*partner)?])) {
        pace::step(pair[0]).await;
        if sides[0].reach(graphs[0], pair[0]) | sides[1].reach(graphs[1], pair[1]) {
            sides.iter_mut().for_each(|side| side.names = HashMap::new());
        }
        let [old, new] = [0, 1].map(|side| {
            let operands = graphs[side].steps.all[pair[side]].instruction.operands();
            operands.filter(is_numbered).flat_map(|operand| operand.reads.iter())
        });
        for registers in old.zip(new).map(<[Register; 2]>::from) {
            let writers = [0, 1].map(|side| sides[side].writers.get(&registers[side]).copied());
            // A writer with no partner in the other block is a difference of its own.
            let is_paired = |side: usize| {
                let partner = writers[side].and_then(|writer| partners[side][writer]);
                partner.is_some_and(|step| graphs[1 - side].block_of(step) == sides[1 - side].block)
            };
            differs[pair[0]] |= match writers {
                [Some(one), other @ Some(_)] => is_paired(0) && is_paired(1) && partners[0][one] != other,
                [None, None] => [0, 1].into_iter().any(|side| {
                    *sides[side].names.entry(registers[side]).or_insert(registers[1 - side]) != registers[1 - side]
                }),
                _ => is_paired(0) || is_paired(1),
            };
        }
    }
}
