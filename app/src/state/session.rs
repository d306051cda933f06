//! All that one explorer holds, and what follows from it.

use super::backlog::{ASSEMBLING, Backlog};
use super::builds::Builds;
use super::comparison::Comparison;
use super::effect::Effect;
use super::files::Files;
use super::findings::Findings;
use super::jobs::Jobs;
use super::kernels::Kernels;
use super::lookup::Lookup;
use super::options::{options_for, usual_target};
use super::run::Runs;
use super::selection::Selection;
use super::subject::{Inspected, Source, Subject};
use super::view::{Switches, View};
use crate::columns;
use crate::part::Part;
use crate::settings::Settings;
use std::{ops::Range, rc::Rc};
use wavebits_core::document::{BitEditor, Document};
use wavebits_core::explain::Explanation;
use wavebits_core::formats::FileType;
use wavebits_core::{Generation, Target};

pub struct Session {
    pub settings: Rc<Settings>,
    /// Jobs share it, and are stopped before it changes.
    pub document: Rc<Document>,
    /// What the editor has and the document has not yet.
    pub backlog: Option<Backlog<Self>>,
    pub jobs: Jobs<Self>,
    /// Whether the editor's text is left unassembled, because it hung the page before.
    pub paused: bool,
    /// The base address, as typed.
    pub base: String,
    pub files: Files,
    /// The first line and the name of each kernel.
    pub kernels: Vec<(usize, String)>,

    pub selection: Selection,
    /// The size of the selected lines, if there are several.
    pub selected_bytes: Option<usize>,
    /// Which row of the cursor's line is inspected.
    pub row: usize,
    /// Whether the last thing done was to type.
    pub typing: bool,
    /// Whether the last key went into a line that does not assemble yet or is not read yet, so that most views need no redraw.
    pub half_typed: bool,
    pub inspected: Inspected,
    pub pointed: Option<Part>,
    /// The lines that show what they expand to.
    pub unfolded: Vec<usize>,
    /// The line and the row of each branch that was followed.
    pub trail: Vec<(usize, usize)>,
    /// The line of the last inspected instruction, unless that line was deleted.
    pub last_subject: Option<Source>,
    /// Kept between consecutive changes of bits. Any other change to the document drops it.
    pub bit_editor: Option<BitEditor>,
    /// Whether the next edit is one that `bit_editor` asked for.
    pub is_editing_bits: bool,
    /// Whether the text has changed since it was loaded.
    pub is_edited: bool,

    pub findings: Findings,

    pub view: View,
    pub lookup: Lookup,
    pub switches: Switches,
    pub other_target: Option<Target>,
    pub comparison: Option<Comparison>,
    pub builds: Builds,
    pub kernel_pane: Kernels,
    pub runs: Runs,

    pub notices: Vec<String>,
    /// Why the text would not survive a reload. It shows for as long as it is true.
    pub unkept: Option<String>,
    /// Why the wasm's second part has not arrived.
    pub missing_code: Option<String>,
    pub toast: String,
    /// How far the reading of files or a run is, from 0 to 1.
    pub progress: Option<(String, f32)>,
    /// What is still to be done to the editor and the platform.
    pub effects: Vec<Effect>,
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings: Rc::new(settings),
            document: Rc::new(Document::new(String::new(), options_for(usual_target()))),
            backlog: None,
            jobs: Jobs::new(),
            paused: false,
            base: String::new(),
            files: Files::default(),
            kernels: Vec::new(),
            selection: Selection::default(),
            selected_bytes: None,
            row: 0,
            typing: false,
            half_typed: false,
            inspected: Inspected::Nothing,
            pointed: None,
            unfolded: Vec::new(),
            trail: Vec::new(),
            last_subject: None,
            bit_editor: None,
            is_editing_bits: false,
            is_edited: false,
            findings: Findings::default(),
            view: View::Inspect,
            lookup: Lookup::default(),
            switches: Switches::default(),
            other_target: None,
            comparison: None,
            builds: Builds::default(),
            kernel_pane: Kernels::default(),
            runs: Runs::default(),
            notices: Vec::new(),
            unkept: None,
            missing_code: None,
            toast: String::new(),
            progress: None,
            effects: Vec::new(),
        }
    }

    /// False while a long listing loads, since the whole listing will replace the part on show.
    pub fn can_edit(&self) -> bool {
        self.settings.editable && !self.files.is_loading
    }

    /// Whether the document is that of the editor's text, and that text is all there.
    pub fn is_current(&self) -> bool {
        self.backlog.is_none() && !self.paused && !self.files.is_loading
    }

    /// The title of some work that was cancelled, and can go on.
    pub fn cancelled(&self) -> Option<&str> {
        self.backlog.as_ref().filter(|backlog| backlog.is_cancelled).map(|_| ASSEMBLING).or(self.jobs.cancelled())
    }

    /// The text of the cursor's line, unless the document lacks it and it was not just typed in.
    pub fn line_text(&self) -> Option<&str> {
        let Some(backlog) = &self.backlog else { return Some(self.document.line(self.line())) };
        let (first, text) = &backlog.last_edit;
        text.split('\n').nth(self.selection.head.0.checked_sub(*first)?)
    }

    pub fn line(&self) -> usize {
        self.selection.head.0.min(self.document.line_count().saturating_sub(1))
    }

    /// The items of the selected lines, if there are several.
    pub fn selected_items(&self) -> Option<Range<usize>> {
        let lines = self.selection.lines().filter(|lines| lines.end <= self.document.line_count())?;
        Some(self.document.items_on(lines.start).start..self.document.items_on(lines.end - 1).end)
    }

    /// The kernel that the cursor is in.
    pub fn kernel(&self) -> Option<&(usize, String)> {
        self.kernels.iter().rfind(|kernel| kernel.0 <= self.line())
    }

    pub fn is_holding(&self) -> bool {
        matches!(self.inspected, Inspected::Held(_))
    }

    pub fn subject(&self) -> Option<&Subject> {
        if let Inspected::Subject(subject) = &self.inspected { Some(subject) } else { None }
    }

    /// What the pointer or the focus is on, or else the operand that the cursor is in, or the field that its line sets.
    pub fn pointed(&self) -> Option<Part> {
        self.pointed.or_else(|| self.field_of_setting()).or_else(|| {
            let subject = self.subject().filter(|subject| subject.line == self.line() && !self.typing)?;
            let at = columns::byte(self.document.line(subject.line), self.selection.head.1);
            let holds =
                |span: &&(Part, Range<usize>)| span.0 != Part::Mnemonic && (span.1.start..=span.1.end).contains(&at);
            Some(subject.spans.iter().find(holds)?.0)
        })
    }

    fn field_of_setting(&self) -> Option<Part> {
        let bit = self.document.bit_of_setting(self.line())?.1 as u32 % 32;
        let fields = &self.subject()?.explanation.fields;
        fields.iter().position(|field| (field.lo..=field.hi).contains(&bit)).map(Part::Field)
    }

    /// The item and the piece of it in each row that `line` opens to. Data has a row for each piece.
    pub fn rows(&self, line: usize) -> impl Iterator<Item = (usize, Explanation)> {
        let pieces = move |item| self.document.explain_pieces(item).map(move |piece| (item, piece));
        self.document.items_on(line).flat_map(pieces)
    }

    /// The target that was chosen, or else the next generation's.
    pub fn compared_target(&self) -> Target {
        self.other_target.unwrap_or_else(|| {
            let own = self.document.target().processor().generation();
            let next =
                Generation::all().find(|&other| other > own).or(Generation::all().filter(|&other| other < own).last());
            next.unwrap_or(own).representative().into()
        })
    }

    /// The opened file's name without its extension.
    pub fn stem(&self) -> &str {
        self.files.name.rsplit_once('.').map_or("code", |name| name.0)
    }

    /// The name to save the text under. A listing gets `.s`, so that it does not overwrite its binary.
    pub fn source_name(&self) -> String {
        let is_source = [".s", ".S", ".asm", ".inc", ".txt"].iter().any(|ending| self.files.name.ends_with(ending));
        if is_source { self.files.name.clone() } else { format!("{}.s", self.stem()) }
    }

    /// The name to save a file of this type under.
    pub fn file_name(&self, file_type: FileType) -> String {
        match file_type {
            FileType::Raw => format!("{}.text.bin", self.stem()),
            _ if FileType::of_file(&self.files.name) == file_type && self.files.object().is_none() => {
                self.files.name.clone()
            }
            FileType::Relocatable => format!("{}.o", self.stem()),
            _ => format!("{}.hsaco", self.stem()),
        }
    }

    /// Shows `message` for a moment.
    pub fn tell(&mut self, message: String) {
        // Longer messages take longer to read.
        let milliseconds = (60 * message.len() as u32).max(3000);
        self.effects.extend((!message.is_empty()).then_some(Effect::FadeToast { milliseconds }));
        self.toast = message;
    }
}
