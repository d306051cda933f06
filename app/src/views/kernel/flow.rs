//! Loops, calls and the flow graph.

use super::pane::Pane;
use crate::state::{Action, KernelAction};
use crate::views::elements::{panel, paragraph, row, shape, table, tag, text};
use crate::views::events::closest_number;
use crate::wording::count;
use wavebits_core::analysis::{Loop, Mix};
use wavebits_core::explain::{FlowChart, Node};
use yew::prelude::*;

/// How many blocks, loops or jumps are drawn: those around the cursor.
const MOST_SHOWN: usize = 100;

/// The part of `count` things that holds `here`. It moves in steps, so that a click seldom moves the picture.
fn window(here: usize, count: usize) -> std::ops::Range<usize> {
    let step = MOST_SHOWN / 2;
    let start = (here.saturating_sub(step / 2) / step * step).min(count.saturating_sub(MOST_SHOWN));
    start..count.min(start + MOST_SHOWN)
}

fn remainder(shown: &std::ops::Range<usize>, all: usize, thing: &str) -> Html {
    let message = format!("These are the {} around the cursor, of {}.", shown.len(), count(all, thing));
    paragraph("muted", if shown.len() < all { &message } else { "" })
}

fn go_to(event: &Event) -> Option<Action> {
    Some(Action::GoTo(closest_number(event, "data-line")? as usize))
}

impl Pane<'_> {
    pub(super) fn flow(&self) -> Vec<Html> {
        let analysis = &self.current.analysis;
        let jumps = &analysis.report.jumps;
        let block = analysis.block_of(self.current.step);
        let mut panels = vec![self.loops(block)];
        if !jumps.is_empty() {
            let shown = window(jumps.partition_point(|jump| jump.at.line <= Some(self.session.line())), jumps.len());
            let rows = jumps[shown.clone()]
                .iter()
                .map(|jump| tag("li", "", vec![self.link(jump.at), format!(" {}", jump.describe()).into()]));
            let parts = vec![tag("ul", "", rows.collect()), remainder(&shown, jumps.len(), "jump")];
            panels.push(panel("panel wide jumps", "Calls and long jumps", parts));
        }
        panels.push(self.graph(block));
        panels
    }

    fn loops(&self, block: usize) -> Html {
        let loops = &self.current.analysis.report.loops;
        if loops.is_empty() {
            return panel("panel wide loops", "Loops", vec![paragraph("muted", "There are none.")]);
        }
        let kinds =
            Vec::from_iter((0..Mix::KINDS.len()).filter(|&kind| loops.iter().any(|it| it.mix.counts()[kind] > 0)));
        let headings =
            ["Header", "Depth", "Bytes", "All"].into_iter().chain(kinds.iter().map(|&kind| Mix::KINDS[kind].1));
        let line = |it: &Loop| {
            let numbers = [it.depth, it.bytes, it.instructions]
                .into_iter()
                .chain(kinds.iter().map(|&kind| it.mix.counts()[kind]));
            let cells = numbers.map(|number| text("td", "", &number.to_string()));
            row([tag("th", "", vec![self.link(it.start)])].into_iter().chain(cells).collect())
        };
        let shown = window(loops.partition_point(|it| it.header < block), loops.len());
        let rows = table("figures", &Vec::from_iter(headings), loops[shown.clone()].iter().map(line).collect());
        panel(
            "panel wide loops",
            "Loops",
            vec![tag("div", "scrolls", vec![rows]), remainder(&shown, loops.len(), "loop")],
        )
    }

    fn graph(&self, here: usize) -> Html {
        let report = &self.current.analysis.report;
        let shown = window(here, report.blocks.len());
        let chart = FlowChart::new(report, shown.clone());
        let [width, height] = FlowChart::BOX.map(|length| length.to_string());
        let arrows = chart.arrows.iter().map(|arrow| {
            shape("path", if arrow.ends.contains(&here) { "current" } else { "" }, &[("d", &arrow.path)], Vec::new())
        });
        let node = |node: &Node| {
            let frame = [("width", &*width), ("height", &height), ("fill-opacity", node.tint)];
            let parts = vec![
                shape("rect", if node.is_unknown { "unknown" } else { "" }, &frame, Vec::new()),
                shape("text", "title", &[("x", "8"), ("y", "16")], vec![node.title.as_str().into()]),
                shape("text", "detail", &[("x", "8"), ("y", "31")], vec![node.detail.as_str().into()]),
            ];
            let line = (report.blocks[node.block].start.line.unwrap_or(1) - 1).to_string();
            let place = format!("translate({} {})", chart.left, node.top);
            let attributes = [("transform", &*place), ("data-line", &line), ("role", "button"), ("tabindex", "0")];
            shape("g", if node.block == here { "current" } else { "" }, &attributes, parts)
        };
        let size = format!("0 0 {} {}", chart.width, chart.height);
        let attributes =
            [("viewBox", &*size), ("width", &chart.width.to_string()), ("role", "group"), ("aria-label", "Flow graph")];
        let picture = shape("svg", "", &attributes, arrows.chain(chart.nodes.iter().map(node)).collect());
        let onkeydown = self.dispatch.maybe(|event: &KeyboardEvent| {
            go_to(event).filter(|_| matches!(&*event.key(), "Enter" | " ")).inspect(|_| event.prevent_default())
        });
        let picture = html! { <div class="chart" onclick={self.dispatch.maybe(|event: &MouseEvent| go_to(event))} {onkeydown}>{ picture }</div> };
        let saving = [("Save as SVG", false), ("Save as DOT", true)]
            .map(|(label, as_dot)| self.button("small", label, KernelAction::SaveGraph { as_dot }));
        panel(
            "panel wide graph",
            "Blocks",
            vec![tag("div", "tags", saving.into()), remainder(&shown, report.blocks.len(), "block"), picture],
        )
    }
}
