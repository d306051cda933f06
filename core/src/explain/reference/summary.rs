//! What an instruction does, in one line, from the rows of `core/tables/summaries.txt`.

use crate::isa::phrases::sentence;
use crate::isa::{CAVEAT_PHRASES, INSTRUCTION_PHRASES, Kind, Mnemonic, Processor, VARIANT_PHRASES};
use crate::operand::Operands;
use alloc::{string::String, vec::Vec};

/// What an instruction does, in one line. `None` if `processor` has no such name or alias.
///
/// ```
/// use wavebits_core::{Processor, reference::summary};
///
/// let gfx900 = Processor::from_name("gfx900").unwrap();
/// assert_eq!(summary(gfx900, "v_add_f32").unwrap(), "Adds two 32-bit floats.");
/// ```
pub fn summary(processor: Processor, mnemonic: &str) -> Option<String> {
    describe(Mnemonic::from_typed(mnemonic)?.on(processor)?.name(), processor)
}

/// Without any remark on where it comes from.
pub(super) fn plain(name: &str, processor: Processor) -> Option<String> {
    sentence(INSTRUCTION_PHRASES, name, processor)
}

fn describe(name: &str, processor: Processor) -> Option<String> {
    let mut text = plain(name, processor)?;
    text.extend(sentence(CAVEAT_PHRASES, name, processor).map(|caveat| [" ", &caveat].concat()));
    Some(text)
}

/// The summary of an instruction. A pair has a sentence for each half, and a modifier such as `lds` may add one.
pub(crate) fn summary_of(operands: &Operands) -> String {
    let processor = operands.target.processor();
    let sentences = operands.halves().filter_map(|half| describe(half.opcode.name(), processor));
    let present = operands.iter().filter(|(slot, value)| slot.kind != Kind::Flag || *value != 0);
    let keys = present.map(|(slot, _)| [slot.word(), " ", operands.first.opcode.name()].concat());
    let added = keys.filter_map(|key| sentence(VARIANT_PHRASES, &key, processor));
    sentences.chain(added).collect::<Vec<_>>().join(" ")
}
