//! Packs what is known of each processor: its facts, its features and the names that its operands can hold.

use crate::output::{Output, bit_set, constant};
use crate::rows::{Processors, number};
use crate::table;
use std::collections::BTreeMap;

/// A set of modes, from its digits.
pub fn modes(digits: &str) -> u8 {
    if digits == "all" { 15 } else { digits.chars().filter_map(|digit| digit.to_digit(4)).map(|mode| 1 << mode).sum() }
}

pub fn pack(out: &mut Output, listed: &Processors) {
    let generations = listed.generations.iter().map(|generation| {
        let name = &generation.name;
        let representative = listed.index(&generation.representative);
        format!("GenerationRow {{ name: {name:?}, representative: {representative} }}")
    });
    out.array("GENERATIONS", "GenerationRow", generations);

    let products = table("products.txt");
    let names = table("generated/names.txt");
    let processor = |(index, row): (usize, Vec<String>)| {
        let registers = names.iter().filter(|name| name[0] == "register" && listed.set(&name[4]).contains(&index));
        let code = |wanted: &str| registers.clone().find(|name| name[1] == wanted).map_or(0, |name| number(&name[2]));
        let mut specials = [0u32; 8];
        for code in registers.clone().map(|name| number(&name[2])) {
            specials[code as usize / 32] |= 1 << (code % 32);
        }
        let m0 = code("m0");
        let null = code("null");
        let generation = listed.generations.iter().position(|generation| index <= generation.last);
        let products = products.iter().find(|products| listed.index(&products[0]) == index);
        format!(
            "ProcessorRow {{ name: {:?}, generation: {}, version: [{}], elf_machine: {}, sgprs: {}, ttmp0: {}, \
             ttmps: {}, m0: {m0}, null: {null}, specials: {specials:?}, modes: {}, is_generic: {}, \
             older_names: {:?}, products: {:?} }}",
            row[0],
            generation.expect("each processor has a generation"),
            row[1].replace('.', ","),
            row[2],
            row[3],
            row[4],
            row[5],
            modes(&row[6]),
            row[0].ends_with("-generic"),
            row[7..].join(" "),
            products.map_or(String::new(), |products| products[1..].join(" "))
        )
    };
    let rows = table("generated/processors.txt");
    out.array("PROCESSORS", "ProcessorRow", rows.into_iter().enumerate().map(processor));

    let limits = table("limits.txt");
    let limits_of =
        |index| limits.iter().rfind(|row| listed.set(&row[0]).contains(&index)).expect("each processor has limits");
    let source = |row: &Vec<String>| {
        let names = ["waves", "vgprs", "vgpr_block", "lds", "lds_block", "barriers", "lds_banks", "cache_line"];
        let fields = Vec::from_iter(names.iter().zip(&row[1..]).map(|(name, value)| format!("{name}: {value}")));
        format!("Limits {{ {} }}", fields.join(", "))
    };
    out.array("LIMITS", "Limits", (0..listed.names.len()).map(limits_of).map(source));

    let generics = table("generics.txt");
    let generics = generics.iter().map(|row| format!("({}, {})", listed.index(&row[0]), bit_set(&listed.set(&row[1]))));
    out.array("GENERICS", "(u8, Set)", generics);

    let features = table("generated/features.txt");
    out.array(
        "FEATURES",
        "(&str, Set)",
        features.iter().map(|row| format!("({:?}, HAS_{})", row[0], constant(&row[0]))),
    );
    for row in &features {
        out.line(format!("pub const HAS_{}: Set = {};", constant(&row[0]), bit_set(&listed.set(&row[1]))));
    }

    let mut groups: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for row in &names {
        let text = &row[1];
        let value = &row[2];
        let is_alias = row[3] == "alias";
        let set = bit_set(&listed.set(&row[4]));
        let name = format!("Name {{ text: {text:?}, value: {value}, is_alias: {is_alias}, processors: {set} }}");
        groups.entry(constant(&row[0])).or_default().push(name);
    }
    for (group, names) in groups {
        out.line(format!("pub static {group}_NAMES: Names = Names(&[{}]);", names.join(",\n")));
    }
}
