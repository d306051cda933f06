//! A document whose bytes are the truth.

use super::assembly::Assembly;
use super::{Options, arrays, mismatch, waves, words};
use crate::asm::{self, Program};
use crate::code::marks::{self, Pragma};
use crate::code::{Image, Shape};
use crate::formats::fit::{self, Fit};
use crate::formats::paste::{self, Assembled, Earlier, Layout, Paste};
use crate::isa::LONGEST;
use crate::sorting::CompactSort;
use crate::syntax::Lines;
use crate::syntax::{Diagnostic, DiagnosticKind, Level};
use alloc::{format, vec, vec::Vec};
use core::{cell::OnceCell, ops::Range};

#[derive(Clone)]
pub(super) struct Machine {
    pub paste: Paste,
    /// About the lines of a listing whose text is not what their bytes read as.
    pub mismatches: Vec<Diagnostic>,
    pub names_target: bool,
}

impl Machine {
    pub async fn new(text: &str, lines: &Lines, layout: Layout, options: &Options) -> Self {
        let mut machine = Self::read(text, layout, options, None).await;
        machine.mismatches = mismatch::check(text, lines, &mut (0..lines.count()), layout, &machine.paste).await;
        machine
    }

    pub async fn of_image(mut image: Image) -> Self {
        image.symbols.iter_mut().for_each(|symbol| symbol.origin = 0);
        Self::of_paste(Paste { image, offsets: vec![0], faults: Vec::new(), plain: vec![None] }, true).await
    }

    async fn read(text: &str, layout: Layout, options: &Options, earlier: Option<Earlier<'_>>) -> Self {
        let (mut paste, names_target) = match layout.shape {
            Shape::Listing => read_listing(text, layout, options, earlier).await,
            _ => read_hex(text, layout, options, earlier).await,
        };
        if let Some(kind) = options.read_as {
            words::find_items(&mut paste, kind);
            return Self { paste, mismatches: Vec::new(), names_target };
        }
        if layout.is_wave_dump() {
            waves::excuse_missing_code(&mut paste, text);
        }
        Self::of_paste(paste, names_target).await
    }

    async fn of_paste(mut paste: Paste, names_target: bool) -> Self {
        let mut line = 0;
        let origin = |offset| {
            line += paste.offsets[line + 1..].iter().take_while(|&&start| start <= offset).count();
            line
        };
        paste.image.find_items(origin).await;
        Self { paste, mismatches: Vec::new(), names_target }
    }

    /// Follows an edit that replaced the lines `old` and left `text`. Plain lines elsewhere are not read again.
    pub async fn edit(&mut self, old: Range<usize>, text: &str, lines: &Lines, layout: Layout, options: &Options) {
        let new_end = old.end + lines.count() - self.paste.offsets.len();
        let earlier = Earlier { paste: &self.paste, first: old.start, old_end: old.end, new_end };
        let mut new = Self::read(text, layout, options, Some(earlier)).await;
        let paste = &new.paste;
        // What agreed for one target may not for another.
        let mut regions = self.paste.image.regions.iter().chain(&paste.image.regions);
        let target = paste.image.target();
        let is_retargeted = regions.any(|region| region.target != target);
        // An instruction on a line before the edit may reach into it.
        let reach = paste.offsets[old.start].saturating_sub(LONGEST);
        let near = paste.offsets.partition_point(|&start| start < reach)..new_end;
        let is_stale = |line: &usize| is_retargeted || near.contains(line) || paste.plain[*line].is_none();
        let mut mismatches = core::mem::take(&mut self.mismatches);
        mismatches.retain_mut(|kept| {
            let was_replaced = old.contains(&kept.line);
            kept.line = if kept.line < old.end { kept.line } else { kept.line + new_end - old.end };
            !was_replaced && !is_stale(&kept.line)
        });
        mismatches.extend(mismatch::check(text, lines, &mut (0..lines.count()).filter(is_stale), layout, paste).await);
        mismatches.compact_sort_by_key(|mismatch| mismatch.line);
        new.mismatches = mismatches;
        *self = new;
    }
}

/// Also returns whether the text names its target.
async fn read_hex(text: &str, layout: Layout, options: &Options, earlier: Option<Earlier<'_>>) -> (Paste, bool) {
    let comment = text.lines().take(4).find(|line| matches!(Pragma::read(line), Some(Pragma::Target(_))));
    let named = comment.map(|line| asm::assemble(line, options)).filter(Program::names_target);
    let target = named.as_ref().and_then(Program::target).or(options.given_target());
    let provisional = target.unwrap_or_else(|| fit::best(&|_| 0));
    let mut paste = paste::collect(text, layout, provisional, options.base_in(text), earlier, Assembled::nothing).await;
    if target.is_none() {
        let best = match options.array.as_ref().filter(|_| layout.array.is_some()) {
            Some(name) => arrays::suggest(name, &paste.image.bytes),
            None => fit::best(&|target| Fit::of(target, &paste.image.bytes).score()),
        };
        paste.image.retarget(&|_| best);
    }
    if let Some(name) = options.array.as_ref().filter(|_| paste.image.bytes.is_empty() && paste.faults.is_empty()) {
        paste.faults.push(*Diagnostic::error(DiagnosticKind::Symbol, 0..0, format!("the text has no array `{name}`")));
    }
    (paste, named.is_some())
}

/// The assembler fills in what a listing's bytes leave open: fixups, padding, lines without bytes, and the target.
async fn read_listing(text: &str, layout: Layout, options: &Options, earlier: Option<Earlier<'_>>) -> (Paste, bool) {
    let cell = OnceCell::new();
    let cell = &cell;
    let program = async || match cell.get() {
        Some(program) => program,
        None => {
            let program = Assembly::new(text, layout, options).await.program;
            cell.get_or_init(|| program)
        }
    };
    let may_name_target = text.contains(marks::LEAD[2..].trim_end()) || text.contains(".amd");
    // Then every line has to be asked for its target.
    let earlier = earlier.filter(|_| !may_name_target);
    let target = match options.given_target().filter(|_| !may_name_target) {
        Some(target) => target,
        None => {
            let program = program().await;
            program.target().unwrap_or(program.code().target())
        }
    };
    let answer = async |line, lacks_bytes| match lacks_bytes || may_name_target {
        true => assembled(program().await, line, lacks_bytes),
        false => Assembled::default(),
    };
    let paste = paste::collect(text, layout, target, options.base_in(text), earlier, answer).await;
    (paste, cell.get().is_some_and(Program::names_target))
}

fn assembled(program: &Program, line: usize, lacks_bytes: bool) -> Assembled<'_> {
    let mut items = program.items_on(line).filter_map(|index| program.code().item(index));
    let mut items = items.by_ref().filter(|item| item.is_in_code()).peekable();
    let target = items.peek().map(|item| item.target());
    if !lacks_bytes {
        return Assembled { target, ..Assembled::default() };
    }
    let error = program.diagnostics_on(line).find(|diagnostic| diagnostic.level == Level::Error);
    Assembled { items: items.collect(), target, error }
}
