//! The figure of which lane reads which: wires from lane to lane, and the same as a table with a row of 16 a line.

use super::grid::Thing;
use super::report::{LanesReport, SourceReport};
use super::{Cell, Figure, Focus, Grid, Header, Names, Report, Row, Spot};
use crate::codec::{Operand, Register, RegisterFile};
use crate::explain::context::lane_values::{self, Values};
use crate::lanes::{Permutation, Source};
use crate::spelling::all_of;
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Moves {
    permutation: Permutation,
    names: Names,
    /// The values of the selectors that are known.
    values: [Option<Values>; 2],
}

impl Moves {
    pub fn new(permutation: Permutation, names: Names, known: &dyn Fn(Register) -> Option<Values>) -> Self {
        Self { permutation, names, values: permutation.selectors.map(|selector| lane_values::of(&selector?, known)) }
    }

    /// The selectors whose values are not known, each with its place.
    fn unknown(&self) -> impl Iterator<Item = (usize, &Operand)> {
        (0..2)
            .filter(|&index| self.values[index].is_none())
            .filter_map(|index| Some((index, self.permutation.selectors[index].as_ref()?)))
    }

    /// A swap moves values both ways, and `true` is the way back.
    fn directions(&self) -> impl Iterator<Item = bool> {
        [false, true].into_iter().take(1 + usize::from(self.permutation.is_swap()))
    }

    /// The operands that are read and written.
    fn ends(&self, back: bool) -> [&Operand; 2] {
        let Permutation { data, result, .. } = &self.permutation;
        if back { [result, data] } else { [data, result] }
    }

    fn source(&self, back: bool, lane: u32, exec: u64) -> Source {
        let value = |operand: &Operand, lane: u32| {
            let index = usize::from(self.permutation.selectors[0].as_ref() != Some(operand));
            self.values[index]
                .as_ref()
                .map_or_else(|| self.permutation.example(index, lane), |values| values[lane as usize])
        };
        if back { self.permutation.swapped(lane, exec) } else { self.permutation.source(lane, exec, &value) }
    }

    fn writes_vgpr(&self) -> bool {
        self.permutation.result.writes.first().is_some_and(|first| first.file() == RegisterFile::Vgpr)
    }

    fn effect(&self, source: Source) -> &'static str {
        match source {
            Source::Zero => "reads 0",
            Source::Kept if self.writes_vgpr() => "is left as it was",
            Source::Kept => "is disabled",
            _ => "gets a value that the manual does not define",
        }
    }

    fn receiver(&self, back: bool, lane: u32, exec: u64) -> Cell {
        let source = self.source(back, lane, exec);
        let text = match source {
            Source::Lane(from) => from.to_string(),
            other => mark(other).into(),
        };
        Cell::new(text, matches!(source, Source::Lane(_)), Spot(Thing::Receiver(back), lane))
    }

    fn wiring(&self, back: bool, exec: u64) -> Grid {
        let lanes = self.permutation.lanes;
        let sender = |lane: u32| {
            let is_active = exec >> lane & 1 == 1;
            Cell::new(if is_active { lane.to_string() } else { "×".into() }, is_active, Spot(Thing::Sender(back), lane))
        };
        let wire = |lane: u32| match self.source(back, lane, exec) {
            Source::Lane(from) => Some([from as usize, lane as usize]),
            _ => None,
        };
        let row =
            |operand: &Operand| Row { label: self.names.of(operand).into(), operand: operand.index, ..Row::default() };
        let [from, to] = self.ends(back);
        Grid {
            title: format!("From {} to {}", self.names.of(from), self.names.of(to)),
            headers: vec![Header::new("lane", false, lanes, &|lane| lane.to_string())],
            rows: vec![row(from), row(to)],
            cells: (0..lanes).map(sender).chain((0..lanes).map(|lane| self.receiver(back, lane, exec))).collect(),
            wires: Some((0..lanes).filter_map(wire).collect()),
            needs_wires: true,
            ..Grid::default()
        }
    }

    fn table(&self, back: bool, exec: u64) -> Grid {
        let lanes = self.permutation.lanes;
        let [from, to] = self.ends(back);
        let mut caption = format!("The lane of `{}` that each reads.", self.names.of(from));
        for kind in [Source::Zero, Source::Kept, Source::Undefined] {
            if (0..lanes).any(|lane| self.source(back, lane, exec) == kind) {
                caption += &format!(" A lane with `{}` {}.", mark(kind), self.effect(kind));
            }
        }
        let row = |row| Row { label: format!("{}+", 16 * row), note: format!("row {row}"), operand: to.index };
        Grid {
            title: format!("Lanes of {}", self.names.of(to)),
            caption,
            headers: vec![
                Header::new("bank", true, 16, &|lane| (lane / 4).to_string()),
                Header::new("lane", false, 16, &|lane| lane.to_string()),
            ],
            rows: (0..lanes / 16).map(row).collect(),
            is_small: true,
            cells: (0..lanes).map(|lane| self.receiver(back, lane, exec)).collect(),
            ..Grid::default()
        }
    }

    fn describe_receiver(&self, back: bool, lane: u32, exec: u64) -> Focus {
        let name = self.names.of(self.ends(back)[0]);
        let source = self.source(back, lane, exec);
        let reason = match self.source(back, lane, u64::MAX) {
            _ if exec >> lane & 1 == 0 => ", since it is inactive".into(),
            _ if self.permutation.enabled >> lane & 1 == 0 => ", since `row_mask` or `bank_mask` leaves it out".into(),
            _ if self.permutation.is_scatter() => ", since no active lane sends to it".into(),
            Source::Lane(from) => format!(", since lane {from} is inactive"),
            _ => ", since the pattern gives it no source".into(),
        };
        let (text, linked) = match source {
            Source::Lane(from) => {
                (format!("Lane {lane} reads lane {from} of `{name}`."), vec![Spot(Thing::Sender(back), from)])
            }
            other => (format!("Lane {lane} {}{reason}.", self.effect(other)), vec![]),
        };
        Focus { text, same: vec![Spot(Thing::Receiver(back), lane)], linked }
    }

    fn describe_sender(&self, back: bool, lane: u32, exec: u64) -> Focus {
        let readers: Vec<u32> =
            (0..self.permutation.lanes).filter(|&to| self.source(back, to, exec) == Source::Lane(lane)).collect();
        let whom = match readers[..] {
            [] => "no lane".into(),
            [only] => format!("lane {only}"),
            [first, .., last] if readers.len() > 4 => format!("{} lanes, from {first} to {last}", readers.len()),
            _ => format!("lanes {}", all_of(&readers.iter().map(u32::to_string).collect::<Vec<_>>())),
        };
        let state = if exec >> lane & 1 == 0 { ", which is inactive," } else { "" };
        Focus {
            text: format!("Lane {lane} of `{}`{state} goes to {whom}.", self.names.of(self.ends(back)[0])),
            same: vec![Spot(Thing::Sender(back), lane)],
            linked: readers.into_iter().map(|to| Spot(Thing::Receiver(back), to)).collect(),
        }
    }
}

fn mark(source: Source) -> &'static str {
    match source {
        Source::Zero => "Z",
        Source::Kept => "–",
        _ => "?",
    }
}

impl Figure for Moves {
    fn sentences(&self) -> Vec<String> {
        let permutation = &self.permutation;
        let mut sentences = Vec::new();
        for (index, operand) in self.unknown() {
            let [first, second] = [0, 1].map(|lane| permutation.example(index, lane));
            let example = match second - first {
                0 if first < 64 => first.to_string(),
                0 => format!("{first:#010x}"),
                _ => format!("{first} in lane 0, {second} in lane 1, and so on"),
            };
            let name = self.names.of(operand);
            sentences
                .push(format!("The code above does not tell what `{name}` holds. As an example, it is {example}."));
        }
        sentences.push(match permutation.inactive {
            _ if permutation.is_scatter() => {
                "A lane that no active lane sends to gets 0. Of several senders, the highest is drawn.".into()
            }
            Some(source) => format!("A lane whose source is inactive {}.", self.effect(source)),
            None => "Inactive lanes can be read too.".into(),
        });
        sentences
    }

    fn grids(&self, exec: u64) -> Vec<Grid> {
        self.directions().flat_map(|back| [self.wiring(back, exec), self.table(back, exec)]).collect()
    }

    fn focus(&self, Spot(thing, lane): Spot, exec: u64) -> Option<Focus> {
        match thing {
            Thing::Receiver(back) => Some(self.describe_receiver(back, lane, exec)),
            Thing::Sender(back) => Some(self.describe_sender(back, lane, exec)),
            _ => None,
        }
    }

    fn report(&self, report: &mut Report) {
        for back in self.directions() {
            let source = |lane| match self.source(back, lane, u64::MAX) {
                Source::Lane(from) => SourceReport::Lane(from),
                Source::Zero => SourceReport::Word("zero"),
                Source::Kept => SourceReport::Word("kept"),
                Source::Undefined => SourceReport::Word("undefined"),
            };
            let [from, to] = self.ends(back).map(|operand| self.names.of(operand).into());
            let sources = self.unknown().next().is_none().then(|| (0..self.permutation.lanes).map(source).collect());
            report.lanes.push(LanesReport { from, to, sources });
        }
    }
}
