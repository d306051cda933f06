//! Reads a statement in the place of another, and leaves the program as it is.

use super::scope::{Scope, Scratch};
use super::state::State;
use crate::codec::encode::encode;
use crate::codec::{Instruction, Origin};
use crate::isa::Target;
use crate::operand::FixupKind;
use crate::sorting::CompactSort;
use crate::syntax::Cursor;
use alloc::{string::String, vec::Vec};

/// What a statement would give.
pub(crate) struct Trial {
    pub instruction: Instruction,
    pub origin: Origin,
    /// The bits that wait for the layout, and their first byte. They are zero here.
    pub fixup: Option<(FixupKind, u8)>,
    /// The symbols that it names, each as often as it does.
    pub symbols: Vec<String>,
}

/// Only the first `visible_definitions` of the program are in sight.
pub(super) fn try_in(state: &State, visible_definitions: u32, target: Target, statement: &str) -> Option<Trial> {
    let mut scratch = Scratch { names: Some(Vec::new()), ..Scratch::default() };
    let mut origin = Origin::default();
    let mut scope = Scope::new(state, &mut scratch, Some(target));
    scope.visible_definitions = visible_definitions;
    let encoded = encode(target, &mut Cursor::new(statement, 0), &mut scope, Some(&mut origin)).ok()?;
    // Forms that did not fit have read the same names, and have taken registers for names.
    let mut spans = scratch.names.unwrap_or_default();
    spans.compact_sort_by_key(|span| span.start);
    spans.dedup();
    let is_awaited = |at| encoded.fixup.as_ref().is_some_and(|fixup| fixup.span.contains(&at));
    spans.retain(|span| is_awaited(span.start) || state.symbols.find(&statement[span.clone()]).is_some());
    let symbols = spans.into_iter().map(|span| statement[span].into()).collect();
    let fixup = encoded.fixup.map(|fixup| (fixup.kind, fixup.offset));
    Some(Trial { instruction: encoded.instruction, origin, fixup, symbols })
}

/// Reads a statement of no program, in which every name waits for a value.
pub(crate) fn try_alone(target: Target, statement: &str) -> Option<Trial> {
    try_in(&State::default(), 0, target, statement)
}
