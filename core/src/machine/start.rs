//! Sets up a wave's registers, as the hardware does from a descriptor.

use super::dispatch::Dispatch;
use super::memory::{Buffer, LDS_APERTURE, Memory, SCRATCH_APERTURE, SCRATCH_MEMORY};
use super::setup::Grid;
use super::wave::{self, PC, Wave};
use crate::analysis::Entry;
use crate::code::WordKind;
use crate::codec::{Register, RegisterFile};
use crate::isa::{Target, WordField};
use crate::lanes::wave_size;
use alloc::vec::Vec;

const SEGMENT: u64 = 0xfd_0000_0000;
const PACKET: u64 = 0xfc_0000_0000;
pub(super) const QUEUE: u64 = 0xfb_0000_0000;

/// Adds the arguments, HSA's dispatch packet, and as much of AMD's queue as has the apertures.
pub(super) fn add_buffers(memory: &mut Memory, segment: &[u8], grid: &Grid, scratch: u32, lds: u32) {
    const KERNEL_DISPATCH: u16 = 2;
    let [x, y, z] = grid.group_size.map(|size| size as u16);
    let items = [0, 1, 2].map(|axis| grid.groups[axis] * grid.group_size[axis]);
    let mut packet =
        Vec::from_iter([KERNEL_DISPATCH, grid.dimensions(), x, y, z, 0].into_iter().flat_map(u16::to_le_bytes));
    packet.extend(items.into_iter().chain([scratch, lds]).flat_map(u32::to_le_bytes));
    packet.extend([0, SEGMENT, 0, 0].into_iter().flat_map(u64::to_le_bytes));
    let mut queue = [0; 256];
    queue[0x40..0x48].copy_from_slice(&(LDS_APERTURE >> 32 | SCRATCH_APERTURE).to_le_bytes());
    for (name, address, bytes) in
        [("the arguments", SEGMENT, segment), ("the dispatch packet", PACKET, &packet), ("the queue", QUEUE, &queue)]
    {
        memory.add(Buffer::new(name.into(), address, bytes, false));
    }
}

/// The buffer descriptor that interleaves the dwords of a wave's lanes.
fn scratch_descriptor(target: Target) -> u128 {
    let fields = [
        (WordField::BaseAddress, SCRATCH_MEMORY),
        (WordField::SwizzleEnable, 1),
        (WordField::NumRecords, u32::MAX.into()),
        (WordField::ElementSize, 1),
        (WordField::IndexStride, (wave_size(target) / 8).ilog2().into()),
        (WordField::AddTidEnable, 1),
        (WordField::OobSelect, 2),
    ];
    let runs = WordKind::BUFFER.runs(target.processor());
    runs.filter_map(|run| Some(u128::from(fields.iter().find(|it| it.0 == run.field)?.1) << run.lo)).sum()
}

/// The coordinates of the point with this number, in a box of `sizes`.
pub(super) fn coordinates(number: u64, sizes: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = sizes.map(u64::from);
    [number % x, number / x % y, number / x / y].map(|coordinate| coordinate as u32)
}

impl Dispatch {
    /// Wave `number` of a workgroup, before its first instruction.
    pub(super) fn start(&self, group: u64, number: u32) -> Wave {
        let mut wave = Wave::new(self.target, self.scratch);
        let lanes = wave.lanes();
        let items = self.grid.group_size.iter().product::<u32>() - number * lanes;
        wave.set_pair(wave::index(Register::EXEC_LO), u64::MAX >> (64 - items.min(lanes)));
        wave.set_pair(PC, self.entry);
        wave.set(Register::MODE, 0, self.mode);
        let group = coordinates(group, self.grid.groups);
        for (registers, entry) in &self.registers {
            for (n, register) in registers.iter().enumerate() {
                for lane in 0..if register.file() == RegisterFile::Vgpr { lanes } else { 1 } {
                    let [x, y, z] = coordinates((number * lanes + lane).into(), self.grid.group_size);
                    let value: u128 = match *entry {
                        Entry::PrivateSegmentBuffer => scratch_descriptor(self.target),
                        Entry::DispatchPtr => PACKET.into(),
                        Entry::QueuePtr => QUEUE.into(),
                        Entry::KernargSegmentPtr => SEGMENT.into(),
                        Entry::FlatScratchInit => SCRATCH_MEMORY.into(),
                        Entry::PrivateSegmentSize => self.scratch.into(),
                        Entry::DispatchId | Entry::PrivateSegmentWaveOffset => 0,
                        Entry::KernargPreload { offset } => {
                            let bytes = self.segment.get(offset as usize + 4 * n..).and_then(<[u8]>::first_chunk);
                            wave.set(register, 0, bytes.map_or(0, |&bytes| u32::from_le_bytes(bytes)));
                            continue;
                        }
                        Entry::WorkgroupId { axis } => group[axis].into(),
                        Entry::WorkgroupIdsYz => (group[2] << 16 | group[1]).into(),
                        Entry::WorkgroupInfo => (u32::from(number == 0) << 31 | self.waves_per_group()).into(),
                        Entry::WaveId => (1 << 30 | number << 25).into(),
                        Entry::WorkitemId { axis } => [x, y, z][axis].into(),
                        Entry::WorkitemIds { axes } => ((z << 20 | y << 10 | x) & ((1 << (10 * axes)) - 1)).into(),
                    };
                    wave.set(register, lane, (value >> (32 * n)) as u32);
                }
            }
        }
        self.presets.iter().for_each(|preset| preset.apply(&mut wave));
        wave
    }
}
