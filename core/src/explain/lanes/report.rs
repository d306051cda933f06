//! The facts of the figures as numbers: for JSON, and as CSV.

use crate::explain::Explanation;
use alloc::{format, string::String, vec::Vec};

/// What `explain --lanes` adds to an instruction's JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    pub(super) cycles: Option<u32>,
    pub(super) operations_per_cycle: Option<u32>,
    #[cfg_attr(feature = "serde", serde(serialize_with = "by_name"))]
    pub(super) matrices: Vec<MatrixReport>,
    pub(super) lanes: Vec<LanesReport>,
    pub(super) parts: Vec<PartReport>,
    pub(super) lane_notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(super) struct MatrixReport {
    #[cfg_attr(feature = "serde", serde(skip))]
    pub name: &'static str,
    pub operand: u8,
    pub element: &'static str,
    pub width: u32,
    pub blocks: u32,
    pub rows: u32,
    pub columns: u32,
    pub formulas: String,
    pub cells: Vec<CellReport>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(super) struct CellReport {
    pub block: u32,
    pub row: u32,
    pub column: u32,
    pub register: String,
    pub lane: u32,
    pub lo: u32,
    pub neg: bool,
    pub abs: bool,
}

/// What each lane gets of one register.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(super) struct LanesReport {
    pub from: String,
    pub to: String,
    /// `None` if they depend on a value that is not known.
    pub sources: Option<Vec<SourceReport>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub(super) enum SourceReport {
    Lane(u32),
    Word(&'static str),
}

/// A run of the result's bits, and what it is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(super) struct PartReport {
    pub to: String,
    pub from: Vec<String>,
}

#[cfg(feature = "serde")]
fn by_name<S: serde::Serializer>(matrices: &[MatrixReport], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(matrices.iter().map(|matrix| (matrix.name, matrix)))
}

impl Explanation {
    /// The facts of its [`lanes`](Self::lanes), which are empty if it has none.
    pub fn lanes_report(&self) -> Report {
        self.lanes.as_ref().map(|lanes| lanes.report()).unwrap_or_default()
    }
}

impl Report {
    /// The first line of CSV.
    pub const CSV_HEADER: &str = "address,matrix,block,row,column,register,lane,lo,hi,neg,abs\n";

    /// A line of CSV for each place of each matrix element.
    pub fn csv(&self, address: u64) -> String {
        let mut text = String::new();
        for MatrixReport { name, width, cells, .. } in &self.matrices {
            for CellReport { block, row, column, register, lane, lo, neg, abs } in cells {
                let hi = lo + width - 1;
                let [neg, abs] = [*neg, *abs].map(u8::from);
                text +=
                    &format!("{address:#x},{name},{block},{row},{column},{register},{lane},{lo},{hi},{neg},{abs}\n");
            }
        }
        text
    }
}
