//! Runs a document's code, and finds the lines of its instructions.

use super::Document;
use crate::analysis::Function;
use crate::machine::{Dispatch, Place, Setup};
use alloc::{format, string::String, vec::Vec};

impl Document {
    /// Makes one of its [`functions`](Self::functions) ready to run. One with a descriptor is launched as a kernel. Any
    /// other runs as a wave in which `v0` counts the lanes.
    pub fn dispatch(&self, function: &Function, setup: Setup) -> Result<Dispatch, String> {
        if let Some(error) = self.missing_code() {
            return Err(format!("line {} has an error: {}", error.line + 1, error.message));
        }
        Dispatch::new(self.code(), self.final_bytes().bytes, function, setup)
    }

    /// The line of an instruction, counted from 0.
    pub fn line_of_place(&self, place: Place) -> Option<usize> {
        Some(self.line_of_byte(place.offset)? - 1)
    }

    /// The code that starts on a line.
    pub fn places_on(&self, line: usize) -> Vec<Place> {
        let items = self.items_on(line).filter_map(|index| self.item(index)).filter(|item| item.is_in_code());
        items.map(|item| Place { address: item.address(), offset: item.code.extent().start }).collect()
    }
}
