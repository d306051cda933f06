//! An edited program equals the same text assembled afresh, and no text makes either panic.

use super::{gfx900, llvm::cases, options, underlined};
use fastrand::Rng;
use std::fmt::Write;
use wavebits_core::asm::{Program, assemble};

fn pick<'a>(random: &mut Rng, choices: &'a str) -> &'a str {
    random.choice(Vec::from_iter(choices.split('¦'))).unwrap()
}

const PLAIN: &str = "s_nop 0¦v_mov_b32 v[n], n¦v_mov_b32 v1, 0x1234 ; note¦s_branch a¦s_cbranch_scc0 1f¦s_branch 1b¦\
    s_mov_b32 s0, b - a¦s_mov_b32 s0, other¦s_mov_b32 s0, d - 0¦.long n, b - .¦.byte 1¦¦ /* c */ s_endpgm¦v_nonsense v0¦\
    s_mov_b64 s[0:1], -17¦.long 5 ; illegal¦.long 5¦; kernel¦# hash¦.ascii \"/*\"¦s_nop .amdgcn.gfx_generation_number";

const OTHER: &str = "a:¦b: s_nop 1¦1:¦n = 1¦n = n + 1¦d = b - a¦.p2align 4¦.fill 60, 4, 0¦m 2¦m 300¦.purgem m¦\
    .macro m x\n.byte \\x\ns_branch a\n.endm¦.rept 2\ns_nop n\n.endr¦.if n\ns_nop 2\n.else\ns_nop 3\n.endif¦.data\n.text¦\
    /* one\ntwo */¦.include \"macros.inc\"¦.include \"outer.inc\"¦; wavebits --mattr=+wavefrontsize64¦.space (b - a) & 7¦\
    .section .text.b¦.text¦.amdgpu_metadata\nx: y\n.end_amdgpu_metadata¦\
    .amdhsa_kernel a\n.amdhsa_wavefront_size32 0\n.end_amdhsa_kernel";

const KEYS: &str =
    "¦¦\n¦\r¦ ¦1¦a¦n¦m¦:¦=¦;¦/*¦*/¦\"¦'¦\\¦.¦,¦(¦)¦-¦é¦#¦@¦%¦<¦.end¦.endr¦.endm¦.if 0\n¦. - a¦.altmacro\n";

/// All that a program shows.
fn describe(program: &Program) -> String {
    let mut text = format!("{:?} {:?} {}\n", program.text(), program.target(), program.names_target());
    for it in program.code().items() {
        let place = (it.kind(), it.address(), it.bytes(), it.section(), it.target(), Vec::from_iter(it.notes()));
        let written = program.written(it.index()).unwrap();
        writeln!(text, "{place:?} {:?}", (written.site(), written.statement(), written.origin())).unwrap();
    }
    program.code().symbols().iter().for_each(|symbol| writeln!(text, "{symbol:?}").unwrap());
    for diagnostic in program.diagnostics() {
        let traced = Vec::from_iter(diagnostic.trace.iter().map(|frame| &frame.text[frame.span.clone()]));
        writeln!(text, "{diagnostic:?} {} {traced:?}", underlined(program, &diagnostic)).unwrap();
    }
    text
}

/// Makes random edits, and returns how many were local.
fn edit_at_random(source: String, mcpu: &str, edits: usize, random: &mut Rng) -> usize {
    let options = options(mcpu);
    let mut program = assemble(source, &options);
    let mut local = 0;
    for _ in 0..edits {
        let before = program.source().to_owned();
        let start = random.usize(..before.len() + 2);
        let line = before.bytes().take(start).rposition(|byte| byte == b'\n').map_or(0, |end| end + 1);
        let (range, text) = match random.usize(..6) {
            0 => (line..line, format!("{}\n", pick(random, PLAIN))),
            1 => (line..line, format!("{}\n", pick(random, OTHER))),
            2 => (start..start + random.usize(..30), pick(random, PLAIN).into()),
            _ => (start..start + random.usize(..2), pick(random, KEYS).into()),
        };
        local += usize::from(program.edit(range.clone(), &text));
        let edited = describe(&program);
        let fresh = describe(&assemble(program.source(), &options));
        let difference = edited.lines().zip(fresh.lines()).find(|(edited, fresh)| edited != fresh);
        assert!(edited == fresh, "{text:?} at {range:?} of {before:?}: {difference:#?}");
    }
    local
}

fn rounds() -> usize {
    std::env::var("WAVEBITS_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

#[test]
fn an_edited_program_equals_a_fresh_one() {
    let mut random = Rng::with_seed(1);
    let mut local = 0;
    let programs = 100 * rounds();
    for index in 0..programs {
        let mut line = || {
            let choices = if random.usize(..3) == 0 { OTHER } else { PLAIN };
            format!("{}\n", pick(&mut random, choices))
        };
        let source = (0..30).map(|_| line()).collect();
        local += edit_at_random(source, ["gfx900", "gfx1010"][index % 2], 20, &mut random);
    }
    assert!(local > programs * 4, "only {local} edits were local");
}

#[test]
fn so_does_each_recorded_case() {
    let mut random = Rng::with_seed(2);
    for case in cases() {
        for _ in 0..5 * rounds() {
            edit_at_random(case.source.clone(), &case.mcpu, 8, &mut random);
        }
    }
}

#[test]
fn an_edit_that_moves_nothing_keeps_the_faults_of_other_lines() {
    let mut program = gfx900("s_nop 1\ns_branch nowhere\n");
    assert!(program.edit(6..7, "0x12"));
    assert_eq!(program.text()[..4], [0x12, 0, 0x80, 0xbf]);
    assert_eq!(underlined(&program, &program.diagnostics().next().unwrap()), "nowhere");
}

#[test]
fn typing_an_instruction_is_local() {
    let mut program = gfx900("n = 2\ntop: \ns_branch top\n.p2align 4\nn = 3\n");
    for (index, key) in "s_nop n ; wait".char_indices() {
        assert!(program.edit(11 + index..11 + index, &key.to_string()));
    }
    assert_eq!(program.text()[..8], [2, 0, 0x80, 0xbf, 0xfe, 0xff, 0x82, 0xbf]);
    assert!(!program.edit(4..5, "1"));
    assert_eq!(program.text()[0], 1);
}
