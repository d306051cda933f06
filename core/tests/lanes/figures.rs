use super::matrices::{TARGETS, examples};
use super::{instruction, lanes, target};
use wavebits_core::Instruction;
use wavebits_core::explain::Explanation;
use wavebits_core::explain::lanes::{Fill, Grid, Spot, pictures};

const ALL: u64 = u64::MAX;
const MFMA: &str = "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[16:31]";

fn lit(grid: &Grid, spots: &[Spot]) -> Vec<usize> {
    (0..grid.cells.len()).filter(|&cell| grid.cells[cell].spot.is_some_and(|spot| spots.contains(&spot))).collect()
}

#[test]
fn an_element_and_its_bits_light_each_other() {
    let lanes = lanes("gfx942", MFMA);
    let grids = lanes.grids(ALL);
    let from_element = lanes.focus(grids[0].cells[3 * 8 + 7].spot.unwrap(), ALL);
    assert_eq!(from_element.text, "A[3][7] is in `v1`, lane 35, bits 31:16.");
    assert_eq!(lit(&grids[1], &from_element.same), [3 * 64 + 35]);
    assert_eq!(lanes.focus(grids[1].cells[3 * 64 + 35].spot.unwrap(), ALL), from_element);
}

#[test]
fn an_element_of_d_lights_all_that_feeds_it() {
    let lanes = lanes("gfx942", MFMA);
    let grids = lanes.grids(ALL);
    let focus = lanes.focus(grids[6].cells[5 * 32 + 9].spot.unwrap(), ALL);
    assert_eq!(grids.iter().map(|grid| lit(grid, &focus.linked).len()).collect::<Vec<_>>(), [8, 8, 8, 8, 1, 1, 0, 0]);
    assert_eq!(lit(&grids[0], &focus.linked), Vec::from_iter(40..48));
    assert!(focus.text.ends_with("plus C in `a17`."), "{}", focus.text);
}

#[test]
fn the_registers_are_those_after_s_set_vgpr_msb() {
    let grids = lanes("gfx1250", "s_set_vgpr_msb 1\nv_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[10:11], 0").grids(ALL);
    assert_eq!(grids[1].title, "A in v[264:265]");
}

/// Draws all that an instruction has, and points at some cells of each picture.
fn exercise(instruction: &Instruction, room: usize) {
    let Some(lanes) = Explanation::new(instruction, 0, None).lanes else { return };
    lanes.report();
    for picture in pictures(lanes.grids(ALL), room) {
        let cells = &picture.grid.cells;
        assert!(
            picture.width * 5 <= room * 6 || picture.grid.title == "Parts",
            "{instruction}: {}",
            picture.grid.title
        );
        for cell in [0, cells.len() / 3, cells.len() - 1] {
            let Some(spot) = cells[cell].spot.filter(|_| cells[cell].fill != Fill::Joined) else { continue };
            let focus = lanes.focus(spot, ALL);
            assert!(!focus.text.is_empty() && focus.same.contains(&spot), "{instruction}");
            let outline = picture.outline(&[spot]);
            let corner: Vec<usize> = outline[1..].split([' ', 'h']).take(2).map(|it| it.parse().unwrap()).collect();
            assert_eq!(picture.cell_at(corner[0] + 1, corner[1] + 1), Some(cell), "{instruction}");
        }
    }
}

#[test]
fn every_matrix_instruction_fits_a_phone_and_can_be_pointed_at() {
    for name in TARGETS {
        let mut examples = examples(name);
        examples.dedup_by_key(|instruction| instruction.opcode());
        examples.iter().for_each(|instruction| exercise(instruction, 290));
    }
}

#[test]
fn any_bits_can_be_drawn() {
    let mut random = fastrand::Rng::with_seed(18);
    for name in ["gfx803", "gfx950", "gfx1100 +real-true16", "gfx1250"] {
        let all = wavebits_core::reference::examples(target(name)).map(|example| instruction(name, &example.text));
        let drawn = all.filter(|it| Explanation::new(it, 0, None).lanes.is_some());
        for instruction in drawn.step_by(3) {
            let mut bytes = instruction.bytes().to_vec();
            for _ in 0..4 {
                let bit = random.usize(..8 * bytes.len());
                bytes[bit / 8] ^= 1 << (bit % 8);
            }
            exercise(&Instruction::decode(target(name), &bytes), 600);
        }
    }
}

#[test]
fn the_arrow_keys_cross_from_band_to_band() {
    let picture = pictures(lanes("gfx942", MFMA).grids(ALL), 290).swap_remove(6);
    assert_eq!(picture.neighbour(15, [1, 0]), Some(16));
    assert_eq!(picture.neighbour(31 * 32 + 2, [0, 1]), Some(18));
    assert_eq!(picture.neighbour(18, [0, -1]), Some(31 * 32 + 2));
    assert_eq!([[-1, 0], [0, -1]].map(|step| picture.neighbour(0, step)), [None; 2]);
}
