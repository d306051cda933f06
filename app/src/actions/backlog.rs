//! Lets the editor run ahead of the document where reading takes long, and catches up in slices.

use super::work::{PAUSE, SHORT, SOON};
use crate::state::{ASSEMBLING, Backlog, Effect, Gap, Inspected, JobKind, Replacement, Sequel, Session};
use std::ops::RangeInclusive;
use std::rc::Rc;
use wavebits_core::code::Shape;
use wavebits_core::document::{Document, Options};

/// A text of at most so many bytes is read at once.
pub(super) const SHORT_TEXT: usize = 64 << 10;
/// Up to so many lines, so is an edit that no other line depends on.
const MEDIUM: usize = 20_000;

impl Session {
    /// Whether an edit is too slow to follow at every key.
    pub(super) fn must_wait(&self, lines: RangeInclusive<usize>, text: &str) -> bool {
        let most = if self.document.stands_alone(lines) { MEDIUM } else { SHORT };
        self.backlog.is_some() || text.len() > SHORT_TEXT || self.document.effort() > most
    }

    /// Notes an edit for later.
    pub(super) fn put_off(&mut self, lines: RangeInclusive<usize>, text: &str) {
        self.jobs.stop(JobKind::Text);
        self.kernel_pane.is_stale = true;
        self.progress = None;
        let is_one_line = lines.start() == lines.end() && !text.contains('\n');
        self.half_typed = is_one_line && self.backlog.as_ref().is_some_and(|it| it.last_edit.0 == *lines.start());
        let gap = Gap::new(self.document.line_count());
        let listing = || (self.document.shape() == Shape::Listing).then(|| self.document.clone());
        self.backlog.get_or_insert_with(|| Backlog { listing: listing(), ..Backlog::new(Some(gap)) }).edit(lines, text);
    }

    /// Follows a key or a move of the cursor.
    pub(super) fn catch_up_later(&mut self) {
        self.effects.push(if self.typing { PAUSE } else { SOON });
    }

    /// Reads all of the editor's text under `options`, which is `text` if that is at hand.
    pub(super) fn read(&mut self, text: Option<String>, options: Options) {
        // A short text can expand to much.
        let is_known_as_slow = text.as_deref() == Some(self.document.text()) && self.document.effort() > MEDIUM;
        // The rest of a listing is still wanted after a change of the options.
        if !self.files.is_loading {
            self.jobs.stop(JobKind::Text);
        }
        self.jobs.stop_readers();
        let Backlog { sequels, listing, .. } = self.backlog.take().unwrap_or_else(|| Backlog::new(None));
        match text {
            Some(text) if text.len() <= SHORT_TEXT && !is_known_as_slow || self.files.is_loading => {
                self.document = Rc::new(Document::new(text, options));
                sequels.into_iter().for_each(|(sequel, outlasts)| self.add_sequel(sequel, outlasts));
            }
            text => {
                self.document = Rc::new(Document::new(String::new(), options));
                self.backlog = Some(Backlog { text, listing, sequels, ..Backlog::new(None) });
                self.inspected = Inspected::Nothing;
                self.effects.push(SOON);
            }
        }
    }

    /// Does `sequel` once the document is that of the editor's text.
    pub(super) fn when_read(&mut self, sequel: impl FnOnce(&mut Self) + 'static) {
        self.add_sequel(Box::new(sequel), true);
    }

    /// The same for what an edit would make pointless, such as a move of the cursor.
    pub(super) fn when_read_unless_edited(&mut self, sequel: impl FnOnce(&mut Self) + 'static) {
        self.add_sequel(Box::new(sequel), false);
    }

    fn add_sequel(&mut self, sequel: Sequel<Self>, outlasts_edits: bool) {
        match &mut self.backlog {
            Some(backlog) => backlog.sequels.push((sequel, outlasts_edits)),
            None => sequel(self),
        }
    }

    pub(super) fn ask_for_text(&mut self) {
        let Some(backlog) = &mut self.backlog else { return };
        match (backlog.text.take(), backlog.gap) {
            (Some(text), _) => self.take_text_of_gap(text),
            (_, Some(Gap { head, tail, .. })) => self.effects.push(Effect::Fetch { head, tail }),
            (_, None) => self.effects.push(Effect::Fetch { head: 0, tail: 0 }),
        }
    }

    /// Starts to read the editor's lines that the document lacks.
    pub fn take_text_of_gap(&mut self, text: String) {
        let Some(gap) = self.backlog.as_ref().map(|backlog| backlog.gap) else { return };
        let old = self.document.clone();
        let work = async move {
            match gap {
                Some(gap) => (old.edited_paced(gap.old_lines(), &text).await, Some((gap, text))),
                None => (Document::new_paced(text, old.options().clone()).await, None),
            }
        };
        self.start((JobKind::Text, ASSEMBLING), usize::MAX, work, |session, (document, edit)| {
            session.arrive(document, edit)
        });
    }

    fn arrive(&mut self, document: Document, edit: Option<(Gap, String)>) {
        let Some(backlog) = self.backlog.take() else { return };
        let was_blank = edit.is_some() && self.is_blank();
        if let Some((gap, text)) = edit {
            self.move_lines(gap.old_lines(), &text);
        }
        if let Some(listing) = &backlog.listing {
            let edits = document.follow_texts(listing).into_iter();
            let changes = Vec::from_iter(edits.map(|it| Replacement::new(&document, it.line, it.columns, it.text)));
            self.effects.extend((!changes.is_empty()).then_some(Effect::Consequences(changes)));
        }
        self.document = Rc::new(document);
        self.forget_overrides_if_empty();
        self.find_kernels();
        self.outdate_findings();
        self.runs.is_fresh = false;
        self.inspect();
        self.restart_pane();
        if was_blank {
            self.open_marked_line();
        }
        backlog.sequels.into_iter().for_each(|(sequel, outlasts)| self.add_sequel(sequel, outlasts));
    }
}
