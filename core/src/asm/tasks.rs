//! What directives leave to be done once every label has its place.

use super::report::Report;
use super::resolve::{Fault, Resolver};
use super::state::State;
use crate::code::Image;
use crate::code::descriptor::{self, Settings};
use crate::code::linkage::Metadata;
use crate::code::marks::Bound;
use crate::isa::Target;
use crate::syntax::{Diagnostic, DiagnosticKind, Result, Value};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::ops::Range;
use hashbrown::HashMap;

/// `size` and `distance` are indices in [`State::nodes`].
#[derive(Clone, Debug)]
pub(super) enum Task {
    /// Give a symbol its size.
    Size {
        symbol: u32,
        size: u32,
    },
    /// Check that no edit has changed a distance.
    Keep {
        distance: u32,
        bound: Bound,
        reason: String,
    },
    /// Encode a descriptor whose settings came later.
    Descriptor(Vec<Setting>),
    Metadata {
        yaml: Arc<str>,
        is_pal: bool,
    },
    /// Record why nothing may move.
    Pin(String),
    /// Record why no code object can be written.
    Obstacle(String),
}

/// One line of `.amdhsa_kernel`.
#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub name: &'static str,
    pub value: Value,
    pub span: Range<usize>,
}

/// The sizes that `.size` gives, by symbol.
pub(super) type Sizes = HashMap<u32, u64>;

/// Encodes a descriptor. A fault that no setting is to blame for gets the span `whole`.
pub(super) fn encode(
    target: Target,
    settings: &[Setting],
    values: Vec<i64>,
    whole: Range<usize>,
) -> Result<[u8; descriptor::SIZE]> {
    let all = Settings(settings.iter().map(|setting| setting.name).zip(values).collect());
    all.encode(target).map_err(|(name, message)| {
        let span = settings.iter().find(|setting| setting.name == name).map_or(whole, |setting| setting.span.clone());
        Diagnostic::error(DiagnosticKind::OutOfRange, span, message)
    })
}

pub(super) fn run(state: &State, resolver: &mut Resolver<'_>, code: &mut Image, reports: &mut Vec<Report>) -> Sizes {
    let mut sizes = Sizes::new();
    let mut budget = super::limits::DiagnosticBudget::default();
    for &(piece, ref task) in &state.tasks {
        let mut number = |node, span: Range<usize>| {
            let sum = resolver.resolve_in(piece, 0, node).and_then(|sum| sum.constant().ok_or(Fault::of(sum)));
            sum.map_err(|fault| fault.error(state, span))
        };
        let result = match task {
            &Task::Size { symbol, size } => number(size, 0..0).map(|size| _ = sizes.insert(symbol, size as u64)),
            Task::Keep { distance, bound, reason } => number(*distance, 0..0).and_then(|now| keep(now, *bound, reason)),
            Task::Descriptor(settings) => {
                let values = settings.iter().map(|setting| match setting.value {
                    Value::Known(value) => Ok(value),
                    Value::Deferred(node) => number(node, setting.span.clone()),
                });
                values.collect::<Result<_>>().and_then(|values| {
                    let piece = state.piece(piece);
                    let bytes = encode(piece.target.unwrap_or(code.target()), settings, values, 0..0)?;
                    code.bytes[state.offset_in_image(piece)..].iter_mut().zip(bytes).for_each(|(to, from)| *to |= from);
                    Ok(())
                })
            }
            &Task::Metadata { ref yaml, is_pal } => {
                let is_in_source = state.piece(piece).expansion.is_none();
                code.linkage.metadata.push(Metadata { yaml: yaml.clone(), is_pal, origin: piece, is_in_source });
                Ok(())
            }
            Task::Pin(reason) => {
                code.linkage.pin.get_or_insert_with(|| (piece, reason.clone()));
                Ok(())
            }
            Task::Obstacle(reason) => {
                code.linkage.obstacles.push((piece, reason.clone()));
                Ok(())
            }
        };
        reports.extend(result.err().and_then(|error| budget.admit(*error)).map(|it| state.late_report(piece, it)));
    }
    sizes
}

fn keep(distance: i64, bound: Bound, reason: &str) -> Result<()> {
    let message = match (bound.miss(distance), bound) {
        (0, _) => return Ok(()),
        (moved, Bound::Exactly(_)) => {
            format!("an edit has moved code by {moved} bytes, but it must stay, since {reason}")
        }
        (_, Bound::AtLeast(_)) => format!("an edit has changed the order of code, but it must stay, since {reason}"),
    };
    let help = "change instructions only in their places, or make sure of that address yourself and delete these lines";
    Err(Diagnostic::error(DiagnosticKind::Symbol, 0..0, message).with_help(help))
}
