//! Random descriptors are taken or refused as by `llvm-mc`, and get its bytes.

use crate::tools::Folder;
use crate::{listings, options, save};
use fastrand::Rng;
use wavebits_core::document::Document;
use wavebits_core::formats::FileType;
use wavebits_core::{Generation, Target};

const FLAGS: &str = "user_sgpr_private_segment_buffer user_sgpr_dispatch_ptr user_sgpr_queue_ptr user_sgpr_dispatch_id \
    user_sgpr_kernarg_segment_ptr user_sgpr_flat_scratch_init user_sgpr_private_segment_size uses_dynamic_stack \
    enable_private_segment system_sgpr_private_segment_wavefront_offset system_sgpr_workgroup_id_x reserve_vcc \
    system_sgpr_workgroup_id_z system_sgpr_workgroup_info system_vgpr_workitem_id reserve_flat_scratch reserve_xnack_mask \
    dx10_clamp ieee_mode fp16_overflow tg_split workgroup_processor_mode memory_ordered forward_progress \
    round_robin_scheduling float_round_mode_32 float_denorm_mode_16_64 exception_fp_denorm_src exception_int_div_zero";
const COUNTS: &str = "group_segment_fixed_size kernarg_size user_sgpr_count user_sgpr_kernarg_preload_length \
    user_sgpr_kernarg_preload_offset shared_vgpr_count inst_pref_size";

fn random_descriptor(rng: &mut Rng, has_accum_offset: bool) -> String {
    let mut settings = vec![
        ("next_free_vgpr", rng.choice([0, 1, 9, 64, 252, 256, 257, 512, 513, 1024, 1025]).unwrap()),
        ("next_free_sgpr", rng.choice([0, 8, 30, 90, 91, 94, 95, 98, 100, 101, 102, 103, 104]).unwrap()),
    ];
    settings
        .extend(has_accum_offset.then(|| ("accum_offset", rng.choice([4, 4, 4, 4, 0, 6, 12, 64, 256, 260]).unwrap())));
    for name in rng.choose_multiple(FLAGS.split_whitespace(), 2) {
        settings.push((name, rng.choice([0, 0, 0, 1, 1, 1, 1, 2, 4]).unwrap()));
    }
    let count = rng.usize(..3);
    for name in rng.choose_multiple(COUNTS.split_whitespace(), count) {
        settings.push((name, rng.choice([-1, 0, 1, 2, 4, 15, 16, 17, 31, 32, 33, 63, 64, 255, 256]).unwrap()));
    }
    let lines: String = settings.iter().map(|(name, value)| format!(".amdhsa_{name} {value}\n")).collect();
    format!(".globl k\nk: s_endpgm\n.rodata\n.amdhsa_kernel k\n{lines}.end_amdhsa_kernel\n")
}

#[test]
fn random_descriptors() {
    let folder = Folder::new("descriptors");
    let mut rng = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut taken = 0;
    let mut differences = Vec::new();
    let names = Generation::all().map(|generation| generation.representative().name()).chain(["gfx801", "gfx802"]);
    for (mcpu, mattr) in names.flat_map(|mcpu| ["+tgsplit", "+cumode,-xnack"].map(|mattr| (mcpu, mattr))) {
        let target = Target::new(mcpu, mattr).unwrap();
        for _ in 0..35 {
            let source = random_descriptor(&mut rng, matches!(mcpu, "gfx90a" | "gfx942" | "gfx950"));
            let line =
                format!("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu={mcpu} -mattr={mattr} -filetype=obj in -o out");
            let llvms = folder.try_run(&line, &source).map(|file| folder.sections(&file));
            let ours = save(&source, target.into(), FileType::Relocatable);
            let sections = ours.as_ref().map(|output| folder.sections(&output.bytes));
            if sections.as_ref().ok() != llvms.as_ref().ok() {
                differences.push(format!("{target}\n{source}ours: {sections:x?}\nLLVM's: {llvms:x?}"));
            }
            if let (Ok(output), Ok(sections)) = (&ours, sections) {
                let [listing, _] = listings(&output.bytes);
                let again = save(&listing, options(""), FileType::Relocatable).unwrap();
                assert!(
                    (listing.contains(".amdhsa_kernel k") || source.contains("shared_vgpr"))
                        && folder.sections(&again.bytes) == sections,
                    "{listing}"
                );
                taken += 1;
            }
        }
    }
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(12)].join("\n\n")
    );
    assert!(taken > 80, "only {taken} were legal");
}

/// `llvm-objdump` prints a descriptor as the directives that give it.
#[test]
fn each_field_is_explained_with_the_value_that_llvm_reads() {
    let folder = Folder::new("fields");
    for mcpu in ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200", "gfx1250"] {
        let object =
            folder.assemble(&format!("-mcpu={mcpu}"), &crate::objects::compile(&folder, &format!("-mcpu={mcpu}")));
        let printed = folder.print("llvm-objdump-22 -D --disassemble-symbols=sum.kd in", &object);
        let document = Document::from_image(crate::image(&object));
        let start = document.symbols().iter().find(|symbol| symbol.name == "sum.kd").unwrap().address;
        let mut compared = 0;
        for dword in 0..16 {
            let fields = document.explain(document.item_at(start + 4 * dword).unwrap().index()).unwrap().fields;
            assert_eq!(fields.iter().map(|field| field.hi + 1 - field.lo).sum::<u32>(), 32);
            for field in fields {
                let Some((_, directive)) = field.detail.trim_end_matches(')').rsplit_once(" (") else { continue };
                if let Some(line) = printed.lines().find(|line| line.split_whitespace().next() == Some(directive)) {
                    assert_eq!(line.trim(), format!("{directive} {}", field.value), "{mcpu}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 25, "{mcpu}: {compared}");
    }
}
