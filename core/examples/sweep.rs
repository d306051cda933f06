//! Decodes every first dword of each generation. `cargo xtask sweep` builds it with overflow checks, and runs it.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;
use std::{env, hint::black_box, panic, thread};
use wavebits_core::{Generation, Instruction, Status, Target};

/// Threads take the dwords in blocks that share their upper half.
const BLOCKS: u32 = 1 << 16;

#[derive(Clone, Copy)]
struct Sweep {
    /// One dword in so many is also printed and judged, which takes several times as long as decoding it.
    print: usize,
    /// One dword in so many is taken.
    step: usize,
}

#[derive(Default)]
struct Counts {
    dwords: u64,
    known: u64,
    printed: u64,
    ok: u64,
    panics: u64,
}

/// `first`, then four dwords that vary with it. Each is zero, sparse or dense, as legal code and garbage are.
fn bytes(first: u32) -> [u8; 20] {
    let mix = |value: u64| (value ^ value >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let low = mix(mix(first.into()));
    let dense = u128::from(mix(low)) << 64 | u128::from(low.rotate_left(32));
    let rest = [0, dense & dense.rotate_left(43), dense, dense][(low >> 62) as usize];
    let mut bytes = [0; 20];
    bytes[..4].copy_from_slice(&first.to_le_bytes());
    bytes[4..].copy_from_slice(&rest.to_le_bytes());
    bytes
}

impl Counts {
    fn add(&mut self, target: Target, bytes: &[u8], text: Option<&mut String>) {
        let instruction = Instruction::decode(target, bytes);
        let size = black_box(&instruction).bytes().len();
        assert!(size >= 4 && size.is_multiple_of(4), "it takes {size} bytes");
        self.dwords += 1;
        self.known += u64::from(instruction.mnemonic().is_some());
        if let Some(text) = text {
            text.clear();
            self.printed += 1;
            self.ok += u64::from(instruction.write(text) == Status::Ok);
        }
    }
}

impl Sweep {
    /// Takes blocks until none is left, or one panics.
    fn work(self, target: Target, next: &AtomicU32) -> Counts {
        let mut counts = Counts::default();
        let mut text = String::new();
        while let turn @ ..BLOCKS = next.fetch_add(1, Ordering::Relaxed) {
            if turn.is_multiple_of(BLOCKS / 16) && io::stderr().is_terminal() {
                eprint!("\r{}: {}%", target.processor().name(), 100 * turn / BLOCKS);
            }
            // Formats differ in cost, so the blocks come in a scattered order, which keeps the progress even.
            let start = turn.reverse_bits();
            let mut until_print = turn as usize % self.print;
            for first in (start..=start | 0xffff).skip(turn as usize % self.step).step_by(self.step) {
                let bytes = bytes(first);
                until_print = until_print.checked_sub(1).unwrap_or(self.print - 1);
                let text = (until_print == 0).then_some(&mut text);
                if panic::catch_unwind(panic::AssertUnwindSafe(|| counts.add(target, &bytes, text))).is_err() {
                    eprintln!("{target} panics on the bytes {bytes:02x?}");
                    next.store(BLOCKS, Ordering::Relaxed);
                    return Counts { panics: 1, ..counts };
                }
            }
        }
        counts
    }

    /// Prints what ran, and says whether nothing panicked.
    fn run(self, target: Target) -> bool {
        let start = Instant::now();
        let next = AtomicU32::new(0);
        let threads = thread::available_parallelism().map_or(1, usize::from);
        let parts: Vec<Counts> = thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| self.work(target, &next))).collect();
            workers.into_iter().map(|worker| worker.join().expect("panics are caught")).collect()
        });
        let sum = |count: fn(&Counts) -> u64| parts.iter().map(count).sum::<u64>();
        let dwords = sum(|it| it.dwords);
        let known = sum(|it| it.known);
        let panics = sum(|it| it.panics);
        let printed = sum(|it| it.printed);
        let ok = sum(|it| it.ok);
        let name = target.processor().generation().name();
        let seconds = start.elapsed().as_secs_f64();
        eprint!("\r");
        println!(
            "{name} ({target}): {dwords} dwords, {known} with a known opcode, {printed} printed and judged, {ok} of them ok, \
             {panics} panics, {seconds:.1} s on {threads} threads"
        );
        panics == 0
    }
}

/// `rdna3` for RDNA 3.
fn short_name(generation: Generation) -> String {
    generation.name().replace(' ', "").to_ascii_lowercase()
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Result<(Sweep, Vec<Target>), String> {
    let mut sweep = Sweep { print: 7, step: 1 };
    let mut targets = Vec::new();
    while let Some(argument) = arguments.next() {
        let mut number = || {
            let number = arguments.next().and_then(|number| number.parse::<std::num::NonZeroU16>().ok());
            number.map(|number| number.get().into()).ok_or(format!("{argument} takes a number from 1 to 65535"))
        };
        match &*argument {
            "--print" => sweep.print = number()?,
            "--step" => sweep.step = number()?,
            name => targets.push(match Generation::all().find(|it| short_name(*it) == name) {
                Some(generation) => generation.representative().into(),
                None => Target::new(name, "").map_err(|_| {
                    let names: Vec<_> = Generation::all().map(short_name).collect();
                    format!("`{name}` is no option, processor or generation ({})", names.join(", "))
                })?,
            }),
        }
    }
    if targets.is_empty() {
        targets.extend(Generation::all().map(|generation| Target::from(generation.representative())));
    }
    Ok((sweep, targets))
}

fn main() -> ExitCode {
    match parse(env::args().skip(1)) {
        Ok((sweep, targets)) => u8::from(targets.into_iter().filter(|&target| !sweep.run(target)).count() > 0).into(),
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}
