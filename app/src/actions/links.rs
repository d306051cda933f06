//! The session as the keys of a link, and back.

use crate::deferred;
use crate::examples::EXAMPLES;
use crate::link::Link;
use crate::settings::Layout;
use crate::state::{Attachments, Effect, Files, Lookup, Saved, Section, Selection, Session, Switches, View};
use crate::state::{Kernels, RunTopic, Topic, options_for, parse_address, usual_target};
use wavebits_core::Target;
use wavebits_core::analysis::Launch;
use wavebits_core::code::{ByteOrder, Shape, WordKind};
use wavebits_core::document::Options;
use wavebits_core::formats;

const OLD_LAYOUT: &str = "r248657";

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
            .with("as", options.read_as.map_or("", WordKind::name))
            .with("order", options.order.map_or("", ByteOrder::name))
            .with("array", options.array.as_deref().unwrap_or_default())
            .with("base", &options.base.map(|base| format!("{base:#x}")).unwrap_or_default())
            .with("object", &self.files.object().map(|object| object.to_string()).unwrap_or_default())
            .with("tsflags", if self.switches.old_layout { OLD_LAYOUT } else { "" })
            .with("denormals", if self.switches.denormals { "1" } else { "" })
            .with("across", if self.switches.same_bytes { "bytes" } else { "" })
            .with("sel", &self.selection.to_string())
            .with("view", View::ALL.iter().find(|view| view.0 == self.view).map_or("", |view| view.1));
        let lookup = &self.lookup;
        let link = match self.view {
            View::Inspect => link,
            View::Run => {
                let topic = RunTopic::ALL[1..].iter().find(|topic| topic.0 == self.runs.topic);
                link.with("show", topic.map_or("", |topic| topic.1))
            }
            View::Kernel => {
                let Kernels { topic, launch, .. } = self.kernel_pane;
                let number = |number: u32| if number == 0 { String::new() } else { number.to_string() };
                link.with("topic", Topic::ALL.iter().find(|known| known.0 == topic).map_or("", |found| found.1))
                    .with("group", &number(launch.workgroup_size.unwrap_or(0)))
                    .with("lds", &number(launch.dynamic_lds))
            }
            View::Compare => with_target(link, ["vs", "vsattr"], self.other_target),
            View::Reference => with_target(link, ["on", "onattr"], lookup.target)
                .with(
                    "section",
                    Section::ALL.iter().find(|section| section.0 == lookup.section).map_or("", |found| found.1),
                )
                .with("q", &lookup.query)
                .with("entry", &lookup.entry),
        };
        self.runs.inputs.write(link).to_string()
    }

    fn target_in(&mut self, link: &Link, [mcpu, mattr]: [&str; 2]) -> Option<Target> {
        let mcpu = link.get(mcpu)?;
        self.notices.extend(Target::note_on(mcpu));
        let target = Target::new(mcpu, link.get(mattr).unwrap_or_default());
        let report = |error| self.notices.push(format!("The link's target cannot be used: {error}"));
        target.map_err(report).ok().or_else(|| Target::new(mcpu, "").ok())
    }

    /// `wanted` says what the value should be.
    fn value_in<T>(&mut self, link: &Link, key: &str, wanted: &str, read: fn(&str) -> Option<T>) -> Option<T> {
        let text = link.get(key)?;
        let value = read(text);
        if value.is_none() {
            let place = match (self.settings.layout, key) {
                (Layout::Page, _) => format!("The link's `{key}`"),
                (_, "sel") => "The attribute `line`".into(),
                _ => format!("The attribute `{key}`"),
            };
            self.notices.push(format!("{place} is left out, since `{text}` is not {wanted}."));
        }
        value
    }

    /// How the link asks for its text to be read.
    fn options_in(&mut self, link: &Link) -> Options {
        let mut options = options_for(self.target_in(link, ["mcpu", "mattr"]).or_else(usual_target));
        options.target = options.default_target.filter(|_| link.get("force").is_some());
        let shapes = format!("one of {}", Shape::all().map(Shape::name).collect::<Vec<_>>().join(", "));
        options.shape = self.value_in(link, "from", &shapes, Shape::from_name);
        options.read_as = self.value_in(link, "as", "a descriptor or a hardware register", WordKind::from_name);
        options.order = self.value_in(link, "order", "`memory` or `number`", ByteOrder::from_name);
        options.array = link.get("array").map(String::from);
        options.base = self.value_in(link, "base", "an address in hex", parse_address);
        self.base = link.get("base").filter(|_| options.base.is_some()).unwrap_or_default().into();
        options
    }

    fn take_view(&mut self, link: &Link) {
        let view = |name: &str| Some(View::ALL.iter().find(|view| view.1 == name)?.0);
        self.view = self.value_in(link, "view", "a view", view).unwrap_or(View::Inspect);
        self.other_target = self.target_in(link, ["vs", "vsattr"]);
        self.builds.is_shown &= self.builds.other.is_some();
        let topic = |name: &str| Some(Topic::ALL.iter().find(|topic| topic.1 == name)?.0);
        self.kernel_pane.topic = self.value_in(link, "topic", "a part of the Kernel pane", topic).unwrap_or_default();
        let size = |text: &str| text.parse().ok().filter(|size| (1..=Launch::MAX_WORKGROUP_SIZE).contains(size));
        self.kernel_pane.launch = Launch {
            workgroup_size: self.value_in(link, "group", "the size of a workgroup", size),
            dynamic_lds: self.value_in(link, "lds", "a number of bytes", |text| text.parse().ok()).unwrap_or(0),
        };
        let topic = |name: &str| Some(RunTopic::ALL.iter().find(|topic| topic.1 == name)?.0);
        self.runs.topic = self.value_in(link, "show", "a part of the Run pane", topic).unwrap_or_default();
        self.runs.inputs.read(link);
        let section = |name: &str| Some(Section::ALL.iter().find(|section| section.1 == name)?.0);
        let section = self.value_in(link, "section", "a section", section).unwrap_or_default();
        let query = link.get("q").unwrap_or_default().into();
        let entry = link.get("entry").unwrap_or_default().into();
        self.lookup = Lookup { section, query, entry, target: self.target_in(link, ["on", "onattr"]), more: 0 };
        self.switches = Switches {
            old_layout: self.value_in(link, "tsflags", "a layout", |name| (name == OLD_LAYOUT).then_some(())).is_some(),
            denormals: link.get("denormals") == Some("1"),
            same_bytes: link.get("across") == Some("bytes"),
        };
    }

    /// Shows what a link holds, with `saved` in place of its text and files.
    pub fn open_link(&mut self, fragment: &str, saved: Option<Saved>, paused: bool) {
        let link = Link::parse(fragment);
        self.notices.clone_from(&link.problems);
        let mut options = self.options_in(&link);
        let selection = self.value_in(&link, "sel", "a line's number, counted from 1", Selection::parse);
        self.take_view(&link);
        if saved.is_none() && link.get("src").or(link.get("mcpu")).is_none() && link.problems.is_empty() {
            self.files = Files::default();
            return self.load_example(&EXAMPLES[0]);
        }
        let Saved { text, attachments, bundle } = saved.unwrap_or_else(|| text_in(&link));
        let text = formats::normalise(text);
        let object = link.get("object").and_then(|object| object.parse().ok());
        let is_same = |files: &Attachments| {
            self.is_current() && text == self.document.text() && *files == self.files.attachments()
        };
        if !text.is_empty() && attachments.as_ref().is_none_or(is_same) {
            // Going back to the same text keeps its undo history.
            self.files.lend(&mut options);
            self.reread(&|old| *old = options.clone());
            self.effects.extend(selection.map(Effect::Select));
        } else {
            self.files = Files::restore(attachments.unwrap_or_default(), bundle);
            self.files.lend(&mut options);
            if paused {
                self.load(String::new(), options, None);
                self.paused = true;
                return self.effects.push(Effect::Load(text, Selection::default()));
            }
            self.load(text, options, selection);
            // A saved listing may hold edits.
            self.is_edited = self.files.object().is_some();
        }
        if let Some(object) = object.filter(|&object| object != self.files.chosen) {
            self.when_read_unless_edited(move |session| _ = deferred::run(|| session.show_object(object)));
        }
    }
}

fn text_in(link: &Link) -> Saved {
    let included = link.files().map(|(name, text)| (name.into(), text.into())).collect();
    let attachments = Some(Attachments { included, ..Attachments::default() });
    Saved { text: link.get("src").unwrap_or_default().into(), attachments, bundle: None }
}
