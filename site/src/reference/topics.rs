//! The pages for the rest of the language: `GROUP/index.html` and `GROUP/NAME.html`.

use super::variants::{self, data_on};
use super::{Links, processors};
use crate::html::{code, escape, link, table};
use crate::site::{Contents, Site};
use anyhow::Result;
use std::collections::BTreeMap;
use wavebits_core::reference::{Group, Link, Topic};
use wavebits_core::{Generation, Processor};

/// Of the instructions that take a topic.
const MOST_INSTRUCTIONS: usize = 40;

/// A topic in each generation that has it, with the processors that do. The first of those gave the words.
type History = BTreeMap<Generation, (Topic, Vec<Processor>)>;

fn histories(group: Group) -> Vec<(Link, History)> {
    let mut all = Vec::<(Link, History)>::new();
    let mut order = Vec::from_iter(Processor::all());
    if group != Group::Processors {
        order.sort_by_key(|&processor| processor != processor.generation().representative());
    }
    for processor in order {
        for topic in group.topics(processor.into()) {
            let place = all.iter().position(|known| known.0 == topic.link).unwrap_or_else(|| {
                all.push((topic.link, History::new()));
                all.len() - 1
            });
            all[place].1.entry(processor.generation()).or_insert((topic, Vec::new())).1.push(processor);
        }
    }
    if !matches!(group, Group::Operands | Group::Constants | Group::Directives | Group::Processors) {
        all.sort_by_key(|(link, _)| *link);
    }
    all
}

fn description(topic: &Topic, having: &[Processor], links: Links<'_>) -> String {
    let mut html = format!("<p>{}</p>\n", links.prose(&topic.summary));
    let mut facts = Vec::from_iter(topic.facts.iter().map(|(heading, text)| (links.prose(heading), links.prose(text))));
    if !topic.aliases.is_empty() {
        facts.push(("Other names".into(), Vec::from_iter(topic.aliases.iter().map(|name| code(name))).join(" ")));
    }
    if topic.link.group != Group::Processors && having.len() < having[0].generation().processors().count() {
        facts.push(("Only on".into(), processors(having.iter().copied())));
    }
    if !facts.is_empty() {
        let rows: String = facts.iter().map(|(term, text)| format!("<dt>{term}</dt><dd>{text}</dd>\n")).collect();
        html += &format!("<dl class=\"facts\">\n{rows}</dl>\n");
    }
    html
}

fn instructions(topic: &Topic, links: Links<'_>) -> String {
    let (shown, rest) = topic.instructions.split_at(topic.instructions.len().min(MOST_INSTRUCTIONS));
    let names = Vec::from_iter(shown.iter().map(|name| links.instruction(name))).join(" ");
    match rest.len() {
        _ if shown.is_empty() => String::new(),
        0 => format!("<p class=\"names\">{names}</p>\n"),
        more => format!(
            "<p class=\"names\">{names} and {more} more. A search for {} lists them.</p>\n",
            code(topic.link.name)
        ),
    }
}

fn body(own: Link, history: &History, links: Links<'_>) -> String {
    let each = |draw: &dyn Fn(&Topic, &[Processor]) -> String| {
        Vec::from_iter(history.iter().map(|(&generation, (topic, having))| (generation, draw(topic, having))))
    };
    let lacking = Generation::all().filter(|it| !history.contains_key(it) && own.group != Group::Processors);
    let generation = history.keys().filter(|_| own.group == Group::Processors).map(|&it| {
        format!(
            "<p>{}</p>\n",
            link(&format!("../{}", super::generation_page(it)), &format!("The instructions of {}", it.name()))
        )
    });
    [
        format!("<p class=\"above\">{}</p>\n", link("index.html", own.group.title())),
        variants::title(&code(own.name), history.keys().copied()),
        variants::absences(lacking.map(|generation| (generation, String::new()))),
        variants::of_html(None, each(&|topic, having| description(topic, having, links))),
        variants::of_html(Some(("instructions", "Instructions")), each(&|topic, _| instructions(topic, links))),
        generation.collect(),
    ]
    .concat()
}

fn index(group: Group, histories: &[(Link, History)], links: Links<'_>) -> String {
    let title = variants::title(group.title(), Generation::all().filter(|_| group != Group::Processors));
    if group == Group::Processors {
        let row = |(own, history): &(Link, History)| {
            let (generation, (_, having)) = history.iter().next().expect("a processor has a generation");
            let products = escape(&Vec::from_iter(having[0].products()).join(", "));
            vec![links.topic(*own), generation.name().into(), products]
        };
        return title + &table(&["Processor", "Generation", "Products"], histories.iter().map(row));
    }
    let mut items = String::new();
    for (own, history) in histories {
        for (generations, summary) in variants::distinct(history.iter().map(|(&it, (topic, _))| (it, &topic.summary))) {
            let is_everywhere = generations.len() == Generation::all().count();
            let which = if is_everywhere {
                String::new()
            } else {
                format!(" <small class=\"which\">{}</small>", variants::names(&generations))
            };
            items += &format!(
                "<li {}>{} <span>{}{which}</span></li>\n",
                data_on(generations),
                links.topic(*own),
                links.prose(summary)
            );
        }
    }
    format!("{title}<ul class=\"filtered\">\n{items}</ul>\n")
}

pub fn write(site: &Site, group: Group, links: Links<'_>, contents: &Contents) -> Result<()> {
    let histories = histories(group);
    for (own, history) in &histories {
        site.page(&format!("reference/{}.html", own.slug()), own.name, contents, &body(*own, history, links))?;
    }
    site.page(
        &format!("reference/{}/index.html", group.slug()),
        group.title(),
        contents,
        &index(group, &histories, links),
    )
}
