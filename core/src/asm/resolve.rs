//! Works out expressions that had no value when they were read.

use super::limits::Limit;
use super::state::{Mark, State};
use super::symbols::{Binding, mix};
use crate::isa::Target;
use crate::syntax::expression::Node;
use crate::syntax::{Binary, Diagnostic, DiagnosticKind, Unary};
use alloc::{boxed::Box, format, vec::Vec};
use core::{num::NonZeroU8, ops::Range};
use hashbrown::HashTable;

/// An address that only the linker knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    /// The start of a section or, before the layout, of a run.
    Start(u32),
    /// A symbol that the program does not define.
    External(u32),
}

/// `plus - minus + offset`, which is all that a relocation can say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sum {
    pub plus: Option<Base>,
    pub minus: Option<Base>,
    pub offset: i64,
    /// The symbol that `plus` came from.
    pub symbol: Option<u32>,
    /// The part of `offset` that is that symbol's own.
    pub symbol_offset: i64,
    pub is_global: bool,
    /// The number of the relocation that a specifier such as `@rel32@lo` asks for.
    pub specifier: Option<NonZeroU8>,
}

impl Sum {
    fn at(plus: Option<Base>, offset: i64) -> Self {
        Self { plus, offset, ..Self::default() }
    }

    pub fn constant(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none() && self.specifier.is_none()).then_some(self.offset)
    }

    fn negated(self) -> Result<Self, Fault> {
        let negated =
            Self { plus: self.minus, minus: self.plus, offset: self.offset.wrapping_neg(), ..Self::default() };
        self.specifier.map_or(Ok(negated), |_| Err(Fault::NotRelocatable))
    }

    /// Drops its address along with `minus`, if they are the same.
    fn cancel(&mut self, minus: &mut Option<Base>) {
        if self.plus == *minus && self.specifier.is_none() {
            self.plus = None;
            *minus = None;
        }
    }

    fn add(mut self, mut other: Self) -> Result<Self, Fault> {
        self.cancel(&mut other.minus);
        other.cancel(&mut self.minus);
        let is_address = |sum: &Self| sum.plus.is_some() || sum.specifier.is_some();
        if is_address(&self) && is_address(&other) || self.minus.and(other.minus).is_some() {
            return Err(Fault::NotRelocatable);
        }
        let address = [self, other].into_iter().find(is_address).unwrap_or_default();
        Ok(Self { minus: self.minus.or(other.minus), offset: self.offset.wrapping_add(other.offset), ..address })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// It needs a later definition, or the layout.
    NotYet,
    NotRelocatable,
    /// A symbol that no other file can define.
    Undefined(u32),
    DivisionByZero,
    Cycle(u32),
    Limit(Limit),
}

impl Fault {
    /// Why `sum` is no number.
    pub fn of(sum: Sum) -> Self {
        match (sum.minus, sum.plus) {
            (Some(Base::External(symbol)), _) | (_, Some(Base::External(symbol))) => Self::Undefined(symbol),
            _ => Self::NotRelocatable,
        }
    }

    pub fn error(self, state: &State, span: Range<usize>) -> Box<Diagnostic> {
        let message = match self {
            Self::NotYet | Self::NotRelocatable => {
                "this is no constant, no address plus a constant, and no distance between labels of one section".into()
            }
            Self::Undefined(symbol) => match state.symbols.short_name(symbol) {
                name if state.symbols[symbol].is_numeric() => format!("no label `{name}:` comes after this"),
                name => format!("`{name}` is not defined"),
            },
            Self::DivisionByZero => return Diagnostic::error(DiagnosticKind::OutOfRange, span, "division by zero"),
            Self::Cycle(symbol) => format!("`{}` is defined by a cycle of symbols", state.symbols.short_name(symbol)),
            Self::Limit(limit) => return limit.error(state.input, span),
        };
        Diagnostic::error(DiagnosticKind::Symbol, span, message)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Labels {
    Unknown,
    InRuns,
    LaidOut,
}

pub(super) struct Resolver<'a> {
    state: &'a State,
    /// Nodes that follow those of the state.
    scratch: &'a [Node],
    visible_definitions: u32,
    labels: Labels,
    /// The values of the definitions met so far. Without them, a chain of symbols can take exponential time.
    seen: HashTable<(u32, Result<Sum, Fault>)>,
    depth: usize,
    pub steps: usize,
    pub target: Option<Target>,
}

impl<'a> Resolver<'a> {
    pub fn new(state: &'a State) -> Self {
        Self { labels: Labels::LaidOut, ..Self::before_layout(state, &[], u32::MAX, true) }
    }

    pub fn before_layout(state: &'a State, scratch: &'a [Node], visible_definitions: u32, knows_labels: bool) -> Self {
        let labels = if knows_labels { Labels::InRuns } else { Labels::Unknown };
        Self { state, scratch, visible_definitions, labels, seen: HashTable::new(), depth: 0, steps: 0, target: None }
    }

    pub fn place(&self, mark: Mark) -> Sum {
        match self.labels {
            Labels::LaidOut => self.start_of(mark.piece),
            _ => Sum::at(Some(Base::Start(mark.run)), mark.offset.into()),
        }
    }

    pub fn start_of(&self, piece: u32) -> Sum {
        let piece = self.state.piece(piece);
        Sum::at(Some(Base::Start(piece.section.into())), piece.offset.into())
    }

    /// The value of an expression that stands `offset` bytes into `piece`.
    pub fn resolve_in(&mut self, piece: u32, offset: u32, node: u32) -> Result<Sum, Fault> {
        let start = self.start_of(piece);
        self.target = self.state.piece(piece).target;
        self.resolve(node, Some(Sum { offset: start.offset + i64::from(offset), ..start }))
    }

    pub fn resolve(&mut self, node: u32, here: Option<Sum>) -> Result<Sum, Fault> {
        self.steps += 1;
        for (limit, count) in [(Limit::Evaluation, self.steps), (Limit::SymbolDepth, self.depth)] {
            if count > limit.value(self.state.input) {
                return Err(Fault::Limit(limit));
            }
        }
        self.depth += 1;
        let sum = self.operate(self.node(node), here);
        self.depth -= 1;
        sum
    }

    fn node(&self, handle: u32) -> Node {
        let nodes = &self.state.nodes;
        let index = handle as usize;
        nodes.get(index).copied().unwrap_or_else(|| self.scratch[index - nodes.len()])
    }

    fn operate(&mut self, node: Node, here: Option<Sum>) -> Result<Sum, Fault> {
        let number = |sum: Sum| sum.constant().ok_or(Fault::NotRelocatable);
        let value = match node {
            Node::Constant(value) => Some(value),
            Node::Here => return here.filter(|_| self.labels != Labels::Unknown).ok_or(Fault::NotYet),
            Node::NewSymbol { .. } | Node::Argument(..) => return Err(Fault::NotYet),
            Node::Symbol { symbol, version } => return self.symbol(symbol, version),
            Node::Relocation(kind, operand) => {
                return self.resolve(operand, here).map(|sum| Sum { specifier: NonZeroU8::new(kind.0 as u8), ..sum });
            }
            Node::Unary(Unary::Negate, operand) => return self.resolve(operand, here).and_then(Sum::negated),
            Node::Unary(operator, operand) => Some(operator.apply(number(self.resolve(operand, here)?)?)),
            Node::Binary(operator, left, right) => match (self.resolve(left, here)?, self.resolve(right, here)?) {
                (left, right) if operator == Binary::Add => return left.add(right),
                (left, right) if operator == Binary::Subtract => return left.add(right.negated()?),
                (left, right) => operator.apply(number(left)?, number(right)?),
            },
            Node::Call(function, last) => {
                let mut values = Vec::new();
                let mut next = Some(last);
                while let Some(Node::Argument(value, before)) = next.map(|node| self.node(node)) {
                    values.push(number(self.resolve(value, here)?)?);
                    next = before;
                }
                values.reverse();
                function.apply(&values, self.target)
            }
        };
        value.map(|value| Sum::at(None, value)).ok_or(Fault::DivisionByZero)
    }

    fn symbol(&mut self, index: u32, version: u32) -> Result<Sum, Fault> {
        let symbol = &self.state.symbols[index];
        match symbol.versions.get(version as usize).filter(|&&definition| definition < self.visible_definitions) {
            Some(&definition) => {
                let sum = self.definition(definition)?;
                let is_undefined = matches!(sum.plus, Some(Base::External(_)));
                let is_named = symbol.is_global() && !is_undefined || sum.symbol.is_none() && !symbol.is_numeric();
                let named =
                    Sum { symbol: Some(index), symbol_offset: sum.offset, is_global: symbol.is_global(), ..sum };
                Ok(if is_named { named } else { sum })
            }
            None if self.labels != Labels::LaidOut => Err(Fault::NotYet),
            // The name of a section stands for its start.
            None if symbol.section.is_some() => Ok(Sum::at(symbol.section.map(|it| Base::Start(it.into())), 0)),
            None if symbol.is_numeric() || symbol.name.starts_with(".L") => Err(Fault::Undefined(index)),
            None => Ok(Sum { symbol: Some(index), ..Sum::at(Some(Base::External(index)), 0) }),
        }
    }

    /// The value that the definition at `index` gives its symbol.
    pub fn definition(&mut self, index: u32) -> Result<Sum, Fault> {
        let definition = self.state.symbols.definitions[index as usize];
        let (node, mark) = match definition.binding {
            Binding::Constant(value) => return Ok(Sum::at(None, value)),
            Binding::Label(_) if self.labels == Labels::Unknown => return Err(Fault::NotYet),
            Binding::Label(mark) => return Ok(self.place(mark)),
            Binding::Expression(node, mark) => (node, mark),
        };
        let hash = mix(index.into());
        if let Some(&(_, sum)) = self.seen.find(hash, |entry| entry.0 == index) {
            return sum;
        }
        // If this entry is found again before its value replaces it, the symbol depends on itself.
        self.seen.insert_unique(hash, (index, Err(Fault::Cycle(definition.symbol))), |entry| mix(entry.0.into()));
        let sum = self.resolve(node, Some(self.place(mark)));
        if let Some(entry) = self.seen.find_mut(hash, |entry| entry.0 == index) {
            entry.1 = sum;
        }
        sum
    }
}
