//! The functions, as a stream of symbols and a stream for each kind of immediate.
//!
//! A symbol stands for some fixed bytes, and then a number from one stream. An instruction that is misread here still
//! comes back as it was, and only packs less well.

use anyhow::{Context, Result, ensure};
use std::ops::Range;

const CODE_SECTION: u8 = 10;

/// What follows a symbol's fixed bytes. From `Byte` on, each has a stream.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Then {
    Nothing,
    /// The function ends, and its length goes before it.
    End,
    Byte,
    Declaration,
    Read,
    Write,
    Offset,
    Call,
    Label,
    Small,
    Large,
}

/// Takes a number in LEB128 off `bytes`, and gives its bytes and its value.
fn take<'a>(bytes: &mut &'a [u8]) -> Result<(&'a [u8], usize)> {
    let length = bytes.iter().position(|&byte| byte < 0x80).context("the wasm is cut off")? + 1;
    let number = bytes.split_off(..length).unwrap_or_default();
    Ok((number, number.iter().rev().fold(0, |value, &byte| value << 7 | usize::from(byte & 0x7f))))
}

/// Where the functions are in `wasm`.
pub fn find(wasm: &[u8]) -> Result<Range<usize>> {
    let mut rest = wasm.get(8..).unwrap_or_default();
    loop {
        let id = *rest.split_off_first().context("the wasm has no code")?;
        let length = take(&mut rest)?.1;
        let mut section = rest.split_off(..length).context("the wasm is cut off")?;
        if id == CODE_SECTION {
            take(&mut section)?;
            let end = wasm.len() - rest.len();
            return Ok(end - section.len()..end);
        }
    }
}

#[derive(Default)]
struct Sorter {
    meanings: Vec<(Vec<u8>, Then)>,
    symbols: Vec<u8>,
    numbers: [Vec<u8>; Then::Large as usize - 1],
}

impl Sorter {
    fn put(&mut self, fixed: &[u8], then: Then, body: &mut &[u8]) -> Result<usize> {
        let known = self.meanings.iter().position(|meaning| meaning.0 == fixed && meaning.1 == then);
        self.symbols.push(known.unwrap_or(self.meanings.len()).try_into().context("too many kinds of instruction")?);
        self.meanings.extend(known.is_none().then(|| (fixed.to_vec(), then)));
        let (number, value) = match then {
            Then::Nothing | Then::End => return Ok(0),
            Then::Byte => (body.split_off(..1).context("the wasm is cut off")?, 0),
            _ => take(body)?,
        };
        self.numbers[then as usize - Then::Byte as usize].extend(number);
        Ok(value)
    }

    fn function(&mut self, mut body: &[u8]) -> Result<()> {
        for _ in 0..2 * self.put(&[], Then::Declaration, &mut body)? {
            self.put(&[], Then::Declaration, &mut body)?;
        }
        while let [opcode, rest @ ..] = body {
            // How many bytes are fixed, what follows them, and how many plain bytes follow that.
            let (fixed, then, plain) = match (opcode, rest) {
                (0x02..=0x04, _) => (2, Then::Nothing, 0), // block, loop, if
                (0x0c..=0x0e, _) => (1, Then::Label, 0),   // br, br_if, br_table
                (0x10, _) => (1, Then::Call, 0),
                (0x11, _) => (1, Then::Small, 1), // call_indirect
                (0x20, _) => (1, Then::Read, 0),
                (0x21 | 0x22, _) => (1, Then::Write, 0),
                (0x23 | 0x24, _) => (2, Then::Nothing, 0), // globals
                (0x28..=0x3e, _) => (2, Then::Offset, 0),  // loads and stores, with their alignment
                (0x41, [0..0x80, 0x6a, ..] | [0x80..=0xff, 0..0x80, 0x6a, ..]) => (1, Then::Offset, 0), // i32.const, i32.add
                (0x41, [0..0x80, ..] | [_, 0..0x80, ..]) => (1, Then::Small, 0),
                (0x41 | 0x42, _) => (1, Then::Large, 0),
                (0x43, _) => (1, Then::Nothing, 4),
                (0x44, _) => (1, Then::Nothing, 8),
                (0xfc, [0x0a, ..]) => (4, Then::Nothing, 0), // memory.copy
                (0xfc, _) => (2, Then::Nothing, 0),
                _ => (1, Then::Nothing, 0),
            };
            let fixed = body.split_off(..fixed).context("the wasm is cut off")?;
            let value = self.put(fixed, then, &mut body)?;
            let (count, more) = if *opcode == 0x0e { (value + 1, Then::Label) } else { (plain, Then::Byte) };
            for _ in 0..count {
                self.put(&[], more, &mut body)?;
            }
        }
        self.put(&[], Then::End, &mut body).map(drop)
    }
}

/// What the symbols mean, eight bytes each: `Then`, how many bytes are fixed, and those. Then the symbols, and the
/// streams of numbers.
pub fn streams(mut functions: &[u8]) -> Result<Vec<Vec<u8>>> {
    let mut sorter = Sorter::default();
    while !functions.is_empty() {
        let (digits, length) = take(&mut functions)?;
        ensure!(digits.last() != Some(&0), "a function's length is padded, and would not come back so");
        sorter.function(functions.split_off(..length).context("the wasm is cut off")?)?;
    }
    let mut meanings = Vec::new();
    for (fixed, then) in &sorter.meanings {
        meanings.extend([*then as u8, fixed.len() as u8].iter().chain(fixed).chain(&[0; 6]).take(8));
    }
    Ok([meanings, sorter.symbols].into_iter().chain(sorter.numbers).collect())
}
