//! Liveness against the live-ins that LLVM records for each block. docs/kernels.md explains the differences.

use crate::compiled::compile;
use crate::tools::Folder;
use crate::{all, document};
use wavebits_core::{Register, RegisterFile, RegisterSet};

const FILES: [(&str, RegisterFile); 3] =
    [("vgpr", RegisterFile::Vgpr), ("agpr", RegisterFile::Agpr), ("sgpr", RegisterFile::Sgpr)];

/// Reads `$vgpr0, $sgpr4_sgpr5:0x3`. A register has two bits of a lane mask.
fn registers(list: &str) -> RegisterSet {
    let mut set = RegisterSet::default();
    for entry in list.split(", ").map(|entry| entry.trim().trim_start_matches('$')) {
        let (names, mask) = entry
            .split_once(":0x")
            .map_or((entry, u64::MAX), |(names, mask)| (names, u64::from_str_radix(mask, 16).unwrap()));
        for (index, name) in names.split('_').enumerate() {
            let register =
                FILES.iter().find_map(|&(prefix, file)| Register::new(file, name.strip_prefix(prefix)?.parse().ok()?));
            register.filter(|_| mask >> (2 * index) & 3 != 0).into_iter().for_each(|register| set.insert(register));
        }
    }
    set
}

#[test]
fn liveness_agrees_with_llvms_live_ins() {
    let folder = Folder::new("live-ins");
    let mut counts = [0; 2];
    for mcpu in ["gfx803", "gfx942", "gfx1030", "gfx1100", "gfx1200"] {
        let module = compile(&folder, mcpu, "-S -emit-llvm");
        let llc =
            |more| folder.print(&format!("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu={mcpu} {more} in -o -"), &module);
        let [listing, record] = ["", "-stop-after=branch-relaxation"].map(llc);
        let document = document(mcpu, &listing);
        for analysis in all(&document).iter().filter(|it| it.report.summary.is_kernel && it.report.jumps.is_empty()) {
            let name = &analysis.report.summary.name;
            let body =
                record.split_once(&format!("\nname:            {name}\n")).unwrap().1.split("\n...").next().unwrap();
            let first = listing.lines().position(|line| line.starts_with(&format!("{name}:"))).unwrap();
            let lines = listing.lines().enumerate().skip(first).take_while(|(_, line)| !line.starts_with(".Lfunc_end"));
            let starts =
                Vec::from_iter(lines.filter(|(_, line)| line.starts_with(".LBB") || line.starts_with("; %bb.")));
            let blocks = Vec::from_iter(body.split("\n  bb.").skip(1));
            assert_eq!(starts.len(), blocks.len());
            let live_ins = |block: &str| {
                registers(block.lines().find_map(|line| line.trim().strip_prefix("liveins: ")).unwrap_or(""))
            };
            let anywhere = blocks.iter().fold(RegisterSet::default(), |all, block| all | live_ins(block));
            let mut all_steps = (0..).map_while(|step| analysis.instruction(step));
            let is_divergent = all_steps.any(|(instruction, _)| instruction.writes().contains(Register::EXEC_LO));
            for ((line, label), block) in starts.into_iter().zip(blocks) {
                let step = (line..).map(|line| document.steps_on(analysis, line)).find_map(|mut it| it.next()).unwrap();
                let theirs = live_ins(block);
                let ours: RegisterSet =
                    analysis.live_before(step).iter().filter(|it| it.file() <= RegisterFile::Sgpr).collect();
                let place = format!("{mcpu} {name} {label}");
                assert_eq!(theirs - ours, RegisterSet::default(), "{place}");
                // LLVM follows the lanes of one side of a branch at a time, and we count what waits in the others too.
                let is_waiting =
                    |it: Register| is_divergent && it.file() == RegisterFile::Vgpr && anywhere.contains(it);
                assert!((ours - theirs).iter().all(is_waiting), "{place}: {}", ours - theirs);
                counts[0] += theirs.iter().count();
                counts[1] += (ours - theirs).iter().count();
            }
        }
    }
    let [shared, extra] = counts;
    println!("{shared} live-ins are shared, and {extra} are only ours");
    assert!(shared > 1000 && extra < shared / 10, "{shared} {extra}");
}
