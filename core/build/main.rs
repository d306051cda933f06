//! Packs the text tables into static arrays.

mod corrections;
mod formats;
mod forms;
mod names;
mod opcodes;
mod output;
mod phrases;
mod processors;
mod properties;
mod rows;
mod set;
mod slots;
mod traits;

use std::{env, fs, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=tables");
    let folder = Path::new("tables");
    let listed = rows::Processors::read(folder);
    let formats = rows::Format::read_all(folder, &listed);
    let mut out = output::Output::default();
    out.line(format!("pub const PROCESSOR_COUNT: usize = {};", listed.names.len()));
    processors::pack(&mut out, folder, &listed);
    phrases::pack(&mut out, folder, &listed);
    let mut forms = forms::Forms::read(folder, &formats);
    let mnemonics = opcodes::pack(&mut out, folder, &listed, &mut forms);
    properties::pack(&mut out, folder, &listed, &mnemonics);
    forms.pack(&mut out);
    formats::pack(&mut out, folder, &formats, &listed);
    let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("tables.rs");
    fs::write(path, out.source).expect("OUT_DIR is writable");
}
