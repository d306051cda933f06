//! The rest of the language.

use super::props::{PAGE, Props, title};
use crate::state::Section;
use crate::views::elements::{panel, paragraph, prose, row, table, tag, terms, text};
use wavebits_core::Target;
use wavebits_core::reference::{Group, Link, Topic};
use yew::prelude::*;

impl Props {
    pub(super) fn topic_link(&self, label: &str, topic: Link, target: Target) -> Html {
        self.link(label, Section::Topics, &topic.slug(), target)
    }

    pub(super) fn topic_table(&self, topics: &[Topic], target: Target) -> Html {
        let topic = |it: &Topic| {
            let name = vec![self.topic_link(it.link.name, it.link, target), paragraph("muted", &it.summary)];
            row(vec![tag("td", "", name), text("td", "", it.link.group.title())])
        };
        if topics.is_empty() {
            Html::default()
        } else {
            table("topics", &["Topic", "Group"], topics.iter().map(topic).collect())
        }
    }

    fn topic(&self, topic: &Topic, target: Target) -> Vec<Html> {
        let mut facts =
            Vec::from_iter(topic.facts.iter().map(|(heading, text)| (heading.trim_matches('`'), prose(text))));
        facts.extend((!topic.aliases.is_empty()).then(|| ("Other names", topic.aliases.join(", ").into())));
        let (shown, rest) = topic.instructions.split_at(topic.instructions.len().min(PAGE));
        let mut names = Vec::from_iter(shown.iter().map(|name| self.link(name, Section::Instructions, name, target)));
        names.extend((!rest.is_empty()).then(|| format!("and {} more", rest.len()).into()));
        let names = (!names.is_empty()).then(|| panel("panel", "Instructions", vec![tag("p", "formats", names)]));
        vec![
            title(topic.link.name, target),
            paragraph("", &topic.summary),
            terms("terms", facts),
            names.unwrap_or_default(),
        ]
    }

    /// The entry is a topic's slug or a group's.
    pub(super) fn topics(&self, target: Target) -> Vec<Html> {
        let groups = Group::ALL.map(|group| self.link(group.title(), Section::Topics, group.slug(), target));
        let entry = &self.lookup.entry;
        let rest = match Topic::at(target, entry) {
            Some((topic, target)) => self.topic(&topic, target),
            None => {
                let group = Group::ALL.into_iter().find(|group| group.slug() == entry).unwrap_or(Group::ALL[0]);
                let mut all = if group == Group::Processors { Topic::all(target) } else { group.topics(target) };
                all.retain(|topic| topic.link.group == group);
                vec![title(group.title(), target), self.topic_table(&all, target)]
            }
        };
        [vec![tag("p", "formats", groups.into())], rest].concat()
    }
}
