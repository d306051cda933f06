//! Factors the encodings found into opcodes, profiles, forms and operands, so that each fact stands once.

use super::form::Form;
use super::processors::Processor;
use super::rows::{Processors, Set};
use super::survey::{Found, Modes};
use super::table::{Table, spell_set};
use std::collections::BTreeMap;

const OPERANDS: &str = "The operands and modifiers of forms. Each kind has a file in core/src/operand.

    bits=V:FIELD     the value, from its bit V up, lies in FIELD. FIELD.L+N is N bits of it from bit L
    implied=N        bits of the value that are always set, and lie nowhere
    takes=           the classes of registers and constants, and the source modifiers, that it accepts
    values=N         a bit for each value from 0 to 31 that it accepts
    decimal=N        it prints in decimal up to N, and in hex above
    optional         it can be left out, and then has the value of default=, or 0
    always           it prints even so";

const FORMS: &str = "The ways to write and encode an instruction, apart from its mnemonic and its opcode.

    `suffix` is printed, and `accepts` may be typed. `assembles` and `decodes` list modes: 0 is wave32, 1 wave64,
    and 2 and 3 are the same with true16. `fixed` gives the set bits that no operand owns.
    `tied_first` and `tied_second` mark an operand that is both a result and a source.";

fn or_dash(text: &str) -> &str {
    if text.is_empty() { "-" } else { text }
}

/// The forms of one mnemonic on one processor, each with its opcode.
type Profile<'a> = BTreeMap<(&'a Form, u32), Modes>;

struct Tables {
    operands: Table,
    properties: Table,
    images: Table,
    forms: Table,
}

impl Tables {
    fn form(&mut self, form: &Form, modes: Modes, all_modes: u8) -> String {
        let spell = |set: u8| match set {
            _ if set == all_modes => "all".into(),
            _ => (0..4).filter(|mode| set >> mode & 1 == 1).map(|mode| mode.to_string()).collect::<String>(),
        };
        let mut operands = String::new();
        for (after_comma, row) in &form.operands {
            operands += if *after_comma { ", " } else { " " };
            operands += &self.operands.named_row(row.split(' ').nth(1).unwrap_or_default(), row.clone());
        }
        let mut flag = |flag: &String| match flag.strip_prefix("image=") {
            Some(facts) => self.images.named_row("image", facts.into()),
            None => flag.clone(),
        };
        let flags = form.flags.iter().map(&mut flag).collect::<Vec<_>>().join(",");
        let properties = format!("{:#018x} {}", form.tsflags, form.properties);
        let properties = self.properties.named_row("p", properties);
        let columns = [
            &form.suffix,
            &form.accepts,
            &spell(modes.assembles),
            &spell(modes.decodes),
            &properties,
            &flags,
            &form.fixed,
        ];
        self.forms.named_row(&form.format, format!("{}{operands}", columns.map(|text| or_dash(text)).join(" ")))
    }
}

pub fn tables(found: &[Found], processors: &[Processor], listed: &Processors) -> [Table; 6] {
    // Opcodes for one wave size often differ in nothing else, and merge here.
    let mut by_mnemonic: BTreeMap<&str, BTreeMap<usize, Profile>> = BTreeMap::new();
    for Found { encoding, modes, .. } in found {
        for (&processor, new) in modes {
            let forms = by_mnemonic.entry(&encoding.mnemonic).or_default().entry(processor).or_default();
            let modes = forms.entry((&encoding.form, encoding.op)).or_default();
            *modes = Modes { assembles: modes.assembles | new.assembles, decodes: modes.decodes | new.decodes };
        }
    }
    let mut tables = Tables {
        operands: Table::new("operands", OPERANDS, "name kind word attributes"),
        properties: Table::new(
            "properties",
            "TSFlags, and the properties of the pseudo instruction.",
            "name tsflags properties",
        ),
        images: Table::new(
            "images",
            "Image instructions: their traits, and the dwords of their data and addresses.",
            "name traits data addresses",
        ),
        forms: Table::new("forms", FORMS, "name suffix accepts assembles decodes properties flags fixed operands"),
    };
    let mut profiles = Table::new(
        "profiles",
        "The forms of an opcode in the order they are tried, each with what it adds to the opcode.",
        "name forms",
    );
    let mut opcodes = Table::new(
        "opcodes",
        "Each mnemonic's opcode and profile. A processor is in at most one row of a mnemonic.",
        "mnemonic opcode profile processors",
    );
    for (mnemonic, by_processor) in by_mnemonic {
        let mut rows: Vec<(String, Set)> = Vec::new();
        for (processor, forms) in by_processor {
            let all_modes = processors[processor].modes().iter().fold(0, |set, mode| set | 1 << mode);
            let Some(&(first, op)) = forms.keys().next() else { continue };
            let entry = |(&(form, own), &modes): (&(&Form, u32), &Modes)| match i64::from(own) - i64::from(op) {
                0 => tables.form(form, modes, all_modes),
                delta => format!("{}@{delta}", tables.form(form, modes, all_modes)),
            };
            let profile =
                profiles.named_row(&first.format.to_lowercase(), forms.iter().map(entry).collect::<Vec<_>>().join(" "));
            let row = format!("{mnemonic} {op} {profile}");
            match rows.iter_mut().find(|known| known.0 == row) {
                Some(known) => _ = known.1.insert(processor),
                None => rows.push((row, Set::from([processor]))),
            }
        }
        for (row, set) in rows {
            opcodes.row(format!("{row} {}", spell_set(listed, &set)));
        }
    }
    [tables.operands, tables.properties, tables.images, tables.forms, profiles, opcodes]
}
