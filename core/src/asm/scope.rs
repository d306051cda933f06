//! Gives the expressions of one statement their symbols. It changes nothing in the program, so the encoder may
//! read an operand as often as it likes.

use super::limits::Limit;
use super::predefined::{is_predefined, is_register_count, predefined};
use super::resolve::{Fault, Resolver};
use super::state::{Mark, State};
use super::symbols::Binding;
use crate::isa::Target;
use crate::syntax::expression::{self, Names, Node, Reference};
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Evaluator, Result, Value};
use alloc::{format, vec::Vec};
use core::ops::Range;

/// What reading expressions leaves behind, for the reader to keep or drop.
#[derive(Default)]
pub(super) struct Scratch {
    /// Their handles follow those of the program's nodes.
    pub nodes: Vec<Node>,
    pub steps: usize,
    /// Whether a constant came from the distance between two labels.
    pub used_distance: bool,
    pub used_register_count: bool,
    /// Whether a condition asked for a symbol that depends on the system.
    pub asked_for_os: bool,
    /// Where each name that was looked up stands, if that is wanted.
    pub names: Option<Vec<Range<usize>>>,
}

impl Scratch {
    /// Moves the nodes to the program. `cursor` is in the text that they were read from.
    pub fn keep(&mut self, state: &mut State, cursor: &Cursor<'_>) {
        for node in self.nodes.drain(..) {
            state.nodes.push(match node {
                Node::NewSymbol { start, end } => {
                    let symbol = state.symbols.intern(cursor.slice(&(start as usize..end as usize)));
                    Node::Symbol { symbol, version: 0 }
                }
                node => node,
            });
        }
    }
}

pub(super) struct Scope<'a> {
    state: &'a State,
    scratch: &'a mut Scratch,
    target: Option<Target>,
    /// Only this many of the program's definitions are in sight.
    pub visible_definitions: u32,
    /// The section that `.` is at the end of.
    pub section: Option<u16>,
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn new(state: &'a State, scratch: &'a mut Scratch, target: Option<Target>) -> Self {
        Self { state, scratch, target, visible_definitions: u32::MAX, section: None }
    }

    /// Like [`Evaluator::expression`], but the distance between labels counts as known if nothing can change it.
    pub fn early(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        let start = cursor.position();
        let value = self.expression(cursor)?;
        let Value::Deferred(node) = value else { return Ok(value) };
        let here = self.section.map(|section| self.state.sections[usize::from(section)].end);
        let known = self.fold(node, here, true, cursor.since(start))?;
        self.scratch.used_distance |= known.is_some();
        Ok(known.map_or(value, Value::Known))
    }

    fn fold(&mut self, node: u32, here: Option<Mark>, labels: bool, span: Range<usize>) -> Result<Option<i64>> {
        let mut resolver = Resolver::before_layout(self.state, &self.scratch.nodes, self.visible_definitions, labels);
        resolver.steps = self.scratch.steps;
        resolver.target = self.target;
        let result = resolver.resolve(node, here.map(|mark| resolver.place(mark)));
        self.scratch.steps = resolver.steps;
        match result {
            Ok(sum) => Ok(sum.constant()),
            Err(Fault::NotYet | Fault::NotRelocatable) => Ok(None),
            Err(fault) => Err(fault.error(self.state, span)),
        }
    }

    /// Whether `name` has a value or a place by now.
    pub fn is_defined(&self, name: &str) -> bool {
        let symbols = &self.state.symbols;
        // Counting registers defines the symbols of both systems.
        let own = symbols.find(name).filter(|_| !is_register_count(name));
        own.is_some_and(|symbol| symbols[symbol].versions_before(self.visible_definitions) > 0)
            || is_predefined(name, self.target, self.state.os.unwrap_or_default())
    }

    fn push(&mut self, node: Node, span: impl FnOnce() -> Range<usize>) -> Result<u32> {
        let handle = self.state.nodes.len() + self.scratch.nodes.len();
        if handle >= Limit::Terms.value(self.state.input) {
            return Err(Limit::Terms.error(self.state.input, span()));
        }
        self.scratch.nodes.push(node);
        Ok(handle as u32)
    }
}

impl Names for Scope<'_> {
    fn symbol(&mut self, name: &str, span: Range<usize>, reference: Reference) -> Result<Value> {
        self.scratch.used_register_count |= is_register_count(name);
        self.scratch.names.iter_mut().for_each(|names| names.push(span.clone()));
        let symbols = &self.state.symbols;
        let symbol = symbols.find(name);
        let defined = symbol.map_or(0, |symbol| symbols[symbol].versions_before(self.visible_definitions));
        if defined == 0 {
            if let Some(value) = predefined(name, self.target) {
                return Ok(Value::Known(value));
            }
            if reference == Reference::Backward {
                let message = format!("no label `{name}:` comes before this");
                return Err(Diagnostic::error(DiagnosticKind::Symbol, span.start..span.end + 1, message));
            }
        }
        let Some(symbol) = symbol else {
            let node = Node::NewSymbol { start: span.start as u32, end: span.end as u32 };
            return self.push(node, || span).map(Value::Deferred);
        };
        let version = if reference == Reference::Forward { defined } else { defined.saturating_sub(1) };
        let definition = symbols[symbol].versions[..defined].get(version);
        let known = match definition.map(|&index| symbols.definitions[index as usize].binding) {
            Some(Binding::Constant(value)) => Some(value),
            Some(Binding::Expression(node, _)) => self.fold(node, None, false, span.clone())?,
            _ => None,
        };
        match known {
            Some(value) => Ok(Value::Known(value)),
            None => self.push(Node::Symbol { symbol, version: version as u32 }, || span).map(Value::Deferred),
        }
    }

    fn node(&mut self, node: Node, cursor: &Cursor<'_>) -> Result<u32> {
        self.push(node, || cursor.token_span())
    }

    fn target(&self) -> Option<Target> {
        self.target
    }
}

impl Evaluator for Scope<'_> {
    fn expression(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        expression::expression(self, cursor)
    }

    fn primary(&mut self, cursor: &mut Cursor<'_>) -> Result<Value> {
        expression::primary(self, cursor)
    }

    fn constant(&mut self, cursor: &mut Cursor<'_>) -> Result<i64> {
        let start = cursor.position();
        let first = self.scratch.nodes.len();
        if let Value::Known(value) = self.early(cursor)? {
            return Ok(value);
        }
        let name = |node: &Node| match *node {
            Node::NewSymbol { start, end } => Some(cursor.slice(&(start as usize..end as usize))),
            Node::Symbol { symbol, .. } => Some(self.state.symbols[symbol].name.as_str()),
            _ => None,
        };
        let span = cursor.since(start);
        let message = match self.scratch.nodes[first..].iter().filter_map(name).find(|name| !self.is_defined(name)) {
            Some(name) => format!("a constant is needed here, but `{name}` is not defined yet"),
            None => format!("a constant is needed here, but `{}` has no value yet", cursor.slice(&span)),
        };
        Err(Diagnostic::error(DiagnosticKind::Symbol, span, message))
    }
}
