//! Image opcodes come in every width of data and address. A form stands for them all, with the widths as a list.

use super::descriptor::Descriptor;
use super::rows::{Format, bit};
use super::slot::Slot;
use std::collections::BTreeSet;

/// Turns the data or the address operand of a sample into that of its family.
pub fn widen(slot: &mut Slot, format: &Format, is_list: bool) {
    let kind = match &slot.word[..] {
        "vdata" | "vdst" => "image_data",
        "vaddr" | "vaddr0" => "image_address",
        _ => return,
    };
    slot.kind = kind;
    slot.attributes.retain(|attribute| !attribute.starts_with("dwords="));
    if kind == "image_address" {
        slot.word = "vaddr".into();
        slot.bits.clear();
        if is_list {
            slot.attributes = ["takes=vgpr,odd,high", "implied=0x100"].map(String::from).into();
        }
        let mut addresses: Vec<_> = format.fields.iter().filter(|field| field.name.contains("ADDR")).collect();
        addresses.sort_by_key(|field| field.name.trim_start_matches(char::is_alphabetic).parse().unwrap_or(0));
        for field in addresses {
            slot.place_run(0, field.lo, 8);
        }
        if let Some(field) = format.field("NSA") {
            slot.place_run(bit::PRESENT, field.lo, field.width);
        }
    }
}

/// The flag that holds a family's traits, data widths and address shapes.
pub fn facts(family: &[Descriptor]) -> String {
    let data =
        |member: &Descriptor| member.find("vdata").or(member.find("vdst")).map(|at| member.operands[at].dwords());
    let list = |numbers: &[u32], joint| numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(joint);
    let widths: Vec<u32> =
        family.iter().map(|member| data(member).unwrap_or(0)).collect::<BTreeSet<_>>().into_iter().collect();
    let shapes: BTreeSet<_> = family.iter().map(Descriptor::address_shape).map(|shape| (shape.len(), shape)).collect();
    let shapes: Vec<_> = shapes.iter().map(|shape| list(&shape.1, "+")).collect();
    format!("image={} {} {}", family[0].image, list(&widths, ","), shapes.join(","))
}
