//! The table of names. A symbol keeps every value that it has had, so that any statement can be read again.

use super::limits::abbreviated;
use super::read::Macro;
use super::state::Mark;
use crate::code::symbol::{Declaration, Place};
use alloc::{string::String, sync::Arc, vec::Vec};
use core::ops::{Index, IndexMut};
use hashbrown::HashTable;
use object::elf::{self, SymbolBind, SymbolType, SymbolVisibility};

/// All that is known under one name. A symbol, a macro and a section may have the same name.
#[derive(Clone, Default)]
pub(super) struct Entry {
    pub name: String,
    /// Its indices in [`Symbols::definitions`], rising.
    pub versions: Vec<u32>,
    pub kind: SymbolType,
    /// `None` until a directive gives it one.
    pub binding: Option<SymbolBind>,
    pub visibility: SymbolVisibility,
    /// Its size, unless `.size` gives another.
    pub size: u64,
    /// Whether a directive such as `.extern` or `.type` names it, so that it is not taken for a typo.
    pub is_declared: bool,
    /// The kind of memory that the linker is to find for it, and its alignment.
    pub room: Option<(Place, u32)>,
    pub is_kernel: bool,
    /// For a kernel, whether its descriptor says wave64.
    pub is_wave64: Option<bool>,
    pub section: Option<u16>,
    pub as_macro: Option<Arc<Macro>>,
    pub was_macro: bool,
}

impl Entry {
    /// Whether other files see it, so that its uses are left to the linker.
    pub fn is_global(&self) -> bool {
        self.binding.is_some_and(|binding| binding != elf::STB_LOCAL)
    }

    /// Without a directive, a symbol is local once it is defined.
    pub fn declaration(&self) -> Declaration {
        let binding = self.binding.unwrap_or(if self.versions.is_empty() { elf::STB_GLOBAL } else { elf::STB_LOCAL });
        Declaration { kind: self.kind, binding, visibility: self.visibility }
    }

    /// Whether it is a label such as `1:`, which may be defined many times.
    pub fn is_numeric(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_digit())
    }

    /// How many of its definitions are among the first `visible_definitions` of the program.
    #[inline]
    pub fn versions_before(&self, visible_definitions: u32) -> usize {
        match self.versions.last() {
            Some(&last) if last >= visible_definitions => {
                self.versions.partition_point(|&version| version < visible_definitions)
            }
            _ => self.versions.len(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Definition {
    pub symbol: u32,
    /// Where the statement of the source that led to it ends.
    pub position: u32,
    pub binding: Binding,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Binding {
    Constant(i64),
    Label(Mark),
    /// The handle of an expression, and the place that `.` means in it.
    Expression(u32, Mark),
}

#[derive(Clone, Default)]
pub(super) struct Symbols {
    all: Vec<Entry>,
    /// Each index with the hash of its name, so that growing the table touches no names.
    by_name: HashTable<(u32, u32)>,
    /// In the order of reading.
    pub definitions: Vec<Definition>,
    pub has_macros: bool,
}

impl Symbols {
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        let hash = hash(name);
        self.by_name.find(mix(hash.into()), |&(index, known)| known == hash && self[index].name == name).map(|it| it.0)
    }

    pub fn intern(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let index = self.all.len() as u32;
            self.all.push(Entry { name: name.into(), ..Entry::default() });
            let hash = hash(name);
            self.by_name.insert_unique(mix(hash.into()), (index, hash), |entry| mix(entry.1.into()));
            index
        })
    }

    /// The name of `symbol`, for a report.
    pub fn short_name(&self, symbol: u32) -> String {
        abbreviated(&self[symbol].name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.all.iter()
    }

    pub fn define(&mut self, symbol: u32, position: u32, binding: Binding) {
        let index = self.definitions.len() as u32;
        self[symbol].versions.push(index);
        self.definitions.push(Definition { symbol, position, binding });
    }

    pub fn latest(&self, symbol: u32) -> Option<Binding> {
        self[symbol].versions.last().map(|&index| self.definitions[index as usize].binding)
    }

    /// How many definitions come before the statement at `position` of the source.
    pub fn definitions_before(&self, position: u32) -> u32 {
        self.definitions.partition_point(|definition| definition.position <= position) as u32
    }
}

impl Index<u32> for Symbols {
    type Output = Entry;

    fn index(&self, index: u32) -> &Entry {
        &self.all[index as usize]
    }
}

impl IndexMut<u32> for Symbols {
    fn index_mut(&mut self, index: u32) -> &mut Entry {
        &mut self.all[index as usize]
    }
}

/// Spreads every bit of `value` over the result.
pub(super) fn mix(value: u64) -> u64 {
    let product = (value ^ value >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

fn hash(name: &str) -> u32 {
    let (words, rest) = name.as_bytes().as_chunks();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    mix(words.iter().fold(0, |hash, &word| mix(hash ^ u64::from_le_bytes(word))) ^ last) as u32
}
