//! Compares the editor's code with another build, kernel by kernel and in steps.

use super::files::decode;
use crate::state::{BuildAction, Effect, Found, OtherBuild, Session, View, Work, options_for};
use wavebits_core::analysis::{Change, DiffOptions, pair_functions};
use wavebits_core::document::Document;
use wavebits_core::formats::{self, Choice, Contents, Object};

/// How many bytes of code are compared between two frames.
const STEP: usize = 100_000;

impl Session {
    pub(super) fn act_on_builds(&mut self, action: BuildAction) {
        let builds = &mut self.builds;
        match action {
            BuildAction::Show(is_shown) => builds.is_shown = is_shown,
            BuildAction::SetText(text) if text.trim().is_empty() => builds.other = None,
            BuildAction::SetText(text) => self.take_text(String::new(), text),
            BuildAction::KeepCopy => {
                let name = "the copy".into();
                builds.other =
                    Some(OtherBuild { name, document: self.document.clone(), objects: Vec::new(), chosen: 0 });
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
        match formats::open(bytes) {
            Ok(Contents::Text(bytes)) => self.take_text(name, decode(&bytes)),
            Ok(Contents::Objects(objects)) => {
                let choice = Choice::new(&objects, Some(self.document.target().processor().name()));
                let chosen = choice.map_or(0, |choice| choice.first());
                self.take_object(name, objects, chosen);
            }
            Err(error) => self.notices.push(format!("Cannot open {name}: {error}")),
        }
        self.view = View::Compare;
        self.builds.is_shown = true;
        self.builds.place = (0, 0);
        self.compare();
    }

    fn take_text(&mut self, name: String, text: String) {
        let mut options = options_for(Some(self.document.target()));
        self.files.lend(&mut options);
        self.builds.other =
            Some(OtherBuild { name, document: Document::new(text, options), objects: Vec::new(), chosen: 0 });
    }

    fn take_object(&mut self, name: String, objects: Vec<Object>, chosen: usize) {
        match objects[chosen].image(Some(self.document.target())) {
            Ok(image) => {
                self.builds.other = Some(OtherBuild { name, document: Document::from_image(image), objects, chosen })
            }
            Err(error) => self.notices.push(format!("Cannot open {name}: {error}")),
        }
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

    pub(super) fn continue_diffing(&mut self) {
        let builds = &mut self.builds;
        let Some(other) = &builds.other else { return self.progress = None };
        let work = builds.work.get_or_insert_with(|| {
            let functions = [self.document.functions(), other.document.functions()];
            Work { pairs: pair_functions(&functions[0], &functions[1]), functions, done: 0, differences: Vec::new() }
        });
        let context = if builds.shows_same { usize::MAX } else { DiffOptions::default().context };
        let options = DiffOptions { ignores_renaming: builds.ignores_renaming, context };
        let mut budget = STEP;
        while let Some(pair) = work.pairs.get(work.done).filter(|_| budget > 0) {
            let functions = [0, 1].map(|side| pair[side].map(|index| &work.functions[side][index]));
            budget = budget.saturating_sub(functions.iter().flatten().map(|function| function.size()).sum());
            let difference = self.document.diff(&other.document, functions, options);
            work.differences.extend((difference.change != Change::Same).then(|| Found::new(difference)));
            work.done += 1;
        }
        self.progress =
            (work.done < work.pairs.len()).then(|| ("Comparing".into(), work.done as f32 / work.pairs.len() as f32));
        self.effects.extend(self.progress.is_some().then_some(Effect::Continue { milliseconds: 10 }));
    }
}
