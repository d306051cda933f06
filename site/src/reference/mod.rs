//! Writes `reference/` from `core`. Its addresses are promised: `MNEMONIC.html`, `GENERATION/index.html` and
//! `GENERATION/FORMAT.html`.

mod formats;
mod instruction;

use crate::html::{code, link, prose, table};
use crate::site::Site;
use anyhow::{Context, Result};
use wavebits_core::Generation;
use wavebits_core::reference::{self, Entry, generation_slug};

/// The path of a generation's page within `reference/`.
fn generation_page(generation: Generation) -> String {
    format!("{}/index.html", generation_slug(generation))
}

fn processors(processors: impl IntoIterator<Item = wavebits_core::Processor>) -> String {
    processors.into_iter().map(|processor| processor.name()).collect::<Vec<_>>().join(", ")
}

/// A list of instructions, with a filter for readers who have JavaScript. `up` leads to `reference/`.
fn instruction_list(up: &str, instructions: &[(&str, String)]) -> String {
    let mut html = String::from("<h2 id=\"instructions\">Instructions</h2>\n");
    html += "<p><input class=\"filter\" type=\"search\" aria-label=\"Filter\" placeholder=\"Filter by name or meaning\" hidden>";
    html += "<span role=\"status\"></span></p>\n<ul class=\"filtered\">\n";
    for (mnemonic, summary) in instructions {
        html += &format!(
            "<li>{} <span>{}</span></li>\n",
            link(&format!("{up}{mnemonic}.html"), &code(mnemonic)),
            prose(summary)
        );
    }
    html + "</ul>\n"
}

pub fn write(site: &Site) -> Result<()> {
    let mut contents = vec![("reference/index.html".to_string(), "All instructions".to_string())];
    contents.extend(Generation::all().map(|g| (format!("reference/{}", generation_page(g)), g.name().into())));
    let layouts = formats::Layouts::all();

    let mut instructions = Vec::new();
    for mnemonic in reference::mnemonics() {
        let home = reference::home(mnemonic).with_context(|| format!("no processor has `{mnemonic}`"))?;
        let entry = Entry::new(home, mnemonic).with_context(|| format!("`{mnemonic}` has no entry"))?;
        site.page(&format!("reference/{mnemonic}.html"), mnemonic, &contents, &instruction::body(&entry, &layouts))?;
        instructions.push((mnemonic, entry.summary));
    }
    Generation::all().try_for_each(|generation| formats::write(site, generation, &layouts, &contents))?;

    let row = |g: Generation| vec![link(&generation_page(g), g.name()), processors(g.processors())];
    let body = format!(
        "<h1>Instruction reference</h1>\n<p>Each generation has a page of its formats and opcode maps. Each of the {} \
         instructions has a page of its encodings in every generation.</p>\n{}{}",
        instructions.len(),
        table(&["Generation", "Processors"], Generation::all().map(row)),
        instruction_list("", &instructions)
    );
    site.page("reference/index.html", "Instruction reference", &contents, &body)
}
