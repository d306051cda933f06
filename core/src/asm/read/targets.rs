//! How a program names its target and its modes.

use super::Reader;
use super::statement::Statement;
use crate::asm::tasks::Task;
use crate::code::header::{Header, Os};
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

    /// The target that the user insists on, if `named` has another processor or an opposite setting.
    fn conflict(&self, named: Target) -> Option<Target> {
        let is_other = |chosen: &Target| {
            chosen.processor() != named.processor()
                || named.with_settings_of(*chosen).id() != chosen.with_settings_of(named).id()
        };
        self.options.target.filter(is_other)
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

    /// A directive of one system stands for its triple, where none is named.
    pub(super) fn imply_os(&mut self, os: Os) {
        if !self.is_os_named {
            self.state.os = Some(os);
        }
    }

    pub(super) fn code_object_version(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let version = self.constant(&mut statement.cursor)?;
        self.state.version = u8::try_from(version).ok().filter(|version| Header::VERSIONS.contains(version));
        if self.state.version.is_none() {
            let reason = format!("this is for code object version {version}, but only versions 4 to 6 are written");
            self.add_task(statement, Task::Obstacle(reason));
        }
        Ok(())
    }

    /// `target`, with the settings that the user has chosen for it.
    fn with_chosen_settings(&self, target: Target) -> Target {
        self.options.target.map_or(target, |chosen| target.with_settings_of(chosen))
    }

    /// Returns the target id.
    pub(super) fn amdgcn_target<'t>(&mut self, statement: &mut Statement<'t>) -> Result<&'t str> {
        let id = lexical::quoted(&mut statement.cursor)?;
        let id = statement.cursor.slice(&id);
        let named = self.parse_target(statement, id, "")?;
        if let Some(os) = Os::of_id(id) {
            self.state.os = Some(os);
            self.is_os_named = true;
        }
        if let Some(chosen) = self.conflict(named) {
            let message = format!("the program is for {}, but the target is {}", named.id(), chosen.id());
            if !self.options.is_porting {
                return statement.error(DiagnosticKind::NotOnTarget, message);
            }
            self.tell(statement, Level::Warning, DiagnosticKind::NotOnTarget, message);
            return Ok(id);
        }
        // A target id says nothing of the modes.
        match self.target.filter(|current| current.processor() == named.processor()) {
            Some(current) => self.target = Some(current.with_settings_of(named)),
            None => {
                self.target = Some(named);
                self.set_wave_size(self.lookahead.is_wave64);
            }
        }
        Ok(id)
    }

    /// The compiler ends a program for Mesa or PAL with this, so it holds for the lines before it too.
    pub(super) fn amdgpu_isa(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let before = self.target.map(Target::processor);
        let id = self.amdgcn_target(statement)?;
        if self.target.map(Target::processor) != before {
            self.lookahead.target = self.target;
        }
        self.isa_name(statement, id)
    }

    /// Takes `--mcpu=… --mattr=…` from a comment, as the target from there on.
    pub(super) fn target_options(&mut self, statement: &Statement<'_>, line: &str) -> Result<()> {
        let option = |name| line.split_ascii_whitespace().find_map(|word| word.strip_prefix(name));
        let Some(mcpu) = option("--mcpu=").or(self.target.map(|target| target.processor().name())) else {
            return statement.error(DiagnosticKind::NotOnTarget, "no target is chosen, so this needs `--mcpu=`");
        };
        let named = self.parse_target(statement, mcpu, option("--mattr=").unwrap_or_default())?;
        match self.conflict(named) {
            Some(chosen) => {
                let message = format!("the program is for {}, but is assembled for {}", named.id(), chosen.id());
                self.tell(statement, Level::Warning, DiagnosticKind::NotOnTarget, message);
            }
            None => self.target = Some(self.with_chosen_settings(named)),
        }
        Ok(())
    }
}
