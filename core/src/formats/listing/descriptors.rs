//! Lists kernel descriptors as blocks of `.amdhsa_kernel`, or else as data that names its kernel.

use super::keep::keep_distance;
use super::labels::Scope;
use super::plan::{Plan, Rank};
use super::references;
use crate::code::descriptor::{self, ENTRY, SIZE, SUFFIX, Settings};
use crate::code::header::Header;
use crate::code::image::RegionKind;
use crate::code::{RelocationKind, Symbol};
use crate::isa::Processor;
use alloc::{format, string::String, vec::Vec};
use hashbrown::HashSet;
use object::elf::{self};

/// What the blocks of `.amdhsa_kernel` give, so that no other line does.
#[derive(Default)]
pub(super) struct Defined {
    /// By their indices.
    pub symbols: HashSet<usize>,
    /// The kernels that they make protected, by their indices.
    pub protected: HashSet<usize>,
    /// By their offsets.
    pub relocations: HashSet<usize>,
}

pub(super) fn add(plan: &mut Plan<'_>) -> Defined {
    let image = plan.image;
    let mut defined = Defined::default();
    for (index, region) in image.regions.iter().enumerate() {
        if let (RegionKind::Descriptor, Ok(bytes)) = (region.kind, image.bytes[image.extent(index)].try_into())
            && !plan.is_excerpt
            && (plan.is_cut || plan.has_section(region.section))
        {
            add_descriptor(plan, index, bytes, &mut defined);
        }
    }
    defined
}

/// The section of the code that the descriptor at `start` leads to, and the offset there.
fn entry(plan: &Plan<'_>, start: usize, bytes: &[u8; SIZE]) -> Option<(usize, u64)> {
    let image = plan.image;
    match image.notes_in(start..start + SIZE) {
        [] => {
            let distance = u64::from_le_bytes(*bytes[ENTRY..].first_chunk()?);
            references::locate(plan, start, image.address_of(start).wrapping_add(distance))
        }
        [(at, note)] if *at == start + ENTRY => {
            let relocation = note.relocation().filter(|relocation| relocation.kind == RelocationKind::REL64)?;
            let (section, offset) = relocation.place?;
            Some((section, offset.wrapping_add_signed(relocation.addend).wrapping_sub(ENTRY as u64)))
        }
        _ => None,
    }
}

fn add_descriptor(plan: &mut Plan<'_>, region: usize, bytes: &[u8; SIZE], defined: &mut Defined) {
    let image = plan.image;
    let start = image.regions[region].start;
    let target = image.regions[region].target;
    let Some((section, offset)) =
        entry(plan, start, bytes).filter(|&(section, offset)| offset <= image.size_of(section))
    else {
        return;
    };
    let code = image.bytes_of(section).start + offset as usize;
    if !plan.is_cut
        && descriptor::has_prologue(target.processor(), bytes)
        && offset + descriptor::PRELOAD_PROLOGUE as u64 <= image.size_of(section)
    {
        let reason = "the firmware starts the kernel there once it has preloaded its arguments";
        keep_distance(plan, section, offset as i64, descriptor::PRELOAD_PROLOGUE as i64, reason);
    }
    let is_spelled = |index: usize| plan.labels.name(index).trim_matches('"') == image.symbols[index].name;
    let named = |at: usize| image.symbols_at(at).take(16).filter(move |&index| is_spelled(index));
    let is_pair = |own: &Symbol, kernel: &Symbol| {
        own.name.strip_suffix(SUFFIX) == Some(&kernel.name)
            && (own.section(), kernel.section()) == (Some(image.regions[region].section), Some(section))
            && own.declaration.binding == kernel.declaration.binding
            && kernel.declaration.visibility == descriptor::kernel_visibility(own.declaration.visibility)
            // In a section before the kernel's, the directive would not see how that is declared.
            && kernel.offset < own.offset
    };
    let pairs = named(start).flat_map(|own| named(code).map(move |kernel| (own, kernel)));
    let pair = pairs.into_iter().find(|&(own, kernel)| is_pair(&image.symbols[own], &image.symbols[kernel]));
    let is_hsa = image.linkage.header.is_some_and(Header::has_descriptors);
    if let Some(((own, kernel), settings)) = pair.filter(|_| is_hsa).zip(Settings::of(target, bytes)) {
        let mut text = format!("\t.amdhsa_kernel {}\n", plan.labels.name(kernel));
        // An editor is narrow, and the names are long.
        let indent = if plan.style.is_some() { "\t\t" } else { "\t" };
        text.extend(settings.0.iter().map(|(name, value)| format!("{indent}.amdhsa_{name} {value}\n")));
        plan.add(plan.spot(start), Rank::Bytes(SIZE), text + "\t.end_amdhsa_kernel");
        defined.symbols.insert(own);
        defined.protected.extend((image.symbols[own].declaration.visibility == elf::STV_DEFAULT).then_some(kernel));
        defined.relocations.insert(start + ENTRY);
    } else if plan.can_name(section, offset as i64) {
        let (label, distance) = plan.name(section, offset as i64, Scope::Fixed);
        let text = format!("\t.quad {label}@rel64{:+}", distance + ENTRY as i64);
        plan.add(plan.spot(start + ENTRY), Rank::Bytes(8), text);
        defined.relocations.insert(start + ENTRY);
    }
}

/// Names the fields of a descriptor's dword that are not 0, or else the dword.
pub(super) fn describe_dword(processor: Processor, bytes: &[u8], offset: usize) -> String {
    let fields =
        || descriptor::fields(processor).filter(|field| field.bits.low / 32 == offset / 4 && bytes.len() == SIZE);
    let set = fields().filter(|field| field.bits.read(bytes) != 0);
    let values: Vec<String> = set.map(|field| format!("{} = {}", field.name, field.bits.read(bytes))).collect();
    let name = descriptor::dword_name(offset).or(fields().next().map(|field| field.name)).unwrap_or("reserved");
    if values.is_empty() { name.into() } else { values.join(", ") }
}
