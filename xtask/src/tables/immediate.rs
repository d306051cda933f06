//! Finds the kind, range, default and bits of an item that is no register.

use super::descriptor::Operand;
use super::oracle::Code;
use super::probe::{Probe, is_modifier};
use super::slot::Slot;
use super::text::keyword;

/// Text that gives away an operand with a syntax of its own.
const SIGNS: &[(&str, &str)] = &[
    ("hwreg(", "hwreg"),
    ("sendmsg(", "sendmsg"),
    ("depctr_", "depctr"),
    ("cnt(", "waitcnt"),
    ("instid", "delay_alu"),
    ("gpr_idx(", "gpr_idx"),
    ("swizzle(", "swizzle"),
    ("attr", "attribute"),
    ("mrt", "export_target"),
    ("p20", "parameter"),
    ("mul:", "omod"),
    ("dpp8:", "dpp8"),
    ("format:", "format"),
    ("bound_ctrl:", "bound_ctrl"),
];

pub fn slot(probe: &mut Probe, item: usize) -> Slot {
    let text = probe.items[item].text.clone();
    let Some(&index) = probe.owners[item].first() else {
        return if text.contains(":[") { bit_array(probe, item) } else { token(probe, item) };
    };
    let operand = &probe.descriptor.operands[index];
    if operand.kind == Operand::BARRIER {
        return barrier(probe);
    }
    let named = is_modifier(&text);
    let word = if named { keyword(&text) } else { operand.name };
    let value = text.split_once(':').map_or("", |(_, value)| value);
    let kind = match SIGNS.iter().find(|(sign, _)| text.contains(sign)) {
        Some((_, kind)) => kind,
        None if operand.is_mandatory_constant() => "constant",
        None if operand.kind == Operand::BRANCH => "branch",
        None if probe.mnemonic == "s_version" => "version",
        None if word == "cpol" => "cache_policy",
        None if word == "dpp_ctrl" => "dpp_ctrl",
        None if !named => "integer",
        None if value.is_empty() => "flag",
        None if value.starts_with('[') => "bit_array",
        None if value.starts_with(char::is_alphabetic) => "named",
        None => "number",
    };
    let mut slot = Slot::new(kind, if word.is_empty() { "imm" } else { word });
    slot.flag("modifier", named);
    let moved = probe.print(index, 0x1234).bits ^ probe.print(index, 0).bits;
    if moved.checked_shr(8 * probe.format.size).is_some_and(|beyond| beyond != 0) {
        slot.set("type", if operand.constant.is_empty() { "i32" } else { operand.constant });
        if kind == "integer" {
            slot.kind = "constant";
            slot.flag("plain", true);
            slot.flag("offset", operand.name == "offset");
        }
        return slot;
    }
    if word == "fi" && probe.descriptor.find("dpp8").is_some() {
        // DPP8 has no bit for it: SRC0 holds one of two values.
        slot.place_run(0, probe.format.field("SRC0").expect("DPP8 has SRC0").lo, 2);
        slot.attributes.extend(["optional", "bias=1", "default=1", "min=0", "max=1", "decimal=all"].map(String::from));
        return slot;
    }
    for (part, &owner) in probe.owners[item].clone().iter().enumerate() {
        let zero = probe.print(owner, 0).bits;
        let width = match word {
            // LLVM's printer has undefined behaviour past the last name.
            "dst_unused" => 2,
            _ if kind == "named" => 3,
            "offset" | "simm16" | "dpp8" | "cpol" | "dpp_ctrl" | "" if kind != "attribute" => 24,
            _ => 8,
        };
        for bit in 0..width {
            slot.place(8 * part as u32 + bit, probe.print(owner, 1 << bit).bits ^ zero);
        }
    }
    if word == "a16" && slot.bits.is_empty() {
        // Ray intersections have an opcode for each address size.
        if probe.texts[item].is_empty() {
            slot.attributes.extend(["optional", "values=0x1"].map(String::from));
        } else {
            slot.kind = "token";
        }
        return slot;
    }
    match kind {
        // Which channels are legal is a rule, since it goes with the width of the data.
        "number" if word == "dmask" => slot.attributes.extend(["min=any", "max=any"].map(String::from)),
        "cache_policy" => cache_policy(probe, &mut slot, item, index),
        "integer" | "number" | "swizzle" => number(probe, &mut slot, item, index),
        "named" if word == "dst_sel" => {
            let mut texts: Vec<_> = (0..7).map(|value| spelling(probe, item, index, value)).collect();
            texts.push(texts[6].clone());
            values(probe, &mut slot, item, &texts);
        }
        "named" if !word.starts_with("matrix") => {}
        "flag" | "named" | "omod" | "bit_array" => {
            let texts: Vec<_> =
                (0..1 << slot.width().max(1)).map(|value| spelling(probe, item, index, value)).collect();
            values(probe, &mut slot, item, &texts);
        }
        "dpp_ctrl" => slot.flag("restricted", probe.try_one(item, "quad_perm:[0,1,2,3]").is_none()),
        _ => {}
    }
    if kind == "flag" {
        slot.flag("has_no_negation", probe.try_one(item, &format!("no{word}")).is_none());
    }
    if kind == "bit_array" {
        slot.set("count", value.split(',').count());
    }
    if kind != "cache_policy"
        && let Some(default) = default(probe, &slot, item)
    {
        slot.flag("optional", true);
        if default != 0 {
            slot.set("default", default);
        }
        slot.flag("always", !spelling(probe, item, index, default).is_empty());
    }
    slot
}

fn spelling(probe: &mut Probe, item: usize, index: usize, value: i64) -> String {
    let text = probe.print(index, value).text;
    probe.item_in(&text, item)
}

/// The value that the item has when it is left out, if it may be.
fn default(probe: &mut Probe, slot: &Slot, item: usize) -> Option<i64> {
    if probe.descriptor.is_image() {
        return (slot.word != "dim").then_some(0);
    }
    // Operands of several widths pin these down, so only some of an opcode's forms can do without.
    let changed = probe.try_one(item, "");
    changed.map(|changed| slot.read(probe.sample.code.bits ^ changed))
}

/// Records which of `texts`, one for each value from zero, the assembler takes.
fn values(probe: &mut Probe, slot: &mut Slot, item: usize, texts: &[String]) {
    let verdicts = probe.try_all(item, texts);
    if verdicts.contains(&None) {
        let set = verdicts.iter().rev().fold(0u32, |set, verdict| set << 1 | u32::from(verdict.is_some()));
        slot.set("values", format!("{set:#x}"));
    }
}

fn number(probe: &mut Probe, slot: &mut Slot, item: usize, index: usize) {
    let prefix = if slot.kind == "integer" { String::new() } else { format!("{}:", slot.word) };
    let widths = || [63, 32, 31, 24, 23].into_iter().chain((0..=21).rev());
    let mut bound = |bounds: Vec<i64>| {
        let texts: Vec<_> = bounds.iter().map(|bound| format!("{prefix}{bound}")).collect();
        bounds.into_iter().zip(probe.try_all(item, &texts)).find(|trial| trial.1.is_some()).map(|trial| trial.0)
    };
    let min = bound(widths().map(|width| -1 << width).collect()).unwrap_or(0);
    let max = bound(widths().map(|width| !(-1 << width)).collect()).unwrap_or(0);
    if slot.width() <= 4 && min == 0 && max < 16 && !probe.descriptor.is_image() {
        let texts: Vec<_> = (0..1 << slot.width()).map(|value| format!("{prefix}{value}")).collect();
        values(probe, slot, item, &texts);
        slot.set("max", max.max((1 << slot.width()) - 1));
    } else {
        // LLVM cuts some values short without a word.
        slot.set("min", if min == i64::MIN { "any".into() } else { min.to_string() });
        slot.set("max", if max == i64::MAX { "any".into() } else { max.to_string() });
    }
    // Small numbers may be decimal where large ones are hex.
    let mut is_decimal = |value: &i64| !spelling(probe, item, index, *value).contains("0x");
    match [1, 10, 64, 127].into_iter().take_while(|value| is_decimal(value)).last() {
        Some(127) => slot.set("decimal", "all"),
        Some(limit) => slot.set("decimal", limit),
        None => {}
    }
    let all_ones = Code { bits: probe.sample.code.bits | slot.mask(), ..probe.sample.code.clone() };
    let text = probe.oracle.disassemble(&all_ones).unwrap_or_default();
    slot.flag("signed", probe.item_in(&text, item).contains('-'));
}

fn cache_policy(probe: &mut Probe, slot: &mut Slot, item: usize, index: usize) {
    let base: i64 = probe.sample.operands[index].parse().unwrap_or(0);
    let example = spelling(probe, item, index, 1);
    slot.word = match example.strip_prefix("th:TH_") {
        Some(hint) => hint.split('_').next().unwrap_or_default().to_lowercase(),
        None => example,
    };
    // Whether an atomic returns a value is part of its opcode.
    if probe.mnemonic.contains("atomic") && probe.try_one(item, &probe.texts[item].clone()).is_some() {
        let other = spelling(probe, item, index, base ^ 1);
        if probe.try_one(item, &other).is_none() {
            slot.bits.retain(|bit| bit.0 != 0);
        }
    }
    let texts: Vec<_> = (0..32).map(|value| spelling(probe, item, index, value)).collect();
    values(probe, slot, item, &texts);
    let mut printed = 0;
    let mut accepted = 0;
    for bit in 0..12 {
        let text = spelling(probe, item, index, 1 << bit);
        let is_printed = !text.is_empty() && !text.contains("/*");
        let text = spelling(probe, item, index, base | 1 << bit);
        printed |= u32::from(is_printed) << bit;
        accepted |= u32::from(is_printed && (bit < 5 || probe.try_one(item, &text).is_some())) << bit;
    }
    slot.bits.retain(|bit| printed >> bit.0 & 1 == 1);
    slot.set("max", format!("{accepted:#x}"));
    slot.flag("optional", base == 0);
    if base != 0 {
        slot.set("implied", base);
    }
}

/// `op_sel` and its like, whose bits LLVM keeps among the modifiers of each source.
fn bit_array(probe: &mut Probe, item: usize) -> Slot {
    let text = probe.items[item].text.clone();
    let word = keyword(&text);
    let count = text.split(',').count() as u32;
    let mut slot = Slot::new("bit_array", word);
    let spell = |value: u32| format!("{word}:[{},{},{},{}]", value & 1, value >> 1 & 1, value >> 2 & 1, value >> 3);
    let texts: Vec<_> = (0..16).map(spell).collect();
    let verdicts = probe.try_all(item, &texts);
    for element in 0..4 {
        match verdicts[0].zip(verdicts[1 << element]) {
            Some((zero, one)) if one != zero && one != 0 => slot.place(element, zero ^ one),
            _ if element < count => slot.place(element, printed_element(probe, item, element)),
            _ => {}
        }
    }
    // A conflict with a register half can hide that an element is never allowed.
    let refused = (0..4).filter(|element| verdicts[1 << element].is_none()).fold(0, |set, element| set | 1 << element);
    let set = (0..16)
        .filter(|&value| verdicts[value].is_some() && value & refused == 0)
        .fold(0, |set, value| set | 1 << value);
    if set != 0xffff {
        slot.set("values", format!("{set:#x}"));
    }
    slot.set("count", count);
    slot.attributes.extend(["modifier", "optional"].map(String::from));
    let plain = probe.oracle.echo(&probe.text(&[(item, "")])).unwrap_or_default();
    slot.flag("always", plain.text.contains(&format!(" {word}:")));
    if let Some(default @ 1..) = default(probe, &slot, item) {
        slot.set("default", default);
    }
    slot
}

/// The bit behind an element that the assembler refuses to set, or sets only with a register half.
fn printed_element(probe: &mut Probe, item: usize, element: u32) -> u128 {
    let operands = probe.descriptor.operands.iter().enumerate();
    let modifiers = operands.filter(|(_, operand)| operand.name.ends_with("_modifiers"));
    for (index, value) in modifiers.flat_map(|(index, _)| [1, 2, 4, 8].map(|value| (index, value))) {
        let codes = [probe.print(index, 0), probe.print(index, value)];
        let [plain, marked] = codes.each_ref().map(|code| {
            let text = probe.item_in(&code.text, item);
            text.split(['[', ',']).nth(element as usize + 1).is_some_and(|digit| digit.starts_with('1'))
        });
        if marked && !plain {
            return codes[0].bits ^ codes[1].bits;
        }
    }
    0
}

/// The number of a barrier is a source that takes inline constants alone.
fn barrier(probe: &Probe) -> Slot {
    let mut slot = Slot::new("register", "ssrc0");
    slot.attributes.extend(["dwords=1", "takes=inline,float,inv_2pi"].map(String::from));
    let field = probe.format.field("SSRC0").expect("a barrier is SOP1");
    slot.place_run(0, field.lo, field.width);
    slot
}

/// A word that the opcode always has.
fn token(probe: &mut Probe, item: usize) -> Slot {
    let text = probe.items[item].text.clone();
    if text == "vcc" || text == "vcc_lo" {
        return Slot::new("vcc", "vcc");
    }
    let mut slot = Slot::new("token", &text);
    slot.flag("modifier", !probe.items[item].after_comma && !matches!(&text[..], "off" | "m0" | "null"));
    slot.flag("optional", probe.try_one(item, "").is_some_and(|changed| changed == 0) && !probe.descriptor.is_image());
    slot
}
