//! The list of directives, and those that need only a few lines.

use super::conditions::Conditional;
use super::data::Element;
use super::statement::Statement;
use super::{Flow, Reader};
use crate::asm::tasks::Task;
use crate::code::symbol::Place;
use crate::syntax::{Diagnostic, DiagnosticKind, Level, Result, lexical};
use alloc::{borrow::Cow, boxed::Box, format, string::String};

/// Directives that change nothing that a loader or a wave sees, whatever their operands.
const HINTS: [&str; 6] = [".file", ".addrsig", ".addrsig_sym", ".cg_profile", ".version", ".line"];

/// Directives from which `llvm-mc` makes line tables and call frame tables.
const DEBUG_TABLES: &str = ".loc .loc_label .cfi_sections .cfi_startproc .cfi_endproc .cfi_def_cfa .cfi_def_cfa_offset \
    .cfi_def_cfa_register .cfi_adjust_cfa_offset .cfi_offset .cfi_rel_offset .cfi_val_offset .cfi_register \
    .cfi_restore .cfi_undefined .cfi_same_value .cfi_remember_state .cfi_restore_state .cfi_escape \
    .cfi_return_column .cfi_signal_frame .cfi_personality .cfi_lsda .cfi_label .cfi_llvm_def_aspace_cfa \
    .cfi_llvm_register_pair .cfi_llvm_vector_registers .cfi_llvm_vector_offset .cfi_llvm_vector_register_mask";

pub(super) fn lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) { name.to_ascii_lowercase().into() } else { name.into() }
}

/// What the data directive `name` lists.
pub(crate) fn element(name: &str) -> Option<Element> {
    Some(match name {
        ".byte" | ".dc.b" => Element::Integer(1),
        ".short" | ".2byte" | ".value" | ".dc" | ".dc.w" => Element::Integer(2),
        ".long" | ".4byte" | ".int" | ".dc.l" => Element::Integer(4),
        ".quad" | ".8byte" | ".dc.a" => Element::Integer(8),
        ".octa" => Element::Octa,
        ".float" | ".single" | ".dc.s" => Element::Single,
        ".double" | ".dc.d" => Element::Double,
        ".ascii" => Element::String(false),
        ".asciz" | ".string" => Element::String(true),
        _ => return None,
    })
}

impl Reader<'_> {
    /// Reads the directive `typed`, whose name the cursor has passed.
    pub(super) fn directive(&mut self, statement: &mut Statement<'_>, typed: &str) -> Result<()> {
        let name = &*lower_case(typed);
        if let Some(element) = element(name) {
            return self.data(statement, element);
        }
        statement.is_barrier = true;
        if self.is_edit {
            return Ok(());
        }
        if let Some(conditional) = Conditional::named(name) {
            return self.conditional(statement, conditional);
        }
        match name {
            ".set" | ".equ" | ".equiv" => self.set(statement, name == ".equiv")?,
            ".globl" | ".global" | ".weak" | ".local" | ".extern" | ".hidden" | ".protected" | ".internal" => {
                self.declare(statement, name)?
            }
            ".type" => self.symbol_type(statement)?,
            ".size" => self.symbol_size(statement)?,
            ".comm" | ".common" => self.room(statement, Some(Place::Common))?,
            ".lcomm" => self.room(statement, None)?,
            ".amdgpu_lds" => self.room(statement, Some(Place::Lds))?,
            ".weakref" | ".symver" | ".reloc" => {
                statement.rest();
                self.add_task(statement, Task::Obstacle(format!("`{name}` cannot be written to a code object")));
            }

            ".fill" => self.fill(statement, true)?,
            ".space" | ".skip" | ".zero" => self.fill(statement, false)?,
            ".uleb128" | ".sleb128" => self.leb128(statement, name == ".sleb128")?,
            ".incbin" => self.incbin(statement)?,
            ".org" => self.org(statement)?,
            ".p2align" | ".balign" | ".align" => self.align(statement, name == ".p2align", 1)?,
            ".p2alignw" | ".balignw" => self.align(statement, name == ".p2alignw", 2)?,
            ".p2alignl" | ".balignl" | ".align32" => self.align(statement, name == ".p2alignl", 4)?,

            ".text" | ".data" | ".rodata" | ".bss" | ".tdata" | ".tbss" => self.plain_section(statement, name)?,
            ".section" => self.section(statement)?,
            ".pushsection" => self.push_section(statement)?,
            ".popsection" => self.pop_section(statement)?,
            ".previous" => self.previous_section(),

            ".macro" => return self.define_macro(statement),
            ".purgem" => self.purge_macro(statement)?,
            ".exitm" => self.exit_macro(statement)?,
            ".altmacro" | ".noaltmacro" => self.expander.is_altmacro = name == ".altmacro",
            ".rept" | ".rep" => self.rept(statement)?,
            ".irp" | ".irpc" => self.irp(statement, name == ".irpc")?,
            ".include" => self.include(statement)?,
            ".end" => self.flow = Flow::End,
            ".error" | ".err" => self.message(statement, Level::Error)?,
            ".warning" => self.message(statement, Level::Warning)?,
            ".print" => self.message(statement, Level::Info)?,

            ".amdgcn_target" => _ = self.amdgcn_target(statement)?,
            ".amd_amdgpu_isa" => self.amdgpu_isa(statement)?,
            ".amdhsa_kernel" => self.descriptor(statement)?,
            ".amd_kernel_code_t" => self.kernel_code(statement)?,
            ".amdgpu_hsa_kernel" => self.hsa_kernel(statement)?,
            ".amdgpu_metadata" | ".amdgpu_pal_metadata" | ".amd_amdgpu_hsa_metadata" => {
                self.metadata(statement, name)?
            }
            ".amd_amdgpu_pal_metadata" => self.pal_registers(statement)?,
            ".amdhsa_code_object_version" => self.code_object_version(statement)?,
            ".hsa_code_object_version" | ".hsa_code_object_isa" => {
                statement.rest();
                self.version_2(statement);
            }
            ".ident" => self.ident(statement)?,
            _ => {
                self.count_as_more(statement, 8);
                let is_for_debugger = DEBUG_TABLES.split(' ').any(|known| known == name);
                if !is_for_debugger && !HINTS.contains(&name) {
                    return Err(unknown(statement, typed, name));
                }
                self.state.linkage.lacks_line_tables |= is_for_debugger;
                statement.rest();
            }
        }
        statement.end()
    }

    fn set(&mut self, statement: &mut Statement<'_>, must_be_new: bool) -> Result<()> {
        let name = statement.symbol_name()?;
        if must_be_new && self.scope().is_defined(name) {
            return statement.error(DiagnosticKind::Symbol, format!("`{name}` is already defined"));
        }
        statement.cursor.expect(b',')?;
        self.assign(statement, name)
    }

    fn message(&mut self, statement: &mut Statement<'_>, level: Level) -> Result<()> {
        let message = if statement.cursor.at_end() && level != Level::Info {
            format!("the program reached `{}`", statement.cursor.slice(&statement.span()))
        } else {
            let span = lexical::quoted(&mut statement.cursor)?;
            String::from(statement.cursor.slice(&span))
        };
        self.tell(statement, level, DiagnosticKind::Requested, message);
        Ok(())
    }
}

fn unknown(statement: &Statement<'_>, typed: &str, name: &str) -> Box<Diagnostic> {
    let opener = match name {
        ".endm" | ".endmacro" => ".macro",
        ".endr" => ".rept",
        _ if name.starts_with(".amdhsa_") => ".amdhsa_kernel",
        _ => "",
    };
    if !opener.is_empty() {
        return Diagnostic::error(
            DiagnosticKind::Syntax,
            statement.span(),
            format!("`{typed}` has no `{opener}` before it"),
        );
    }
    let error =
        Diagnostic::error(DiagnosticKind::UnknownName, statement.span(), format!("unknown directive `{typed}`"));
    match name {
        ".word" | ".dword" | ".hword" => error.with_help("`.short` gives 16 bits, `.long` 32 and `.quad` 64"),
        _ => error,
    }
}
