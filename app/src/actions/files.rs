//! Opens source files and code objects, and lists a long object in steps.

use crate::deferred;
use crate::state::{Effect, Files, JobKind, Origin, Selection, Session, Sources, options_for};
use wasm_bindgen::UnwrapThrowExt;
use wavebits_core::Target;
use wavebits_core::code::{Image, Options};
use wavebits_core::formats::{self, Choice, Contents, listing};
use web_sys::TextDecoder;

/// At most so many bytes of code are listed at once, since the editor is read-only while it has only a listing's start.
const SHORT_CODE: usize = 128 << 10;
/// How many lines of a long listing are painted before the rest is made.
const FIRST_LINES: usize = 400;
/// The editor and the document each hold the text, and the wasm's memory ends at 4 GiB.
const MOST_LINES: usize = 4_000_000;

/// The browser decodes, so that the wasm needs no tables. It reads a byte-order mark only of the encoding it is given.
pub fn decode(bytes: &[u8]) -> String {
    let decoder = TextDecoder::new_with_label(formats::encoding(bytes).unwrap_or("utf-8"));
    formats::normalise(decoder.and_then(|decoder| decoder.decode_with_u8_array(bytes)).unwrap_throw())
}

fn includes(text: &str, name: &str) -> bool {
    let endings = ['"', '/', '\\'].map(|before| format!("{before}{name}\""));
    text.lines().any(|line| line.contains(".include") && endings.iter().any(|ending| line.contains(ending)))
}

impl Session {
    /// Returns the index of the file that is to be kept with the text, if it holds code objects.
    pub fn open_files(&mut self, files: Vec<(String, Vec<u8>)>) -> Option<usize> {
        let mut texts = Vec::new();
        let mut binary = None;
        let mut problems = Vec::new();
        for (index, (name, bytes)) in files.into_iter().enumerate() {
            match formats::open(bytes) {
                Ok(Contents::Text(bytes)) => texts.push((name, decode(&bytes))),
                Ok(Contents::Objects(objects)) if binary.is_none() => binary = Some((index, name, objects)),
                Ok(_) => problems.push(format!("{name} is left out, since one code object is shown at a time.")),
                Err(error) => problems.push(format!("Cannot open {name}: {error}")),
            }
        }
        self.progress = None;
        self.notices.clear();
        let mut bundle = None;
        if let Some((index, name, objects)) = binary {
            let processor = self.document.target().processor();
            let chosen = Choice::new(&objects, Some(processor.name())).ok().map(|choice| choice.first());
            // Where one target does not open, another may.
            for chosen in chosen.into_iter().chain((0..objects.len()).filter(|&other| Some(other) != chosen)) {
                match objects[chosen].image(Some(self.document.target())) {
                    Ok(image) => {
                        self.leave();
                        // The texts may be the sources that its DWARF names.
                        self.files = Files { name, objects, chosen, included: Sources(texts), ..Files::default() };
                        self.list(image);
                        bundle = self.files.is_kept().then_some(index);
                        break;
                    }
                    Err(error) => problems.push(format!("Cannot open {name}: {error}")),
                }
            }
        } else if !texts.is_empty() {
            // Whether they are wanted as includes shows only in the whole text.
            if self.backlog.is_some() {
                self.go_on();
            }
            self.when_read(|session| session.open_texts(texts));
        }
        self.notices.extend(problems);
        bundle
    }

    fn open_texts(&mut self, mut texts: Vec<(String, String)>) {
        let among = |name: &str, texts: &[(String, String)]| texts.iter().any(|other| includes(&other.1, name));
        let roots: Vec<_> = (0..texts.len()).filter(|&index| !among(&texts[index].0, &texts)).collect();
        let wanted = |name: &str| includes(self.document.text(), name) || among(name, &self.files.included.0);
        if !roots.is_empty() && roots.iter().all(|&index| wanted(&texts[index].0)) {
            self.files.included.0.retain(|old| texts.iter().all(|new| new.0 != old.0));
            self.files.included.0.extend(texts);
            self.effects.extend([Effect::Attach(self.files.attachments()), Effect::NewText(Origin::Opened)]);
            let includes = self.lent_options(self.document.target()).includes;
            return self.reread(&|options| options.includes.clone_from(&includes));
        }
        let unused =
            roots.iter().skip(1).map(|&index| format!("{} is not shown, since nothing includes it.", texts[index].0));
        let unused = Vec::from_iter(unused);
        let (name, text) = texts.remove(roots.first().copied().unwrap_or(0));
        self.leave();
        self.notices.extend(unused);
        self.files = Files { name, included: Sources(texts), ..Files::default() };
        self.load(text, self.lent_options(self.document.target()), None);
        self.effects.push(Effect::NewText(Origin::Opened));
    }

    pub(super) fn choose_object(&mut self, chosen: usize) {
        self.effects.push(Effect::Leaving { other_text: false });
        deferred::run(|| self.show_object(chosen));
    }

    /// Shows another object of the bundle, with any edits that were made to it.
    pub(super) fn show_object(&mut self, chosen: usize) {
        // While paused, the document lacks the editor's text, which would be lost.
        let stays = self.paused || chosen == self.files.chosen && self.is_edited;
        let Some(object) = self.files.objects.get(chosen).filter(|_| !stays) else { return };
        let image = match object.image(Some(self.document.target())) {
            Ok(image) => image,
            Err(error) => return self.notices.push(format!("Cannot open {}: {error}", self.files.name)),
        };
        let files = &mut self.files;
        files.listings.extend(self.is_edited.then(|| (files.chosen, self.document.text().into())));
        files.chosen = chosen;
        files.is_loading = false;
        self.base.clear();
        let Some(index) = files.listings.iter().position(|listing| listing.0 == chosen) else {
            return self.list(image);
        };
        let text = files.listings.swap_remove(index).1;
        self.load(text, self.lent_options(image.target()), None);
        self.is_edited = true;
        self.effects.push(Effect::NewText(Origin::Opened));
    }

    fn lent_options(&self, target: Target) -> Options {
        let mut options = options_for(Some(target));
        self.files.lend(&mut options);
        options
    }

    fn list(&mut self, mut image: Image) {
        image.name_file(&self.files.name);
        // Twice the lines of such code leave room for its data.
        let lines = if image.size() <= SHORT_CODE { SHORT_CODE / 2 } else { FIRST_LINES };
        let (text, complete) = listing::source(&image, lines);
        self.files.is_loading = !complete;
        self.load(text, self.lent_options(image.target()), None);
        if complete {
            return self.effects.push(Effect::NewText(Origin::Opened));
        }
        let title = format!("Disassembling {}", self.files.name);
        let work = async move { listing::source_paced(&image, MOST_LINES).await };
        self.start((JobKind::Text, &title), usize::MAX, work, |session, (text, complete)| {
            let cut = "The listing stops at the limit of 4,000,000 lines. `wavebits disasm` has no such limit.";
            session.notices.extend((!complete).then(|| cut.into()));
            session.files.is_loading = false;
            let selection = Some(session.selection).filter(|selection| *selection != Selection::default());
            session.load(text, session.document.options().clone(), selection);
            session.effects.push(Effect::NewText(Origin::Opened));
        });
    }

    pub(super) fn note_refused_key(&mut self) {
        let notice = "Some keys were left out, since the listing is read-only until all of it has loaded.";
        if self.files.is_loading && !self.notices.iter().any(|other| other == notice) {
            self.notices.push(notice.into());
        }
    }

    pub(super) fn stop_loading(&mut self) {
        if std::mem::take(&mut self.files.is_loading) {
            self.jobs.stop(JobKind::Text);
            self.notices.push(format!("Cancelled. This is only the start of {}.", self.files.name));
            self.effects.push(Effect::Editable(self.can_edit()));
            self.check_later();
            self.restart_pane();
        }
    }
}
