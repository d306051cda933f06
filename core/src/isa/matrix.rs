//! The rows of `matrices.txt`, and the types of a matrix's elements.

use super::{MATRIX_MNEMONICS, MATRIX_ROWS, Opcode, Processor};

/// The type of a matrix's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "AMD's names for number formats")]
pub enum Element {
    F64,
    F32,
    /// An f32 of which only 10 bits of the mantissa count.
    Xf32,
    F16,
    Bf16,
    Fp8,
    Bf8,
    Fp6,
    Bf6,
    Fp4,
    I32,
    I8,
    U8,
    I4,
    U4,
    /// Which of four places an element of a sparse matrix has.
    Index,
    E8m0,
    E5m3,
    E4m3,
}

impl Element {
    fn row(self) -> (&'static str, u32) {
        match self {
            Self::F64 => ("f64", 64),
            Self::F32 => ("f32", 32),
            Self::Xf32 => ("xf32", 32),
            Self::F16 => ("f16", 16),
            Self::Bf16 => ("bf16", 16),
            Self::Fp8 => ("fp8", 8),
            Self::Bf8 => ("bf8", 8),
            Self::Fp6 => ("fp6", 6),
            Self::Bf6 => ("bf6", 6),
            Self::Fp4 => ("fp4", 4),
            Self::I32 => ("i32", 32),
            Self::I8 => ("i8", 8),
            Self::U8 => ("u8", 8),
            Self::I4 => ("i4", 4),
            Self::U4 => ("u4", 4),
            Self::Index => ("u2", 2),
            Self::E8m0 => ("e8m0", 8),
            Self::E5m3 => ("e5m3", 8),
            Self::E4m3 => ("e4m3", 8),
        }
    }

    /// Such as `bf16`.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Its size in bits.
    pub fn width(self) -> u32 {
        self.row().1
    }
}

/// Instructions that spread their matrices over the lanes by one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Mfma,
    Rdna3,
    Rdna4,
    Cdna5,
}

pub(crate) struct MatrixRow {
    /// M, N and K.
    pub shape: [u8; 3],
    /// Of A, B, C and D, before any modifier.
    pub elements: [Element; 4],
    pub is_sparse: bool,
    /// With the most bits of consecutive k that a lane holds of A and of B.
    pub arrangement: Option<(Family, [u16; 2])>,
    /// 0 if no source gives them.
    pub cycles: u8,
    pub remark: &'static str,
}

impl MatrixRow {
    pub fn of(opcode: Opcode, processor: Processor) -> Option<&'static Self> {
        let mnemonic = opcode.mnemonic().0;
        let rows = &MATRIX_MNEMONICS[MATRIX_MNEMONICS.partition_point(|row| row.0 < mnemonic)..];
        let row = rows.iter().take_while(|row| row.0 == mnemonic).find(|row| row.2.has(processor))?;
        Some(&MATRIX_ROWS[usize::from(row.1)])
    }
}
