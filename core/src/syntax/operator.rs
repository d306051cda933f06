//! What the operators of expressions compute. All arithmetic is on 64 bits, and wraps.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Complement,
    Not,
}

impl Unary {
    pub fn apply(self, value: i64) -> i64 {
        match self {
            Self::Negate => value.wrapping_neg(),
            Self::Complement => !value,
            Self::Not => (value == 0).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    LogicalOr,
    LogicalAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Or,
    OrNot,
    Xor,
    And,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
}

impl Binary {
    /// The operator that starts with these two bytes, and its length.
    #[inline]
    pub fn spelled(first: u8, second: u8) -> Option<(Self, usize)> {
        Some(match (first, second) {
            (b'|', b'|') => (Self::LogicalOr, 2),
            (b'&', b'&') => (Self::LogicalAnd, 2),
            (b'=', b'=') => (Self::Equal, 2),
            (b'!', b'=') | (b'<', b'>') => (Self::NotEqual, 2),
            (b'<', b'=') => (Self::LessOrEqual, 2),
            (b'>', b'=') => (Self::GreaterOrEqual, 2),
            (b'<', b'<') => (Self::ShiftLeft, 2),
            (b'>', b'>') => (Self::ShiftRight, 2),
            (b'/', b'/') => return None,
            (b'<', _) => (Self::Less, 1),
            (b'>', _) => (Self::Greater, 1),
            (b'+', _) => (Self::Add, 1),
            (b'-', _) => (Self::Subtract, 1),
            (b'|', _) => (Self::Or, 1),
            (b'!', _) => (Self::OrNot, 1),
            (b'^', _) => (Self::Xor, 1),
            (b'&', _) => (Self::And, 1),
            (b'*', _) => (Self::Multiply, 1),
            (b'/', _) => (Self::Divide, 1),
            (b'%', _) => (Self::Remainder, 1),
            _ => return None,
        })
    }

    /// Higher binds tighter. Unlike in C, the bitwise operators and the shifts bind tighter than `+`.
    pub fn precedence(self) -> u8 {
        match self {
            Self::LogicalOr => 1,
            Self::LogicalAnd => 2,
            Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 3,
            Self::Add | Self::Subtract => 4,
            Self::Or | Self::OrNot | Self::Xor | Self::And => 5,
            Self::Multiply | Self::Divide | Self::Remainder | Self::ShiftLeft | Self::ShiftRight => 6,
        }
    }

    /// `None` for a division by zero. A comparison that holds gives -1, but `&&` and `||` give 1.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let mask = |holds: bool| -i64::from(holds);
        Some(match self {
            Self::LogicalOr => (left != 0 || right != 0).into(),
            Self::LogicalAnd => (left != 0 && right != 0).into(),
            Self::Equal => mask(left == right),
            Self::NotEqual => mask(left != right),
            Self::Less => mask(left < right),
            Self::LessOrEqual => mask(left <= right),
            Self::Greater => mask(left > right),
            Self::GreaterOrEqual => mask(left >= right),
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Or => left | right,
            Self::OrNot => left | !right,
            Self::Xor => left ^ right,
            Self::And => left & right,
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return None,
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => (left as u64).wrapping_shr(right as u32) as i64,
        })
    }
}
