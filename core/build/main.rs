//! Packs the text tables into static arrays.

mod corrections;
mod formats;
mod forms;
mod hazards;
mod matrices;
mod meanings;
mod names;
mod opcodes;
mod output;
mod phrases;
mod processors;
mod properties;
mod rows;
mod slots;
mod traits;
mod words;

use std::{env, fs, path::Path};

const FOLDER: &str = "tables";

/// The rows of the table in the file `name`.
fn table(name: &str) -> Vec<Vec<String>> {
    rows::read(&Path::new(FOLDER).join(name))
}

/// The same, as it is written.
fn text(name: &str) -> String {
    fs::read_to_string(Path::new(FOLDER).join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn main() {
    println!("cargo::rerun-if-changed={FOLDER}");
    let folder = Path::new(FOLDER);
    let listed = rows::Processors::read(folder);
    let formats = rows::Format::read_all(folder, &listed);
    let mut out = output::Output::default();
    out.line(format!("pub const PROCESSOR_COUNT: usize = {};", listed.names.len()));
    processors::pack(&mut out, &listed);
    phrases::pack(&mut out, &listed);
    words::pack(&mut out, &listed);
    let mut forms = forms::Forms::read(&formats);
    let mnemonics = opcodes::pack(&mut out, &listed, &mut forms);
    properties::pack(&mut out, &listed, &mnemonics);
    matrices::pack(&mut out, &listed, &mnemonics);
    forms.pack(&mut out);
    formats::pack(&mut out, &formats, &listed);
    write("tables.rs", out);
    write("hazards.rs", hazards::pack(&listed, &mnemonics));
    let mnemonics = meanings::with_processors(&mnemonics, &table("generated/opcodes.txt"), &listed);
    write("meanings.rs", meanings::pack(&text("meanings.txt"), &listed, &mnemonics));
}

fn write(name: &str, out: output::Output) {
    let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(name);
    fs::write(path, out.source).expect("OUT_DIR is writable");
}
