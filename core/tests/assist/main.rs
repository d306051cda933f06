//! Tests of what the editor asks for. In a line, `‸` marks the cursor.

mod bits;
mod choices;
mod complete;
mod forms;
mod tokens;

use fastrand::Rng;
use wavebits_core::asm::assemble_line;
use wavebits_core::{Generation, Target, assist, reference};

fn target(mcpu: &str) -> Target {
    Target::new(mcpu, "").unwrap()
}

fn at_cursor(marked: &str) -> (String, usize) {
    (marked.replace('‸', ""), marked.find('‸').unwrap_or(marked.len()))
}

fn assemble(target: Target, line: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    assemble_line(target, line, &mut bytes).ok().map(|()| bytes)
}

/// Every `step`th example of each generation.
fn examples(step: usize) -> impl Iterator<Item = (Target, reference::Example)> {
    let targets = Generation::all().map(|generation| Target::from(generation.representative()));
    targets.flat_map(move |target| reference::examples(target).step_by(step).map(move |example| (target, example)))
}

#[test]
fn any_text_and_any_column_give_spans_within_the_line() {
    let pieces = [
        "v_add_f32",
        "s_waitcnt",
        "v_dual_mov_b32",
        "s_branch",
        "s_sendmsg",
        "tbuffer_load_format_x",
        "::",
        ":",
        " ",
        " ",
        ",",
        "(",
        ")",
        "[",
        "]",
        "\"",
        "'",
        "\\",
        "/*",
        "*/",
        ";",
        "#",
        "é",
        "→",
        "v0",
        "v[",
        "1e",
        "-",
        "|",
        ".",
        "x",
        "=",
        "offset",
        "\t",
        "\n",
        "\0",
    ];
    let mut random = Rng::with_seed(1);
    for _ in 0..30_000 {
        let start = if random.bool() { format!("{} ", pieces[random.usize(..6)]) } else { String::new() };
        let line = (0..random.usize(..9)).fold(start, |line, _| line + pieces[random.usize(..pieces.len())]);
        for tokens in [assist::tokens(&line), assist::hex_tokens(&line)] {
            assert!(
                tokens.iter().all(|token| line.get(token.span.clone()).is_some_and(|it| !it.is_empty())),
                "{line:?}"
            );
            assert!(tokens.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "{line:?}");
        }
        let column = random.usize(..line.len() + 3);
        assert!(line.get(assist::complete(target("gfx1100"), &line, column).span).is_some(), "{line:?}");
        for form in assist::forms(target("gfx1100"), &line, column) {
            assert!(form.text.get(form.active.unwrap_or_default()).is_some(), "{line:?}");
        }
    }
}
