//! Lays out a kernel's arguments, with those that the runtime adds.

use super::input::Input;
use super::memory::{Buffer, LDS_APERTURE, Memory, OWN_ADDRESSES, SCRATCH_APERTURE};
use super::setup::Grid;
use super::start::QUEUE;
use crate::analysis::Argument;
use crate::spelling::all_of;
use alloc::{format, string::String, vec::Vec};

/// Buffers lie this far apart, so that a wrong index seldom leads into another.
const SPACING: u64 = 1 << 32;
const MOST_BUFFERS: usize = 200;
const LARGEST_SEGMENT: u64 = 1 << 20;

impl Grid {
    /// LLVM's `AMDGPUUsage` lists the kinds. Offsets, remainders and the runtime's buffers are 0.
    fn hidden(&self, kind: &str) -> u64 {
        let [groups, sizes] = [self.groups, self.group_size].map(|axes| axes.map(u64::from));
        let values = [
            ("hidden_block_count_x", groups[0]),
            ("hidden_block_count_y", groups[1]),
            ("hidden_block_count_z", groups[2]),
            ("hidden_group_size_x", sizes[0]),
            ("hidden_group_size_y", sizes[1]),
            ("hidden_group_size_z", sizes[2]),
            ("hidden_grid_dims", self.dimensions().into()),
            ("hidden_dynamic_lds_size", self.dynamic_lds.into()),
            ("hidden_private_base", SCRATCH_APERTURE >> 32),
            ("hidden_shared_base", LDS_APERTURE >> 32),
            ("hidden_queue_ptr", QUEUE),
        ];
        values.iter().find(|row| row.0 == kind).map_or(0, |row| row.1)
    }
}

/// Puts the buffers into `memory`, and returns the argument segment. `lds` grows by what the inputs ask for. Without
/// metadata, `declared` is `None`, and each input follows the one before at its natural alignment.
pub(super) fn lay_out(
    inputs: Vec<Input>,
    declared: Option<&[Argument]>,
    grid: &Grid,
    lds: &mut u32,
    memory: &mut Memory,
) -> Result<Vec<u8>, String> {
    let open = Vec::from_iter(declared.into_iter().flatten().filter(|argument| !argument.is_hidden()));
    if declared.is_some() && open.len() != inputs.len() {
        let names = Vec::from_iter(
            open.iter().enumerate().map(|(index, it)| format!("{} ({})", it.title(index), Input::example(it))),
        );
        let wanted = if names.is_empty() { "no arguments".into() } else { all_of(&names) };
        return Err(format!("the kernel takes {wanted}, but is given {}", inputs.len()));
    } else if inputs.len() > MOST_BUFFERS {
        return Err(format!("there are more arguments than the limit of {MOST_BUFFERS}"));
    }
    Input::check_total(&inputs)?;
    let mut segment = Vec::new();
    for (index, input) in inputs.into_iter().enumerate() {
        let argument = open.get(index);
        let name = argument.map_or(format!("argument {index}"), |argument| argument.title(index));
        let bytes = match input {
            Input::Value(bytes) => bytes,
            // A file can hold a structure.
            Input::Buffer(bytes) if argument.is_some_and(|it| it.size != 8 && it.size == bytes.len() as u64) => bytes,
            Input::Buffer(bytes) => {
                let mut buffer = Buffer::new(name.clone(), OWN_ADDRESSES.start + SPACING * index as u64, &bytes, true);
                buffer.argument = Some(index);
                let address = buffer.address;
                memory.add(buffer);
                address.to_le_bytes().into()
            }
            Input::Lds(size) => {
                let start = lds.checked_next_multiple_of(16).unwrap_or(u32::MAX);
                *lds = start.saturating_add(size);
                start.to_le_bytes().into()
            }
        };
        if let Some(argument) = argument.filter(|argument| argument.size != bytes.len() as u64) {
            let example = Input::example(argument);
            return Err(format!("{name} has {} bytes, but is given {}: try {example}", argument.size, bytes.len()));
        }
        let next = segment.len().next_multiple_of(bytes.len().next_power_of_two().min(8));
        put(&mut segment, argument.map_or(next as u64, |argument| argument.offset), &bytes)?;
    }
    for hidden in declared.into_iter().flatten().filter(|argument| argument.is_hidden()) {
        put(&mut segment, hidden.offset, &grid.hidden(&hidden.kind).to_le_bytes()[..hidden.size.min(8) as usize])?;
    }
    Ok(segment)
}

pub(super) fn put(segment: &mut Vec<u8>, offset: u64, bytes: &[u8]) -> Result<(), String> {
    let end = offset.saturating_add(bytes.len() as u64);
    if end > LARGEST_SEGMENT {
        return Err(format!("the arguments take more than the limit of {} MiB", LARGEST_SEGMENT >> 20));
    }
    segment.resize(segment.len().max(end as usize), 0);
    segment[offset as usize..end as usize].copy_from_slice(bytes);
    Ok(())
}
