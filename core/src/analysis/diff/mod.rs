//! What differs between two builds of a kernel.

mod figures;
mod keys;
mod renaming;

use super::align::{Keys, align};
use super::{Analysis, Function, Spot, text::text};
use crate::code::Image;
use crate::pace;
use alloc::{string::String, vec, vec::Vec};
pub use figures::Figure;
use hashbrown::HashMap;

/// How two functions are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiffOptions {
    /// Whether instructions count as the same if only the numbers of their registers differ.
    pub ignores_renaming: bool,
    /// How many unchanged instructions stand on each side of a change.
    pub context: usize,
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self { ignores_renaming: false, context: 3 }
    }
}

/// One of the two things that are compared.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    /// The program.
    pub image: &'a Image,
    /// One of its functions.
    pub analysis: &'a Analysis,
    /// Gives the line of a byte of the program, counted from 1.
    pub line_of: &'a dyn Fn(usize) -> Option<usize>,
}

/// What became of a function or an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[allow(missing_docs)]
pub enum Change {
    Same,
    Changed,
    Removed,
    Added,
}

/// What differs in one kernel or function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Difference {
    /// Its symbol, on the first side that has it.
    pub name: String,
    /// That name as C++ writes it.
    pub demangled: String,
    /// What became of it.
    pub change: Change,
    /// The resources and counts that differ.
    pub figures: Vec<Figure>,
    /// The runs of instructions that differ, each with its context.
    pub hunks: Vec<Hunk>,
}

/// Instructions that differ, and those around them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Hunk {
    /// How many unchanged instructions are left out before it.
    pub skipped: usize,
    /// In order.
    pub rows: Vec<DiffRow>,
}

/// An instruction of either side, or one of each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct DiffRow {
    /// What became of it.
    pub change: Change,
    /// On the first side.
    pub before: Option<Shown>,
    /// On the second side.
    pub after: Option<Shown>,
}

/// An instruction and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Shown {
    /// Where it is.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub at: Spot,
    /// Its text, with a label or an address for a branch's offset.
    pub text: String,
}

/// Pairs the functions of two programs by name. If one is left over on each side, and either has no name or there are no
/// others, those are a pair too.
pub fn pair_functions(old: &[Function], new: &[Function]) -> Vec<[Option<usize>; 2]> {
    let mut by_name = HashMap::<&str, Vec<usize>>::new();
    new.iter().enumerate().rev().for_each(|(index, function)| by_name.entry(&function.name).or_default().push(index));
    let partner =
        |(index, function): (usize, &Function)| [Some(index), by_name.get_mut(&*function.name).and_then(Vec::pop)];
    let mut pairs: Vec<_> = old.iter().enumerate().map(partner).collect();
    let mut is_paired = vec![false; new.len()];
    pairs.iter().filter_map(|pair| pair[1]).for_each(|index| is_paired[index] = true);
    let added = Vec::from_iter((0..new.len()).filter(|&index| !is_paired[index]));
    let removed = Vec::from_iter((0..old.len()).filter(|&index| pairs[index][1].is_none()));
    match (&removed[..], &added[..]) {
        (&[one], &[other]) if old.len() + new.len() == 2 || old[one].name.is_empty() || new[other].name.is_empty() => {
            pairs[one][1] = Some(other);
        }
        _ => pairs.extend(added.into_iter().map(|index| [None, Some(index)])),
    }
    pairs
}

/// A row, before it has its text.
type Line = (Change, [Option<usize>; 2]);

impl Difference {
    /// Compares two functions, of which one may be missing. Addresses and labels never count.
    pub(crate) async fn new(sides: [Option<Side<'_>>; 2], options: DiffOptions) -> Self {
        let summary = sides.iter().flatten().next().map(|side| &side.analysis.report.summary);
        let [name, demangled] = summary.map(|it| [it.name.clone(), it.demangled.clone()]).unwrap_or_default();
        let [Some(old), Some(new)] = sides else {
            let change = if sides[0].is_some() { Change::Removed } else { Change::Added };
            return Self { name, demangled, change, figures: Vec::new(), hunks: Vec::new() };
        };
        let figures = figures::differing([old.analysis, new.analysis]);
        let hunks = hunks([old, new], &lines([old, new], options.ignores_renaming).await, options.context).await;
        let change = if figures.is_empty() && hunks.is_empty() { Change::Same } else { Change::Changed };
        Self { name, demangled, change, figures, hunks }
    }
}

async fn lines(sides: [Side<'_>; 2], ignores_renaming: bool) -> Vec<Line> {
    let mut numbers = Keys::default();
    let old = keys::Keyed::new(sides[0], ignores_renaming, &mut numbers).await;
    let new = keys::Keyed::new(sides[1], ignores_renaming, &mut numbers).await;
    let forward = align(&old.keys, &new.keys);
    let mut backward = vec![None; new.keys.len()];
    forward
        .iter()
        .enumerate()
        .filter_map(|(one, other)| Some((one, (*other)?)))
        .for_each(|it| backward[it.1] = Some(it.0));
    let mut differs = keys::retargeted([&old, &new], [&forward, &backward]);
    if ignores_renaming {
        renaming::mark_other_values(sides.map(|side| &side.analysis.graph), [&forward, &backward], &mut differs).await;
    }

    let mut lines = Vec::with_capacity(forward.len());
    let mut next = [0, 0];
    while next != [forward.len(), backward.len()] {
        let is_lone = |partners: &[Option<usize>], at: usize| partners.get(at) == Some(&None);
        let (change, takes) = match [is_lone(&forward, next[0]), is_lone(&backward, next[1])] {
            [true, true] => (Change::Changed, [true; 2]),
            [true, false] => (Change::Removed, [true, false]),
            [false, true] => (Change::Added, [false, true]),
            [false, false] => (if differs[next[0]] { Change::Changed } else { Change::Same }, [true; 2]),
        };
        lines.push((change, [0, 1].map(|side| takes[side].then_some(next[side]))));
        next = [0, 1].map(|side| next[side] + usize::from(takes[side]));
    }
    lines
}

async fn hunks(sides: [Side<'_>; 2], lines: &[Line], context: usize) -> Vec<Hunk> {
    let show = |side: Side, index: usize| {
        let step = &side.analysis.graph.steps.all[index];
        let at = Spot { address: step.address, line: (side.line_of)(step.offset) };
        Shown { at, text: text(side.image, &side.analysis.graph, index) }
    };
    let mut hunks = Vec::<Hunk>::new();
    let mut done = 0;
    for index in (0..lines.len()).filter(|&index| lines[index].0 != Change::Same) {
        let start = index.saturating_sub(context).max(done);
        let end = index.saturating_add(context).min(lines.len() - 1) + 1;
        if start > done || hunks.is_empty() {
            hunks.push(Hunk { skipped: start - done, rows: Vec::new() });
        }
        let row = |&(change, [old, new]): &Line| DiffRow {
            change,
            before: old.map(|index| show(sides[0], index)),
            after: new.map(|index| show(sides[1], index)),
        };
        for (index, line) in (start..end).zip(&lines[start..end]) {
            pace::step(index).await;
            hunks.last_mut().into_iter().for_each(|hunk| hunk.rows.push(row(line)));
        }
        done = end;
    }
    hunks
}
