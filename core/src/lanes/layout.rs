//! Where the elements of one matrix lie.
//!
//! Every size is a power of two, so a layout only deals the bits of an element's block, row and column out to the
//! number of a lane, and to the number of an item within that lane.

use crate::codec::{Operand, Register, RegisterFile};
use crate::isa::Element;

/// The matrices of D = A × B + C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matrix {
    /// The left factor. If it is sparse, it has only the K/2 columns that are stored.
    A,
    /// The right factor.
    B,
    /// The addend. A sparse instruction has it in D's registers.
    C,
    /// The result.
    D,
    /// As large as a sparse A. The element in column c of A has k = 4 × (c / 2) + its index.
    Indices,
    /// A column for each run of k that shares a scale.
    ScalesOfA,
    /// A row for each run of k that shares a scale.
    ScalesOfB,
}

impl Matrix {
    /// Each, in the order of its number.
    pub const ALL: [Self; 7] = [Self::A, Self::B, Self::C, Self::D, Self::Indices, Self::ScalesOfA, Self::ScalesOfB];

    /// Such as `A` or `scale_a`.
    pub fn name(self) -> &'static str {
        ["A", "B", "C", "D", "index", "scale_a", "scale_b"][self as usize]
    }
}

/// An element of a matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Which of the independent products of an MFMA it belongs to.
    pub block: u32,
    /// Its row.
    pub row: u32,
    /// Its column.
    pub column: u32,
}

/// Where an element is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The lane.
    pub lane: u32,
    /// Its number among the elements of that lane.
    pub item: u32,
    /// The register, counted from the operand's first.
    pub dword: u32,
    /// Its lowest bit there. An element of 6 or 64 bits may go on in the next register.
    pub lo: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Block,
    Row,
    Column,
}

/// One bit of a block, a row or a column.
pub(crate) type Bit = (Axis, u8);

/// The bits that make up a number, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Number {
    bits: [Bit; 7],
    length: u8,
}

impl Number {
    const EMPTY: Self = Self { bits: [(Axis::Block, 0); 7], length: 0 };

    fn bits(&self) -> &[Bit] {
        &self.bits[..self.length.into()]
    }

    fn push(&mut self, bit: Bit) {
        self.bits[usize::from(self.length)] = bit;
        self.length += 1;
    }

    fn at(&self, position: Position) -> u32 {
        let values = [position.block, position.row, position.column];
        self.bits().iter().rev().fold(0, |number, &(axis, bit)| number << 1 | values[axis as usize] >> bit & 1)
    }
}

/// How the elements of a matrix are spread over lanes and registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// Which matrix it is.
    pub matrix: Matrix,
    /// The operand that holds it. For C and the scales, that may be a constant or a scalar.
    pub operand: Operand,
    /// The type of its elements.
    pub element: Element,
    /// Whether the even items are negated, and whether the odd ones are.
    pub neg: [bool; 2],
    /// Whether its elements lose their sign, before any `neg`.
    pub abs: bool,
    /// How many rows of 16 lanes must hold the same elements. [`place`](Self::place) gives the first.
    pub copies: u32,
    /// Item n starts at bit `offset + stride * n` of the operand.
    pub(crate) stride: u32,
    pub(crate) offset: u32,
    /// What belongs in lane n is read from lane `((n & mask) + start) % 64`.
    pub(crate) mask: u32,
    pub(crate) start: u32,
    lane: Number,
    item: Number,
    /// How many bits of each axis have been dealt out.
    dealt: [u8; 3],
}

impl Layout {
    /// A matrix of one element, which grows with each call of `across_lanes` and `within_lane`.
    pub(super) fn new(matrix: Matrix, operand: Operand, element: Element) -> Self {
        Self {
            matrix,
            operand,
            element,
            neg: [false; 2],
            abs: false,
            copies: 1,
            stride: element.width(),
            offset: 0,
            mask: 63,
            start: 0,
            lane: Number::EMPTY,
            item: Number::EMPTY,
            dealt: [0; 3],
        }
    }

    /// With each element in the lane and the item that it has in `other`.
    pub(super) fn arranged_as(self, other: &Self) -> Self {
        Self { lane: other.lane, item: other.item, dealt: other.dealt, ..self }
    }

    fn deal(&mut self, axis: Axis, count: u32, number: fn(&mut Self) -> &mut Number) -> &mut Self {
        for _ in 0..count.max(1).ilog2() {
            let bit = self.dealt[axis as usize];
            self.dealt[axis as usize] += 1;
            number(self).push((axis, bit));
        }
        self
    }

    /// Repeats what there is `count` times along `axis`, in further lanes.
    pub(super) fn across_lanes(&mut self, axis: Axis, count: u32) -> &mut Self {
        self.deal(axis, count, |layout| &mut layout.lane)
    }

    /// Repeats what there is `count` times along `axis`, in further items.
    pub(super) fn within_lane(&mut self, axis: Axis, count: u32) -> &mut Self {
        self.deal(axis, count, |layout| &mut layout.item)
    }

    /// Moves the upper half of the items to the upper half of a wave64, unless they fill only one register.
    pub(super) fn widen(&mut self) {
        if self.items() * self.stride > 32 {
            self.item.length -= 1;
            self.lane.push(self.item.bits[usize::from(self.item.length)]);
        }
    }

    pub(crate) fn lane_bits(&self) -> &[Bit] {
        self.lane.bits()
    }

    pub(crate) fn item_bits(&self) -> &[Bit] {
        self.item.bits()
    }

    /// How many independent matrices there are.
    pub fn blocks(&self) -> u32 {
        1 << self.dealt[Axis::Block as usize]
    }

    /// How many rows each block has.
    pub fn rows(&self) -> u32 {
        1 << self.dealt[Axis::Row as usize]
    }

    /// How many columns each block has.
    pub fn columns(&self) -> u32 {
        1 << self.dealt[Axis::Column as usize]
    }

    /// How many elements a lane holds.
    pub fn items(&self) -> u32 {
        1 << self.item.length
    }

    /// Each element, by block, then row, then column.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        let rows = self.rows();
        let columns = self.columns();
        let position = move |n| Position { block: n / columns / rows, row: n / columns % rows, column: n % columns };
        (0..self.blocks() * rows * columns).map(position)
    }

    /// Where an element is read or written, once the instruction's modifiers apply.
    pub fn place(&self, position: Position) -> Place {
        self.place_in(((self.lane.at(position) & self.mask) + self.start) % 64, self.item.at(position))
    }

    /// Where an item of a lane lies.
    pub fn place_in(&self, lane: u32, item: u32) -> Place {
        let bit = self.offset + self.stride * item;
        Place { lane, item, dword: bit / 32, lo: bit % 32 }
    }

    /// The [`place`](Self::place) of an element, and then those of its [`copies`](Self::copies).
    pub fn places(&self, position: Position) -> impl Iterator<Item = Place> + use<> {
        let first = self.place(position);
        (0..self.copies).map(move |copy| Place { lane: first.lane + 16 * copy, ..first })
    }

    /// The VGPR or AGPR that is `dword` places after the operand's first.
    pub fn register(&self, dword: u32) -> Option<Register> {
        let register = self.operand.value.registers().part(dword, 1).first()?;
        matches!(register.file(), RegisterFile::Vgpr | RegisterFile::Agpr).then_some(register)
    }
}
