//! The opcodes of one processor, by mnemonic and by number. Like the index of names, it is built at its first use.

use super::columns::rows;
use super::index::index;
use super::{ALIASES, Encoding, FORMATS, Mnemonic, Opcode, OpcodeTrait, PROCESSOR_COUNT, Processor, SETS, form_flag};
use alloc::{boxed::Box, vec, vec::Vec};
use once_cell::race::OnceBox;

/// The Y half of a pair counts from here.
const Y_NUMBERS: u16 = 64;

pub(crate) struct OpcodeMap {
    by_mnemonic: Vec<Option<Opcode>>,
    /// For each format, the key of its opcode 0. Formats that look alike share their keys.
    first_keys: [u16; 256],
    /// Where each key's encodings start, and last where they all end.
    starts: Vec<u16>,
    encodings: Vec<Encoding>,
    /// For each key, whether it has encodings, and all of them are [`is_ordinary`].
    ordinary: Vec<bool>,
}

/// Whether only a literal can follow it, and it has no part in an address in code.
fn is_ordinary(encoding: &Encoding) -> bool {
    let counts_from_pc = [OpcodeTrait::GetsPc, OpcodeTrait::AddsToPc, OpcodeTrait::PrefetchesFromPc];
    !encoding.form().has(form_flag::TRAILS | form_flag::BRANCHES | form_flag::X | form_flag::Y)
        && !counts_from_pc.into_iter().any(|wanted| encoding.opcode.has(wanted))
}

impl OpcodeMap {
    #[inline]
    pub fn of(processor: Processor) -> &'static Self {
        static ALL: [OnceBox<OpcodeMap>; PROCESSOR_COUNT] = [const { OnceBox::new() }; PROCESSOR_COUNT];
        ALL[usize::from(processor.number())].get_or_init(|| Self::build(processor))
    }

    /// The opcode that `mnemonic` stands for in all its forms.
    #[inline]
    pub fn named(&self, mnemonic: Mnemonic) -> Option<Opcode> {
        self.by_mnemonic[usize::from(mnemonic.0)]
    }

    /// The encodings with this number in formats that look like `format`, in the order of the tables. `half` is 1 for
    /// the Y half of a pair.
    #[inline]
    pub fn numbered(&self, format: u8, number: u16, half: usize) -> &[Encoding] {
        let key = self.key(format, number, half);
        &self.encodings[usize::from(self.starts[key])..usize::from(self.starts[key + 1])]
    }

    /// Whether there are encodings with this number, and all of them are [`is_ordinary`].
    #[inline]
    pub fn is_ordinary(&self, format: u8, number: u16) -> bool {
        self.ordinary[self.key(format, number, 0)]
    }

    #[inline]
    fn key(&self, format: u8, number: u16, half: usize) -> usize {
        usize::from(self.first_keys[usize::from(format)] + number + Y_NUMBERS * half as u16)
    }

    #[cold]
    fn build(processor: Processor) -> Box<Self> {
        let mut first_keys = [0; 256];
        let mut keys = 0;
        let formats = (0..FORMATS.len()).filter(|&format| FORMATS[format].processors.has(processor));
        for own in formats.clone() {
            let format = &FORMATS[own];
            let is_alike = |&other: &usize| FORMATS[other].is_like(format) && FORMATS[other].has_same_extension(format);
            first_keys[own] = formats.clone().find(is_alike).filter(|&it| it < own).map_or(keys, |it| first_keys[it]);
            if first_keys[own] == keys {
                keys += if format.is_dual { 2 * Y_NUMBERS } else { 1 << (format.op[0].width + format.op[1].width) };
            }
        }
        let by_mnemonic = vec![None; index().count().into()];
        let starts = vec![0; usize::from(keys) + 1];
        let mut new = Box::new(Self { by_mnemonic, first_keys, starts, encodings: Vec::new(), ordinary: Vec::new() });

        // A counting sort, from the back so that it keeps the order of the tables.
        let mut keyed = Vec::new();
        for opcode in (0..rows().opcodes.len() as u16).map(Opcode).filter(|it| it.processors().has(processor)) {
            new.by_mnemonic[usize::from(opcode.mnemonic().0)].get_or_insert(opcode);
            for encoding in opcode.encodings() {
                let key = new.key(encoding.form().format, encoding.number, encoding.form().has(form_flag::Y).into());
                new.starts[key] += 1;
                keyed.push((key, encoding));
                new.encodings.push(encoding);
            }
        }
        // An alias that also forces _e64 is left out, since this map cannot hold a suffix.
        for &(alias, own, set, _) in ALIASES.iter().filter(|alias| !alias.3) {
            if SETS[usize::from(set)].has(processor) && new.named(Mnemonic(alias)).is_none() {
                new.by_mnemonic[usize::from(alias)] = new.named(Mnemonic(own));
            }
        }
        for key in 1..new.starts.len() {
            new.starts[key] += new.starts[key - 1];
        }
        for (key, encoding) in keyed.into_iter().rev() {
            new.starts[key] -= 1;
            new.encodings[usize::from(new.starts[key])] = encoding;
        }
        let runs = new.starts.windows(2).map(|ends| &new.encodings[usize::from(ends[0])..usize::from(ends[1])]);
        new.ordinary = runs.map(|run| !run.is_empty() && run.iter().all(is_ordinary)).collect();
        new
    }
}
