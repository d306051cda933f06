//! The directives whose bytes go to `.note` or `.comment`.

use super::Reader;
use super::statement::{Statement, after};
use crate::asm::tasks::Task;
use crate::code::header::Os;
use crate::code::linkage::{NOTES, NT_AMD_PAL_METADATA, write_note};
use crate::code::section::Attributes;
use crate::syntax::{Cursor, DiagnosticKind, Result, lexical};
use alloc::{collections::BTreeMap, format, vec::Vec};
use object::elf;

const NT_AMD_HSA_ISA_NAME: u32 = 11;

impl Reader<'_> {
    /// Takes a block of YAML, in which quotes and comments follow other rules.
    pub(super) fn metadata(&mut self, statement: &mut Statement<'_>, name: &str) -> Result<()> {
        let text = statement.input.text;
        let closer = format!(".end_{}", &name[1..]);
        let start = after(text, statement.start);
        let mut position = start;
        while position < text.len() {
            let line = &text[position..lexical::line_end(text, position)];
            let word = line.trim_ascii_start();
            if (word.starts_with(".end_") || word.starts_with("/*")) && Cursor::new(line, 0).peek_name() == closer {
                statement.resume = Some(position + line.len() + 1);
                self.add_metadata(statement, name, &text[start..position]);
                return Ok(());
            }
            position += line.len() + 1;
            if let Some(size) = word.trim_start_matches([' ', '\t', '-']).strip_prefix(".wavefront_size:") {
                self.metadata_waves[usize::from(size.trim_start().starts_with("64"))] = true;
            }
        }
        statement.resume = Some(text.len() + 1);
        statement.error(DiagnosticKind::Syntax, format!("this has no `{closer}`"))
    }

    fn add_metadata(&mut self, statement: &Statement<'_>, directive: &str, yaml: &str) {
        if directive == ".amd_amdgpu_hsa_metadata" {
            return self.version_2(statement);
        }
        let is_pal = directive == ".amdgpu_pal_metadata";
        self.imply_os(if is_pal { Os::Pal } else { Os::Hsa });
        self.add_task(statement, Task::Metadata { yaml: yaml.into(), is_pal });
    }

    /// A directive of code object version 2, which is fine for raw code.
    pub(super) fn version_2(&mut self, statement: &Statement<'_>) {
        self.imply_os(Os::Mesa);
        let reason = "this is for code object version 2, but only versions 4 to 6 and PAL's are written";
        self.add_task(statement, Task::Obstacle(reason.into()));
    }

    /// The older form of PAL's metadata: registers, each followed by its value.
    pub(super) fn pal_registers(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let mut registers = BTreeMap::<u32, u32>::new();
        loop {
            let register = self.constant(&mut statement.cursor)?;
            statement.cursor.expect(b',')?;
            *registers.entry(register as u32).or_default() |= self.constant(&mut statement.cursor)? as u32;
            if !statement.cursor.eat(b',') {
                break;
            }
        }
        self.imply_os(Os::Pal);
        let words = registers.into_iter().flat_map(<[u32; 2]>::from);
        self.add_note(statement, NT_AMD_PAL_METADATA, &Vec::from_iter(words.flat_map(u32::to_le_bytes)))
    }

    pub(super) fn isa_name(&mut self, statement: &Statement<'_>, id: &str) -> Result<()> {
        self.add_note(statement, NT_AMD_HSA_ISA_NAME, id.as_bytes())
    }

    fn add_note(&mut self, statement: &Statement<'_>, kind: u32, contents: &[u8]) -> Result<()> {
        let mut bytes = Vec::new();
        write_note("AMD", kind, contents, &mut bytes);
        let attributes = Attributes::of_notes(self.state.os.unwrap_or_default());
        self.in_section(statement, NOTES, attributes, &mut |reader| reader.add_data(statement, &bytes))
    }

    /// `.ident` adds a string to `.comment`, which starts with an empty one.
    pub(super) fn ident(&mut self, statement: &mut Statement<'_>) -> Result<()> {
        let mut bytes = lexical::string(&mut statement.cursor)?;
        bytes.push(0);
        let flags = elf::SHF_MERGE | elf::SHF_STRINGS;
        let attributes = Attributes { flags, entry_size: 1, ..Attributes::of_name(".comment") };
        self.in_section(statement, ".comment", attributes, &mut |reader| {
            let is_first = reader.state.sections[usize::from(reader.section)].end.offset == 0;
            reader.add_data(statement, &[&[0][..usize::from(is_first)], &bytes].concat())
        })
    }
}
