use super::{document, table, target};
use wavebits_core::lanes::{Permutation, find, wave_size};

const TARGETS: [&str; 8] = [
    "gfx700",
    "gfx803",
    "gfx950",
    "gfx1030",
    "gfx1100",
    "gfx1100 +wavefrontsize64",
    "gfx1200 +wavefrontsize64",
    "gfx1250",
];

fn codes(name: &str, pattern: &str) -> Vec<String> {
    find(target(name), pattern).unwrap().into_iter().map(|recipe| recipe.code.join("\n")).collect()
}

/// The lane of `v0` that each lane of `v1` holds after `code`, by the figure of each instruction that moves lanes.
fn outcome(name: &str, code: &str) -> Vec<Option<usize>> {
    let wave = wave_size(target(name)) as usize;
    let mut input: Vec<_> = (0..wave).map(Some).collect();
    let mut output = vec![None; wave];
    let lines: Vec<&str> = code.lines().collect();
    for (index, item) in document(name, code).items().enumerate() {
        let Some(permutation) = Permutation::of(&item.instruction().unwrap()) else { continue };
        let sources = table(name, &lines[..=index].join("\n"));
        let moved = sources.iter().zip(&output).map(|(from, old)| from.parse().map_or(*old, |from: usize| input[from]));
        let moved = moved.collect();
        *(if permutation.result.writes.to_string() == "v1" { &mut output } else { &mut input }) = moved;
    }
    output
}

#[test]
fn each_recipe_assembles_and_does_the_pattern() {
    type Rule = fn(usize) -> Option<usize>;
    let patterns: [(&str, Rule); 12] = [
        ("xor 1", |lane| Some(lane ^ 1)),
        ("xor 4", |lane| Some(lane ^ 4)),
        ("XOR 0x10", |lane| Some(lane ^ 16)),
        ("xor 21", |lane| Some(lane ^ 21)),
        ("reverse in 8", |lane| Some(lane ^ 7)),
        ("broadcast 3 in 16", |lane| Some(lane / 16 * 16 + 3)),
        ("up 2 in 16", |lane| (lane % 16 >= 2).then(|| lane - 2)),
        ("down 3 in 32", |lane| (lane % 32 < 29).then(|| lane + 3)),
        ("rotate down 5 in 32", |lane| Some(lane / 32 * 32 + (lane + 5) % 32)),
        ("rotate up 1 in 8", |lane| Some(lane / 8 * 8 + (lane + 7) % 8)),
        ("[3, _, 0, 0]", |lane| [Some(3), None, Some(0), Some(0)][lane % 4].map(|from| lane / 4 * 4 + from)),
        ("0 4 2 6 1 5 3 7", |lane| Some(lane / 8 * 8 + [0, 4, 2, 6, 1, 5, 3, 7][lane % 8])),
    ];
    for name in TARGETS {
        for (pattern, rule) in patterns {
            let found = codes(name, pattern);
            assert!(name == "gfx700" || !found.is_empty(), "{name}: {pattern}");
            for code in found {
                let outcome = outcome(name, &code);
                // These leave the addresses to the user, or end in a choice that no figure shows.
                if !code.starts_with("ds_bpermute") && !code.contains("v_cndmask") {
                    let is_right =
                        (0..outcome.len()).all(|lane| rule(lane).is_none_or(|from| outcome[lane] == Some(from)));
                    assert!(is_right, "{name}: {pattern}:\n{code}\n{outcome:?}");
                }
            }
        }
    }
}

#[test]
fn each_target_gets_what_it_has() {
    assert_eq!(codes("gfx700", "xor 4"), ["ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,4)"]);
    let pair = "v_mov_b32_dpp v1, v0 row_shl:4 row_mask:0xf bank_mask:0x5\nv_mov_b32_dpp v1, v0 row_shr:4 row_mask:0xf bank_mask:0xa";
    assert_eq!(codes("gfx900", "xor 4")[0], pair);
    assert!(codes("gfx900", "up 1")[0].contains("wave_shr:1"));
    assert!(codes("gfx900", "broadcast 40")[0].starts_with("v_readlane_b32 s0, v0, 40"));
    assert!(
        codes("gfx950", "xor 32")[0]
            .ends_with("vcc_hi, 0x0\nv_permlane32_swap_b32 v1, v2\nv_cndmask_b32 v1, v1, v2, vcc")
    );
    assert_eq!(codes("gfx1100 +wavefrontsize64", "xor 32"), ["v_permlane64_b32 v1, v0"]);
    let far = &codes("gfx1100 +wavefrontsize64", "reverse")[0];
    assert_eq!(outcome("gfx1100 +wavefrontsize64", far), (0..64).rev().map(Some).collect::<Vec<_>>());
    assert!(codes("gfx1030 +wavefrontsize64", "xor 32").is_empty());
}

#[test]
fn a_wrong_pattern_is_told_why() {
    for (pattern, words) in [
        ("", "a pattern is `xor N`"),
        ("rotate 1", "`rotate up N`"),
        ("xor 32", "from 0 to 31, and `32` is not"),
        ("xor 4 in 4", "from 0 to 3"),
        ("reverse in 6", "power of two, and 6 is not"),
        ("reverse in 0", "power of two"),
        ("1 0 2", "this has 3"),
        ("1 2", "from 0 to 1, and `2`"),
        (&"0 ".repeat(600), "at most 1000"),
    ] {
        let message = find(target("gfx1100"), pattern).unwrap_err().to_string();
        assert!(message.contains(words), "{pattern}: {message}");
    }
}
