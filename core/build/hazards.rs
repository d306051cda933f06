//! Packs the tables of `check`: `classes.txt`, `counters.txt` and `hazards.txt`.

use crate::output::{Output, Pool, bit_set, constant, union, variant};
use crate::rows::{Processors, matches, number};
use crate::table;

/// `mnemonics` are in the order that numbers them.
pub fn pack(listed: &Processors, mnemonics: &[String]) -> Output {
    let mut out = Output::default();
    pack_classes(&mut out, mnemonics);
    let mut queues = Pool::default();
    out.array("ACCESSES", "Access", table("counters.txt").iter().map(|row| access(row, listed, &mut queues)));
    out.array("HAZARDS", "Hazard", table("hazards.txt").iter().map(|row| hazard(row, listed)));
    out
}

fn pack_classes(out: &mut Output, mnemonics: &[String]) {
    let flags = table("tsflags.txt");
    let flag = |name: &str| flags.iter().find(|row| row[3] == name).unwrap_or_else(|| panic!("no TSFlag `{name}`"));
    let mut constants = String::new();
    let mut by_flags = Vec::new();
    // For each mnemonic, the classes that it is in and those that it is left out of.
    let mut sets = vec![[0u128; 2]; mnemonics.len()];
    for (bit, row) in table("classes.txt").iter().enumerate() {
        constants +=
            &format!("#[doc = {:?}] pub const {}: u128 = 1 << {bit};\n", row[2..].join(" "), constant(&row[0]));
        let mut mask = 0u64;
        for member in row[1].split(',').filter(|member| *member != "-") {
            if let Some(name) = member.strip_prefix(':') {
                mask |= 1 << number(&flag(name)[0]);
                continue;
            }
            let pattern = member.trim_start_matches('!');
            assert!(mnemonics.iter().any(|name| matches(pattern, name)), "classes.txt: `{pattern}` matches nothing");
            for (_, set) in mnemonics.iter().zip(&mut sets).filter(|(name, _)| matches(pattern, name)) {
                set[usize::from(pattern != member)] |= 1 << bit;
            }
        }
        by_flags.extend((mask != 0).then(|| format!("({mask}, {bit})")));
    }
    out.line(format!("pub mod class {{ {constants} }}"));
    out.array("CLASS_NAMES", "&str", table("classes.txt").iter().map(|row| format!("{:?}", row[0])));
    out.array("FLAG_CLASSES", "(u64, u8)", by_flags);
    let mut pool = Pool::default();
    out.array("MNEMONIC_CLASSES", "u8", sets.iter().map(|set| pool.add(format!("{set:?}"))));
    out.array("CLASS_SETS", "[u128; 2]", pool.items);
}

/// Reads a list such as `valu,+trans,!dot`.
fn filter(text: &str) -> String {
    let marked = |mark| union("class", text.split(',').filter_map(|name| name.strip_prefix(mark)));
    let any = union("class", text.split(',').filter(|name| !name.starts_with(['+', '!'])));
    format!("Filter {{ any: {any}, all: {}, none: {} }}", marked('+'), marked('!'))
}

fn level(text: &str) -> String {
    format!("Level::{}", if text == "note" { "Info".into() } else { variant(text) })
}

fn access(row: &[String], listed: &Processors, queues: &mut Pool) -> String {
    let optional = |text: &str, value: String| if text == "-" { "None".into() } else { format!("Some({value})") };
    format!(
        "Access {{ instructions: {}, processors: {}, counter: Counter::{}, queue: {}, holds: Holds::{}, level: {}, rewrite: {} }}",
        filter(&row[0]),
        bit_set(&listed.set(&row[1])),
        variant(&row[2]),
        optional(&row[3], queues.add(row[2..4].join(" ")).to_string()),
        variant(&row[4]),
        level(&row[5]),
        optional(&row[6], level(&row[6])),
    )
}

fn side(text: &str) -> String {
    let (classes, roles) = text.split_once(':').unwrap_or((text, ""));
    format!("Side {{ instructions: {}, roles: {} }}", filter(classes), union("role", roles.split(',')))
}

fn distance(text: &str) -> String {
    let (amount, unit) = text.split_once(':').map_or((text, "None".into()), |(amount, class)| {
        (amount, format!("Some(class::{}.trailing_zeros() as u8)", constant(class)))
    });
    let digits = amount.trim_start_matches(['P', '+']);
    let adds_passes = amount.starts_with('P');
    format!(
        "Distance {{ amount: {}, adds_passes: {adds_passes}, unit: {unit} }}",
        if digits.is_empty() { "0" } else { digits }
    )
}

fn hazard(row: &[String], listed: &Processors) -> String {
    let terms = || row[6].split(';');
    let filters = |key| terms().filter_map(|term| term.strip_prefix(key)).map(filter).collect::<Vec<_>>().join(", ");
    format!(
        "Hazard {{ name: {:?}, processors: {}, files: {}, producer: {}, consumer: {}, distances: &[{}], until: &[{}], \
         across: &[{}], terms: {}, cure: Cure::{}, level: {}, source: {:?} }}",
        row[0],
        bit_set(&listed.set(&row[1])),
        union("file", row[2].split(',')),
        side(&row[3]),
        side(&row[4]),
        row[5].split(',').filter(|text| *text != "-").map(distance).collect::<Vec<_>>().join(", "),
        filters("until="),
        filters("across="),
        union("term", terms().filter(|term| !term.contains('='))),
        variant(&row[7]),
        level(&row[8]),
        row[9..].join(" "),
    )
}
