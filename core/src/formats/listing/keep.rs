//! Writes the `keep` and `pinned` lines, by which the assembler refuses the edits that would move an address that no
//! label can stand for.

use super::labels::{Label, Scope, Spot};
use super::plan::{Plan, Rank};
use crate::code::marks::{Bound, Pragma};
use alloc::{format, string::ToString};

/// Adds a `keep` line for the distance from `offset` of `section`.
pub(super) fn keep_distance(plan: &mut Plan<'_>, section: usize, offset: i64, bytes: i64, reason: &str) {
    let (from, from_distance) = plan.labels.find(&plan.scan, section, offset, Scope::Any);
    let (to, to_distance) = plan.labels.find(&plan.scan, section, offset + bytes, Scope::Any);
    let spot = Spot { offset: plan.image.sections[section].start + (offset - from_distance) as usize, section };
    keep(plan, spot, [from, to], bytes + from_distance - to_distance, reason);
}

/// Makes sure that the instruction at `offset` stays where it is in its function and its section. `{}` in `reason` stands
/// for its address.
pub(super) fn keep_in_place(plan: &mut Plan<'_>, offset: usize, reason: &str) {
    let image = plan.image;
    let spot = plan.spot(offset);
    let bytes = image.bytes_of(spot.section);
    let reason = reason.replace("{}", &format!("{:#x}", image.address_of(offset)));
    let functions = image.symbols[..image.symbols_at(offset).end].iter().rev().take(64);
    let ends = functions.filter_map(|symbol| symbol.offset.checked_add(symbol.size.try_into().ok()?));
    let end = ends
        .into_iter()
        .find(|&end| offset < end && end < bytes.end.min(plan.scan.end) && plan.labels.line_at(&plan.scan, end) == end);
    if can_keep(plan) {
        plan.add(spot, Rank::Keep, Pragma::Pinned(&reason).to_string());
    }
    for edge in [Some(bytes.start), end, Some(bytes.end)].into_iter().flatten() {
        let edge_label = Label::After(Spot { offset: edge, ..spot });
        let labels = if edge <= offset { [edge_label, Label::Before(spot)] } else { [Label::Before(spot), edge_label] };
        keep(plan, spot, labels, edge.abs_diff(offset) as i64, &reason);
    }
}

/// A listing of hex has an address on each line, by which the assembler sees what has moved.
pub(super) fn can_keep(plan: &Plan<'_>) -> bool {
    !plan.is_excerpt && !plan.is_cut && (plan.style.is_none() || plan.image.linkage.original.is_some())
}

fn keep(plan: &mut Plan<'_>, spot: Spot, [from, to]: [Label; 2], bytes: i64, reason: &str) {
    if can_keep(plan) {
        let distance = format!("{}-{}", plan.spell(to), plan.spell(from));
        plan.add(
            spot,
            Rank::Keep,
            Pragma::Keep { distance: &distance, bound: Bound::Exactly(bytes), reason }.to_string(),
        );
    }
}
