//! The kinds of findings, and the names that pick some out.

use super::table::HAZARDS;
use crate::formats::printable;
use crate::spelling::{either, nearest};
use alloc::{format, string::String, vec, vec::Vec};

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindingKind {
    /// A wait for a counter is missing, too weak or too strict.
    Wait,
    /// Two instructions are too close.
    Hazard,
    /// A register lies outside the allocation, or has no value.
    Register,
    /// An LDS address lies outside the allocation.
    Lds,
    /// The metadata disagrees with the descriptor.
    Metadata,
    /// A wave goes where there is no instruction.
    Flow,
}

impl FindingKind {
    const ALL: [Self; 6] = [Self::Wait, Self::Hazard, Self::Register, Self::Lds, Self::Metadata, Self::Flow];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["wait", "hazard", "register", "lds", "metadata", "flow"][self as usize]
    }

    /// The rules that its findings can have, on any processor.
    pub(super) fn rules(self) -> Vec<&'static str> {
        match self {
            Self::Wait => vec!["read", "write", "source", "lds", "return", "vccz", "strict"],
            Self::Hazard => HAZARDS.iter().map(|row| row.name).collect(),
            Self::Register => vec!["allocation", "unwritten"],
            Self::Lds => vec!["allocation"],
            Self::Metadata => vec!["mismatch"],
            Self::Flow => vec!["middle", "end", "tangled"],
        }
    }

    /// Whether `name` stands for its findings of `rule`: as the kind, as the rule, or as `kind/rule`.
    pub(crate) fn is_called(self, rule: &str, name: &str) -> bool {
        name == self.name() || name == rule || name.split_once('/') == Some((self.name(), rule))
    }

    /// Refuses a name that no finding can have, since to ignore it would do nothing. A script's empty list passes.
    pub fn check_name(name: &str) -> Result<(), String> {
        if name.is_empty() || Self::ALL.iter().any(|kind| kind.rules().iter().any(|rule| kind.is_called(rule, name))) {
            return Ok(());
        }
        let kinds = Self::ALL.map(Self::name);
        let quoted = |names: &[&str]| either(&Vec::from_iter(names.iter().map(|name| format!("`{name}`"))));
        let known = kinds.into_iter().chain(Self::ALL.into_iter().flat_map(Self::rules));
        let advice = match &nearest(name.rsplit('/').next().unwrap_or(name), known)[..] {
            [] => format!("a kind is {}", quoted(&kinds)),
            close => format!("did you mean {}?", quoted(close)),
        };
        Err(format!("no finding has the kind or the rule `{}`: {advice}", printable(name)))
    }
}
