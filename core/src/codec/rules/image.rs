//! An image instruction's registers must be as many as its modifiers call for.

use super::Violation;
use crate::isa::{Form, ImageInfo, Kind, OpName, image_trait};
use crate::operand::Operands;
use crate::operand::image::{data_dwords, needed_address, needed_data, shape, total};
use alloc::{format, string::String};

/// An atomic's `dmask` for 32, 64 and 128 bits of data.
pub(crate) const DWORD_MASKS: [u32; 3] = [0x1, 0x3, 0xf];

/// LLVM applies the atomics' rule for `dmask` to samples without a result too.
pub(crate) fn masks_dwords(form: &Form) -> bool {
    let has_no_data = || form.iter().all(|slot| slot.kind != Kind::ImageData);
    form.image().is_some_and(|image| image.traits & image_trait::ATOMIC != 0 || has_no_data())
}

/// Whether the `dmask` of `form` cannot be 0.
pub(crate) fn needs_dmask(form: &Form) -> bool {
    masks_dwords(form) || form.image().is_some_and(|image| image.traits & image_trait::GATHER4 != 0)
}

pub(super) fn check(operands: &Operands, image: &ImageInfo) -> Option<Violation> {
    let broken = |operand: usize, describe| Some(Violation { operand, other: operand, describe });
    let has = |wanted: u16| image.traits & wanted != 0;
    if let Some(index) = operands.index_of(OpName::Dmask) {
        let mask = operands.values[index];
        if masks_dwords(operands.form()) && !DWORD_MASKS.contains(&mask) {
            return broken(index, |_, _, _| {
                "this takes `dmask:0x1`, `0x3` or `0xf`, for 32, 64 or 128 bits of data".into()
            });
        }
        if has(image_trait::GATHER4) && mask.count_ones() != 1 {
            return broken(index, |_, _, _| {
                "a gather reads one channel of four texels, so `dmask` must have exactly one bit set".into()
            });
        }
    }
    if let Some(index) =
        operands.index_of(OpName::Dim).filter(|&index| has(image_trait::MSAA) && operands.values[index] < 6)
    {
        return broken(index, |_, _, _| {
            "this reads the samples of a pixel, so `dim` must be 2D_MSAA or 2D_MSAA_ARRAY".into()
        });
    }
    if let Some((index, needed)) = operands.find_kind(Kind::ImageData).zip(needed_data(operands, image))
        && data_dwords(operands.values[index]) != needed
    {
        return broken(index, describe_data);
    }
    let (index, needed) = operands.find_kind(Kind::ImageAddress).zip(needed_address(operands, image))?;
    let fits = match *shape(operands.values[index]) {
        // LLVM accepts an oversized range, as older assemblers had no ranges of 5 to 7 registers.
        [8] if (5..=7).contains(&needed) => true,
        [16] => needed > 12,
        ref shape => total(shape) == needed,
    };
    if fits { None } else { broken(index, describe_address) }
}

fn describe_data(operands: &Operands, text: &str, _: &str) -> String {
    let needed = operands.form().image().and_then(|image| needed_data(operands, image)).unwrap_or(0);
    let dwords = operands.find_kind(Kind::ImageData).map_or(0, |index| data_dwords(operands.values[index]));
    format!("`dmask`, `d16` and `tfe` call for {needed} dwords of data, and {text} has {dwords}")
}

fn describe_address(operands: &Operands, text: &str, _: &str) -> String {
    let needed = operands.form().image().and_then(|image| needed_address(operands, image)).unwrap_or(0);
    let dwords = operands.find_kind(Kind::ImageAddress).map_or(0, |index| total(shape(operands.values[index])));
    format!("`dim` and `a16` call for {needed} dwords of address, and {text} has {dwords}")
}
