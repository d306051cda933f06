//! Brings a program up to date after an edit, by reading only the touched lines where that is enough.

use super::limits::Limit;
use super::report::Report;
use super::state::{Piece, Span, State};
use super::symbols::Binding;
use super::{Program, read, write_bytes};
use crate::pace;
use crate::sorting::CompactSort;
use crate::syntax::lexical::{is_line_end, line_end};
use alloc::vec::Vec;
use core::ops::Range;

/// How many nodes edits may leave behind before all is read again.
const MAX_EDITED_NODES: usize = 100_000;

/// How far the effect of some lines that were read again goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// No other byte moves or changes, and theirs are written already.
    Lines,
    /// The pieces must be placed and patched again.
    Layout,
    /// All must be read again.
    Everything,
}

impl Program {
    /// Replaces a range of the source, and brings the program up to date. The range is clamped to whole characters
    /// of the source. Returns whether redoing the touched lines was enough.
    pub fn edit(&mut self, range: Range<usize>, replacement: &str) -> bool {
        pace::finish(self.replace(range, replacement)) != Reach::Everything
    }

    /// Whether no other line depends on those around `range`, as they are now.
    pub(crate) fn stands_alone(&self, range: Range<usize>) -> bool {
        self.free_lines(range).is_some()
    }

    /// About how many statements were read. A loop that passed a limit leaves no trace of its own.
    pub(crate) fn effort(&self) -> usize {
        let state = &self.state;
        if state.has_abandoned {
            Limit::Statements.value(0)
        } else {
            state.pieces.len().max(state.symbols.definitions.len())
        }
    }

    pub(crate) async fn replace(&mut self, range: Range<usize>, replacement: &str) -> Reach {
        let clamp =
            |position: usize| (0..=position.min(self.source.len())).rfind(|&at| self.source.is_char_boundary(at));
        let start = clamp(range.start).unwrap_or(0);
        let end = clamp(range.end.max(range.start)).unwrap_or(0);
        let lines = self.free_lines(start..end);
        self.source.replace_range(start..end, replacement);
        self.lines.get_mut().into_iter().for_each(|lines| lines.replace(start..end, replacement));
        let growth = replacement.len().wrapping_sub(end - start) as isize;
        let reach = lines.map_or(Reach::Everything, |(barrier, lines)| self.read_again(barrier, lines, growth));
        if reach == Reach::Everything {
            // The old state goes first, or there would be two at once.
            self.state = State::default();
            self.state = read::program(&self.source, &self.options).await;
        }
        match reach {
            Reach::Lines => self.state.reports.compact_sort_by_key(|report| report.site().start),
            _ => {
                self.code = write_bytes(&mut self.state, &self.source, &self.options).await;
                self.is_described = false;
                self.describe().await;
            }
        }
        reach
    }

    /// The barrier before `range` and the lines around it, with their last line end, unless they meet a barrier.
    fn free_lines(&self, range: Range<usize>) -> Option<(usize, Range<usize>)> {
        let barriers = &self.state.barriers;
        let index = barriers.partition_point(|barrier| barrier.span.end as usize <= range.start).checked_sub(1)?;
        let line = self.source.as_bytes()[..range.start].iter().rposition(|&byte| is_line_end(byte));
        let start = line.map_or(0, |end| end + 1).max(barriers[index].span.end as usize);
        let end = line_end(&self.source, range.end) + 1;
        let is_free = barriers.get(index + 1).is_none_or(|next| end <= next.span.start as usize);
        (is_free && !self.state.needs_full_reread && self.state.edited_nodes < MAX_EDITED_NODES)
            .then_some((index, start..end))
    }

    /// Replaces what the lines at `old` gave. If that reaches everything, the state is of no more use.
    fn read_again(&mut self, barrier: usize, old: Range<usize>, growth: isize) -> Reach {
        let state = &mut self.state;
        let old_limit = Limit::Output.value(state.input);
        state.input = state.input.wrapping_add_signed(growth);
        if state.input > Limit::Input.value(0) {
            return Reach::Everything;
        }
        let piece_at = |position: usize| state.pieces.partition_point(|piece| (piece.site.start as usize) < position);
        let pieces = piece_at(old.start)..piece_at(old.end);
        let fixup_at = |piece: usize| state.fixups.partition_point(|fixup| (fixup.piece as usize) < piece);
        let fixups = fixup_at(pieces.start)..fixup_at(pieces.end);
        let raw_size = |pieces: Range<usize>| -> usize {
            state.pieces[pieces].iter().map(|piece| if piece.kind.is_raw() { piece.size as usize } else { 0 }).sum()
        };
        let raw_start = raw_size(0..pieces.start);
        let raw = raw_start..raw_start + raw_size(pieces.clone());
        let relaxable_at =
            |piece: usize| state.relaxables.partition_point(|relaxable| (relaxable.piece as usize) < piece);
        let relaxables = relaxable_at(pieces.start)..relaxable_at(pieces.end);
        state.reports.retain(|report| !old.contains(&report.site().start));
        shift_source(state, old.end, growth);

        // The new lines add to the end of each table, and are then moved to their place.
        let ends = (state.pieces.len(), state.raw.len(), state.fixups.len(), state.relaxables.len(), state.nodes.len());
        let new = old.start..old.end.wrapping_add_signed(growth);
        if !read::lines(&self.source, &self.options, state, barrier, new) {
            return Reach::Everything;
        }
        let old_count = ends.0;
        let new_count = state.pieces.len() - ends.0;
        // A comment after a label may say that it is a kernel's.
        let follows_label = self.source.as_bytes()[..old.start].last().is_some_and(|&byte| !is_line_end(byte));
        let is_plain = !follows_label
            && fixups.is_empty()
            && relaxables.is_empty()
            && (state.fixups.len(), state.relaxables.len()) == (ends.2, ends.3)
            && Limit::Output.value(state.input) == old_limit;
        let fits = is_plain && take_places(state, &mut self.code.bytes, pieces.clone(), ends.0, ends.1);
        if !fits {
            renumber_pieces(state, |piece| match piece {
                _ if piece >= old_count => piece - old_count + pieces.start,
                _ if piece >= pieces.end => piece - pieces.len() + new_count,
                _ => piece,
            });
        }
        replace_with_tail(&mut state.pieces, pieces, ends.0);
        replace_with_tail(&mut state.raw, raw, ends.1);
        replace_with_tail(&mut state.fixups, fixups, ends.2);
        replace_with_tail(&mut state.relaxables, relaxables, ends.3);
        state.edited_nodes += state.nodes.len() - ends.4;
        if fits { Reach::Lines } else { Reach::Layout }
    }
}

/// If the pieces from `tail` on have the sizes and kinds of those in `old`, gives them their places and writes their
/// bytes, which start at `raw`. Most keys are like that: in a comment, an operand, or a line that does not assemble yet.
fn take_places(state: &mut State, code: &mut [u8], old: Range<usize>, tail: usize, raw: usize) -> bool {
    let (kept, new) = state.pieces.split_at_mut(tail);
    let old = &kept[old];
    let shape = |piece: &Piece| (piece.size, piece.kind, piece.item);
    if !old.iter().map(shape).eq(new.iter().map(shape)) {
        return false;
    }
    new.iter_mut().zip(old).for_each(|(new, old)| new.offset = old.offset);
    if let Some(first) = old.first().filter(|first| state.sections[usize::from(first.section)].attributes.has_bytes()) {
        let bytes = &state.raw[raw..];
        code[state.sections[usize::from(first.section)].first_byte + first.offset as usize..][..bytes.len()]
            .copy_from_slice(bytes);
    }
    true
}

/// Puts the elements from `tail` on in the place of those in `range`.
fn replace_with_tail<T: Copy>(all: &mut Vec<T>, range: Range<usize>, tail: usize) {
    let new = all[tail..].to_vec();
    if new.len() != range.len() {
        all.copy_within(range.end..tail, range.start + new.len());
    }
    all[range.start..][..new.len()].copy_from_slice(&new);
    all.truncate(tail - range.len() + new.len());
}

fn renumber_pieces(state: &mut State, number: impl Fn(usize) -> usize) {
    let renumber = |piece: &mut u32| *piece = number(*piece as usize) as u32;
    state.fixups.iter_mut().for_each(|fixup| renumber(&mut fixup.piece));
    state.relaxables.iter_mut().for_each(|relaxable| renumber(&mut relaxable.piece));
    state.tasks.iter_mut().for_each(|(piece, _)| renumber(piece));
    for definition in &mut state.symbols.definitions {
        if let Binding::Label(mark) | Binding::Expression(_, mark) = &mut definition.binding {
            renumber(&mut mark.piece);
        }
    }
}

/// Moves every position of the source from `from` on.
fn shift_source(state: &mut State, from: usize, growth: isize) {
    let moved = |position: u32| position.wrapping_add_signed(growth as i32);
    let shift = |span: &mut Span| {
        if span.start as usize >= from {
            *span = Span { start: moved(span.start), end: moved(span.end) };
        }
    };
    let shift_range = |range: &mut Range<usize>| {
        let mut span = range.clone().into();
        shift(&mut span);
        *range = span.range();
    };
    let first = state.pieces.partition_point(|piece| (piece.site.start as usize) < from);
    state.pieces[first..].iter_mut().for_each(|piece| shift(&mut piece.site));
    state.barriers.iter_mut().for_each(|barrier| shift(&mut barrier.span));
    for definition in state.symbols.definitions.iter_mut().filter(|it| it.position as usize >= from) {
        definition.position = moved(definition.position);
    }
    for expansion in state.expansions.iter_mut().filter(|it| state.frames[it.call as usize].file == 0) {
        shift(&mut expansion.span);
    }
    for index in 0..state.frames.len() {
        if state.file_of(state.frames[index].parent) == 0 {
            shift(&mut state.frames[index].span);
        }
    }
    for Report { diagnostic, file, calls, .. } in &mut state.reports {
        if *file == 0 {
            shift_range(&mut diagnostic.span);
            diagnostic.fix.iter_mut().for_each(|fix| shift_range(&mut fix.span));
        }
        calls.iter_mut().filter(|call| call.location.file == 0).for_each(|call| shift_range(&mut call.location.span));
    }
}
