//! Finds mnemonics by name and opcodes by number. The indexes follow from the tables and pack badly, so they are not
//! downloaded: the first lookup builds them, in a fraction of a millisecond.

use super::{MNEMONIC_TEXT, OPCODE_MNEMONICS, Opcode, Set, form_flag};
use crate::Processor;
use alloc::{boxed::Box, vec, vec::Vec};
use once_cell::race::OnceBox;

const BUCKETS: usize = 1 << 13;
/// No format has a wider opcode field.
const NUMBERS: usize = 1 << 10;

pub(super) struct Index {
    /// In alphabetical order.
    pub mnemonics: Vec<&'static str>,
    /// Where each mnemonic's opcodes start, and last where they all end.
    pub first_opcodes: Vec<u16>,
    buckets: Vec<u16>,
    /// For each family and number, the start of a chain in `links`. 0 ends a chain.
    chains: Vec<u16>,
    links: Vec<Link>,
    /// For each chain, whether one of its forms can be followed by dwords that no source calls for.
    trails: Vec<bool>,
}

/// An opcode, and the next with the same number. Its processors are here to spare three lookups.
#[derive(Clone, Copy)]
struct Link {
    processors: Set,
    opcode: Opcode,
    next: u16,
}

#[inline]
pub(super) fn index() -> &'static Index {
    static INDEX: OnceBox<Index> = OnceBox::new();
    INDEX.get_or_init(Index::build)
}

/// Mnemonics differ near their ends or their middle, so three words and the length tell them apart well enough.
#[inline]
fn hash(name: &[u8]) -> usize {
    let word = |bytes: Option<&[u8; 8]>| bytes.map(|bytes| u64::from_le_bytes(*bytes));
    let short = || name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let (head, tail) = word(name.first_chunk()).zip(word(name.last_chunk())).unwrap_or_else(|| (short(), 0));
    let middle = word(name.get(name.len() / 3..).and_then(<[u8]>::first_chunk)).unwrap_or(0);
    let mix = |state: u64, word: u64| (state.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(name.len() as u64, head), middle), tail) >> (64 - BUCKETS.ilog2())) as usize
}

/// The Y half of a pair counts from 64.
#[inline]
fn chain(family: u8, number: u16, half: usize) -> usize {
    usize::from(family) * NUMBERS + usize::from(number) + 64 * half
}

impl Index {
    #[cold]
    fn build() -> Box<Self> {
        let (mut mnemonics, mut first_opcodes, mut buckets) = (Vec::new(), vec![0], vec![u16::MAX; BUCKETS]);
        for (number, name) in (0..).zip(MNEMONIC_TEXT.split_terminator(' ')) {
            let mut at = hash(name.as_bytes());
            while buckets[at] != u16::MAX {
                at = (at + 1) % BUCKETS;
            }
            buckets[at] = number;
            mnemonics.push(name);
            first_opcodes.push(OPCODE_MNEMONICS.partition_point(|&mnemonic| mnemonic <= number) as u16);
        }
        // Backwards, so that each chain is in the order of the table.
        let (mut chains, mut trails) = (Vec::new(), Vec::new());
        let mut links = vec![Link { processors: Set(0), opcode: Opcode(0), next: 0 }];
        for opcode in (0..OPCODE_MNEMONICS.len() as u16).rev().map(Opcode) {
            for encoding in opcode.encodings() {
                let form = encoding.form();
                let at = chain(form.format().family, encoding.number, form.has(form_flag::Y).into());
                if chains.len() <= at {
                    chains.resize(at + NUMBERS, 0);
                    trails.resize(at + NUMBERS, false);
                }
                trails[at] |= form.has(form_flag::TRAILS);
                if chains[at] == 0 || links[usize::from(chains[at])].opcode != opcode {
                    links.push(Link { processors: opcode.processors(), opcode, next: chains[at] });
                    chains[at] = links.len() as u16 - 1;
                }
            }
        }
        Box::new(Self { mnemonics, first_opcodes, buckets, chains, links, trails })
    }

    #[inline]
    pub fn mnemonic(&self, name: &str) -> Option<u16> {
        let probes = (hash(name.as_bytes())..).map(|at| self.buckets[at % BUCKETS]);
        probes.take_while(|&number| number != u16::MAX).find(|&number| self.mnemonics[usize::from(number)] == name)
    }

    #[inline]
    pub fn opcodes(&self, processor: Processor, family: u8, number: u16, half: usize) -> impl Iterator<Item = Opcode> {
        let mut next = self.chains.get(chain(family, number, half)).copied().unwrap_or(0);
        core::iter::from_fn(move || {
            while next != 0 {
                let link = &self.links[usize::from(next)];
                next = link.next;
                if link.processors.has(processor) {
                    return Some(link.opcode);
                }
            }
            None
        })
    }

    #[inline]
    pub fn may_trail(&self, family: u8, number: u16) -> bool {
        self.trails.get(chain(family, number, 0)) == Some(&true)
    }
}
