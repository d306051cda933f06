//! The figures of a matrix instruction: each matrix with the lane of each element, and its registers beside it.

mod focus;
mod formulas;
mod grids;

use super::report::{CellReport, MatrixReport};
use super::{Figure, Focus, Grid, Names, Report, Spot};
use crate::isa::Target;
use crate::lanes::{Layout, Matrix, Multiplication, Place, wave_size};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Matrices {
    product: Multiplication,
    names: Names,
    wave: u32,
}

/// What a matrix is called in a sentence.
fn title(matrix: Matrix) -> &'static str {
    match matrix {
        Matrix::Indices => "Indices of A",
        Matrix::ScalesOfA => "Scales of A",
        Matrix::ScalesOfB => "Scales of B",
        other => other.name(),
    }
}

/// The registers that hold an item, such as `v8`, or `v[8:9]` if it reaches into the next.
fn registers(layout: &Layout, place: Place) -> String {
    layout.operand.value.registers().part(place.dword, (place.lo + layout.element.width()).div_ceil(32)).to_string()
}

impl Matrices {
    pub fn new(product: Multiplication, names: Names, target: Target) -> Self {
        Self { product, names, wave: wave_size(target) }
    }

    fn is_sparse(&self) -> bool {
        self.product.layout(Matrix::Indices).is_some()
    }

    /// The letters of a matrix's rows and columns.
    fn axes(&self, matrix: Matrix) -> [&'static str; 2] {
        match matrix {
            Matrix::A | Matrix::Indices if self.is_sparse() => ["i", "c"],
            Matrix::A => ["i", "k"],
            Matrix::B => ["k", "j"],
            Matrix::ScalesOfA => ["i", "s"],
            Matrix::ScalesOfB => ["s", "j"],
            _ => ["i", "j"],
        }
    }

    /// Whether C lies just where D does, so that one figure shows both.
    fn accumulates(&self) -> bool {
        let [c, d] =
            [Matrix::C, Matrix::D].map(|matrix| self.product.layout(matrix).map(|it| (it.operand.value, it.element)));
        c == d
    }

    /// The matrices that lie in vector registers.
    fn stored(&self) -> impl Iterator<Item = &Layout> {
        self.product.layouts().filter(|layout| layout.register(0).is_some())
    }

    /// How many values of k share a scale.
    fn scale_run(&self) -> Option<u32> {
        Some(self.product.k / self.product.layout(Matrix::ScalesOfA)?.columns())
    }

    fn signs(layout: &Layout) -> Option<String> {
        let name = title(layout.matrix);
        Some(match (layout.neg, layout.abs) {
            ([false, false], false) => return None,
            ([false, false], true) => format!("{name} loses its sign."),
            (_, true) => format!("{name} loses its sign, and is then negated."),
            ([true, true], _) => format!("{name} is negated."),
            ([low, _], _) => {
                format!("The elements of {name} in {} halves are negated.", if low { "low" } else { "high" })
            }
        })
    }
}

impl Figure for Matrices {
    fn sentences(&self) -> Vec<String> {
        let product = &self.product;
        let Multiplication { m, n, k, blocks, .. } = product;
        let blocks = if *blocks > 1 { format!(", for each of {blocks} blocks") } else { String::new() };
        let operations = product.operations();
        let mut sentences = vec![
            format!("D[{m}×{n}] = A[{m}×{k}] × B[{k}×{n}] + C{blocks}."),
            match product.cycles.zip(product.operations_per_cycle()) {
                Some((cycles, rate)) => {
                    format!("{operations} operations in {cycles} cycles: {rate} a cycle on one SIMD.")
                }
                None => format!("{operations} operations. No source gives the cycles on this target."),
            },
        ];
        if self.is_sparse() {
            sentences.push(format!(
                "A is sparse: {} columns are stored, and column c has k = 4 × (c / 2) + its index.",
                k / 2
            ));
        }
        sentences.extend(self.scale_run().map(|run| format!("Each k has the scale s = k / {run}.")));
        for layout in product.layouts() {
            let name = self.names.of(&layout.operand);
            if layout.register(0).is_none() {
                sentences.push(format!("Every element of {} comes from `{name}`.", layout.matrix.name()));
            }
            sentences.extend(Self::signs(layout));
        }
        if product.layouts().any(|layout| layout.copies > 1) {
            sentences.push("Each row of 16 lanes must hold the same A and B.".into());
        }
        sentences.extend(product.undefined.into_iter().chain(product.remark).map(String::from));
        sentences
    }

    fn grids(&self, _: u64) -> Vec<Grid> {
        let drawn = self.stored().filter(|layout| layout.matrix != Matrix::C || !self.accumulates());
        drawn.flat_map(|layout| self.grids_of(layout)).collect()
    }

    fn focus(&self, spot: Spot, _: u64) -> Option<Focus> {
        self.focus_on(spot)
    }

    fn report(&self, report: &mut Report) {
        report.cycles = self.product.cycles;
        report.operations_per_cycle = self.product.operations_per_cycle();
        for layout in self.product.layouts() {
            let mut cells = Vec::new();
            for position in layout.positions() {
                cells.extend(layout.places(position).filter_map(|place| {
                    Some(CellReport {
                        block: position.block,
                        row: position.row,
                        column: position.column,
                        register: layout.register(place.dword)?.to_string(),
                        lane: place.lane,
                        lo: place.lo,
                        neg: layout.neg[place.item as usize % 2],
                        abs: layout.abs,
                    })
                }));
            }
            report.matrices.push(MatrixReport {
                name: layout.matrix.name(),
                operand: layout.operand.index,
                element: layout.element.name(),
                width: layout.element.width(),
                blocks: layout.blocks(),
                rows: layout.rows(),
                columns: layout.columns(),
                formulas: if cells.is_empty() { String::new() } else { self.formulas_of(layout) },
                cells,
            });
        }
    }
}
