//! The figure of the bytes and halves that an instruction takes: a row an operand, and a letter for each part.

use super::grid::Thing;
use super::report::PartReport;
use super::{Cell, Figure, Fill, Focus, Grid, Header, Names, Report, Row, Spot};
use crate::codec::Operand;
use crate::lanes::{Operation, Part, Rest, Selection};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Parts {
    pub selection: Selection,
    pub names: Names,
}

/// The header of `count` bytes, the highest on the left.
fn byte_header(count: u32) -> Header {
    Header::new("bits", false, count, &|column| format!("{}:{}", 8 * (count - column) - 1, 8 * (count - column - 1)))
}

/// `text` as the operand's modifiers change it.
fn modified(operand: &Operand, text: &str) -> String {
    let text = if operand.sext { format!("sext({text})") } else { text.into() };
    let bar = if operand.abs { "|" } else { "" };
    format!("{}{bar}{text}{bar}", if operand.neg { "-" } else { "" })
}

fn spot(part: &Part) -> Spot {
    Spot(Thing::Byte(part.operand.index), (part.lo + part.width) / 8 - 1)
}

fn covers(part: &Part, operand: u8, byte: u32) -> bool {
    part.operand.index == operand && (part.lo..part.lo + part.width).contains(&(8 * byte))
}

impl Parts {
    /// Each source of each operation, with its letter.
    fn sources(&self) -> impl Iterator<Item = (char, &Operation, &Part)> {
        let all = self.selection.operations().flat_map(|it| it.sources.iter().flatten().map(move |part| (it, part)));
        ('a'..).zip(all).map(|(letter, (operation, part))| (letter, operation, part))
    }

    fn name(&self, part: &Part) -> String {
        let name = self.names.of(&part.operand);
        let bits = format!("[{}:{}]", part.lo + part.width - 1, part.lo);
        // The text of a constant has its modifiers already.
        match part.operand.value.registers().iter().nth(part.lo as usize / 32) {
            None => format!("{name}{bits}"),
            Some(_) if part.width > 32 => modified(&part.operand, name),
            Some(register) if part.width == 32 => modified(&part.operand, &register.to_string()),
            Some(_) => modified(&part.operand, &format!("{name}{bits}")),
        }
    }

    fn cell(&self, operand: u8, byte: u32) -> Cell {
        let mut letters = Vec::new();
        let mut found = None;
        let result = self.selection.first.result.filter(|result| result.operand.index == operand);
        for (letter, operation, source) in self.sources() {
            if let Some(part) = operation.result.iter().chain([source]).find(|part| covers(part, operand, byte)) {
                let letter = letter.to_string();
                letters.push(if result.is_some() { letter } else { modified(&source.operand, &letter) });
                found = Some(spot(part));
            }
        }
        let letters = letters.join(", ");
        let text = match (found, result, self.selection.rest) {
            (Some(spot), ..) if spot.1 != byte => return Cell { fill: Fill::Joined, ..Cell::default() },
            (Some(spot), Some(_), _) => return Cell::new(format!("op({letters})"), true, spot),
            (Some(spot), None, _) => return Cell::new(letters, true, spot),
            (None, None, _) => return Cell::default(),
            (None, _, Rest::Kept) => "kept",
            (None, Some(result), Rest::Sign) if 8 * byte > result.lo => "sign",
            _ => "0",
        };
        Cell::new(text.into(), false, Spot(Thing::Byte(operand), byte))
    }

    /// Each result, and the sources of all the operations that give it.
    fn results(&self) -> Vec<(Option<Part>, Vec<&Part>)> {
        let mut results: Vec<(Option<Part>, Vec<&Part>)> = Vec::new();
        for (_, operation, source) in self.sources() {
            match results.last_mut().filter(|last| last.0 == operation.result) {
                Some(last) => last.1.push(source),
                None => results.push((operation.result, vec![source])),
            }
        }
        results
    }

    fn describe(&self, result: Option<Part>, sources: &[&Part]) -> PartReport {
        let to = result.map_or(self.names.0[0].clone(), |result| self.name(&result));
        PartReport { to, from: sources.iter().map(|part| self.name(part)).collect() }
    }
}

impl Figure for Parts {
    fn sentences(&self) -> Vec<String> {
        Vec::new()
    }

    fn grids(&self, _: u64) -> Vec<Grid> {
        let operations = || self.selection.operations();
        let sources = (0..3).filter_map(|index| operations().find_map(|operation| operation.sources[index]));
        let parts: Vec<Part> = sources.chain(self.selection.first.result).collect();
        let size = |part: &Part| 4 * part.operand.value.registers().len().max(part.width / 32).max(1);
        let bytes = parts.iter().map(size).max().unwrap_or(4);
        let mut grid =
            Grid { title: "Parts".into(), headers: vec![byte_header(bytes)], is_small: true, ..Grid::default() };
        grid.caption = "Each letter is a part that is read.".into();
        for Part { operand, .. } in &parts {
            grid.rows.push(Row {
                label: self.names.of(operand).into(),
                note: operand.name.into(),
                operand: operand.index,
            });
            grid.cells.extend((0..bytes).rev().map(|byte| self.cell(operand.index, byte)));
        }
        vec![grid]
    }

    fn focus(&self, pointed: Spot, _: u64) -> Option<Focus> {
        let Spot(Thing::Byte(operand), byte) = pointed else { return None };
        let mut focus = Focus { same: vec![pointed], ..Focus::default() };
        for (result, sources) in self.results() {
            let spots: Vec<Spot> = result.iter().chain(sources.iter().copied()).map(spot).collect();
            if spots.contains(&pointed) {
                let PartReport { to, from } = self.describe(result, &sources);
                focus.text += &format!("`{to}` comes from `{}`. ", from.join("`, `"));
                focus.linked.extend(spots);
            }
        }
        if focus.text.is_empty() {
            let fate = match (self.selection.rest, self.selection.first.result) {
                (Rest::Kept, _) => "stay as they were",
                (Rest::Sign, Some(result)) if 8 * byte > result.lo => "copy the sign of the result",
                _ => "become 0",
            };
            focus.text =
                format!("Bits {}:{} of `{}` {fate}.", 8 * byte + 7, 8 * byte, self.names.0[usize::from(operand)]);
        }
        Some(focus)
    }

    fn report(&self, report: &mut Report) {
        report.parts.extend(self.results().into_iter().map(|(result, sources)| self.describe(result, &sources)));
    }
}
