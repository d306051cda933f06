//! The first stage: reads statements, expands macros, and turns instructions and data into pieces.

mod arguments;
mod conditions;
mod data;
mod declarations;
mod descriptor;
mod directives;
mod emit;
mod expand;
mod files;
mod header;
mod kernel_code;
mod loops;
mod macros;
mod notes;
mod passes;
mod pragmas;
mod registers;
mod sections;
mod space;
mod statement;
mod targets;
mod text;

pub(crate) use data::Element;
pub(crate) use directives::element;
pub(super) use macros::Macro;
pub(super) use passes::program;

use super::limits::{Limit, abbreviated};
use super::report::Report;
use super::scope::{Scope, Scratch};
use super::state::{Barrier, Span, State};
use crate::code::{Options, Shape};
use crate::isa::Target;
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Evaluator, Level, Result, expression, lexical};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use passes::Lookahead;
use statement::Statement;
use text::Input;

/// Reads `range` of the source, which follows the barrier at `index`, onto the end of the state. Returns whether
/// those lines stand on their own.
pub(super) fn lines(source: &str, options: &Options, state: &mut State, index: usize, range: Range<usize>) -> bool {
    let barrier = state.barriers[index];
    let visible_definitions = state.symbols.definitions_before(range.start as u32);
    let mut reader = Reader::new(options, state);
    reader.section = barrier.section;
    reader.target = barrier.target;
    reader.visible_definitions = visible_definitions;
    reader.is_edit = true;
    reader.run(&Input::source(source), range);
    let scratch = &reader.scratch;
    reader.flow == Flow::Go && !(reader.is_past_limit || scratch.used_distance || scratch.used_register_count)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Go,
    /// Leave the innermost macro or loop.
    Exit,
    /// Leave all of them, as a limit is passed.
    Abandon,
    /// Read no more.
    End,
}

struct Reader<'a> {
    options: &'a Options,
    state: &'a mut State,
    scratch: Scratch,
    flow: Flow,
    /// The statement of the source whose expansion is being read.
    site: Span,
    section: u16,
    sections: sections::History,
    target: Option<Target>,
    /// Whether a triple has named the system.
    is_os_named: bool,
    /// What earlier readings have learned.
    lookahead: Lookahead,
    /// Whether instructions are passed over, since this reading is only to find the target and the wave sizes.
    skips_encoding: bool,
    /// Whether the metadata speaks of wave32, and of wave64.
    metadata_waves: [bool; 2],
    conditions: Vec<conditions::Condition>,
    expander: expand::Expander,
    is_past_limit: bool,
    /// Whether only some lines are being read again. They see only `visible_definitions`, and must make none.
    is_edit: bool,
    visible_definitions: u32,
}

impl<'a> Reader<'a> {
    fn new(options: &'a Options, state: &'a mut State) -> Self {
        Self {
            options,
            state,
            scratch: Scratch::default(),
            flow: Flow::Go,
            site: Span::default(),
            section: 0,
            sections: sections::History::default(),
            target: None,
            is_os_named: false,
            lookahead: Lookahead::default(),
            skips_encoding: false,
            metadata_waves: [false; 2],
            conditions: Vec::new(),
            expander: expand::Expander::default(),
            is_past_limit: false,
            is_edit: false,
            visible_definitions: u32::MAX,
        }
    }

    /// Reads the statements that start in `range` of `input`, and returns where the next one does.
    fn run(&mut self, input: &Input<'_>, range: Range<usize>) -> usize {
        let mut position = range.start;
        let mut statement = Statement::new(input, input.text.len());
        while position < range.end && self.flow == Flow::Go {
            statement.restart(position);
            self.scratch.nodes.clear();
            let result = self.statement(&mut statement);
            let is_sound = result.is_ok();
            self.count_as_more(&statement, statement.span().len().saturating_sub(32) / 8);
            if let Err(error) = result {
                self.fail(&statement, *error);
            }
            let next = if is_sound { statement.next() } else { statement.next_after_error(position) };
            if input.call.is_none() && (statement.is_barrier || statement.cursor.spans_lines()) {
                self.add_barrier(position..if self.flow == Flow::End { input.text.len() + 1 } else { next });
            }
            position = next;
        }
        position
    }

    fn add_barrier(&mut self, span: Range<usize>) {
        if self.is_edit {
            self.flow = Flow::End;
            return;
        }
        let mut span = Span::from(span);
        if let Some(last) = self.state.barriers.pop_if(|last| last.span.end == span.start) {
            span.start = last.span.start;
        }
        self.state.barriers.push(Barrier { span, section: self.section, target: self.target });
    }

    #[inline]
    fn scope(&mut self) -> Scope<'_> {
        let mut scope = Scope::new(self.state, &mut self.scratch, self.target);
        scope.visible_definitions = self.visible_definitions;
        scope.section = Some(self.section);
        scope
    }

    fn constant(&mut self, cursor: &mut Cursor<'_>) -> Result<i64> {
        self.scope().constant(cursor)
    }

    /// Reads an expression that is worked out after the layout, and gives its node.
    fn late_expression(&mut self, cursor: &mut Cursor<'_>) -> Result<u32> {
        let value = self.scope().expression(cursor)?;
        expression::handle(&mut self.scope(), cursor, value)
    }

    /// Reads a constant that must lie in `range`.
    fn constant_in(&mut self, cursor: &mut Cursor<'_>, what: &str, range: Range<i64>) -> Result<i64> {
        let start = cursor.position();
        let value = self.constant(cursor)?;
        if range.contains(&value) {
            return Ok(value);
        }
        let message = format!("{what} must be from {} to {}, not {value}", range.start, range.end - 1);
        Err(Diagnostic::error(DiagnosticKind::OutOfRange, cursor.since(start), message))
    }

    /// Reads `, value` if it is there.
    fn optional(&mut self, cursor: &mut Cursor<'_>) -> Result<Option<i64>> {
        let is_given = cursor.eat(b',') && cursor.peek() != b',' && !cursor.at_end();
        is_given.then(|| self.constant(cursor)).transpose()
    }

    /// Checks that `count` is within `limit`.
    fn check(&self, limit: Limit, count: usize, statement: &Statement<'_>) -> Result<()> {
        if count <= limit.value(self.state.input) {
            Ok(())
        } else {
            Err(limit.error(self.state.input, statement.span()))
        }
    }

    #[cold]
    fn fail(&mut self, statement: &Statement<'_>, mut error: Diagnostic) {
        let input = statement.input;
        if lexical::statement_end(input.text, statement.start).is_none() {
            let start = statement.start + input.text[statement.start..].find("/*").unwrap_or(0);
            error = *Diagnostic::error(DiagnosticKind::Syntax, start..start + 2, "this comment is never closed");
        }
        if error.kind != DiagnosticKind::Limit {
            return self.report(input, statement.start, error);
        }
        self.is_past_limit = true;
        if input.call.is_some() {
            self.flow = Flow::Abandon;
            self.state.has_abandoned = true;
        }
        if !self.expander.is_repeat(&error) {
            let report = self.locate(input, statement.start, error);
            self.state.reports.push(report);
        }
    }

    /// Records a diagnostic about the statement at `start` of `input`.
    #[cold]
    fn report(&mut self, input: &Input<'_>, start: usize, diagnostic: Diagnostic) {
        // A disassembler wrote a listing, so its numbers mean just what the bytes hold.
        let is_about_a_number = diagnostic.kind == DiagnosticKind::ValueChanged && diagnostic.level == Level::Warning;
        if is_about_a_number && self.options.shape == Some(Shape::Listing) {
            return;
        }
        let diagnostic = match input.call {
            None => Some(diagnostic),
            Some(_) => self.expander.admit(diagnostic),
        };
        let report = diagnostic.map(|diagnostic| self.locate(input, start, diagnostic));
        self.state.reports.extend(report);
    }

    fn locate(&self, input: &Input<'_>, start: usize, mut diagnostic: Diagnostic) -> Report {
        let end = lexical::statement_end(input.text, start).unwrap_or(start);
        diagnostic.expansion = input.is_substituted(start..end).then(|| abbreviated(input.text[start..end].trim_end()));
        diagnostic.span = input.locate(diagnostic.span);
        // A fix to the body of a macro might break its other calls.
        diagnostic.fix = diagnostic.fix.filter(|_| input.is_whole_file());
        let file = self.state.file_of(input.call);
        let calls = self.state.calls(input.call);
        Report { diagnostic, file, calls, is_late: false }
    }

    fn tell(&mut self, statement: &Statement<'_>, level: Level, kind: DiagnosticKind, message: String) {
        let diagnostic = Diagnostic { level, ..*Diagnostic::error(kind, statement.span(), message) };
        self.report(statement.input, statement.start, diagnostic);
    }
}
