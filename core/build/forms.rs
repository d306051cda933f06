//! Packs `forms.txt` with what it refers to.

use crate::formats::{mask, words};
use crate::output::{Output, Pool, byte, union};
use crate::processors::modes;
use crate::rows::{Field, Format, SUFFIXES, number};
use crate::{slots::Slots, table};
use std::collections::HashMap;

pub struct Forms<'a> {
    formats: &'a [Format],
    rows: HashMap<String, Vec<String>>,
    properties: Vec<Vec<String>>,
    images: Vec<Vec<String>>,
    placed: HashMap<(String, usize), usize>,
    slots: Slots,
    forms: Pool,
    lists: Pool,
    patterns: Pool,
}

impl<'a> Forms<'a> {
    pub fn read(formats: &'a [Format]) -> Self {
        Self {
            formats,
            rows: table("generated/forms.txt").into_iter().map(|row| (row[0].clone(), row)).collect(),
            properties: table("generated/properties.txt"),
            images: table("generated/images.txt"),
            placed: HashMap::new(),
            slots: Slots::read(),
            forms: Pool::default(),
            lists: Pool::default(),
            patterns: Pool::default(),
        }
    }

    /// The number of the form for the row `name` on `processor`.
    pub fn place(&mut self, name: &str, processor: usize) -> usize {
        let is_its =
            |format: &Format| format.processors.contains(&processor) && name.split('.').next() == Some(&format.name);
        let format = self.formats.iter().position(is_its).unwrap_or_else(|| panic!("{name} has no format"));
        if !self.placed.contains_key(&(name.into(), format)) {
            let form = self.form(name, format);
            self.placed.insert((name.into(), format), self.forms.add(form));
        }
        self.placed[&(name.into(), format)]
    }

    fn form(&mut self, name: &str, index: usize) -> String {
        let row = &self.rows[name];
        let format = &self.formats[index];
        let mut free = mask(format, Field::is_opcode) | (!0u128).checked_shl(8 * format.size).unwrap_or(0);
        let mut list = Vec::new();
        let mut after_comma = false;
        let operands = || row[8..].iter().map(|operand| operand.trim_end_matches(','));
        for operand in &row[8..] {
            let (slot, owned) = self.slots.place(operand.trim_end_matches(','), format);
            list.push(format!("SlotId({})", slot | usize::from(after_comma) << 15));
            free |= owned;
            after_comma = operand.ends_with(',');
        }
        let open = (free & mask(format, |field| field.selects_form)).count_ones();
        let mut fixed = format.pattern().1;
        for (field, value) in row[7].split(',').filter_map(|setting| setting.split_once('=')) {
            fixed |=
                (number(value) as u128) << format.field(field).map_or_else(|| number(field) as u32, |field| field.lo);
        }
        let suffix =
            |text: &str| SUFFIXES.iter().position(|suffix| *suffix == text.trim_matches('-')).expect("a known suffix");
        let (images, mut flags): (Vec<&str>, Vec<&str>) =
            row[6].split(',').partition(|flag| flag.starts_with("image."));
        flags.extend(operands().any(|operand| self.slots.is_picky(operand)).then_some("chosen_by_value"));
        let has = |kind: &str| operands().any(|operand| self.slots.kind(operand) == kind);
        flags.extend((has("constant") || !images.is_empty()).then_some("trails"));
        flags.extend(has("branch").then_some("branches"));
        flags.extend((format.name == "VOPD3").then_some("shadowed"));
        let vgpr_msb = vgpr_msb(&row[8..], &format.name);
        let find =
            |table: &[Vec<String>], name: &str| table.iter().position(|row| row[0] == name).expect("a known row");
        let pattern = format!("Pattern {{ fixed: {}, free: {}, open_selectors: {open} }}", words(fixed), words(free));
        format!(
            "[{format}, {suffix}, {accepts}, {assembles}, {decodes}, {slot_count}, {first_slot}, {properties}, {flags}, \
             {image}, {pattern}, {vgpr_msb}]",
            format = byte(index),
            suffix = suffix(&row[1]),
            accepts = byte(row[2].split(',').fold(1, |set, text| set | 1 << suffix(text))),
            assembles = modes(&row[3]),
            decodes = modes(&row[4]),
            slot_count = byte(list.len()),
            first_slot = self.lists.add_run(list.clone()),
            properties = find(&self.properties, &row[5]),
            flags = union("form_flag", flags),
            image = images.first().map_or(0, |name| find(&self.images, name) + 1),
            pattern = self.patterns.add(pattern),
        )
    }

    pub fn pack(self, out: &mut Output) {
        out.line(format!("pub const SUFFIXES: [&str; {}] = {SUFFIXES:?};", SUFFIXES.len()));
        out.columns("FORM_COLUMNS", 12, &self.forms.items);
        out.array("SLOT_LISTS", "SlotId", self.lists.items);
        out.array("PATTERNS", "Pattern", self.patterns.items);
        self.slots.pack(out);

        let mut shapes = Pool::default();
        let images = self.images.iter().map(|row| {
            let (extra, traits) = row[1].split_once(',').unwrap_or((&row[1], ""));
            let data: u32 = row[2].split(',').map(|dwords| 1 << number(dwords)).sum();
            let addresses: Vec<_> =
                row[3].split(',').map(|shape| shapes.add(format!("&[{}]", shape.replace('+', ",")))).collect();
            let extra = extra.trim_start_matches("extra=");
            let traits = union("image_trait", traits.split(','));
            format!(
                "ImageInfo {{ extra_arguments: {extra}, traits: {traits}, data: {data}, addresses: &{addresses:?} }}"
            )
        });
        out.array("IMAGES", "ImageInfo", images);
        out.array("ADDRESS_SHAPES", "&[u8]", shapes.items);
    }
}

/// For each field of `s_set_vgpr_msb` from the lowest, four bits: the place of the operand that it extends, or 15.
fn vgpr_msb(operands: &[String], format: &str) -> u16 {
    let words: Vec<&str> = operands.iter().filter_map(|name| name.split(['.', 'X', 'Y']).next()).collect();
    let fields: [&[&str]; 4] = match format {
        "VBUFFER" => [&["vaddr"], &[], &[], &["vdata"]],
        // The constant of `v_fmamk_f32` is the second source, so the register after it is the third.
        _ if words.get(2) == Some(&"imm") => [&["src0"], &[], &["src1", "vsrc1"], &["vdst"]],
        _ => [&["src0", "addr", "vaddr"], &["src1", "vsrc1", "data0", "vdata"], &["src2", "vsrc2", "data1"], &["vdst"]],
    };
    let place = |names: &[&str]| words.iter().position(|word| names.contains(word)).unwrap_or(15) as u16;
    fields.into_iter().rev().fold(0, |places, names| places << 4 | place(names))
}
