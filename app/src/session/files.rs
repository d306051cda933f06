//! Files that were opened: sources with what they include, and code objects.

use super::reading::options_for;
use super::{Effect, Selection, Session};
use std::rc::Rc;
use wavebits_core::document::Document;
use wavebits_core::import::{self, Contents, Image, Object};
use wavebits_core::listing;
use wavebits_core::program::Includes;

/// How many lines of a long listing are painted before the rest is made.
const FIRST_LINES: usize = 400;
/// The editor and the document each hold the text, and the wasm's memory ends at 4 GiB.
const MOST_LINES: usize = 4_000_000;
/// Long enough for the browser to deliver a click on Cancel.
const BREATH: Effect = Effect::Continue { milliseconds: 30 };

#[derive(Default)]
pub struct Files {
    pub name: String,
    /// The targets that the file holds code for.
    pub objects: Vec<Object>,
    pub chosen: usize,
    pub included: Sources,
    loading: Option<Loading>,
}

/// The steps between the first lines of a listing and the whole of it.
enum Loading {
    Disassembling(Box<Image>),
    Reading(String),
    Showing(Box<Document>),
}

impl Files {
    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }
}

/// Texts by file name. A browser does not tell their folders, so a path matches by its last part.
#[derive(Clone, Default)]
pub struct Sources(pub Vec<(String, String)>);

impl Includes for Sources {
    fn read(&self, path: &str, _from: &str) -> Result<Option<(String, Vec<u8>)>, String> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        Ok(self.0.iter().rfind(|file| file.0 == name).map(|(name, text)| (name.clone(), text.clone().into_bytes())))
    }
}

fn includes(text: &str, name: &str) -> bool {
    let endings = ['"', '/', '\\'].map(|before| format!("{before}{name}\""));
    text.lines().any(|line| line.contains(".include") && endings.iter().any(|ending| line.contains(ending)))
}

impl Session {
    pub fn open_files(&mut self, files: Vec<(String, Vec<u8>)>) {
        let (mut texts, mut binary, mut problems) = (Vec::new(), None, Vec::new());
        for (name, bytes) in files {
            match import::open(bytes) {
                Ok(Contents::Text(text)) => texts.push((name, text)),
                Ok(Contents::Objects(objects)) if binary.is_none() => binary = Some((name, objects)),
                Ok(_) => problems.push(format!("{name} is left out, since one code object is shown at a time.")),
                Err(error) => problems.push(format!("Cannot open {name}: {error}")),
            }
        }
        self.progress = None;
        self.notices.clear();
        if let Some((name, objects)) = binary {
            problems.extend(texts.iter().map(|text| format!("{} is left out, since {name} is a binary.", text.0)));
            let processor = self.document.target().processor();
            let chosen =
                objects.iter().position(|object| object.target().is_some_and(|its| its.processor() == processor));
            self.show_object(Files { name, objects, chosen: chosen.unwrap_or(0), ..Files::default() });
        } else if !texts.is_empty() {
            self.open_texts(texts, &mut problems);
        }
        self.notices.extend(problems);
    }

    fn open_texts(&mut self, mut texts: Vec<(String, String)>, problems: &mut Vec<String>) {
        let among = |name: &str, texts: &[(String, String)]| texts.iter().any(|other| includes(&other.1, name));
        let roots: Vec<_> = (0..texts.len()).filter(|&index| !among(&texts[index].0, &texts)).collect();
        let wanted = |name: &str| includes(self.document.text(), name) || among(name, &self.files.included.0);
        if !roots.is_empty() && roots.iter().all(|&index| wanted(&texts[index].0)) {
            self.files.included.0.extend(texts);
            let included = Rc::new(self.files.included.clone());
            return self.reread(&|options| options.includes = Some(included.clone()));
        }
        let unused =
            roots.iter().skip(1).map(|&index| format!("{} is not shown, since nothing includes it.", texts[index].0));
        problems.extend(unused);
        let (name, text) = texts.remove(roots.first().copied().unwrap_or(0));
        self.leave();
        let mut options = options_for(Some(self.document.target()));
        options.name.clone_from(&name);
        options.includes = Some(Rc::new(Sources(texts.clone())));
        self.files = Files { name, included: Sources(texts), ..Files::default() };
        self.load(Document::new(text, options), None);
        self.effects.push(Effect::Edited);
    }

    pub(super) fn choose_object(&mut self, chosen: usize) {
        let (name, objects) = (self.files.name.clone(), std::mem::take(&mut self.files.objects));
        self.show_object(Files { name, objects, chosen, ..Files::default() });
    }

    fn show_object(&mut self, mut files: Files) {
        let image = match files.objects[files.chosen].image(Some(self.document.target())) {
            Ok(image) => image,
            Err(error) => {
                self.notices.push(format!("Cannot open {}: {error}", files.name));
                // Its other targets may still open.
                (self.files.name, self.files.objects, self.files.chosen) = (files.name, files.objects, files.chosen);
                return;
            }
        };
        let (text, complete) = listing::source(&image, FIRST_LINES);
        let document = Document::new(text, options_for(Some(image.target())));
        files.loading = (!complete).then(|| Loading::Disassembling(Box::new(image)));
        self.leave();
        self.files = files;
        self.load(document, None);
        self.report_loading(0.1);
    }

    fn report_loading(&mut self, done: f32) {
        self.progress = self.files.is_loading().then(|| (format!("Disassembling {}", self.files.name), done));
        self.effects.push(if self.files.is_loading() { BREATH } else { Effect::Edited });
    }

    pub(super) fn continue_loading(&mut self) {
        match self.files.loading.take() {
            Some(Loading::Disassembling(image)) => {
                let (text, complete) = listing::source(&image, MOST_LINES);
                let cut = "The listing stops at the limit of 4,000,000 lines. `wavebits disasm` has no such limit.";
                self.notices.extend((!complete).then(|| cut.into()));
                self.files.loading = Some(Loading::Reading(text));
                self.report_loading(0.4);
            }
            Some(Loading::Reading(text)) => {
                self.files.loading =
                    Some(Loading::Showing(Box::new(Document::new(text, self.document.options().clone()))));
                self.report_loading(0.8);
            }
            Some(Loading::Showing(document)) => {
                self.load(*document, Some(self.selection).filter(|selection| *selection != Selection::default()));
                self.report_loading(1.0);
            }
            None => {}
        }
    }

    pub(super) fn stop_loading(&mut self) {
        if self.files.loading.take().is_some() {
            self.notices.push(format!("Cancelled. This is only the start of {}.", self.files.name));
            self.effects.push(Effect::Editable(self.can_edit()));
        }
    }
}
