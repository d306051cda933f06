//! Reads and writes an operand. Its part, `neg`, `abs`, `omod` and `clamp` apply here, around every row.

use super::builder::{Builder, Kind, Value};
use super::expression::Operator;
use super::types::{Shape, Type};
use super::wave::{self, Wave};
use crate::codec::RegisterRange;
use crate::isa::{HAS_GFX11_INSTS, Target};
use crate::lanes::Rest;
use wavebits_alu::{Field, Float, LANES, Node, Op, Row, Write};

/// Where an operand's bits are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Registers {
        is_vector: bool,
        index: usize,
        dwords: u32,
    },
    /// What is written to it is dropped.
    Constant(u64),
    /// Whether this lane mask is empty.
    IsZero {
        index: usize,
        width: u32,
    },
}

impl Home {
    pub fn of(range: RegisterRange) -> Self {
        let at = |first| Self::Registers {
            is_vector: wave::is_vector(first),
            index: wave::index(first),
            dwords: range.len(),
        };
        range.first().map_or(Self::Constant(0), at)
    }

    pub fn rows(index: usize, dwords: u32) -> Self {
        Self::Registers { is_vector: true, index, dwords }
    }

    pub fn scalars(index: usize, dwords: u32) -> Self {
        Self::Registers { is_vector: false, index, dwords }
    }

    /// Dword `n`, or 0 past its end.
    #[inline]
    pub fn dword(self, wave: &Wave, n: u32, lane: usize) -> u32 {
        match self {
            Self::Registers { dwords, .. } if n >= dwords => 0,
            Self::Registers { is_vector: true, index, .. } => wave.vectors[index + n as usize][lane],
            Self::Registers { index, .. } => wave.scalars[index + n as usize],
            Self::Constant(bits) => bits.unbounded_shr(32 * n) as u32,
            Self::IsZero { index, width } => (n == 0 && wave.pair(index) << (64 - width) == 0).into(),
        }
    }

    /// Dword `n` in every lane, or zeros if it is no vector register.
    #[inline]
    pub fn row(self, wave: &Wave, n: u32) -> &Row {
        match self {
            Self::Registers { is_vector: true, index, dwords } if n < dwords => &wave.vectors[index + n as usize],
            _ => &[0; LANES],
        }
    }

    #[inline]
    pub fn pair(self, wave: &Wave, lane: usize) -> u64 {
        u64::from(self.dword(wave, 1, lane)) << 32 | u64::from(self.dword(wave, 0, lane))
    }

    /// As many of `width` bits from bit `lo` as its registers have.
    fn field(self, lo: u32, width: u32) -> Option<Field> {
        let Self::Registers { is_vector, index, dwords } = self else { return None };
        let width = width.min((32 * dwords).saturating_sub(lo)).min(64 - lo % 32);
        (width > 0).then_some(Field { is_vector, index: index + lo as usize / 32, lo: lo % 32, width })
    }
}

/// The part of an operand that an instruction works on, and its modifiers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub home: Home,
    /// Where it is read from instead, as when it has been fetched from other lanes.
    pub source: Option<Home>,
    pub lo: u32,
    /// Without it, the type says how many bits count.
    pub width: Option<u32>,
    pub neg: bool,
    pub abs: bool,
    pub sext: bool,
    pub rest: Rest,
    /// What mixed precision makes it, in place of the row's type.
    pub format: Option<Float>,
}

/// The modifiers of a result.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Finish {
    pub omod: u32,
    pub clamps: bool,
}

impl From<Home> for Binding {
    fn from(home: Home) -> Self {
        Self {
            home,
            source: None,
            lo: 0,
            width: None,
            neg: false,
            abs: false,
            sext: false,
            rest: Rest::Kept,
            format: None,
        }
    }
}

impl Binding {
    /// Moves it so many registers on, and returns whether there are such. If not, it writes nothing, and reads the
    /// first register of its file, or from gfx11 a scalar 0 (Vega 3.6.1, RDNA 3 3.3.1.4 and 3.3.2.2).
    pub fn displace(&mut self, by: u32, target: Target) -> bool {
        let Home::Registers { is_vector, index, dwords } = self.home else { return true };
        // A pair of SGPRs stays aligned.
        let moved = index.saturating_add(if is_vector || dwords == 1 { by } else { by & !1 } as usize);
        let file = wave::file_around(is_vector, index, target);
        let fits = by == 0 || moved.saturating_add(dwords as usize) <= file.end;
        self.home = Home::Registers { is_vector, index: if fits { moved } else { file.start }, dwords };
        if !fits {
            let first = core::mem::replace(&mut self.home, Home::Constant(0));
            self.source = (is_vector || !HAS_GFX11_INSTS.has(target)).then_some(first);
        }
        fits
    }

    /// The lowest bit and the width of element `n`, as far as the part has it.
    fn span(self, of: Type, n: u32) -> (u32, u32) {
        let skipped = n * of.width();
        (self.lo + skipped, self.width.map_or(of.width(), |width| width.saturating_sub(skipped).min(of.width())))
    }

    /// Element `n`. `lanes` is the size of the wave.
    pub fn read(self, builder: &mut Builder, of: Type, n: u32, lanes: u32) -> Value {
        let of = self.format.map_or(of, Type::Float);
        if of == Type::Mask {
            if let Some(field) = self.home.field(0, lanes) {
                return builder.node(Node::Bit(field), Kind::Truth);
            }
            let mask = Self::from(self.home).read(builder, Type::Bits(64), 0, lanes);
            let lane = builder.node(Node::Lane, Kind::Signed);
            let shifted = builder.apply(Op::ShiftRight, &[mask, lane], Kind::Signed);
            return Value { kind: Kind::Truth, ..builder.with(Op::And, shifted, 1) };
        }
        let home = self.source.unwrap_or(self.home);
        let (lo, width) = self.span(of, n);
        let is_signed = if width < of.width() { self.sext } else { of.is_signed() };
        let mut bits = match (home, home.field(lo, width)) {
            (_, Some(field)) => builder.node(Node::Read(field, is_signed), Kind::Signed),
            (Home::Constant(bits), _) if width > 0 => {
                let shifted = builder.integer(bits.unbounded_shr(lo) as i64);
                builder.extend(shifted, width, is_signed)
            }
            (Home::IsZero { index, width }, _) if lo == 0 => {
                let mask = builder.node(Node::Read(Field { is_vector: false, index, lo, width }, false), Kind::Signed);
                builder.with(Op::Equal, mask, 0)
            }
            _ => builder.integer(0),
        };
        if is_signed && !of.is_signed() {
            bits = builder.extend(bits, of.width(), false);
        }
        let sign = 1 << (of.width() - 1);
        for (is_on, op, mask) in [(self.abs, Op::And, !sign), (self.neg, Op::Xor, sign)] {
            if is_on && matches!(of, Type::Float(_) | Type::Bits(_)) {
                bits = builder.with(op, bits, mask);
            }
        }
        if let Type::Float(format) = of { builder.widen(bits, format) } else { Value { kind: Kind::of(of), ..bits } }
    }

    /// Clears the bits beside an array's `assigned` ones, unless they are kept. It comes before the elements' writes.
    pub fn clear(self, builder: &mut Builder, assigned: u32) {
        let zero = builder.integer(0);
        let assigned = assigned.min(self.width.unwrap_or(assigned));
        match self.width {
            _ if self.rest != Rest::Kept && !assigned.is_multiple_of(32) => {
                self.put(builder, assigned / 32 * 32, 32, zero)
            }
            Some(width) if width > assigned => self.put(builder, self.lo, width, zero),
            _ => {}
        }
    }

    /// Writes element `n`.
    pub fn write(self, builder: &mut Builder, shape: Shape, n: u32, value: Value, finish: Finish, lanes: u32) {
        let of = shape.element;
        let mut bits = finish.apply(builder, value, of);
        let (mut lo, mut width) = self.span(of, n);
        let all = self.width.unwrap_or(shape.width());
        if of == Type::Mask {
            if let Some(field) = self.home.field(0, lanes) {
                builder.program.write(Write::Mask(field, bits.id));
            }
            return;
        } else if shape.count.is_none() && width % 32 != 0 {
            bits = builder.extend(bits, width, self.rest == Rest::Sign && width == all);
            width = all;
            if self.rest != Rest::Kept {
                bits = builder.with(Op::ShiftLeft, bits, lo.into());
                (lo, width) = (0, 32);
            }
        }
        self.put(builder, lo, width, bits);
    }

    fn put(self, builder: &mut Builder, lo: u32, width: u32, bits: Value) {
        if let Some(field) = self.home.field(lo, width) {
            builder.program.write(Write::Field(field, bits.id));
        }
    }
}

impl Finish {
    /// The bits of a result. Those above its type may be anything.
    fn apply(self, builder: &mut Builder, value: Value, of: Type) -> Value {
        match of {
            Type::Float(format) => self.of_float(builder, value, format),
            _ if value.kind == Kind::Float => builder.cast(value, of),
            Type::Signed(..64) | Type::Unsigned(..64) if self.clamps => builder.saturate(value, of),
            _ => value,
        }
    }

    fn of_float(self, builder: &mut Builder, mut value: Value, format: Float) -> Value {
        let mut how = builder.narrowing(format);
        let [zero, one] = [0.0, 1.0].map(|bound| builder.float(bound));
        if self.omod != 0 && builder.mode.allows_omod(format) {
            let factor = builder.float([1.0, 2.0, 4.0, 0.5][self.omod as usize]);
            let scaled = builder.binary(Operator::Multiply, value, factor);
            let is_zero = builder.binary(Operator::Equal, scaled, zero);
            value = builder.choose(is_zero, zero, scaled);
            how.flushes = true;
        }
        if self.clamps {
            let above = builder.extreme(value, zero, true);
            let within = builder.extreme(above, one, false);
            let is_number = builder.binary(Operator::Equal, value, value);
            value = if builder.mode.clamps_nan() { within } else { builder.choose(is_number, within, value) };
        }
        builder.apply_to_floats(Op::Narrow(format, how), &[value], Kind::Signed)
    }
}
