//! Makes a listing of `amdgpu-dis` assemble to the bytes that it shows, where its text alone would not.

use super::mismatch::means_same;
use crate::asm::Program;
use crate::code::marks;
use crate::codec::{Instruction, write_data};
use crate::formats::paste::{Layout, Reader};
use alloc::string::String;

/// The source of `program`, which was made from `text`, with those lines mended.
pub(super) fn source(text: &str, layout: Layout, program: &Program) -> String {
    let mut reader = Reader::new(layout);
    let mut mended = String::with_capacity(program.source().len());
    for (number, (text, source)) in text.split('\n').zip(program.source().split('\n')).enumerate() {
        mended.extend((number > 0).then_some('\n'));
        reader.read(text);
        let listed = &reader.line.bytes;
        let made = program.items_on(number).next().and_then(|index| program.code().item(index)?.instruction());
        let loses_bytes = |made: Instruction| {
            !listed.is_empty()
                && made.bytes() != listed
                && means_same(&Instruction::decode(made.target(), listed), made.bytes())
        };
        if made.is_some_and(loses_bytes) && reader.line.labels.is_empty() {
            write_data(listed, &mut mended);
            mended.push_str(marks::MACHINE_CODE);
        } else {
            mended.push_str(source);
            // It leaves out the size of the entries of a section of strings.
            mended.extend(source.ends_with("\"MS\",@progbits").then_some(",1"));
        }
    }
    mended
}
