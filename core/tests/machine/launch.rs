//! Kernels that are written by hand: entry registers, barriers and refusals.

use crate::{document, finish, setup, value};
use wavebits_core::document::Document;
use wavebits_core::machine::{Debugger, Setup};

fn kernel(mcpu: &str, settings: &str, code: &str) -> Document {
    let registers = ".amdhsa_next_free_vgpr 8 | .amdhsa_next_free_sgpr 24";
    document(
        mcpu,
        &format!(
            ".p2align 8 | k: | {code} | .rodata | .p2align 6 | .amdhsa_kernel k | {registers} | {settings} | .end_amdhsa_kernel"
        ),
    )
}

fn in_groups(groups: [u32; 3], group_size: [u32; 3]) -> Setup {
    Setup { groups: Some(groups), group_size: Some(group_size), ..setup("") }
}

/// LLVM's `AMDGPUUsage`, "Initial Kernel Execution State".
#[test]
fn a_wave_starts_with_its_ids() {
    let settings =
        ".amdhsa_system_sgpr_workgroup_id_y 1 | .amdhsa_system_vgpr_workitem_id 1 | .amdhsa_user_sgpr_dispatch_ptr 1";
    for (mcpu, wave, wanted) in [
        ("gfx900", 1, [("s2", 2), ("s3", 1), ("v0", 5), ("v1", 6), ("exec_lo", 0x3f)]),
        ("gfx1200", 2, [("ttmp9", 2), ("ttmp7", 1), ("v0", 6 << 10 | 5), ("v1", 0), ("exec_lo", 0x3f)]),
    ] {
        let document = kernel(mcpu, settings, "s_endpgm");
        let dispatch = document.dispatch(&document.functions()[0], in_groups([3, 2, 1], [10, 7, 1])).unwrap();
        let debugger = Debugger::new(dispatch, 5, wave).unwrap();
        assert_eq!(wanted.map(|(name, _)| (name, value(debugger.wave(), name, 1))), wanted);
    }
}

#[test]
fn a_barrier_that_cannot_complete_is_reported() {
    let lone_signal = "v_readfirstlane_b32 s0, v0 | s_cmp_eq_u32 s0, 0 | s_cbranch_scc1 wait | s_barrier_signal -1 | wait: s_barrier_wait -1 | s_endpgm";
    let debugger = finish(&kernel("gfx1200", "", lone_signal), in_groups([1; 3], [64, 1, 1]));
    let message = &debugger.stop().unwrap().message;
    assert!(
        message.starts_with("`s_barrier_wait 0xffff` at 0x10 waits at a barrier that can never complete: 1 of its 2"),
        "{message}"
    );
    // A wave that has ended counts as arrived.
    let early_end = "v_readfirstlane_b32 s0, v0 | s_cmp_eq_u32 s0, 0 | s_cbranch_scc0 end | s_barrier | end: s_endpgm";
    assert!(finish(&kernel("gfx900", "", early_end), in_groups([2, 1, 1], [128, 1, 1])).is_finished());
}

#[test]
fn a_wave_whose_last_line_waits_at_a_barrier_ends_only_once_that_completes() {
    let run = |code| finish(&document("gfx1201", code), in_groups([1; 3], [96, 1, 1]));
    let stuck = run("s_barrier_wait -1");
    let message = &stuck.stop().unwrap().message;
    assert!(message.contains("at 0x0 waits at a barrier that can never complete: 0 of its 3"), "{message}");
    assert!(run("s_barrier_signal -1 | s_barrier_wait -1").is_finished());
}

#[test]
fn a_wave_that_spins_lets_the_others_run() {
    let code = "v_readfirstlane_b32 s0, v0 | s_cmp_eq_u32 s0, 0 | s_cbranch_scc1 spin | ds_write_b32 v1, v0 | s_endpgm | \
                spin: ds_read_b32 v2, v1 | v_cmp_eq_u32 vcc, 0, v2 | s_cbranch_vccnz spin | s_endpgm";
    let debugger =
        finish(&kernel("gfx900", ".amdhsa_group_segment_fixed_size 4", code), in_groups([1; 3], [128, 1, 1]));
    assert_eq!((debugger.stop(), value(debugger.wave(), "v2", 0)), (None, 127));
}

#[test]
fn a_launch_that_cannot_work_is_refused() {
    let document = kernel("gfx900", "", "s_nop 0");
    for (setup, words) in [
        (in_groups([1; 3], [64, 32, 1]), "allows 1 to 1024"),
        (in_groups([1 << 31, 1, 1], [64, 1, 1]), "in each dimension"),
        (Setup { dynamic_lds: 65537, ..setup("") }, "gfx900 allows 65536"),
    ] {
        assert!(document.dispatch(&document.functions()[0], setup).unwrap_err().contains(words), "{words}");
    }
    assert!(finish(&document, setup("")).stop().unwrap().message.contains("does not end the wave"));
}
