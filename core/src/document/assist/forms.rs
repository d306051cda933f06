//! The forms of the instruction that is being typed.

use super::site::{Fit, Site};
use crate::codec::encode::{reassemble, signature};
use crate::isa::{Kind, Target};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// One way to write an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// Such as `v_add_f64 vdst[2], src0[2], src1[2] [clamp] [mul|div]`.
    pub text: String,
    /// Its encoding, such as `VOP3`.
    pub format: &'static str,
    /// In bytes, without a literal or NSA addresses.
    pub size: usize,
    /// The part of `text` that the cursor is in.
    pub active: Option<Range<usize>>,
    /// What that part takes. It may be empty.
    pub hint: String,
}

/// The forms of the instruction at `column`, the one that fits best first.
pub fn forms(target: Target, line: &str, column: usize) -> Vec<Signature> {
    let mut signatures = Vec::<Signature>::new();
    let Some(site) = Site::new(line, column) else { return signatures };
    let chosen = reassemble(target, &site.code[site.start..]).and_then(|instruction| instruction.unpack());
    let is_chosen = |fit: &Fit| chosen.as_ref().is_some_and(|it| it.halves().any(|half| half == fit.encoding));
    let mut fits = site.fits(target);
    while let Some(best) = (0..fits.len()).min_by_key(|&at| (!is_chosen(&fits[at]), fits[at].faults)) {
        let next = describe(&fits.remove(best), target);
        // Forms for VGPRs and for AGPRs read alike.
        if !signatures.iter().any(|known| known.text == next.text && known.format == next.format) {
            signatures.push(next);
        }
    }
    signatures
}

fn describe(fit: &Fit, target: Target) -> Signature {
    let form = fit.encoding.form();
    let (text, spans) = signature::signature_with_spans(fit.encoding, target);
    let active = fit.active.map(|place| spans[place].clone());
    let mut hint = String::new();
    if let Some(place) = fit.active {
        let slot = form.slots()[place].get();
        hint = match slot.kind {
            Kind::Register | Kind::Vcc => signature::purpose(form, slot, target),
            Kind::Number | Kind::Integer if slot.takes == !0 && slot.max != i32::MAX => {
                format!("`{}` ({} to {})", slot.word(), slot.min, slot.max)
            }
            Kind::Constant => "a constant, which always follows the instruction".into(),
            Kind::Branch => "a label, or the distance in dwords from the next instruction".into(),
            Kind::Hwreg => "`hwreg(register)`, or `hwreg(register, first bit, width)`".into(),
            Kind::ImageData => "as many VGPRs as `dmask`, `d16` and `tfe` call for".into(),
            Kind::ImageAddress => "the VGPRs of the address".into(),
            Kind::ExportSource => "a VGPR, or `off`".into(),
            _ => String::new(),
        };
    }
    Signature { text, format: form.format().name, size: form.format().size.into(), active, hint }
}
