//! The bytes that leave a document, which are right or refused.

use super::assembly::{self, Assembly};
use super::{Document, Item, Source};
use crate::asm::Program;
use crate::code::Shape;
use crate::formats::output::raw;
use crate::formats::paste::{Layout, moved};
use crate::formats::{self, Fault, FileType, Output};
use crate::syntax::{Diagnostic, DiagnosticKind, Level};
use alloc::{borrow::Cow, vec, vec::Vec};

/// The bytes of a document's items as raw code has them: with relocations filled in, and with the branches of a listing
/// mended where lines were inserted or deleted.
#[derive(Clone, Debug)]
pub struct FinalBytes {
    bytes: Vec<u8>,
    errors: Vec<Diagnostic>,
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
        let layout = Layout { shape: Shape::Assembly, ..self.layout };
        let assembly = match &self.source {
            Source::Assembly(assembly) => Some(Cow::Borrowed(&**assembly)),
            // Only text can give symbols, descriptors and metadata, or align a kernel that an edit has moved.
            Source::Machine(_) => {
                self.has_assembly().then(|| Cow::Owned(Assembly::new(&self.text, layout, &self.options)))
            }
        };
        if file_type == FileType::Raw && self.program().is_none() {
            let agrees = |it: &Assembly| it.mismatches.is_empty() && !it.program.has_errors();
            if !assembly.as_ref().is_some_and(|it| agrees(it) && it.program.code().size() > self.code().size()) {
                let FinalBytes { bytes, errors } = self.final_bytes();
                return if errors.is_empty() { Ok(Output { bytes, warnings: Vec::new() }) } else { Err(errors) };
            }
        }
        let Some(assembly) = assembly else {
            let message = "a code object is made from assembly, and this is only machine code";
            return Err(vec![*Diagnostic::error(DiagnosticKind::Syntax, 0..0, message)]);
        };
        let image = assembly.program.code();
        let is_foreign =
            file_type != FileType::Raw && layout.detected == Shape::Listing && image.linkage.header.is_none();
        let mut errors = errors_of(&assembly);
        if errors.is_empty() && is_foreign {
            errors = assembly::check_leaving(&self.text, layout, &assembly.program);
        }
        if !errors.is_empty() {
            return Err(errors.into_iter().map(|error| self.within_line(error)).collect());
        }
        let locate =
            |faults: Vec<Fault>| Vec::from_iter(faults.into_iter().map(|it| self.locate(&assembly.program, it)));
        let mut output = formats::write(image, file_type, &self.options).map_err(locate)?;
        let lack = "this listing has no descriptors, metadata or data, so no driver will start its kernels";
        output.warnings.extend(is_foreign.then(|| lack.into()));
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
        if let (Source::Machine(machine), Shape::Listing) = (&self.source, self.shape()) {
            let offsets = &machine.paste.offsets;
            let place =
                |line: usize| (offsets[line]..offsets.get(line + 1).copied().unwrap_or(image.bytes.len()), true);
            errors.extend(moved::follow(&self.text, self.layout, image, &place, false, &mut bytes));
        }
        errors.sort_by_key(|error| error.line);
        FinalBytes { bytes, errors: errors.into_iter().map(|error| self.within_line(error)).collect() }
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
