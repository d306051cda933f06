//! The pages of a generation and of its formats.

use super::{Links, generation_page, instruction_list, processors};
use crate::html::{code, escape, link, prose, table};
use crate::site::{Contents, Site};
use anyhow::Result;
use std::collections::BTreeMap;
use wavebits_core::explain::diagram::Svg;
use wavebits_core::explain::{Field, FieldRole};
use wavebits_core::reference::{self, Format, Group, Link, generation_slug};
use wavebits_core::{Generation, Processor, Target};

/// A format in one generation.
struct Layout {
    format: Format,
    /// One that has it: the generation's representative, if that does.
    processor: Processor,
    /// The processors that have each opcode.
    opcodes: BTreeMap<(u16, &'static str), Vec<Processor>>,
}

/// The formats of every generation.
pub struct Layouts(BTreeMap<Generation, Vec<Layout>>);

impl Layouts {
    pub fn all() -> Self {
        Self(Generation::all().map(|generation| (generation, Self::of(generation))).collect())
    }

    fn of(generation: Generation) -> Vec<Layout> {
        let mut processors: Vec<_> = generation.processors().collect();
        processors.sort_by_key(|&processor| processor != generation.representative());
        let mut layouts: Vec<Layout> = Vec::new();
        for processor in processors {
            // Some instructions exist only in wave64, or only with true16.
            let usual = Target::from(processor);
            let modes = [usual, usual.with_wave64(true).with_true16(true)];
            for format in modes.into_iter().flat_map(reference::formats) {
                let opcodes = format.opcodes();
                let known = layouts.iter().position(|layout| layout.format.name == format.name);
                let index = known.unwrap_or_else(|| {
                    layouts.push(Layout { format, processor, opcodes: BTreeMap::new() });
                    layouts.len() - 1
                });
                for opcode in opcodes {
                    let having = layouts[index].opcodes.entry(opcode).or_default();
                    having.extend(Some(processor).filter(|processor| !having.contains(processor)));
                }
            }
        }
        layouts
    }

    /// The name of a format, as a link from a page in `reference/` if the generation has a page for it.
    pub fn link(&self, generation: Generation, name: &str) -> String {
        let layout = self.0[&generation].iter().find(|layout| layout.format.name == name);
        let page = layout.map(|layout| format!("{}/{}.html", generation_slug(generation), layout.format.slug()));
        page.map_or_else(|| escape(name), |page| link(&page, &escape(name)))
    }
}

/// Tells the switch that a page is of one generation, and which have a page of the same name.
fn siblings(own: Generation, all: impl Iterator<Item = Generation>) -> String {
    let all = Vec::from_iter(all.map(generation_slug)).join(" ");
    format!("<span hidden data-generation=\"{}\" data-siblings=\"{all}\"></span>\n", generation_slug(own))
}

fn field_row(field: &Field) -> Vec<String> {
    let width = field.width() as usize;
    let note = match field.role {
        FieldRole::Encoding => format!("always {}", code(&format!("{:0width$b}", field.value))),
        _ => prose(&field.meaning),
    };
    vec![code(field.name), field.bits(), width.to_string(), note]
}

fn format_body(generation: Generation, Layout { format, processor, opcodes }: &Layout) -> String {
    let mut svg = Svg::default();
    svg.add_format(format.name, &format.fields);
    let name = escape(format.name);
    let mcpu = processor.name();
    let opcode_row = |(&(opcode, mnemonic), having): (&(u16, &str), &Vec<Processor>)| {
        let mut summary = prose(&reference::summary(having[0], mnemonic).unwrap_or_default());
        if having.len() < generation.processors().count() {
            summary += &format!(" <small>Only on {}.</small>", processors(having.iter().copied()));
        }
        vec![
            opcode.to_string(),
            code(&format!("{opcode:#x}")),
            link(&format!("../{mnemonic}.html"), &code(mnemonic)),
            summary,
        ]
    };
    format!(
        "<h1>{name} on {}</h1>\n<p>{}</p>\n<wavebits-format mcpu=\"{mcpu}\" name=\"{name}\" panels=\"bits\">{}</wavebits-format>\n\
         <h2 id=\"fields\">Fields</h2>\n{}<h2 id=\"opcodes\">Opcodes</h2>\n{}",
        link("index.html", generation.name()),
        prose(&format.summary),
        svg.finish(),
        table(&["Field", "Bits", "Width", "Purpose"], format.fields.iter().map(field_row)),
        table(&["Opcode", "Hex", "Instruction", "Summary"], opcodes.iter().map(opcode_row)),
    )
}

pub fn write(site: &Site, generation: Generation, all: &Layouts, links: Links<'_>, contents: &Contents) -> Result<()> {
    let layouts = &all.0[&generation];
    let name = generation.name();
    let slug = generation_slug(generation);
    let mut instructions = BTreeMap::new();
    for layout in layouts {
        let path = format!("reference/{slug}/{}.html", layout.format.slug());
        let title = layout.format.name;
        let having = all.0.iter().filter(|(_, own)| own.iter().any(|other| other.format.name == title));
        let body = siblings(generation, having.map(|(&other, _)| other)) + &format_body(generation, layout);
        site.page(&path, &format!("{title} on {name}"), contents, &body)?;
        instructions.extend(layout.opcodes.iter().map(|(&(_, mnemonic), having)| (mnemonic, having[0])));
    }
    let item = |(mnemonic, processor)| {
        let summary = prose(&reference::summary(processor, mnemonic).unwrap_or_default());
        format!("<li>{} <span>{summary}</span></li>\n", links.instruction(mnemonic))
    };
    let row = |Layout { format, opcodes, .. }: &Layout| {
        let page = link(&format!("{}.html", format.slug()), &escape(format.name));
        vec![page, format.size.to_string(), opcodes.len().to_string(), prose(&format.summary)]
    };
    let body = format!(
        "{}<h1>{name}</h1>\n<p>{}</p>\n<h2 id=\"formats\">Formats</h2>\n{}{}",
        siblings(generation, Generation::all()),
        Vec::from_iter(generation.processors().map(|it| links.topic(Link::new(Group::Processors, it.name()))))
            .join(", "),
        table(&["Format", "Bytes", "Opcodes", "Purpose"], layouts.iter().map(row)),
        instruction_list(instructions.into_iter().map(item)),
    );
    site.page(&format!("reference/{}", generation_page(generation)), name, contents, &body)
}
