//! Writes `reference/` from `core`. Its addresses are promised: `MNEMONIC.html`, `GENERATION/index.html`,
//! `GENERATION/FORMAT.html` and `GROUP/TOPIC.html`.

mod formats;
mod instruction;
mod topics;
mod variants;

use crate::html::{code, link, prose, prose_with, table};
use crate::site::{Contents, Site};
use anyhow::{Context, Result};
use formats::Layouts;
use std::{collections::HashSet, thread};
use wavebits_core::Generation;
use wavebits_core::reference::{self, Entry, Group, Link, generation_slug};

/// Makes links from a page to the others.
#[derive(Clone, Copy)]
struct Links<'a> {
    /// The way from the page to `reference/`.
    up: &'a str,
    mnemonics: &'a HashSet<&'static str>,
}

impl Links<'_> {
    fn instruction(self, mnemonic: &str) -> String {
        link(&format!("{}{mnemonic}.html", self.up), &code(mnemonic))
    }

    fn topic_as(self, topic: Link, text: &str) -> String {
        link(&format!("{}{}.html", self.up, topic.slug()), &code(text))
    }

    fn topic(self, topic: Link) -> String {
        self.topic_as(topic, topic.name)
    }

    /// As [`prose`], with a link for each mnemonic.
    fn prose(self, text: &str) -> String {
        prose_with(text, |part| if self.mnemonics.contains(part) { self.instruction(part) } else { code(part) })
    }
}

/// The path of a generation's page within `reference/`.
fn generation_page(generation: Generation) -> String {
    format!("{}/index.html", generation_slug(generation))
}

fn processors(processors: impl IntoIterator<Item = wavebits_core::Processor>) -> String {
    processors.into_iter().map(|processor| processor.name()).collect::<Vec<_>>().join(", ")
}

/// The search box and the switch of every page. They need JavaScript, which shows them.
pub fn tools() -> String {
    let option = |it: Generation| {
        let mcpu = it.representative().name();
        format!("<option value=\"{}\" data-mcpu=\"{mcpu}\">{} ({mcpu})", generation_slug(it), it.name())
    };
    format!(
        "<search role=\"search\" hidden><input type=\"search\" aria-label=\"Search the reference\" placeholder=\"population count, v_fma, vmcnt\">\
         <select aria-label=\"Generation\"><option value=\"\">All generations{}</select></search>",
        Generation::all().map(option).collect::<String>()
    )
}

/// A list of instructions, with a filter for readers who have JavaScript.
fn instruction_list(items: impl Iterator<Item = String>) -> String {
    let mut html = String::from("<h2 id=\"instructions\">Instructions</h2>\n");
    html += "<p><input class=\"filter\" type=\"search\" aria-label=\"Filter\" placeholder=\"Filter this list\" hidden>";
    html += "<span role=\"status\"></span></p>\n<ul class=\"filtered\">\n";
    html.extend(items);
    html + "</ul>\n"
}

/// Writes an instruction's page, and returns its items for the index: one for each of its meanings.
fn write_instruction(
    site: &Site,
    mnemonic: &str,
    layouts: &Layouts,
    links: Links<'_>,
    contents: &Contents,
) -> Result<String> {
    let home = reference::home(mnemonic).with_context(|| format!("no processor has `{mnemonic}`"))?;
    let entry = Entry::new(home, mnemonic).with_context(|| format!("`{mnemonic}` has no entry"))?;
    let all = instruction::in_each_generation(&entry);
    site.page(
        &format!("reference/{mnemonic}.html"),
        mnemonic,
        contents,
        &instruction::body(&entry, &all, layouts, links),
    )?;
    let own = all.iter().filter(|(_, own)| own.mnemonic == mnemonic);
    let meanings = variants::distinct(own.map(|(generation, own)| (*generation, &own.summary)));
    let item = |(generations, summary): &(Vec<Generation>, &String)| {
        let which = if meanings.len() > 1 {
            format!(" <small class=\"which\">{}</small>", variants::names(generations))
        } else {
            String::new()
        };
        let on = variants::data_on(generations.clone());
        format!("<li {on}>{} <span>{}{which}</span></li>\n", links.instruction(mnemonic), prose(summary))
    };
    Ok(meanings.iter().map(item).collect())
}

pub fn write(site: &Site) -> Result<()> {
    let mut contents = vec![("reference/index.html".to_string(), "All instructions".to_string())];
    contents.extend(Group::ALL.map(|group| (format!("reference/{}/index.html", group.slug()), group.title().into())));
    contents.extend(Generation::all().map(|g| (format!("reference/{}", generation_page(g)), g.name().into())));
    let contents = &contents;
    let layouts = &Layouts::all();
    let mnemonics = Vec::from_iter(reference::mnemonics());
    let links = Links { up: "", mnemonics: &HashSet::from_iter(mnemonics.iter().copied()) };

    let items = thread::scope(|scope| {
        let write = move |names: &[&str]| -> Result<String> {
            names.iter().map(|name| write_instruction(site, name, layouts, links, contents)).collect()
        };
        let workers = Vec::from_iter(mnemonics.chunks(256).map(|names| scope.spawn(move || write(names))));
        let inner = Links { up: "../", ..links };
        Generation::all().try_for_each(|generation| formats::write(site, generation, layouts, inner, contents))?;
        Group::ALL.into_iter().try_for_each(|group| topics::write(site, group, inner, contents))?;
        workers.into_iter().map(|worker| worker.join().expect("a worker has panicked")).collect::<Result<Vec<_>>>()
    })?;

    let row = |g: Generation| vec![link(&generation_page(g), g.name()), processors(g.processors())];
    let groups = Group::ALL.map(|group| link(&format!("{}/index.html", group.slug()), &group.title().to_lowercase()));
    let body = format!(
        "{}<p>Each of the {} instructions has a page for every generation, and each generation has its formats and opcode \
         maps. There are also pages for {}.</p>\n{}{}",
        variants::title("Instruction reference", Generation::all()),
        mnemonics.len(),
        groups.join(", "),
        table(&["Generation", "Processors"], Generation::all().map(row)),
        instruction_list(items.into_iter())
    );
    site.page("reference/index.html", "Instruction reference", contents, &body)
}
