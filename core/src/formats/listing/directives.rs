//! The lines of a listing that give its header, its sections and its symbols.

use super::descriptors::Defined;
use super::labels::{Scope, Spot, spell};
use super::plan::{Plan, Rank};
use crate::code::header::{Header, Os};
use crate::code::image::RegionKind;
use crate::code::marks::{BASE, KERNEL, Pragma};
use crate::code::section::{Attributes, FLAG_LETTERS, KIND_NAMES};
use crate::code::symbol::{
    BINDING_DIRECTIVES, Declaration, Place, STT_AMDGPU_HSA_KERNEL, TYPE_NAMES, VISIBILITY_DIRECTIVES,
};
use crate::code::{Symbol, descriptor};
use crate::formats::printable;
use crate::isa::Target;
use alloc::{format, string::String, string::ToString};
use hashbrown::HashSet;
use object::elf;

pub(super) fn add(plan: &mut Plan<'_>, defined: &Defined) {
    plan.head = head(plan);
    add_sections(plan);
    add_targets(plan);
    let image = plan.image;
    let is_whole = !plan.is_excerpt && !plan.is_cut;
    for (index, symbol) in image.symbols.iter().enumerate() {
        if defined.symbols.contains(&index) {
            add_alignment(plan, symbol);
        } else if defined.protected.contains(&index) {
            let declaration = Declaration { visibility: elf::STV_DEFAULT, ..symbol.declaration };
            add_label(plan, index, &Symbol { declaration, ..symbol.clone() });
        } else {
            add_label(plan, index, symbol);
        }
    }
    for (index, symbol) in (image.symbols.len()..).zip(&image.linkage.symbols).filter(|_| is_whole) {
        add_other_symbol(plan, index, symbol);
    }
    for block in image.linkage.metadata.iter().filter(|_| is_whole) {
        plan.tail += &super::notes::metadata_block(&block.yaml, block.is_pal);
    }
}

fn name_target(target: Target) -> String {
    Pragma::Target(&target.to_string()).to_string()
}

fn head(plan: &Plan<'_>) -> String {
    let image = plan.image;
    let target = image.target();
    let mut text = name_target(target);
    let is_placed = !plan.is_excerpt && image.sections.first().is_some_and(|first| first.attributes.is_placed);
    if let Some(first) = image.regions.first().filter(|first| first.address != 0 && plan.style.is_none() && !is_placed)
    {
        text += &format!("{BASE}{:#x}\n", first.address);
    }
    let Some(header) = image.linkage.header.filter(|_| !plan.is_excerpt) else { return text };
    if let Some(mut original) = image.linkage.original.clone() {
        original.file = printable(&original.file).into();
        text += &Pragma::Object(original).to_string();
    }
    if !image.linkage.omitted.is_empty() {
        text += &Pragma::Omits(&printable(&image.linkage.omitted.join(" "))).to_string();
    }
    if Header::new(header.os(), header.version(), target) != header {
        text += &Pragma::Header(header).to_string();
    }
    // `llvm-mc` has the directives of version 2 only for the other systems.
    if (header.os(), header.abi_version) != (Os::Hsa, 0) {
        text += &format!("\t.amdgcn_target \"{}\"\n", header.target_id(target));
    }
    text.extend(header.version().map(|version| format!("\t.amdhsa_code_object_version {version}\n")));
    text
}

fn add_sections(plan: &mut Plan<'_>) {
    let image = plan.image;
    let mut current = ".text";
    let mut seen = HashSet::new();
    for (index, section) in image.sections.iter().enumerate() {
        let regions = &image.regions
            [section.first_region..image.sections.get(index + 1).map_or(image.regions.len(), |it| it.first_region)];
        let Some(name) = section.name.as_deref() else { continue };
        if plan.is_excerpt && !regions.iter().any(|region| plan.has_region(region))
            || !plan.is_excerpt && !plan.has_section(index)
        {
            continue;
        }
        // Pastes and excerpts go on in a section that they had before, but in an object each is one of its own.
        let is_own = image.linkage.header.is_some() && !plan.is_excerpt;
        let unique = (is_own && !seen.insert((name, &section.attributes.group))).then_some(index);
        let is_new = is_own || name != current;
        current = name;
        let mut text = if is_new {
            format!("\n\t{}\n", directive(plan, name, &section.attributes, unique))
        } else {
            String::new()
        };
        if section.attributes.is_placed && !plan.is_excerpt {
            text += &Pragma::At(section.address).to_string();
        }
        if section.attributes.alignment > if name == ".text" { 4 } else { 1 } && !plan.is_excerpt {
            text += &alignment(section.attributes.alignment);
        }
        let spot = Spot { offset: section.start, section: index };
        plan.add(spot, Rank::Section, text);
        if section.attributes.zeros > 0 {
            plan.add(spot, Rank::Keep, format!("\t.zero {}\n", section.attributes.zeros));
        }
    }
}

fn alignment(bytes: u64) -> String {
    format!("\t.p2align {}\n", bytes.ilog2())
}

fn directive(plan: &mut Plan<'_>, name: &str, attributes: &Attributes, unique: Option<usize>) -> String {
    if name == ".text" && attributes.group.is_none() && unique.is_none() {
        return name.into();
    }
    let mut quote = |name: &str| match spell(name) {
        _ if name.starts_with('.')
            && name.len() > 1
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"._".contains(&it)) =>
        {
            name.into()
        }
        Some(name) => name.into_owned(),
        None => {
            plan.obstacle.get_or_insert_with(|| format!("no assembler takes the name `{name:.256}`"));
            super::identifier(name)
        }
    };
    let letters: String = FLAG_LETTERS.iter().filter(|row| attributes.flags.contains(row.1)).map(|row| row.0).collect();
    let kind = KIND_NAMES.iter().find(|row| row.1 == attributes.kind).map_or("progbits", |row| row.0);
    let mut text = format!(".section {},\"{letters}\",@{kind}", quote(name));
    text.extend(attributes.flags.contains(elf::SHF_MERGE).then(|| format!(",{}", attributes.entry_size)));
    if let Some((signature, is_comdat)) = &attributes.group {
        text += &format!(",{}{}", quote(signature), if *is_comdat { ",comdat" } else { "" });
    }
    text.extend(unique.map(|number| format!(",unique,{number}")));
    text
}

fn add_targets(plan: &mut Plan<'_>) {
    let mut target = plan.image.target();
    for region in plan.image.regions.iter().filter(|region| region.kind == RegionKind::Code) {
        if core::mem::replace(&mut target, region.target) != target && region.start < plan.scan.end {
            plan.add(
                Spot { offset: region.start, section: region.section },
                Rank::Target,
                format!("\n{}", name_target(target)),
            );
        }
    }
}

/// Keeps a kernel, a descriptor or an object as well aligned as it is, whatever is inserted before it.
fn add_alignment(plan: &mut Plan<'_>, symbol: &Symbol) {
    let Some(section) = symbol.section() else { return };
    let home = &plan.image.sections[section];
    let needed = match symbol.declaration.kind {
        _ if symbol.is_kernel => descriptor::ENTRY_ALIGNMENT,
        _ if symbol.name.ends_with(descriptor::SUFFIX) => descriptor::ALIGNMENT,
        elf::STT_OBJECT => symbol.size.clamp(1, 1 << 31).next_power_of_two(),
        _ => return,
    };
    let offset = (symbol.offset - home.start) as u64;
    let kept = needed.min(home.attributes.alignment).min(offset & offset.wrapping_neg());
    if kept > if home.attributes.is_code() { 4 } else { 1 } && !plan.is_excerpt {
        plan.add(Spot { offset: symbol.offset, section }, Rank::Alignment, alignment(kept));
    }
}

fn add_label(plan: &mut Plan<'_>, index: usize, symbol: &Symbol) {
    let image = plan.image;
    let Some(section) = symbol.section().filter(|&section| section < image.sections.len()) else { return };
    let is_descriptor =
        symbol.offset < image.bytes_of(section).end && plan.has_region(&image.regions[image.region_at(symbol.offset)]);
    if !is_descriptor && !plan.can_name(section, (symbol.offset.saturating_sub(image.sections[section].start)) as i64) {
        return;
    }
    if plan.has_section(section) {
        add_alignment(plan, symbol);
    }
    let name = String::from(plan.labels.name(index));
    let mut text = String::from(if symbol.is_kernel || symbol.declaration.kind == elf::STT_FUNC { "\n" } else { "" });
    text += &declarations(plan, &name, symbol);
    text += &format!("{name}:{}{}\n", if symbol.is_kernel { KERNEL } else { "" }, real_name(plan, &name, symbol));
    if symbol.size > 0 && !plan.is_excerpt {
        let end = symbol.offset.saturating_add(symbol.size.try_into().unwrap_or(usize::MAX));
        let last = image.bytes_of(section).end;
        if end == last || end < last && (end >= plan.scan.end || plan.labels.line_at(&plan.scan, end) == end) {
            plan.add(Spot { offset: end, section }, Rank::End, format!("\t.size {name}, .-{name}\n"));
        } else {
            text += &format!("\t.size {name}, {}\n", symbol.size);
        }
    }
    plan.add(Spot { offset: symbol.offset, section }, Rank::Symbol, text);
}

/// The comment for a symbol that had to be renamed.
fn real_name(plan: &mut Plan<'_>, name: &str, symbol: &Symbol) -> String {
    if name.trim_matches('"') == symbol.name {
        return String::new();
    }
    if !symbol.declaration.is_local() {
        plan.obstacle.get_or_insert_with(|| format!("the symbol `{:.256}` cannot keep its name", symbol.name));
    }
    format!(" ; named {}", printable(&symbol.name))
}

fn declarations(plan: &Plan<'_>, name: &str, symbol: &Symbol) -> String {
    let declaration = symbol.declaration;
    let binding = BINDING_DIRECTIVES.iter().find(|row| row.1 == declaration.binding).map_or(".globl", |row| row.0);
    let visibility = VISIBILITY_DIRECTIVES.iter().find(|row| row.1 == declaration.visibility).map(|row| row.0);
    let old_kernel = (declaration.kind == STT_AMDGPU_HSA_KERNEL).then_some(".amdgpu_hsa_kernel");
    let directives = [(!declaration.is_local()).then_some(binding), visibility, old_kernel];
    let mut text: String =
        directives.into_iter().flatten().map(|directive| format!("\t{directive} {name}\n")).collect();
    let kind = TYPE_NAMES.iter().find(|row| row.2 == declaration.kind && row.2 != elf::STT_NOTYPE);
    text.extend(kind.map(|row| format!("\t.type {name},@{}\n", row.0)));
    if plan.is_excerpt { String::new() } else { text }
}

/// A symbol that labels no bytes. These come last, where they are out of the way.
fn add_other_symbol(plan: &mut Plan<'_>, index: usize, symbol: &Symbol) {
    let name = String::from(plan.labels.name(index));
    let size = symbol.size;
    let alignment = symbol.address.clamp(1, 1 << 31);
    let sized = if size > 0 { format!("\n\t.size {name}, {size}") } else { String::new() };
    let definition = match symbol.place {
        Place::Undefined => String::new(),
        Place::Absolute => format!("\t.set {name}, {}{sized}", symbol.address as i64),
        Place::Common => format!("\t.comm {name}, {size}, {}", alignment.ilog2()),
        Place::Lds => format!("\t.amdgpu_lds {name}, {size}, {}", alignment.next_power_of_two()),
        Place::Section(section) if !plan.has_section(section) => return,
        Place::Section(section) => {
            let offset = symbol.address.wrapping_sub(plan.image.sections[section].address);
            let (label, distance) = plan.name(section, offset as i64, Scope::Any);
            format!("\t.set {name}, {label}{distance:+}{sized}")
        }
    };
    let line = definition + &real_name(plan, &name, symbol);
    let text = declarations(plan, &name, symbol) + &line + if line.is_empty() { "" } else { "\n" };
    plan.tail += &text;
}
