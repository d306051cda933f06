//! The source lines of a code object, from its DWARF.

use super::elf::Elf;
use super::{Error, Format, Object};
use crate::code::RelocationKind;
use addr2line::Context;
use alloc::{format, rc::Rc, string::String, vec::Vec};
use gimli::{Dwarf, EndianRcSlice, LittleEndian, SectionId};
use hashbrown::HashMap;
use object::read::elf::{SectionHeader, Sym};
use object::{LittleEndian as LE, elf};

/// A place in a source file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SourceLine {
    /// The path that the compiler recorded.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, or 0 if it is not known.
    pub column: u32,
    /// The function that the line is in, if that is known.
    pub function: Option<String>,
    /// What the line says, if its file is at hand.
    pub text: Option<String>,
}

/// The line tables and the inlined calls of one code object.
pub(crate) struct LineTables {
    context: Context<EndianRcSlice<LittleEndian>>,
    /// The address and the bytes of each function, by its name.
    functions: HashMap<String, (u64, Vec<u8>)>,
}

impl LineTables {
    /// `None` if the object has no line tables.
    pub fn read(object: &Object) -> Result<Option<Self>, Error> {
        if object.format != Format::Elf {
            return Ok(None);
        }
        let bytes = object.bytes()?;
        let elf = Elf::parse(&bytes)?;
        let find = |id: SectionId| elf.sections.iter().position(|section| section.0 == id.name().as_bytes());
        if find(SectionId::DebugLine).is_none() {
            return Ok(None);
        }
        let symbols = elf.symbols()?;
        // Until it is linked, each section of code starts at 0. Here each gets a range of addresses to itself.
        let address = |symbol: &elf::Sym64<LE>| match elf.place(symbol) {
            (section, offset) if elf.is_relocatable() && elf.is_code(section) => {
                offset.wrapping_add((section as u64) << 32)
            }
            _ => symbol.st_value(LE),
        };
        let relocations = if elf.is_relocatable() { elf.relocations()? } else { Vec::new() };
        let load = |id: SectionId| {
            let index = find(id).unwrap_or(0);
            if elf.sections[index].1.sh_flags(LE).contains(elf::SHF_COMPRESSED) {
                return Err(Error(
                    "its debug sections are compressed; `llvm-objcopy --decompress-debug-sections` expands them".into(),
                ));
            }
            let mut contents = elf.contents(index).to_vec();
            for (_, entry, has_addend) in relocations.iter().filter(|relocation| relocation.0 == index) {
                let kind = RelocationKind(entry.r_type(LE, false).0);
                let field = usize::try_from(entry.r_offset.get(LE)).ok().and_then(|at| contents.get_mut(at..));
                let Some((field, &(_, symbol))) = field.zip(symbols.get(entry.r_sym(LE, false) as usize)) else {
                    continue;
                };
                let addend = if *has_addend { entry.r_addend.get(LE) } else { kind.stored_addend(field).unwrap_or(0) };
                kind.apply(field, 0, address(symbol).wrapping_add_signed(addend));
            }
            Ok(EndianRcSlice::new(Rc::from(contents), LittleEndian))
        };
        let context = Context::from_dwarf(Dwarf::load(load)?);
        let context = context.map_err(|error| Error(format!("its debug sections are damaged: {error}")))?;

        let mut functions = HashMap::new();
        // Symbols may overlap, and their copies must not outgrow the file.
        let mut room = bytes.len();
        for &(name, symbol) in symbols.iter().filter(|(_, symbol)| symbol.st_type() == elf::STT_FUNC) {
            let (section, offset) = elf.place(symbol);
            if let Some(code) =
                super::slice(elf.contents(section), offset, symbol.st_size(LE)).filter(|it| it.len() <= room)
            {
                room -= code.len();
                functions.insert(String::from_utf8_lossy(name).into(), (address(symbol), code.into()));
            }
        }
        Ok(Some(Self { context, functions }))
    }

    /// The address and the bytes of a function.
    pub fn function(&self, name: &str) -> Option<(u64, &[u8])> {
        self.functions.get(name).map(|(address, bytes)| (*address, &bytes[..]))
    }

    /// The line of the instruction at `address`, and then that of each inlined call around it. Names are mangled.
    pub fn lines(&self, address: u64) -> Vec<SourceLine> {
        let mut lines = Vec::new();
        let Ok(mut frames) = self.context.find_frames(address).skip_all_loads() else { return lines };
        while let Ok(Some(frame)) = frames.next() {
            // Line 0 marks code that the compiler made up.
            let Some((place, line)) = frame.location.and_then(|place| place.line.map(|line| (place, line))) else {
                break;
            };
            lines.push(SourceLine {
                file: place.file.unwrap_or_default().into(),
                line,
                column: place.column.unwrap_or(0),
                function: frame.function.and_then(|function| Some(function.raw_name().ok()?.into())),
                text: None,
            });
        }
        lines
    }
}
