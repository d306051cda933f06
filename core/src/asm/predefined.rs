//! The symbols that need no definition.

use crate::code::header::Os;
use crate::codec::RegisterFile;
use crate::isa::Target;
use crate::operand::version;

/// The symbols that count registers, each with the file that it counts.
pub(super) const REGISTER_COUNTS: [(&str, RegisterFile); 5] = [
    (".amdgcn.next_free_vgpr", RegisterFile::Vgpr),
    (".amdgcn.next_free_sgpr", RegisterFile::Sgpr),
    (".kernel.vgpr_count", RegisterFile::Vgpr),
    (".kernel.sgpr_count", RegisterFile::Sgpr),
    (".kernel.agpr_count", RegisterFile::Agpr),
];

/// The value of a symbol that needs no definition.
pub(super) fn predefined(name: &str, target: Option<Target>) -> Option<i64> {
    let version = |part: usize| target.map(|target| target.processor().version()[part].into());
    match name {
        ".amdgcn.gfx_generation_number" | ".option.machine_version_major" => version(0),
        ".amdgcn.gfx_generation_minor" | ".option.machine_version_minor" => version(1),
        ".amdgcn.gfx_generation_stepping" | ".option.machine_version_stepping" => version(2),
        _ => version::symbol(name).or_else(|| is_register_count(name).then_some(0)),
    }
}

pub(super) fn is_register_count(name: &str) -> bool {
    name.starts_with('.') && REGISTER_COUNTS.iter().any(|&(known, _)| known == name)
}

/// Whether `name` is one that `llvm-mc` predefines only for HSA, or only for the other systems.
pub(super) fn is_for_hsa(name: &str) -> Option<bool> {
    [(".amdgcn.", true), (".option.", false), (".kernel.", false)]
        .iter()
        .find(|row| name.starts_with(row.0))
        .map(|row| row.1)
}

/// Whether `.ifdef` finds a symbol that needs no definition. Sources ask that to learn their system.
pub(super) fn is_predefined(name: &str, target: Option<Target>, os: Os) -> bool {
    predefined(name, target).is_some() && is_for_hsa(name).is_none_or(|is_for_hsa| is_for_hsa == (os == Os::Hsa))
}
