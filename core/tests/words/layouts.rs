//! The table against AMD's drivers, and against values whose meaning is known.

use crate::read_as;
use std::collections::BTreeSet;
use wavebits_core::code::WordKind;
use wavebits_core::explain::{Explanation, FieldRole};
use wavebits_core::{Processor, Target};

/// A manual's name, and how a driver's name for the same bits begins.
const SYNONYMS: &str = "ACCV_OFF=ACCV_OFFSET ADDR_WATCH1_3=EXCP ALU_INPUT_DENORMAL=ALU_INPUT_DENORM \
    ANISO_OVERRIDE=ANISO_OVERRIDE_VI BLEND_ZERO_PRT=BLEND_PRT BORDER_COLOR_SWIZZLE=BC_SWIZZLE BVHCNT=BVH_CNT \
    COMPRESSION_ENABLE=COMPRESSION_EN CORNER_SAMPLES_MOD=CORNER_SAMPLES DEBUG=DEBUG_EN DSCNT=DS_CNT DYN_VGPR_EN=DVGPR_EN \
    EXCP_EN=WAVE_END FORCE_UNNORMALIZED=FORCE_UNORMALIZED IN_WG=IN_TG ISSUED_INSTRUCTION=ARB_STATE_ISSUED \
    ISSUED_STALLED=ARB_STATE_STALLED KMCNT=KM_CNT LDS_PARAM_RDY=LDS_PARAM_READY LGKM_CNT=LGKM_CNT_BIT LOADCNT=LOAD_CNT \
    LOD_HARDWARE_COUNT_ENABLE=LOD_HDW_CNT_EN PERF_MODULATION=PERF_MOD SAMPLECNT=SAMPLE_CNT STORECNT=STORE_CNT \
    SYS_PRIO=SPI_PRIO TRAP_AFTER_INST=TRAP_AFTER_INST_EN TRAP_ON_WAVE_END=WAVE_END WAVE_PRIO=USER_PRIO \
    WAVE_START=WAVESTART WRITE_COMPRESSION_ENABLE=WRITE_COMPRESS_ENABLE XNACK_ERROR=UTC_ERROR";

/// Where the table follows a manual that has more than a driver, or that divides its bits further.
const DIFFERENCES: &[&str] = &[
    "Linux gfx1010 MODE: DEBUG is RESERVED",
    "Linux gfx1010 STATUS: COND_DBG_SYS is RESERVED",
    "Linux gfx1010 STATUS: COND_DBG_USER is RESERVED",
    "Linux gfx1030 MODE: DEBUG is RESERVED",
    "Linux gfx1030 STATUS: COND_DBG_SYS is RESERVED",
    "Linux gfx1030 STATUS: COND_DBG_USER is RESERVED",
    "Linux gfx1100 STATUS: CDBG_SYS is RESERVED",
    "Linux gfx1100 STATUS: CDBG_USER is RESERVED",
    "Linux gfx1150 STATUS: CDBG_SYS is RESERVED",
    "Linux gfx1150 STATUS: CDBG_USER is RESERVED",
    "Linux gfx90a MODE: DEBUG is RESERVED",
    "Linux gfx90a STATUS: COND_DBG_SYS is RESERVED",
    "Linux gfx90a STATUS: COND_DBG_USER is RESERVED",
    "Linux gfx90a sampler: COMPAT_MODE is RESERVED",
    "PAL gfx1030 image: PITCH_13 is DEPTH",
    "PAL gfx1030 image: RESERVED is BASE_ARRAY",
    "PAL gfx1030 image: RESERVED is DEPTH",
    "ROCR gfx1200 buffer: STRIDE_SCALE is RESERVED",
];

/// The name of each bit. Sources cut long fields in different places, so the endings of the pieces are dropped.
fn names_of_bits<'a>(size: usize, fields: impl Iterator<Item = (&'a str, u32, u32)>) -> Vec<&'a str> {
    let mut names = vec!["RESERVED"; 8 * size];
    for (name, hi, lo) in fields {
        let whole = ["_LO", "_MID", "_HI"].iter().find_map(|ending| name.strip_suffix(ending));
        names[lo as usize..=hi as usize].fill(whole.unwrap_or(name));
    }
    names
}

fn listed_field(text: &str) -> (&str, u32, u32) {
    let (name, bits) = text.trim_end_matches(']').split_once('[').unwrap();
    let (hi, lo) = bits.split_once(':').unwrap_or((bits, bits));
    (name, hi.parse().unwrap(), lo.parse().unwrap())
}

#[test]
fn every_bit_has_the_name_that_amds_drivers_give_it() {
    let synonyms = Vec::from_iter(SYNONYMS.split(' ').map(|pair| pair.split_once('=').unwrap()));
    let mut differences = BTreeSet::new();
    for row in include_str!("drivers.txt").lines().filter(|line| !line.starts_with('#')) {
        let words = Vec::from_iter(row.split(' '));
        let kind = WordKind::parse(words[2]).unwrap();
        let theirs = names_of_bits(kind.size(), words[3..].iter().map(|field| listed_field(field)));
        for mcpu in words[1].split(',') {
            let fields = Explanation::words(kind, Processor::from_name(mcpu).unwrap(), &[0; 32], 0).fields;
            let ours = names_of_bits(kind.size(), fields.iter().map(|field| (field.name, field.hi, field.lo)));
            for (own, other) in ours.into_iter().zip(&theirs) {
                if own != *other && !synonyms.iter().any(|pair| pair.0 == own && other.starts_with(pair.1)) {
                    differences.insert(format!("{} {mcpu} {}: {own} is {other}", words[0], kind.name()));
                }
            }
        }
    }
    assert_eq!(Vec::from_iter(differences), DIFFERENCES);
}

#[test]
fn fields_cover_any_bytes_once_on_every_processor() {
    let bytes: Vec<u8> = (0..64u32).map(|at| (at * 0x9d + 0x5b) as u8).collect();
    for processor in Processor::all() {
        for kind in WordKind::all().filter(|kind| kind.is_on(processor)) {
            for size in [1, 4, 7, 16, 50, 64].map(|size| kind.size().min(size)) {
                let mut again = vec![0u8; size];
                let mut next = 0;
                for field in Explanation::words(kind, processor, &bytes[..size], 0).fields {
                    assert_eq!((field.lo, field.hi / 32), (next, next / 32), "{} {}", processor.name(), kind.name());
                    again = wavebits_core::assist::with_value(&again, &field, field.value);
                    next = field.hi + 1;
                }
                assert_eq!((next as usize, &*again), (8 * size, &bytes[..size]));
            }
        }
    }
}

#[test]
fn every_register_that_llvm_names_has_a_row() {
    let mut count = 0;
    for processor in Processor::all() {
        for id in 0..64u8 {
            let source = format!("s_getreg_b32 s0, hwreg({id})");
            let text =
                wavebits_core::document::Document::new(source, Target::from(processor).into()).item(0).unwrap().text();
            let has_row = WordKind::of_hwreg(processor, id.into()).is_some_and(|kind| kind.is_on(processor));
            assert_eq!(has_row, text.contains("HW_REG_"), "{text} on {}", processor.name());
            count += usize::from(has_row);
        }
    }
    assert!(count > 500);
}

/// `expected` has `NAME=meaning`, with semicolons between.
fn check(mcpu: &str, kind: &str, dwords: &str, expected: &str) {
    let explanation = read_as(mcpu, kind, dwords).explain(0).unwrap();
    let all = Vec::from_iter(explanation.fields.iter().flat_map(|field| field.parts.iter().chain([field])));
    for (name, meaning) in expected.split("; ").map(|pair| pair.split_once('=').unwrap()) {
        assert_eq!(all.iter().find(|field| field.name == name).unwrap().meaning, meaning, "{name} on {mcpu}");
    }
    assert_eq!(explanation.notes, []);
}

/// The dwords are put together from the manuals' tables.
#[test]
fn values_read_as_the_manuals_say() {
    let raw = "c0400000 00107f3a 00000100";
    let common = "BASE_ADDRESS=0x7f3ac0400000; STRIDE=16; NUM_RECORDS=0x100; DST_SEL_X=R; DST_SEL_W=A";
    check("gfx600", "buffer", &format!("{raw} 000a7fac"), &format!("{common}; NUM_FORMAT=FLOAT; ELEMENT_SIZE=4"));
    check("gfx942", "buffer", &format!("{raw} 00627fac"), &format!("{common}; DATA_FORMAT=32; INDEX_STRIDE=64"));
    check("gfx1030", "buffer", &format!("{raw} 3104dfac"), &format!("{common}; FORMAT=32_32_32_32_FLOAT"));
    check("gfx1200", "buffer", &format!("{raw} 300fffac"), "FORMAT=32_32_32_32_FLOAT; STRIDE_SCALE=×32");
    check(
        "gfx1250",
        "buffer",
        "0 03000000 80000000 00010001",
        "BASE_ADDRESS=0x100000000000000; NUM_RECORDS=0xc000000001",
    );
    check("gfx900", "image", "00801234 26a00000 010dc77f 91b00fac", "WIDTH=1920; HEIGHT=1080; NUM_FORMAT=SRGB");
    check("gfx900", "image", "0 0 0 a0000000 0 00020000 0 00000003", "META_DATA_ADDRESS=0x10000000300; TYPE=3D");
    check("gfx1030", "image", "00801234 cb500000 810dc1df 91b00fac", "FORMAT=BC7_UNORM; WIDTH=1920; SW_MODE=64KB_R_X");
    check(
        "gfx1100",
        "image",
        "00801234 04200000 0 90000000 0 80000000 0000000a 0",
        "FORMAT=8_8_8_8_SRGB; MIN_LOD=1.3125",
    );
    check(
        "gfx1200",
        "image",
        "00801234 00f40000 0 d0000000",
        "BASE_ADDRESS=0x80123400; FORMAT=BC7_SRGB; TYPE=2D array",
    );
    check(
        "gfx1100",
        "sampler",
        "00000832 00f00080 08503e80 80000000",
        "CLAMP_X=last texel; CLAMP_Y=border; MAX_LOD=15.0",
    );
    check("gfx803", "sampler", "00000832 00f00080 08503e80 80000000", "MIN_LOD=0.5; LOD_BIAS=-1.5; MIP_FILTER=linear");
    check("gfx900", "MODE", "00000003", "F32=towards zero; F16_F64=to nearest even; FP_DENORM=flush all");
    check("gfx900", "MODE", "001043f3", "FP_DENORM=keep all; EXCP_EN=FLOAT_DIV0, MEM_VIOL; IEEE=on");
    check("gfx1030", "IB_STS", "01400582", "VM_CNT=18; LGKM_CNT=53");
    check("gfx1250", "MODE", "00008000", "SRC0_VGPR_MSB=512");
    check("gfx942", "GPR_ALLOC", "0101ffc0", "VGPR_SIZE=512; ACCV_OFF=128; SGPR_SIZE=32");
}

#[test]
fn what_does_not_fit_or_is_not_known_is_said() {
    let notes = |mcpu, kind, dwords| {
        let explanation = read_as(mcpu, kind, dwords).explain(0).unwrap();
        let strays = explanation.fields.iter().filter(|field| field.role == FieldRole::Stray).count();
        (strays, Vec::from_iter(explanation.notes.into_iter().map(|note| note.message)).join(" "))
    };
    assert_eq!(notes("gfx1200", "MODE", "3f0"), (1, "No field on gfx1200 holds the bits that are set in 22:8.".into()));
    assert_eq!(notes("gfx900", "buffer", "0 0 0 80000000"), (0, "TYPE is 2, which no buffer descriptor has.".into()));
    assert_eq!(notes("gfx900", "image", "0 0 0 00000fac"), (0, "TYPE is 0, which no image descriptor has.".into()));
    assert_eq!(notes("gfx900", "image", "0 0 0 0"), (0, String::new()));
    assert!(notes("gfx942", "PERF_SNAPSHOT_DATA", "1").1.starts_with("No source"));
}
