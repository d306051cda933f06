//! Gives the model what a linker needs: the sections, the symbols and the header.

use super::predefined::is_register_count;
use super::resolve::{Base, Resolver};
use super::state::State;
use super::symbols::{Binding, Entry};
use super::tasks::Sizes;
use crate::code::header::{Header, Os};
use crate::code::section::{Attributes, Section};
use crate::code::symbol::{Place, is_temporary};
use crate::code::{Image, Symbol, marks};
use crate::isa::{Processor, Target};
use alloc::{format, vec::Vec};
use object::elf;

pub(super) fn sections(state: &State) -> Vec<Section> {
    let section = |index: u16| {
        let own = &state.sections[usize::from(index)];
        let zeros = if own.attributes.has_bytes() { 0 } else { own.size.into() };
        let attributes = Attributes { zeros, is_placed: own.placed_at.is_some(), ..own.attributes.clone() };
        Section {
            name: Some(own.name.clone()),
            first_region: 0,
            start: own.first_byte,
            address: own.address,
            attributes,
        }
    };
    state.order.iter().copied().map(section).collect()
}

/// The symbol for a label, which is the mark `piece`.
pub(super) fn label(state: &State, source: &str, entry: &Entry, piece: u32) -> Symbol {
    let mark = state.piece(piece);
    Symbol {
        is_kernel: entry.is_kernel || source.get(mark.site.end as usize..).is_some_and(marks::marks_kernel),
        offset: state.offset_in_image(mark),
        origin: piece,
        declaration: entry.declaration(),
        ..Symbol::new(entry.name.clone(), Place::Section(state.section(mark).index), state.address(mark))
    }
}

/// Adds the symbols that an object file lists.
pub(super) fn add_symbols(state: &State, source: &str, resolver: &mut Resolver<'_>, sizes: &Sizes, code: &mut Image) {
    let size_of = |symbol: u32| sizes.get(&symbol).copied().unwrap_or(state.symbols[symbol].size);
    for (index, entry) in (0..).zip(state.symbols.iter()) {
        if is_temporary(&entry.name) && !entry.is_global() || is_register_count(&entry.name) {
            continue;
        }
        let other = |place, address| Symbol {
            declaration: entry.declaration(),
            size: size_of(index),
            ..Symbol::new(entry.name.clone(), place, address)
        };
        let Some(&last) = entry.versions.last() else {
            let is_wanted =
                entry.binding.is_some() || entry.kind != elf::STT_NOTYPE || entry.visibility != elf::STV_DEFAULT;
            let room = entry.room.or(is_wanted.then_some((Place::Undefined, 0)));
            code.linkage.symbols.extend(room.map(|(place, alignment)| other(place, alignment.into())));
            continue;
        };
        if let Binding::Label(mark) = state.symbols.definitions[last as usize].binding {
            let symbol = Symbol { size: size_of(index), ..label(state, source, entry, mark.piece) };
            let has_bytes = state.section(state.piece(mark.piece)).attributes.has_bytes();
            if has_bytes { &mut code.symbols } else { &mut code.linkage.symbols }.push(symbol);
            continue;
        }
        let Ok(sum) = resolver.definition(last) else { continue };
        if let Some(value) = sum.constant() {
            code.linkage.symbols.push(other(Place::Absolute, value as u64));
        } else if let (Some(Base::Start(section)), None) = (sum.plus, sum.minus) {
            let section = &state.sections[section as usize];
            let mut alias = other(Place::Section(section.index), section.address.wrapping_add_signed(sum.offset));
            // It is of the same type and size as what it stands for, unless it has its own.
            if let Some(base) = sum.symbol.filter(|_| entry.kind == elf::STT_NOTYPE) {
                alias.declaration.kind = state.symbols[base].kind;
                alias.size = if alias.size == 0 { size_of(base) } else { alias.size };
            }
            code.linkage.symbols.push(alias);
        }
    }
}

/// Adds the header, if the source names a system or a version, and says what keeps one header from serving.
pub(super) fn add_header(state: &State, code: &mut Image) {
    let target = code.target();
    let os = state.os.unwrap_or_default();
    let is_named = state.os.is_some() || state.version.is_some();
    // A listing's own header is no good for another processor.
    let machine = |header: &Header| Processor::from_elf_machine(header.flags as u8);
    code.linkage.header.take_if(|header| machine(header).is_some_and(|own| own != target.processor()));
    let is_given = code.linkage.header.is_some();
    code.linkage.header = code.linkage.header.or(is_named.then(|| Header::new(os, state.version, target)));
    let name = target.processor().name();
    if os == Os::Hsa && target.processor().is_generic() && state.version.is_some_and(|it| it < 6) && !is_given {
        code.linkage.obstacles.push((0, format!("{name} needs code object version 6")));
    }
    // Such an instruction has a warning, so most programs need no search.
    if !state.reports.is_empty() {
        let stray = state.pieces.iter().position(|it| it.kind.is_instruction() && !state.section(it).is_code);
        code.linkage.stray_code = stray.map(|piece| piece as u32);
    }
    // Most programs have one target, and then there is no need to look at their instructions.
    let is_other = |other: Option<Target>| other.is_some_and(|it| it.processor() != target.processor());
    if state.barriers.iter().any(|barrier| is_other(barrier.target))
        && let Some(piece) = state.pieces.iter().position(|it| it.kind.is_instruction() && is_other(it.target))
    {
        code.linkage
            .obstacles
            .push((piece as u32, format!("a code object is for one processor, and this one is for {name}")));
    }
}
