//! The figure of `v_perm_b32`: wires from eight bytes to four.

use super::grid::Thing;
use super::report::PartReport;
use super::{Cell, Figure, Fill, Focus, Grid, Header, Names, Report, Row, Spot};
use crate::codec::{Instruction, Register};
use crate::explain::context::lane_values::{self, Values};
use crate::isa::OpcodeTrait;
use crate::lanes::Byte;
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

/// It packs the low halves of the two sources.
const EXAMPLE: u32 = 0x0504_0100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bytes {
    /// Of the result, the high source, the low source and the selector.
    names: Names,
    /// `None` unless it is known, and the same in all lanes.
    selector: Option<u32>,
}

impl Bytes {
    pub fn of(instruction: &Instruction, known: &dyn Fn(Register) -> Option<Values>) -> Option<Self> {
        let selector = instruction.has(OpcodeTrait::PermutesBytes).then(|| instruction.operands().nth(3))??;
        let values = lane_values::of(&selector, known).filter(|values| values.iter().all(|&value| value == values[0]));
        Some(Self { names: Names::new(instruction)?, selector: values.map(|values| values[0]) })
    }

    fn picked(&self, byte: u32) -> Byte {
        Byte::selected_by((self.selector.unwrap_or(EXAMPLE) >> (8 * byte)) as u8)
    }

    /// The byte that a byte of the result depends on.
    fn origin(&self, byte: u32) -> Option<u32> {
        match self.picked(byte) {
            Byte::Copy(from) | Byte::Sign(from) => Some(from),
            Byte::Constant(_) => None,
        }
    }

    fn source_name(&self, byte: u32) -> &str {
        &self.names.0[2 - byte as usize / 4]
    }

    fn describe(&self, byte: u32) -> PartReport {
        let bits = |name: &str, byte: u32| format!("{name}[{}:{}]", byte % 4 * 8 + 7, byte % 4 * 8);
        let from = match self.picked(byte) {
            Byte::Copy(from) => bits(self.source_name(from), from),
            Byte::Sign(from) => format!("sign({})", bits(self.source_name(from), from)),
            Byte::Constant(value) => format!("{value:#04x}"),
        };
        PartReport { to: bits(&self.names.0[0], byte), from: vec![from] }
    }
}

impl Figure for Bytes {
    fn sentences(&self) -> Vec<String> {
        vec![match self.selector {
            Some(selector) => format!("The selector is {selector:#010x}."),
            None => {
                format!("The code above gives `{}` no constant. As an example, it is {EXAMPLE:#010x}.", self.names.0[3])
            }
        }]
    }

    fn grids(&self, _: u64) -> Vec<Grid> {
        let offered = |byte: u32| Cell::new(byte.to_string(), false, Spot(Thing::Offered, byte));
        let picked = |byte: u32| {
            let text = match self.picked(byte) {
                Byte::Copy(from) => from.to_string(),
                Byte::Sign(from) => format!("±{from}"),
                Byte::Constant(value) => format!("{value:#04x}"),
            };
            Cell::new(text, self.origin(byte).is_some(), Spot(Thing::Picked, byte))
        };
        let absent = vec![Cell { fill: Fill::Absent, ..Cell::default() }; 4];
        let has_sign = (0..4).any(|byte| matches!(self.picked(byte), Byte::Sign(_)));
        let legend = if has_sign { " `±` is the sign of a byte, eight times." } else { "" };
        vec![Grid {
            title: format!("Bytes of {}", self.names.0[0]),
            caption: format!("The highest is on the left.{legend}"),
            headers: vec![Header::new("", true, 8, &|column| self.source_name(7 - column).into())],
            rows: vec![
                Row { label: "byte".into(), operand: 1, ..Row::default() },
                Row { label: self.names.0[0].clone(), ..Row::default() },
            ],
            cells: (0..8).rev().map(offered).chain(absent).chain((0..4).rev().map(picked)).collect(),
            wires: Some((0..4).filter_map(|to| Some([7 - self.origin(to)? as usize, 7 - to as usize])).collect()),
            ..Grid::default()
        }]
    }

    fn focus(&self, pointed: Spot, _: u64) -> Option<Focus> {
        let mut focus = Focus { same: vec![pointed], ..Focus::default() };
        let results: Vec<u32> = match pointed {
            Spot(Thing::Picked, byte) => vec![byte],
            Spot(Thing::Offered, from) => (0..4).filter(|&byte| self.origin(byte) == Some(from)).collect(),
            _ => return None,
        };
        if results.is_empty() {
            focus.text = format!("Byte {} is not used.", pointed.1);
        }
        for byte in results {
            let PartReport { to, from } = self.describe(byte);
            focus.text += &format!("`{to}` is `{}`. ", from[0]);
            focus.linked.extend(self.origin(byte).map(|from| Spot(Thing::Offered, from)));
            focus.linked.push(Spot(Thing::Picked, byte));
        }
        Some(focus)
    }

    fn report(&self, report: &mut Report) {
        report.parts.extend((0..4).filter(|_| self.selector.is_some()).map(|byte| self.describe(byte)));
    }
}
