//! Vector registers and masks, with a column for each lane. One cell at a time has the focus, and can be edited.

use crate::state::{Action, RunAction};
use crate::views::dispatch::Dispatch;
use crate::views::elements::{shape, tag, text};
use crate::views::events::{closest_number, input_value};
use crate::views::field::Field;
use crate::views::gauge::Gauge;
use wasm_bindgen::JsCast;
use wavebits_core::machine::{Row, RowKind};
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

/// In pixels, as `www/styles/run.css` sets them: a character, what a cell has around its text, and the rows' names.
const CHARACTER: f32 = 6.95;
const PADDING: f32 = 5.0;
const NAMES: f32 = 104.0;

/// A row, as it is drawn.
#[derive(Clone, PartialEq)]
pub struct Entry {
    pub row: Row,
    /// The class that gives it its operand's colour.
    pub colour: &'static str,
    /// Whether its values are those from before the last step.
    pub is_before: bool,
}

impl Entry {
    /// Sets a lane, or all of them.
    pub fn edit(&self, lane: Option<u32>, typed: &str) -> Action {
        match self.row.preset(lane, typed) {
            Ok(preset) => Action::Run(RunAction::Edit { preset: preset.to_string(), is_before: self.is_before }),
            Err(why) => Action::Tell(format!("{} stays as it is: {why}.", self.row.name)),
        }
    }

    /// Its letter in the pseudocode, its register and its format.
    pub fn name(&self) -> Vec<Html> {
        let row = &self.row;
        let arrow = if row.is_result { text("span", "arrow", "←") } else { Html::default() };
        vec![text("i", "", row.letter), text("b", "", &row.name), arrow, text("small", "", row.format_name())]
    }

    pub fn label(&self) -> String {
        format!("{}{}", self.row.name, if self.is_before { " before the step" } else { "" })
    }
}

#[derive(Properties, PartialEq)]
pub struct SheetProps {
    pub entries: Vec<Entry>,
    pub lanes: u32,
    pub exec: u64,
    pub dispatch: Dispatch,
}

pub enum Message {
    Resized,
    Click(Option<u32>),
    Key(KeyboardEvent),
    Commit(String),
}

#[derive(Default)]
pub struct Sheet {
    root: NodeRef,
    gauge: Gauge,
    width: i32,
    /// The cell that Tab reaches, counted along the rows.
    cursor: u32,
    takes_focus: bool,
    /// Whether the last key was Enter. A cell is also committed when the focus leaves it, and must then let it go.
    is_entering: bool,
}

impl SheetProps {
    fn cell_count(&self) -> u32 {
        self.entries.len() as u32 * self.lanes
    }

    /// The entry and the lane of a cell.
    fn at(&self, cell: u32) -> Option<(&Entry, u32)> {
        Some((self.entries.get((cell / self.lanes) as usize)?, cell % self.lanes))
    }
}

impl Sheet {
    /// How many lanes fit side by side.
    fn band(&self, props: &SheetProps) -> u32 {
        let lengths = props.entries.iter().flat_map(|entry| (0..props.lanes).map(|lane| entry.row.text(lane).len()));
        let cell = lengths.max().unwrap_or(0).max(2) as f32 * CHARACTER + PADDING;
        let room = if self.width > 0 { self.width as f32 } else { 600.0 } - NAMES;
        1 << ((room / cell) as u32).clamp(1, props.lanes).ilog2()
    }

    fn cell(&self, ctx: &Context<Self>, cell: u32, entry: &Entry, lane: u32) -> Html {
        let row = &entry.row;
        let value = row.text(lane);
        let was = row.was(lane);
        let class = match row.kind {
            RowKind::Mask if value == "1" && was.is_some() => "on changed",
            RowKind::Mask if value == "1" => "on",
            _ if was.is_some() => "changed",
            RowKind::Lanes if ctx.props().exec >> lane & 1 == 0 => "off",
            _ => "",
        };
        let label = || format!("{}, lane {lane}", entry.label());
        let content = match row.kind {
            _ if cell != self.cursor => value.into(),
            RowKind::Lanes if row.is_editable() => {
                html! { <Field {value} label={label()} oncommit={ctx.link().callback(Message::Commit)} /> }
            }
            _ => shape("button", "", &[("aria-label", &format!("{}: {value}", label()))], vec![value.into()]),
        };
        let title = was.map(|was| format!("was {was}"));
        html! { <td {class} {title} data-cell={cell.to_string()}>{ content }</td> }
    }

    fn table(&self, ctx: &Context<Self>, lanes: std::ops::Range<u32>) -> Html {
        let props = ctx.props();
        let numbers = lanes.clone().map(|lane| text("th", "", &lane.to_string()));
        let head = tag("tr", "", [text("th", "", "lane")].into_iter().chain(numbers).collect());
        let line = |(index, entry): (u32, &Entry)| {
            let name = shape("th", entry.colour, &[("scope", "row")], vec![tag("span", "name", entry.name())]);
            let cells = lanes.clone().map(|lane| self.cell(ctx, index * props.lanes + lane, entry, lane));
            let class = match entry.row.kind {
                RowKind::Mask if entry.row.is_result => "mask result",
                RowKind::Mask => "mask",
                _ if entry.row.is_result => "result",
                _ => "",
            };
            tag("tr", class, [name].into_iter().chain(cells).collect())
        };
        let body = (0..).zip(&props.entries).map(line).collect();
        tag("table", "", vec![tag("thead", "", vec![head]), tag("tbody", "", body)])
    }

    fn press(&mut self, ctx: &Context<Self>, event: &KeyboardEvent) -> Option<()> {
        let props = ctx.props();
        let (entry, lane) = props.at(self.cursor)?;
        let input = event.target()?.dyn_into::<HtmlInputElement>().ok();
        // Once the user types, the left and right arrows move within the text.
        let is_typing = input.as_ref().is_some_and(|input| input.value() != entry.row.text(lane));
        let band = self.band(props);
        let rows = props.cell_count() - props.lanes;
        self.cursor = match &*event.key() {
            "ArrowLeft" if !is_typing => self.cursor - u32::from(lane > 0),
            "ArrowRight" if !is_typing => self.cursor + u32::from(lane + 1 < props.lanes),
            "ArrowUp" if !is_typing && self.cursor >= props.lanes => self.cursor - props.lanes,
            "ArrowUp" if !is_typing && lane >= band => self.cursor + rows - band,
            "ArrowDown" if !is_typing && self.cursor < rows => self.cursor + props.lanes,
            "ArrowDown" if !is_typing && lane + band < props.lanes => lane + band,
            "Escape" if is_typing => {
                input?.set_value(&entry.row.text(lane));
                self.cursor
            }
            "Enter" if event.shift_key() && input.is_some() => {
                props.dispatch.send(entry.edit(None, &input_value(event)));
                input?.set_value(&entry.row.text(lane));
                self.cursor
            }
            _ => return None,
        };
        event.prevent_default();
        Some(())
    }
}

impl Component for Sheet {
    type Message = Message;
    type Properties = SheetProps;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, ctx: &Context<Self>, _: &SheetProps) -> bool {
        if self.cursor >= ctx.props().cell_count() {
            self.cursor = 0;
        }
        true
    }

    fn update(&mut self, ctx: &Context<Self>, message: Message) -> bool {
        let props = ctx.props();
        match message {
            Message::Resized => return std::mem::replace(&mut self.width, self.gauge.width()) != self.width,
            Message::Click(cell) => {
                let Some((cell, (entry, lane))) = cell.and_then(|cell| Some((cell, props.at(cell)?))) else {
                    return false;
                };
                if entry.row.kind == RowKind::Mask {
                    props.dispatch.send(entry.edit(Some(lane), if entry.row.text(lane) == "1" { "0" } else { "1" }));
                }
                self.takes_focus = std::mem::replace(&mut self.cursor, cell) != cell;
            }
            Message::Key(event) => {
                self.is_entering = event.key() == "Enter";
                self.takes_focus = self.press(ctx, &event).is_some();
            }
            Message::Commit(typed) => {
                let Some((entry, lane)) = props.at(self.cursor) else { return false };
                props.dispatch.send(entry.edit(Some(lane), &typed));
                self.takes_focus = std::mem::take(&mut self.is_entering);
            }
        }
        self.takes_focus
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let props = ctx.props();
        let band = self.band(props);
        let tables = (0..props.lanes / band).map(|index| self.table(ctx, index * band..(index + 1) * band));
        let onclick = ctx.link().callback(|event: MouseEvent| Message::Click(closest_number(&event, "data-cell")));
        html! {
            <div class="sheet" ref={&self.root} {onclick} onkeydown={ctx.link().callback(Message::Key)}>
                { self.gauge.view() }
                { tag("div", "bands", tables.collect()) }
            </div>
        }
    }

    fn rendered(&mut self, ctx: &Context<Self>, _: bool) {
        self.gauge.watch(ctx.link().callback(|()| Message::Resized));
        let root = self.root.cast::<Element>().filter(|_| std::mem::take(&mut self.takes_focus));
        if let Some(control) = root.and_then(|root| root.query_selector("input, button").ok()?) {
            _ = control.unchecked_ref::<HtmlElement>().focus();
            control.dyn_ref::<HtmlInputElement>().inspect(|input| input.select());
        }
    }
}
