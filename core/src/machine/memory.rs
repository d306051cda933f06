//! Global memory, LDS and scratch.

use super::access::Space;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// The flat addresses of LDS and of scratch. A driver may put them anywhere.
pub(super) const LDS_APERTURE: u64 = 1 << 60;
pub(super) const SCRATCH_APERTURE: u64 = 2 << 60;
/// Where a wave finds its own scratch in global memory, with its lanes' dwords interleaved.
pub(super) const SCRATCH_MEMORY: u64 = 0xff_0000_0000;

/// Where a run puts its arguments' buffers and all else that is not the program's.
pub(super) const OWN_ADDRESSES: Range<u64> = 0x10_0000_0000..0x100_0000_0000;

/// Some bytes of global memory.
#[derive(Debug)]
#[non_exhaustive]
pub struct Buffer {
    /// Such as `argument 1`, or `.rodata`.
    pub name: String,
    /// That of its first byte.
    pub address: u64,
    /// Which of the arguments it is, counted from 0.
    pub argument: Option<usize>,
    pub(super) is_writable: bool,
    length: usize,
    /// Workgroups on several threads share them.
    dwords: Vec<AtomicU32>,
}

impl Buffer {
    pub(super) fn new(name: String, address: u64, bytes: &[u8], is_writable: bool) -> Self {
        let dword =
            |bytes: &[u8]| AtomicU32::new(bytes.iter().rev().fold(0, |dword, &byte| dword << 8 | u32::from(byte)));
        Self {
            name,
            address,
            argument: None,
            is_writable,
            length: bytes.len(),
            dwords: bytes.chunks(4).map(dword).collect(),
        }
    }

    /// In bytes.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether it has no bytes.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Those of its bytes that lie in `range`.
    pub fn read(&self, range: Range<usize>) -> Vec<u8> {
        (range.start..range.end.min(self.length)).map(|at| self.byte(at)).collect()
    }

    fn byte(&self, at: usize) -> u8 {
        (self.dwords[at / 4].load(Ordering::Relaxed) >> (at % 4 * 8)) as u8
    }

    /// Up to 4 bytes.
    #[inline]
    fn load(&self, at: usize, size: usize) -> u32 {
        match (at % 4, size) {
            (0, 4) => self.dwords[at / 4].load(Ordering::Relaxed),
            _ => (at..at + size).rev().fold(0, |dword, at| dword << 8 | u32::from(self.byte(at))),
        }
    }

    #[inline]
    fn store(&self, at: usize, size: usize, value: u32) {
        if at.is_multiple_of(4) && size == 4 {
            return self.dwords[at / 4].store(value, Ordering::Relaxed);
        }
        for (at, byte) in (at..at + size).zip(value.to_le_bytes()) {
            // Another thread may be storing the bytes beside this one.
            self.dwords[at / 4].fetch_xor(u32::from(self.byte(at) ^ byte) << (at % 4 * 8), Ordering::Relaxed);
        }
    }

    /// Where `size` bytes at `address` lie in it, if they all do.
    #[inline]
    fn offset(&self, address: u64, size: usize) -> Option<usize> {
        let at = usize::try_from(address.checked_sub(self.address)?).ok()?;
        (at.checked_add(size)? <= self.length).then_some(at)
    }
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    /// In the order of their addresses.
    pub buffers: Vec<Buffer>,
    is_locked: AtomicBool,
}

impl Memory {
    pub fn add(&mut self, buffer: Buffer) {
        self.buffers.insert(self.buffers.partition_point(|other| other.address <= buffer.address), buffer);
    }

    fn below(&self, address: u64) -> Option<&Buffer> {
        self.buffers[..self.buffers.partition_point(|buffer| buffer.address <= address)].last()
    }

    /// Runs an atomic instruction, while no other thread runs one.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        while self.is_locked.swap(true, Ordering::Acquire) {
            core::hint::spin_loop();
        }
        let result = work();
        self.is_locked.store(false, Ordering::Release);
        result
    }

    /// What the writable buffers hold.
    pub fn snapshot(&self) -> Vec<u32> {
        self.writable().map(|dword| dword.load(Ordering::Relaxed)).collect()
    }

    pub fn restore(&self, snapshot: &[u32]) {
        self.writable().zip(snapshot).for_each(|(dword, &value)| dword.store(value, Ordering::Relaxed));
    }

    fn writable(&self) -> impl Iterator<Item = &AtomicU32> {
        self.buffers.iter().filter(|buffer| buffer.is_writable).flat_map(|buffer| &buffer.dwords)
    }

    /// How an address that is in no buffer lies to the nearest one. Arguments come before the program's own sections.
    fn describe(&self, address: u64) -> String {
        let distance = |buffer: &&Buffer| match address.checked_sub(buffer.address) {
            Some(offset) => offset.saturating_sub(buffer.length as u64),
            None => buffer.address - address,
        };
        let Some(nearest) = self.buffers.iter().min_by_key(distance) else { return "and there is no buffer".into() };
        let Buffer { name, length, address: start, .. } = nearest;
        let place = match address.checked_sub(*start) {
            Some(offset) => format!("at offset {offset} of"),
            None => format!("{} bytes before", start - address),
        };
        match distance(&nearest) < 1 << 31 {
            true => format!("outside every buffer: that is {place} {name}, which has {length} bytes"),
            false => format!("far outside every buffer: the nearest is {name}, with {length} bytes at {start:#x}"),
        }
    }
}

/// The private memory of a wave's lanes, one after the other.
#[derive(Clone, Debug)]
pub(super) struct Scratch {
    lanes: u32,
    /// For each lane.
    size: u32,
    /// Empty until it is used.
    bytes: Vec<u8>,
}

impl Scratch {
    pub fn new(lanes: u32, size: u32) -> Self {
        Self { lanes, size, bytes: Vec::new() }
    }

    fn part(&mut self, lane: u32, offset: u32, size: usize) -> Result<&mut [u8], String> {
        if u64::from(offset) + size as u64 > self.size.into() {
            return Err(format!("outside scratch, of which a lane has {} bytes", self.size));
        }
        self.bytes.resize((self.lanes * self.size) as usize, 0);
        Ok(&mut self.bytes[(lane % self.lanes * self.size + offset) as usize..][..size])
    }
}

/// Where an access of one lane starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spot {
    Global(u64),
    Lds(u32),
    Scratch { lane: u32, offset: u32 },
}

impl Spot {
    /// A global address, in a wave of so many `lanes`.
    #[inline]
    pub fn global(address: u64, lanes: u32) -> Self {
        let offset = address as u32;
        match address >> 32 == SCRATCH_MEMORY >> 32 {
            true => Self::Scratch { lane: offset / 4 % lanes, offset: offset / 4 / lanes * 4 + offset % 4 },
            false => Self::Global(address),
        }
    }

    pub fn address(self) -> (Space, u64) {
        match self {
            Self::Global(address) => (Space::Global, address),
            Self::Lds(address) => (Space::Lds, address.into()),
            Self::Scratch { offset, .. } => (Space::Scratch, offset.into()),
        }
    }

    #[inline]
    pub fn after(self, bytes: u32) -> Self {
        match self {
            Self::Global(address) => Self::Global(address.wrapping_add(bytes.into())),
            Self::Lds(address) => Self::Lds(address.wrapping_add(bytes)),
            Self::Scratch { lane, offset } => Self::Scratch { lane, offset: offset.wrapping_add(bytes) },
        }
    }
}

/// All the memory that one wave can reach.
pub(super) struct Spaces<'a> {
    pub global: &'a Memory,
    pub lds: &'a mut [u8],
    pub scratch: &'a mut Scratch,
    /// Lanes mostly go to the buffer that the one before went to.
    pub recent: Option<&'a Buffer>,
    /// The hardware reads 0 there, and drops what is written.
    pub has_left_lds: bool,
}

#[inline]
fn from_bytes(bytes: &[u8]) -> u32 {
    bytes
        .try_into()
        .map_or_else(|_| bytes.iter().rev().fold(0, |dword, &byte| dword << 8 | u32::from(byte)), u32::from_le_bytes)
}

#[inline]
fn to_bytes(bytes: &mut [u8], value: u32) {
    match <&mut [u8; 4]>::try_from(&mut *bytes) {
        Ok(whole) => *whole = value.to_le_bytes(),
        Err(_) => bytes.iter_mut().zip(value.to_le_bytes()).for_each(|(old, new)| *old = new),
    }
}

impl<'a> Spaces<'a> {
    #[inline]
    fn buffer(&mut self, address: u64, size: usize) -> Result<(&'a Buffer, usize), String> {
        let within = |buffer: Option<&'a Buffer>| Some((buffer?, buffer?.offset(address, size)?));
        if let Some(found) = within(self.recent) {
            return Ok(found);
        }
        self.recent = self.global.below(address);
        within(self.recent).ok_or_else(|| self.global.describe(address))
    }

    #[inline]
    fn in_lds(&mut self, address: u32, size: usize) -> Option<&mut [u8]> {
        let bytes = self.lds.get_mut(address as usize..).and_then(|rest| rest.get_mut(..size));
        self.has_left_lds |= bytes.is_none();
        bytes
    }

    /// Up to 4 bytes. An error says what is wrong with the address.
    #[inline(always)]
    pub fn load(&mut self, spot: Spot, size: usize) -> Result<u32, String> {
        Ok(match spot {
            Spot::Global(address) => self.buffer(address, size).map(|(buffer, at)| buffer.load(at, size))?,
            Spot::Lds(address) => self.in_lds(address, size).map_or(0, |bytes| from_bytes(bytes)),
            Spot::Scratch { lane, offset } => from_bytes(self.scratch.part(lane, offset, size)?),
        })
    }

    #[inline(always)]
    pub fn store(&mut self, spot: Spot, size: usize, value: u32) -> Result<(), String> {
        match spot {
            Spot::Global(address) => match self.buffer(address, size)? {
                (buffer, at) if buffer.is_writable => buffer.store(at, size, value),
                (buffer, _) => return Err(format!("in {}, which is only for reading", buffer.name)),
            },
            Spot::Lds(address) => self.in_lds(address, size).map_or((), |bytes| to_bytes(bytes, value)),
            Spot::Scratch { lane, offset } => to_bytes(self.scratch.part(lane, offset, size)?, value),
        }
        Ok(())
    }
}
