//! Puts labels in the place of the addresses in code and data.

use super::descriptors::Defined;
use super::keep::{can_keep, keep_distance, keep_in_place};
use super::labels::{Label, Scope, spell};
use super::plan::{Plan, Rank};
use super::text::{instruction_text, with_literal, with_word};
use crate::code::image::{Image, RegionKind};
use crate::code::marks::{Bound, Pragma};
use crate::code::pc::{self, Sum, Term, Use};
use crate::code::{Relocation, RelocationKind, prefetch};
use crate::codec::Instruction;
use crate::formats::paste::syntax::is_operand_name;
use alloc::{format, string::String, string::ToString};
use hashbrown::HashMap;

/// For each literal that is added to a program counter: the label of that, and what else the sum adds.
type Counted = HashMap<usize, (String, i64)>;

pub(super) fn add(plan: &mut Plan<'_>, defined: &Defined) {
    for index in 0..plan.scan.branches.len() {
        let (offset, distance) = plan.scan.branches[index];
        match branch_label(plan, offset, distance) {
            Some((label, _)) => plan.need(label),
            None if plan.image.notes_in(offset..offset + 4).is_empty() => {
                keep_in_place(plan, offset, "the branch at {} leaves the code");
            }
            None => {}
        }
    }
    let mut counted = Counted::new();
    for index in 0..plan.scan.counters.len() {
        let offset = plan.scan.counters[index];
        let counter = plan.spell(Label::On(plan.spot(offset)));
        if add_counter(plan, offset, &counter, &mut counted) | add_prefetches(plan, offset, &counter) {
            let instruction = plan.image.decode(offset);
            let line = format!("{counter}: {}", instruction_text(&instruction));
            plan.add(plan.spot(offset), Rank::Bytes(instruction.bytes().len()), line);
        }
    }
    for index in 0..plan.scan.prefetches.len() {
        add_prefetches(plan, plan.scan.prefetches[index], &format!("(.-{})", prefetch::FIELD));
    }
    // Where the last line with a relocation ends.
    let mut done = 0;
    for (offset, note) in &plan.image.notes {
        let is_listed = plan.has_region(&plan.image.regions[plan.image.region_at(*offset)]) && *offset < plan.scan.end;
        let is_open =
            is_listed && plan.has_section(plan.spot(*offset).section) && !defined.relocations.contains(offset);
        let Some(relocation) = note.relocation().filter(|_| is_open) else { continue };
        match add_relocation(plan, *offset, relocation, counted.get(offset), done) {
            Some(end) => done = end,
            None => {
                let address = plan.image.address_of(*offset);
                plan.obstacle.get_or_insert_with(|| format!("no assembler can write the relocation at {address:#x}"));
            }
        }
    }
}

/// The label that the branch at `offset` goes to, and how far from that.
#[inline]
pub(super) fn branch_label(plan: &Plan<'_>, offset: usize, distance: i16) -> Option<(Label, i64)> {
    let image = plan.image;
    let address = image.address_of(offset).wrapping_add_signed(4 + 4 * i64::from(distance));
    let (section, target) = in_own_section(image, offset, address)?;
    let is_final = image.notes_in(offset..offset + 4).iter().all(|(_, note)| note.leaves_bytes_final());
    (is_final && plan.can_name(section, target as i64))
        .then(|| plan.labels.find(&plan.scan, section, target as i64, Scope::Local))
}

/// The section of the byte at `from` and the offset of `address` there, unless the bytes have a gap in between.
fn in_own_section(image: &Image, from: usize, address: u64) -> Option<(usize, u64)> {
    let section = image.section_at(from);
    let bytes = image.bytes_of(section);
    let offset = from.checked_add_signed((address.wrapping_sub(image.address_of(from)) as i64).try_into().ok()?)?;
    let last = offset.min(bytes.end - 1);
    let is_direct = image.address_of(last).wrapping_add((offset - last) as u64) == address;
    ((bytes.start..=bytes.end).contains(&offset) && is_direct).then(|| (section, (offset - bytes.start) as u64))
}

/// The section that holds `address` and the offset there, as seen from the byte at `from`.
pub(super) fn locate(plan: &Plan<'_>, from: usize, address: u64) -> Option<(usize, u64)> {
    let is_placed = plan.image.sections[plan.spot(from).section].attributes.is_placed && !plan.is_excerpt;
    let placed = is_placed.then(|| plan.placed.find(address)).flatten();
    placed.or_else(|| in_own_section(plan.image, from, address))
}

/// Says whether another line now names `counter`, the label of the instruction at `offset`.
fn add_counter(plan: &mut Plan<'_>, offset: usize, counter: &str, counted: &mut Counted) -> bool {
    let image = plan.image;
    let size = image.decode(offset).bytes().len();
    let sum = match pc::follow_at(image, offset) {
        Use::Sum(sum) if sum.terms.iter().all(|term| term.start(image, offset) < plan.scan.end) => sum,
        Use::Harmless => return false,
        _ => {
            keep_in_place(plan, offset, "the address that the code works out at {} cannot be followed");
            return false;
        }
    };
    let fields = sum.terms.iter().map(|term| (term.start(image, offset) + pc::LITERAL, term));
    let is_relocated =
        fields.clone().any(|(field, _)| !image.notes_in(field..field + 1).iter().all(|it| it.1.relocation().is_none()));
    let address = image.address_of(offset).wrapping_add(size as u64).wrapping_add_signed(sum.distance);
    let target = locate(plan, offset, address)
        .filter(|&(section, at)| !is_relocated && at < image.bytes_of(section).len() as u64);
    if !pc::is_final(image, offset, &sum, target.map(|(section, at)| image.sections[section].start + at as usize)) {
        keep_in_place(
            plan,
            offset,
            "the code goes on from the address that it works out at {}, which cannot be followed",
        );
    }
    if is_relocated {
        counted.extend(fields.map(|(field, term)| (field, (counter.into(), term.excess))));
    } else if add_sum(plan, offset, &sum, counter).is_none() {
        keep_in_place(plan, offset, "the address that the code works out at {} lies outside the listing");
        return false;
    }
    !sum.terms.is_empty() && sum.length > 0
}

/// Gives labels to the prefetches that count from the instruction at `offset`, which `counter` names, and says whether
/// there are any. They become data, since LLVM's instructions take only a number there.
fn add_prefetches(plan: &mut Plan<'_>, offset: usize, counter: &str) -> bool {
    let image = plan.image;
    let size = image.decode(offset).bytes().len();
    let mut has_any = false;
    for prefetch in prefetch::counted_from(image, offset) {
        let instruction = image.decode(prefetch.start);
        let extent = prefetch.start..prefetch.start + instruction.bytes().len();
        let is_free = extent.start < plan.scan.end && image.notes_in(extent.clone()).is_empty();
        let address = image.address_of(offset).wrapping_add_signed(size as i64 + prefetch.distance);
        let is_elsewhere = !(-(size as i64)..0).contains(&prefetch.distance);
        let target = in_own_section(image, offset, address).filter(|_| is_free && is_elsewhere);
        let Some((section, at)) = target.filter(|&(section, at)| plan.can_name(section, at as i64)) else { continue };
        let (label, distance) = plan.name(section, at as i64, Scope::Any);
        let whole = format!("{label}-{counter}{}", subtracted(size as i64 - distance));
        let dword = format!("(({whole})&{:#x})|{:#x}", prefetch::MASK, prefetch.rest);
        plan.add(
            plan.spot(extent.start),
            Rank::Bytes(extent.len()),
            with_word(&instruction, prefetch::FIELD, 4, &dword),
        );
        has_any = true;
    }
    has_any
}

/// Gives the literals of a sum that has no relocations their expressions.
fn add_sum(plan: &mut Plan<'_>, offset: usize, sum: &Sum, counter: &str) -> Option<()> {
    let image = plan.image;
    let size = image.decode(offset).bytes().len();
    let address = image.address_of(offset).wrapping_add(size as u64).wrapping_add_signed(sum.distance);
    let (section, target) = locate(plan, offset, address).filter(|&(section, at)| plan.can_name(section, at as i64))?;
    let is_near = section == plan.spot(offset).section;
    if sum.terms.is_empty() && is_near {
        let here = (offset - image.sections[section].start) as i64;
        let reason = format!("the sum at {:#x} has no literal to hold another distance", image.address_of(offset));
        keep_distance(plan, section, here, target as i64 - here, &reason);
        return Some(());
    }
    (is_near || !sum.terms.is_empty() && sum.terms.iter().all(|term| !term.is_negated)).then_some(())?;
    let (label, distance) = plan.name(section, target as i64, if is_near { Scope::Any } else { Scope::Fixed });
    if is_near && sum.length > 0 && sum.has_fixed_sign() && can_keep(plan) {
        let forward = format!("{label}-{counter}{}", subtracted(size as i64 - distance));
        let distance = if sum.distance < 0 { format!("~({forward})") } else { forward };
        let reason = format!("the upper half of the sum at {:#x} has no literal", image.address_of(offset));
        let keep = Pragma::Keep { distance: &distance, bound: Bound::AtLeast(0), reason: &reason };
        plan.add(plan.spot(offset), Rank::Keep, keep.to_string());
    }
    for term in &sum.terms {
        let start = term.start(image, offset);
        let expression = |is_in_data: bool| {
            if is_near {
                // An instruction that adds to the counter itself counts from its own place.
                let dot = if is_in_data { format!("(.-{})", pc::LITERAL) } else { ".".into() };
                return difference(term, &label, distance, if sum.length == 0 { &dot } else { counter }, size);
            }
            let kind = match term.size {
                8 => RelocationKind::REL64,
                _ if term.is_high => RelocationKind::REL32_HI,
                _ => RelocationKind::REL32_LO,
            };
            let counter = if sum.length == 0 { None } else { Some(counter) };
            let past = if sum.length == 0 { pc::LITERAL as i64 - size as i64 } else { 0 };
            relocated(kind, &label, distance - term.excess + past, counter, is_in_data)
        };
        let instruction = image.decode(start);
        let text = with_literal(&instruction, pc::LITERAL, &expression(false));
        let text = text.unwrap_or_else(|| with_word(&instruction, pc::LITERAL, term.size, &expression(true)));
        plan.add(plan.spot(start), Rank::Bytes(instruction.bytes().len()), text);
    }
    Some(())
}

/// The literal of `term`, for an address in the section of the instruction at `counter`, which has `size` bytes.
fn difference(term: &Term, label: &str, distance: i64, counter: &str, size: usize) -> String {
    let constant = distance - size as i64;
    let whole = match term.is_negated {
        false => format!("{label}-{counter}{}", subtracted(term.excess - constant)),
        true => format!("{counter}-{label}{}", subtracted(term.excess + constant)),
    };
    if term.is_high { format!("({whole})>>32") } else { whole }
}

/// LLVM takes a literal for a plain number only if it ends in a subtraction.
fn subtracted(number: i64) -> String {
    if number < 0 { format!("-({number})") } else { format!("-{number}") }
}

/// The expression that gives a relocation. With a `counter`, the addend follows the distance from that to the literal.
fn relocated(kind: RelocationKind, symbol: &str, addend: i64, counter: Option<&str>, is_in_data: bool) -> String {
    let mut text = String::from(symbol);
    text.extend(kind.specifier().filter(|_| !(is_in_data && kind == RelocationKind::ABS64)).map(|it| format!("@{it}")));
    // In data, `.` is the address of the literal, and not of its instruction.
    let addend = addend.wrapping_sub(if is_in_data && counter.is_some() { pc::LITERAL as i64 } else { 0 });
    text.extend((addend != 0).then(|| format!("{addend:+}")));
    text.extend(counter.map(|counter| format!("+(.-{counter})")));
    match (kind, is_in_data) {
        (RelocationKind::REL32, true) => text + "-.",
        (RelocationKind::ABS32, false) => text + "-0",
        _ => text,
    }
}

/// Returns where the line ends, which must not start before `done`.
fn add_relocation(
    plan: &mut Plan<'_>,
    offset: usize,
    relocation: &Relocation,
    counted: Option<&(String, i64)>,
    done: usize,
) -> Option<usize> {
    let image = plan.image;
    let kind = Some(relocation.kind).filter(|kind| kind.can_be_written())?;
    let region = image.region_at(offset);
    let instruction = (image.regions[region].kind == RegionKind::Code).then(|| plan.scan.instruction_at(offset));
    let start = instruction.unwrap_or(offset);
    let instruction: Option<Instruction> = instruction.map(|start| image.decode(start));
    let end = instruction.map_or(offset + kind.size(), |instruction| start + instruction.bytes().len());
    (done <= start && offset + kind.size() <= end && end <= image.extent(region).end).then_some(())?;
    // The addend of a literal that is added to a counter makes up for the distance between the two.
    let counted = counted.filter(|_| kind.is_relative());
    let counter = plan.scan.counters[..plan.scan.counters.partition_point(|&counter| counter < start)].last();
    let (bias, excess) =
        counted.zip(counter).map_or((0, 0), |((_, excess), counter)| ((start - counter) as i64, *excess));
    let (symbol, addend) = name_target(plan, relocation, relocation.addend.wrapping_sub(bias).wrapping_add(excess))?;
    let counter = counted.map(|(counter, _)| counter.as_str());
    let expression = |is_in_data| relocated(kind, &symbol, addend.wrapping_sub(excess), counter, is_in_data);
    let text = match instruction {
        Some(instruction) => with_literal(&instruction, offset - start, &expression(false)).or_else(|| {
            let is_word = kind != RelocationKind::REL16 && (offset - start).is_multiple_of(4);
            is_word.then(|| with_word(&instruction, offset - start, kind.size(), &expression(true)))
        })?,
        None if kind == RelocationKind::REL16 => return None,
        None => format!("\t{} {}", if kind.size() == 8 { ".quad" } else { ".long" }, expression(true)),
    };
    plan.add(plan.spot(start), Rank::Bytes(end - start), text);
    Some(end)
}

/// The name for a relocation's symbol plus `addend`, and what is left to add. A place within code gets its own label.
fn name_target(plan: &mut Plan<'_>, relocation: &Relocation, addend: i64) -> Option<(String, i64)> {
    let is_whole = relocation.kind.is_through_got();
    if let Some((section, offset)) = relocation.place {
        let is_inside_code = plan.image.sections[section].attributes.is_code() && addend != 0 && !is_whole;
        let rest = if is_whole { addend } else { 0 };
        let offset = (offset as i64).wrapping_add(addend.wrapping_sub(rest));
        if (relocation.is_local || is_inside_code || plan.is_excerpt) && plan.can_name(section, offset) {
            let scope = if relocation.is_local { Scope::Local } else { Scope::Fixed };
            let (label, distance) = plan.name(section, offset, scope);
            return Some((label, distance.wrapping_add(rest)));
        }
    }
    let name = relocation.symbol.as_deref().filter(|_| !relocation.is_local || plan.is_excerpt || plan.is_cut)?;
    // An instruction would take a name such as `vcc` for a register.
    let name = spell(name).map(|it| if is_operand_name(name) { format!("\"{name}\"") } else { it.into() })?;
    Some((name, addend))
}
