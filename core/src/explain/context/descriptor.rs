//! The fields of a kernel descriptor.

use crate::code::descriptor;
use crate::explain::{Explanation, Field, FieldRole};
use crate::isa::{FieldName, Processor};
use alloc::{format, string::String};

impl Explanation {
    /// Gives the dword that lies `offset` bytes into the descriptor `whole` its fields.
    pub(crate) fn add_descriptor(&mut self, processor: Processor, whole: &[u8], offset: usize) {
        let bits = 8 * offset..8 * offset + 32;
        let field = |name, low: usize, width: usize| {
            let dword = u32::from_le_bytes(whole.as_chunks().0[low / 32]);
            Field::new(name, (low - bits.start) as u32, width as u32, dword >> (low % 32))
        };
        self.fields.clear();
        let mut known = descriptor::fields(processor).filter(|row| bits.contains(&row.bits.low)).peekable();
        let mut low = bits.start;
        while low < bits.end {
            let next = match known.next_if(|row| row.bits.low == low) {
                Some(row) => {
                    let own = field(row.name, low, row.bits.width);
                    let setting =
                        if row.setting.is_empty() { String::new() } else { format!(" (.amdhsa_{})", row.setting) };
                    let meaning = descriptor::amount(processor, whole, row).unwrap_or_else(|| own.meaning.clone());
                    Field { meaning, detail: format!("{}{setting}", row.purpose), ..own }
                }
                None => {
                    let end = known.peek().map_or(bits.end, |row| row.bits.low);
                    let own = field(FieldName::Reserved.text(), low, end - low);
                    Field { role: if own.value == 0 { FieldRole::Unused } else { FieldRole::Stray }, ..own }
                }
            };
            low = bits.start + next.hi as usize + 1;
            self.fields.push(next);
        }
        self.summary = match descriptor::dword_name(offset) {
            Some(name) => format!("{name}, in a kernel descriptor."),
            None => format!("Bytes {offset} to {} of a kernel descriptor.", offset + 3),
        };
    }
}
