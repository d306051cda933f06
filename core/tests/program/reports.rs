//! Errors, origins and notes.

use super::{gfx900, messages, options, underlined};
use wavebits_core::asm::{assemble, assemble_line};
use wavebits_core::code::{ItemKind, Note};
use wavebits_core::{Level, Target, Typed};

#[test]
fn a_bad_line_is_named_and_leaves_the_others_working() {
    for (line, fault, message) in [
        (".byte 1, 256", "256", "does not fit in 8 bits"),
        (".byte 1 2", "2", "the end of the statement"),
        (".byte 4 / 0", "/ 0", "division by zero"),
        (".byte (1", "", "expected `)`"),
        (".byte 3b", "3b", "no label `3:`"),
        (".long a@rel33", "@rel33", "unknown relocation"),
        (".long alignto(1)", "alignto(1)", "takes 2 arguments"),
        (".ascii \"abc", "\"", "never closed"),
        (".ascii \"\\q\"", "\\", "unknown escape"),
        (".frobnicate 1", ".frobnicate", "unknown directive"),
        (".endm", ".endm", "no `.macro`"),
        (".endif", ".endif", "no `.if`"),
        (".exitm", ".exitm", "outside"),
        (".rept 2", ".rept", "no `.endr`"),
        (".macro m", ".macro", "no `.endm`"),
        (".if 1", ".if", "no `.endif`"),
        (".if nothing + 1\n.byte 7\n.else\n.byte 8\n.endif", "nothing + 1", "`nothing` is not defined"),
        (".rept -1\n.byte 7\n.endr", ".rept -1", "negative"),
        (".balign 3", ".balign 3", "no power of two"),
        (".org 0", ".org 0", "cannot move back"),
        ("a:\na:", "a", "already defined"),
        ("a = 1\n.equiv a, 2", ".equiv a", "already defined"),
        (".macro m a:req\n.endm\nm", "m", "needs a value for `a`"),
        (".macro m a\n.endm\nm 1, 2", "2", "too many arguments"),
        (".macro m a\n.endm\nm b=1", "b", "no parameter `b`"),
        (".include \"none\"", ".include \"none\"", "cannot find the file `none`"),
        (".include \"locked\"", ".include \"locked\"", "cannot read the file `locked`: permission denied"),
        (".error \"too wide\"", ".error \"too wide\"", "too wide"),
        ("é", "é", "expected an instruction"),
    ] {
        let program = gfx900(&format!(".byte 1\n{line}\n.byte 2\n"));
        assert_eq!((program.text(), program.diagnostics().len()), (&[1, 2][..], 1), "{line}: {:?}", messages(&program));
        let diagnostic = program.diagnostics().next().unwrap();
        assert!(program.has_errors() && diagnostic.message.contains(message), "{line}: {diagnostic}");
        assert_eq!(underlined(&program, &diagnostic), fault, "{line}");
    }
}

#[test]
fn an_error_in_a_macro_shows_its_calls() {
    let source = ".macro inner n\n.byte 1, \\n + 1\n.endm\n.macro outer\n.rept 1\ninner 255\n.endr\n.endm\nouter\n";
    let program = gfx900(source);
    let [error] = &Vec::from_iter(program.diagnostics())[..] else { panic!("{:?}", messages(&program)) };
    assert_eq!(error.expansion.as_deref(), Some(".byte 1, 255 + 1"));
    let trace: Vec<_> = error.trace.iter().map(|it| (it.call.as_deref(), &it.text[it.span.clone()])).collect();
    assert_eq!(
        trace,
        [(None, "\\n + 1"), (Some("inner"), "inner 255"), (Some(".rept"), ".rept 1"), (Some("outer"), "outer")]
    );
    assert_eq!((error.line, underlined(&program, error)), (8, "outer"));
}

#[test]
fn included_files_keep_their_places() {
    let program = gfx900(".include \"macros.inc\"\nput 2\n.incbin \"blob\", 1, 2\n.include \"outer.inc\"");
    assert_eq!(program.text(), [1, 2, b'b', b'c', 1]);
    let written = program.written(1).unwrap();
    assert_eq!((written.statement(), &program.source()[written.site()]), (".byte 2", "put 2"));
    let error = program.diagnostics().next().unwrap();
    let fault = &error.trace[0];
    assert_eq!((&*fault.path, fault.line, &fault.text[fault.span.clone()]), ("bad.inc", 1, "256"));
    assert_eq!(underlined(&program, &error), ".include \"outer.inc\"");
}

#[test]
fn a_program_can_print_and_warn() {
    let program = gfx900(".print \"one\"\n.warning \"two\"");
    let levels: Vec<_> = program.diagnostics().map(|report| report.level).collect();
    assert_eq!(messages(&program), ["one", "two"]);
    assert_eq!(levels, [Level::Info, Level::Warning]);
}

#[test]
fn items_and_labels_have_addresses() {
    let mut options = options("gfx900");
    options.base = Some(0x100);
    options.symbols = vec![("n".into(), 7)];
    let source = ".section .text.b\nb: .long n\n.data\nd: .long 2\n.text\na: s_nop 0\n.p2align 2\n.p2align 4\n1:";
    let program = assemble(source, &options);
    let items: Vec<_> =
        program.code().items().map(|it| (it.kind(), it.section(), it.address(), it.bytes().len())).collect();
    let expected = [
        (ItemKind::Data, ".text.b", 0x110, 4),
        (ItemKind::Code, ".text", 0x100, 4),
        (ItemKind::Padding, ".text", 0x104, 12),
    ];
    assert_eq!(items, expected);
    assert_eq!(program.code().item_at(0x112).unwrap().bytes(), [7, 0, 0, 0]);
    let symbols: Vec<_> = program.code().symbols().iter().map(|it| (&*it.name, it.address)).collect();
    assert_eq!(symbols, [("a", 0x100), ("b", 0x110), ("d", 0x114)]);
}

#[test]
fn an_origin_sees_the_symbols_of_its_time() {
    let program =
        gfx900("n = 100\ns_mov_b32 s0, n\n.rept 2\nn = n + 1\ns_mov_b32 s0, n\n.endr\nn = 0\nv_mov_b32 v0, 0.1");
    let values: Vec<_> =
        (0..4).map(|item| program.written(item).unwrap().origin().unwrap().operands[1].value.unwrap()).collect();
    assert_eq!(values, [Typed::Integer(100), Typed::Integer(101), Typed::Integer(102), Typed::Float(0.1)]);
}

#[test]
fn a_branch_reaches_32768_dwords_back_and_32767_on() {
    let forward = |dwords: u32| gfx900(&format!("s_branch a\n.fill {dwords}, 4, 0\na:"));
    let backward = |dwords: u32| gfx900(&format!("a: .fill {}, 4, 0\ns_branch a", dwords - 1));
    assert!(!forward(32767).has_errors() && !backward(32768).has_errors());
    assert_eq!(
        messages(&forward(32768)),
        ["the label is 32768 dwords away, but a branch reaches only from -32768 to 32767"]
    );
    assert!(messages(&backward(32769))[0].contains("-32769 dwords"));
    let program = gfx900("s_branch nowhere");
    assert_eq!(messages(&program), ["undefined label `nowhere`"]);
    assert_eq!(program.diagnostics().next().unwrap().span, 9..16);
}

#[test]
fn added_and_unfilled_bytes_have_notes() {
    let program = assemble("s_branch a\n.fill 63, 4, 0\na: s_add_u32 s0, s0, a@rel32@lo", &options("gfx1010"));
    let note = |index| program.code().item(index).unwrap().notes().next().map(Note::to_string);
    assert_eq!(program.code().item(1).unwrap().instruction().unwrap().to_string(), "s_nop 0");
    assert!(note(0).is_none() && note(1).unwrap().contains("0x3f") && note(3).unwrap().contains("linker"));
}

/// The types, symbols and addends are those of `llvm-readelf -r` for `llvm-mc`'s object.
#[test]
fn relocations_have_llvms_types() {
    for (line, expected) in [
        ("s_add_u32 s0, s0, far@rel32@lo+4", (10, "far", 4)),
        ("s_addc_u32 s1, s1, near@gotpcrel32@hi+12", (9, "near", 12)),
        ("s_mov_b32 s0, far@abs32@lo", (1, "far", 0)),
        ("s_mov_b32 s0, far + 8", (4, "far", 8)),
        ("s_branch near", (14, "near", 0)),
        (".long far - 4", (6, "far", -4)),
        (".globl early\nearly = far - 4\n.quad early + 1", (3, "far", -3)),
        (".globl early\nearly = near - 8\n.quad early + 1", (3, "early", 1)),
        (".quad near", (3, "near", 0)),
        (".quad far - .", (5, "far", 0)),
    ] {
        let program = gfx900(&format!(".globl near, far\ns_nop 0\nnear: s_nop 0\n{line}"));
        let Some(Note::Relocation(found)) = program.code().item(2).unwrap().notes().next() else { panic!("{line}") };
        assert_eq!((found.kind.0, found.symbol.as_deref().unwrap(), found.addend), expected, "{line}");
    }
}

#[test]
fn a_relocation_that_looks_like_a_slip_gets_a_warning() {
    assert!(messages(&gfx900("v_mov_b32 v0, typo"))[0].contains("`typo` is not defined"));
    assert!(messages(&gfx900("v_mov_b32 v0, late\nlate = 1"))[0].contains("define it earlier"));
    assert_eq!(gfx900(".extern data\nv_mov_b32 v0, data").diagnostics().next(), None);
}

#[test]
fn one_line_is_a_program() {
    let line = |text| {
        let mut bytes = Vec::new();
        assemble_line(Target::new("gfx900", "").unwrap(), text, &mut bytes).ok().map(|()| bytes)
    };
    assert_eq!(line("s_nop 1 + 2 ; three"), Some(vec![3, 0, 0x80, 0xbf]));
    assert_eq!(line("a: s_branch a"), Some(vec![0xff, 0xff, 0x82, 0xbf]));
    assert_eq!(line(".short 1"), Some(vec![1, 0]));
    assert_eq!((line("s_branch a"), line("s_nop 0 0")), (None, None));
}
