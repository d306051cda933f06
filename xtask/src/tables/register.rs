//! Finds what a register operand takes, and where it is encoded.

use super::descriptor::Operand;
use super::probe::Probe;
use super::rows::bit;
use super::sample::{file, register};
use super::slot::Slot;

/// Each class of named register, and a member for 32-bit operands and for wider ones.
const NAMED: &[(&str, &str, &str)] = &[
    ("vcc", "vcc_lo", "vcc"),
    ("exec", "exec_lo", "exec"),
    ("exec_hi", "exec_hi", "exec_hi"),
    ("m0", "m0", "m0"),
    ("null", "null", "null"),
    ("aperture", "src_shared_base", "src_shared_base"),
    ("scc", "src_scc", "src_scc"),
    ("scratch_lo", "src_flat_scratch_base_lo", "src_flat_scratch_base_lo"),
    ("scratch_hi", "src_flat_scratch_base_hi", "src_flat_scratch_base_hi"),
    ("lds_direct", "src_lds_direct", "src_lds_direct"),
];

fn spell(prefix: char, first: u32, operand: &Operand) -> String {
    match operand.dwords() {
        1 if operand.bits == 16 && prefix == 'v' => format!("v{first}.l"),
        1 => format!("{prefix}{first}"),
        dwords => format!("{prefix}[{first}:{}]", first + dwords - 1),
    }
}

/// `is_lane_mask`: its width follows the wave size.
pub fn slot(probe: &mut Probe, item: usize, index: usize, is_lane_mask: bool) -> Slot {
    let descriptor = probe.descriptor;
    let mut operand = descriptor.operands[index].clone();
    // To have it aligned, LLVM keeps the data of a GWS instruction as a pair, and prints its first register.
    if operand.bits == 64 && probe.texts[item].starts_with('v') && !probe.texts[item].contains('[') {
        operand.bits = 32;
    }
    let operand = &operand;
    let mut slot = Slot::new("register", operand.name);
    slot.flag("result", index < descriptor.results);
    slot.set("dwords", if is_lane_mask { "wave".into() } else { operand.dwords().to_string() });
    if !operand.constant.is_empty() {
        slot.set("type", operand.constant);
    }
    place_code(probe, &mut slot, index);

    let own = probe.texts[item].clone();
    let number: u32 = own.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok()).unwrap_or(8);
    let vector = if file(operand) == "AGPR" { 'a' } else { 'v' };
    let mut trials: Vec<(&str, String, Option<u32>)> = vec![
        ("vgpr", spell('v', number, operand), None),
        ("agpr", spell('a', number, operand), (vector == 'v').then_some(bit::ACC)),
        // In a pair, this keeps clear of the other half's bank, whose error would hide that of the alignment.
        ("odd", spell(vector, 103, operand), None),
        ("high", spell(vector, 200 + number % 4, operand), None),
        ("half", format!("v{number}.h"), Some(bit::HIGH_HALF)),
        ("sgpr", spell('s', 8, operand), None),
    ];
    let narrow = operand.dwords() == 1;
    trials.extend(NAMED.iter().map(|&(class, one, two)| (class, if narrow { one } else { two }.into(), None)));
    let inv_2pi = if operand.constant.ends_with("64") { "0.15915494309189532" } else { "0.15915494" };
    let constants =
        [("inline", "1"), ("float", "2.0"), ("inv_2pi", inv_2pi), ("literal", "0x1234"), ("symbol", "symbol")];
    trials.extend(constants.map(|(class, text)| (class, text.into(), None)));
    trials.extend([
        ("literal64", "0x123456789".into(), None),
        ("neg", format!("-{own}"), Some(bit::NEG)),
        ("abs", format!("|{own}|"), Some(bit::ABS)),
        ("sext", format!("sext({own})"), Some(bit::SEXT)),
        ("fold", "neg(2.0)".into(), None),
        ("fold_sext", "sext(1)".into(), None),
    ]);
    // Around a number, these would change the number.
    trials.retain(|trial| trial.2.is_none() || own.starts_with(char::is_alphabetic));
    let texts: Vec<String> = trials.iter().map(|trial| trial.1.clone()).collect();
    let mut takes = Vec::new();
    for ((class, _, value_bit), changed) in trials.into_iter().zip(probe.try_all(item, &texts)) {
        // In a pair, another parity can call for the other format.
        let accepted = changed.is_some() || (class == "odd" && descriptor.is_dual() && narrow && own.starts_with('v'));
        // LLVM lets some DPP forms have a literal, and then leaves it out.
        let accepted =
            accepted && (probe.format.triggers.is_empty() || !matches!(class, "literal" | "literal64" | "symbol"));
        let is_implied = |by: &str| takes.contains(&by);
        if accepted && !(class == "fold" && is_implied("neg")) && !(class == "fold_sext" && is_implied("sext")) {
            takes.push(class);
        }
        match (value_bit, changed) {
            (Some(value_bit), Some(changed)) if changed != 0 => slot.place(value_bit, changed),
            (Some(value_bit @ bit::NEG..), _) => place_modifier(probe, &mut slot, item, index, value_bit),
            _ => {}
        }
    }
    slot.set("takes", takes.join(","));

    let mut implied = match file(operand) {
        "SGPR" => 0,
        "VGPR" => 1 << bit::VECTOR,
        _ => 1 << bit::VECTOR | 1 << bit::ACC,
    };
    if file(operand) == "VGPR" && takes.contains(&"sgpr") && !slot.bits.iter().any(|bit| bit.0 == bit::VECTOR) {
        let changed = probe.print(index, register("SGPR", 0, operand)).bits
            ^ probe.print(index, register("VGPR", 0, operand)).bits;
        slot.place(bit::SCALAR, changed);
    }
    if slot.bits.iter().any(|bit| matches!(bit.0, bit::VECTOR | bit::SCALAR)) {
        implied &= !(1 << bit::VECTOR);
    }
    if implied != 0 {
        slot.set("implied", format!("{implied:#x}"));
    }
    if let (Operand::SDWA_DESTINATION, Some(field)) = (operand.kind, probe.format.field("SD")) {
        slot.place(bit::PRESENT, field.mask());
    }
    if let Some(enable) = descriptor.find("en") {
        slot.kind = "export_source";
        let changed = probe.print(enable, 0).bits ^ probe.print(enable, 1 << (item - 1)).bits;
        slot.place(bit::PRESENT, changed);
    }
    slot
}

/// Registers 0 and 4 differ in one bit, which shows the field and how many low bits it drops.
fn place_code(probe: &mut Probe, slot: &mut Slot, index: usize) {
    let operand = &probe.descriptor.operands[index];
    let [zero, four] = [0, 4].map(|first| probe.print(index, register(file(operand), first, operand)).bits);
    for field in probe.format.fields.iter().filter(|field| field.mask() & (zero ^ four) != 0) {
        let dropped = (2 + field.lo).checked_sub((field.mask() & (zero ^ four)).trailing_zeros());
        let dropped =
            dropped.unwrap_or_else(|| panic!("`{}` has no register in {}", probe.sample.code.text, field.name));
        if slot.word.is_empty() {
            slot.word = field.name.to_lowercase();
        }
        // SMEM can keep a register in its wide offset field.
        let width = if field.width > 9 { 7 } else { field.width };
        slot.place_run(dropped, field.lo, width);
    }
}

/// The printer shows some modifiers that the assembler refuses, and a decoder must show them too.
fn place_modifier(probe: &mut Probe, slot: &mut Slot, item: usize, index: usize, value_bit: u32) {
    if index == 0 || !probe.descriptor.operands[index - 1].name.ends_with("_modifiers") {
        return;
    }
    let (value, sign) = match value_bit {
        bit::NEG => (1, "-"),
        bit::ABS => (2, "|"),
        _ => (16, "sext"),
    };
    let plain = probe.print(index - 1, 0);
    let marked = probe.print(index - 1, value);
    if probe.item_in(&marked.text, item).starts_with(sign) {
        slot.place(value_bit, plain.bits ^ marked.bits);
    }
}
