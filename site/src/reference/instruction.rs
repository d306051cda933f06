//! The page of one instruction.

use super::variants::{self, data_on};
use super::{Links, formats::Layouts, generation_page, processors};
use crate::html::{code, escape, link, table};
use wavebits_core::Generation;
use wavebits_core::explain::diagram::dwords;
use wavebits_core::reference::{self, Entry, Form, Group, Hazard, Link, Presence};

/// The instruction in each generation that has it.
pub fn in_each_generation(entry: &Entry) -> Vec<(Generation, Entry)> {
    let on = |there: &Presence| {
        let representative = there.generation.representative();
        let processor = there.processors.iter().max_by_key(|&&processor| processor == representative)?;
        Some((there.generation, Entry::new((*processor).into(), there.mnemonic)?))
    };
    entry.generations.iter().filter_map(on).collect()
}

fn widget(entry: &Entry) -> String {
    let examples = Vec::from_iter(entry.forms.iter().map(|form| escape(&form.example))).join("\n");
    let mcpu = entry.target.processor().name();
    let mattr = entry.target.mattr();
    format!(
        "<wavebits-instruction mcpu=\"{mcpu}\" mattr=\"{mattr}\" panels=\"source text bits hex notes wave words lanes\" editable>{examples}</wavebits-instruction>"
    )
}

fn pseudocode(entry: &Entry, links: Links<'_>) -> String {
    let Some(meaning) = entry.meaning() else { return String::new() };
    let lines = Vec::from_iter(
        [&meaning.types].into_iter().chain(&meaning.code).filter(|it| !it.is_empty()).map(|it| escape(it)),
    );
    let notes: String = meaning.notes.iter().map(|note| format!("<li>{}</li>\n", links.prose(note))).collect();
    let notes = if notes.is_empty() { notes } else { format!("<ul class=\"notes\">\n{notes}</ul>\n") };
    format!("<pre tabindex=\"0\"><code>{}</code></pre>\n{notes}", lines.join("\n"))
}

/// It leaves out the processor, so that generations can share it.
fn trial(entry: &Entry) -> String {
    let Some(Ok(trial)) = entry.trial() else { return String::new() };
    let given = trial.presets.iter().cloned().chain(trial.buffer.map(|spec| format!("--arg {spec}")));
    let rows = [("With", Vec::from_iter(given)), ("Running", vec![trial.example]), ("Gives", trial.results)];
    let row = |(term, items): &(&str, Vec<String>)| {
        format!("<dt>{term}</dt><dd>{}</dd>\n", Vec::from_iter(items.iter().map(|item| code(item))).join(" "))
    };
    match rows[2].1.is_empty() {
        true => String::new(),
        false => format!(
            "<dl class=\"facts\">\n{}</dl>\n",
            rows.iter().filter(|it| !it.1.is_empty()).map(row).collect::<String>()
        ),
    }
}

fn operands(entry: &Entry, is_modifier: bool, rows: &[reference::OperandRow], links: Links<'_>) -> String {
    let row = |row: &reference::OperandRow| {
        let accepts = Vec::from_iter(row.accepts.iter().map(|line| links.prose(line))).join("<br>");
        vec![links.topic_as(row.topic, row.name), links.prose(&row.purpose), accepts]
    };
    let own = Vec::from_iter(rows.iter().filter(|row| row.is_modifier == is_modifier).map(row));
    let mut html = if own.is_empty() { String::new() } else { table(&["Name", "Purpose", "Takes"], own) };
    let first = &entry.forms[0];
    let accesses = [("reads", first.instruction().reads()), ("writes", first.instruction().writes())];
    let accesses =
        accesses.iter().filter(|it| !it.1.is_empty()).map(|(what, set)| format!("{what} {}", code(&set.to_string())));
    let accesses = Vec::from_iter(accesses).join(", and ");
    if !is_modifier && !accesses.is_empty() {
        html += &format!("<p>{} {accesses}.</p>\n", code(&first.example));
    }
    html
}

fn counters(entry: &Entry, links: Links<'_>) -> String {
    let item = |it: reference::Counted| {
        let name = links.topic(Link::new(Group::Counters, it.counter));
        format!("<p>It adds to {name}, which {} waits for. {}</p>\n", code(&it.wait), links.prose(&it.text))
    };
    entry.counters().into_iter().map(item).collect()
}

fn hazards(entry: &Entry, links: Links<'_>) -> String {
    let (general, own): (Vec<_>, Vec<_>) = entry.hazards().into_iter().partition(|hazard| hazard.is_general);
    let name = |hazard: &Hazard| links.topic(Link::new(Group::Hazards, hazard.rule));
    let rows = own.iter().map(|hazard| vec![name(hazard), links.prose(&hazard.text)]);
    let mut html = if own.is_empty() { String::new() } else { table(&["Rule", "Pair"], rows) };
    if !general.is_empty() {
        let names = Vec::from_iter(general.iter().map(name)).join(" ");
        html += &format!("<p class=\"names\">Like others of its unit, it can be part of {names}</p>\n");
    }
    html
}

/// The format, and the other cells of its row.
fn form(form: &Form) -> (&'static str, [String; 3]) {
    let [mask, value] = form.pattern().map(|bits| code(&format!("{bits:#x}")));
    let example = format!("{} is {}", code(&form.example), code(&dwords(&form.bytes)));
    let syntax = format!("{}<br><small>{example}<br>Mask {mask}, match {value}</small>", code(&form.signature));
    (form.format, [form.opcode.to_string(), form.size.to_string(), syntax])
}

fn generations(entry: &Entry, layouts: &Layouts, links: Links<'_>) -> String {
    let changes = entry.changes();
    let row = |generation: Generation| {
        let there = entry.generations.iter().find(|there| there.generation == generation);
        let change = changes.iter().find(|change| change.generation == generation.name());
        let mut remarks = Vec::from_iter(change.map(|change| links.prose(&change.text)));
        let name = link(&generation_page(generation), generation.name());
        let Some(there) = there else {
            return change.map(|_| vec![name, "none".into(), "none".into(), remarks.concat()]);
        };
        if there.mnemonic != entry.mnemonic && change.is_none_or(|change| !change.text.contains(there.mnemonic)) {
            remarks.insert(0, format!("Named {}.", links.instruction(there.mnemonic)));
        }
        remarks.extend((!there.is_whole).then(|| format!("Only on {}.", processors(there.processors.iter().copied()))));
        Some(vec![name, layouts.link(generation, there.format), there.opcode.to_string(), remarks.join(" ")])
    };
    let rows = table(&["Generation", "Format", "Opcode", "What changed"], Generation::all().filter_map(row));
    format!("<h2 id=\"generations\">Generations</h2>\n{rows}")
}

fn names(entry: &Entry) -> String {
    let compiler = entry.compiler_names();
    let compiler = Vec::from_iter(compiler.iter().map(String::as_str));
    let lists = [
        ("Builtins and intrinsics", &compiler),
        ("Other names", &entry.aliases),
        ("TSFlags", &entry.flags),
        ("Properties", &entry.properties),
    ];
    let row = |(term, names): (&str, &Vec<&str>)| {
        format!("<dt>{term}</dt><dd>{}</dd>\n", Vec::from_iter(names.iter().map(|name| code(name))).join(" "))
    };
    format!("<dl>\n{}</dl>\n", lists.into_iter().filter(|list| !list.1.is_empty()).map(row).collect::<String>())
}

/// `entry` is the instruction on the newest target that has it, and `all` is what [`in_each_generation`] gives.
pub fn body(entry: &Entry, all: &[(Generation, Entry)], layouts: &Layouts, links: Links<'_>) -> String {
    let each =
        |draw: &dyn Fn(&Entry) -> String| Vec::from_iter(all.iter().map(|(generation, own)| (*generation, draw(own))));
    let section = |id, heading, draw: &dyn Fn(&Entry) -> String| variants::of_html(Some((id, heading)), each(draw));
    let paragraphs = |all: Vec<String>| all.iter().map(|it| format!("<p>{}</p>\n", links.prose(it))).collect();
    let summary = |own: &Entry| {
        let named =
            (own.mnemonic != entry.mnemonic).then(|| format!(" Here it is named {}.", links.instruction(own.mnemonic)));
        format!("<p>{}{}</p>\n", links.prose(&own.summary), named.unwrap_or_default())
    };
    let instead = |generation: Generation| {
        let words = reference::successor(generation.representative(), entry.mnemonic);
        (generation, words.map(|words| format!("Use {}", links.prose(&words))).unwrap_or_default())
    };
    let lacking = Generation::all().filter(|generation| all.iter().all(|own| own.0 != *generation));
    let templates = all
        .iter()
        .map(|(generation, own)| format!("<template {}>{}</template>\n", data_on([*generation]), widget(own)));
    let rows = Vec::from_iter(all.iter().map(|(generation, own)| (*generation, own, own.operands())));
    let of_operands = |is_modifier| {
        rows.iter().map(move |(generation, own, rows)| (*generation, operands(own, is_modifier, rows, links)))
    };
    let forms = all.iter().map(|(generation, own)| (*generation, Vec::from_iter(own.forms.iter().map(form))));
    let draw_forms = |forms: &Vec<(&str, [String; 3])>, generation| {
        let rows = forms.iter().map(|(format, cells)| [&[layouts.link(generation, format)][..], cells].concat());
        table(&["Format", "Opcode", "Bytes", "Syntax"], rows)
    };
    [
        variants::title(&code(entry.mnemonic), all.iter().map(|own| own.0)),
        variants::absences(lacking.map(instead)),
        variants::of_html(None, each(&summary)),
        section("pseudocode", "Pseudocode", &|own| pseudocode(own, links)),
        section("run", "A run", &trial),
        "<h2 id=\"bits\">Bits</h2>\n".into(),
        format!("<div class=\"example\">{}</div>\n{}", widget(entry), templates.collect::<String>()),
        variants::of_html(Some(("operands", "Operands")), of_operands(false)),
        variants::of_html(Some(("modifiers", "Modifiers")), of_operands(true)),
        section("remarks", "Where AMD’s manual differs", &|own| paragraphs(own.remarks())),
        section("lanes", "Lanes and bytes", &|own| paragraphs(own.lanes())),
        section("counters", "Counters", &|own| counters(own, links)),
        section("hazards", "Hazards", &|own| hazards(own, links)),
        generations(entry, layouts, links),
        variants::section(Some(("forms", "Forms")), forms, draw_forms),
        section("llvm", "In LLVM", &names),
    ]
    .concat()
}
