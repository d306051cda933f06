//! A row of `forms.txt`: one way to write and encode an instruction, apart from its mnemonic and opcode.

use super::descriptor::Descriptor;
use super::oracle::Oracle;
use super::probe::Probe;
use super::rows::{Format, SUFFIXES};
use super::sample::Sample;
use super::slot::Slot;
use super::text::split_suffix;
use super::{image, immediate, register};

const SDWA_OR_DPP: u64 = 3 << 14;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    /// Forms are tried in this order.
    pub rank: (usize, u32),
    pub format: String,
    pub suffix: String,
    pub accepts: String,
    pub tsflags: u64,
    pub properties: String,
    pub flags: Vec<String>,
    pub fixed: String,
    /// Whether a comma comes first, and the row of `operands.txt`.
    pub operands: Vec<(bool, String)>,
}

/// A form of one mnemonic.
#[derive(Clone)]
pub struct Encoding {
    pub mnemonic: String,
    pub op: u32,
    pub form: Form,
}

/// What the survey of a generation knows about a sample.
pub struct Context<'a> {
    pub formats: &'a [&'a Format],
    /// The same opcode in the other wave size.
    pub other_wave: Option<&'a Descriptor>,
    /// The opcodes of its family.
    pub family: &'a [Descriptor],
    pub properties: &'a str,
    /// Whether most instructions of the processor may read two scalar values.
    pub has_wide_bus: bool,
}

fn format_of<'a>(sample: &Sample, formats: &[&'a Format]) -> &'a Format {
    let bits = sample.code.bits;
    let descriptor = &sample.descriptor;
    let matches = |format: &&&Format| bits & format.pattern().0 == format.pattern().1;
    let first = formats.iter().find(matches).unwrap_or_else(|| panic!("{} is in no format", descriptor.name));
    let has = |name| descriptor.find(name).is_some();
    let fits = |format: &&&Format| {
        let source = format.field("SRC0").map(|field| ((bits & field.mask()) >> field.lo) as u32);
        let extended = source.is_some_and(|source| format.triggers.contains(&source));
        let needs = |field: &str, holds: bool| format.field(field).is_some() == holds;
        format.pattern() == first.pattern()
            && if descriptor.tsflags & SDWA_OR_DPP == 0 { format.triggers.is_empty() } else { extended }
            && (!format.name.starts_with("VOP3")
                || needs("SDST", has("sdst") && has("vdst")) && needs("CBSZ", has("cbsz")))
    };
    formats.iter().find(fits).unwrap_or_else(|| panic!("{} fits no variant of {}", descriptor.name, first.name))
}

/// The encoding of a sample, or of both halves of a pair.
pub fn encodings(oracle: &mut Oracle, sample: &Sample, context: &Context) -> Vec<Encoding> {
    let descriptor = &sample.descriptor;
    let format = format_of(sample, context.formats);
    let mut probe = Probe::new(oracle, sample, format);
    let divide = probe.items.iter().position(|item| item.text == "::");
    let slots: Vec<Slot> = (0..probe.items.len()).map(|item| slot(&mut probe, item, context)).collect();
    let mnemonic = probe.mnemonic.clone();
    let (stem, suffix) = split_suffix(&mnemonic);
    let operands = probe.text(&[]).split_off(mnemonic.len());
    let is_same =
        |oracle: &mut Oracle, text: &str| oracle.assemble(text).is_ok_and(|code| code.bits == sample.code.bits);
    let accepts: Vec<_> =
        SUFFIXES.into_iter().skip(1).filter(|s| is_same(probe.oracle, &format!("{stem}{s}{operands}"))).collect();
    let rank = accepts.first().and_then(|first| SUFFIXES.iter().position(|suffix| suffix == first)).unwrap_or(1);

    let covered = slots.iter().fold(format.pattern().0, |mask, slot| mask | slot.mask());
    let left = format.fields.iter().filter(|field| !field.is_opcode() && field.lo < 8 * format.size);
    let fixed =
        left.map(|field| (field, (sample.code.bits & !covered & field.mask()) >> field.lo)).filter(|set| set.1 != 0);
    let fixed = fixed.map(|(field, value)| match &field.name[..] {
        "RESERVED" => format!("{}={value:#x}", field.lo),
        name => format!("{name}={value:#x}"),
    });
    let flags = flags(&mut probe, &slots, context);
    let present = probe.items.iter().zip(&slots);
    let form = Form {
        rank: (rank, sample.code.size),
        format: format.name.clone(),
        suffix: suffix.into(),
        accepts: accepts.join(","),
        tsflags: descriptor.tsflags,
        properties: context.properties.into(),
        flags,
        fixed: fixed.collect::<Vec<_>>().join(","),
        operands: present.map(|(item, slot)| (item.after_comma, slot.row(format))).collect(),
    };
    let read = |name: &str| {
        format.field(name).map(|field| (((sample.code.bits & field.mask()) >> field.lo) as u32, field.width))
    };
    let Some(divide) = divide else {
        let (low, width) = read("OP").unwrap_or_default();
        return vec![Encoding { mnemonic: stem.into(), op: low | read("OP'").unwrap_or_default().0 << width, form }];
    };
    let half = |mnemonic: &str, side: &str, operands: &[(bool, String)]| {
        let mut form = Form { operands: operands.to_vec(), ..form.clone() };
        form.flags.push(side.to_lowercase());
        form.flags.extend(descriptor.is_tied(usize::from(side == "Y")).then(|| "tied_first".into()));
        Encoding { mnemonic: mnemonic.into(), op: read(&format!("OP{side}")).unwrap_or_default().0, form }
    };
    // Each half is paired with a move, which adds no property of its own.
    let x = stem;
    let y = &probe.items[divide + 1].text[..];
    let mut halves = Vec::new();
    halves.extend((y == "v_dual_mov_b32").then(|| half(x, "X", &form.operands[..divide])));
    halves.extend((x == "v_dual_mov_b32").then(|| half(y, "Y", &form.operands[divide + 2..])));
    halves
}

fn slot(probe: &mut Probe, item: usize, context: &Context) -> Slot {
    let descriptor = probe.descriptor;
    // A list of addresses has several owners, and some of them can be results too.
    let owners = probe.owners[item].iter().filter(|&&index| descriptor.operands[index].is_register());
    let Some(&index) = owners.min_by_key(|&&index| descriptor.operands[index].name != "vaddr0") else {
        return immediate::slot(probe, item);
    };
    let operand = &descriptor.operands[index];
    let follows_wave = context.other_wave.is_some_and(|other| other.operands[index].bits != operand.bits);
    let mut slot = register::slot(probe, item, index, follows_wave);
    if descriptor.is_image() {
        image::widen(&mut slot, probe.format, probe.texts[item].starts_with('['));
    }
    slot
}

fn flags(probe: &mut Probe, slots: &[Slot], context: &Context) -> Vec<String> {
    let descriptor = probe.descriptor;
    let bits = probe.sample.code.bits;
    let mut flags = Vec::new();
    let mut flag = |name: &str, holds: bool| flags.extend(holds.then(|| name.to_string()));
    let without_vcc: Vec<_> = (0..slots.len()).filter(|&at| slots[at].kind == "vcc").map(|at| (at, "")).collect();
    let text = probe.text(&without_vcc);
    flag("vcc_optional", !without_vcc.is_empty() && probe.oracle.assemble(&text).is_ok_and(|code| code.bits == bits));
    let uses =
        |register: &str| descriptor.own_properties().split(' ').any(|word| word.strip_prefix("use:") == Some(register));
    flag("reads_vcc", uses("VCC"));
    flag("reads_vcc_lo", uses("VCC_LO"));
    flag("reads_m0", uses("M0") && descriptor.name.starts_with("V_"));

    let is_scalar_source =
        |slot: &Slot| slot.word.contains("src") && slot.attributes.iter().any(|a| a.contains("sgpr"));
    let sources: Vec<usize> = (0..slots.len()).filter(|&at| is_scalar_source(&slots[at])).collect();
    if let [first, second, ..] = sources[..]
        && descriptor.name.starts_with("V_")
        && !descriptor.is_dual()
    {
        let scalar = |item: usize, first: u32| match descriptor.operands[probe.owners[item][0]].dwords() {
            1 => format!("s{first}"),
            dwords => format!("s[{first}:{}]", first + dwords - 1),
        };
        let one = scalar(first, 8);
        let two = scalar(second, 12);
        // A third scalar source would fill the bus by itself.
        let third = sources.get(2).filter(|&&at| probe.texts[at].starts_with('s'));
        let mut overloads = |second_text: &str| {
            let text = probe.text(&[(first, &one), (second, second_text)]);
            probe.oracle.assemble(&text).is_err_and(|error| error.contains("constant bus"))
        };
        let is_narrow = overloads(&two);
        flag("narrow_bus", is_narrow && third.is_none() && !uses("VCC") && !uses("M0") && context.has_wide_bus);
        flag("m0_is_free", is_narrow && !overloads("m0") && slots[second].attributes.iter().any(|a| a.contains("m0")));
    }
    for (name, owners) in ["tied_first", "tied_second"].into_iter().zip(&probe.owners) {
        flag(name, !descriptor.is_dual() && owners.iter().any(|&index| descriptor.is_tied(index)));
    }
    flag("hides_suffix", probe.sample.hides_suffix);
    let accumulator =
        slots.iter().position(|slot| slot.word == "src2").filter(|_| descriptor.name.starts_with("V_MFMA"));
    if let Some(item) = accumulator {
        let file = &probe.texts[0][..1];
        let dwords = descriptor.operands[0].dwords();
        let text = probe.text(&[(item, &format!("{file}[10:{}]", 9 + dwords))]);
        flag("no_overlap", probe.oracle.assemble(&text).is_err_and(|error| error.contains("overlap")));
    }
    flags.extend(descriptor.is_image().then(|| image::facts(context.family)));
    flags
}
