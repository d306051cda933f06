//! Figures of what an instruction does across lanes and bytes.
//!
//! [`Lanes`] gives sentences and [`Grid`]s. The terminal prints the grids. The page and the SVG draw them as
//! [`Picture`]s, and the page asks what lights up with the [`Spot`] that is pointed at.
//!
//! ```
//! use wavebits_core::document::Document;
//!
//! let target = wavebits_core::Target::new("gfx1100", "")?;
//! let lanes = Document::new("v_mov_b32 v0, v1 row_xmask:4", target.into()).explain(0).unwrap().lanes.unwrap();
//! let table = lanes.grids(u64::MAX).pop().unwrap();
//! assert_eq!(table.cells[1].text, "5");
//! assert_eq!(lanes.focus(table.cells[1].spot.unwrap(), u64::MAX).text, "Lane 1 reads lane 5 of `v1`.");
//! # Ok::<(), wavebits_core::TargetError>(())
//! ```

mod bytes;
mod grid;
mod matrices;
mod moves;
mod parts;
mod picture;
mod report;

pub use grid::{Cell, Fill, Grid, Header, Row, Spot};
pub use picture::{CELL_FONT, Label, Picture, pictures};
pub use report::Report;

use super::context::lane_values::Values;
use crate::codec::{Instruction, Operand, Register};
use crate::lanes::{Multiplication, Permutation, Selection};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use bytes::Bytes;
use matrices::Matrices;
use moves::Moves;
use parts::Parts;

/// What goes with the cell that is pointed at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Focus {
    /// What the cell is, in a sentence or two. Code stands between backticks.
    pub text: String,
    /// The cells that show the same thing.
    pub same: Vec<Spot>,
    /// The cells that feed it, or that it feeds.
    pub linked: Vec<Spot>,
}

/// One kind of figure. `exec` has a bit for each active lane.
trait Figure {
    fn sentences(&self) -> Vec<String>;

    fn grids(&self, exec: u64) -> Vec<Grid>;

    /// `None` if the spot is another figure's.
    fn focus(&self, spot: Spot, exec: u64) -> Option<Focus>;

    fn report(&self, report: &mut Report);
}

/// The text of each operand, with no modifiers on a register.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Names(Vec<String>);

impl Names {
    fn new(instruction: &Instruction) -> Option<Self> {
        let operands = instruction.unpack()?;
        let name = |operand: Operand| match operand.value.registers() {
            registers if registers.is_empty() => operands.text_of(operand.index.into()),
            registers => registers.to_string(),
        };
        Some(Self(instruction.operands().map(name).collect()))
    }

    fn of(&self, operand: &Operand) -> &str {
        &self.0[usize::from(operand.index)]
    }
}

/// The figures of one instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lanes {
    matrices: Option<Matrices>,
    moves: Option<Moves>,
    parts: Option<Parts>,
    bytes: Option<Bytes>,
}

impl Lanes {
    /// `known` gives what a register holds before the instruction runs.
    pub(super) fn of(instruction: &Instruction, known: &dyn Fn(Register) -> Option<Values>) -> Option<Self> {
        let names = || Names::new(instruction);
        let this = Self {
            matrices: Multiplication::of(instruction)
                .and_then(|it| Some(Matrices::new(it, names()?, instruction.target()))),
            moves: Permutation::of(instruction).and_then(|it| Some(Moves::new(it, names()?, known))),
            parts: Selection::of(instruction).and_then(|selection| Some(Parts { selection, names: names()? })),
            bytes: Bytes::of(instruction, known),
        };
        let has_figure = this.figures().next().is_some();
        has_figure.then_some(this)
    }

    fn figures(&self) -> impl Iterator<Item = &dyn Figure> {
        fn figure(it: &Option<impl Figure>) -> Option<&dyn Figure> {
            it.as_ref().map(|it| it as _)
        }
        [figure(&self.matrices), figure(&self.moves), figure(&self.parts), figure(&self.bytes)].into_iter().flatten()
    }

    /// `Matrices`, `Lanes`, `Bytes` or `Lanes and bytes`.
    pub fn title(&self) -> &'static str {
        match (&self.matrices, &self.moves, self.parts.is_some() || self.bytes.is_some()) {
            (Some(_), ..) => "Matrices",
            (_, Some(_), true) => "Lanes and bytes",
            (_, Some(_), false) => "Lanes",
            _ => "Bytes",
        }
    }

    /// What stands above the grids. Code stands between backticks.
    pub fn sentences(&self) -> Vec<String> {
        self.figures().flat_map(|figure| figure.sentences()).collect()
    }

    /// The grids, while the lanes of `exec` are active.
    pub fn grids(&self, exec: u64) -> Vec<Grid> {
        self.figures().flat_map(|figure| figure.grids(exec)).collect()
    }

    /// What goes with a cell of those grids.
    pub fn focus(&self, spot: Spot, exec: u64) -> Focus {
        self.figures().find_map(|figure| figure.focus(spot, exec)).unwrap_or_default()
    }

    /// Whether `exec` changes the grids.
    pub fn depends_on_exec(&self) -> bool {
        self.moves.is_some()
    }

    /// For a matrix instruction: C statements that go from an element to its lane and back. Otherwise it is empty.
    pub fn formulas(&self) -> String {
        self.matrices.as_ref().map(Matrices::formulas).unwrap_or_default()
    }

    /// The same facts as numbers, with all lanes active.
    pub fn report(&self) -> Report {
        let mut report = Report { lane_notes: self.sentences(), ..Report::default() };
        self.figures().for_each(|figure| figure.report(&mut report));
        report
    }
}
