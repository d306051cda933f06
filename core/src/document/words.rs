//! Descriptors and hardware registers in a document: as its whole text, or behind its instructions.

use super::{Document, Item, Source, TargetSource};
use crate::analysis::{self, Constants, Function, Known};
use crate::code::item::{Extent, Items};
use crate::code::{Image, ItemKind, WordKind};
use crate::codec::{Instruction, Register};
use crate::explain::{Explanation, Wave, decoded, wave};
use crate::formats::paste::Paste;
use crate::formats::paste::wave::WaveState;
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
    pub waves: OnceCell<Vec<(WaveState, Option<usize>)>>,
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
