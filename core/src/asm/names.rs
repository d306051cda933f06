//! The names that a program defines.

use super::Program;
use super::symbols::{Binding, Entry};

pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub kind: NameKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NameKind {
    Label,
    /// With its value, if it has the same constant one throughout.
    Symbol(Option<i64>),
    Macro,
}

impl Program {
    /// In the order in which the source first mentions them.
    pub(crate) fn names(&self) -> impl Iterator<Item = Name<'_>> {
        let symbols = &self.state.symbols;
        let kind = move |symbol: &Entry| match symbol
            .versions
            .last()
            .map(|&last| symbols.definitions[last as usize].binding)
        {
            _ if symbol.as_macro.is_some() => Some(NameKind::Macro),
            Some(Binding::Label(_)) => Some(NameKind::Label).filter(|_| !symbol.is_numeric()),
            Some(Binding::Constant(value)) if symbol.versions.len() == 1 => Some(NameKind::Symbol(Some(value))),
            binding => (binding.is_some() || symbol.is_declared).then_some(NameKind::Symbol(None)),
        };
        symbols.iter().filter_map(move |symbol| Some(Name { text: &symbol.name, kind: kind(symbol)? }))
    }

    /// Whether the source mentions a symbol, a macro or a section of this name.
    pub(crate) fn has_symbol(&self, name: &str) -> bool {
        self.state.symbols.find(name).is_some()
    }

    /// The line of the last label of code at `address`. It may be one such as `1:`.
    pub(crate) fn line_of_label(&self, address: u64) -> Option<usize> {
        self.state.symbols.definitions.iter().rev().find_map(|definition| {
            let Binding::Label(mark) = definition.binding else { return None };
            let piece = self.state.piece(mark.piece);
            (self.state.section(piece).is_code && self.state.address(piece) == address)
                .then(|| self.line_of(mark.piece))
        })
    }
}
