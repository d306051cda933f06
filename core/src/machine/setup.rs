//! What a run is given, and the grid that follows from that.

use super::input::Input;
use super::preset::Preset;
use crate::analysis::Function;
use crate::lanes::wave_size;
use alloc::{format, string::String, vec::Vec};

const LARGEST_GROUP: u64 = 1024;

/// What a run is given.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// How many workgroups there are in x, y and z. The default is one.
    pub groups: Option<[u32; 3]>,
    /// The default is the size that the metadata requires, or else its largest up to 256, or else one wave.
    pub group_size: Option<[u32; 3]>,
    /// Without the hidden ones. Code with no descriptor gets them in the first SGPRs.
    pub arguments: Vec<Input>,
    /// Bytes of LDS beyond the descriptor's.
    pub dynamic_lds: u32,
    /// They apply to every wave, after all else.
    pub presets: Vec<Preset>,
    /// The most instructions that all waves may run together.
    pub max_steps: Option<u64>,
}

/// Reads `4`, `4,2` or `4,2,1`.
pub fn parse_dimensions(text: &str) -> Result<[u32; 3], String> {
    let mut sizes = [1; 3];
    for (axis, part) in text.split([',', 'x', '×']).enumerate() {
        let size = part.trim().parse().ok().filter(|&size| size > 0 && axis < 3);
        sizes[axis.min(2)] = size.ok_or("expected one to three numbers above 0, such as 64 or 16,16")?;
    }
    Ok(sizes)
}

/// How many workgroups there are, and how large each is.
#[derive(Debug)]
pub(super) struct Grid {
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    pub dynamic_lds: u32,
}

impl Grid {
    pub fn new(function: &Function, setup: &Setup) -> Result<Self, String> {
        let metadata = function.metadata.as_ref().filter(|_| function.has_descriptor());
        let required = metadata.and_then(|it| it.required_workgroup_size).map(|sizes| sizes.map(|size| size as u32));
        let largest = metadata.and_then(|it| it.max_workgroup_size).filter(|&size| size > 0);
        let usual = largest.map_or(wave_size(function.target), |size| size.min(256) as u32);
        let group_size @ [x, y, z] = setup.group_size.or(required).unwrap_or([usual, 1, 1]);
        let groups = setup.groups.unwrap_or([1; 3]);
        let largest = largest.unwrap_or(LARGEST_GROUP).min(LARGEST_GROUP);
        let count = |sizes: [u32; 3]| sizes.iter().try_fold(1u64, |count, &size| count.checked_mul(size.into()));
        if let Some([x, y, z]) = required.filter(|&required| required != group_size) {
            Err(format!("the kernel requires workgroups of {x},{y},{z}"))
        } else if count(group_size).is_none_or(|items| items == 0 || items > largest) {
            Err(format!("a workgroup of {x},{y},{z} does not fit: the kernel allows 1 to {largest} work-items"))
        } else if count(groups).is_none_or(|count| count == 0)
            || (0..3).any(|axis| groups[axis].checked_mul(group_size[axis]).is_none())
        {
            Err("the grid must have from 1 to 2³² - 1 work-items in each dimension".into())
        } else {
            Ok(Self { groups, group_size, dynamic_lds: setup.dynamic_lds })
        }
    }

    pub fn dimensions(&self) -> u16 {
        1 + (0..3).rfind(|&axis| self.groups[axis] > 1 || self.group_size[axis] > 1).unwrap_or(0) as u16
    }
}
