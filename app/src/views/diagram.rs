//! The bit diagram: a row a dword, with a ruler, and each field's name, bits and meaning.

use super::dispatch::Dispatch;
use super::events::closest_number;
use super::gauge::Gauge;
use crate::part::Part;
use crate::state::Action;
use wasm_bindgen::prelude::*;
use wavebits_core::explain::Field;
use wavebits_core::explain::diagram::{Cell, Colour, Row, layout};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// Below this many pixels, 32 columns have too little room for the names that `layout` lays flat.
const WIDE: i32 = 550;

#[derive(Properties, PartialEq)]
pub struct DiagramProps {
    pub fields: Vec<Field>,
    /// One for each field.
    pub colours: Vec<Colour>,
    /// For each field, whether it is pointed at.
    #[prop_or_default]
    pub lit: Vec<bool>,
    /// Takes the bits that are clicked. Without it, they are plain text.
    #[prop_or_default]
    pub dispatch: Option<Dispatch>,
    /// Whether this is a format, in which only the fixed bits have values.
    #[prop_or_default]
    pub blank: bool,
    /// Whether the fields are the inspected instruction's, and so can be pointed at.
    #[prop_or(true)]
    pub linked: bool,
}

pub enum Message {
    Resized,
    Focused(u32),
}

pub struct Diagram {
    gauge: Gauge,
    columns: u32,
    /// The one bit that Tab stops at.
    stop: u32,
}

impl Diagram {
    fn cell(props: &DiagramProps, cell: &Cell) -> Html {
        let field = &props.fields[cell.field];
        let lit = props.lit.get(cell.field) == Some(&true);
        let class =
            classes!("cell", format!("w{}", cell.width()), props.colours[cell.field].name(), lit.then_some("lit"));
        html! {
            <div {class} data-link={props.linked.then(|| Part::Field(cell.field).attribute())}>
                <div class="ruler">
                    if cell.width() > 1 { <span>{ cell.shows_hi().then_some(cell.hi) }</span> }
                    <span>{ cell.lo }</span>
                </div>
                <div class="box">
                    <span class={if cell.sideways { "name sideways" } else { "name" }}>{ field.name }</span>
                    if !props.blank { <span class="meaning">{ &cell.caption }</span> }
                </div>
            </div>
        }
    }

    fn bit(&self, props: &DiagramProps, cell: &Cell, bit: u32) -> Html {
        let set = cell.value >> (bit - cell.lo) & 1 == 1;
        let (class, digit) = if set { ("bit set", "1") } else { ("bit", "0") };
        let link = props.linked.then(|| Part::Field(cell.field).attribute());
        if props.dispatch.is_none() {
            let known = !props.blank || props.colours[cell.field] == Colour::Encoding;
            return html! { <span {class} data-link={link}>{ if known { digit } else { "" } }</span> };
        }
        let stop = self.stop.min(props.fields.last().map_or(0, |field| field.hi));
        html! {
            <button {class} data-link={link} data-bit={bit.to_string()} tabindex={if bit == stop { "0" } else { "-1" }}
                aria-label={format!("Bit {bit}, {}: {digit}", props.fields[cell.field].name)}>{ digit }</button>
        }
    }

    fn row(&self, props: &DiagramProps, row: &Row) -> Html {
        let gap = (row.gap > 0).then(|| html! { <span class={format!("w{}", row.gap)} /> });
        let bits = row.cells.iter().flat_map(|cell| (cell.lo..=cell.hi).rev().map(move |bit| (cell, bit)));
        html! {
            <div class="dword" key={row.cells[0].hi / self.columns}>
                <div class="cells">{ gap.clone() }{ for row.cells.iter().map(|cell| Self::cell(props, cell)) }</div>
                <div class="bits">{ gap }{ for bits.map(|(cell, bit)| self.bit(props, cell, bit)) }</div>
            </div>
        }
    }
}

/// Moves the focus as an arrow key asks.
fn step(event: &KeyboardEvent, columns: u32) -> Option<()> {
    let bit = closest_number(event, "data-bit")?;
    // Where a dword takes two rows, its high half comes first.
    let swap = columns % 32;
    let next = match event.key().as_str() {
        "ArrowLeft" => bit + 1,
        "ArrowRight" => bit.wrapping_sub(1),
        "ArrowDown" => ((bit ^ swap) + columns) ^ swap,
        "ArrowUp" => (bit ^ swap).wrapping_sub(columns) ^ swap,
        _ => return None,
    };
    event.prevent_default();
    let diagram = event.target_dyn_into::<Element>()?.closest(".diagram").ok()??;
    diagram.query_selector(&format!("[data-bit='{next}']")).ok()??.unchecked_into::<HtmlElement>().focus().ok()
}

impl Component for Diagram {
    type Message = Message;
    type Properties = DiagramProps;

    fn create(_: &Context<Self>) -> Self {
        Self { gauge: Gauge::default(), columns: 32, stop: 0 }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Resized => {
                let columns = if (1..WIDE).contains(&self.gauge.width()) { 16 } else { 32 };
                std::mem::replace(&mut self.columns, columns) != columns
            }
            Message::Focused(bit) => std::mem::replace(&mut self.stop, bit) != bit,
        }
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let props = ctx.props();
        let columns = self.columns;
        let flip = |event: &MouseEvent| closest_number(event, "data-bit").map(Action::FlipBit);
        let onclick = props.dispatch.as_ref().map(|dispatch| dispatch.maybe(flip));
        let onfocusin = ctx.link().batch_callback(|e: FocusEvent| closest_number(&e, "data-bit").map(Message::Focused));
        let onkeydown = move |event: KeyboardEvent| _ = step(&event, columns);
        let mut rows = layout(&props.fields, columns);
        rows.chunks_mut(32 / columns as usize).for_each(<[Row]>::reverse);
        let class = classes!("diagram", (columns == 16).then_some("narrow"), props.blank.then_some("blank"));
        html! {
            <div {class} role="group" aria-label="Bits" {onclick} {onfocusin} {onkeydown}>
                { self.gauge.view() }
                <div class="dwords">{ for rows.iter().map(|row| self.row(props, row)) }</div>
            </div>
        }
    }

    fn rendered(&mut self, ctx: &Context<Self>, _: bool) {
        self.gauge.watch(ctx.link().callback(|()| Message::Resized));
    }
}
