//! An instruction's text, with the place that it branches to by name.

use super::graph::Graph;
use super::{jumps, report};
use crate::code::Image;
use crate::codec::Sink;
use crate::operand::Role;
use alloc::string::String;

/// Passes each piece of text on to a function.
pub(super) struct Pieces<'a>(pub &'a mut dyn FnMut(&str, Role));

impl Sink for Pieces<'_> {
    fn token(&mut self, text: &str, role: Role) {
        self.0(text, role);
    }
}

pub(crate) fn text(image: &Image, graph: &Graph, index: usize) -> String {
    let instruction = &graph.steps.all[index].instruction;
    let target = instruction.branch_offset().and_then(|_| {
        let name = match jumps::destination(image, &graph.steps, index) {
            jumps::Place::Outside => "(outside)".into(),
            place => report::name_of(image, &place)?,
        };
        Some((Role::Operand(instruction.operands().last()?.index), name))
    });
    let mut text = String::new();
    instruction.print(&mut Pieces(&mut |piece, role| {
        text += target.as_ref().filter(|target| target.0 == role).map_or(piece, |target| &target.1);
    }));
    text
}
