//! A program without branches: it reads registers, computes, and then writes registers.

use crate::LANES;
use crate::op::{Op, extension};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// A vector register.
pub type Row = [u32; LANES];

/// The place of a [`Node`] in its program.
pub type Id = usize;

/// What a program reads and writes.
pub struct Registers<'a> {
    /// A dword for each lane.
    pub vectors: &'a mut [Row],
    /// A dword for all lanes.
    pub scalars: &'a mut [u32],
}

/// Some bits of a register, which may go on in the next one. `lo + width` is at most 64.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Whether it is among the vectors.
    pub is_vector: bool,
    /// Which register.
    pub index: usize,
    /// Its lowest bit, below 32.
    pub lo: u32,
    /// How many bits.
    pub width: u32,
}

/// A value in every lane.
#[derive(Clone, Copy, Debug)]
pub enum Node {
    /// The same bits.
    Constant(u64),
    /// The lane's number.
    Lane,
    /// A field, and whether it is sign-extended.
    Read(Field, bool),
    /// The lane's bit of a scalar field.
    Bit(Field),
    /// An operation on earlier nodes.
    Apply(Op, [Id; 3]),
}

/// A value that goes to a register.
#[derive(Clone, Copy, Debug)]
pub enum Write {
    /// Its low bits. Active lanes write a vector, and the first lane writes a scalar whether it is active or not.
    Field(Field, Id),
    /// A bit for each lane: set if the lane is active and its value is not 0.
    Mask(Field, Id),
}

/// Room for the values of a program's nodes, which any number of runs can share.
#[derive(Default)]
pub struct Values(Vec<[u64; LANES]>);

/// Nodes, and the writes that follow them all.
#[derive(Clone, Debug, Default)]
pub struct Program {
    nodes: Vec<Node>,
    writes: Vec<Write>,
}

impl Field {
    fn is_pair(self) -> bool {
        self.lo + self.width > 32
    }

    fn of_scalars(self, scalars: &[u32]) -> u64 {
        let high = if self.is_pair() { scalars[self.index + 1] } else { 0 };
        (u64::from(high) << 32 | u64::from(scalars[self.index])) >> self.lo
    }

    /// For each of its registers: the index, the bits that it has there, and how far down the shifted value lies.
    fn dwords(self) -> impl Iterator<Item = (usize, u32, u32)> {
        let mask = extension(self.width, false)[0] << self.lo;
        (0..=u32::from(self.is_pair())).map(move |n| (self.index + n as usize, (mask >> (32 * n)) as u32, 32 * n))
    }

    fn set_scalars(self, scalars: &mut [u32], value: u64) {
        for (index, mask, down) in self.dwords() {
            scalars[index] = scalars[index] & !mask | (value << self.lo >> down) as u32 & mask;
        }
    }
}

impl Program {
    /// Adds a node. An operation on constants is done now.
    pub fn add(&mut self, node: Node) -> Id {
        let mut node = node;
        if let Node::Apply(op, ids) = node {
            match (op, ids.map(|id| self.constant(id))) {
                (Op::Select, [Some(condition), ..]) => return ids[if condition != 0 { 1 } else { 2 }],
                (_, [Some(a), Some(b), Some(c)]) => {
                    let mut result = [0];
                    op.apply(&mut result, [&[a], &[b], &[c]]);
                    node = Node::Constant(result[0]);
                }
                _ => {}
            }
        }
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// The value of a node, if it is known already.
    pub fn constant(&self, id: Id) -> Option<u64> {
        if let Node::Constant(value) = self.nodes[id] { Some(value) } else { None }
    }

    /// Adds a write, after the others.
    pub fn write(&mut self, write: Write) {
        self.writes.push(write);
    }

    /// Drops the nodes that no write needs.
    pub fn prune(&mut self) {
        let mut is_needed = vec![false; self.nodes.len()];
        self.writes.iter().for_each(|&(Write::Field(_, id) | Write::Mask(_, id))| is_needed[id] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if let (true, Node::Apply(_, sources)) = (is_needed[id], node) {
                sources.iter().for_each(|&source| is_needed[source] = true);
            }
        }
        let mut kept = Vec::new();
        let mut moved = vec![0; self.nodes.len()];
        for (id, &node) in self.nodes.iter().enumerate().filter(|&(id, _)| is_needed[id]) {
            moved[id] = kept.len();
            kept.push(if let Node::Apply(op, sources) = node {
                Node::Apply(op, sources.map(|id| moved[id]))
            } else {
                node
            });
        }
        self.nodes = kept;
        self.writes.iter_mut().for_each(|(Write::Field(_, id) | Write::Mask(_, id))| *id = moved[*id]);
    }

    /// Runs in `lanes`, of which those with a bit in `active` write.
    pub fn run(&self, registers: Registers, lanes: Range<usize>, active: u64, values: &mut Values) {
        let Registers { vectors, scalars } = registers;
        let count = lanes.len();
        if values.0.len() < self.nodes.len() {
            values.0.resize(self.nodes.len(), [0; LANES]);
        }
        for (id, node) in self.nodes.iter().enumerate() {
            let (earlier, later) = values.0.split_at_mut(id);
            let out = &mut later[0][..count];
            match *node {
                Node::Constant(value) => out.fill(value),
                Node::Lane => out.iter_mut().zip(lanes.clone()).for_each(|(out, lane)| *out = lane as u64),
                Node::Read(field, is_signed) if field.is_vector => read(out, vectors, field, is_signed, lanes.start),
                Node::Read(field, is_signed) => {
                    let [mask, sign] = extension(field.width, is_signed);
                    out.fill((field.of_scalars(scalars) & mask ^ sign).wrapping_sub(sign));
                }
                Node::Bit(field) => {
                    let bits = field.of_scalars(scalars);
                    out.iter_mut().zip(lanes.clone()).for_each(|(out, lane)| *out = bits >> lane & 1);
                }
                Node::Apply(op, [a, b, c]) => op.apply(out, [&earlier[a], &earlier[b], &earlier[c]]),
            }
        }
        for &write in &self.writes {
            match write {
                Write::Field(field, id) if field.is_vector => {
                    write_vector(&values.0[id][..count], vectors, field, lanes.start, active);
                }
                Write::Field(field, id) => field.set_scalars(scalars, values.0[id][0]),
                Write::Mask(field, id) => {
                    let bits =
                        values.0[id][..count].iter().rev().fold(0, |bits, &value| bits << 1 | u64::from(value != 0));
                    field.set_scalars(scalars, bits << lanes.start & active);
                }
            }
        }
    }
}

fn read(out: &mut [u64], vectors: &[Row], field: Field, is_signed: bool, first: usize) {
    let [mask, sign] = extension(field.width, is_signed);
    let extend = |bits: u64| (bits >> field.lo & mask ^ sign).wrapping_sub(sign);
    let lanes = out.iter_mut().zip(&vectors[field.index][first..]);
    if field.is_pair() {
        let lanes = lanes.zip(&vectors[field.index + 1][first..]);
        lanes.for_each(|((out, &low), &high)| *out = extend(u64::from(high) << 32 | u64::from(low)));
    } else if field.width == 32 && !is_signed {
        lanes.for_each(|(out, &bits)| *out = bits.into());
    } else {
        lanes.for_each(|(out, &bits)| *out = extend(bits.into()));
    }
}

fn write_vector(values: &[u64], vectors: &mut [Row], field: Field, first: usize, active: u64) {
    let active = active >> first;
    let is_everywhere = active.trailing_ones() as usize >= values.len();
    for (index, mask, down) in field.dwords() {
        let merged = |old: u32, value: u64| old & !mask | (value << field.lo >> down) as u32 & mask;
        let lanes = vectors[index][first..].iter_mut().zip(values);
        if is_everywhere && mask == u32::MAX && down == 0 {
            lanes.for_each(|(out, &value)| *out = value as u32);
        } else if is_everywhere {
            lanes.for_each(|(out, &value)| *out = merged(*out, value));
        } else {
            let lanes = lanes.enumerate().filter(|(lane, _)| active >> lane & 1 == 1);
            lanes.for_each(|(_, (out, &value))| *out = merged(*out, value));
        }
    }
}
