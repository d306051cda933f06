//! The product of two matrices.

use crate::arithmetic::add_to_odd;

/// How the products are added up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accumulator {
    /// In an `f64`, for operands whose products it holds exactly.
    Plain,
    /// One fused multiply-add of `f32`s after another.
    F32,
    /// One fused multiply-add of `f64`s after another.
    F64,
}

/// Adds `a` × `b` to `sums`. Each lies row after row, and `b` and `sums` have so many `columns`.
pub fn multiply(sums: &mut [f64], a: &[f64], b: &[f64], columns: usize, accumulator: Accumulator) {
    for (sums, row) in sums.chunks_exact_mut(columns).zip(a.chunks_exact(b.len() / columns)) {
        for (&x, others) in row.iter().zip(b.chunks_exact(columns)) {
            let pairs = sums.iter_mut().zip(others);
            match accumulator {
                Accumulator::Plain => pairs.for_each(|(sum, y)| *sum += x * y),
                Accumulator::F32 => pairs.for_each(|(sum, y)| *sum = f64::from(add_to_odd(x * y, *sum) as f32)),
                Accumulator::F64 => pairs.for_each(|(sum, &y)| *sum = libm::fma(x, y, *sum)),
            }
        }
    }
}
