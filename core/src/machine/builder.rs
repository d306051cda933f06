//! Typed values, and the nodes that compute them.

use super::expression::Operator;
use super::mode::Mode;
use super::row::{Remark, Row};
use super::types::Type;
use wavebits_alu::{Arithmetic, Float, Id, Narrowing, Node, Op, Program, Round};

/// An integer of up to 32 bits is `Signed` whatever its type, so a sum or a difference is exact. Where two kinds meet,
/// the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Truth,
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub id: Id,
    pub kind: Kind,
}

impl Kind {
    pub fn of(of: Type) -> Self {
        match of {
            Type::Float(_) => Self::Float,
            Type::Bits(64) | Type::Unsigned(64) => Self::Unsigned,
            Type::Mask | Type::Bits(1) => Self::Truth,
            _ => Self::Signed,
        }
    }
}

pub(super) struct Builder {
    pub program: Program,
    pub mode: Mode,
    pub row: Row,
}

impl Builder {
    pub fn node(&mut self, node: Node, kind: Kind) -> Value {
        Value { id: self.program.add(node), kind }
    }

    pub fn integer(&mut self, value: i64) -> Value {
        self.node(Node::Constant(value as u64), if value & !1 == 0 { Kind::Truth } else { Kind::Signed })
    }

    pub fn float(&mut self, value: f64) -> Value {
        self.node(Node::Constant(value.to_bits()), Kind::Float)
    }

    pub fn apply(&mut self, op: Op, sources: &[Value], kind: Kind) -> Value {
        self.node(Node::Apply(op, [0, 1, 2].map(|at| sources.get(at).unwrap_or(&sources[0]).id)), kind)
    }

    /// An operation between `value` and a constant.
    pub fn with(&mut self, op: Op, value: Value, constant: u64) -> Value {
        let constant = self.node(Node::Constant(constant), Kind::Signed);
        self.apply(op, &[value, constant], value.kind.max(Kind::Signed))
    }

    pub fn apply_to_floats(&mut self, op: Op, sources: &[Value], kind: Kind) -> Value {
        let sources = alloc::vec::Vec::from_iter(sources.iter().map(|&source| self.promote(source)));
        self.apply(op, &sources, kind)
    }

    pub fn promote(&mut self, value: Value) -> Value {
        match value.kind {
            Kind::Float => value,
            _ => self.apply(Op::Call(|integer, _, _| (integer as i64 as f64).to_bits()), &[value], Kind::Float),
        }
    }

    pub fn arithmetic(&self) -> Arithmetic {
        let is_wide = self.row.types().any(|it| it == Type::Float(Float::F64));
        Arithmetic { is_wide, round: self.narrowing(self.usual_format()).round }
    }

    pub fn usual_format(&self) -> Float {
        if let Type::Float(format) = self.row.usual() { format } else { Float::F32 }
    }

    pub fn narrowing(&self, format: Float) -> Narrowing {
        let has = |remark| self.row.has(remark);
        let round = match () {
            _ if has(Remark::Nearest) => Round::Nearest,
            _ if has(Remark::TowardZero) => Round::Zero,
            _ => self.mode.round(format),
        };
        let keeps = has(Remark::KeepsDenormals) || has(Remark::Picks);
        let flushes = has(Remark::Flushes) || !keeps && self.mode.flushes_results(format);
        Narrowing { round, flushes, saturates: self.mode.saturates(format) }
    }

    /// The value that the bits of a source have.
    pub fn widen(&mut self, bits: Value, format: Float) -> Value {
        let keeps = self.row.has(Remark::KeepsDenormals) || self.row.has(Remark::KeepsInput);
        let flushes = self.row.has(Remark::Flushes) || !keeps && self.mode.flushes_sources(format);
        self.apply(Op::Widen { format, flushes }, &[bits], Kind::Float)
    }

    pub fn extend(&mut self, value: Value, width: u32, is_signed: bool) -> Value {
        match width {
            64 => value,
            _ => self.apply(Op::Extend { width, is_signed }, &[value], Kind::Signed),
        }
    }

    /// An integer wraps. A float is rounded to a float's format, and to an integer it is cut off and saturates.
    pub fn cast(&mut self, value: Value, to: Type) -> Value {
        let cast = match to {
            Type::Float(format) => {
                let bits = self.apply_to_floats(Op::Narrow(format, self.narrowing(format)), &[value], Kind::Signed);
                self.apply(Op::Widen { format, flushes: false }, &[bits], Kind::Float)
            }
            Type::Mask => self.truth(value),
            _ if value.kind == Kind::Float => {
                let whole = Op::Call(|float, _, _| f64::from_bits(float) as i64 as u64);
                let whole = self.apply(whole, &[value], Kind::Signed);
                self.saturate(whole, to)
            }
            _ => self.extend(value, to.width(), to.is_signed()),
        };
        Value { kind: Kind::of(to), ..cast }
    }

    /// For a type of less than 64 bits.
    pub fn saturate(&mut self, value: Value, to: Type) -> Value {
        let [least, greatest] = to.range().map(|bound| self.integer(bound as i64));
        let above = self.extreme(value, least, true);
        self.extreme(above, greatest, false)
    }

    /// Of floats, a number wins over a NaN, and -0 is less than 0.
    pub fn extreme(&mut self, x: Value, y: Value, is_max: bool) -> Value {
        fn pick<const IS_MAX: bool>(x: u64, y: u64, _: u64) -> u64 {
            let [first, second] = [x, y].map(f64::from_bits);
            if second.is_nan() || !first.is_nan() && first.total_cmp(&second).is_gt() == IS_MAX { x } else { y }
        }
        if x.kind.max(y.kind) == Kind::Float {
            let pick = if is_max { pick::<true> } else { pick::<false> };
            return self.apply_to_floats(Op::Call(pick), &[x, y], Kind::Float);
        }
        let is_less = self.binary(Operator::Less, x, y);
        if is_max { self.choose(is_less, y, x) } else { self.choose(is_less, x, y) }
    }

    pub fn truth(&mut self, value: Value) -> Value {
        let zero = self.integer(0);
        if value.kind == Kind::Truth { value } else { self.binary(Operator::Unequal, value, zero) }
    }

    pub fn choose(&mut self, condition: Value, x: Value, y: Value) -> Value {
        let kind = x.kind.max(y.kind);
        let [x, y] = [x, y].map(|value| if kind == Kind::Float { self.promote(value) } else { value });
        self.apply(Op::Select, &[condition, x, y], kind)
    }

    pub fn negate(&mut self, value: Value) -> Value {
        let zero = self.integer(0);
        match value.kind {
            Kind::Float => self.with(Op::Xor, value, 1 << 63),
            _ => self.binary(Operator::Subtract, zero, value),
        }
    }

    fn not(&mut self, truth: Value) -> Value {
        Value { kind: Kind::Truth, ..self.with(Op::Xor, truth, 1) }
    }

    pub fn binary(&mut self, operator: Operator, x: Value, y: Value) -> Value {
        use Operator::*;
        let kind = x.kind.max(y.kind);
        match operator {
            Greater => self.binary(Less, y, x),
            AtLeast => self.binary(AtMost, y, x),
            Unequal => {
                let is_equal = self.binary(Equal, x, y);
                self.not(is_equal)
            }
            Either | Both => {
                let truths = [x, y].map(|value| self.truth(value));
                self.apply(if operator == Both { Op::And } else { Op::Or }, &truths, Kind::Truth)
            }
            _ if kind == Kind::Float => self.of_floats(operator, x, y),
            AtMost => {
                let is_greater = self.binary(Less, y, x);
                self.not(is_greater)
            }
            Equal => self.apply(Op::Equal, &[x, y], Kind::Truth),
            Less => self.apply(if kind == Kind::Unsigned { Op::Less } else { Op::LessSigned }, &[x, y], Kind::Truth),
            ShiftLeft => self.apply(Op::ShiftLeft, &[x, y], x.kind.max(Kind::Signed)),
            ShiftRight if x.kind == Kind::Unsigned => self.apply(Op::ShiftRight, &[x, y], x.kind),
            ShiftRight => self.apply(Op::ShiftRightSigned, &[x, y], Kind::Signed),
            Or => self.apply(Op::Or, &[x, y], kind),
            Xor => self.apply(Op::Xor, &[x, y], kind),
            And => self.apply(Op::And, &[x, y], kind),
            Add => self.apply(Op::Add, &[x, y], kind.max(Kind::Signed)),
            Subtract => self.apply(Op::Subtract, &[x, y], kind.max(Kind::Signed)),
            Multiply => self.apply(Op::Multiply, &[x, y], kind.max(Kind::Signed)),
            // Rows divide integers only by constants that are powers of two.
            Divide | Remainder => {
                let divisor = self.program.constant(y.id).filter(|divisor| divisor.is_power_of_two());
                let divisor = divisor.expect("a row's divisor is a power of two");
                match operator {
                    Divide => self.with(Op::ShiftRight, x, divisor.ilog2().into()),
                    _ => self.with(Op::And, x, divisor - 1),
                }
            }
        }
    }

    fn of_floats(&mut self, operator: Operator, x: Value, y: Value) -> Value {
        let how = self.arithmetic();
        let (op, kind) = match operator {
            Operator::Equal => (Op::FloatEqual, Kind::Truth),
            Operator::Less => (Op::FloatLess, Kind::Truth),
            Operator::AtMost => (Op::FloatLessOrEqual, Kind::Truth),
            Operator::Add => (Op::FloatAdd(how), Kind::Float),
            Operator::Subtract => (Op::FloatSubtract(how), Kind::Float),
            Operator::Multiply => (Op::FloatMultiply(how), Kind::Float),
            Operator::Divide => (Op::FloatDivide, Kind::Float),
            _ => unreachable!("no row applies {operator:?} to a float"),
        };
        self.apply_to_floats(op, &[x, y], kind)
    }
}
