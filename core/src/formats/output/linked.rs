//! Links a program into a code object that a driver can load, as `ld.lld -shared` does.

use super::dynamic::{self, Import};
use super::elf::{self as file, Section, Symbols};
use super::inputs::{Inputs, Name};
use super::merge::{Merged, Spot};
use super::{Fault, layout, raw};
use crate::code::section::Attributes;
use crate::code::symbol::Place;
use crate::code::{Relocation, RelocationKind};
use crate::sorting::CompactSort;
use alloc::{format, string::String, vec, vec::Vec};
use core::ops::Range;
use hashbrown::HashMap;
use object::elf;
use object::write::elf::ProgramHeader;

const TOO_LARGE: &str = "the alignments of the sections would pass the limit of 256 MiB of padding";

/// What a relocation leads to.
#[derive(Clone, Copy)]
enum Value {
    Number(u64),
    Spot(Spot),
    /// The symbol of this index, which the loader looks up.
    Symbol(usize),
}

/// Bytes to fill in.
struct Patch<'a> {
    at: Spot,
    value: Value,
    addend: i64,
    /// `None` leaves 64 bits to the loader.
    relocation: Option<&'a Relocation>,
}

struct Linker<'a> {
    /// Once its symbols are settled, their sections are those of `merged`.
    inputs: Inputs<'a>,
    merged: Merged<'a>,
    patches: Vec<Patch<'a>>,
    /// The entry of the global offset table for each symbol that has one.
    got: HashMap<usize, Spot>,
}

pub(super) fn write(mut inputs: Inputs<'_>) -> Result<Vec<u8>, Vec<Fault>> {
    let too_large = || vec![Fault::at(None, TOO_LARGE.into())];
    let merged = Merged::new(&mut inputs).ok_or_else(too_large)?;
    let mut uses = Vec::new();
    for (index, start) in merged.starts.iter().enumerate().filter_map(|(index, start)| Some((index, (*start)?))) {
        let relocations = inputs.sections[index].as_mut().map(|input| core::mem::take(&mut input.relocations));
        for (offset, relocation) in relocations.unwrap_or_default() {
            let needs_symbol = !relocation.is_local || relocation.kind.is_through_got();
            let symbol = needs_symbol.then(|| inputs.symbol_of(relocation)).flatten();
            uses.push((Spot { offset: start.offset + offset as u64, ..start }, relocation, symbol));
        }
    }
    let mut linker = Linker { inputs, merged, patches: Vec::new(), got: HashMap::new() };
    linker.settle_symbols().ok_or_else(too_large)?;
    let faults = uses.into_iter().filter_map(|(at, relocation, symbol)| {
        linker.plan(at, relocation, symbol).err().map(|message| Fault::at(relocation.origin, message))
    });
    let faults: Vec<Fault> = faults.collect();
    if faults.is_empty() { linker.finish() } else { Err(faults) }
}

impl<'a> Linker<'a> {
    /// Moves the symbols into the merged sections, and defines those that are a linker's to define.
    fn settle_symbols(&mut self) -> Option<()> {
        for name in &mut self.inputs.symbols {
            let spot = match name.place {
                Place::Section(section) => {
                    self.merged.starts[section].map(|it| Spot { offset: it.offset.wrapping_add(name.value), ..it })
                }
                Place::Common => {
                    let room =
                        Attributes { alignment: name.value.max(1), zeros: name.size, ..Attributes::of_name(".bss") };
                    Some(self.merged.add(".bss", &room, None, [][..].into())?)
                }
                Place::Undefined => {
                    bound(&self.merged, name.text).inspect(|_| name.declaration.visibility = elf::STV_HIDDEN)
                }
                Place::Absolute | Place::Lds => continue,
            };
            (name.place, name.value) = spot.map_or((Place::Undefined, 0), |it| (Place::Section(it.section), it.offset));
        }
        Some(())
    }

    fn plan(&mut self, at: Spot, relocation: &'a Relocation, symbol: Option<usize>) -> Result<(), String> {
        let text = relocation.symbol.as_deref().unwrap_or_default();
        let fail = |lack: &str| Err(format!("`{text:.256}` {lack}"));
        let name = symbol.map(|symbol| self.inputs.symbols[symbol]);
        let own = match (name.map(|name| (name.place, name.value)), relocation.place) {
            (Some((Place::Section(section), offset)), _) => Some(Value::Spot(Spot { section, offset })),
            (Some((Place::Absolute, value)), _) => Some(Value::Number(value)),
            (Some((Place::Lds, _)), _) => return fail("is in LDS, which only a driver's own linker lays out"),
            (Some(_), _) => None,
            (None, None) => Some(Value::Number(0)),
            (None, Some((section, offset))) => match self.merged.starts[section] {
                Some(start) => Some(Value::Spot(Spot { offset: start.offset.wrapping_add(offset), ..start })),
                None => return fail("is in a section that is not written"),
            },
        };
        // What a whole address in memory gets, which the loader may take from another code object.
        let loaded = symbol.zip(name).filter(|(_, name)| name.declaration.is_preemptible());
        let is_optional = name.is_some_and(|name| name.declaration.binding == elf::STB_WEAK);
        let loaded =
            loaded.map(|(symbol, _)| Value::Symbol(symbol)).or(own).or(is_optional.then_some(Value::Number(0)));
        let flags = self.merged.sections[at.section].header.sh_flags;
        let mut patch = |value, relocation| self.patches.push(Patch { at, value, addend: 0, relocation });
        match (own, loaded, symbol) {
            (_, Some(value), Some(symbol)) if relocation.kind.is_through_got() => {
                let entry = self.got_entry(symbol, value).ok_or(TOO_LARGE)?;
                self.patches.push(Patch { at, value: Value::Spot(entry), addend: 0, relocation: Some(relocation) });
            }
            (own, ..) if !flags.contains(elf::SHF_ALLOC) => patch(own.unwrap_or(Value::Number(0)), Some(relocation)),
            (Some(Value::Number(_)), ..) if relocation.kind.is_relative() => {
                return fail("is a number, so its distance from the code is not known");
            }
            (Some(value @ Value::Number(_)), ..) => patch(value, Some(relocation)),
            (Some(value), ..) if relocation.kind.is_relative() => patch(value, Some(relocation)),
            (_, Some(value), _) if relocation.kind == RelocationKind::ABS64 && flags.contains(elf::SHF_WRITE) => {
                patch(value, None)
            }
            (None, ..) => return fail("is not defined, and a linked code object can import it only through the GOT"),
            _ => return fail("has no address until it is loaded: use `@rel32@lo`, or `.quad` in a writable section"),
        }
        self.patches.last_mut().into_iter().for_each(|patch| patch.addend = relocation.addend);
        Ok(())
    }

    fn got_entry(&mut self, symbol: usize, value: Value) -> Option<Spot> {
        if !self.got.contains_key(&symbol) {
            let attributes = Attributes { alignment: 8, ..Attributes::of_name(".data") };
            let at = self.merged.add(".got", &attributes, None, [0; 8][..].into())?;
            self.patches.push(Patch { at, value, addend: 0, relocation: None });
            self.got.insert(symbol, at);
        }
        self.got.get(&symbol).copied()
    }

    fn address(&self, value: Value) -> u64 {
        match value {
            Value::Number(number) => number,
            Value::Spot(spot) => self.merged.address(spot),
            Value::Symbol(_) => 0,
        }
    }

    fn imports(&self) -> Vec<Import> {
        let imports = self.patches.iter().filter(|it| it.relocation.is_none() && !matches!(it.value, Value::Number(_)));
        let import = |patch: &Patch<'_>| Import {
            address: self.merged.address(patch.at),
            symbol: if let Value::Symbol(symbol) = patch.value { Some(symbol) } else { None },
            addend: patch.addend.wrapping_add_unsigned(self.address(patch.value)),
        };
        imports.map(import).collect()
    }

    /// The symbols with their addresses. `numbers` has the index in the file of each section.
    fn final_symbols(&self, numbers: &[usize]) -> Vec<Name<'a>> {
        let settle = |name: &Name<'a>| {
            let mut name = *name;
            if let Place::Section(section) = name.place {
                name.value = self.merged.address(Spot { section, offset: name.value });
                name.place = if numbers[section] == 0 { Place::Absolute } else { Place::Section(numbers[section]) };
            }
            if !name.declaration.is_exported() || name.place == Place::Lds {
                name.declaration.binding = elf::STB_LOCAL;
            }
            name
        };
        self.inputs.symbols.iter().map(settle).collect()
    }

    fn tables(&self, numbers: &[usize]) -> [Section<'a>; 6] {
        // The tables are the last sections, once they are there.
        let position = |name: &str| self.merged.sections.iter().rposition(|section| section.name == name);
        let find = |name: &str| position(name).map(|it| (numbers[it] as u32, self.merged.sections[it].header.clone()));
        dynamic::tables(&self.final_symbols(numbers), &self.imports(), &find)
    }

    /// Returns the loaded sections in their order, and the segments. The loader's `tables` come where `ld.lld` has them,
    /// or at the end if that lets the other sections keep the addresses that a listing states.
    fn lay_out(&mut self, tables: &Range<usize>) -> Result<(Vec<usize>, Vec<ProgramHeader>), Vec<Fault>> {
        let Merged { sections, wanted, .. } = &mut self.merged;
        let is_used = |index: usize| sections[index].header.sh_size > 0 || wanted[index].is_some();
        let loaded =
            (0..sections.len()).filter(|&it| sections[it].header.sh_flags.contains(elf::SHF_ALLOC) && is_used(it));
        let mut usual: Vec<usize> = loaded.collect();
        usual.compact_sort_by_key(|&index| {
            (rank(&sections[index], tables.contains(&index)), wanted[index].unwrap_or(u64::MAX))
        });
        let mut stated = usual.clone();
        stated.compact_sort_by_key(|&index| wanted[index].unwrap_or(u64::MAX));
        for order in [&usual, &stated] {
            let segments = layout::place(sections, order, wanted);
            if order.iter().all(|&index| wanted[index].is_none_or(|address| address == sections[index].header.sh_addr))
            {
                return Ok((order.clone(), segments));
            }
        }
        if self.inputs.is_pinned {
            let message =
                "the sections no longer fit where they were linked, but a `pinned` line says that none may move";
            return Err(vec![Fault::at(None, message.into())]);
        }
        let segments = layout::place(sections, &usual, wanted);
        Ok((usual, segments))
    }

    fn finish(mut self) -> Result<Vec<u8>, Vec<Fault>> {
        let tables = self.merged.sections.len()..self.merged.sections.len() + dynamic::NAMES.len();
        let mut numbers = vec![0; tables.end];
        self.tables(&numbers).into_iter().for_each(|table| _ = self.merged.push(table, None));
        let (mut order, segments) = self.lay_out(&tables)?;
        let sections = &self.merged.sections;
        order.extend((0..tables.start).filter(|&it| !sections[it].header.sh_flags.contains(elf::SHF_ALLOC)));
        order.iter().zip(1..).for_each(|(&index, number)| numbers[index] = number);
        for (index, mut table) in tables.zip(self.tables(&numbers)) {
            let placed = &mut self.merged.sections[index];
            table.header.sh_addr = placed.header.sh_addr;
            table.header.sh_offset = placed.header.sh_offset;
            *placed = table;
        }
        self.apply_patches()?;

        let names = self.final_symbols(&numbers);
        let mut symbols = Symbols::new();
        names.iter().filter(|name| name.declaration.is_local()).for_each(|name| _ = symbols.push(name));
        let locals = symbols.count;
        names.iter().filter(|name| !name.declaration.is_local()).for_each(|name| _ = symbols.push(name));
        let mut sections: Vec<_> = self.merged.sections.into_iter().map(Some).collect();
        let mut sections = order.into_iter().filter_map(|index| sections[index].take()).collect();
        symbols.finish(locals, &mut sections);
        file::file(self.inputs.header, elf::ET_DYN, &segments, sections)
    }

    fn apply_patches(&mut self) -> Result<(), Vec<Fault>> {
        let mut faults = Vec::new();
        for patch in core::mem::take(&mut self.patches) {
            let here = self.merged.address(patch.at);
            let address = self.address(patch.value).wrapping_add_signed(patch.addend);
            let bytes = self.merged.sections[patch.at.section].bytes.to_mut();
            let bytes = bytes.get_mut(patch.at.offset as usize..).unwrap_or_default();
            match patch.relocation {
                Some(relocation) if relocation.kind.apply(bytes, here, address).is_none() => {
                    faults.push(Fault::at(relocation.origin, raw::out_of_reach(relocation)));
                }
                Some(_) => {}
                None => {
                    _ = RelocationKind::ABS64.apply(
                        bytes,
                        0,
                        if let Value::Number(_) = patch.value { address } else { 0 },
                    )
                }
            }
        }
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }
}

/// The order of `ld.lld`: what is only read, then code, then what only the loader writes, and then data.
fn rank(section: &Section<'_>, is_table: bool) -> (u8, u8) {
    let permissions = layout::permissions(&section.header);
    let is_writable = permissions.contains(elf::PF_W);
    let class = if permissions.contains(elf::PF_X) { 1 } else { 2 * u8::from(is_writable) };
    let within = match section.header.sh_type {
        elf::SHT_NOTE | elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY => 0,
        elf::SHT_NOBITS => 4,
        _ if section.name == ".data.rel.ro" => 0,
        _ if is_table => 1,
        _ if section.name == ".got" => 2,
        _ => 3,
    };
    (class, within)
}

/// Where a symbol such as `__init_array_end` or `__start_name` lies, which stands for a bound of a section.
fn bound(merged: &Merged<'_>, name: &str) -> Option<Spot> {
    let (section, is_end) = match name {
        "__init_array_start" | "__init_array_end" => (".init_array", name.ends_with("end")),
        "__fini_array_start" | "__fini_array_end" => (".fini_array", name.ends_with("end")),
        _ => {
            name.strip_prefix("__start_").map(|it| (it, false)).or(name.strip_prefix("__stop_").map(|it| (it, true)))?
        }
    };
    // An array that is missing is empty, wherever it lies.
    let empty = section.starts_with('.').then_some(Spot { section: 0, offset: 0 });
    let found = merged.find(section);
    found.map(|it| Spot { section: it, offset: if is_end { merged.sections[it].header.sh_size } else { 0 } }).or(empty)
}
