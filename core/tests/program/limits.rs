//! Programs that would take endless time or memory are refused, with the limit and the line.

use super::{gfx900, messages};
use wavebits_core::DiagnosticKind;

/// Assembles on a stack half the size of WebAssembly's, and checks that the lines around the fault still work.
#[track_caller]
fn refuses(source: &str, line: &str, limit: &str) {
    let source = format!(".byte 0xaa\n{source}\n.byte 0xbb\n");
    let assemble = || {
        let program = gfx900(&source);
        let report = program.diagnostics().find(|report| report.kind == DiagnosticKind::Limit);
        (report.unwrap_or_else(|| panic!("{:?}", messages(&program))), program.text().to_vec())
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    let (report, text) = std::thread::scope(|scope| thread.spawn_scoped(scope, assemble).unwrap().join().unwrap());
    assert!(report.message.contains(limit), "{}", report.message);
    let found = source.lines().nth(report.line).unwrap();
    assert!(found.starts_with(line), "{found:.40}");
    assert!(text.len() < 100 && text[0] == 0xaa && text.ends_with(&[0xbb]), "{} bytes", text.len());
}

#[test]
fn loops() {
    refuses(".rept 1000000000\n.byte 1\n.endr", ".rept 1000000000", "bytes of text");
    refuses(".rept 0x7fffffffffffffff\n.endr", ".rept", "bytes of text");
    refuses(".rept 1001\n.rept 1000\n.rept 1000\ns_nop 0\n.endr\n.endr\n.endr", ".rept 1001", "1500000 statements");
    refuses(".rept 9999\n.rept 10000\n.rept 10000\n.endr\n.endr\n.endr", ".rept 9999", "bytes of text");
    refuses(".rept 200000\nx = 1e-320\n.endr", ".rept", "statements");
    refuses("x = 4\n.rept 900000\nv_cmp_lt_f32 s[x:x+1], v1, s2\n.endr", ".rept", "statements");
    refuses(".rept 9999\n.rept 10000\nx = 1\n.endr\n.endr", ".rept 9999", "statements");
    refuses(&format!("{}{}", ".rept 1\n".repeat(200), ".endr\n".repeat(200)), ".rept 1", "100 nested");
}

#[test]
fn macros() {
    refuses(".macro m\n.byte 1\nm\n.endm\nm ; call", "m ; call", "100 nested");
    refuses(".macro m a\nm \\a\\a\n.endm\nm x", "m x", "bytes of text");
    refuses(".macro m a\nm \\a+\\a\n.endm\nm 1", "m 1", "bytes of text");
    refuses(".macro m n\n.if \\n\nm (\\n-1)\nm (\\n-1)\n.endif\n.endm\nm 60", "m 60", "from macros");
    refuses(".macro m\nl\\@:\n.endm\n.rept 9999\n.rept 9999\nm\n.endr\n.endr", ".rept", "from macros");
    refuses(".include \"self.inc\"", ".include", "100 nested");
}

#[test]
fn a_cycle_of_includes_gains_nothing_by_a_new_path() {
    refuses(".include \"./long\"", ".include", "117440512 bytes of text");
}

#[test]
fn many_runaway_calls_do_not_each_keep_their_frames() {
    let program = gfx900(&format!(".macro m\nm\n.endm\n{}", "m\n".repeat(20_000)));
    let messages = Vec::from_iter(program.diagnostics().map(|report| report.message));
    let (last, earlier) = messages.split_last().unwrap();
    assert!(earlier.len() > 1 && earlier.iter().all(|it| it.contains("100 nested")), "{earlier:?}");
    assert!(last.contains("1500000 statements"), "{last}");
    assert!(program.diagnostics().map(|report| report.trace.len().saturating_sub(1)).sum::<usize>() < 100_000);
}

#[test]
fn a_limit_that_all_calls_share_is_reported_once() {
    let long_body = format!(".macro m\n; {}\n.endm\n", "x".repeat(500_000));
    for definition in
        [&long_body, ".macro m\n.rept 1 << 40\n.endr\n.endm\n", ".macro m\n.rept 2000\nx = 1e-320\n.endr\n.endm\n"]
    {
        let mut program = gfx900(&format!("{definition}{}bad\n", "m\n".repeat(150)));
        let kinds = Vec::from_iter(program.diagnostics().map(|report| report.kind));
        assert_eq!(kinds, [DiagnosticKind::Limit, DiagnosticKind::UnknownMnemonic]);
        let end = program.source().len();
        program.edit(end..end, "m\n");
        assert!(program.diagnostics().eq(gfx900(program.source()).diagnostics()));
    }
}

#[test]
fn floods_of_messages() {
    refuses(".rept 100000\nv_nonsense v0\n.endr", ".rept", "500 errors");
    refuses(".rept 100000\n.print \"x\"\n.endr", ".rept", "1000 messages");
    assert!(!gfx900(".rept 2000\n.warning\n.long undefined\n.endr").has_errors());
}

#[test]
fn output() {
    for line in [".space 0x7fffffffffffffff", ".fill 1 << 40, 8, 1", ".p2align 31", ".org 1 << 40"] {
        refuses(line, line, "67108864 bytes of output");
    }
    refuses(".space n\nn = 1 << 33", ".space", "bytes of output");
    refuses(".rept 1000\n.space 1 << 20\n.endr", ".rept", "bytes of output");
    refuses("a: .space b - a + 1\nb:", "a: .space", "32 passes");
}

#[test]
fn expressions() {
    for opening in ["(", "-", "max(", "1||1&&1==1+1|1*("] {
        refuses(&format!(".long {}1", opening.repeat(100_000)), ".long", "256 levels");
    }
    refuses(&format!("a: .long a{}", "-a+a".repeat(50_000)), "a: .long", "1000 levels");
    let chain: String = (0..50_000).map(|index| format!("x{index} = x{} + 1\n", index + 1)).collect();
    refuses(&chain, "x0 =", "1000 levels");
}

#[test]
fn a_cycle_of_symbols_is_named() {
    for source in ["a = a + 1", "a = b\nb = c\nc = a", "a = b\nb = a\n.long a", "a = b\nb = a\n.if a\n.endif"] {
        let program = gfx900(source);
        assert!(program.has_errors() && messages(&program).iter().all(|it| it.contains("cycle")), "{source}");
    }
}

#[test]
fn shared_symbols_are_worked_out_once() {
    let chain: String = (0..62).map(|index| format!("x{index} = x{0} + x{0}\n", index + 1)).collect();
    assert_eq!(gfx900(&format!(".quad x0\n{chain}x62 = 1")).text(), (1u64 << 62).to_le_bytes());
}

#[test]
fn a_million_turns_are_within_the_limits() {
    assert_eq!(gfx900(".rept 1000\n.rept 1000\ns_nop 0\n.endr\n.endr").text().len(), 4_000_000);
}
