//! How each action changes a session. What must happen in the editor or the browser is queued as an `Effect`.

mod backlog;
mod builds;
mod check;
mod compare;
pub mod files;
mod inspect;
mod kernels;
mod links;
mod navigation;
mod reading;
mod rewrite;
mod run;
mod save;
mod text;
mod work;

use crate::deferred;
use crate::examples::EXAMPLES;
use crate::settings::Settings;
use crate::state::{Action, Effect, JobKind, Origin, Session, View, options_for};
use std::rc::Rc;

impl Session {
    pub fn apply(&mut self, action: Action) {
        match action {
            _ if self.backlog.is_some() && action.needs_document() => self.keep_waiting(action),
            Action::Share | Action::SaveSource if self.backlog.as_ref().is_some_and(|it| it.listing.is_some()) => {
                self.keep_waiting(action);
            }
            Action::FlipBit(_) | Action::SetBytes(_) if self.is_holding() => self.act_on_held(action),
            Action::Share | Action::Copy { everything: true, .. } | Action::SaveSource | Action::Save(_)
                if self.files.is_loading =>
            {
                self.tell("The listing is not whole yet. Try again when it has loaded.".into());
            }
            Action::Save(_) if deferred::is_missing() => {
                self.tell("The code that writes files has not loaded yet. Try again in a moment.".into());
            }

            Action::SetTarget(target) => self.set_target(target),
            Action::ReleaseTarget => self.reread(&|options| options.target = None),
            Action::ReadAs(shape) => self.read_as(shape, None),
            Action::ReadWords(kind) => self.read_as(None, Some(kind)),
            Action::Reread(reading) => self.take_reading(reading),
            Action::ChooseArray(array) => self.choose_array(array),
            Action::SetBase(text) => self.set_base(text),
            Action::Show(view) if view == self.view => {}
            Action::Show(view) => {
                self.effects.push(Effect::Leaving { other_text: false });
                self.view = view;
                self.progress = None;
                self.restart_pane();
                self.effects.push(Effect::Refresh);
            }
            Action::Look(lookup) => {
                self.effects.extend((lookup.more == self.lookup.more).then_some(Effect::Leaving { other_text: false }));
                self.view = View::Reference;
                self.lookup = lookup;
                self.restart_pane();
            }
            Action::Search(query) => {
                self.lookup.query = query;
                self.lookup.more = 0;
            }
            Action::CompareWith(target) => {
                self.other_target = Some(target);
                self.compare();
            }
            Action::ComparePage { first, all } => self.comparison.iter_mut().for_each(|page| page.turn(first, all)),
            Action::Builds(action) => _ = deferred::run(|| self.act_on_builds(action)),
            Action::Kernel(action) => {
                deferred::run(|| self.act_on_kernel(action));
                self.effects.push(Effect::Refresh);
            }
            Action::Run(action) => _ = deferred::run(|| self.act_on_run(action)),

            Action::Check(action) => _ = deferred::run(|| self.act_on_check(action)),

            Action::Switch(switches) => self.switches = switches,
            Action::Point(part) => self.point(part),
            Action::FlipBit(bit) => self.edit_bits(&|editor, document, offset| editor.flip(document, offset, bit)),
            Action::SetBytes(bytes) => self.edit_bits(&|editor, document, offset| editor.set(document, offset, &bytes)),
            Action::Fix { line, problem } => self.fix(line, problem),
            Action::Undo { again } => self.effects.push(Effect::Undo { again }),

            Action::Find => self.effects.push(Effect::Find),
            Action::AskForPlace => self.effects.push(Effect::AskForPlace),
            Action::GoTo(line) => self.go_to(line, 0),
            Action::Inspect { line, row } => self.go_to(line, row),
            Action::NextRow => {
                let line = self.line();
                let next = self.row + 1;
                let row = self.rows(line).nth(next).map_or(0, |_| next);
                self.go_to(line, row);
            }
            Action::ToggleFold(line) => self.toggle_fold(line),
            Action::Follow(line) => self.follow(line),
            Action::FollowInspected if self.is_holding() => self.act_on_held(action),
            Action::FollowInspected => self.follow(self.subject().map_or(self.line(), |subject| subject.line)),
            Action::Back => self.go_back(),
            Action::NextProblem => self.next_problem(),

            Action::OpenExample(index) => {
                self.leave();
                self.load_example(&EXAMPLES[index]);
                self.effects.push(Effect::NewText(Origin::Example));
            }
            Action::OpenText(text, target) => {
                self.leave();
                self.load(text, options_for(Some(target)), None);
                self.effects.push(Effect::NewText(Origin::Example));
            }
            Action::OpenSaved(key) => self.effects.push(Effect::OpenSaved(key)),
            Action::DeleteSaved(key) => self.effects.push(Effect::DeleteSaved(key)),
            Action::ChooseObject(index) => self.choose_object(index),
            Action::Resume => self.effects.push(Effect::Resume),
            Action::Share => self.effects.push(Effect::Share),
            Action::Copy { form, everything } => self.copy(form, everything),
            Action::CopyText(text, what) => self.effects.push(Effect::Copy(text, what)),
            Action::SaveSource => self.save_source(),
            Action::SaveIncluded(index) => self.save_included(index),
            Action::Save(file_type) => _ = deferred::run(|| self.save(file_type)),

            Action::Tell(message) => self.tell(message),
            Action::Warn(message) => {
                self.progress = None;
                self.notices.push(message);
            }
            Action::Dismiss => self.notices.clear(),
            Action::KeyRefused => self.note_refused_key(),
            Action::Continue => self.work(),
            Action::Cancel => self.cancel(),
            Action::GoOn => self.go_on(),
        }
    }

    /// Takes `action` once the text is read.
    fn keep_waiting(&mut self, action: Action) {
        let outlasts_edits = matches!(
            action,
            Action::Copy { everything: true, .. } | Action::Save(_) | Action::SaveSource | Action::Share
        );
        // These are meant for the instruction at the cursor, so a move of it calls them off.
        let is_at_cursor =
            matches!(action, Action::FlipBit(_) | Action::SetBytes(_) | Action::Copy { everything: false, .. });
        let place = is_at_cursor.then_some(self.selection);
        let take = move |session: &mut Self| {
            session.effects.extend(place.is_none_or(|it| it == session.selection).then_some(Effect::Then(action)));
        };
        if outlasts_edits {
            self.when_read(take)
        } else {
            self.when_read_unless_edited(take)
        }
        self.go_on();
    }

    /// Starts the work of the pane on show again, since the text or the view has changed.
    fn restart_pane(&mut self) {
        [JobKind::Pane, JobKind::Life, JobKind::Table].into_iter().for_each(|kind| self.jobs.stop(kind));
        self.compare();
        self.restart_analysis();
        self.restart_run();
    }

    /// Follows the arrival of the wasm's second part.
    pub fn catch_up(&mut self) {
        self.missing_code = None;
        self.restart_pane();
        self.check_later();
        self.effects.push(Effect::Refresh);
    }

    pub fn configure(&mut self, editable: bool, panels: Option<String>) {
        self.settings = Rc::new(Settings { layout: self.settings.layout, editable, panels });
        self.effects.extend([Effect::Editable(self.can_edit()), Effect::Refresh]);
    }
}
