//! Compares the editor's code with another build, kernel by kernel.

use super::backlog::SHORT_TEXT;
use super::compare::COMPARING;
use super::files::decode;
use crate::state::{BuildAction, Found, JobKind, OtherBuild, Outcome, Session, View, options_for};
use std::rc::Rc;
use wavebits_core::analysis::{Change, DiffOptions, pair_functions};
use wavebits_core::document::Document;
use wavebits_core::formats::{self, Choice, Contents, Object};
use wavebits_core::pace;

const READING: (JobKind, &str) = (JobKind::OtherBuild, "Reading the other build");

impl Session {
    pub(super) fn act_on_builds(&mut self, action: BuildAction) {
        let builds = &mut self.builds;
        match action {
            BuildAction::Show(is_shown) => builds.is_shown = is_shown,
            BuildAction::SetText(text) => {
                builds.text = text.as_str().into();
                if !text.trim().is_empty() {
                    return self.take_text(String::new(), text);
                }
                return self.set_other(None);
            }
            BuildAction::KeepCopy => {
                let document = self.document.clone();
                return self.set_other(Some(OtherBuild {
                    name: "the copy".into(),
                    document,
                    objects: Vec::new(),
                    chosen: 0,
                }));
            }
            BuildAction::ChooseObject(index) => {
                let Some(other) = &builds.other else { return };
                let (name, objects) = (other.name.clone(), other.objects.clone());
                self.take_object(name, objects, index);
            }
            BuildAction::IgnoreRenaming(ignores) => builds.ignores_renaming = ignores,
            BuildAction::ShowSame(shows) => builds.shows_same = shows,
            BuildAction::GoTo(index, stop) => return self.go_to_stop(index, stop),
        }
        self.compare();
    }

    /// Takes a file as the other build.
    pub fn open_other(&mut self, name: String, bytes: Vec<u8>) {
        self.progress = None;
        self.view = View::Compare;
        self.builds.is_shown = true;
        self.builds.place = (0, 0);
        // It is read for the target that the editor's text names.
        if self.backlog.is_some() {
            self.go_on();
        }
        self.when_read(|session| session.take_file(name, bytes));
    }

    fn take_file(&mut self, name: String, bytes: Vec<u8>) {
        match formats::open(bytes) {
            Ok(Contents::Text(bytes)) => self.take_text(name, decode(&bytes)),
            Ok(Contents::Objects(objects)) => {
                let choice = Choice::new(&objects, Some(self.document.target().processor().name()));
                let chosen = choice.map_or(0, |choice| choice.first());
                self.take_object(name, objects, chosen);
            }
            Err(error) => self.notices.push(format!("Cannot open {name}: {error}")),
        }
        self.restart_pane();
    }

    fn take_text(&mut self, name: String, text: String) {
        let mut options = options_for(Some(self.document.target()));
        self.files.lend(&mut options);
        let effort = if text.len() <= SHORT_TEXT { 0 } else { usize::MAX };
        self.start(READING, effort, Document::new_paced(text, options), |session, document| {
            session.set_other(Some(OtherBuild { name, document: Rc::new(document), objects: Vec::new(), chosen: 0 }));
        });
        if self.jobs.has(JobKind::OtherBuild) {
            self.compare();
        }
    }

    fn take_object(&mut self, name: String, objects: Vec<Object>, chosen: usize) {
        match objects[chosen].image(Some(self.document.target())) {
            Ok(image) => {
                self.start(READING, image.size() / 4, Document::from_image_paced(image), move |session, document| {
                    session.set_other(Some(OtherBuild { name, document: Rc::new(document), objects, chosen }));
                })
            }
            Err(error) => self.notices.push(format!("Cannot open {name}: {error}")),
        }
    }

    fn set_other(&mut self, other: Option<OtherBuild>) {
        self.jobs.stop(JobKind::OtherBuild);
        if other.as_ref().is_some_and(|other| !other.name.is_empty()) {
            self.builds.text = Rc::default();
        }
        self.builds.other = other;
        self.compare();
    }

    fn go_to_stop(&mut self, index: usize, stop: usize) {
        self.builds.place = (index, stop);
        let line = self.builds.differences().get(index).and_then(|found| {
            let (hunk, row) = *found.stops.get(stop)?;
            let (earlier, later) = found.difference.hunks[hunk].rows.split_at(row);
            later.iter().chain(earlier.iter().rev()).find_map(|row| row.before.as_ref()?.at.line)
        });
        line.into_iter().for_each(|line| self.go_to(line - 1, 0));
    }

    pub(super) fn compare_builds(&mut self) {
        let builds = &self.builds;
        let Some(other) = builds.other.as_ref().filter(|_| !self.jobs.has(JobKind::OtherBuild)) else { return };
        let context = if builds.shows_same { usize::MAX } else { DiffOptions::default().context };
        let options = DiffOptions { ignores_renaming: builds.ignores_renaming, context };
        let [ours, theirs] = [&self.document, &other.document].map(Rc::clone);
        let effort = ours.effort().max(theirs.effort());
        let work = async move {
            let functions = [ours.functions_paced().await, theirs.functions_paced().await];
            let pairs = pair_functions(&functions[0], &functions[1]);
            let mut differences = Vec::new();
            for pair in &pairs {
                pace::pause().await;
                let pair = [0, 1].map(|side| pair[side].map(|index| &functions[side][index]));
                let difference = ours.diff_paced(&theirs, pair, options).await;
                differences.extend((difference.change != Change::Same).then(|| Found::new(difference)));
            }
            Outcome { pairs: pairs.len(), differences }
        };
        self.start(COMPARING, effort, work, |session, outcome| session.builds.outcome = Some(outcome));
    }
}
