//! Tests of the whole-program assembler.

mod edits;
mod limits;
mod llvm;
mod reports;
mod targets;

use std::sync::Arc;
use wavebits_core::asm::{Program, assemble};
use wavebits_core::code::{Includes, Options};
use wavebits_core::{Diagnostic, Target};

struct Files(&'static [(&'static str, &'static str)]);

impl Includes for Files {
    fn read(&self, name: &str, from: &str) -> Result<Option<(String, String)>, String> {
        match name {
            "locked" => Err("permission denied".into()),
            "./long" => Ok(Some((format!("./{from}"), format!(";{}\n.include \"./long\"", " ".repeat(4 << 20))))),
            _ => Ok(self.0.iter().find(|file| file.0 == name).map(|file| (name.into(), file.1.into()))),
        }
    }
}

fn options(mcpu: &str) -> Options {
    let mut options = Options::from(Target::new(mcpu, "").unwrap());
    options.includes = Some(Arc::new(Files(&[
        ("macros.inc", ".macro put n\n.byte \\n\n.endm\n.byte 1\n"),
        ("outer.inc", ".include \"bad.inc\"\n"),
        ("bad.inc", ".byte 1\n.byte 256\n"),
        ("self.inc", ".byte 1\n.include \"self.inc\"\n"),
        ("blob", "abcdef"),
    ])));
    options
}

fn gfx900(source: &str) -> Program {
    assemble(source, &options("gfx900"))
}

fn messages(program: &Program) -> Vec<String> {
    program.diagnostics().map(|diagnostic| diagnostic.message).collect()
}

/// The text that a diagnostic underlines.
fn underlined<'a>(program: &'a Program, diagnostic: &Diagnostic) -> &'a str {
    &program.source().split('\n').nth(diagnostic.line).unwrap()[diagnostic.span.clone()]
}
