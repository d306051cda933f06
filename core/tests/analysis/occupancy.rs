//! Occupancy and its advice.

use crate::{analyze, document};
use wavebits_core::analysis::{Launch, Occupancy, Resource};

fn kernel(mcpu: &str, vgprs: u32, lds: u32) -> String {
    let split = if ["gfx90a", "gfx942", "gfx950"].contains(&mcpu) { ".amdhsa_accum_offset 4" } else { "" };
    format!(
        "k: v_mov_b32 v{}, 0 | s_endpgm | .rodata | .amdhsa_kernel k | .amdhsa_next_free_vgpr {vgprs} | \
         .amdhsa_next_free_sgpr 8 | .amdhsa_group_segment_fixed_size {lds} | {split} | .end_amdhsa_kernel",
        vgprs - 1
    )
}

fn occupancy(mcpu: &str, vgprs: u32, lds: u32) -> Occupancy {
    analyze(mcpu, &kernel(mcpu, vgprs, lds)).report.occupancy
}

#[test]
fn it_names_the_limit_and_the_least_change() {
    let by_vgprs = occupancy("gfx942", 104, 0);
    assert_eq!(by_vgprs.describe(), "4 of 8 waves per SIMD, limited by VGPRs.");
    assert_eq!(by_vgprs.advice, ["8 fewer VGPRs give 5 waves."]);
    assert_eq!(occupancy("gfx942", 97, 0).advice, ["1 VGPR less gives 5 waves."]);
    let by_both = occupancy("gfx942", 104, 16384);
    assert_eq!(by_both.limited_by, [Resource::Vgprs, Resource::Lds]);
    assert_eq!(by_both.advice, ["8 fewer VGPRs and 3277 fewer bytes of LDS give 5 waves."]);
    assert_eq!(occupancy("gfx942", 64, 0).advice, [""; 0]);
}

#[test]
fn every_step_of_a_curve_is_the_most_that_gives_its_waves() {
    for mcpu in ["gfx900", "gfx942", "gfx1010", "gfx1100", "gfx1102"] {
        for (most, waves) in occupancy(mcpu, 8, 0).curves[0].steps.iter().copied().filter(|step| step.0 < 256) {
            assert_eq!(occupancy(mcpu, most, 0).waves, waves, "{mcpu} {most}");
            assert!(occupancy(mcpu, most + 1, 0).waves < waves, "{mcpu} {most}");
        }
    }
}

/// CDNA 3 allocates LDS in blocks of 512 bytes (3.6.5), which LLVM's figure ignores.
#[test]
fn whole_workgroups_and_whole_blocks_may_allow_less() {
    let occupancy = occupancy("gfx942", 8, 21845);
    assert_eq!((occupancy.waves, occupancy.workgroups), (3, 2));
    assert_eq!(occupancy.advice[1], "Only 2 whole workgroups fit on a CU: 8 waves on its 4 SIMDs.");
}

#[test]
fn a_launch_sets_the_workgroup_and_adds_lds() {
    let document = document("gfx900", &kernel("gfx900", 8, 0));
    let with = |size, dynamic_lds| {
        document.analyze(&document.functions()[0], Launch { workgroup_size: Some(size), dynamic_lds }).report.occupancy
    };
    assert_eq!(with(256, 32768).waves, 2);
    assert_eq!((with(1024, 0).waves, with(1024, 0).limited_by), (8, vec![Resource::Workgroup]));
    assert_eq!(with(256, u32::MAX).workgroups, 0);
}

#[cfg(feature = "llvm-tests")]
#[test]
fn it_is_llvms_on_every_processor() {
    use wavebits_core::Processor;
    let folder = crate::tools::Folder::new("occupancy");
    let mut random = fastrand::Rng::with_seed(1);
    for processor in Processor::all() {
        let name = processor.name();
        let modes = ["", "+wavefrontsize64", "+cumode"];
        for mattr in &modes[..if processor.has_both_wave_sizes() { 3 } else { 1 }] {
            let mut source = String::new();
            for index in 0..12 {
                let mut claim = |most| if random.u8(..3) == 0 { random.u32(1..most) } else { 1 };
                // LLVM takes gfx6's limit for one workgroup, 32 KiB, to be all that a CU has.
                let [vgpr, sgpr, lds] =
                    [claim(120), claim(70), if name.starts_with("gfx6") { 1 } else { claim(32000) }];
                // CDNA 5 has room for 32 workgroups (2.3), where LLVM counts 16.
                let size = 64 * random.u32(if name.starts_with("gfx125") { 2 } else { 1 }..=8);
                source += &format!(
                    "@lds{index} = addrspace(3) global [{lds} x i8] poison\n\
                     define amdgpu_kernel void @k{index}() \"amdgpu-flat-work-group-size\"=\"{size},{size}\" {{\n\
                     store volatile i8 1, ptr addrspace(3) @lds{index}\n\
                     call void asm sideeffect \"\", \"~{{v{vgpr}}},~{{s{sgpr}}}\"()\nret void }}\n"
                );
            }
            let llc = format!("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu={name} -mattr={mattr} in");
            let listing = folder.print(&format!("{llc} -o -"), &source);
            let expected = listing.lines().filter_map(|line| line.strip_prefix("; Occupancy: ")?.parse::<u32>().ok());
            let ours =
                crate::all(&crate::compiled::read(folder.run(&format!("{llc} -filetype=obj -o out"), &source)).0);
            assert_eq!(ours.len(), 12);
            for (analysis, expected) in ours.iter().zip(expected) {
                assert_eq!(analysis.report.occupancy.waves, expected, "{name} {mattr}: {:?}", analysis.report.summary);
            }
        }
    }
}
