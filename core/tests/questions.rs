//! What an instruction reads, writes and jumps to. Expected values come from AMD's manuals. The comparison with LLVM,
//! for every form, is `xtask/src/tables/comparison.rs`.

use wavebits_core::asm::assemble_line;
use wavebits_core::{
    Destination, Flow, Instruction, OperandValue, Register, RegisterFile, RegisterRange, RegisterSet, Target,
};

/// `name` is a processor, and perhaps an `-mattr` after a blank.
fn instruction(name: &str, text: &str) -> Instruction {
    let (mcpu, mattr) = name.split_once(' ').unwrap_or((name, ""));
    let target = Target::new(mcpu, mattr).unwrap();
    let mut bytes = Vec::new();
    assemble_line(target, text, &mut bytes).unwrap_or_else(|error| panic!("{text}: {}", error.message));
    Instruction::decode(target, &bytes)
}

fn sgprs(first: u32, count: u32) -> RegisterRange {
    RegisterRange::new(Register::new(RegisterFile::Sgpr, first).unwrap(), count)
}

#[test]
fn reads_and_writes_what_the_manuals_say() {
    let mut faults = Vec::new();
    for line in include_str!("registers.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let [name, text, reads, writes] = line.split(';').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let instruction = instruction(name, text);
        let ours = [instruction.reads(), instruction.writes()];
        if ours.map(|set| set.to_string()) != [reads, writes] {
            faults.push(format!("{line}: {ours:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_bank_moves_each_operand_by_its_own_field() {
    let setting = instruction("gfx1250", "s_set_vgpr_msb 0x41e4").sets_vgpr_msb().unwrap();
    let fma = instruction("gfx1250", "v_fma_f64 v[0:1], v[254:255], v[2:3], v[4:5]").with_vgpr_msb(setting);
    assert_eq!(fma.reads().to_string(), "v[254:255], v[258:259], v[516:517], exec_lo, mode");
    assert_eq!(fma.writes().to_string(), "v[768:769]");
    assert_eq!(fma.sets_vgpr_msb(), None);
    assert_eq!(instruction("gfx1200", "v_mov_b32 v0, 0").with_vgpr_msb(0xff).writes().to_string(), "v0");
}

#[test]
fn says_where_the_wave_goes() {
    let branch = |target, conditional| Flow::Branch { target, conditional };
    for (name, text, flow) in [
        ("gfx900", "s_barrier", Flow::Next),
        ("gfx900", "s_branch -1", branch(Destination::Offset(0), false)),
        ("gfx900", "s_cbranch_execz 3", branch(Destination::Offset(16), true)),
        ("gfx900", "s_setpc_b64 s[30:31]", branch(Destination::Address(sgprs(30, 2)), false)),
        ("gfx900", "s_swappc_b64 s[30:31], s[4:5]", Flow::Call(Destination::Address(sgprs(4, 2)))),
        ("gfx900", "s_call_b64 s[30:31], 1", Flow::Call(Destination::Offset(8))),
        ("gfx900", "s_cbranch_i_fork s[0:1], 1", branch(Destination::Offset(8), true)),
        ("gfx900", "s_cbranch_g_fork s[0:1], s[2:3]", branch(Destination::Address(sgprs(2, 2)), true)),
        ("gfx900", "s_cbranch_join s0", branch(Destination::Unknown, true)),
        ("gfx900", "s_rfe_b64 s[0:1]", Flow::Return),
        ("gfx900", "s_endpgm", Flow::End),
        ("gfx1250", "s_add_pc_i64 -8", branch(Destination::Offset(-4), false)),
        ("gfx1250", "s_add_pc_i64 0x100", branch(Destination::Offset(0x108), false)),
        ("gfx1250", "s_add_pc_i64 s[0:1]", branch(Destination::Unknown, false)),
    ] {
        assert_eq!(instruction(name, text).flow(), flow, "{text}");
    }
}

#[test]
fn says_when_registers_are_known_only_at_run_time() {
    for (text, is_indexed) in
        [("s_movrels_b32 s0, s1", true), ("v_movreld_b32 v0, v1", true), ("s_mov_b32 s0, m0", false)]
    {
        assert_eq!(instruction("gfx1030", text).is_indexed(), is_indexed, "{text}");
    }
}

#[test]
fn operands_are_typed() {
    use OperandValue::{Code, Half, Immediate, Inline, Literal, Off, Registers};
    let v = |number| Register::new(RegisterFile::Vgpr, number).unwrap();
    for (text, name, value) in [
        ("s_add_u32 s0, -1, 0x1234", "src0", Inline(0xffff_ffff)),
        ("s_add_u32 s0, -1, 0x1234", "src1", Literal(0x1234)),
        ("s_mov_b64 s[2:3], src_shared_base", "sdst", Registers(sgprs(2, 2))),
        ("s_mov_b64 s[2:3], src_shared_base", "ssrc0", Code(235)),
        ("v_add_f16 v0.l, v1.h, v2.l", "src0", Half { register: v(1), is_high: true }),
        ("global_load_b32 v0, v[2:3], off offset:-16", "offset", Immediate(-16)),
        ("global_load_b32 v0, v[2:3], off offset:-16", "off", Off),
    ] {
        let operand = instruction("gfx1100", text).operands().find(|operand| operand.name == name);
        assert_eq!(operand.map(|operand| operand.value), Some(value), "{name} of {text}");
    }
    let fma = instruction("gfx1100", "v_fma_f32 v0, -v1, |v2|, v3");
    let marks: Vec<_> = fma.operands().skip(1).take(3).map(|it| (it.neg, it.abs)).collect();
    assert_eq!(marks, [(true, false), (false, true), (false, false)]);
    let pair = instruction("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v3, v2, v4");
    assert_eq!(
        [pair.opcode(), pair.second_opcode()].map(|it| it.unwrap().name()),
        ["v_dual_mov_b32", "v_dual_add_f32"]
    );
}

#[test]
fn what_is_not_known_touches_nothing() {
    let target = Target::new("gfx900", "").unwrap();
    // A reserved format, and `s_mov_b32 s0` without its literal.
    for bytes in [[0xff; 4], [0xff, 0x00, 0x80, 0xbe]] {
        let instruction = Instruction::decode(target, &bytes);
        assert_eq!(instruction.flow(), Flow::Unknown);
        assert!((instruction.reads() | instruction.writes()).is_empty());
        assert_eq!(instruction.operands().count(), 0);
    }
}

#[test]
fn a_set_keeps_files_and_pairs_apart() {
    let last = Register::new(RegisterFile::Vgpr, 1023).unwrap();
    let a0 = Register::new(RegisterFile::Agpr, 0).unwrap();
    assert_eq!(Register::new(RegisterFile::Vgpr, 1024), None);
    assert_eq!(RegisterRange::new(last, 4).len(), 1);
    let set = RegisterSet::from_iter([last, a0, Register::VCC_HI, Register::EXEC_LO, Register::EXEC_HI, Register::SCC]);
    assert_eq!(set.to_string(), "v1023, a0, vcc_hi, exec, scc");
    assert_eq!((set & RegisterSet::from_iter([a0, Register::M0])).to_string(), "a0");
    assert_eq!([RegisterFile::Vgpr, RegisterFile::Sgpr].map(|file| set.highest(file)), [Some(last), None]);
}
