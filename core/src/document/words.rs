//! Descriptors and hardware registers in a document: as its whole text, behind its instructions, or in a wave dump.

use super::{Document, Item, Source, TargetSource};
use crate::analysis::{self, Constants, Function, Known};
use crate::code::item::{Extent, Items};
use crate::code::{Image, ItemKind, WordKind};
use crate::codec::{Instruction, Register};
use crate::explain::{Explanation, Wave, decoded, wave};
use crate::formats::paste::wave::WaveState;
use crate::formats::paste::{self, Paste, line::Cause, marker};
use crate::syntax::{Diagnostic, DiagnosticKind, Level};
use alloc::{format, string::String, vec::Vec};
use core::cell::{OnceCell, RefCell};

/// What has been worked out so far. An edit clears it.
#[derive(Clone, Default)]
pub(super) struct Memo {
    functions: OnceCell<Vec<Function>>,
    /// Those of the function at this index, which was the last to be asked for.
    constants: RefCell<Option<(usize, Constants)>>,
    /// Each with the item at which it stands.
    waves: OnceCell<Vec<(WaveState, Option<usize>)>>,
}

/// Cuts the bytes of `paste` into items of one kind, and reports what stops that.
pub(super) fn find_items(paste: &mut Paste, kind: WordKind) {
    let processor = paste.image.target().processor();
    let size = paste.image.bytes.len();
    let rest = size % kind.size();
    let error = |message| *Diagnostic::error(DiagnosticKind::Syntax, 0..usize::MAX, message);
    for fault in paste.faults.iter_mut().filter(|fault| fault.help.is_none()) {
        fault.help = Some(format!("the text is read as `{}`, so it must be dwords in hex", kind.name()));
    }
    let mut fault = None;
    if !kind.is_on(processor) {
        let [message, help] = kind.absence(processor);
        fault = Some(Diagnostic { line: paste.line_at(0), help: Some(help), ..error(message) });
    } else if rest > 0 && !kind.is_whole(size) {
        let has = if rest.is_multiple_of(4) {
            format!("{} of its {} dwords", rest / 4, kind.size() / 4)
        } else {
            format!("{rest} of its {} bytes", kind.size())
        };
        fault = Some(Diagnostic {
            line: paste.line_at(size - 1),
            ..error(format!(
                "this {} has only {has}",
                if kind.is_register() { "register".into() } else { kind.title() }
            ))
        });
    }
    if let Some(fault) = fault {
        paste.faults.insert(paste.faults.partition_point(|other| other.line <= fault.line), fault);
    }
    let item = |offset: usize| Extent {
        offset: offset as u32,
        size: kind.size().min(size - offset) as u32,
        origin: paste.line_at(offset) as u32,
        kind: ItemKind::Data,
    };
    paste.image.items =
        Items::new((0..size).step_by(kind.size()).filter(|_| kind.is_on(processor)).map(item).collect());
}

/// A dump with status words has something to explain even without its code.
pub(super) fn excuse_missing_code(paste: &mut Paste, text: &str) {
    if paste.image.bytes.is_empty() && paste::wave::read(text).iter().any(|wave| !wave.hardware.is_empty()) {
        let message = Cause::WaveState.message("");
        paste.faults.iter_mut().filter(|fault| fault.message == message).for_each(|fault| fault.level = Level::Warning);
    }
}

impl Document {
    /// As [`from_image`](Self::from_image), with raw bytes read as `kind`. A code object gives its kernel descriptors.
    pub fn of_words(image: Image, kind: WordKind) -> Result<Self, String> {
        let is_object = image.linkage.header.is_some() || !image.symbols.is_empty();
        let mut document = Self::from_image(image);
        document.options.read_as = Some(kind);
        let Source::Machine(machine) = &mut document.source else { return Ok(document) };
        if !is_object {
            find_items(&mut machine.paste, kind);
            return Ok(document);
        }
        let image = &mut machine.paste.image;
        let firsts = image.items().filter(|item| kind == WordKind::KERNEL && matches!(item.descriptor(), Some((_, 0))));
        let all =
            Vec::from_iter(firsts.map(|item| Extent { size: kind.size() as u32, ..image.items.all[item.index()] }));
        if all.is_empty() {
            return Err(format!("this is a code object, and holds no {}", kind.title()));
        }
        image.items = Items::new(all);
        Ok(document)
    }

    /// The kind that its items are, if the options make them descriptors or hardware registers.
    pub fn word_kind(&self) -> Option<WordKind> {
        self.options.read_as
    }

    /// Whether it shows descriptors or hardware registers, which cannot be read without a target, and nothing names one.
    pub fn lacks_target_for_words(&self) -> bool {
        let has_status = || self.item_count() == 0 && self.wave_states().iter().any(|wave| !wave.0.hardware.is_empty());
        self.target_source() == TargetSource::Guess && (self.word_kind().is_some() || has_status())
    }

    /// Whether more of its lines are unreadable than hold dwords, as when code is read as a descriptor.
    pub fn holds_no_words(&self) -> bool {
        self.count(Level::Error) > self.bytes().len() / 4
    }

    /// The item whose bytes are written on `line`, if it is a descriptor that starts on an earlier one.
    pub fn words_around(&self, line: usize) -> Option<Item<'_>> {
        let starting = self.items_on(line);
        self.item(starting.start.checked_sub(1)?).filter(|_| self.word_kind().is_some() && starting.is_empty())
    }

    fn wave_states(&self) -> &[(WaveState, Option<usize>)] {
        self.memo.waves.get_or_init(|| {
            let states = if self.layout.is_wave_dump() { paste::wave::read(&self.text) } else { Vec::new() };
            let items = Vec::from_iter(states.iter().map(|state| self.item_of_wave(state)));
            states.into_iter().zip(items).collect()
        })
    }

    /// The instruction that is marked among a wave's lines, or else the one at its program counter.
    fn item_of_wave(&self, state: &WaveState) -> Option<usize> {
        let lines = &state.lines;
        let text = &self.text[self.lines.span(lines.start).start..self.lines.span(lines.end - 1).end];
        let marked = marker::line(text).and_then(|line| self.items_on(lines.start + line).next());
        let mut items = self.items_on(lines.start).start..self.items_on(lines.end - 1).end;
        marked.or_else(|| items.find(|&index| self.item(index).map(Item::address) == state.pc()))
    }

    /// The first line at which a wave of a dump stands.
    pub(super) fn line_of_first_wave(&self) -> Option<usize> {
        self.wave_states().iter().find_map(|(_, item)| Some(self.item((*item)?)?.line()))
    }

    /// The waves of a dump that shows no instruction for them, each after its first line. Any other wave is part of
    /// its instruction's explanation.
    pub fn waves_without_code(&self) -> impl Iterator<Item = (usize, Wave)> {
        let waves = self.wave_states().iter().filter(|(_, item)| item.is_none());
        waves.map(|(state, _)| (state.lines.start, Wave::new(state, self.target(), None)))
    }

    fn wave_state_on(&self, line: usize) -> Option<&(WaveState, Option<usize>)> {
        let waves = self.wave_states();
        waves.get(waves.partition_point(|(state, _)| state.lines.start <= line).saturating_sub(1))
    }

    /// The item at which the wave stands whose registers `line` is among.
    pub fn item_of_wave_on(&self, line: usize) -> Option<Item<'_>> {
        self.item(self.wave_state_on(line)?.1?)
    }

    /// The wave whose registers `line` is among, if the dump shows no instruction for it.
    pub fn wave_without_code_on(&self, line: usize) -> Option<Wave> {
        let (state, _) = self.wave_state_on(line).filter(|(_, item)| item.is_none())?;
        Some(Wave::new(state, self.target(), None))
    }
}

impl Item<'_> {
    /// Adds the hardware register or the descriptors that `instruction` uses, and the wave that stands at it.
    pub(super) fn add_words(self, instruction: &Instruction, explanation: &mut Explanation) {
        let state = self.document.wave_state_on(self.line()).filter(|(_, item)| *item == Some(self.index()));
        let state = state.map(|(state, _)| state);
        if state.is_some() || Constants::are_kept_for(instruction) {
            explanation.words = decoded::used_by(instruction, &|register| {
                let dumped = state.map(|state| wave::scalar(state, register)).filter(|known| known.mask != 0);
                dumped.unwrap_or_else(|| self.constant(register))
            });
        }
        let setting = if state.is_some() { self.bank_setting() } else { 0 };
        explanation.wave = state.map(|it| Wave::new(it, self.target(), Some(&instruction.with_vgpr_msb(setting))));
    }

    fn constant(self, register: Register) -> Known {
        let image = self.document.code();
        let memo = &self.document.memo;
        let offset = self.code.extent().start;
        let functions = memo.functions.get_or_init(|| analysis::functions(image));
        let index = functions.partition_point(|function| function.bytes.end <= offset);
        let Some(function) = functions.get(index) else { return Known::default() };
        let mut last = memo.constants.borrow_mut();
        last.take_if(|last| last.0 != index);
        last.get_or_insert_with(|| (index, Constants::new(image, function))).1.get(offset, register)
    }
}
