//! Packs `operands.txt`. A row becomes a slot for each layout of fields that it is used with.

use crate::output::{Output, Pool, union, variant};
use crate::rows::{Format, bit, number};
use crate::{names, table};
use std::collections::HashMap;

#[derive(Default)]
pub struct Slots {
    rows: HashMap<String, Vec<String>>,
    slots: Pool,
    runs: Pool,
}

impl Slots {
    pub fn read() -> Self {
        let rows = table("generated/operands.txt");
        Self { rows: rows.into_iter().map(|row| (row[0].clone(), row)).collect(), ..Self::default() }
    }

    /// The number of the slot for the row `name` in `format`, and the bits that it owns.
    pub fn place(&mut self, name: &str, format: &Format) -> (usize, u128) {
        let row = &self.rows[name];
        let (pairs, mut flags): (Vec<&str>, Vec<&str>) =
            row[3..].iter().map(|text| &text[..]).partition(|text| text.contains('='));
        let get = |key: &str| pairs.iter().find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
        let runs: Vec<_> =
            get("bits").into_iter().flat_map(|runs| runs.split(',')).map(|text| run(text, format)).collect();
        let mask = |&(_, lo, width): &(u32, u32, u32)| ((1u128 << width) - 1).checked_shl(lo).unwrap_or(0);
        let owned = runs.iter().fold(0, |owned, run| owned | mask(run));

        // Registers whose code cannot be read straight from its field take a slower path.
        let holds = |bit: u32| runs.iter().any(|&(from, _, width)| (from..from + width).contains(&bit));
        if row[1] == "register" {
            let shares_a_bit = owned.count_ones() < runs.iter().map(|run| run.2).sum();
            flags.extend(holds(bit::SCALAR).then_some("scalar_bit"));
            flags.extend(holds(bit::PRESENT).then_some("present_bit"));
            flags.extend(shares_a_bit.then_some("half_in_code"));
            flags.extend((row[2] == "vdstY" && !holds(0)).then_some("other_parity"));
            let source = format.fields.iter().any(|field| field.calls_literal && field.mask() & owned != 0);
            flags.extend(source.then_some("calls_literal"));
        }
        let bound =
            |key: &str, any: i32| get(key).map_or(0, |bound| if bound == "any" { any.into() } else { number(bound) });
        let slot = format!(
            "Slot {{ kind: Kind::{}, name: OpName::{}, flags: {}, constant: Type::{}, dwords: {}, takes: {}, \
             implied: {}, min: {}, max: {}, default: {}, decimal: {}, count: {}, runs: ({}, {}), first: {} }}",
            variant(&row[1]),
            names::variant_of(&row[2]),
            union("slot_flag", flags),
            variant(get("type").unwrap_or("i32")),
            get("dwords").filter(|&dwords| dwords != "wave").unwrap_or("0"),
            get("takes").map_or(get("values").unwrap_or("!0").into(), |classes| union("takes", classes.split(','))),
            get("implied").or(get("bias")).unwrap_or("0"),
            bound("min", i32::MIN),
            bound("max", i32::MAX),
            get("default").unwrap_or("0"),
            get("decimal").map_or("0", |limit| if limit == "all" { "255" } else { limit }),
            get("count").unwrap_or("0"),
            self.runs.add_run(runs.iter().map(source_of_run).collect()),
            runs.len(),
            source_of_run(runs.first().unwrap_or(&(0, 0, 0)))
        );
        (self.slots.add(slot), owned)
    }

    /// Whether the row refuses values that another form of the opcode may take: VGPRs from 128, or matrix formats.
    pub fn is_picky(&self, name: &str) -> bool {
        let has = |text: &str| self.rows[name].iter().any(|column| column.contains(text));
        has("takes=vgpr") && !has("high") && !has("half")
            || has("values=") && matches!(&self.rows[name][1][..], "number" | "named")
    }

    pub fn kind(&self, name: &str) -> &str {
        &self.rows[name][1]
    }

    pub fn pack(self, out: &mut Output) {
        let bits = [
            ("VECTOR", bit::VECTOR),
            ("ACC", bit::ACC),
            ("HIGH_HALF", bit::HIGH_HALF),
            ("NEG", bit::NEG),
            ("ABS", bit::ABS),
            ("SEXT", bit::SEXT),
            ("SCALAR", bit::SCALAR),
            ("PRESENT", bit::PRESENT),
        ];
        let masks = bits.map(|(name, bit)| format!("pub const {name}: u32 = 1 << {bit};"));
        out.line(format!("pub mod value_bit {{ {} }}", masks.concat()));
        out.array("SLOTS", "Slot", self.slots.items);
        out.array("RUNS", "Run", self.runs.items);
        let words = self.rows.values().map(|row| row[2].as_str());
        names::declare(out, "OpName", "The name of an operand, or the keyword of a modifier.", words);
    }
}

pub fn source_of_run((from, lo, width): &(u32, u32, u32)) -> String {
    format!("Run::new({from}, {lo}, {width})")
}

/// Reads `V:FIELD`, `V:FIELD.L+N` or `V:L+N` as the value's lowest bit, the instruction's, and the width.
fn run(text: &str, format: &Format) -> (u32, u32, u32) {
    let (from, place) = text.split_once(':').unwrap_or_else(|| panic!("`{text}` is no run of bits"));
    let field = |name| format.field(name).unwrap_or_else(|| panic!("{} has no field {name}", format.name));
    let (lo, width) = match place.split_once('+') {
        None => (field(place).lo, field(place).width),
        Some((start, width)) => match start.split_once('.') {
            Some((name, offset)) => (field(name).lo + number(offset) as u32, number(width) as u32),
            None => (number(start) as u32, number(width) as u32),
        },
    };
    (number(from) as u32, lo, width)
}
