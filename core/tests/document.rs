//! A document of assembly that is edited as in the page equals the same text loaded fresh. `pastes.rs` has the other
//! shapes.

use fastrand::Rng;
use wavebits_core::Target;
use wavebits_core::document::{Document, Item, Options};

/// Lines that can be read on their own.
const PLAIN: &str = "s_nop 0¦s_nop 1 ; é¦v_mov_b32 v1, 0x1234¦v_mov_b32 v1, n¦s_branch a¦s_cbranch_scc0 1f¦\
    s_branch nowhere¦s_mov_b32 s0, b - a¦s_mov_b32 s0, other¦s_mov_b64 s[0:1], -17¦.long 0xbf810000¦.byte 1¦m 2¦m 300¦¦\
    v_nonsense v0";

/// Lines that others depend on.
const OTHER: &str = "a:¦b: s_nop 1¦1:¦n = 1¦.p2align 4¦.macro m x\n.byte \\x\ns_branch a\n.endm¦.rept 2\ns_nop 2\n.endr¦\
    .data¦.section .text.b,\"ax\"¦.text¦; wavebits --mattr=+wavefrontsize64";

fn pick(random: &mut Rng, choices: &'static str) -> &'static str {
    random.choice(Vec::from_iter(choices.split('¦'))).unwrap()
}

fn any_line(random: &mut Rng) -> &'static str {
    let choices = if random.usize(..4) == 0 { OTHER } else { PLAIN };
    pick(random, choices)
}

/// All that a view can see of a document.
fn everything(document: &Document) -> String {
    let item = |item: Item<'_>| {
        (item.line(), item.origin(), item.destination().map(Item::index), document.explain(item.index()))
    };
    let items: Vec<_> = document.items().map(item).collect();
    let lines: Vec<_> = (0..document.line_count()).map(|line| (document.line(line), document.items_on(line))).collect();
    let problems: Vec<_> = document.problems().collect();
    format!("{items:?} {lines:?} {problems:?} {:?}", (document.bytes(), document.totals(), document.symbols()))
}

/// What the lines other than `line` give.
fn beside(document: &Document, line: usize) -> String {
    let items = document.items().filter(|item| item.line() != line).map(|it| (it.line(), it.address(), it.bytes()));
    let problems = document.problems().filter(|problem| problem.line != line);
    format!("{:?}", (items.collect::<Vec<_>>(), problems.collect::<Vec<_>>()))
}

#[test]
fn an_edited_program_equals_the_same_text_loaded_fresh() {
    let mut random = Rng::with_seed(8);
    let mut local = 0;
    let options = Options::from(Target::new("gfx1010", "").unwrap());
    for _ in 0..40 {
        let mut lines: Vec<&str> = (0..25).flat_map(|_| any_line(&mut random).split('\n')).collect();
        let mut document = Document::new(lines.join("\n"), options.clone());
        for _ in 0..12 {
            let first = random.usize(..lines.len());
            let last = (first + random.usize(..5) / 3).min(lines.len() - 1);
            let text = any_line(&mut random);
            // Half of a line comes first, as in typing.
            let half = text.get(..text.len() / 2).filter(|half| !half.contains('\n')).unwrap_or_default();
            for (range, text) in [(first..=last, half), (first..=first, text)] {
                let before = lines.join("\n");
                let old = beside(&document, first);
                let copy = wavebits_core::pace::finish(document.edited_paced(range.clone(), text));
                document.edit(range.clone(), text);
                assert!(everything(&copy) == everything(&document), "{text:?} for lines {range:?} of\n{before}");
                lines.splice(range.clone(), text.split('\n'));
                let fresh = Document::new(lines.join("\n"), options.clone());
                assert!(everything(&document) == everything(&fresh), "{text:?} for lines {range:?} of\n{before}");
                local += usize::from(document.last_edit_was_local());
                assert!(!document.last_edit_was_local() || beside(&fresh, first) == old, "{text:?} in\n{before}");
            }
        }
    }
    assert!(local > 20, "only {local} edits were local");
}

/// A text's shape is judged by its first 4 KiB, so a key there can push the line that decides in or out.
#[test]
fn typing_an_instruction_can_change_the_shape() {
    let options = Options::from(Target::new("gfx900", "").unwrap());
    let rest = format!("{}@@ -1 +1 @@\n{}", "s_nop 0\n".repeat(508), "+s_nop 1\n".repeat(600));
    let mut document = Document::new(format!("s_nop 0\n{rest}"), options.clone());
    let mut errors = Vec::new();
    for blanks in (1..20).chain((1..20).rev()) {
        document.edit(0..=0, &format!("s_nop{}0", " ".repeat(blanks)));
        assert_eq!(document.totals(), Document::new(document.text(), options.clone()).totals(), "{blanks}");
        errors.push(document.totals().errors);
    }
    errors.dedup();
    assert_eq!(errors.len(), 3, "the text is a diff, then none, and then one again: {errors:?}");
}

#[test]
fn a_branch_leads_to_a_line_only_if_its_label_is_known() {
    let target = wavebits_core::Target::new("gfx900", "").unwrap();
    let line = |text: &str| Document::new(text, target.into()).item(0).unwrap().destination_line();
    assert_eq!(line("s_branch next\ns_nop 0\nnext:\ns_endpgm"), Some(3));
    assert_eq!(line("s_branch end\ns_nop 0\nend:"), Some(2));
    assert_eq!(line("s_branch 1f\ns_nop 0\n\n1:"), Some(3));
    assert_eq!(line("s_branch nowhere\ns_nop 0"), None);
    assert_eq!(line("s_branch far\ns_nop 0\n.section .text.far,\"ax\"\nfar: s_nop 0"), None);
    assert_eq!(line("s_branch 1\ns_nop 0"), None);
}

#[test]
fn a_document_can_go_to_another_thread() {
    let document = Document::new(".macro m\ns_endpgm\n.endm\nm", Target::new("gfx900", "").unwrap().into());
    assert_eq!(std::thread::spawn(move || document.bytes().to_vec()).join().unwrap(), [0x00, 0x00, 0x81, 0xbf]);
}

fn on_gfx900(text: &str, base: u64) -> Document {
    let mut options = Options::from(Target::new("gfx900", "").unwrap());
    options.base = Some(base);
    Document::new(text, options)
}

#[test]
fn a_branch_has_a_target_only_if_its_label_has_an_address() {
    for text in ["s_branch nowhere\nnext: s_nop 0", ".globl next\ns_branch next\nnext: s_nop 0"] {
        assert_eq!(on_gfx900(text, 0).explain(0).unwrap().branch, None, "{text}");
    }
    let wrapped = on_gfx900("top: s_nop 0\ns_branch end\ns_branch top\nend: s_endpgm", u64::MAX - 7);
    let branches = [1, 2].map(|item| wrapped.explain(item).unwrap().branch.map(|it| (it.target, it.label.unwrap())));
    assert_eq!(branches, [Some((4, "end".into())), Some((u64::MAX - 7, "top".into()))]);
}

#[test]
fn a_relocation_is_noted_where_it_lies() {
    let document = on_gfx900(".extern a\n.quad 1, 2, a + 4\n.long a - .\ns_mov_b32 s0, late\nlate = 5", 0);
    let pieces = (0..3).flat_map(|item| document.explain_pieces(item));
    let linked =
        |note: &wavebits_core::explain::Note| note.message.strip_prefix("The linker fills in ").map(String::from);
    let notes: Vec<_> = pieces.map(|piece| piece.notes.iter().filter_map(linked).collect::<String>()).collect();
    assert_eq!(notes, ["", "`a@abs64+4` here.", "the distance from here to `a`.", "the distance from here to `5`."]);
}

#[test]
fn only_a_listings_own_comment_marks_a_kernel() {
    let document = on_gfx900("a: ; kernel\nb: ; kernel main loop\nc: ; kernel ; named c!\ns_endpgm", 0);
    assert_eq!(Vec::from_iter(document.symbols().iter().map(|symbol| symbol.is_kernel)), [true, false, true]);
}

/// The bytes are those of `llvm-mc`.
#[test]
fn the_bytes_of_a_listing_follow_several_edits_among_equal_lines() {
    let line = |count: u8, byte: u8| format!("s_nop {count} ; encoding: [0x0{byte},0x00,0x80,0xbf]\n");
    let read = |text: String| Document::new(text, Target::new("gfx900", "").unwrap().into());
    let old = read(line(0, 0).repeat(4));
    let new = read(["\n".into(), line(7, 0), line(0, 0), line(0, 3), line(5, 0)].concat());
    let mut lines = Vec::from_iter(new.text().lines().map(String::from));
    for edit in new.follow_texts(&old) {
        lines[edit.line].replace_range(edit.columns, &edit.text);
    }
    assert_eq!(lines.join("\n") + "\n", ["\n".into(), line(7, 7), line(0, 0), line(0, 3), line(5, 5)].concat());
}
