//! Runs a matrix instruction, with the layouts that `lanes` gives.

use super::Refusal;
use super::binding::Home;
use super::mode::Mode;
use super::operands::Unpacked;
use super::row::{Remark, Row};
use super::stop::Warning;
use super::types::Type;
use super::wave::Wave;
use crate::isa::{HAS_GFX10_INSTS, HAS_GFX940_INSTS, HAS_GFX1250_INSTS, OpName};
use crate::lanes::{Element, Layout, Matrix, Multiplication, Place};
use alloc::{format, rc::Rc, vec, vec::Vec};
use hashbrown::HashSet;
use wavebits_alu::{Accumulator, Float, Narrowing, multiply};

/// Where an element lies within its operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    lane: u8,
    dword: u8,
    lo: u8,
    is_odd: bool,
}

/// The cells of each layout so far. A kernel has thousands of matrix instructions, and few layouts.
pub(super) type Cells = HashSet<Rc<[Cell]>>;

/// A matrix in its registers.
struct Held {
    home: Home,
    of: Type,
    layout: Layout,
    cells: Rc<[Cell]>,
    flushes: bool,
}

pub(super) struct Product {
    matrices: [Option<Held>; Matrix::ALL.len()],
    shape: [usize; 3],
    saturates: bool,
    /// MFMA ignores EXEC, and WMMA wants it full.
    needs_every_lane: bool,
}

fn type_of(element: Element) -> Type {
    match element {
        Element::Xf32 => Type::Float(Float::F32),
        Element::E4m3 => Type::Float(Float::E4M3),
        Element::E5m3 => Type::Float(Float::E5M3),
        other => Type::parse(other.name()).unwrap_or(Type::Bits(other.width())),
    }
}

impl Held {
    fn new(layout: &Layout, unpacked: &Unpacked, known: &mut Cells) -> Result<Self, Refusal> {
        let places = layout.positions().map(|position| layout.place(position));
        let cell =
            |it: Place| Cell { lane: it.lane as u8, dword: it.dword as u8, lo: it.lo as u8, is_odd: it.item % 2 == 1 };
        let cells = known.get_or_insert(places.map(cell).collect()).clone();
        let of = type_of(layout.element).on(unpacked.operands.target.processor());
        Ok(Self { home: unpacked.home(&layout.operand)?, of, layout: *layout, cells, flushes: false })
    }

    fn values(&self, wave: &Wave) -> Vec<f64> {
        let width = self.layout.element.width();
        let is_scale = matches!(self.layout.matrix, Matrix::ScalesOfA | Matrix::ScalesOfB);
        let is_wmma = is_scale && HAS_GFX10_INSTS.has(wave.target);
        let value = |cell: &Cell| {
            let dword = |n| u64::from(self.home.dword(wave, u32::from(cell.dword) + n, cell.lane.into()));
            let bits = match self.home {
                // A constant C stands for every element.
                Home::Constant(bits) if !is_scale => bits,
                // CDNA 5 7.12.6.2: one byte of a scalar serves all, and the constant 0 means 1.0.
                Home::Constant(0) if is_wmma => 0x7f,
                Home::Constant(_) | Home::Registers { is_vector: false, .. } if is_wmma => {
                    self.home.dword(wave, 0, 0).into()
                }
                _ if u32::from(cell.lo) + width > 32 => (dword(1) << 32 | dword(0)) >> cell.lo,
                _ => dword(0) >> cell.lo,
            } << (64 - width);
            let value = match (self.layout.element, self.of) {
                (Element::E8m0, _) if bits >> 56 == 255 => f64::NAN,
                (Element::E8m0, _) => libm::scalbn(1.0, (bits >> 56) as i32 - 127),
                (Element::Xf32, _) => Float::F32.widen(bits >> 32 & !0x1fff),
                (_, Type::Float(format)) if self.flushes => format.widen(format.flush(bits >> (64 - width))),
                (_, Type::Float(format)) => format.widen(bits >> (64 - width)),
                (_, Type::Signed(_)) => (bits as i64 >> (64 - width)) as f64,
                _ => (bits >> (64 - width)) as f64,
            };
            let value = if self.layout.abs { value.abs() } else { value };
            if self.layout.neg[usize::from(cell.is_odd)] { -value } else { value }
        };
        self.cells.iter().map(value).collect()
    }

    /// Whether each row of 16 lanes that has to hold the same as the first does.
    fn has_equal_copies(&self, wave: &Wave) -> bool {
        let Home::Registers { dwords, .. } = self.home else { return true };
        let is_repeated = |row: &[u32]| row.chunks(16).take(self.layout.copies as usize).all(|copy| *copy == row[..16]);
        (0..dwords).all(|n| is_repeated(self.home.row(wave, n)))
    }

    fn store(&self, wave: &mut Wave, values: &[f64], saturates: bool) {
        let Home::Registers { index, dwords, .. } = self.home else { return };
        let width = self.layout.element.width();
        for (cell, &value) in self.cells.iter().zip(values) {
            let bits = match self.of {
                // Hosts differ in the NaNs that they make.
                Type::Float(format) if value.is_nan() => {
                    format.narrow(f64::from_bits(0xfff8 << 48), Narrowing::NEAREST)
                }
                Type::Float(format) => {
                    format.narrow(value, Narrowing { saturates, flushes: self.flushes, ..Narrowing::NEAREST })
                }
                _ if saturates => value as i32 as u64,
                _ => value as i64 as u64,
            };
            let mask = u32::MAX >> (32 - width.min(32)) << cell.lo;
            for n in (0..width.div_ceil(32)).filter(|n| u32::from(cell.dword) + n < dwords) {
                let old = &mut wave.vectors[index + usize::from(cell.dword) + n as usize][usize::from(cell.lane)];
                *old = *old & !mask | ((bits >> (32 * n)) as u32) << cell.lo & mask;
            }
        }
    }
}

impl Product {
    pub fn new(unpacked: &Unpacked, mode: Mode, row: Row, cells: &mut Cells) -> Result<Self, Refusal> {
        let multiplication = Multiplication::of(&unpacked.instruction).ok_or("does not run here")?;
        if let Some(reason) = multiplication.undefined {
            return Err(format!("has no defined result. {}", reason.trim_end_matches('.')).into());
        }
        let is_wmma = HAS_GFX10_INSTS.has(mode.processor);
        let mut matrices = [const { None }; Matrix::ALL.len()];
        for layout in multiplication.layouts() {
            // Of all matrices, only an A or a B of f32 follows MODE (CDNA 3 7.4).
            let follows_mode =
                layout.element == Element::F32 && matches!(layout.matrix, Matrix::A | Matrix::B) && !is_wmma;
            let flushes = row.has(Remark::Flushes) || follows_mode && mode.flushes_sources(Float::F32);
            matrices[layout.matrix as usize] = Some(Held { flushes, ..Held::new(layout, unpacked, cells)? });
        }
        let Some(Held { of: result, .. }) = matrices[Matrix::D as usize] else {
            return Err("does not run here".into());
        };
        Ok(Self {
            matrices,
            shape: [multiplication.m, multiplication.n, multiplication.k].map(|size| size as usize),
            saturates: match result {
                // CDNA 3 and 4 have FP16_OVFL clamp these too (their 7.1).
                Type::Float(Float::F32) | Type::Signed(_) if HAS_GFX940_INSTS.has(mode.processor) => {
                    mode.saturates(Float::F16)
                }
                Type::Float(format) => mode.saturates(format) && HAS_GFX1250_INSTS.has(mode.processor),
                _ => unpacked.number(OpName::Clamp) != 0,
            },
            needs_every_lane: is_wmma,
        })
    }

    fn matrix(&self, matrix: Matrix) -> Option<&Held> {
        self.matrices[matrix as usize].as_ref()
    }

    fn factor(&self) -> Option<Element> {
        Some(self.matrix(Matrix::A)?.layout.element)
    }

    /// The manuals do not say how a sum of floats is rounded on its way.
    pub fn is_approximate(&self) -> bool {
        self.matrix(Matrix::D).is_some_and(|result| matches!(result.of, Type::Float(_)))
    }

    pub fn run(&self, wave: &mut Wave) -> Result<Option<Warning>, Refusal> {
        if self.needs_every_lane && wave.exec().count_ones() != wave.lanes() {
            return if wave.exec() == 0 { Ok(None) } else { Err("needs every lane to be active".into()) };
        }
        let [m, n, k] = self.shape;
        let values = |matrix| self.matrix(matrix).map(|held| held.values(wave));
        let [mut a, mut b, mut sums] =
            [Matrix::A, Matrix::B, Matrix::C].map(|matrix| values(matrix).unwrap_or_default());
        if let Some(indices) = values(Matrix::Indices) {
            let mut dense = vec![0.0; 2 * a.len()];
            for (at, (value, index)) in a.iter().zip(indices).enumerate() {
                dense[at / 2 * 4 + index as usize] += value;
            }
            a = dense;
        }
        if let Some(scales) = values(Matrix::ScalesOfA) {
            let run = a.len() / scales.len();
            a.iter_mut().enumerate().for_each(|(at, value)| *value *= scales[at / run]);
        }
        if let Some(scales) = values(Matrix::ScalesOfB) {
            let run = b.len() / scales.len();
            b.iter_mut().enumerate().for_each(|(at, value)| *value *= scales[at / n / run * n + at % n]);
        }
        let accumulator = match self.factor() {
            Some(Element::F64) => Accumulator::F64,
            Some(Element::F32) => Accumulator::F32,
            _ => Accumulator::Plain,
        };
        for ((sums, a), b) in sums.chunks_exact_mut(m * n).zip(a.chunks_exact(m * k)).zip(b.chunks_exact(k * n)) {
            multiply(sums, a, b, n, accumulator);
        }
        let has_copies = self.matrices.iter().flatten().all(|held| held.has_equal_copies(wave));
        if let Some(result) = self.matrix(Matrix::D) {
            result.store(wave, &sums, self.saturates);
        }
        Ok((!has_copies).then_some(Warning::UnequalCopies))
    }
}
