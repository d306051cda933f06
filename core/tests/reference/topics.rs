use super::{representatives, target};
use std::collections::BTreeSet;
use wavebits_core::document::Document;
use wavebits_core::reference::{Group, Topic};

#[test]
fn every_topic_has_words_and_an_address_of_its_own() {
    for target in representatives() {
        let topics = Topic::all(target);
        let slugs = BTreeSet::from_iter(topics.iter().map(|topic| topic.link.slug()));
        assert_eq!(slugs.len(), topics.len(), "{target}");
        for topic in topics {
            let is_safe = topic.link.slug().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/_-.".contains(&byte));
            let has_words = topic.summary.len() > 12 && topic.summary.ends_with('.') && !topic.summary.contains(" .");
            assert!(is_safe && has_words, "{target}: {:?} {}", topic.link, topic.summary);
        }
    }
}

#[test]
fn a_topic_is_that_of_its_generation() {
    let fact = |mcpu, slug, heading| {
        let topic = Topic::at(target(mcpu), slug).unwrap().0;
        topic.facts.into_iter().find(|fact| fact.0 == heading).unwrap().1
    };
    assert_eq!(
        [fact("gfx803", "counters/vmcnt", "Highest count"), fact("gfx900", "counters/vmcnt", "Highest count")],
        ["15", "63"]
    );
    assert_eq!(
        [fact("gfx1030", "registers/m0", "Operand code"), fact("gfx1100", "registers/m0", "Operand code")],
        ["124", "125"]
    );
    assert_eq!(fact("gfx900", "modifiers/row_shl", "Takes"), "1 to 15");
    assert_eq!(fact("gfx900", "processors/gfx950", "LDS on a compute unit"), "160 KiB, in blocks of 1280 bytes");
    assert_eq!(Topic::at(target("gfx1100"), "modifiers/row_bcast").unwrap().1, target("gfx950"));
}

#[test]
fn the_directives_are_those_of_the_assembler_and_its_manual() {
    let topics = Group::Directives.topics(target("gfx900"));
    let names =
        BTreeSet::from_iter(topics.iter().flat_map(|topic| topic.aliases.iter().chain([&topic.link.name]).copied()));
    for name in &names {
        let document = Document::new(format!("s_nop 0\n{name}"), target("gfx900").into());
        assert!(document.problems().all(|problem| !problem.message.contains("unknown directive")), "{name}");
    }
    let Ok(manual) = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/assembly.md")) else {
        return;
    };
    let section = manual.split("\n## ").find(|section| section.starts_with("Directives")).unwrap();
    let cells =
        section.lines().filter(|line| line.starts_with('|')).flat_map(|line| line.split('`').skip(1).step_by(2));
    let listed = cells.filter(|name| name.starts_with('.') && !name.contains(' ') && !name.ends_with('_'));
    assert_eq!(Vec::from_iter(listed.filter(|name| !names.contains(name))), [""; 0]);
}

#[test]
fn an_error_leads_to_its_topics() {
    for (statement, group) in [
        ("v_add_f32 v0, v1", Some(Group::Operands)),
        (".p2align", Some(Group::Directives)),
        ("s_delay_alu 0", Some(Group::Processors)),
        ("v_frobnicate", None),
    ] {
        let problem = Document::new(statement, target("gfx900").into()).problems().next().unwrap();
        assert_eq!(Group::for_problem(problem.kind, statement), group, "{statement}");
    }
}
