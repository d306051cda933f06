//! Where a branch, a long jump or a call goes.

use super::step::Steps;
use crate::code::pc::{self, Use};
use crate::code::{Image, Note, Relocation};
use crate::codec::{Destination, Flow, RegisterRange};
use crate::isa::OpcodeTrait;
use alloc::sync::Arc;

/// How many instructions before a jump are searched for its address.
const REACH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A byte of the image.
    Offset(usize),
    /// A symbol that the linker or the loader finds.
    Symbol(Arc<str>),
    /// Code that is not here, as beyond the ends of an excerpt.
    Outside,
    /// It depends on what a register holds.
    Unknown,
}

/// Where the branch or the call at `index` goes, as far as the straight code before it tells.
pub(super) fn destination(image: &Image, steps: &Steps, index: usize) -> Place {
    let step = &steps.all[index];
    let (Flow::Branch { target, .. } | Flow::Call(target)) = step.flow else { return Place::Unknown };
    match target {
        Destination::Offset(bytes) => match open_note(image, step.offset, step.end()) {
            Some((_, Note::Relocation(relocation))) => relocated(image, relocation, 0),
            Some(_) => Place::Outside,
            None => place_of(image, step.offset, step.address.wrapping_add_signed(bytes)),
        },
        Destination::Address(pair) => computed(image, steps, index, pair).unwrap_or(Place::Unknown),
        _ => Place::Unknown,
    }
}

fn computed(image: &Image, steps: &Steps, jump: usize, pair: RegisterRange) -> Option<Place> {
    let writes_pair = |index: &usize| steps.writes(*index).iter().any(|range| range.overlaps(pair));
    let is_straight =
        |index: &usize| matches!(steps.all[*index].flow, Flow::Next | Flow::Branch { conditional: true, .. });
    let mut writers = (0..jump).rev().take(REACH).take_while(is_straight).filter(writes_pair);
    let last = writers.clone().next()?;
    let getpc = writers.find(|&index| steps.all[index].instruction.has(OpcodeTrait::GetsPc))?;
    let (end, place) = sum(image, steps, getpc)?;
    (end == last && steps.writes(getpc) == [pair]).then_some(place)
}

/// If the code adds a constant to the program counter that it reads at `getpc`: the step that ends the sum, and its place.
pub(super) fn sum(image: &Image, steps: &Steps, getpc: usize) -> Option<(usize, Place)> {
    let first = &steps.all[getpc];
    let Use::Sum(sum) = pc::follow(&first.instruction, steps.all[getpc + 1..].iter().map(|it| it.instruction)) else {
        return None;
    };
    let last = getpc + sum.length;
    let place = match open_note(image, first.offset, steps.all[last].end()) {
        // The addend makes up for the way from the counter to the literal.
        Some((at, Note::Relocation(relocation))) => relocated(image, relocation, (at - first.end()) as i64),
        Some(_) => Place::Outside,
        None if !sum.is_whole => return None,
        // A listing of an object that is yet to be linked may lack its relocations.
        None if sum.distance == 0 => Place::Outside,
        None => place_of(image, first.offset, first.address.wrapping_add(4).wrapping_add_signed(sum.distance)),
    };
    Some((last, place))
}

/// The first note that says that some of these bytes are not the final ones.
fn open_note(image: &Image, start: usize, end: usize) -> Option<&(usize, Note)> {
    image.notes_in(start..end).iter().find(|(_, note)| !note.leaves_bytes_final())
}

pub(super) fn relocated(image: &Image, relocation: &Relocation, bias: i64) -> Place {
    let addend = if relocation.kind.is_through_got() { 0 } else { relocation.addend.wrapping_sub(bias) };
    let offset = relocation
        .place
        .and_then(|(section, offset)| image.bytes_of(section).nth(offset.checked_add_signed(addend)?.try_into().ok()?));
    offset.map(Place::Offset).or(relocation.symbol.clone().map(Place::Symbol)).unwrap_or(Place::Outside)
}

fn place_of(image: &Image, from: usize, address: u64) -> Place {
    image.offset_near(from, address).map_or(Place::Outside, Place::Offset)
}
