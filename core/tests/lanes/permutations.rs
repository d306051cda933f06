use super::{instruction, lanes, table, target};
use wavebits_core::explain::Explanation;
use wavebits_core::lanes::Permutation;
use wavebits_core::lanes::Source::{self, *};
use wavebits_core::reference::examples;

const ALL: u64 = u64::MAX;
const WAVE64: &str = "gfx1200 +wavefrontsize64";

/// Each selector that is a register holds what `values` gives.
#[track_caller]
fn sources_with(name: &str, text: &str, exec: u64, values: &dyn Fn(&str, u32) -> u32) -> Vec<Source> {
    let permutation = Permutation::of(&instruction(name, text)).unwrap();
    (0..permutation.lanes)
        .map(|lane| permutation.source(lane, exec, &|it, lane| values(&it.reads.to_string(), lane)))
        .collect()
}

#[track_caller]
fn sources(name: &str, text: &str, exec: u64) -> Vec<Source> {
    sources_with(name, text, exec, &|_, _| unreachable!())
}

/// The wave as numbers from 0, with `-1` for a lane that has no source, after `change` has moved each group about.
fn moved(size: usize, change: impl Fn(&mut [i32])) -> Vec<Source> {
    let mut wave: Vec<i32> = (0..64).collect();
    wave.chunks_mut(size).for_each(change);
    wave.into_iter().map(|lane| u32::try_from(lane).map_or(Kept, Lane)).collect()
}

fn shift_left(group: &mut [i32], by: usize) {
    group[..by].fill(-1);
    group.rotate_left(by);
}

fn shift_right(group: &mut [i32], by: usize) {
    group.rotate_right(by);
    group[..by].fill(-1);
}

/// CDNA 4, table 94, and RDNA 4, table 103.
#[test]
fn every_dpp_control_is_that_of_the_manuals() {
    let dpp = |name, control: &str| sources(name, &format!("v_mov_b32 v0, v1 {control}"), ALL);
    for name in ["gfx803", "gfx942", WAVE64] {
        for by in 1..16 {
            assert_eq!(dpp(name, &format!("row_shl:{by}")), moved(16, |row| shift_left(row, by)));
            assert_eq!(dpp(name, &format!("row_shr:{by}")), moved(16, |row| shift_right(row, by)));
            assert_eq!(dpp(name, &format!("row_ror:{by}")), moved(16, |row| row.rotate_right(by)));
        }
        assert_eq!(dpp(name, "row_mirror"), moved(16, <[i32]>::reverse));
        assert_eq!(dpp(name, "row_half_mirror"), moved(8, <[i32]>::reverse));
        assert_eq!(dpp(name, "quad_perm:[2,0,3,3]"), moved(4, |it| it.copy_from_slice(&[it[2], it[0], it[3], it[3]])));
    }
    for lane in 0..16 {
        assert_eq!(dpp(WAVE64, &format!("row_share:{lane}")), moved(16, |row| row.fill(row[lane])));
        assert_eq!(dpp("gfx90a", &format!("row_newbcast:{lane}")), moved(16, |row| row.fill(row[lane])));
        assert_eq!(dpp(WAVE64, &format!("row_xmask:{lane}")), moved(1, |it| it[0] ^= lane as i32));
    }
    assert_eq!(dpp("gfx900", "wave_shl:1"), moved(64, |wave| shift_left(wave, 1)));
    assert_eq!(dpp("gfx900", "wave_shr:1"), moved(64, |wave| shift_right(wave, 1)));
    assert_eq!(dpp("gfx900", "wave_rol:1"), moved(64, |wave| wave.rotate_left(1)));
    assert_eq!(dpp("gfx900", "wave_ror:1"), moved(64, |wave| wave.rotate_right(1)));
    assert_eq!(dpp("gfx900", "row_bcast:15"), [Undefined, Lane(15), Lane(31), Lane(47)].map(|it| [it; 16]).concat());
    assert_eq!(dpp("gfx900", "row_bcast:31 row_mask:0xc"), [[Kept; 32], [Lane(31); 32]].concat());
    assert_eq!(dpp(WAVE64, "dpp8:[7,6,5,4,3,2,1,0]"), moved(8, <[i32]>::reverse));
}

/// RDNA 4 7.9.1: bit 2 of the bank mask stands for lanes 8 to 11 of each row.
#[test]
fn the_masks_disable_writes_and_not_reads() {
    let found = sources(WAVE64, "v_mov_b32 v0, v1 row_mirror row_mask:0xa bank_mask:0x4 bound_ctrl:1", ALL);
    let written: Vec<_> = (0..).zip(found).filter(|it| it.1 != Kept).collect();
    assert_eq!(
        written,
        [(24, 23), (25, 22), (26, 21), (27, 20), (56, 55), (57, 54), (58, 53), (59, 52)]
            .map(|(to, from)| (to, Lane(from)))
    );
}

/// The descriptions of BC and FI in RDNA 4 7.9.1 and 7.9.2. Lane 1 is inactive.
#[test]
fn bound_ctrl_and_fi_decide_what_a_missing_source_gives() {
    let first = |text: &str| sources_with("gfx1100", text, !2, &|_, _| 0x1111_1111)[..3].to_vec();
    for (modifiers, outside, inactive) in
        [("", Kept, Kept), ("bound_ctrl:1", Zero, Zero), ("fi:1", Kept, Lane(1)), ("bound_ctrl:1 fi:1", Zero, Lane(1))]
    {
        assert_eq!(first(&format!("v_mov_b32 v0, v1 row_shr:1 {modifiers}")), [outside, Kept, inactive]);
    }
    assert_eq!(first("v_mov_b32 v0, v1 dpp8:[1,1,0,0,0,0,0,0]"), [Zero, Kept, Lane(0)]);
    assert_eq!(first("v_mov_b32 v0, v1 dpp8:[1,1,0,0,0,0,0,0] fi:1"), [Lane(1), Kept, Lane(0)]);
    assert_eq!(first("ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST,4,1)")[0], Zero);
    for (op_sel, expected) in [("0,0", Kept), ("0,1", Zero), ("1,0", Lane(1))] {
        assert_eq!(first(&format!("v_permlane16_b32 v0, v1, s0, s1 op_sel:[{op_sel}]"))[0], expected);
    }
}

/// The examples of RDNA 4 16.15, which count lanes from 1 in hex.
#[test]
fn every_swizzle_mode_gives_the_manuals_examples() {
    let swizzle = |name, offset: &str| sources(name, &format!("ds_swizzle_b32 v0, v1 offset:{offset}"), ALL);
    for (offset, example) in [
        ("0xe000", "1 11 9 19 5 15 d 1d 3 13 b 1b 7 17 f 1f 2 12 a 1a 6 16 e 1e 4 14 c 1c 8 18 10 20"),
        ("0xe010", "1 9 5 d 3 b 7 f 2 a 6 e 4 c 8 10 11 19 15 1d 13 1b 17 1f 12 1a 16 1e 14 1c 18 20"),
    ] {
        let half = example.split(' ').map(|lane| u32::from_str_radix(lane, 16).unwrap() - 1);
        let expected: Vec<_> = half.clone().chain(half.map(|lane| lane + 32)).map(Lane).collect();
        assert_eq!(swizzle("gfx900", offset), expected);
    }
    assert_eq!(swizzle("gfx900", "0xe01f"), moved(1, |_| {}));
    assert_eq!(swizzle("gfx900", "swizzle(ROTATE,0,1)"), moved(32, |half| half.rotate_left(1)));
    assert_eq!(swizzle("gfx900", "swizzle(ROTATE,1,1)"), moved(32, |half| half.rotate_right(1)));
    assert_eq!(swizzle("gfx900", "0xc021")[..6], [0, 3, 2, 5, 4, 7].map(Lane));
    assert_eq!(swizzle("gfx900", "0xc421")[..6], [30, 1, 0, 3, 2, 5].map(Lane));
    for name in ["gfx600", WAVE64] {
        assert_eq!(swizzle(name, "swizzle(QUAD_PERM,1,2,3,0)"), moved(4, |quad| quad.rotate_left(1)));
        assert_eq!(swizzle(name, "swizzle(SWAP,8)"), moved(16, |group| group.rotate_left(8)));
        assert_eq!(swizzle(name, "swizzle(REVERSE,32)"), moved(32, <[i32]>::reverse));
        assert_eq!(swizzle(name, "swizzle(BROADCAST,8,5)"), moved(8, |group| group.fill(group[5])));
        assert_eq!(swizzle(name, "swizzle(BITMASK_PERM,\"01pip\")")[5], Lane(0b01111));
    }
}

/// CDNA 5 15.14, CDNA 4 12.8 and RDNA 3 16.8.
#[test]
fn the_permlane_family_is_that_of_the_manuals() {
    let rotation = |name: &str, _| if name == "s0" { 0x8765_4321 } else { 0x0fed_cba9 };
    let crossed = moved(32, |half| {
        half.rotate_left(16);
        half.chunks_mut(16).for_each(|row| row.rotate_left(1));
    });
    let own = moved(16, |row| row.rotate_left(1));
    assert_eq!(sources_with(WAVE64, "v_permlane16_b32 v1, v0, s0, s1", ALL, &rotation), own);
    assert_eq!(sources_with(WAVE64, "v_permlanex16_b32 v1, v0, s0, s1", ALL, &rotation), crossed);
    assert_eq!(sources_with(WAVE64, "v_permlane16_var_b32 v1, v0, v2", ALL, &|_, lane| lane + 1), own);
    assert_eq!(sources_with(WAVE64, "v_permlanex16_var_b32 v1, v0, v2", ALL, &|_, lane| lane + 1), crossed);
    assert_eq!(sources(WAVE64, "v_permlane64_b32 v1, v0", ALL), moved(64, |wave| wave.rotate_left(32)));
    assert_eq!(sources("gfx1100", "v_permlane64_b32 v1, v0", ALL), [Kept; 32]);

    let grouped = |kind, argument, size| {
        let values = |name: &str, _| if name == "s0" { argument } else { size };
        sources_with("gfx1250", &format!("v_permlane_{kind}_b32 v1, v0, s0, s1"), ALL, &values)[..8].to_vec()
    };
    assert_eq!(grouped("bcast", 6, 4), [2, 2, 2, 2, 6, 6, 6, 6].map(Lane));
    assert_eq!(grouped("up", 1, 4), [0, 0, 1, 2, 4, 4, 5, 6].map(Lane));
    assert_eq!(grouped("down", 1, 4), [1, 2, 3, 3, 5, 6, 7, 7].map(Lane));
    assert_eq!(grouped("down", 99, 4), [0, 1, 2, 3, 4, 5, 6, 7].map(Lane));
    assert_eq!(grouped("xor", 5, 4), [0, 1, 2, 3, 1, 0, 3, 2].map(Lane));
    assert_eq!(grouped("xor", 1, 3), [Undefined; 8]);

    for (size, expected) in [(16, [Kept, Lane(0), Kept, Lane(32)]), (32, [Kept, Kept, Lane(0), Lane(16)])] {
        let swap = Permutation::of(&instruction("gfx950", &format!("v_permlane{size}_swap_b32 v0, v1"))).unwrap();
        assert_eq!([0, 16, 32, 48].map(|lane| swap.source(lane, ALL, &|_, _| 0)), expected);
        assert_eq!([0, size].map(|lane| swap.swapped(lane, ALL)), [Lane(size), Kept]);
    }
}

/// The examples of CDNA 5 15.15, and the reach in RDNA 3 and 4 12.5.2.
#[test]
fn permutes_scatter_and_gather() {
    let first =
        |text, exec| sources_with("gfx900", text, exec, &|_, lane| [0, 0, 12, 4][lane as usize % 4])[..4].to_vec();
    assert_eq!(first("ds_permute_b32 v0, v1, v2", 0xf), [Lane(1), Lane(3), Zero, Lane(2)]);
    assert_eq!(first("ds_permute_b32 v0, v1, v2", 0xa), [Kept, Lane(3), Kept, Zero]);
    assert_eq!(first("ds_bpermute_b32 v0, v1, v2", 0xf), [0, 0, 3, 1].map(Lane));
    assert_eq!(first("ds_bpermute_b32 v0, v1, v2", 0xa), [Kept, Zero, Kept, Lane(1)]);
    let next = |name| sources_with(name, "ds_bpermute_b32 v0, v1, v2 offset:4", ALL, &|_, lane| 4 * lane);
    assert_eq!(next("gfx900"), moved(64, |wave| wave.rotate_left(1)));
    assert_eq!(next(WAVE64), next("gfx900"));
    assert_eq!(next("gfx1100 +wavefrontsize64"), moved(32, |half| half.rotate_left(1)));
    assert_eq!(sources_with("gfx1200", "ds_bpermute_fi_b32 v0, v1, v2", 1, &|_, _| 8)[0], Lane(2));
}

#[test]
fn selectors_come_from_the_straight_code_above_or_are_called_an_example() {
    let address = "v_mbcnt_lo_u32_b32 v1, -1, 0\nv_xor_b32 v1, 5, v1\nv_lshlrev_b32 v1, 2, v1";
    let gather = "ds_bpermute_b32 v0, v1, v2";
    let is_example = |text: String| lanes("gfx1100", &text).sentences()[0].contains("As an example");
    assert_eq!(table("gfx1100", &format!("{address}\n{gather}"))[..3], ["5", "4", "7"]);
    assert!(!is_example(format!("{address}\n{gather}")));
    for between in ["v_mul_lo_u32 v1, v1, v3", "s_mov_b32 exec_lo, 1", "v_mov_b32 v1, v1 row_shr:1", "s_cbranch_scc0 0"]
    {
        assert!(is_example(format!("{address}\n{between}\n{gather}")), "{between}");
    }
    assert!(is_example(format!("s_cbranch_scc0 past\n{address}\npast:\n{gather}")));
    assert!(is_example(format!("v_mov_b32 v1, elsewhere@abs32@lo\n{gather}")));
}

#[test]
fn dpp_moves_the_source_that_the_summary_names() {
    let mut seconds = 0;
    for name in ["gfx803", "gfx1030", "gfx1200"] {
        let reversed = examples(target(name)).filter(|it| it.format.contains("DPP") && it.mnemonic.contains("rev"));
        for example in reversed {
            let instruction = instruction(name, &example.text);
            let moved = Permutation::of(&instruction).unwrap().data.name;
            assert!(
                Explanation::new(&instruction, 0, None).summary.contains(&format!("takes `{moved}`")),
                "{}",
                example.text
            );
            seconds += usize::from(moved == "src1");
        }
    }
    assert!(seconds > 0);
}
