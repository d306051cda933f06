//! The bytes that leave a document, which are right or refused.

use super::assembly::Assembly;
use super::{Document, Item, Source};
use crate::asm::Program;
use crate::code::Shape;
use crate::formats::output::raw;
use crate::formats::paste::Layout;
use crate::formats::paste::moved::{self, Moves};
use crate::formats::{self, Fault, FileType, Output};
use crate::pace;
use crate::sorting::CompactSort;
use crate::syntax::{Diagnostic, DiagnosticKind, Level};
use alloc::{vec, vec::Vec};

/// The bytes of a document's items as raw code has them: with relocations filled in, and with the branches of a listing
/// mended where lines were inserted or deleted.
#[derive(Clone, Debug)]
pub struct FinalBytes {
    pub(super) bytes: Vec<u8>,
    errors: Vec<Diagnostic>,
    moves: Moves,
}

impl FinalBytes {
    /// The bytes of an item of the document.
    pub fn of(&self, item: Item<'_>) -> &[u8] {
        &self.bytes[item.code.extent()]
    }

    /// An error for each line whose bytes are missing or cannot be made right, in order.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }
}

impl Document {
    /// Writes the document as a file. A document with errors gives those, and so does one that this type cannot hold.
    pub fn save(&self, file_type: FileType) -> Result<Output, Vec<Diagnostic>> {
        match &self.source {
            Source::Assembly(assembly) => self.write(assembly, file_type),
            Source::Machine(_) if file_type == FileType::Raw => self.save_pasted_bytes(),
            Source::Machine(_) if self.has_assembly() => self.write(&self.as_assembly(), file_type),
            Source::Machine(_) => {
                let message = "a code object is made from assembly, and this is only machine code";
                Err(vec![*Diagnostic::error(DiagnosticKind::Syntax, 0..0, message)])
            }
        }
    }

    /// A listing, read by its text. Only that can give symbols, descriptors and metadata.
    fn as_assembly(&self) -> Assembly {
        pace::finish(Assembly::new(&self.text, Layout { shape: Shape::Assembly, ..self.layout }, &self.options))
    }

    fn save_pasted_bytes(&self) -> Result<Output, Vec<Diagnostic>> {
        let FinalBytes { bytes, errors, moves } = self.final_bytes();
        // The text has what aligns a kernel that an edit has moved.
        if moves.is_edited {
            let assembly = self.as_assembly();
            let agrees = assembly.mismatches.is_empty() && !assembly.program.has_errors();
            if agrees && assembly.program.code().size() > bytes.len() {
                return self.write(&assembly, FileType::Raw);
            }
        }
        let warnings = Vec::from_iter(moves.exits.first().map(|exit| exit.warning()));
        if errors.is_empty() { Ok(Output { bytes, warnings }) } else { Err(errors) }
    }

    fn write(&self, assembly: &Assembly, file_type: FileType) -> Result<Output, Vec<Diagnostic>> {
        let image = assembly.program.code();
        let is_foreign =
            file_type != FileType::Raw && self.layout.detected == Shape::Listing && image.linkage.header.is_none();
        let mut errors = errors_of(assembly);
        if errors.is_empty() && is_foreign {
            errors.extend(assembly.exits.iter().map(|exit| exit.error()));
        }
        if !errors.is_empty() {
            return Err(errors.into_iter().map(|error| self.within_line(error)).collect());
        }
        let locate =
            |faults: Vec<Fault>| Vec::from_iter(faults.into_iter().map(|it| self.locate(&assembly.program, it)));
        let mut output = formats::write(image, file_type, &self.options).map_err(locate)?;
        let lack = "this listing has no descriptors, metadata or data, so no driver will start its kernels";
        output.warnings.extend(is_foreign.then(|| lack.into()));
        output.warnings.extend(assembly.exits.first().map(|exit| exit.warning()));
        Ok(output)
    }

    /// Whether it has the text of its instructions, which a code object can be made from.
    pub fn has_assembly(&self) -> bool {
        matches!(self.shape(), Shape::Assembly | Shape::Listing)
    }

    /// The bytes to copy or to save.
    pub fn final_bytes(&self) -> FinalBytes {
        let image = self.code();
        let mut bytes = image.bytes.clone();
        let mut errors = match &self.source {
            Source::Assembly(assembly) => errors_of(assembly),
            // An illegal instruction in hex still has its bytes.
            Source::Machine(machine) => {
                let is_lost = |fault: &&Diagnostic| fault.level == Level::Error && self.items_on(fault.line).is_empty();
                machine.paste.faults.iter().filter(is_lost).cloned().collect()
            }
        };
        for (offset, fault) in raw::resolve(image, self.options.base.is_some(), &mut bytes) {
            errors.push(match &self.source {
                Source::Assembly(assembly) => self.locate(&assembly.program, fault),
                Source::Machine(machine) => self.error_on(machine.paste.line_at(offset), fault),
            });
        }
        let mut moves = Moves::default();
        if let (Source::Machine(machine), Shape::Listing) = (&self.source, self.shape()) {
            let offsets = &machine.paste.offsets;
            let place =
                |line: usize| (offsets[line]..offsets.get(line + 1).copied().unwrap_or(image.bytes.len()), true);
            moves = moved::follow(&self.text, self.layout, image, &place);
            moves.patch(&mut bytes);
            errors.append(&mut moves.faults);
        }
        errors.compact_sort_by_key(|error| error.line);
        FinalBytes { bytes, errors: errors.into_iter().map(|error| self.within_line(error)).collect(), moves }
    }

    fn locate(&self, program: &Program, fault: Fault) -> Diagnostic {
        let line = fault.origin.and_then(|origin| program.try_line_of(origin)).unwrap_or(0);
        self.error_on((line + fault.lines).min(self.line_count() - 1), fault)
    }

    fn error_on(&self, line: usize, fault: Fault) -> Diagnostic {
        let text = self.line(line);
        let span =
            text.len() - text.trim_start().len()..text.trim_end().len().max(text.len() - text.trim_start().len());
        Diagnostic { line, ..*Diagnostic::error(DiagnosticKind::Symbol, span, fault.message) }
    }
}

fn errors_of(assembly: &Assembly) -> Vec<Diagnostic> {
    let all = assembly.program.diagnostics().chain(assembly.mismatches.iter().cloned());
    all.filter(|diagnostic| diagnostic.level == Level::Error).collect()
}
