//! The session as the keys of a link, and back.

use super::reading::{options_for, parse_address};
use super::{Effect, Lookup, Section, Selection, Session, View, usual_target};
use crate::examples::EXAMPLES;
use crate::link::Link;
use wavebits_core::Target;
use wavebits_core::document::Document;
use wavebits_core::import::{ByteOrder, Shape};

fn with_target(link: Link, [mcpu, mattr]: [&str; 2], target: Option<Target>) -> Link {
    let Some(target) = target else { return link };
    link.with(mcpu, target.processor().name()).with(mattr, &target.mattr())
}

impl Session {
    /// Everything but the text.
    pub fn options(&self) -> String {
        let options = self.document.options();
        let link = with_target(Link::default(), ["mcpu", "mattr"], options.target.or(options.default_target))
            .with("force", if options.target.is_some() { "1" } else { "" })
            .with("from", options.shape.map_or("", |shape| shape.name()))
            .with("order", options.order.map_or("", ByteOrder::name))
            .with("base", &options.base.map(|base| format!("{base:#x}")).unwrap_or_default())
            .with("sel", &self.selection.to_string())
            .with("view", View::ALL.iter().find(|view| view.0 == self.view).map_or("", |view| view.1));
        let lookup = &self.lookup;
        let link = match self.view {
            View::Inspect => link,
            View::Compare => with_target(link, ["vs", "vsattr"], self.other_target),
            View::Reference => with_target(link, ["on", "onattr"], lookup.target)
                .with(
                    "section",
                    Section::ALL.iter().find(|section| section.0 == lookup.section).map_or("", |found| found.1),
                )
                .with("q", &lookup.query)
                .with("entry", &lookup.entry),
        };
        link.to_string()
    }

    fn target_in(&mut self, link: &Link, [mcpu, mattr]: [&str; 2]) -> Option<Target> {
        let mcpu = link.get(mcpu)?;
        self.notices.extend(Target::note_on(mcpu));
        let target = Target::new(mcpu, link.get(mattr).unwrap_or_default());
        let report = |error| self.notices.push(format!("The link's target cannot be used: {error}"));
        target.map_err(report).ok().or_else(|| Target::new(mcpu, "").ok())
    }

    fn value_in<T>(&mut self, link: &Link, key: &str, read: fn(&str) -> Option<T>) -> Option<T> {
        let value = read(link.get(key)?);
        self.notices.extend(value.is_none().then(|| format!("The link's `{key}` cannot be read, and is left out.")));
        value
    }

    pub fn open_link(&mut self, fragment: &str, text: Option<String>, paused: bool) {
        let link = Link::parse(fragment);
        self.notices.clone_from(&link.problems);
        let mut options = options_for(self.target_in(&link, ["mcpu", "mattr"]).or_else(usual_target));
        options.target = options.default_target.filter(|_| link.get("force").is_some());
        options.shape = self.value_in(&link, "from", Shape::from_name);
        options.order = self.value_in(&link, "order", ByteOrder::from_name);
        options.base = self.value_in(&link, "base", parse_address);
        self.base = link.get("base").filter(|_| options.base.is_some()).unwrap_or_default().into();
        let selection = self.value_in(&link, "sel", Selection::parse);
        let view = self.value_in(&link, "view", |name| Some(View::ALL.iter().find(|view| view.1 == name)?.0));
        self.view = view.unwrap_or(View::Inspect);
        self.other_target = self.target_in(&link, ["vs", "vsattr"]);
        let section =
            self.value_in(&link, "section", |name| Some(Section::ALL.iter().find(|section| section.1 == name)?.0));
        let [query, entry] = ["q", "entry"].map(|key| link.get(key).unwrap_or_default().into());
        let target = self.target_in(&link, ["on", "onattr"]);
        self.lookup = Lookup { section: section.unwrap_or_default(), query, entry, target, more: 0 };

        let text = text.or_else(|| link.get("src").map(String::from));
        let text =
            text.map(|text| if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text });
        if !self.paused
            && !self.files.is_loading()
            && text.as_ref().is_some_and(|text| !text.is_empty() && text == self.document.text())
        {
            // Going back to the same text keeps its undo history and its files.
            self.reread(&|old| {
                let kept = (std::mem::take(&mut old.name), old.includes.take());
                *old = options.clone();
                (old.name, old.includes) = kept;
            });
            return self.effects.extend(selection.map(Effect::Select));
        }
        self.files = Default::default();
        match text {
            Some(text) if paused => {
                self.load(Document::new(String::new(), options), None);
                self.paused = true;
                self.effects.push(Effect::Load(text, Selection::default()));
            }
            None if link.get("mcpu").is_none() && link.problems.is_empty() => self.load_example(&EXAMPLES[0]),
            text => self.load(Document::new(text.unwrap_or_default(), options), selection),
        }
    }
}
