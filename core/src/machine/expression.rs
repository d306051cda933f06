//! Parses the code of a row. Operators bind as in Rust, and `x ? y : z` binds least.

use alloc::{boxed::Box, vec::Vec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Either,
    Both,
    Equal,
    Unequal,
    AtMost,
    AtLeast,
    Less,
    Greater,
    Or,
    Xor,
    And,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Each with its text and how tightly it binds. A text comes before any that it starts with.
const OPERATORS: [(Operator, &str, u8); 18] = [
    (Operator::Either, "||", 1),
    (Operator::Both, "&&", 2),
    (Operator::ShiftLeft, "<<", 7),
    (Operator::ShiftRight, ">>", 7),
    (Operator::Equal, "==", 3),
    (Operator::Unequal, "!=", 3),
    (Operator::AtMost, "<=", 3),
    (Operator::AtLeast, ">=", 3),
    (Operator::Less, "<", 3),
    (Operator::Greater, ">", 3),
    (Operator::Or, "|", 4),
    (Operator::Xor, "^", 5),
    (Operator::And, "&", 6),
    (Operator::Add, "+", 8),
    (Operator::Subtract, "-", 8),
    (Operator::Multiply, "*", 9),
    (Operator::Divide, "/", 9),
    (Operator::Remainder, "%", 9),
];

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Integer(i64),
    Float(f64),
    Variable(Variable),
    Call(&'static str, Vec<Expression>),
    Negate(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    Choice(Box<[Expression; 3]>),
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: &'static str,
    /// `a[n]`.
    pub element: Option<Box<Expression>>,
    /// `a@n`, the register so many after the one that is named.
    pub displacement: Option<Box<Expression>>,
}

/// `left = right`, or a call alone. In a definition, `left` is a call too.
pub(super) struct Statement {
    pub left: Expression,
    pub right: Option<Expression>,
}

pub(super) fn statements(code: &'static str) -> impl Iterator<Item = &'static str> {
    code.split("; ")
}

impl Statement {
    pub fn parse(text: &'static str) -> Option<Self> {
        let mut parser = Parser(text);
        let left = parser.term()?;
        let right = if parser.eat("=") { Some(parser.expression()?) } else { None };
        parser.0.is_empty().then_some(Self { left, right })
    }
}

struct Parser(&'static str);

impl Parser {
    fn eat(&mut self, mark: &str) -> bool {
        self.0.strip_prefix(mark).map(|rest| self.0 = rest.trim_start()).is_some()
    }

    fn expression_up_to(&mut self, mark: &str) -> Option<Expression> {
        self.expression().filter(|_| self.eat(mark))
    }

    fn expression(&mut self) -> Option<Expression> {
        let first = self.binary(0)?;
        if !self.eat("?") {
            return Some(first);
        }
        Some(Expression::Choice([first, self.expression_up_to(":")?, self.expression()?].into()))
    }

    fn binary(&mut self, above: u8) -> Option<Expression> {
        let mut left = self.term()?;
        while let Some(&(operator, text, power)) =
            OPERATORS.iter().find(|row| self.0.starts_with(row.1)).filter(|row| row.2 > above)
        {
            self.eat(text);
            left = Expression::Binary(operator, [left, self.binary(power)?].into());
        }
        Some(left)
    }

    fn term(&mut self) -> Option<Expression> {
        for (mark, operator, other) in [("!", Operator::Equal, 0), ("~", Operator::Xor, -1)] {
            if self.eat(mark) {
                return Some(Expression::Binary(operator, [self.term()?, Expression::Integer(other)].into()));
            }
        }
        if self.eat("-") {
            return Some(Expression::Negate(self.term()?.into()));
        } else if self.eat("(") {
            return self.expression_up_to(")");
        }
        let word = self.0.split(|it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '.').next()?;
        self.eat(word);
        if let Some(digits) = word.strip_prefix("0x") {
            i64::from_str_radix(digits, 16).ok().map(Expression::Integer)
        } else if word.as_bytes().first()?.is_ascii_digit() {
            word.parse().map(Expression::Integer).or_else(|_| word.parse().map(Expression::Float)).ok()
        } else if self.eat("(") {
            let mut arguments = Vec::new();
            while !self.eat(")") {
                arguments.push(self.expression()?);
                self.eat(",");
            }
            Some(Expression::Call(word, arguments))
        } else {
            let element = if self.eat("[") { Some(self.expression_up_to("]")?.into()) } else { None };
            let displacement = if self.eat("@") { Some(self.term()?.into()) } else { None };
            Some(Expression::Variable(Variable { name: word, element, displacement }))
        }
    }
}
