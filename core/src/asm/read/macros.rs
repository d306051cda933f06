//! Defines and calls macros.

use super::expand::Bindings;
use super::statement::Statement;
use super::text::Text;
use super::{Flow, Reader};
use crate::asm::limits::abbreviated;
use crate::syntax::{Diagnostic, DiagnosticKind, Result};
use alloc::{format, string::String, sync::Arc, vec, vec::Vec};
use core::sync::atomic::{AtomicUsize, Ordering};

#[derive(Debug, Default)]
pub(in crate::asm) struct Macro {
    names: Vec<String>,
    /// `None` where an argument is required.
    defaults: Vec<Option<String>>,
    /// Whether the last parameter takes the rest of the line.
    is_variadic: bool,
    body: Text,
    /// The file that the body is written in.
    file: usize,
    /// How often it has been called, for `\+`.
    calls: AtomicUsize,
}

impl Reader<'_> {
    pub(super) fn define_macro(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let body = self.body(statement, &[".macro"], &[".endm", ".endmacro"])?;
        let name = statement.symbol_name()?;
        let symbol = self.intern(statement, name)?;
        if self.state.symbols[symbol].as_macro.is_some() {
            return statement.error(DiagnosticKind::Symbol, format!("the macro `{name}` is already defined"));
        }
        let mut definition = Macro { body, file: self.state.file_of(statement.input.call), ..Macro::default() };
        statement.cursor.eat(b',');
        while !statement.cursor.at_end() {
            self.parameter(statement, &mut definition)?;
            statement.cursor.eat(b',');
        }
        self.charge_text(statement, size_of::<Macro>())?;
        let symbols = &mut self.state.symbols;
        symbols[symbol].as_macro = Some(Arc::new(definition));
        symbols[symbol].was_macro = true;
        symbols.has_macros = true;
        Ok(())
    }

    fn parameter(&mut self, statement: &mut Statement<'_>, definition: &mut Macro) -> Result<()> {
        let span = statement.cursor.token_span();
        let name = statement.cursor.name().ok_or_else(|| statement.cursor.expected("the name of a parameter"))?;
        self.charge_text(statement, 2 * size_of::<String>() + definition.names.len())?;
        if definition.is_variadic || definition.names.iter().any(|known| known == name) {
            let fault = if definition.is_variadic { "follows a `:vararg` parameter" } else { "is named twice" };
            return Err(Diagnostic::error(DiagnosticKind::Syntax, span, format!("the parameter `{name}` {fault}")));
        }
        let mut is_required = false;
        if statement.cursor.eat(b':') {
            match statement.cursor.peek_name() {
                "req" => is_required = true,
                "vararg" => definition.is_variadic = true,
                _ => return Err(statement.cursor.expected("`req` or `vararg`")),
            }
            statement.cursor.name();
        }
        let default = if statement.cursor.eat(b'=') { self.argument(statement)? } else { String::new() };
        definition.names.push(name.into());
        definition.defaults.push((!is_required).then_some(default));
        Ok(())
    }

    pub(super) fn purge_macro(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let name = statement.symbol_name()?;
        let symbols = &mut self.state.symbols;
        match symbols.find(name).and_then(|symbol| symbols[symbol].as_macro.take()) {
            Some(_) => Ok(()),
            None => statement.error(DiagnosticKind::Symbol, format!("there is no macro `{name}`")),
        }
    }

    pub(super) fn exit_macro(&mut self, statement: &Statement<'_>) -> Result<()> {
        if self.expander.bodies == 0 {
            return statement.error(DiagnosticKind::Syntax, "`.exitm` is outside any macro");
        }
        self.flow = Flow::Exit;
        Ok(())
    }

    pub(super) fn call_macro(&mut self, statement: &mut Statement<'_>, symbol: u32, definition: &Macro) -> Result<()> {
        let values = self.macro_arguments(statement, definition)?;
        // Splitting arguments is several times slower than copying text.
        self.charge_text(statement, 4 * statement.span().len().saturating_sub(64))?;
        let repetition = definition.calls.fetch_add(1, Ordering::Relaxed);
        let bindings =
            Bindings { names: &definition.names, values: &values, call: Some(self.expander.calls), repetition };
        self.expander.calls += 1;
        let mut text = Text::default();
        self.substitute(statement, &definition.body, &bindings, &mut text)?;
        drop(values);
        let result = self.in_frame(statement, symbol, definition.file, &mut |reader, call| {
            reader.run_body(&text, call);
            Ok(())
        });
        self.end_exit();
        result
    }

    /// The value of each parameter.
    fn macro_arguments(&mut self, statement: &mut Statement<'_>, definition: &Macro) -> Result<Vec<String>> {
        let name = statement.cursor.slice(&statement.span());
        let count = definition.names.len();
        let fail = |span, message: String| {
            let mut help = String::from("its parameters are:");
            definition.names.iter().take(32).for_each(|name| help.extend([" ", &abbreviated(name)]));
            let error = Diagnostic::error(DiagnosticKind::Operands, span, message);
            Err(if count > 0 { error.with_help(help) } else { error })
        };
        self.charge_text(statement, 4 * count)?;
        let mut values = vec![String::new(); count];
        let mut next = Some(0);
        while !statement.cursor.at_end() {
            let span = statement.cursor.token_span();
            let mut ahead = statement.cursor;
            let index = match ahead.name().filter(|_| ahead.peek_at(1) != b'=' && ahead.eat(b'=')) {
                Some(keyword) => {
                    self.charge_text(statement, count)?;
                    statement.cursor = ahead;
                    next = None;
                    match definition.names.iter().position(|known| known == keyword) {
                        Some(index) => index,
                        None => return fail(span, format!("`{name}` has no parameter `{keyword}`")),
                    }
                }
                None => match next {
                    Some(index) if index < count => index,
                    Some(_) => return fail(span, format!("too many arguments: `{name}` takes {count}")),
                    None => return fail(span, "an argument without a name cannot follow one with a name".into()),
                },
            };
            let is_rest = definition.is_variadic && index + 1 == count;
            values[index] = if is_rest { rest_with_blanks(statement).into() } else { self.argument(statement)? };
            next = next.map(|index| index + 1);
            statement.cursor.eat(b',');
        }
        for ((value, default), parameter) in values.iter_mut().zip(&definition.defaults).zip(&definition.names) {
            match default {
                _ if !value.is_empty() => {}
                Some(default) => self.charge_text(statement, default.len()).map(|()| value.clone_from(default))?,
                None => {
                    return fail(statement.span(), format!("`{name}` needs a value for `{}`", abbreviated(parameter)));
                }
            }
        }
        Ok(values)
    }
}

fn rest_with_blanks<'a>(statement: &mut Statement<'a>) -> &'a str {
    let start = statement.cursor.position();
    statement.rest();
    statement.cursor.slice(&(start..statement.cursor.position()))
}
