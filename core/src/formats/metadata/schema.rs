//! What HSA's loader needs of the metadata, as `llvm-mc` checks it.

use super::Node;
use alloc::{format, string::String};

#[derive(Clone, Copy)]
enum Type {
    Integer,
    Bool,
    String,
    /// One of these words.
    Word(&'static str),
    /// So many integers.
    Integers(usize),
    Strings,
    /// Maps with these keys.
    Maps(&'static [Key]),
}

/// A name, a type, and whether it must be there. A map may have other keys too.
type Key = (&'static str, Type, bool);

const ROOT: &[Key] = &[
    ("amdhsa.version", Type::Integers(2), true),
    ("amdhsa.printf", Type::Strings, false),
    ("amdhsa.kernels", Type::Maps(KERNEL), true),
];

const KERNEL: &[Key] = &[
    (".name", Type::String, true),
    (".symbol", Type::String, true),
    (".kernarg_segment_size", Type::Integer, true),
    (".kernarg_segment_align", Type::Integer, true),
    (".group_segment_fixed_size", Type::Integer, true),
    (".private_segment_fixed_size", Type::Integer, true),
    (".wavefront_size", Type::Integer, true),
    (".sgpr_count", Type::Integer, true),
    (".vgpr_count", Type::Integer, true),
    (".max_flat_workgroup_size", Type::Integer, true),
    (".sgpr_spill_count", Type::Integer, false),
    (".vgpr_spill_count", Type::Integer, false),
    (".uses_dynamic_stack", Type::Bool, false),
    (".language", Type::Word("OpenCL C,OpenCL C++,HCC,HIP,OpenMP,Assembler"), false),
    (".language_version", Type::Integers(2), false),
    (".reqd_workgroup_size", Type::Integers(3), false),
    (".workgroup_size_hint", Type::Integers(3), false),
    (".args", Type::Maps(ARGUMENT), false),
];

const ACCESS: Type = Type::Word("read_only,write_only,read_write");

const ARGUMENT: &[Key] = &[
    (".size", Type::Integer, true),
    (".offset", Type::Integer, true),
    (".value_kind", Type::Word(VALUE_KINDS), true),
    (".name", Type::String, false),
    (".type_name", Type::String, false),
    (".pointee_align", Type::Integer, false),
    (".address_space", Type::Word("private,global,constant,local,generic,region"), false),
    (".access", ACCESS, false),
    (".actual_access", ACCESS, false),
    (".is_const", Type::Bool, false),
    (".is_restrict", Type::Bool, false),
    (".is_volatile", Type::Bool, false),
    (".is_pipe", Type::Bool, false),
];

const VALUE_KINDS: &str = "by_value,global_buffer,dynamic_shared_pointer,sampler,image,pipe,queue,hidden_none,\
    hidden_block_count_x,hidden_block_count_y,hidden_block_count_z,hidden_group_size_x,hidden_group_size_y,\
    hidden_group_size_z,hidden_remainder_x,hidden_remainder_y,hidden_remainder_z,hidden_global_offset_x,\
    hidden_global_offset_y,hidden_global_offset_z,hidden_grid_dims,hidden_printf_buffer,hidden_hostcall_buffer,\
    hidden_heap_v1,hidden_default_queue,hidden_completion_action,hidden_multigrid_sync_arg,hidden_dynamic_lds_size,\
    hidden_private_base,hidden_shared_base,hidden_queue_ptr";

pub(super) fn check(root: &Node) -> Result<(), String> {
    check_map(root, ROOT).map_err(|fault| format!("the metadata{fault}"))
}

/// The error goes on from the name of the map.
fn check_map(map: &Node, keys: &[Key]) -> Result<(), String> {
    for &(name, wanted, is_required) in keys {
        let Some(value) = map.get(name) else {
            if is_required {
                return Err(format!(" has no `{name}`"));
            }
            continue;
        };
        let is_integer = |node: &Node| matches!(node, Node::Unsigned(_) | Node::Negative(_));
        let is_list = matches!(value, Node::Array(_));
        let all = value.elements();
        let lack: String = match wanted {
            Type::Integer if !is_integer(value) => "an integer".into(),
            Type::Bool if !matches!(value, Node::Bool(_)) => "`true` or `false`".into(),
            Type::String if value.text().is_none() => "a string: put `!str` before one that looks like a number".into(),
            Type::Word(words) if !words.split(',').any(|word| Some(word) == value.text()) => {
                format!("one of {}", words.replace(',', ", "))
            }
            Type::Integers(count) if all.len() != count || !all.iter().all(is_integer) => format!("{count} integers"),
            Type::Strings if !is_list || all.iter().any(|it| it.text().is_none()) => "a list of strings".into(),
            Type::Maps(_) if !is_list => "a list".into(),
            Type::Maps(keys) => {
                for (number, element) in (1..).zip(all) {
                    check_map(element, keys).map_err(|fault| {
                        format!(", in entry {number} of `{name}`,{}", fault.trim_start_matches(','))
                    })?;
                }
                continue;
            }
            _ => continue,
        };
        return Err(format!(" has a `{name}` that is not {lack}"));
    }
    Ok(())
}
