//! A page of LDS or of a buffer.

use super::pane::Pane;
use crate::state::{Action, Region, Run, RunAction, parse_address};
use crate::views::elements::{panel, paragraph, tag, text};
use crate::wording::count;
use wavebits_core::machine::{Format, Space, Touch};
use yew::prelude::*;

/// In bytes.
const PAGE: usize = 512;
const VALUES_A_ROW: usize = 4;
/// Rows stand in pairs unless a value has more characters.
const LONGEST_NARROW: usize = 8;

/// What the pane can show.
struct Extent {
    region: Region,
    name: String,
    address: u64,
    size: usize,
}

impl Extent {
    /// Where `touch` starts in it.
    fn offset(&self, touch: &Touch) -> Option<usize> {
        let offset = touch.address.checked_sub(self.address).filter(|&offset| offset < self.size as u64)?;
        (touch.space == if self.region == Region::Lds { Space::Lds } else { Space::Global }).then_some(offset as usize)
    }
}

fn extents(run: &Run) -> Vec<Extent> {
    let buffers = run.debugger.dispatch().buffers().enumerate().filter(|(_, buffer)| buffer.argument.is_some());
    let mut all = Vec::from_iter(buffers.map(|(index, buffer)| Extent {
        region: Region::Buffer(index),
        name: buffer.name.clone(),
        address: buffer.address,
        size: buffer.len(),
    }));
    let size = run.debugger.lds().len();
    all.extend((size > 0).then(|| Extent { region: Region::Lds, name: "LDS".into(), address: 0, size }));
    all
}

fn bits(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

/// `is_touched` takes the offset and the size of a value.
fn dump(bytes: &[u8], start: usize, format: Format, is_touched: &dyn Fn(usize, usize) -> bool) -> Html {
    let size = 4 * format.dwords() as usize;
    let mut rows = Vec::new();
    let longest = bytes.chunks(size).map(|value| format.show(bits(value)).len()).max();
    for (offset, bytes) in (start..).step_by(VALUES_A_ROW * size).zip(bytes.chunks(VALUES_A_ROW * size)) {
        let value = |(offset, bytes): (usize, &[u8])| {
            text(if is_touched(offset, size) { "mark" } else { "span" }, "", &format.show(bits(bytes)))
        };
        let values = (offset..).step_by(size).zip(bytes.chunks(size)).map(value);
        rows.push(tag("p", "", [text("small", "", &format!("{offset:04x}"))].into_iter().chain(values).collect()));
    }
    tag("div", if longest > Some(LONGEST_NARROW) { "dump wide" } else { "dump" }, rows)
}

impl Pane<'_> {
    pub(super) fn memory(&self, run: &Run) -> Html {
        let runs = &self.session.runs;
        let all = extents(run);
        let access = run.debugger.last().and_then(|effect| effect.access.as_ref());
        let touches = access.map_or(&[][..], |access| &access.touches);
        let chosen = runs.window.and_then(|(region, at)| Some((all.iter().find(|it| it.region == region)?, at)));
        let touched = || touches.iter().find_map(|touch| all.iter().find_map(|it| Some((it, it.offset(touch)?))));
        let Some((extent, offset)) = chosen.or_else(touched).or(all.first().map(|first| (first, 0))) else {
            return panel("panel memory", "Memory", vec![paragraph("muted", "This run has no buffer and no LDS.")]);
        };
        let region = extent.region;
        let start = offset.min(extent.size.saturating_sub(1)) / PAGE * PAGE;
        let range = start..extent.size.min(start + PAGE);
        let bytes = match region {
            Region::Lds => run.debugger.lds()[range.clone()].to_vec(),
            Region::Buffer(index) => {
                run.debugger.dispatch().buffers().nth(index).map(|it| it.read(range.clone())).unwrap_or_default()
            }
        };
        let format = runs
            .format()
            .unwrap_or_else(|| Format::guess(&Vec::from_iter(bytes.chunks(4).map(|dword| bits(dword) as u32))));
        let is_touched = |at: usize, size: usize| {
            touches.iter().any(|touch| {
                extent.offset(touch).is_some_and(|from| from < at + size && at < from + touch.size as usize)
            })
        };

        let choice = |other: &Extent| {
            self.dispatch.toggle(
                "small",
                &other.name,
                other.region == region,
                Action::Run(RunAction::Look(other.region, 0)),
            )
        };
        let go = move |typed: String| match parse_address(&typed) {
            Some(offset) => Action::Run(RunAction::Look(region, offset.try_into().unwrap_or(usize::MAX))),
            None => Action::Tell("The offset must be in hex, such as 0x200.".into()),
        };
        let tools = vec![
            tag("label", "", vec![text("span", "", "Offset"), self.field("Offset", &format!("{start:#x}"), "", go)]),
            self.button("small", "Previous", RunAction::Look(region, start.saturating_sub(PAGE))),
            self.button("small", "Next", RunAction::Look(region, range.end)),
            self.button("small", "Save", RunAction::Save(region)),
        ];
        let size = count(extent.size, "byte");
        let facts =
            format!("{size} at {:#x}, as {}. The last step touched what is underlined.", extent.address, format.name());
        let head = tag(
            "div",
            "spread",
            vec![tag("span", "tags regions", all.iter().map(choice).collect()), tag("span", "tags", tools)],
        );
        panel("panel memory", "Memory", vec![head, dump(&bytes, start, format, &is_touched), paragraph("hint", &facts)])
    }
}
