//! A program without branches: it reads registers, computes, and then writes registers.

use crate::LANES;
use crate::float::Float;
use crate::op::{Op, extension, is_zero, widen_singles};
use alloc::{vec, vec::Vec};
use core::{array, ops::Range};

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
    /// What a program makes of widening a whole vector as an `f32`: its index, and whether denormals are flushed.
    ReadSingle(usize, bool),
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
pub struct Values(Vec<u64>);

/// Nodes, and the writes that follow them all.
#[derive(Clone, Debug, Default)]
pub struct Program {
    nodes: Vec<Node>,
    writes: Vec<Write>,
    /// Whole vectors, each with the one that it goes to.
    copies: Vec<[usize; 2]>,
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
                (Op::ShiftLeft, [_, Some(count @ ..64), _]) => {
                    node = Node::Apply(Op::ShiftLeftBy(count as u32), [ids[0]; 3])
                }
                (Op::ShiftRight | Op::ShiftRightSigned, [_, Some(count @ ..64), _]) => {
                    let is_signed = matches!(op, Op::ShiftRightSigned);
                    node = Node::Apply(Op::ShiftRightBy { count: count as u32, is_signed }, [ids[0]; 3]);
                }
                (Op::Widen { format: Float::F32, flushes }, _) => {
                    node = self.whole_vector(ids[0]).map_or(node, |index| Node::ReadSingle(index, flushes));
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

    /// The vector that a node reads, if it reads just one and all of it.
    fn whole_vector(&self, id: Id) -> Option<usize> {
        if let Node::Read(Field { is_vector: true, index, lo: 0, width: 32 }, _) = self.nodes[id] {
            Some(index)
        } else {
            None
        }
    }

    /// Adds a write, after the others.
    pub fn write(&mut self, write: Write) {
        self.writes.push(write);
    }

    /// Makes copies of the writes if all are such, and none is to a register that another reads.
    fn find_copies(&mut self) {
        let copy = |write: &Write| match *write {
            Write::Field(Field { is_vector: true, index, lo: 0, width: 32 }, id) => {
                Some([self.whole_vector(id)?, index])
            }
            _ => None,
        };
        let copies: Option<Vec<_>> = self.writes.iter().map(copy).collect();
        if let Some(copies) = copies.filter(|all| all.iter().all(|one| all.iter().all(|other| one[0] != other[1]))) {
            self.copies = copies;
            self.writes.clear();
        }
    }

    /// Drops the nodes that no write needs. It comes after the last write.
    pub fn prune(&mut self) {
        self.find_copies();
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

    /// Runs in `lanes`, which are one lane or a whole wave. Those with a bit in `active` write.
    #[inline]
    pub fn run(&self, registers: Registers, lanes: Range<usize>, active: u64, values: &mut Values) {
        match lanes.len() {
            _ if self.writes.is_empty() && self.copies.is_empty() => {}
            1 => self.run_one(registers, lanes.start, active, values),
            32 => self.run_wave32(registers, active, values),
            _ => self.run_wave64(registers, active, values),
        }
    }

    // These three are not generic, so that they are compiled here and not in the crate that calls them.
    #[inline(never)]
    fn run_one(&self, registers: Registers, lane: usize, active: u64, values: &mut Values) {
        self.run_in::<1>(registers, lane, active, values);
    }

    #[inline(never)]
    fn run_wave32(&self, registers: Registers, active: u64, values: &mut Values) {
        self.run_in::<32>(registers, 0, active, values);
    }

    #[inline(never)]
    fn run_wave64(&self, registers: Registers, active: u64, values: &mut Values) {
        self.run_in::<64>(registers, 0, active, values);
    }

    #[inline(always)]
    fn run_in<const N: usize>(&self, registers: Registers, first: usize, active: u64, values: &mut Values) {
        let Registers { vectors, scalars } = registers;
        if values.0.len() < N * self.nodes.len() {
            values.0.resize(N * self.nodes.len(), 0);
        }
        let values = values.0.as_chunks_mut::<N>().0;
        for (id, node) in self.nodes.iter().enumerate() {
            let (earlier, later) = values.split_at_mut(id);
            let out = &mut later[0];
            match *node {
                Node::Constant(value) => *out = [value; N],
                Node::Lane => *out = array::from_fn(|lane| (first + lane) as u64),
                Node::Read(field, is_signed) if field.is_vector => read(out, vectors, field, is_signed, first),
                Node::Read(field, is_signed) => {
                    let [mask, sign] = extension(field.width, is_signed);
                    *out = [(field.of_scalars(scalars) & mask ^ sign).wrapping_sub(sign); N];
                }
                Node::ReadSingle(index, flushes) => widen_singles(out, part(&vectors[index], first), flushes),
                Node::Bit(field) => {
                    *out = spread::<N>(field.of_scalars(scalars) >> first).map(|mask| u64::from(mask & 1))
                }
                Node::Apply(op, [a, b, c]) => op.apply(out, [&earlier[a], &earlier[b], &earlier[c]]),
            }
        }
        for &write in &self.writes {
            match write {
                Write::Field(field, id) if field.is_vector => {
                    for (index, mask, down) in field.dwords() {
                        let dwords = match (field.lo, down) {
                            (0, 0) => values[id].map(|value| value as u32),
                            _ => values[id].map(|value| (value << (field.lo % 32) >> (down % 64)) as u32),
                        };
                        merge(&mut vectors[index], &dwords, mask, first, active);
                    }
                }
                Write::Field(field, id) => field.set_scalars(scalars, values[id][0]),
                Write::Mask(field, id) => {
                    let zeros =
                        (0..N).fold(0, |bits, lane| bits | is_zero(values[id][lane]).wrapping_neg() & 1 << lane);
                    field.set_scalars(scalars, !zeros << first & active);
                }
            }
        }
        for &[from, to] in &self.copies {
            let dwords: [u32; N] = *part(&vectors[from], first);
            merge(&mut vectors[to], &dwords, u32::MAX, first, active);
        }
    }
}

#[inline(always)]
fn part<const N: usize>(row: &Row, first: usize) -> &[u32; N] {
    row[first..].first_chunk().expect("the lanes are those of a wave")
}

/// All ones in each lane that has a bit.
#[inline(always)]
fn spread<const N: usize>(bits: u64) -> [u32; N] {
    const BITS: [u32; 32] = {
        let mut bits = [1; 32];
        let mut lane = 1;
        while lane < 32 {
            bits[lane] = 2 * bits[lane - 1];
            lane += 1;
        }
        bits
    };
    let mut masks = [0; N];
    for (half, masks) in masks.chunks_mut(32).enumerate() {
        let own = (bits >> (32 * half)) as u32;
        masks.iter_mut().zip(&BITS).for_each(|(mask, &bit)| *mask = if own & bit == bit { u32::MAX } else { 0 });
    }
    masks
}

#[inline(always)]
fn read<const N: usize>(out: &mut [u64; N], vectors: &[Row], field: Field, is_signed: bool, first: usize) {
    let [mask, sign] = extension(field.width, is_signed);
    let extend = |bits: u64| (bits >> (field.lo % 32) & mask ^ sign).wrapping_sub(sign);
    let lanes = out.iter_mut().zip(part::<N>(&vectors[field.index], first));
    if field.is_pair() {
        let lanes = lanes.zip(part::<N>(&vectors[field.index + 1], first));
        lanes.for_each(|((out, &low), &high)| *out = extend(u64::from(high) << 32 | u64::from(low)));
    } else if field.width == 32 && !is_signed {
        lanes.for_each(|(out, &bits)| *out = bits.into());
    } else {
        lanes.for_each(|(out, &bits)| *out = extend(bits.into()));
    }
}

/// Puts the bits of `mask` into the active lanes.
#[inline(always)]
fn merge<const N: usize>(row: &mut Row, dwords: &[u32; N], mask: u32, first: usize, active: u64) {
    let out = &mut row[first..][..N];
    if mask == u32::MAX && (active >> first).trailing_ones() as usize >= N {
        return out.copy_from_slice(dwords);
    }
    for ((old, new), lane) in out.iter_mut().zip(dwords).zip(&spread::<N>(active >> first)) {
        *old ^= (*old ^ new) & mask & lane;
    }
}
