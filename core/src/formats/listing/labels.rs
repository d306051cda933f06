//! The names in a listing: those of symbols as an assembler takes them, and new labels for the places that have none.

use super::scan::Scan;
use crate::code::Symbol;
use crate::code::image::{Image, RegionKind};
use crate::code::section::Placed;
use crate::formats::paste::syntax::is_operand_name;
use crate::operand::Text;
use crate::sorting::CompactSort;
use alloc::{borrow::Cow, format, string::String, vec::Vec};
use hashbrown::HashSet;
use object::elf;

/// An offset among all bytes, with its section. Where one section ends and the next starts, the offset alone would not say which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub offset: usize,
    pub section: usize,
}

/// Something that a line can name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    /// The symbol of this index.
    Symbol(usize),
    /// A new label right before the bytes there.
    Before(Spot),
    /// A new label right after the bytes before there, and so before any alignment.
    After(Spot),
    /// A new label on the very line of an instruction, from which no insertion can part it.
    On(Spot),
}

/// Which symbols may stand for an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// An assembler would leave a branch to any other to the linker.
    Local,
    /// Those that no other file can take the place of.
    Fixed,
    Any,
}

pub(super) struct Labels<'a> {
    image: &'a Image,
    /// How each of the image's symbols is spelled, and then each of those that label no bytes.
    names: Vec<Cow<'a, str>>,
    /// Starts each new label, and no symbol that could be taken for one.
    prefix: String,
    has_shared_addresses: bool,
}

/// `name`, changed as little as will make it a label.
pub(crate) fn identifier(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '$' | '_'), "_");
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') || name.starts_with(".L");
    if starts_well { name } else { format!("_{name}") }
}

/// `name` as it is or in quotes, unless no assembler could read it back.
pub(super) fn spell(name: &str) -> Option<Cow<'_, str>> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._$".contains(&byte);
    let is_quotable = |byte: u8| matches!(byte, b' '..=b'~') && !b"\"\\;".contains(&byte);
    match name.as_bytes() {
        [] | [b'.'] | [b'0'..=b'9', ..] => None,
        // In a listing, `facade:` would be an address.
        bytes if bytes.len() > 3 && bytes.iter().all(u8::is_ascii_hexdigit) => Some(format!("\"{name}\"").into()),
        bytes @ ([b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] | [b'.', b'L', ..]) if bytes.iter().all(|&it| is_plain(it)) => {
            Some(name.into())
        }
        bytes => bytes.iter().all(|&it| is_quotable(it)).then(|| format!("\"{name}\"").into()),
    }
}

impl<'a> Labels<'a> {
    pub fn new(image: &'a Image) -> Self {
        let symbols: Vec<&Symbol> = image.symbols.iter().chain(&image.linkage.symbols).collect();
        let spelled = |symbol: &&'a Symbol| spell(&symbol.name).unwrap_or_else(|| identifier(&symbol.name).into());
        let mut names: Vec<Cow<'_, str>> = symbols.iter().map(spelled).collect();
        // A name that comes again gets its position as a suffix. Those that other files know keep theirs.
        let mut order: Vec<usize> = (0..symbols.len()).collect();
        order.compact_sort_by_key(|&index| {
            (symbols[index].declaration.is_local(), spell(&symbols[index].name).is_none())
        });
        let mut taken = HashSet::new();
        let repeats: Vec<usize> = order.into_iter().filter(|&index| !taken.insert(names[index].clone())).collect();
        for index in repeats {
            while !taken.insert(names[index].clone()) {
                names[index] = format!("{}.{index}", identifier(&names[index])).into();
            }
        }
        let blanks = |name: &str| {
            let rest = name.strip_prefix(".L")?;
            let address = rest.trim_start_matches('_').trim_start_matches("pc").split('_').next()?;
            u64::from_str_radix(address, 16).ok().map(|_| rest.len() - rest.trim_start_matches('_').len())
        };
        let used: HashSet<usize> = names.iter().filter_map(|name| blanks(name)).collect();
        let prefix = format!(".L{}", "_".repeat((0..).find(|count| !used.contains(count)).unwrap_or(0)));
        let sections = image.sections.iter().enumerate().filter(|(_, section)| section.attributes.is_loaded());
        let all =
            Placed::new(sections.map(|(index, section)| (section.address, image.size_of(index), index)).collect());
        Self { image, names, prefix, has_shared_addresses: all.overlap().is_some() }
    }

    /// How the symbol at `index` is spelled. Those that label no bytes are numbered after the others.
    pub fn name(&self, index: usize) -> &str {
        &self.names[index]
    }

    /// The label to name `offset` of `section` by, and how far from it that is. It may be outside the section.
    pub fn find(&self, scan: &Scan, section: usize, offset: i64, scope: Scope) -> (Label, i64) {
        let image = self.image;
        let bytes = image.bytes_of(section);
        let inside = bytes.start + offset.clamp(0, bytes.len() as i64) as usize;
        let start = if inside == bytes.end { inside } else { self.line_at(scan, inside) };
        let distance = |from: usize| offset.wrapping_sub((from - bytes.start) as i64);
        let is_data = !image.sections[section].attributes.is_code();
        let is_usable = |index: usize| {
            let symbol = &image.symbols[index];
            let holds = symbol.offset == start || is_data && ((inside - symbol.offset) as u64) < symbol.size;
            let is_in_scope = match scope {
                Scope::Local => symbol.declaration.is_local(),
                Scope::Fixed => !symbol.declaration.is_preemptible(),
                Scope::Any => true,
            };
            // An instruction would take a name such as `vcc` for a register.
            symbol.section() == Some(section) && holds && is_in_scope && !is_operand_name(&self.names[index])
        };
        let before = image.symbols.partition_point(|symbol| symbol.offset <= start);
        match (0..before).rev().take(4).find(|&index| image.symbols[index].offset >= bytes.start && is_usable(index)) {
            Some(index) => (Label::Symbol(index), distance(image.symbols[index].offset)),
            None if start == bytes.end => (Label::After(Spot { offset: start, section }), distance(start)),
            None => (Label::Before(Spot { offset: start, section }), distance(start)),
        }
    }

    /// Where the line starts that holds a byte. A label can stand only there.
    pub fn line_at(&self, scan: &Scan, offset: usize) -> usize {
        let image = self.image;
        let region = &image.regions[image.region_at(offset)];
        let covers =
            |(at, note): &&(usize, crate::code::Note)| note.relocation().is_some_and(|it| at + it.kind.size() > offset);
        match region.kind {
            RegionKind::Code => scan.instruction_at(offset),
            RegionKind::Data if image.sections[region.section].attributes.kind != elf::SHT_NOTE => {
                let near = image.notes_in(offset.saturating_sub(8).max(region.start)..offset);
                near.iter().find(covers).map_or(offset, |note| note.0)
            }
            _ => region.start,
        }
    }

    /// Appends a label, and a distance from it unless that is 0.
    pub fn write(&self, label: Label, distance: i64, out: &mut String) {
        let mut text = Text::default();
        let (lead, spot, tail) = match label {
            Label::Symbol(index) => (&*self.names[index], None, ""),
            Label::Before(spot) => ("", Some(spot), ""),
            Label::After(spot) => ("", Some(spot), "_end"),
            Label::On(spot) => ("pc", Some(spot), ""),
        };
        if let Some(Spot { offset, section }) = spot {
            let home = &self.image.sections[section];
            let is_inside = self.image.bytes_of(section).contains(&offset);
            let address = if is_inside {
                self.image.address_of(offset)
            } else {
                home.address.wrapping_add((offset - home.start) as u64)
            };
            out.push_str(&self.prefix);
            out.push_str(lead);
            text.hex(address);
            out.push_str(&text.since(0)[2..]);
            out.push_str(tail);
            if section > 0
                && (self.has_shared_addresses || !is_inside || !home.attributes.is_loaded() || !tail.is_empty())
            {
                out.push_str(&format!("_{section}"));
            }
        } else {
            out.push_str(lead);
        }
        if distance != 0 {
            out.push_str(&format!("{distance:+}"));
        }
    }

    /// Appends ` <name+0x10>` for an address, seen from the byte at `from`.
    pub fn write_place(&self, from: usize, address: u64, out: &mut Vec<u8>) {
        let symbols = &self.image.symbols;
        let last = |offset| symbols.partition_point(|symbol| symbol.offset <= offset).checked_sub(1);
        let index = self.image.offset_near(from, address).and_then(last).filter(|&it| symbols[it].address <= address);
        let place = match index.map(|index| (&self.names[index], address - symbols[index].address)) {
            Some((name, 0)) => format!(" <{name}>"),
            Some((name, distance)) => format!(" <{name}+{distance:#x}>"),
            None => format!(" <{address:#x}>"),
        };
        out.extend_from_slice(place.as_bytes());
    }
}
