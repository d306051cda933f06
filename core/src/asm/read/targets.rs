//! How a program names its target and its modes.

use super::Reader;
use super::statement::Statement;
use crate::isa::Target;
use crate::syntax::{Cursor, Diagnostic, DiagnosticKind, Level, Result, lexical};
use alloc::{boxed::Box, format, string::ToString};

pub(super) fn no_target(cursor: &Cursor<'_>) -> Box<Diagnostic> {
    Diagnostic::error(DiagnosticKind::NotOnTarget, cursor.token_span(), "no target is chosen")
        .with_help("give --mcpu, or start with a line such as `; wavebits --mcpu=gfx1100`")
}

impl Reader<'_> {
    pub(super) fn set_wave_size(&mut self, is_wave64: Option<bool>) {
        self.target = self.target.map(|target| is_wave64.map_or(target, |is_wave64| target.with_wave64(is_wave64)));
    }

    pub(super) fn check_wave_size(&self, statement: &Statement<'_>, is_wave64: Option<bool>) -> Result<()> {
        match (self.target, is_wave64) {
            (Some(target), Some(is_wave64)) if target.with_wave64(is_wave64).is_wave64() != is_wave64 => {
                let message = format!("{} has no wave{}", target.processor().name(), if is_wave64 { 64 } else { 32 });
                statement.error(DiagnosticKind::NotOnTarget, message)
            }
            _ => Ok(()),
        }
    }

    /// The processor that the user insists on, if `named` has another.
    fn conflict(&self, named: Target) -> Option<&'static str> {
        self.options.target.map(Target::processor).filter(|&chosen| chosen != named.processor()).map(|it| it.name())
    }

    fn parse_target(&mut self, statement: &Statement<'_>, mcpu: &str, mattr: &str) -> Result<Target> {
        self.count_as_more(statement, 32);
        let target =
            Target::new(mcpu, mattr).or_else(|it| statement.error(DiagnosticKind::UnknownName, it.to_string()))?;
        self.state.names_target = true;
        if let Some(note) = Target::note_on(mcpu) {
            self.tell(statement, Level::Info, DiagnosticKind::NotOnTarget, note);
        }
        Ok(target)
    }

    pub(super) fn amdgcn_target(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let id = lexical::quoted(&mut statement.cursor)?;
        let id = statement.cursor.slice(&id);
        let named = self.parse_target(statement, id, "")?;
        self.state.has_addends_in_place = id.starts_with("amdgcn-") && !id.contains("-amdhsa");
        if let Some(chosen) = self.conflict(named) {
            let message = format!("the program is for {}, but the target is {chosen}", named.processor().name());
            if !self.options.is_porting {
                return statement.error(DiagnosticKind::NotOnTarget, message);
            }
            self.tell(statement, Level::Warning, DiagnosticKind::NotOnTarget, message);
            return Ok(());
        }
        // A target id says nothing of the modes.
        match self.target.filter(|current| current.processor() == named.processor()) {
            Some(_) if self.options.target.is_some() => {}
            Some(current) => {
                self.target = Some(named.with_wave64(current.is_wave64()).with_true16(current.is_true16()))
            }
            None => {
                self.target = Some(named);
                self.set_wave_size(self.lookahead.is_wave64);
            }
        }
        Ok(())
    }

    /// The compiler ends a program for Mesa or PAL with this, so it holds for the lines before it too.
    pub(super) fn amdgpu_isa(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let before = self.target.map(Target::processor);
        self.amdgcn_target(statement)?;
        if self.target.map(Target::processor) != before {
            self.lookahead.target = self.target;
        }
        Ok(())
    }

    /// A line with no statement. The comment `; wavebits --mcpu=… --mattr=…` sets the target from there on.
    #[inline]
    pub(super) fn comment(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let text = statement.cursor.rest().trim_start_matches([';', '/', '#']).trim_start_matches([' ', '\t']);
        if text.starts_with("wavebits --m") { self.target_comment(statement, text) } else { Ok(()) }
    }

    fn target_comment(&mut self, statement: &mut Statement<'_>, text: &str) -> Result<()> {
        statement.is_barrier = true;
        let line = text[..lexical::line_end(text, 0)].trim_end();
        statement.resume = Some(statement.next());
        statement.cursor.advance(statement.cursor.rest().len() - text.len() + line.len());
        self.count_statement(statement)?;
        let option = |name| line.split_ascii_whitespace().find_map(|word| word.strip_prefix(name));
        let Some(mcpu) = option("--mcpu=").or(self.target.map(|target| target.processor().name())) else {
            return statement.error(DiagnosticKind::NotOnTarget, "no target is chosen, so this needs `--mcpu=`");
        };
        let named = self.parse_target(statement, mcpu, option("--mattr=").unwrap_or_default())?;
        match self.conflict(named) {
            Some(chosen) => {
                let message = format!("the program is for {}, but is assembled for {chosen}", named.processor().name());
                self.tell(statement, Level::Warning, DiagnosticKind::NotOnTarget, message);
            }
            None => self.target = Some(named),
        }
        Ok(())
    }
}
