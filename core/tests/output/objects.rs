//! The files that `asm` writes are those of `llvm-mc` and `ld.lld`.

use crate::tools::{Folder, assert_same};
use crate::{options, save};
use wavebits_core::formats::FileType;
use wavebits_core::{Processor, Target};

pub const PROGRAM: &str = include_str!("program.s");

/// Calls, tables, a global and a constructor, for the compiler to write in its own way.
pub const KERNELS: &str = r#"
static const int table[] = {11, 22, 33, 44, 55, 66, 77, 88};
__attribute__((visibility("default"))) int total;
__attribute__((noinline)) static int twice(int x) { return 2 * x + table[x & 7]; }
__attribute__((noinline)) static int thrice(int x) { return 3 * x; }
int (*const volatile choices[])(int) = {twice, thrice};
__attribute__((constructor)) static void start(void) { total = 5; }
__attribute__((amdgpu_kernel)) void sum(int *out, int n) { for (int i = 0; i < n; i++) out[i] += twice(out[i] + total); }
__attribute__((amdgpu_kernel)) void pick(int *out) { *out = choices[*out & 1](out[1]); }
"#;

pub fn compile(folder: &Folder, options: &str) -> String {
    let line = format!("clang-22 --target=amdgcn-amd-amdhsa -nogpulib -O2 -fPIC {options} -S -x c in -o out");
    String::from_utf8(folder.run(&line, KERNELS)).unwrap()
}

fn compare(folder: &Folder, mcpu: &str, source: &str) {
    let object = folder.assemble(&format!("-mcpu={mcpu}"), source);
    let [relocatable, linked] =
        [FileType::Relocatable, FileType::Linked].map(|it| save(source, options(mcpu), it).unwrap().bytes);
    assert_same(&folder.describe_object(&relocatable), &folder.describe_object(&object), mcpu);
    let expected = folder.describe_linked(&folder.link(&object), "");
    assert_same(&folder.describe_linked(&folder.link(&relocatable), ""), &expected, mcpu);
    assert_same(&folder.describe_linked(&linked, ""), &expected, mcpu);
}

#[test]
fn a_program_with_every_kind_of_address() {
    let folder = Folder::new("program");
    for mcpu in ["gfx803", "gfx900", "gfx1010", "gfx1100"] {
        compare(&folder, mcpu, PROGRAM);
    }
}

#[test]
fn what_the_compiler_writes() {
    let folder = Folder::new("compiler");
    for (mcpu, version) in
        [("gfx900", 4), ("gfx942", 5), ("gfx1030", 6), ("gfx1200", 5), ("gfx1250", 6), ("gfx11-generic", 6)]
    {
        let sections = if version == 5 { "-ffunction-sections -fdata-sections" } else { "" };
        compare(&folder, mcpu, &compile(&folder, &format!("-mcpu={mcpu} -mcode-object-version={version} {sections}")));
    }
}

#[test]
fn a_source_with_line_tables_loses_its_debug_sections_and_says_so() {
    let folder = Folder::new("debug");
    let output = save(&compile(&folder, "-mcpu=gfx900 -g"), options(""), FileType::Linked).unwrap();
    assert!(output.warnings[0].starts_with("the debug sections are left out"));
    assert!(!folder.sections(&output.bytes).keys().any(|name| name.starts_with(".debug")));
}

#[test]
fn the_header_of_every_processor_system_and_setting() {
    let folder = Folder::new("headers");
    for (index, processor) in Processor::all().enumerate() {
        let mattr = ["+cumode", "-xnack", "+xnack,-sramecc", "+sramecc"][index % 4];
        let target = Target::new(processor.name(), mattr).unwrap();
        for (triple, source) in [("amd-amdhsa", "s_nop 0"), ("amd-amdpal", ".amd_amdgpu_pal_metadata 3, 4, 1, 2")] {
            let llvms =
                folder.assemble(&format!("-triple=amdgcn-{triple} -mcpu={} -mattr={mattr}", processor.name()), source);
            let ours = save(source, target.into(), FileType::Relocatable).unwrap().bytes;
            assert_same(&folder.describe_object(&ours), &folder.describe_object(&llvms), &format!("{target} {triple}"));
        }
    }
}

#[test]
fn a_pal_object_keeps_addends_in_its_code() {
    let source = "s_add_u32 s0, s0, f@rel32@lo+4\ns_mov_b32 s0, 1f@abs32@lo\n1: s_endpgm\n\
        .amd_amdgpu_isa \"amdgcn-amd-amdpal--gfx1030\"\n.amdgpu_pal_metadata\namdpal.pipelines:\n  - .registers:\n      \
        0x2e12 (COMPUTE_PGM_RSRC1): 0xaf0000\n      11: 3\n    .spill:\n.end_amdgpu_pal_metadata\n";
    let folder = Folder::new("pal");
    let llvms = folder.assemble("-triple=amdgcn-amd-amdpal -mcpu=gfx1030", source);
    let ours = save(source, options(""), FileType::Relocatable).unwrap().bytes;
    assert_same(&folder.describe_object(&ours), &folder.describe_object(&llvms), "PAL");
    for listing in crate::listings(&llvms) {
        let again = save(&listing, options(""), FileType::Relocatable).unwrap().bytes;
        assert_same(&folder.describe_object(&again), &folder.describe_object(&llvms), &listing);
        let again = folder.assemble("-triple=amdgcn-amd-amdpal -mcpu=gfx1030", &listing);
        assert_same(&folder.describe_object(&again), &folder.describe_object(&llvms), &listing);
    }
}
