//! The page of one instruction.

use super::{formats::Layouts, generation_page, processors};
use crate::html::{code, escape, link, prose, table};
use wavebits_core::explain::diagram::dwords;
use wavebits_core::reference::{Entry, Form, Presence};

/// A table for each run of generations that have the same forms, newest first.
fn forms(entry: &Entry, layouts: &Layouts) -> String {
    let on = |there: &Presence| {
        let representative = there.generation.representative();
        let processor = there.processors.iter().max_by_key(|&&processor| processor == representative)?;
        Some((there.generation, Entry::new((*processor).into(), there.mnemonic)?.forms))
    };
    let all: Vec<_> = entry.generations.iter().filter_map(on).collect();
    let mut html = String::new();
    for run in all.chunk_by(|a, b| a.1 == b.1).rev() {
        let (generation, forms) = &run[run.len() - 1];
        let row = |form: &Form| {
            let example = code(&form.example);
            let bytes = code(&dwords(&form.bytes));
            let syntax = format!("{}<br><small>{example} is {bytes}</small>", code(&form.signature));
            vec![layouts.link(*generation, form.format), form.opcode.to_string(), form.size.to_string(), syntax]
        };
        let names: Vec<_> = run.iter().map(|(generation, _)| generation.name()).collect();
        html += &format!("<h3>{}</h3>\n", names.join(", "));
        html += &table(&["Format", "Opcode", "Bytes", "Syntax"], forms.iter().map(row));
    }
    html
}

/// `entry` is the instruction on the newest target that has it.
pub fn body(entry: &Entry, layouts: &Layouts) -> String {
    let mcpu = entry.target.processor().name();
    let mut html = format!("<h1>{}</h1>\n<p>{}</p>\n", code(entry.mnemonic), prose(&entry.summary));
    let examples: Vec<_> = entry.forms.iter().map(|form| escape(&form.example)).collect();
    let mattr = entry.target.mattr();
    let examples = examples.join("\n");
    html += &format!(
        "<wavebits-instruction mcpu=\"{mcpu}\" mattr=\"{mattr}\" editable>{examples}</wavebits-instruction>\n"
    );

    let presence = |there: &Presence| {
        let mut remarks = Vec::new();
        if there.mnemonic != entry.mnemonic {
            remarks.push(format!("Named {}.", link(&format!("{}.html", there.mnemonic), &code(there.mnemonic))));
        }
        if !there.is_whole {
            remarks.push(format!("Only on {}.", processors(there.processors.iter().copied())));
        }
        let name = link(&generation_page(there.generation), there.generation.name());
        vec![name, layouts.link(there.generation, there.format), there.opcode.to_string(), remarks.join(" ")]
    };
    html += "<h2 id=\"generations\">Generations</h2>\n";
    html += &table(&["Generation", "Format", "Opcode", "Remarks"], entry.generations.iter().map(presence));

    html += "<h2 id=\"forms\">Forms</h2>\n";
    html += &forms(entry, layouts);

    html += "<h2 id=\"llvm\">In LLVM</h2>\n<dl>\n";
    for (term, names) in [("Other names", &entry.aliases), ("TSFlags", &entry.flags), ("Properties", &entry.properties)]
    {
        let names: Vec<_> = names.iter().map(|name| code(name)).collect();
        html +=
            &format!("<dt>{term}</dt><dd>{}</dd>\n", if names.is_empty() { "none".into() } else { names.join(" ") });
    }
    html + "</dl>\n"
}
