//! The figures of lanes, bytes and matrices, and the sentence about the cell that is pointed at.

mod message;
mod picture;
pub mod search;

use super::dispatch::Dispatch;
use super::elements::{paragraph, prose, tag, text};
use super::gauge::Gauge;
use crate::part::Part;
use crate::state::{Action, Subject};
use message::Message;
use std::rc::Rc;
use wavebits_core::explain::lanes::{Focus, Lanes, Picture, Report, Spot, pictures};
use yew::prelude::*;

/// The room that is assumed until it is measured, as for a print that cannot wait.
const USUAL_WIDTH: usize = 600;
/// Pictures of more pixels scroll in a box of their own, so that the panels below stay within reach.
const TALL: usize = 2400;
const ALL_LANES: u64 = u64::MAX;

#[derive(Properties)]
pub struct FiguresProps {
    /// Its explanation has `lanes`.
    pub subject: Rc<Subject>,
    pub pointed: Option<Part>,
    pub dispatch: Dispatch,
}

impl PartialEq for FiguresProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.subject, &other.subject) && self.pointed == other.pointed
    }
}

impl FiguresProps {
    fn lanes(&self) -> Option<&Lanes> {
        self.subject.explanation.lanes.as_deref()
    }
}

pub struct Figures {
    gauge: Gauge,
    width: usize,
    exec: u64,
    shows_registers: bool,
    pictures: Vec<Rc<Picture>>,
    /// It stays when the pointer leaves, so that the reader can scroll to what it lights.
    cursor: Option<(usize, usize)>,
    focus: Focus,
}

impl Figures {
    fn lay_out(&mut self, props: &FiguresProps) {
        let mut grids = props.lanes().map(|lanes| lanes.grids(self.exec)).unwrap_or_default();
        grids.retain(|grid| self.shows_registers || !grid.is_second_view);
        self.pictures = pictures(grids, self.width).into_iter().map(Rc::new).collect();
        self.point(props, self.cursor);
    }

    fn spot(&self) -> Option<Spot> {
        let (picture, cell) = self.cursor?;
        self.pictures.get(picture)?.grid.cells.get(cell)?.spot
    }

    fn point(&mut self, props: &FiguresProps, cursor: Option<(usize, usize)>) {
        self.cursor = cursor;
        self.focus =
            self.spot().zip(props.lanes()).map(|(spot, lanes)| lanes.focus(spot, self.exec)).unwrap_or_default();
    }

    /// Where the keys start in a picture: at the cell that is pointed at or lit, or else at the first.
    fn start(&self, picture: usize) -> usize {
        let cells = &self.pictures[picture].grid.cells;
        let cursor = self.cursor.filter(|cursor| cursor.0 == picture).map(|cursor| cursor.1);
        let lit = || cells.iter().position(|cell| cell.spot.is_some_and(|spot| self.focus.same.contains(&spot)));
        cursor.or_else(lit).or_else(|| cells.iter().position(|cell| cell.spot.is_some())).unwrap_or(0)
    }

    fn controls(&self, ctx: &Context<Self>, lanes: &Lanes, has_matrices: bool) -> Html {
        let button = |label: &str, message: Message| {
            html! { <button class="small" onclick={ctx.link().callback(move |_| message)}>{ label }</button> }
        };
        let mut buttons = Vec::new();
        if has_matrices {
            buttons.push(button(
                if self.shows_registers { "Hide registers" } else { "Show registers" },
                Message::ToggleRegisters,
            ));
            buttons.extend([button("Copy formulas", Message::CopyFormulas), button("Copy CSV", Message::CopyCsv)]);
        }
        if lanes.depends_on_exec() && self.exec != ALL_LANES {
            buttons.push(button("Make all lanes active", Message::ActivateAll));
        }
        tag("span", "controls", buttons)
    }

    fn figure(&self, ctx: &Context<Self>, index: usize) -> Html {
        let props = ctx.props();
        let grid = &self.pictures[index].grid;
        let operand = grid.rows.last().map_or(0, |row| row.operand);
        let is_lit = props.pointed == Some(Part::Operand(operand));
        let class = classes!(props.subject.palette.operand(operand).name(), is_lit.then_some("lit"));
        let title = html! { <span {class} data-link={Part::Operand(operand).attribute()}>{ &grid.title }</span> };
        let caption = tag("figcaption", "", vec![title, " ".into(), prose(&grid.caption)]);
        let view = picture::View {
            picture: &self.pictures[index],
            index,
            focus: &self.focus,
            subject: &props.subject,
            send: ctx.link().callback(|message| message),
        };
        tag("figure", "", vec![caption, view.draw()])
    }
}

impl Component for Figures {
    type Message = Message;
    type Properties = FiguresProps;

    fn create(ctx: &Context<Self>) -> Self {
        let mut this = Self {
            gauge: Gauge::default(),
            width: USUAL_WIDTH,
            exec: ALL_LANES,
            shows_registers: true,
            pictures: Vec::new(),
            cursor: None,
            focus: Focus::default(),
        };
        this.lay_out(ctx.props());
        this
    }

    fn changed(&mut self, ctx: &Context<Self>, old: &FiguresProps) -> bool {
        if ctx.props().lanes() != old.lanes() {
            self.cursor = None;
            self.lay_out(ctx.props());
        }
        true
    }

    fn update(&mut self, ctx: &Context<Self>, message: Message) -> bool {
        let props = ctx.props();
        let Some(lanes) = props.lanes() else { return false };
        let copy = |text, what| props.dispatch.send(Action::CopyText(text, what));
        match message {
            Message::Arrive(picture) | Message::Step(picture, _) | Message::Enter(picture)
                if picture >= self.pictures.len() =>
            {
                return false;
            }
            Message::Arrive(picture) => self.point(props, Some((picture, self.start(picture)))),
            Message::Step(picture, step) => {
                let cell = self.start(picture);
                self.point(props, Some((picture, self.pictures[picture].neighbour(cell, step).unwrap_or(cell))));
            }
            Message::Enter(picture) => {
                return Component::update(self, ctx, Message::Press(picture, self.start(picture)));
            }
            Message::Resized if [0, self.width].contains(&(self.gauge.width() as usize)) => return false,
            Message::Point(picture, cell) if self.cursor == Some((picture, cell)) => return false,
            Message::Press(picture, cell) if self.cursor == Some((picture, cell)) => {
                let Some(lane) = self.spot().and_then(Spot::lane) else { return false };
                self.exec ^= 1 << lane;
                self.lay_out(props);
            }
            Message::Point(picture, cell) | Message::Press(picture, cell) => self.point(props, Some((picture, cell))),
            Message::Clear => self.point(props, None),
            Message::Resized => {
                self.width = self.gauge.width() as usize;
                self.lay_out(props);
            }
            Message::ActivateAll => {
                self.exec = ALL_LANES;
                self.lay_out(props);
            }
            Message::ToggleRegisters => {
                self.shows_registers ^= true;
                self.cursor = None;
                self.lay_out(props);
            }
            Message::CopyFormulas => copy(lanes.formulas(), "the code"),
            Message::CopyCsv => {
                copy(
                    [Report::CSV_HEADER, &lanes.report().csv(props.subject.explanation.address)].concat(),
                    "the table",
                );
            }
        }
        true
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let Some(lanes) = ctx.props().lanes() else { return Html::default() };
        let formulas = lanes.formulas();
        let hint = match () {
            _ if !self.focus.text.is_empty() => Html::default(),
            _ if lanes.depends_on_exec() => {
                "Point at a lane, or use Tab and the arrow keys. A click or Enter turns it off or on.".into()
            }
            _ => "Point at a cell, or use Tab and the arrow keys.".into(),
        };
        let class = if self.focus.text.is_empty() { "readout" } else { "readout told" };
        let readout =
            html! { <p {class} role="status">{ tag("span", "muted", vec![hint]) }{ prose(&self.focus.text) }</p> };
        let mut parts = vec![
            self.gauge.view(),
            tag("div", "spread", vec![text("h2", "", lanes.title()), self.controls(ctx, lanes, !formulas.is_empty())]),
            paragraph("", &lanes.sentences().join(" ")),
        ];
        if !self.pictures.is_empty() {
            let starts: Vec<usize> = (0..self.pictures.len()).collect();
            let pairs = starts.chunk_by(|_, &next| self.pictures[next].is_beside);
            let pair = |pair: &[usize]| {
                tag(
                    "div",
                    if pair.len() > 1 { "pair" } else { "" },
                    pair.iter().map(|&index| self.figure(ctx, index)).collect(),
                )
            };
            let height: usize = pairs.clone().map(|pair| self.pictures[pair[0]].height).sum();
            parts.extend([
                readout,
                tag("div", if height > TALL { "pictures tall" } else { "pictures" }, pairs.map(pair).collect()),
            ]);
        }
        if !formulas.is_empty() {
            let code = html! { <pre tabindex="0">{ formulas }</pre> };
            parts.push(tag("details", "", vec![text("summary", "", "Index formulas"), code]));
        }
        tag("div", "lanes", parts)
    }

    fn rendered(&mut self, ctx: &Context<Self>, _: bool) {
        self.gauge.watch(ctx.link().callback(|()| Message::Resized));
    }
}
