//! Reads a whole program, and reads it again if its end changes the meaning of its start.
//!
//! A kernel's wave size is in its descriptor, which follows its code and may come from a macro.

use super::statement::Statement;
use super::text::Input;
use super::{Flow, Reader};
use crate::asm::limits::Limit;
use crate::asm::state::State;
use crate::asm::symbols::Binding;
use crate::code::Options;
use crate::code::header::Os;
use crate::code::section::Attributes;
use crate::isa::Target;
use crate::pace;
use crate::syntax::Level;
use alloc::{string::String, vec::Vec};

/// How many bytes of the source are read between two pauses.
const STRIDE: usize = 2 << 10;

/// What one pass finds late in the source, for the next pass to apply from its start.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Lookahead {
    /// The target that `.amd_amdgpu_isa` names, if the code before it had another.
    pub target: Option<Target>,
    /// The kernels whose descriptors give a wave size, and whether that is 64.
    kernels: Vec<(String, bool)>,
    /// The wave size of the code before any of them.
    pub is_wave64: Option<bool>,
    /// The system, if it is not HSA and a condition depends on it.
    os: Option<Os>,
    /// Whether the program uses a symbol that counts registers. Counting costs too much to do it unasked.
    pub counts_registers: bool,
    /// Whether, after an error, the pass may stop encoding and only look for a later target or wave size.
    may_skip_encoding: bool,
}

struct Reading {
    state: State,
    learned: Lookahead,
    /// The wave size in the metadata, if no descriptor gives one and the code was read with the other.
    other_wave: Option<bool>,
}

pub(in crate::asm) async fn program(source: &str, options: &Options) -> State {
    let mut known = Lookahead { may_skip_encoding: true, ..Lookahead::default() };
    let mut reading = read(source, options, &known).await;
    // One reading may show the target, the next the wave sizes, and a third the use of register counts.
    for _ in 0..3 {
        if reading.learned != known {
            known = Lookahead { may_skip_encoding: false, ..reading.learned };
            drop(reading.state);
            reading = read(source, options, &known).await;
        }
    }
    // Metadata is often copied from another kernel, so its wave size counts only if it mends errors.
    let errors = |state: &State| state.reports.iter().filter(|it| it.diagnostic.level == Level::Error).count();
    let mut state = reading.state;
    if reading.other_wave.is_some() {
        if errors(&state) > 0 {
            let other =
                read(source, options, &Lookahead { is_wave64: reading.other_wave, may_skip_encoding: false, ..known })
                    .await;
            state = if errors(&other.state) < errors(&state) { other.state } else { state };
        }
        state.needs_full_reread = true;
    }
    state
}

async fn read(source: &str, options: &Options, known: &Lookahead) -> Reading {
    let mut state = State { input: source.len(), ..State::default() };
    let mut reader = Reader::new(options, &mut state);
    reader.start(known);
    let input = Input::source(source);
    if source.len() > Limit::Input.value(0) {
        reader.report(&input, 0, *Limit::Input.error(0, 0..0));
        reader.is_past_limit = true;
    } else {
        let mut position = 0;
        while position < source.len() && reader.flow == Flow::Go {
            position = reader.run(&input, position..source.len().min(position + STRIDE));
            pace::pause().await;
        }
    }
    if reader.is_skipping() {
        reader.add_barrier(source.len()..source.len() + 1);
    }
    reader.close_conditions();
    let (learned, other_wave) = reader.learn(known);
    reader.state.needs_full_reread = reader.is_past_limit || known.counts_registers || reader.scratch.used_distance;
    Reading { state, learned, other_wave }
}

impl Reader<'_> {
    fn start(&mut self, known: &Lookahead) {
        let text = self.state.symbols.intern(".text");
        self.add_section(text, ".text", Attributes { alignment: 4, ..Attributes::of_name(".text") });
        self.state.os = known.os;
        for (name, value) in &self.options.symbols {
            let symbol = self.state.symbols.intern(name);
            self.state.symbols.define(symbol, 0, Binding::Constant(*value));
        }
        for (name, is_wave64) in &known.kernels {
            let symbol = self.state.symbols.intern(name);
            self.state.symbols[symbol].is_wave64 = Some(*is_wave64);
        }
        self.lookahead = known.clone();
        self.target = self.options.target.or(known.target).or(self.options.default_target);
        self.set_wave_size(known.is_wave64);
        self.add_barrier(0..0);
    }

    /// Explaining an error is slow. If a later directive may change the target, skips encoding until the next pass.
    #[cold]
    pub(super) fn suspect_target(&mut self, statement: &Statement<'_>, target: Target) {
        if core::mem::take(&mut self.lookahead.may_skip_encoding) {
            let rest = &statement.input.text[statement.start..];
            self.skips_encoding = rest.contains(".amd_amdgpu_isa")
                || (target.processor().has_both_wave_sizes() && rest.contains(".amdhsa_wavefront_size32"));
        }
    }

    fn learn(&self, known: &Lookahead) -> (Lookahead, Option<bool>) {
        let mut learned =
            Lookahead { may_skip_encoding: known.may_skip_encoding && !self.skips_encoding, ..self.lookahead.clone() };
        if self.is_past_limit {
            return (learned, None);
        }
        let targets = self.state.barriers.iter().filter_map(|barrier| barrier.target);
        let was_other = [false, true].map(|is_wave64| targets.clone().any(|it| it.with_wave64(is_wave64) != it));
        let symbols = self.state.symbols.iter();
        let kernels: Vec<_> = symbols.filter_map(|symbol| Some((symbol.name.clone(), symbol.is_wave64?))).collect();
        let [has_wave32, has_wave64] = self.metadata_waves;
        let is_other = kernels.is_empty() && has_wave32 != has_wave64 && was_other[usize::from(has_wave64)];
        if kernels.iter().any(|kernel| was_other[usize::from(kernel.1)]) {
            learned.is_wave64 = Some(kernels[0].1);
            learned.kernels = kernels;
        }
        learned.os = known.os.or(self.state.os.filter(|&os| os != Os::Hsa && self.scratch.asked_for_os));
        learned.counts_registers |= self.scratch.used_register_count;
        (learned, is_other.then_some(has_wave64))
    }
}
