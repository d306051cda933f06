//! Walks every form of every opcode, and varies its operands one at a time.

use wavebits_core::asm::assemble_line;
use wavebits_core::explain::{Argument, Explanation, FieldRole, Token, instruction_size};
use wavebits_core::reference::examples;
use wavebits_core::{Instruction, Processor, Status, Target};

/// Calls `check` for each form of each opcode, in each mode of each processor. What the one before had too is skipped.
fn walk(mut check: impl FnMut(Target, &Explanation)) {
    let mut seen = std::collections::HashSet::new();
    for processor in Processor::all() {
        let usual = Target::from(processor);
        let other = usual.with_wave64(!usual.is_wave64()).with_true16(!usual.is_true16());
        for target in [usual, other] {
            for example in
                examples(target).filter(|example| seen.insert((processor.generation(), example.text.clone())))
            {
                check(target, &assemble(target, &example.text).unwrap_or_else(|| panic!("{target}: {}", example.text)));
            }
        }
    }
    assert!(seen.len() > 30_000, "only {} forms", seen.len());
}

fn encode(target: Target, text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    assemble_line(target, text, &mut bytes).ok().map(|()| bytes)
}

fn explain(target: Target, bytes: &[u8]) -> Explanation {
    Explanation::new(&Instruction::decode(target, bytes), 0, None)
}

fn assemble(target: Target, text: &str) -> Option<Explanation> {
    encode(target, text).map(|bytes| explain(target, &bytes))
}

#[track_caller]
fn assert_none(faults: &[String]) {
    let sample: Vec<_> = faults.iter().step_by(faults.len() / 20 + 1).map(String::as_str).collect();
    assert!(faults.is_empty(), "{} faults, such as:\n{}", faults.len(), sample.join("\n"));
}

fn with_tokens(tokens: &[Token], changed: &[usize], text: &str) -> String {
    tokens.iter().enumerate().map(|(index, token)| if changed.contains(&index) { text } else { &token.text }).collect()
}

/// `text` with `step` added to each decimal number in it, which moves a register or changes a count.
fn stepped(text: &str, step: u32) -> String {
    let runs = text.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    let runs = runs.map(|run| std::str::from_utf8(run).unwrap());
    runs.map(|run| run.parse::<u32>().map_or(run.into(), |number| (number + step).to_string())).collect()
}

#[test]
fn changing_an_operand_changes_only_its_own_fields() {
    let mut changes = 0;
    let mut faults = Vec::new();
    walk(|target, before| {
        for (index, token) in before.tokens.iter().enumerate() {
            let Some(operand) = token.operand else { continue };
            let own = &token.text;
            let ideas =
                [stepped(own, 1), stepped(own, 84), format!("-|{own}|"), own.replace(".l", ".h"), "0x1234".into()];
            for idea in ideas.iter().filter(|idea| *idea != own) {
                let text = with_tokens(&before.tokens, &[index], idea);
                // Some operands choose another form, which numbers its operands in its own way.
                let is_alike = |after: &Explanation| {
                    let numbers =
                        |side: &Explanation| side.tokens.iter().map(|token| token.operand).collect::<Vec<_>>();
                    after.format == before.format
                        && numbers(after) == numbers(before)
                        && (idea != "0x1234" || after.literal.is_some())
                };
                let Some(after) = assemble(target, &text).filter(is_alike) else { continue };
                for (position, new) in after.fields.iter().enumerate() {
                    let old = before.fields.get(position);
                    if old.is_none_or(|old| old.value != new.value) {
                        if !new.operands.contains(&operand) {
                            faults.push(format!("{target}: `{text}` changes {}", new.name));
                        }
                        changes += 1;
                    }
                }
            }
        }
    });
    assert_none(&faults);
    assert!(changes > 200_000, "only {changes} changes");
}

#[test]
fn every_operand_and_property_is_explained() {
    walk(|target, explanation| {
        let case = format!("{target}: {}", explanation.text);
        assert_eq!((explanation.status, &explanation.notes[..]), (Status::Ok, &[][..]), "{case}");
        for field in explanation.fields.iter().filter(|field| field.role == FieldRole::Operand) {
            let is_cut_short =
                field.detail.starts_with(':') || field.detail.ends_with(' ') || field.detail.contains(" ;");
            assert!(!field.detail.is_empty() && !is_cut_short, "{case}: {field:?}");
            assert!(field.parts.iter().all(|part| part.name != "COUNT" && !part.detail.ends_with(' ')), "{case}");
        }
        assert!(explanation.reasons.iter().all(|reason| !reason.text.is_empty()), "{case}");
        assert!(!explanation.flags.contains(&"unassigned"), "{case}");
    });
}

/// What the calculator is told of an operand's text.
fn argument(text: &str) -> Argument {
    let digits = text.trim_start_matches('-');
    let integer =
        digits.strip_prefix("0x").map_or_else(|| digits.parse().ok(), |hex| u64::from_str_radix(hex, 16).ok());
    match (integer, text.parse()) {
        (Some(integer), _) => Argument::Integer(if digits == text { integer as i64 } else { -(integer as i64) }),
        (_, Ok(float)) => Argument::Float(float),
        _ if text == "elsewhere" => Argument::Unknown,
        _ if text.starts_with('[') => Argument::Addresses(text.split(',').count()),
        _ => Argument::Register,
    }
}

#[test]
fn the_calculator_agrees_with_the_encoder() {
    const NUMBERS: [&str; 8] = ["64", "65", "-17", "0.5", "1.5", "0.1", "0x123456789", "elsewhere"];
    let mut longer = 0;
    let mut faults = Vec::new();
    walk(|target, example| {
        let tokens = &example.tokens;
        let is_keyed = |text: &str| text.split_once(':').is_some_and(|(word, _)| !word.contains('['));
        let operands =
            (0..tokens.len()).filter(|&index| tokens[index].operand.is_some() && !is_keyed(&tokens[index].text));
        let operands: Vec<_> = operands.collect();
        // Two operands with one value share a literal.
        let groups = operands.chunks(1).chain(operands.windows(2));
        let variants = groups.flat_map(|group| NUMBERS.map(|number| (group, number)));
        for (changed, number) in [(&[][..], "")].into_iter().chain(variants) {
            let text = with_tokens(tokens, changed, number);
            let Some(bytes) = encode(target, &text) else { continue };
            let encoded = explain(target, &bytes);
            let mut mnemonics = Vec::new();
            let mut arguments = Vec::new();
            for (index, token) in tokens.iter().enumerate() {
                mnemonics.extend(token.mnemonic.then_some(token.text.as_str()));
                arguments.extend(
                    token.operand.map(|_| argument(if changed.contains(&index) { number } else { &token.text })),
                );
            }
            let parts = instruction_size(target, &mnemonics.join(" :: "), &encoded.format, &arguments);
            let size = parts.iter().flatten().map(|part| part.bytes).sum::<usize>();
            if size != bytes.len() || encoded.size == size && parts.as_ref() != Some(&encoded.size_parts) {
                faults.push(format!("{target}: `{text}` has {} bytes, and not {parts:?}", bytes.len()));
            }
            longer += usize::from(encoded.size > example.size);
        }
    });
    assert_none(&faults);
    assert!(longer > 20_000, "only {longer} literals");
}
