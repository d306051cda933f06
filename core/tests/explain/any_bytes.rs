//! Whatever the bytes, an explanation accounts for all of them.

use fastrand::Rng;
use wavebits_core::explain::{Explanation, Field, FieldRole};
use wavebits_core::{Instruction, Level, Processor, Status, Target};

/// Checks that `fields` run from bit `lo` to just before bit `end`, and hold the bits of `bytes`.
fn assert_covers(fields: &[Field], mut lo: u32, end: u32, bytes: &[u8]) {
    for field in fields {
        assert!(field.lo == lo && field.lo <= field.hi && field.lo / 32 == field.hi / 32, "{fields:?}");
        let bit = |at: u32| u32::from(bytes[at as usize / 8] >> (at % 8) & 1);
        assert_eq!(field.value, (field.lo..=field.hi).rev().fold(0, |value, at| value << 1 | bit(at)), "{field:?}");
        assert!(!field.name.is_empty() && !field.meaning.is_empty(), "{field:?}");
        if !field.parts.is_empty() {
            assert_covers(&field.parts, field.lo, field.hi + 1, bytes);
        }
        lo = field.hi + 1;
    }
    assert_eq!(lo, end, "{fields:?}");
}

fn check(target: Target, bytes: &[u8]) -> Status {
    let explanation = Explanation::new(&Instruction::decode(target, bytes), u64::MAX - 3, None);
    let case = format!("{target} {:02x?}: {}", explanation.bytes, explanation.text);
    assert_eq!(explanation.bytes, bytes[..explanation.size], "{case}");
    assert_covers(&explanation.fields, 0, 8 * explanation.size as u32, bytes);
    assert_eq!(explanation.size_parts.iter().map(|part| part.bytes).sum::<usize>(), explanation.size, "{case}");
    let worst = explanation.notes.iter().map(|note| note.level).max();
    match explanation.status {
        Status::Ok => assert!(explanation.fields.iter().all(|field| field.role != FieldRole::Stray), "{case}"),
        Status::Noncanonical => assert_eq!(worst, Some(Level::Warning), "{case}"),
        _ => assert_eq!(worst, Some(Level::Error), "{case}"),
    }
    explanation.status
}

#[test]
fn each_bit_lies_in_one_field_and_each_fault_has_a_note() {
    let mut random = Rng::with_seed(1);
    let mut seen = [0; 5];
    for processor in Processor::all() {
        for round in 0..4000 {
            let target = Target::from(processor).with_wave64(round & 1 == 1).with_true16(round & 2 == 2);
            // Most formats begin with 11, and sparse bits are legal more often.
            let mut words = [(); 5].map(|()| (0..round % 3).fold(random.u32(..), |word, _| word & random.u32(..)));
            words[0] =
                words[0] & 0x00ff_ffff | random.u32(..) << 24 | [0, 2 << 30, 3 << 30, 3 << 30, 3 << 30][round % 5];
            if round % 7 == 0 {
                let word = &mut words[random.usize(..2)];
                *word = *word & !0x1ff | [0xe9, 0xea, 0xf9, 0xfa, 0xfe, 0xff][random.usize(..6)];
            }
            let bytes = words.map(u32::to_le_bytes).concat();
            let length = if round % 11 == 0 { random.usize(1..=12) } else { 20 };
            seen[check(target, &bytes[..length]) as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 5000), "some status is hardly tried: {seen:?}");
}
