//! Prints the reference for people.

use anstyle::Style;
use std::io::{self, Write};
use wavebits_core::Target;
use wavebits_core::explain::diagram::dwords;
use wavebits_core::reference::{self, Entry, Hit, Topic};

/// Of a topic's instructions.
const MOST_NAMES: usize = 24;

pub struct Page<'a> {
    bold: Style,
    pub out: &'a mut dyn Write,
}

impl<'a> Page<'a> {
    pub fn new(colours: bool, out: &'a mut dyn Write) -> Self {
        Self { bold: if colours { Style::new().bold() } else { Style::new() }, out }
    }

    fn title(&mut self, name: &str, place: &str, summary: &str) -> io::Result<()> {
        let bold = self.bold;
        writeln!(self.out, "{bold}{name}{bold:#}  ({place})\n  {summary}")
    }

    /// A section with no lines is left out.
    fn section(&mut self, heading: &str, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
        let bold = self.bold;
        let mut lines = lines.into_iter().peekable();
        if lines.peek().is_some() {
            writeln!(self.out, "\n  {bold}{heading}{bold:#}")?;
        }
        lines.try_for_each(|line| writeln!(self.out, "    {}", line.trim_end()))
    }

    pub fn entry(&mut self, entry: &Entry) -> io::Result<()> {
        let processor = entry.target.processor();
        let place = format!("{}, {} {}", processor.generation().name(), processor.name(), entry.target.mattr());
        self.title(entry.mnemonic, place.trim_end(), &entry.summary)?;
        if let Some(meaning) = entry.meaning() {
            let notes = meaning.notes.iter().map(|note| format!("# {note}"));
            let types = Some(meaning.types.clone()).filter(|types| !types.is_empty());
            self.section("Pseudocode", types.into_iter().chain(meaning.code.clone()).chain(notes))?;
        }
        if let Some(Ok(trial)) = entry.trial() {
            self.section("Example", [format!("$ {}", trial.command)].into_iter().chain(trial.results))?;
        }
        let rows = entry.operands();
        for (heading, is_modifier) in [("Operands", false), ("Modifiers", true)] {
            let own = rows.iter().filter(|row| row.is_modifier == is_modifier);
            let texts = own.map(|row| (row.name, [std::slice::from_ref(&row.purpose), &row.accepts].concat()));
            self.section(heading, columns(texts.collect()))?;
        }
        self.section("Where AMD's manual differs", entry.remarks())?;
        let first = &entry.forms[0];
        let accesses = [("reads", first.instruction().reads()), ("writes", first.instruction().writes())];
        let accesses = accesses.iter().filter(|it| !it.1.is_empty()).map(|(what, set)| (*what, vec![set.to_string()]));
        self.section(&format!("Registers of `{}`", first.example), columns(accesses.collect()))?;
        let counters =
            entry.counters().into_iter().map(|it| (it.counter, vec![it.text, format!("`{}` waits for it.", it.wait)]));
        self.section("Counters", columns(counters.collect()))?;
        let (general, own): (Vec<_>, Vec<_>) = entry.hazards().into_iter().partition(|hazard| hazard.is_general);
        let mut hazards = Vec::from_iter(own.into_iter().map(|hazard| (hazard.rule, vec![hazard.text])));
        let general = Vec::from_iter(general.iter().map(|hazard| hazard.rule)).join(", ");
        hazards.extend((!general.is_empty()).then(|| ("as its whole unit", vec![general])));
        self.section("Hazards", columns(hazards))?;
        self.section("Lanes", entry.lanes())?;
        let forms = entry.forms.iter().map(|form| {
            let encoding = format!("opcode {0} ({0:#x}); {1} is {2}", form.opcode, form.example, dwords(&form.bytes));
            (form.format, vec![form.signature.clone(), encoding])
        });
        self.section("Forms", columns(forms.collect()))?;
        self.section(
            "Changes",
            columns(entry.changes().into_iter().map(|it| (it.generation, vec![it.text])).collect()),
        )?;
        let names = [("aliases", entry.aliases.join(", ")), ("compilers", entry.compiler_names().join(", "))];
        let names = names.into_iter().filter(|it| !it.1.is_empty()).map(|(what, list)| (what, vec![list]));
        self.section("Other names", columns(names.collect()))?;
        writeln!(self.out)
    }

    pub fn topic(&mut self, topic: &Topic) -> io::Result<()> {
        self.title(topic.link.name, topic.link.group.title(), &topic.summary)?;
        self.section(
            "Facts",
            columns(topic.facts.iter().map(|(heading, text)| (&**heading, vec![text.clone()])).collect()),
        )?;
        self.section("Other names", (!topic.aliases.is_empty()).then(|| topic.aliases.join(", ")))?;
        let (shown, rest) = topic.instructions.split_at(topic.instructions.len().min(MOST_NAMES));
        let more = (!rest.is_empty()).then(|| format!("and {} more", rest.len()));
        self.section("Instructions", shown.chunks(4).map(|names| names.join(", ")).chain(more))?;
        writeln!(self.out)
    }

    /// A hit on another processor than `named` says which.
    pub fn hit_list(&mut self, hits: &[Hit], named: Option<Target>) -> io::Result<()> {
        let row = |hit: &Hit| {
            let processor = hit.target.processor();
            let summary = reference::summary(processor, hit.mnemonic).unwrap_or_default();
            let is_own = named.is_some_and(|target| target.processor() == processor);
            (hit.mnemonic, vec![if is_own { summary } else { format!("{summary} ({})", processor.name()) }])
        };
        columns(hits.iter().map(row).collect()).try_for_each(|line| writeln!(self.out, "{line}"))
    }

    pub fn topic_list(&mut self, topics: &[Topic]) -> io::Result<()> {
        let row = |topic: &Topic| (topic.link.name, vec![format!("{} ({})", topic.summary, topic.link.group.title())]);
        columns(topics.iter().map(row).collect()).try_for_each(|line| writeln!(self.out, "{line}"))
    }
}

/// Each name, with its lines beside it.
fn columns(rows: Vec<(&str, Vec<String>)>) -> impl Iterator<Item = String> {
    let width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
    let lines = move |(name, lines): (&str, Vec<String>)| {
        let names = [name].into_iter().chain(std::iter::repeat(""));
        Vec::from_iter(names.zip(lines).map(|(name, line)| format!("{name:width$}  {line}")))
    };
    rows.into_iter().flat_map(lines)
}
