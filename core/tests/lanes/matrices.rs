use super::{document, instruction, lanes, target};
use std::collections::HashSet;
use wavebits_core::Instruction;
use wavebits_core::lanes::Matrix::{self, *};
use wavebits_core::lanes::{Element, Multiplication, Position, wave_size};
use wavebits_core::reference::{Entry, mnemonics};

pub const TARGETS: [&str; 9] = [
    "gfx908",
    "gfx90a",
    "gfx942",
    "gfx950",
    "gfx1100",
    "gfx1151 +wavefrontsize64",
    "gfx1200",
    "gfx1201 +wavefrontsize64",
    "gfx1250",
];

/// An example of each form of each matrix instruction.
pub fn examples(name: &str) -> Vec<Instruction> {
    let names = mnemonics().filter(|name| (name.contains("mfma") || name.contains("wmma")) && !name.contains("_ld_"));
    let forms = names.filter_map(|mnemonic| Entry::new(target(name), mnemonic)).flat_map(|entry| entry.forms);
    forms.map(|form| Instruction::decode(target(name), &form.bytes)).collect()
}

#[track_caller]
fn product(name: &str, text: &str) -> Multiplication {
    Multiplication::of(&instruction(name, text)).unwrap()
}

/// Each case is a matrix, a row and a column, and then a register, a lane and a lowest bit.
#[track_caller]
fn assert_places(name: &str, text: &str, cases: &[(Matrix, u32, u32, &str, u32, u32)]) {
    let product = product(name, text);
    for &(matrix, row, column, register, lane, lo) in cases {
        let layout = product.layout(matrix).unwrap();
        let place = layout.place(Position { block: 0, row, column });
        let found = (layout.register(place.dword).unwrap().to_string(), place.lane, place.lo);
        assert_eq!(found, (register.into(), lane, lo), "{matrix:?}[{row}][{column}] of {text}");
    }
}

/// LLVM is the judge of how many registers an operand has.
#[test]
fn every_matrix_fills_its_registers_and_no_two_elements_share_a_bit() {
    for name in TARGETS {
        let examples = examples(name);
        assert!(examples.len() >= 6, "{name}");
        for instruction in examples {
            let product = Multiplication::of(&instruction).unwrap_or_else(|| panic!("{name}: {instruction}"));
            if product.layouts().count() == 0 {
                assert!(name == "gfx1250" && product.undefined.unwrap().contains("no source"), "{instruction}");
                assert!(product.k <= 32 || instruction.to_string().contains("iu4"), "{instruction}");
                continue;
            }
            assert!(product.layouts().count() >= 4, "{instruction}");
            for layout in product.layouts().filter(|layout| layout.register(0).is_some()) {
                let places: Vec<_> = layout.positions().flat_map(|position| layout.places(position)).collect();
                let distinct: HashSet<_> = places.iter().map(|place| (place.lane, place.item)).collect();
                let end =
                    places.iter().map(|place| 32 * place.dword + place.lo + layout.element.width()).max().unwrap();
                let case = format!("{name}: {:?} of {instruction}", layout.matrix);
                assert_eq!(distinct.len(), places.len(), "{case}");
                assert_eq!(end.div_ceil(32), layout.operand.value.registers().len(), "{case}");
                assert!(places.iter().all(|place| place.lane < wave_size(instruction.target())), "{case}");
            }
        }
    }
}

/// CDNA 4 7.1.4. Its own example of a 4×4 f64 result, and Composable Kernel's 8-bit F8F6F4, are exceptions.
#[test]
fn dense_mfma_follows_the_general_formulas() {
    for instruction in TARGETS[..4].iter().flat_map(|name| examples(name)) {
        let product = Multiplication::of(&instruction).unwrap();
        let Multiplication { m, n, k, blocks, .. } = product;
        let [a, b, d] = [A, B, D].map(|matrix| product.layout(matrix).unwrap());
        let run = k * m * blocks / 64;
        for layout in
            [a, b].into_iter().filter(|it| product.layout(Indices).is_none() && run * it.element.width() < 256)
        {
            for at in layout.positions() {
                let (outer, inner) = if layout.matrix == A { (at.row, at.column) } else { (at.column, at.row) };
                let place = layout.place(at);
                assert_eq!(
                    (place.item, place.lane),
                    (inner % run, outer + m * (at.block + blocks * (inner / run))),
                    "{instruction}"
                );
            }
        }
        let height = if d.element == Element::F64 { 1 } else { 4 };
        let side_by_side = 64_u32.div_ceil(n * m / height);
        let stacked = 64 / side_by_side / n;
        for at in d.positions().filter(|_| (height, m) != (1, 4)) {
            let item = at.row % height
                + height * (at.row / (height * stacked) + m / (height * stacked) * (at.block / side_by_side));
            let lane = at.column + n * (at.row / height % stacked + stacked * (at.block % side_by_side));
            assert_eq!((d.place(at).item, d.place(at).lane), (item, lane), "{instruction}");
        }
    }
}

#[test]
fn broadcasts_move_the_lanes_that_are_read() {
    let lanes_of = |matrix, modifiers: &str| {
        let product = product("gfx942", &format!("v_mfma_f32_16x16x1_4b_f32 a[0:15], v0, v1, 0 {modifiers}"));
        [0, 1, 2, 3].map(|block| product.layout(matrix).unwrap().place(Position { block, row: 0, column: 0 }).lane)
    };
    // CDNA 4, table 29.
    let patterns =
        [[0, 16, 32, 48], [0, 16, 0, 16], [32, 48, 32, 48], [16, 32, 48, 0], [0; 4], [16; 4], [32; 4], [48; 4]];
    for (blgp, expected) in patterns.into_iter().enumerate() {
        assert_eq!(lanes_of(B, &format!("blgp:{blgp}")), expected);
    }
    assert_eq!(lanes_of(A, "cbsz:2 abid:3"), [48; 4]);
    // AMD's Matrix Instruction Calculator.
    assert_eq!(lanes_of(A, "cbsz:1 abid:1"), [16, 16, 48, 48]);
    assert!(product("gfx942", "v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, 0 cbsz:1").undefined.is_some());
}

#[test]
fn gfx950_has_the_layouts_of_its_manual() {
    assert_places("gfx950", "v_mfma_i32_16x16x64_i8 v[0:3], v[4:7], v[8:11], 0", &[(A, 2, 53, "v5", 50, 8)]);
    let sparse = "v_smfmac_f32_32x32x32_f16 v[0:15], v[16:19], v[24:31], v40 abid:1";
    assert_places(
        "gfx950",
        sparse,
        &[(B, 27, 17, "v29", 49, 16), (A, 1, 11, "v17", 33, 16), (Indices, 1, 11, "v40", 33, 22)],
    );
    let bytes = "v_smfmac_i32_16x16x128_i8 v[0:3], v[16:19], v[24:31], v40 abid:1";
    assert_places("gfx950", bytes, &[(B, 101, 3, "v29", 35, 8), (Indices, 0, 15, "v40", 0, 30)]);
    let first_set = "v_smfmac_f32_16x16x32_f16 v[0:3], v[16:17], v[24:27], v40";
    assert_places("gfx950", &format!("{first_set} abid:3"), &[(Indices, 0, 2, "v40", 0, 28)]);
    assert_places("gfx950", &format!("{first_set} cbsz:1 abid:3"), &[(Indices, 0, 2, "v40", 0, 4)]);
    // The 8-bit A and the lanes of the scales are those of Composable Kernel's test `mx_mfma_op`.
    let scaled = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[8:15], v[16:21], 0, v30, v31 op_sel:[1,0,0] op_sel_hi:[0,1,0] blgp:2";
    let cases = [
        (A, 1, 85, "v13", 17, 8),
        (B, 37, 0, "v16", 16, 30),
        (ScalesOfA, 5, 2, "v30", 37, 8),
        (ScalesOfB, 3, 1, "v31", 49, 16),
    ];
    assert_places("gfx950", scaled, &cases);
}

#[test]
fn rdna_has_the_layouts_of_its_manuals() {
    let high = "v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7] op_sel:[0,0,1]";
    assert_places("gfx1100", high, &[(A, 3, 5, "v10", 3, 16), (D, 5, 2, "v2", 18, 16)]);
    let wave64 = "gfx1200 +wavefrontsize64";
    let dense = "v_wmma_f32_16x16x16_f16 v[0:3], v[8:9], v[16:17], v[0:3]";
    assert_places(wave64, dense, &[(D, 9, 0, "v1", 16, 0), (D, 6, 0, "v2", 32, 0), (B, 11, 1, "v17", 33, 16)]);
    assert_places(
        wave64,
        "v_wmma_i32_16x16x32_iu4 v[0:3], v8, v9, 0",
        &[(A, 1, 10, "v8", 33, 8), (B, 16, 0, "v9", 16, 0)],
    );
    let sparse = "v_swmmac_f32_16x16x32_f16 v[0:3], v[8:9], v[16:19], v30 index_key:3";
    assert_places(wave64, sparse, &[(A, 0, 6, "v9", 16, 0), (Indices, 0, 6, "v30", 16, 28)]);
}

/// CDNA 5 7.12.
#[test]
fn gfx1250_has_the_layouts_of_its_manual() {
    let check = |text, cases: &[_]| assert_places("gfx1250", text, cases);
    check("v_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[10:11], 0", &[(A, 1, 3, "v9", 17, 0), (D, 10, 14, "v2", 30, 0)]);
    let mixed = "v_wmma_bf16f32_16x16x32_bf16 v[0:3], v[8:15], v[16:23], v[24:31]";
    check(mixed, &[(A, 0, 25, "v12", 16, 16), (C, 11, 0, "v27", 16, 0), (D, 11, 0, "v1", 16, 16)]);
    check(
        "v_wmma_f32_16x16x128_fp8_fp8 v[0:7], v[16:31], v[32:47], 0",
        &[(A, 0, 26, "v18", 16, 16), (B, 64, 1, "v40", 1, 0)],
    );
    let sparse = "v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15], v[16:31], v40";
    check(sparse, &[(B, 49, 0, "v24", 16, 16), (Indices, 2, 19, "v40", 18, 6)]);
    let scaled = "v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[16:31], v[32:43], 0, v50, v51 matrix_b_fmt:MATRIX_FMT_FP6 matrix_a_scale:MATRIX_SCALE_ROW1";
    check(
        scaled,
        &[
            (A, 0, 48, "v20", 16, 0),
            (B, 96, 0, "v38", 16, 0),
            (ScalesOfA, 1, 2, "v50", 17, 16),
            (ScalesOfB, 1, 3, "v51", 3, 8),
        ],
    );
    let tall = "v_wmma_scale16_f32_32x16x128_f4 v[0:15], v[16:31], v[32:39], 0, v[50:51], v[52:53]";
    check(tall, &[(A, 17, 40, "v25", 17, 0), (D, 25, 0, "v9", 16, 0), (ScalesOfA, 24, 5, "v51", 24, 8)]);
}

#[test]
fn neg_negates_or_makes_signed() {
    let signs = |name, text| {
        let product = product(name, text);
        [A, B, C].map(|matrix| product.layout(matrix).map(|it| (it.element, it.neg, it.abs)).unwrap())
    };
    let doubles = signs("gfx942", "v_mfma_f64_4x4x4_4b_f64 v[0:1], v[2:3], v[4:5], v[0:1] neg:[0,1,0]");
    assert_eq!(doubles.map(|it| it.1), [[false; 2], [true; 2], [false; 2]]);
    let halves =
        signs("gfx1100", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7] neg_lo:[1,0,0] neg_hi:[0,1,1]");
    assert_eq!(halves.map(|it| (it.1, it.2)), [([true, false], false), ([false, true], false), ([false; 2], true)]);
    let bytes = signs("gfx1200", "v_wmma_i32_16x16x16_iu8 v[0:7], v[8:9], v[10:11], 0 neg_lo:[0,1,0]");
    assert_eq!(bytes.map(|it| (it.0, it.1[0])), [(Element::U8, false), (Element::I8, false), (Element::I32, false)]);
}

/// CDNA 4, tables 28 and 33.
#[test]
fn cycles_are_those_of_the_manual() {
    for (text, cycles, rate) in [
        ("v_mfma_f32_32x32x4_2b_f16 v[0:31], v[32:33], v[34:35], 0", 64, 256),
        ("v_mfma_f32_16x16x32_bf16 v[0:3], v[4:7], v[8:11], 0", 16, 1024),
        ("v_mfma_f64_16x16x4_f64 v[0:7], v[8:9], v[10:11], 0", 64, 32),
        ("v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[16:19], v[24:31], 0 cbsz:4", 64, 2048),
        ("v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[16:19], v[24:29], 0 cbsz:4 blgp:2", 32, 4096),
        ("v_smfmac_i32_16x16x128_i8 v[0:3], v[16:19], v[24:31], v40", 16, 4096),
    ] {
        let product = product("gfx950", text);
        assert_eq!((product.cycles, product.operations_per_cycle()), (Some(cycles), Some(rate)), "{text}");
    }
}

/// The assembler evaluates them, since its expressions are close enough to C's.
#[test]
fn the_formulas_lead_to_an_element_and_back() {
    let modified = ["cbsz:1 abid:1 blgp:3", "cbsz:2 abid:2 blgp:5", "blgp:2"];
    let modified = modified
        .map(|more| instruction("gfx942", &format!("v_mfma_f32_16x16x4_4b_f16 a[0:15], v[0:1], v[2:3], 0 {more}")));
    let mut seen = HashSet::new();
    for instruction in TARGETS.iter().flat_map(|name| examples(name)).chain(modified) {
        let name = format!("{} {}", instruction.target().processor().name(), instruction.target().mattr());
        let formulas = lanes(&name, &instruction.to_string()).formulas();
        let product = Multiplication::of(&instruction).unwrap();
        for layout in product.layouts() {
            let prefix = format!("int {}_", layout.matrix.name().to_lowercase());
            let statements: Vec<_> =
                formulas.lines().filter_map(|line| line.strip_prefix(&prefix)?.split_once(" = ")).collect();
            if statements.is_empty() || !seen.insert(format!("{statements:?}")) {
                continue;
            }
            let [.., (row, _), (column, _)] = statements[..] else { unreachable!() };
            for at in layout.positions().step_by(37).chain(layout.positions().last()) {
                let place = layout.place(at);
                let mut source = format!("block = {}\n{row} = {}\n{column} = {}\n", at.block, at.row, at.column);
                source += &format!("lane = {}\nitem = {}\n", place.lane, place.item);
                source.extend(statements.iter().map(|(_, value)| format!(".byte {}\n", value.trim_end_matches(';'))));
                let bytes: Vec<u32> =
                    document(&name, &source).items().flat_map(|item| item.bytes().to_vec()).map(u32::from).collect();
                let [lane, item, .., row, column] = bytes[..] else { unreachable!() };
                let back = Position { block: if layout.blocks() > 1 { bytes[2] } else { 0 }, row, column };
                assert_eq!((lane, item), (place.lane, place.item), "{instruction}\n{source}");
                assert!(back.block < layout.blocks() && row < layout.rows() && column < layout.columns(), "{source}");
                assert_eq!(layout.place(back), place, "{instruction}\n{source}");
            }
        }
    }
    assert!(seen.len() > 50, "{}", seen.len());
}
