//! A launch: its program, its memory and its workgroups.

use super::arguments;
use super::group::Group;
use super::loader::Program;
use super::memory::{Buffer, Memory, OWN_ADDRESSES};
use super::mode::Mode;
use super::preset::Preset;
use super::setup::{Grid, Setup};
use super::start;
use super::stop::{Stop, WARNINGS, Warning};
use super::worker::Worker;
use crate::analysis::{Entry, Function, entry};
use crate::code::{Image, descriptor, kernel_code};
use crate::codec::{Register, RegisterFile, RegisterRange};
use crate::isa::{Limits, Target};
use crate::lanes::wave_size;
use alloc::{format, string::String, vec::Vec};
use core::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// For each lane.
const MOST_SCRATCH: u64 = 256 << 10;
/// What a lane gets on top, if the size of its stack is not known.
const STACK: u32 = 16 << 10;
/// The usual limits on instructions, for a kernel and for other code.
const KERNEL_STEPS: u64 = 200_000_000;
const OTHER_STEPS: u64 = 2_000_000;

/// A kernel or other code, ready to run. [`Document::dispatch`](crate::document::Document::dispatch) makes one.
#[derive(Debug)]
pub struct Dispatch {
    pub(super) program: Program,
    pub(super) memory: Memory,
    pub(super) target: Target,
    pub(super) is_kernel: bool,
    pub(super) grid: Grid,
    pub(super) entry: u64,
    pub(super) mode: u32,
    pub(super) lds: u32,
    pub(super) scratch: u32,
    pub(super) segment: Vec<u8>,
    pub(super) registers: Vec<(RegisterRange, Entry)>,
    pub(super) presets: Vec<Preset>,
    pub(super) max_steps: u64,
    pub(super) steps: AtomicU64,
    /// For each kind of warning, the lowest address that has earned it.
    warned: [AtomicU64; WARNINGS.len()],
    groups_begun: AtomicU64,
    groups_done: AtomicU64,
    is_stopped: AtomicBool,
}

impl Dispatch {
    /// `bytes` are the image's, with the branches of an edited listing mended.
    pub(crate) fn new(image: &Image, bytes: Vec<u8>, function: &Function, setup: Setup) -> Result<Self, String> {
        let mut memory = Memory::default();
        let program = Program::load(image, bytes, &mut memory)?;
        if memory
            .buffers
            .iter()
            .any(|it| it.address < OWN_ADDRESSES.end && it.address + it.len() as u64 > OWN_ADDRESSES.start)
        {
            return Err(format!(
                "the program lies at {OWN_ADDRESSES:#x?}, where a run has its buffers: give it another base"
            ));
        }
        let grid = Grid::new(function, &setup)?;
        let processor = function.target.processor();
        let descriptor = function.descriptor.as_ref().map(|(_, bytes)| &bytes[..]);
        let setting = |name| descriptor.map(|bytes| descriptor::setting(processor, bytes, name) as u32);
        let target = match descriptor.filter(|_| processor.has_both_wave_sizes()) {
            Some(bytes) => function.target.with_wave64(descriptor::is_wave64(bytes)),
            None => function.target,
        };
        setup.presets.iter().try_for_each(|preset| preset.check(target))?;

        let mut lds = setting("group_segment_fixed_size").unwrap_or(0).saturating_add(setup.dynamic_lds);
        let declared = function.metadata.as_ref().filter(|_| descriptor.is_some()).map(|it| &it.arguments[..]);
        let mut segment = arguments::lay_out(setup.arguments, declared, &grid, &mut lds, &mut memory)?;
        let Limits { lds: most_lds, lds_block, .. } = processor.limits();
        if lds > most_lds {
            return Err(format!(
                "a workgroup would have {lds} bytes of LDS, and {} allows {most_lds}",
                processor.name()
            ));
        }
        let stack = if setting("uses_dynamic_stack") == Some(0) { 0 } else { STACK };
        let scratch =
            (u64::from(setting("private_segment_fixed_size").unwrap_or(0)) + u64::from(stack)).next_multiple_of(4);
        if scratch > MOST_SCRATCH {
            return Err(format!(
                "a lane would have {scratch} bytes of scratch, and the limit is {} KiB",
                MOST_SCRATCH >> 10
            ));
        }
        let registers = match descriptor {
            Some(_) => entry::registers(function),
            None => without_descriptor(segment.len())?,
        };
        let size = segment.len().max(setting("kernarg_size").unwrap_or(0) as usize) as u64;
        arguments::put(&mut segment, size.next_multiple_of(16), &[])?;
        if descriptor.is_some() {
            start::add_buffers(&mut memory, &segment, &grid, scratch as u32, lds);
        }

        let skipped = match &function.descriptor {
            Some((at, _)) if *at == function.bytes.start => kernel_code::SIZE,
            Some((_, bytes)) if descriptor::has_prologue(processor, bytes) => descriptor::PRELOAD_PROLOGUE,
            _ => 0,
        };
        Ok(Self {
            entry: program.address_of(function.bytes.start + skipped).ok_or("there is no code to run")?,
            program,
            memory,
            target,
            is_kernel: descriptor.is_some(),
            grid,
            mode: descriptor.map_or(Mode::usual(processor), |bytes| Mode::of_descriptor(processor, bytes)),
            lds: if descriptor.is_some() { lds.next_multiple_of(lds_block) } else { lds.max(64 << 10) },
            scratch: scratch as u32,
            segment,
            registers,
            presets: setup.presets,
            max_steps: setup.max_steps.unwrap_or(if descriptor.is_some() { KERNEL_STEPS } else { OTHER_STEPS }),
            steps: 0.into(),
            warned: [u64::MAX; WARNINGS.len()].map(AtomicU64::new),
            groups_begun: 0.into(),
            groups_done: 0.into(),
            is_stopped: false.into(),
        })
    }

    /// How many workgroups there are.
    pub fn group_count(&self) -> u64 {
        self.grid.groups.iter().map(|&count| u64::from(count)).product()
    }

    /// In x, y and z.
    pub fn group_size(&self) -> [u32; 3] {
        self.grid.group_size
    }

    /// The last may have lanes that are not active.
    pub fn waves_per_group(&self) -> u32 {
        self.grid.group_size.iter().product::<u32>().div_ceil(wave_size(self.target))
    }

    /// All of global memory, in the order of the addresses.
    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.memory.buffers.iter()
    }

    /// How many instructions all waves have run.
    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    /// Runs workgroups until none is left. Several threads may call it at once, and all return once one has stopped.
    /// Now and then `progress` is told how many workgroups have ended, and cancels the run by returning false.
    pub fn run(&self, progress: &dyn Fn(u64) -> bool) -> Result<(), Stop> {
        const SLICE: u32 = 1 << 14;
        let mut worker = Worker::default();
        let mut work = || {
            while let Some(number) = Some(self.groups_begun.fetch_add(1, Relaxed)).filter(|&it| it < self.group_count())
            {
                let mut group = Group::new(self, number, 0);
                while !group.has_ended() {
                    if self.is_stopped.load(Relaxed) {
                        return Ok(());
                    } else if !progress(self.groups_done.load(Relaxed)) {
                        return Err(Stop { message: "the run was cancelled".into(), place: None });
                    }
                    group.run(self, &mut worker, SLICE)?;
                }
                self.groups_done.fetch_add(1, Relaxed);
            }
            Ok(())
        };
        work().inspect_err(|_| self.is_stopped.store(true, Relaxed))
    }

    pub(super) fn warn(&self, warning: Warning, pc: u64) {
        let lowest = &self.warned[warning as usize];
        if pc < lowest.load(Relaxed) {
            lowest.fetch_min(pc, Relaxed);
        }
    }

    /// What the run's user should know so far, each with the first instruction that it holds for.
    pub fn warnings(&self) -> Vec<Stop> {
        let warned = self.warned.iter().map(|pc| pc.load(Relaxed)).zip(WARNINGS);
        warned.filter(|it| it.0 != u64::MAX).map(|(pc, words)| self.blame(pc, words)).collect()
    }

    /// A sentence about the instruction at `pc`.
    pub(super) fn blame(&self, pc: u64, words: &str) -> Stop {
        let found = self.program.fetch(pc, self.target.is_wave64());
        let subject =
            found.map_or("the wave".into(), |(place, instruction)| format!("`{instruction}` at {:#x}", place.address));
        Stop { message: format!("{subject} {words}"), place: found.map(|found| found.0) }
    }

    /// Forgets that anything has run, apart from what is in memory.
    pub(super) fn rewind(&self) {
        self.steps.store(0, Relaxed);
        self.warned.iter().for_each(|pc| pc.store(u64::MAX, Relaxed));
    }
}

/// `v0` counts the lanes, and the first SGPRs have the bytes of the arguments.
fn without_descriptor(bytes: usize) -> Result<Vec<(RegisterRange, Entry)>, String> {
    const MOST: usize = 64;
    if bytes > 4 * MOST {
        return Err(format!("code with no descriptor takes its arguments in SGPRs, and these need more than {MOST}"));
    }
    let first = |file, count| Register::new(file, 0).map(|first| RegisterRange::new(first, count)).unwrap_or_default();
    let arguments = (first(RegisterFile::Sgpr, bytes.div_ceil(4) as u32), Entry::KernargPreload { offset: 0 });
    Ok([(first(RegisterFile::Vgpr, 1), Entry::WorkitemId { axis: 0 }), arguments].into())
}
