//! Packs the fields of descriptors and hardware registers, and the names of their values.
//!
//! All the text goes into one string of lines, and rows hold offsets into it, which keeps the download small.

use crate::names;
use crate::output::{Output, Pool, bit_set};
use crate::phrases::without_sources;
use crate::rows::{Processors, Set, number};
use std::collections::HashMap;

struct Packer<'a> {
    listed: &'a Processors,
    text: String,
    offsets: HashMap<String, usize>,
    sets: Pool,
    kinds: Vec<Kind>,
    field_names: Vec<String>,
}

struct Kind {
    name: String,
    processors: Set,
    dwords: u32,
    summary: String,
    /// The bits of each run, its processors and its source.
    runs: Vec<(std::ops::Range<u32>, Set, String)>,
}

fn lines(name: &str) -> Vec<String> {
    crate::text(name).lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect()
}

fn columns<const N: usize>(row: &str) -> [&str; N] {
    let columns: Vec<_> = row.split("  ").map(str::trim).filter(|column| !column.is_empty()).collect();
    columns.try_into().unwrap_or_else(|_| panic!("`{row}` needs {N} columns"))
}

pub fn pack(out: &mut Output, listed: &Processors) {
    let mut packer = Packer {
        listed,
        text: String::new(),
        offsets: HashMap::new(),
        sets: Pool::default(),
        kinds: Vec::new(),
        field_names: Vec::new(),
    };
    packer.pack_values(out);
    let mut purpose = String::new();
    for line in lines("words.txt") {
        if line.starts_with('[') {
            packer.heading(without_sources(&line, listed));
            continue;
        }
        let [name, places, values, words] =
            columns(if line.contains("  # ") { without_sources(&line, listed) } else { &line });
        if words != "\"" {
            purpose = words.trim_start_matches('-').into();
        }
        packer.field(name, places, values, &purpose);
    }
    packer.pack_kinds(out);
    names::declare(out, "WordField", "A field of `words.txt`.", packer.field_names.iter().map(String::as_str));
    out.array("WORD_SETS", "Set", packer.sets.items);
    out.line(format!("pub static WORD_TEXT: &str = {:?};", packer.text));
}

impl Packer<'_> {
    fn text(&mut self, line: &str) -> usize {
        *self.offsets.entry(line.into()).or_insert_with(|| {
            self.text.extend([line, "\n"]);
            self.text.len() - line.len() - 1
        })
    }

    fn pack_values(&mut self, out: &mut Output) {
        let lines = lines("values.txt");
        let rows = Vec::from_iter(lines.iter().map(|line| columns::<3>(without_sources(line, self.listed))));
        let mut runs = Vec::new();
        for &[list, processors, all] in &rows {
            let set = self.sets.add(bit_set(&self.listed.set(processors)));
            let mut groups = vec![(0, Vec::new())];
            for name in all.split(", ") {
                match name.split_once('=').and_then(|(first, name)| Some((first.parse::<u8>().ok()?, name))) {
                    Some((first, name)) => groups.push((first, vec![name])),
                    None => groups.last_mut().expect("there is a first").1.push(name),
                }
            }
            for (first, group) in groups.into_iter().filter(|group| !group.1.is_empty()) {
                let list = names::variant_of(list);
                let text = self.text(&group.join(","));
                runs.push(format!(
                    "ValueRun {{ list: ValueList::{list}, processors: {set}, first: {first}, names: Line({text}) }}"
                ));
            }
        }
        out.array("VALUE_RUNS", "ValueRun", runs);
        names::declare(out, "ValueList", "A list of `values.txt`.", rows.iter().map(|row| row[0]));
    }

    fn heading(&mut self, row: &str) {
        let [name, processors, dwords, summary] = columns(row);
        let name = name.trim_matches(['[', ']']);
        let processors = self.listed.set(processors);
        let dwords = number(dwords) as u32;
        let kind = |name, summary| Kind { name, processors: processors.clone(), dwords, summary, runs: Vec::new() };
        let Some(stem) = name.strip_suffix('*') else { return self.kinds.push(kind(name.into(), summary.into())) };
        for (ending, half) in [("LO", "low"), ("HI", "high")] {
            self.kinds.push(kind([stem, ending].concat(), format!("The {half} bits of {summary}.")));
            self.field("DATA", "[31:0]", "hex", "the whole register");
        }
    }

    fn field(&mut self, name: &str, places: &str, values: &str, purpose: &str) {
        self.field_names.push(name.into());
        let field = names::variant_of(name);
        let values = source_of_values(values);
        let purpose = self.text(purpose);
        let mut kind = self.kinds.pop().expect("a heading comes first");
        for place in places.split(' ') {
            let (own_name, rest) = place.split_once('[').unwrap_or_else(|| panic!("`{place}` is not a place"));
            let (bits, limit) = rest.split_once(']').unwrap_or_else(|| panic!("`{place}` is not a place"));
            let processors = match limit.strip_prefix('@') {
                Some(limit) => &kind.processors & &self.listed.set(limit),
                None => kind.processors.clone(),
            };
            let set = self.sets.add(bit_set(&processors));
            let runs = runs(bits);
            let endings: &[&str] = if runs.len() == 3 { &["", "_MID", "_HI"] } else { &["", "_HI"] };
            let mut from = 0;
            for (index, bits) in runs.into_iter().enumerate() {
                let text = self.text(&[if own_name.is_empty() { name } else { own_name }, endings[index]].concat());
                let is_clear = |(other, set, _): &(std::ops::Range<u32>, Set, _)| {
                    set.is_disjoint(&processors) || other.end <= bits.start || bits.end <= other.start
                };
                assert!(kind.runs.iter().all(is_clear), "{name} overlaps another field of {}", kind.name);
                assert!(bits.end <= 32 * kind.dwords, "{name} lies outside {}", kind.name);
                let source = format!(
                    "WordRun {{ field: WordField::{field}, name: Line({text}), purpose: Line({purpose}), \
                     processors: {set}, lo: {}, width: {}, from: {from}, values: Values::{values} }}",
                    bits.start,
                    bits.len()
                );
                from += bits.len();
                kind.runs.push((bits, processors.clone(), source));
            }
        }
        self.kinds.push(kind);
    }

    fn pack_kinds(&mut self, out: &mut Output) {
        let mut runs = Vec::new();
        let mut rows = Vec::new();
        for (index, mut kind) in std::mem::take(&mut self.kinds).into_iter().enumerate() {
            out.line(format!("pub const {}_WORDS: u8 = {index};", kind.name.to_uppercase()));
            rows.push(format!(
                "WordRow {{ name: Line({}), summary: Line({}), processors: {}, dwords: {}, runs: ({}, {}) }}",
                self.text(&kind.name),
                self.text(&kind.summary),
                self.sets.add(bit_set(&kind.processors)),
                kind.dwords,
                runs.len(),
                kind.runs.len()
            ));
            kind.runs.sort_by_key(|run| run.0.start);
            runs.extend(kind.runs.into_iter().map(|run| run.2));
        }
        out.array("WORD_ROWS", "WordRow", rows);
        out.array("WORD_RUNS", "WordRun", runs);
    }
}

/// Reads `hi:lo,hi:lo`, and cuts it wherever a dword ends.
fn runs(bits: &str) -> Vec<std::ops::Range<u32>> {
    let mut runs = Vec::new();
    for range in bits.split(',') {
        let (hi, lo) = range.split_once(':').unwrap_or((range, range));
        let end = number(hi) as u32 + 1;
        let mut lo = number(lo) as u32;
        while lo < end {
            let stop = end.min(lo / 32 * 32 + 32);
            runs.push(lo..stop);
            lo = stop;
        }
    }
    runs
}

fn source_of_values(text: &str) -> String {
    for (mark, variant) in [("=", "Names"), ("|", "Flags"), ("2=", "Precisions")] {
        if let Some(list) = text.strip_prefix(mark) {
            return format!("{variant}(ValueList::{})", names::variant_of(list));
        }
    }
    for (mark, variant) in [("hex<<", "Hex"), ("u.", "Unsigned"), ("s.", "Signed")] {
        if let Some(bits) = text.strip_prefix(mark) {
            return format!("{variant}({})", number(bits));
        }
    }
    let (sum, factor) = text.split_once('*').unwrap_or((text, "1"));
    match sum {
        "-" => "Plain".into(),
        "hex" => "Hex(0)".into(),
        "" | "+1" => format!("Count {{ is_less_1: {}, shift: {} }}", sum == "+1", number(factor).ilog2()),
        _ => panic!("`{text}` is no kind of value"),
    }
}
